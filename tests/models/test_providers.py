"""Both SDKs against a scripted server, through the API that every feature with a model uses."""

import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from rootcall.cli.options import resolve_config
from rootcall.providers.answers import ask
from rootcall.providers.base import Message, Prompt, ToolSpec
from rootcall.providers.client import model_for
from rootcall.providers.parsing import read_shape
from rootcall.providers.tools import Output, ToolLoop
from rootcall.schema import errors
from support.models import INPUT_TOKENS, KEY, OUTPUT_TOKENS, PROVIDERS, Say, scripted_model
from support.processes import free_port
from support.scripted import Response
from support.toy import config_of

pytestmark = pytest.mark.xdist_group("models")  # so that one worker loads the SDKs

LOOK = ToolSpec("look", "Look.", {"type": "object", "properties": {"at": {"type": "string"}}})
NO_WAIT = {"retry-after-ms": "1"}


class Part(BaseModel):
    name: str
    size: int = 0


class Parts(BaseModel):
    parts: list[Part]
    remark: str = ""


@pytest.fixture(params=PROVIDERS)
def provider(request):
    return request.param


def model_at(server, **settings):
    return model_for(config_of(model=server.settings | settings), "chat")


async def said(model, text="Hello"):
    pieces = []
    await model.reply(Prompt("Be brief.", [Message("user", text)]), pieces.append)
    return pieces


async def look(_, arguments):
    return Output(f"ev-{arguments['at']} " + "long " * 300, f"ev-{arguments['at']} short")


def test_there_is_no_model_unless_one_is_configured():
    assert model_for(config_of(), "chat") is None


async def test_text_streams_and_tokens_are_counted(provider):
    with scripted_model(provider, lambda _: "word " * 20) as server:
        model = model_at(server)
        pieces = await said(model)
    assert len(pieces) > 1 and "".join(pieces) == "word " * 20
    assert (model.budget.input_tokens, model.budget.output_tokens) == (INPUT_TOKENS, OUTPUT_TOKENS)
    headers = server.requests[0].headers
    assert KEY in headers.get("x-api-key", headers.get("authorization"))


async def test_nothing_secret_is_sent(provider):
    with scripted_model(provider, lambda _: "ok") as server:
        await said(model_at(server), f"password=hunter2-Secret9 for buyer@example.com, key {KEY}")
    body = server.requests[0].body.decode()
    assert "password=" in body and not any(secret in body for secret in ("hunter2", "buyer@example.com", KEY))


async def test_a_role_has_its_own_endpoint_and_never_the_others_key(provider, monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    with scripted_model(provider, lambda _: "main") as main, scripted_model("openai", lambda _: "own") as own:
        keyless = {key: value for key, value in own.settings.items() if key != "api_key"}
        assert await said(model_at(main, roles={"chat": keyless})) == ["own"]
    assert not main.requests and KEY not in str(own.requests[0].headers)


async def test_a_rate_limit_is_waited_out(provider):
    replies = [Response({"error": {}}, 429, NO_WAIT), "ok"]
    with scripted_model(provider, lambda _: replies.pop(0)) as server:
        assert await said(model_at(server)) == ["ok"]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Response({"error": {"message": f"Wrong key {KEY}"}}, 401), errors.UnauthorisedError),
        (Response({"error": {"message": f"No such model for {KEY}"}}, 404), errors.BackendError),
        (Response({"error": {}}, 429, NO_WAIT), errors.OverloadedError),
        (Response(b"<html>Sign in</html>", headers={"content-type": "text/html"}), errors.BadReplyError),
        (Response(b"event: message_delta\ndata: [1]\n\ndata: {oops\n\n"), errors.BadReplyError),
        (Response(b'event: error\ndata: {"error": {"message": "busy"}}\n\n'), errors.BadReplyError),
        (Response(b"data: {", headers={"content-length": "999"}), errors.BackendError),
        (Say("word " * 20, cut=True), errors.BadReplyError),
        (Say("word " * 100), errors.BadReplyError),
    ],
)
async def test_each_failure_is_an_error_of_the_one_tree(provider, reply, error):
    with scripted_model(provider, lambda _: reply) as server, pytest.raises(error) as raised:
        await said(model_at(server, max_output_tokens=16))
    assert raised.value.hint and KEY not in raised.value.message


