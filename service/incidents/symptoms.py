"""The symptoms that a diagnosis saw, and whether they are still there after an action."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from rootcall.host.evidence import EvidenceCollector, Step, times_of
from rootcall.host.knowledge.playbooks import probe_again
from rootcall.host.knowledge.situation import NOTABLE, Situation
from rootcall.host.observations import Observations, observe
from rootcall.report.stored import observed_in
from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, FindingKind
from rootcall.schema.report import Outcome, Report
from rootcall.schema.window import Window

AGENT = "verifier"
# For each kind of finding, the aspects whose being normal says that it has ended.
_HARM: dict[FindingKind, tuple[Aspect, ...]] = {
    "errors_up": ("errors",),
    "latency_up": ("latency",),
    "traffic_down": ("traffic",),
    "queue_lag": ("queue",),
    "cpu_saturation": ("cpu",),
    "memory_saturation": ("memory",),
    "disk_saturation": ("disk",),
    "network_errors": ("network",),
    "pool_exhaustion": ("pool",),
    "instance_down": ("up",),
    "object_fault": ("workload",),
    "error_logs": ("logs",),
    "error_origin": ("errors",),
    "dependency_errors": ("errors", "logs"),
    "dependency_slow": ("latency", "logs"),
    "fault": ("up", "counters", "logs"),
    "caller_fault": ("logs",),
}
# These must end only if the report rests on them. An action brings some about by itself, such as a restart.
_IF_CITED: dict[FindingKind, tuple[Aspect, ...]] = {
    "restarts": ("up", "workload", "logs"),
    "memory_growth": ("memory",),
    "usage_up": ("cpu", "memory", "io"),
    "metric_shift": ("counters",),
    "broad_shift": ("counters",),
    "own_time_up": ("own_time",),
    "call_delay": ("call_delay",),
    "serial_calls": ("flow", "latency"),
    "flow_change": ("flow",),
    "log_new": ("logs",),
    "log_surge": ("logs",),
    "log_gone": ("logs",),
}
_ASPECTS = _HARM | _IF_CITED
# A dead service writes no error and fails no span, so for these servers an end proves nothing without a sign of life.
_SEARCHES = {"logs": ("search_logs", "lines"), "traces": ("search_traces", "traces")}


class Symptom(Model):
    server: str
    entity: Entity
    kind: FindingKind

    def __str__(self) -> str:
        return f"{self.entity.name} {self.kind}"


@dataclass(frozen=True)
class Recheck:
    """Symptoms and probes, by name."""

    present: list[str]
    gone: list[str]
    unseen: list[str]  # the source is down or silent, which is not recovery


def symptoms_in(outcome: Outcome) -> list[Symptom]:
    """Those of the first suspect and its victims that had not ended."""
    report = outcome.report
    seen = observed_in(outcome)
    claims = [*report.chain, *report.impact]
    claimed = [
        Symptom(server=cited.server, entity=cited.item.entity, kind=cited.item.kind)
        for cited in seen.findings
        if cited.item.kind in _ASPECTS and cited.item.until is None
        if any((claim.evidence, claim.pointer) == (cited.evidence, cited.pointer) for claim in claims)
        if cited.item.entity.name in _names_in(report)
    ]
    return list(dict.fromkeys([*_ongoing(seen, report, claimed), *claimed]))


async def recheck(symptoms: list[Symptom], report: Report, collector: EvidenceCollector, acted_at: datetime) -> Recheck:
    """The window starts where the diagnosis's did: against a later baseline, the fault itself would look normal."""
    window = report.window and Window(start=report.window.start, end=datetime.now(UTC))
    servers = dict.fromkeys(symptom.server for symptom in symptoms)
    for server in (*servers, *(("metrics", "kubernetes") if servers.keys() & _SEARCHES.keys() else ())):
        await collector.take(Step(AGENT, server, f"scan_{server}", times_of(window), ""))
    seen = observe(collector.results, window, report.aliases)
    # New ones count too: errors also stop when a service gets no more requests.
    present = _ongoing(seen, report, symptoms)

    def named(symptom: Symptom, server: str, entity: Entity) -> bool:
        return server == symptom.server and entity == seen.resolver.resolve(symptom.entity)

    def is_gone(symptom: Symptom) -> bool:
        if any(other.kind == symptom.kind and named(symptom, other.server, other.entity) for other in present):
            return False
        normal = seen.found_normal(seen.resolver.resolve(symptom.entity), _ASPECTS[symptom.kind])
        ended = (cited for cited in seen.findings if named(symptom, cited.server, cited.item.entity))
        is_normal = any(cited.server == symptom.server for cited in normal)
        return is_normal or any(cited.item.kind == symptom.kind for cited in ended)

    gone = [symptom for symptom in symptoms if is_gone(symptom) and await _lives(symptom, seen, collector, acted_at)]
    unseen = [symptom for symptom in symptoms if symptom not in gone and symptom not in present]
    probes = await _probes(report.but(window=window), collector)

    def names(found: list[Symptom], result: str) -> list[str]:
        return list(dict.fromkeys([*map(str, found), *(name for name, ran in probes if ran == result)]))

    return Recheck(names(present, "fails"), names(gone, "holds"), names(unseen, "unknown"))


async def _lives(symptom: Symptom, seen: Observations, collector: EvidenceCollector, acted_at: datetime) -> bool:
    if symptom.server not in _SEARCHES:
        return True
    entity = seen.resolver.resolve(symptom.entity)
    if any(cited.server not in _SEARCHES for cited in seen.found_normal(entity, ["up", "traffic", "workload"])):
        return True
    # Only the later half of the time since the action counts: a process also writes as it stops.
    now = datetime.now(UTC)
    times = times_of(Window(start=acted_at + (now - acted_at) / 2, end=now))
    profile, (tool, items) = seen.resolver.profiles.get(entity), _SEARCHES[symptom.server]
    for name in sorted({entity.name, *(member.name for member in (profile.members if profile else ()))}):
        step = Step(AGENT, symptom.server, tool, times | {"service": name}, "", all_pages=False)
        if any((await collector.take(step)).raw(items)):
            return True
    return False


async def _probes(report: Report, collector: EvidenceCollector) -> list[tuple[str, str]]:
    """How the playbooks' verification probes that failed at the diagnosis stand now."""
    failed = {(run.id, check.name, check.probe) for run in report.playbooks for check in run.failed_probes}
    runs = await probe_again({id for id, _, _ in failed}, Situation(report, []), collector) if failed else []
    results = {(run.name, run.probe): run.result for run in runs}
    return [(f"probe {probe}", results.get((name, probe), "unknown")) for _, name, probe in sorted(failed)]


def _names_in(report: Report) -> set[str]:
    return {*report.affected, *(suspect.entity for suspect in report.suspects[:1])}


def _ongoing(observations: Observations, report: Report, known: Sequence[Symptom]) -> list[Symptom]:
    """Any harm to the suspect or its victims, and those of the `known` symptoms that go on."""
    names, resolve = _names_in(report), observations.resolver.resolve
    watched = {(symptom.server, resolve(symptom.entity), symptom.kind) for symptom in known}
    found = (
        Symptom(server=cited.server, entity=finding.entity, kind=finding.kind)
        for cited in observations.findings
        if (finding := cited.item).until is None and not finding.standing
        if (cited.server, finding.entity, finding.kind) in watched
        or (
            finding.kind in _HARM
            and finding.strength >= NOTABLE
            and {finding.entity.name, getattr(finding.peer, "name", None)} & names
        )
    )
    return list(dict.fromkeys(found))
