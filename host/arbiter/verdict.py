"""The verdict, and how sure it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rootcall.host.arbiter.changes import blame_releases
from rootcall.host.arbiter.doubts import is_in_doubt
from rootcall.host.arbiter.error_reports import assign_errors
from rootcall.host.arbiter.factors import blame_surges, weigh
from rootcall.host.arbiter.health import missing_signals, rules_out_health
from rootcall.host.arbiter.hypothesis import Hypothesis
from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.nodes import blame_nodes
from rootcall.host.arbiter.propagation import discount_propagated
from rootcall.host.arbiter.risks import is_harmless, set_aside
from rootcall.host.arbiter.rules import NOISE, REAL
from rootcall.host.observations import CitedFinding, Observations
from rootcall.host.question import Question
from rootcall.schema.entity import PLACES
from rootcall.schema.finding import Aspect
from rootcall.schema.report import Verdict

# A cause is named only when it is more likely than not.
CAUSE_FOUND = 0.5
# Under this, a hypothesis is not worth an engineer's attention.
WORTH_LISTING = 0.15
# A system is called healthy only when nothing comes near to being a cause.
HEALTHY_BELOW = 0.35
# The confidence at which people, and the incident service, act on a report.
CONFIDENT = 0.75
# Each source that is down or partial could have held the real cause.
PER_BLIND_SPOT = 0.85
# Nothing was reproduced or reverted, so no report is certain.
MOST_CONFIDENT = 0.97
MAX_SUSPECTS = 5
# Multiplies every suspect's odds, so a tie stays a tie. docs/accuracy.md says how it was fitted.
CALIBRATION = 1.5
# The share of faults that one signal, found normal, leaves unseen; and the most confidence with a signal missing.
_UNSEEN_BY_ONE, _HEALTHY_IN_PART = 0.15, 0.85
# The most while another story fits the same evidence.
_IN_DOUBT = 0.7


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    confidence: float
    hypotheses: list[Hypothesis]  # best first
    incident: IncidentGraph
    risks: Sequence[CitedFinding] = ()
    unrelated: Sequence[Hypothesis] = ()  # other faults, which the question is not about

    @property
    def converged(self) -> bool:
        return self.verdict == "healthy" or (self.verdict == "cause_found" and self.confidence >= CONFIDENT)


def rule(observations: Observations, question: Question) -> Decision:
    risks = set_aside(observations)
    aside = set(map(id, risks))
    findings = [cited for cited in observations.findings if id(cited) not in aside]
    incident = _weighed(replace(observations, findings=findings), question)
    ranked = sorted(incident.hypotheses.values(), key=lambda hypothesis: (-hypothesis.score, str(hypothesis.entity)))
    apart = [found for found in ranked if _is_unrelated(found, incident)]
    related = [found.entity for found in ranked if found not in apart and found.score >= CAUSE_FOUND]
    unrelated = [found for found in apart if not any(incident.reaches(origin, found.entity) for origin in related)]
    harmless = [found for found in ranked if found not in unrelated and is_harmless(found, incident)]
    risks += [found.lead.cited for found in harmless if found.finding.strength >= NOISE and found.lead.rule.shows]
    # What is left is judged as if those had not been found.
    dismissed = {id(support.cited) for found in (*unrelated, *harmless) for support in found.supports}
    incident.symptoms = [cited for cited in incident.symptoms if id(cited) not in dismissed]
    incident.unrelated = {found.entity for found in unrelated}
    ranked = [found for found in ranked if found.score >= WORTH_LISTING and found not in (*unrelated, *harmless)]
    verdict, confidence = _verdict(ranked[:MAX_SUSPECTS], incident)
    suspects = [] if verdict == "healthy" else ranked[:MAX_SUSPECTS]
    faults = [found for found in unrelated if found.weight >= CAUSE_FOUND and not found.lead.echo_of]
    return Decision(verdict, round(confidence, 2), suspects, incident, risks, faults)


def _weighed(observations: Observations, question: Question) -> IncidentGraph:
    incident = IncidentGraph(observations, question)
    assign_errors(incident)
    discount_propagated(incident)
    blame_nodes(incident)
    blame_releases(incident)
    for hypothesis in incident.hypotheses.values():
        weigh(hypothesis, incident)
    blame_surges(incident)
    return incident


def _verdict(ranked: Sequence[Hypothesis], incident: IncidentGraph) -> tuple[Verdict, float]:
    observations = incident.observations
    blind = len({spot.source for spot in observations.gaps})
    best = ranked[0].score if ranked else 0.0
    if best >= CAUSE_FOUND:
        for other in ranked[1:]:
            other.independent = _is_second_fault(other, ranked[0], incident)
        confidence = _confidence(ranked, blind)
        if is_in_doubt(ranked[0], incident) or may_miss_the_subject(incident):
            confidence = min(confidence, _IN_DOUBT)
        return "cause_found" if confidence >= CAUSE_FOUND else "inconclusive", confidence
    covers_all = incident.focus or not observations.restricted
    in_sight = observations.normal and observations.normal.keys() >= set(incident.focus) and covers_all and not blind
    if best < HEALTHY_BELOW and in_sight and not rules_out_health(incident):
        return "healthy", _confidence_of_health(incident, best)
    return "inconclusive", best * PER_BLIND_SPOT**blind


def may_miss_the_subject(incident: IncidentGraph) -> bool:
    """The question is about a word that is no service's name, and that no finding has."""
    word = incident.question.subject
    findings = (cited.item for cited in incident.observations.findings)
    return word is not None and not any(word in f"{one.summary} {one.subject} {one.quote}".lower() for one in findings)


