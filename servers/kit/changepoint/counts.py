"""Do events come faster during some stretch than at other times?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rootcall.servers.kit.changepoint.runs import episode
from rootcall.servers.kit.significance import count_p


@dataclass(frozen=True)
class Surge:
    run: range  # of buckets
    count: int
    usual_count: int  # in all the other buckets
    ratio: float
    p: float


def find_surge(counts: Sequence[int], traffic: Sequence[int], first_in_window: int) -> Surge | None:
    """`counts` and `traffic` are by even buckets of time."""
    surges = []
    for run in _candidate_runs([math.log1p(count) for count in counts], first_in_window):
        count, busy = sum(counts[run.start : run.stop]), sum(traffic[run.start : run.stop])
        usual, usually_busy = sum(counts) - count, sum(traffic) - busy
        # Twice the traffic brings twice the errors, so a surge must hold against both the clock and the traffic.
        exposure = max(len(run) / (len(counts) - len(run)), busy / usually_busy if usually_busy else 0)
        if any(counts[max(run.start, first_in_window) : run.stop]):
            ratio = count / exposure / usual if usual else math.inf
            # The best of many possible runs looks rarer than it is; each other busy bucket offered one more.
            tried = 1 + sum(map(bool, [*counts[: run.start], *counts[run.stop :]]))
            surges.append(Surge(run, count, usual, ratio, count_p(count, exposure, usual, 1.0) * tried))
    return min(surges, key=lambda surge: surge.p, default=None)


def _candidate_runs(values: Sequence[float], first_in_window: int) -> list[range]:
    """Where a change may lie. A stated start is only roughly right: the fault may be older, or much younger.

    Each run has something before it to compare with, and reaches into the window.
    """
    inside = episode(values[first_in_window:])
    runs = (
        episode(values),
        range(first_in_window + inside.start, first_in_window + inside.stop),
        range(first_in_window, len(values)),
    )
    return [run for run in dict.fromkeys(runs) if run and run.start > 0 and run.stop > first_in_window]
