"""Calls that nothing showed, and that may exist: without traces or a CMDB, only errors and proxies reveal any."""

from collections.abc import Mapping
from datetime import timedelta

from rootcall.host.arbiter.graph import Graph
from rootcall.host.arbiter.hypothesis import Hypothesis, Support
from rootcall.host.arbiter.rules import REAL, rule_for
from rootcall.host.observations import Observations
from rootcall.schema.entity import PLACES, STORES, Entity
from rootcall.schema.topology import Edge

# A fault that began this long after a symptom did not cause it.
_LATER = timedelta(minutes=2)


def inferred_edges(observations: Observations, hypotheses: Mapping[Entity, Hypothesis]) -> list[Edge]:
    """From whoever suffers, and may call anything, to whatever is at fault at the same time."""
    profiles = observations.resolver.profiles
    edges = [
        Edge(caller=front, callee=store, inferred=True)
        for front, ours in profiles.items()
        for store, theirs in profiles.items()
        if ours.speaks and ours.speaks == theirs.technology
    ]
    mapped = {edge.caller for edge in observations.edges if not edge.inferred}
    troubled = [found for found in hypotheses.values() if _harmful(found)]
    # Stores first, so that of two that could each be the other's callee, the likelier is.
    troubled.sort(key=lambda one: (one.entity.kind not in STORES, not _is_origin(one), -one.weight, str(one.entity)))
    graph = Graph([*observations.edges, *edges])
    for callee in troubled:
        callers = [
            caller.entity
            for caller in troubled
            if caller is not callee
            and (caller.entity not in mapped or _is_backlog(callee))
            and callee.entity not in graph.above(caller.entity) | graph.below(caller.entity)
            and _may_call(caller, callee, graph, observations)
        ]
        if callers:
            edges += [Edge(caller=caller, callee=callee.entity, inferred=True) for caller in callers]
            graph = Graph([*observations.edges, *edges])
    return edges


def _harmful(hypothesis: Hypothesis) -> list[Support]:
    return [support for support in hypothesis.real if support.rule.shows]


def _is_origin(hypothesis: Hypothesis) -> bool:
    """It has more than a symptom."""
    return any(
        support.rule.echo is None or not rule_for(support.finding).symptom or support.finding.kind == "instance_down"
        for support in hypothesis.real
        if support.rule.weight >= REAL and not support.complains and support.finding.kind != "queue_lag"
    )


def _is_front_door(hypothesis: Hypothesis, observations: Observations) -> bool:
    """A public address that a probe alone knows, and that no error names, is where users come in."""
    profile = observations.resolver.profiles.get(hypothesis.entity)
    is_probed = profile and profile.naming == "address" and profile.servers == {"metrics"}
    only_echoes = all(support.rule.echo for support in _harmful(hypothesis))
    return bool(is_probed) and hypothesis.entity.kind == "external" and only_echoes


def _is_backlog(hypothesis: Hypothesis) -> bool:
    return hypothesis.entity.kind == "queue" and hypothesis.finding.kind == "queue_lag"


def _may_call(caller: Hypothesis, callee: Hypothesis, graph: Graph, observations: Observations) -> bool:
    ours, theirs = (observations.resolver.profiles.get(found.entity) for found in (caller, callee))
    if caller.entity.kind in PLACES or callee.entity.kind in PLACES or _began_later(callee, caller):
        return False
    # Whoever works a queue off is drawn as its caller.
    if _is_backlog(callee):
        return caller.entity.kind == "service" and not graph.callers(callee.entity)
    may_echo = any(support.rule.echo for support in _harmful(caller))
    if not may_echo or not (ours or theirs) or _is_front_door(callee, observations):
        return False
    if ours and ours.naming == "address" and not graph.callers(caller.entity):  # a probed address
        return not (theirs and theirs.naming == "address" and not graph.callers(callee.entity))
    if caller.entity.kind in STORES or (ours and ours.speaks):
        return False
    if callee.entity.kind == "load_balancer" and not (theirs and theirs.speaks):
        return bool(ours and ours.naming == "address")
    # One that has named the callee which fails it needs no other.
    if any(support.complains for support in caller.real):
        return False
    if caller.entity.kind == "load_balancer":
        return callee.entity.kind == "service"
    return _is_origin(callee) or callee.entity.kind in STORES or (_logs_errors(callee) and not _logs_errors(caller))


def _logs_errors(hypothesis: Hypothesis) -> bool:
    """Of two that fail at once, the one that says why is nearer to the cause."""
    return any(support.finding.kind == "error_logs" for support in hypothesis.real)


def _began_later(cause: Hypothesis, effect: Hypothesis) -> bool:
    onsets = ([support.finding.onset for support in _harmful(found)] for found in (cause, effect))
    began, suffered = (min(filter(None, own), default=None) for own in onsets)
    return bool(began and suffered and began > suffered + _LATER)
