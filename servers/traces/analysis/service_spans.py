"""A trace as visits to services, each with its own time and the calls that it made."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from rootcall.schema.entity import Entity
from rootcall.schema.topology import Edge
from rootcall.servers.traces.analysis.peers import peer_of
from rootcall.servers.traces.spans import Span, Trace

# A path segment that is a number, or holds a run of digits too long for a version such as v1.
_PATH_ID = re.compile(r"/(?:\d+|(?=[\w-]*\d{3})[\w-]+|[0-9a-f-]{16,})(?=/|$)")
_CATCH_ALL = re.compile(r"(HTTP )?[A-Z]*|.*/\*+|ingress.*")


@dataclass(slots=True, eq=False)
class Hop:
    """One call. Either end may have written no span."""

    callee: Entity
    client: Span | None
    visit: "Visit | None"  # None: the callee is known only from `client`
    span: Span  # the call as near to the caller's view as there is
    step: str  # what was asked of the callee

    @property
    def waits(self) -> bool:
        return self.span.kind not in ("producer", "consumer") and not (
            self.visit and self.visit.entry.kind == "consumer"
        )

    @property
    def lost(self) -> int | None:
        """Time between the two ends. A difference of durations, each from one clock, so skew cannot move it."""
        if self.client is None or self.visit is None or not self.waits:
            return None
        return max(0, self.client.duration - self.visit.entry.duration)


@dataclass(slots=True, eq=False)
class Visit:
    """What one service did for one request."""

    trace: Trace
    entry: Span
    entity: Entity
    operation: str
    caller: "Visit | None"
    spans: list[Span] = field(default_factory=list)  # the service's own, in pre-order
    hops: list[Hop] = field(default_factory=list)
    own: int = 0  # microseconds in its own code, calls excluded
    failed: bool = False  # one of its own spans did
    unanswered: bool = False  # it made a call whose callee is unknown

    @property
    def service(self) -> str:
        return self.entry.process.service

    @property
    def route(self) -> str:
        """A gateway has one catch-all operation for everything, so there the operation behind it is used."""
        behind = self.hops[0].visit if len(self.hops) == 1 else None
        return behind.operation if behind and _CATCH_ALL.fullmatch(self.operation) else self.operation


def visits_of(traces: Sequence[Trace]) -> list[Visit]:
    """Request by request, each in pre-order."""
    visits = [visit for trace in traces for visit in _visits(trace)]
    # Sampling and full buffers lose the far end of a call. Its client span is then known by its name.
    called = {hop.client.name for visit in visits for hop in visit.hops if hop.client}
    for visit in visits:
        waits = [hop.span for hop in visit.hops]
        for span in visit.spans:
            if span.children:
                continue
            if peer := peer_of(span):
                visit.hops.append(Hop(peer, span, None, span, without_ids(span.name)))
            elif span.kind == "client" or (span.kind is None and span.name in called and span is not visit.entry):
                visit.unanswered = True
            else:
                continue
            waits.append(span)
        visit.own = visit.entry.duration
        if waits:
            visit.hops.sort(key=lambda hop: hop.span.start)
            visit.own = time_outside(visit.entry, sorted(waits, key=lambda span: span.start))
    return visits


def _visits(trace: Trace) -> list[Visit]:
    visits: list[Visit] = []
    visit_of: dict[Span, Visit] = {}
    for span in trace.spans:
        parent = span.parent
        if parent is None or span.is_entry:
            visit = Visit(trace, span, span.process.entity, operation_of(span), visit_of[parent] if parent else None)
            visits.append(visit)
            if parent and visit.caller:
                client = parent if _is_client(parent) else None
                visit.caller.hops.append(Hop(visit.entity, client, visit, client or span, visit.operation))
        else:
            visit = visit_of[parent]
        visit_of[span] = visit
        visit.spans.append(span)
        visit.failed |= span.failed
    return visits


def _is_client(span: Span) -> bool:
    if len(span.children) != 1 or not span.children[0].is_entry:
        return False
    # With no kind, an inner span whose only child is in another service is the client of that call.
    return span.kind in ("client", "producer") or (span.kind is None and not span.is_entry)


def time_outside(span: Span, inner: Iterable[Span]) -> int:
    """The part of a span that none of `inner`, ordered by start, covers."""
    covered, reached, end = 0, span.start, span.start + span.duration
    for child in inner:
        start = child.start
        if child.process is not span.process and child.kind != "consumer":
            # Another machine's clock may be off, so the child is moved inside the span that waited for it.
            start = max(span.start, min(start, end - child.duration))
        stop = min(end, start + child.duration)
        if stop > reached:
            covered += stop - max(start, reached)
            reached = stop
    return span.duration - covered


def operation_of(span: Span) -> str:
    """Some instrumentations name a span by its method alone, and some by a path with ids in it."""
    if span.attributes and (route := span.attributes.get("http.route")) and route not in span.name:
        return f"{span.name} {route}"
    return without_ids(span.name)


@lru_cache(maxsize=8192)
def without_ids(name: str) -> str:
    return _PATH_ID.sub("/{id}", name.partition("?")[0])


def edges_of(visits: Iterable[Visit]) -> list[Edge]:
    counts = Counter((visit.entity, hop.callee) for visit in visits for hop in visit.hops)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], str(item[0][0]), str(item[0][1])))
    return [Edge(caller=caller, callee=callee, calls=calls) for (caller, callee), calls in ranked if caller != callee]
