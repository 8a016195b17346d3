"""One source's scan: read a sample, compare it with its baseline, and write the findings."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from cachetools import TTLCache

from rootcall.messages import CALL_LANGUAGE, tell
from rootcall.packs.library import Library
from rootcall.policy.tool import Answer
from rootcall.schema.entity import OUT_OF_SCOPE
from rootcall.schema.finding import Aspect, Checked, Coverage, Finding, FindingKind, Scan
from rootcall.schema.settings import Source
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.failures import Callee, failure_reader, raised_in
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.significance import MAX_INSTANCES, NOTABLE, REPORTED, trend
from rootcall.servers.kit.sources import CACHE_SECONDS, fitted, status_of
from rootcall.servers.kit.stacks import frames_in
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.kit.versions import count_of_newest
from rootcall.servers.logs.access import examine_access
from rootcall.servers.logs.backends.base import LogBackend, Query
from rootcall.servers.logs.errors import Errors
from rootcall.servers.logs.events import events_in, life_signals
from rootcall.servers.logs.flow import compare_flows
from rootcall.servers.logs.line import Line, ServiceKey
from rootcall.servers.logs.rates import Buckets, Rates
from rootcall.servers.logs.requests import requests_in
from rootcall.servers.logs.results import shorten
from rootcall.servers.logs.sampling import Sample, take_sample
from rootcall.servers.logs.signals import Signal, weigh_reactions
from rootcall.servers.logs.templates import group_lines
from rootcall.servers.logs.topology import Survey

# Long enough to hold the errors that come every few minutes.
SHORTEST_BASELINE = timedelta(minutes=30)
# Of one kind, in one service. A drill-down shows more.
_PER_KIND, _PER_KIND_IN_FOCUS = 2, 8
# Logs are cut short if they miss this share of the window, for longer than shipping takes, and so many lines.
_MOST_SILENT, _SHIPPING_S, _MISSED_LINES = 0.5, 45, 50
_QUOTE_CHARS = 600
_MENTION_CHARS = 140
# An error that is the new branch of a flow change is that same fact, so it ranks just below.
_RESTATED = 0.75
_ASPECTS: dict[FindingKind, Aspect] = {"flow_change": "flow", "errors_up": "errors", "latency_up": "latency"}


@dataclass(frozen=True)
class Analysis:
    signals: list[Signal]  # strongest first
    active: dict[ServiceKey, list[Line]]  # each service's lines in the window, for every service seen at all
    judged: dict[ServiceKey, list[Aspect]]  # what its requests could show
    baseline: Window | None
    newest: float | None
    survey: Survey


async def with_baseline(backend: LogBackend, window: Window) -> Window:
    """In a recording that is read whole, all that comes before the window is its baseline."""
    extent = await backend.extent()
    first = window.start - max(window.length, SHORTEST_BASELINE)
    if extent and extent.start != window.start:
        first = extent.start
    return Window(start=min(first, window.start), end=window.end)


def analyse(sample: Sample, query: Query, origin: Source, packs: Library) -> Analysis:
    start = query.window.start.timestamp()
    counted = sorted(sample.counted, key=lambda line: line.time)
    by_service = group_by(counted, lambda line: line.key)
    errors = Errors(failure_reader(packs), {name for name, _ in by_service})
    if not counted:
        return Analysis([], {}, {}, None, None, Survey({}, [], [], errors, origin, query.scope))
    active = {key: [line for line in lines if line.time >= start] for key, lines in by_service.items()}

    templates = group_lines(dict.fromkeys([*counted, *sample.lines]))
    template_of = {line: template for template in templates for line in template.lines}
    requests = requests_in(sample.lines, template_of) if sample.whole_requests else []
    departures, followed = compare_flows(requests, start, errors)
    served, judged = examine_access(sample.lines, template_of, start, errors.reader)
    for key in followed:
        judged[key].append("flow")
    once = set(counted)
    for template in templates:
        template.lines = [line for line in template.lines if line in once] or template.lines
    templates = [template for template in templates if template.lines[0] in once]
    events = events_in(templates, errors)
    failures = errors.sort(templates)
    rates = Rates(Buckets([line.time for line in counted], start), start, sample.stands_for())
    signals = [
        *departures,
        *served,
        *rates.compare(failures, lambda line: packs.is_server(errors.technology_of(line))),
        # In a sample, the line that says that it started again may be missing.
        *(life_signals(events, counted, template_of, start, packs) if sample.rate == 1 else ()),
    ]
    signals = _restate(weigh_reactions([signal for signal in signals if signal.strength >= REPORTED]))
    signals.sort(key=lambda signal: (-signal.strength, signal.template.service, -len(signal.lines), signal.onset))
    complaints = [
        (template.key, failure.callee) for template, failure in failures.items() if failure and failure.callee
    ]
    survey = Survey(by_service, events, complaints, errors, origin, query.scope)

    # With nothing before the window, its own early part is what the rest was compared with.
    onset = min((signal.onset for signal in signals if signal.onset and signal.strength >= NOTABLE), default=start)
    first, last = counted[0].time, start if counted[0].time < start else onset
    baseline = Window(start=moment_at(first), end=moment_at(last)) if first < last else None
    return Analysis(signals, active, judged, baseline, counted[-1].time, survey)


def _restate(signals: Sequence[Signal]) -> list[Signal]:
    branches = {step: flow for flow in signals if flow.kind == "flow_change" and flow.cause for step in flow.mentions}
    return [
        replace(signal, strength=min(signal.strength, round(flow.strength * _RESTATED, 3)))
        if signal.kind == "error_logs" and (flow := branches.get(signal.template)) and flow.strength > 0.5
        else signal
        for signal in signals
    ]


def _cut_short(analysis: Analysis, window: Window, source: str) -> list[str]:
    """When every log ends at once, none is left to show that the others have fallen silent."""
    if not (analysis.newest and analysis.baseline and any(analysis.active.values())):
        return []
    silence, heard = window.end.timestamp() - analysis.newest, analysis.newest - analysis.baseline.start.timestamp()
    expected = sum(map(len, analysis.survey.lines.values())) * silence / max(heard, 1)
    if silence < max(window.length.total_seconds() * _MOST_SILENT, _SHIPPING_S) or expected < _MISSED_LINES:
        return []
    return [f"The lines of source {source} end at {moment_at(analysis.newest):%H:%M:%S} UTC, early in the window."]


class Scanner:
    def __init__(self, packs: Library) -> None:
        self._packs = packs
        # The host's drill-downs ask about the window that it has just scanned. The key holds the caller's scope.
        self._recent: TTLCache[tuple[str, Query, str], tuple[Sample, Analysis]] = TTLCache(2, CACHE_SECONDS)

    async def scan(self, backend: LogBackend, query: Query, service: str | None, redact: Redact) -> Answer[Scan]:
        window = query.window
        key = backend.name, query, CALL_LANGUAGE.get()
        known = self._recent.get(key)
        if known and (known[0].rate == 1 or not service):
            sample, analysis = known
        else:
            sample = await take_sample(backend, replace(query, window=await with_baseline(backend, window)), service)
            analysis = await asyncio.to_thread(analyse, sample, query, backend.origin, self._packs)
            if not service:
                self._recent[key] = sample, analysis
        writer = _Writer(backend, query, analysis, redact)
        scan = await asyncio.to_thread(writer.scan, sample, service)
        lines = sum(len(own) for (name, _), own in analysis.active.items() if service in (None, name))
        gaps = [*sample.gaps, *_cut_short(analysis, window, backend.name)]
        warnings = list(gaps)
        if not lines:
            warnings.append(f"Source {backend.name} has no log lines in the window. Check the time, zone and names.")
        elif analysis.baseline is None:
            warnings.append(f"Source {backend.name} has no log lines before the window to compare with.")
        reference = backend.reference(replace(query, services=(service,) if service else ()))
        return Answer(
            summary=f"{len(scan.findings)} finding(s) in {lines:,} {'sampled ' * (sample.rate < 1)}log line(s).",
            data=scan,
            source=backend.name,
            status=status_of(lines or scan.findings, gaps),
            window=window,
            query=reference.query,
            link=reference.link,
            warnings=warnings,
        )


@dataclass(frozen=True)
class _Writer:
    backend: LogBackend
    query: Query
    analysis: Analysis
    redact: Redact

    def scan(self, sample: Sample, service: str | None) -> Scan:
        analysis, survey = self.analysis, self.analysis.survey
        shown: Counter[object] = Counter()
        abnormal: dict[ServiceKey, set[Aspect]] = defaultdict(set)
        findings = []
        for signal in analysis.signals:
            key = signal.template.key
            if signal.strength >= NOTABLE:
                abnormal[key].add(_ASPECTS.get(signal.kind, "logs"))
            shown[key, signal.kind] += 1
            fits = shown[key, signal.kind] <= (_PER_KIND_IN_FOCUS if service else _PER_KIND)
            if fits and signal.strength >= REPORTED and service in (None, key[0]):
                findings.append(self._finding(signal))
        seen: dict[ServiceKey, list[Line]] = {(name, None): [] for name in sample.unseen}
        seen |= analysis.active
        if service:
            seen = {key: lines for key, lines in seen.items() if key[0] == service} or {(service, None): []}
        normal, no_data = [], []
        for key in sorted(seen, key=str):
            comparable = bool(seen[key]) and analysis.baseline is not None
            checked: dict[Aspect, bool] = {"logs": comparable, "flow": False}
            checked |= dict.fromkeys(analysis.judged.get(key, ()), comparable)
            if fine := [item for item, done in checked.items() if done and item not in abnormal[key]]:
                served = [line.version for line in seen[key] if line.status and line.status < 400]
                requests = count_of_newest(served) or None
                normal.append(Checked(entity=survey.entity(*key), aspects=fine, requests=requests))
            if blind := [item for item, done in checked.items() if not done and item not in abnormal[key]]:
                no_data.append(Checked(entity=survey.entity(*key), aspects=blind))
        coverage = Coverage(
            source=self.backend.name,
            baseline=analysis.baseline,
            sampling_rate=sample.rate,
            newest_sample=moment_at(analysis.newest) if analysis.newest else None,
        )
        return Scan(
            findings=findings,
            changes=[change for change in survey.changes(self.redact) if service in (None, change.entity.name)],
            coverage=[coverage],
            edges=[] if service else survey.edges(),
            components=[] if service else survey.components(),
            normal=normal,
            no_data=no_data,
        )

    def _finding(self, signal: Signal) -> Finding:
        template, redact, survey = signal.template, self.redact, self.analysis.survey
        everywhere = self.analysis.active[template.key]
        own = [line for line in signal.lines if line.service == template.service]
        instances = Counter(name for line in own if (name := line.instance or line.node))
        versions = {line.version for line in own}
        one_version = len(versions) == 1 and any(line.version not in versions for line in everywhere)
        statement = signal.mentions[-1].text(redact)
        if signal.operation and signal.operation is not signal.mentions[-1]:
            statement = f"{_brief(signal.operation.text(redact))} → {statement}"
        quoted = signal.quote or signal.lines[0]
        phrase = template.phrase()
        phrase = phrase if phrase in redact(template.lines[0].message) else ""
        reference = self.backend.reference(replace(self.query, services=(template.service,), text=phrase or None))
        failure = signal.failure
        callee = Callee(signal.lost) if signal.lost else failure and failure.callee
        peer = survey.peer(callee, template.namespace) if callee else None
        says = signal.says.format(*self._mentions(signal, quoted))
        if failure and failure.callee and peer != OUT_OF_SCOPE and peer and peer.name not in says:
            says = tell("logs.in_calls", sentence=says[:-1], callee=failure.callee.address or peer.name)
        finding = Finding(
            entity=survey.entity(template.service, template.namespace),
            kind=signal.kind,
            summary=f"{template.service}: {says}",
            strength=round(signal.strength, 3),
            onset=moment_at(signal.onset) if signal.onset else None,
            until=moment_at(signal.until) if signal.until else None,
            baseline=None if signal.baseline is None else float(f"{signal.baseline:.3g}"),
            now=float(f"{signal.now:.3g}"),
            unit=signal.unit,
            subject=statement,
            quote=shorten(quoted.message, _QUOTE_CHARS, redact),
            frames=frames_in(redact(quoted.message)),
            peer=peer,
            instances=sorted(name for name, _ in instances.most_common(MAX_INSTANCES)),
            instances_total=len({line.instance or line.node for line in (*everywhere, *own)} - {None}) or None,
            nodes=sorted({line.node for line in own if line.node})[:MAX_INSTANCES],
            version=versions.pop() if one_version else None,
            cause=signal.cause,
            mechanism=signal.mechanism,
            trace_ids=list(dict.fromkeys(line.trace_id for line in signal.lines if line.trace_id))[-3:],
            query=reference.query,
            link=reference.link,
            trend=trend(*signal.series),
        )
        return fitted(finding)

    def _mentions(self, signal: Signal, quoted: Line) -> list[str]:
        """An error is told by the line that says what failed, which its template may lack or mask."""
        if signal.failure:
            return [signal.failure.line_in(self.redact(quoted.text))]
        texts = [_brief(template.text(self.redact)) for template in signal.mentions]
        raised = raised_in(self.redact(quoted.text))
        return [f"{texts[0]}… {_brief(raised)}"] if raised and len(texts) == 1 else texts


def _brief(text: str) -> str:
    """Keeps both ends: a statement opens with its place, and an error closes with its reason."""
    half = _MENTION_CHARS // 2
    return text if len(text) <= _MENTION_CHARS else f"{text[:half]}…{text[-half:]}"
