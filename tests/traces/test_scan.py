"""Each kind of fault in the simulated shop, with the decoys that would mislead a simpler scan."""

import json
from datetime import datetime, timedelta

import pytest
from traces.shop import END, ONSET, START, Faults, Shop

from support.mcp import serve

WIDE = {"start": (START - timedelta(minutes=10)).isoformat(), "end": (END + timedelta(minutes=10)).isoformat()}


@pytest.fixture
def scan(tmp_path):
    async def run(shop, **arguments):
        async with serve("traces", recording=shop.record(tmp_path)) as traces:
            return await traces.data("scan_traces", **arguments)

    return run


def causes(result, least=0.5):
    """(kind, entity, peer) of the findings that point somewhere, leaving out the impact at the front door."""
    return {
        (each["kind"], each["entity"]["name"], each.get("peer", {}).get("name")): each
        for each in result["findings"]
        if each["strength"] >= least and each["kind"] not in ("latency_up", "errors_up")
    }


def normal(result, name):
    return {aspect for each in result["normal"] if each["entity"]["name"] == name for aspect in each["aspects"]}


def began_on_time(finding):
    return abs(datetime.fromisoformat(finding["onset"]) - ONSET) < timedelta(seconds=30)


@pytest.mark.parametrize("seed", range(2))
async def test_everyday_errors_skew_and_a_new_mix_are_not_findings(scan, seed):
    usual = {"payment": 0.1}
    shop = Shop(Faults(fails=usual, browsing=0.7), Faults(fails=usual), seed=seed, skew={"stock": 900, "cart": -400})
    result = await scan(shop)
    assert not causes(result, least=0.3)
    assert normal(result, "checkout") == {"call_delay", "errors", "flow", "own_time"}
    assert result["coverage"][0]["baseline"]["end"] == "2026-03-01T10:00:00Z"


@pytest.mark.parametrize("window", [{}, WIDE], ids=["tight", "wide"])
async def test_errors_are_blamed_where_they_begin(scan, window):
    result = await scan(Shop(Faults(fails={"payment": 0.5})), **window)
    assert list(causes(result)) == [("error_origin", "payment", None)]
    finding = causes(result)["error_origin", "payment", None]
    assert finding["strength"] >= 0.8 and began_on_time(finding)
    assert finding["quote"].startswith("KeyError: 'currency'\nTraceback")
    assert 1 <= len(finding["trace_ids"]) <= 3 and len(json.dumps(finding, separators=",:", ensure_ascii=False)) < 2500
    assert finding["trend"][0][1] == 0 and finding["instances_total"] == len(finding["instances"]) == 3
    assert {each["entity"]["name"] for each in result["findings"] if each["kind"] == "errors_up"} == {"web"}
    assert "errors" not in normal(result, "payment") and "errors" in normal(result, "stock")


@pytest.mark.parametrize("window", [{}, WIDE], ids=["tight", "wide"])
@pytest.mark.parametrize("kinds", [True, False])
async def test_a_delayed_service_is_singled_out_despite_clock_skew(scan, window, kinds):
    result = await scan(Shop(Faults(delay={"checkout": 300}), kinds=kinds, skew={"stock": 2000}), **window)
    found = causes(result)
    edges = [("web", "checkout"), ("checkout", "cart"), ("checkout", "stock"), ("checkout", "payment")]
    assert set(found) == {("call_delay", *edge) for edge in [*edges, ("checkout", None)]}
    hub = found["call_delay", "checkout", None]
    assert hub["cause"] == "network_delay" and hub["now"] == pytest.approx(0.3, abs=0.01) and began_on_time(hub)
    assert "call_delay" in normal(result, "stock") and "call_delay" not in normal(result, "checkout")


async def test_a_delayed_caller_does_not_frame_its_database(scan):
    found = causes(await scan(Shop(Faults(delay={"cart": 300}))))
    assert {key for key in found if key[2] is None or key[0] != "call_delay"} == {("call_delay", "cart", None)}


async def test_one_slow_link_blames_neither_end(scan):
    found = causes(await scan(Shop(Faults(link={("checkout", "cart"): 300}))))
    assert list(found) == [("call_delay", "checkout", "cart")]


