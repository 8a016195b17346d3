"""One request's calls: who was at the other end of each, and which failed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rootcall.host.evidence import Cited
from rootcall.schema.topology import Resource
from rootcall.triage.context import Context
from rootcall.triage.telemetry import Span
from rootcall.triage.words import says

Side = Literal["ours", "external", "cloud"]

_PUBLIC_HOST = re.compile(r"[\w-]+\.[\w.-]*[a-z](?<!local)(?<!internal)(?<!svc)(:\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Party:
    name: str
    side: Side


def party_of(resource: Resource) -> Party:
    kind = resource.entity.kind
    is_ours = kind in ("service", "app", "project", "domain") and "provider" not in resource.attributes
    return Party(resource.entity.name, "external" if kind == "external" else "ours" if is_ours else "cloud")


class Calls:
    """The part of a trace from the alert's service down."""

    def __init__(self, spans: Sequence[Cited[Span]], context: Context) -> None:
        self._context = context
        self._children: dict[str | None, list[Cited[Span]]] = defaultdict(list)
        for cited in spans:
            self._children[cited.item.parent].append(cited)
        own = [found for found in spans if found.item.service == context.service]
        ids = {found.item.span_id for found in own}
        self.entries = [found for found in own if found.item.parent not in ids]
        self.entry = max(self.entries, key=lambda found: (found.item.failed, found.item.duration_ms), default=None)
        inside = {found.item.span_id for entry in self.entries for found in [entry, *self.below(entry)]}
        self.above = [found for found in spans if found.item.span_id not in inside]
        earlier = [span for span in self.above if self.entry and span.item.offset_ms <= self.entry.item.offset_ms]
        self.callers = context.caller_names | {span.item.service for span in earlier}  # declared, or seen in the trace

    def children(self, span: Cited[Span]) -> list[Cited[Span]]:
        return self._children[span.item.span_id]

    def below(self, span: Cited[Span]) -> Iterator[Cited[Span]]:
        waiting, seen = list(self.children(span)), {span.item.span_id}
        while waiting:
            if (child := waiting.pop()).item.span_id not in seen:
                seen.add(child.item.span_id)
                yield child
                waiting += self.children(child)

    def party(self, cited: Cited[Span]) -> Party:
        span = cited.item
        if served := next((found for found in self.children(cited) if found.item.service != span.service), None):
            return Party(served.item.service if span.kind == "client" else span.service, "ours")
        if span.kind in ("server", "consumer") or not span.peer:
            return Party(span.service, "ours")
        if resource := self._context.resources.get(span.peer):
            return party_of(resource)
        is_a_store = any(key.startswith(("db.", "messaging.", "aws.")) for key in span.attributes)
        if is_a_store or says("datastore", span.peer):
            return Party(span.peer, "cloud")
        return Party(span.peer, "external" if _PUBLIC_HOST.fullmatch(span.peer) else "ours")

    @property
    def failures(self) -> list[Cited[Span]]:
        """The failed calls that nothing made good, the deepest and latest first."""
        spans = list(self.below(self.entry)) if self.entry else []
        last = {
            (cited.item.service, cited.item.peer, cited.item.operation): cited
            for cited in sorted(spans, key=lambda found: found.item.offset_ms)
        }
        failed = [cited for cited in last.values() if cited.item.failed]
        return sorted(failed, key=lambda cited: -cited.item.offset_ms)
