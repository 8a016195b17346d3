"""A storm becomes one incident for each cause."""

import asyncio
import itertools
import random
from datetime import UTC, datetime

import pytest

from rootcall.host.mcp_client import McpClient
from rootcall.service.alerts import topology
from rootcall.service.store.incidents import get_incident, transition
from rootcall.service.store.reports import save_report
from rootcall.service.store.retention import forget
from support.intake import alert, at, door
from support.postgres import postgres
from support.reports import PLAN, outcome

SHOP = "gateway>orders gateway>cart gateway>search gateway>login orders>db cart>db search>index login>gateway"


def shapes(host, **where):
    """Each incident as its primary's name and then the others'."""
    found = [each for each in host.incidents if where.get("cluster") == each.entities[0].cluster]
    return sorted((each.primary.entity.name, *sorted(one.name for one in each.entities[1:])) for each in found)


async def test_causes_that_share_a_gateway_stay_apart_in_any_order(tmp_path):
    orders = list(itertools.permutations(["gateway", "orders", "cart", "db", "search", "index", "login"]))
    async with door(tmp_path, SHOP) as host:
        for number, names in enumerate(random.Random(1).sample(orders, 25)):
            await host.send(*(alert(service=name, cluster=f"c{number}") for name in names))
            found = [tuple(name for name in each if name != "gateway") for each in shapes(host, cluster=f"c{number}")]
            assert found == [("db", "cart", "orders"), ("index", "search"), ("login",)], names
        assert sum(each.received for each in host.incidents) == 25 * 7


async def test_nothing_is_linked_by_what_is_quiet_or_only_informs(tmp_path):
    async with door(tmp_path, f"{SHOP} app>gateway") as host:
        await host.send(*(alert(service=name) for name in ("orders", "cart", "app")))
        await host.send(alert("Backup", service="db", severity="info"))
        assert shapes(host) == [("app",), ("cart",), ("db",), ("orders",)]


async def test_a_shared_dependency_merges_what_has_no_plan_and_no_other_cause(tmp_path):
    async with door(tmp_path, "a>db b>db c>db d>db") as host:
        await host.send(*(alert(service=name) for name in "abcd"))
        first, planned, unexplained, explained = host.incidents
        host.do(transition, planned.id, "waiting_approval", plan=PLAN)
        host.do(transition, unexplained.id, "escalated")
        host.do(save_report, elsewhere := outcome(), None)
        host.do(transition, explained.id, "escalated", report_id=elsewhere.report.id)
        await host.send(alert(service="db"))
        assert shapes(host) == [("b",), ("d",), ("db", "a", "c")]
        assert host.do(transition, unexplained.id, "triaging").merged_into == first.id
        await host.send(alert(service="c", end=at(9)))
        merged = host.do(get_incident, first.id)
        assert (merged.alerts, merged.firing, merged.symptoms) == (3, 2, 2)


async def test_a_node_explains_its_pods_with_no_topology(tmp_path):
    async with door(tmp_path) as host:
        await host.send(*(alert(pod=f"{name}-0", node=node) for name, node in ("a1", "b1", "c2")))
        await host.send(alert("NodeNotReady", node="1"), alert(pod="d-0", node="1"))
        assert shapes(host) == [("1", "a", "b", "d"), ("c",)]


async def test_alerts_far_apart_in_time_or_naming_nothing_are_incidents_of_their_own(tmp_path):
    async with door(tmp_path, "a>b") as host:
        await host.send(alert(service="a"), alert(service="b", start=at(11)), alert("Disk"), alert("Certificate"))
        assert [each.title for each in host.incidents] == [
            "HighErrorRate on a",
            "HighErrorRate on b",
            "Disk",
            "Certificate",
        ]


async def test_a_cmdb_that_hangs_does_not_hold_alerts_up(tmp_path, monkeypatch):
    class Hanging(McpClient):
        async def call(self, *_):
            await asyncio.Event().wait()

    monkeypatch.setattr(topology, "WAIT_SECONDS", 0.01)
    async with door(tmp_path, mcp_client=Hanging({})) as host:
        await host.send(alert(service="a"))
        assert host.only.alerts == 1


@pytest.mark.real
async def test_two_workers_on_postgresql_open_one_incident(tmp_path):
    with postgres("rootcall") as server:
        url = server.url("rootcall")
        async with door(tmp_path, SHOP, url) as one, door(tmp_path, SHOP, url) as other:
            for site in map(str, range(20)):
                await asyncio.gather(
                    one.send(alert(service="orders", cluster=site), alert("Nul\x00", service="db", cluster=site)),
                    other.send(alert(service="cart", cluster=site), alert("Nul\x00", service="db", cluster=site)),
                )
            assert [(each.alerts, each.received) for each in one.incidents] == [(3, 4)] * 20
            posted = await asyncio.gather(
                *(each.client.post("/changes", json={"service": "db", "at": at(0)}) for each in (one, other))
            )
            assert sorted(len(each.json()["incidents"]) for each in posted) == [0, 20]
            page = (await one.client.get("/incidents?state=received&limit=15")).json()["incidents"]
            rest = (await other.client.get("/incidents", params={"before": page[-1]["created_at"]})).json()["incidents"]
            assert [each["id"] for each in page + rest] == [each.id for each in reversed(one.incidents)]
            for path in ("/incidents/%s", "/incidents/%s?after=1", "/incidents/%s/postmortem", "/ui/incidents/%s"):
                replies = [await other.client.get(path % id) for id in (page[0]["id"], "%00")]
                assert [each.status_code for each in replies] == [200, 404]
            one.do(transition, one.incidents[0].id, "closed")
            await one.intake.expire()
            assert one.do(forget, datetime.now(UTC)) == 1
