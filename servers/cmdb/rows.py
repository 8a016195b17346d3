"""Rows become resources, dependencies and changes. Every back end comes through here, so all agree."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar

from rootcall.files.bundled import bundled_yaml
from rootcall.files.dates import DateColumn
from rootcall.files.tables import Columns, Row, column_key
from rootcall.schema.entity import Entity
from rootcall.schema.errors import RootcallError
from rootcall.schema.settings import Source
from rootcall.schema.topology import Change, Edge, Resource

Part = Literal["resources", "dependencies", "changes"]
Item = TypeVar("Item")

_REQUIRED = {"resources": ["name"], "dependencies": ["caller", "callee"], "changes": ["at", "service"]}
_PLACE = ("namespace", "cluster", "environment")
_LIST_SEPARATOR = re.compile(r"[,;|\n，；、]")


@dataclass(frozen=True, eq=False)
class Inventory:
    """The ends of `links` are names as written; the graph resolves them, across sources."""

    resources: Sequence[Resource] = ()
    links: Sequence[Edge] = ()
    gaps: Sequence[str] = ()  # what could not be read; an answer is then partial


@dataclass(frozen=True)
class ChangeLog:
    changes: Sequence[Change] = ()
    gaps: Sequence[str] = ()


@cache
def _vocabulary() -> Any:
    return bundled_yaml(__package__, "vocabulary.yaml")


def part_in(path: Path) -> Part | None:
    """What a file of this name holds. In `prod-service-changes.csv`, the last word that means something decides."""
    starts = _vocabulary()["files"]
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", path.name.partition(".")[0]).lower())
    return next((part for word in reversed(words) for part in starts if word.startswith(tuple(starts[part]))), None)


def columns_of(part: Part) -> Columns:
    return Columns(_vocabulary()["columns"][part], _REQUIRED[part])


@cache
def _kinds(part: Part) -> dict[str, str]:
    kinds = _vocabulary()["kinds"][part]
    return {word.replace("_", ""): kind for kind, others in kinds.items() for word in (kind, *others)}


def kind_of(word: str, part: Part = "resources") -> Any:
    """The kind that a word means, or `other`."""
    return _kinds(part).get(column_key(word).replace("_", ""), "other")


def _names(cell: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, _LIST_SEPARATOR.split(cell)))))


@dataclass
class RowReader:
    """A row that cannot be read is skipped and reported; a list with no good row is an error."""

    source: Source
    zone: tzinfo
    gaps: list[str] = field(default_factory=list)

    def inventory(self, resources: Sequence[Row], dependencies: Sequence[Row]) -> Inventory:
        described = self._each(resources, self._resource)
        links = [link for _, links in described for link in links] + self._each(dependencies, self._dependency)
        return Inventory([resource for resource, _ in described], links, self.gaps)

    def changes(self, rows: Sequence[Row]) -> ChangeLog:
        rows = [row.with_cells(at=at) if (at := _date_and_time(row)) else row for row in rows]
        dates = DateColumn(rows, "at", self.zone)

        def change(row: Row) -> Change:
            entity, cells = self._entity(row, "service"), row.cells
            return Change(
                entity=entity,
                kind=kind_of(cells.get("kind", ""), "changes"),
                at=dates.read(row),
                summary=cells.get("summary") or f"{cells.get('kind', 'change')} of {entity.name}",
                before=cells.get("before"),
                after=cells.get("after"),
                author=cells.get("author"),
                link=cells.get("link"),
            )

        return ChangeLog(self._each(rows, change), self.gaps)

    def _each(self, rows: Iterable[Row], read: Callable[[Row], Item]) -> list[Item]:
        items, skipped, first = [], 0, None
        for row in rows:
            try:
                items.append(read(row))
            except RootcallError as error:
                skipped, first = skipped + 1, first or error
        if first and not items:
            raise first
        if first:
            self.gaps.append(f"Skipped {skipped} unreadable row(s), the first: {first.message} {first.hint}")
        return items

    def _entity(self, row: Row, column: str) -> Entity:
        """`namespace` places every name in the row, and `caller_namespace` only the one in `caller`."""
        defaults = {"cluster": self.source.cluster, "environment": self.source.environment}
        place = {key: row.cells.get(f"{column}_{key}") or row.cells.get(key) or defaults.get(key) for key in _PLACE}
        kind = row.cells.get("kind" if column == "name" else f"{column}_kind")
        return Entity(name=row.require(column), kind=kind_of(kind) if kind else "service", **place)

    def _resource(self, row: Row) -> tuple[Resource, list[Edge]]:
        entity, cells = self._entity(row, "name"), row.cells
        known = columns_of("resources").spellings
        attributes = {key.removeprefix("attributes_"): value for key, value in cells.items() if key not in known}
        if "kind" in cells and column_key(cells["kind"]) != entity.kind:
            attributes.setdefault("type", cells["kind"])  # "mysql" says more than "database"
        resource = Resource(
            entity=entity,
            id=cells.get("id", str(entity)),
            aliases=_names(cells.get("aliases", "")),
            project=cells.get("project"),
            app=cells.get("app"),
            owner=cells.get("owner"),
            repository=cells.get("repository"),
            attributes=dict(sorted(attributes.items())),
        )
        # A dependency may be in another namespace or cluster, but not in another environment.
        names = _names(cells.get("depends_on", ""))
        callees = (Entity(name=name, cluster=self.source.cluster, environment=entity.environment) for name in names)
        return resource, [Edge(caller=entity, callee=callee) for callee in callees]

    def _dependency(self, row: Row) -> Edge:
        calls = row.cells.get("calls", "")
        counted = int(calls) if re.fullmatch(r"[0-9]{1,18}", calls) else None
        return Edge(caller=self._entity(row, "caller"), callee=self._entity(row, "callee"), calls=counted)


def _date_and_time(row: Row) -> str | None:
    """Sheets often keep the day and the time of day in two columns."""
    at = row.cells.get("at", "")
    for day, time in ((at, row.cells.get("time")), (row.cells.get("日期"), at)):
        if day and time and ":" in time and ":" not in day:
            return f"{day} {time}"
    return None
