"""Trace files as users bring them, whole or damaged."""

import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from traces.shop import Shop, pairs

from rootcall.schema.settings import Source
from rootcall.servers.kit.backends import MALFORMED
from rootcall.servers.traces.formats.otlp import otlp_spans
from rootcall.servers.traces.results import tree_of
from rootcall.servers.traces.spans import assemble
from support.mcp import serve

TIME = 1_772_359_200_000_000


def tags(**values):
    return [{"key": key.replace("_", "."), "value": value} for key, value in values.items()]


EXPORTED = {
    "traceID": "1abc2def3abc4def",
    "processes": {"p1": {"serviceName": "web", "tags": tags(hostname="web-1")}, "p2": {"serviceName": "billing"}},
    "spans": [
        {"traceID": "1abc2def3abc4def", "spanID": "1", "operationName": "GET", "startTime": TIME, "duration": 900,
         "processID": "p1", "tags": tags(span_kind="client", error=True)},
        {"traceID": "1abc2def3abc4def", "spanID": "2", "operationName": "bill", "startTime": TIME + 9, "duration": 500,
         "processID": "p2", "tags": tags(error=True),
         "references": [{"refType": "CHILD_OF", "traceID": "1abc2def3abc4def", "spanID": "1"}],
         "logs": [{"fields": tags(event="error", error_kind="Timeout", message="库存服务超时")}]},
    ],
}  # fmt: skip
LINES = [json.dumps(each) for each in Shop(requests=4).export_requests()]


async def ask(folder, name, content, tool="search_traces", **arguments):
    (folder / "traces").mkdir()
    (folder / "traces" / name).write_bytes(content)
    async with serve("traces", recording=folder) as traces:
        return await traces.call(tool, **arguments)


@pytest.mark.parametrize("document", [{"data": [EXPORTED]}, EXPORTED, [EXPORTED]])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_jaegers_export(tmp_path, document, encoding):
    content = json.dumps(document, indent=2, ensure_ascii=False).encode(encoding)
    reply = await ask(tmp_path, "Trace.JSON", content, "get_trace", trace_id="1abc2def3abc4def")
    assert [(each["service"], each["error"], each.get("exception")) for each in reply["data"]["spans"]] == [
        ("web", "propagated", None),
        ("billing", "origin", "Timeout: 库存服务超时"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("spans.jsonl.gz", gzip.compress("\n".join(LINES).encode(), mtime=0)),
        ("collector.json", "\r\n\r\n".join(LINES).encode()),
        ("twice.jsonl", "\n".join(LINES * 2).encode()),
    ],
    ids=["gzip", "lines in .json", "repeated"],
)
async def test_otlp_lines(tmp_path, name, content):
    reply = await ask(tmp_path, name, content)
    spans = sorted(each["spans"] for each in reply["data"]["traces"])
    assert spans == sorted(len(json.loads(line)["resourceSpans"]) for line in LINES) and not reply["warnings"]


async def test_bad_lines_are_counted_and_the_rest_is_read(tmp_path):
    seconds = LINES[1].replace('000", "endTime', '", "endTime')
    reply = await ask(tmp_path, "a.jsonl", "\n".join([LINES[0], seconds, '{"level": "info"}', LINES[2][:99]]).encode())
    assert len(reply["data"]["traces"]) == 1
    assert "3 unreadable line(s) of traces/a.jsonl, the first at line 2" in reply["warnings"][0]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.json", json.dumps({"data": [EXPORTED]}, indent=1)[:200], "not valid JSON"),
        ("a.jsonl", '{"message": "a log line"}', "line 1: no line could be read (no field 'resourceSpans')"),
        ("a.jsonl", "trace_id,span_id\n1,2", "line 1"),
    ],
)
async def test_a_file_with_nothing_readable_is_an_error(tmp_path, name, content, said):
    error = (await ask(tmp_path, name, content.encode()))["error"]
    assert error["kind"] == "bad_file" and name in error["message"] and said in error["message"]


async def test_an_order_number_is_not_a_trace_id(tmp_path):
    reply = await ask(tmp_path, "a.jsonl", LINES[0].encode(), "get_trace", trace_id="../ORD-17")
    assert "search_traces" in reply["error"]["hint"]


def request_of(spans):
    return {
        "resourceSpans": [
            {"resource": {"attributes": pairs({"service.name": service})}, "scopeSpans": [{"spans": [span]}]}
            for service, span in spans
        ]
    }


def span(span_id, parent, start=0, length=1, kind=0, code=0):
    return {
        "traceId": "a1", "spanId": f"{span_id:x}", "parentSpanId": f"{parent:x}", "kind": kind,
        "status": {"code": code},
        "startTimeUnixNano": (TIME + start) * 1000, "endTimeUnixNano": (TIME + start + length) * 1000,
    }  # fmt: skip


def tree(spans):
    (trace,) = assemble(otlp_spans(request_of(spans), Source()))
    return tree_of(trace, str)


small = st.integers(0, 6)
any_span = st.builds(span, st.integers(1, 6), small, small, st.integers(-2, 9), st.integers(0, 5), st.integers(0, 2))


@given(st.lists(st.tuples(st.sampled_from("ab"), any_span), min_size=1, max_size=12))
def test_any_tangle_of_parents_becomes_a_tree(spans):
    seen = {None: -1}
    for view in tree(spans).spans:
        assert view.span_id not in seen and view.depth == seen[view.parent] + 1
        assert 0 <= view.self_ms <= view.duration_ms
        seen[view.span_id] = view.depth
    assert {f"{int(each['spanId'], 16):016x}" for _, each in spans} <= set(seen)


def test_a_very_deep_trace():
    assert tree([("a", span(number + 1, number)) for number in range(3000)]).spans[-1].depth == 2999


def test_both_ends_of_a_call_may_share_an_id():
    spans = [("a", span(1, 0, 0, 9, kind=3)), ("b", span(1, 0, 1, 5, kind=2)), ("b", span(2, 1, 2))]
    assert [(each.service, each.depth) for each in tree(spans).spans] == [("a", 0), ("b", 1), ("b", 2)]


anything = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 2**63) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["key", "value", "code"]), inner),
    max_leaves=5,
)


@given(st.sampled_from([*span(1, 0), "name", "attributes", "events"]), anything)
def test_a_wrong_field_is_refused_or_read_whole(key, value):
    spans = [("a", span(1, 0) | {key: value})]
    try:
        otlp_spans(request_of(spans), Source())
    except MALFORMED:
        return
    assert len(tree(spans).spans) == 1
