"""An error is evidence about whom it names, unless the mistake is the caller's own."""

import re
from dataclasses import replace
from datetime import timedelta

from rootcall.host.arbiter.changes import came_first
from rootcall.host.arbiter.hypothesis import Hypothesis, Support, names_of
from rootcall.host.arbiter.incident_graph import IncidentGraph
from rootcall.host.arbiter.nodes import is_partial
from rootcall.host.arbiter.rules import BEYOND_DOUBT, ESTABLISHED, NOISE, REAL
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding, Mechanism
from rootcall.schema.topology import Change

# Trouble that begins this soon after a restart or a reload came with it.
_WITH_A_CHANGE = timedelta(seconds=90)
# What is left of the case against a callee that was only asked for the wrong thing.
_LEFT = 0.05
_WRONG_ADDRESS = "wrong_address"
_FOLDER = re.compile(r"/var/lib/([\w-]+)")
_EXHAUSTED = ("descriptors_exhausted", "memory_exhaustion")
_CHANGES_BEHAVIOUR = ("deploy", "config", "flag", "restart", "reload", "schema")


def assign_errors(incident: IncidentGraph) -> None:
    for callee in list(incident.hypotheses.values()):
        _pass_on(callee)
        _doubt_exhausted(callee, incident)
        _blame_callers(callee, incident)
        _blame_refused(callee, incident)
    _share_machines(incident)


def _pass_on(witness: Hypothesis) -> None:
    """A span that fails without saying why, in a service whose log names the callee, is that callee's echo."""
    complaints = (support.finding for support in witness.supports if support.complains)
    if any(complaint.strength >= BEYOND_DOUBT and complaint.quote for complaint in complaints):
        for support in witness.supports:
            if support.finding.kind in ("error_origin", "own_time_up", "flow_change") and not support.mechanism:
                support.rule = support.rule.but(echo="fail", only_of=None)


def _doubt_exhausted(callee: Hypothesis, incident: IncidentGraph) -> None:
    """A caller that is out of descriptors or memory cannot connect to anyone, however well they are."""
    for support in callee.supports:
        finding = support.finding
        if finding.peer == callee.entity and support.mechanism and support.mechanism.vague:
            own = (other for other in incident.hypotheses[finding.entity].supports if other.weight >= BEYOND_DOUBT)
            if any(other.cause in _EXHAUSTED and came_first(other.finding.onset, finding.onset) for other in own):
                support.weight, support.mechanism = support.weight * _LEFT, None


def _blame_callers(callee: Hypothesis, incident: IncidentGraph) -> None:
    """Nothing listens, or a column is missing: the callee's fault, or a caller that asks for the wrong thing."""
    for support in callee.real:
        finding, mechanism = support.finding, support.mechanism
        if not (mechanism and mechanism.or_caller and finding.peer == callee.entity) or finding.until:
            continue
        if not _is_callers_mistake(support, mechanism, callee, incident):
            continue
        caller, rule = incident.hypotheses[finding.entity], support.rule.but(weight=ESTABLISHED, echo=None)
        caller.supports = [own for own in caller.supports if own.cited is not support.cited]
        caller.supports.append(Support(support.cited, mechanism.or_caller, ESTABLISHED * finding.strength, rule))
        caller.note("reason.callers_mistake", name=callee.entity.name)
        # A callee that nobody times may be slow after all.
        is_timed = incident.observations.found_normal(callee.entity, ["latency"])
        caller.in_doubt |= finding.kind == "dependency_slow" and not is_timed
        # What else it says of that callee is the same mistake.
        for other in callee.supports:
            if other.finding.entity == caller.entity or other.cause == support.cause:
                other.weight *= _LEFT


def _is_callers_mistake(support: Support, mechanism: Mechanism, callee: Hypothesis, incident: IncidentGraph) -> bool:
    finding, observations = support.finding, incident.observations
    if any(_bears_out(own, support) for own in callee.own):
        return False
    callers, callees = (_changes_at(finding, entity, incident) for entity in (finding.entity, callee.entity))
    follows_caller = not callees and any(came_first(change.at, finding.onset) for change in callers)
    if finding.kind == "dependency_slow":
        return follows_caller and _stands_alone(support, callee) and _gives_up_sooner(finding, callee, incident)
    if mechanism.or_caller != _WRONG_ADDRESS:
        return bool(callers and not callees)
    if not mechanism.vague:
        # It refuses writes, as a replica always does: a mistake if only some of the caller's instances get that.
        return follows_caller and _stands_alone(support, callee) and is_partial(support.cited)
    if observations.found_normal(callee.entity, ["up"]):
        # It runs. If it has just restarted, it may be the one that moved.
        return bool(callers or not callees)
    # An address that nobody claims may be that of a component which is down.
    profile = observations.resolver.profiles.get(callee.entity)
    if not profile or profile.answered or _gone(incident):
        return False
    # A service that runs and gets no requests shows that they are going elsewhere.
    starved = (entity for entity in incident.starved(NOISE) - {finding.entity} if entity.kind == "service")
    return bool(callers) or (not profile.technology and any(observations.found_normal(one, ["up"]) for one in starved))


