"""Anthropic's Messages API."""

import json
import os
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import anthropic

from rootcall.providers.base import Heard, Message, Prompt, Reply, Stop, ToolCall
from rootcall.providers.parsing import read_object
from rootcall.providers.sdk import NO_KEY, RETRIES, cut_off, failures_of, no_key, tls
from rootcall.schema.config.model import Endpoint

_CACHED = {"cache_control": {"type": "ephemeral"}}
_DELTAS = {"text_delta": "text", "input_json_delta": "partial_json", "thinking_delta": "thinking"}
_STOPS: dict[str, Stop] = {"max_tokens": "length", "model_context_window_exceeded": "length", "refusal": "refusal"}


async def complete(endpoint: Endpoint, prompt: Prompt, heard: Heard) -> Reply:
    with failures_of(anthropic, anthropic.AnthropicError):
        try:
            async with _client(endpoint) as client, client.messages.stream(**_request(endpoint, prompt)) as stream:
                async for event in stream:
                    if event.type == "content_block_delta" and event.delta.type in _DELTAS:
                        heard(getattr(event.delta, _DELTAS[event.delta.type]), event.delta.type == "text_delta")
                return _reply(await stream.get_final_message())
        except anthropic.CredentialsError:
            raise no_key("ANTHROPIC_API_KEY") from None


def _client(endpoint: Endpoint) -> anthropic.AsyncAnthropic:
    key = endpoint.api_key.get_secret_value() if endpoint.api_key else None
    http = anthropic.DefaultAsyncHttpxClient(verify=tls())
    client = anthropic.AsyncAnthropic(api_key=key, base_url=endpoint.url, max_retries=RETRIES, http_client=http)
    if client.api_key or client.auth_token or client.credentials:
        return client
    if endpoint.url or os.environ.get("ANTHROPIC_BASE_URL"):
        return client.with_options(api_key=NO_KEY)
    raise no_key("ANTHROPIC_API_KEY")


def _request(endpoint: Endpoint, prompt: Prompt) -> dict[str, Any]:
    turns = [
        {"role": role, "content": [block for message in run for block in _blocks(message)]}
        for role, run in groupby(prompt.messages, lambda other: "assistant" if other.role == "assistant" else "user")
    ]
    request: dict[str, Any] = {
        "model": endpoint.name,
        "max_tokens": endpoint.max_output_tokens,
        # One mark caches the tools and instructions across investigations.
        "system": [{"type": "text", "text": prompt.system, **_CACHED}],
        "messages": turns,
    }
    if prompt.tools:
        request["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in prompt.tools
        ]
        # The other caches a tool loop's history, which its next turn repeats.
        request["messages"][-1]["content"][-1] |= _CACHED
    if prompt.schema:
        schema = anthropic.transform_schema(prompt.schema)
        request["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
    if endpoint.effort == "none":
        request["thinking"] = {"type": "disabled"}
    elif endpoint.effort:
        request.setdefault("output_config", {})["effort"] = endpoint.effort
    return request


def _blocks(message: Message) -> Iterator[object]:
    if message.role == "tool":
        yield {"type": "tool_result", "tool_use_id": message.call_id, "content": message.text}
        return
    if isinstance(message.reasoning, list):
        yield from message.reasoning
    if message.text.strip() or not message.calls:
        yield {"type": "text", "text": message.text.strip() or "(nothing)"}  # an empty block is refused
    for call in message.calls:
        yield {"type": "tool_use", "id": call.id, "name": call.name, "input": read_object(call.arguments) or {}}


def _reply(final: anthropic.types.Message) -> Reply:
    if final.stop_reason is None:
        raise cut_off()
    blocks, usage = final.content, final.usage
    message = Message(
        "assistant",
        "".join(block.text for block in blocks if block.type == "text"),
        tuple(ToolCall(block.id, block.name, json.dumps(block.input)) for block in blocks if block.type == "tool_use"),
        reasoning=[block.model_dump(exclude_none=True) for block in blocks if block.type.endswith("thinking")],
    )
    cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
    return Reply(message, usage.input_tokens + cached, usage.output_tokens, _STOPS.get(final.stop_reason))
