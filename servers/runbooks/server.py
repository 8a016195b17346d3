"""The runbooks server's tools."""

import asyncio
import math
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.config.root import Config
from rootcall.schema.errors import NotFoundError, RootcallError
from rootcall.schema.knowledge import Described, DocumentKind, Fetched, Hit, Hits, Passage
from rootcall.schema.playbook import Playbook, Playbooks
from rootcall.schema.window import Window
from rootcall.servers.kit.roles import admits
from rootcall.servers.kit.sources import Sources, status_of
from rootcall.servers.kit.toolset import Check, RedactJson, Toolset
from rootcall.servers.runbooks.bases import SHIPPED, Base, bases_of
from rootcall.servers.runbooks.conflicts import conflicts_among
from rootcall.servers.runbooks.document import Document, pieces
from rootcall.servers.runbooks.export import export
from rootcall.servers.runbooks.index import Flags
from rootcall.servers.runbooks.library import Library, Shelf
from rootcall.servers.runbooks.search import Found, passages_of, search
from rootcall.servers.runbooks.semantic import Models
from rootcall.servers.runbooks.store import Store
from rootcall.servers.runbooks.terms import Query, parse_query, telling_words

# Small enough for the smallest page that policy allows.
SECTION_CHARS = 2000
# A conflict with a document just past the caller's limit still matters.
COMPARED = 5
# Enough of a question's unmatched words to show what is missing.
MAX_NAMED = 5


