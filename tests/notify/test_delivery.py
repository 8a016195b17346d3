import asyncio
import logging
import threading
import time
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise

import pytest

from rootcall.service.notify.notifier import TICKETS
from rootcall.service.store.deliveries import claim
from rootcall.service.store.retention import forget
from support.messengers import KEY, SECRET, office, until
from support.postgres import postgres
from support.processes import free_port
from support.scripted import Response


def with_fallback(services, kind, **settings):
    channels = {kind: services.channel(kind, **settings), "rest": services.channel("webhook", "rest")}
    return {"channels": channels, "routes": {"team-money": kind}, "default": "rest"}


@pytest.mark.parametrize(
    ("kind", "trouble"),
    [
        ("slack", {"ok": False, "error": "internal_error"}),
        ("slack", Response(b"<html>Sign in</html>")),
        ("dingtalk", {"errcode": -1, "errmsg": "busy"}),
        ("wecom", {"errcode": 45033, "errmsg": "api concurrent out of limit"}),
        ("feishu", Response(b"<html>Sign in</html>")),
        ("feishu", Response({"code": 9499, "msg": "too many request"}, 400)),
        ("webhook", Response(status=503)),
        ("webhook", Response(status=504)),
    ],
)
async def test_a_passing_failure_is_retried_in_order(tmp_path, services, monkeypatch, kind, trouble):
    monkeypatch.setattr("rootcall.service.notify.channels.feishu._PAUSE_SECONDS", 0)
    services.script[kind] = [trouble, trouble]
    async with office(tmp_path, with_fallback(services, kind)) as worker:
        incident = await worker.incident()
        await worker.post(incident, "1", text="the first")
        await worker.post(incident, "2", text="the second")
        await worker.drained()
    assert "the first" in str(services.got(kind)[0])
    assert "the second" in str(services.got(kind)[-1])
    assert services.got("rest") == []


@pytest.mark.parametrize(
    ("kind", "settings", "code"),
    [
        ("slack", {"token": "xoxb-revoked"}, "invalid_auth"),
        ("dingtalk", {"secret": "another"}, "310000"),
        ("feishu", {"secret": "another"}, "19021"),
        ("webhook", {"secret": "another"}, "401"),
    ],
)
async def test_a_refusal_is_on_the_timeline_and_the_default_route_hears(tmp_path, services, kind, settings, code):
    async with office(tmp_path, with_fallback(services, kind, **settings)) as worker:
        incident = await worker.incident()
        await worker.post(incident)
        await worker.drained()
        failed, told = await worker.notes(incident)
    assert "was not delivered" in failed and code in failed and told.startswith("Told rest")
    assert (len(services.asked(kind)), len(services.got("rest"))) == (1, 1)


@pytest.mark.parametrize(
    ("kind", "trouble"),
    [
        ("dingtalk", {"errcode": 410100, "errmsg": "send too fast"}),
        ("wecom", {"errcode": 45009, "errmsg": "api freq out of limit"}),
        ("slack", Response(status=429, headers={"retry-after": "120"})),
    ],
)
async def test_a_muted_robot_is_left_alone_and_what_waits_goes_to_the_default(tmp_path, services, kind, trouble):
    services.script[kind] = [trouble]
    async with office(tmp_path, with_fallback(services, kind), running=False) as worker:
        for _ in range(3):
            await worker.post(await worker.incident())
    async with office(tmp_path, with_fallback(services, kind)):
        await until(lambda: len(services.got("rest")) == 3)
    assert len(services.asked(kind)) == 1


async def test_no_secret_reaches_a_log_or_the_timeline(tmp_path, services, caplog):
    caplog.set_level(logging.DEBUG)

    def echo(request):
        return Response(f"No such page: {request.path} {request.query} {SECRET}".encode(), 404)

    services.script = {"dingtalk": [echo], "feishu": [echo]}
    services.script["wecom"] = [
        Response(status=307, headers={"location": f"{services.server.url}/moved/wecom?key={KEY}"})
    ]
    channels = {kind: services.channel(kind) for kind in ("dingtalk", "feishu", "wecom")}
    channels["down"] = {"type": "wecom", "url": f"http://127.0.0.1:{free_port()}/send?key={KEY}"}
    notify = {"channels": channels, "default": list(channels)}
    async with office(tmp_path, notify, policy={"redaction": {"enabled": False}}) as worker:
        incident = await worker.incident()
        await worker.post(incident)
        while len(notes := await worker.notes(incident)) < len(channels):
            await asyncio.sleep(0.02)
    written = caplog.text + " ".join(notes)
    assert "No such page" in written and "cannot be reached" in written
    for secret in (KEY, SECRET, services.asked("dingtalk")[0].query["sign"][0]):
        assert secret not in written
    assert KEY.encode() not in (tmp_path / "rootcall.db").read_bytes()
    assert services.asked("moved") == []


