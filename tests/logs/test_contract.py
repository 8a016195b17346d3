"""Every back end gives the same answers on the same lines.

OpenSearch is real. Elasticsearch is its official client talking to that OpenSearch through a relay that adds
Elasticsearch's headers. Loki is a stand-in that follows its documented API.
"""

import json
import re
from collections import Counter
from contextlib import ExitStack
from datetime import datetime
from itertools import count

import httpx
import pytest

from support.mcp import serve
from support.opensearch import load_documents, opensearch
from support.scripted import Response, scripted
from support.shop_logs import END, FAULT, START, WINDOW, iso, shop, write_logs

pytestmark = pytest.mark.xdist_group("opensearch")
REAL = [pytest.param(name, marks=pytest.mark.real) for name in ("opensearch", "elasticsearch")]
every_backend = pytest.mark.parametrize("backend", ["recording", "loki", *REAL])
real_store = pytest.mark.parametrize("backend", REAL[:1])
ALL_TIME = {"start": iso(START), "end": iso(END)}
LOKI_LABELS = {
    "service.name": "service_name",
    "service.version": "service_version",
    "kubernetes.namespace": "namespace",
    "kubernetes.pod.name": "pod",
    "host.name": "node_name",
    "trace.id": "trace_id",
    "span.id": "span_id",
}
_STRING = r'"(?:[^"\\]|\\.)*"'
_indexes = count()


def loki(documents):
    """Runs selectors, and the filters for text and level. It passes every line through other stages."""
    entries = [
        (
            round(datetime.fromisoformat(each["@timestamp"]).timestamp() * 1000) * 10**6,
            {LOKI_LABELS.get(key, key): value for key, value in each.items() if key not in ("@timestamp", "message")},
            each["message"],
        )
        for each in documents
    ]

    def matching(logql, start, end):
        selector, stages = re.match(rf"[^{{]*\{{((?:{_STRING}|[^}}\"])*)\}}(.*)", logql, re.DOTALL).groups()
        found = [each for each in entries if start <= each[0] < end]
        for name, how, value in re.findall(rf"(\w+)(=~|!~)({_STRING})", selector):
            found = [x for x in found if bool(re.fullmatch(json.loads(value), x[1].get(name, ""))) == (how == "=~")]
        for words in re.finditer(
            rf"regexp ({_STRING}) \| rootcall_(?:text|level)!=\"\"((?: or \w+[=~!]+{_STRING})*)", stages
        ):
            beside = re.findall(rf"(\w+)([=~!]+)({_STRING})", words[2])
            found = [
                x
                for x in found
                if re.search(json.loads(words[1]), x[2])
                or any(bool(re.fullmatch(json.loads(v), x[1].get(n, ""))) == (how != "!=") for n, how, v in beside)
            ]
        return found

    def answer(request):
        asked = {key: values[0] for key, values in request.query.items()}
        if request.path.endswith("/labels"):
            return {"status": "success", "data": sorted({name for each in entries for name in each[1]})}
        if request.path.endswith("/query"):
            end, span = int(asked["time"]), int(re.search(r"\[(\d+)ms\]\)\)$", asked["query"])[1]) * 10**6
            counts = Counter(each[1]["service_name"] for each in matching(asked["query"], end - span + 1, end + 1))
            result = [{"metric": {"service_name": name}, "value": [end / 1e9, str(n)]} for name, n in counts.items()]
            return {"status": "success", "data": {"resultType": "vector", "result": result}}
        newest = sorted(matching(asked["query"], int(asked["start"]), int(asked["end"])), key=lambda each: -each[0])
        result = [{"stream": x[1], "values": [[str(x[0]), x[2]]]} for x in newest[: int(asked["limit"])]]
        return {"status": "success", "data": {"resultType": "streams", "result": result}}

    return answer


def elasticsearch_before(url):
    def answer(request):
        if request.method == "POST":
            assert "vnd.elasticsearch+json" in request.headers["accept"], "not sent by the official client"
        parameters, body = request.query, request.json() if request.body else None
        reply = httpx.request(request.method, url + request.path, params=parameters, json=body, timeout=120)
        return Response(reply.content, reply.status_code, {"x-elastic-product": "Elasticsearch"})

    return answer


@pytest.fixture(scope="module")
def opensearch_url():
    with opensearch() as url:
        yield url


