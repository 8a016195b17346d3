"""Are more requests marked (as failed, slow or off their path) during some stretch than at other times?

The stretch comes from the data, so a window that opens long before the fault gives the same answer as a tight one.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, TypeVar

from rootcall.servers.kit.changepoint.runs import episode
from rootcall.servers.kit.significance import proportion_p, ramp

# Fewer cases than this show no pattern, on either side of a change.
FEWEST = 3
# A lull is called the end only when chance would make it once in a thousand.
_ENDED_P = 0.001
# A pause for garbage collection or a disk flush holds up every request for seconds. An incident lasts a minute.
_BLIP_S, _INCIDENT_S = 3.0, 60.0
# It takes a plain step, from hardly any requests to nearly all, to date a fault before the window that was asked for.
_CLEAR_STEP = 0.8
# One failure in a thousand is inside most error budgets; one in ten is an outage.
BUDGET, OUTAGE = 0.001, 0.1


class Timed(Protocol):
    @property
    def time(self) -> float: ...


Point = TypeVar("Point", bound=Timed)


class Tally(NamedTuple):
    hits: int
    total: int

    @classmethod
    def of(cls, marks: Sequence[bool]) -> "Tally":
        return cls(sum(marks), len(marks))

    @property
    def share(self) -> float:
        return self.hits / self.total if self.total else 0.0


@dataclass(frozen=True)
class Rise(Generic[Point]):
    points: Sequence[Point]  # one per request, oldest first
    marks: Sequence[bool]
    run: range
    now: Tally
    usual: Tally  # of all other times, since a log often begins only just before the fault
    tries: float  # how many places the run was picked from

    def p(self, reference: Tally | None = None) -> float:
        return min(1.0, proportion_p(*self.now, *(reference or self.usual)) * self.tries)

    @property
    def added(self) -> float:
        """The share of requests that are marked beyond the usual."""
        return self.now.share - self.usual.share

    @property
    def marked(self) -> list[Point]:
        return [self.points[index] for index in self.run if self.marks[index]]

    @property
    def earlier(self) -> Sequence[Point]:
        return self.points[: self.run.start]

    @property
    def onset(self) -> float:
        return self.points[self.marks.index(True, self.run.start)].time

    @property
    def last(self) -> float:
        return self.points[self.run.stop - 1].time

    @property
    def persistence(self) -> float:
        """1 when it lasted long or has not stopped, and near 0 for a blip."""
        lasted, since = self.last - self.onset, self.points[-1].time - self.onset
        return max(ramp(lasted, _BLIP_S, _INCIDENT_S), lasted / since if since else 1.0)

    @property
    def until(self) -> float | None:
        after = self.marks[self.run.stop :]
        return self.last if after and proportion_p(*self.now, sum(after), len(after)) < _ENDED_P else None


def first_inside(points: Sequence[Point], start: float) -> int:
    return bisect_left(points, start, key=lambda point: point.time)


def find_rise(points: Sequence[Point], marks: Sequence[bool], start: float, fewest: int = 1) -> Rise[Point] | None:
    """The stretch where marks are densest, if they are denser there than elsewhere. It reaches past `start`.

    It has at least `fewest` marks, and as many requests before it.
    """
    first = first_inside(points, start)
    if not any(marks[first:]):
        return None
    rises = [_rise_from(points, marks, first)]
    if any(marks[:first]):
        # People notice late, so the fault may be older than the window. An earlier one that ended is not it.
        earlier = _rise_from(points, marks, 0)
        if earlier and earlier.added >= _CLEAR_STEP and earlier.run.stop - first >= (len(points) - first) / 2:
            rises.append(earlier)
    best = min(filter(None, rises), key=Rise.p, default=None)
    return best if best and min(best.now.hits, best.run.start) >= fewest else None


def _rise_from(points: Sequence[Point], marks: Sequence[bool], first: int) -> Rise[Point] | None:
    inside = marks[first:]
    found = episode(inside, sum(marks[:first]) / first if first else None)
    run = range(first + found.start, first + found.stop)
    if not run or not run.start:
        return None
    now, before = Tally.of(marks[run.start : run.stop]), Tally.of(marks[: run.start])
    usual = Tally(sum(marks) - now.hits, len(marks) - len(run))
    if now.share <= max(before.share, usual.share):
        return None
    # The shorter a run, the more places it could have been picked from. One that holds every mark was not picked.
    tries = 1 if now.hits >= FEWEST and not usual.hits else 1 + len(inside) - len(run)
    return Rise(points, marks, run, now, usual, tries)
