"""Reading JSON as models write it: fenced, among prose, with loose quotes, or partly wrong."""

import json
import re
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

import json_repair
from pydantic import JsonValue, ValidationError

from rootcall.schema.base import Parsed
from rootcall.schema.envelope import JsonObject

# Each pass removes a bad value, or the object that its removal left incomplete; no answer nests deeper.
_MAX_PASSES = 8
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)


def without_thinking(text: str) -> str:
    return _THINKING.sub("", text).strip()


def read_objects(text: str) -> list[JsonObject]:
    try:
        # Half of a character, or NaN, could not be stored in a report.
        written = json.dumps(json_repair.loads(without_thinking(text)), ensure_ascii=False).encode(errors="replace")
        found = json.loads(written, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return []
    return [item for item in (found if isinstance(found, list) else [found]) if isinstance(item, dict)]


def read_object(text: str) -> JsonObject | None:
    return next(iter(read_objects(text)), None)


def read_shape(text: str, shape: type[Parsed]) -> tuple[Parsed | None, list[str]]:
    """As much of the answer as is valid, and what is wrong with the rest."""
    # A model may first repeat an example or think aloud, so the last object with a known field is its answer.
    found = [item for item in read_objects(text) if item.keys() & shape.model_fields.keys()]
    if not found:
        return None, [f"there is no JSON object with the fields {', '.join(shape.model_fields)}"]
    value = found[-1]
    problems: list[str] = []
    for _ in range(_MAX_PASSES):
        try:
            return shape.model_validate(value), problems
        except ValidationError as error:
            errors = error.errors()
        problems = problems or [f"{'.'.join(map(str, error['loc']))}: {error['msg']}" for error in errors]
        places = {_present(value, error["loc"]) for error in errors}
        if () in places:
            break
        # From the back, so that the indices of the others stay right.
        for place in sorted(places, key=lambda place: [(isinstance(key, str), key) for key in place], reverse=True):
            _remove(value, place)
    return None, problems


def _present(value: JsonValue, place: Sequence[str | int]) -> tuple[str | int, ...]:
    """The part of the path that exists: for a missing field, that of the object which lacks it."""
    if place and isinstance(value, dict) and isinstance(place[0], str) and place[0] in value:
        return (place[0], *_present(value[place[0]], place[1:]))
    if place and isinstance(value, list) and isinstance(place[0], int) and place[0] < len(value):
        return (place[0], *_present(value[place[0]], place[1:]))
    return ()


def _remove(value: Any, place: Sequence[str | int]) -> None:
    del reduce(getitem, place[:-1], value)[place[-1]]
