"""An alert's fields as people and spreadsheets write them."""

import re
import unicodedata
from datetime import datetime, time, timedelta, tzinfo
from typing import cast

from rootcall.files.dates import DateColumn
from rootcall.files.tables import Row
from rootcall.schema.triage import CodeAlert, Priority
from rootcall.schema.window import Window

MAX_NAME_CHARS = 200

# A spreadsheet's ways of keeping a number as text.
_AS_TEXT = re.compile(r'="(.*)"|\'(.+)')
_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([,' ])\d{3}(\1\d{3})*(\.0+)?")
_SCIENTIFIC = re.compile(r"-?\d([.,]\d+)?E\+\d+", re.IGNORECASE)
# What a spreadsheet or a script leaves where it had no value.
_NO_VALUE = re.compile(r"#[A-Z/0]+[!?]?|n/a|null|none|nan|-+", re.IGNORECASE)
_PRIORITY = re.compile(r"(?:p|sev|priority)?[-_ ]?([0-5])(?:\.0)?(?:级|\s*[-:(].*)?", re.IGNORECASE)
_PRIORITY_WORDS = {
    **dict.fromkeys(("critical", "highest", "blocker", "urgent", "紧急", "致命"), "0"),
    **dict.fromkeys(("high", "major", "高", "严重"), "1"),
    **dict.fromkeys(("medium", "normal", "warning", "中", "一般"), "2"),
    **dict.fromkeys(("low", "lowest", "minor", "info", "低"), "3"),
}


def read_alert(row: Row, dates: DateColumn, zone: tzinfo) -> CodeAlert:
    """Raises the row's own error."""
    service, code = _cell(row, "service"), _code(row)
    midnight = datetime.combine(dates.read(row).astimezone(zone).date(), time(), zone)
    day = Window(start=midnight, end=midnight + timedelta(days=1))
    return CodeAlert(service=service, code=code, day=day, priority=_priority(row))


def typed_alert(service: str, code: str, date: str, priority: str | None, zone: tzinfo) -> CodeAlert:
    """One alert, from a command line, a tool call or a request."""
    given = {"service": service, "code": code, "date": date, "priority": priority or ""}
    row = Row("The alert", None, {name: text.strip() for name, text in given.items() if text.strip()})
    return read_alert(row, DateColumn([row], "date", zone), zone)


def _plain(text: str) -> str:
    visible = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
    text = " ".join(visible.replace("\N{MINUS SIGN}", "-").split())
    kept = _AS_TEXT.fullmatch(text)
    return kept[kept.lastindex or 0] if kept else text


def _cell(row: Row, column: str) -> str:
    text = row.require(column)
    if len(text) > MAX_NAME_CHARS:
        raise row.error(f"{column} is over {MAX_NAME_CHARS} characters.", f"Give the {column} alone.")
    if not (text := _plain(text)) or _NO_VALUE.fullmatch(text):
        raise row.error(f"{column} is empty.", "Fill it in, or remove the row.")
    return text


def _code(row: Row) -> str:
    text = _cell(row, "code")
    if _SCIENTIFIC.fullmatch(text):
        raise row.error(f"code {text!r} was rounded by a spreadsheet.", "Format the column as text, and fill it again.")
    if _GROUPED.fullmatch(text):
        return re.sub(r"[,' ]", "", text.partition(".")[0])
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def _priority(row: Row) -> Priority | None:
    text = _plain(row.cells.get("priority", "")[:MAX_NAME_CHARS])
    if not text or _NO_VALUE.fullmatch(text):
        return None
    if level := _PRIORITY.fullmatch(_PRIORITY_WORDS.get(text.lower(), text)):
        return cast("Priority", f"P{level[1]}")
    raise row.error("priority is not one of P0 to P5.", "Write it like P1, or leave it empty.")
