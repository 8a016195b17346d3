"""Zipkin's JSON, version 2: the replies of its API, and what its page downloads."""

from typing import Any

from rootcall.schema.settings import Source
from rootcall.servers.traces.formats.conventions import KINDS, checked_times, hex_id, shows_failure
from rootcall.servers.traces.spans import Span, process_of


def zipkin_spans(document: Any, source: Source) -> list[Span]:
    """One span, or a trace's list of them. Raises one of `MALFORMED`."""
    return [_span(raw, source) for raw in (document if isinstance(document, list) else [document])]


def _span(raw: Any, source: Source) -> Span:
    tags = {str(key): str(value) for key, value in (raw.get("tags") or {}).items()}
    if callee := (raw.get("remoteEndpoint") or {}).get("serviceName"):
        tags.setdefault("peer.service", str(callee))
    start, duration = checked_times(int(raw["timestamp"]), int(raw["timestamp"]) + int(raw.get("duration", 0)))
    error = tags.pop("error", None)
    return Span(
        hex_id(raw["traceId"], 32),
        hex_id(raw["id"], 16),
        hex_id(raw["parentId"], 16) if raw.get("parentId") else None,
        str(raw.get("name") or ""),
        start,
        duration,
        process_of({"service.name": str(raw["localEndpoint"]["serviceName"])}, source),
        KINDS.get(str(raw.get("kind")).lower()),
        error not in (None, "false") or shows_failure(tags),
        None if error in ("", "true", "false") else error,
        tags,
    )
