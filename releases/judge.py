"""The arbiter's decision, read for one question: which of the harm is this release's?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

from rootcall.host.arbiter.hypothesis import Hypothesis, Support
from rootcall.host.arbiter.incident_graph import ONSET_BLUR, IncidentGraph
from rootcall.host.arbiter.next_steps import COMPARISON
from rootcall.host.arbiter.nodes import is_partial
from rootcall.host.arbiter.rules import BEYOND_DOUBT, NOISE, REAL
from rootcall.host.arbiter.verdict import CAUSE_FOUND, MOST_CONFIDENT, Decision, rule
from rootcall.host.evidence import Cited
from rootcall.host.observations import CitedFinding, Observations
from rootcall.host.question import Question
from rootcall.releases.discovery import is_release, view_of
from rootcall.schema.entity import PLACES, Entity
from rootcall.schema.finding import Checked
from rootcall.schema.release import COMPARED
from rootcall.schema.topology import Change

# Trouble that is over within half of the time since the release, and within this long, was its warm-up.
_WARM_UP = timedelta(minutes=5)
# Trouble that began this long before the release is not its doing.
_EARLY = timedelta(seconds=12)
# Harm to a neighbour counts if it begins within a third of the time since the release, and within this long.
_PROMPT = timedelta(minutes=5)
# The odds of a cause rise by this for following a release, and by more for sparing the old instances.
_AFTER, _ONLY_NEW = 3, 5
# A restart may fail requests for this long.
_RESTART = timedelta(seconds=45)
_CLEAR = 0.85
_WHILE_WARMING = ("latency_up", "own_time_up", "usage_up", "memory_growth", "cpu_saturation", "call_delay")
_UNDER_LOAD = ("latency_up", "cpu_saturation", "pool_exhaustion", "usage_up", "queue_lag", "traffic_up")


@dataclass(frozen=True)
class Judgement:
    decision: Decision  # when it is harmful, the release is its one suspect
    harmful: bool
    checked: list[Cited[Checked]]  # what was found normal in the service, the comparison's first
    doubts: list[CitedFinding]  # trouble that may be the release's or not
    excuses: list[CitedFinding]  # trouble that is someone else's
    inherited: Sequence[CitedFinding] = ()  # harm of the release before, which goes on

    @property
    def harm(self) -> list[CitedFinding]:
        return [support.cited for support in self.decision.hypotheses[0].supports] if self.harmful else []

    @property
    def is_final(self) -> bool:
        """Waiting longer would change nothing. Slowness and growth may yet turn out to be a warm-up."""
        window, onset = self.decision.incident.observations.window, self.harmful and self.decision.hypotheses[0].onset
        is_warm = bool(window and onset and window.end - onset >= _WARM_UP)
        fails = any(
            cited.item.kind not in _WHILE_WARMING and cited.item.strength >= BEYOND_DOUBT for cited in self.harm
        )
        return self.harmful and self.decision.confidence >= _CLEAR and (fails or is_warm)


def judge(seen: Observations, release: Change) -> Judgement:
    entity = seen.resolver.resolve(release.entity)
    checked = sorted(seen.normal.get(entity, []), key=lambda cited: cited.tool != COMPARISON)
    compared = [cited.item for cited in checked if cited.tool == COMPARISON]
    findings = [cited for cited in seen.findings if not _is_superseded(cited, entity, compared)]
    decision = rule(replace(seen, findings=findings), Question(focus=(entity,)))
    case = _Case(decision.incident, release.but(entity=entity), compared)
    harm, doubts = [*case.own_harm(), *case.harm_to_others()], case.doubts()
    if entity in (*seen.beside_hidden, *seen.above_hidden):  # it may only suffer from what the caller cannot see
        doubts += [one.cited for one in harm if one.rule.echo and not case.only_new(one.cited)]
        harm = [one for one in harm if one.cited not in doubts]
    suspect = Hypothesis(entity, harm, change=view_of(case.release, seen.changes))
    if harm:
        only_new = any(case.only_new(support.cited) for support in harm)
        suspect.note(
            "reason.only_new_instances" if only_new else "reason.after_change", _ONLY_NEW if only_new else _AFTER
        )
        if not (suspect.lead.mechanism and suspect.is_explained and suspect.lead.cited.item.entity == entity):
            suspect.named_cause = "bad_config_change" if release.kind in ("config", "flag") else "bad_deploy"
    if harm and suspect.score >= CAUSE_FOUND:
        confidence = round(min(suspect.score, MOST_CONFIDENT), 2)
        failed = Decision("cause_found", confidence, [suspect], decision.incident, decision.risks)
        return Judgement(failed, True, checked, [], [])
    elsewhere = [
        found.lead.cited for found in decision.hypotheses if found.entity != entity and found.score >= CAUSE_FOUND
    ]
    return Judgement(decision, False, checked, [*(support.cited for support in harm), *doubts], elsewhere[:1])


def _is_superseded(cited: CitedFinding, entity: Entity, compared: list[Checked]) -> bool:
    """It is about old instances alone, or the comparison has measured it better and found nothing."""
    finding = cited.item
    if finding.entity != entity or cited.tool == COMPARISON:
        return False
    if finding.instances and any({*finding.instances} <= {*found.old_instances} for found in compared):
        return True
    # The comparison leaves the warm-up out, and so would miss an outage in it.
    is_lasting = cited.tool == "scan_metrics" and not (finding.kind == "errors_up" and finding.until)
    return is_lasting and any(
        COMPARED.get(finding.kind) in found.aspects and not found.beside_old for found in compared
    )


@dataclass(frozen=True)
class _Case:
    incident: IncidentGraph
    release: Change
    compared: list[Checked]

    @cached_property
    def _age(self) -> timedelta:
        window = self.incident.observations.window
        return window.end - self.release.at if window else _WARM_UP

    @cached_property
    def _is_canary(self) -> bool:
        return bool(self.release.instances) or any(found.beside_old for found in self.compared)

    @cached_property
    def _blur(self) -> timedelta:
        """How long before the release its harm may seem to begin. A pipeline may record it only once it is done."""
        seen = (cited for cited in self.incident.observations.changes if cited.item.entity == self.release.entity)
        is_observed = any(
            cited.server != "cmdb" and abs(cited.item.at - self.release.at) <= ONSET_BLUR for cited in seen
        )
        return max(_EARLY, min(self._age / (12 if is_observed else 4), ONSET_BLUR))

    def only_new(self, cited: CitedFinding) -> bool:
        finding = cited.item
        of_version = finding.version is not None and finding.version in (self.release.after or finding.version)
        return finding.entity == self.release.entity and self._is_canary and (of_version or is_partial(cited))

    def _follows(self, cited: CitedFinding) -> bool:
        """It is real, began with the release or since, and outlasted the warm-up."""
        finding, at = cited.item, self.release.at
        began = finding.onset >= at - self._blur if finding.onset else finding.kind == "object_fault"
        passed = finding.until is not None and finding.until - at <= min(_WARM_UP, self._age / 2)
        if passed and finding.kind == "errors_up" and finding.onset and finding.until:
            passed = finding.until - finding.onset <= _RESTART
        return finding.strength >= REAL and began and not finding.standing and not passed

    def _is_shared(self, support: Support) -> bool:
        """The old instances have it too."""
        finding = support.cited.item
        if not self._is_canary or self.only_new(support.cited):
            return False
        alike = {aspect for found in self.compared if found.beside_old for aspect in found.aspects}
        aspect = {"fail": "errors", "slow": "latency"}.get(support.rule.echo or "")
        return aspect in alike or len(finding.instances) >= (finding.instances_total or 0) > 1

    def _supports(self, entity: Entity) -> list[Support]:
        found = self.incident.hypotheses.get(entity)
        return [one for one in found.supports if one.rule.shows and self._follows(one.cited)] if found else []

    def own_harm(self) -> list[Support]:
        return [
            _in_full(support)
            for support in self._supports(self.release.entity)
            if not self._is_shared(support)
            and (
                self.only_new(support.cited) or not (support.complains or support.echo_of or self._is_general(support))
            )
        ]

    def _is_general(self, support: Support) -> bool:
        """It is slower, and so are services that neither call it nor were released."""
        entity, graph = self.release.entity, self.incident.graph
        changed = {cited.item.entity for cited in self.incident.observations.changes}
        slow = {
            cited.item.entity
            for cited in self.incident.symptoms
            if cited.item.kind == "latency_up" and cited.item.entity.kind == "service"
        }
        return support.cited.item.kind == "latency_up" and len(slow - graph.above(entity) - changed) >= 2

    def _neighbours(self) -> list[Hypothesis]:
        """Those whose own trouble began with the release, and that nothing of their own accounts for."""
        prompt = self.release.at + min(_PROMPT, self._age / 3)
        changed = {
            cited.item.entity
            for cited in self.incident.observations.changes
            if abs(cited.item.at - self.release.at) <= _PROMPT and cited.item.kind != "schema"
        }
        return [
            found
            for entity, found in self.incident.hypotheses.items()
            if entity != self.release.entity and entity.kind not in PLACES and not found.lead.echo_of
            if self._follows(found.lead.cited) and found.onset and found.onset <= prompt
            if entity not in changed or self._is_flooded(found)
        ]

    def harm_to_others(self) -> list[Support]:
        entity = self.release.entity
        harm: list[Support] = []
        for found in self._neighbours():
            supports = [support for support in self._supports(found.entity) if not support.echo_of]
            is_accused = self._is_wrongly_accused(found.entity, supports) and not any(map(self._is_shared, supports))
            if (
                is_accused
                or self._is_flooded(found)
                or self._misuses(found)
                or self._nearest_releases(found) == {entity}
            ):
                harm += map(_in_full, supports)
        return harm

    def _is_wrongly_accused(self, callee: Entity, supports: list[Support]) -> bool:
        """Only this service complains of it, and it is seen to be well, or calls time out and take no longer."""
        if {support.cited.item.entity for support in supports} != {self.release.entity}:
            return False
        if all(support.cited.item.kind == "dependency_slow" for support in supports):
            return any("latency" in found.aspects and "errors" not in found.aspects for found in self.compared)
        return bool(self.incident.observations.found_normal(callee, ["errors"]))

    def _released_with(self, found: Hypothesis) -> set[Entity]:
        return {
            cited.item.entity
            for cited in self.incident.observations.changes
            if is_release(cited)
            and found.onset
            and -_EARLY <= found.onset - cited.item.at <= min(_PROMPT, self._age / 5)
        }

    def _misuses(self, found: Hypothesis) -> bool:
        """A store that is up strains from the release on, and of its callers only the released one suffers."""
        entity, callers = self.release.entity, {*self.incident.graph.callers(found.entity)}
        suffering = {cited.item.entity for cited in self.incident.symptoms if self._follows(cited)} & callers
        is_strained = found.entity.kind in ("database", "cache") and found.lead.cited.item.kind != "instance_down"
        by_use = found.lead.rule.shows == {"slow"} or len(callers) > 1
        return is_strained and by_use and suffering == {entity} and entity in self._released_with(found)

    def _nearest_releases(self, found: Hypothesis) -> set[Entity]:
        """For a service that is suddenly far slower, or throws, with no reason in sight: who was released just then.

        One that it calls or is called by comes before one that only shares a dependency with it.
        """
        graph, victim, lead = self.incident.graph, found.entity, found.lead.cited.item
        blames_another = any(support.complains and support.cited.item.strength >= REAL for support in found.supports)
        is_own = lead.entity == victim and victim.kind == "service" and lead.strength >= BEYOND_DOUBT
        if (found.is_explained and found.cause != "application_error") or blames_another or not is_own:
            return set()
        just_then = self._released_with(found)
        linked = just_then & {*graph.callers(victim), *graph.callees(victim)}
        return linked or {other for other in just_then if {*graph.callees(other)} & {*graph.callees(victim)}}

    def _is_flooded(self, found: Hypothesis) -> bool:
        """A callee gets more work, though the released service gets no more."""
        entity, graph = self.release.entity, self.incident.graph
        busier = {
            cited.item.entity: cited
            for cited in self.incident.observations.findings
            if cited.item.kind == "traffic_up" and cited.item.strength >= NOISE
        }
        released, callers = self._released_with(found), {*graph.callers(found.entity)}
        may_call = (released & callers if callers else released) == {entity} and found.entity not in graph.above(entity)
        is_more = found.entity in busier and self._follows(busier[found.entity]) and entity not in busier
        return may_call and is_more and found.lead.cited.item.kind in _UNDER_LOAD

    def _is_unsettling(self, cited: CitedFinding) -> bool:
        finding = cited.item
        if cited.tool != COMPARISON:
            return finding.kind == "traffic_down" and finding.strength >= BEYOND_DOUBT and not finding.until
        return finding.kind == "traffic_down" or (finding.kind == "errors_up" and finding.baseline is None)

    def doubts(self) -> list[CitedFinding]:
        """Signs too weak for blame, harm that another release fits too, and a callee that nobody else complains of."""
        own = (cited for cited in self.incident.observations.findings if cited.item.entity == self.release.entity)
        return [cited for cited in own if self._is_unsettling(cited)] + [
            found.lead.cited
            for found in self._neighbours()
            if self.release.entity in self._nearest_releases(found)
            or (
                not self._is_canary
                and {support.cited.item.entity for support in self._supports(found.entity)} == {self.release.entity}
            )
        ]


def _in_full(support: Support) -> Support:
    return replace(support, weight=max(support.weight, support.rule.weight * support.cited.item.strength), echo_of=None)
