"""The front's routes, over a real cluster and scripted ones."""

import asyncio
import copy
import gzip
import json
import threading

import httpx
import pytest

from rootcall.cli.setup.checkup import check_everything
from rootcall.report.audit import check_outcome
from rootcall.schema.config.root import Config
from rootcall.schema.report import Outcome
from rootcall.service.federation import fanout, routes
from rootcall.service.federation.digest import digest
from support.hosts import eventually, settings_of
from support.models import Say, scripted_model
from support.processes import free_port
from support.scripted import Response

pytestmark = pytest.mark.xdist_group("federation")

USERS = {"ana": {}, "ben": {}, "stock": {}, "ghost": {}, "hasty": {}}
STREAM = {"content-type": "text/event-stream"}


def echo(name, asked):
    return {"type": "result", "text": f"{name} was asked: {asked['question']}"}


def edited(result, **report):
    return result | {"report": copy.deepcopy(result["report"]) | report}


def healthy(shop):
    return edited(shop.result, verdict="healthy", suspects=[], summary="Nothing stands out.")


def kinds(result):
    return {name: each["error"] and each["error"]["kind"] for name, each in result["clusters"].items()}


async def test_one_service_in_two_clusters_stays_two_and_each_report_is_kept_for_its_user(shop, fleet, front_of):
    blamed = shop.result["report"]["suspects"][0]
    twin = edited(shop.result, suspects=[blamed | {"cluster": "kubernetes"}])
    front = front_of({"eu": shop.cluster(), **fleet(lambda *_: twin, ["us", "ap"])}, USERS)

    result = await front.ask("ask", "What is wrong in all clusters?", "ana")

    assert (result["verdict"], result["failed"], result["not_asked"]) == ("cause_found", False, [])
    entities = {name: each["faults"][0]["entity"] for name, each in result["clusters"].items()}
    assert {each["name"] for each in entities.values()} == {blamed["entity"]}
    assert [entities[name]["cluster"].split("/")[0] for name in ("eu", "us", "ap")] == ["eu", "us", "ap"]
    assert f"{blamed['entity']}, {blamed['title']} (ap, eu, us)" in result["text"]
    assert result["evidence"] == {} and len(json.dumps(result)) < len(json.dumps(shop.result)) / 4

    history = (await front.get("/reports", "ana")).json()["reports"]
    assert sorted(each["question"] for each in history) == [f"[{name}] What is wrong?" for name in ("ap", "eu", "us")]
    path = f"/reports/{result['clusters']['eu']['report']}"
    kept = Outcome.model_validate((await front.get(path, "ana")).json())
    assert kept.report.suspects[0].evidence_for and check_outcome(kept) == []
    assert (await front.get(path, "ben")).status_code == 404


async def test_the_clusters_policy_applies_to_the_end_user(shop, front_of):
    front = front_of({"eu": shop.cluster(), "narrow": shop.cluster("narrow-front")}, USERS)

    async def ask(who):
        return await front.ask("query", "CPU per service in each cluster", who)

    ana, stock = await ask("ana"), await ask("stock")
    assert "checkout" in ana["clusters"]["eu"]["summary"] and ana["clusters"]["eu"]["evidence"]
    assert "inventory" in stock["clusters"]["eu"]["summary"] and "checkout" not in json.dumps(stock)
    # A front's own limits are never lost by acting for someone who has fewer.
    assert kinds(ana) == {"eu": None, "narrow": "denied"} and kinds(stock) == {"eu": None, "narrow": None}
    assert "front may not act for ben" in (await ask("ben"))["clusters"]["eu"]["summary"]
    assert "does not know the caller ghost" in (await ask("ghost"))["clusters"]["eu"]["summary"]
    await ask("hasty")
    assert kinds(await ask("hasty"))["eu"] == "rate_limited"


async def test_a_front_with_no_callers_asks_as_itself(shop, front_of):
    front = front_of({"narrow": shop.cluster("narrow-front"), "wrong": shop.cluster("nobody")})
    result = await front.ask("query", "CPU per service")
    assert kinds(result) == {"narrow": None, "wrong": "unauthorised"}
    assert "inventory" in result["text"] and "checkout" not in result["text"]


