"""A sample of requests against its baseline."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rootcall.packs.library import Library
from rootcall.schema.entity import OUT_OF_SCOPE, Entity
from rootcall.schema.finding import Aspect, Checked, Coverage, Finding, FindingKind, Scan
from rootcall.schema.topology import Change, Edge
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.significance import NOTABLE
from rootcall.servers.kit.sources import fitted
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.kit.versions import Stamp, count_of_newest, deploys
from rootcall.servers.traces.analysis.describe import strongest
from rootcall.servers.traces.analysis.errors import examine_errors
from rootcall.servers.traces.analysis.flow import examine_flow
from rootcall.servers.traces.analysis.n_plus_one import examine_repeats
from rootcall.servers.traces.analysis.service_spans import Visit, edges_of, visits_of
from rootcall.servers.traces.analysis.technology import components_of, with_mechanism
from rootcall.servers.traces.analysis.timing import examine_timing
from rootcall.servers.traces.backends.base import Sample
from rootcall.servers.traces.spans import Trace

# Beyond this many, findings repeat one story from further edges.
MOST_FINDINGS = 60
# With no baseline, the window's own beginning stands in for it, given this many requests.
_ENOUGH_ALONE = 30
_ASPECTS: dict[FindingKind, Aspect] = {
    "latency_up": "latency",
    "errors_up": "errors",
    "error_origin": "errors",
    "own_time_up": "own_time",
    "call_delay": "call_delay",
    "dependency_slow": "latency",
    "dependency_errors": "errors",
    "serial_calls": "flow",
    "flow_change": "flow",
}


def scan(sample: Sample, window: Window, source: str, redact: Redact, packs: Library) -> Scan:
    start = window.start.timestamp()
    visits, extra = visits_of(sample.traces), visits_of(sample.failing)
    examined = [
        examine_errors(visits, extra, start, redact),
        examine_timing(visits, start, redact),
        examine_flow(visits, start, redact),
    ]
    findings = strongest(
        [*(finding for part in examined for finding in part.findings), *examine_repeats(visits, start, redact)]
    )
    findings = [fitted(with_mechanism(finding, packs)) for finding in findings]
    baseline = _baseline(sample.traces, window, findings)
    normal = {pair for part in examined for pair in part.checked} - _abnormal(findings) if baseline else set()
    silent = {visit.entity for visit in visits} - {visit.entity for visit in visits if visit.trace.time >= start}
    newest = max((trace.time for trace in (*sample.traces, *sample.failing)), default=None)
    coverage = Coverage(
        source=source, baseline=baseline, sampling_rate=sample.rate, newest_sample=moment_at(newest) if newest else None
    )
    aspects = set(_ASPECTS.values())
    edges = edges_of([*visits, *extra])
    return Scan(
        findings=_in_scope(findings, edges)[:MOST_FINDINGS],
        changes=_deploys(visits),
        coverage=[coverage],
        edges=[edge for edge in edges if OUT_OF_SCOPE not in (edge.caller, edge.callee)],
        components=components_of([*visits, *extra], packs),
        normal=_with_requests(_by_entity(normal), visits, start),
        no_data=_by_entity((entity, aspect) for entity in silent for aspect in aspects),
    )


def _in_scope(findings: list[Finding], edges: Iterable[Edge]) -> list[Finding]:
    """The callers of a hidden service in trouble get it as their peer, or they would seem to be the origin."""
    troubled = any(finding.entity == OUT_OF_SCOPE and finding.strength >= NOTABLE for finding in findings)
    callers = {edge.caller for edge in edges if troubled and edge.callee == OUT_OF_SCOPE}
    return [
        finding.but(peer=OUT_OF_SCOPE) if finding.entity in callers and finding.peer is None else finding
        for finding in findings
        if finding.entity != OUT_OF_SCOPE
    ]


def _baseline(traces: Sequence[Trace], window: Window, findings: list[Finding]) -> Window | None:
    if traces and traces[0].time < window.start.timestamp():
        return Window(start=moment_at(traces[0].time), end=window.start)
    if len(traces) < _ENOUGH_ALONE:
        return None
    onsets = (finding.onset for finding in findings if finding.onset and finding.baseline is not None)
    return Window(start=moment_at(traces[0].time), end=next(onsets, moment_at(traces[len(traces) // 2].time)))


def _abnormal(findings: list[Finding]) -> set[tuple[Entity, Aspect]]:
    notable = [finding for finding in findings if finding.strength >= NOTABLE]
    hubs = {finding.entity for finding in notable if finding.kind == "call_delay" and finding.peer is None}
    abnormal = set()
    for finding in notable:
        ends = {finding.entity, finding.peer or finding.entity}
        if finding.kind == "call_delay":
            ends = ends & hubs or ends  # the far end of an edge that is accounted for stays in the clear
        elif finding.kind == "serial_calls":
            ends = {finding.entity}
        abnormal |= {(entity, _ASPECTS[finding.kind]) for entity in ends}
    return abnormal


def _by_entity(pairs: Iterable[tuple[Entity, Aspect]]) -> list[Checked]:
    aspects: dict[Entity, set[Aspect]] = defaultdict(set)
    for entity, aspect in pairs:
        aspects[entity].add(aspect)
    ordered = sorted(aspects, key=lambda entity: (str(entity), entity.kind))
    return [Checked(entity=entity, aspects=sorted(aspects[entity])) for entity in ordered if entity != OUT_OF_SCOPE]


def _with_requests(normal: list[Checked], visits: Sequence[Visit], start: float) -> list[Checked]:
    served: dict[Entity, list[str | None]] = defaultdict(list)
    for visit in visits:
        if visit.trace.time >= start and not visit.entry.failed:
            served[visit.entity].append(visit.entry.process.version)
    return [one.but(requests=count_of_newest(served[one.entity]) or None) for one in normal]


def _deploys(visits: Sequence[Visit]) -> list[Change]:
    stamps: dict[Entity, list[Stamp]] = defaultdict(list)
    for visit in visits:
        if (process := visit.entry.process).version:
            stamps[visit.entity].append(Stamp(visit.trace.time, process.version, process.instance))
    changes = (change for entity, own in stamps.items() for change in deploys(entity, own, "change.span_version"))
    return sorted(changes, key=lambda change: (change.at, str(change.entity)), reverse=True)
