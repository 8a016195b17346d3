"""rules.yaml and the user's additions, compiled."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

import re2

from rootcall.files.bundled import bundled_yaml
from rootcall.packs.patterns import matcher_of
from rootcall.policy.redaction.checks import CONTEXT_BYTES, Candidate, Check, Checks
from rootcall.policy.redaction.escapes import ESCAPE
from rootcall.policy.redaction.names import CERTAIN, SecretNames
from rootcall.schema.config.policy import RedactionSettings

# How far a word reaches: over a sentence that leads up to a value, or a few words that follow one.
_NEAR_BEFORE_BYTES, _NEAR_AFTER_BYTES = 100, 32
# What the first pass looks for, by index.
_ESCAPE, _STEM, _FIRST_RULE = range(3)


@dataclass(frozen=True)
class Rule:
    kind: str
    pattern: str
    checks: Sequence[Check] = ()
    near: str = ""  # a pattern that must match close to the value

    @property
    def is_named(self) -> bool:
        """Whether it finds only what stands beside a secret's name."""
        return "(?P<name" in self.pattern and bool(self.checks)

    @cached_property
    def _compiled(self) -> Any:
        return re2.compile(self.pattern.encode())

    @cached_property
    def _near(self) -> Any:
        return re2.compile(self.near.encode())

    @cached_property
    def _groups(self) -> tuple[int, ...]:
        """Each group that may hold the value, and last the whole match."""
        return (*(group for group in range(1, self._compiled.groups + 1) if group not in self._names), 0)

    @cached_property
    def _names(self) -> tuple[int, ...]:
        return tuple(self._compiled.groupindex.values()) if self.is_named else ()

    def spans(self, text: bytes, field: str) -> Iterator[tuple[int, int]]:
        """Where `text`, the value of `field`, holds something of this kind."""
        position = 0
        while position < len(text) and (match := self._compiled.search(text, position)):
            start, end = next(span for span in map(match.span, self._groups) if span[0] >= 0)
            before = text[max(0, start - CONTEXT_BYTES) : start].decode(errors="ignore") if start else f"{field}="
            value = text[start:end].decode(errors="ignore")
            after = text[end : end + CONTEXT_BYTES].decode(errors="ignore")
            name = next(filter(None, map(match.group, self._names)), b"").decode(errors="ignore")
            candidate = Candidate(before, value, after, name)
            if value and all(check(candidate) for check in self.checks) and self._is_near(text, start, end):
                yield start, end
            elif start > match.start():
                end = start  # what was taken for a value may hold the next name
            # RE2 has no look-ahead, so what a pattern matched after the value may be the start of the next match.
            position = max(end, match.start() + 1)

    def _is_near(self, text: bytes, start: int, end: int) -> bool:
        if not self.near:
            return True
        after = text[end : end + _NEAR_AFTER_BYTES].partition(b"\n")[0]
        return bool(self._near.search(text[max(0, start - _NEAR_BEFORE_BYTES) : end] + after))


class Rules:
    def __init__(self, settings: RedactionSettings, literals: frozenset[str], secrets_only: bool = False) -> None:
        data = bundled_yaml(__package__, "rules.yaml")
        names: dict[str, str] = data["names"]
        self.secret_names = SecretNames(settings.fields)
        self._names = {
            kind: re2.compile(f"(?i)(?:{name})$".encode()) for kind, name in names.items() if not secrets_only
        }
        self.checks = Checks(
            not_secret=frozenset(data["not_secret"]),
            types=frozenset(data["types"]),
            names=self.secret_names,
            begins_sentence=frozenset(data["begins_sentence"]),
            not_personal=re.compile(rf"(?i)(?:{data['not_personal']})(?: (?:is|was|of|to|at))?[\W是为]{{0,6}}$"),
            private_addresses=settings.ip_addresses == "all",
        )
        parts = names | data["parts"] | ({"first_octet": r"\d{1,3}"} if self.checks.private_addresses else {})
        self._rules = [
            *([Rule("secret", _any_of(literals))] if literals else []),
            *(Rule(kind, pattern) for kind, pattern in settings.patterns.items()),
            *(
                self._rule(rule, parts)
                for rule in data["rules"]
                if (rule["kind"] != "ip" or settings.ip_addresses != "none")
                and (rule["kind"] == "secret" or not secrets_only)
            ),
        ]
        # Few texts hold a name's stem, so the rules about names, which are the largest, wait for a second pass.
        self._named, self._others = (
            [place for place, rule in enumerate(self._rules) if rule.is_named == named] for named in (True, False)
        )
        sought: list[str | bytes] = [ESCAPE.pattern, self.secret_names.stems, *self._sought(self._others)]
        self._first_pass = matcher_of(sought, re2.Options())

    @cached_property
    def _second_pass(self) -> Any:
        return matcher_of(self._sought(self._named), re2.Options())

    def _sought(self, places: list[int]) -> list[str]:
        return [self._rules[place].near or self._rules[place].pattern for place in places]

    def _rule(self, rule: dict[str, str], parts: dict[str, str]) -> Rule:
        numbers = count()
        pattern, names = re.subn(
            "<<name>>", lambda _: rf"(?P<name{next(numbers)}>[\w.-]*{self.secret_names.stems}[\w.-]*)", rule["pattern"]
        )
        checks = ["named"] * bool(names) + ([rule["check"]] if "check" in rule else [])
        near = rule.get("near", "")
        return Rule(rule["kind"], _expand(pattern, parts), [getattr(self.checks, check) for check in checks], near)

    def matching(self, text: bytes) -> tuple[list[Rule], bool] | None:
        """The rules that match, and whether there are escapes. For most text this one pass finds neither."""
        if not (found := self._first_pass.Match(text)):
            return None
        places = [self._others[index - _FIRST_RULE] for index in found if index >= _FIRST_RULE]
        if _STEM in found:
            places += (self._named[index] for index in self._second_pass.Match(text) or ())
        escaped = _ESCAPE in found
        return ([self._rules[place] for place in sorted(places)], escaped) if places or escaped else None

    def kind_of_field(self, name: str) -> str | None:
        """`maybe` for a name that announces a secret only if the value looks like one."""
        if secrecy := self.secret_names.secrecy(name):
            return "secret" if secrecy in CERTAIN else "maybe"
        encoded = name.encode(errors="replace")
        return next((kind for kind, pattern in self._names.items() if pattern.search(encoded)), None)


def _expand(pattern: str, parts: dict[str, str]) -> str:
    return re.sub(r"<<(\w+)>>", lambda reference: _expand(parts[reference[1]], parts), pattern)


def _any_of(literals: frozenset[str]) -> str:
    # A password that is a plain word must not take a bite out of longer words.
    return "|".join(
        rf"\b{literal}\b" if re.fullmatch("[a-z]{,12}", literal) else re2.escape(literal)
        for literal in sorted(literals, key=lambda literal: (-len(literal), literal))
    )
