"""When a model's suspect outranks the rules'.

A true claim is not enough: a model that was told whom to blame can find something true to say about anyone. So code
must itself see that a new measurement of the suspect moved, or a log message about it surged, at the right time and
where it explains the symptoms.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from rootcall.host.arbiter.changes import SOON_AFTER_CHANGE
from rootcall.host.arbiter.incident_graph import ONSET_BLUR, IncidentGraph, blur_of
from rootcall.host.arbiter.rules import NOISE, REAL, aspects_of, rule_for
from rootcall.host.arbiter.verdict import CAUSE_FOUND
from rootcall.host.llm.arbiter import Proposal
from rootcall.host.llm.case import Case
from rootcall.host.llm.log_lines import surges_of
from rootcall.host.llm.statements import Upheld
from rootcall.host.statements import claim_of
from rootcall.schema.entity import PLACES, Entity
from rootcall.schema.finding import Finding
from rootcall.schema.report import Claim
from rootcall.schema.window import Window

Objection = Literal["unmeasured", "weighed", "normal", "victim", "unconnected", "late"]

# A message that began earlier than this before the first symptom did no harm at first.
_LONGEST_LEAD = timedelta(minutes=5)


@dataclass(frozen=True)
class Ground:
    """A measurement that moved."""

    upheld: Upheld
    place: str | None
    earliest: datetime | None  # that it can have begun
    onset: datetime | None
    is_new: bool
    surge: Claim | None = None  # for a log line: the finding that its message is new or surging


def ground_of(proposal: Proposal, case: Case) -> Ground | Objection:
    incident, entity = case.incident, proposal.entity
    moved = [ground for upheld in proposal.upheld if (ground := _movement(upheld, entity, case))]
    new = [ground for ground in moved if ground.is_new]
    if not new:
        return "weighed" if moved else "unmeasured"
    ground = min(new, key=lambda ground: ground.earliest.timestamp() if ground.earliest else float("inf"))
    is_models_reading = ground.surge or not ground.upheld.item.finding
    if is_models_reading and incident.observations.found_normal(entity, aspects_of(proposal.cause)):
        return "normal"
    if _is_victim(entity, incident):
        return "victim"
    sufferers = {cited.item.entity for cited in incident.symptoms} | set(incident.focus)
    if sufferers and not any(_can_hurt(entity, sufferer, incident) for sufferer in sufferers):
        return "unconnected"
    # A culprit that the rules named gives way only to what could be its own cause, or to a rival if they were unsure.
    suspects = [suspect.entity for suspect in case.report.suspects]
    if case.report.verdict == "cause_found" and (case.is_confident or entity.name not in suspects):
        named = (hypothesis for hypothesis in incident.hypotheses if hypothesis.name == suspects[0])
        if not any(_can_hurt(entity, culprit, incident) for culprit in named):
            return "unconnected"
    onsets = [cited.item.onset + blur_of(cited.item) for cited in incident.symptoms if cited.item.onset]
    if ground.earliest and sum(onset < ground.earliest for onset in onsets) * 2 > len(onsets):
        return "late"
    return ground


def _movement(upheld: Upheld, entity: Entity, case: Case) -> Ground | None:
    item, window = upheld.item, case.report.window
    if item.is_text or window is None:
        return _surge(upheld, entity, case, window) if window else None
    findings = (cited.item for cited in case.incident.observations.findings)
    known = [finding for finding in findings if entity in (finding.entity, finding.peer)]
    if finding := item.finding:
        # One request proves nothing about an incident, and among thousands some request is always odd.
        if item.step.tool == "get_trace" or not _is_current(finding, item.page.time_range, window):
            return None
        blamed = finding.peer if finding.peer and finding.kind.startswith("dependency_") else finding.entity
        if finding.strength * rule_for(finding).weight < REAL or case.resolver.resolve(blamed) != entity:
            return None
        is_new = not any(other.kind == finding.kind and other.strength >= REAL for other in known)
        return Ground(upheld, finding.subject, finding.onset, finding.onset, is_new)
    shift = item.shift
    if shift is None or shift.until < window.start or shift.last_usual >= window.end:
        return None
    # A range that stops early can end on any spike.
    if item.page.time_range is None or item.page.time_range.end < window.end - ONSET_BLUR:
        return None
    # A level that was reached long before, and did no harm then, is not what began the incident.
    if shift.onset < window.start - SOON_AFTER_CHANGE:
        return None
    # The rules can only say of an unknown metric that it moved. What it means is for the model to add.
    understood = [finding for finding in known if finding.kind != "metric_shift" and finding.strength >= NOISE]
    is_new = not any(metric in f"{other.subject} {other.query}" for other in understood for metric in shift.metrics)
    return Ground(upheld, shift.metrics[0], shift.last_usual, shift.onset, is_new)


def _surge(upheld: Upheld, entity: Entity, case: Case, window: Window) -> Ground | None:
    began = min((cited.item.onset for cited in case.incident.symptoms if cited.item.onset), default=window.start)
    for cited in surges_of(upheld.item, entity, case):
        finding = cited.item
        if finding.onset and finding.onset >= began - _LONGEST_LEAD and _is_current(finding, None, window):
            blamed = case.resolver.resolve(finding.peer or finding.entity)
            is_new = blamed != entity or finding.strength * rule_for(finding).weight < REAL
            claim = claim_of(cited, case.report.language)
            return Ground(upheld, finding.subject, finding.onset, finding.onset, is_new, claim)
    return None


def _is_current(finding: Finding, scanned: Window | None, window: Window) -> bool:
    """A scan of another time finds other incidents."""
    ended = finding.until or (scanned.end if scanned else window.end)
    began = finding.onset or (scanned.start if scanned else window.start)
    return ended > window.start and began < window.end


def _is_victim(entity: Entity, incident: IncidentGraph) -> bool:
    """Much moves in a service whose dependency is in trouble, and none of it is the cause."""
    troubled = (other for other, hypothesis in incident.hypotheses.items() if hypothesis.score >= CAUSE_FOUND)
    return any(other != entity and incident.reaches(other, entity) for other in troubled)


def _can_hurt(entity: Entity, victim: Entity, incident: IncidentGraph) -> bool:
    if entity.kind not in PLACES:
        return incident.reaches(entity, victim)
    findings = (cited.item for cited in incident.observations.findings if cited.item.entity == victim)
    return any(entity.name in finding.nodes for finding in findings) or entity.name == victim.name
