"""Where requests wait: at the front door, in a service's own code, between two services, or in a dependency."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Finding, FindingKind
from rootcall.servers.kit.significance import NOTABLE, REPORTED
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.traces.analysis.describe import Examined, Spread, doubted, finding_of, strongest
from rootcall.servers.traces.analysis.network import NETWORK_DELAY, Link, single_out
from rootcall.servers.traces.analysis.points import Point
from rootcall.servers.traces.analysis.service_spans import Visit
from rootcall.servers.traces.analysis.slowdowns import Compared, Key, Slowdown, compare
from rootcall.servers.traces.analysis.words import duration, short
from rootcall.servers.traces.spans import MICROS, Span

# Real, but as likely to be somebody else's fault.
_AMBIGUOUS, _SIDE_EFFECT = 0.55, 0.35
# All edges cross one network, so each can be judged by the others. Operations and queries differ far more.
_ALIKE, _UNLIKE = 100, 10
# A call takes one to three round trips.
_SAME_SIZE = 3

_Operation = tuple[Entity, str]


def examine_timing(visits: Sequence[Visit], start: float, redact: Redact) -> Examined:
    latency: dict[_Operation, list[Point]] = defaultdict(list)
    own: dict[_Operation, list[Point]] = defaultdict(list)
    lost: dict[Link, list[Point]] = defaultdict(list)
    waited: dict[tuple[Entity, Entity, str], list[Point]] = defaultdict(list)
    blind: set[_Operation | Link] = set()
    for visit in visits:
        entity, time, whole = visit.entity, visit.trace.time, visit.trace.root.duration / MICROS
        itself = Point(time, visit.own / MICROS, visit.entry, whole)
        own[entity, visit.operation].append(itself)
        if visit.entry is visit.trace.root:
            latency[entity, visit.route].append(Point(time, whole, visit.entry, whole))
        for hop in visit.hops:
            if hop.visit is None:
                waited[entity, hop.callee, hop.step].append(Point(time, hop.span.duration / MICROS, hop.span, whole))
            elif (gap := hop.lost) is not None and hop.visit.service != visit.service:
                lost[entity, hop.callee].append(Point(time, gap / MICROS, hop.span, whole))
        if unseen := {hop.callee for hop in visit.hops if hop.client is None and hop.waits}:
            blind.add((entity, visit.operation))
            if len(unseen) == 1 and (link := (entity, unseen.pop()))[1] != entity:
                blind.add(link)
                lost[link].append(itself)

    fronts, owns = compare(latency, start, _UNLIKE), compare(own, start, _UNLIKE)
    links, peers = compare(lost, start, _ALIKE), compare(waited, start, _UNLIKE)
    by_entry = {visit.entry: visit for visit in visits}
    own_time = strongest(
        _unless_blind(_own_time(slowdown, key[1], by_entry, redact), key in blind)
        for key, slowdown in _reportable(owns)
    )
    delays = {
        link: _unless_blind(_finding(slowdown, "call_delay", None, link[1], name=link[0].name), link in blind)
        for link, slowdown in _reportable(links)
    }
    busy = {finding.entity for finding in own_time if finding.strength > _AMBIGUOUS}
    hubs = single_out(links, delays, busy)
    own_time = [_unless_waiting(finding, hubs, delays) for finding in own_time]
    slow_peers = strongest(
        _finding(slowdown, "dependency_slow", short(key[2], redact), key[1]) for key, slowdown in _reportable(peers)
    )
    findings = [
        *strongest(_finding(slowdown, "latency_up", short(key[1], redact)) for key, slowdown in _reportable(fronts)),
        *own_time,
        *delays.values(),
        *hubs,
        *_blame_fairly(slow_peers, busy | {hub.entity for hub in hubs}),
    ]
    checked: list[tuple[Entity, Aspect]] = [
        *((entity, "latency") for entity, _ in fronts.measured),
        *((entity, "own_time") for entity, _ in owns.measured),
        *((entity, "call_delay") for link in links.measured if link not in blind for entity in link),
        *((peer, "latency") for _, peer, _ in peers.measured),
    ]
    return Examined(findings, checked)


def _reportable(compared: Compared[Key]) -> list[tuple[Key, Slowdown]]:
    return [(key, slowdown) for key, slowdown in compared.slowdowns.items() if slowdown.strength >= REPORTED]


def _finding(
    slowdown: Slowdown, kind: FindingKind, subject: str | None, peer: Entity | None = None, **names: str
) -> Finding:
    rise, name = slowdown.rise, slowdown.calls[0].span.process.entity.name
    what = tell(f"traces.{kind}", **{"name": name, "peer": peer and peer.name, "operation": subject} | names)
    summary = tell("traces.slow", what=what, slow=duration(slowdown.slow), now=rise.now, usual=duration(slowdown.usual))
    calls = (call for call in slowdown.calls if rise.onset <= call.time <= rise.last)
    return finding_of(
        rise,
        kind,
        summary,
        slowdown.strength,
        subject=subject,
        peer=peer,
        levels=(slowdown.usual, slowdown.slow, "s"),
        spread=Spread.of((call.span.process, call.value > slowdown.bar) for call in calls),
        # A median would hide a fault that hits the lesser part of the requests.
        combine=median if rise.now.share > 0.5 else fmean,
    )


def _own_time(slowdown: Slowdown, operation: str, visits: Mapping[Span, Visit], redact: Redact) -> Finding:
    slow = [visits[point.span] for point in slowdown.rise.marked]
    # Childless spans that are not known to be calls, and that lie within the own time.
    inner: Counter[tuple[str, bool]] = Counter()
    for visit in slow:
        calls = {hop.span for hop in visit.hops}
        for span in visit.spans[1:]:
            if not span.children and span not in calls and span.kind != "client" and span.duration <= visit.own:
                inner[span.name, span.kind is None] += span.duration
    (name, kindless), spent = max(inner.items(), key=lambda item: item[1], default=(("", False), 0))
    mostly = spent > sum(visit.own for visit in slow) / 2
    operation = short(operation, redact)
    place = tell("traces.mostly", operation=operation, span=short(name, redact)) if mostly else operation
    finding = _finding(slowdown, "own_time_up", operation, operation=place)
    return doubted(finding, _AMBIGUOUS, "untraced") if mostly and kindless else finding


def _unless_waiting(own_time: Finding, hubs: list[Finding], delays: Mapping[Link, Finding]) -> Finding:
    """Opening a connection often happens outside the client span, so a slow path also shows as own time."""
    for hub in (hub for hub in hubs if hub.cause == NETWORK_DELAY):
        delay = delays.get((own_time.entity, hub.entity))
        if delay and 1 / _SAME_SIZE <= (own_time.now or 0) / (delay.now or 1) <= _SAME_SIZE:
            return doubted(own_time, _SIDE_EFFECT, "waits", hub.entity.name)
    return own_time


def _unless_blind(finding: Finding, blind: bool) -> Finding:
    return doubted(finding, _AMBIGUOUS, "no_client_spans") if blind else finding


def _blame_fairly(slow_peers: list[Finding], troubled: set[Entity]) -> list[Finding]:
    """To a caller that is starved or cut off, everything looks slow. It takes a sound witness to blame the peer."""
    witnessed = {peer.peer for peer in slow_peers if peer.entity not in troubled and peer.strength >= NOTABLE}
    return [
        peer if peer.peer in witnessed or peer.entity not in troubled else doubted(peer, _SIDE_EFFECT, "slow_caller")
        for peer in slow_peers
    ]
