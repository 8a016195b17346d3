"""Failures that are new or more frequent: where they begin, and what users see of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Finding
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.requests import BUDGET, OUTAGE, Rise, find_rise, first_inside
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.significance import NOTABLE, count_p, proportion_p, ramp, strength
from rootcall.servers.kit.stacks import frames_in
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.traces.analysis.describe import Examined, Spread, examples, finding_of, strongest
from rootcall.servers.traces.analysis.failures import error_text, failure_marks, quote_of, status_of
from rootcall.servers.traces.analysis.points import Point
from rootcall.servers.traces.analysis.service_spans import Visit, without_ids
from rootcall.servers.traces.analysis.slowdowns import ENOUGH
from rootcall.servers.traces.analysis.words import short
from rootcall.servers.traces.spans import Span

# Half as many again comes with load; five times as many does not.
_DRIFT, _FAULT = 1.5, 5.0
# A failure that no request's first span shows was retried, or done without.
_HANDLED = 0.75
# The most for errors whose rate, or whose past, is unknown.
_UNCOMPARED = 0.6


class _Failure(NamedTuple):
    """One way of failing. A service's everyday errors must not hide a new kind."""

    entity: Entity
    peer: Entity | None
    place: str
    headline: str


class _Seen(NamedTuple):
    point: Point
    visit: Visit


def examine_errors(visits: Sequence[Visit], extra: Sequence[Visit], start: float, redact: Redact) -> Examined:
    """`extra` are the visits of requests that were fetched because they failed."""
    by_service = group_by(visits, lambda visit: visit.entity)
    failures = _origins(visits)
    findings = []
    for failure, seen in failures.items():
        operations = {case.visit.operation for case in seen}
        exposed = [visit for visit in by_service[failure.entity] if visit.operation in operations]
        points = _marked({case.visit: case.point.span for case in seen}, exposed)
        marks = [bool(point.value) for point in points]
        rise = find_rise(points, marks, start)
        if rise:
            handled = not any(case.visit.trace.root.failed for case in seen)
            findings.append(_origin_finding(failure, rise, _HANDLED if handled else 1.0, len(failures), redact))
        if not first_inside(points, start) and (not rise or rise.usual.total < ENOUGH):
            inside = [case.point for case in seen]
            share = len(inside) / len(exposed)
            findings.append(_uncompared(failure, inside, _UNCOMPARED * ramp(share, BUDGET, 1), "uncompared", redact))
    findings += _rare(failures, _origins(extra), visits, start, redact)
    checked: list[tuple[Entity, Aspect]] = []
    for entity, own in by_service.items():
        inside_visits = [visit for visit in own if visit.trace.time >= start]
        # Spans with no kind, status or attributes could not have shown a failure.
        if len(inside_visits) >= ENOUGH and any(visit.entry.kind or visit.entry.attributes for visit in own):
            checked.append((entity, "errors"))
            checked += [(hop.callee, "errors") for visit in inside_visits for hop in visit.hops if hop.visit is None]
        findings += _front_door([visit for visit in own if visit.entry is visit.trace.root], start, redact)
    return Examined(strongest(findings), checked)


def _origins(visits: Sequence[Visit]) -> dict[_Failure, list[_Seen]]:
    failing = [visit for visit in visits if visit.failed]
    marks = {span: mark for trace in {visit.trace for visit in failing} for span, mark in failure_marks(trace).items()}
    found: dict[_Failure, list[_Seen]] = defaultdict(list)
    for visit in failing:
        callees = {hop.client: hop.callee for hop in visit.hops}
        for span in visit.spans:
            if marks.get(span) == "origin":
                # The type of the exception; its message often holds ids.
                headline = _without_digits((error_text(span) or "").partition("\n")[0].partition(":")[0][:80])
                failure = _Failure(visit.entity, callees.get(span), without_ids(span.name), headline)
                found[failure].append(_Seen(Point(visit.trace.time, 1, span), visit))
    return found


def _without_digits(text: str) -> str:
    return " ".join(word for word in text.split() if not any(map(str.isdigit, word)))


