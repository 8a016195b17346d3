"""What it means that a target is down or has started again: that depends on what the target is. Pure functions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rootcall.messages import tell
from rootcall.packs.library import Library
from rootcall.schema.finding import Finding
from rootcall.schema.names import Address
from rootcall.schema.topology import Change
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.series import CLOCK_JITTER_S, finite
from rootcall.servers.kit.significance import EPOCH
from rootcall.servers.metrics.components import Discovered, target_of
from rootcall.servers.metrics.instance_series import InstanceSeries, Reading

# What every Prometheus client library reports of its own process.
OF_THE_PROCESS = ("process_", "go_")
_UNWATCHED = 0.4
_WEB_PORTS = (0, 80, 443, 8080, 8443)
_MOST_RESTARTS = 3  # listed for one instance


def without_exporters(reading: Reading, found: Discovered) -> Reading:
    """An exporter's CPU, memory and restarts are not those of what it watches, and its `up` is about its work."""
    name, tracks = reading.measure.name, reading.tracks
    if name.startswith(OF_THE_PROCESS) or name.endswith("exporter_build_info"):
        return replace(reading, tracks=[track for track in tracks if target_of(track.labels) not in found.exporters])
    return replace(reading, tracks=[_as_watched(track, found) for track in tracks]) if name == "up" else reading


def _as_watched(track: InstanceSeries, found: Discovered) -> InstanceSeries:
    watched = found.exporters.get(target_of(track.labels))
    return replace(track, who=replace(track.who, entity=watched)) if watched else track


def explained(findings: Sequence[Finding], found: Discovered, packs: Library) -> Iterator[Finding]:
    hanging = {finding.entity.name for finding in findings if finding.cause == "unresponsive"}
    watched = {entity.name for entity in found.exporters.values() if entity}
    down = {finding.entity.name for finding in findings if (finding.kind, finding.subject) == ("instance_down", "up")}
    unwatched = watched - _on_lost_hosts(down, found)
    for finding in findings:
        name, metric = finding.entity.name, finding.subject or ""
        if finding.kind != "instance_down" or finding.mechanism:
            yield finding
        elif metric == "probe_success":
            key = "port_closed" if _is_of_a_port(finding) else "probe_fails"
            yield _with_cause(finding, key, "probes", packs).but(seen_by="probe")
        elif metric == "up" and name in hanging:
            continue
        elif metric == "up" and name in unwatched:
            risk = finding.but(summary=tell("metrics.unwatched", name=name), standing=True, strength=_UNWATCHED)
            yield _with_cause(risk, "unwatched", "prometheus", packs)
        else:
            finding = finding.but(seen_by="exporter") if metric.endswith("_up") else finding
            yield _with_cause(finding, "down", found.technology_of(finding.entity), packs)


def _on_lost_hosts(down: set[str], found: Discovered) -> set[str]:
    """When everything on a host goes at once, it is not the exporters that went."""
    machines = {host for component in found.components if component.entity.kind == "node" for host in component.hosts}
    tenants = ({known.entity.name for known in found.components if host in known.hosts} for host in machines)
    return {name for names in tenants if len(names) > 1 and names <= down for name in names}


def _is_of_a_port(finding: Finding) -> bool:
    """A probe of a URL also fails when something behind it does. One of an inner host's bare port does not."""
    address = Address.parse(finding.instances[0]) if finding.instances and "/" not in finding.instances[0] else None
    return bool(address and address.is_private and address.port not in _WEB_PORTS)


def _with_cause(finding: Finding, key: str, technology: str | None, packs: Library) -> Finding:
    name, cause = packs.cause(key, technology)
    mechanism = cause.mechanism(f"{technology or 'prometheus'}/metrics/{finding.subject}")
    return finding.but(kind=cause.kind, cause=name, mechanism=mechanism)


def restarts_in(readings: Sequence[Reading]) -> list[Change]:
    """From start times, which say when to the second."""
    changes = {}
    for track in (track for reading in readings if reading.measure.signal == "restarts" for track in reading.tracks):
        starts = finite(track.values)
        if not len(starts) or starts[0] < EPOCH:
            continue
        who = track.who
        for start in starts[1:][np.diff(starts) > CLOCK_JITTER_S][-_MOST_RESTARTS:]:
            summary = tell("change.restarted", name=who.entity.name, where=f" ({who.instance})" if who.instance else "")
            at = moment_at(round(start))
            changes[who.entity, who.instance, at] = Change(entity=who.entity, kind="restart", at=at, summary=summary)
    return list(changes.values())
