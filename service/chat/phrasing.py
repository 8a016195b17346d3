"""Slips of the keyboard, and the clauses around a question. Only questions are read so loosely, and never orders."""

import re
from collections.abc import Container
from functools import cache

from rootcall.messages.keywords import left_out
from rootcall.schema.timeframe import without_times
from rootcall.service.chat.vocabulary import words

_WORD = re.compile(r"(?<![\w/.=-])(?<!-n )[a-z]{5,}(?![\w/-])")


@cache
def _slips() -> dict[str, str]:
    """A dropped, a doubled and two swapped letters of each common word. Another ending would make another word."""
    slips: dict[str, str] = {}
    for word in words("often_mistyped").pattern.split("|"):
        for at in range(1, len(word) - 1):
            start, letter, end = word[:at], word[at], word[at + 1 :]
            slips |= dict.fromkeys([start + end, start + 2 * letter + end, start + end[0] + letter + end[1:]], word)
    return slips


def corrected(text: str, names: Container[str]) -> str:
    text = _WORD.sub(lambda word: word[0] if word[0] in names else _slips().get(word[0], word[0]), text)
    return words("missing_apostrophe").sub("'", text)


def question_in(masked: str) -> str:
    """Without what only sets the scene: "just took over, is anything down?". A time, a path or a quote is more."""
    masked = words("preamble").sub("", masked)
    question = words("last_clause").sub("", words("afterthought").sub("", masked))
    dropped = masked.replace(question, " ")
    narrows = re.search(r"[\d/¶]", dropped) or without_times(dropped).split() != dropped.lower().split()
    return question if ("§" in question or left_out(question)) and not narrows else masked