def _marked(failed: dict[Visit, Span], exposed: Sequence[Visit]) -> list[Point]:
    """One point per request, which is 1 if any of its visits failed."""
    points: dict[str, Point] = {}
    for visit in exposed:
        if visit in failed or visit.trace.id not in points:
            points[visit.trace.id] = Point(visit.trace.time, visit in failed, failed.get(visit, visit.entry))
    return list(points.values())


def _effect(rise: Rise[Point]) -> float:
    now, before = rise.now.share, rise.usual.share
    return min(ramp(now - before, BUDGET, OUTAGE), ramp(now / before, _DRIFT, _FAULT) if before else 1.0)


def _what(failure: _Failure, span: Span, redact: Redact) -> str:
    key, peer = ("traces.calls_failed", failure.peer.name) if failure.peer else ("traces.began", None)
    return tell(key, name=failure.entity.name, peer=peer, place=short(failure.place, redact), status=status_of(span))


def _origin_finding(failure: _Failure, rise: Rise[Point], weight: float, tests: int, redact: Redact) -> Finding:
    span = rise.marked[len(rise.marked) // 2].span
    finding = finding_of(
        rise,
        "dependency_errors" if failure.peer else "error_origin",
        tell("traces.errors", what=_what(failure, span, redact), now=rise.now, usual=rise.usual),
        strength(rise.p(), weight * _effect(rise), tests),
        subject=short(failure.place, redact),
        peer=failure.peer,
    )
    frames = frames_in(redact(error_text(span) or ""))
    return finding.but(quote=quote_of(span, redact), frames=frames)


def _uncompared(failure: _Failure, points: list[Point], score: float, past: str, redact: Redact) -> Finding:
    span, requests = points[len(points) // 2].span, len({point.span.trace_id for point in points})
    finding = Finding(
        entity=failure.entity,
        kind="dependency_errors" if failure.peer else "error_origin",
        summary=tell(f"traces.errors.{past}", what=_what(failure, span, redact), count=requests),
        strength=round(score, 3),
        onset=moment_at(points[0].time),
        now=requests,
        unit="count",
        subject=short(failure.place, redact),
        quote=quote_of(span, redact),
        frames=frames_in(redact(error_text(span) or "")),
        peer=failure.peer,
        trace_ids=examples(points),
    )
    spread = Spread([point.span.process for point in points], [])
    return spread.place(finding).but(instances_total=None)


def _rare(
    sampled: dict[_Failure, list[_Seen]],
    fetched: dict[_Failure, list[_Seen]],
    visits: Sequence[Visit],
    start: float,
    redact: Redact,
) -> list[Finding]:
    """Kinds of failure too rare for the sample. Their rate is unknown, so only new ones are reported."""
    findings = []
    earlier = Counter((key.entity, case.point.time < start) for key, seen in fetched.items() for case in seen)
    for failure, seen in fetched.items():
        points = sorted((item.point for item in (*seen, *sampled.get(failure, ()))), key=lambda point: point.time)
        if visits and visits[0].trace.time < start <= points[0].time:
            requests = len({point.span.trace_id for point in points})
            p = count_p(requests, points[-1].time - start + 1, 0, start - visits[0].trace.time)
            if others := earlier[failure.entity, True]:
                # Everyday errors may have filled the few that were fetched from before.
                p = max(p, proportion_p(len(seen), earlier[failure.entity, False], 0, others))
            findings.append(_uncompared(failure, points, max(NOTABLE, strength(p, _UNCOMPARED)), "new", redact))
    return findings


def _front_door(roots: Sequence[Visit], start: float, redact: Redact) -> list[Finding]:
    findings = []
    routes = {visit.operation for visit in roots if visit.entry.failed}
    for route in routes:
        points = [Point(root.trace.time, root.entry.failed, root.entry) for root in roots if root.operation == route]
        if rise := find_rise(points, [bool(point.value) for point in points], start):
            operation = short(route, redact)
            summary = tell(
                "traces.failed", name=roots[0].entity.name, operation=operation, now=rise.now, usual=rise.usual
            )
            score = strength(rise.p(), _effect(rise), len(routes))
            findings.append(finding_of(rise, "errors_up", summary, score, subject=operation))
    return findings
