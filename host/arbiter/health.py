"""What stands in the way of calling a system healthy when no cause was found."""

from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.rules import BEYOND_DOUBT, NOISE, REAL
from rootcall.host.observations import CitedFinding
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Effect, Finding

# Near the most that a metric of unknown meaning can have.
_CEASED = 0.45
_SHOWN_BY: dict[Effect, set[Aspect]] = {"slow": {"latency", "own_time"}, "fail": {"errors"}}


def alarming(incident: IncidentGraph) -> list[CitedFinding]:
    """Findings that point at no origin, yet that no healthy system has."""
    related = (cited for cited in incident.observations.findings if cited.item.entity not in incident.unrelated)
    return [cited for cited in related if _is_alarming(cited.item, incident)]


def _is_alarming(finding: Finding, incident: IncidentGraph) -> bool:
    return (
        (finding.kind == "traffic_down" and finding.strength >= BEYOND_DOUBT)
        or (finding.kind == "errors_up" and finding.onset is None and finding.strength >= NOISE)
        or bool(spread_to(finding, incident))
        or _work_stopped(finding)
    )


def _work_stopped(finding: Finding) -> bool:
    """What came steadily has ceased, as when a worker hangs and no request fails."""
    is_counter = finding.kind == "metric_shift" and finding.unit == "per_s" and finding.strength >= _CEASED
    is_line = finding.kind == "log_gone" and finding.strength >= REAL
    return (is_counter or is_line) and not (finding.until or finding.now)


def spread_to(finding: Finding, incident: IncidentGraph) -> set[Entity]:
    """The callers in which a gauge of unknown meaning rose too, if it rose here and in nothing below."""
    if finding.kind != "metric_shift":
        return set()
    alike = (other for other in incident.found("metric_shift", least=NOISE) if other.subject == finding.subject)
    risen = {other.entity for other in alike if (other.now or 0) > (other.baseline or 0)}
    is_origin = finding.entity in risen and risen.isdisjoint(incident.graph.below(finding.entity))
    return risen.intersection(incident.graph.callers(finding.entity)) if is_origin else set()


def rules_out_health(incident: IncidentGraph) -> bool:
    if incident.symptoms or alarming(incident):
        return True
    if incident.question.reports_trouble:
        return bool(unseen(incident) or missing_signals(incident))
    # Failures also move timings and traffic, whereas slowness shows in timings alone.
    return not incident.question.is_open and "slow" in unseen(incident)


def missing_signals(incident: IncidentGraph) -> list[str]:
    """A wrong branch shows only in logs, lost time only in traces, and saturation only in metrics."""
    answered = {checked.server for checked in incident.observations.checks}
    return [signal for signal in ("metrics", "logs", "traces") if signal not in answered]


def unseen(incident: IncidentGraph) -> list[Effect]:
    """The ways of suffering, of those in question, that nothing measured."""
    aspects = {aspect for checked in incident.observations.checks for aspect in checked.item.aspects}
    # Unless the complaint is of slowness, a cluster's objects can answer for their workloads.
    if incident.complaint != "slow" and "workload" in aspects:
        return []
    if incident.found("errors_up", least=0):
        aspects.add("errors")
    asked = [incident.complaint] if incident.complaint else list(_SHOWN_BY)
    return [effect for effect in asked if not aspects & _SHOWN_BY[effect]]
