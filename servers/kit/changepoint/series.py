"""When one series left its baseline, by how much, and how sure that is. Pure functions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from rootcall.messages import tell
from rootcall.schema.finding import FindingKind
from rootcall.servers.kit.significance import EPOCH, ramp, trend

Floats = NDArray[np.float64]
Curve = tuple[tuple[float, float], ...]  # (value, strength) points, joined by straight lines

# With fewer samples before the window, the start of the window has to help as baseline.
FEW = 8
# Three deviations is the usual bar for one sample, and at six no bell curve is in doubt.
_NOISE, _CERTAIN = 3.0, 6.0
_MAD_TO_DEVIATION = 1.4826
# Collections, retries and cold caches pass within a minute or two; an incident does not.
_LASTING_S = 120.0
# By samples in a row: one may be a glitch of the measurement.
_PERSISTENCE = (0.0, 0.45, 0.88, 1.0)
# Another excursion counts as the same thing when it goes this share of the way.
_COMPARABLE = 0.7
# What one such excursion in every 30 samples costs; the longest is forgiven, as an earlier incident.
_HABIT = 0.4 * 30
# What is left of a change that also came at this time of day on one earlier day, and on both.
_SEASONAL = (1.0, 0.45, 0.2)
# With no start in sight it may be a deliberate change from days ago.
_UNDATED = 0.65
# People notice an incident, and alerts fire, within about this long.
LONG_BEFORE_S = 900
# A limit that was reached all along explains no new incident, yet is not normal.
_CHRONIC = 0.35
# The same goes for failing this share of requests, which is far beyond any background of errors.
_ALWAYS_FAILING = 0.25


@dataclass(frozen=True)
class Frame:
    """The moments of a scan. Each value stands for the step that ends at its moment."""

    times: Floats
    step: float
    start: float  # of the window
    smear: float = 0  # a rate stays raised for this long after its cause has gone


@dataclass(frozen=True)
class Threshold:
    kind: FindingKind
    # By how much it moved: a factor when there is a floor, else a difference. The first point is the least that counts.
    sizes: Curve
    # Added to both levels before they are compared, so that ten times nothing stays nothing.
    floor: float | None = None
    down: bool = False
    levels: Curve | None = None  # for a share of a limit: how near the limit it must come

    def scaled(self, values: Floats) -> Floats:
        """Values on a scale where equal differences matter equally, and up is bad."""
        even = values if self.floor is None else np.log(np.maximum(values, 0) + self.floor)
        return -even if self.down else even

    def _steps(self) -> list[float]:
        return [size if self.floor is None else float(np.log(size)) for size, _ in self.sizes]

    @property
    def least(self) -> float:
        return self._steps()[0]

    def effect(self, excess: float, level: float) -> float:
        moved = float(np.interp(excess, self._steps(), [strength for _, strength in self.sizes], left=0))
        return min(moved, along(self.levels, level)) if self.levels else moved


@dataclass(frozen=True)
class Episode:
    strength: float
    baseline: float
    now: float
    onset: float | None = None
    until: float | None = None
    note: str = ""
    standing: bool = False  # it was so all along, and harms nothing by itself
    chronic: bool = False  # it did not move, and its level is bad


def along(curve: Curve, value: float) -> float:
    return float(np.interp(value, [at for at, _ in curve], [strength for _, strength in curve], left=0))


def median(values: Floats) -> float:
    ordered = np.sort(values)  # several times faster than np.median on short series
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def finite(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def trend_of(times: Floats, values: Floats) -> list[list[float]]:
    known = np.isfinite(values)
    return trend(times[known].tolist(), values[known].tolist())


def climb_start(values: Floats) -> int:
    """Where it last stood within a twentieth of the way up."""
    return int(np.flatnonzero(values <= values.min() + np.ptp(values) / 20)[-1])


def runs_of(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(np.concatenate(([False], flags, [False])))).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _bridged(runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Runs joined across dips that are short beside them, since a fault rarely hits every sample."""
    joined: list[tuple[int, int]] = []
    for first, after in runs:
        if joined and first - joined[-1][1] <= max(joined[-1][1] - joined[-1][0], after - first) // 6 + (
            after - first > 2
        ):
            first = joined.pop()[0]
        joined.append((first, after))
    return joined


def _present(values: Floats, frame: Frame) -> tuple[Floats, Floats, int]:
    known = np.isfinite(values)
    times = frame.times[known]
    return times, values[known], int(times.searchsorted(frame.start, "right"))


def can_judge(values: Floats, frame: Frame) -> bool:
    times, _, before = _present(values, frame)
    return len(times) >= 3 and before < len(times)


