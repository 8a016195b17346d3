"""The traces server's tools."""

import asyncio
import re
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field

from rootcall.packs.library import Library
from rootcall.packs.loading import load_packs
from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Data, Tool
from rootcall.schema.config.root import Config
from rootcall.schema.entity import OUT_OF_SCOPE
from rootcall.schema.errors import InputError
from rootcall.schema.finding import Scan, Topology
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.backends import connect_all
from rootcall.servers.kit.checks import check_each
from rootcall.servers.kit.recording import SOURCE_NAME, Recording
from rootcall.servers.kit.sources import Gathered, Sources, close_all, merge_scans, status_of
from rootcall.servers.kit.toolset import End, Start, Toolset
from rootcall.servers.traces.analysis.scan import scan
from rootcall.servers.traces.analysis.service_spans import edges_of, visits_of
from rootcall.servers.traces.analysis.words import duration
from rootcall.servers.traces.backends.base import Found, Sample, TraceBackend, TraceQuery
from rootcall.servers.traces.backends.recording import RecordedTraces
from rootcall.servers.traces.doctor import examine
from rootcall.servers.traces.record import record
from rootcall.servers.traces.results import TraceList, TraceTree, summarise, tree_of
from rootcall.servers.traces.spans import MICROS, Trace, assemble, in_order
from rootcall.servers.traces.visibility import visible

# A search is for picking requests to open, and nobody pages through more.
MOST_LISTED = 200
_TRACE_ID = re.compile(r"(?:00-)?([0-9a-f]{8,32})(?:-[0-9a-f]{16}-[0-9a-f]{2})?")
_NOTHING = "Widen the window or drop a filter; the request may also not have been sampled."


