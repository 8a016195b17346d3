"""Several services that suffer together, for no reason in their calls, point at the node that they share."""

from collections import defaultdict
from collections.abc import Sequence

from rootcall.host.arbiter.hypothesis import Hypothesis, Support, names_of
from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.rules import REAL, rule_for
from rootcall.host.observations import CitedFinding
from rootcall.schema.entity import PLACES, Entity

# Two services on one of a few nodes fail together by chance; three rarely do.
TOO_MANY_FOR_CHANCE = 3
# A finding names at most this many instances, so a full list says nothing about the rest.
_LISTED_INSTANCES = 10


def is_partial(cited: CitedFinding) -> bool:
    """Some instances of the entity are affected, and the others are not."""
    return 0 < len(cited.item.instances) < min(cited.item.instances_total or 0, _LISTED_INSTANCES)


def blame_nodes(incident: IncidentGraph) -> None:
    if not _blame_by_instances(incident):
        _blame_by_calls(incident)


def _blame_by_instances(incident: IncidentGraph) -> bool:
    """The services suffer only in their instances on one node."""
    by_node: dict[str, list[CitedFinding]] = defaultdict(list)
    for cited in incident.observations.findings:
        finding = cited.item
        of_a_tenant = finding.entity.kind not in PLACES and finding.kind != "object_fault"
        if of_a_tenant and finding.strength >= REAL and len(finding.nodes) == 1 and rule_for(finding).shows:
            by_node[finding.nodes[0]].append(cited)
    blamed = False
    for name, local in by_node.items():
        contrasted = {cited.item.entity for cited in local if is_partial(cited)}
        tenants = {cited.item.entity for cited in local}
        # Without healthy instances elsewhere to compare with, it takes a fault in the node's own metrics.
        if len(contrasted) >= 2 or (len(tenants) >= 2 and _node(name, local, incident).weight >= REAL):
            _blame(name, local, "bad_node", "reason.shared_node", incident)
            blamed = True
    return blamed


def _blame_by_calls(incident: IncidentGraph) -> None:
    """The calls that enter or leave one node suffer, and those that stay inside a node do not."""
    home = {
        entity: nodes.pop()
        for entity, checks in incident.observations.normal.items()
        if len(nodes := {node for checked in checks for node in checked.item.nodes}) == 1
    }

    def crosses(entity: Entity, node: str) -> bool:
        callers = (caller for caller in incident.graph.callers(entity) if caller in home)
        return any((home[caller] == node) != (home[entity] == node) for caller in callers)

    leads = (hypothesis.lead for entity, hypothesis in incident.hypotheses.items() if entity in home)
    symptoms = (lead for lead in leads if lead.finding.kind in ("latency_up", "errors_up"))
    unexplained = [lead.cited for lead in symptoms if lead.finding.strength >= REAL and not lead.echo_of]
    calm = [entity for entity in home if incident.is_healthy(entity, "slow")]
    # With two busy nodes the same calls cross both, so both are proposed and their own findings decide.
    for node in sorted(set(home.values())):
        crossing = [cited for cited in unexplained if crosses(cited.item.entity, node)]
        spared = sum(crosses(entity, node) for entity in calm)
        if len(crossing) >= max(TOO_MANY_FOR_CHANCE, 2 * spared, len(unexplained) * 2 / 3):
            checks = (checked for entity in home for checked in incident.observations.normal[entity])
            blamed = _blame(node, crossing, "node_network", "reason.crossing_node", incident)
            blamed.tenants += [checked for checked in checks if node in checked.item.nodes]


def _node(name: str, findings: Sequence[CitedFinding], incident: IncidentGraph) -> Hypothesis:
    """Its own hypothesis, or an empty one where the tenants are."""
    known = (found for entity, found in incident.hypotheses.items() if (entity.kind, entity.name) == ("node", name))
    return next(known, Hypothesis(findings[0].item.entity.but(name=name, kind="node", namespace=None)))


def _blame(name: str, findings: Sequence[CitedFinding], cause: str, phrase: str, incident: IncidentGraph) -> Hypothesis:
    node = _node(name, findings, incident)
    incident.hypotheses[node.entity] = node
    factor = 9 if node.weight >= REAL else 3
    for cited in findings:
        rule = rule_for(cited.item)
        node.supports.append(Support(cited, cause, rule.weight * cited.item.strength, rule))
    victims = {cited.item.entity for cited in findings}
    node.note(phrase, factor, names=names_of(victims))
    for victim in victims & incident.hypotheses.keys():
        incident.hypotheses[victim].absorb("reason.on_bad_node", name=name)
    return node
