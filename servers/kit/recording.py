"""A recording: a folder of telemetry that stands in for the live systems."""

import gzip
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import orjson
from pydantic import BaseModel, ConfigDict

from rootcall.files.archives import as_folder
from rootcall.files.structured import line_of, read_model
from rootcall.files.text import suffix_of, text_lines, unpacked_size
from rootcall.schema.config.root import Config
from rootcall.schema.errors import SKIPPED_FILE, FileError, InputError
from rootcall.schema.times import parse_time
from rootcall.schema.window import Window
from rootcall.servers.kit.discovery import files_of

RECORDING_FORMAT = 1
SOURCE_NAME = "recording"
# Of the time limit. The rest is for analysing what was read.
_SHARE_FOR_READING = 0.5
_WHOLE_BYTES = 256 * 2**20


def reading_seconds(config: Config) -> float:
    return min(config.investigation.max_time, config.policy.limits.call_timeout).total_seconds() * _SHARE_FOR_READING


class _CaseFile(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    format: int = RECORDING_FORMAT
    question: str | None = None
    start: str | None = None
    end: str | None = None
    simulated: bool = False
    notes: list[str] = []


@dataclass(frozen=True)
class Case:
    question: str | None = None
    window: Window | None = None  # data before its start is the baseline
    simulated: bool = False
    notes: tuple[str, ...] = ()  # what was left out when it was recorded


@dataclass(frozen=True)
class Recording:
    folder: Path
    zone: tzinfo = UTC
    reading_seconds: float = math.inf  # what one server may spend on loading its files

    @classmethod
    def of(cls, config: Config) -> Self | None:
        if config.recording is None:
            return None
        if not config.recording.exists():
            hint = "Give a folder of telemetry, one file, or a .zip or .tar.gz."
            raise FileError(config.recording, "no such folder or file.", hint)
        return cls(as_folder(config.recording), config.zone, reading_seconds(config))

    def skipped(self, part: str, room: int, history: timedelta) -> "Skipped":
        """For a server that holds its files whole: up to `room` items, and of large files only those that matter."""
        is_large = sum(map(unpacked_size, self.files(part))) > _WHOLE_BYTES
        window = self.case.window if is_large else None
        kept = (
            ((window.start - max(history, 2 * window.length)).timestamp(), window.end.timestamp()) if window else None
        )
        return Skipped(room, time.monotonic() + self.reading_seconds, kept or (-math.inf, math.inf))

    def file(self, name: str) -> Path | None:
        """The file at this relative path, gzipped or not."""
        return next((path for path in (self.folder / name, self.folder / f"{name}.gz") if path.is_file()), None)

    def files(self, part: str) -> list[Path]:
        """The files of one kind, in a stable order, wherever in the folder they are."""
        return files_of(self.folder, part)

    @cached_property
    def case(self) -> Case:
        path = self.file("case.json")
        if path is None:
            return Case()
        stored = read_model(path, _CaseFile)
        if stored.format > RECORDING_FORMAT:
            raise FileError(path, f"format {stored.format} is newer than this Rootcall.", "Upgrade Rootcall.")
        window = None
        if stored.start or stored.end:
            window = Window(start=self._time(path, "start", stored.start), end=self._time(path, "end", stored.end))
            if window.start >= window.end:
                raise FileError(path, "end is not after start.", "Swap them.", line_of(path, ["end"]))
        return Case(stored.question, window, stored.simulated, tuple(stored.notes))

    def _time(self, path: Path, key: str, text: str | None) -> datetime:
        if not text:
            raise FileError(path, f"{key} is missing.", "Give both start and end, or neither.")
        try:
            return parse_time(text, datetime.now(UTC), self.zone)
        except InputError as error:
            raise FileError(path, f"{key}: {error.message}", error.hint, line_of(path, [key])) from None

    def scan_window(self, data: Window) -> Window:
        """What a scan examines when the caller names no time: the case, or else the last third of the data."""
        return self.case.window or Window(start=data.end - data.length / 3, end=data.end)


@dataclass
class Skipped:
    """Lines that could not be read. They are counted and reported; a file with no good line is an error."""

    room: float = math.inf  # for further items
    deadline: float = math.inf
    kept: tuple[float, float] = (-math.inf, math.inf)  # the times that matter
    _cut: list[Path] = field(default_factory=list)
    _by_file: dict[Path, tuple[int, int, str]] = field(default_factory=dict)
    _refused: dict[Path, FileError] = field(default_factory=dict)

    def read_each(self, paths: Sequence[Path], read: Callable[[Path], None]) -> None:
        """A file that cannot be used leaves the others readable. It is an error only when there is no other."""
        for path in paths:
            try:
                read(path)
            except FileError as error:
                self._by_file.pop(path, None)
                self._refused[path] = error
        if paths and len(self._refused) == len(paths):
            raise self._refused[paths[0]]

    def is_spent(self, path: Path) -> bool:
        """Whether reading must stop here, for lack of time or memory."""
        if spent := self.room <= 0 or time.monotonic() > self.deadline:
            self._cut.append(path)
        return spent

    def add(self, path: Path, line: int, problem: str) -> None:
        count, first, first_problem = self._by_file.get(path, (0, line, problem))
        self._by_file[path] = (count + 1, first, first_problem)

    def refuse_if_all(self, path: Path, good_lines: int, hint: str) -> None:
        if not good_lines and path in self._by_file:
            _, line, problem = self._by_file[path]
            raise FileError(path, f"no line could be read ({problem}).", hint, line)

    def warnings(self) -> list[str]:
        refused = [
            f"{SKIPPED_FILE} {error.message.replace(str(path), f'{path.parent.name}/{path.name}')} {error.hint}"
            for path, error in self._refused.items()
        ]
        hint = "Export a shorter time, give case.json a window, or raise investigation.max_time."
        cut = [f"{path.parent.name}/{path.name} is too large, and was read only in part. {hint}" for path in self._cut]
        return (
            refused
            + cut
            + [
                f"Skipped {count} unreadable line(s) of {path.parent.name}/{path.name}, the first at line {line} "
                f"({problem}). Fix them, or export the file again."
                for path, (count, line, problem) in self._by_file.items()
            ]
        )


def save_json_lines(path: Path, documents: Iterable[object]) -> None:
    """Adds them to a gzipped file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with gzip.open(path, "ab") as file:
        file.writelines(orjson.dumps(document, option=orjson.OPT_APPEND_NEWLINE) for document in documents)


def json_lines(path: Path, skipped: Skipped) -> Iterator[tuple[int, dict[str, Any]]]:
    """The numbered objects of a JSON Lines file."""
    good = 0
    for number, line in enumerate(text_lines(path), 1):
        if skipped.is_spent(path):
            break
        if line.isspace() or not line:
            continue
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            value = None
        if isinstance(value, dict):
            good += 1
            yield number, value
        else:
            skipped.add(path, number, "not a JSON object, or cut off")
    skipped.refuse_if_all(path, good, f"A {suffix_of(path)} file holds one JSON object a line, in UTF-8.")
