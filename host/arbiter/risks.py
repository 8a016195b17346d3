"""What is abnormal and is no cause: it stood all along, it passed with a restart, or it harms nobody."""

from collections.abc import Sequence
from datetime import timedelta

from rootcall.host.arbiter.hypothesis import Hypothesis
from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.nodes import is_partial
from rootcall.host.arbiter.rules import REAL, rule_for
from rootcall.host.observations import CitedFinding, Observations
from rootcall.schema.finding import Finding
from rootcall.schema.topology import Change

# A restart makes requests fail from this long before the new process starts until this long after.
_RESTART = timedelta(seconds=30)
# A rate over a minute or two shows a restart's few failures for that long, as no more than this share.
_SMEARED, _FEW = timedelta(minutes=2), 0.1
_A_SCRAPE = timedelta(seconds=30)
_RESTARTS = ("restart", "reload", "deploy")
_OF_A_GAP = (
    "errors_up", "error_logs", "dependency_errors", "dependency_slow", "instance_down", "latency_up", "restarts",
)  # fmt: skip


def set_aside(observations: Observations) -> list[CitedFinding]:
    """Findings that no hypothesis may rest on."""
    findings = observations.findings
    current = (cited.item for cited in findings if not cited.item.standing)
    confirmed = {(finding.peer or finding.entity, finding.cause) for finding in current}
    standing = [cited for cited in findings if cited.item.standing and cited.item.mechanism]
    standing = [cited for cited in standing if (cited.item.entity, cited.item.cause) not in confirmed]
    standing += [cited for cited in findings if _is_only_locked_out(cited, findings)]
    restarts = [cited.item for cited in observations.changes if cited.item.kind in _RESTARTS]
    return [*standing, *_passing([found for found in findings if found not in standing], restarts)]


def _is_only_locked_out(down: CitedFinding, findings: Sequence[CitedFinding]) -> bool:
    """An exporter calls its server down just as that begins to refuse a password, which it goes on doing."""
    lost = down.item
    if lost.kind != "instance_down" or lost.seen_by != "exporter" or is_partial(down):
        return False
    lasting = (cited.item for cited in findings if cited.item.strength >= REAL and not cited.item.until)
    onsets = (found.onset for found in lasting if (found.entity, found.kind) == (lost.entity, "caller_fault"))
    return any(onset and lost.onset and abs(onset - lost.onset) <= _A_SCRAPE for onset in onsets)


def _passing(findings: Sequence[CitedFinding], restarts: Sequence[Change]) -> list[CitedFinding]:
    """The failures of a restart that is over."""
    gaps = [cited for cited in findings if cited.item.kind in _OF_A_GAP and not _is_own_error(cited)]
    over = [cited for cited in gaps if cited.item.until and _is_within(cited.item, restarts, _RESTART)]
    exact = [cited for cited in over if cited.server != "metrics"]
    # Metrics cannot tell when it ended, so they go by the lines and spans that can.
    others = (cited.item for cited in findings if cited.server != "metrics" and cited not in exact)
    if any(finding.strength >= REAL and rule_for(finding).symptom for finding in others):
        return exact
    measured = (cited for cited in gaps if cited.server == "metrics")
    return exact + [cited for cited in measured if cited in over or _is_smeared(cited.item, restarts)]


def _is_within(finding: Finding, restarts: Sequence[Change], after: timedelta) -> bool:
    onset, until = finding.onset, finding.until or finding.onset
    began = any(onset and change.at - _RESTART <= onset <= change.at + after for change in restarts)
    return began and any(until and until <= change.at + after for change in restarts)


def _is_smeared(finding: Finding, restarts: Sequence[Change]) -> bool:
    is_slight = finding.until is not None or (finding.unit == "ratio" and (finding.now or 0) < _FEW)
    return finding.kind == "errors_up" and is_slight and _is_within(finding, restarts, _SMEARED)


def _is_own_error(cited: CitedFinding) -> bool:
    """A crash that a restart followed is no part of the restart."""
    mechanism = cited.item.mechanism
    return bool(mechanism and not mechanism.vague and not cited.item.peer)


def is_harmless(hypothesis: Hypothesis, incident: IncidentGraph) -> bool:
    """A cause has a victim. Whoever reports trouble is one, unless the requests are seen to be well."""
    lead = hypothesis.finding
    if (lead.kind == "instance_down" and _is_covered(hypothesis, incident)) or _only_complains(hypothesis, incident):
        return True
    if incident.symptoms or hypothesis.change or _stopped_working(hypothesis):
        return False
    if lead.kind == "instance_down" and hypothesis.entity in incident.focus and not lead.standing:
        return False
    if incident.question.is_open or lead.standing:
        return True
    is_busy_machine = hypothesis.entity.kind == "node" and lead.kind in ("cpu_saturation", "usage_up")
    is_unfelt = bool(lead.mechanism or hypothesis.entity.kind == "node") and not incident.question.reports_trouble
    is_served = any({"errors", "latency"} & {*checked.item.aspects} for checked in incident.observations.checks)
    return (is_busy_machine or is_unfelt) and is_served


def _only_complains(hypothesis: Hypothesis, incident: IncidentGraph) -> bool:
    """A server logs errors of no known kind, fails no more requests than before, and nobody else suffers."""
    findings = [cited.item for cited in incident.symptoms]
    plain = all(one.kind == "error_logs" and not one.mechanism and "\n" not in (one.quote or "") for one in findings)
    alone = {finding.entity for finding in findings} == {hypothesis.entity}
    serves = any(one.server == "logs" for one in incident.observations.found_normal(hypothesis.entity, ["errors"]))
    return incident.question.is_open and plain and alone and serves and not hypothesis.change


def _stopped_working(hypothesis: Hypothesis) -> bool:
    """A worker's victim is the work that it no longer does."""
    return "log_gone" in hypothesis.kinds and hypothesis.finding.kind in ("fault", "memory_saturation", "restarts")


def _is_covered(hypothesis: Hypothesis, incident: IncidentGraph) -> bool:
    """Something is down, and nothing else suffers: its siblings do its work, or nobody needs it."""
    if incident.question.reports_trouble or any(cited.item.kind != "instance_down" for cited in incident.symptoms):
        return False
    findings = (support.finding for support in hypothesis.notable)
    spare = any(0 < len(finding.instances) < (finding.instances_total or 0) for finding in findings)
    return spare and bool(incident.observations.found_normal(hypothesis.entity, ["errors"]))
