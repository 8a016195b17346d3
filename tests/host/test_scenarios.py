"""Each kind of incident, simulated, through the real servers and the host."""

from datetime import timedelta

import pytest

from rootcall.cli.simulation.scenario import demo_scenario
from support.incidents import BRIEF, investigated, simulated

START = demo_scenario().start
THROWS = "java.lang.IllegalStateException: no rate for region"
INNOCENT = [{"service": "orders", "minute": 1.8, "kind": "deploy", "summary": "Deployed a new logo", "after": "2.15"}]

SCENARIOS = {
    "cpu at its limit": ([{"target": "inventory", "cpu": 0.99, "extra_ms": 150}], (), "inventory", "cpu_saturation"),
    "network delay": ([{"target": "checkout", "network_ms": 120}], (), "checkout", "network_delay"),
    "an exception": ([{"target": "inventory", "exception": THROWS}], (), "inventory", "application_error"),
    "a silent early return": ([{"target": "checkout", "returns_early": True}], (), "checkout", "silent_abort"),
    "a flag": (
        [{"target": "inventory", "extra_ms": 200}],
        [{"service": "inventory", "minute": 1.9, "kind": "flag", "summary": "Turned on exact counts"}],
        "inventory",
        "bad_config_change",
    ),
    "a canary": (
        [{"target": "payment", "node": "node-a", "exception": THROWS, "version": "2.14.0"}],
        [{"service": "payment", "minute": -25, "kind": "deploy", "summary": "Began a canary", "after": "2.14.0"}],
        "payment",
        "bad_deploy",
    ),
    "an innocent deploy elsewhere": ([{"target": "stock-db", "extra_ms": 300}], INNOCENT, "stock-db", "slow_datastore"),
    "an innocent deploy of a victim": (
        [{"target": "orders-db", "extra_ms": 300}],
        INNOCENT,
        "orders-db",
        "slow_datastore",
    ),
    "a noisy neighbour": (
        [{"target": "api.bank.example", "extra_ms": 900}, {"target": "orders", "cpu": 0.97}],
        (),
        "api.bank.example",
        "slow_third_party",
    ),
    "a failing third party": (
        [{"target": "api.bank.example", "exception": "HttpError: 503 from the bank", "share": 0.6}],
        (),
        "api.bank.example",
        "failing_third_party",
    ),
    "one bad instance": ([{"target": "inventory", "node": "node-b", "extra_ms": 300}], (), "inventory", "bad_instance"),
    "one bad node": ([{"node": "node-c", "extra_ms": 250}], (), "node-c", "bad_node"),
    "a traffic surge": (
        [{"target": "gateway", "traffic": 4}, {"target": "inventory", "cpu": 0.99, "extra_ms": 200}],
        (),
        "gateway",
        "traffic_surge",
    ),
    "pool exhaustion": ([{"target": "orders", "pool_full": True, "extra_ms": 800}], (), "orders", "pool_exhaustion"),
    "a pool filled by a slow database": (
        [{"target": "orders", "pool_full": True}, {"target": "orders-db", "extra_ms": 900}],
        (),
        "orders-db",
        "slow_datastore",
    ),
    "a memory leak": ([{"target": "payment", "leak_mb_per_minute": 90, "minute": 0}], (), "payment", "memory_leak"),
    "queue lag": (
        [{"target": "payment-callback", "backlog_per_minute": 400}],
        (),
        "payment-callback.dlq",
        "queue_backlog",
    ),
    "serial calls": ([{"target": "checkout", "repeats": {"inventory": 12}}], (), "checkout", "serial_calls"),
    "one slow callee": ([{"target": "inventory", "extra_ms": 180}], (), "inventory", "slow_code"),
}


def from_minute_two(faults):
    return [{"minute": 2} | fault for fault in faults]


@pytest.mark.parametrize(("faults", "changes", "entity", "cause"), SCENARIOS.values(), ids=SCENARIOS)
async def test_the_origin_is_named_with_its_cause(tmp_path, faults, changes, entity, cause):
    report = (await investigated(simulated(tmp_path, from_minute_two(faults), changes, **BRIEF))).report
    assert (report.verdict, report.suspects[0].entity, report.suspects[0].cause) == ("cause_found", entity, cause)
    assert report.suspects[0].evidence_for
    assert report.suspects[0].would_settle
    assert not [note for note in report.notes if "dropped" in note]


async def test_two_faults_at_once_are_both_named(tmp_path):
    faults = [{"target": "inventory", "cpu": 0.99, "extra_ms": 200}, {"target": "orders", "exception": THROWS}]
    report = (await investigated(simulated(tmp_path, from_minute_two(faults), **BRIEF))).report
    first, second = report.suspects[:2]
    assert {(first.entity, first.cause), (second.entity, second.cause)} == {
        ("inventory", "cpu_saturation"),
        ("orders", "application_error"),
    }
    assert second.independent
    assert first.entity in report.summary
    assert second.entity in report.summary


async def test_a_harmless_deploy_in_a_healthy_system_is_listed_and_not_blamed(tmp_path):
    report = (await investigated(simulated(tmp_path, [], INNOCENT, **BRIEF))).report
    assert (report.verdict, report.suspects) == ("healthy", [])
    assert "new logo" in report.changes[0].text


async def test_the_onset_comes_from_the_data_when_the_window_is_vague(tmp_path):
    folder = simulated(tmp_path, [{"target": "inventory", "exception": THROWS, "minute": 3}])
    report = (await investigated(folder, start="2026-03-01 09:45", end="2026-03-01 10:20")).report
    assert report.suspects[0].entity == "inventory"
    assert abs(report.onset - (START + timedelta(minutes=3))) <= timedelta(minutes=1)


async def test_a_victim_lists_the_dependency_that_explains_it(tmp_path):
    folder = simulated(tmp_path, from_minute_two([{"target": "stock-db", "extra_ms": 300}]), **BRIEF)
    report = (await investigated(folder)).report
    assert {"gateway", "checkout", "inventory"} <= set(report.affected)
    assert "stock-db" in report.chain[0].text
    assert report.chain[-1].text.startswith("gateway")
    for victim in report.suspects[1:]:
        assert victim.evidence_against
        assert any("dependency" in line for line in victim.reasoning)
