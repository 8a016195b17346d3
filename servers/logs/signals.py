"""What the analyses hand to the scan, and how one change is told from the reactions to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from rootcall.messages import tell
from rootcall.schema.finding import FindingKind, Mechanism
from rootcall.servers.kit.changepoint.requests import Point, Rise
from rootcall.servers.kit.failures import Failure
from rootcall.servers.logs.line import Line
from rootcall.servers.logs.templates import Template

# When a request left its usual path: the moment, then tie-breakers that put the deeper place first.
Order = tuple[float, float, int]

# "Real, but may be harmless": a reaction is real, and is not where to look.
REACTION_STRENGTH = 0.45
# A change is a reaction when another came first in most of its requests.
_MOST = 0.6
# A change that could be noise explains nothing.
_CREDIBLE = 0.4
# A reaction stays clearly below what it reacts to, and harm seen only elsewhere stays at the edge of certainty.
_SECOND_PLACE, _INFERRED_HARM = 0.6, 0.8


@dataclass(frozen=True, eq=False)
class Signal:
    """A finding before its text is redacted and written."""

    kind: FindingKind
    template: Template  # names the service
    says: str  # the summary, with {0}, {1}… for the texts of `mentions`
    mentions: tuple[Template, ...]
    strength: float
    lines: Sequence[Line]  # those that show it, oldest first
    onset: float | None
    now: float
    unit: str
    until: float | None = None
    baseline: float | None = None
    series: tuple[Sequence[float], Sequence[float]] = ((), ())  # the times and values of its trend
    operation: Template | None = None  # the statement that opens the request's visit to the service
    quote: Line | None = None
    requests: Mapping[str, Order] = field(default_factory=dict)  # by trace id
    spared: frozenset[str] = frozenset()  # requests that came the same way and went on as usual
    cause: str | None = None
    mechanism: Mechanism | None = None
    failure: Failure | None = None  # what its lines say has failed
    lost: str | None = None  # the service that requests no longer reach
    shown: bool = True  # false when another signal says it better; it still explains what follows it

    @classmethod
    def of(
        cls,
        rise: Rise[Point],
        kind: FindingKind,
        says: str,
        mentions: tuple[Template, ...],
        sure: float,
        lines: Sequence[Line],
        ended: bool,
    ) -> "Signal":
        """About the share of requests that `rise` marks."""
        onset, until = lines[0].time, lines[-1].time if ended else None
        usual, now, shares = rise.usual.share, rise.now.share, ([point.time for point in rise.points], rise.marks)
        return cls(kind, mentions[0], says, mentions, sure, lines, onset, now, "ratio", until, usual, shares)


def weigh_reactions(signals: Sequence[Signal]) -> list[Signal]:
    """The first departure in each request keeps its strength. What follows is weakened, or dropped as a repeat."""
    credible = sorted((signal for signal in signals if signal.strength >= _CREDIBLE), key=lambda other: -other.strength)
    earlier_of = {
        signal: [other for other in credible if other is not signal and _precedes(other, signal)] for signal in signals
    }
    strengths = {signal: _with_consequences(signal, earlier_of) for signal in signals}
    weighed = []
    for signal, earlier in earlier_of.items():
        own = [other for other in earlier if other.template.service == signal.template.service]
        if not signal.shown or (signal.kind == "flow_change" and any(signal.kind == "flow_change" for signal in own)):
            continue
        # An error that names what failed is a reaction to that alone.
        named = signal.failure.callee.name if signal.failure and signal.failure.callee else None
        others = (signal for signal in earlier if signal not in own and named in (None, signal.template.service))
        if first := next(others, None):
            signal = replace(
                signal,
                strength=min(signal.strength, REACTION_STRENGTH, round(strengths[first] * _SECOND_PLACE, 3)),
                says=signal.says + saying("logs.follows", name=first.template.service),
                cause=None,
                mechanism=None,
            )
        else:
            signal = replace(signal, strength=strengths[signal])
        weighed.append(signal)
    return weighed


def _with_consequences(signal: Signal, earlier_of: Mapping[Signal, Sequence[Signal]]) -> float:
    """A branch that looks harmless is not, if other services then fail in most of the requests that take it."""
    if signal.kind != "flow_change" or not signal.shown:
        return signal.strength
    harm = (
        min(later.strength, _INFERRED_HARM)
        for later, earlier in earlier_of.items()
        if signal in earlier
        and later.template.service != signal.template.service
        and len(later.requests.keys() & signal.requests.keys()) > _MOST * len(signal.requests)
    )
    return max([signal.strength, *harm])


def _precedes(first: Signal, second: Signal) -> bool:
    if 2 * len(first.requests.keys() & second.spared) > len(second.spared):
        return False  # requests go through the first unharmed, so it is not what makes them fail here
    shared = first.requests.keys() & second.requests.keys()
    earlier = sum(first.requests[trace_id] < second.requests[trace_id] for trace_id in shared)
    return earlier > _MOST * len(second.requests)


def saying(key: str, **values: object) -> str:
    """A `Signal.says`. In the message, {first}, {second} and {third} stand for the texts of `mentions`."""
    escaped = {
        name: value.replace("{", "{{").replace("}", "}}") for name, value in values.items() if isinstance(value, str)
    }
    return tell(key, first="{0}", second="{1}", third="{2}", **values | escaped)
