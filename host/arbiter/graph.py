"""Who depends on whom, and which way suffering can travel. Not on networkx, which is slow to import."""

from collections.abc import Iterable, Mapping
from functools import cache

from rootcall.schema.entity import Entity
from rootcall.schema.topology import Edge


class Graph:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self._callers: dict[Entity, list[Entity]] = {}
        self._callees: dict[Entity, list[Entity]] = {}
        for caller, callee in dict.fromkeys((edge.caller, edge.callee) for edge in edges):
            self._callers.setdefault(callee, []).append(caller)
            self._callees.setdefault(caller, []).append(callee)
        # Everything that depends on an entity, and that it depends on, however indirectly.
        self.above = cache(lambda entity: frozenset(_reached_from(entity, self._callers)))
        self.below = cache(lambda entity: frozenset(_reached_from(entity, self._callees)))

    def __contains__(self, entity: Entity) -> bool:
        return entity in self._callers or entity in self._callees

    def callers(self, entity: Entity) -> list[Entity]:
        return list(self._callers.get(entity, ()))

    def callees(self, entity: Entity) -> list[Entity]:
        return list(self._callees.get(entity, ()))

    def path(self, caller: Entity, callee: Entity) -> list[Entity]:
        """The shortest chain of calls from one to the other; empty when there is none."""
        previous = _reached_from(caller, self._callees)
        chain = [callee] if callee in previous else []
        while chain and chain[-1] != caller:
            chain.append(previous[chain[-1]])
        return chain[::-1]


def _reached_from(start: Entity, neighbours: Mapping[Entity, list[Entity]]) -> dict[Entity, Entity]:
    """Every other entity within reach, with the one before it on a shortest way there."""
    previous: dict[Entity, Entity] = {}
    queue = [start]
    for entity in queue:
        for other in neighbours.get(entity, ()):
            if other != start and other not in previous:
                previous[other] = entity
                queue.append(other)
    return previous
