"""A live store of traces, searched and sampled within a budget.

Stores return the first traces that they come across, so one query would show one moment. A sample is therefore
taken slice by slice of time, and by the service where requests enter, never by how they went.
"""

import asyncio
import itertools
import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from rootcall.policy.http_client import Reply
from rootcall.policy.scope import Scope
from rootcall.schema.config.traces import TraceSource
from rootcall.schema.window import Window
from rootcall.servers.kit.backends import if_malformed
from rootcall.servers.kit.checks import clock_checks
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.toolset import Check
from rootcall.servers.traces.backends.base import Found, Sample, TraceBackend, TraceQuery
from rootcall.servers.traces.backends.session import MOST_QUERIES, Result, Session, traces_in
from rootcall.servers.traces.spans import Trace, in_order

# Twelve slices place an onset within a minute or so of a usual window; the baseline needs only to be varied.
_WINDOW_SLICES, _BASELINE_SLICES = 12, 6
# Traces per service to learn where requests enter.
_PROBE = 5
_SMALLEST_RATE = 1e-6


class LiveTraces(TraceBackend):
    system: str  # as its users call it
    source: TraceSource
    http: HttpBackend
    delay = timedelta(0)  # until a trace can be searched for

    @abstractmethod
    async def probe(self) -> Reply:
        """An uncached request that only this kind of system answers."""

    async def services(self, scope: Scope) -> Sequence[str | None]:
        """What to name as `service` to cover the scope. `[None]` when one query can span all services."""
        return [None]

    def split(self, query: TraceQuery) -> Sequence[TraceQuery]:
        """In most stores the tags of one query must all match, so each attribute that may hold the text takes one."""
        return [replace(query, attribute=key) for key in self.source.search_attributes] if query.text else [query]

    @abstractmethod
    async def find(self, query: TraceQuery) -> Found:
        """At most `limit` whole traces. They may meet only some of the conditions."""

    async def decoded(self, reply: Reply, read: Callable[[Any], Result]) -> Result:
        """Off the event loop, since a reply can hold megabytes of spans."""
        hint = f"Check that the URL is that of {self.system}'s query API, with its prefix."
        with if_malformed(f"The reply is JSON, but not what {self.system} sends.", hint):
            return await asyncio.to_thread(lambda: read(reply.json()))

    async def ping(self, name: str) -> list[Check]:
        reply = await self.probe()
        return [Check(name, "url", "ok", f"{self.source.url} answers."), *clock_checks(name, reply.clock)]

    async def close(self) -> None:
        await self.http.close()

    def _searchable(self, window: Window) -> Window | None:
        if not self.delay:
            return window
        end = min(window.end, datetime.now(UTC) - self.delay)
        return Window(start=window.start, end=end) if end > window.start else None

    @property
    def _too_new(self) -> list[str]:
        return [f"The store cannot search its newest {self.delay.total_seconds():g} s. Look further back."]

    async def search(self, query: TraceQuery) -> Found:
        if (window := self._searchable(query.window)) is None:
            return Found([], gaps=self._too_new)
        query = replace(query, window=window)
        services = [query.service] if query.service else await self.services(query.scope)
        queries = [part for service in services for part in self.split(replace(query, service=service))]
        # Services share their traces, so a few from each add up to the limit.
        limit = query.limit if query.text else min(query.limit, max(_PROBE, 4 * query.limit // max(len(services), 1)))
        session = Session(self.find, self.source)
        found = list((await session.find([replace(query, limit=limit) for query in queries])).values())
        traces = [trace for trace in in_order(traces_in(found)) if query.selects(trace)]
        notes = []
        if query.text and not traces:
            keys = ", ".join(self.source.search_attributes)
            notes.append(f"Only whole values of {keys} were searched; add others to the source's search_attributes.")
            # The store may have matched a secret, and the answer must not differ from that for a wrong guess.
            found = [replace(other, traces=[], more=False) for other in found]
        shown = _clearest(found)
        return Found(traces, any(other.more for other in found), session.gaps, notes, shown.query, shown.link)

    async def sample(self, window: Window, scope: Scope, service: str | None, baseline: bool) -> Sample:
        session = Session(self.find, self.source)
        if (searchable := self._searchable(window)) is None:
            return Sample([], gaps=self._too_new)
        window = searchable
        periods = [window, window.before(self.source.baseline)] if baseline else [window]
        whole = TraceQuery(Window(start=periods[-1].start, end=window.end), scope, _PROBE)
        services = [service] if service else await self.services(scope)
        entries = services
        if len(services) > 1:
            probes = await session.find([replace(whole, service=name) for name in services])
            entries = sorted({entry for trace in traces_in(probes.values()) if (entry := _entry(trace, services))})
        thinning = math.ceil(len(entries) * (_WINDOW_SLICES + _BASELINE_SLICES) / MOST_QUERIES) or 1
        slices = [
            TraceQuery(piece, scope, 0, entry)
            for period, count in zip(periods, (_WINDOW_SLICES, _BASELINE_SLICES), strict=False)
            for piece in _sliced(period, max(1, count // thinning))
            for entry in entries
        ]
        found = await session.within_budget(slices)
        traces = in_order(
            trace
            for query, other in found.items()
            for trace in other.traces
            # Found through a service further in, a request would count more the further it got.
            if trace.time <= window.end.timestamp() and _entry(trace, entries) in (query.service, None)
        )
        sampled = any(other.more for other in found.values())
        failing = await session.failing(periods, scope, services) if sampled and baseline else []
        known = {trace.id for trace in traces}
        shown = _clearest(list(found.values()))
        failing = [trace for trace in failing if trace.id not in known]
        return Sample(traces, gaps=session.gaps, query=shown.query, link=shown.link, failing=failing, rate=_rate(found))


def _clearest(found: Sequence[Found]) -> Found:
    """The one of many queries to show as evidence."""
    return max(found, key=lambda found: len(found.traces), default=Found([]))


def _entry(trace: Trace, services: Sequence[str | None]) -> str | None:
    return next((name for span in trace.spans if (name := span.process.entity.name) in services), None)


def _sliced(window: Window, count: int) -> list[Window]:
    edges = [window.start + window.length * index / count for index in range(count + 1)]
    return [Window(start=first, end=last) for first, last in itertools.pairwise(edges)]


def _rate(found: dict[TraceQuery, Found]) -> float:
    """An estimate: a full slice is taken to be as busy throughout as in the stretch that its traces came from."""
    read = existing = 0.0
    for query, other in found.items():
        times = [trace.time for trace in other.traces]
        read += len(times)
        covered = (max(times) - min(times)) / (query.window.length.total_seconds() or 1) if other.more and times else 1
        existing += len(times) / min(1.0, covered or 1.0)
    return max(_SMALLEST_RATE, float(f"{read / existing:.2g}")) if existing else 1.0
