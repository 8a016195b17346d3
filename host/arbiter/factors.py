"""What speaks for and against a hypothesis beyond its own findings. Each factor multiplies its odds."""

from datetime import timedelta

from rootcall.host.arbiter.changes import VAGUE, weigh_changes, weigh_neighbours
from rootcall.host.arbiter.health import spread_to
from rootcall.host.arbiter.hypothesis import Hypothesis, Support, names_of
from rootcall.host.arbiter.incident_graph import ONSET_BLUR, IncidentGraph, blur_of
from rootcall.host.arbiter.nodes import is_partial
from rootcall.host.arbiter.propagation import covered
from rootcall.host.arbiter.rules import NOISE, REAL, rule_for
from rootcall.schema.entity import PLACES

# Trouble that ends by itself this soon is a hiccup: a restart, a registry refresh, a pause.
HICCUP = timedelta(minutes=1)
_MOST_NAMED = 4
_UNDER_LOAD = ("cpu_saturation", "pool_exhaustion", "usage_up", "latency_up", "own_time_up", "queue_lag", "errors_up")
# These do harm only once they reach a limit, and then it is too late.
_BUILDS_UP = ("memory_growth", "memory_saturation", "disk_saturation")


def weigh(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    of_time = (_timing, weigh_changes, weigh_neighbours)
    for consider in (_symptoms, _size, _spread, _question, *of_time, _instances, _silence, _hang, _sight):
        consider(hypothesis, incident)


def _symptoms(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    """A cause has victims. An anomaly that hurts nobody is a noisy neighbour."""
    entity = hypothesis.entity
    if victims := [finding.entity for finding in incident.victims_of(hypothesis) if finding.entity.name != entity.name]:
        hypothesis.note("reason.explains", _if_real(hypothesis, 1.5), names=names_of(victims, _MOST_NAMED))
    if incident.explained_by(hypothesis):
        return
    well = incident.observations.found_normal(entity, ("latency", "errors", "own_time"))
    hypothesis.against += well[:2]
    # A busy machine is no rival to a fault that accounts for the symptoms.
    if entity.kind == "node" and any(_accounts_for_symptoms(other, incident) for other in incident.hypotheses.values()):
        hypothesis.absorb("reason.unconnected")
    elif incident.symptoms and (entity in incident.graph or entity.kind in PLACES or well):
        hypothesis.note("reason.unconnected", 0.25)
    if well and hypothesis.finding.kind not in _BUILDS_UP:
        hypothesis.note("reason.harmless", 0.5)


def _accounts_for_symptoms(hypothesis: Hypothesis, incident: IncidentGraph) -> bool:
    lead = hypothesis.lead
    known = lead.weight >= REAL and (lead.mechanism or lead.finding.quote or not lead.rule.echo)
    return hypothesis.entity.kind != "node" and bool(known and incident.explained_by(hypothesis))


def _sight(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    entity, observations = hypothesis.entity, incident.observations
    if entity in observations.beside_hidden:
        hypothesis.absorb("reason.beside_hidden")
    elif hypothesis.lead.rule.echo and any(incident.reaches(caller, entity) for caller in observations.above_hidden):
        hypothesis.above_hidden = True
        hypothesis.absorb("reason.above_hidden")


def _size(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    """A small trouble below a large one of the same kind is a bystander."""
    lead = hypothesis.finding
    effect = rule_for(lead).echo
    if effect is None or lead.kind not in ("latency_up", "errors_up"):
        return
    above = (incident.hypotheses.get(entity) for entity in incident.carrying[effect].above(hypothesis.entity))
    alike = (other for other in above if other and other.finding.kind == lead.kind and other.lead.weight >= NOISE)
    larger = [other.entity for other in alike if covered(lead, other.finding, effect) < 1]
    if larger:
        hypothesis.note("reason.too_small", 0.4, names=names_of(larger, _MOST_NAMED))


def _spread(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    """With no known symptom, a gauge of unknown meaning can still give a lead."""
    lead = hypothesis.finding
    if not incident.symptoms and (callers := spread_to(lead, incident)):
        hypothesis.note("reason.spreads", 8, metric=lead.subject, names=names_of(callers, _MOST_NAMED))


def _question(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    """The user's complaint is evidence too: it says who suffers, and how."""
    entity, shows, focus, graph = hypothesis.entity, hypothesis.shows, incident.focus, incident.graph
    if incident.complaint and shows and incident.complaint not in shows:
        hypothesis.note(f"reason.not_{incident.complaint}", 0.3 if incident.complaint == "slow" else 0.5)
    if not focus or entity.kind in PLACES:
        return
    names = ", ".join(asked.name for asked in focus)
    if any(incident.reaches(entity, asked, effect) for asked in focus for effect in shows):
        hypothesis.note("reason.in_focus", _if_real(hypothesis, 2), names=names)
    elif any(incident.reaches(entity, asked) for asked in focus):
        hypothesis.note("reason.shielded", 0.5, names=names)
    elif "fail" in shows and graph.below(entity).intersection(focus):
        hypothesis.note("reason.starves", names=names)
    elif all(asked in graph for asked in focus) or any(asked.name == entity.name for asked in focus):
        # A service that shows no symptom may have been named by accident: "orders" is also a word.
        hypothesis.note("reason.out_of_focus", 0.15 if any(map(incident.suffers, focus)) else 0.4, names=names)


def _if_real(hypothesis: Hypothesis, factor: float) -> float:
    """Being well placed does not turn noise into a cause."""
    return factor if hypothesis.real else 1.0


def _timing(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    ended, onset, lead = hypothesis.ended, hypothesis.onset, hypothesis.finding
    rivals = [other for other in incident.hypotheses.values() if other is not hypothesis and other.weight >= REAL]
    if ended and any(rival.onset and rival.onset > ended for rival in rivals):
        hypothesis.note("reason.over_before", 0.1)
        return
    # One request that threw is over at once, and is still what the question is about.
    if ended and onset and ended - onset < HICCUP and (rivals or not lead.quote):
        hypothesis.note("reason.hiccup", 0.5)
    # An object carries the time of its last event, not of its first.
    if onset is None or lead.kind == "object_fault":
        return
    victims = incident.victims_of(hypothesis)
    lags = [(victim.onset - onset) / blur_of(victim, lead) for victim in victims if victim.onset]
    if sum(lag < -1 for lag in lags) * 2 > len(lags):
        hypothesis.note("reason.began_later", 0.4)
    # Slowness and errors reach a caller within the same request, unlike a resource that slowly runs out.
    elif lags and min(lags) > 1 and rule_for(lead).echo:
        hypothesis.note("reason.began_earlier", 0.4)


def _instances(hypothesis: Hypothesis, _: IncidentGraph) -> None:
    lead = hypothesis.finding
    if is_partial(hypothesis.lead.cited) and hypothesis.entity == lead.entity and hypothesis.change is None:
        hypothesis.note("reason.some_instances", names=", ".join(lead.instances))
        if hypothesis.cause in VAGUE and len(lead.instances) == 1 and not (hypothesis.lead.mechanism or lead.version):
            hypothesis.named_cause = "bad_instance"


def _silence(hypothesis: Hypothesis, _: IncidentGraph) -> None:
    """Requests that stop short suggest a swallowed exception. The report does not claim one that nobody saw."""
    if hypothesis.cause == "application_error" and not hypothesis.kinds & {"error_logs", "error_origin", "errors_up"}:
        hypothesis.named_cause = "silent_abort"


def _hang(hypothesis: Hypothesis, _: IncidentGraph) -> None:
    """A process that is gone refuses connections at once. One that only makes its clients wait is still there."""
    seen = {support.finding.kind for support in hypothesis.real}
    is_down = hypothesis.finding.kind == "instance_down" and hypothesis.cause == "instance_crash"
    if is_down and "dependency_slow" in seen and "dependency_errors" not in seen:
        hypothesis.named_cause = "unresponsive"


def blame_surges(incident: IncidentGraph) -> None:
    """When more traffic comes in at the top and what is below buckles under it, the traffic is the cause."""
    real = (support for hypothesis in incident.hypotheses.values() for support in hypothesis.own)
    surges = {support.finding.entity: support.cited for support in real if support.finding.kind == "traffic_up"}
    for entry, surge in surges.items():
        if incident.graph.above(entry) & surges.keys():
            continue
        # Callers that retry also raise traffic, but only below the entry point, and after the fault began.
        strained = [
            other
            for entity, other in incident.hypotheses.items()
            if entity in surges
            and incident.reaches(entity, entry)
            and other.weight >= REAL
            and other.finding.kind in _UNDER_LOAD
            and not other.change
            and not (other.onset and surge.item.onset and other.onset < surge.item.onset - ONSET_BLUR / 2)
        ]
        if not strained or not incident.symptoms:
            continue
        origin = incident.hypotheses[entry]
        weight = max(max(other.weight for other in strained) * surge.item.strength, origin.lead.weight + 0.01)
        origin.supports = [support for support in origin.supports if support.cited is not surge]
        origin.supports.append(Support(surge, "traffic_surge", min(weight, 0.95), rule_for(surge.item)))
        origin.named_cause = "traffic_surge"
        origin.note("reason.surge", 2, names=", ".join(other.entity.name for other in strained))
        for hypothesis in strained:
            if hypothesis is not origin:
                hypothesis.absorb("reason.under_surge", name=entry.name)
                hypothesis.against.append(surge)
