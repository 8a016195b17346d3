"""Whom an error is about, where it takes several sources to tell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.evidence import Cited
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding

# A scrape sees a process go this long after its callers do.
_TOGETHER = timedelta(seconds=90)
_REAL = 0.5
_WORD = re.compile(r"[a-z][a-z0-9_-]*")
_READ_CHARS = 300
# A client's name for its server may lack the last letters: memcache for memcached.
_SHORTEST_STEM, _DROPPED_LETTERS = 6, 2
_PASSED_ON = re.compile(r"(?i)server.?error|response|\brepl(?:y|ied)|returned|answered|remote|upstream")


def coinciding(findings: Sequence[Finding], resolver: EntityResolver) -> dict[str, str]:
    """An address that nobody claims stops answering just as one component goes down: it is that component's."""
    real = [found for found in findings if found.strength >= _REAL and found.onset and not found.until]
    gone = [found for found in real if found.kind == "instance_down" or found.cause == "frozen"]
    owners = {}
    for complaint in (found for found in real if found.kind in ("dependency_errors", "dependency_slow")):
        address = resolver.profiles.get(resolver.resolve(complaint.peer)) if complaint.peer else None
        if not (address and address.naming == "address" and address.servers <= {"logs", "traces"}):
            continue
        candidates = {
            resolver.resolve(found.entity)
            for found in gone
            if found.onset and complaint.onset and abs(found.onset - complaint.onset) <= _TOGETHER
        } - {resolver.resolve(complaint.entity)}
        if len(candidates) != 1 or address.entity.kind == "external":
            continue
        owner, ports = resolver.profiles.get(entity := candidates.pop()), {own.port for own in address.addresses}
        is_elsewhere = owner and owner.addresses and ports.isdisjoint(own.port for own in owner.addresses)
        is_unlike = owner and len({owner.technology, address.technology} - {None}) > 1
        if not (is_elsewhere or is_unlike or entity == address.entity):
            owners[address.entity.name] = entity.name
    return owners


def attributed(findings: Sequence[Cited[Finding]], resolver: EntityResolver) -> Iterator[Cited[Finding]]:
    """An error that names a component which only metrics know is about that component."""
    written = {entity for entity, profile in resolver.profiles.items() if profile.servers & {"logs", "traces"}}
    unlogged = [entity for entity in resolver.profiles if entity not in written and entity.kind != "node"]
    for cited in findings:
        peer = _named_in(cited.item, unlogged) if cited.server == "logs" and not cited.item.peer else None
        is_of_another = peer and peer != resolver.resolve(cited.item.entity)
        yield replace(cited, item=cited.item.but(kind="dependency_errors", peer=peer)) if is_of_another else cited


def _named_in(finding: Finding, entities: Sequence[Entity]) -> Entity | None:
    text = (finding.quote or "")[:_READ_CHARS].partition("\n")[0]
    # "Out of memory" is the writer's own trouble, unless it is what the other side answered.
    is_answer = finding.mechanism and finding.kind != "instance_down" and _PASSED_ON.search(text)
    words = set(_WORD.findall(text.lower())) if finding.kind == "error_logs" or is_answer else set()
    named = [entity for entity in entities if _is_named(entity, words)]
    return named[0] if len(named) == 1 else None


def _is_named(entity: Entity, words: set[str]) -> bool:
    name = entity.name.lower()
    stems = (name[: len(name) - dropped] for dropped in range(_DROPPED_LETTERS + 1))
    return any(stem in words for stem in stems if len(stem) >= _SHORTEST_STEM)
