"""Anomalies and alerts put into words, one finding for each entity and kind."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.changepoint.series import Frame, trend_of
from rootcall.servers.kit.significance import MAX_INSTANCES, rounded
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.metrics.analysis import Anomaly, running
from rootcall.servers.metrics.backends.base import Alert
from rootcall.servers.metrics.instance_series import Reading

_LONGEST_QUOTE, LONGEST_LABEL = 400, 100
# An alert is someone's threshold, crossed: real, but a symptom, and often a noisy one.
_BY_SEVERITY = {
    **dict.fromkeys(("critical", "page", "error", "high", "disaster"), 0.6),
    **dict.fromkeys(("info", "information", "none"), 0.2),
}
# A name with "errors" or "pending" in it may count anything, so the reader is told which it was.
_NAMED_WHEN_GUESSED = ("error_rate", "pool_waiting", "pool_timeouts")
_ALERT, _OLD_ALERT = 0.5, 0.2


@dataclass(frozen=True)
class Placement:
    """Where an instance runs and what it runs, from whichever metrics say so."""

    nodes: Mapping[tuple[Entity, str | None], str]
    versions: Mapping[tuple[Entity, str | None], str]


def placement_of(readings: Sequence[Reading]) -> Placement:
    everyone = [track.who for reading in readings for track in reading.tracks if track.who.instance]
    return Placement(
        nodes={(who.entity, who.instance): who.node for who in everyone if who.node},
        versions={(who.entity, who.instance): who.version for who in reversed(everyone) if who.version},
    )


def amount(value: float, unit: str | None) -> str:
    def figure(number: float) -> str:
        return np.format_float_positional(rounded(number), trim="-")

    if unit == "ratio":
        return f"{figure(value * 100)}%"
    if unit == "s":
        return f"{figure(value * 1000)} ms" if value < 1 else f"{figure(value)} s"
    if unit == "bytes":
        return f"{figure(value / 2**20)} MiB"
    return figure(value) + {"per_s": "/s", "cores": " cores"}.get(unit or "", "")


def describe(anomaly: Anomaly, frame: Frame, placement: Placement) -> Finding:
    episode, reading, who = anomaly.episode, anomaly.reading, anomaly.affected[0].who
    entity = who.entity
    instances = list(dict.fromkeys(track.who.instance for track in anomaly.affected if track.who.instance))
    present = running(anomaly.tracks, frame)
    if len(anomaly.affected) > len(present):  # those that had gone before the window are not affected
        instances = [name for name in instances if name in {track.who.instance for track in present}]
    total = len({track.who.instance for track in present if track.who.instance})
    sick, every = (
        {track.who.version or placement.versions.get((entity, track.who.instance)) for track in tracks}
        for tracks in (anomaly.affected, anomaly.tracks)
    )
    baseline, now = rounded(episode.baseline), rounded(episode.now)
    is_counted = anomaly.signal == "other" and reading.measure.form == "plain" and reading.measure.top.counter
    extent = "some" if 0 < len(instances) < total else "all"
    what = _sentence(anomaly, amount(baseline, reading.unit), amount(now, reading.unit))
    return Finding(
        entity=entity,
        kind=anomaly.kind,
        summary=tell(f"metrics.{extent}", what=what, count=len(instances), total=total),
        strength=round(episode.strength, 2),
        onset=moment_at(round(episode.onset)) if episode.onset else None,
        until=moment_at(round(episode.until)) if episode.until else None,
        baseline=baseline,
        now=now,
        unit=reading.unit or ("per_s" if is_counted else None),
        subject=reading.measure.name,
        part=who.part and who.part[:LONGEST_LABEL],
        peer=who.peer,
        instances=instances[:MAX_INSTANCES],
        instances_total=total or None,
        nodes=sorted({node for name in instances if (node := placement.nodes.get((entity, name)))})[:MAX_INSTANCES],
        standing=episode.standing,
        version=next(iter(sick)) if len(sick) == 1 and len(every - {None}) > 1 else None,
        trend=trend_of(frame.times, anomaly.values),
    )


def _sentence(anomaly: Anomaly, baseline: str, now: str) -> str:
    who, episode, reading = anomaly.affected[0].who, anomaly.episode, anomaly.reading
    if anomaly.kind == "restarts":
        return tell("metrics.restarted", name=who.entity.name, count=now)
    of_machine = who.entity.kind == "node" and anomaly.signal in ("cpu_ratio", "memory_ratio")
    key = f"metrics.signal.{anomaly.signal}{'.machine' * of_machine}"
    noun = reading.measure.name if anomaly.signal in ("other", "up") else tell(key)
    if reading.measure.guessed and anomaly.signal in _NAMED_WHEN_GUESSED:
        noun += f" ({reading.measure.name})"
    if anomaly.signal == "latency" and who.statistic:
        quantile = who.statistic.removeprefix("0.")
        noun = f"p{quantile:0<2} {noun}" if quantile.isdecimal() else f"{who.statistic} {noun}"
    if anomaly.kind.startswith("dependency"):
        noun = tell("metrics.calls_to", noun=noun, peer=who.peer.name) if who.peer else tell("metrics.calls", noun=noun)
    elif who.peer or (who.part and anomaly.signal in ("disk_ratio", "pool_ratio", "pool_waiting")):
        noun += f" ({who.peer.name if who.peer else who.part})"
    climbed = anomaly.kind == "memory_growth" and anomaly.threshold is None
    verb = "is" if episode.chronic else "grew" if climbed else "rose" if episode.now > episode.baseline else "fell"
    return tell(f"metrics.{verb}", name=who.entity.name, noun=noun, baseline=baseline, now=now) + episode.note


def alert_findings(alerts: Iterable[tuple[Entity, Alert]], window: Window, redact: Redact) -> list[Finding]:
    def strength(alert: Alert) -> float:
        # One that has fired since well before the window is background.
        old = alert.since and (window.start - alert.since).total_seconds() > max(3600, window.length.total_seconds())
        return _OLD_ALERT if old else _BY_SEVERITY.get(alert.labels.get("severity", "").lower(), _ALERT)

    by_entity = defaultdict(list)
    for entity, alert in alerts:
        by_entity[entity].append(alert)
    findings = []
    for entity, fired in by_entity.items():
        fired.sort(key=lambda alert: (-strength(alert), alert.since or window.end, alert.name, alert.summary))
        lead, names = fired[0], list(dict.fromkeys(alert.name for alert in fired))
        findings.append(
            Finding(
                entity=entity,
                kind="alert_firing",
                summary=tell(
                    "metrics.fired" if lead.until else "metrics.firing", name=entity.name, alerts=", ".join(names[:5])
                ),
                strength=strength(lead),
                onset=lead.since,
                until=lead.until,
                subject=lead.name,
                quote=redact(lead.summary)[:_LONGEST_QUOTE] or None,
                link=lead.link,
            )
        )
    return findings
