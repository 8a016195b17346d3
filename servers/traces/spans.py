"""Spans and traces, the same from every back end. Times are whole microseconds, the finest that Jaeger keeps."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from operator import attrgetter
from typing import Literal
from weakref import WeakValueDictionary

from rootcall.schema.entity import Entity
from rootcall.schema.settings import Source
from rootcall.servers.kit.grouping import group_by

MICROS = 1_000_000
SpanKind = Literal["internal", "server", "client", "producer", "consumer"]
Attributes = Mapping[str, str]


def first_of(attributes: Attributes, *keys: str) -> str | None:
    for key in keys:
        if value := attributes.get(key):
            return value
    return None


@dataclass(frozen=True, eq=False)
class Process:
    """The running copy of a service that wrote a span."""

    entity: Entity
    service: str  # the entity as text, which is cheap to hash and compare
    instance: str | None
    node: str | None
    version: str | None
    attributes: Attributes


# Equal processes and equal entities are one object, which makes comparing them cheap.
_PROCESSES: WeakValueDictionary[object, Process] = WeakValueDictionary()
_entity = lru_cache(maxsize=4096)(Entity)


def process_of(attributes: Attributes, source: Source) -> Process:
    key = (source.cluster, source.environment, *sorted(attributes.items()))
    if known := _PROCESSES.get(key):
        return known
    entity = _entity(
        name=first_of(attributes, "service.name", "k8s.deployment.name") or "unknown_service",
        namespace=first_of(attributes, "k8s.namespace.name", "service.namespace"),
        cluster=attributes.get("k8s.cluster.name") or source.cluster,
        environment=first_of(attributes, "deployment.environment.name", "deployment.environment") or source.environment,
    )
    instance = first_of(attributes, "k8s.pod.name", "host.name", "hostname", "service.instance.id")
    node, version = attributes.get("k8s.node.name"), attributes.get("service.version")
    return _PROCESSES.setdefault(key, Process(entity, str(entity), instance, node, version, attributes))


@dataclass(slots=True, eq=False)
class Span:
    trace_id: str
    span_id: str
    parent_id: str | None
    name: str
    start: int
    duration: int
    process: Process
    kind: SpanKind | None
    failed: bool
    exception: str | None  # type, message and stack trace
    attributes: Attributes
    # Set by `Trace.of`.
    parent: "Span | None" = field(default=None, repr=False)
    children: "list[Span]" = field(default_factory=list, repr=False)
    depth: int = -1
    is_entry: bool = True  # a request enters its service here

    def unlinked(self) -> "Span":
        """A copy to make another trace of."""
        return replace(self, parent=None, children=[], depth=-1, is_entry=True)

    @property
    def end(self) -> int:
        return self.start + self.duration


@dataclass(frozen=True, eq=False)
class Trace:
    id: str
    spans: list[Span]  # in pre-order, siblings by start
    roots: list[Span]  # more than one when spans were lost
    time: float  # when it began, in epoch seconds

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Trace":
        """Link the spans of one trace. A repeated span counts once, and a loop of parents is cut."""
        ordered = sorted(spans, key=_BY_START)
        by_id = {span.span_id: span for span in ordered}
        if len(by_id) < len(ordered):
            by_id = _distinct(ordered)
            ordered = sorted(by_id.values(), key=_BY_START)
        for span in ordered:
            if span.parent_id is not None:
                half = by_id.get(span.parent_id + _SERVER_HALF)
                span.parent = half if half and half is not span else by_id.get(span.parent_id)
            if span.parent:
                span.parent.children.append(span)
        walked: list[Span] = []
        roots = []
        parentless = sorted((span for span in ordered if not span.parent), key=lambda span: span.parent_id is not None)
        for span in (*parentless, *ordered):
            if span.depth < 0:
                roots.append(span)
                _walk(span, walked)
        return cls(walked[0].trace_id, walked, roots, walked[0].start / MICROS)

    @property
    def root(self) -> Span:
        return self.spans[0]

    @property
    def duration(self) -> int:
        return max(root.end for root in self.roots) - min(root.start for root in self.roots)

    @property
    def failed(self) -> bool:
        return any(span.failed for span in self.spans)


_SERVER_HALF = "-server"
_BY_START = attrgetter("start", "span_id")


def _distinct(ordered: list[Span]) -> dict[str, Span]:
    by_id: dict[str, Span] = {}
    for span in sorted(ordered, key=lambda span: span.kind == "server"):
        first = by_id.setdefault(span.span_id, span)
        if span.kind == "server" and first.kind == "client":  # Zipkin and B3 give both ends of a call one span id
            span.span_id, span.parent_id = first.span_id + _SERVER_HALF, first.span_id
            by_id[span.span_id] = span
    return by_id


def _walk(root: Span, walked: list[Span]) -> None:
    if root.parent is not None:
        root.parent.children.remove(root)
        root.parent = None
    root.depth, pending = 0, [root]
    while pending:
        walked.append(span := pending.pop())
        for child in reversed(span.children):
            called = child.kind in ("server", "consumer") and span.kind in ("client", "producer")
            child.depth, child.is_entry = span.depth + 1, called or child.process.service != span.process.service
            pending.append(child)


def assemble(spans: Iterable[Span]) -> list[Trace]:
    return in_order(map(Trace.of, group_by(spans, attrgetter("trace_id")).values()))


def in_order(traces: Iterable[Trace]) -> list[Trace]:
    """Each trace once, oldest first."""
    return sorted({trace.id: trace for trace in traces}.values(), key=lambda trace: (trace.root.start, trace.id))
