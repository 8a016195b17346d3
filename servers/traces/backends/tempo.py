"""Grafana Tempo: a TraceQL search gives ids, and each trace is then fetched."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from rootcall.policy.http_client import Reply
from rootcall.schema.config.root import Config
from rootcall.schema.config.traces import TempoSource
from rootcall.schema.errors import BadReplyError, InputError, NotFoundError, TooLargeError
from rootcall.schema.window import Window
from rootcall.servers.kit.grafana import explore_link
from rootcall.servers.kit.http import HttpBackend, Parameters
from rootcall.servers.kit.quoting import quoted
from rootcall.servers.traces.backends.base import Found, TraceQuery
from rootcall.servers.traces.backends.live import LiveTraces
from rootcall.servers.traces.backends.session import ask_each
from rootcall.servers.traces.formats.conventions import hex_id
from rootcall.servers.traces.formats.otlp import otlp_spans
from rootcall.servers.traces.spans import Trace, assemble

_HOUR = 3600
_PARTIAL_CONTENT = 206
_PARTIAL = "Tempo could not read every block, so traces or spans may be missing. See its own log."
_OVERSIZED = "A trace was left out: it is larger than Tempo's max_bytes_per_trace or the source's max_reply_bytes."
_NAMESPACES = ("resource.k8s.namespace.name", "resource.service.namespace")
_SERVICE = "resource.service.name"


class Tempo(LiveTraces):
    system = "Tempo"
    source: TempoSource
    # Tempo 3 cuts a search off this far back, and answers one that begins later with other traces.
    delay = timedelta(seconds=30)

    def __init__(self, name: str, source: TempoSource, config: Config) -> None:
        self.source, self.http = source, HttpBackend(source)

    async def probe(self) -> Reply:
        reply = await self.http.request("GET", "/api/echo", cache=False)
        if reply.body.strip() != b"echo":
            raise BadReplyError("That is not Tempo's query API.", "Check the URL, its port and its prefix.")
        return reply

    def split(self, query: TraceQuery) -> Sequence[TraceQuery]:
        return [query]

    async def find(self, query: TraceQuery) -> Found:
        text = _traceql(query, self.source.search_attributes)
        first = math.floor(query.window.start.timestamp())
        last = max(first + 1, math.ceil(query.window.end.timestamp()))
        reply = await self.http.request(
            "GET", "/api/search", {"q": text, "start": first, "end": last, "limit": query.limit, "spss": 1}
        )
        ids, unfinished = await self.decoded(reply, _listed)
        more = len(ids) >= query.limit
        # With no range, Tempo looks for each id in every block that it has. Whole hours keep the replies cacheable.
        near = {"start": (first // _HOUR - 1) * _HOUR, "end": (last // _HOUR + 2) * _HOUR}
        fetch = partial(self._fetch, near=near)
        fetched, gaps = await ask_each(ids[: query.limit], fetch, self.source.max_concurrency)
        found = list(filter(None, fetched))
        # A search that reaches its limit stops early by design.
        if reply.status == _PARTIAL_CONTENT or (unfinished and not more):
            gaps.append(_PARTIAL)
        gaps += [gap for other in found for gap in other.gaps]
        traces = [trace for other in found for trace in other.traces]
        return Found(traces, more, gaps, query=text, link=self._link(text, query.window))

    async def trace(self, trace_id: str) -> Found:
        found = await self._fetch(trace_id)
        if not found.traces:
            await self.probe()  # a wrong prefix is a 404 too
        return replace(found, query=trace_id, link=self.trace_link(trace_id))

    async def _fetch(self, trace_id: str, near: Parameters | None = None) -> Found:
        try:
            reply = await self.http.request("GET", f"/api/traces/{trace_id}", near)
        except NotFoundError:
            return Found([])
        except (InputError, TooLargeError) as error:
            if isinstance(error, InputError) and "HTTP 422" not in error.message:
                raise
            return Found([], gaps=[_OVERSIZED])
        traces = await self.decoded(reply, self._read)
        return Found(traces, gaps=[_PARTIAL] if reply.status == _PARTIAL_CONTENT else [])

    def _read(self, document: Any) -> list[Trace]:
        return assemble(otlp_spans(document, self.source)) if document != {} else []

    def trace_link(self, trace_id: str) -> str | None:
        return self._link(trace_id, None)

    def _link(self, text: str, window: Window | None) -> str | None:
        grafana, uid = self.source.grafana_url, self.source.grafana_datasource
        return grafana and explore_link(grafana, uid, {"queryType": "traceql", "query": text}, window)


def _listed(document: Any) -> tuple[list[str], bool]:
    """The ids, which come without their leading zeros, and whether some of the search's jobs never ran."""
    if document and "traces" not in document and "metrics" not in document:
        raise ValueError("not a search result")
    metrics = document.get("metrics") or {}
    ids = [hex_id(trace["traceID"], 32) for trace in document.get("traces") or ()]
    return ids, int(metrics.get("completedJobs", 0)) < int(metrics.get("totalJobs", 0))


def _traceql(query: TraceQuery, search_attributes: Sequence[str]) -> str:
    services, namespaces = query.scope.services, query.scope.namespaces
    conditions = [
        query.service and f"{_SERVICE} = {quoted(query.service)}",
        services.allow_regex and f"{_SERVICE} =~ {_whole(services.allow_regex)}",
        services.deny_regex and f"{_SERVICE} !~ {_whole(services.deny_regex)}",
        namespaces.allow_regex and _either([f"{key} =~ {_whole(namespaces.allow_regex)}" for key in _NAMESPACES]),
        query.operation and f"name = {quoted(query.operation)}",
        query.errors and "status = error",
        query.min_duration and f"duration >= {query.min_duration}us",
        query.text and _holding(query.text, search_attributes),
    ]
    return f"{{ {' && '.join(str(condition) for condition in conditions if condition) or 'true'} }}"


def _holding(text: str, keys: Sequence[str]) -> str:
    # TraceQL is typed, and an order number is often stored as an integer.
    values = [quoted(text), text] if re.fullmatch(r"[1-9][0-9]{0,17}", text) else [quoted(text)]
    names = [key if re.fullmatch(r"[\w.]+", key) else quoted(key) for key in keys]
    return _either([f"span.{name} = {value}" for name in names for value in values])


def _either(conditions: Sequence[str]) -> str:
    return f"({' || '.join(conditions)})"


def _whole(regex: str) -> str:
    return quoted(f"^({regex})$")  # Tempo anchors by itself only from 2.7 on


connect = Tempo
