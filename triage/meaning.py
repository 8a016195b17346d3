"""What a code means. One source may be out of date, so it takes two that do not disagree."""

import re
from dataclasses import dataclass, field

from rootcall.schema.triage import MeaningSource
from rootcall.triage.causes import Quote
from rootcall.triage.context import Entry
from rootcall.triage.mentions import token
from rootcall.triage.runtime import Runtime
from rootcall.triage.source import Code
from rootcall.triage.words import agree, topics

MAX_CHARS = 160
_IDENTIFIER = re.compile(r"\b(?:[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z][a-z\d]+(?:[A-Z][a-z\d]+)+)\b", re.ASCII)


@dataclass
class Meaning:
    name: str | None = None
    description: str | None = None
    sources: dict[MeaningSource, Quote] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)  # those that the source does not contradict
    outdated: list[Entry] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)  # all that the source and the documents call it

    @property
    def is_settled(self) -> bool:
        return len(self.sources) >= 2

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.name, self.description]))[:MAX_CHARS]


def meaning_of(code: str, entries: list[Entry], source: Code, runtime: Runtime) -> Meaning:
    meaning = Meaning(name=code if len(topics(code)) and not re.search(r"\d{3}", code) else None)
    definitions = [cited for cited in source.definitions if cited.item.name or cited.item.message or cited.item.comment]
    if definitions:
        items = [cited.item for cited in definitions]
        meaning.name = meaning.name or next(filter(None, (item.name for item in items)), None)
        said = [*(item.message for item in items), *(item.comment for item in items)]
        meaning.description = next(filter(None, said), None)
        meaning.texts += filter(None, said)
        meaning.sources["definition"] = Quote(definitions[0], definitions[0].item.text)
    for site in source.sites[:1]:
        use = site.use.item
        if use.message or (meaning.name and (use.conditions or site.lead)):
            is_the_only = len({site.use.item.message for site in source.sites}) == 1
            meaning.description = meaning.description or (use.message if is_the_only or not meaning.name else None)
            meaning.sources["use"] = site.quote
    meaning.texts += filter(None, [meaning.name, meaning.description])
    _add_documents(meaning, code, entries)
    known = topics(*meaning.texts)
    for other in runtime.quotes:
        said_there = topics(other.text)
        agrees = agree(known, said_there)
        if known and (agrees or (agrees is None and len(said_there) > 2)):
            meaning.sources["runtime"] = other
            break
    return meaning


def _add_documents(meaning: Meaning, code: str, entries: list[Entry]) -> None:
    coded = topics(*meaning.texts)
    # A post-mortem says what happened once. A table says what the code is.
    standing = [entry for entry in entries if entry.document.kind != "incident" and topics(entry.text)]
    for entry in sorted(standing, key=lambda entry: "|" not in entry.text):
        is_outdated = agree(coded, topics(entry.section.item.heading, entry.text)) is False and _defines(code, entry)
        (meaning.outdated if is_outdated else meaning.entries).append(entry)
    if meaning.entries:
        entry = meaning.entries[0]
        heading = entry.section.item.heading
        text = f"{heading.rpartition(' > ')[2]} {entry.text}" if token(code).search(heading) else entry.text
        name = _IDENTIFIER.search(text)
        meaning.name = meaning.name or (name[0] if name else None)
        defines = _defines(code, entry)
        if defines or not meaning.name:
            rest = token(name[0] if name else code).sub("", token(code).split(text, 1)[-1] if defines else text, 1)
            cells = filter(None, (cell.strip(" \n-*`:：") for cell in rest.split("|")))
            meaning.description = meaning.description or " ".join("; ".join(cells).split())
        meaning.texts += [text] if defines else []
        meaning.sources["documents"] = entry.quote


def _defines(code: str, entry: Entry) -> bool:
    """As a table's row, a list's item or a section does, and unlike prose that mentions it."""
    text = entry.text.lstrip(" -*+`")
    return "|" in text or text.startswith(code) or bool(token(code).search(entry.section.item.heading))