def _bears_out(own: Support, complaint: Support) -> bool:
    """The callee does not answer, or has another fault that reaches callers."""
    is_fault = own.cause != complaint.cause and own.rule.echo is None and bool(own.rule.shows)
    return is_fault or own.finding.kind == "instance_down" or own.finding.seen_by == "probe"


def _stands_alone(complaint: Support, callee: Hypothesis) -> bool:
    """Neither another caller nor a metric says the same."""
    parties = (complaint.finding.entity, callee.entity)
    alike = (other for other in callee.supports if other.cause == complaint.cause and other.weight >= NOISE)
    return all(other.cited.server != "metrics" and other.finding.entity in parties for other in alike)


def _gives_up_sooner(timeouts: Finding, callee: Hypothesis, incident: IncidentGraph) -> bool:
    """The callee is as fast as before, or the caller's requests fail and take no longer than they did."""
    if any("slow" in own.rule.shows for own in callee.own):
        return False
    fails = any(finding.entity == timeouts.entity for finding in incident.found("errors_up", least=BEYOND_DOUBT))
    timed = (callee.entity, timeouts.entity) if fails else (callee.entity,)
    return any(incident.observations.found_normal(entity, ["latency"]) for entity in timed)


def _changes_at(finding: Finding, entity: Entity, incident: IncidentGraph) -> list[Change]:
    """The entity's changes about the time when this began."""
    own = (cited.item for cited in incident.observations.changes_of(entity) if cited.item.kind in _CHANGES_BEHAVIOUR)
    return [change for change in own if finding.onset and abs(finding.onset - change.at) <= _WITH_A_CHANGE]


def _gone(incident: IncidentGraph) -> set[Entity]:
    return {finding.entity for finding in incident.found("instance_down") if not finding.until}


def _blame_refused(server: Hypothesis, incident: IncidentGraph) -> None:
    """A server that turns a caller away for a wrong password bears out whichever caller fails."""
    for support in server.own:
        finding = support.finding
        if finding.kind != "caller_fault" or server.entity in _gone(incident):
            continue
        services = (found for entity, found in incident.hypotheses.items() if entity.kind == "service")
        failing = {found.entity: found for found in services if any("fail" in own.rule.shows for own in found.real)}
        failing.pop(server.entity, None)
        said = [found for found in failing.values() if any(own.cause == finding.cause for own in found.supports)]
        deepest = [found for entity, found in failing.items() if incident.graph.below(entity).isdisjoint(failing)]
        if len(callers := said or deepest) == 1:
            rule, weight = support.rule.but(weight=ESTABLISHED), finding.strength * (ESTABLISHED if said else REAL)
            callers[0].supports.append(Support(support.cited, support.cause, weight, rule, finding.mechanism))
            server.absorb("reason.turns_away", name=callers[0].entity.name)


def _share_machines(incident: IncidentGraph) -> None:
    """A machine's full disk and a service that cannot write are one fault, told best by the service that it stops."""
    others = [found for found in incident.hypotheses.values() if found.entity.kind != "node"]
    for machine in (found for found in incident.hypotheses.values() if found.entity.kind == "node"):
        for support in machine.real:
            tenants = [found for found in others if any(_says_the_same(own, support) for own in found.supports)]
            if len(stopped := tenants or [one for one in others if _owns(one, support.finding, incident)]) == 1:
                stopped[0].supports.append(replace(support, weight=support.weight / 2) if tenants else support)
                machine.absorb("reason.told_by", name=stopped[0].entity.name)
                break
            if tenants:
                machine.note("reason.shared_node", 9, names=names_of(found.entity for found in tenants))
                for tenant in tenants:
                    machine.supports += [replace(own, weight=own.weight / 2) for own in tenant.supports]
                    tenant.absorb("reason.on_bad_node", name=machine.entity.name)
                break


def _says_the_same(own: Support, other: Support) -> bool:
    return own.cause == other.cause and own.mechanism is not None and own.weight >= REAL


def _owns(found: Hypothesis, full: Finding, incident: IncidentGraph) -> bool:
    """It is in trouble for no known reason, and the volume that is full is its folder under /var/lib."""
    folder = _FOLDER.search((full.part or "").casefold()) if full.kind == "disk_saturation" else None
    profile = incident.observations.resolver.profiles.get(found.entity)
    names = {*profile.hosts, *(member.name.casefold() for member in profile.members)} if profile else set()
    return bool(folder and folder[1] in names) and found.weight >= REAL and not found.is_explained
