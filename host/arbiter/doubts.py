"""When another story fits the same evidence, so that the first suspect is at most likely."""

from rootcall.host.arbiter.hypothesis import PLACE_ONLY, Hypothesis
from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.rules import REAL
from rootcall.schema.entity import STORES


def is_in_doubt(first: Hypothesis, incident: IncidentGraph) -> bool:
    is_unfelt = first.change is not None and not incident.symptoms  # as a leak is, until it reaches a limit
    is_unclear = _is_only_a_place(first, incident) or _may_be_waiting(first, incident) or _is_hearsay(first)
    return first.in_doubt or is_unfelt or is_unclear


def _is_only_a_place(first: Hypothesis, incident: IncidentGraph) -> bool:
    is_place = not first.is_explained and first.cause in (*PLACE_ONLY, "application_error")
    if not (is_place and first.lead.rule.echo) or first.entity.kind in STORES:
        return False
    below = (incident.hypotheses.get(entity) for entity in incident.graph.below(first.entity))
    ends = {end for edge in incident.observations.edges if not edge.inferred for end in (edge.caller, edge.callee)}
    alone = len(incident.observations.resolver.entities) == 1
    return any(found and found.weight >= REAL for found in below) or not (first.entity in ends or alone)


def _may_be_waiting(first: Hypothesis, incident: IncidentGraph) -> bool:
    """It is slow with no change before that, and nothing times the store or the third party that it calls."""
    is_changed = first.change and first.onset and first.change.item.at <= first.onset
    if first.finding.kind != "latency_up" or is_changed or first.only_new:
        return False
    stores = (callee for callee in incident.graph.callees(first.entity) if callee.kind in STORES)
    return any(not incident.observations.found_normal(store, ["latency"]) for store in stores)


def _is_hearsay(first: Hypothesis) -> bool:
    """One caller's word alone, and a mistake of that caller's own would read the same. Or the other way round."""
    if first.cause == "wrong_address" and not first.mechanism:
        return first.change is None
    witnesses = {support.finding.entity for support in first.real}
    mechanism = first.mechanism
    is_ambiguous = bool(mechanism and mechanism.vague and mechanism.or_caller and not mechanism.echo)
    return is_ambiguous and len(witnesses) == 1 and first.entity not in witnesses
