"""A release's new instances against the old ones at the same moment, and against the time before. Pure functions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rootcall.messages import tell
from rootcall.packs.library import Library
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Checked, Finding, FindingKind
from rootcall.schema.names import same_version
from rootcall.schema.release import COMPARED
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.series import (
    Curve,
    Floats,
    Frame,
    along,
    finite,
    is_climbing,
    median,
    runs_of,
    trend_of,
)
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.significance import (
    EPOCH,
    MAX_INSTANCES,
    NOTABLE,
    REPORTED,
    proportion_p,
    ramp,
    rounded,
    strength,
)
from rootcall.servers.metrics.findings import amount
from rootcall.servers.metrics.instance_series import InstanceSeries, Reading
from rootcall.servers.metrics.series import Labels

# Gauges of what a process holds and must give back.
HANDLES = (
    "process_open_fds", "process_files_open_files", "process_threads", "go_goroutines", "jvm_threads_live_threads",
    "jvm_threads_current",
)  # fmt: skip
# A new instance is not judged in the first third of its life, up to this long.
_WARM_UP_S = 300
# A release is recorded a little before or after its instances start.
_SLACK_S = 30
# Old instances that served fewer requests than this meanwhile are no control.
_CONTROL = 20
# One more failure in 500 requests is inside most error budgets. Refusals also follow what clients send.
_FAILED, _REFUSED = (0.002, 0.05), (0.1, 0.6)
# By factor, after a floor is added to both sides: nobody feels a request go from 2 ms to 6.
_SLOWER: Curve = ((1.3, 0.2), (1.7, 0.5), (2.5, 0.75), (4, 0.9), (10, 1))
_COSTLIER: Curve = ((1.5, 0.2), (2.5, 0.6), (5, 0.9))
_LEAKED: Curve = ((1.1, 0.25), (1.25, 0.55), (1.6, 0.85))
_FLOORS = {"latency": 0.02, "cpu_usage": 0.05, "memory_usage": 2**24, "other": 30}
_PER_KIND, _MOST_OLD = 3, 50
# Enough for doubt, and not for blame: failures with nothing to compare them with, and requests that have dried up.
_UNCOMPARED, _OUTAGE, _DRIED_UP = 0.45, 0.05, 0.15


Found = tuple[Finding, Reading, Labels]


@dataclass(frozen=True)
class Rollout:
    """What the caller knows of a release."""

    instances: Sequence[str] = ()  # that run it
    replaces: str | None = None  # the version before it


def contrast(
    entity: Entity, readings: Sequence[Reading], frame: Frame, rollout: Rollout, packs: Library
) -> tuple[list[Found], Checked]:
    """`frame.start` is the release."""
    own = [replace(one, tracks=[track for track in one.tracks if track.who.entity == entity]) for one in readings]
    release = _Release(entity, own, frame, _starts(own, frame, rollout.instances), packs)
    found: dict[object, list[Found]] = defaultdict(list)
    judged: set[Aspect] = set()
    with np.errstate(all="ignore"):
        for reading, original in zip(own, readings, strict=True):
            for finding, labels in _examine(release, reading):
                judged |= {COMPARED[finding.kind]} if finding.kind in COMPARED else set()
                if finding.strength >= REPORTED:
                    found[finding.kind].append((finding, original, labels))
    kept = [one for alike in found.values() for one in sorted(alike, key=lambda one: one[0].rank)[:_PER_KIND]]
    judged -= {COMPARED.get(finding.kind) for finding, *_ in kept if finding.strength >= NOTABLE}
    everyone = [track.who for reading in own for track in reading.tracks]
    versions = {who.version for who in everyone if who.version}
    not_begun = not release.starts and len(versions) == 1 and same_version(min(versions), rollout.replaces)
    old = {who.instance for who in everyone if who.instance and release.starts and who.instance not in release.starts}
    return kept, Checked(
        entity=entity,
        aspects=[] if not_begun else sorted(judged),
        requests=0 if not_begun else release.served,
        beside_old=release.has_control,
        old_instances=sorted(old)[:_MOST_OLD],
    )


def _starts(readings: Sequence[Reading], frame: Frame, named: Sequence[str]) -> dict[str | None, float]:
    """When each new instance began. Empty if none can be told apart, and then all are new."""
    since = frame.start - max(_SLACK_S, 2 * frame.step)
    first: dict[tuple[str | None, str | None], float] = {}
    started: dict[str | None, float] = {}
    for reading in readings:
        for track in reading.tracks:
            known, who = np.isfinite(track.values), track.who
            if not known.any():
                continue
            for key in ((who.instance, who.version), (who.instance, None)):
                first[key] = min(first.get(key, np.inf), float(frame.times[known][0]))
            if reading.measure.signal == "restarts" and (
                later := [at for at in track.values[known] if at > max(since, EPOCH)]
            ):
                started[who.instance] = float(later[0])
    opening = min(first.values(), default=0) + 4 * frame.step
    old_versions = {version for (_, version), at in first.items() if at <= max(since, opening)}
    # A version says more than a start: an old instance may restart too.
    by_version = {instance: at for (instance, version), at in first.items() if version not in old_versions}
    appeared = {instance: at for (instance, version), at in first.items() if not version and at > max(since, opening)}
    known_instances = {instance for instance, _ in first}
    given: dict[str | None, float] = {name: frame.start for name in named if name in known_instances}
    return given | (by_version or appeared | started)


@dataclass(frozen=True)
class _Side:
    """Several instances as one, over the moments at which they count."""

    values: Floats
    weights: Floats  # requests a second, or 1 for each instance where that is not known
    step: float

    @property
    def known(self) -> Floats:
        return finite(self.values)

    @property
    def count(self) -> float:
        return float(self.weights.sum()) * self.step

    @property
    def total(self) -> float:
        return float(np.nansum(self.values * self.weights)) * self.step


@dataclass(frozen=True)
class _Sides:
    new: _Side
    old: _Side  # at the same moments
    before: _Side


@dataclass(frozen=True)
class _Release:
    entity: Entity
    readings: Sequence[Reading]
    frame: Frame
    starts: dict[str | None, float]
    packs: Library

    def is_new(self, track: InstanceSeries) -> bool:
        return not self.starts or track.who.instance is None or track.who.instance in self.starts

    def settled(self, track: InstanceSeries, smear: float) -> NDArray[np.bool_]:
        start, times = max(self.frame.start, self.starts.get(track.who.instance, 0)), self.frame.times
        return times > start + max(smear, min(_WARM_UP_S, (times[-1] - start) / 3))

    def side(self, rows: Sequence[tuple[InstanceSeries, NDArray[np.bool_]]]) -> _Side:
        totals, weights = np.zeros((2, len(self.frame.times)))
        for track, counts in rows:
            weight = np.nan_to_num(1 if track.weights is None else track.weights) * (counts & np.isfinite(track.values))
            totals, weights = totals + np.nan_to_num(track.values) * weight, weights + weight
        return _Side(totals / np.where(weights > 0, weights, np.nan), weights, self.frame.step)

    def sides(self, tracks: Sequence[InstanceSeries], smear: float) -> _Sides:
        new = self.side([(track, self.settled(track, smear)) for track in tracks if self.is_new(track)])
        meanwhile = new.weights > 0
        old = self.side([(track, meanwhile) for track in tracks if not self.is_new(track)])
        earlier = self.frame.times <= min([self.frame.start, *self.starts.values()]) - self.frame.step
        return _Sides(new, old, self.side([(track, earlier) for track in tracks]))

    def _inbound(self, *signals: str) -> list[Reading]:
        return [
            replace(reading, tracks=[track for track in reading.tracks if not track.who.peer])
            for reading in self.readings
            if reading.measure.signal in signals and not (reading.measure.client or reading.measure.failing)
        ]

    @cached_property
    def traffic(self) -> _Sides | None:
        """Its `total` is requests."""
        counted = [self.sides(one.tracks, one.smear) for one in self._inbound("traffic") if one.unit == "per_s"]
        return max(counted, key=lambda sides: sides.new.total + sides.before.total, default=None)

    @property
    def has_control(self) -> bool:
        return bool(self.traffic and self.traffic.old.total >= _CONTROL)

    @property
    def served(self) -> int | None:
        """Warm-up included: a request that went well then still did."""
        after = self.frame.times > self.frame.start
        for signal in ("error_ratio", "traffic"):
            sides = [
                self.side([(track, after & self._since_start(track)) for track in one.tracks if self.is_new(track)])
                for one in self._inbound(signal)
                if (one.unit == "per_s" if signal == "traffic" else any(t.weights is not None for t in one.tracks))
            ]
            if sides:
                return round(max(side.total if signal == "traffic" else side.count - side.total for side in sides))
        return None

    def _since_start(self, track: InstanceSeries) -> NDArray[np.bool_]:
        return self.frame.times > self.starts.get(track.who.instance, 0)

    def references(self, sides: _Sides) -> list[_Side]:
        """New instances must be worse than each of these. A shift that the old ones share is then no finding."""
        references = (sides.old, sides.before) if self.has_control else (sides.before,)
        return [side for side in references if len(side.known)]


def _examine(release: _Release, reading: Reading) -> Iterator[tuple[Finding, Labels]]:
    """A finding for everything that could be judged, however weak."""
    groups = group_by(reading.tracks, lambda track: (track.who.part, track.who.peer, track.who.statistic))
    for tracks in groups.values():
        comparison = _Comparison(release, reading, tracks, release.sides(tracks, reading.smear), len(groups))
        if finding := comparison.finding():
            yield finding, tracks[0].labels


@dataclass(frozen=True)
class _Comparison:
    """One measure of one operation, callee or part."""

    release: _Release
    reading: Reading
    tracks: list[InstanceSeries]
    sides: _Sides
    tests: int  # how many such the measure has

    def finding(self) -> Finding | None:
        signal, first = self.reading.measure.signal, self.tracks[0]
        inbound = not (self.reading.measure.client or first.who.peer)
        if signal == "traffic" and inbound:
            return self._dried_up()
        if not len(self.sides.new.known):
            return None
        if signal == "error_ratio" and inbound and first.weights is not None:
            return self._errors()
        if signal == "latency" and inbound and self.reading.unit == "s":
            return self._latency()
        if signal in ("cpu_usage", "traffic"):
            return self._cost()
        return self._leak() if signal in ("memory_usage", "other") else None

    def _errors(self) -> Finding | None:
        release, new, refused = self.release, self.sides.new, self.reading.measure.failing
        references = release.references(self.sides)
        if new.count < 1 or (refused and not references):  # the latter is a path that only a scanner asks for
            return None
        # A new operation is compared with all the others.
        references = references or release.references(release.sides(self.reading.tracks, self.reading.smear))
        share, noun = new.total / new.count, tell("release.refused" if refused else "metrics.signal.error_ratio")
        if not references:
            finding = self._worse("errors_up", noun, _UNCOMPARED * (share >= _OUTAGE), (0, share))
            summary = tell("metrics.is", name=release.entity.name, noun=noun, now=amount(share, "ratio"))
            return finding.but(summary=tell("metrics.all", what=summary), baseline=None)

        def sureness(side: _Side) -> float:
            p = proportion_p(round(new.total), round(new.count), round(side.total), round(side.count))
            return strength(p, ramp(share - side.total / side.count, *(_REFUSED if refused else _FAILED)), self.tests)

        side = min(references, key=sureness)
        return self._worse("errors_up", noun, sureness(side), (side.total / side.count, share), side)

    def _latency(self) -> Finding | None:
        new, floor = self.sides.new, _FLOORS["latency"]
        # The lower of the whole and the last third, so that neither a late spike nor a long warm-up counts.
        now = min(median(new.known), median(new.known[-max(len(new.known) // 3, 1) :]))

        def sureness(side: _Side) -> float:
            usual = side.values[np.isfinite(new.values)] if side is self.sides.old else np.quantile(side.known, 0.9)
            steadiness = ramp(float((new.known > usual).mean()), 0.5, 0.9)
            return min(along(_SLOWER, (now + floor) / (median(side.known) + floor)), steadiness, ramp(new.count, 2, 20))

        side = min(self.release.references(self.sides), key=sureness, default=None)
        noun = f"{self.tracks[0].who.statistic or ''} {tell('metrics.signal.latency')}".strip()
        return self._worse("latency_up", noun, sureness(side), (median(side.known), now), side) if side else None

    def _dried_up(self) -> Finding | None:
        """The service, or its new instances, no longer get the requests that they did."""
        times, start, step = self.release.frame.times, self.release.frame.start, self.release.frame.step
        # The newest samples may still be on their way.
        lately = (times > times[-1] - max((times[-1] - start) / 4, 3 * step)) & (times > start)
        new = list(filter(self.release.is_new, self.tracks))
        for members, earlier in ((self.tracks, times <= start), (new, (times > start) & ~lately)):
            rates = np.nansum([np.zeros(len(times)), *(track.values for track in members)], axis=0)
            usual = rates[earlier & (rates > 0)]
            then, now = median(usual) if len(usual) else 0, float(rates[lately].max(initial=0))
            if self.reading.unit == "per_s" and then * lately.sum() * step >= _CONTROL and now < _DRIED_UP * then:
                return self._worse("traffic_down", tell("metrics.signal.traffic"), _UNCOMPARED, (then, now))
        return None

    def _cost(self) -> Finding | None:
        """CPU, or calls to others, for each request."""
        traffic, sides, measure = self.release.traffic, self.sides, self.reading.measure
        if not traffic or traffic.new.total < _CONTROL or self.reading.unit is None:
            return None
        side, served = (sides.old, traffic.old) if self.release.has_control else (sides.before, traffic.before)
        if served.total < _CONTROL or not len(side.known):
            return None
        is_cpu, peer = measure.signal == "cpu_usage", self.tracks[0].who.peer
        then, now = side.total / served.total, sides.new.total / traffic.new.total
        floor = _FLOORS["cpu_usage"] * sides.new.count / traffic.new.total if is_cpu else 0.1
        sure = along(_COSTLIER, (now + floor) / (then + floor))
        calls = tell("release.calls", peer=peer.name) if peer else tell("release.any_calls", name=measure.name)
        kind: FindingKind = "usage_up" if is_cpu else "serial_calls"
        in_unit = replace(self, reading=replace(self.reading, unit="s" if is_cpu else "count"))
        finding = in_unit._worse(kind, tell("release.cpu") if is_cpu else calls, sure, (then, now), side)
        return finding.but(trend=[], peer=peer)

    def _leak(self) -> Finding | None:
        """Still climbing at the end, and past the old instances' level, up to which any new process grows."""
        release, measure = self.release, self.reading.measure
        side = max(release.references(self.sides), key=lambda side: median(side.known[-5:]), default=None)
        if side is None:
            return None
        level, floor, climbs = median(side.known[-5:]), _FLOORS[measure.signal], [0.0]
        for track in filter(release.is_new, self.tracks):
            values = track.values[release.settled(track, 0) & np.isfinite(track.values)]
            # Its own growth must be of that size too, or a larger process that creeps would pass for a leak.
            if is_climbing(values) and np.ptp(values) > (level + floor) / 10:
                climbs.append(float(values[-1]))
        is_memory = measure.signal != "other"
        # Descriptors and threads grow with the requests that hold them.
        expected = level if is_memory else level * self._busier_than(side)
        sure = along(_LEAKED, (max(climbs) + floor) / (expected + floor))
        noun = tell("release.climbing", noun=tell("metrics.signal.memory_usage") if is_memory else measure.name)
        finding = self._worse("memory_growth", noun, sure, (level, max(climbs)), side)
        name, cause = release.packs.cause("leak", None)
        mechanism = cause.mechanism("general/causes/leak")
        return finding if is_memory else finding.but(kind="fault", cause=name, mechanism=mechanism)

    def _busier_than(self, side: _Side) -> float:
        """By what factor, of late. At least 1."""
        if (traffic := self.release.traffic) is None:
            return 1
        now, usual = traffic.new.known, (traffic.old if side is self.sides.old else traffic.before).known
        return max(1, now[-1] / then) if len(now) and len(usual) and (then := median(usual[-5:])) else 1

    def _worse(
        self, kind: FindingKind, noun: str, sure: float, move: tuple[float, float], than: _Side | None = None
    ) -> Finding:
        release, reading, tracks, frame = self.release, self.reading, self.tracks, self.release.frame
        part, (baseline, now), times = tracks[0].who.part, map(rounded, move), frame.times
        shown = release.side([(track, (times <= frame.start) | release.is_new(track)) for track in tracks]).values
        new = sorted({track.who.instance for track in tracks if track.who.instance and release.is_new(track)})
        running = {track.who.instance for track in tracks if np.isfinite(track.values[-3:]).any()}
        onset = max(frame.start, min(release.starts.values(), default=0))
        # It may have come later, or have stood before.
        known = np.isfinite(shown)
        if kind in ("errors_up", "latency_up") and (runs := runs_of(shown[known] > baseline + (now - baseline) / 4)):
            onset = float(times[known][max(runs, key=lambda run: run[1] - run[0])[0]]) - frame.step
        return Finding(
            entity=release.entity,
            kind=kind,
            summary=tell(
                "release.against_old" if than is self.sides.old else "release.against_before",
                name=release.entity.name,
                noun=f"{noun} ({part})" if part and reading.measure.by_operation else noun,
                baseline=amount(baseline, reading.unit),
                now=amount(now, reading.unit),
            ),
            strength=round(sure, 2),
            onset=moment_at(round(onset)),
            baseline=baseline,
            now=now,
            unit=reading.unit,
            subject=part or tell("release.subject", metric=reading.measure.name),
            instances=new[:MAX_INSTANCES] if release.has_control else [],
            instances_total=len(running) if release.has_control else None,
            trend=trend_of(times, shown),
        )
