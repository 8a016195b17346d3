"""What people say in a conversation, from words.yaml."""

import re
from functools import cache
from typing import TypeVar

from pydantic import TypeAdapter

from rootcall.files.bundled import bundled_yaml

Shape = TypeVar("Shape")

_PART = re.compile(r"<([a-z_]+)>")


def load(name: str, shape: type[Shape]) -> Shape:
    return TypeAdapter(shape).validate_python(bundled_yaml(__package__, name))


@cache
def _words() -> dict[str, list[str]]:
    return load("words.yaml", dict[str, list[str]])


def _spelt_out(key: str) -> str:
    return _PART.sub(lambda part: f"(?:{_spelt_out(part[1])})", "|".join(_words()[key]))


@cache
def words(key: str) -> re.Pattern[str]:
    """An entry of words.yaml. In ASCII mode a word also ends where Chinese begins."""
    return re.compile(_spelt_out(key), re.ASCII | re.IGNORECASE)


@cache
def _implied() -> dict[str, re.Pattern[str]]:
    stored = load("implied.yaml", dict[str, str])
    return {meaning: re.compile(pattern, re.ASCII | re.IGNORECASE) for meaning, pattern in stored.items()}


def implied_by(line: str) -> list[str]:
    """What a log line tells without using the words for it."""
    return [meaning for meaning, pattern in _implied().items() if pattern.search(line)]
