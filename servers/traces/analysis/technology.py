"""What the packs know about the callees and the exceptions in traces."""

from collections.abc import Sequence

from rootcall.packs.library import Library
from rootcall.schema.entity import OUT_OF_SCOPE, Entity
from rootcall.schema.finding import Finding
from rootcall.schema.topology import Component
from rootcall.servers.kit.failures import Callee, failure_reader
from rootcall.servers.traces.analysis.peers import address_of, system_of
from rootcall.servers.traces.analysis.service_spans import Visit

_MOST_ADDRESSES = 10


def components_of(visits: Sequence[Visit], packs: Library) -> list[Component]:
    """Callees that wrote no span, and the addresses at which those that did were reached."""
    reached: dict[Entity, set[str]] = {}
    unknown: dict[tuple[Entity, Callee], bool] = {}
    reader = failure_reader(packs)
    for hop in (hop for visit in visits for hop in visit.hops):
        if hop.client is None or not hop.client.attributes or hop.callee == OUT_OF_SCOPE:
            continue
        address, system = address_of(hop.client), system_of(hop.client)
        technology = packs.called(system) if system else None
        if hop.visit and address and hop.waits:
            reached.setdefault(hop.callee, set()).add(str(address))
        elif not hop.visit and (address or technology) and hop.callee.kind != "queue":
            callee = reader.at(address, technology) if address else Callee(technology or "", None, technology)
            unknown[hop.callee, callee] = unknown.get((hop.callee, callee)) or not hop.client.failed
    # A gateway's address leads to many services, and belongs to none of them.
    every = [address for addresses in reached.values() for address in addresses]
    own = {
        entity: sorted(address for address in known if every.count(address) == 1) for entity, known in reached.items()
    }
    return [
        *(Component(entity=entity, addresses=known[:_MOST_ADDRESSES]) for entity, known in own.items() if known),
        *(callee.component(entity, packs, answered) for (entity, callee), answered in unknown.items()),
    ]


def with_mechanism(finding: Finding, packs: Library) -> Finding:
    """An exception is evidence about whom it names, and not about the span that it ended."""
    if finding.kind not in ("error_origin", "dependency_errors") or not finding.quote:
        return finding
    failure = failure_reader(packs).read(finding.quote, None, hint=f"tcp://{finding.peer.name}" if finding.peer else "")
    if failure is None:
        return finding
    finding = finding.but(cause=failure.cause, mechanism=failure.mechanism)
    if failure.rule.fault != "server":
        return finding.but(kind="error_origin")
    if failure.callee and not (finding.peer and failure.rule.addressed):
        peer = Entity(name=failure.callee.name, kind=failure.callee.kind(packs))
        return finding.but(kind="dependency_errors", peer=peer)
    return finding
