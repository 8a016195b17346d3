"""Jaeger's JSON: the replies of its query service, and what its page downloads."""

from typing import Any

import orjson

from rootcall.schema.settings import Source
from rootcall.servers.traces.formats.conventions import (
    KINDS,
    OF_THE_PROCESS,
    checked_times,
    exception_text,
    hex_id,
    shows_failure,
)
from rootcall.servers.traces.spans import Attributes, Span, first_of, process_of

# Jaeger's own bookkeeping, and what a Span holds in fields of its own.
_NOT_ATTRIBUTES = ("internal.span.format", "span.kind", "otel.status_description")


def jaeger_spans(document: Any, source: Source) -> list[Span]:
    """`{"data": [trace, …]}` or one trace. Raises one of `MALFORMED`."""
    found = []
    for trace in [document] if "spans" in document else document["data"] or ():
        described = {key: _described(raw) for key, raw in (trace.get("processes") or {}).items()}
        for raw in trace["spans"]:
            process = _described(raw["process"]) if raw.get("process") else described[raw["processID"]]
            found.append(_span(raw, process, source))
    return found


def _span(raw: Any, described: Attributes, source: Source) -> Span:
    tags = _tags(raw.get("tags"))
    own = {key: tags.pop(key) for key in list(tags) if key.startswith(OF_THE_PROCESS) and key not in described}
    kind = KINDS.get(tags.get("span.kind", ""))
    events = (_tags(log.get("fields")) for log in raw.get("logs") or ())
    exception = exception_text(events, first_of(tags, "otel.status_description", "error.message"))
    failed = shows_failure(tags) and tags.get("otel.status_code") != "OK"
    for key in _NOT_ATTRIBUTES:
        tags.pop(key, None)
    start, duration = checked_times(int(raw["startTime"]), int(raw["startTime"]) + int(raw["duration"]))
    # A link to another trace is a reference too, and a span that follows from another has no better parent.
    references = sorted(
        (reference for reference in raw.get("references") or () if reference["traceID"] == raw["traceID"]),
        key=lambda item: item["refType"] != "CHILD_OF",
    )
    return Span(
        hex_id(raw["traceID"], 32),
        hex_id(raw["spanID"], 16),
        hex_id(references[0]["spanID"], 16) if references else None,
        str(raw["operationName"]),
        start,
        duration,
        process_of({**own, **described}, source),
        kind,
        failed,
        exception,
        tags,
    )


def _described(process: Any) -> Attributes:
    return {**_tags(process.get("tags")), "service.name": str(process["serviceName"])}


def _tags(tags: Any) -> dict[str, str]:
    return {
        str(tag["key"]): value if isinstance(value := tag.get("value", ""), str) else orjson.dumps(value).decode()
        for tag in tags or ()
    }
