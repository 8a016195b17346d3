"""Alibaba Cloud's ARMS. A search gives the ids of traces, whose spans are then fetched a few traces at a time."""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import orjson

from rootcall.policy.http_client import Reply
from rootcall.policy.scope import Scope
from rootcall.schema.config.root import Config
from rootcall.schema.config.traces import ArmsSource
from rootcall.schema.window import Window
from rootcall.servers.kit.alibaba import AlibabaApi
from rootcall.servers.traces.backends.base import Found, TraceQuery
from rootcall.servers.traces.backends.live import LiveTraces
from rootcall.servers.traces.formats.arms import arms_spans
from rootcall.servers.traces.spans import Span, assemble

# The API's own limits.
_HITS_PER_PAGE, _TRACES_PER_REQUEST, _SPANS_PER_PAGE = 100, 9, 1000
_MOST_PAGES = 10
# Spans are looked up by time as well as by id, and a trace may begin before the window or end after it.
_MARGIN = timedelta(minutes=10)
_RETENTION = timedelta(days=30)
_PERMISSIONS = "arms:ListTraceApps, arms:SearchTracesByPage and arms:GetMultipleTrace"
_UNMARKED = (
    "ARMS counts as failed some traces in which no span has an error tag or a 5xx status. They read as successes."
)


class Arms(LiveTraces):
    system = "ARMS"
    source: ArmsSource
    http: AlibabaApi

    def __init__(self, name: str, source: ArmsSource, config: Config) -> None:
        self.source, self.http = source, AlibabaApi(source, "alibabacloud_arms20190808", _PERMISSIONS)

    async def _call(self, method: str, request: str, asked: dict[str, Any], cache: bool = True) -> Reply:
        asked = {"RegionId": self.source.region, **asked}
        return await self.http.call(
            (request, orjson.dumps(asked)) if cache else None,
            lambda arms, models: getattr(arms, method)(getattr(models, request)().from_map(asked)),
        )

    async def probe(self) -> Reply:
        return await self._call("list_trace_apps_async", "ListTraceAppsRequest", {}, cache=False)

    async def services(self, scope: Scope) -> Sequence[str | None]:
        reply = await self._call("list_trace_apps_async", "ListTraceAppsRequest", {})
        listed = await self.decoded(reply, _applications)
        names = sorted({*listed, *self.source.services})
        return [name for name in names if scope.services.permits(name)] if names else [None]

    async def find(self, query: TraceQuery) -> Found:
        conditions = {
            "ServiceName": query.service,
            "OperationName": query.operation,
            "IsError": query.errors,
            "MinDuration": query.min_duration // 1000,
            "Tags": query.attribute and query.text and [{"Key": query.attribute, "Value": query.text}],
        }
        asked: dict[str, Any] = _times(query.window) | {name: value for name, value in conditions.items() if value}
        # A hit is a span, so one trace may come many times.
        ids: dict[str, None] = {}
        for page in range(1, _MOST_PAGES + 1):
            paging = {"Reverse": True, "PageNumber": page, "PageSize": _HITS_PER_PAGE}
            reply = await self._call("search_traces_by_page_async", "SearchTracesByPageRequest", asked | paging)
            hits = await self.decoded(reply, _hits)
            ids |= dict.fromkeys(hits)
            if len(hits) < _HITS_PER_PAGE or len(ids) >= query.limit:
                break
        around = Window(start=query.window.start - _MARGIN, end=query.window.end + _MARGIN)
        wanted = list(ids)[: query.limit]
        found = await self._traces(wanted, around)
        gaps = list(found.gaps)
        if len(found.traces) < len(wanted):
            gaps.append("ARMS did not return every trace that it had found.")
        if query.errors and not all(trace.failed for trace in found.traces):
            gaps.append(_UNMARKED)
        more = len(ids) > query.limit or len(hits) == _HITS_PER_PAGE
        return Found(found.traces, more, gaps, query=f"SearchTracesByPage {orjson.dumps(asked).decode()}")

    async def trace(self, trace_id: str) -> Found:
        now = datetime.now(UTC)
        # An id of its own agent has 30 digits, and comes here padded to 32.
        spellings = list(dict.fromkeys([trace_id, trace_id.removeprefix("00")]))
        found = await self._traces(spellings, Window(start=now - _RETENTION, end=now))
        return replace(found, query=f"GetMultipleTrace {trace_id}")

    async def _traces(self, ids: Sequence[str], window: Window) -> Found:
        spans: list[Span] = []
        gaps = []
        for first in range(0, len(ids), _TRACES_PER_REQUEST):
            batch = ids[first : first + _TRACES_PER_REQUEST]
            for page in range(1, _MOST_PAGES + 1):
                asked = {"TraceIDs": batch, "PageSize": _SPANS_PER_PAGE, **_times(window), "PageNumber": page}
                reply = await self._call("get_multiple_trace_async", "GetMultipleTraceRequest", asked)
                read = await self.decoded(reply, partial(_spans, self.source))
                spans += read
                if len(read) < _SPANS_PER_PAGE:
                    break
            else:
                gaps = [f"Some traces have more than {_MOST_PAGES * _SPANS_PER_PAGE:,} spans, and were cut."]
        return Found(await asyncio.to_thread(assemble, spans), gaps=gaps)


def _times(window: Window) -> dict[str, Any]:
    return {
        "StartTime": math.floor(window.start.timestamp() * 1000),
        "EndTime": math.ceil(window.end.timestamp() * 1000),
    }


def _applications(document: Any) -> list[str]:
    # RETCODE is a web page that is monitored in the browser.
    return [str(app["AppName"]) for app in _listed(document, "TraceApps") if app.get("Type") != "RETCODE"]


def _hits(document: Any) -> list[str]:
    return [str(hit["TraceID"]) for hit in document["PageBean"].get("TraceInfos") or ()]


def _spans(source: ArmsSource, document: Any) -> list[Span]:
    traces = _listed(document, "MultiCallChainInfos")
    return [span for trace in traces for span in arms_spans(trace["TraceID"], trace.get("Spans") or [], source)]


def _listed(document: Any, key: str) -> list[Any]:
    """An empty list may be left out, but every reply has its request's id."""
    return list(document.get(key) or ()) if "RequestId" in document else list(document[key])


connect = Arms
