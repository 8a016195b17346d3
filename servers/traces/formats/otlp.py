"""OTLP/JSON, as the collector's file exporter and Tempo write it."""

from typing import Any

from pydantic import JsonValue

from rootcall.schema.envelope import JsonObject
from rootcall.schema.settings import Source
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.otlp import attributes_of
from rootcall.servers.kit.toolset import RedactJson
from rootcall.servers.traces.formats.conventions import KINDS, checked_times, exception_text, hex_id, shows_failure
from rootcall.servers.traces.spans import Process, Span, SpanKind, Trace, process_of

_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS.values(), 1)}
_KINDS: dict[object, SpanKind] = {
    spelling: kind for kind, number in _KIND_NUMBERS.items() for spelling in (number, f"SPAN_KIND_{kind.upper()}")
}
_OK, _ERROR = (1, "STATUS_CODE_OK"), (2, "STATUS_CODE_ERROR")


def otlp_spans(document: Any, source: Source) -> list[Span]:
    """Raises one of `MALFORMED`."""
    found = []
    for batch in document["batches"] if "batches" in document else document["resourceSpans"]:
        process = process_of(attributes_of(batch.get("resource", {}).get("attributes")), source)
        for scope in batch.get("scopeSpans") or batch.get("instrumentationLibrarySpans") or ():
            found += [_span(span, process) for span in scope.get("spans", ())]
    return found


def _span(raw: Any, process: Process) -> Span:
    attributes = attributes_of(raw.get("attributes"))
    failed, exception = bool(attributes) and shows_failure(attributes), None
    if "status" in raw or "events" in raw:
        status = raw.get("status") or {}
        failed = status.get("code") in _ERROR or (failed and status.get("code") not in _OK)
        events = (attributes_of(event.get("attributes")) for event in raw.get("events") or ())
        exception = exception_text(events, str(status.get("message") or ""))
    start, duration = checked_times(int(raw["startTimeUnixNano"]) // 1000, int(raw.get("endTimeUnixNano", 0)) // 1000)
    parent = raw.get("parentSpanId")
    return Span(
        hex_id(raw["traceId"], 32),
        hex_id(raw["spanId"], 16),
        hex_id(parent, 16) if parent and parent.strip("0") else None,
        str(raw.get("name") or ""),
        start,
        duration,
        process,
        _KINDS.get(raw.get("kind")),
        failed,
        exception,
        attributes,
    )


def export_request(trace: Trace, redact: RedactJson) -> object:
    """One line of a recording. Attributes are redacted as a mapping, since a key can be what marks a secret."""
    by_process = group_by(trace.spans, lambda span: span.process)
    batches = [
        {
            "resource": {"attributes": _pairs(redact(_identity(process)))},
            "scopeSpans": [{"spans": [_written(span, redact) for span in spans]}],
        }
        for process, spans in by_process.items()
    ]
    return {"resourceSpans": batches}


def _identity(process: Process) -> JsonObject:
    # The source's settings are not in the recording, so what they said goes into the data.
    entity = process.entity
    placed = {
        "service.name": entity.name,
        "k8s.cluster.name": entity.cluster,
        "deployment.environment.name": entity.environment,
    }
    return {**process.attributes, **{key: value for key, value in placed.items() if value}}


def _written(span: Span, redact: RedactJson) -> JsonObject:
    return {
        "traceId": span.trace_id,
        "spanId": span.span_id[:16],
        "parentSpanId": span.parent_id or "",
        "name": redact(span.name),
        "kind": _KIND_NUMBERS[span.kind] if span.kind else 0,
        "startTimeUnixNano": str(span.start * 1000),
        "endTimeUnixNano": str(span.end * 1000),
        "attributes": _pairs(redact(dict(span.attributes))),
        "status": {"code": 2 if span.failed else 1, "message": redact(span.exception or "")},
    }


def _pairs(attributes: JsonValue) -> JsonValue:
    assert isinstance(attributes, dict)
    return [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()]
