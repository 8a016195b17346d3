"""A text line in a layout that no format describes: a time and a level, with threads and loggers around them."""

import re
from functools import cache

from rootcall.schema.dates import TIMESTAMP
from rootcall.servers.kit.loglines import SPELLINGS

# The time stands this early in a line, or it is part of what the line talks about.
_TIME_WITHIN = 120

_NAMES = sorted((name for names in SPELLINGS.values() for name in names), key=len, reverse=True)
_ANY_CASE = f"(?i:{'|'.join(_NAMES)})"
_CAPITALS = "|".join(name.upper() for name in _NAMES)
_GAP = r"(?:[ \t|,;]++(?:[-:]++ ++)?|(?<=[\])])|:(?! ))"
_BRACKETS = r"\[(?:[^\[\]]|\[[^\[\]]*+\]){0,200}+\]|\([^()]{0,120}+\)|<[^<> ]{1,80}+>"
# A thread, process, host or logger: bracketed, or a word with a digit or punctuation inside.
_FIELD = rf"(?:{_BRACKETS}|[A-Za-z]*+[\d._#@/$=-][^\s|,;\[\]]*+)"
_WORD = r"[A-Za-z]++(?:\[\d+\])?:?"
_LEVEL = (
    rf"(?:(?:[a-z][\w-]*+\.(?=[A-Z]+: ))?(?P<capitals>{_CAPITALS})(?![\w.=/-])"
    rf"|[\[<【(] *+(?:\w*+:)?(?P<bracketed>{_ANY_CASE}) *+[\]>】)]"
    rf"|(?<=[|\t]) *+(?P<column>{_ANY_CASE})(?= *+[|\t])"
    rf"|(?P<lower>(?!Error:){_ANY_CASE}(?= ?[:：]|  |\t| [-|\[])|info(?= )|debug(?= )|warn(?= )))"
)
# What follows the level stays in the message: a logger's name cannot be told from the name of a secret.
_AFTER_LEVEL = r"[ \t]*+(?:[:：|]|-++(?= ))?[ \t]*+"
_AFTER_TIME = rf"(?:{_GAP}{_FIELD}){{0,4}}?(?:{_GAP}{_WORD}(?:{_GAP}{_FIELD}){{0,3}}?)??(?:{_GAP}|: ++)?{_LEVEL}"

# Compiling these takes longer than reading a small log, and most logs need only the first.
_compiled = cache(re.compile)
_TIME_FIRST = (
    rf" {{0,2}}\[?(?P<time>{TIMESTAMP}|1\d{{9}}(?:\.\d{{3,9}}|\d{{3}})?(?=[\]\s]))\]?"
    rf"(?:{_AFTER_TIME}{_AFTER_LEVEL}|[ \t]*+(?:[-:|] ++)?)"
)
_LEVEL_FIRST = rf" {{0,2}}(?:(?:{_BRACKETS})[ \t]*+){{0,3}}?{_LEVEL}{_AFTER_LEVEL}"
_CLOCK = re.compile(r":\d\d:\d\d")
_TIME_LATER = (
    rf"(?P<before>(?:(?:{_FIELD}|{_LEVEL}:?|[|:-]++)[ \t|,]*+){{0,5}}?"
    rf"(?:(?!(?:{_CAPITALS})\b){_WORD}[ \t|]++(?=.{{0,12}}\d[-/ ]))??"
    rf"(?:{_FIELD}[ \t|]++){{0,2}}?)(?<![\w.])[\[(]?(?P<time>{TIMESTAMP})[\])]?"
)
_LEVEL_AFTER_TIME = f"{_AFTER_TIME}{_AFTER_LEVEL}"
_LEVEL_GROUPS = ("capitals", "bracketed", "column", "lower")


def read_prefix(line: str) -> tuple[str | None, str | None, int]:
    """The time and the level as written, and where the message starts. (None, None, 0) for a line with no prefix."""
    if found := _compiled(_TIME_FIRST).match(line):
        time, capitals, bracketed, column, lower = found.groups()
        return time, capitals or bracketed or column or lower, found.end()
    if _CLOCK.search(line, 0, _TIME_WITHIN) and (found := _compiled(_TIME_LATER).match(line, 0, _TIME_WITHIN + 40)):
        level = _level_in(found)
        if level is None and (rest := _compiled(_LEVEL_AFTER_TIME).match(line, found.end())):
            return found["time"], _level_in(rest), rest.end()
        rest = _compiled(_AFTER_LEVEL).match(line, found.end())
        return found["time"], level, rest.end() if rest else found.end()
    if found := _compiled(_LEVEL_FIRST).match(line):
        return None, _level_in(found), found.end()
    return None, None, 0


def _level_in(found: re.Match[str]) -> str | None:
    return next(filter(None, found.group(*_LEVEL_GROUPS)), None)
