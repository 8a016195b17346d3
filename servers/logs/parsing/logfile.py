"""One log file, or the part of it that a window needs, as lines."""

import re
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import tzinfo
from itertools import islice
from pathlib import Path

import orjson

from rootcall.files.text import is_gzipped, read_text, start_of, suffix_of, text_lines
from rootcall.schema.errors import SKIPPED_FILE, FileError
from rootcall.schema.window import Window
from rootcall.servers.kit.backends import MALFORMED
from rootcall.servers.kit.loglines import is_error
from rootcall.servers.kit.recording import Skipped
from rootcall.servers.logs.line import UNKNOWN_SERVICE, Line
from rootcall.servers.logs.parsing.clock import Clock
from rootcall.servers.logs.parsing.exports import records_in, rows_in
from rootcall.servers.logs.parsing.fields import Document
from rootcall.servers.logs.parsing.multiline import whole_records
from rootcall.servers.logs.parsing.paths import Origin
from rootcall.servers.logs.parsing.reader import Reader

# Lines outside the window are passed over this many at a time, by the time of the first.
_CHUNK_LINES = 2000
# The lines tried for a time: more than a stack trace has.
_PROBED_LINES = 300
# The search for a window's start ends this near to it.
_NEAR_BYTES = 2**18
# Programs that share a file write their lines up to this far out of order.
_DISORDER_S = 60
_WHOLE_JSON = re.compile(r'\s*(?:(?:\[\s*)+(?:\{\s*"|\]\s*$)|\{\s*\n\s*")')
_ENVELOPE = re.compile(r'\{\s*"(?:resourceLogs|took|hits|status|data|events|results|logs|records|stream|messageType)"')
_TIME_HINT = "Each record needs a time, such as 2026-03-01T10:00:00Z. Describe another spelling under logs.formats."
_FIELD_HINT = "Each record needs a time. If its field has an unusual name, set logs.recording_fields.time."


@dataclass
class Allowance:
    """What reading may still take. Another thread ends it by setting `stopped`."""

    lines: int
    characters: int
    deadline: float  # by time.monotonic
    stopped: threading.Event = field(default_factory=threading.Event)

    @property
    def spent(self) -> bool:
        return self.lines <= 0 or self.characters <= 0 or self.stopped.is_set() or time.monotonic() > self.deadline


@dataclass(frozen=True)
class Contents:
    lines: list[Line]  # in the order of writing
    gaps: list[str]
    zone_assumed: bool = False


