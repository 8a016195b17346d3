"""The index on disk, so that a restart reads only the files that changed. It is a cache: deleting it loses nothing."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path

import numpy as np

from rootcall.schema.base import Model
from rootcall.schema.errors import FileError
from rootcall.schema.knowledge import Passage
from rootcall.servers.runbooks.bases import Base, Stamp
from rootcall.servers.runbooks.document import POSTING, Document, Indexed, Key
from rootcall.servers.runbooks.frontmatter import FrontMatter
from rootcall.servers.runbooks.terms import VOCABULARY

# Raise it when reading or cutting documents changes; an index of another format is rebuilt.
INDEX_FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"rckb")
_TABLE = """CREATE TABLE IF NOT EXISTS documents
    (base TEXT, path TEXT, version TEXT, content TEXT, postings BLOB, vectors BLOB, PRIMARY KEY (base, path))"""


class _Content(Model):
    stamp: Stamp
    meta: FrontMatter
    heading: str | None
    sections: list[Passage]


class Store:
    def __init__(self, file: Path, model: str | None) -> None:
        self._file = file
        self._version = f"{INDEX_FORMAT} {sha256(VOCABULARY.read_bytes()).hexdigest()[:12]} {model}"

    def load(self, bases: Mapping[str, Base]) -> dict[Key, tuple[Stamp, Indexed]]:
        known = {}
        with self._open() as database:
            marks = ",".join("?" * len(bases))
            database.execute(
                f"DELETE FROM documents WHERE version != ? OR base NOT IN ({marks})", [self._version, *bases]
            )
            for base, path, _, stored, postings, vectors in database.execute("SELECT * FROM documents"):
                content = _Content.model_validate_json(stored)
                document = Document(bases[base], path, content.meta, content.heading, content.sections)
                embedded = None if vectors is None else np.frombuffer(vectors, np.float32)
                known[base, path] = (content.stamp, Indexed(document, np.frombuffer(postings, POSTING), embedded))
        return known

    def save(self, changed: Iterable[tuple[Stamp, Indexed]], gone: Iterable[Key]) -> None:
        with self._open() as database:
            database.executemany("DELETE FROM documents WHERE base = ? AND path = ?", gone)
            for stamp, entry in changed:
                document = entry.document
                content = _Content(
                    stamp=stamp, meta=document.meta, heading=document.heading, sections=document.sections
                )
                vectors = None if entry.vectors is None else entry.vectors.tobytes()
                row = (*document.key, self._version, content.model_dump_json(), entry.postings.tobytes(), vectors)
                database.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?)", row)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        hint = "Set runbooks.index to a file that Rootcall may create; deleting an old index loses nothing."
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            if not self._file.exists():
                self._file.touch(0o600)  # it holds the text of restricted documents
            with closing(sqlite3.connect(self._file, timeout=30)) as database, database:
                (owner,) = database.execute("PRAGMA application_id").fetchone()
                if owner != _APPLICATION_ID:
                    if database.execute("SELECT 1 FROM sqlite_master").fetchone():
                        raise FileError(self._file, "this is another program's database.", hint)
                    database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute("PRAGMA secure_delete = ON")
                database.execute(_TABLE)
                yield database
        except (sqlite3.Error, OSError) as error:
            raise FileError(self._file, f"the index cannot be used ({error}).", hint) from None
