"""A stored document or a line of text becomes a `Line`. Files and live stores share this."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from sys import intern
from typing import Self

from rootcall.packs.library import Library
from rootcall.packs.loading import load_packs
from rootcall.schema.config.logs import LogFields
from rootcall.schema.config.root import Config
from rootcall.schema.entity import workload_of
from rootcall.schema.logformat import LogFormat
from rootcall.servers.kit.loglines import HEADER_CHARS, Level, level_named, level_of, without_colour
from rootcall.servers.logs.line import UNKNOWN_SERVICE, Form, Line
from rootcall.servers.logs.parsing.clock import Clock
from rootcall.servers.logs.parsing.fields import Document, Fields, Parts, record_in
from rootcall.servers.logs.parsing.formats import Format, Formats
from rootcall.servers.logs.parsing.paths import Origin, names_a_service
from rootcall.servers.logs.parsing.prefix import read_prefix

# A shipper's record around a runtime's line around a program's JSON is three.
_MAX_LAYERS = 5
_ID_IN_TEXT = re.compile(r"(?i)\b(trace|span|request|req|correlation)[._ -]?id\"?\s?[=:：]\s?\"?([\w-]{6,64})")
# A counter such as req-2t starts again in every process, so it names no one request.
_NO_ID = re.compile(r"[0-]*|null|none|n/a|req-\w{1,4}", re.IGNORECASE)
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?) ?([nuµμm]?s|m)?")
_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0}
_DURATIONS = {"duration_s": "s", "duration_ms": "ms", "duration_us": "us", "duration_ns": "ns", "duration": ""}
# Go's slog writes levels in capitals, and a duration as bare nanoseconds. No request takes fewer than these.
_FEWEST_NANOSECONDS = 50_000
_FOLDER = "log.file.folder"
_NO_ORIGIN = Origin()


@dataclass(slots=True)
class _Draft:
    """What the layers of a line have said so far."""

    message: str
    text: str
    parts: Parts = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    level: Level | None = None
    technology: str | None = None
    time_format: str | None = None
    form: Form = "bare"

    def learn(self, parts: Parts, layout: Format | None) -> None:
        """An outer layer knows better where a line came from, and an inner one how grave it is."""
        self.parts = parts | self.parts
        spec = layout.spec if layout else None
        stated = parts.get("level") or (parts.get("status") if parts.get("status", "").isalpha() else None)
        if stated:
            self.level = (spec and spec.levels.get(stated)) or level_named(stated) or self.level
        elif "priority" in parts and re.fullmatch(r"\d{1,3}", parts["priority"]):  # a user's format may match a word
            self.level = level_named(int(parts["priority"]) % 8)
        elif spec and spec.level:
            self.level = spec.level
        if layout and spec:
            self.technology = layout.technology or self.technology
            self.time_format = self.time_format or spec.time_format
            if layout.errors and layout.errors.search(parts.get("message", "")):
                self.level = "error"


class Reader:
    def __init__(self, overrides: LogFields, formats: Iterable[LogFormat], packs: Library) -> None:
        self.packs = packs
        self._formats = Formats(formats, packs)
        self._fields = Fields(overrides, self._formats.keyed)
        self.roles = self._fields.roles
        self.spellings = [pair for layout in self._formats.all for pair in layout.spec.levels.items()]

    @classmethod
    def of(cls, fields: LogFields, config: Config) -> Self:
        return cls(fields, config.logs.formats, load_packs(config))

    def of_document(
        self, document: Document, clock: Clock, time: float | None = None, origin: Origin = _NO_ORIGIN
    ) -> Line | None:
        """None when neither the document nor `time` says when it was written."""
        draft = _Draft("", "")
        self._take_record(draft, document)
        draft.message = draft.text
        self._unwrap(draft)
        time = _time_of(draft, clock) if time is None else time
        return None if time is None else self._line(draft, time, origin)

    def of_text(self, text: str, clock: Clock, origin: Origin) -> Line:
        """A line that has no time is `untimed`, and gets that of the line before it."""
        text = without_colour(text)
        draft = _Draft(text, text)
        if text.startswith("{") and (record := record_in(text)) is not None:
            self._take_record(draft, record)
            draft.message = draft.text
        self._unwrap(draft)
        if (time := _time_of(draft, clock)) is None:
            time, draft.form = clock.last or 0.0, "untimed" if draft.form == "bare" else draft.form
        return self._line(draft, time, origin)

    def _take_record(self, draft: _Draft, record: Document) -> None:
        parts, labels, layout = self._fields.split(record)
        draft.learn(parts, layout)
        draft.labels = labels | draft.labels
        text = parts.get("message", "").rstrip()
        if not text and "message" not in parts and "stack" not in parts and any(labels.values()):
            # A wrapper around an empty line has labels too.
            text = "" if layout and layout.spec.wrapper else " ".join(f"{key}={value}" for key, value in labels.items())
        draft.text = _with_stack(text, parts.get("stack"))
        # A shipper may give every line of a stack trace a level.
        if "level" in parts and not (layout and layout.spec.wrapper) and not text[:1].isspace():
            draft.form = "structured"

    def _unwrap(self, draft: _Draft) -> None:
        for _ in range(_MAX_LAYERS):
            text = draft.text = without_colour(draft.text)
            record = record_in(text)
            if record is not None and self._fields.is_log_record(record):
                self._take_record(draft, record)
                draft.form = "structured"
            elif not (layout := self._formats.of_line(text)):
                self._take_prefix(draft)
                return
            elif not self._take_format(draft, layout):
                return

    def _take_format(self, draft: _Draft, layout: Format) -> bool:
        """Whether another line is inside."""
        spec, parts = layout.spec, layout.parts(draft.text)
        draft.learn(parts, layout)
        if spec.transport and draft.message == draft.text:
            draft.message = parts["message"]
        draft.text = parts["message"]
        if not (spec.wrapper or layout.technology or "status" in parts):
            self._take_request(draft)
        if not spec.wrapper and draft.form != "structured":
            draft.form = "detail" if spec.continues else "opening" if spec.multiline else "prefixed"
        return spec.wrapper

    def _take_prefix(self, draft: _Draft) -> None:
        time, level, start = read_prefix(draft.text)
        if not start:
            return
        stated = draft.level if draft.form == "structured" else None
        draft.text, draft.level = draft.text[start:], stated or (level and level_named(level)) or draft.level
        for role, value in (("time", time), ("level", level)):
            if value:
                draft.parts.setdefault(role, value)
        self._take_request(draft)
        if draft.form == "bare":
            draft.form = "prefixed"

    def _take_request(self, draft: _Draft) -> None:
        if layout := self._formats.of_request(draft.text):
            draft.parts = layout.parts(draft.text) | draft.parts

    def _line(self, draft: _Draft, time: float, origin: Origin) -> Line:
        parts = draft.parts
        instance, trace_id, span_id = parts.get("instance"), parts.get("trace_id"), parts.get("span_id")
        if trace_id is None:
            trace_id, span_id = _ids_in(draft.message)
        if "/" in (program := parts.get("program", "")):
            path = program.split("/")
            program = path[0] if self.packs.called(path[0]) else path[-1]  # postfix/smtp, /usr/bin/cron
        service = parts.get("service") or (workload_of(re.sub(r"_\d+$", "", instance)) if instance else None)
        service = service or (program if program and names_a_service(program) else origin.service)
        status = _status(parts) if "status" in parts else None
        level = draft.level or (level_of(draft.text) if status is None else "error" if status >= 500 else "info")
        if level is None and draft.form == "bare" and "guessed_level" in parts:
            level = level_named(parts["guessed_level"])
        return Line(
            time,
            draft.message,
            draft.text,
            intern(service or draft.technology or program or UNKNOWN_SERVICE),
            level,
            parts.get("namespace") or origin.namespace,
            intern(instance) if instance else origin.instance,
            parts.get("node") or origin.node,
            parts.get("version"),
            None if trace_id is None or _NO_ID.fullmatch(trace_id) else trace_id,
            span_id,
            draft.labels or None,
            draft.technology,
            status,
            None if parts.keys().isdisjoint(_DURATIONS) else _duration(parts),
            parts.get("upstream"),
            draft.form,
            origin.folder if service == origin.service else draft.labels.get(_FOLDER),
        )


def document_of(line: Line) -> dict[str, str]:
    """The line with ECS field names, as a recording stores it."""
    named = {
        "@timestamp": datetime.fromtimestamp(line.time, UTC).isoformat(),
        "message": line.message,
        "log.level": line.level,
        "service.name": line.service,
        "kubernetes.namespace": line.namespace,
        "kubernetes.pod.name": line.instance,
        "kubernetes.node.name": line.node,
        "service.version": line.version,
        "trace.id": line.trace_id,
        "span.id": line.span_id,
        _FOLDER: line.folder,
    }
    return {**(line.labels or {}), **{key: value for key, value in named.items() if value is not None}}


def _time_of(draft: _Draft, clock: Clock) -> float | None:
    if (written := draft.parts.get("time")) is None:
        return None
    return clock.read_as(written, draft.time_format) if draft.time_format else clock.read(written)


def _status(parts: Parts) -> int | None:
    """Of a request that the program served. An error with a stack may hold the status of a call that it made."""
    status = parts["status"]
    served = len(status) == 3 and status.isdecimal() and "100" <= status < "600" and "stack" not in parts
    return int(status) if served else None


def _duration(parts: Parts) -> float | None:
    for role, usual in _DURATIONS.items():
        if role in parts and (amounts := _AMOUNT.findall(parts[role][:40])) and (usual or amounts[0][1]):
            return sum(float(amount) * _SECONDS[unit or usual or "s"] for amount, unit in amounts)
    bare = parts.get("duration", "")
    if parts.get("message") == "handled request" and (amount := _AMOUNT.fullmatch(bare)):  # Caddy's, in seconds
        return float(amount[1])
    is_slog = parts.get("level", "").isupper() and bare.isdecimal() and len(bare) < 16
    return int(bare) * _SECONDS["ns"] if is_slog and int(bare) >= _FEWEST_NANOSECONDS else None


def _with_stack(message: str, stack: str | None) -> str:
    if not stack or stack in message or stack in ("true", "false", "null", "{}"):
        return message
    return f"{message}\n{stack}".strip()


def _ids_in(text: str) -> tuple[str | None, str | None]:
    found = {kind.lower(): value for kind, value in _ID_IN_TEXT.findall(text[: 3 * HEADER_CHARS])}
    span_id = found.pop("span", None)
    return found.get("trace") or next(iter(found.values()), None), span_id