@pytest.fixture
def holding(request, backend, tmp_path):
    """`holding(documents)` gives the settings of a server whose one source holds them."""
    with ExitStack() as stack:

        def settings(documents, mappings=None, **source):
            documents = list(documents)
            if backend == "recording":
                return {"recording": write_logs(tmp_path, documents)}
            if backend == "loki":
                url = stack.enter_context(scripted(loki(documents))).url
            else:
                url, source["index"] = request.getfixturevalue("opensearch_url"), f"logs-{next(_indexes)}"
                load_documents(url, source["index"], documents, mappings, shards=2)
                if backend == "elasticsearch":
                    url = stack.enter_context(scripted(elasticsearch_before(url))).url
            return {"logs": {"sources": {"main": {"type": backend, "url": url, "timeout": "2m", **source}}}}

        yield settings


def line(second, message, **fields):
    return {"@timestamp": iso(START + second), "service.name": "api", "message": message, **fields}


@every_backend
async def test_search_finds_by_service_level_phrase_and_id(holding):
    documents = list(shop("exception", requests=60))
    order = next(each for each in documents if "Creating order" in each["message"])
    number = order["message"].split()[-1]
    wanted = {
        "service": ("payments", lambda each: each["service.name"] == "payments"),
        "level": ("error", lambda each: each["message"].startswith("ERROR")),
        "text": ("charge failed", lambda each: "Charge failed" in each["message"]),
    }
    cases = [
        *wanted.items(),
        ("text", (number, lambda each: number in each["message"])),
        ("text", (order["trace.id"], lambda each: each["trace.id"] == order["trace.id"])),
        ("text", ('"} or {a=~".*', lambda _: False)),
        ("service", ("pay*", lambda _: False)),
    ]
    async with serve("logs", **holding(documents)) as logs:
        for argument, (value, matches) in cases:
            found = (await logs.data("search_logs", **ALL_TIME, **{argument: value}))["lines"]
            expected = [(each["message"], each["trace.id"]) for each in documents if matches(each)]
            assert sorted((each["message"], each["trace_id"]) for each in found) == sorted(expected), value


@every_backend
@pytest.mark.parametrize(("info", "errors"), [(500, 0), (99, 0), (1200, 1100)])
async def test_the_fatal_line_survives_and_truncation_is_flagged_only_when_it_happened(holding, info, errors):
    documents = [line(0, "FATAL disk is gone")]
    documents += [line(1 + n / 10, f"{'ERROR' if n < errors else 'INFO'} step {n}") for n in range(info + errors)]
    async with serve("logs", **holding(documents)) as logs:
        envelope = await logs.call("search_logs", **ALL_TIME, limit=100)
    limits = envelope["limits"]
    assert envelope["data"]["lines"][0]["level"] == "fatal"
    assert (limits["total"], limits["returned"]) == (len(documents), 100)
    assert limits["truncated"] == bool(limits.get("cursor")) == (len(documents) > 100)


@every_backend
@pytest.mark.parametrize("copies", [1, 1100])
async def test_a_fragment_of_a_secret_is_neither_found_nor_counted(holding, copies):
    documents = [line(index / 100, "login failed password=plum-orchard-71") for index in range(copies)]
    documents.append(line(20, "sync failed", password="quince-meadow-38"))
    differing = ("evidence", "request_id")
    async with serve("logs", **holding(documents)) as logs:
        for tool, listed in (("search_logs", "lines"), ("group_logs", "templates"), ("count_logs", "counts")):
            assert (await logs.data(tool, **ALL_TIME, text="login failed"))[listed]
            answers = [await logs.call(tool, **ALL_TIME, text=text) for text in ("walnut", "orchard", "meadow")]
            told = [{key: value for key, value in each.items() if key not in differing} for each in answers]
            assert told[0]["status"] == "empty"
            assert told[0] == told[1] == told[2]


@every_backend
async def test_shared_labels_are_sent_once(holding):
    labels = {f"label_{n}": f"value-{n}" for n in range(15)}
    documents = [line(n, "INFO ok", shard=f"s{n}", **labels) for n in range(100)]
    async with serve("logs", **holding(documents)) as logs:
        data = (await logs.call("search_logs", **ALL_TIME, limit=100))["data"]
    assert data["shared_labels"] == labels
    assert all(list(each["labels"]) == ["shard"] for each in data["lines"])


@every_backend
async def test_nothing_outside_the_scope_is_read_or_counted(holding):
    policy = {"callers": {"local": {"services": {"deny": ["pay*"]}}}}
    async with serve("logs", policy=policy, **holding(shop("database_down", requests=90))) as logs:
        listed = await logs.data("list_log_fields", **ALL_TIME)
        hidden = await logs.call("search_logs", text="connection refused", **ALL_TIME)
        named = await logs.call("search_logs", service="payments", **ALL_TIME)
        scan = await logs.data("scan_logs", **WINDOW)
    assert [each["service"] for each in listed["services"]] == ["gateway", "orders", "stock"]
    assert (hidden["status"], hidden["limits"]["total"], named["status"]) == ("empty", 0, "denied")
    assert scan["findings"] and "ledger" not in str(scan)


