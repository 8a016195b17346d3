"""One measurement of one request."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from rootcall.servers.traces.spans import Span


class Point(NamedTuple):
    time: float  # when its request began
    value: float
    span: Span
    whole: float = 0.0  # how long its request took, in seconds


def per_request(points: Sequence[Point]) -> list[Point]:
    """A request's calls, which stand together, share their fate and count once: their mean, shown by the largest."""
    groups = (list(group) for _, group in groupby(points, attrgetter("span.trace_id")))
    return [
        group[0]
        if len(group) == 1
        else max(group, key=attrgetter("value"))._replace(value=fmean([point.value for point in group]))
        for group in groups
    ]
