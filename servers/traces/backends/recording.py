"""The `traces/` folder of a recording."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any

import orjson

from rootcall.files.text import read_text, suffix_of
from rootcall.policy.scope import Scope
from rootcall.schema.errors import FileError
from rootcall.schema.settings import Source
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.backends import MALFORMED, Once
from rootcall.servers.kit.recording import Recording, Skipped, json_lines
from rootcall.servers.traces.backends.base import Found, Sample, TraceBackend, TraceQuery
from rootcall.servers.traces.formats.jaeger import jaeger_spans
from rootcall.servers.traces.formats.otlp import otlp_spans
from rootcall.servers.traces.formats.zipkin import zipkin_spans
from rootcall.servers.traces.spans import MICROS, Span, Trace, assemble

# `rootcall record` marks so the files of traces that it fetched for their errors, which must stay out of every rate.
FAILING_PREFIX = "failing-only-"
# What is held at once, about 700 MB; and the baseline that is kept of large files.
MAX_SPANS, _HISTORY = 600_000, timedelta(hours=1)
_LONGEST_REQUEST_S = 60
_HINT = "Trace files hold OTLP/JSON, or Jaeger's or Zipkin's JSON export; export it again."


@dataclass(frozen=True)
class _Contents:
    traces: list[Trace]
    failing: list[Trace]
    by_id: dict[str, Trace]
    warnings: list[str]


class RecordedTraces(TraceBackend):
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._contents = Once(lambda: _read_all(recording))

    async def default_window(self, scan: bool) -> Window | None:
        times = [trace.time for trace in (await self._contents.get()).by_id.values()]
        if not times:
            return self._recording.case.window
        data = Window(start=moment_at(math.floor(min(times))), end=moment_at(math.floor(max(times)) + 1))
        return self._recording.scan_window(data) if scan else data

    async def trace(self, trace_id: str) -> Found:
        contents = await self._contents.get()
        return Found([contents.by_id[trace_id]] if trace_id in contents.by_id else [], gaps=contents.warnings)

    async def search(self, query: TraceQuery) -> Found:
        contents = await self._contents.get()
        first, last = query.window.start.timestamp(), query.window.end.timestamp()
        found = [trace for trace in contents.by_id.values() if first <= trace.time <= last and query.selects(trace)]
        return Found(found, gaps=contents.warnings)

    async def sample(self, window: Window, scope: Scope, service: str | None, baseline: bool) -> Sample:
        contents = await self._contents.get()
        first, last = 0 if baseline else window.start.timestamp(), window.end.timestamp()
        query = TraceQuery(window, scope, 0, service)
        traces, failing = (
            [trace for trace in part if first <= trace.time <= last and query.selects(trace)]
            for part in (contents.traces, contents.failing)
        )
        return Sample(traces, failing=failing, gaps=contents.warnings)


def _read_all(recording: Recording) -> _Contents:
    skipped = recording.skipped("traces", MAX_SPANS, _HISTORY)
    first, last = skipped.kept[0] * MICROS, (skipped.kept[1] + _LONGEST_REQUEST_S) * MICROS
    sampled: list[Span] = []
    failing: list[Span] = []

    def read(path: Path) -> None:
        good = 0
        for line, document in _documents(path, skipped):
            try:
                spans = _spans_in(document)
            except MALFORMED as error:
                skipped.add(path, line, f"no field {error}" if isinstance(error, KeyError) else "a malformed span")
            else:
                good += 1
                spans = [span for span in spans if first <= span.start <= last]
                skipped.room -= len(spans)
                (failing if path.name.startswith(FAILING_PREFIX) else sampled).extend(spans)
        skipped.refuse_if_all(path, good, _HINT)

    skipped.read_each(recording.files("traces"), read)
    traces, extra = assemble(sampled), assemble(failing)
    return _Contents(traces, extra, {trace.id: trace for trace in (*extra, *traces)}, skipped.warnings())


def _spans_in(document: Any) -> list[Span]:
    if isinstance(document, list) or "traceId" in document:
        return zipkin_spans(document, Source())
    return (jaeger_spans if "data" in document or "spans" in document else otlp_spans)(document, Source())


def _documents(path: Path, skipped: Skipped) -> Iterator[tuple[int, Any]]:
    if suffix_of(path) == ".json":
        text = read_text(path)
        try:
            whole = orjson.loads(text)
        except orjson.JSONDecodeError as error:
            # The collector's file exporter writes lines whatever the file is called.
            if not text.partition("\n")[0].rstrip().endswith("}"):
                raise FileError(path, f"not valid JSON ({error.msg}).", _HINT, error.lineno) from None
        else:
            yield from ((1, document) for document in (whole if isinstance(whole, list) else [whole]))
            return
    yield from json_lines(path, skipped)
