"""Documents that contradict each other: one forbids what the other tells you to do, or they give different figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, product

from rootcall.schema.knowledge import Conflict
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.runbooks.document import Document
from rootcall.servers.runbooks.search import Found
from rootcall.servers.runbooks.terms import name_of, words_of

# Advice goes against a ban when it repeats this much of the ban's words, and is not mostly about something else.
BAN_REPEATED = 0.7
# Sentences that differ in a figure must be almost the same otherwise, since most figures describe different things.
SAME_BUT_FOR_FIGURES = 0.85
FEWEST_WORDS = 2
SENTENCE_CHARS = 300
MAX_CONFLICTS = 3

_SENTENCE = re.compile(r"(?<=[.!?;])\s+|[。！？；]|\n\s*\n|\n\s*(?:[-*+]|\d+[.)])\s+|^\s*(?:[-*+]|\d+[.)])\s+")
_CODE_BLOCK = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_FORBIDS = re.compile(
    r"\b(?:never|(?:must|should) ?n[o'’]t|avoid)\b|^\W*(?:please )?do ?n[o'’]t\b"
    r"|不要|禁止|严禁|切勿|不得|不应该?|不可以?",
    re.IGNORECASE,
)
# "Do not replay before checking" agrees with "replay after checking".
_CONDITIONAL = re.compile(r"\b(?:before|until|unless|without|if|when|while)\b|之前|除非|如果|未", re.IGNORECASE)
_FIGURE = re.compile(r"(?<![\w.-])\d+(?:\.\d+)?", re.ASCII)


@dataclass(frozen=True)
class _Statement:
    text: str
    words: frozenset[str]
    figures: tuple[str, ...]
    forbids: bool


def conflicts_among(found: Sequence[Found], redact: Redact) -> dict[str, list[Conflict]]:
    """By document id. Only what the caller's search found is compared, so no hidden document is ever named."""
    stated = [(one.document, list(_statements(one, redact))) for one in found]
    conflicts: dict[str, list[Conflict]] = {one.document.id: [] for one in found}
    for (one, ones), (other, others) in combinations(stated, 2):
        clash = _clash(ones, others, _same_subject(one, other)) if _overlap(one, other) else None
        if clash or _declares(one, other) or _declares(other, one):
            said, answered = clash or (None, None)
            conflicts[one.id].append(Conflict(id=other.id, title=other.title, this_says=said, other_says=answered))
            conflicts[other.id].append(Conflict(id=one.id, title=one.title, this_says=answered, other_says=said))
    return {id: listed[:MAX_CONFLICTS] for id, listed in conflicts.items()}


def _declares(one: Document, other: Document) -> bool:
    return any(name in (other.id, other.path) or name_of(name) in other.names for name in one.meta.conflicts_with)


def _overlap(one: Document, other: Document) -> bool:
    """Documents about different services cannot conflict, and neither can an incident report."""
    services, others = set(one.meta.services), set(other.meta.services)
    return "incident" not in (one.kind, other.kind) and (not services or not others or bool(services & others))


def _same_subject(one: Document, other: Document) -> bool:
    """Sibling alerts repeat a sentence with their own thresholds, which is no conflict."""
    if one.meta.alerts and other.meta.alerts:
        return bool(set(one.meta.alerts) & set(other.meta.alerts))
    return bool(set(one.meta.services) & set(other.meta.services)) or name_of(one.title) == name_of(other.title)


def _statements(found: Found, redact: Redact) -> Iterator[_Statement]:
    for section in found.document.redacted_part(found.part, redact):
        for sentence in _SENTENCE.split(_CODE_BLOCK.sub("\n\n", section.text)):
            words = frozenset(words_of(_FIGURE.sub(" ", _FORBIDS.sub(" ", sentence))))
            forbids = _FORBIDS.search(sentence) is not None
            hedged = _CONDITIONAL.search(sentence) if forbids else "not" in words
            if len(words) >= FEWEST_WORDS and len(sentence) <= SENTENCE_CHARS and not hedged:
                yield _Statement(" ".join(sentence.split()), words, tuple(_FIGURE.findall(sentence)), forbids)


def _clash(ones: Sequence[_Statement], others: Sequence[_Statement], same_subject: bool) -> tuple[str, str] | None:
    shared = {one.text for one in ones} & {statement.text for statement in others}
    ones, others = ([statement for statement in side if statement.text not in shared] for side in (ones, others))
    for one, other in product(ones, others):
        if _opposed(one, other) or _opposed(other, one) or (same_subject and _figures_differ(one, other)):
            return one.text, other.text
    return None


def _opposed(ban: _Statement, advice: _Statement) -> bool:
    if not ban.forbids or advice.forbids:
        return False
    return len(ban.words & advice.words) >= max(FEWEST_WORDS, BAN_REPEATED * len(ban.words), len(advice.words) / 3)


def _figures_differ(one: _Statement, other: _Statement) -> bool:
    if not one.figures or not other.figures or one.figures == other.figures:
        return False
    return len(one.words & other.words) >= SAME_BUT_FOR_FIGURES * len(one.words | other.words)
