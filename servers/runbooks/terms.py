"""Text becomes index terms, and a question becomes the ideas that a document must cover.

English words are stemmed. `KubePodNotReady`, `ORDER_NOT_PAID` and `payment-api` count as their parts and as a whole.
Chinese, Japanese and Korean have no spaces, so they count as overlapping pairs of characters.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from zlib import adler32, crc32

from py_rust_stemmers import SnowballStemmer

from rootcall.files.bundled import bundled_yaml
from rootcall.schema.base import Model
from rootcall.schema.knowledge import DocumentKind

VOCABULARY = Path(__file__).with_name("vocabulary.yaml")
# A word of like meaning is weaker evidence than the word that was asked.
ALIKE = 0.7
# How much an everyday word counts beside any other.
EVERYDAY = 0.4
# Longer runs are keys, hashes and encoded data, which nobody searches by.
LONGEST_WORD = 100

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTERS = rf"[^\W_{_CJK}]+"
_TOKEN = re.compile(rf"([{_CJK}]+)|({_LETTERS}(?:[-_]{_LETTERS})*)")
_JOINT = re.compile(r"[-_]|(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_NEGATION = re.compile(r"\b(?:can ?not|\w+n['’]t)\b", re.IGNORECASE)
# Alert names, exception classes and error codes: whoever types one wants the documents that hold it.
_CODE = re.compile(r"(?:[A-Z]+[a-z0-9]+){3,}|[A-Z0-9]+(?:_[A-Z0-9]+)+|[A-Za-z]+[-_]?\d{3,}|E[A-Z]{6,}")
_NUMBERED = re.compile(r"[A-Za-z]+[-_]?(\d{3,})")
_QUANTITY = re.compile(r"\d{1,2}|\d+(?:ms|[smhd]|[kmgt]i?b?)")
_stem = SnowballStemmer("english").stem_word


class Vocabulary(Model):
    ignored: str
    everyday: str
    systems: str
    alike: list[str]
    routes: dict[DocumentKind, str]
    kinds: dict[DocumentKind, str]
    remedies: str


@dataclass(frozen=True)
class Idea:
    """One word of a question, with every term that can stand for it and how well."""

    terms: dict[str, float]
    share: float = 1.0  # below 1 for a part of a longer name, or one character of a word
    system: bool = False  # it names a product, such as a database


@dataclass(frozen=True)
class Query:
    text: str
    ideas: list[Idea]
    phrases: list[str]  # adjacent words and whole names: they lift a document that has them, and none needs them
    names: list[str]  # each word as `name_of` gives it
    codes: list[str]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary.model_validate(bundled_yaml(__package__, VOCABULARY.name))


@cache
def _ignored() -> frozenset[str]:
    return frozenset(vocabulary().ignored.split())


@cache
def _stems(listed: str) -> frozenset[str]:
    return frozenset(map(_stem, listed.split()))


@cache
def _alike() -> dict[str, set[str]]:
    related: dict[str, set[str]] = {}
    for line in vocabulary().alike:
        group = {" ".join(_stem(word) for word in entry.strip('" ').split()) for entry in line.split(",")}
        for term in group:
            related.setdefault(term, set()).update(group - {term})
    return related


@cache
def _known_cjk() -> re.Pattern[str]:
    words = [word for word in (*_ignored(), *_alike()) if not word.isascii()]
    return re.compile("(" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")")


def name_of(text: str) -> str:
    """The same for `KubePodNotReady`, `Kube Pod Not Ready` and `kube-pod-not-ready`."""
    return "=" + "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).lower()))


def spelled_out(text: str) -> str:
    """`KubePodNotReady` as `Kube Pod Not Ready`."""
    return _JOINT.sub(" ", text)


def key_of(term: str) -> int:
    """The same in every process, and with two checksums side by side, distinct for millions of terms."""
    encoded = term.encode()
    return crc32(encoded) << 31 ^ adler32(encoded)


@lru_cache(maxsize=2**16)
def _split(word: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The stems of a word's parts, and the further terms that it has as a compound."""
    parts = [part.lower() for part in _JOINT.split(word)] if len(word) <= LONGEST_WORD else []
    stems = tuple(_stem(part) for part in parts if part not in _ignored())
    if len(parts) < 2:
        return stems, (name_of(word),) if parts and _CODE.fullmatch(word) else ()
    return stems, (name_of(word), *(_stem(first + second) for first, second in pairwise(parts)))


