"""Text as a set of keywords, the same for every way of putting it."""

import re
from functools import cache
from typing import Any

from py_rust_stemmers import SnowballStemmer

from rootcall.files.bundled import bundled_yaml

# A word, or one part of snake_case or camelCase. "URLs" is one word.
_WORD = re.compile(r"[A-Z]{2,}(?=s\b)|\d?[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|\d{3}")
# api-2, rides-b or pg02. Without the hyphen, only a leading zero tells it from a word such as int64.
INSTANCE = re.compile(r"[a-z][a-z-]*(?:-\d{1,3}|-[a-d]|0\d)(?![\w-])", re.ASCII | re.IGNORECASE)
# A number that a figure is only compared with chooses no figure.
_NUMBER = r"(?<!above )(?<!below )(?<!over )(?<!under )(?<!than )(?<!top )(?<!last )(?:\d{1,2}|\d{4,})(?![.:,]\d|%)"
# What is meant letter for letter: a path, an instance such as db-2, an IP address, a percentile or a number.
LITERAL = re.compile(
    rf"(?<![\w/.:,-])(?:/[\w/{{}}:.-]*[\w}}]|{INSTANCE.pattern}|\d+(?:\.\d+){{3}}(?::\d+)?|p\d\d\d?|{_NUMBER})(?![\w-])",
    re.ASCII | re.IGNORECASE,
)
# A question that begins with "isn't" asks the same as one that begins with "is", and "can't" tells of a failure.
_NEGATION = re.compile(
    r"(?ai)(?<= )(?!can't|won't)(?:\w+n't|not|no|non|never)\b"
    r"|不是(?<!是不是)|没有(?<!有没有)|除了|[非未]"
)
_CHINESE = re.compile(r"[\u4e00-\u9fff]{2,}")
_stem = SnowballStemmer("english").stem_word


@cache
def _stored() -> Any:
    return bundled_yaml(__package__, "keywords.yaml")


@cache
def _vocabulary() -> tuple[frozenset[str], dict[str, str], re.Pattern[str]]:
    stored = _stored()
    synonyms = {word: _stem(group[0]) for group in map(str.split, stored["synonyms"]) for word in group}
    chinese = sorted((word for word in synonyms if not word.isascii()), key=len, reverse=True)
    stemmed = {_stem(word): first for word, first in synonyms.items() if word != "queued"}
    return frozenset(stored["ignored"].split()), stemmed | synonyms, re.compile("|".join(chinese))


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    stored = _stored()["phrases"]
    return [(re.compile(rf"\b(?:{said})\b", re.ASCII | re.IGNORECASE), meant) for said, meant in stored.items()]


def spellings(text: str) -> dict[str, str]:
    """Each keyword, with the text's word for it."""
    ignored, synonyms, chinese = _vocabulary()
    for phrase, meant in _phrases():
        text = phrase.sub(meant, text)
    words = [word for word in map(str.lower, _WORD.findall(text)) if word not in ignored] + chinese.findall(text)
    return {synonyms.get(word) or synonyms.get(stem := _stem(word), stem): word for word in words}


def keywords(text: str) -> frozenset[str]:
    return frozenset(spellings(text))


def coverage(asked: frozenset[str], text: str) -> float:
    """The share of the question's keywords that the text has."""
    return len(asked & keywords(text)) / len(asked) if asked else 0.0


def has_literal(text: str, word: str) -> bool:
    return bool(re.search(rf"(?ai)(?<![\w:.]){re.escape(word)}(?![\w-])", text))


def left_out(question: str, used: str = "") -> list[str]:
    """The words of a question that could change its answer, and that `used` does not have in any form."""
    literals = [word for word in LITERAL.findall(question) if not has_literal(used, word)]
    question, known = LITERAL.sub(" ", question), keywords(used)
    typed = {meant: said[0] for phrase, meant in _phrases() if meant.isalpha() and (said := phrase.search(question))}
    missing = [typed.get(word, word).strip() for keyword, word in spellings(question).items() if keyword not in known]
    negations = [] if _NEGATION.search(used) else _NEGATION.findall(question)
    filler = _stored()["ignored_characters"] + used
    unknown = "".join(" " if letter in filler else letter for letter in _vocabulary()[2].sub(" ", question))
    return list(dict.fromkeys([*literals, *missing, *negations, *_CHINESE.findall(unknown)]))