async def test_a_channel_that_is_down_is_given_up_on(tmp_path, services, monkeypatch):
    services.script["webhook"] = [Response(status=500)] * 1000
    async with office(tmp_path, with_fallback(services, "webhook")) as worker:
        incident = await worker.incident()
        await worker.post(incident)
        await until(lambda: services.got("rest"))
        monkeypatch.setattr("rootcall.service.notify.sender.GIVE_UP_SECONDS", 0)
        await worker.drained()
        assert "was not delivered" in (await worker.notes(incident))[-1]
    assert len(services.got("rest")) == 1


@pytest.mark.parametrize("store", ["sqlite", pytest.param("postgresql", marks=pytest.mark.real)])
async def test_two_workers_share_one_rate_and_open_one_ticket(tmp_path, services, store):
    notify = with_fallback(services, "wecom", per_minute=1200) | {"tickets": services.tickets()}
    services.script = {"tickets": [Response(status=503)], "wecom": [{"errcode": 93000, "errmsg": "invalid webhook"}]}
    with postgres("rootcall") if store == "postgresql" else nullcontext() as server:
        url = server and server.url("rootcall")
        async with office(tmp_path, notify, url=url) as one, office(tmp_path, notify, url=url) as two:
            incidents = [await one.incident() for _ in range(4)]
            for key in "12":
                await asyncio.gather(*(worker.post(each, key) for each in incidents for worker in (one, two)))
            await one.drained()
            await one.database.run(forget, datetime(2600, 1, 1, tzinfo=UTC))
            await two.post(incidents[0], "3")
            await one.drained()
            assert "Opened ticket OPS-7." in await one.notes(incidents[0])
    assert sorted(each["incident"] for each in services.got("tickets")) == sorted(each.id for each in incidents)
    assert (len(services.asked("wecom")), len(services.got("wecom"))) == (9, 8)
    assert services.got("rest")
    assert min(later - earlier for earlier, later in pairwise(services.times["wecom"])) >= 60 / 1200


async def test_a_worker_stopped_as_it_takes_a_ticket_leaves_it_to_the_next(tmp_path, services, monkeypatch):
    notify, taken = {"tickets": services.tickets(idempotent=False)}, threading.Event()

    def slow_claim(connection, **asked):
        delivery = claim(connection, **asked)
        taken.set()
        time.sleep(0.2)
        return delivery

    with monkeypatch.context() as patch:
        patch.setattr("rootcall.service.notify.outbox.claim", slow_claim)
        async with office(tmp_path, notify) as worker:
            await worker.post(await worker.incident())
            await until(taken.is_set)
    assert not services.asked("tickets")
    async with office(tmp_path, notify) as worker:
        await worker.drained()
    assert len(services.got("tickets")) == 1


@pytest.mark.parametrize("idempotent", [False, True])
@pytest.mark.parametrize("how", ["gateway timeout", "stopped", "killed"])
async def test_a_ticket_that_may_exist_is_sent_again_only_to_a_receiver_that_can_tell(
    tmp_path, services, idempotent, how
):
    notify = {"channels": {"ops": services.channel("webhook")}, "tickets": services.tickets(idempotent=idempotent)}
    release = threading.Event()
    stalled = [lambda _: release.wait(60) and {}]
    services.script["tickets"] = {"gateway timeout": [Response(status=504)], "stopped": stalled, "killed": []}[how]
    async with office(tmp_path, notify, running=how == "stopped") as worker:
        incident = await worker.incident()
        await worker.post(incident)
        if how == "killed":  # all that a killed worker leaves is its claim
            await worker.database.run(partial(claim, lane=TICKETS, seconds=0.05))
        await until(lambda: how != "stopped" or services.asked("tickets"))
    release.set()
    async with office(tmp_path, notify) as worker:
        await worker.drained()
    assert len(services.got("tickets")) == idempotent
    assert len({each.headers["idempotency-key"] for each in services.asked("tickets")}) <= 1
    assert any("may not have been opened" in each["text"] for each in services.got("webhook")) != idempotent
