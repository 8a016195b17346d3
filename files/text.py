"""Files as bytes, text or lines, gzipped or not."""

import gzip
import math
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedIOBase, TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, cast

from rootcall.schema.errors import FileError

# Far above any document or table that people keep by hand; it stops a gzip bomb.
MAX_FILE_BYTES = 256 * 2**20
# One export request of traces can be tens of megabytes.
MAX_LINE_BYTES = 64 * 2**20
# What editors and spreadsheets save in English and Chinese, beside UTF-8.
_OTHER_ENCODINGS = ["utf_16", "gb18030", "cp1252"]
# How much of a stream its encoding is told from.
_SAMPLE_BYTES = 2**16
_FIRST_LINES, _FIRST_CHARACTERS = 40, 8000
# UTF-16 by its byte order mark, which a reader that starts in the middle does not pass.
_WIDE = {b"\xff\xfe": "utf_16_le", b"\xfe\xff": "utf_16_be"}


def suffix_of(path: Path) -> str:
    """The suffix in lower case, ignoring `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def unpacked_size(path: Path) -> int:
    """For gzip, what its last four bytes say: the true size up to 4 GiB."""
    size = path.stat().st_size
    if not is_gzipped(path) or size < 4 or not os.access(path, os.R_OK):
        return size
    with path.open("rb") as stream:
        stream.seek(-4, os.SEEK_END)
        return max(size, int.from_bytes(stream.read(), "little"))


@contextmanager
def open_bytes(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with gzip.open(path) if is_gzipped(path) else path.open("rb") as stream:
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise FileError(path, "the gzip data is cut off or damaged.", "Copy or export the file again.") from None
    except OSError as error:
        raise FileError(path, f"{error.strerror}.", "Check the path and its permissions.") from None


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with open_bytes(path) as stream:
        content = stream.read(limit + 1)
    if len(content) > limit:
        raise FileError(path, f"larger than the limit of {limit // 2**20} MiB.", "Split it, or export less.")
    return content


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A file that a person saved, in whichever encoding their program chose."""
    text = decoded(read_bytes(path, limit))
    if text is None:
        raise FileError(path, "not a text file.", "Save it as UTF-8.")
    return text


def decoded(content: bytes) -> str | None:
    """None for what is not text."""
    encoding = _encoding_of(content)
    return encoding and content.decode(encoding).removeprefix("\ufeff")


def _encoding_of(content: bytes) -> str | None:
    with suppress(UnicodeDecodeError):  # bytes are not valid UTF-8 by chance, however unusual the names that they spell
        content.decode()
        return "utf_8"
    import charset_normalizer  # slow to import, and seldom needed

    best = charset_normalizer.from_bytes(content, cp_isolation=_OTHER_ENCODINGS, threshold=math.inf).best()
    return best.encoding if best else None


def start_of(path: Path) -> str | None:
    """The first few thousand characters. None for what is not text."""
    start = "".join(islice(text_lines(path), _FIRST_LINES)).lstrip("\0")[:_FIRST_CHARACTERS]
    return None if start.count("\0") > len(start) / 100 else start


def text_lines(path: Path, offset: int = 0) -> Iterator[str]:
    """The lines of a file that may be too large to hold, from the first one that starts at or after byte `offset`."""
    with open_bytes(path) as stream:
        start = stream.read(_SAMPLE_BYTES)
        wide = _WIDE.get(start[:2])
        # The sample ends with a whole line, so that it ends with a whole character.
        encoding = wide or _encoding_of(start[: start.rfind(b"\n") + 1] or start) or "utf_8"
        step = 2 if wide else 1
        stream.seek(max(0, offset - offset % step - step))
        with TextIOWrapper(cast("BinaryIO", stream), encoding, errors="replace") as text:
            lines = iter(partial(text.readline, MAX_LINE_BYTES + 1), "")
            first = next(lines, "").removeprefix("\ufeff")
            for line in chain([first] if first and offset < step else [], lines):
                if len(line) > MAX_LINE_BYTES:
                    raise FileError(path, "a line is longer than 64 MiB.", "Export one record per line.")
                yield line


def append_private(path: Path, text: str) -> None:
    """In one piece, to a file that only its owner can read."""
    with open(path, "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text.encode())


def read_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """The numbered lines in UTF-8, for parsers that take bytes."""
    return enumerate(map(str.encode, text_lines(path)), 1)
