"""Many patterns, tried in one pass. None matches inside a longer word: ENOTFOUND is not in FileNotFoundException."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

import re2

from rootcall.schema.pack import pattern_options

Meaning = TypeVar("Meaning")

# Room for the matcher's states. With less it stays correct, and gets slower.
_MATCHER_BYTES = 32 * 2**20


def whole_words(pattern: str) -> str:
    return rf"(?:^|\b|[\W_])(?P<_matched>{pattern})(?:$|\b|[\W_])"


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(whole_words(pattern), pattern_options())


def matcher_of(patterns: Iterable[str | bytes], options: re2.Options) -> Any:
    """Its `Match` gives the indexes of those that a text holds."""
    options.max_mem = _MATCHER_BYTES
    matcher = re2.Set.SearchSet(options)
    for pattern in patterns:
        matcher.Add(pattern)
    matcher.Compile()
    return matcher


class Match:
    def __init__(self, found: Any) -> None:
        self.groups: dict[str, str] = {name: value for name, value in found.groupdict().items() if value}
        self.start: int = found.start(1)


class PatternSet(Generic[Meaning]):
    def __init__(self, entries: Iterable[tuple[Iterable[str], Meaning]]) -> None:
        self._entries = [(pattern, meaning) for patterns, meaning in entries for pattern in patterns]

    @cached_property
    def _set(self) -> Any:
        """Of the bare patterns: RE2 then shares their beginnings, which makes its states several times smaller."""
        return matcher_of((pattern for pattern, _ in self._entries), pattern_options())

    def _found(self, text: str) -> Iterator[tuple[Meaning, Any]]:
        encoded = text.encode(errors="replace")
        for index in sorted((self._entries and self._set.Match(encoded)) or ()):
            pattern, meaning = self._entries[index]
            if found := _compiled(pattern).search(encoded.decode()):
                yield meaning, found

    def meanings(self, text: str) -> list[Meaning]:
        """In the order of the entries."""
        return [meaning for meaning, _ in self._found(text)]

    def matches(self, text: str) -> Iterator[tuple[Meaning, Match]]:
        return ((meaning, Match(found)) for meaning, found in self._found(text))