@dataclass(frozen=True)
class LogFile:
    path: Path
    name: str  # as it is shown: without the folders of the machine that Rootcall runs on
    origin: Origin
    zone: tzinfo
    around: Window  # the incident, or when the file was last written; gives a year or a date to times without one
    reader: Reader

    def read(self, window: Window | None, allowance: Allowance) -> Contents:
        """With no window, all of it. A file that cannot be used gives no lines, and says why."""
        clock, skipped = Clock(self.zone, self.around), Skipped()
        try:
            lines = list(self._lines(window, clock, skipped, allowance))
            skipped.refuse_if_all(self.path, len(lines), _FIELD_HINT)
        except FileError as error:
            return Contents([], [f"{SKIPPED_FILE} {error.message.replace(str(self.path), self.name)} {error.hint}"])
        gaps = skipped.warnings()
        if allowance.spent:
            gaps.append(f"{self.name} was read only in part: there are too many lines. Shorten the window.")
        if doubt := clock.doubt() or (clock.problem and f"{clock.problem}. {_TIME_HINT}"):
            gaps.append(f"{self.name}: {doubt}")
        if lines and clock.last is None and clock.problem:
            return Contents([], gaps)
        if clock.first is not None and clock.last is not None and clock.first > clock.last + 1:
            lines.sort(key=lambda line: line.time)  # an export, newest first
        first = clock.first if clock.first is not None else self.around.end.timestamp()
        for line in lines:
            line.time = line.time or first
        lines = list(whole_records(lines))
        _share_technology(lines)
        if clock.last is None and any(is_error(line.level) for line in lines):
            gaps.append(f"{self.name} has no times, so its lines are taken to be from the window's end. {_TIME_HINT}")
        return Contents(lines, gaps, clock.zone_assumed)

    def _lines(self, window: Window | None, clock: Clock, skipped: Skipped, allowance: Allowance) -> Iterator[Line]:
        if (start := start_of(self.path)) is None:
            raise FileError(self.path, "this is not text.", "Export it as text or JSON, or move it out of the folder.")
        lines: Iterable[Line | None]
        if suffix_of(self.path) in (".csv", ".tsv"):
            lines = (self._document(row, number, clock, skipped) for number, row in rows_in(self.path))
        elif _WHOLE_JSON.match(start):
            lines = (self._document(record, 1, clock, skipped) for record in self._whole_json())
        else:
            lines = self._text(self._numbered(window, allowance), clock, skipped)
        for line in filter(None, lines):
            allowance.lines -= 1
            allowance.characters -= len(line.message)
            yield line
            if allowance.spent:
                return

    def _whole_json(self) -> list[Document]:
        try:
            return list(records_in(orjson.loads(read_text(self.path))))
        except orjson.JSONDecodeError as error:
            raise FileError(self.path, f"not valid JSON ({error.msg}).", "Export it again.", error.lineno) from None
        except MALFORMED:
            raise FileError(self.path, "its records are malformed.", "Export it again.") from None

    def _document(self, document: Document | None, number: int, clock: Clock, skipped: Skipped) -> Line | None:
        if document is None:
            skipped.add(self.path, number, "a damaged record")
        elif line := self.reader.of_document(document, clock, origin=self.origin):
            return line
        else:
            skipped.add(self.path, number, clock.problem or "no time that can be read")
        return None

    def _text(self, numbered: Iterable[tuple[int, str]], clock: Clock, skipped: Skipped) -> Iterator[Line | None]:
        for number, raw in numbered:
            text = raw.rstrip().lstrip("\0")  # a file that was truncated under its writer starts with a hole
            if not text.startswith(('{"', '{ "')):
                yield self.reader.of_text(text, clock, self.origin)
                continue
            records: list[Document | None]
            try:
                value = orjson.loads(text)
                records = [*records_in(value)] if _ENVELOPE.match(text) else [value]
            except MALFORMED:
                records = [None]
            for record in records:
                yield self._document(record, number, clock, skipped)

    def _numbered(self, window: Window | None, allowance: Allowance) -> Iterator[tuple[int, str]]:
        if window is None:
            yield from enumerate(text_lines(self.path), 1)
            return
        start, end = window.start.timestamp() - _DISORDER_S, window.end.timestamp() + _DISORDER_S
        offset = self._offset_of(start)
        numbered = enumerate(text_lines(self.path, offset), 1)
        chunk = list(islice(numbered, _CHUNK_LINES))
        time = self._first_time(text for _, text in chunk)
        while chunk and not allowance.spent:
            following = list(islice(numbered, _CHUNK_LINES))
            later = self._first_time(text for _, text in following or reversed(chunk))
            if time is None or later is None or (max(time, later) >= start and min(time, later) <= end):
                yield from chunk
            elif end < time <= later:
                return
            chunk, time = following, later

    def _offset_of(self, start: float) -> int:
        """Where the lines from `start` on begin, in a file whose times rise."""
        low, high = 0, 0 if is_gzipped(self.path) else self.path.stat().st_size
        while high - low > _NEAR_BYTES:
            middle = (low + high) // 2
            time = self._first_time(text_lines(self.path, middle))
            if time is None or time >= start:
                high = middle
            elif low == 0 and time < (self._first_time(text_lines(self.path)) or 0):
                return 0  # they fall
            else:
                low = middle
        return low

    def _first_time(self, texts: Iterable[str]) -> float | None:
        clock = Clock(self.zone, self.around)
        next((1 for _ in self._text(enumerate(islice(texts, _PROBED_LINES)), clock, Skipped()) if clock.first), None)
        return clock.first

    def last_time(self) -> float | None:
        """Without reading the file through. None for a gzipped one."""
        try:
            tail = [] if is_gzipped(self.path) else text_lines(self.path, self.path.stat().st_size - _NEAR_BYTES)
            return self._first_time(reversed(list(tail)))
        except FileError:
            return None


def _share_technology(lines: list[Line]) -> None:
    """One line in a technology's own format shows who wrote the file."""
    known = {line.service: line.technology for line in lines if line.technology}
    only = next(iter(known)) if len(known) == 1 else None
    for line in lines if known else ():
        if only and line.service == UNKNOWN_SERVICE:
            line.service = only
        line.technology = line.technology or known.get(line.service)
