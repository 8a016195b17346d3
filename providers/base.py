"""Prompts and replies, in the one form that every provider's module takes and returns."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue

from rootcall.schema.config.model import Endpoint
from rootcall.schema.envelope import JsonObject

Stop = Literal["length", "refusal"]


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    schema: JsonObject


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str  # as the model wrote them, which may not be JSON
    signature: JsonValue = None  # of the thinking that led to it, which Gemini wants back


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # of the call that a tool message answers
    reasoning: JsonValue = None  # a provider's own record of its thinking, which it wants back with tool results


@dataclass(frozen=True)
class Prompt:
    system: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    schema: JsonObject | None = None  # of the reply


@dataclass(frozen=True)
class Reply:
    message: Message
    input_tokens: int | None  # None: the endpoint did not say
    output_tokens: int | None
    stop: Stop | None = None  # why it is not a whole answer


# Takes each piece of a streamed reply, with whether it is text that a person may see.
Heard = Callable[[str, bool], None]
# What each provider's module offers as `complete`.
Complete = Callable[[Endpoint, Prompt, Heard], Awaitable[Reply]]
