"""Asking a model for a typed answer."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from pydantic.json_schema import GenerateJsonSchema

from rootcall.providers.base import Message, Prompt
from rootcall.providers.client import ChatModel
from rootcall.providers.parsing import read_shape, without_thinking
from rootcall.providers.prompts import instruct
from rootcall.schema.base import Parsed
from rootcall.schema.errors import BadReplyError, RootcallError

# Enough to correct an answer by, without a long list of faults filling the context.
_MAX_PROBLEMS = 10
_MAX_PROBLEM_CHARS = 400


class _Untitled(GenerateJsonSchema):
    """A title only repeats its field's name, at a cost in every prompt."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


@dataclass(frozen=True)
class Typed(Generic[Parsed]):
    value: Parsed
    malformed: list[str]  # the fields that were left out of it, and why


async def ask(
    model: ChatModel,
    shape: type[Parsed],
    system: str,
    question: str,
    check: Callable[[Parsed], Sequence[str]] = lambda _: (),
) -> Typed[Parsed]:
    """An answer that is malformed, or has problems by `check`, is sent back once.

    The value may still fail `check`: the caller drops those parts. Raises BadReplyError when none of it can be read.
    """
    schema = shape.model_json_schema(schema_generator=_Untitled)
    system += "\n\n" + instruct("answer", schema=json.dumps(schema, separators=(",", ":")))
    asked = [Message("user", question)]
    first = await model.reply(Prompt(system, asked, schema=schema))
    value, malformed = read_shape(first.text, shape)
    if problems := [*malformed, *(check(value) if value is not None else ())]:
        listed = "\n".join(f"- {problem[:_MAX_PROBLEM_CHARS]}" for problem in problems[:_MAX_PROBLEMS])
        asked.append(Message("assistant", without_thinking(first.text)))
        asked.append(Message("user", instruct("repair", problems=listed)))
        try:
            repaired, still = read_shape((await model.reply(Prompt(system, asked, schema=schema))).text, shape)
        except RootcallError:
            if value is None:
                raise
        else:
            if repaired is not None:
                value, malformed = repaired, still
    if value is None:
        raise BadReplyError("The model twice gave an answer that could not be read.", "Use a stronger model.")
    return Typed(value, malformed)
