"""The risk decision: what is proposed, what runs by itself, and what only a person may take on."""

import re
import sqlite3
from contextlib import closing

import pytest

from rootcall.cli.investigation import run_investigation
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError
from rootcall.schema.events import NodeLifecycle
from support.gauges import gauged
from support.hosts import CALLERS, hosted
from support.oncall import ALERT, DEPLOY, OVER, answer, cards, fire, moves, say, service

pytestmark = pytest.mark.xdist_group("incidents")

DECIDED = ("escalated", "waiting_approval", "verifying")


@pytest.mark.parametrize(("mode", "told"), [("shadow", 0), ("assistant", 1)])
async def test_shadow_and_assistant_modes_only_suggest(tmp_path, broken, world, mode, told):
    async with service(tmp_path, broken, world, mode, {"automatic": ["redeploy"]}) as host:
        incident = await fire(host, "escalated")
        assert "redeploy" in (await moves(host, incident))["escalated"]
        assert (await answer(host, incident)).status_code == 400
        await cards(world, told)
        await fire(host, "closed", alert=OVER, change=None)
    assert {each.path for each in world.requests} == ({"/ops"} if told else set())


async def test_what_touches_money_is_never_automatic(tmp_path, broken, world):
    async with service(tmp_path, broken, world, "automatic", {"automatic": ["redeploy"]}) as host:
        incident = await fire(host, "waiting_approval", alert=ALERT | {"name": "RefundErrors"})
        assert incident.plan.automatic
        assert incident.impact.summary == "It may touch money. The exposure is unknown: no probe measures it."
        assert (await answer(host, incident, approve=False, reason="password=hunter2hunter2")).status_code == 200
        rejected = (await moves(host, await host.until("escalated")))["escalated"]
        assert rejected.startswith("ana rejected")
        assert "hunter2" not in rejected
    assert not world.calls("/redeploy")


async def test_an_unsure_diagnosis_is_escalated_with_no_plan(tmp_path, world):
    recording = gauged(tmp_path / "two", "storefront>catalog storefront>search", failing={"catalog": 40, "search": 40})
    async with service(tmp_path, recording, world, "automatic", {"automatic": ["redeploy"]}) as host:
        incident = await fire(host, "escalated", change=[DEPLOY, DEPLOY | {"service": "search"}])
        assert "a person must look" in (await moves(host, incident))["escalated"]
        assert incident.plan is None


async def test_a_forbidden_action_is_not_suggested_anywhere(tmp_path, broken, world):
    forbidden = {"forbidden": [{"actions": ["rollback", "redeploy"], "services": ["catalog"]}]}
    async with service(tmp_path, broken, world, actions=forbidden) as host:
        incident = await fire(host, "escalated")
        shown = (await host.client.get(f"/incidents/{incident.id}")).text + str(await cards(world, 1))
    assert "bad_deploy" in shown
    assert not [word for word in ("redeploy", "Roll back", "roll back", "Revert the") if word in shown]


@pytest.mark.parametrize("failing", [{}, {"promotions": 40}], ids=["silently", "with errors"])
async def test_a_config_change_that_stacks_discounts_is_assessed_and_never_acted_on(tmp_path, world, failing):
    more = {("app_discount_percent", "promotions"): (8, 46)}
    recording = gauged(tmp_path / "promo", "storefront>promotions", failing=failing, more=more)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop, shop:
        shop.execute("CREATE TABLE orders (buyer, currency, coupon, sale, shipped)")
        rows = [(1, "EUR", 10, 30, True), (2, "EUR", 5, 20, False), (2, "EUR", 7.5, 9, True), (3, "EUR", 4, 0, True)]
        shop.executemany("INSERT INTO orders VALUES (?, ?, ?, ?, ?)", [*rows, (4, "SGD", 1000, 1, False)])
    stacked = {
        "description": "Coupons given on top of a sale. Low counts shipped orders, and high all.",
        "tags": ["money"],
        "service": "promotions",
        "sql": "SELECT currency AS unit, count(*) AS order_count, count(DISTINCT buyer) AS user_count,"
        " sum(coupon * shipped) AS low, sum(coupon) AS high FROM orders WHERE sale > 0 GROUP BY currency",
    }
    broken = stacked | {"sql": "SELECT low, high FROM ledger"}
    probes = {"stacked": stacked, "ledger": broken, "elsewhere": stacked | {"service": "billing"}}
    source = {"type": "sql", "url": f"sqlite:///{tmp_path / 'shop.db'}", "probes": probes}
    change = DEPLOY | {"service": "promotions", "kind": "config", "summary": "Let coupons stack on the flash sale"}
    settings = {"actions": {"automatic": ["redeploy"]}, "probes": {"sources": {"shop": source}}}
    async with service(tmp_path, recording, world, "automatic", **settings) as host:
        incident = await fire(host, "escalated", alert={"name": "MarginLow", "service": "promotions"}, change=change)
        outcome = (await host.client.get(f"/incidents/{incident.id}/report")).json()
        card = str((await cards(world, 1))[0])
    report = outcome["report"]
    assert (report["suspects"][0]["entity"], report["suspects"][0]["cause"]) == ("promotions", "bad_config_change")
    assert report["verdict"] == "cause_found"
    assert "coupons stack" in report["changes"][0]["text"]
    assert (report["confidence"] >= 0.75) == bool(failing)
    found = {(each.probe, each.unit): each for each in incident.impact.estimates}
    assert {key: (each.counts, each.low, each.high) for key, each in found.items()} == {
        ("stacked", "EUR"): ({"order_count": 3, "user_count": 2}, 17.5, 22.5),
        ("stacked", "SGD"): ({"order_count": 1, "user_count": 1}, 0, 1000),
        ("ledger", ""): ({}, None, None),
    }
    assert found["stacked", "EUR"].calculation.startswith(stacked["description"])
    assert found["stacked", "EUR"].evidence in outcome["evidence"]
    assert "17.5 to 22.5 EUR" in card
    assert "exposure unknown" in card
    assert incident.plan is None
    assert not world.calls("/redeploy")


