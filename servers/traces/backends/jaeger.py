"""Jaeger's query service: its older JSON API where it still has that, and else `/api/v3`.

Servers that have both may ignore tags in `/api/v3`, and then could not be searched for errors.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any
from urllib.parse import urlencode

import orjson
from pydantic.alias_generators import to_camel

from rootcall.policy.http_client import Reply
from rootcall.policy.scope import Scope
from rootcall.schema.config.root import Config
from rootcall.schema.config.traces import JaegerSource
from rootcall.schema.errors import NotFoundError
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.traces.backends.base import Found, TraceQuery
from rootcall.servers.traces.backends.live import LiveTraces
from rootcall.servers.traces.formats.jaeger import jaeger_spans
from rootcall.servers.traces.formats.otlp import otlp_spans
from rootcall.servers.traces.spans import MICROS, assemble

_ITSELF = ("jaeger", "jaeger-query", "jaeger-all-in-one")
_V3_NAMES = {
    "service": "service_name",
    "operation": "operation_name",
    "tags": "attributes",
    "minDuration": "duration_min",
    "start": "start_time_min",
    "end": "start_time_max",
    "limit": "search_depth",
}


class Jaeger(LiveTraces):
    system = "Jaeger"

    def __init__(self, name: str, source: JaegerSource, config: Config) -> None:
        self.source, self.http = source, HttpBackend(source)
        self._page = source.ui_url or source.url
        self._v3 = False

    async def probe(self) -> Reply:
        return (await self._listing(cache=False))[0]

    async def _listing(self, cache: bool = True) -> tuple[Reply, list[str]]:
        """The services. Asking for them also tells which API there is, which an upgrade may change."""

        async def ask(v3: bool) -> tuple[Reply, list[str]]:
            reply = await self.http.request("GET", "/api/v3/services" if v3 else "/api/services", cache=cache)
            names = await self.decoded(reply, _v3_names if v3 else _names)
            self._v3 = v3
            return reply, names

        v3 = self._v3
        try:
            return await ask(v3)
        except NotFoundError:
            return await ask(not v3)

    async def services(self, scope: Scope) -> Sequence[str]:
        _, names = await self._listing()
        # Jaeger traces its own queries, ours included.
        return [name for name in names if scope.services.permits(name) and name not in _ITSELF]

    async def find(self, query: TraceQuery) -> Found:
        found = await self._get("", query)
        link = f"{self._page}/search?{urlencode(_parameters(query) | {'lookback': 'custom'})}"
        return replace(found, more=len(found.traces) >= query.limit, link=link)

    async def trace(self, trace_id: str) -> Found:
        found = await self._get(f"/{trace_id}")
        return replace(found, link=self.trace_link(trace_id)) if found.traces else found

    async def _get(self, rest: str, query: TraceQuery | None = None) -> Found:
        v3 = self._v3
        path = f"/api/v3/traces{rest}" if v3 else f"/api/traces{rest}"
        parameters = (_v3_parameters if v3 else _parameters)(query) if query else {}
        shown = f"{path}?{urlencode(parameters)}" if parameters else path
        try:
            reply = await self.http.request("GET", path, parameters)
        except NotFoundError:
            await self._listing()  # a wrong prefix is a 404 too, and so is the other API
            if self._v3 and not v3:
                return await self._get(rest, query)
            if query and not v3:  # only /api/v3 answers an empty search so
                raise
            return Found([], query=shown)
        return replace(await self.decoded(reply, self._read_v3 if v3 else self._read), query=shown)

    def trace_link(self, trace_id: str) -> str:
        return f"{self._page}/trace/{trace_id}"

    def _read(self, document: Any) -> Found:
        gaps = [f"Jaeger could not read everything: {error['msg']}" for error in document.get("errors") or ()]
        return Found(assemble(jaeger_spans(document, self.source)), gaps=gaps[:3])

    def _read_v3(self, document: Any) -> Found:
        return Found(assemble(otlp_spans(document["result"], self.source)) if document["result"] else [])


def _parameters(query: TraceQuery) -> dict[str, str | int]:
    tags = {"error": "true"} if query.errors else {}
    if query.attribute and query.text:
        tags[query.attribute] = query.text
    asked = {
        "service": query.service,
        "operation": query.operation,
        "tags": orjson.dumps(tags).decode() if tags else None,
        "minDuration": f"{query.min_duration}us" if query.min_duration else None,
        "start": round(query.window.start.timestamp() * MICROS),
        "end": round(query.window.end.timestamp() * MICROS),
        "limit": query.limit,
    }
    return {name: value for name, value in asked.items() if value is not None}


def _v3_parameters(query: TraceQuery) -> dict[str, str | int]:
    """Each under its old and its new spelling, since a server passes over the one that it does not know."""
    edges = {"start": query.window.start, "end": query.window.end}
    asked = _parameters(query) | {key: f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}" for key, time in edges.items()}
    return {f"query.{spell(_V3_NAMES[key])}": value for key, value in asked.items() for spell in (to_camel, str)}


def _v3_names(document: Any) -> list[str]:
    return sorted(map(str, document["services"] or ())) if document != {} else []


def _names(document: Any) -> list[str]:
    return sorted(map(str, document["data"] or ()))


connect = Jaeger