def find_episode(values: Floats, frame: Frame, threshold: Threshold, siblings: Floats | None = None) -> Episode | None:
    """The episode that matters most in the window. An instance too new to have a baseline borrows its `siblings`'."""
    times, raw, before = _present(values, frame)
    if before == len(times):
        return None
    reference = raw[: before if before >= FEW else max(before, 2, len(raw) // 3)]
    if before < FEW and siblings is not None:
        _, theirs, count = _present(siblings, frame)
        reference = theirs[:count] if count >= FEW else reference
    scaled, usual = threshold.scaled(raw), threshold.scaled(reference)
    if len(raw) < 2 or scaled[before:].max() - usual.min() < threshold.least:
        return _chronic(raw[before:], reference, threshold)
    if threshold.floor is None and not threshold.down:
        # A bounded signal has a calm level to return to, however much of the baseline an earlier fault took up.
        calm = usual <= np.sort(usual)[len(usual) // 4] + threshold.sizes[-1][0]
        reference, usual = reference[calm], usual[calm]
    centre = median(usual)
    deviation = _MAD_TO_DEVIATION * median(np.abs(usual - centre))
    bar = centre + max(threshold.least, _NOISE * deviation)
    if threshold.levels:
        # Near the limit there is no room for three deviations, and nothing can go beyond it.
        bar, deviation = max(threshold.levels[0][0], min(bar, max(centre + threshold.least, (centre + 1) / 2))), 0
    series = _Standing(times, raw, scaled - centre, before, deviation, median(reference))
    episodes = [_judge(series, run, frame, threshold) for run in _bridged(runs_of(scaled >= bar)) if run[1] > before]
    chronic = _chronic(raw[before:], reference, threshold)
    # Ripples on a level that was bad all along must not hide that level.
    if not episodes or (chronic and all(episode.strength < chronic.strength for episode in episodes)):
        return chronic
    # Of episodes that are about as bad, the latest is the one being asked about.
    worst = max(episode.strength for episode in episodes)
    return [episode for episode in episodes if episode.strength >= 0.75 * worst][-1]


@dataclass(frozen=True)
class _Standing:
    """A series beside its baseline."""

    times: Floats
    raw: Floats
    excess: Floats
    before: int  # samples before the window
    deviation: float
    baseline: float


def _judge(series: _Standing, run: tuple[int, int], frame: Frame, threshold: Threshold) -> Episode:
    first, after = run
    inside = slice(max(first, series.before), after)
    # The upper half stands for it: the first and last samples cover only part of it, and a backlog keeps growing.
    ranked = np.argsort(series.excess[inside], kind="stable")
    typical = inside.start + int(ranked[min(len(ranked) * 2 // 3, max(len(ranked) - 2, len(ranked) // 2))])
    excess, now, count = float(series.excess[typical]), float(series.raw[typical]), len(ranked)
    spacing = max(frame.step, median(np.diff(series.times)))
    ended = after < len(series.times)

    lasted = count * spacing - (frame.smear if ended else 0)
    needed = min(_LASTING_S, (len(series.times) - series.before) * spacing / 2)
    # One sample of several minutes has lasted, unless it is the newest and low: its period may not be over.
    samples = min(3, count + (spacing > _LASTING_S and (ended or not threshold.down)))
    persistence = min(_PERSISTENCE[samples], max(_PERSISTENCE[1], lasted / needed))
    sureness = ramp(excess / series.deviation, _NOISE / 2, _CERTAIN) if series.deviation else 1.0

    others = [run for run in runs_of(series.excess >= _COMPARABLE * excess) if run[1] <= first or run[0] >= after]
    repeats = sorted(min(1.0, (stop - start) / count) for start, stop in others)
    novelty = 1 / (1 + _HABIT * sum(repeats[:-1]) / max(FEW, len(series.times) - count))
    if repeats and not threshold.levels:
        novelty *= 1 - 0.1 * repeats[-1]

    # The climb towards a limit starts before the level counts as saturation.
    while threshold.levels and first > max(0, run[0] - 2) and series.excess[first - 1] > excess / 2:
        first -= 1
    onset = float(series.times[first]) - spacing  # when it was last seen to be well
    # What began long before the time in question is more likely its background than its cause.
    timely = _UNDATED if frame.start - onset > max(LONG_BEFORE_S, 3 * spacing) else 1
    return Episode(
        strength=min(threshold.effect(excess, now), sureness) * persistence * novelty * timely,
        baseline=series.baseline,
        now=now,
        onset=onset,
        until=max(onset, float(series.times[after - 1]) + spacing / 2 - frame.smear) if ended else None,
    )


def _chronic(during: Floats, reference: Floats, threshold: Threshold) -> Episode | None:
    failing = threshold.kind == "errors_up" and threshold.floor is None and median(during) >= _ALWAYS_FAILING
    failing |= threshold.kind == "instance_down" and not during.any()
    if failing or (threshold.levels and along(threshold.levels, median(during)) > 0.8):
        note, standing = tell("metrics.note.chronic"), not failing or threshold.down
        return Episode(_CHRONIC, median(reference), median(during), note=note, standing=standing, chronic=True)
    return None


# With no unit to judge a size by: so many deviations from its baseline, and at least this share of its level.
_DEVIATIONS, _LEAST_CHANGE = 4.0, 0.2


def deviations_of(values: Floats, frame: Frame) -> tuple[float, Floats] | None:
    """For a series of unknown meaning: its baseline, and how far each sample is from it, or 0 where that is usual."""
    usual = values[(frame.times <= frame.start) & np.isfinite(values)]
    if len(usual) < FEW:
        return None
    centre, spread = median(usual), float(usual.std())
    distance = np.abs(values - centre)
    least = max(_DEVIATIONS * spread, _LEAST_CHANGE * abs(centre), 1e-12)
    return centre, np.where(distance > least, distance / (spread + least + distance / 100), 0)


def against_earlier_days(
    episode: Episode | None, values: Floats, days: Sequence[Floats], frame: Frame, threshold: Threshold
) -> Episode | None:
    """Weaken what happens every day at this time, and find what began before the baseline did."""
    since = max(frame.start, episode.onset or 0) if episode else frame.start
    span = (frame.times > since) & (frame.times <= ((episode and episode.until) or np.inf) + frame.step)
    levels = [day[span & np.isfinite(day)] for day in days]
    levels = [level for level in levels if len(level)]
    during = values[span & np.isfinite(values)]
    if not levels or not len(during):
        return episode
    then = np.array([median(level) for level in levels])
    if episode:
        baseline, now = threshold.scaled(np.array([episode.baseline, median(during)]))
        repeated = int((threshold.scaled(then) - baseline >= _COMPARABLE * (now - baseline)).sum())
        if not repeated:
            return episode
        return replace(episode, strength=episode.strength * _SEASONAL[repeated], note=tell("metrics.note.daily"))
    nearest = int(threshold.scaled(then).argmax())
    excess = median(threshold.scaled(during)) - float(threshold.scaled(then)[nearest])
    # One earlier day alone may have been a Sunday.
    strength = threshold.effect(excess, median(during)) * _UNDATED * (1 if len(then) > 1 else _UNDATED)
    if not strength or len(during) < 2:
        return None
    return Episode(strength, float(then[nearest]), median(during), note=tell("metrics.note.earlier_days"))


# By growth over the starting level. Caches and heaps grow too, so only doubling is beyond doubt.
_GROWTH: Curve = ((0.1, 0.25), (0.3, 0.55), (1, 0.85))
_STAGES = 5


def find_growth(values: Floats, frame: Frame, floor: float) -> Episode | None:
    """A climb whose troughs rise stage after stage, which a step, a spike and a collector's sawtooth all lack."""
    times, raw, before = _present(values, frame)
    if len(raw) < 2 * _STAGES or raw.max() - raw.min() < _GROWTH[0][0] * (raw.min() + floor):
        return None
    # A restart ends a climb; so does a collection, but that leaves too few samples or troughs that do not rise.
    restarts = (np.flatnonzero(raw[1:] < 0.6 * raw[:-1]) + 1).tolist()
    spans = {(0, len(raw)), *pairwise([0, *restarts, len(raw)])}
    found = []
    for first, after in sorted(span for span in spans if span[1] > before):
        climb = raw[first:after]
        start = climb_start(climb)
        if len(climb) - start < 2 * _STAGES or times[after - 1] - times[first + start] < 2 * _LASTING_S:
            continue
        rises = np.diff([stage.min() for stage in np.array_split(climb[start:], _STAGES)])
        # The last stage may have met the limit.
        if (rises[:-1] > rises.mean() / 3).all() and rises[-1] >= 0 and rises.mean() > 0:
            low, high = float(climb[start]), median(climb[-3:])
            until = float(times[after - 1]) if after < len(raw) else None
            found.append(
                Episode(along(_GROWTH, (high - low) / (low + floor)), low, high, float(times[first + start]), until)
            )
    return max(found, key=lambda episode: episode.strength, default=None)


def is_climbing(values: Floats) -> bool:
    """Its troughs rise evenly up to the very end, which a cache that has filled does not do."""
    if len(values) < 2 * _STAGES:
        return False
    rises = np.diff([stage.min() for stage in np.array_split(values, _STAGES)])
    return bool(rises.mean() > 0 and (rises > rises.mean() / 3).all())


# One restart may be a deploy or an eviction; three are a crash loop.
_RESTARTS: Curve = ((1, 0.5), (2, 0.72), (3, 0.85), (6, 0.95))
# Start times move by a second or two when the clock is adjusted.
CLOCK_JITTER_S = 10


def find_restarts(values: Floats, frame: Frame) -> Episode | None:
    """From a count of restarts, or from a start time."""
    times, raw, before = _present(values, frame)
    rises = np.diff(raw, prepend=raw[:1])
    events = (rises > CLOCK_JITTER_S).astype(np.float64) if len(raw) and raw[0] > EPOCH else np.maximum(rises, 0)
    count = float(events[before:].sum())
    # One new start time is a change, such as a release. A container's count rises only when it has died.
    if not count or (count == 1 and raw[0] > EPOCH):
        return None
    usual = float(events[:before].sum()) * (len(raw) - before) / max(before, 1)
    onset = float(times[before + np.flatnonzero(events[before:])[0]]) - frame.step / 2
    return Episode(along(_RESTARTS, count) * (1 if count > 2 * usual else _UNDATED), usual, count, onset)
