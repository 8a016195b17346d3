import json
import shutil
from datetime import timedelta

import pytest

from rootcall.cli.simulation.scenario import demo_scenario
from support.incidents import BRIEF, investigated, investigated_again, simulated
from support.mcp import serve
from support.processes import free_port

START = demo_scenario().start


def down():
    return {"url": f"http://127.0.0.1:{free_port()}/sse"}


def a_failed_line(folder):
    lines = map(json.loads, (folder / "logs/shop.jsonl").read_text().splitlines())
    return next(line for line in lines if "NullPointerException" in line["message"])


async def test_the_report_tells_the_whole_story(shop):
    outcome = await investigated_again(shop)
    report, first = outcome.report, outcome.report.suspects[0]
    assert (report.verdict, first.entity, first.cause) == ("cause_found", "payment-callback", "bad_deploy")
    assert (first.category, first.namespace, first.owner) == ("application", "shop", "team-payments")
    assert report.confidence >= 0.75
    assert report.simulated
    assert abs(report.onset - (START + timedelta(minutes=3))) <= timedelta(minutes=1)
    assert "2.14.0" in report.chain[0].text
    assert {"webhooks", "payment-callback.dlq"} <= set(report.affected)
    assert report.runbook.path.endswith("payment-callback.md")
    assert report.steps[0].tool == "get_dependencies"
    assert set(first.evidence) <= outcome.evidence.keys()
    assert "buyer@example.com" not in outcome.model_dump_json()


async def test_a_chinese_question_gets_a_chinese_report_in_the_configured_zone(shop):
    report = (await investigated(shop, "18:00 到 18:07 支付回调为什么失败？", timezone="Asia/Shanghai")).report
    assert (report.window.start, report.language) == (START, "zh")
    assert report.summary.startswith("根因在 payment-callback：发布引入故障。")
    assert len(report.suspects[0].evidence_for) >= 3
    assert not report.notes


async def test_halving_the_size_limit_changes_no_verdict(shop):
    full = (await investigated_again(shop)).report
    for size in (8_000, 4_000):
        small = (await investigated(shop, policy={"limits": {"max_result_chars": size}})).report
        assert (small.verdict, small.confidence) == (full.verdict, full.confidence)
        assert [(s.entity, s.cause, s.score) for s in small.suspects] == [
            (s.entity, s.cause, s.score) for s in full.suspects
        ]


async def test_a_source_that_is_down_is_a_blind_spot_and_lowers_confidence(shop):
    whole = (await investigated_again(shop)).report
    report = (await investigated(shop, servers={"logs": down()})).report
    assert report.suspects[0].entity == "payment-callback"
    assert [(spot.source, spot.kind) for spot in report.blind_spots if spot.configured] == [("logs", "down")]
    assert report.confidence < whole.confidence


async def test_a_blind_spot_never_yields_healthy(tmp_path):
    folder = simulated(tmp_path, [], **BRIEF)
    assert (await investigated_again(folder)).report.verdict == "healthy"
    assert (await investigated(folder, servers={"traces": down()})).report.verdict == "inconclusive"
    assert (await investigated(folder, start="2020-01-01", end="2020-01-02")).report.verdict == "inconclusive"
    assert (await investigated(folder, investigation={"max_tool_calls": 2})).report.verdict == "inconclusive"


async def test_the_budget_of_calls_is_kept(shop):
    report = (await investigated(shop, investigation={"max_tool_calls": 3})).report
    assert report.usage.tool_calls == 3
    assert any("budget" in spot.reason for spot in report.blind_spots)


@pytest.mark.parametrize("by", ["trace id", "order number"])
async def test_it_starts_from_one_request(shop, by):
    line = a_failed_line(shop)
    order = line["message"].split()[4]
    question = f"Why did {line['trace.id']} fail?" if by == "trace id" else f"订单 {order} 为什么失败"
    report = (await investigated_again(shop, question)).report
    fetched = [step.arguments for step in report.steps if step.agent == "planner" and step.tool == "get_trace"]
    assert fetched == [{"trace_id": line["trace.id"]}]
    assert report.suspects[0].entity == "payment-callback"


async def test_a_request_that_is_nowhere_is_said_to_be_missing(shop):
    report = (await investigated_again(shop, "What happened to order ORD-00000001?")).report
    assert any("ORD-00000001" in note and "not found" in note for note in report.notes)


async def test_it_asks_which_of_two_namesakes_is_meant(shop, tmp_path):
    folder = shutil.copytree(shop, tmp_path / "two")
    (folder / "cmdb/resources.csv").write_text("name,namespace\npayment-callback,staging\n")
    report = (await investigated(folder, "Why does payment-callback fail?")).report
    assert (report.verdict, report.suspects) == ("inconclusive", [])
    assert "shop/payment-callback" in report.clarification
    assert "staging/payment-callback" in report.clarification
    report = (await investigated_again(folder, "Why does payment-callback fail in shop?", like=shop)).report
    assert (report.clarification, report.suspects[0].namespace) == (None, "shop")


async def test_a_secret_in_the_question_is_not_stored(shop):
    outcome = await investigated_again(shop, "Logins fail with password=hunter2-Xy9, why?")
    assert "hunter2" not in outcome.model_dump_json()


async def test_mcp_clients_start_it_and_poll_for_it(shop):
    async with serve("investigator", recording=shop) as investigator:
        started = await investigator.call("start_investigation")
        assert started["data"]["state"] == "running"
        early = await investigator.call("get_investigation", id=started["data"]["id"], wait=0)
        assert (early["status"], early["data"]["state"]) == ("partial", "running")
        done = await investigator.data("get_investigation", id=started["data"]["id"], wait=40)
        assert (done["state"], done["suspects"][0]["entity"]) == ("done", "payment-callback")
        assert (await investigator.call("get_investigation", id="nope"))["error"]["kind"] == "not_found"
