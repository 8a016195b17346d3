"""Log lines by service, level and literal text: how many there are, and what they say."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from rootcall.messages.keywords import INSTANCE, coverage, has_literal, keywords
from rootcall.policy.redaction.redactor import count_placeholders
from rootcall.schema.envelope import JsonObject
from rootcall.schema.logs import LineCount
from rootcall.schema.window import Window
from rootcall.service.chat.lookups.answer import Found, unused
from rootcall.service.chat.lookups.asked import Asked, named_in, rows_of
from rootcall.service.chat.lookups.counts import ERROR_LEVELS, Counts, count
from rootcall.service.chat.lookups.templates import LINE_CHARS, gist, read_statements
from rootcall.service.chat.vocabulary import words

LOG_LINES = 15
_FROM = {"warn": ("warn", *ERROR_LEVELS), "error": ERROR_LEVELS}
_READ_FOR_ID = 100
_SECOND = timedelta(seconds=1)


async def logs(asked: Asked) -> Found:
    """Words that nothing else explains are searched for: "has it logged any deadlocks?" """
    reading = asked.reading
    if count_placeholders(reading.text or ""):
        return Found([asked.say("chat.logs.redacted")], used=reading.rest)
    others = [word for word in unused(reading, "logs", " ".join(reading.instances)) if word.isascii()]
    places = [at.span() for word in others if (at := re.search(re.escape(word), reading.rest, re.I))]
    text = reading.text or (reading.rest[min(places)[0] : max(places)[1]] if places else None)
    if text and "¶" not in reading.rest:  # a quote is meant letter for letter
        text = None if words("not_search_text").search(text) else re.sub(r"(?<=\w{3})(?:ies|(?<![su])s)$", "", text)
    if reading.subject and not asked.has("logs"):
        return await _pod_logs(asked, text)
    found = await _search(asked, text)
    # What there is instead: other lines, or the warnings that an "error log" also holds.
    if found.missed and (bool(text and not reading.text) or asked.asks("error_log")):
        rest = await _search(asked if text else asked.but(level="warn"), None)
        return found if rest.missed else replace(found, lines=[*found.lines, *rest.lines], used=text or "")
    return found


async def by_id(asked: Asked) -> Found | None:
    """The lines about one order or session: "did order 1500194 go out?" """
    named = words("numbered_thing").search(asked.reading.rest)
    if not (named and keywords(named[1]) and asked.has("logs")) or asked.reading.text:
        return None
    number, noun = named[2], keywords(named[1])
    rows: list[JsonObject] = []
    for name in asked.names("logs", asked.reading.subject):
        rows += rows_of(
            await asked.fetch("logs", "search_logs", service=name, text=number, limit=_READ_FOR_ID), "lines"
        )
    # The same digits may be a port, a size or part of a time.
    rows = [row for row in rows if has_literal(str(row["message"]), number) and noun <= keywords(str(row["message"]))]
    wanted = keywords(asked.reading.rest)
    rows.sort(key=lambda row: (-coverage(wanted, _line(asked, row)), row.get("level") != "error"))
    lines = [_line(asked, row) for row in rows[:LOG_LINES]]
    return Found(lines, form="messages", used=f"{' '.join(lines)} {named[0]}") if lines else None


async def _search(asked: Asked, text: str | None) -> Found:
    reading, names = asked.reading, asked.names("logs", asked.reading.subject)
    filters = {"text": text, "level": reading.level}
    if not (counted := await count(asked, names, **filters)):
        return Found([], missed=True)
    # Where the lines do not tell their instance, none is chosen, and the answer says so.
    instances = reading.instances if all(INSTANCE.match(row.instance or row.service) for row in counted.rows) else []

    def wanted(level: object) -> bool:
        return level == "warn" or reading.level != "warn" or asked.asks("level_error")

    def is_meant(row: LineCount) -> bool:
        return wanted(row.level) and bool(not instances or named_in(instances, row.instance, row.service))

    told = asked.place | {"service": "+".join(filter(None, names))} | filters | {"instance": " ".join(instances)}
    said = ", ".join(f"{name}={value}" for name, value in told.items() if value) or "*"
    # The names of the subject's logs may include that of an instance which was not chosen.
    meant, used = counted.where(is_meant), f"{text} {reading.text} {reading.level} {reading.stranger} {instances}"
    if not meant.rows:
        doubt = [asked.say("chat.stranger", name=reading.stranger)] if reading.stranger else []
        none = asked.say("chat.logs.none", filters=said, **meant.span)
        return Found([none, *doubt], missed=True, form="logs", used=used)
    head = [asked.say("chat.logs.count", count=meant.total, filters=said, **meant.span), meant.edges]
    head += [meant.writers(), meant.parts("level")]
    is_older = not reading.window and asked.incident and meant.first < asked.incident.start
    if is_older and (inside := await count(asked.but(window=asked.incident), names, **filters)):
        head.append(asked.say("chat.logs.inside", count=inside.where(is_meant).total, **inside.span))
    by_line = asked.asks("ask_first") or asked.asks("ask_last") or instances or not reading.level
    if asked.asks("ask_trace") and (statements := await read_statements(asked, names, **filters)):
        shown = _trace(statements[0].latest.samples[-1])
    elif asked.asks("ask_common") or not by_line:
        shown = [
            statement.told(asked)
            for statement in await read_statements(asked, names, **filters)
            if wanted(statement.latest.level)
        ]
    else:
        shown = [_line(asked, row) for row in await _lines(asked, meant, text) if wanted(row.get("level"))]
    return Found(["".join(head), *shown[:LOG_LINES]], form="logs", used=used)


def _trace(message: str) -> list[str]:
    """Its two ends, since some languages put the exception first and some last."""
    lines, half = [line[:LINE_CHARS] for line in message.splitlines()], LOG_LINES // 2
    return lines if len(lines) <= LOG_LINES else [*lines[:half], "…", *lines[-half:]]


async def _lines(asked: Asked, meant: Counts, text: str | None) -> list[JsonObject]:
    """The gravest, or those at the end that the question asks for."""
    edge = meant.first if asked.asks("ask_first") else meant.last if asked.asks("ask_last") else None
    near = asked.but(window=Window(start=edge - _SECOND, end=edge + _SECOND)) if edge else asked
    rows: list[JsonObject] = []
    for name in asked.names("logs", asked.reading.subject):
        place = asked.place | {"service": name}
        rows += rows_of(await near.fetch("logs", "search_logs", **place, text=text, level=asked.reading.level), "lines")
    counted = {None, *(row.instance or row.service for row in meant.rows)}
    rows.sort(key=lambda row: _time(row).timestamp() if edge else 0, reverse=edge != meant.first)
    return [row for row in rows if _written_by(row) in counted]


async def _pod_logs(asked: Asked, text: str | None) -> Found:
    level, service = asked.reading.level, asked.place["service"]
    filters = {"pod": service, "namespace": asked.place["namespace"], "text": text}
    result = await asked.fetch("kubernetes", "get_pod_logs", **filters, limit=LOG_LINES)
    rows = [row for row in rows_of(result, "lines") if not level or row.get("level") in _FROM[level]]
    said = ", ".join(f"{key}={value}" for key, value in (filters | {"level": level}).items() if value)
    head = asked.say("chat.logs.pod", pod=(result.first.data or {}).get("pod"), shown=len(rows), filters=said)
    lines = [_line(asked, row | {"service": service, "message": row["text"]}) for row in rows]
    return Found([head, *lines], form="logs", used=head)


def _time(row: JsonObject) -> datetime:
    return datetime.fromisoformat(str(row["time"]))


def _line(asked: Asked, row: JsonObject) -> str:
    parts = (row.get("time") and asked.clock(_time(row)), row.get("service"), row.get("level"))
    return f"{' '.join(str(part or '-') for part in parts)} {gist(str(row['message']))}"


def _written_by(row: JsonObject) -> object:
    """Its instance, or a service that is named like one. None, if the line does not tell."""
    labels, service = row.get("labels"), str(row.get("service"))
    return (isinstance(labels, dict) and (labels.get("instance") or labels.get("node"))) or (
        service if INSTANCE.match(service) else None
    )
