"""A document as the index holds it, and who may read it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray

from rootcall.policy.call import Call
from rootcall.schema.knowledge import DocumentKind, Passage
from rootcall.servers.kit.roles import admits
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.runbooks.bases import Base
from rootcall.servers.runbooks.frontmatter import FrontMatter
from rootcall.servers.runbooks.terms import key_of, name_of, terms_of, vocabulary, words_of

# A long document is ranked part by part, so that words chapters apart do not add up to an answer.
# A typical runbook fits in one part.
PART_CHARS = 5000
# What a document is called says most about its subject, and its opening says more than the rest.
NAME_WEIGHT, OPENING_WEIGHT = 4, 2
OPENING_CHARS = 400
_UNPUBLISHED = ("draft", "candidate", "rejected")
_RETIRED = ("deprecated", "obsolete", "archived", "superseded")
_LINK = re.compile(r"https?://[^\s)>]+")

POSTING = np.dtype([("key", "<i8"), ("part", "<i4"), ("count", "<f2"), ("subject", "?"), ("of_title", "<f2")])

Key = tuple[str, str]  # a base's name, and a path within it


def _kind_of(labels: Iterable[str | None]) -> DocumentKind:
    """By the first label that names a kind."""
    kinds = vocabulary().kinds
    named = (kind for label in labels if label for kind in kinds if label.lower() in kinds[kind].split(", "))
    return next(named, "runbook")


class Document:
    def __init__(self, base: Base, path: str, meta: FrontMatter, heading: str | None, sections: list[Passage]) -> None:
        self.base, self.path, self.meta, self.heading, self.sections = base, path, meta, heading, sections
        self.key: Key = (base.name, path)
        self.id = f"{base.name}/{path}"
        self.stem = PurePosixPath(path.removesuffix(".gz")).stem
        self.title = (meta.title or heading or self.stem)[:200]
        # What a question can call it by.
        self.names = frozenset(name_of(name) for name in (self.title, heading, self.stem, *meta.alerts) if name)
        self.kind = _kind_of([meta.kind, base.kind, *reversed(PurePosixPath(path).parent.parts), base.name])
        self.published = meta.status.lower() not in _UNPUBLISHED and bool(sections or meta.playbook)

    def readable(self, call: Call) -> bool:
        """A document that names no namespace is about all of them; a case that names none came from unknown ones."""
        namespaces = self.meta.namespaces or ([""] if self.meta.case else [])
        return (
            admits(self.base.access, call)
            and admits(self.meta.access, call)
            and all(call.scope.services.permits(service) for service in self.meta.services)
            and all(call.scope.namespaces.permits(namespace) for namespace in namespaces)
        )

    def staleness(self, today: date, stale_after: timedelta) -> str | None:
        if self.meta.status.lower() in _RETIRED:
            return f"marked {self.meta.status.lower()}"
        if self.meta.review_by:
            return f"review was due on {self.meta.review_by}" if self.meta.review_by < today else None
        if self.meta.reviewed and today - self.meta.reviewed > stale_after:
            return f"last reviewed on {self.meta.reviewed}"
        return None

    def _spans(self) -> list[list[tuple[Passage, int, int]]]:
        parts: list[list[tuple[Passage, int, int]]] = [[]]
        size = 0
        for section in self.sections:
            for start, end in _cuts(section.text, PART_CHARS):
                if size + end - start > PART_CHARS:
                    parts.append([])
                    size = 0
                parts[-1].append((section, start, end))
                size += end - start
        return parts

    def parts(self) -> list[list[Passage]]:
        return [
            [Passage(heading=section.heading, text=section.text[start:end]) for section, start, end in part]
            for part in self._spans()
        ]

    def redacted_part(self, number: int, redact: Redact) -> list[Passage]:
        """A part to show. Its sections are redacted whole, because half a secret is no longer recognised as one."""
        shown = []
        for section, start, end in self._spans()[number]:
            text = redact(section.text)
            if end - start < len(section.text):
                scale = len(text) / len(section.text)  # placeholders shift the cut a little
                text = text[round(start * scale) : round(end * scale)]
            shown.append(Passage(heading=section.heading, text=text))
        return shown

    def postings(self) -> NDArray[np.void]:
        """How often each term stands in each part, and whether it is in a name, a heading or the opening."""
        meta = self.meta
        labels = (self.title, self.heading or "", self.stem, *meta.alerts, *meta.services, *meta.keywords)
        named = {term for label in labels for term in terms_of(label)}
        title_words = set(words_of(self.title))
        of_title = {term: 1 / max(len(title_words), 2) for term in terms_of(self.title)}
        arrays = []
        for number, part in enumerate(self.parts()):
            opening = [*(section.heading for section in part), *(section.text[:OPENING_CHARS] for section in part[:1])]
            leading = set(terms_of(_LINK.sub(" ", "\n".join(opening))))
            counts = Counter(terms_of(_LINK.sub(" ", "\n".join(section.text for section in part))))
            counts.update(dict.fromkeys(leading, OPENING_WEIGHT - 1))
            counts.update(dict.fromkeys(named, NAME_WEIGHT))
            subject = named | leading
            rows = np.zeros(len(counts), POSTING)
            rows["key"], rows["part"], rows["count"] = list(map(key_of, counts)), number, list(counts.values())
            rows["subject"] = [term in subject for term in counts]
            rows["of_title"] = [of_title.get(term, 0) for term in counts]
            arrays.append(rows)
        return np.concatenate(arrays)


@dataclass
class Indexed:
    document: Document
    postings: NDArray[np.void]
    vectors: NDArray[np.float32] | None = None  # made when a search by meaning first needs them


def pieces(text: str, size: int) -> Iterator[str]:
    """Runs of at most `size` characters, cut at a paragraph, line, sentence or word where one is near."""
    return (text[start:end].strip("\n") for start, end in _cuts(text, size))


def _cuts(text: str, size: int) -> Iterator[tuple[int, int]]:
    start = 0
    while len(text) - start > size:
        marks = (text.rfind(mark, start + size // 2, start + size) for mark in ("\n\n", "\n", "。", ". ", " "))
        end = next((mark + 1 for mark in marks if mark >= 0), start + size)
        yield start, end
        start = end
    yield start, len(text)
