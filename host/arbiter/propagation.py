"""Telling cause from symptom by the direction of calls."""

from collections.abc import Mapping
from dataclasses import replace

from rootcall.host.arbiter.hypothesis import Hypothesis, Support, names_of
from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.rules import BEYOND_DOUBT, REAL
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Effect, Finding

# What is left of a finding that a dependency explains in full.
EXPLAINED = 0.15
# A callee explains its caller when it lost at least this share of the time, or of the requests, that the caller did.
# It is under one because a request may call it several times.
ENOUGH_OF_THE_LOSS = 0.3


def discount_propagated(incident: IncidentGraph) -> None:
    """Weaken each finding that a troubled dependency would produce in a healthy caller."""
    # Each is judged by its dependencies' findings as they were before any was weakened.
    before = {entity: [replace(one) for one in found.supports] for entity, found in incident.hypotheses.items()}
    for entity, hypothesis in incident.hypotheses.items():
        for support in hypothesis.supports:
            _discount(support, entity, before, incident)
        _note_direction(hypothesis, incident)


def _discount(
    support: Support, entity: Entity, before: Mapping[Entity, list[Support]], incident: IncidentGraph
) -> None:
    if entity.kind == "queue" and support.finding.kind == "queue_lag":
        # A queue grows when its consumers fail, and they are drawn as its callers.
        effect: Effect = "fail"
        sources = frozenset(one for one in before if one != entity and incident.reaches(one, entity))
    elif support.rule.echo:
        effect = support.rule.echo
        sources = incident.carrying[effect].below(entity) - incident.graph.above(entity)
    else:
        return
    troubled = [one for one in sources if one in before and not incident.cannot_affect(one, entity)]
    shares = [(_explains(other, support, effect), source) for source in troubled for other in before[source]]
    share, source = max(shares, key=lambda pair: (pair[0], str(pair[1])), default=(0.0, None))
    if incident.load_balancers.get(entity) in troubled:
        share, source = 1.0, incident.load_balancers[entity]
    support.weight *= 1 - share * (1 - EXPLAINED)
    support.echo_of = source if share >= REAL else None


def _note_direction(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    entity, lead, hypotheses, graph = hypothesis.entity, hypothesis.lead, incident.hypotheses, incident.graph
    if source := lead.echo_of:
        hypothesis.note("reason.front" if entity in incident.load_balancers else "reason.echo", name=source.name)
        hypothesis.against.append(hypotheses[source].lead.cited)
    elif lead.rule.echo and graph.callees(entity):
        loop = graph.below(entity) & graph.above(entity) & hypotheses.keys()
        peers = [peer for peer in loop if hypotheses[peer].weight >= REAL]
        hypothesis.note("reason.cycle" if peers else "reason.deepest", names=names_of(peers))
    elif lead.rule.echo and entity not in graph:
        hypothesis.note("reason.unmapped")


def _explains(other: Support, support: Support, effect: Effect) -> float:
    """From 0 to 1: how far a dependency's finding accounts for this one."""
    theirs, ours = other.finding, support.finding
    rule = other.rule
    # A callee that fails also empties pools and fills queues, and one that hangs makes callers fail.
    either = support.mechanism is not None or ours.kind == "queue_lag"
    if not (rule.shows if either else effect in rule.shows) or rule.weight < REAL:
        return 0.0
    if (kinds := support.rule.only_of) and (theirs.kind not in kinds or theirs.strength < BEYOND_DOUBT):
        return 0.0
    share = min(1.0, other.weight / rule.weight / max(ours.strength, REAL))
    return share * covered(theirs, ours, effect)


def covered(callee: Finding, caller: Finding, effect: Effect) -> float:
    """From 0 to 1: how far the callee's loss is large enough for the caller's. 1 where they cannot be compared."""
    here, there = _lost(caller, effect), _lost(callee, effect)
    return min(1.0, there / here / ENOUGH_OF_THE_LOSS) if here and there is not None else 1.0


def _lost(finding: Finding, effect: Effect) -> float | None:
    """Seconds for slowness, and the share of requests for failure."""
    if finding.now is None or finding.baseline is None:
        return None
    if effect == "slow":
        return (max(finding.now - finding.baseline, 0.0) or None) if finding.unit == "s" else None
    # Only a service's own share of failures is complete: one log statement or one operation is a part of it.
    return max(finding.now - finding.baseline, 0.0) if (finding.kind, finding.unit) == ("errors_up", "ratio") else None