class TraceTools:
    def __init__(self, sources: Sources[TraceBackend], packs: Library) -> None:
        self._sources, self._packs = sources, packs

    async def search_traces(
        self,
        call: Call,
        service: str | None = None,
        namespace: str | None = None,
        operation: str | None = None,
        text: Annotated[str | None, Field(description="Request id, order number or other attribute value")] = None,
        errors: bool = False,
        min_duration_ms: Annotated[float | None, Field(ge=0, le=1e9)] = None,
        start: Start = None,
        end: End = None,
        limit: Annotated[int, Field(ge=1)] = 20,
        source: str | None = None,
    ) -> Answer[TraceList]:
        """Find requests: failing ones first, then the slowest."""
        call.scope.require(service, namespace)
        window = await self._window(call, start, end, source, scan=False)
        slower = int((min_duration_ms or 0) * 1000)
        text = text.strip() if text else None
        most = min(limit, MOST_LISTED)
        query = TraceQuery(window, call.scope, most, service, namespace, operation, text, errors, slower, call.redact)
        gathered = await self._sources.gather(source, lambda backend: backend.search(query))
        found = list(gathered.results.values())
        traces = visible(in_order(trace for reply in found for trace in reply.traces), call.scope)
        ranked = sorted(traces, key=lambda trace: (not trace.failed, -trace.duration))
        more = any(reply.more for reply in found)
        answer = Answer(
            f"{'At least ' if more else ''}{len(ranked)} trace(s), {sum(trace.failed for trace in ranked)} failing.",
            TraceList(traces=[summarise(trace, query) for trace in ranked[:MOST_LISTED]]),
            gathered.source,
            window=window,
            warnings=["More traces match; narrow the search or raise limit."] if more else [],
            total=len(ranked),
            page_size=limit,
        )
        return _completed(answer, gathered, empty=not ranked)

    async def get_trace(self, call: Call, trace_id: str, source: str | None = None) -> Answer[TraceTree]:
        """One request as a tree of spans, with where it failed (origin, then propagated) or spent its time."""
        match = _TRACE_ID.fullmatch(trace_id.strip().lower())
        if not match:
            hint = "A trace id is up to 32 hex digits. For a request id or order number, use search_traces with text."
            raise InputError("That is not a trace id.", hint)
        wanted = match[1].zfill(32)
        gathered = await self._sources.gather(source, lambda backend: backend.trace(wanted))
        traces = visible(_joined([trace for found in gathered.results.values() for trace in found.traces]), call.scope)
        if not traces:
            missing = Answer(f"No trace {wanted} was found.", TraceTree(trace_id=wanted), gathered.source)
            return _completed(missing, gathered, empty=True)
        trace = traces[0]
        tree = await asyncio.to_thread(tree_of, trace, call.redact)
        warnings = []
        if hidden := len(trace.spans) - len(tree.spans):
            warnings.append(f"{hidden} span(s) are outside your scope and left out.")
        if orphans := sum(root.parent_id is not None for root in trace.roots):
            warnings.append(f"{orphans} span(s) have a parent that is not in the trace, and are shown as roots.")
        first, last = min(span.start for span in trace.spans), max(span.end for span in trace.spans)
        summary = f"{len(tree.spans)} span(s) in {duration(trace.duration / MICROS)}."
        answer = Answer(
            f"{summary} {tree.findings[0].summary}" if tree.findings else summary,
            tree,
            gathered.source,
            window=Window(start=moment_at(first / MICROS), end=moment_at(last / MICROS)),
            warnings=warnings,
        )
        return _completed(answer, gathered, empty=False)

    async def get_service_graph(
        self, call: Call, start: Start = None, end: End = None, service: str | None = None, source: str | None = None
    ) -> Answer[Topology]:
        """Who calls whom, databases and third parties included, from sampled requests."""
        call.scope.require(service)
        window = await self._window(call, start, end, source, scan=False)
        gathered = await self._sources.gather(source, lambda other: other.sample(window, call.scope, service, False))
        traces = in_order(trace for result in gathered.results.values() for trace in (*result.traces, *result.failing))
        edges = await asyncio.to_thread(lambda: edges_of(visits_of(visible(traces, call.scope))))
        edges = [edge for edge in edges if OUT_OF_SCOPE not in (edge.caller, edge.callee)]
        summary = f"{len(edges)} edge(s) in {len(traces)} trace(s)."
        return _completed(Answer(summary, Topology(edges=edges), gathered.source, window=window), gathered, not edges)

    async def scan_traces(
        self,
        call: Call,
        start: Start = None,
        end: End = None,
        service: str | None = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Scan]:
        """Compare requests with the time before: where errors begin, own time, time lost between services, slow
        dependencies, repeated calls and requests that stop short."""
        call.scope.require(service, namespace)
        window = await self._window(call, start, end, source, scan=True)
        gathered = await self._sources.gather(source, lambda backend: backend.sample(window, call.scope, service, True))
        answers = {
            name: await asyncio.to_thread(self._scanned, call, name, sample, window, service, namespace)
            for name, sample in gathered.results.items()
        }
        return merge_scans(Gathered(answers, gathered.failures), call.scope)

    def _scanned(
        self, call: Call, source: str, sample: Sample, window: Window, service: str | None, namespace: str | None
    ) -> Answer[Scan]:
        query = TraceQuery(window, call.scope, 0, service, namespace)
        traces, failing = (
            visible(list(filter(query.selects, part)), call.scope) for part in (sample.traces, sample.failing)
        )
        result = scan(replace(sample, traces=traces, failing=failing), window, source, call.redact, self._packs)
        link = self._sources.by_name[source].trace_link
        findings = [
            finding.but(link=link(finding.trace_ids[0])) if finding.trace_ids else finding
            for finding in result.findings
        ]
        inside = sum(trace.time >= window.start.timestamp() for trace in traces)
        summary = f"{len(findings)} finding(s) in {inside} trace(s), with {len(traces) - inside} before the window."
        warnings = []
        if inside and result.coverage[0].baseline is None:
            warnings.append("Too few traces to compare with; only errors are reported. Start the window later.")
        answer = Answer(summary, result.but(findings=findings), source, window=window, warnings=warnings)
        return _completed(answer, Gathered({source: sample}, []), empty=not inside and not findings)

    async def _window(self, call: Call, start: str | None, end: str | None, source: str | None, scan: bool) -> Window:
        defaults = [await backend.default_window(scan) for backend in self._sources.select(source).values()]
        return call.window(start, end, next(filter(None, defaults), None))


def _joined(parts: list[Trace]) -> list[Trace]:
    """A request that crosses clusters leaves a part in each one's store."""
    if len(parts) < 2:
        return parts
    return assemble(span.unlinked() for part in parts for span in part.spans)


def _completed(answer: Answer[Data], gathered: Gathered[Found] | Gathered[Sample], empty: bool) -> Answer[Data]:
    """With the status, warnings, query and link of the sources behind it."""
    replies: list[Found] = sorted(gathered.results.values(), key=lambda reply: not reply.traces)
    gaps = [*gathered.failures, *(gap for reply in replies for gap in reply.gaps)]
    notes = [note for reply in replies for note in reply.notes]
    status = status_of(not empty, gaps)
    warnings = [*gaps, *answer.warnings, *notes, *([_NOTHING] if empty else [])]
    return replace(answer, status=status, warnings=warnings, query=replies[0].query, link=replies[0].link)


def build(config: Config) -> Toolset:
    backends: dict[str, TraceBackend] = connect_all("traces", config.traces.sources, config)
    recording = Recording.of(config)
    if recording and recording.files("traces"):
        backends[SOURCE_NAME] = RecordedTraces(recording)
    sources = Sources("traces", backends)
    tools = TraceTools(sources, load_packs(config))

    return Toolset(
        "traces",
        "Traces: start with scan_traces, then open one of a finding's trace_ids with get_trace.",
        [Tool(tools.scan_traces), Tool(tools.search_traces), Tool(tools.get_trace), Tool(tools.get_service_graph)],
        doctor=partial(check_each, sources, examine),
        record=partial(record, sources) if backends else None,
        close=partial(close_all, backends.values()),
    )
