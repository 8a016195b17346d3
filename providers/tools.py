"""A bounded loop in which a model calls tools."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from rootcall.providers.base import Message, Prompt, ToolCall, ToolSpec
from rootcall.providers.client import ChatModel, size_of
from rootcall.providers.parsing import read_object, read_objects, without_thinking
from rootcall.providers.prompts import instruct
from rootcall.schema.envelope import JsonObject

MAX_TURNS = 5
MAX_CALLS_PER_TURN = 4
# A model that was told once that its calls were refused, and did no better, will not.
MAX_IDLE_TURNS = 2
# More than any query has, and fewer than the nesting at which arguments could no longer be stored.
_MAX_BRACKETS = 100

Lapse = Literal["wrote_call_as_text", "repeated_call", "called_unknown_tool", "ran_out_of_turns"]


@dataclass(frozen=True)
class Output:
    """A tool's result as the model reads it."""

    text: str
    digest: str  # stands in for it once it is old, and keeps its evidence id
    repeated: bool = False  # someone else had made this call, so it was refused


@dataclass
class ToolLoop:
    """`run` raises what the model raises; `lapses` and `outputs` then still tell how far it came."""

    model: ChatModel
    system: str
    tools: Sequence[ToolSpec]
    call: Callable[[str, JsonObject], Awaitable[Output]]  # only ever given the name of one of `tools`
    max_turns: int = MAX_TURNS
    on_text: Callable[[str], None] = lambda _: None
    lapses: set[Lapse] = field(default_factory=set)
    outputs: dict[str, Output | None] = field(default_factory=dict)  # by call; None while it runs

    async def run(self, task: str) -> str:
        """The model's closing words, unchecked; empty when it never came to an end."""
        messages, idle = [Message("user", task)], 0
        for _ in range(self.max_turns):
            if self._too_long(messages):
                messages = self._compressed(task)
            reply = await self.model.reply(Prompt(self.system, messages, self.tools), self.on_text)
            calls = reply.calls or self._calls_in(reply.text)
            if not calls and not self._looks_like_a_call(reply.text):
                return without_thinking(reply.text)
            before = self._answered()
            texts = await asyncio.gather(*(self._answer(call, rank) for rank, call in enumerate(calls)))
            if reply.calls:
                messages += [reply, *(Message("tool", t, call_id=c.id) for c, t in zip(calls, texts, strict=True))]
            else:  # an endpoint that cannot read calls cannot be trusted to take results either
                self.lapses.add("wrote_call_as_text")
                told = (instruct("result", call=c.name, text=t) for c, t in zip(calls, texts, strict=True))
                messages += [reply, Message("user", "\n\n".join(told) or instruct("not_a_call"))]
            idle = 0 if self._answered() > before else idle + 1
            if idle == MAX_IDLE_TURNS or self.model.budget.spent:
                return ""
        self.lapses.add("ran_out_of_turns")
        return ""

    def _answered(self) -> int:
        return sum(1 for output in self.outputs.values() if output and not output.repeated)

    def _calls_in(self, text: str) -> tuple[ToolCall, ...]:
        """Calls that the model wrote as JSON in its text, as models do behind an endpoint with no tool parser."""
        calls = []
        for written in read_objects(text):
            inner = written.get("function")
            call = inner if isinstance(inner, dict) else written
            name = call.get("name") or call.get("tool") or inner
            arguments = next((call[key] for key in ("arguments", "parameters", "input", "args") if key in call), None)
            if isinstance(name, str) and (arguments is not None or any(name == tool.name for tool in self.tools)):
                as_text = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
                calls.append(ToolCall("", name, as_text))
        return tuple(calls)

    def _looks_like_a_call(self, text: str) -> bool:
        names = "|".join(re.escape(tool.name) for tool in self.tools)
        return bool(re.search(rf"<tool_call|<function|<invoke|^\s*(?:{names})\(", without_thinking(text), re.MULTILINE))

    async def _answer(self, call: ToolCall, rank: int) -> str:
        names = [tool.name for tool in self.tools]
        if call.name not in names:
            self.lapses.add("called_unknown_tool")
            return instruct("unknown_tool", names=", ".join(names))
        if rank >= MAX_CALLS_PER_TURN:
            return instruct("too_many", count=MAX_CALLS_PER_TURN)
        written = read_object(call.arguments.strip() or "{}")
        if written is None or sum(map(call.arguments.count, "[{")) > _MAX_BRACKETS:
            return instruct("bad_arguments")
        arguments: JsonObject = {name: value for name, value in written.items() if value not in (None, "")}
        key = f"{call.name}({json.dumps(arguments, sort_keys=True, ensure_ascii=False)})"
        if key in self.outputs:
            self.lapses.add("repeated_call")
            return instruct("repeated")
        self.outputs[key] = None
        output = self.outputs[key] = await self.call(call.name, arguments)
        if output.repeated:
            self.lapses.add("repeated_call")
            return f"{instruct('repeated')}\n{output.digest}"
        return output.text

    def _too_long(self, messages: Sequence[Message]) -> bool:
        return size_of(Prompt(self.system, messages, self.tools)) > self.model.endpoint.context_tokens

    def _compressed(self, task: str) -> list[Message]:
        """A fresh start, since providers refuse a history that was edited. The newest results stay whole."""
        done = [(call, output) for call, output in self.outputs.items() if output]
        for shortened in range(len(done) + 1):
            results = (
                instruct("result", call=call, text=output.digest if age < shortened else output.text)
                for age, (call, output) in enumerate(done)
            )
            messages = [Message("user", "\n\n".join([task, *([instruct("compressed")] if done else []), *results]))]
            if not self._too_long(messages):
                break
        return messages