@pytest.mark.parametrize(
    ("stop", "named"), [("length", "max_output_tokens, or lower model.effort"), ("refusal", "declined")]
)
async def test_a_reply_that_stops_short_says_why(provider, stop, named):
    short = Say(thought="Hmm.", stop=stop)
    with scripted_model(provider, lambda _: short) as server, pytest.raises(errors.BadReplyError) as raised:
        await ask(model_at(server, effort="low"), Parts, "List.", "Go")
    [body] = (each.body for each in server.asked)
    assert named in f"{raised.value.message} {raised.value.hint}"
    assert (body.get("reasoning_effort") or body["output_config"]["effort"]) == "low"


@pytest.mark.parametrize(
    ("refuses", "message"),
    [
        (lambda body: body.get("reasoning_effort") != "none", "Function tools with reasoning_effort are not supported"),
        (lambda body: "max_tokens" in body, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        (lambda body: body["max_tokens"] > 8192, "Invalid max_tokens value, the valid range is [1, 8192]"),
    ],
)
async def test_a_request_takes_the_form_that_the_server_asks_for_and_keeps_it(refuses, message):
    def script(asked):
        if refuses(asked.body):
            return Response({"error": {"message": message}}, 400)
        return Say(calls=[("look", {"at": "a"})]) if asked.is_first else "Seen."

    with scripted_model("openai", script) as server:
        assert await ToolLoop(model_at(server, name=message), "Look.", [LOOK], look).run("Go") == "Seen."
    assert len(server.asked) == 3


async def test_thinking_goes_back_under_its_own_name_with_each_calls_signature():
    signed = {"google": {"thought_signature": "c2ln"}}
    calls = [{"index": 0, "id": at, "function": {"name": "look", "arguments": f'{{"at": "{at}"}}'}} for at in "ab"]
    delta = {"reasoning": "Hmm.", "tool_calls": [calls[0] | {"extra_content": signed}, calls[1]]}
    chunk = json.dumps({"choices": [{"delta": delta, "finish_reason": "stop"}]})
    first = Response(f"data: {chunk}\n\n".encode(), headers={"content-type": "text/event-stream"})
    with scripted_model("openai", lambda asked: first if asked.is_first else "Seen.") as server:
        await ToolLoop(model_at(server), "Look.", [LOOK], look).run("Go")
    echoed = server.asked[1].body["messages"][2]
    assert echoed["reasoning"] == "Hmm."
    assert [(call["id"], call.get("extra_content")) for call in echoed["tool_calls"]] == [("a", signed), ("b", None)]


async def test_a_slow_model_is_given_up_on(provider):
    done = threading.Event()
    with scripted_model(provider, lambda _: str(done.wait(30))) as server:
        with pytest.raises(errors.SlowError, match="in time"):
            await said(model_at(server, timeout=0.2))
        done.set()


async def test_a_model_that_is_down(provider, monkeypatch):
    monkeypatch.setattr(f"{provider}._base_client.INITIAL_RETRY_DELAY", 0)
    settings = {"provider": provider, "name": "m", "url": f"http://127.0.0.1:{free_port()}", "api_key": KEY}
    with pytest.raises(errors.DownError):
        await said(model_for(config_of(model=settings), "chat"))


async def test_the_token_budget_is_checked_before_spending(provider):
    with scripted_model(provider, lambda _: "ok") as server:
        model = model_at(server, max_tokens=INPUT_TOKENS)
        await said(model)
        with pytest.raises(errors.TooLargeError):
            await said(model)
    assert len(server.asked) == 1 and server.asked[0].body["max_tokens"] < INPUT_TOKENS


@pytest.mark.parametrize(
    "text",
    [
        'Here you are:\n```json\n{"parts": [{"name": "a"}]}\n```\nAnything else?',
        "{'parts': [{'name': 'a',},],}",
        '<think>Maybe {"parts": []}</think>{"parts": [{"name": "a", "size": "0"}]}',
        '{"parts": [{"name": "a"}',
    ],
)
def test_json_is_read_as_models_write_it(text):
    assert read_shape(text, Parts) == (Parts(parts=[Part(name="a")]), [])


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["parts", "name", "size", "remark"]), inner),
    max_leaves=5,
)


