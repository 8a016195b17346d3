"""Releases in the incident service: deployment webhooks, the check over HTTP, and risks on a schedule."""

import asyncio
import hmac
import json
import re
from collections import Counter
from contextlib import asynccontextmanager
from datetime import timedelta
from urllib.parse import urlencode

import httpx
import pytest
import yaml
from pydantic import ValidationError
from sqlalchemy import exc

from rootcall.report.audit import check_outcome
from rootcall.schema.config.root import Config
from rootcall.schema.report import Outcome
from rootcall.service.store.database import Database
from rootcall.service.store.deliveries import busy_lanes, first_value
from rootcall.service.store.watches import due_watches
from support.gauges import START
from support.hosts import CALLERS, TOKENS, eventually, host_process, signed
from support.mcp import serve
from support.oncall import ALERT, answer, cards, service, settings_for
from support.postgres import postgres
from support.processes import ROOT, free_port

SECRET = "the-secret-of-a-webhook-0123"
RELEASED_AT, END = START + timedelta(minutes=2), START + timedelta(minutes=10)
SHA = "9f2c1a4e7b3d5f60718293a4b5c6d7e8f9012345"
DAY = {"start": (START - timedelta(hours=12)).isoformat(), "end": (START + timedelta(hours=12)).isoformat()}
# Requests in 15 seconds. After its release catalog fails, search is well, and admin is hardly used.
TRAFFIC = {"catalog": 150, "search": 150, "admin": 0.25}
SENDERS = {
    "github": {"project": "Acme/catalog", "deployed_to": "production"},
    "gitlab": {"project": "acme/catalog", "deployed_to": "production"},
    "argocd": {"project": "catalog-prod"},
}
RELEASES = {name: {"secret": SECRET, "services": [entry | {"service": "catalog"}]} for name, entry in SENDERS.items()}
SCOPED = {
    "searcher": {"token": "the-token-of-searcher-0123", "services": {"allow": ["search"]}},
    "poster": {"token": "the-token-of-poster-012345", "tools": {"allow": ["post_*"]}},
    "hasty": {"token": "the-token-of-hasty-0123456", "calls_per_minute": 1},
}
POLICY = {"callers": CALLERS | SCOPED}
# What each background loop begins with.
LOOPS = (due_watches, busy_lanes, first_value)


