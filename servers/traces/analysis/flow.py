"""Requests that stop short or take another branch, with no error to show for it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from rootcall.messages import CALL_LANGUAGE, say, tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Aspect, Finding, Language
from rootcall.servers.kit.changepoint.flow import Candidate, departures
from rootcall.servers.kit.changepoint.requests import Rise, first_inside
from rootcall.servers.kit.significance import NOTABLE, REPORTED, ramp, strength
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.traces.analysis.describe import Examined, doubted, finding_of, strongest
from rootcall.servers.traces.analysis.points import Point
from rootcall.servers.traces.analysis.service_spans import Visit, without_ids
from rootcall.servers.traces.analysis.words import short
from rootcall.servers.traces.spans import first_of

# With fewer requests, a step that one in three skips would go unseen.
_ENOUGH = 10
# Below 2% of requests, blame the input. Above 40%, blame the service.
_INPUT_SHARE, _SERVICE_SHARE = 0.02, 0.4
# A branch that was already common follows the users and the data. Its share moves a lot with nothing wrong.
_COMMON, _COMMON_WEIGHT = 0.05, 0.45
# Spans show that behaviour changed, never that it is wrong: a new feature looks the same.
_MOST, _MOST_FOR_NEW_STEP = 0.85, 0.5
# The marked requests must be at least twice what their callers' own habits predict.
_BEYOND_MIX = 2.0
# Operations with more distinct steps than this put ids in their span names; the commonest are tested.
_MOST_STEPS = 60
# A few requests in a row often come from one user with one input; fifty do not.
_ONE_USER, _MANY_USERS = 2, 50
# Requests that no longer take such a step have recovered.
_HANDLER = re.compile(r"error|exception|fallback|retry|rollback", re.IGNORECASE)


@dataclass(frozen=True)
class _Found:
    finding: Finding
    visits: dict[str, Visit]  # by trace id


def examine_flow(visits: Sequence[Visit], start: float, redact: Redact) -> Examined:
    operations: dict[tuple[Entity, str], dict[str, Visit]] = defaultdict(dict)
    for visit in visits:
        # A failure explains a short request by itself, and lost spans only look like one.
        if len(visit.trace.roots) == 1 and not visit.unanswered and not visit.failed:
            operations[visit.entity, visit.route].setdefault(visit.trace.id, visit)
    found = []
    checked: list[tuple[Entity, Aspect]] = []
    for (entity, operation), by_trace in operations.items():
        seen = list(by_trace.values())
        points = [Point(visit.trace.time, 0, visit.entry) for visit in seen]
        if len(points) - first_inside(points, start) >= _ENOUGH and any(len(visit.spans) > 1 for visit in seen):
            checked.append((entity, "flow"))
        found += _departures(seen, points, start, len(operations), short(operation, redact), redact)
    return Examined(strongest(_after_first_cause(departure, found) for departure in found), checked)


def _steps(visit: Visit) -> dict[str, None]:
    """In order, each once: how often a loop runs is not a branch."""
    calls = {hop.span: _call(hop.callee.name, hop.step, CALL_LANGUAGE.get()) for hop in visit.hops}
    spans = sorted({*visit.spans[1:], *calls}, key=attrgetter("start", "depth", "span_id"))
    return {calls.get(span) or without_ids(span.name): None for span in spans}


@lru_cache(maxsize=4096)
def _call(callee: str, step: str, language: Language) -> str:
    return say("traces.flow.call", language, callee=callee, step=step)


def _departures(
    visits: list[Visit], points: list[Point], start: float, tests: int, operation: str, redact: Redact
) -> list[_Found]:
    steps = [_steps(visit) for visit in visits]
    counts = Counter(step for taken in steps for step in taken).most_common(_MOST_STEPS)
    present = {step: tuple(step in taken for taken in steps) for step, count in counts if count < len(visits)}
    lost: list[Candidate[str]] = [("lost_step", step, [not took for took in marks]) for step, marks in present.items()]
    candidates = [candidate for candidate in lost if not _HANDLER.search(candidate[1])]
    candidates += [("new_step", step, marks) for step, marks in present.items()]
    found = []
    for departure in departures(points, candidates, start):
        rise, skipped = departure.rise, departure.how == "lost_step"
        score = strength(rise.p(), _effect(rise, skipped, start), tests * len(set(present.values())))
        if (skipped or not rise.usual.hits) and score >= REPORTED and _beyond_mix(rise, visits):
            marked = [index for index in rise.run if rise.marks[index]]
            last = _last_step([steps[index] for index in marked], redact)
            what = "new" if not skipped else "skip_and_end" if last else "skip"
            what = tell(f"traces.flow.{what}", step=short(departure.step, redact), last=last)
            name = visits[0].entity.name
            summary = tell("traces.flow", name=name, operation=operation, what=what, now=rise.now, usual=rise.usual)
            finding = finding_of(rise, "flow_change", summary, score, subject=operation)
            found.append(_Found(finding, {visits[index].trace.id: visits[index] for index in marked}))
    return found


def _effect(rise: Rise[Point], skipped: bool, start: float) -> float:
    most = (_MOST if skipped else _MOST_FOR_NEW_STEP) if rise.usual.share < _COMMON else _COMMON_WEIGHT
    if rise.onset < start:
        most = min(most, _COMMON_WEIGHT)  # nobody complained at the time, so it may be the new normal
    reach = min(ramp(rise.added, _INPUT_SHARE, _SERVICE_SHARE), ramp(rise.now.hits, _ONE_USER, _MANY_USERS))
    return most * reach * rise.persistence


def _beyond_mix(rise: Rise[Point], visits: list[Visit]) -> bool:
    """Whether each kind of request changed, rather than the share of each kind."""
    habits: dict[tuple[str, ...], list[bool]] = defaultdict(list)
    for index in range(rise.run.start):
        habits[_context(visits[index])].append(rise.marks[index])
    known = [(rise.marks[index], habit) for index in rise.run if (habit := habits.get(_context(visits[index])))]
    observed = sum(mark for mark, _ in known)
    expected = sum(sum(habit) / len(habit) for _, habit in known)
    return observed >= _BEYOND_MIX * expected and observed >= rise.now.hits / 2


def _context(visit: Visit) -> tuple[str, ...]:
    method = first_of(visit.entry.attributes, "http.request.method", "http.method") or ""
    return (method, visit.caller.service, visit.caller.route) if visit.caller else (method,)


def _last_step(steps: list[dict[str, None]], redact: Redact) -> str | None:
    last, count = Counter(next(reversed(step), None) for step in steps).most_common(1)[0]
    return short(last, redact) if last and count > len(steps) / 2 else None


def _after_first_cause(departure: _Found, all_departures: list[_Found]) -> Finding:
    """A service that gets an odd reply behaves oddly too. The visit that ended first is where it began."""
    for other in all_departures:
        if other.finding.entity != departure.finding.entity and other.finding.strength >= NOTABLE:
            after = sum(
                trace_id in other.visits and _precedes(other.visits[trace_id], visit)
                for trace_id, visit in departure.visits.items()
            )
            if after > len(departure.visits) / 2:
                most = min(departure.finding.strength, other.finding.strength) / 2
                return doubted(departure.finding, round(most, 3), "departs_first", other.finding.entity.name)
    return departure.finding


def _precedes(first: Visit, second: Visit) -> bool:
    above = first.caller
    while above and above is not second:
        above = above.caller
    return above is second or (first.entry.end <= second.entry.start and first.entry.depth >= second.entry.depth)
