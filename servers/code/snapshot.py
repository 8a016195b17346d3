"""A repository as it stood at one commit. There is no index to go stale: text is scanned, and parsed where it hits."""

import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from datetime import datetime
from itertools import islice, takewhile
from typing import Generic, TypeVar

from cachetools import LRUCache

from rootcall.policy.call import Call
from rootcall.schema.errors import NotFoundError, TooLargeError
from rootcall.servers.code.backends.base import Entry
from rootcall.servers.code.backends.git import Git
from rootcall.servers.code.limits import MAX_FILE_BYTES, MAX_FILES, MAX_REPOSITORY_BYTES, Deadline
from rootcall.servers.code.parsing import grammar_of
from rootcall.servers.code.repositories import Repo
from rootcall.servers.code.source import File, Text, as_utf8, is_test, without_secret_objects
from rootcall.servers.code.syntax import Parsed

Value = TypeVar("Value")

# How much source is kept with its redacted lines and syntax trees.
_ANALYSED_BYTES = 4 * 2**20
_NARROW = "Set its folder or exclude in rootcall.yaml."


class _Cache(Generic[Value]):
    def __init__(self, most: int, size: Callable[[Value], int]) -> None:
        self._values: LRUCache[Hashable, Value] = LRUCache(most, size)
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: Hashable, value: Value) -> Value:
        with self._lock:
            self._values[key] = value
        return value


class Memory:
    """Kept between calls, by content, so revisions share the files that did not change."""

    def __init__(self) -> None:
        self.listings: _Cache[list[Entry]] = _Cache(MAX_FILES, len)
        self.contents: _Cache[bytes] = _Cache(MAX_REPOSITORY_BYTES, lambda content: len(content) + 200)
        self.texts: _Cache[Text] = _Cache(_ANALYSED_BYTES, lambda text: len(text.content) + 200)


class Snapshot:
    def __init__(
        self, repo: Repo, call: Call, deadline: Deadline, memory: Memory, revision: str | None, at: datetime | None
    ) -> None:
        self.repo, self.call, self.deadline, self.memory = repo, call, deadline, memory
        self.commit: str | None = None
        self.warnings: list[str] = []
        self.cut = False  # a search stopped at a limit
        self._entries: list[Entry] | None = None
        self._contents: list[bytes] | None = None
        if isinstance(repo.store, Git):
            self.commit = repo.store.commit((revision or repo.settings.revision).strip(), at, deadline)
        elif revision:
            raise NotFoundError(f"{repo.name} is a plain folder, with no revisions.", "Leave revision out.")
        elif at:
            self.warnings.append(f"{repo.name} has no history, so it was read as it is now.")

    @property
    def entries(self) -> list[Entry]:
        """Tests last, so that a search which stops early has seen the rest."""
        if self._entries is None:
            self._entries = self.memory.listings.get((self.repo, self.commit)) or self._list()
        return self._entries

    def _list(self) -> list[Entry]:
        entries = list(islice(self.repo.store.entries(self.commit, self.repo.wants, self.deadline), MAX_FILES + 1))
        if len(entries) > MAX_FILES:
            raise TooLargeError(f"{self.repo.name} has more than {MAX_FILES:,} files.", _NARROW)
        entries.sort(key=lambda entry: (is_test(entry.path), entry.path))
        return self.memory.listings.put((self.repo, self.commit), entries) if self.commit else entries

    def contents(self) -> list[bytes]:
        if self._contents is None:
            if sum(entry.size for entry in self.entries if entry.size <= MAX_FILE_BYTES) > MAX_REPOSITORY_BYTES:
                raise TooLargeError(f"{self.repo.name} is over {MAX_REPOSITORY_BYTES >> 20} MiB.", _NARROW)
            if large := [entry.path for entry in self.entries if entry.size > MAX_FILE_BYTES]:
                self.warnings.append(f"{len(large)} file(s) over 1 MiB were not searched, such as {large[0]}.")
            self._contents = self._read(self.entries)
        return self._contents

    def _read(self, entries: Sequence[Entry]) -> list[bytes]:
        known = {one.id: b"" if one.size > MAX_FILE_BYTES else self.memory.contents.get(one.id) for one in entries}
        missing = [entry for entry in entries if known[entry.id] is None]
        for entry, content in zip(missing, self.repo.store.read(missing, self.deadline), strict=True):
            known[entry.id] = self.memory.contents.put(entry.id, as_utf8(content))
        return [known[entry.id] or b"" for entry in entries]

    def files(self, wanted: Callable[[str, bytes], object]) -> Iterator[File]:
        """Those whose path and unredacted content are wanted. What is shown of them must be checked again."""
        for entry, content in zip(self.entries, self.contents(), strict=True):
            self.deadline.check()
            if content and wanted(entry.path, content):
                yield self._file(entry, content)

    def parsed(self, wanted: Callable[[str, bytes], object]) -> Iterator[tuple[File, Parsed]]:
        """The same, of the files in a language that is parsed."""
        for file in self.files(lambda path, content: grammar_of(path) and wanted(path, content)):
            assert isinstance(file.text, Parsed)
            yield file, file.text

    def open(self, entry: Entry) -> File:
        if entry.size > MAX_FILE_BYTES:
            raise TooLargeError(f"{entry.path} is over 1 MiB.", "Open it in the repository itself.")
        return self._file(entry, *self._read([entry]))

    def _file(self, entry: Entry, content: bytes) -> File:
        grammar, suffix = grammar_of(entry.path), entry.path.rpartition(".")[2]
        text = self.memory.texts.get((entry.id, suffix))
        if text is None:
            content = without_secret_objects(content) if suffix in ("yaml", "yml") else content
            text = Parsed(content, self.call.redact, grammar) if grammar else Text(content, self.call.redact)
            self.memory.texts.put((entry.id, suffix), text)
        return File(self.repo.name, self.commit and self.commit[:12], entry.path, text)

    def closest(self, path: str) -> list[tuple[int, Entry]]:
        """The files whose path ends like this one, with how well. A stack frame's begins wherever the program ran."""
        asked = [part for part in path.strip().replace("\\", "/").split("/") if part not in ("", ".")][::-1] or [""]

        def fit(entry: Entry) -> int:
            parts = entry.path.split("/")[::-1]
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(parts, asked, strict=False))))
            return 2 * shared + (parts == asked)

        return [(fit(entry), entry) for entry in self.entries if entry.path.rpartition("/")[2] == asked[0]]

    def first(self, found: Iterator[Value], most: int) -> list[Value]:
        taken = list(islice(found, most + 1))
        self.cut |= len(taken) > most
        return taken[:most]