def bearer(name):
    return {"Authorization": f"Bearer {SCOPED[name]['token']}"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("shop"), []
    moments = [START + timedelta(seconds=seconds) for seconds in range(-2400, 601, 15)]
    for name, requests in TRAFFIC.items():
        for code in ("200", "500"):
            total = 0
            for at in moments:
                failing = 0.4 if name == "catalog" and at > RELEASED_AT else 0
                total += requests * (failing if code == "500" else 1 - failing)
                lines.append(f'http_requests_total{{service="{name}",code="{code}"}} {int(total)} {at.timestamp():.0f}')
    disk = '{job="node",instance="store-1:9100",mountpoint="/data",fstype="ext4"}'
    for index, at in enumerate(moments):
        lines.append(f"node_filesystem_avail_bytes{disk} {30e9 - index * 2e7:.0f} {at.timestamp():.0f}")
    lines += [f"node_filesystem_size_bytes{disk} 100000000000 {at.timestamp():.0f}" for at in moments]
    files = {
        "case.json": json.dumps({"start": START.isoformat(), "end": END.isoformat()}),
        "metrics/all.om": "\n".join([*lines, "# EOF\n"]),
        "cmdb/dependencies.csv": "caller,callee\nstorefront,catalog\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def start(tmp_path, shop, world):
    return lambda **releases: service(tmp_path, shop, world, policy=POLICY, releases=releases)


def deploy(name, at=RELEASED_AT, version="2.0"):
    return {"service": name, "version": version, "at": at.isoformat()}


def github(secret=SECRET, state="success", environment="production", as_form=False, later=0):
    finished = RELEASED_AT + timedelta(seconds=40 + later)
    deployment = {"id": 7, "sha": SHA, "ref": "v2.0", "environment": environment, "creator": {"login": "ana"}}
    event = {
        "action": "created",
        "repository": {"full_name": "acme/catalog"},
        "deployment": deployment | {"created_at": f"{RELEASED_AT:%Y-%m-%dT%H:%M:%SZ}"},
        "deployment_status": {
            "state": state,
            "created_at": finished.isoformat(),
            "log_url": f"https://ci.test/{later}",
        },
    }
    body = (urlencode({"payload": json.dumps(event)}) if as_form else json.dumps(event)).encode()
    signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    headers = {"X-GitHub-Event": "deployment_status", "X-Hub-Signature-256": signature}
    return {"url": "/changes/github", "content": body, "headers": headers}


def gitlab(secret=SECRET, state="success", environment="production", later=0):
    at = RELEASED_AT + timedelta(hours=2, seconds=later)
    event = {"object_kind": "deployment", "deployment_id": 15, "status": state, "environment": environment}
    event |= {"status_changed_at": f"{at:%Y-%m-%d %H:%M:%S} +0200", "project": {"path_with_namespace": "acme/catalog"}}
    event |= {"short_sha": SHA[:8], "deployable_url": None, "user": None}
    headers = {"X-Gitlab-Event": "Deployment Hook", "X-Gitlab-Token": secret}
    return {"url": "/changes/gitlab", "content": json.dumps(event).encode(), "headers": headers}


def argocd(secret=SECRET, state="Succeeded", environment="prod", later=0):
    """The template that we give, with its placeholders filled in."""
    given = yaml.safe_load((ROOT / "deploy/releases/argocd-notifications.yaml").read_text())["data"]
    webhook = yaml.safe_load(given["template.rootcall-release"])["webhook"]["rootcall"]
    values = {"metadata.name": f"catalog-{environment}", "revision": SHA, "phase": state}
    values |= {"startedAt": RELEASED_AT.isoformat(), "finishedAt": (RELEASED_AT + timedelta(seconds=later)).isoformat()}
    body = re.sub(
        r'"\{\{.*\}\}"',
        lambda found: next(json.dumps(value) for name, value in values.items() if name in found[0]),
        webhook["body"].partition("\n")[2],
    )
    listed = yaml.safe_load(given["service.webhook.rootcall"])["headers"]
    headers = {header["name"]: header["value"].replace("$rootcall-token", secret) for header in listed}
    return {"url": webhook["path"], "content": body.encode(), "headers": headers}


async def changes(host, **options):
    return (await host.client.get("/changes", params=DAY, **options)).raise_for_status().json()["changes"]


@pytest.mark.parametrize("message", [github, gitlab, argocd])
async def test_a_webhook_counts_once_and_only_if_it_is_genuine_successful_and_mapped(start, message):
    async with start(**RELEASES) as host:
        post, genuine = host.client.post, message()
        for forged in (message("another-secret-0123456789"), message(""), genuine | {"headers": {}}):
            assert (await post(**forged)).status_code == 401  # though the client has a caller's token
        for other in (message(state="failed"), message(environment="staging")):
            assert (await post(**other)).json()["passed_over"]
        assert await changes(host) == []

        for delivery in (genuine, genuine, message(later=900)):
            assert (await post(**delivery)).json()["accepted"] == 1
        [change] = await changes(host)
        assert (change["entity"]["name"], change["kind"]) == ("catalog", "deploy")
        assert (change["at"], change["after"][:8]) == (f"{RELEASED_AT:%Y-%m-%dT%H:%M:%SZ}", SHA[:8])


async def test_what_each_sender_does_in_its_own_way(start):
    async with start(github=RELEASES["github"], gitlab=RELEASES["gitlab"]) as host:
        post, genuine = host.client.post, github()
        for unconfigured in (argocd(), argocd("")):
            assert (await post(**unconfigured)).status_code == 401
        assert (await post(**genuine | {"content": genuine["content"] + b" "})).status_code == 401
        assert (await post(**genuine | {"headers": {"X-Hub-Signature-256": "sha256=é".encode()}})).status_code == 401
        ping = await post(**genuine | {"headers": genuine["headers"] | {"X-GitHub-Event": "ping"}})
        assert (ping.status_code, ping.json()["accepted"]) == (200, 0)
        for broken, said in ((b"{", "not valid JSON"), (b'{"status": "success"}', "deployment_id")):
            reply = await post(**gitlab() | {"content": broken})
            assert (reply.status_code, said in reply.text) == (400, True)

        assert (await post(**github(as_form=True))).json()["accepted"] == 1
        await post(**gitlab(state="running"))
        await post(**gitlab(later=120))
        assert [change["at"] for change in await changes(host)] == [f"{RELEASED_AT:%Y-%m-%dT%H:%M:%SZ}"] * 2


def test_an_environment_must_be_named_where_the_sender_has_one():
    for sender, entry in (("github", SENDERS["argocd"]), ("argocd", SENDERS["github"])):
        with pytest.raises(ValidationError, match="deployed_to"):
            Config.model_validate({"releases": {sender: {"secret": SECRET, "services": [entry | {"service": "a"}]}}})


async def test_a_signed_webhook_of_a_bad_release_leads_to_a_rollback_that_waits_for_approval(start, world):
    async with start(**RELEASES) as host:
        await host.client.post(**github())
        incident = await host.until("waiting_approval", "escalated")
        assert (incident.state, incident.title) == ("waiting_approval", "ReleaseFailed on catalog")
        outcome = Outcome.model_validate((await host.client.get(f"/incidents/{incident.id}/report")).json())
        assert (outcome.report.suspects[0].entity, outcome.report.basis.release.after) == ("catalog", SHA[:12])
        assert not check_outcome(outcome)
        assert "redeploy" in (await cards(world, 1))[0]["text"]

        # The alert that follows is the same incident, and keeps its plan.
        late = ALERT | {"started_at": (RELEASED_AT + timedelta(minutes=5)).isoformat()}
        assert (await host.client.post("/alerts", json=late)).json()["incidents"] == [incident.id]

        async def diagnosed_again():
            return sum(entry.state == "risk_decision" for entry in await host.timeline(incident.id)) > 1

        await eventually(diagnosed_again, "another diagnosis")
        assert (await host.until("waiting_approval")).plan == incident.plan
        await host.client.post("/alerts", json=late | {"status": "resolved"})

        assert (await answer(host, incident, "eve")).status_code == 403
        assert not world.calls("/redeploy")
        (await answer(host, incident)).raise_for_status()
        await host.until("closed")
        assert len(world.calls("/redeploy")) == len(await host.incidents()) == 1


async def test_a_fix_that_is_released_withdraws_the_rollback(start, world):
    async with start(check_posted=True) as host:
        await host.client.post("/changes", json=deploy("catalog"))
        await host.until("waiting_approval")
        await host.client.post("/changes", json=deploy("catalog", END - timedelta(seconds=10), "2.1"))
        assert (await host.until("closed")).plan is None
        assert not world.calls("/redeploy")


async def test_only_harm_opens_an_incident_and_a_release_that_cannot_be_judged_is_told(start, world):
    async with start() as host:
        await host.client.post("/changes", json=deploy("catalog"))  # not checked: the setting is off
    async with start(check_posted=True) as host:
        await host.client.post("/changes", json=[deploy("search"), deploy("admin")])
        await nothing_is_watched(host)
        assert [card["title"] for card in await cards(world, 1)] == ["Release not judged: admin"]
        assert await host.incidents() == []


async def nothing_is_watched(host):
    async def done():
        return not await host.runtime.database.run(lambda db: db.exec_driver_sql("SELECT id FROM watches").all())

    await eventually(done, "every release to be judged")


@asynccontextmanager
async def scans_held(host):
    """Yields the scans that wait, until the block ends."""
    mcp_client, held, released = host.runtime.mcp_client, [], asyncio.Event()
    call = mcp_client.call

    async def slow(server, tool, *rest, **options):
        if tool == "scan_metrics":
            held.append(tool)
            try:
                await released.wait()
            finally:
                held.pop()
        return await call(server, tool, *rest, **options)

    async def count_is(count):
        async def reached():
            return len(held) == count

        await eventually(reached, f"{count} scans")

    mcp_client.call = slow
    yield count_is, released


async def test_a_check_that_a_restart_interrupts_is_taken_up_again(start):
    async with start(**RELEASES) as host, scans_held(host) as (count_is, _):
        await host.client.post(**github())
        await count_is(1)
    async with start(**RELEASES) as host:
        assert (await host.until("waiting_approval")).title == "ReleaseFailed on catalog"


async def test_a_check_that_keeps_failing_is_tried_three_times_and_then_told(start, world, monkeypatch):
    tries = []

    async def crash(*_):
        tries.append(True)
        raise KeyError

    monkeypatch.setattr("rootcall.service.releases.watcher.check", crash)
    monkeypatch.setattr("rootcall.service.releases.watcher.RETRY_SECONDS", 0)
    async with start(check_posted=True) as host:
        await host.client.post("/changes", json=deploy("catalog"))
        assert [card["title"] for card in await cards(world, 1)] == ["Release not judged: catalog"]
        await nothing_is_watched(host)
    assert len(tries) == 3


async def test_a_check_stops_when_another_release_replaces_its_own(start, monkeypatch):
    monkeypatch.setattr("rootcall.service.releases.watcher.POLL_SECONDS", 0.02)
    async with start(**RELEASES) as host, scans_held(host) as (count_is, _):
        await host.client.post(**github())
        await count_is(1)
        await host.client.post("/changes", json=deploy("catalog", END, "2.1"))
        await count_is(0)
        await nothing_is_watched(host)
        assert await host.incidents() == []


async def test_no_background_loop_ends_when_the_database_has_no_connection_free(start, monkeypatch):
    """The pool's error is none of Rootcall's own."""
    polls, run = Counter(), Database.run

    async def failing_once(database, work, *arguments, **keywords):
        polls[work] += 1
        if work in LOOPS and polls[work] == 1:
            raise exc.TimeoutError
        return await run(database, work, *arguments, **keywords)

    async def all_go_on():
        return all(polls[work] > 1 for work in LOOPS)

    async with start(risks_every="0.1s"):
        monkeypatch.setattr(Database, "run", failing_once)
        await eventually(all_go_on, "every loop to ask again")


async def test_the_check_over_http_and_flaggers_gates(start):
    async with start() as host:
        client = host.client
        await client.post("/changes", json=[deploy(name) for name in TRAFFIC])
        result = (await client.get("/check", params={"since": "now-10m"})).raise_for_status().json()
        verdicts = {release["service"]: release["verdict"] for release in result["releases"]}
        assert (result["verdict"], verdicts) == ("fail", {"catalog": "fail", "search": "pass", "admin": "unknown"})
        report = f"/reports/{result['releases'][0]['report']}"
        assert [(await client.get(report, headers=signed(who))).status_code for who in ("ana", "ben")] == [200, 404]

        del client.headers["Authorization"]

        async def gates(name, token=TOKENS["eve"]):
            call = {"name": name, "namespace": "shop", "phase": "Progressing", "metadata": {"token": token}}
            return [(await client.post(f"/check/flagger{path}", json=call)).status_code for path in ("", "/rollback")]

        assert await gates("search") == [200, 412]
        assert await gates("catalog") == [412, 200]
        assert await gates("admin") == [425, 425]
        assert min(await gates("misspelt")) >= 400
        assert await gates("search", "not-a-token") == await gates("search", None) == [401, 401]
        assert await gates("catalog", SCOPED["searcher"]["token"]) == [403, 403]
        assert await host.incidents() == []


async def test_the_check_keeps_to_the_callers_scope_and_limits(start):
    async with start() as host:
        get = host.client.get
        await host.client.post("/changes", json=[deploy(name) for name in TRAFFIC])
        assert "catalog" not in (await get("/check", headers=bearer("searcher"))).raise_for_status().text
        assert (await get("/check?service=catalog", headers=bearer("searcher"))).status_code == 403
        assert (await get("/check", headers=bearer("poster"))).status_code == 403
        assert (await get("/changes", params=DAY, headers=bearer("poster"))).status_code == 403
        assert [change["entity"]["name"] for change in await changes(host, headers=bearer("searcher"))] == ["search"]
        assert [(await get("/check?wait=soon", headers=bearer("hasty"))).status_code for _ in "12"] == [400, 429]
        for query, status in (("servce=a", 400), ("since=now%2B1h", 400), ("wait=2h", 413)):
            assert (await get(f"/check?{query}")).status_code == status

        async with scans_held(host) as (count_is, _):
            waiting = [asyncio.create_task(get("/check")) for _ in range(8)]
            await count_is(8)
            assert (await get("/check")).status_code == 429
            for task in waiting:
                task.cancel()
            await count_is(0)


async def test_a_risk_is_posted_once_however_often_it_is_found(start, world):
    for _ in range(2):
        async with start(risks_every="0.1s") as host:
            mcp_client, tools = host.runtime.mcp_client, []

            async def counted(server, tool, *rest, call=mcp_client.call, tools=tools, **options):
                tools.append(tool)
                return await call(server, tool, *rest, **options)

            async def looked_twice(tools=tools):
                return tools.count("forecast_metrics") > 2

            mcp_client.call = counted
            await eventually(looked_twice, "two searches for risks")
    [card] = world.cards()
    assert (card["kind"], card["title"]) == ("notice", "New risk: store-1")
    assert "At this rate, by 2026-05-04" in card["text"]


@pytest.mark.real
async def test_posted_changes_reach_mcp_clients_and_count_once_in_the_host(tmp_path, shop, world):
    port = free_port()
    source = {"type": "host", "url": f"http://127.0.0.1:{port}", "token": TOKENS["eve"]}
    settings = settings_for(shop, world, policy=POLICY, cmdb={"sources": {"posted": source}})
    with host_process(tmp_path, port, **settings) as host, httpx.Client(base_url=host.url, timeout=60) as client:
        client.headers.update(signed("ana"))
        posted = [deploy("catalog") | {"summary": "Deploy with password=hunter2hunter2"}, deploy("search")]
        client.post("/changes", json=posted).raise_for_status()

        async def listed(caller):
            async with serve("cmdb", cmdb=settings["cmdb"], policy={"callers": {"local": caller}}) as cmdb:
                return (await cmdb.data("list_changes", **DAY))["changes"]

        everything = await listed({})
        assert [change["entity"]["name"] for change in everything] == ["catalog", "search"]
        assert "hunter2" not in json.dumps(everything)
        assert await listed({"services": {"allow": ["search"]}}) == everything[1:]

        [release] = client.get("/check?service=catalog").json()["releases"]
        report = client.get(f"/reports/{release['report']}").json()["report"]
        assert "list_changes" in [step["tool"] for step in report["steps"] if step["status"] == "ok"]
        assert sum("password" in claim["text"] for claim in report["changes"]) == 1


@pytest.mark.real
async def test_releases_and_risks_on_postgresql(tmp_path, shop, world):
    with postgres("rootcall") as database:
        settings = {"incidents": {"database": database.url("rootcall")}, "releases": RELEASES | {"risks_every": "1h"}}
        async with service(tmp_path, shop, world, **settings) as host:
            for _ in range(2):
                (await host.client.post(**gitlab())).raise_for_status()
            await host.until("waiting_approval")
            await nothing_is_watched(host)
            assert {card["kind"] for card in await cards(world, 2)} == {"update", "notice"}