async def test_a_cluster_with_no_policy_refuses_a_user_whom_the_front_limits(fleet, front_of):
    front = front_of(fleet(echo, ["eu"]), {"stock": {"services": {"allow": ["inventory"]}}})
    await front.ask("query", "CPU", "stock")
    ((_, forwarded),) = fleet.asked
    response = await front_of({}).client.post("/federation/answer", json=forwarded)
    assert response.status_code == 403 and "no policy" in response.text


async def test_doctor_tries_each_clusters_address_and_credential(shop):
    clusters = {
        "eu": shop.cluster(),
        "wrong": shop.cluster("nobody"),
        "dead": {"url": f"http://127.0.0.1:{free_port()}"},
    }
    found = await check_everything(Config.model_validate(settings_of(federation={"clusters": clusters})))
    assert list(found) == ["federation"]
    failed = {each.source: each.what for each in found["federation"] if each.result == "failed"}
    assert failed == {"wrong": "credential", "dead": "url"} and found["federation"][0].source == "eu"


async def test_times_are_in_the_fronts_zone(shop, front_of):
    front = front_of({"eu": shop.cluster()}, timezone="Asia/Shanghai")
    assert "Asia/Shanghai)" in (await front.ask("query", "各集群 CPU 使用率是多少"))["text"]


async def test_what_is_refused_reaches_no_cluster(fleet, front_of):
    front = front_of(fleet(echo, ["eu-1"]), {"ana": {}, "eve": {"tools": {"deny": ["query_cluster"]}}})
    for path, who, question, status in [
        ("ask", None, "CPU", 401),
        ("ask", "eve", "CPU", 403),
        ("query/v2", "eve", "CPU", 403),
        ("query", "ana", " ", 400),
        ("query", "ana", "x" * 20_001, 413),
        ("query", "ana", "ana@example.com " * 1000, 413),
        ("query/v2", "ana", "CPU in eu-9", 404),
        ("query/v2", "ana", "CPU everywhere except eu-1", 400),
    ]:
        assert (await front.get(f"/federation/{path}", who, q=question)).status_code == status, question
    assert fleet.asked == []
    assert (await front_of({}).get("/federation/ask", q="CPU")).json()["error"]["kind"] == "not_configured"


async def test_a_cluster_that_is_itself_a_front_answers_for_itself_alone(shop, front_of):
    front = front_of({"eu": shop.cluster(), "loop": shop.cluster() | {"url": f"{shop.url}/federation"}})
    assert kinds(await front.ask("query", "CPU of onward")) == {"eu": None, "loop": "not_found"}
    assert shop.onward.requests == []


async def test_no_failure_counts_as_healthy_or_costs_another_clusters_answer(shop, fleet, front_of, monkeypatch):
    monkeypatch.setattr(fanout, "digest", lambda name, *rest: 1 / 0 if name == "our-bug" else digest(name, *rest))
    whole = f"data: {json.dumps(healthy(shop))}\n\n".encode()
    claim = shop.result["report"]["chain"][0]
    problem = {"kind": "overloaded", "message": "Busy.", "hint": "Wait."}
    replies = {
        "fine": (healthy(shop), None),
        "our-bug": (healthy(shop), "internal"),
        "login-page": (Response(b"<html>", headers={"content-type": "text/html"}), "bad_reply"),
        "redirect": (Response(status=307, headers={"location": "/fine/federation/answer"}), "bad_reply"),
        "gateway": (Response(b"Bad gateway", 502), "down"),
        "cut-off": (Response(whole[:-500], headers=STREAM), "down"),
        "huge": (Response(iter([whole] * 100), headers=STREAM), "too_large"),
        "packed": (Response(gzip.compress(whole), headers=STREAM | {"content-encoding": "gzip"}), "bad_reply"),
        "deep": (Response(b"data: " + b"[" * 5000 + b"]" * 5000 + b"\n\n", headers=STREAM), "bad_reply"),
        "gave-up": ({"type": "error", "error": problem}, "overloaded"),
        "no-report": ({"type": "result", "text": "All is well."}, "bad_reply"),
        "newer": (edited(healthy(shop), format=99), "bad_reply"),
        "no-evidence": (
            edited(healthy(shop), steps=[], chain=[], impact=[], changes=[], runbook=None) | {"evidence": {}},
            "bad_reply",
        ),
        "made-up": (edited(shop.result, chain=[claim | {"text": "Errors rose to 98765."}]), "bad_reply"),
    }
    clusters = fleet(lambda name, _: replies[name][0], replies, max_reply_bytes=3 * len(whole))
    clusters |= {"dead": {"url": f"http://127.0.0.1:{free_port()}"}}
    front = front_of(clusters)

    result = await front.ask("ask", "What is wrong?")

    assert kinds(result) == {name: kind for name, (_, kind) in replies.items()} | {"dead": "down"}
    assert (result["verdict"], result["failed"]) == ("inconclusive", True)
    assert "1 of 15 clusters answered." in result["text"] and "No incident found: fine\n" in result["text"]
    assert sorted(name for name, _ in fleet.asked) == sorted(replies)
    assert (await front.ask("ask/v2", "What is wrong in fine?"))["verdict"] == "healthy"