@pytest.mark.parametrize("backend", ["loki", *REAL])
async def test_a_scan_equals_that_of_the_recording(holding, tmp_path):
    documents = list(shop("wrong_result", requests=700))  # more than one page
    scans = []
    for settings in (holding(documents), {"recording": write_logs(tmp_path, documents)}):
        async with serve("logs", **settings) as logs:
            data = await logs.data("scan_logs", **WINDOW)
        scans.append(([each | {"query": None} for each in data["findings"]], data["normal"], data["no_data"]))
    assert scans[0] == scans[1]
    assert scans[0][0][0]["entity"]["name"] == "stock"


@real_store
async def test_a_sample_keeps_whole_requests_and_a_rare_error_beside_a_constant_one(holding):
    rare = line(FAULT - START + 9, "FATAL Ledger checksum differs", **{"service.name": "stock"})
    documents = [*shop("swallowed", requests=3000), rare]
    async with serve("logs", **holding(documents, max_lines=1900)) as logs:
        scan = await logs.data("scan_logs", **WINDOW)
        templates = (await logs.data("group_logs", **ALL_TIME))["templates"]
    first, second = scan["findings"][:2]
    assert scan["coverage"][0]["sampling_rate"] < 0.1
    assert (first["entity"]["name"], first["kind"], first["now"], first["baseline"]) == (
        "payments",
        "flow_change",
        1,
        0,
    )
    assert "Ledger checksum" in second["quote"]
    constant = next(each for each in templates if "Thumbnail" in each["template"])
    assert constant["count"] == pytest.approx(sum("Thumbnail" in each["message"] for each in documents), rel=0.3)


@real_store
async def test_ids_that_cannot_be_sampled_are_a_stated_blind_spot(holding):
    documents = [each | {"trace.id": "0000" + each["trace.id"][4:]} for each in shop("exception", requests=600)]
    async with serve("logs", **holding(documents, max_lines=1000)) as logs:
        envelope = await logs.call("scan_logs", **WINDOW)
    assert envelope["status"] == "partial"
    assert any("not followed" in each for each in envelope["warnings"])
    assert "error_logs" in {each["kind"] for each in envelope["data"]["findings"] if each["strength"] >= 0.8}


CONVENTIONS = {
    "ecs": {"message": "boom", "log": {"level": "error"}, "service": {"name": "cart"}, "trace": {"id": "ab12"}},
    "opentelemetry": {
        "body": {"text": "boom"},
        "severity_text": "ERROR",
        "trace_id": "ab12",
        "resource": {"attributes": {"service.name": "cart"}},
    },
    "data prepper": {"body": "boom", "severityText": "Error", "serviceName": "cart", "traceId": "ab12"},
    "fluent bit": {
        "log": '{"level":"error","msg":"boom","trace_id":"ab12"}',
        "kubernetes": {"pod_name": "cart-7d9f8b6c5d-x2x4z", "namespace_name": "shop"},
    },
    "logstash": {"message": "boom", "level": "ERROR", "app": "cart", "traceId": "ab12", "host": {"name": "n"}},
    "pino": {"msg": "boom", "level": 50, "service": "cart", "request_id": "ab12"},
}


@pytest.mark.parametrize("backend", ["recording", *REAL[:1]])
@pytest.mark.parametrize("convention", CONVENTIONS)
async def test_usual_field_names_need_no_mapping(holding, convention):
    async with serve("logs", **holding([{"@timestamp": iso(START), **CONVENTIONS[convention]}])) as logs:
        (found,) = (await logs.data("search_logs", service="cart", level="error", text="boom", **ALL_TIME))["lines"]
        services = (await logs.data("list_log_fields", **ALL_TIME))["services"]
    assert (found["service"], found["level"], found["trace_id"]) == ("cart", "error", "ab12")
    assert services == [{"service": "cart", "lines": 1}]


@pytest.mark.parametrize("backend", REAL)
async def test_untyped_objects_empty_mappings_and_missing_indexes(holding):
    untyped = {"properties": {"@timestamp": {"type": "date"}, "http": {"properties": {"path": {"type": "keyword"}}}}}
    async with serve("logs", **holding([], untyped)) as logs:
        listed = (await logs.data("list_log_fields"))["fields"]
    assert [each["name"] for each in listed] == ["@timestamp", "http.path"]
    settings = holding([])
    async with serve("logs", **settings) as logs:
        assert [(await logs.call(tool))["status"] for tool in ("list_log_fields", "search_logs")] == ["empty"] * 2
    for index in ("absent", "absent-*"):
        settings["logs"]["sources"]["main"]["index"] = index
        async with serve("logs", **settings) as logs:
            assert (await logs.call("search_logs"))["error"]["kind"] == "not_found"


