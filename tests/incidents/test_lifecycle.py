"""From an alert to its end, through the HTTP API, on a recording and with a webhook as the action."""

import asyncio
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from rootcall.cli.catalog import build_toolsets
from rootcall.schema.config.root import Config
from rootcall.schema.errors import FileError
from rootcall.servers.kit.transports import http_app
from support.gauges import gauged
from support.hosts import CALLERS, eventually, hosted, on_loopback, settings_of
from support.oncall import (
    ALERT,
    DEPLOY,
    OVER,
    answer,
    cards,
    diagnosed_after,
    fire,
    moves,
    say,
    service,
    settings_for,
)

pytestmark = pytest.mark.xdist_group("incidents")

DIAGNOSED = ["received", "correlating", "triaging", "collecting", "diagnosing", "risk_decision"]


async def test_with_only_a_recording_an_alert_is_diagnosed_and_ends_with_its_alerts(tmp_path, broken):
    async with hosted(tmp_path, recording=broken) as host:
        incident = await fire(host, "escalated")
        report = (await host.client.get(f"/incidents/{incident.id}/report")).json()["report"]
        assert (report["suspects"][0]["entity"], report["suspects"][0]["cause"]) == ("catalog", "bad_deploy")
        assert any(each.data.get("tool") == "scan_metrics" for each in await host.timeline(incident.id))
        await fire(host, "closed", alert=OVER, change=None)
        assert list(await moves(host, incident)) == [*DIAGNOSED, "escalated", "resolved", "learning", "closed"]


async def test_an_approval_is_for_one_plan_from_one_role_and_works_once(tmp_path, broken, world):
    cases = {"cases": {"path": tmp_path / "cases"}}
    async with service(tmp_path, broken, world, runbooks=cases) as host:
        incident = await fire(host, "waiting_approval")
        assert (await answer(host, incident, "eve")).status_code == 403
        assert (await answer(host, incident, "eve", approve=False)).status_code == 403
        assert (await answer(host, incident, digest="0" * 64)).status_code == 400
        assert not world.calls("/redeploy")
        both = await asyncio.gather(answer(host, incident), answer(host, incident, "ben"))
        assert sorted(each.status_code for each in both) == [200, 400]
        await host.until("verifying")
        await fire(host, "closed", alert=OVER, change=None)
        ending = ["waiting_approval", "executing", "verifying", "resolved", "learning", "closed"]
        assert list(await moves(host, incident)) == [*DIAGNOSED, *ending]
    assert len(world.calls("/redeploy")) == 1
    case = (tmp_path / "cases" / f"{incident.report_id}.md").read_text()
    assert "status: candidate" in case
    assert 'The alerts ended after "redeploy' in case


async def test_an_automatic_action_that_does_not_help_is_undone_and_not_tried_again(tmp_path, broken, world):
    async with service(
        tmp_path, broken, world, "automatic", {"automatic": ["redeploy"]}, {"verify_for": "0.1s"}
    ) as host:
        incident = await fire(host, "escalated")
        told = await moves(host, incident)
        assert "automatic_action" in told
        assert told["escalated"].endswith("It was undone.")
        assert "did not help" in (await cards(world, 1, "/lead"))[0]["text"]
        await diagnosed_after(host, incident, ALERT | {"severity": "critical"})
        assert "already tried" in (await moves(host, incident))["escalated"]
    assert [each.path for each in world.requests if each.path in ("/redeploy", "/undo")] == ["/redeploy", "/undo"]


async def test_an_unanswered_approval_is_escalated_and_then_expires(tmp_path, broken, world):
    with time_machine.travel(datetime.now(UTC)) as clock:
        async with service(tmp_path, broken, world) as host:
            incident = await fire(host, "waiting_approval")
            clock.shift(host.runtime.config.incidents.escalate_after)
            assert "Nobody" in (await cards(world, 1, "/lead"))[0]["text"]
            assert any("Nobody has approved or rejected" in each.text for each in await host.timeline(incident.id))
            clock.shift(host.runtime.config.actions.plan_ttl)
            assert (await answer(host, await host.until("escalated"))).status_code == 400
            assert "expired" in (await moves(host, incident))["escalated"]
    assert not world.calls("/redeploy")


