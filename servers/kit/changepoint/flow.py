"""Requests that leave their usual path: of those that came the same way, more now miss a step or take a new one.

Each server says which steps to expect. Log statements run in order, so logs expect each after the one before it.
Calls may run side by side, so traces expect each anywhere in its operation.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from rootcall.servers.kit.changepoint.requests import Point, Rise, find_rise

Step = TypeVar("Step")
How = Literal["new_step", "lost_step", "lost_call"]
# A way of departing, the step that it is about, and which of the requests depart so.
Candidate = tuple[How, Step, Sequence[bool]]


@dataclass(frozen=True)
class Departure(Generic[Point, Step]):
    how: How
    step: Step
    rise: Rise[Point]

    @property
    def usual(self) -> list[Point]:
        return [point for point, mark in zip(self.rise.points, self.rise.marks, strict=True) if not mark]


def departures(
    points: Sequence[Point], candidates: Iterable[Candidate[Step]], start: float, fewest: int = 1
) -> Iterator[Departure[Point, Step]]:
    """Candidates that mark the same requests are one departure, named after the first of them."""
    distinct = {tuple(marks): (how, step) for how, step, marks in reversed(list(candidates))}
    for marks, (how, step) in distinct.items():
        if sum(marks) >= fewest and (rise := find_rise(points, marks, start, fewest)):
            yield Departure(how, step, rise)
