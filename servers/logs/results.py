"""What the search tools return, ranked and with repeated labels sent once."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pydantic import Field

from rootcall.policy.shorten import shorten_text
from rootcall.schema.base import Model
from rootcall.schema.logs import LineCount, LineCounts, LogTemplate
from rootcall.schema.window import Moment, moment_at
from rootcall.servers.kit.loglines import Level
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.logs.line import UNKNOWN_SERVICE, Line
from rootcall.servers.logs.routes import durations_of, routes_of, upstream_of
from rootcall.servers.logs.sampling import Sample
from rootcall.servers.logs.templates import group_lines

# About 70 frames: a whole stack trace, and still under half of a page.
MESSAGE_CHARS = 7000
MAX_SAMPLES = 10
# The samples of one template must share a page with it.
_SAMPLE_CHARS = 4000
_LABEL_CHARS = 200
_MAX_LABELS = 30
_MAX_INSTANCES = 5
_MAX_TEMPLATES = 200
_URGENCY: dict[Level | None, int] = {"fatal": 0, "error": 1}
_TEMPLATE_URGENCY = _URGENCY | {"warn": 2}


class LogLine(Model):
    time: Moment
    message: str
    service: str | None = None
    namespace: str | None = None
    level: Level | None = None
    trace_id: str | None = None
    span_id: str | None = None
    labels: dict[str, str] | None = None


class Lines(Model):
    lines: list[LogLine] = Field(default_factory=list)  # fatal, then errors, then the rest; newest first in each
    shared_labels: dict[str, str] = Field(default_factory=dict)  # those that every line has


class Templates(Model):
    templates: list[LogTemplate] = Field(default_factory=list)  # errors, then warnings, then the rest; by count in each


class LogField(Model):
    name: str
    type: str
    role: str | None = None  # what Rootcall reads it as


class LogService(Model):
    service: str
    lines: int


class Fields(Model):
    fields: list[LogField] = Field(default_factory=list)
    services: list[LogService] = Field(default_factory=list)


def shorten(text: str, limit: int, redact: Redact) -> str:
    return text if len(text) <= limit else shorten_text(redact(text), limit)


def rank_lines(lines: Sequence[Line], limit: int, redact: Redact) -> Lines:
    ranked = sorted(lines, key=lambda line: (_URGENCY.get(line.level, 2), -line.time))[:limit]
    labels = [_labels(line) for line in ranked]
    shared = dict(sorted(set.intersection(*(set(label.items()) for label in labels)))) if len(labels) > 1 else {}
    shown = [
        LogLine(
            time=moment_at(line.time),
            message=shorten(line.message, MESSAGE_CHARS, redact),
            service=None if line.service == UNKNOWN_SERVICE else line.service,
            namespace=line.namespace,
            level=line.level,
            trace_id=line.trace_id,
            span_id=line.span_id,
            labels=_bounded({key: value for key, value in own.items() if key not in shared}, redact) or None,
        )
        for line, own in zip(ranked, labels, strict=True)
    ]
    return Lines(lines=shown, shared_labels=_bounded(shared, redact))


def _labels(line: Line) -> dict[str, str]:
    placed = {"instance": line.instance, "node": line.node, "version": line.version}
    return {key: value for key, value in placed.items() if value} | dict(line.labels or {})


def _bounded(labels: Mapping[str, str], redact: Redact) -> dict[str, str]:
    kept = {key: shorten(value, _LABEL_CHARS, redact) for key, value in list(labels.items())[:_MAX_LABELS]}
    return kept | ({"…": f"{len(labels) - len(kept)} more labels left out"} if len(labels) > len(kept) else {})


def rank_templates(taken: Iterable[Sample], samples: int, labels: bool, redact: Redact) -> tuple[Templates, int]:
    """The leading templates, and how many there are."""
    weights = {line: weight for sample in taken for line, weight in sample.stands_for().items()}
    templates = group_lines(sorted(weights, key=lambda line: line.time))
    counts = {template: round(sum(weights[line] for line in template.lines)) for template in templates}
    templates.sort(key=lambda template: (_TEMPLATE_URGENCY.get(template.level, 3), -counts[template]))
    shown = [
        LogTemplate(
            template=template.text(redact),
            service=template.service,
            namespace=template.namespace,
            level=template.level,
            count=counts[template],
            estimated=counts[template] != len(template.lines),
            instances=sorted({*filter(None, map(_writer, template.lines))})[:_MAX_INSTANCES],
            first=moment_at(template.lines[0].time),
            last=moment_at(template.lines[-1].time),
            samples=_spread(template.lines, samples, redact),
            labels=_bounded(template.lines[-1].labels or {}, redact) if labels else None,
            slowest=max((line.duration for line in template.lines if line.duration is not None), default=None),
        )
        for template in templates[:_MAX_TEMPLATES]
    ]
    return Templates(templates=shown), len(templates)


def count_lines(sample_by_source: Iterable[Sample], text: str | None, by_route: bool, redact: Redact) -> LineCounts:
    weights = {line: weight for sample in sample_by_source for line, weight in sample.stands_for().items()}
    groups = defaultdict(list)
    # /orders is not /customers/7/orders.
    path = re.compile(rf"(?<![\w/]){re.escape(text)}(?![\w-])" if text and text.startswith("/") else "", re.IGNORECASE)
    matching = sorted((line for line in weights if path.search(line.message)), key=lambda line: line.time)
    routes = routes_of(matching, redact) if by_route else {}
    for line in matching:
        upstream = upstream_of(line) if by_route else None
        groups[line.key, _writer(line), line.level, line.status, routes.get(line), upstream].append(line)
    counts = [
        LineCount(
            service=service,
            namespace=namespace,
            instance=instance,
            level=level,
            status=status,
            route=route,
            upstream=upstream,
            seconds=durations_of(lines) if by_route else [],
            count=round(sum(weights[line] for line in lines)),
            estimated=any(weights[line] != 1 for line in lines),
            first=moment_at(lines[0].time),
            last=moment_at(lines[-1].time),
        )
        for ((service, namespace), instance, level, status, route, upstream), lines in groups.items()
    ]
    return LineCounts(counts=sorted(counts, key=lambda row: -row.count))


def _writer(line: Line) -> str | None:
    """Where nothing names instances, each host runs one."""
    return line.instance or line.node


def _spread(lines: Sequence[Line], count: int, redact: Redact) -> list[str]:
    """Distinct messages from the first to the last. Long ones are fewer, not shorter."""
    shown: list[str] = []
    for index in range(count):
        message = shorten(lines[index * (len(lines) - 1) // max(count - 1, 1)].message, MESSAGE_CHARS, redact)
        if message not in shown and (not shown or sum(map(len, shown)) + len(message) <= _SAMPLE_CHARS):
            shown.append(message)
    return shown
