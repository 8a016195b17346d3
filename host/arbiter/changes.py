"""Which change, of a suspect or of its neighbour, its trouble came with."""

from datetime import datetime, timedelta

from rootcall.host.arbiter.hypothesis import Hypothesis, Support, names_of
from rootcall.host.arbiter.incident_graph import ONSET_BLUR, IncidentGraph
from rootcall.host.arbiter.rules import NOISE, REAL
from rootcall.host.evidence import Cited
from rootcall.schema.entity import STORES
from rootcall.schema.topology import Change

# Most bad changes show within minutes; leaks and gradual rollouts take longer.
SOON_AFTER_CHANGE = timedelta(minutes=15)
LONG_AFTER_CHANGE = timedelta(hours=2)
# Causes that only say where in a service the trouble is. A change, a surge or a single instance says more.
VAGUE = ("slow_service", "failing_service", "slow_code", "application_error", "logic_error", "unexplained_anomaly")

# A deploy or a setting does not delay packets, and a finding about an object already names the field that was changed.
_NOT_FROM_A_CHANGE = ("call_delay", "network_errors", "object_fault")
_ROUTINE = ("restart", "reload")
_AFTER = {"deploy": "bad_deploy", "config": "bad_config_change", "flag": "bad_config_change", "schema": "bad_migration"}
# More likely than not, and short of the confidence to act on.
_LIKELY_ODDS = 1.5
_CLOCKS_DIFFER = timedelta(seconds=10)


def may_be_new_version(change: Change) -> bool:
    """A service's start-up line gives a version, and there is none before it to compare with."""
    return change.kind == "restart" and bool(change.after) and not change.before and change.entity.kind == "service"


def alters_behaviour(change: Change) -> bool:
    return change.kind in _AFTER or may_be_new_version(change)


def came_first(moment: datetime | None, onset: datetime | None) -> bool:
    return bool(moment and onset and moment <= onset + _CLOCKS_DIFFER)


def weigh_changes(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    onset, lead, is_quiet = hypothesis.onset, hypothesis.finding, hypothesis.lead.weight < NOISE
    if hypothesis.change or onset is None or lead.kind in _NOT_FROM_A_CHANGE:
        return
    if is_quiet and not _only_a_gauge_tells(hypothesis, incident):
        return
    # A change that someone recorded says more than one seen in a version label, and that more than a restart.
    changes = incident.observations.changes_of(hypothesis.entity)
    changes.sort(key=lambda one: (one.server == "cmdb", one.item.kind not in _ROUTINE, one.item.at), reverse=True)
    for cited in changes:
        change = cited.item
        only_new = _is_only_on_new(hypothesis, change)
        within = LONG_AFTER_CHANGE if only_new or lead.kind == "memory_growth" else SOON_AFTER_CHANGE
        if change.kind in _ROUTINE:
            # A process that is down or in a loop restarts because of its fault.
            if abs(onset - change.at) <= ONSET_BLUR and lead.kind not in ("instance_down", "restarts") and not is_quiet:
                hypothesis.change = cited
                hypothesis.note("reason.after_change", 1.5)
                return
        elif change.kind == "scale" or not -ONSET_BLUR <= onset - change.at <= within:
            continue
        elif change.instances and set(lead.instances) - set(change.instances):
            hypothesis.note("reason.old_instances_too")
        else:
            hypothesis.change, hypothesis.only_new = cited, only_new
            # What a change brought about says more than that there was one.
            if not (hypothesis.lead.mechanism and hypothesis.is_explained) or hypothesis.cause in VAGUE:
                hypothesis.named_cause = _AFTER.get(change.kind) if hypothesis.cause != "wrong_address" else None
            factor = _LIKELY_ODDS * (1 - hypothesis.score) / hypothesis.score if is_quiet else 5 if only_new else 3
            hypothesis.note("reason.only_new_instances" if only_new else "reason.after_change", factor)
            return


def _is_only_on_new(hypothesis: Hypothesis, change: Change) -> bool:
    of_version = change.after and any(support.finding.version == change.after for support in hypothesis.real)
    return bool(of_version or set() < set(hypothesis.finding.instances) <= set(change.instances))


def _only_a_gauge_tells(hypothesis: Hypothesis, incident: IncidentGraph) -> bool:
    """A wrong price or discount fails no request: a business gauge of the service asked about is all that moves."""
    is_quiet = all(cited.item.kind == "alert_firing" for cited in incident.symptoms)
    return is_quiet and "metric_shift" in hypothesis.kinds and hypothesis.entity in incident.focus


def weigh_neighbours(hypothesis: Hypothesis, incident: IncidentGraph) -> None:
    if not hypothesis.change and (releases := _releases_beside(hypothesis, incident)):
        hypothesis.doubt("reason.after_neighbour", names=names_of(cited.item.entity for cited in releases))


def _releases_beside(hypothesis: Hypothesis, incident: IncidentGraph) -> list[Cited[Change]]:
    """Those of its neighbours, about when its trouble began, that can have brought this on. Oldest first."""
    entity, lead, onset, graph = hypothesis.entity, hypothesis.finding, hypothesis.onset, incident.graph
    if hypothesis.cause == "application_error":  # unchanged code throws when it is sent something new
        near = {*graph.callers(entity), *graph.callees(entity)}
    elif entity.kind in STORES and hypothesis.mechanism and hypothesis.mechanism.or_neighbour:
        near = set(filter(incident.suffers, graph.callers(entity)))  # whoever sends a costly query waits for it
    else:  # a shorter timeout makes a callee "slow"
        near = {lead.entity} if lead.kind == "dependency_slow" and lead.peer == entity else set()
    changes = (cited for cited in incident.observations.changes if cited.item.entity in near)
    recent = (cited for cited in changes if onset and abs(onset - cited.item.at) <= ONSET_BLUR)
    return [cited for cited in recent if alters_behaviour(cited.item)]


def blame_releases(incident: IncidentGraph) -> None:
    """What has not changed chokes on new queries or data, just after one neighbour, and no other, was released."""
    for victim in list(incident.hypotheses.values()):
        lead, onset = victim.lead, victim.onset
        if not (lead.mechanism and lead.mechanism.or_neighbour and lead.weight >= REAL and onset):
            continue
        own = incident.observations.changes_of(victim.entity)
        if any(-ONSET_BLUR <= onset - cited.item.at <= SOON_AFTER_CHANGE for cited in own):
            continue
        releases = _releases_beside(victim, incident)
        if len({cited.item.entity for cited in releases}) == 1 and came_first(releases[0].item.at, onset):
            change = releases[0].item
            culprit = incident.hypotheses.setdefault(change.entity, Hypothesis(change.entity))
            culprit.supports.append(Support(lead.cited, _AFTER.get(change.kind, "bad_deploy"), lead.weight, lead.rule))
            culprit.change = releases[0]
            culprit.doubt("reason.before_neighbour", name=victim.entity.name)
            victim.absorb("reason.gets_new_input", name=change.entity.name)
