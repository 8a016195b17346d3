"""A store searches raw text. A hit inside a secret is dropped, or a caller could spell it out a letter at a time."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from rootcall.servers.kit.toolset import Redact
from rootcall.servers.logs.line import Line
from rootcall.servers.logs.sampling import Sample

_BETWEEN_WORDS = re.compile(r"[\W_]+")


def visible_hits(lines: Sequence[Line], text: str | None, redact: Redact) -> list[Line]:
    """Of the lines that a store found for `text`, those that still match once redacted."""
    if not text:
        return list(lines)
    wanted = text.casefold()

    @cache
    def shown(key: str, value: str) -> str:
        return redacted_field(key, value, redact).casefold()

    def still_matches(line: Line) -> bool:
        own = (line.message, line.trace_id, line.span_id, line.service, line.namespace)
        placed = (line.instance, line.node, line.version)
        fields = [*(("", value) for value in (*own, *placed) if value), *(line.labels or {}).items()]
        if any(wanted in shown(key, value) for key, value in fields):
            return True
        if any(wanted in value.casefold() for _, value in fields):
            return False
        # The store matched words, whatever stands between them, or a field that the line does not keep.
        untouched = all(shown(key, value) == value.casefold() for key, value in fields)
        return untouched or any(_words(wanted) in _words(shown(key, value)) for key, value in fields)

    return list(filter(still_matches, lines))


def redacted_field(name: str, value: str, redact: Redact) -> str:
    """A value may be a secret only because of its field's name."""
    label = f"{name}=" if name else ""
    return redact(label + value).removeprefix(label)


def visible_sample(sample: Sample, text: str | None, redact: Redact) -> Sample:
    lines, errors = (visible_hits(part, text, redact) for part in (sample.lines, sample.errors))
    return replace(sample, lines=lines, errors=errors)


def _words(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", f" {text} ")
