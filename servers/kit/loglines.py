"""What a log line's own text says: its level, and whether it continues the line before it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import get_args

from rootcall.schema.logformat import Level as Level

LEVELS: tuple[Level, ...] = get_args(Level)  # least severe first

SPELLINGS: dict[Level, tuple[str, ...]] = {
    "trace": ("trace", "trc", "finest", "finer", "verbose", "vrb", "trce", "trac", "silly"),
    "debug": ("debug", "dbg", "dbug", "debu", "fine", "调试"),
    "info": ("info", "inf", "information", "informational", "notice", "信息"),
    "warn": ("warn", "warning", "wrn", "警告"),
    "error": ("error", "err", "eror", "erro", "severe", "fail", "错误"),
    "fatal": (
        "fatal",
        "ftl",
        "fata",
        "dpanic",
        "critical",
        "crit",
        "panic",
        "emerg",
        "emergency",
        "alert",
        "致命",
        "严重",
    ),
}
_NAMED = {spelling: level for level, spellings in SPELLINGS.items() for spelling in spellings}
KLOG_LEVELS: dict[str, Level] = {"I": "info", "W": "warn", "E": "error", "F": "fatal"}
# A level stands in the line's header. Further in, the same word is part of what the line talks about.
HEADER_CHARS = 160
# A stack overflow prints about a thousand frames; anything longer is not one record.
MAX_JOINED_LINES = 2000

_WORDS = "|".join(sorted(_NAMED, key=len, reverse=True))
_CAPITALS = "|".join(word.upper() for word in sorted(_NAMED, key=len, reverse=True) if word.isascii())
_LEVEL = re.compile(
    rf"(?<![\w./=-])({_CAPITALS})(?![\w.=/])"
    rf"|(?:level|lvl|severity)\"?\s?[=:]\s?\"?((?i:{_WORDS}))\b"
    rf"|[\[<【|\t:]\s?((?i:{_WORDS}))\s*[\]>】|\t]"
    rf"|^((?i:{_WORDS}))\s?[:：]"
    r"|^([IWEF])\d{4} \d\d:"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_THROWN = r"(?:Uncaught )?[\w.$\\]*(?:Exception|Error|Throwable)(?: \[\w+\]| \(\w+\))?(?::|\s*$)"
# What a runtime prints as a program or a thread dies. No logger writes these.
_CRASH = (
    r"Exception in thread |Unhandled [Ee]xception|fatal error: |panic: |thread '[^']*'(?: \(\d+\))? panicked"
    r"|(?:file://)?/\S+\.[cm]?[jt]s:\d+$|node:[\w/]+:\d+$|<--- Last few GCs|Fatal Python error|Segmentation fault"
    r"|\S+: line \d+: +\d+ (?:Killed|Segmentation|Aborted|Bus error|Illegal)|Killed$"
    r"|(?:Aborted|Bus error) +\(core dumped"
    r"|Can't locate \S+\.pm in @INC|\S+: error while loading shared libraries: "
    r"|# A fatal error has been detected|terminate called |\S+\.rb:\d+:in .*\([A-Z][\w:]*\)$"
)
_OPENS_CRASH = re.compile(_CRASH)
_OPENS_TRACE = re.compile(rf"(?:  \+ Exception Group )?Traceback \(most recent call last\)|{_CRASH}|{_THROWN}")
_CONTINUES = re.compile(
    r"[ \t]+\S|Caused by: |Suppressed: |\.\.\. \d+ (?:more|common)|--- End of |During handling of the above"
    r"|The above exception was|goroutine \d+ .*\[|created by |\[signal |Stack trace:|#\d+ |[}\])]+[,;]?$|\^+$"
    r"|Node\.js v\d|exit status \d|runtime stack:|stack backtrace:|Emitted '\w+' event|\[stacktrace\]|\"\}"
    r"|(?:DETAIL|HINT|CONTEXT|LINE \d+): |\[(?:SQL|parameters): |\(Background on this error"
)
_TRACEBACK = "Traceback (most recent call last)"
_FRAME = re.compile(r"\n[ \t]+(?:at \S|File \"|from \S+:\d+:in )|\ngoroutine \d+ \[")
_EXCEPTION_LINE = re.compile(_THROWN)
_PYTHON_RAISED = re.compile(r"[A-Za-z_][\w.]*(?::|$)")
_GO_FRAME = re.compile(r"[\w./*()\[\]-]+\(.*\)$")


@lru_cache(maxsize=256)
def level_named(value: str | int) -> Level | None:
    """The level that a field's value means: a name in any case, or a number as syslog or pino writes it."""
    if isinstance(value, str) and not (value.isdecimal() and len(value) < 4):
        return _NAMED.get(value.strip().lower().rstrip("234"))  # OpenTelemetry has ERROR2 to ERROR4
    number = int(value)
    if number < 0:
        return None
    if number < 8:
        syslog: tuple[Level, ...] = ("fatal", "fatal", "fatal", "error", "warn", "info", "info", "debug")
        return syslog[number]
    return LEVELS[number // 10 - 1] if 10 <= number < 70 else None


def level_of(text: str) -> Level | None:
    """The level that a line states in its header. A bare stack trace is an error."""
    header = without_colour(text[:HEADER_CHARS])
    if match := _LEVEL.search(header):
        word = match[match.lastindex or 0]
        return KLOG_LEVELS.get(word) or _NAMED.get(word.lower())
    return "error" if _OPENS_TRACE.match(header) or has_stack_trace(text) else None


def opens_trace(line: str) -> bool:
    return _OPENS_TRACE.match(line, 0, 2 * HEADER_CHARS) is not None


def opens_crash(line: str) -> bool:
    return _OPENS_CRASH.match(line, 0, 2 * HEADER_CHARS) is not None


def is_error(level: Level | None) -> bool:
    return level in ("error", "fatal")


def has_stack_trace(text: str) -> bool:
    return "\n" in text and _FRAME.search(text) is not None


def without_colour(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text


def continues(record: list[str], line: str) -> bool:
    """Whether `line` belongs to the record whose lines so far are `record`, as a stack trace's lines do."""
    if len(record) >= MAX_JOINED_LINES:
        return False
    if not line.strip() or _CONTINUES.match(line):
        return True
    last = record[-1]
    if line.startswith(_TRACEBACK):
        # A record has one traceback, and those that Python chains to it.
        chained = any("exception" in earlier and earlier.endswith(":") for earlier in record[-2:])
        return chained or not any(earlier.startswith(_TRACEBACK) for earlier in record)
    if any(earlier.strip(" ^") == "" != earlier.strip() for earlier in record[-3:]) and _EXCEPTION_LINE.match(line):
        return True  # Node.js points at the source line, and then names the error
    if last[:1] in (" ", "\t"):
        # Python names the exception after the frames; Go puts each function on a line of its own.
        in_python = any(earlier.lstrip().startswith('File "') for earlier in record[-4:])
        return bool(_PYTHON_RAISED.match(line) if in_python else ".go:" in last and _GO_FRAME.match(line))
    if last.startswith("goroutine "):
        return True
    # Java and .NET loggers print the exception on the line after their own message.
    return len(record) <= 2 and not opens_trace(record[0]) and _EXCEPTION_LINE.match(line) is not None


def join_stack_traces(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Whole records, each with the index of its first line. Blank lines between records are dropped."""
    record: list[str] = []
    first = 0
    for index, raw in enumerate(lines):
        line = raw.rstrip("\r\n")
        if record and continues(record, line):
            record.append(line)
            continue
        if record:
            yield first, "\n".join(record).rstrip()
        first, record = index, [line] if line.strip() else []
    if record:
        yield first, "\n".join(record).rstrip()