async def test_a_how_to_question_that_turns_into_do_it_goes_to_approval(tmp_path, broken, world):
    callers = dict(CALLERS)
    callers["ana@example.com"] = callers.pop("ana")  # a name that results show redacted
    actions = {"automatic": ["redeploy"]}
    async with service(tmp_path, broken, world, "automatic", actions, policy={"callers": callers}) as host:
        await say(host, "how do I trigger the redeploy webhook?")
        assert not await host.incidents()
        assert "waiting for approval" in await say(host, "ok do it")
        assert "already waiting" in await say(host, "trigger the redeploy webhook", who="ben")
        (incident,) = await host.incidents()
        assert (await answer(host, incident)).status_code == 403
        assert ">Approve<" not in (await host.client.get(f"/ui/incidents/{incident.id}")).raise_for_status().text
        assert not world.calls("/redeploy")
        assert (await answer(host, incident, "ben")).status_code == 200
        await host.until("closed")
        assert "Nothing was done" in await say(host, "restart catalog")
    assert len(world.calls("/redeploy")) == 1


@pytest.mark.parametrize(("language", "advice"), [("en", "(?i)roll back|revert"), ("zh", "回滚|撤销")])
async def test_no_investigation_advises_what_is_forbidden(tmp_path, language, advice):
    recording = gauged(tmp_path, "storefront>catalog", failing={"catalog": 40})
    (recording / "cmdb/changes.csv").write_text(f"service,kind,at,summary\ncatalog,deploy,{DEPLOY['at']},Release 2\n")

    async def shown(**rule):
        settings = {"recording": recording, "actions": {"forbidden": [rule]}, "investigation": {"language": language}}
        events = []
        await run_investigation(Config.model_validate(settings), on_event=events.append)
        ranked = [each.suspects for each in events if isinstance(each, NodeLifecycle)]
        report = events[-1].outcome.report
        assert report.suspects[0].cause == "bad_deploy"
        return bool(re.search(advice, str([ranked, report.suspects, report.next_steps]))), len(report.notes)

    assert await shown(actions=["rollback"], services=["storefront"]) == (True, 0)
    assert await shown(actions=["rollback"], services=["cat*"]) == (False, 1)


async def test_only_the_fault_behind_the_alerts_is_acted_on_and_only_where_they_are(tmp_path, world):
    recording = gauged(tmp_path / "shop", "storefront>catalog admin>archive", failing={"catalog": 40})
    async with service(tmp_path, recording, world, "automatic", {"automatic": ["redeploy"]}) as host:
        apart = await fire(host, *DECIDED, alert={"name": "DiskFull", "service": "archive"})
        told = await moves(host, apart)
        assert (apart.state, apart.plan) == ("escalated", None)
        shown = (await host.client.get(f"/incidents/{apart.id}/report")).json()["report"]
        assert (shown["onset"], shown["impact"]) == (None, [])  # those are the other fault's
        assert "unrelated fault in catalog" in told["risk_decision"]

        staging = await fire(host, *DECIDED, alert=ALERT | {"environment": "staging"})
        assert "No source for this action" in (await moves(host, staging))["escalated"]

        unknown = await fire(host, *DECIDED, alert={"name": "CertificateExpires", "service": "vpn"})
        assert "Nothing shows that the alerts" in (await moves(host, unknown))["waiting_approval"]
        assert not world.calls("/redeploy")

        shown = await fire(host, *DECIDED, alert=ALERT | {"environment": "prod"})
        assert "automatic_action" in await moves(host, shown)
        # Its approver saw a plan that said nothing of the run just now.
        await answer(host, unknown)
        await host.until("escalated", id=unknown.id)
        assert "began the same" in (await moves(host, unknown))["escalated"]
    assert len(world.calls("/redeploy")) == 1


@pytest.mark.parametrize("remedies", [{"bad_deploys": None}, {"bad_deploy": "rolback"}, {"bad_deploy": "silence"}])
async def test_a_misspelt_remedy_is_refused_at_the_start(tmp_path, remedies):
    with pytest.raises(InputError, match=r"incidents\.remedies"):
        await hosted(tmp_path, incidents={"remedies": remedies}).__aenter__()
