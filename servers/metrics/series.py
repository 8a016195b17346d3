"""Selectors, time grids and series."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, Self

import numpy as np
import re2
from numpy.typing import NDArray

from rootcall.schema.errors import InputError
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.changepoint.series import Floats as Floats
from rootcall.servers.kit.quoting import literal, quoted

Labels = Mapping[str, str]
Key = tuple[tuple[str, str], ...]  # labels, in a form that can be hashed and sorted
Operator = Literal["=", "!=", "=~", "!~"]

NAME = "__name__"
STEPS = (1, 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400)
# Prometheus 2 counts a sample on a range's left edge and Prometheus 3 does not. Off the second, they agree.
_OFF_THE_SECOND = 0.001
_PLAIN_LABEL = re.compile(r"[a-zA-Z_][a-zA-Z0-9_]*")
_PLAIN_METRIC = re.compile(r"[a-zA-Z_:][a-zA-Z0-9_:]*")
_PLAIN_NAMES = re.compile(r"[\w:|-]*")
_KEYWORDS = frozenset({"inf", "nan", "bool", "on", "ignoring", "group_left", "group_right", "atan2"})


def label_text(name: str) -> str:
    return name if _PLAIN_LABEL.fullmatch(name) else quoted(name)


def duration_text(seconds: float) -> str:
    for unit, size in (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1)):
        if seconds and seconds % size == 0:
            return f"{int(seconds // size)}{unit}"
    return f"{round(seconds * 1000)}ms"


def compiled(pattern: str, shown: object, dot_matches_newline: bool = False) -> "re2._Regexp":
    options = re2.Options()
    options.log_errors, options.dot_nl = False, dot_matches_newline
    try:
        return re2.compile(pattern, options)
    except re2.error:
        raise InputError(f"{shown} is not a regular expression.", "Use RE2 syntax.") from None


def key_of(labels: Labels) -> Key:
    return tuple(sorted(labels.items()))


@dataclass(frozen=True)
class Matcher:
    label: str
    operator: Operator
    value: str

    def __str__(self) -> str:
        return f"{label_text(self.label)}{self.operator}{quoted(self.value)}"

    @cached_property
    def accepts(self) -> Callable[[str], bool]:
        """Whether a value of its label matches."""
        same = _regex_of(self) if "~" in self.operator else self.value.__eq__
        return (lambda value: not same(value)) if self.operator.startswith("!") else same


@lru_cache(maxsize=64)
def _regex_of(matcher: Matcher) -> Callable[[str], bool]:
    """A scan tries the same few patterns on the same names again and again, and each call into RE2 is slow."""
    if _PLAIN_NAMES.fullmatch(matcher.value):
        return frozenset(matcher.value.split("|")).__contains__
    regex = compiled(matcher.value, matcher, dot_matches_newline=True)
    return lru_cache(maxsize=4096)(lambda value: regex.fullmatch(value.encode()) is not None)


@dataclass(frozen=True)
class Selector:
    matchers: tuple[Matcher, ...] = ()

    @classmethod
    def named(cls, metric: str) -> Self:
        return cls((Matcher(NAME, "=", metric),))

    @classmethod
    def one_of(cls, metrics: Iterable[str]) -> Self:
        return cls((Matcher(NAME, "=~", "|".join(map(literal, metrics))),))

    @property
    def metric(self) -> str | None:
        return next(
            (matcher.value for matcher in self.matchers if (matcher.label, matcher.operator) == (NAME, "=")), None
        )

    def where(self, *matchers: Matcher) -> Self:
        return type(self)(tuple(dict.fromkeys((*self.matchers, *matchers))))

    def matches(self, labels: Labels) -> bool:
        return all(matcher.accepts(labels.get(matcher.label, "")) for matcher in self.matchers)

    def among(self, metrics: Iterable[str]) -> list[str]:
        """Those of these names that it matches."""
        for matcher in self.matchers:
            if matcher.label == NAME:
                metrics = filter(matcher.accepts, metrics)
        return list(metrics)

    @property
    def label_matchers(self) -> tuple[Matcher, ...]:
        return tuple(matcher for matcher in self.matchers if matcher.label != NAME)

    def __str__(self) -> str:
        name, rest = self.metric or "", self.label_matchers
        if _PLAIN_METRIC.fullmatch(name) and name.lower() not in _KEYWORDS and len(rest) == len(self.matchers) - 1:
            return name + (f"{{{','.join(map(str, rest))}}}" if rest else "")
        return f"{{{','.join(map(str, self.matchers))}}}"


def step_for(seconds: float) -> int:
    """The smallest round step that is at least this long."""
    return next((step for step in STEPS if step >= seconds), math.ceil(seconds))


@dataclass(frozen=True)
class Grid:
    """The evenly spaced moments at which a query is evaluated. The last is the end of the window."""

    end: float
    step: int
    size: int

    @classmethod
    def over(cls, window: Window, step: int) -> Self:
        size = int(window.length.total_seconds() // step) + 1
        return cls(math.floor(window.end.timestamp()) + _OFF_THE_SECOND, step, size)

    @property
    def start(self) -> float:
        return self.end - (self.size - 1) * self.step

    @cached_property
    def times(self) -> Floats:
        return self.start + np.arange(self.size, dtype=np.float64) * self.step

    @property
    def window(self) -> Window:
        return Window(start=moment_at(math.floor(self.start - self.step)), end=moment_at(math.floor(self.end)))

    def earlier(self, seconds: float) -> Self:
        return replace(self, end=self.end - seconds)


@dataclass(frozen=True)
class Series:
    """One value for each moment of a grid; NaN where there is none."""

    labels: Labels
    values: Floats

    @property
    def key(self) -> Key:
        return key_of(self.labels)

    @property
    def present(self) -> NDArray[np.intp]:
        """The moments at which it has a value."""
        return np.flatnonzero(np.isfinite(self.values))


@dataclass(frozen=True)
class Samples:
    """A series as it is stored, in order of time."""

    labels: Labels
    times: Floats
    values: Floats

    def within(self, window: Window) -> "Samples":
        first = np.searchsorted(self.times, window.start.timestamp(), "left")
        last = np.searchsorted(self.times, window.end.timestamp(), "right")
        return Samples(self.labels, self.times[first:last], self.values[first:last])
