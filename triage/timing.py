"""Why a request timed out, by its trace. Code and config come first: a resource is blamed last."""

from collections import Counter
from collections.abc import Container

from rootcall.host.evidence import Cited
from rootcall.triage.calls import Calls, Party
from rootcall.triage.causes import Cause, Kind, Quote
from rootcall.triage.telemetry import Span
from rootcall.triage.words import says

# A call that takes this much of a request's time explains it.
_MOST_OF_IT = 0.5
# With fewer, one of the calls is itself most of the time.
_LEAST_SERIAL = 3
# Calls that run side by side add up to more than the stretch that they cover.
_OVERLAP = 1.25
# No call over a network can be relied on to finish sooner, so a limit below this is the fault.
_TIGHT_MS = 100
# A callee that finished within this multiple of the wait was nearly in time.
_NEARLY = 4


def where_time_went(calls: Calls, quotes: tuple[Quote, ...], complaining: Container[str | None]) -> Cause | None:
    """`complaining` are the callees that logged a warning of their own."""
    if calls.entry is None:
        return None
    path = [calls.entry]
    while children := [cited for cited in calls.children(path[-1]) if cited not in path]:
        half = path[-1].item.duration_ms * _MOST_OF_IT
        slowest = max(children, key=lambda cited: cited.item.duration_ms)
        # Retries of a call that keeps failing are no series: there the callee is at fault.
        retried = [cited for cited in children if cited.item.failed]
        if slowest.item.duration_ms >= half or (len(retried) > 1 and _spent(retried) >= half):
            path.append(slowest)
        elif len(children) >= _LEAST_SERIAL and half <= _spent(children) <= _stretch(children) * _OVERLAP:
            facts = {"count": len(children), "ms": round(_spent(children)), "longest": round(slowest.item.duration_ms)}
            most_called = Counter(calls.party(cited).name for cited in children).most_common(3)
            return Cause("serial_calls", (*quotes[:1], _named(slowest)), ", ".join(dict(most_called)), facts)
        else:
            break
    party = calls.party(path[-1])
    is_its_own = party.side == "ours" and party.name in complaining
    kind = "slow_code" if is_its_own else _waited_for([cited.item for cited in path[1:]], party)
    return Cause(kind, (*quotes[:1], _named(path[-1])), party.name)


def _waited_for(path: list[Span], party: Party) -> Kind:
    if not path:  # in the handler itself
        return "slow_code"
    last = path[-1]
    waited = next((span for span in path if span.failed), last).duration_ms
    finished = next((span.duration_ms for span in path if span.kind == "server" and not span.failed), 0)
    if party.side == "external" or waited < _TIGHT_MS or waited < finished <= waited * _NEARLY:
        return "tight_timeout"
    # A read by key or a connection could not have been cheaper. A query could.
    is_query = says("query", last.operation, last.attributes.get("db.statement"))
    return "resource" if party.side == "cloud" and (not is_query or says("down", last.text)) else "slow_code"


def _named(span: Cited[Span]) -> Quote:
    return Quote(span, span.item.operation)


def _spent(calls: list[Cited[Span]]) -> float:
    return sum(cited.item.duration_ms for cited in calls)


def _stretch(calls: list[Cited[Span]]) -> float:
    spans = [cited.item for cited in calls]
    return max(span.offset_ms + span.duration_ms for span in spans) - min(span.offset_ms for span in spans)
