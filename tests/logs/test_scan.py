"""What scan_logs makes of each kind of fault, and of what only looks like one."""

import pytest

from support.mcp import serve
from support.shop_logs import END, FAULT, START, WINDOW, iso, shop, write_logs


async def scan(folder, documents, **arguments):
    async with serve("logs", recording=write_logs(folder, documents)) as logs:
        return await logs.data("scan_logs", **WINDOW | arguments)


def names(checked, aspect):
    return {each["entity"]["name"] for each in checked if aspect in each["aspects"]}


@pytest.mark.parametrize("start", [FAULT, FAULT + 120, START - 600], ids=["exact", "late", "wide"])
@pytest.mark.parametrize(
    ("fault", "service", "cause", "statement"),
    [
        ("wrong_result", "stock", "logic_error", "No such item"),
        ("exception", "payments", "application_error", "NullPointerException"),
        ("swallowed", "payments", "application_error", "Paying by"),
        ("stops_at_fork", "payments", "application_error", "Paying by"),
        ("silent_callee", "stock", "application_error", "Looking up item"),
    ],
)
async def test_the_first_departure_outranks_the_reactions(tmp_path, fault, service, cause, statement, start):
    found = (await scan(tmp_path, shop(fault), start=iso(start)))["findings"]
    first = next(each for each in found if each["kind"] == "flow_change")
    assert (first["entity"]["name"], first["cause"]) == (service, cause)
    assert first["strength"] >= 0.8
    assert statement in first["subject"]
    assert first["quote"] and first["trace_ids"] and first["trend"]
    assert iso(FAULT)[:19] <= first["onset"][:19] <= iso(FAULT + 30)[:19]
    assert all(each["strength"] <= 0.5 for each in found if each["entity"]["name"] != service)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("decoy", [None, "surge", "mix"])
async def test_constant_errors_and_shifts_in_traffic_are_normal(tmp_path, decoy, seed):
    data = await scan(tmp_path, shop(decoy, seed=seed))
    assert [each["summary"] for each in data["findings"] if each["strength"] >= 0.3] == []
    assert names(data["normal"], "logs") == {"gateway", "orders", "payments", "stock"}


@pytest.mark.parametrize("trace_id", [None, "500", "failed"], ids=["random", "a number", "a word"])
async def test_ids_in_the_text_make_no_templates_and_hide_no_words(tmp_path, trace_id):
    documents = [
        each | {"trace.id": trace_id or each["trace.id"], "message": f"{said} [{each['trace.id']}]"}
        for each in shop(requests=5)
        for said in ("WARN Call failed, status 500", "WARN Call failed, status 404")
    ]
    async with serve("logs", recording=write_logs(tmp_path, documents)) as logs:
        found = (await logs.data("group_logs", service="gateway"))["templates"]
    assert sorted(each["template"] for each in found) == [
        "Call failed, status failed [<*>]",
        "Call failed, status refused [<*>]",
    ]


async def test_a_reworded_statement_is_no_incident(tmp_path):
    assert max(each["strength"] for each in (await scan(tmp_path, shop("reworded")))["findings"]) < 0.5


async def test_a_router_that_first_sees_one_route_hides_no_fault(tmp_path):
    documents, seen = [], {}
    for each in shop("swallowed"):
        if each["trace.id"] not in seen:
            route = ("home", "search", "offers")[len(seen) % 3 if len(seen) > 30 else 0]
            seen[each["trace.id"]] = route
            documents += [each | {"message": "INFO Request started"}, each | {"message": f"INFO Routed to {route}"}]
        documents.append(each)
    found = (await scan(tmp_path, documents))["findings"]
    assert (found[0]["entity"]["name"], found[0]["strength"]) == ("payments", 1)
    assert all(each["strength"] < 0.5 for each in found if each["entity"]["name"] == "gateway")


@pytest.mark.parametrize("unset", ["0001-01-02T00:00:00Z", "1754-08-30T22:43:41Z", "1970-01-01T00:00:00Z"])
async def test_a_time_that_was_never_set_changes_nothing(tmp_path, unset):
    documents = list(shop("swallowed"))
    assert await scan(tmp_path, [documents[0] | {"@timestamp": unset}, *documents]) == await scan(tmp_path, documents)


async def test_a_recovery_is_no_fault(tmp_path):
    before = [each for each in shop("swallowed", since=START) if each["@timestamp"] < iso(FAULT)]
    after = [each for each in shop(seed=2) if each["@timestamp"] >= iso(FAULT)]
    assert all(each["strength"] < 0.3 for each in (await scan(tmp_path, before + after))["findings"])