async def test_queueing_is_not_called_a_network_delay(scan):
    found = causes(await scan(Shop(Faults(queue={"cart": 800}))))
    assert found["call_delay", "cart", None]["cause"] == "slow_service"


async def test_with_no_client_spans_waiting_is_never_strong_own_time(scan):
    result = await scan(Shop(Faults(link={("checkout", "stock"): 500}), client_spans=False))
    assert causes(result) and not causes(result, least=0.6)
    assert "no client spans" in causes(result)["own_time_up", "checkout", None]["summary"]


async def test_a_bad_canary_is_told_from_its_service_and_from_an_innocent_deploy(scan):
    faults = Faults(own={"stock-1": 400}, deployed=("stock-1", "cart-0", "cart-1", "cart-2"))
    result = await scan(Shop(faults))
    (finding,) = causes(result).values()
    assert (finding["kind"], finding["instances"], finding["instances_total"]) == ("own_time_up", ["stock-1"], 3)
    assert (finding["nodes"], finding["version"]) == (["node-1"], "2.0")
    changes = {each["entity"]["name"]: (each["before"], each["after"], each["instances"]) for each in result["changes"]}
    assert changes == {"stock": ("1.0", "2.0", ["stock-1"]), "cart": ("1.0", "2.0", [])}


async def test_one_delayed_pod_and_a_standing_canary(scan):
    canary = ("cart-2",)
    result = await scan(Shop(Faults(delay={"cart-0": 400}, deployed=canary), Faults(deployed=canary), requests=600))
    hub = causes(result)["call_delay", "cart", None]
    assert (hub["cause"], hub["instances"], hub["instances_total"]) == ("network_delay", ["cart-0"], 3)
    assert result["changes"] == []


async def test_two_faults_in_peers_that_write_no_spans(scan):
    found = causes(await scan(Shop(Faults(own={"inventory": 400}, fails={"api.bank.example": 0.4}))))
    assert {key: (each["peer"]["kind"], each["peer"].get("namespace")) for key, each in found.items()} == {
        ("dependency_slow", "stock", "inventory"): ("database", "shop"),
        ("dependency_errors", "payment", "api.bank.example"): ("external", None),
    }


async def test_many_serial_calls_are_the_callers_fault(scan):
    found = causes(await scan(Shop(Faults(repeats={"stock": 25}), requests=120)))
    assert list(found) == [("serial_calls", "checkout", "stock")]
    assert [found["serial_calls", "checkout", "stock"][key] for key in ("baseline", "now")] == [1, 25]


@pytest.mark.parametrize("window", [{}, WIDE], ids=["tight", "wide"])
async def test_stopping_short_is_strongest_where_it_begins(scan, window):
    result = await scan(Shop(Faults(stops={"stock": 0.8})), **window)
    assert list(causes(result)) == [("flow_change", "stock", None)]
    assert "skip the call to inventory" in result["findings"][0]["summary"] and began_on_time(result["findings"][0])
    assert "first depart in stock" in causes(result, least=0.2)["flow_change", "checkout", None]["summary"]


async def test_a_fault_that_ended_says_when(scan):
    ended = ONSET + timedelta(minutes=2)
    (finding,) = causes(await scan(Shop(Faults(own={"cart": 300}, ends=ended)))).values()
    assert abs(datetime.fromisoformat(finding["until"]) - ended) < timedelta(seconds=10)


async def test_a_pause_of_seconds_is_not_an_incident(scan):
    assert not causes(await scan(Shop(Faults(own={"cart": 300}, ends=ONSET + timedelta(seconds=5)), requests=900)))


async def test_a_fault_older_than_the_window_is_dated_from_the_data(scan):
    late = {"start": (END - timedelta(minutes=1)).isoformat(), "end": END.isoformat()}
    (finding,) = causes(await scan(Shop(Faults(own={"cart": 300})), **late)).values()
    assert began_on_time(finding)


async def test_with_no_past_errors_are_still_reported_and_nothing_is_called_normal(scan):
    result = await scan(Shop(Faults(fails={"cart": 1}), requests=12, first=ONSET))
    assert list(causes(result)) == [("error_origin", "cart", None)] and not causes(result, least=0.7)
    assert result["normal"] == [] and "baseline" not in result["coverage"][0]