@given(st.lists(JSON, max_size=4), JSON, st.text('{}[]":,\\ap1', max_size=30))
def test_no_bad_field_loses_a_good_one(junk, remark, noise):
    value, _ = read_shape(json.dumps({"parts": [*junk, {"name": "kept", "size": 2}], "remark": remark}), Parts)
    assert value.parts[-1] == Part(name="kept", size=2)
    value, problems = read_shape('{"parts":' + noise, Parts)
    assert value is not None or problems


async def test_a_bad_answer_is_sent_back_once(provider):
    bad = {"parts": [{"size": 1}, {"name": "b", "size": "big"}]}
    with scripted_model(provider, lambda _: bad) as server:
        answer = await ask(model_at(server, structured_output=True), Parts, "List.", "Go", lambda _: ["b is wrong"])
    assert answer.value.parts == [Part(name="b")] and len(answer.malformed) == 2
    assert len(server.asked) == 2 and all(each in server.asked[1].texts[-1] for each in ("parts.0.name", "b is wrong"))
    assert {"output_config", "response_format"} & server.asked[0].body.keys()

    with scripted_model(provider, lambda asked: "Sure!" if asked.is_first else {"parts": []}) as server:
        assert (await ask(model_at(server), Parts, "List.", "Go")).value == Parts(parts=[])
    with scripted_model(provider, lambda _: "Sure!") as server, pytest.raises(errors.BadReplyError):
        await ask(model_at(server), Parts, "List.", "Go")


async def test_tool_results_and_thinking_go_back_to_the_model(provider):
    first = Say(calls=[("look", {"at": "a"}), ("look", {"at": "b"}), ("erase", {})], thought="Hmm.")
    with scripted_model(provider, lambda asked: first if asked.is_first else "Seen.") as server:
        loop = ToolLoop(model_at(server), "Look.", [LOOK], look)
        assert await loop.run("Go") == "Seen."
    second = server.asked[1]
    assert [text[:4] for text in second.texts[1:]] == ["ev-a", "ev-b", "Refu"]
    assert "Hmm." in json.dumps(second.body) and loop.lapses == {"called_unknown_tool"}
    if provider == "anthropic":
        assert "cache_control" in second.body["system"][0]
        assert "cache_control" in second.body["messages"][-1]["content"][-1]


@pytest.mark.parametrize(
    "written",
    [
        '<tool_call>\n{"name": "look", "arguments": {"at": "a"}}\n</tool_call>',
        'I will look.\n```json\n{"function": {"name": "look", "arguments": "{\\"at\\": \\"a\\"}"}}\n```',
        "<tool_call><function=look>\n<parameter=at>\na\n</parameter>\n</function></tool_call>",
        'look(at="a")',
    ],
)
async def test_a_call_written_as_text_is_read_or_asked_for_again(written):
    def script(asked):
        return "Seen." if "ev-a" in asked.text else written if asked.is_first else Say(calls=[("look", {"at": "a"})])

    with scripted_model("openai", script) as server:
        loop = ToolLoop(model_at(server), "Look.", [LOOK], look)
        assert await loop.run("Go") == "Seen."
    assert loop.lapses == {"wrote_call_as_text"}


async def test_old_results_are_compressed_and_keep_their_ids(provider):
    with scripted_model(provider, lambda _: Say(calls=[("look", {"at": len(server.asked)})])) as server:
        loop = ToolLoop(model_at(server, context_tokens=1000), "Look.", [LOOK], look)
        assert await loop.run("Go") == ""
    last = server.asked[-1].text
    assert all(f"ev-{turn} short" in last for turn in (1, 2, 3)) and "ev-4 long" in last and len(last) < 3000
    assert loop.lapses == {"ran_out_of_turns"}


def test_the_option_keeps_a_key_only_for_its_own_provider(tmp_path):
    file = tmp_path / "rootcall.yaml"
    file.write_text("model: {provider: openai, name: a, url: 'http://127.0.0.1:1/v1', api_key: k, max_tokens: 7}")
    same, other = (resolve_config(file, None, option).model for option in ("OpenAI:qwen3:8b", "anthropic:b"))
    assert (same.name, same.url, same.api_key.get_secret_value()) == ("qwen3:8b", "http://127.0.0.1:1/v1", "k")
    assert (other.url, other.api_key, other.max_tokens) == (None, None, 7)
    for option in ("qwen3", "ollama:qwen3", "openai:", ""):
        with pytest.raises(errors.InputError, match="PROVIDER:NAME"):
            resolve_config(file, None, option)
