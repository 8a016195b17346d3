"""Rises in a duration. A request is marked when it is slower than a bar, and a ladder of bars is tried.

Counting slow requests, rather than comparing medians, also finds a fault that hits one request in ten.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Generic, TypeVar

import numpy as np

from rootcall.servers.kit.changepoint.requests import Rise, Tally, find_rise, first_inside
from rootcall.servers.kit.significance import ramp, strength
from rootcall.servers.traces.analysis.points import Point, per_request

Key = TypeVar("Key")

# Five milliseconds more is scheduling jitter; a third of a second more is felt by any user.
_JITTER_S, _FELT_S = 0.005, 0.3
# A part that adds a twentieth to its request is lost in it; one that doubles it is why it is slow.
_UNNOTICED, _DOUBLED = 1.05, 2.0
# Load alone moves a duration by a third; four times as long is a fault.
_DRIFT, _FAULT = 1.3, 4.0
_LADDER_STEP = math.sqrt(2)
# The bars of a ladder mark mostly the same requests, so together they count as a few tests.
_LADDER_TESTS = 3
# A slowdown that hits half of the requests is as bad as it gets; one that hits few keeps this much of its effect.
_MOST, _FEW_WEIGHT = 0.5, 0.6
# With this many earlier requests, a series speaks for itself.
_SELF_SUFFICIENT = 100
# Fewer requests than this say nothing about being normal.
ENOUGH = 3


@dataclass(frozen=True)
class Slowdown:
    rise: Rise[Point]
    calls: Sequence[Point]  # before each request's were merged
    bar: float
    usual: float  # the median before
    slow: float  # the median of the marked requests
    strength: float


@dataclass(frozen=True)
class Compared(Generic[Key]):
    slowdowns: dict[Key, Slowdown]
    measured: list[Key]  # those with enough requests to tell


class _Background:
    """How often any series of the family ran this far over its usual time."""

    def __init__(self, family: Sequence[Sequence[Point]], borrowed: int) -> None:
        self._borrowed = borrowed
        self._times = np.array([point.time for points in family for point in points])
        self._excess = np.array([point.value - low for points in family for low in [_low(points)] for point in points])

    def reference(self, rise: Rise[Point], excess: float) -> Tally:
        earlier = self._excess[self._times < rise.onset]
        total = max(rise.usual.total, min(len(earlier), rise.usual.total * self._borrowed))
        share = max(rise.usual.share, float(np.mean(earlier > excess)) if len(earlier) else 0.0)
        if total == rise.usual.total or rise.usual.total >= _SELF_SUFFICIENT:
            return rise.usual
        return Tally(math.ceil(share * total), total)


def _low(points: Sequence[Point]) -> float:
    return sorted(point.value for point in points)[len(points) // 10]


def compare(family: Mapping[Key, Sequence[Point]], start: float, borrowed: int) -> Compared[Key]:
    """Series of one kind of duration, in seconds.

    With light traffic a series has few earlier requests, so each of them may stand for `borrowed` of the family's.
    """
    merged = {key: per_request(points) for key, points in family.items()}
    background = _Background(list(merged.values()), borrowed)
    slowdowns, measured = {}, []
    for key, points in merged.items():
        first = first_inside(points, start)
        if len(points) - first >= ENOUGH and len(points) >= 2 * ENOUGH:
            measured.append(key)
        found = [
            _weigh(rise, family[key], bar, background, len(family) * _LADDER_TESTS)
            for bar, rise in rises_over_bars(points, start, _low(points) * _DRIFT + _JITTER_S)
        ]
        if found:
            slowdowns[key] = max(found, key=lambda slowdown: (slowdown.strength, -slowdown.rise.p()))
    return Compared(slowdowns, measured)


def rises_over_bars(points: Sequence[Point], start: float, lowest: float) -> Iterator[tuple[float, Rise[Point]]]:
    values = [point.value for point in points]
    highest = max(values[first_inside(points, start) :], default=0.0)
    # When nine in ten requests are slow, the low tenth is slow too, so the first requests also propose a bar.
    bar = min(lowest, median(values[:ENOUGH]) * _DRIFT + _JITTER_S)
    ranked, tried = sorted(values), {}
    while bar < highest:
        tried[bisect_right(ranked, bar)] = bar  # of the bars that mark the same requests, the highest
        bar *= _LADDER_STEP
    for bar in tried.values():
        if rise := find_rise(points, [value > bar for value in values], start):
            yield bar, rise


def _weigh(rise: Rise[Point], calls: Sequence[Point], bar: float, background: _Background, tests: int) -> Slowdown:
    usual = median(point.value for point in rise.earlier)
    slow = median(point.value for point in rise.marked)
    reach = _FEW_WEIGHT + (1 - _FEW_WEIGHT) * min(1.0, (rise.added) / _MOST)
    added, whole = slow - usual, max(median(point.whole for point in rise.earlier), 1e-6)
    # Either way of being large is enough to be noticed, and it takes both to be an incident.
    size = math.sqrt(felt(added) * max(felt(added) / 2, ramp(1 + added / whole, _UNNOTICED, _DOUBLED)))
    effect = reach * rise.persistence * min(size, ramp(slow / max(usual, 1e-6), _DRIFT, _FAULT))
    p = rise.p(background.reference(rise, bar - usual)) if effect else 1.0
    return Slowdown(rise, calls, bar, usual, slow, strength(p, effect, tests))


def felt(added_seconds: float) -> float:
    return ramp(added_seconds, _JITTER_S, _FELT_S)
