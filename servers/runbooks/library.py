"""The documents of every base, kept in step with their files."""

import threading
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from rootcall.policy.call import Call
from rootcall.schema.errors import FileError
from rootcall.servers.kit.roles import admits
from rootcall.servers.runbooks.bases import Base, Stamp, files_of
from rootcall.servers.runbooks.document import Document, Indexed, Key
from rootcall.servers.runbooks.formats import may_be_restricted, read_file
from rootcall.servers.runbooks.index import TextIndex
from rootcall.servers.runbooks.semantic import Models, summaries_of
from rootcall.servers.runbooks.store import Store


@dataclass(frozen=True)
class Unreadable:
    base: Base
    message: str
    hint: str
    restricted: bool  # it may be meant for a few, so only the operator learns its name


class Shelf:
    """The library at one moment."""

    def __init__(self, entries: list[Indexed], unreadable: list[Unreadable]) -> None:
        self.entries, self.unreadable = entries, unreadable
        self.documents = [entry.document for entry in entries]

    @cached_property
    def index(self) -> TextIndex:
        return TextIndex([entry.postings for entry in self.entries])

    def warnings(self, call: Call) -> list[str]:
        skipped = [file for file in self.unreadable if not file.restricted and admits(file.base.access, call)]
        return [f"Skipped {unreadable.message} {unreadable.hint}" for unreadable in skipped]


class Library:
    def __init__(self, bases: Mapping[str, Base], store: Store | None = None) -> None:
        self._bases = bases
        self._store = store
        self._lock = threading.Lock()
        self._known: dict[Key, tuple[Stamp, Indexed | Unreadable]] = {}
        self._missing: list[Unreadable] = []
        self._shelf: Shelf | None = None

    def current(self) -> Shelf:
        """Looks at every file's stamp on every call, so that a tightened `access` holds from the next one."""
        with self._lock:
            if self._shelf is None and self._store:
                self._known = dict(self._store.load(self._bases))
            stamps, missing = self._stamps()
            changed = [key for key, stamp in stamps.items() if key not in self._known or self._known[key][0] != stamp]
            gone = [key for key in self._known if key not in stamps]
            if self._shelf is None or changed or gone or missing != self._missing:
                for key in gone:
                    del self._known[key]
                for name, path in changed:
                    self._known[name, path] = (stamps[name, path], _read(self._bases[name], path))
                held = [self._known[key][1] for key in sorted(stamps)]
                self._missing = missing
                self._shelf = Shelf(
                    [indexed for indexed in held if isinstance(indexed, Indexed) and indexed.document.published],
                    [*missing, *(unreadable for unreadable in held if isinstance(unreadable, Unreadable))],
                )
                self._save([key for key in (*changed, *gone) if _storable(key)])
            return self._shelf

    def embed(self, entries: Iterable[Indexed], models: Models, seconds: float) -> bool:
        """Give vectors to the entries that have none, for at most so long. True when all have them."""
        with self._lock:
            deadline = time.monotonic() + seconds
            waiting = [entry for entry in entries if entry.vectors is None]
            for entry in waiting:
                entry.vectors = models.embed([text for part in summaries_of(entry.document) for text in part]).ravel()
                if time.monotonic() > deadline:
                    break
            self._save([entry.document.key for entry in waiting if entry.vectors is not None])
            return all(entry.vectors is not None for entry in waiting)

    def _save(self, keys: list[Key]) -> None:
        if self._store and keys:
            held = (self._known[key] for key in keys if key in self._known)
            self._store.save(((stamp, entry) for stamp, entry in held if isinstance(entry, Indexed)), gone=keys)

    def _stamps(self) -> tuple[dict[Key, Stamp], list[Unreadable]]:
        stamps: dict[Key, Stamp] = {}
        missing = []
        for base in self._bases.values():
            try:
                stamps |= {(base.name, path): stamp for path, stamp in files_of(base)}
            except FileError as error:
                missing.append(Unreadable(base, error.message, error.hint, restricted=False))
        return stamps, missing


def _storable(key: Key) -> bool:
    return key[1].encode(errors="replace").decode() == key[1]


def _read(base: Base, path: str) -> Indexed | Unreadable:
    file = base.folder / path
    if not _storable((base.name, path)):
        return Unreadable(base, f"{base.name}/{path!a}: the name is not UTF-8.", "Rename it.", restricted=True)
    try:
        document = Document(base, path, *read_file(file))
    except FileError as error:
        message = error.message.replace(str(file), f"{base.name}/{path}", 1)
        return Unreadable(base, message, error.hint, may_be_restricted(file))
    return Indexed(document, document.postings())
