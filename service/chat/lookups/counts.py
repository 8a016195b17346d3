"""Counted log lines, and how to say their total and its parts."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from rootcall.schema.logs import LineCount
from rootcall.schema.window import Window
from rootcall.service.chat.lookups.asked import Asked

_MOST_PARTS = 8

Key = TypeVar("Key")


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
    def total(self) -> str:
        return f"{'≥ ' * self.cut}{'~' * any(row.estimated for row in self.rows)}{self.number:,}"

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

    def by(self, part: str) -> Counter[str]:
        counts: Counter[str] = Counter()
        for row in self.rows:
            counts[str(getattr(row, part) or "?")] += row.count
        return counts

    def listed(self, part: str) -> str:
        listed = [f"{name} ×{count:,}" for name, count in self.by(part).most_common()]
        return ", ".join(listed[:_MOST_PARTS]) + "…" * (len(listed) > _MOST_PARTS)

    def parts(self, part: str, among: "Counts | None" = None) -> str:
        """Nothing, unless the lines (or those that they are `among`) differ in it."""
        is_telling = len((among or self).by(part)) > 1 and {*self.by(part)} - {"?"}
        return self.asked.say(f"chat.logs.by_{part}", counts=self.listed(part)) if is_telling else ""

    def writers(self, among: "Counts | None" = None) -> str:
        """By instance or else by service, and by the back end that a proxy chose."""
        has_both = len(self.by("service")) > 1 and self.by("service") != self.by("instance")
        by_instance = "" if has_both and not self.asked.reading.services else self.parts("instance", among)
        return (by_instance or self.parts("service", among)) + self.parts("upstream", among)


async def count(asked: Asked, names: Sequence[str | None], **filters: str | bool | None) -> Counts | None:
    """None, if the log store did not answer."""
    places = [asked.place | {"service": name} for name in names]
    results = [await asked.fetch("logs", "count_logs", **place, **filters) for place in places]
    if any(result.error for result in results) or not (window := results[0].first.time_range):
        return None
    rows = [row for result in results for row in result.parsed("counts", LineCount)]
    return Counts(asked, window, rows, cut=any(result.pages[-1].limits.cursor for result in results))
