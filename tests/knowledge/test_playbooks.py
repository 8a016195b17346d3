"""Each shipped playbook on a simulated incident, with probes on a real SQLite file."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from rootcall.cli.catalog import build_toolsets
from rootcall.report.audit import check_outcome
from rootcall.schema.config.root import Config
from rootcall.schema.playbook import SERVER_OF
from rootcall.schema.servers import SERVERS
from support.incidents import BRIEF, investigated, investigated_again, simulated


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("calm"), [], **BRIEF)


@pytest.fixture
def facts(tmp_path):
    """`facts(dead_letters=3)` declares a probe with that tag, which counts that many."""

    def declare(**counts):
        with closing(sqlite3.connect(tmp_path / "facts.db")) as database, database:
            database.execute("CREATE TABLE facts (tag, count)")
            database.executemany("INSERT INTO facts VALUES (?, ?)", counts.items())
        probes = {
            f"our_{tag}": {"description": tag, "tags": [tag], "sql": f"SELECT count FROM facts WHERE tag = '{tag}'"}
            for tag in counts
        }
        return {"sources": {"shop": {"type": "sql", "url": f"sqlite:///{tmp_path}/facts.db", "probes": probes}}}

    return declare


def results(outcome, name):
    assert check_outcome(outcome) == []
    (run,) = (run for run in outcome.report.playbooks if name in run.id)
    assert all(check.evidence in outcome.evidence for check in run.checks if check.result != "unknown")
    advised = any(check.advice for check in run.checks)
    assert all((guardrail in advice(outcome)) == advised for guardrail in run.guardrails)
    assert not any(id in advice(outcome) for id in outcome.evidence)
    return [check.result for check in run.checks]


def advice(outcome):
    return " ".join(outcome.report.next_steps)


async def test_api_latency(tmp_path, facts):
    folder = simulated(tmp_path / "case", [{"target": "stock-db", "extra_ms": 300, "minute": 2}], **BRIEF)
    outcome = await investigated(folder, probes=facts(slow_queries=4))
    assert results(outcome, "api-errors") == ["holds", "holds"]
    assert "slow queries before adding instances" in advice(outcome)


async def test_third_party(tmp_path, facts):
    folder = simulated(tmp_path / "case", [{"target": "api.bank.example", "extra_ms": 900, "minute": 2}], **BRIEF)
    outcome = await investigated(folder, probes=facts(missing_callbacks=7, stuck_state=0))
    assert results(outcome, "third-party") == ["holds", "fails", "fails"]
    assert "Ask the provider" in advice(outcome)
    assert "our own state" not in advice(outcome)


async def test_config_change(tmp_path, facts):
    flag = {"service": "inventory", "minute": 1.9, "kind": "flag", "summary": "Turned on exact counts"}
    folder = simulated(tmp_path / "case", [{"target": "inventory", "extra_ms": 200, "minute": 2}], [flag], **BRIEF)
    outcome = await investigated(folder, probes=facts(rule_hits=120))
    assert results(outcome, "config-or-rule") == ["holds", "holds", "fails"]
    assert outcome.report.playbooks[0].checks[1].value == 120


async def test_dead_letters_after_a_deploy(tmp_path, facts):
    outcome = await investigated(simulated(tmp_path / "case"), probes=facts(dead_letters=60))
    assert results(outcome, "queue-lag") == ["holds", "unknown", "holds", "fails"]
    assert results(outcome, "api-errors") == ["unknown", "fails"]
    assert "Stop them before adding consumers" in advice(outcome)
    assert outcome.report.runbook.path == "payment-callback.md"


async def test_inconsistent_state_is_not_healthy_though_telemetry_is(calm, facts):
    outcome = await investigated_again(calm, "订单和支付状态不一致", probes=facts(stuck_state=9, dead_letters=0))
    assert results(outcome, "inconsistent-state") == ["holds", "fails", "fails"]
    assert outcome.report.verdict == "inconclusive"
    assert "卡住记录的清单" in advice(outcome)


async def test_reconciliation_gap(calm, facts):
    outcome = await investigated_again(
        calm, "LedgerGapHigh is firing", probes=facts(reconciliation_gap=3, queue_depth=800)
    )
    assert results(outcome, "reconciliation") == ["holds", "holds", "fails"]
    assert "Part of the gap may be delay" in advice(outcome)


async def test_a_playbook_whose_precondition_fails_does_not_apply(calm, facts):
    report = (await investigated_again(calm, "Is reconciliation broken?", probes=facts(reconciliation_gap=0))).report
    assert (report.verdict, report.playbooks) == ("healthy", [])


async def test_a_service_name_is_not_a_symptom_and_no_playbook_costs_one_call(calm):
    report = (await investigated_again(calm, "Is payment-callback all right?")).report
    assert [step.tool for step in report.steps if step.agent == "knowledge"] == ["list_playbooks"]


async def test_a_team_adds_or_replaces_a_playbook_with_one_file(calm, tmp_path, facts):
    folder = shutil.copytree(calm, tmp_path / "case")
    (folder / "runbooks" / "reconciliation-gaps.md").write_text("""---
service: orders
playbook:
  when: {alerts: ["Ledger*"]}
  steps:
    - {name: Over ten, probe: above, arguments: {least: 10}, expect: {field: count, above: 10}, then: Call finance.}
    - {name: Quiet, tool: search_logs, arguments: {service: "${service}"}, expect: {at_most: 0}, otherwise: Read them.}
    - {name: Broken, probe: broken, expect: {at_most: 0}, then: All is well.}
    - {name: Cut short, probe: cut, expect: {at_most: 5}, then: All is well.}
  verification:
    - {name: None left, probe: our_gap, expect: {at_most: 0}}
---
# Our ledger
""")
    probes = facts(gap=30, other=2)
    probes["sources"]["shop"]["probes"] |= {
        "above": {
            "description": "Large ones.",
            "sql": "SELECT * FROM facts WHERE count > :least AND :start < :end",
            "parameters": {"least": {"type": "integer"}},
        },
        "broken": {"description": "Wrong.", "sql": "SELECT * FROM nowhere"},
        "cut": {"description": "Long.", "sql": "SELECT tag FROM facts", "max_rows": 1},
    }
    outcome = await investigated_again(folder, "LedgerGapHigh on orders", like=calm, probes=probes)
    assert [run.title for run in outcome.report.playbooks] == ["Our ledger"]
    assert results(outcome, "recording/") == ["holds", "fails", "unknown", "unknown", "fails"]
    assert "Call finance." in advice(outcome)
    assert "All is well" not in advice(outcome)
    call = next(step.arguments for step in outcome.report.steps if step.arguments.get("name") == "above")
    assert (json.loads(call["parameters"]), "start" in call) == ({"least": "10"}, True)
    elsewhere = await investigated_again(folder, "LedgerGapHigh on gateway", like=calm, probes=probes)
    assert elsewhere.report.playbooks == []


def test_every_tool_that_a_playbook_may_call_exists_and_only_reads():
    offered = {
        tool.name: toolset.name
        for toolset in build_toolsets(SERVERS, Config())
        for tool in toolset.tools
        if tool.read_only
    }
    assert {tool: offered.get(tool) for tool in SERVER_OF} == SERVER_OF
