"""The kinds of line that components have logged, and how to quote one."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from rootcall.messages.keywords import keywords, spellings
from rootcall.messages.text import duration, one_line, quantity
from rootcall.schema.entity import Entity
from rootcall.schema.logs import LogTemplate
from rootcall.service.chat.lookups.asked import Asked
from rootcall.service.chat.lookups.counts import ERROR_LEVELS, has_stopped

LINE_CHARS, _AROUND_CHARS, _SEARCHED_CHARS = 240, 80, 2000
_TEMPLATES_READ = 200
# With fewer lines, there is no usual gap between them.
_ROUTINE = 10
# What a record of several lines is about: its exception, or a slow log's statement.
_POINT = re.compile(r"^(?:(?:[Cc]aused by: )?[\w.$]*(?:Error|Exception)\b|SELECT |UPDATE |DELETE ).*", re.MULTILINE)
# Syslog's header and the program's own time: the answer gives the time and the writer.
_HEADER = re.compile(
    r"^(?:(?:\S+T\S+|\w{3} [ \d]\d [\d:]{8}) \S+ [\w./-]+\[\d+\]: )?"
    r"(?:\[?\d{4}[-/]\d\d[-/]\d\d[T ][\d:.,]+(?: ?(?:UTC|Z|[+-][\d:]+))?\]? (?:- )?)?"
)
_SAID = ("msg", "message", "event")
_NOT_SHOWN = ("time", "timestamp", "ts", "level", "pid", "stack", "config")
_FRAME = re.compile(r"\s+at |  File |    |#\d|Traceback \(|Stack trace:")
_ACCESS = re.compile(
    r'\b(?:GET|POST|PUT|PATCH|DELETE|HEAD) /\S*(?: .*)? (?:status \w+|HTTP/<\*>"$)'
    r"|^(?:handled request|incoming request|request completed)$"
)


@dataclass(frozen=True)
class Statement:
    """One log statement of one component, over all its instances."""

    component: Entity
    templates: list[LogTemplate]  # the one with the newest line last

    @property
    def count(self) -> int:
        return sum(template.count for template in self.templates)

    @property
    def earliest(self) -> LogTemplate:
        return min(self.templates, key=lambda template: template.first)

    @property
    def latest(self) -> LogTemplate:
        return self.templates[-1]

    @property
    def writers(self) -> list[str]:
        return sorted({name for template in self.templates for name in template.instances or [template.service]})

    @property
    def is_error(self) -> bool:
        return self.latest.level in ERROR_LEVELS

    @property
    def names_itself(self) -> bool:
        """ "pricing 2.5.0 booted" tells the service's version, and "Puma version 5.6.5" a library's."""
        return any(name in self.latest.template for name in (self.component.name, self.latest.service))

    @property
    def is_access(self) -> bool:
        return bool(_ACCESS.search(self.latest.template))

    @property
    def sample(self) -> str:
        """The newest, without the frames of its stack trace, whose words are those of libraries."""
        message = (self.latest.samples or [self.latest.template])[-1]
        lines = [line for line in message.split("\n") if not _FRAME.match(line)]
        fields = _listed(label for label in (self.latest.labels or {}).items() if label[1] not in message)
        return " ".join(["\n".join(lines)[:_SEARCHED_CHARS], fields]).strip()

    def told(self, asked: Asked, wanted: frozenset[str] = frozenset()) -> str:
        earliest, latest, is_first = self.earliest, self.latest, asked.asks("ask_first")
        line = gist(earliest.samples[0] if is_first and earliest.samples else self.sample, wanted)
        name, times = self.component.name, {"first": asked.clock(earliest.first), "last": asked.clock(latest.last)}
        if (writers := self.writers) and writers != [name]:
            name += f" ({', '.join(writers)})"
        is_sampled = any(template.estimated for template in self.templates)
        count = f"{'~' if is_sampled else ''}{self.count:,}"
        key = "about.logged_once" if self.count == 1 else "about.logged"
        slowest = asked.asks("ask_slowest") and max(template.slowest or 0 for template in self.templates)
        notes = asked.say("about.slowest", duration=quantity(slowest, "s")) if slowest else ""
        which = asked.say("about.first" if is_first else "about.last")
        window = asked.reading.window or asked.incident
        is_routine = self.count >= _ROUTINE and not is_sampled
        if window and is_routine and has_stopped(earliest.first, latest.last, self.count, window.end):
            notes += asked.say("about.stopped", length=duration(window.end - latest.last, asked.reading.language))
        return asked.say(key, name=name, count=count, notes=notes, which=which, line=line, **times)


async def read_statements(asked: Asked, names: Sequence[str | None], **filters: str | None) -> list[Statement]:
    """The commonest first. Access lines come last, since they do not say why a request failed."""
    grouped = defaultdict(list)
    for name in names:
        place = asked.place | {"service": name}
        result = await asked.fetch(
            "logs", "group_logs", **place, **filters, limit=_TEMPLATES_READ, samples=2, labels=True
        )
        for template in sorted(result.parsed("templates", LogTemplate), key=lambda template: template.last):
            grouped[asked.component(template.service, template.namespace), template.level, template.template].append(
                template
            )
    statements = [Statement(key[0], sorted(own, key=lambda template: template.last)) for key, own in grouped.items()]
    return sorted(statements, key=lambda statement: (statement.is_access, -statement.count))


def gist(message: str, wanted: frozenset[str] = frozenset()) -> str:
    """One line. A stack trace may name its exception only at the end, and a `wanted` word may be anywhere."""
    message = _as_fields(_HEADER.sub("", message))
    shown = one_line(message)[:LINE_CHARS]
    raised = [one_line(line)[:LINE_CHARS] for line in _POINT.findall(message)]
    if raised and raised[-1] not in shown:
        shown = f"{one_line(message.splitlines()[0])[:LINE_CHARS]} … {raised[-1]}"
    whole = one_line(message[:_SEARCHED_CHARS])
    missing = (word for key, word in spellings(whole).items() if key in wanted - keywords(shown))
    if (word := next(missing, None)) and (at := whole.lower().find(word)) >= 0:
        shown += f" … {whole[max(0, at - _AROUND_CHARS) : at + _AROUND_CHARS]}"
    return shown


def _as_fields(message: str) -> str:
    """A JSON record with what it says first, and without its time and punctuation."""
    with suppress(ValueError, RecursionError):
        return _listed(_fields(json.loads(message))) or message
    return message


def _fields(record: object) -> Iterator[tuple[str, str]]:
    for name, value in record.items() if isinstance(record, dict) else ():
        yield from _fields(value) if isinstance(value, dict) and name not in _NOT_SHOWN else [(name, str(value))]


def _listed(fields: Iterable[tuple[str, str]]) -> str:
    shown = sorted((field for field in fields if field[0] not in _NOT_SHOWN), key=lambda field: field[0] not in _SAID)
    return " ".join(value if name in _SAID else f"{name.rpartition('.')[2]}={value}" for name, value in shown)