def _is_unrelated(hypothesis: Hypothesis, incident: IncidentGraph) -> bool:
    """The service that was asked about is seen to be well, and this is on no path to it or from it."""
    entity, focus = hypothesis.entity, incident.focus
    fails = "fail" in hypothesis.shows
    if not focus or any(incident.reaches(entity, one) or (fails and incident.reaches(one, entity)) for one in focus):
        return False
    suffers = any(cited.item.entity in focus or cited.item.peer in focus for cited in incident.symptoms)
    # Requests that stop arriving may be failing in a caller that nothing shows.
    suffers |= fails and not incident.starved(REAL).isdisjoint(focus)
    # A quiet log does not outweigh a person who says that the service is in trouble.
    aspects: list[Aspect] = ["errors", "latency", "workload"]
    aspects += [] if incident.question.reports_trouble else ["logs"]
    seen = all(incident.observations.found_normal(asked, aspects) for asked in focus)
    return seen and not suffers and entity.kind not in PLACES


def _confidence(ranked: Sequence[Hypothesis], blind: int) -> float:
    """The first suspect's share of the odds, among its rivals and the chance that none of them is right."""
    odds = [hypothesis.score / (1 - hypothesis.score) for hypothesis in ranked if not hypothesis.independent]
    return min(odds[0] / (1 / CALIBRATION + odds[0] + sum(odds[1:2])), MOST_CONFIDENT) * PER_BLIND_SPOT**blind


def _confidence_of_health(incident: IncidentGraph, best: float) -> float:
    """Each signal that saw nothing wrong leaves fewer places for a fault to hide."""
    signals = {cited.server for cited in incident.observations.checks}
    confidence = (1 - _UNSEEN_BY_ONE ** len(signals)) * (1 - best / 2) * MOST_CONFIDENT
    return min(confidence, _HEALTHY_IN_PART) if missing_signals(incident) else confidence


def _is_second_fault(other: Hypothesis, first: Hypothesis, incident: IncidentGraph) -> bool:
    """Strong by itself, with victims of its own, and on no call path with the first suspect."""
    related = incident.reaches(first.entity, other.entity) or incident.reaches(other.entity, first.entity)
    mapped = first.entity in incident.graph and other.entity in incident.graph
    theirs = incident.explained_by(first)
    has_own_victims = any(one not in theirs and one.item.entity != other.entity for one in incident.explained_by(other))
    return other.score >= CONFIDENT and mapped and not related and has_own_victims
