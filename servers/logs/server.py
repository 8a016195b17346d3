"""The logs server's tools."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from pydantic import Field

from rootcall.packs.loading import load_packs
from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError
from rootcall.schema.finding import Scan
from rootcall.schema.logs import LineCounts
from rootcall.schema.settings import Source
from rootcall.schema.window import Window
from rootcall.servers.kit.backends import connect_all
from rootcall.servers.kit.checks import check_each
from rootcall.servers.kit.loglines import LEVELS, Level, level_named
from rootcall.servers.kit.recording import SOURCE_NAME, Recording
from rootcall.servers.kit.sources import Data, Gathered, Result, Sources, close_all, merge_scans, status_of
from rootcall.servers.kit.toolset import End, Redact, Start, Toolset
from rootcall.servers.logs.backends.base import Counted, Fetched, FieldList, LogBackend, Query
from rootcall.servers.logs.backends.files import FileLogs, recorded_files
from rootcall.servers.logs.doctor import examine
from rootcall.servers.logs.parsing.reader import Reader
from rootcall.servers.logs.record import record
from rootcall.servers.logs.results import (
    MAX_SAMPLES,
    Fields,
    Lines,
    LogField,
    LogService,
    Templates,
    count_lines,
    rank_lines,
    rank_templates,
)
from rootcall.servers.logs.sampling import Sample, take_sample
from rootcall.servers.logs.scan import Scanner
from rootcall.servers.logs.visibility import visible_hits, visible_sample

# More than anyone reads; past it, templates or a narrower search serve better.
MAX_LINES = 1000
_NOTHING = "Widen the window or drop a filter; list_log_fields shows which services have logs."

LeastLevel = Annotated[str | None, Field(description="Lowest level, e.g. error")]


@dataclass(frozen=True)
class LogTools:
    sources: Sources[LogBackend]
    recording: Recording | None
    scanner: Scanner

    async def search_logs(
        self,
        call: Call,
        service: str | None = None,
        text: str | None = None,
        start: Start = None,
        end: End = None,
        limit: Annotated[int, Field(ge=1)] = 50,
        level: LeastLevel = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Lines]:
        """Find log lines: errors first, then newest first. `text` is a literal phrase, trace id, request id or
        order number."""
        query = await self._query(call, source, start, end, service, namespace, text, level)
        found = await self.sources.gather(source, partial(_visible_search, query=query, redact=call.redact))
        lines = [line for fetched, _ in found.results.values() for line in fetched.lines]
        total = sum(count for _, count in found.results.values())
        data = await asyncio.to_thread(rank_lines, lines, MAX_LINES, call.redact)
        gaps = [gap for fetched, _ in found.results.values() for gap in fetched.gaps]
        answer = self._answer(f"{total:,} log line(s) match.", data, total, query, found, gaps)
        if total > len(data.lines):
            note = f"Only {len(data.lines):,} can be paged through. Narrow the search, or use group_logs."
            answer = replace(answer, warnings=[*answer.warnings, note])
        return replace(answer, total=total, page_size=limit)

    async def group_logs(
        self,
        call: Call,
        service: str | None = None,
        text: str | None = None,
        start: Start = None,
        end: End = None,
        limit: Annotated[int, Field(ge=1)] = 20,
        samples: Annotated[int, Field(ge=0, le=MAX_SAMPLES)] = 2,
        labels: bool = False,
        level: LeastLevel = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Templates]:
        """Group matching log lines into templates with counts and sample lines, errors first."""
        query = await self._query(call, source, start, end, service, namespace, text, level)
        taken, seen, gaps = await self._sample(call, source, query)
        data, total = await asyncio.to_thread(rank_templates, seen, samples, labels, call.redact)
        answer = self._answer(f"{total:,} log template(s).", data, total, query, taken, gaps)
        return replace(answer, total=total, page_size=limit)

    async def count_logs(
        self,
        call: Call,
        service: str | None = None,
        text: str | None = None,
        start: Start = None,
        end: End = None,
        level: LeastLevel = None,
        namespace: str | None = None,
        by_route: bool = False,
        source: str | None = None,
    ) -> Answer[LineCounts]:
        """Count matching log lines by service, instance, level and HTTP status. A `text` that begins with / is
        the start of a path."""
        query = await self._query(call, source, start, end, service, namespace, text, level)
        taken, seen, gaps = await self._sample(call, source, query)
        data = await asyncio.to_thread(count_lines, seen, query.text, by_route, call.redact)
        total = sum(row.count for row in data.counts)
        return self._answer(f"{total:,} log line(s) match.", data, total, query, taken, gaps)

    async def list_log_fields(
        self, call: Call, start: Start = None, end: End = None, source: str | None = None
    ) -> Answer[Fields]:
        """List the logs' field names, and the services that wrote lines."""
        query = await self._query(call, source, start, end)

        async def describe(backend: LogBackend) -> tuple[FieldList, Counted]:
            return await backend.fields(query), await backend.count(query)

        found = await self.sources.gather(source, describe)
        fields: dict[str, LogField] = {}
        counts: Counter[str] = Counter()
        for listed, counted in found.results.values():
            roles = {name: role for role, names in listed.roles.items() for name in names}
            fields |= {name: LogField(name=name, type=of, role=roles.get(name)) for name, of in listed.types.items()}
            counts.update(counted.by_service)
        data = Fields(
            fields=sorted(fields.values(), key=lambda field: (field.role is None, field.name)),
            services=[LogService(service=name, lines=counts[name]) for name in sorted(counts)],
        )
        gaps = [gap for _, counted in found.results.values() for gap in counted.gaps]
        return self._answer(f"{len(fields)} field(s), {len(counts)} service(s).", data, len(fields), query, found, gaps)

    async def scan_logs(
        self,
        call: Call,
        start: Start = None,
        end: End = None,
        service: str | None = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Scan]:
        """Compare a window's logs with the time before: new or surging errors, failing dependencies, and
        requests that stop short or take another branch. Strongest finding first."""
        call.scope.require(service=service, namespace=namespace)
        extent = await self._extent(source)
        default = self.recording.scan_window(extent) if self.recording and extent else None
        query = Query(call.window(start, end, default), call.scope, namespace=namespace)
        scan = partial(self.scanner.scan, query=query, service=service, redact=call.redact)
        return merge_scans(await self.sources.gather(source, scan), call.scope)

    async def _sample(
        self, call: Call, source: str | None, query: Query
    ) -> tuple[Gathered[Sample], Iterable[Sample], list[str]]:
        """What each source gave, the part of it that the caller may see, and the gaps."""
        taken = await self.sources.gather(source, lambda backend: take_sample(backend, query))
        samples = taken.results.values()
        # Lazy, so that it too is worked out in the thread that reads it.
        seen = (visible_sample(sample, query.text, call.redact) for sample in samples)
        return taken, seen, [gap for sample in samples for gap in sample.gaps]

    async def _extent(self, source: str | None) -> Window | None:
        recorded = self.sources.select(source).get(SOURCE_NAME)
        return await recorded.extent() if recorded else None

    async def _query(
        self,
        call: Call,
        source: str | None,
        start: str | None,
        end: str | None,
        service: str | None = None,
        namespace: str | None = None,
        text: str | None = None,
        level: str | None = None,
    ) -> Query:
        call.scope.require(service=service, namespace=namespace)
        least = level_named(level) if level else None
        if level and least is None:
            raise InputError(f"{level[:40]!r} is not a level.", f"Use one of: {', '.join(LEVELS)}.")
        window = call.window(start, end, await self._extent(source))
        services = (service,) if service else ()
        return Query(window, call.scope, services, namespace=namespace, text=text and text.strip(), level=least)

    def _answer(
        self, summary: str, data: Data, count: int, query: Query, asked: Gathered[Result], gaps: Iterable[str]
    ) -> Answer[Data]:
        warnings = [*asked.failures, *dict.fromkeys(gaps)]
        reference = self.sources.by_name[next(iter(asked.results))].reference(query)
        return Answer(
            summary=f"At least {summary}" if warnings else summary,
            data=data,
            source=asked.source,
            status=status_of(count, warnings),
            window=query.window,
            query=reference.query,
            link=reference.link,
            warnings=warnings or ([] if count else [_NOTHING]),
        )


