"""The rows that an interrupted batch had finished, so that running it again goes on where it stopped."""

import hashlib
import logging
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from rootcall.files.bundled import digest_of
from rootcall.files.text import append_private
from rootcall.schema.base import Model
from rootcall.schema.config.root import Config
from rootcall.schema.triage import CodeAlert, Triage

logger = logging.getLogger(__name__)

JOURNAL_FORMAT = 1
# Long enough for a weekend. After that the code and the documents have moved on.
KEPT_SECONDS = 4 * 24 * 3600


class _Line(Model):
    format: int
    alert: CodeAlert
    triage: Triage


class Journal:
    """One for each file, config and version of the rules. Rows are known by content, so the file may be edited."""

    def __init__(self, batch: Path, config: Config) -> None:
        identity = f"{batch.resolve()}\n{Path.cwd()}\n{config.model_dump_json()}\n{digest_of('rootcall.triage')}"
        name = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:24]
        self._path = platformdirs.user_state_path("rootcall") / "codes" / f"{name}.jsonl"
        self._writable = True

    def read(self) -> dict[CodeAlert, Triage]:
        done = {}
        with suppress(OSError):
            for other in self._path.parent.glob("*.jsonl"):
                if time.time() - other.stat().st_mtime > KEPT_SECONDS:
                    other.unlink()
            for text in self._path.read_bytes().splitlines():
                with suppress(ValueError):  # cut off by the interruption: that row is done again
                    if (line := _Line.model_validate_json(text)).format == JOURNAL_FORMAT:
                        done[line.alert] = line.triage
        return done

    def add(self, alert: CodeAlert, triage: Triage) -> None:
        if not self._writable:
            return
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            line = _Line(format=JOURNAL_FORMAT, alert=alert, triage=triage)
            append_private(self._path, "\n" + line.model_dump_json())
        except OSError as error:
            self._writable = False
            logger.warning("Cannot write %s (%s), so this batch cannot be resumed.", self._path, error.strerror)

    def remove(self) -> None:
        with suppress(OSError):
            self._path.unlink()
