"""OpenAI's Chat Completions API, which Qwen, DeepSeek, vLLM, Ollama and llama.cpp also speak."""

import json
import os
import re
from collections import defaultdict
from collections.abc import AsyncIterable, Collection, Iterable
from typing import Any, Literal, cast

import openai
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.chat_completion_chunk import ChoiceDeltaToolCall

from rootcall.providers.base import Heard, Message, Prompt, Reply, Stop, ToolCall
from rootcall.providers.parsing import read_object
from rootcall.providers.sdk import NO_KEY, RETRIES, cut_off, failures_of, no_key, tls
from rootcall.schema.config.model import Endpoint

# These refuse `max_tokens` for their newer models, while several other servers know no other name for it.
_OWN_HOSTS = (".openai.com", ".azure.com")
# What a model's thinking is called. It goes back under the name that it came by.
_THINKING = ("reasoning_content", "reasoning")
_STOPS: dict[str, Stop] = {"length": "length", "content_filter": "refusal"}
# An output limit that older and smaller models take too.
_MODEST_TOKENS = 4096

Need = Literal["no_thinking_with_tools", "completion_tokens", "modest_limit"]
# How servers say, in an HTTP 400, that they need a request in another form. The first that matches applies.
_NEEDS: dict[Need, re.Pattern[str]] = {
    "no_thinking_with_tools": re.compile(r"reasoning_effort"),
    "completion_tokens": re.compile(r"(?i)use\W+max_completion_tokens"),
    "modest_limit": re.compile(r"(?i)max_(?:completion_)?tokens|context (?:length|size)"),
}
# By URL and model, so that each is refused only once.
_learnt: dict[tuple[str, str], set[Need]] = defaultdict(set)


async def complete(endpoint: Endpoint, prompt: Prompt, heard: Heard) -> Reply:
    with failures_of(openai, openai.OpenAIError):
        async with _client(endpoint) as client, await _stream(client, endpoint, prompt) as chunks:
            return await _read(chunks, heard)


def _client(endpoint: Endpoint) -> openai.AsyncOpenAI:
    key = endpoint.api_key.get_secret_value() if endpoint.api_key else os.environ.get("OPENAI_API_KEY")
    if not (key or endpoint.url or os.environ.get("OPENAI_BASE_URL")):
        raise no_key("OPENAI_API_KEY")
    http = openai.DefaultAsyncHttpxClient(verify=tls())
    return openai.AsyncOpenAI(api_key=key or NO_KEY, base_url=endpoint.url, max_retries=RETRIES, http_client=http)


async def _stream(
    client: openai.AsyncOpenAI, endpoint: Endpoint, prompt: Prompt
) -> openai.AsyncStream[ChatCompletionChunk]:
    needs = _learnt[str(client.base_url), endpoint.name]
    if client.base_url.host.endswith(_OWN_HOSTS):
        needs.add("completion_tokens")
    while True:
        request = _request(endpoint, prompt, needs)
        try:
            chunks = await client.chat.completions.create(stream=True, **request)
            return cast("openai.AsyncStream[ChatCompletionChunk]", chunks)
        except openai.BadRequestError as error:
            need = next((need for need, said in _NEEDS.items() if said.search(error.message)), None)
            if need is None or _request(endpoint, prompt, {*needs, need}) == request:
                raise
            needs.add(need)


def _request(endpoint: Endpoint, prompt: Prompt, needs: Collection[Need]) -> dict[str, Any]:
    limit = endpoint.max_output_tokens
    request: dict[str, Any] = {
        "model": endpoint.name,
        "messages": [{"role": "system", "content": prompt.system}, *map(_message, prompt.messages)],
        "stream_options": {"include_usage": True},
        "max_completion_tokens" if "completion_tokens" in needs else "max_tokens": (
            min(limit, _MODEST_TOKENS) if "modest_limit" in needs else limit
        ),
    }
    if effort := "none" if prompt.tools and "no_thinking_with_tools" in needs else endpoint.effort:
        request["reasoning_effort"] = effort
    if prompt.tools:
        request["tools"] = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.schema}}
            for t in prompt.tools
        ]
    if prompt.schema:
        request["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": prompt.schema}}
    return request


def _message(message: Message) -> dict[str, object]:
    sent: dict[str, object] = {"role": message.role, "content": message.text}
    if message.role == "tool":
        sent["tool_call_id"] = message.call_id
    if message.calls:
        # Some servers parse the history, and refuse all of it for one call whose arguments are not JSON.
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(read_object(call.arguments) or {})},
                **({"extra_content": call.signature} if call.signature else {}),
            }
            for call in message.calls
        ]
    return {**sent, **message.reasoning} if isinstance(message.reasoning, dict) else sent


async def _read(chunks: AsyncIterable[ChatCompletionChunk], heard: Heard) -> Reply:
    text, finish, refused, usage = "", "", False, None
    thinking: dict[str, Any] = {}
    pieces: list[ChoiceDeltaToolCall] = []
    async for chunk in chunks:
        usage = chunk.usage or usage
        for choice in chunk.choices or ():
            finish = choice.finish_reason or finish
            if not (delta := choice.delta):
                continue
            refused = refused or bool(delta.refusal)
            if delta.content:
                text += delta.content
                heard(delta.content, True)
            for name in _THINKING:
                if isinstance(thought := getattr(delta, name, None), str):
                    thinking[name] = thinking.get(name, "") + thought
                    heard(thought, False)
            for piece in delta.tool_calls or ():
                pieces.append(piece)
                heard((piece.function and piece.function.arguments) or "", False)
    if not finish:
        raise cut_off()
    message = Message("assistant", text, _calls(pieces), reasoning=thinking)
    stop = "refusal" if refused else _STOPS.get(finish)
    return Reply(message, usage.prompt_tokens if usage else None, usage.completion_tokens if usage else None, stop)


def _calls(pieces: Iterable[ChoiceDeltaToolCall]) -> tuple[ToolCall, ...]:
    """Gemini gives all calls one index, so a new id with a name starts a new call too."""
    calls: list[ToolCall] = []
    places: dict[int, int] = {}
    for piece in pieces:
        name, arguments = (piece.function.name, piece.function.arguments) if piece.function else ("", "")
        if piece.index not in places or (name and piece.id and piece.id != calls[places[piece.index]].id):
            places[piece.index] = len(calls)
            calls.append(ToolCall(piece.id or f"call_{len(calls)}", "", ""))
        call = calls[places[piece.index]]
        signature = getattr(piece, "extra_content", None) or call.signature
        calls[places[piece.index]] = ToolCall(call.id, name or call.name, call.arguments + (arguments or ""), signature)
    return tuple(calls)