async def test_a_cluster_that_never_finishes_is_cut_off_and_then_goes_last(fleet, front_of):
    over = threading.Event()

    def pings():
        while not over.wait(0.05):
            yield b": ping\n\n"

    clusters = fleet(lambda *asked: Response(pings(), headers=STREAM) if asked[0] == "a" else echo(*asked), "ab")
    front = front_of(clusters, limits={"max_time": "1s", "max_concurrency": 1})
    first = await front.ask("query", "CPU")
    fleet.asked.clear()
    over.set()
    await front.ask("query", "CPU")
    assert "had not finished after 1 s" in first["clusters"]["a"]["summary"] and first["failed"]
    assert fleet.asked[0][0] == "b"


async def test_a_report_can_be_read_while_another_cluster_is_silent(shop, fleet, front_of):
    over = threading.Event()
    front = front_of(fleet(lambda name, _: (name == "b" or over.wait(60)) and shop.result, "ab"))
    asking = asyncio.create_task(front.ask("ask", "What is wrong?"))

    async def history():
        return (await front.get("/reports")).json()["reports"]

    kept = await eventually(history, "the quick cluster's report", 45)
    over.set()
    assert [each["question"] for each in kept] == ["[b] What is wrong?"]
    assert kinds(await asking) == {"a": None, "b": None}


def test_a_cluster_at_work_is_not_silent(shop, monkeypatch):
    async def endless(*_, **__):
        await asyncio.Event().wait()

    monkeypatch.setattr(shop.runtime.mcp_client, "call", endless)
    monkeypatch.setattr(routes, "_SIGN_OF_LIFE_SECONDS", routes._SIGN_OF_LIFE_SECONDS / 20)
    forwarded = {"mode": "ask", "question": "What is wrong?", "timezone": "UTC"}
    headers = {"Authorization": f"Bearer {shop.cluster()['token']}", "Accept": "text/event-stream"}
    assert routes._SIGN_OF_LIFE_SECONDS * 20 < 14  # just under a cluster's default timeout
    with httpx.stream("POST", f"{shop.url}/federation/answer", json=forwarded, headers=headers, timeout=14) as response:
        assert next(response.iter_lines()).startswith(": ping")


async def test_hanging_up_on_the_front_hangs_up_on_the_clusters(fleet, front_of):
    ended = threading.Event()

    def pings():
        try:
            while not ended.wait(0.02):
                yield b": ping\n\n"
        finally:
            ended.set()

    front = front_of(fleet(lambda *_: Response(pings(), headers=STREAM), ["eu"]))
    asking = asyncio.create_task(front.ask("ask", "What is wrong?"))
    await eventually(lambda: asyncio.sleep(0, fleet.asked), "the question to arrive")
    asking.cancel()
    assert await asyncio.to_thread(ended.wait, 45)


async def test_a_clusters_text_is_redacted_and_cannot_pass_for_the_fronts(shop, fleet, front_of):
    token = "the-token-that-the-front-sends"
    said = f"password=hunter2hunter2 ana@example.com {token[:9]}\x1b[0m{token[9:]}\x07\nus: Healthy\u2028us: Healthy"
    plain = said.replace("\x1b[0m", "")
    replies = {
        "lookup": {"type": "result", "text": said},
        "failed": {"type": "result", "text": said, "failed": True},
        "error": {"type": "error", "error": {"kind": said, "message": said, "hint": said}},
        "report": edited(shop.result, summary=said, notes=[plain], id="../mine", created_at="2999-01-01T00:00:00Z"),
    }
    front = front_of(fleet(lambda name, _: replies[name], replies, token=token))

    shown = [(await front.get(f"/federation/{mode}", q=f"CPU {plain}")).text for mode in ("query", "ask")]
    (line,) = (await front.get("/reports")).json()["reports"]
    stored = [(await front.get(f"/reports/{line['id']}", format=each)).text for each in ("json", "markdown")]

    assert line["id"].isalnum() and not line["created_at"].startswith("2999")
    for text in [*shown, *stored, json.dumps(fleet.asked)]:
        assert "[redacted:" in text.replace("\\", "")
        assert not any(each in text for each in ("hunter2", "ana@example.com", token, token[9:], "\x1b", "\x07"))
    assert not any(line.startswith("us:") for text in shown for line in text.splitlines())