class Runbooks:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._settings = config.runbooks
        self._models = Models(self._settings.embeddings) if self._settings.embeddings else None
        self._shipped = Library({SHIPPED.name: SHIPPED})

    @cached_property
    def _bases(self) -> dict[str, Base]:
        return bases_of(self._config)

    @cached_property
    def _library(self) -> Library:
        model = str(self._settings.embeddings.model) if self._settings.embeddings else None
        return Library(self._bases, Store(self._settings.index, model) if self._settings.index else None)

    def _select(self, call: Call, source: str | None) -> dict[str, Base]:
        open_to_caller = {name: base for name, base in self._bases.items() if admits(base.access, call)}
        return Sources("runbooks", open_to_caller).select(source)

    def _stale(self, call: Call, document: Document) -> str | None:
        return document.staleness(call.now.date(), self._settings.stale_after)

    def _describe(self, call: Call, document: Document) -> Described:
        return Described(
            id=document.id,
            title=document.title,
            path=document.path,
            kind=document.kind,
            services=document.meta.services,
            owner=", ".join(document.meta.owners) or None,
            reviewed=document.meta.reviewed,
            stale=self._stale(call, document),
            case=document.meta.case,
        )

    def _readable(self, call: Call) -> list[Document]:
        """The caller's own documents, then the shipped playbooks that none of theirs replaces."""
        own = [document for document in self._library.current().documents if document.readable(call)]
        replaced = {document.stem for document in own if document.meta.playbook}
        return [*own, *(document for document in self._shipped.current().documents if document.stem not in replaced)]

    def search_runbooks(
        self,
        call: Call,
        query: Annotated[str, Field(max_length=2000)],
        kind: DocumentKind | None = None,
        source: str | None = None,
        limit: Annotated[int, Field(ge=1, le=20)] = 5,
    ) -> Answer[Hits]:
        """Search runbooks, architecture notes, past incidents, rules and glossaries by question, alert name or
        error code. No hits means that nothing supports an answer. Documents never show live state."""
        bases = self._select(call, source)
        shelf = self._library.current()
        wanted = [
            document.base.name in bases and kind in (None, document.kind) and document.readable(call)
            for document in shelf.documents
        ]
        readable = np.array(wanted, bool)
        warnings = shelf.warnings(call)
        parsed = parse_query(query)
        found, shortfall = self._search(call, shelf, parsed, readable)
        warnings += [f"Searched by words only. {shortfall}"] if shortfall else []
        conflicts = conflicts_among(found[: max(limit, COMPARED)], call.redact)
        hits = [
            Hit(
                **dict(self._describe(call, hit.document)),
                score=hit.score,
                passages=passages_of(hit, parsed, call.redact),
                conflicts=conflicts[hit.document.id],
            )
            for hit in found[:limit]
        ]
        unknown = [word for word, idea in telling_words(query).items() if not shelf.index.mentions(idea, readable)]
        if hits:
            summary = f"{len(hits)} document(s) match; the best is {hits[0].title}."
            named = ", ".join(unknown[:MAX_NAMED])
            advice = [f"No document mentions {named}, so these may be about something else."] if named else []
        else:
            summary = "No document answers this."
            advice = ["Try the alert's name, an error code, or other words for the symptom."]
        status = status_of(hits, shortfall)
        return Answer(summary, Hits(hits=hits), ",".join(bases), status, query=query, warnings=[*advice, *warnings])

    def _search(self, call: Call, shelf: Shelf, query: Query, readable: Flags) -> tuple[list[Found], str | None]:
        """With why the models were not used, if they were not: words alone still serve in an outage."""

        def using(models: Models | None) -> list[Found]:
            return search(shelf, query, readable, lambda document: bool(self._stale(call, document)), models)

        patience = self._config.policy.limits.call_timeout.total_seconds() / 2
        try:
            if not self._models or self._library.embed(compress(shelf.entries, readable), self._models, patience):
                return using(self._models), None
        except RootcallError as error:
            return using(None), f"{error.message} {error.hint}"
        return using(None), "Embedding is under way. Set runbooks.index, and `rootcall doctor` finishes it."

    def fetch_runbook(self, call: Call, id: str) -> Answer[Fetched]:
        """Read a whole document or playbook by its id."""
        document = next((document for document in self._readable(call) if id in (document.id, document.path)), None)
        if document is None:
            self._select(call, None)
            raise NotFoundError(f"No document has the id {id}.", "Use an id from search_runbooks or list_playbooks.")
        sections = [
            Passage(heading=section.heading, text=text)
            for section in document.sections
            for text in pieces(call.redact(section.text), SECTION_CHARS)
        ]
        procedure = dict(document.meta.playbook or {})
        fetched = Fetched(document=self._describe(call, document), sections=sections, **procedure)
        return Answer(f"{document.title}.", fetched, document.base.name)

    def list_playbooks(self, call: Call) -> Answer[Playbooks]:
        """List playbooks and when each applies. fetch_runbook gives its checks, guardrails and verification."""
        playbooks = [
            Playbook(
                id=document.id,
                title=document.title,
                shipped=document.base is SHIPPED,
                services=document.meta.services,
                stale=self._stale(call, document),
                when=document.meta.playbook.when,
            )
            for document in self._readable(call)
            if document.meta.playbook
        ]
        warnings = self._library.current().warnings(call)
        return Answer(f"{len(playbooks)} playbook(s).", Playbooks(playbooks=playbooks), SHIPPED.name, warnings=warnings)

    def doctor(self, call: Call) -> list[Check]:
        """For the operator, who is told of every file."""
        shelf = self._library.current()
        checks = []
        for name, base in self._bases.items():
            documents = [document for document in shelf.documents if document.base is base]
            stale = sum(bool(self._stale(call, document)) for document in documents)
            message = f"{len(documents)} document(s), {stale} stale."
            if documents or base.optional:
                checks.append(Check(name, "documents", "ok", message))
            else:
                hint = "Name a folder of Markdown, text, PDF or Word."
                checks.append(Check(name, "documents", "failed", message, hint))
        checks += (Check(file.base.name, "file", "warning", file.message, file.hint) for file in shelf.unreadable)
        if self._models:
            try:
                self._library.embed(shelf.entries, self._models, math.inf)
                self._models.rerank("check", ["check"])
                checks.append(Check("embeddings", "model", "ok", "Every document is embedded."))
            except RootcallError as error:
                checks.append(Check("embeddings", "model", "failed", error.message, error.hint))
        return checks

    async def record(self, call: Call, window: Window, folder: Path, redact: RedactJson) -> Sequence[str]:
        documents = (await asyncio.to_thread(self._library.current)).documents
        return export([document for document in documents if document.readable(call)], folder / "runbooks", redact)


def build(config: Config) -> Toolset:
    runbooks = Runbooks(config)
    return Toolset(
        name="runbooks",
        instructions="Runbooks: search_runbooks, then fetch_runbook. Cite what you use; say when it is stale.",
        tools=[Tool(runbooks.search_runbooks), Tool(runbooks.fetch_runbook), Tool(runbooks.list_playbooks)],
        doctor=lambda call: asyncio.to_thread(runbooks.doctor, call),
        record=runbooks.record,
    )
