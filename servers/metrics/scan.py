"""One source's scan: discover what can be measured, read it, and compare the window with its baseline."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

import numpy as np

from rootcall.policy.tool import Answer
from rootcall.schema.entity import Entity
from rootcall.schema.errors import BackendError, InputError
from rootcall.schema.finding import Aspect, Coverage, Finding, Scan
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.changepoint.series import Frame
from rootcall.servers.kit.quoting import literal
from rootcall.servers.kit.significance import NOTABLE
from rootcall.servers.kit.sources import fitted, status_of
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.metrics import coverage
from rootcall.servers.metrics.alerts import visible_alerts
from rootcall.servers.metrics.analysis import Anomaly
from rootcall.servers.metrics.breaches import findings_of
from rootcall.servers.metrics.checks import Checker, rules_for
from rootcall.servers.metrics.collect import Collector, Plan
from rootcall.servers.metrics.components import Discovered, discover
from rootcall.servers.metrics.fetch import Attempts, read_metrics, some
from rootcall.servers.metrics.findings import alert_findings, describe, placement_of
from rootcall.servers.metrics.instance_series import Reading
from rootcall.servers.metrics.inventory import Inventory, take_inventory
from rootcall.servers.metrics.jobs import with_shared_jobs
from rootcall.servers.metrics.liveness import explained, restarts_in, without_exporters
from rootcall.servers.metrics.relations import find_anomalies, strongest
from rootcall.servers.metrics.series import Matcher
from rootcall.servers.metrics.shifts import examine_shifts, read_counters
from rootcall.servers.metrics.signals import MEANINGS
from rootcall.servers.metrics.view import View

MAX_FINDINGS = 200


async def scan_source(view: View, window: Window, redact: Redact) -> Answer[Scan]:
    view = await with_shared_jobs(view, window)
    backend, inventory, attempts = view.backend, await take_inventory(view, window), Attempts()
    collector, grid = Collector(view, inventory), inventory.grid
    # Checks go first, so that they are done even if the store then gives way.
    breached = await Checker(view, inventory, attempts).run(rules_for(inventory.names, view.conventions))
    targets = await attempts.each([grid], partial(discover, view, inventory.names, inventory.labels))
    found = targets[0] if targets else Discovered()
    counters = await read_counters(view, inventory, attempts)
    read, gaps = await read_metrics(inventory, collector, attempts)
    read = [(plan, without_exporters(reading, found)) for plan, reading in read]
    try:
        alerts = await visible_alerts(view, window)
    except (BackendError, InputError) as error:
        alerts = []
        gaps.append(f"Alerts could not be read. {error.message} {error.hint}")
    fired = alert_findings([(entity, alert) for entity, alert in alerts if entity], window, redact)
    frame = Frame(grid.times, grid.step, window.start.timestamp() + 1)
    readings, plans = [reading for _, reading in read], {id(reading): plan for plan, reading in read}

    def analyse() -> Scan:
        last, placement = coverage.last_seen(readings, frame), placement_of(readings)
        covered = _coverage(backend.name, readings, frame, last)
        data_from = (covered.baseline or window).start.timestamp() + inventory.reach
        findings = fired + [
            view.cited(finding, breach.query, grid.window, redact)
            for breach in breached
            for finding in findings_of(breach, frame, data_from)
        ]
        shifts, steady = examine_shifts(counters, readings, frame, view)
        anomalies = find_anomalies(readings, frame, view.conventions)
        chosen, silent = strongest(anomalies), coverage.gone_silent(last, readings, frame)
        silent = [finding for finding in silent if (finding.entity, finding.kind, None) not in chosen]
        findings += [*shifts, *silent]
        for anomaly in list(chosen.values())[:MAX_FINDINGS]:
            plan = plans[id(anomaly.reading)]
            query = collector.query_for(plan, _matchers(plan, anomaly))
            findings.append(view.cited(describe(anomaly, frame, placement), query, grid.window, redact))
        shown = filter(view.shows, map(fitted, explained(findings, found, view.conventions.packs)))
        normal, no_data = coverage.checked_in(readings, frame, _abnormal(anomalies, silent))
        changes = [*coverage.changes_of(readings, frame), *restarts_in(readings)]
        edges = [*coverage.edges_of(readings, frame), *dict.fromkeys(found.edges)]
        return Scan(
            findings=sorted(shown, key=lambda finding: finding.rank),
            changes=[change for change in changes if view.wants(change.entity)],
            coverage=[covered],
            edges=[edge for edge in edges if view.scope.permits(edge.caller) and view.scope.permits(edge.callee)],
            components=[component for component in found.components if view.wants(component.entity)],
            normal=[checked for checked in (*normal, *steady) if view.wants(checked.entity)],
            no_data=[checked for checked in no_data if view.wants(checked.entity)],
        )

    scan = await asyncio.to_thread(analyse)
    notes = [*(await backend.extent()).warnings, *_notes(scan, read, inventory)]
    examined = {checked.entity for checked in scan.normal} | {finding.entity for finding in scan.findings}
    strong = sum(finding.strength >= 0.8 for finding in scan.findings)
    summary = f"{len(scan.findings)} metric finding(s), {strong} strong, in {len(examined)} entities."
    if not examined:
        notes.append("No metric has data in this window. Check the time and the names with list_metrics.")
    return Answer(
        summary=f"{summary} {scan.findings[0].summary}" if scan.findings else summary,
        data=scan,
        source=backend.name,
        status=status_of(examined, gaps),
        window=window,
        query=scan.findings[0].query if scan.findings else None,
        link=scan.findings[0].link if scan.findings else None,
        warnings=[*gaps, *notes],
    )


def _notes(scan: Scan, read: Sequence[tuple[Plan, Reading]], inventory: Inventory) -> list[str]:
    notes = []
    newest = scan.coverage[0].newest_sample
    if newest and inventory.window.end - newest > timedelta(seconds=max(120, 2 * inventory.grid.step)):
        notes.append(f"The newest sample is from {newest:%Y-%m-%dT%H:%M:%SZ}; nothing is known of the time after it.")
    if merged := [plan.measure.name for plan, _ in read if not plan.per_instance]:
        notes.append(f"Read per service, not per instance: {some(merged)}. Scan one service to see its instances.")
    if inventory.measures and not read:
        notes.append("No metric has a label that names a service or host. Name yours under metrics.labels.service.")
    return notes


def _matchers(plan: Plan, anomaly: Anomaly) -> list[Matcher]:
    """The labels that all the affected tracks share, with pods named by their workload when there are several."""
    first, *rest = (track.labels for track in anomaly.affected)
    roles, naming = plan.measure.roles, plan.naming
    telling = {naming.label, *roles.namespace, *roles.statistic, *roles.peer, *roles.address, *roles.queue}
    shared = [label for label in plan.top.by if label in first and all(one.get(label) == first[label] for one in rest)]
    matchers = [Matcher(label, "=", first[label]) for label in shared if label in telling]
    if naming.role != "pod":
        return matchers
    workload = Matcher(naming.label, "=~", f"{literal(anomaly.entity.name)}(-.*)?")
    return [*(matcher for matcher in matchers if matcher.label != naming.label), workload]


def _abnormal(anomalies: Sequence[Anomaly], silent: Sequence[Finding]) -> set[tuple[Entity, Aspect | None]]:
    abnormal = {
        (anomaly.entity, MEANINGS[anomaly.signal].aspect)
        for anomaly in anomalies
        if anomaly.episode.strength >= NOTABLE and not anomaly.kind.startswith("dependency")
    }
    return abnormal | {(finding.entity, "up") for finding in silent}


def _coverage(source: str, readings: Sequence[Reading], frame: Frame, last: dict[Entity, float]) -> Coverage:
    seen = np.zeros(len(frame.times), bool)
    for reading in readings:
        for track in reading.tracks:
            seen |= np.isfinite(track.values)
    times = frame.times[seen]
    if not len(times):
        return Coverage(source=source)
    # A window that starts before the data does is compared with its own first third.
    until = frame.start - 1 if times[0] < frame.start else times[len(times) // 3]
    baseline = Window(start=moment_at(int(times[0] - frame.step)), end=moment_at(int(until)))
    return Coverage(source=source, baseline=baseline, newest_sample=moment_at(int(max(last.values()))))