async def test_a_second_diagnosis_keeps_the_plan_and_posts_only_what_changed(tmp_path, broken, world):
    async with service(tmp_path, broken, world) as host:
        first = await fire(host, "waiting_approval")
        await cards(world, 1)
        second = await diagnosed_after(host, first, ALERT | {"name": "ErrorBudgetBurn"})
        last = await diagnosed_after(host, second, ALERT | {"severity": "critical"})
        assert last.plan.digest == first.plan.digest
        assert "The severity is now critical." in (await cards(world, 2))[1]["text"]
        assert "needs approval" not in world.cards()[1]["text"]


async def test_retention_deletes_what_is_closed_and_keeps_what_is_open(tmp_path, broken):
    async with hosted(tmp_path, recording=broken, incidents={"retention": "0.001s"}) as host:
        await fire(host, "escalated")
        await fire(host, "closed", alert=OVER, change=None)
        kept = await fire(host, "escalated", alert={"name": "DiskFull", "service": "archive"}, change=None)
        await host.runtime.lifecycle.tidy()
        assert [each.id for each in await host.incidents()] == [kept.id]
        assert (await host.client.get(f"/incidents/{kept.id}/report")).is_success


@pytest.fixture
def ongoing(tmp_path, monkeypatch):
    """A recording that ends now with catalog still failing, and when that began."""
    start = datetime.now(UTC) - timedelta(minutes=8)
    monkeypatch.setattr("support.gauges.START", start)
    recording = gauged(tmp_path / "now", "storefront>catalog", failing={"catalog": 40})
    (recording / "case.json").unlink()
    return recording, (start + timedelta(minutes=2)).isoformat()


async def test_an_order_that_follows_a_report_is_verified_against_its_symptoms(tmp_path, world, ongoing):
    recording, broke_at = ongoing
    async with service(tmp_path, recording, world, incidents={"verify_for": "0.1s"}) as host:
        await host.client.post("/changes", json=DEPLOY | {"at": broke_at})
        assert "waiting for approval" in await say(host, "why is storefront failing in the last 8 minutes?", "do it")
        await answer(host, await host.until("waiting_approval"), "ben")
        told = await moves(host, await host.until("escalated", "closed"))
    assert told["escalated"].endswith("Still there: catalog errors_up. It was undone.")


async def test_alerts_that_end_while_the_symptom_stays_are_no_recovery(tmp_path, world, ongoing):
    recording, broke_at = ongoing
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop, shop:
        shop.execute("CREATE TABLE hits AS SELECT 'fixed' AS rule UNION SELECT 'left'")
    hits = {"description": "Decided by the rule.", "tags": ["rule_hits"]}
    probes = {
        name: hits | {"sql": f"SELECT count(*) AS count FROM hits WHERE rule = '{name}'"} for name in ("fixed", "left")
    }
    source = {"type": "sql", "url": f"sqlite:///{tmp_path / 'shop.db'}", "probes": probes}
    incidents = {"verify_for": "0.3s", "remedies": {"bad_config_change": "redeploy"}}
    async with service(tmp_path, recording, world, incidents=incidents, probes={"sources": {"shop": source}}) as host:
        change = DEPLOY | {"kind": "config", "at": broke_at}
        incident = await fire(host, "waiting_approval", change=change)
        with closing(sqlite3.connect(tmp_path / "shop.db")) as shop, shop:
            shop.execute("DELETE FROM hits WHERE rule = 'fixed'")
        await answer(host, incident)
        await fire(host, "escalated", alert=OVER, change=None)
        told = (await cards(world, 1, "/lead"))[0]["text"]
        assert [each in told for each in ("catalog errors_up", "probe left", "probe fixed")] == [True, True, False]
        await host.runtime.lifecycle.step(incident.id)
        assert "resolved" not in await moves(host, incident)


