"""Counted log lines, and how to say their total and its parts."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, TypeVar

from rootcall.schema.logs import LineCount
from rootcall.schema.window import Window
from rootcall.service.chat.lookups.asked import Asked

ERROR_LEVELS = ("error", "fatal")
_MOST_PARTS = 8
# Something has stopped when it has not come for this long, and for this many of its usual gaps.
_QUIET, _QUIET_GAPS = timedelta(seconds=15), 8

Key = TypeVar("Key")
Part = Literal["service", "instance", "level", "status", "route", "upstream"]


@dataclass(frozen=True)
class Counts:
    asked: Asked
    window: Window
    rows: list[LineCount]
    cut: bool  # there were more rows than were read

    def where(self, keep: Callable[[LineCount], object]) -> "Counts":
        return replace(self, rows=[row for row in self.rows if keep(row)])

    def split(self, key: Callable[[LineCount], Key]) -> dict[Key, "Counts"]:
        parts: dict[Key, Counts] = {}
        for row in self.rows:
            parts.setdefault(key(row), replace(self, rows=[])).rows.append(row)
        return parts

    @property
    def number(self) -> int:
        return sum(row.count for row in self.rows)

    @property
    def is_sampled(self) -> bool:
        return self.cut or any(row.estimated for row in self.rows)

    @property
    def total(self) -> str:
        return f"{'~' if self.is_sampled else ''}{self.number:,}"

    @property
    def failed(self) -> "Counts":
        return self.where(lambda row: str(row.status).startswith("5"))

    @property
    def errors(self) -> "Counts":
        return self.where(lambda row: row.level in ERROR_LEVELS)

    @property
    def first(self) -> datetime:
        return min(row.first for row in self.rows)

    @property
    def last(self) -> datetime:
        return max(row.last for row in self.rows)

    @property
    def span(self) -> dict[str, str]:
        return {"start": self.asked.clock(self.window.start), "end": self.asked.clock(self.window.end)}

    @property
    def edges(self) -> str:
        return self.asked.say("chat.logs.edges", first=self.asked.clock(self.first), last=self.asked.clock(self.last))

    def by(self, part: Part) -> Counter[str]:
        counts: Counter[str] = Counter()
        for row in self.rows:
            counts[str(getattr(row, part) or "?")] += row.count
        return counts

    def listed(self, part: Part) -> str:
        parts = sorted(self.split(lambda row: getattr(row, part) or "?").items(), key=lambda item: -item[1].number)
        listed = [f"{name} ×{own.total}" for name, own in parts]
        return ", ".join(listed if len(listed) <= _MOST_PARTS else [*listed[:_MOST_PARTS], "…"])

    def parts(self, part: Part, among: "Counts | None" = None) -> str:
        """Nothing, unless the lines (or those that they are `among`) differ in it."""
        is_telling = len((among or self).by(part)) > 1 and {*self.by(part)} - {"?"}
        return self.asked.say(f"chat.logs.by_{part}", counts=self.listed(part)) if is_telling else ""

    def writers(self, among: "Counts | None" = None) -> str:
        """By instance or else by service, and by the back end that a proxy chose."""
        of_several = len(self.by("service")) > 1 and not self.asked.reading.services
        by_instance = "" if of_several else self.parts("instance", among)
        return (by_instance or self.parts("service", among)) + self.parts("upstream", among)


async def count(asked: Asked, names: Sequence[str | None], **filters: str | bool | None) -> Counts | None:
    """None, if the log store did not answer."""
    places = [asked.place | {"service": name} for name in names]
    results = [await asked.fetch("logs", "count_logs", **place, **filters) for place in places]
    if any(result.error for result in results) or not (window := results[0].first.time_range):
        return None
    # A recording's lines end where their writer stopped, and its silence after that counts.
    if asked.incident and not asked.reading.window:
        window = Window(start=window.start, end=max(window.end, asked.incident.end))
    rows = [row for result in results for row in result.parsed("counts", LineCount)]
    return Counts(asked, window, rows, cut=any(result.pages[-1].limits.cursor for result in results))


def has_stopped(first: datetime, last: datetime, number: int, end: datetime) -> bool:
    return end - last > max(_QUIET, _QUIET_GAPS * (last - first) / max(number - 1, 1))
