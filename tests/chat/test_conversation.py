import re
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from rich.console import Console

from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.report.terminal import render_terminal
from rootcall.schema.config.root import Config
from rootcall.schema.events import AiMessage, ToolStart
from rootcall.service.chat.answering import answer_live, query
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.conversation import Conversation
from rootcall.service.store.conversations import load_conversation, save_conversation
from rootcall.service.store.database import Database
from support.incidents import investigated, simulated
from support.kubernetes_objects import Shop
from support.models import scripted_model
from support.postgres import postgres
from support.processes import free_port, rootcall


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return simulated(tmp_path_factory.mktemp("shop"))


@pytest.fixture
def requests():
    return []


@pytest.fixture
async def chat(shop, tmp_path, requests):
    async def request_action(request):
        requests.append(request)
        return "Waiting for approval."

    config = Config(recording=shop)
    with closing(Database.open(tmp_path)) as database:
        async with open_mcp_client(config) as mcp_client:
            context = ChatContext(mcp_client, config, partial(build_request, config), request_action)
            yield Conversation(context, database, None, "one")


async def said(chat, *messages):
    for message in messages:
        events = [event async for event in chat.send(message)]
    return next(event.text for event in events if isinstance(event, AiMessage))


async def test_follow_ups_use_stored_evidence_and_belong_to_their_owner(chat, shop, requests):
    await chat.start_from(await investigated(shop))
    events = [event async for event in chat.send("why not the database?")]
    assert not any(isinstance(event, ToolStart) for event in events)
    assert "orders-db was checked, and found normal" in events[-1].text
    assert "payment-callback" not in await said(replace(chat, user="another"), "tl;dr")
    await said(chat, "do it", "do it")
    assert [str(each) for each in requests] == ["rollback shop/payment-callback"]


async def test_a_follow_up_with_no_report_queries_nothing(chat):
    cut_off = replace(chat, context=replace(chat.context, mcp_client=None))
    for message in ("what is the evidence?", "how sure are you?", "why do you think that?", "summarize"):
        assert (await said(cut_off, message)).startswith("There is no diagnosis to talk about yet."), message
    assert "还没有可供讨论的诊断" in await said(cut_off, "有什么证据？")
    assert "no diagnosis" not in await said(chat, "any evidence of errors in the checkout logs?")
    assert "payment-callback" in await said(chat, "what is wrong?", "what is the evidence?")
    assert "Roll back" in await said(replace(chat, id="two"), "what should I do to fix it?")


async def test_an_order_becomes_a_typed_request(chat, requests):
    for messages, wanted in (
        (["scale gateway", "5"], ["scale shop/gateway replicas=5"]),
        (["how do I restart checkout?", "ok do it"], ["restart shop/checkout"]),
        (["restart checkout -n staging"], ["restart staging/checkout"]),
        (["silence HighErrorRate", "for 2h"], ["silence alert=HighErrorRate duration=2:00:00"]),
        (["trigger the replay-dlq webhook batch=5"], ["webhook webhook=replay-dlq batch=5"]),
        (["trigger the revert webhook"], ["webhook webhook=revert"]),
        (["give gateway 8 replicas"], ["scale shop/gateway replicas=8"]),
        (["how do I restart checkout?", "is gateway ok?", "do it"], []),
        (["delete checkout"], []),
    ):
        requests.clear()
        await said(replace(chat, id=str(messages)), *messages)
        assert [str(request) for request in requests] == wanted, messages


async def test_the_quick_query_and_ask(chat):
    events = [event async for event in query("CPU and memory per node", chat.context)]
    assert len(re.findall(r"node-[abc] +[\d.]+ cores +[\d.]+ GiB", events[-1].text)) == 3
    assert "Trouble in payment-callback" in (await answer_live("is payment-callback healthy?", chat.context)).text
    assert "needs approval" in (await answer_live("restart checkout", chat.context)).text
    assert await answer_live("how do I restart checkout?", chat.context) is None


async def test_no_data_is_not_called_healthy(chat):
    for message, wanted in (
        ("is billing healthy?", "no data on billing"),
        ("logs of billing", "no service called billing"),
        ("error rate of billing", "no error rate figures"),
        ("sum(rate(nope[5m]))", "No series matches"),
        ("any pods crashlooping", "No kubernetes source"),
    ):
        assert wanted in await said(replace(chat, id=message), message)