async def _visible_search(backend: LogBackend, query: Query, redact: Redact) -> tuple[Fetched, int]:
    fetched, total = await _search(backend, query)
    lines = await asyncio.to_thread(visible_hits, fetched.lines, query.text, redact)
    if len(lines) == len(fetched.lines):
        return fetched, total
    # The store's count includes the dropped lines. With none left, even saying that there are more would tell.
    gaps = ["Only the lines that were read are counted. Narrow the search."] if lines and fetched.more else []
    return Fetched(lines, bool(gaps), [*fetched.gaps, *gaps]), len(lines)


async def _search(backend: LogBackend, query: Query) -> tuple[Fetched, int]:
    """The lines to show and how many match. When not all fit, the gravest are fetched on their own."""
    fetched = await backend.fetch(query, MAX_LINES)
    if not fetched.more:
        return fetched, len(fetched.lines)
    counted = await backend.count(query)
    lines, gaps = fetched.lines, [*fetched.gaps, *counted.gaps]
    grave: tuple[Level, ...] = ("error", "fatal")
    for level in grave:
        if fetched.more and level != query.level and (not query.level or level in query.levels):
            graver = replace(query, level=level)
            fetched = await backend.fetch(graver, MAX_LINES)
            lines = [line for line in lines if line.level not in graver.levels] + fetched.lines
            gaps += fetched.gaps
    return Fetched(lines, True, gaps), max(counted.total, len(lines))


def build(config: Config) -> Toolset:
    backends: dict[str, LogBackend] = {}
    recording = Recording.of(config)
    packs = load_packs(config)
    if recording and recording.files("logs"):
        reader = Reader.of(config.logs.recording_fields, config)
        listing = partial(recorded_files, recording)
        backends[SOURCE_NAME] = FileLogs(SOURCE_NAME, Source(), listing, reader, config, recording)
    backends |= connect_all("logs", config.logs.sources, config)
    sources = Sources("logs", backends)
    tools = LogTools(sources, recording, Scanner(packs))

    return Toolset(
        name="logs",
        instructions="Logs: start with scan_logs, then group_logs; search_logs reads single lines.",
        tools=[
            Tool(tools.scan_logs),
            Tool(tools.search_logs),
            Tool(tools.group_logs),
            Tool(tools.count_logs),
            Tool(tools.list_log_fields),
        ],
        doctor=partial(check_each, sources, examine),
        record=partial(record, sources),
        close=partial(close_all, backends.values()),
    )
