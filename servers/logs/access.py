"""Access lines: the share of a service's requests that fail, and how long they take."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import median

from rootcall.messages import tell
from rootcall.schema.finding import Aspect, FindingKind
from rootcall.schema.names import Address
from rootcall.servers.kit.changepoint.requests import BUDGET, FEWEST, OUTAGE, Rise, Tally, find_rise, first_inside
from rootcall.servers.kit.failures import FailureReader
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.significance import ramp, strength
from rootcall.servers.logs.line import Line, ServiceKey
from rootcall.servers.logs.signals import Signal
from rootcall.servers.logs.templates import Template

# Fewer requests than this cannot show that all is well.
_ENOUGH = 10
# Clients are turned away when this share of the answers is 4xx, and this share of the successes is gone.
_MOST = 0.7
# A request is slow at this many times the baseline's 95th percentile, and this much above it.
_SLOW_FACTOR, _SLOW_SECONDS = 2.0, 0.05
# A busy machine delays one request in fifty; one in five is an incident.
_STRAY_SLOW, _MOSTLY_SLOW = 0.02, 0.2
# Failures are over when this many times their usual gap has passed without one.
_QUIET_GAPS = 8
_GATEWAY, _MOST_UPSTREAMS = (502, 504), 5


def examine_access(
    lines: Sequence[Line], template_of: Mapping[Line, Template], start: float, reader: FailureReader
) -> tuple[list[Signal], dict[ServiceKey, list[Aspect]]]:
    """What is wrong, and what could be judged of each service. `lines` are an even sample, oldest first."""
    by_service = group_by((line for line in lines if line.status is not None), lambda line: line.key)
    signals: list[Signal] = []
    judged: dict[ServiceKey, list[Aspect]] = defaultdict(list)
    for key, served in by_service.items():
        signals += _failing(served, template_of, start, len(by_service))
        signals += _upstreams(served, template_of, start, len(by_service), reader)
        signals += _turned_away(served, template_of, start, len(by_service))
        timed = [line for line in served if line.duration is not None]
        usual = sorted(line.duration or 0 for line in timed if line.time < start)
        if len(usual) >= _ENOUGH:
            signals += _slow(timed, usual, template_of, start, len(by_service))
        if sum(line.time >= start for line in served) >= _ENOUGH:
            judged[key] += ["errors", "latency"] if _ENOUGH <= len(usual) < len(timed) else ["errors"]
    return signals, judged


def _failing(served: list[Line], template_of: Mapping[Line, Template], start: float, tests: int) -> Iterator[Signal]:
    marks, first = [(line.status or 0) >= 500 for line in served], first_inside(served, start)
    inside = Tally.of(marks[first:])
    if rise := find_rise(served, marks, start, FEWEST):
        yield _answered(rise, strength(rise.p(), ramp(rise.added, BUDGET, OUTAGE), tests), "rose", template_of)
    elif inside.hits >= max(_ENOUGH, OUTAGE * inside.total):
        rise = Rise(served, marks, range(first, len(served)), inside, Tally.of(marks[:first]), 1)
        sure, compared = (0.45, "as_before") if first >= _ENOUGH else (0.75, "uncompared")
        yield _answered(rise, sure, compared, template_of)


def _upstreams(
    served: list[Line], template_of: Mapping[Line, Template], start: float, tests: int, reader: FailureReader
) -> Iterator[Signal]:
    """A proxy's 502 or 504 is about the server that it passed the request to."""
    passed = group_by((line for line in served if line.upstream), lambda line: line.upstream or "")
    failing = Counter({name: sum(line.status in _GATEWAY for line in own) for name, own in passed.items()})
    for upstream, _ in (+failing).most_common(_MOST_UPSTREAMS):
        address = Address.parse(upstream.rpartition(" ")[2])
        marks = [line.upstream == upstream and line.status in _GATEWAY for line in served]
        if not (address and address.port and (rise := find_rise(served, marks, start, FEWEST))):
            continue
        signal = _answered(rise, strength(rise.p(), ramp(rise.added, BUDGET, OUTAGE), tests), "rose", template_of)
        # A server that has answered before may have written the 502 itself.
        cause = "answers_errors" if failing[upstream] < len(passed[upstream]) else "unreachable"
        failure = reader.of_upstream("times_out" if rise.marked[-1].status == 504 else cause, address)
        yield replace(signal, kind=failure.kind, cause=failure.cause, mechanism=failure.mechanism, failure=failure)


def _turned_away(
    served: list[Line], template_of: Mapping[Line, Template], start: float, tests: int
) -> Iterator[Signal]:
    """A status of 4xx that takes the place of the successes. A scanner's only adds to them."""
    rise = find_rise(served, [400 <= (line.status or 0) < 500 for line in served], start, FEWEST)
    if not rise or rise.now.hits < _ENOUGH or rise.now.share < _MOST:
        return
    before, during = rise.earlier, served[rise.run.start : rise.run.stop]
    usual = sum((line.status or 0) < 400 for line in before) / max(during[0].time - before[0].time, 1)
    expected = usual * (during[-1].time - during[0].time)
    if expected >= _ENOUGH and sum((line.status or 0) < 400 for line in during) < (1 - _MOST) * expected:
        yield _answered(rise, strength(rise.p(), 1, tests), "rose", template_of)


def _answered(rise: Rise[Line], sure: float, compared: str, template_of: Mapping[Line, Template]) -> Signal:
    commonest = Counter(line.status for line in rise.marked).most_common(2)
    statuses = tell("finding.or").join(str(status) for status, _ in commonest)
    says = tell(f"logs.answered.{compared}", statuses=statuses, now=rise.now, usual=rise.usual)
    return _signal("errors_up", says, sure, rise, template_of)


def _slow(
    timed: list[Line], usual: list[float], template_of: Mapping[Line, Template], start: float, tests: int
) -> Iterator[Signal]:
    high = usual[len(usual) * 19 // 20]
    bar = max(_SLOW_FACTOR * high, high + _SLOW_SECONDS)
    seconds = [line.duration or 0 for line in timed]
    if rise := find_rise(timed, [taken > bar for taken in seconds], start, FEWEST):
        before, now = median(usual), median(line.duration or 0 for line in rise.marked)
        says = tell("logs.slow", now=rise.now, slow=now * 1000, usual=before * 1000)
        sure = strength(rise.p(), ramp(rise.added, _STRAY_SLOW, _MOSTLY_SLOW), tests)
        signal = _signal("latency_up", says, sure, rise, template_of)
        yield replace(signal, baseline=before, now=now, unit="s", series=(signal.series[0], seconds))


def _signal(
    kind: FindingKind, says: str, sure: float, rise: Rise[Line], template_of: Mapping[Line, Template]
) -> Signal:
    hits = rise.marked
    template = template_of[hits[len(hits) // 2]]
    ended = len(rise.points) - rise.run.stop > _QUIET_GAPS / rise.now.share
    return Signal.of(rise, kind, says, (template,), sure, hits, ended)
