"""A log format, described as data. Packs, the logs server and `logs.formats` in the config all use this model."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from rootcall.schema.dates import TIMESTAMP
from rootcall.schema.settings import Settings, is_built_in

Level = Literal["trace", "debug", "info", "warn", "error", "fatal"]
Role = Literal[
    "time", "message", "level", "service", "program", "namespace", "instance", "node", "version", "trace_id",
    "span_id", "stack", "method", "path", "status", "upstream", "duration", "duration_s", "duration_ms", "duration_us",
    "duration_ns",
]  # fmt: skip

# What `%{NAME}` stands for in a pattern.
_FRAGMENTS = {
    "TIME": TIMESTAMP,
    "ISO": r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d{1,9})?+(?:Z| ?[-+]\d\d(?::?\d\d)?| [A-Z]{3,4}(?= ))?",
    "METHOD": "(?:GET|POST|PUT|DELETE|PATCH|HEAD|OPTIONS|CONNECT|TRACE)",
    "STATUS": r"[1-5]\d\d\b",
    "DURATION": r"\d[\d.]*+ ?(?:[nuµμm]?s|m[\d.]+s)\b",
}
_FRAGMENT = re.compile(r"%\{(\w+)(?::(\w+))?\}")
_GROUP_NAME = re.compile(r"(?<!\\)\(\?P<\w+>")


def expanded(pattern: str, capture: bool = True) -> str:
    """`%{TIME:time}` becomes the group `time` around the fragment TIME."""

    def fragment(found: re.Match[str]) -> str:
        if found[1] not in _FRAGMENTS:
            raise ValueError(f"%{{{found[1]}}} is not known. Use one of {', '.join(_FRAGMENTS)}")
        return f"(?P<{found[2]}>{_FRAGMENTS[found[1]]})" if found[2] else f"(?:{_FRAGMENTS[found[1]]})"

    whole = _FRAGMENT.sub(fragment, pattern)
    return whole if capture else _GROUP_NAME.sub("(?:", whole)


def _regular_expression(pattern: str, info: ValidationInfo) -> str:
    if is_built_in(info):
        return pattern
    # Fragments are left out here: they are known to compile, and are slow to.
    expanded(pattern)
    own = _FRAGMENT.sub(lambda found: f"(?P<{found[2]}>x)" if found[2] else "(?:x)", pattern)
    if re.search(r"\(\?P=|\(\?\(|(?<!\\)\\[1-9]|^\(\?[a-zA-Z]+\)", own):
        raise ValueError("back references and global flags are not supported. For any letter case, write (?i:...)")
    try:
        re.compile(own)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"not a regular expression: {error}. Name a group like (?P<level>\\w+)") from None
    return pattern


Pattern = Annotated[str, Field(min_length=1), AfterValidator(_regular_expression)]


class LogFormat(Settings):
    name: str
    # For text. Matched at the start of a line. A group named after a role fills it.
    # The message starts where the group `message` does, or else where the match ends.
    pattern: Pattern | None = None
    keys: tuple[str, ...] = ()  # for JSON and logfmt: a record that has all of these is of this format
    fields: dict[Role, str] = Field(default_factory=dict)  # with `keys`: the key that fills each role
    wrapper: bool = False  # the message is a line of another format
    transport: bool = False  # a wrapper that is no part of what was logged, so it is not shown
    continues: bool = False  # the line belongs to the record before it
    multiline: bool = False  # the lines that follow belong to this record, until one has a time of its own
    levels: dict[str, Level] = Field(default_factory=dict)  # for spellings of its own
    level: Level | None = None  # of a line that states none
    errors: Pattern | None = None  # a message in which this is found is an error, whatever level it states
    time_format: str | None = None  # as for strptime, where the time is in no usual spelling
    examples: tuple[str, ...] = ()  # lines that `pattern` must match

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.pattern is None) == (not self.keys):
            raise ValueError("give either pattern, for text, or keys, for JSON and logfmt")
        if self.fields and not self.keys:
            raise ValueError("fields goes with keys. In a pattern, name the groups instead")
        for number, example in enumerate(self.examples, 1):
            if self.pattern and not re.match(expanded(self.pattern), example):
                raise ValueError(f"pattern does not match the start of example {number}")
        return self
