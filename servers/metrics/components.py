"""What each scrape target is: its technology, where it listens, whom it calls, and whether it is only an exporter."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from rootcall.packs.library import Library
from rootcall.schema.entity import Entity
from rootcall.schema.names import LOOPBACK, Address, without_exporter
from rootcall.schema.pack import Pack
from rootcall.schema.topology import Component, Edge
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.metrics.identity import entity_of, first_of, namings, peer_of
from rootcall.servers.metrics.promql import label_list
from rootcall.servers.metrics.series import NAME, Grid, Labels, Selector, duration_text, key_of
from rootcall.servers.metrics.view import View

MAX_TARGETS = 20_000
_MOST_PLACES = 20
_MOST_UNKNOWN = 15
# An exporter has one of these, whatever it watches.
OF_AN_EXPORTER = re.compile(r"[a-z0-9]+_up|\w*exporter_build_info")
_COMMON_NAME = re.compile(r"(?:.*,)?CN=([A-Za-z][\w.-]*)(?:,.*)?")

Target = tuple[str | None, str | None]  # job and instance


@dataclass
class Discovered:
    components: list[Component] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    # The targets whose own process is not the component, with what each watches. None: nothing that has a name.
    exporters: dict[Target, Entity | None] = field(default_factory=dict)

    def technology_of(self, entity: Entity) -> str | None:
        return next((known.technology for known in self.components if known.entity.name == entity.name), None)


def target_of(labels: Labels) -> Target:
    return labels.get("job"), labels.get("instance")


def is_exporter(names: Collection[str]) -> bool:
    """By the names of a target's metrics."""
    return any(map(OF_AN_EXPORTER.fullmatch, names))


def telling_metrics(names: Collection[str], packs: Library) -> list[str]:
    known = []
    for _, pack in packs:
        known += [*pack.recognised_by, *(call.metric for call in (*pack.calls, *pack.runs))]
    unknown = sorted(filter(OF_AN_EXPORTER.fullmatch, names))[:_MOST_UNKNOWN]
    return [name for name in dict.fromkeys(["up", *known, *unknown]) if name in names]


async def discover(view: View, names: Collection[str], labels: list[str], grid: Grid) -> Discovered:
    """`names` and `labels` are all that the store has."""
    packs, roles = view.conventions.packs, view.conventions.labels
    if not (metrics := telling_metrics(names, packs)):
        return Discovered()
    wanted = {naming.label for naming in namings(roles, labels)}
    wanted |= {*roles.namespace, *roles.cluster, *roles.environment, "target"}
    for _, pack in packs:
        wanted |= {*pack.address_labels, *pack.alias_labels, *(call.peer for call in (*pack.calls, *pack.runs))}
    by = label_list([NAME, *sorted(wanted & {*labels})])
    selector = await view.confined(Selector.one_of(metrics), grid.window)
    # Over the whole span, so that a target which has gone is still known.
    query = f"topk({MAX_TARGETS}, count by {by} (last_over_time({selector}[{duration_text(grid.size * grid.step)}])))"
    listed = (await view.backend.query(query, Grid(grid.end, grid.step, 1))).series
    by_target = group_by((series.labels for series in listed), target_of)
    found, sightings = Discovered(), defaultdict(list)
    for target, seen in sorted(by_target.items(), key=lambda entry: str(entry[0])):
        if processes := list(_processes(seen, view)):
            found.exporters[target] = None
            for process in (process for process in processes if process.technology):
                sightings[process.entity].append(process)
        elif component := _component_at(target, sorted(seen, key=key_of), view, found):
            sightings[component.entity].append(component)
    found.components = [_merged(own) for own in sightings.values()]
    return found


def _processes(seen: Sequence[Labels], view: View) -> Iterator[Component]:
    packs = view.conventions.packs
    for listed in (listed for _, pack in packs for listed in pack.runs):
        for labels in (labels for labels in seen if labels.get(NAME) == listed.metric and listed.peer in labels):
            roles = view.conventions.labels.but(service=[listed.peer], job=[], pod=[])
            if entity := entity_of(labels, roles, view.backend.place, None):
                technology = packs.called(entity.name)
                entity = entity.but(kind=_kind(entity, technology, packs))
                yield Component(entity=entity, technology=technology, naming="product")


def _component_at(target: Target, seen: Sequence[Labels], view: View, found: Discovered) -> Component | None:
    packs, names = view.conventions.packs, {labels.get(NAME, "") for labels in seen}
    technology = next((name for name, pack in packs if names & {*pack.recognised_by}), None)
    pack = packs.packs[technology] if technology else Pack()
    first = next((labels for labels in seen if labels.get(NAME) in pack.recognised_by), seen[0])
    roles = view.conventions.roles_for(first.get(NAME) if technology else "up")
    entity = entity_of(first, roles, view.backend.place, "node" if pack.kind == "node" else None)
    if pack.exporter or is_exporter(names) or re.search("exporter$", target[0] or ""):
        found.exporters[target] = entity
    if entity is None:
        return None
    technology = technology if packs.is_server(technology) else packs.named_in(entity.name)
    scraped = Address.parse(first_of((*roles.probed, *roles.instance), first) or "")
    is_apart = bool(scraped and without_exporter(scraped.host) != scraped.host)  # db-exporter runs beside db
    scraped = replace(scraped, host=without_exporter(scraped.host)) if scraped and not roles.probed else scraped
    addresses = [scraped] if scraped and (roles.probed or target not in found.exporters) else []
    addresses += filter(None, (_own_address(value, scraped) for value in _values(seen, pack.address_labels)))
    for call in (call for _, pack in packs for call in pack.calls):
        for name in _values([labels for labels in seen if labels.get(NAME) == call.metric], [call.peer]):
            found.edges.append(Edge(caller=entity, callee=peer_of(name, entity, None, None), inferred=True))
    if roles.probed and scraped:
        technology = packs.on_port(scraped.port)
    by_address = bool(roles.probed or (entity.kind == "node" and scraped and scraped.is_ip))
    return Component(
        entity=entity if by_address else entity.but(kind=_kind(entity, technology, packs)),
        technology=technology,
        speaks=packs.packs[technology].speaks if technology else None,
        naming="address" if by_address else "product" if packs.called(entity.name) else "own",
        addresses=[str(address) for address in addresses],
        hosts=[scraped.host] if scraped and not (roles.probed or is_apart) else [],
        aliases=list(filter(None, map(_alias, _values(seen, pack.alias_labels)))),
        part_of=target[0] if target[0] in roles.shared_jobs else None,
    )


def _values(seen: Sequence[Labels], names: Sequence[str]) -> list[str]:
    return [labels[name] for labels in seen for name in names if name in labels]


def _own_address(value: str, scraped: Address | None) -> Address | None:
    """An exporter beside its server gives only a port, or calls it localhost."""
    own = Address(LOOPBACK, int(value)) if value.isdecimal() and scraped else Address.parse(value)
    return Address(scraped.host, own.port) if own and scraped and own.is_loopback else own


def _kind(entity: Entity, technology: str | None, packs: Library) -> str:
    return packs.kind_of(technology) if packs.is_server(technology) else entity.kind


def _alias(value: str) -> str | None:
    if "=" not in value:
        return value
    return found[1] if (found := _COMMON_NAME.fullmatch(value)) and found[1] != "localhost" else None


def _merged(seen: Sequence[Component]) -> Component:
    lists = ("addresses", "hosts", "aliases")
    joined = {name: sorted({item for one in seen for item in getattr(one, name)})[:_MOST_PLACES] for name in lists}
    return next((one for one in seen if one.hosts), seen[0]).but(**joined)
