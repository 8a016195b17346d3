"""One log record, the same from every back end."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from rootcall.servers.kit.loglines import Level

UNKNOWN_SERVICE = "unknown"
# A shorter id may also be a word or a number that the line means.
_RANDOM_ID_CHARS = 16
ServiceKey = tuple[str, str | None]  # name and namespace

# How a line was written, which decides whether it joins the one before it.
Form = Literal[
    "structured",  # a JSON or logfmt record of the program's own
    "prefixed",  # starts with a time or a level, or is of a known format
    "opening",  # of a format whose records run over several lines
    "detail",  # of a format that adds to the record before it
    "bare",  # text alone, with a time from whatever stored it
    "untimed",  # text alone, with its neighbour's time
]


@dataclass(slots=True, eq=False)
class Line:
    time: float  # epoch seconds
    message: str  # as stored, with its stack trace
    text: str  # what the program said: `message` without its prefix, or the message inside it when that is JSON
    service: str = UNKNOWN_SERVICE
    level: Level | None = None
    namespace: str | None = None
    instance: str | None = None
    node: str | None = None
    version: str | None = None
    trace_id: str | None = None  # or the request id, where there is no tracing
    span_id: str | None = None
    labels: Mapping[str, str] | None = None  # every other field
    technology: str | None = None  # the pack whose format this is, where only that technology writes it
    status: int | None = None  # of the request that an access line records
    duration: float | None = None  # seconds that the request, or a slow query, took
    upstream: str | None = None  # the back end that a proxy chose: its address, or backend/server
    form: Form = "bare"
    folder: str | None = None  # of its file, which may name the service better than the file does

    @property
    def key(self) -> ServiceKey:
        return self.service, self.namespace

    def without_ids(self, text: str) -> str:
        """Zeros in place of its own ids. Lines of many requests then have one text, which is analysed once."""
        for own in (self.trace_id, self.span_id):
            if own and len(own) >= _RANDOM_ID_CHARS:
                text = text.replace(own, "0" * len(own))
        return text