def _tokens(text: str) -> list[tuple[str, str]]:
    return _TOKEN.findall(_NEGATION.sub("not", unicodedata.normalize("NFKC", text)))


def _pairs(run: str) -> list[str]:
    return [first + second for first, second in pairwise(run)] or [run]


def words_of(text: str) -> list[str]:
    """The stems and character pairs of a text, in order."""
    return [term for run, word in _tokens(text) for term in (_pairs(run) if run else _split(word)[0])]


def terms_of(text: str) -> list[str]:
    """Everything that a text can be found by, with repeats."""
    stems: list[str] = []
    others: list[str] = []
    for run, word in _tokens(text):
        if run:
            others += _pairs(run)
            others += (known for known in _known_cjk().findall(run) if len(known) != 2 and known != run)
        else:
            parts, compounds = _split(word)
            stems += parts
            others += compounds
    return [*stems, *map(" ".join, pairwise(stems)), *others]


def parse_query(text: str) -> Query:
    tokens = _tokens(text)
    words = [word for _, word in tokens if word]
    # A name of four parts says more than one word, but not four times as much.
    split = (_split(word)[0] for word in words if not _NUMBERED.fullmatch(word))
    stems = [(stem, len(parts) ** -0.5) for parts in split for stem in parts]
    ideas = [
        Idea(_meanings(stem), share * (EVERYDAY if _is_everyday(stem) else 1), stem in _stems(vocabulary().systems))
        for stem, share in stems
    ]
    for first, second in pairwise(range(len(stems))):
        phrase = f"{stems[first][0]} {stems[second][0]}"
        joined = {stems[first][0] + stems[second][0]: 1.0} | dict.fromkeys(_alike().get(phrase, ()), ALIKE)
        for index in (first, second):
            ideas[index] = replace(ideas[index], terms=joined | ideas[index].terms)
    # ERR-50999 is not half answered by a document on ERR-40172.
    ideas += (Idea({name_of(word): 1.0, code[1]: ALIKE}) for word in words if (code := _NUMBERED.fullmatch(word)))
    ideas += (idea for run, _ in tokens if run for idea in _cjk_ideas(run))
    phrases = [f"{first} {second}" for (first, _), (second, _) in pairwise(stems)]
    phrases += (term for word in words for term in _split(word)[1])
    return Query(
        text=text,
        ideas=list({tuple(sorted(idea.terms)): idea for idea in ideas}.values()),
        phrases=sorted(set(phrases)),
        names=[name_of(word) for word in (text, *(word for word in words if _split(word)[1]))],
        codes=[name_of(word) for word in words if len(word) <= LONGEST_WORD and _CODE.fullmatch(word)],
    )


def telling_words(text: str) -> dict[str, Idea]:
    """The words of a question that say what it is about, as typed. A code counts only as a whole."""
    words = {}
    for word in (word for _, word in _tokens(text) if word):
        stems = _split(word)[0]
        if stems and _CODE.fullmatch(word):
            words[word] = Idea({name_of(word): 1.0})
        elif len(stems) == 1 and not _is_everyday(stems[0]):
            words[word] = Idea(_meanings(stems[0]))
    return words


def _is_everyday(stem: str) -> bool:
    """Also a quantity such as `97` or `15m`, which differs from one incident to the next, unlike a code."""
    return stem in _stems(vocabulary().everyday) or _QUANTITY.fullmatch(stem) is not None


def _meanings(term: str) -> dict[str, float]:
    return dict.fromkeys(_alike().get(term, ()), ALIKE) | {term: 1.0}


def _cjk_ideas(run: str) -> Iterator[Idea]:
    """Known words are whole ideas. Elsewhere word breaks are unknown, so either of a character's pairs covers it."""
    position = 0
    for index, piece in enumerate(_known_cjk().split(run)):
        if index % 2 == 0:
            for at in range(position, position + len(piece)):
                yield Idea(dict.fromkeys(_pairs(run[max(at - 1, 0) : at + 2]), 1.0), 0.5 if len(piece) > 1 else 0.2)
        elif piece not in _ignored():
            yield Idea(_meanings(piece))
        position += len(piece)


def mentions(text: str, listed: str) -> bool:
    """Whether a text holds one of the vocabulary's comma-separated words or phrases."""
    entries = (entry.strip() for entry in listed.split(","))
    pattern = "|".join(rf"\b{re.escape(entry)}s?\b" if entry.isascii() else entry for entry in entries)
    return re.search(pattern, text.lower(), re.ASCII) is not None
