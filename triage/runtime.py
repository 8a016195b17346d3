"""What happened on the alert's own date: each occurrence of the code, and for some the whole request."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from rootcall.host.evidence import Cited, times_of
from rootcall.schema.base import Model
from rootcall.schema.envelope import JsonObject
from rootcall.schema.triage import CodeAlert
from rootcall.schema.window import Moment, Window
from rootcall.triage.causes import Quote
from rootcall.triage.mentions import reports
from rootcall.triage.search import Search, day_arguments
from rootcall.triage.telemetry import Line, Span, quote_of, shape_of

# All that the logs server hands out for one search.
MAX_LINES = 1000
# How many requests are read in full: those picked from log lines, as varied as possible, and from traces.
MAX_LOGGED = 6
MAX_TRACED = 2
# Without a trace id, the line that says why is written at the same moment as the one with the code.
_SAME_MOMENT = timedelta(milliseconds=100)
_TRACE_ID = re.compile(r"[0-9a-fA-F]{8,32}")


class _Listed(Model):
    trace_id: str
    start: Moment


@dataclass
class Occurrence:
    """One request that ended with the code, standing for `weight` like it."""

    line: Cited[Line] | None
    onset: datetime  # of the first like it
    weight: float = 1
    spans: list[Cited[Span]] = field(default_factory=list)
    around: list[Cited[Line]] = field(default_factory=list)  # the request's other lines, of any service

    @property
    def trace_id(self) -> str | None:
        return self.line.item.trace_id if self.line else None

    @property
    def lines(self) -> list[Cited[Line]]:
        return [*filter(None, [self.line]), *self.around]


@dataclass(frozen=True)
class Runtime:
    lines: list[Cited[Line]]
    occurrences: list[Occurrence]
    logged_as: str | None = None  # the code, or the name or message that the lines have in its place

    @property
    def sample(self) -> list[Cited[Line]]:
        """The line with the code, of each occurrence that has one."""
        return [occurrence.line for occurrence in self.occurrences if occurrence.line]

    @property
    def quotes(self) -> list[Quote]:
        return [quote for one in self.occurrences for quote in (*map(quote_of, one.lines), *map(quote_of, one.spans))]

    @property
    def onset(self) -> datetime | None:
        return min((occurrence.onset for occurrence in self.occurrences), default=None)


async def runtime_of(alert: CodeAlert, service: str, other_names: Sequence[str], search: Search) -> Runtime:
    """`other_names` are the code's constant and message, for a service that does not log the code itself."""
    day = day_arguments(alert.day)
    for name in [alert.code, *other_names]:
        hits = await search.ask("logs", "search_logs", "runtime", service=service, text=name, limit=MAX_LINES, **day)
        if lines := [cited for cited in Line.all_in(hits) if reports(name, cited.item.message, cited.item.labels)]:
            break
    groups = _grouped(lines)
    # The lines of a group are spread over the day, and rare groups get their turn before a common one's second.
    turns = [(at, group) for at in (0, 5, 3, 1, 4, 2) for group in groups[:MAX_LOGGED]]
    picked = (group[at * len(group) // MAX_LOGGED] for at, group in turns)
    chosen = list(dict.fromkeys((cited.evidence, cited.pointer) for cited in picked))[:MAX_LOGGED]
    occurrences, opened = [], []
    for group in groups:
        sample = [cited for cited in group if (cited.evidence, cited.pointer) in chosen]
        found = [Occurrence(line, group[0].item.time, len(group) / max(len(sample), 1)) for line in sample or group[:1]]
        occurrences += found
        opened += found if sample else []

    traces = await search.ask("traces", "search_traces", "runtime", service=service, text=alert.code, **day)
    for occurrence in opened:
        await _open(occurrence, occurrence.trace_id, day, not traces.first.error, search)
    _drop_bystanders([occurrence for occurrence in opened if not occurrence.trace_id])

    seen = {occurrence.trace_id for occurrence in opened}
    listed = traces.parsed("traces", _Listed)
    for trace in [summary for summary in listed if summary.trace_id not in seen][: MAX_TRACED if lines else MAX_LOGGED]:
        traced = Occurrence(None, min(summary.start for summary in listed))
        await _open(traced, trace.trace_id, day, True, search)
        if any(reports(alert.code, cited.item.exception or "", cited.item.attributes) for cited in traced.spans):
            traced.line = next((cited for cited in lines if cited.item.trace_id == trace.trace_id), None)
            occurrences.append(traced)
    return Runtime(lines, occurrences, name if lines else None)


def _grouped(lines: Sequence[Cited[Line]]) -> list[list[Cited[Line]]]:
    """Lines that differ only in their numbers and ids, the commonest first, each group in order of time."""
    groups = defaultdict(list)
    for cited in sorted(lines, key=lambda found: found.item.time):
        groups[shape_of(cited.item)].append(cited)
    return sorted(groups.values(), key=len, reverse=True)


async def _open(
    occurrence: Occurrence, trace_id: str | None, day: JsonObject, has_traces: bool, search: Search
) -> None:
    own = occurrence.line.item if occurrence.line else None
    if trace_id and has_traces and _TRACE_ID.fullmatch(trace_id):
        tree = await search.ask("traces", "get_trace", "request", trace_id=trace_id)
        occurrence.spans = list(tree.items("spans", Span))
    if trace_id:
        found = await search.ask("logs", "search_logs", "request", text=trace_id, **day)
    else:
        assert own
        moment = times_of(Window(start=own.time - _SAME_MOMENT, end=own.time + _SAME_MOMENT))
        found = await search.ask("logs", "search_logs", "request", level="warn", **moment)
    occurrence.around = [
        cited
        for cited in Line.all_in(found)
        if (trace_id or not cited.item.trace_id)
        and not (own and (cited.item.time, cited.item.message) == (own.time, own.message))
    ]


def _drop_bystanders(untraced: Sequence[Occurrence]) -> None:
    """A busy system logs much else in the same moment. Only what comes with the code again and again belongs to it."""
    recurring = Counter(shape for request in untraced for shape in {shape_of(line.item) for line in request.around})
    for request in untraced:
        request.around = [line for line in request.around if recurring[shape_of(line.item)] >= min(2, len(untraced))]
