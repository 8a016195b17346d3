"""Whether the fault that a diagnosis found is the one that the alerts are about. A scan sees every service."""

from typing import Literal

from rootcall.host.arbiter.graph import Graph
from rootcall.schema.entity import Entity, alike
from rootcall.schema.report import Report
from rootcall.service.alerts.topology import at_site_of
from rootcall.service.chat.actions import culprit_of
from rootcall.service.store.model import Incident

# shown: an alert is on the suspect or a victim. apart: all are known to be elsewhere. unknown: neither.
Relevance = Literal["shown", "unknown", "apart"]


def relevance_of(incident: Incident, report: Report) -> Relevance:
    culprit = culprit_of(report)
    if culprit is None or not incident.entities:
        return "unknown"
    graph, known = Graph(report.edges), {entity for edge in report.edges for entity in (edge.caller, edge.callee)}
    linked = {near for node in known if alike(node, culprit) for near in (node, *graph.above(node), *graph.below(node))}

    def relevance(alerting: Entity) -> Relevance:
        if alerting.environment and culprit.environment not in (None, alerting.environment):
            return "apart"
        if alerting.name == culprit.name and not alike(alerting, culprit):
            return "unknown"  # a namesake
        if alike(alerting, culprit) or alerting.name in report.affected:
            return "shown"
        nodes = {entity for entity in known if alike(entity, alerting)}
        return "apart" if linked and nodes and nodes.isdisjoint(linked) else "unknown"

    found = set(map(relevance, incident.entities))
    return "shown" if "shown" in found else "unknown" if "unknown" in found else "apart"


def located(culprit: Entity, incident: Incident) -> Entity:
    """Where the telemetry does not say, it is where the alerts are: one from staging must not lead to production."""
    own = [entity for entity in incident.entities if alike(entity, culprit)]
    if own and not culprit.namespace:
        culprit = culprit.but(namespace=own[0].namespace)
    for entity in [*own, *incident.entities][:1]:
        culprit = at_site_of(entity, culprit)
    return culprit
