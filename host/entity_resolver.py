"""The one place where the names that different sources use become one entity."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rootcall.host.components import View, join
from rootcall.schema.entity import PLACE, Entity
from rootcall.schema.names import name_key, without_replica
from rootcall.schema.topology import Resource


class EntityResolver:
    def __init__(
        self,
        entities: Iterable[Entity],
        resources: Iterable[Resource],
        aliases: Mapping[str, str],
        views: Iterable[View] = (),
        owners: Mapping[str, str] | None = None,
    ) -> None:
        """`owners` are addresses, each with the component that was found to be behind it."""
        resources, entities = list(resources), list(entities)
        self._aliases = {alias.casefold(): resource.entity.name for resource in resources for alias in resource.aliases}
        self._aliases |= {alias.casefold(): name for alias, name in aliases.items()}
        declared = {*self._aliases, *self._aliases.values(), *(resource.entity.name for resource in resources)}
        profiles = join(views, {name_key(name) for name in declared}, owners or {})
        self._joined = {member: profile.entity for profile in profiles for member in profile.members}
        by_name: dict[tuple[str, str], set[Entity]] = defaultdict(set)
        for member, entity in self._joined.items():
            by_name[member.key].add(entity)
        self._joined_by_name = {key: found.pop() for key, found in by_name.items() if len(found) == 1}
        self._known: dict[tuple[str, str], list[Entity]] = defaultdict(list)
        self._resolved: dict[Entity, Entity] = {}
        seen = dict.fromkeys([*(resource.entity for resource in resources), *entities, *self._joined])
        for entity in sorted(seen, key=lambda entity: -sum(bool(getattr(entity, part)) for part in PLACE)):
            self._learn(self._renamed(entity))
        self._resources = {self.resolve(resource.entity): resource for resource in resources}
        self.profiles = {self.resolve(profile.entity): profile for profile in reversed(profiles)}
        # What else the sources call each entity. Declared aliases are not repeated here.
        self.other_names = {
            entity.name: known.name
            for entity in seen
            if entity.name.casefold() not in (*self._aliases, (known := self.resolve(entity)).name.casefold())
        }

    @property
    def entities(self) -> list[Entity]:
        return [entity for namesakes in self._known.values() for entity in namesakes]

    @property
    def names(self) -> dict[str, list[Entity]]:
        """Every name and alias in lower case, with the entities that it may mean."""
        names: dict[str, list[Entity]] = defaultdict(list)
        for entity in self.entities:
            names[entity.name.casefold()].append(entity)
        others = {alias.casefold(): name for alias, name in self.other_names.items()} | self._aliases
        return dict(names) | {alias: names.get(name.casefold(), []) for alias, name in others.items()}

    def resolve(self, entity: Entity) -> Entity:
        """The fullest identity that fits. One that fits several, or none, stays as it is."""
        if entity not in self._resolved:
            renamed = self._renamed(entity)
            fitting = [known for known in self._known.get(renamed.key, []) if renamed.may_be_where(known)]
            self._resolved[entity] = fitting[0] if len(fitting) == 1 else renamed
        return self._resolved[entity]

    def replicas_with(self, entity: Entity) -> set[str]:
        """If a source has this replica of a component under a name of its own, the names of all such replicas."""
        profile = self.profiles.get(self.resolve(entity))
        names = {member.name for member in profile.members} if profile else set()
        replicas = {name for name in names if name != without_replica(name) == without_replica(entity.name)}
        return replicas if entity.name in replicas and len(replicas) > 1 else set()

    def resource(self, entity: Entity) -> Resource | None:
        return self._resources.get(entity)

    def _renamed(self, entity: Entity) -> Entity:
        joined = self._joined.get(entity) or self._joined_by_name.get(entity.key)
        if joined and entity.name.casefold() not in self._aliases and entity.may_be_where(joined):
            kind = entity.kind if joined.kind == "other" and entity.kind != "service" else joined.kind
            entity = entity.but(name=joined.name, kind=kind)
        name = self._aliases.get(entity.name.casefold())
        return entity.but(name=name) if name else entity

    def _learn(self, entity: Entity) -> None:
        namesakes = self._known[entity.key]
        fitting = [index for index, known in enumerate(namesakes) if entity.may_be_where(known)]
        if not fitting:
            namesakes.append(entity)
        elif len(fitting) == 1:
            known = namesakes[fitting[0]]
            filled = {part: getattr(known, part) or getattr(entity, part) for part in PLACE}
            kind = entity.kind if known.kind in ("service", "other") and entity.kind != "other" else known.kind
            namesakes[fitting[0]] = known.but(kind=kind, **filled)
