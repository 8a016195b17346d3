"""What a scan learns beside its findings: deploys, calls, and what was checked. Pure functions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Checked, Finding
from rootcall.schema.topology import Change, Edge
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.series import FEW, Frame, can_judge, finite, median
from rootcall.servers.kit.significance import MAX_INSTANCES
from rootcall.servers.metrics.analysis import Volumes, grouped, whole_of
from rootcall.servers.metrics.instance_series import InstanceSeries, Reading
from rootcall.servers.metrics.series import Floats
from rootcall.servers.metrics.signals import MEANINGS

# Scrapes are spread over a minute or two, so what appears or goes within that has not come or gone.
_SETTLING_S = 120
# Silence may also be a broken exporter or a service that was retired.
_SILENT = 0.45
# One that was answering requests up to then was in use.
_SILENT_IN_USE, _IN_USE_PER_S = 0.6, 0.1


def last_seen(readings: Sequence[Reading], frame: Frame) -> dict[Entity, float]:
    """For each entity, the last moment with data. A rate outlives its samples, which is allowed for."""
    last: dict[Entity, float] = {}
    for reading in readings:
        for track in reading.tracks:
            if len(times := frame.times[np.isfinite(track.values)]):
                seen = float(times[-1] if times[-1] == frame.times[-1] else times[-1] - reading.smear)
                last[track.who.entity] = max(seen, last.get(track.who.entity, 0))
    return last


def volumes_of(readings: Sequence[Reading]) -> Volumes:
    volumes: dict[tuple[Entity, Entity | None], Floats] = {}
    for reading in readings:
        if reading.measure.signal == "traffic":
            for (entity, peer, _), tracks in grouped(reading.tracks).items():
                if peer or not reading.measure.client:
                    # A count with no unit is taken to be of five minutes, the longest usual period.
                    volume = whole_of("traffic", tracks) / (1 if reading.unit == "per_s" else 300)
                    volumes[entity, peer] = np.fmax(volume, volumes.get((entity, peer), volume))
    return volumes


def edges_of(readings: Sequence[Reading], frame: Frame) -> list[Edge]:
    pairs: dict[tuple[Entity, Entity], None] = {}
    for reading in readings:
        for track in reading.tracks:
            if (peer := track.who.peer) and peer != track.who.entity:
                pairs[(peer, track.who.entity) if reading.measure.queues else (track.who.entity, peer)] = None
    edges, volumes = [], volumes_of(readings)
    for caller, callee in sorted(pairs, key=str):
        during = volumes.get((caller, callee), np.full(len(frame.times), np.nan))[frame.times > frame.start]
        calls = round(float(np.nanmean(during)) * len(during) * frame.step) if np.isfinite(during).any() else None
        edges.append(Edge(caller=caller, callee=callee, calls=calls))
    return edges


def changes_of(readings: Sequence[Reading], frame: Frame) -> list[Change]:
    """A version that appears while, or after, another ran is a deploy."""
    changes: dict[tuple[Entity, str], Change] = {}
    for reading in readings:
        versions: dict[tuple[Entity, str | None], dict[str, list[InstanceSeries]]] = defaultdict(dict)
        for track in reading.tracks:
            if track.who.version and np.isfinite(track.values).any():
                versions[track.who.entity, track.who.part].setdefault(track.who.version, []).append(track)
        for (entity, _), tracks in versions.items():
            for change in _deploys(entity, tracks, frame, reading.smear) if len(tracks) > 1 else ():
                known = changes.get((entity, change.after or ""))
                if known is None or change.at < known.at:
                    changes[entity, change.after or ""] = change
    return sorted(changes.values(), key=lambda change: (-change.at.timestamp(), str(change.entity), change.summary))


def _deploys(entity: Entity, tracks: dict[str, list[InstanceSeries]], frame: Frame, smear: float) -> list[Change]:
    settling = min(_SETTLING_S, 4 * frame.step)
    seen = {
        version: frame.times[np.isfinite([track.values for track in own]).any(axis=0)].tolist()
        for version, own in tracks.items()
    }
    lives = sorted((*life, version) for version in seen for life in _lives_of(version, seen, frame, settling + smear))
    deploys = []
    for index, (first, last, version) in enumerate(lives):
        if first > lives[0][0] + settling:
            _, old_last, old = max(lives[:index], key=lambda life: (min(life[1], first), life[0]))
            instances = sorted({track.who.instance for track in tracks[version] if track.who.instance})
            deploys.append(
                Change(
                    entity=entity,
                    kind="deploy",
                    at=moment_at(round(first - frame.step * (1.5 if smear else 1))),  # a rate needs a second sample
                    summary=tell("change.version_label", name=entity.name, before=old, after=version),
                    before=old,
                    after=version,
                    instances=instances[:MAX_INSTANCES] if old_last >= last - frame.step else [],
                )
            )
    return deploys


def _lives_of(version: str, seen: dict[str, list[float]], frame: Frame, slack: float) -> list[tuple[float, float]]:
    """One, or two around a gap in which another version came and went: a rollback."""
    times, others = seen[version], [theirs for other, theirs in seen.items() if other != version]
    for left, back in pairwise(times):
        between = (abs(theirs[0] - left) <= slack and abs(theirs[-1] - back) <= slack for theirs in others)
        if back - left > 2 * frame.step and any(between):
            return [(times[0], left), (back, times[-1])]
    return [(times[0], times[-1])]


def gone_silent(last: dict[Entity, float], readings: Sequence[Reading], frame: Frame) -> list[Finding]:
    """Services whose every series stopped in the window while most others went on, which lag cannot explain."""
    if len(last) < 2:
        return []
    usual = sorted(last.values())[len(last) // 2]
    # Request metrics stop when requests do. Only what is sampled regardless proves that a process was there.
    sampled = {
        track.who.entity
        for reading in readings
        if reading.measure.signal in ("up", "cpu_usage", "cpu_ratio", "memory_usage", "memory_ratio")
        for track in reading.tracks
        if np.isfinite(track.values[frame.times <= frame.start]).sum() >= FEW
    }
    rates = {entity: finite(rate) for (entity, peer), rate in volumes_of(readings).items() if not peer}
    in_use = {entity for entity, rate in rates.items() if len(rate) and median(rate[-FEW:]) >= _IN_USE_PER_S}
    return [
        Finding(
            entity=entity,
            kind="instance_down",
            summary=tell("metrics.silent", name=entity.name),
            strength=_SILENT_IN_USE if entity in in_use else _SILENT,
            onset=moment_at(round(seen)),
        )
        for entity, seen in last.items()
        if entity in sampled and frame.start - _SETTLING_S <= seen < usual - max(1.5 * _SETTLING_S, 3 * frame.step)
    ]


def checked_in(
    readings: Sequence[Reading], frame: Frame, abnormal: set[tuple[Entity, Aspect | None]]
) -> tuple[list[Checked], list[Checked]]:
    """What was examined and found normal, and what exists but had too little data in the window."""
    judged: dict[Entity, dict[Aspect, bool]] = defaultdict(dict)
    for reading in readings:
        if (aspect := MEANINGS[reading.measure.signal].aspect) is None or reading.measure.client:
            continue
        for track in reading.tracks:
            if reading.measure.queues or not track.who.peer:
                aspects = judged[track.who.entity]
                aspects[aspect] = aspects.get(aspect) or can_judge(track.values, frame)
    normal, no_data = [], []
    for entity in sorted(judged, key=lambda entity: (str(entity), entity.kind)):
        if fine := [aspect for aspect, seen in judged[entity].items() if seen and (entity, aspect) not in abnormal]:
            normal.append(Checked(entity=entity, aspects=fine))
        if unseen := [aspect for aspect, seen in judged[entity].items() if not seen]:
            no_data.append(Checked(entity=entity, aspects=unseen))
    return normal, no_data
