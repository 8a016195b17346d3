"""The audit stage: one JSON line for every call, whatever became of it."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from rootcall.files.text import append_private
from rootcall.schema.base import Model
from rootcall.schema.envelope import Status
from rootcall.schema.errors import FileError
from rootcall.schema.window import Moment


class AuditEntry(Model):
    audit: Literal[1] = 1  # the format's version, which also tells these lines from others on stderr
    at: Moment
    request_id: str
    caller: str
    user: str | None = None
    tool: str
    arguments: dict[str, str]
    status: Status
    error: str | None = None
    evidence: str | None = None
    returned: int
    truncated: bool
    redactions: dict[str, int]
    seconds: float


Auditor = Callable[[AuditEntry], None]


def audit_to_stderr(entry: AuditEntry) -> None:
    sys.stderr.write(_line(entry))
    sys.stderr.flush()


class AuditFile:
    """Opened for each line, and written in one piece: it can be rotated, and shared by several servers."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._append("")

    def __call__(self, entry: AuditEntry) -> None:
        self._append(_line(entry))

    def _append(self, text: str) -> None:
        try:
            append_private(self._path, text)
        except OSError as error:
            hint = "No call is answered without its audit line. Fix the file, or change policy.audit_file."
            raise FileError(self._path, f"cannot be written ({error.strerror}).", hint) from None


def _line(entry: AuditEntry) -> str:
    return entry.model_dump_json(exclude_none=True) + "\n"