async def test_a_step_that_keeps_failing_gives_the_alert_to_a_person(tmp_path, broken, world, monkeypatch):
    def crash(*_):
        raise KeyError("token=hunter2hunter2")

    monkeypatch.setattr("rootcall.service.incidents.diagnosis.investigate", crash)
    monkeypatch.setattr("rootcall.service.incidents.lifecycle.FIRST_RETRY_SECONDS", 0)
    async with service(tmp_path, broken, world) as host:
        await fire(host, "escalated")
        assert "Rootcall itself failed while collecting: KeyError." in (await cards(world, 1))[0]["text"]
        with pytest.raises(FileError, match="another `rootcall host`"):
            await hosted(tmp_path / "state").__aenter__()


async def test_a_plan_that_stays_blocked_is_no_news(tmp_path, broken, world):
    precheck = {"name": "CI is up", "path": "/status", "value": "/up", "equals": True}
    async with service(tmp_path, broken, world, webhook={"prechecks": [precheck]}) as host:
        incident = await fire(host, "escalated")
        await diagnosed_after(host, incident, ALERT | {"name": "ErrorBudgetBurn"})
        await host.client.post("/alerts", json=[OVER, OVER | {"name": "ErrorBudgetBurn"}])
        first, second, *_ = await cards(world, 2)
    assert "did not pass its checks" in first["text"]
    assert second["text"] == "The alerts have ended."


async def test_whoever_heard_of_an_incident_hears_that_it_was_merged(tmp_path, world):
    async with service(tmp_path, gauged(tmp_path / "calm", "cart>db search>db"), world) as host:
        kept = await fire(host, "escalated", alert=ALERT | {"service": "cart"}, change=None)
        merged = await fire(host, "escalated", alert=ALERT | {"service": "search"}, change=None)
        await cards(world, 2)
        await host.client.post("/alerts", json=ALERT | {"service": "db"})

        async def told():
            return [card["text"] for card in world.cards() if card["incident"] == merged.id][1:]

        assert await eventually(told, "its last card") == [f"Merged into {kept.id}."]
        assert [each.id for each in await host.incidents()] == [kept.id]


async def test_a_restart_keeps_the_plan_and_obeys_the_new_mode(tmp_path, broken, world):
    async with service(tmp_path, broken, world) as host:
        incident = await fire(host, "waiting_approval")
    async with service(tmp_path, broken, world, "assistant") as host:
        assert "executes nothing" in (await answer(host, incident)).text
        assert (await answer(host, incident, approve=False)).is_success
    assert not world.calls("/redeploy")


async def test_an_action_is_not_tried_again_after_its_own_step_failed(tmp_path, broken, world, monkeypatch):
    monkeypatch.setattr("rootcall.service.incidents.remediation._unfinished", None)
    monkeypatch.setattr("rootcall.service.incidents.lifecycle.FIRST_RETRY_SECONDS", 0)
    async with service(tmp_path, broken, world, "automatic", {"automatic": ["redeploy"], "cooldown": 1e-6}) as host:
        incident = await fire(host, "escalated")
        assert "failed while automatic_action" in (await moves(host, incident))["escalated"]
        await diagnosed_after(host, incident, ALERT | {"severity": "critical"})
    assert len(world.calls("/redeploy")) == 1


async def test_an_actions_server_elsewhere_checks_the_approval_and_knows_who_asked(tmp_path, broken, world):
    token = "the-token-of-the-host-0123456789"
    policy = {"callers": CALLERS | {"host": {"token": token, "acts_for": ["*"]}}}
    settings = settings_for(broken, world, actions={"ledger": tmp_path / "far"}, policy=policy)
    config = Config.model_validate(settings_of(**settings))
    async with on_loopback(http_app(build_toolsets(["actions"], config), config), lifespan="on") as url:
        servers = {"actions": {"url": f"{url}/mcp", "token": token}}
        async with service(
            tmp_path, broken, world, incidents={"verify_for": "0.1s"}, policy=policy, servers=servers
        ) as host:
            await answer(host, await fire(host, "waiting_approval"))
            plan = (await host.until("escalated")).plan
            assert (plan.state, plan.requester, plan.approver) == ("reverted", "host", "ana")
            await say(host, "trigger the redeploy webhook")
            order = await host.until("waiting_approval")
            assert (order.plan.requester, (await answer(host, order)).status_code) == ("ana", 403)
    assert (len(world.calls("/redeploy")), len(world.calls("/undo"))) == (1, 1)
    assert not (tmp_path / "state/actions.db").exists()