async def test_a_follow_up_about_another_service_is_not_answered_for_the_culprit(chat, shop):
    outcome = await investigated(shop)
    await chat.start_from(outcome)
    assert await said(chat, "who owns checkout") == "checkout is owned by team-orders."
    assert "team-payments" not in await said(chat, "who owns billing")
    assert re.fullmatch(r"- inventory: Raised [^\n]*", await said(chat, "what changed in inventory"))
    assert (await said(chat, "should I restart gateway?")).startswith("gateway was checked")
    assert "not ruled out" in await said(chat, "what about redis?")
    summary = await said(chat, "get me a human")
    assert all(each in summary for each in ("who owns checkout →", outcome.report.summary, "team-payments"))


async def test_a_short_message_changes_the_last_lookup(chat):
    assert "shop/checkout-" in await said(chat, "p99 latency of checkout", "and per pod")
    assert len(re.findall(r"shop/\S+ +\d+ MiB", await said(chat, "and memory?"))) == 2
    assert "did not understand" in await said(chat, "blorp")
    assert "service=checkout, namespace=shop, level=error" in await said(chat, "checkout logs", "only errors")


async def test_with_only_kubernetes_logs_are_a_pods_and_a_database_is_told_by_its_name(chat, tmp_path):
    cluster = Shop()
    cluster.app("stock-mysql").crashing("INFO starting\nERROR no space left on device")
    config = Config(recording=cluster.write(tmp_path / "cluster"))
    async with open_mcp_client(config) as mcp_client:
        chat = replace(chat, context=ChatContext(mcp_client, config, partial(build_request, config)))
        assert "1 unhealthy" in await said(chat, "any pods crashlooping")
        lines = await said(chat, "stock-mysql error logs")
        assert "no space left" in lines and "starting" not in lines
        assert "stock-mysql is suspect number 1" in await said(chat, "what is wrong?", "could it be the database?")


async def test_a_models_claim_is_marked_wherever_it_is_shown(chat, shop):
    outcome = await investigated(shop)
    chain = [each.model_copy(update={"by": "model"}) for each in outcome.report.chain[:1]]
    report = outcome.report.model_copy(update={"chain": chain})
    await chat.start_from(outcome.model_copy(update={"report": report}))
    with (console := Console(width=120)).capture() as screen:
        console.print(render_terminal(report))
    for text in (await said(chat, "tl;dr"), screen.get()):
        assert text.count("(written by a model)") == 1


async def test_a_model_routes_what_no_rule_reads_but_never_to_an_action(chat, shop, requests):
    for intent, wanted in (("health", "abnormal in checkout"), ("action", "did not understand")):
        with scripted_model("openai", lambda _, intent=intent: {"intent": intent}) as server:
            context = replace(chat.context, config=Config.model_validate({"recording": shop, "model": server.settings}))
            assert wanted in await said(replace(chat, context=context, id=intent), "vibes of checkout, mate")
    assert not requests


async def test_it_hands_over_when_stuck_and_stores_no_secret(chat, tmp_path):
    text = await said(chat, "blorp password=Xk29fjq0Zr77", "blorp", "blorp")
    assert "This needs a person" in text
    stored = (tmp_path / "rootcall.db").read_bytes()
    assert b"blorp" in stored
    assert b"Xk29fjq0Zr77" not in stored


async def test_a_model_that_is_down_leaves_the_rules(chat, shop):
    model = {"provider": "openai", "name": "m", "url": f"http://127.0.0.1:{free_port()}/v1", "timeout": "1s"}
    context = replace(chat.context, config=Config.model_validate({"recording": shop, "model": model}))
    text = await said(replace(chat, context=context), "blorp")
    assert "I did not understand" in text
    assert "The model was not used" in text


def test_the_command_remembers_across_restarts(shop, tmp_path):
    command = ("chat", "--from", shop, "--state", tmp_path)
    assert "CAUSE FOUND" in rootcall(*command, input="why are orders not confirmed?\n").stdout
    later = rootcall(*command, input="who owns that?\nand an hour earlier?\n").stdout
    assert "team-payments" in later
    assert "09:00:00" in later


@pytest.mark.real
@pytest.mark.xdist_group("postgres")
def test_the_store_on_postgresql():
    with postgres("rootcall") as server:
        for memory in ("first", "second"):
            with closing(Database.open(url=server.url("rootcall"))) as database, database.transaction() as connection:
                save_conversation(connection, "one", "owner", memory)
                assert load_conversation(connection, "one", "owner") == memory
                assert load_conversation(connection, "one", "another") is None
