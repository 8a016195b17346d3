"""Where in a sequence a change lies. The tests of requests and of counts both start from this."""

import math
from collections.abc import Sequence
from statistics import fmean


def episode(values: Sequence[float], usual: float | None = None) -> range:
    """The run of samples, in time order, that stands furthest above the rest. Empty when none does.

    Its start is the split point, or onset; a stop before the last sample means that it ended. Values are flags
    or bounded scores, so that one outlier cannot be the episode. `usual` is the baseline's mean, if there is one.
    """
    if not values or max(values) == min(values):
        return range(len(values) if values and usual is not None and values[0] > usual else 0)
    # As in two-means clustering: cut midway between the two levels, then measure the levels again.
    run, bar = range(0), fmean(values) if usual is None else (usual + fmean(values)) / 2
    for _ in range(8):
        found = _best_run(values, bar)
        if found == run or len(found) in (0, len(values)):
            return found
        run, inside = found, math.fsum(values[found.start : found.stop])
        rest = (math.fsum(values) - inside) / (len(values) - len(run)) if usual is None else usual
        # Nearer the low level, since a fault that hits one request in three leaves normal ones all through it.
        bar = rest + (inside / len(run) - rest) / 3
    return run


def _best_run(values: Sequence[float], bar: float) -> range:
    best, best_sum, start, running = range(0), 0.0, 0, 0.0
    for index, value in enumerate(values):
        if running <= 0:
            start, running = index, 0.0
        running += value - bar
        if running > best_sum:
            best, best_sum = range(start, index + 1), running
    return best
