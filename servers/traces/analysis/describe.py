"""The fields that every finding takes from its rise: when, where, and which requests show it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Finding, FindingKind
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.requests import Rise, Tally
from rootcall.servers.kit.significance import MAX_INSTANCES, REPORTED, proportion_p, trend
from rootcall.servers.traces.analysis.points import Point
from rootcall.servers.traces.spans import Process

# Instances are told apart when chance would do it once in a hundred.
_APART_P = 0.01


@dataclass(frozen=True)
class Examined:
    """What one analysis found, and where it had enough requests to look."""

    findings: list[Finding]
    checked: list[tuple[Entity, Aspect]]


@dataclass(frozen=True)
class Spread:
    affected: list[Process]
    spared: list[Process]

    @classmethod
    def of(cls, marks: Iterable[tuple[Process, bool]]) -> "Spread":
        """Every instance counts as affected, unless some stand out from the rest."""
        seen: dict[tuple[str, str], tuple[Process, list[bool]]] = {}
        for process, mark in marks:
            seen.setdefault((process.instance or "", process.version or ""), (process, []))[1].append(mark)
        ordered = [seen[key] for key in sorted(seen)]
        half = max((fmean(marked) for _, marked in ordered), default=0) / 2
        sides: dict[bool, list[tuple[Process, list[bool]]]] = defaultdict(list)
        for process, marked in ordered:
            sides[fmean(marked) >= half].append((process, marked))
        bad, good = (Tally.of([mark for _, marked in sides[side] for mark in marked]) for side in (True, False))
        if proportion_p(*bad, *good) * len(ordered) < _APART_P:
            return cls([process for process, _ in sides[True]], [process for process, _ in sides[False]])
        return cls([process for process, _ in ordered], [])

    def place(self, finding: Finding) -> Finding:
        instances = _names(process.instance for process in self.affected)
        total = len(_names(process.instance for process in (*self.affected, *self.spared)))
        versions = {process.version for process in self.affected}
        apart = self.spared and len(versions) == 1 and versions.isdisjoint(process.version for process in self.spared)
        return finding.but(
            instances=instances[:MAX_INSTANCES],
            instances_total=total or None,
            nodes=_names(process.node for process in self.affected)[:MAX_INSTANCES],
            version=versions.pop() if apart else None,
        )


def _names(names: Iterable[str | None]) -> list[str]:
    return sorted({name for name in names if name})


def finding_of(
    rise: Rise[Point],
    kind: FindingKind,
    summary: str,
    strength: float,
    *,
    subject: str | None,
    peer: Entity | None = None,
    levels: tuple[float, float, str] | None = None,
    spread: Spread | None = None,
    combine: Callable[[list[float]], float] = fmean,
) -> Finding:
    """`levels` is the baseline, the value now and their unit; without it, the finding is about the marked share."""
    baseline, now, unit = levels or (rise.usual.share, rise.now.share, "ratio")
    values = [point.value for point in rise.points] if levels else list(map(float, rise.marks))
    until, marked = rise.until, rise.marked
    finding = Finding(
        entity=marked[0].span.process.entity,
        kind=kind,
        summary=summary,
        strength=round(strength, 3),
        onset=moment_at(rise.onset),
        until=moment_at(until) if until else None,
        baseline=round(baseline, 6),
        now=round(now, 6),
        unit=unit,
        subject=subject,
        peer=peer,
        trace_ids=examples(marked),
        trend=trend([point.time for point in rise.points], values, combine),
    )
    spread = spread or Spread.of((rise.points[index].span.process, rise.marks[index]) for index in rise.run)
    return spread.place(finding)


def examples(marked: Sequence[Point]) -> list[str]:
    """A typical request, the first, and the worst or latest."""
    by_value = sorted(marked, key=lambda point: point.value)
    chosen = (by_value[len(by_value) // 2], marked[0], by_value[-1])
    return list(dict.fromkeys(point.span.trace_id for point in chosen))


def strongest(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each entity, kind and peer: a fault shows in many of a service's operations."""
    best: dict[tuple[Entity, FindingKind, Entity | None], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.rank):
        if finding.strength >= REPORTED:
            best.setdefault((finding.entity, finding.kind, finding.peer), finding)
    return list(best.values())


def doubted(finding: Finding, most: float, because: str, name: str = "") -> Finding:
    summary = tell(f"traces.doubt.{because}", sentence=finding.summary[:-1], name=name)
    return finding.but(strength=min(finding.strength, most), summary=summary)
