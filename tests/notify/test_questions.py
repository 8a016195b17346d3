import json
import time
from contextlib import asynccontextmanager
from itertools import count

import httpx
import pytest

from rootcall.service.app import build_app
from rootcall.service.notify.channels import slack
from support import reports
from support.gauges import gauged
from support.hosts import eventually, hosted
from support.messengers import b64, mac, office, until

SIGNING = "the-apps-signing-secret"
PEOPLE = {"users": {"U-ANN": "ann", "U-PAY": "pay", "U-GONE": "gone"}}
POLICY = {"callers": {"local": {}, "ann": {}, "chat": {}, "pay": {"services": {"allow": ["pay-*"]}}}}
_numbers = count()


@asynccontextmanager
async def listening(folder, services, channel=None, **settings):
    channels = {
        "slack": services.channel("slack", signing_secret=SIGNING, **PEOPLE | (channel or {})),
        "dingtalk": services.channel("dingtalk", app_secret=SIGNING, conversation="cid1", **PEOPLE),
    }
    async with office(folder, {"channels": channels, "default": list(channels)}, policy=POLICY, **settings) as worker:
        transport = httpx.ASGITransport(build_app(worker))
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            yield worker, client


async def told(worker, services, **fields):
    incident = await worker.incident(**fields)
    await worker.post(incident)
    await worker.drained()
    services.accepted.clear()
    return incident


def mention(text, **fields):
    event = {"type": "app_mention", "channel": "C1", "user": "U-ANN", "thread_ts": "1700000000.000001"}
    event |= {"text": f"<@UBOT> {text}", "ts": f"1800000000.{next(_numbers)}"}
    return {"type": "event_callback", "event": event | fields}


def from_slack(client, call, secret=SIGNING, age=0, tail=b""):
    body, stamp = call if isinstance(call, bytes) else json.dumps(call).encode(), str(int(time.time() - age))
    signature = "v0=" + mac(secret, f"v0:{stamp}:".encode() + body).hex()
    headers = {"X-Slack-Request-Timestamp": stamp, "X-Slack-Signature": signature}
    return client.post("/notify/slack", content=body + tail, headers=headers)


def from_dingtalk(client, text, secret=SIGNING, age=0, stamp=None, **fields):
    stamp = stamp or str(int((time.time() - age) * 1000) + next(_numbers))
    call = {"msgId": stamp, "conversationId": "cid1", "senderStaffId": "U-ANN", "text": {"content": f" {text}"}}
    headers = {"timestamp": stamp, "sign": b64(mac(secret, f"{stamp}\n{secret}"))}
    return client.post("/notify/dingtalk", json=call | fields, headers=headers)


async def slack_answer(worker, client, services, text, **fields):
    assert (await from_slack(client, mention(text, **fields))).status_code == 200
    await worker.drained()
    return services.got("slack")[-1]["blocks"][1]["text"]["text"]


async def test_a_mention_in_the_thread_is_answered_there_once(tmp_path, services):
    async with listening(tmp_path, services) as (worker, client):
        await told(worker, services)
        challenge = await from_slack(client, {"type": "url_verification", "challenge": "abc"})
        assert challenge.json() == {"challenge": "abc"}
        question = mention("what changed? password=hunter2-xyz")
        ignored = [
            mention("why?", thread_ts="1.2"), mention("why?", channel="C2"), mention("why?", bot_id="B1"),
            mention("why?", type="message"), {"type": "event_callback", "event": {"channel": {"id": "C3"}}},
        ]  # fmt: skip
        for call in (question, question, *ignored):
            assert (await from_slack(client, call)).status_code == 200
        await worker.drained()
    (answer,) = services.got("slack")
    assert (answer["channel"], answer["thread_ts"]) == ("C1", "1700000000.000001")
    assert "Deployed v2.4.1" in str(answer["blocks"])
    assert b"hunter2" not in (tmp_path / "rootcall.db").read_bytes()


async def test_a_question_is_asked_as_a_user_of_the_policy(tmp_path, services):
    async with listening(tmp_path, services) as (worker, client):
        await told(worker, services, entities=[{"name": "pay-api"}])
        for sender, expected in [
            ("U-NEW", "Ask for your id, U-NEW,"),
            ("U-GONE", "does not know the caller gone"),
            ("U-PAY", "no diagnosis that you may read"),
        ]:
            answer = await slack_answer(worker, client, services, "what changed?", user=sender)
            assert expected in answer
            assert "v2.4.1" not in answer


async def test_a_correction_is_the_answer_on_the_card_and_in_its_thread(tmp_path, services):
    mark = {"report": "inv-1", "right": False, "by": "ann", "at": reports.at(9), "entity": "ledger"}
    advice = "Roll billing back."
    async with listening(tmp_path, services) as (worker, client):
        await worker.post(await worker.incident(outcome=reports.outcome(next_steps=[advice]), feedback=mark))
        await worker.drained()
        card = str(services.got("slack")[0]["blocks"])
        answer = await slack_answer(worker, client, services, "what should I do?")
    for text in (card, answer):
        assert ("The real cause: ledger." in text, advice in text, "A bad deploy" in text) == (True, False, False)


async def test_only_a_named_person_can_ask_for_an_action(tmp_path, services):
    requests = []

    async def request_action(request):
        requests.append((request.user, request.action, request.target.name))
        return "It waits for approval."

    async with listening(tmp_path, services, {"user": "chat"}, chat={"request_action": request_action}) as both:
        await told(both[0], services)
        assert "Nothing was done" in await slack_answer(*both, services, "restart it", user="U-NEW")
        assert "waits for approval" in await slack_answer(*both, services, "restart it")
    assert requests == [("ann", "restart", "billing")]