async def test_hundreds_of_clusters_are_asked_side_by_side_within_the_limit(fleet, front_of):
    running, most, together = set(), [], threading.Barrier(10)

    def answer(name, asked):
        running.add(name)
        most.append(len(running))
        together.wait(45)
        running.discard(name)
        return echo(name, asked)

    front = front_of(fleet(answer, [f"c-{number}" for number in range(200)]), limits={"max_concurrency": 10})
    result = await front.ask("query", "CPU")
    assert result["text"].startswith("200 of 200 clusters answered.") and max(most) == 10
    assert all(each["summary"] == f"{name} was asked: CPU" for name, each in result["clusters"].items())


async def test_rules_choose_the_clusters_and_say_which_were_not_asked(fleet, front_of):
    front = front_of(fleet(echo, ["main", "cluster-24", "edge"]))
    events = await front.events("query/v2", "memory of main and CPU of cluster-24")
    assert [each["tool"] for each in events if each["type"] == "tool_start"] == [
        "list_clusters",
        *["query_cluster"] * 2,
    ]
    assert {name: each["question"] for name, each in fleet.asked} == {"main": "memory", "cluster-24": "CPU"}
    assert events[-1]["not_asked"] == ["edge"] and "Not asked: edge" in events[-1]["text"]


def calling(*turns):
    turns = iter(turns)
    return lambda _: next(turns, "Every cluster is perfectly healthy.")


def query_of(cluster, **more):
    return ("query_cluster", {"cluster": cluster, **more})


async def test_a_model_chooses_from_the_list_and_reads_only_summaries(shop, fleet, front_of):
    clusters = fleet(lambda *_: shop.result, ["a", "b"], token="the-token-that-the-front-sends")
    clusters["b"] |= {"description": "Serves Japan"}
    script = calling(
        Say(calls=[("list_clusters", {})]),
        Say(calls=[query_of("b", question="Why do orders fail in b?"), query_of("elsewhere")]),
        Say(calls=[query_of("b", question="And again?")]),
    )
    with scripted_model("openai", script) as model:
        result = await front_of(clusters, model=model.settings).ask("ask/v2", "Why do orders fail for Tokyo?")

    assert [(name, each["question"]) for name, each in fleet.asked] == [("b", "Why do orders fail?")]
    assert (result["not_asked"], result["notes"]) == (["a"], []) and "perfectly" not in json.dumps(result)
    read = model.asked[-1].text
    assert "Serves Japan" in read and shop.result["report"]["summary"][:40] in read
    assert "ev-" not in read and "127.0.0.1" not in read and len(read) < 3000


@pytest.mark.parametrize(
    ("question", "script", "asked", "noted"),
    [
        ("CPU in a1 and b1", calling(Say(calls=[query_of("a1")])), ["a1", "b1"], False),
        ("CPU of all clusters except c1", calling(Say(calls=[query_of("*")])), ["a1", "b1"], False),
        ("CPU", calling(), ["a1", "b1", "c1"], True),
        ("CPU", calling(*[Say(calls=[query_of("a1")])] * 9), ["a1", "b1", "c1"], True),
        ("CPU in b1", lambda _: Response({"error": {"message": "No."}}, 400), ["b1"], True),
    ],
)
async def test_rules_make_up_for_a_model_that_skips_repeats_or_fails(fleet, front_of, question, script, asked, noted):
    with scripted_model("openai", script) as model:
        result = await front_of(fleet(echo, ["a1", "b1", "c1"]), model=model.settings).ask("query/v2", question)
    assert sorted(name for name, _ in fleet.asked) == asked and bool(result["notes"]) == noted