@real_store
async def test_an_index_outside_the_scope_is_not_searched(holding):
    open_, closed = (holding([line(1, text)]) for text in ("INFO marker open", "INFO marker closed"))
    policy = {"callers": {"local": {"indexes": {"deny": [closed["logs"]["sources"]["main"]["index"]]}}}}
    open_["logs"]["sources"]["main"]["index"] += "," + closed["logs"]["sources"]["main"]["index"]
    async with serve("logs", policy=policy, **open_) as logs:
        found = (await logs.data("search_logs", **ALL_TIME))["lines"]
    assert [each["message"] for each in found] == ["INFO marker open"]


@pytest.mark.parametrize("backend", ["recording", "loki"])
async def test_the_error_filter_agrees_with_the_reader_in_every_format(holding):
    failing = [
        "E0101 10:00:00.000000       1 pay.go:12] no rate",
        '{"level":50,"time":1,"pid":1,"hostname":"a","msg":"no rate"}',
        '{"level":400,"message":"no rate"}',
        '10.0.0.1 - - [01/Jan/2026:10:00:00 +0000] "GET / HTTP/1.1" 502 12 "-" "curl"',
        "<11>Jan  1 10:00:00 web1 pay[7]: no rate",
        "Segmentation fault (core dumped)",
    ]
    fine = [
        '{"level":30,"msg":"no error"}',
        '10.0.0.1 - - [01/Jan/2026:10:00:00 +0000] "GET /error.css HTTP/1.1" 200 502',
    ]
    documents = [line(10 * second, text) for second, text in enumerate([*failing, *fine])]
    async with serve("logs", **holding(documents)) as logs:
        assert len((await logs.data("search_logs", **ALL_TIME, level="error"))["lines"]) == len(failing)


@every_backend
async def test_the_level_filter_finds_klog_letters_and_statuses(holding):
    access = '10.0.0.1 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" {} "-" "curl"'.format
    errors = [
        line(1, "E0301 10:00:01.000000       1 pay.go:12] no rate"),
        line(2, "F0228 23:00:02.000000       1 pay.go:12] no rate, in a zone that is a day behind"),
        line(3, "E20260301 10:00:03.000000       1 pay.cc:12] no rate, with a year"),
        line(4, "E0301 10:00:04.000000       1 pay.go:12] no rate, whatever the shipper says", level="info"),
        line(5, access("502 12")),
        line(6, '{"method":"GET","path":"/","status":599}'),
    ]
    warning = line(7, "W0301 10:00:07.000000       1 pay.go:12] old rate")
    fine = [line(8, "I0301 10:00:08.000000       1 pay.go:12] saw E0301"), line(9, access("200 502"))]
    async with serve("logs", **holding([*errors, warning, *fine])) as logs:
        for level, wanted in (("error", errors), ("warn", [*errors, warning]), ("fatal", errors[1:2])):
            found = (await logs.data("search_logs", **ALL_TIME, level=level))["lines"]
            assert sorted(each["message"] for each in found) == sorted(each["message"] for each in wanted)


@pytest.mark.parametrize("backend", ["recording", *REAL[:1]])
@pytest.mark.parametrize("spelt", [int, str])
async def test_a_status_in_a_field_of_its_own_gives_the_level(holding, spelt):
    documents = [line(second, "served", status=spelt(status)) for second, status in enumerate((200, 503, 404))]
    async with serve("logs", **holding(documents)) as logs:
        for level, wanted in (("error", ["503"]), ("info", ["503", "404", "200"])):
            found = (await logs.data("search_logs", **ALL_TIME, level=level))["lines"]
            assert [each["labels"]["status"] for each in found] == wanted


async def test_loki_searches_exceptions_beside_the_line_and_takes_smaller_pages_past_its_grpc_limit():
    thrown = line(0, "charge failed", exception_stacktrace="KeyError: 'EUR'\n    at rate (a.js:1)")
    store = loki([thrown, *(line(second / 10, "ok") for second in range(1, 3000))])

    def answer(request):
        too_large = int(request.query.get("limit", ["0"])[0]) > 1000
        return Response(b"grpc: received message larger than max (5 vs. 4)", 500) if too_large else store(request)

    with scripted(answer) as server:
        async with serve("logs", logs={"sources": {"main": {"type": "loki", "url": server.url}}}) as logs:
            [found] = (await logs.data("search_logs", **ALL_TIME, text="keyerror"))["lines"]
            assert "KeyError" in found["message"]
            assert server.requests[-1].query["query"][0].endswith("| drop rootcall_text")
            assert (await logs.call("scan_logs", **ALL_TIME))["status"] == "ok"
