"""The inventories of all sources as one graph, with every name resolved to the resource that it means."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

from rootcall.policy.scope import Scope
from rootcall.schema.entity import Entity
from rootcall.schema.topology import Edge, Resource
from rootcall.servers.cmdb.rows import Inventory
from rootcall.servers.kit.grouping import group_by

_PLACE = ("environment", "cluster", "namespace")
# These group other resources and often share a name with one, which is then the one that calls and is deployed.
_GROUPS = ("project", "app", "namespace", "cluster")


def order(entity: Entity) -> tuple[str, str, str]:
    return entity.name, str(entity), entity.kind


@dataclass(frozen=True)
class Graph:
    resources: Sequence[Resource]  # those that a source describes; an edge may also name others
    edges: Sequence[Edge] = ()
    ambiguous: Sequence[str] = ()  # names in dependencies that fit several resources
    above_hidden: Sequence[Entity] = ()  # they depend on a resource that the caller may not see

    @classmethod
    def of(cls, inventories: Sequence[Inventory]) -> Self:
        unique: dict[tuple[Entity, str], Resource] = {}
        for inventory in inventories:
            for resource in inventory.resources:
                key = (resource.entity, resource.id)
                unique[key] = _combined(unique[key], resource) if key in unique else resource
        described = cls(sorted(unique.values(), key=lambda resource: (order(resource.entity), resource.id)))
        edges: dict[tuple[Entity, Entity], Edge] = {}
        ambiguous = set()
        for link in (link for inventory in inventories for link in inventory.links):
            callers = described.meanings(link.caller)
            callees = described.meanings(link.callee, near=callers[0] if len(callers) == 1 else None)
            ambiguous |= {end.name for end, fits in ((link.caller, callers), (link.callee, callees)) if len(fits) > 1}
            caller = callers[0] if len(callers) == 1 else link.caller
            callee = callees[0] if len(callees) == 1 else link.callee
            if caller != callee:
                edges.setdefault((caller, callee), Edge(caller=caller, callee=callee, calls=link.calls))
        ordered = sorted(edges.values(), key=lambda edge: (order(edge.caller), order(edge.callee)))
        return cls(described.resources, ordered, sorted(ambiguous))

    def warnings(self) -> list[str]:
        if not self.ambiguous:
            return []
        return [
            f"{len(self.ambiguous)} name(s) in dependencies fit several resources and were matched to none, such as "
            f"{self.ambiguous[0]}. Write them as namespace/name, or as ids."
        ]

    def within(self, scope: Scope) -> Self:
        if not scope.restricted:
            return self
        calls = [edge for edge in self.edges if scope.permits(edge.caller)]
        return type(self)(
            [resource for resource in self.resources if scope.permits(resource.entity)],
            [edge for edge in calls if scope.permits(edge.callee)],
            above_hidden=list(dict.fromkeys(edge.caller for edge in calls if not scope.permits(edge.callee))),
        )

    @cached_property
    def _described(self) -> dict[Entity, list[Resource]]:
        return group_by(self.resources, lambda resource: resource.entity)

    @cached_property
    def names(self) -> dict[str, list[Entity]]:
        """The entities that each name can mean. A resource's own name or id wins over another's alias."""
        own: dict[str, dict[Entity, None]] = defaultdict(dict)
        aliases: dict[str, dict[Entity, None]] = defaultdict(dict)
        for resource in self.resources:
            own[resource.id.casefold()][resource.entity] = None
            for alias in resource.aliases:
                aliases[alias.casefold()][resource.entity] = None
        for entity in dict.fromkeys([*self._described, *ends(self.edges)]):
            for name in (entity.name, str(entity), entity.namespace and f"{entity.namespace}/{entity.name}"):
                if name:
                    own[name.casefold()][entity] = None
        return {name: list(entities) for name, entities in (aliases | own).items()}

    @cached_property
    def synonyms(self) -> list[set[str]]:
        """An alias that is another resource's own name means that one."""
        groups = []
        for resource in self.resources:
            own = (name for name in (resource.id, *resource.aliases) if resource.entity in self.find(name))
            groups.append({resource.entity.name, *own})
        return [group for group in groups if len(group) > 1]

    def find(self, name: str) -> list[Entity]:
        """By name, id, alias or `namespace/name`, in any letter case."""
        return self.names.get(name.strip().casefold(), [])

    def meanings(self, written: Entity, near: Entity | None = None) -> list[Entity]:
        """The resources that a name may mean, narrowed by what is written with it and by where its caller is."""
        if written in self._described and near is None:
            return [written]
        fits = [
            entity
            for entity in self.find(written.name)
            if all(len({getattr(entity, key), getattr(written, key)} - {None}) < 2 for key in _PLACE)
        ]
        for key in _PLACE:
            if wanted := getattr(written, key) or getattr(near, key, None):
                fits = [entity for entity in fits if getattr(entity, key) == wanted] or fits
        fits = [entity for entity in fits if entity.kind == written.kind] or fits
        return [entity for entity in fits if entity.kind not in _GROUPS] or fits

    def resolve(self, written: Entity) -> Entity:
        fits = self.meanings(written)
        return fits[0] if len(fits) == 1 else written

    def describe(self, entities: Iterable[Entity]) -> list[Resource]:
        """An entity that only an edge names gets a bare entry."""
        return [
            resource
            for entity in entities
            for resource in self._described.get(entity) or [Resource(entity=entity, id=str(entity))]
        ]

    @cached_property
    def _adjacent(self) -> dict[tuple[str, Entity], list[Edge]]:
        adjacent = defaultdict(list)
        for edge in self.edges:
            adjacent["callee", edge.caller].append(edge)
            adjacent["caller", edge.callee].append(edge)
        return dict(adjacent)

    def walk(self, start: Sequence[Entity], *towards: Literal["callee", "caller"], hops: int = -1) -> list[Edge]:
        """The edges on the way, nearest first. A walk keeps its direction, so a callee's other callers stay out."""
        frontier = [(direction, entity) for direction in towards for entity in start]
        seen = set(frontier)
        edges: dict[Edge, None] = {}
        while frontier and hops:
            steps = [(step[0], edge) for step in frontier for edge in self._adjacent.get(step, ())]
            edges.update(dict.fromkeys(edge for _, edge in steps))
            reached = dict.fromkeys((direction, getattr(edge, direction)) for direction, edge in steps)
            frontier = [step for step in reached if step not in seen]
            seen.update(frontier)
            hops -= 1
        return list(edges)


def ends(edges: Iterable[Edge]) -> list[Entity]:
    return list(dict.fromkeys(end for edge in edges for end in (edge.caller, edge.callee)))


def _combined(first: Resource, second: Resource) -> Resource:
    """One resource described twice: the second fills in what the first leaves out."""
    filled = {key: getattr(first, key) or getattr(second, key) for key in ("project", "app", "owner", "repository")}
    aliases = list(dict.fromkeys([*first.aliases, *second.aliases]))
    return first.but(aliases=aliases, attributes=second.attributes | first.attributes, **filled)
