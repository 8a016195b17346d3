"""From delayed edges to the one service that they have in common.

A delay at a pod may hold up what it receives, what it sends, or both. So a service is a candidate when all of its
incoming edges are delayed, or all of its outgoing ones; the other side counts for it, and only mildly against.
"""

from collections.abc import Mapping, Set
from dataclasses import dataclass
from statistics import median

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding
from rootcall.servers.kit.significance import NOTABLE
from rootcall.servers.traces.analysis.describe import Spread
from rootcall.servers.traces.analysis.slowdowns import Compared, Slowdown
from rootcall.servers.traces.analysis.words import duration
from rootcall.servers.traces.spans import Process, Span

Link = tuple[Entity, Entity]  # caller, callee
# Names from the catalogue of causes.
NETWORK_DELAY, _SLOW_SERVICE = "network_delay", "slow_service"

# One edge in three may miss a delay: it had no calls while it lasted, or they reached a sound instance.
_NEARLY_ALL = 2 / 3
# A path delays every packet, so even the luckiest calls lose a good part of the usual loss: one round trip where
# others need two. A queue or a CPU quota lets some calls straight through.
_LUCKIEST, _FLOOR = 0.1, 0.35
# An edge that loses a quarter of what the worst one does tells nothing about the kind of fault.
_SIDE_EFFECT = 0.25
# Real, but the other end explains it too.
_CONTESTED = 0.55


@dataclass(frozen=True)
class _Candidate:
    entity: Entity
    delayed: list[Link]
    normal: int
    incoming: bool


def single_out(compared: Compared[Link], delays: Mapping[Link, Finding], busy: Set[Entity]) -> list[Finding]:
    """`busy` holds the services whose own time is up, which no network can cause."""
    unexplained = {link for link, finding in delays.items() if finding.strength >= NOTABLE}
    normal = [link for link in compared.measured if link not in delays]
    findings = []
    while candidates := _candidates(unexplained, normal):
        best, *others = sorted(
            candidates, key=lambda other: (-len(other.delayed), other.normal, not other.incoming, str(other.entity))
        )
        contested = any(other.delayed == best.delayed for other in others)
        findings.append(_finding(best, compared.slowdowns, delays, contested, best.entity in busy))
        unexplained -= set(best.delayed)
    return findings


def _candidates(unexplained: Set[Link], normal: list[Link]) -> list[_Candidate]:
    candidates = []
    for entity in {entity for link in unexplained for entity in link}:
        delayed = sorted((link for link in unexplained if entity in link), key=lambda link: tuple(map(str, link)))
        sides = [
            (sum(link[end] == entity for link in delayed), sum(link[end] == entity for link in normal))
            for end in (0, 1)
        ]
        outgoing, incoming = (bad > 0 and bad / (bad + good) >= _NEARLY_ALL for bad, good in sides)
        if outgoing or incoming:
            candidates.append(_Candidate(entity, delayed, sum(good for _, good in sides), incoming))
    return candidates


def _finding(
    hub: _Candidate, slowdowns: Mapping[Link, Slowdown], delays: Mapping[Link, Finding], contested: bool, busy: bool
) -> Finding:
    clearest = max(hub.delayed, key=lambda link: (delays[link].strength, slowdowns[link].rise.now.hits))
    calls = {link: _calls_at(hub.entity, slowdowns[link]) for link in hub.delayed}
    spread = Spread.of((process, excess > 0) for call in calls.values() for process, _, excess in call)
    affected = {process.instance for process in spread.affected}
    losses = [[loss for process, loss, _ in call if process.instance in affected] for call in calls.values()]
    largest = max(map(median, filter(None, losses)))
    main = [lost for lost in losses if lost and median(lost) >= largest * _SIDE_EFFECT]
    even = not busy and largest > 0 and sum(map(_has_floor, main)) >= _NEARLY_ALL * len(main)
    # Stray losses on a lone edge could be either end's.
    contested = contested or (len(hub.delayed) == 1 and not even and not busy)
    shown = delays[clearest]
    # Each further edge is a further witness, though not an independent one.
    strength = min(1.0, shown.strength + 0.1 * (len(hub.delayed) - 1))
    edges = {"delayed": len(hub.delayed), "measured": len(hub.delayed) + hub.normal}
    key = "traces.hub.even" if even else "traces.hub.uneven"
    summary = tell(key, name=hub.entity.name, lost=duration(slowdowns[clearest].slow), **edges)
    strength = round(min(strength, _CONTESTED) if contested else strength, 3)
    cause = NETWORK_DELAY if even else _SLOW_SERVICE
    return spread.place(shown.but(entity=hub.entity, peer=None, summary=summary, strength=strength, cause=cause))


def _calls_at(entity: Entity, slowdown: Slowdown) -> list[tuple[Process, float, float]]:
    """For each call while it lasted: the instance at this end, the time lost, and how far that is over the bar."""
    rise = slowdown.rise
    return [
        (_end(call.span, entity), call.value - slowdown.usual, call.value - slowdown.bar)
        for call in slowdown.calls
        if rise.onset <= call.time <= rise.last
    ]


def _end(span: Span, entity: Entity) -> Process:
    pending = [span]
    while (span := pending.pop()).process.entity != entity:
        pending.extend(span.children)
    return span.process


def _has_floor(losses: list[float]) -> bool:
    return sorted(losses)[int(len(losses) * _LUCKIEST)] >= _FLOOR * median(losses) > 0