async def test_a_failing_dependency_is_named(tmp_path):
    first, *others = (await scan(tmp_path, shop("database_down")))["findings"]
    assert (first["entity"]["name"], first["kind"]) == ("payments", "dependency_errors")
    assert first["peer"] == {"name": "ledger-db", "kind": "database"}
    reaction = next(each for each in others if each["kind"] == "dependency_errors")
    assert (reaction["entity"]["name"], reaction["peer"]["name"]) == ("orders", "payments")
    assert reaction["strength"] < 0.5 < first["strength"]


async def test_an_exhausted_pool_has_its_own_kind(tmp_path):
    first = (await scan(tmp_path, shop("pool")))["findings"][0]
    assert (first["entity"]["name"], first["kind"]) == ("payments", "pool_exhaustion")


async def test_one_bad_version_is_named_with_its_instance(tmp_path):
    first = (await scan(tmp_path, shop("exception", only_version="v2")))["findings"][0]
    assert (first["version"], first["instances"], first["nodes"]) == ("v2", ["payments-1"], ["node-1"])
    assert first["instances_total"] == 2


async def test_errors_are_found_without_trace_ids_and_flow_is_a_blind_spot(tmp_path):
    bare = [{key: each[key] for key in ("@timestamp", "service.name", "message")} for each in shop("exception")]
    data = await scan(tmp_path, bare)
    assert {each["entity"]["name"]: each["kind"] for each in data["findings"] if each["strength"] >= 0.8} == {
        "payments": "error_logs",
        "orders": "dependency_errors",
    }
    assert names(data["no_data"], "flow") == {"gateway", "orders", "payments", "stock"}


async def test_a_service_that_falls_silent_is_gone_and_not_normal(tmp_path):
    kept = [each for each in shop(requests=900) if each["service.name"] != "stock" or each["@timestamp"] < iso(FAULT)]
    data = await scan(tmp_path, kept, service="stock")
    assert {each["kind"] for each in data["findings"]} == {"log_gone"}
    assert data["normal"] == []


async def test_data_that_ends_early_is_lag_and_not_silence(tmp_path):
    data = await scan(tmp_path, [each for each in shop() if each["@timestamp"] < iso(FAULT + 100)])
    assert all(each["strength"] < 0.3 for each in data["findings"])
    assert data["coverage"][0]["newest_sample"] < iso(END - 150)


async def test_a_window_without_lines_calls_nothing_normal(tmp_path):
    async with serve("logs", recording=write_logs(tmp_path, shop())) as logs:
        envelope = await logs.call("scan_logs", start=iso(END + 60), end=iso(END + 600))
    assert envelope["status"] == "empty"
    assert envelope["data"]["normal"] == []


@pytest.mark.parametrize(
    ("request_", "redaction", "routes"),
    [
        ({"method": "GET", "path": "/patients/7/jane"}, {}, ["GET /patients/{id}/jane"]),
        ({"method": "GET", "path": "/patients/7/jane"}, {"fields": ["path"]}, [None]),
        ({"message": "GET /patients/7/jane"}, {"patterns": {"patient": r"\d+/\w+"}}, ["GET /patients/{id}"]),
    ],
)
async def test_a_route_shows_nothing_that_its_line_would_hide(tmp_path, request_, redaction, routes):
    line = {"@timestamp": iso(FAULT), "service.name": "web", "message": "served", "status": 200} | request_
    async with serve("logs", recording=write_logs(tmp_path, [line]), policy={"redaction": redaction}) as logs:
        counts = (await logs.data("count_logs", **WINDOW, by_route=True))["counts"]
    assert [row.get("route") for row in counts] == routes


async def test_no_part_of_a_secret_is_in_a_finding_or_a_template(tmp_path):
    leaky = "ERROR Login to postgres://shop:correcthorse@ledger-db:5432/x failed {oops} password=batterystaple"
    extra = [{"@timestamp": iso(FAULT + n), "service.name": "payments", "message": leaky} for n in range(40)]
    async with serve("logs", recording=write_logs(tmp_path, [*shop(), *extra])) as logs:
        said = str([await logs.data(tool, **WINDOW) for tool in ("scan_logs", "group_logs", "search_logs")])
    assert "Login to" in said
    assert "correcthorse" not in said and "batterystaple" not in said