async def test_dingtalk_is_answered_through_the_configured_robot_only(tmp_path, services, caplog):
    session = {"sessionWebhook": f"{services.server.url}/session/dingtalk"}
    async with listening(tmp_path, services) as (worker, client):
        first = await told(worker, services)
        latest = await told(worker, services, outcome=reports.outcome(id="inv-2", language="zh", changes=[]))
        untold = await worker.incident()
        await from_dingtalk(client, "what changed?", conversationId="cid2", **session)
        for text in (f"{first.id} what changed?", "有什么变更？", f"{untold.id} what changed?"):
            for _ in range(2):
                assert (await from_dingtalk(client, text, msgId=text, **session)).status_code == 200
            await worker.drained()
    named, implied, refused = (each["markdown"]["text"] for each in services.got("dingtalk"))
    assert first.id in named and "v2.4.1" in named
    assert f"关于 {latest.id}" in implied and "v2.4.1" not in implied
    assert "no such incident" in refused
    assert services.asked("session") == []
    assert "conversation: cid2" in caplog.text


async def test_what_is_not_freshly_signed_or_not_readable_is_refused(tmp_path, services):
    async with listening(tmp_path, services) as (worker, client):
        await told(worker, services)
        stamp = str(int(time.time() * 1000))
        assert (await from_dingtalk(client, "hello", stamp=stamp, conversationId="cid2")).status_code == 200
        for status, sending in [
            (401, from_slack(client, mention("why?"), secret="another")),
            (401, from_slack(client, mention("why?"), age=400)),
            (401, from_slack(client, mention("why?"), age=-4000)),
            (401, from_slack(client, mention("why?"), tail=b" ")),
            (401, client.post("/notify/slack", json=mention("why?"))),
            (401, client.post("/notify/dingtalk", headers={"timestamp": stamp, "sign": "é".encode()})),
            (401, from_dingtalk(client, "why?", secret="another")),
            (401, from_dingtalk(client, "why?", age=400)),
            (401, from_dingtalk(client, "why?", stamp="nan")),
            (401, from_dingtalk(client, "why?", stamp=stamp, msgId="another")),
            (400, from_dingtalk(client, "why?", msgId="\0")),
            (400, from_slack(client, b"{not json")),
            (400, from_slack(client, mention("why?", user=7))),
        ]:
            response = await sending
            assert (response.status_code, bool(response.json()["error"]["hint"])) == (status, True)
        await worker.drained()
    assert services.accepted == {}


@pytest.mark.parametrize(("mode", "answers"), [("assistant", 20), ("shadow", 0)])
async def test_acknowledged_questions_outlive_their_worker_up_to_a_limit(tmp_path, services, mode, answers):
    async with listening(tmp_path, services) as (worker, _):
        await told(worker, services)
    async with listening(tmp_path, services, running=False, actions={"mode": mode}) as (_, client):
        statuses = [(await from_slack(client, mention("why?", user="U-NEW"))).status_code for _ in range(21)]
    assert statuses == [200] * 20 + [429 if answers else 200]
    async with listening(tmp_path, services) as (worker, _):
        await worker.drained()
    assert len(services.got("slack")) == answers


@pytest.mark.real
async def test_an_alert_becomes_a_card_whose_link_opens_and_whose_thread_answers(tmp_path, services):
    recording = gauged(tmp_path / "recording", "storefront>catalog catalog>search", failing={"catalog": 40})
    channels = {"slack": services.channel("slack", signing_secret=SIGNING, user="chat")}
    notify = {"public_url": "http://127.0.0.1", "channels": channels, "tickets": services.tickets()}
    async with hosted(tmp_path / "state", recording=recording, notify=notify) as host:
        (await host.client.post("/alerts", json={"name": "HighErrorRate", "service": "storefront"})).raise_for_status()
        await until(lambda: services.got("slack") and services.got("tickets"))
        _, facts, link = (block["text"]["text"] for block in services.got("slack")[0]["blocks"])
        assert "Diagnosis: catalog" in facts
        assert "catalog" in (await host.client.get(link.strip("<").partition("|")[0])).raise_for_status().text

        def answers():
            return [each for each in services.got("slack") if each["text"].startswith("About")]

        async def answered():  # asked again, since the thread is known only once Slack's reply is stored
            await from_slack(host.client, mention("what is the evidence?", ts="1800000000.1"))
            return answers()

        await eventually(answered, "the answer")
        assert "share of failed requests rose" in str(answers()[0]["blocks"])


def test_the_signature_of_the_example_in_slacks_documentation():
    body = (
        b"token=xyzz0WbapA4vBCDEFasx0q6G&team_id=T1DC2JH3J&team_domain=testteamnow&channel_id=G8PSS9T3V"
        b"&channel_name=foobar&user_id=U2CERLKJA&user_name=roadrunner&command=%2Fwebhook-collect&text="
        b"&response_url=https%3A%2F%2Fhooks.slack.com%2Fcommands%2FT1DC2JH3J%2F397700885554%2F96rGlfmibIGlgcZRskXaIFfN"
        b"&trigger_id=398738663015.47445629121.803a0bc887a14d10d2c447fce8b6703c"
    )
    signed = slack.signature("8f742231b10e8888abcd99yyyzzz85a5", "1531420618", body)
    assert signed == "v0=a2114d57b48eac39b9ad189dd8316235a7b4a8d21a10bd27519666489c69b503"
