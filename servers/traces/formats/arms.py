"""The spans that ARMS returns. They are Jaeger's with other names, and with times in milliseconds."""

import hashlib
import re
from typing import Any

from rootcall.schema.settings import Source
from rootcall.servers.traces.formats.conventions import OF_THE_PROCESS
from rootcall.servers.traces.formats.jaeger import jaeger_spans
from rootcall.servers.traces.spans import Span

# ARMS's own agent tells a span's kind, and the database that it calls, by RpcType.
_KINDS = {
    **dict.fromkeys((0, 2, 8, 12, 18), "server"),
    **dict.fromkeys((1, 4, 5, 7, 11, 19, 25, 60, 62, 63, 70), "client"),
    **dict.fromkeys((3, 13), "producer"),
    **dict.fromkeys((252, 254), "consumer"),
}
_SYSTEMS = {60: "mysql", 62: "oracle", 63: "postgresql", 70: "redis"}
_RENAMED = {"http.status.code": "http.status_code", "kind": "span.kind"}


def arms_spans(trace_id: str, written: list[Any], source: Source) -> list[Span]:
    """Raises one of `MALFORMED`."""
    spans = jaeger_spans({"spans": [_as_jaeger(trace_id, span) for span in written]}, source)
    for span in spans:
        span.trace_id = trace_id.lower()  # its agent's have 30 digits, and logs hold them so
    return spans


def _as_jaeger(trace_id: str, span: Any) -> dict[str, Any]:
    kind = span.get("RpcType")
    implied = {"span.kind": _KINDS.get(kind), "db.system": _SYSTEMS.get(kind)}
    tags = {key: value for key, value in implied.items() if value} | _tags(span)
    process = {"service.instance.id": span.get("ServiceIp") or ""}
    process |= {key: tags.pop(key) for key in list(tags) if key.startswith(OF_THE_PROCESS)}
    # Older agents have only RpcId, in which 0.1.2 is a child of 0.1.
    own = span.get("SpanId") or span["RpcId"]
    parent = span.get("ParentSpanId") if span.get("SpanId") else own.rpartition(".")[0]
    has_parent = parent and (parent.strip("0") or not span.get("SpanId"))
    return {
        "traceID": trace_id,
        "spanID": _span_id(own),
        "references": [{"refType": "CHILD_OF", "traceID": trace_id, "spanID": _span_id(parent)}] if has_parent else [],
        "operationName": span.get("OperationName") or "",
        "startTime": int(span["Timestamp"]) * 1000,
        "duration": int(span.get("Duration") or 0) * 1000,
        "tags": _pairs(tags),
        "logs": [{"fields": _pairs(_tags(event))} for event in span.get("LogEventList") or ()],
        "process": {"serviceName": span["ServiceName"], "tags": _pairs(process)},
    }


def _span_id(text: str) -> str:
    return text if re.fullmatch("[0-9a-f]{16}", text) else hashlib.sha256(text.encode()).hexdigest()[:16]


def _tags(owner: Any) -> dict[str, str]:
    return {_RENAMED.get(tag["Key"], tag["Key"]): tag.get("Value") or "" for tag in owner.get("TagEntryList") or ()}


def _pairs(tags: dict[str, str]) -> list[dict[str, str]]:
    return [{"key": key, "value": value} for key, value in tags.items()]
