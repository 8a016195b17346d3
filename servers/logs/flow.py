"""Requests that stop short, skip a step or take another branch.

Every comparison is conditional: of the visits to one operation that reached a statement, how many went on as
usual? More or less traffic, or another mix of operations, changes none of these shares.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse, islice, pairwise
from statistics import fmean
from typing import get_args

from rootcall.servers.kit.changepoint.flow import Candidate, Departure, How, departures
from rootcall.servers.kit.changepoint.requests import FEWEST, Rise
from rootcall.servers.kit.failures import was_thrown
from rootcall.servers.kit.loglines import is_error
from rootcall.servers.kit.significance import REPORTED, ramp, strength
from rootcall.servers.logs.errors import Errors
from rootcall.servers.logs.line import Line, ServiceKey
from rootcall.servers.logs.requests import Request, Visit
from rootcall.servers.logs.signals import REACTION_STRENGTH, Signal, saying
from rootcall.servers.logs.templates import Template

# Clocks of hosts that run NTP differ by less than this.
_SKEW_S = 0.05
# A branch that this share of requests always takes depends on their data, and its share moves with the users.
_DATA_DEPENDENT = 0.25
# The share of an operation's requests at which a departure starts to matter, and at which it is an incident.
_HARMLESS_SHARE, _INCIDENT_SHARE = 0.01, 0.5
# Another path that is no shorter and logs no error may be a new release or a feature flag at work.
_BENIGN = 0.45
# Below what a reader acts on: a quiet path that was taken before, or a "usual" seen only for a moment.
_NOISE = 0.25
_SHORTEST_USUAL = 0.1  # as a share of the time that the change lasted
# Logs cannot prove that a silent callee was reached, and still less who left out a call that no line stands after.
_INFERRED, _UNPLACED_CALL = 0.85, 0.6


@dataclass(slots=True, eq=False)
class _Trial:
    """A visit that reached some statement."""

    visit: Visit
    first: int  # where it first did
    line: Line  # where it last did
    time: float  # of that line
    rest: list[Template]  # the steps after the first

    def called(self, operation: Template) -> bool:
        begin = self.visit.lines[self.first].time - _SKEW_S
        return self.visit.request.last_start.get(operation, -math.inf) >= begin


_Departure = Departure[_Trial, Template]


def compare_flows(
    requests: Sequence[Request], window_start: float, errors: Errors
) -> tuple[list[Signal], set[ServiceKey]]:
    """What is wrong, and the services that had enough requests to tell."""
    reached = _trials(requests)
    operations = {
        operation
        for (operation, _), trials in reached.items()
        if len(trials) >= 2 * FEWEST and trials[-FEWEST].time >= window_start
    }
    last_line = {line.service: line.time for request in requests for line in request.lines}
    # Any operation can seem to lose a step by chance, but only an error that exists can seem to be new.
    failing = {step for _, step in reached if is_error(step.level)}
    tests = {"new_step": len(failing), "lost_step": len(operations), "lost_call": len(operations)}
    signals = [
        _signal(after, departure, sure, errors, last_line)
        for (_, after), trials in reached.items()
        for departure in _departures(after, trials, window_start)
        if (sure := _strength(departure.rise, tests[departure.how])) >= REPORTED
    ]
    return signals, {operation.key for operation in operations}


def _trials(requests: Sequence[Request]) -> dict[tuple[Template, Template], list[_Trial]]:
    """By operation and statement, oldest first. One trial a request, since the turns of a loop are not independent."""
    reached: dict[tuple[Template, Template], dict[Request, _Trial]] = defaultdict(dict)
    for request in _complete(requests):
        for visit in request.visits:
            for step, line in dict(zip(visit.steps, visit.lines, strict=True)).items():
                if request not in (trials := reached[visit.operation, step]):
                    first = visit.steps.index(step)
                    trials[request] = _Trial(visit, first, line, line.time, visit.steps[first + 1 :])
    return {key: sorted(by_request.values(), key=lambda trial: trial.time) for key, by_request in reached.items()}


def _complete(requests: Sequence[Request]) -> Sequence[Request]:
    """Without those that may still have been running when the data ends, which would seem to stop short."""
    if not requests:
        return requests
    pauses = sorted(
        max((later.time - line.time for line, later in pairwise(request.lines)), default=0) for request in requests
    )
    horizon = max(request.lines[-1].time for request in requests) - pauses[len(pauses) * 9 // 10]
    return [request for request in requests if request.lines[-1].time <= horizon]


def _departures(after: Template, trials: Sequence[_Trial], window_start: float) -> Iterator[_Departure]:
    if len(trials) < 2 * FEWEST:
        return
    following = Counter(step for trial in trials for step in _next_steps(trial.rest))
    callees = Counter(step for trial in trials for step in trial.visit.calls.get(after, ()))
    tests: list[Candidate[Template]] = []
    for step in (step for step, count in following.items() if count >= FEWEST and step is not after):
        if is_error(step.level):
            tests.append(("new_step", step, [step in trial.rest for trial in trials]))
        elif not _alarming(step):
            tests.append(("lost_step", step, [step not in trial.rest for trial in trials]))
    ordinary = [step for step, _ in following.most_common() if not _alarming(step)]
    if ordinary and len(following) > 1:  # at a fork no one step is expected, but some step is
        tests.append(("lost_step", ordinary[0], [not trial.rest for trial in trials]))
    for step in (step for step, count in callees.items() if count >= FEWEST and not _alarming(step)):
        tests.append(("lost_call", step, [not trial.called(step) for trial in trials]))
    tests.sort(key=lambda test: test[0] != "new_step")
    found = departures(trials, tests, window_start, FEWEST)
    yield from (departure for departure in found if departure.rise.usual.share < _DATA_DEPENDENT)


def _next_steps(rest: list[Template]) -> list[Template]:
    """The next statement, and the next that is no warning: a warning that stops coming is a recovery, not a fault."""
    return [rest[0], *islice(filterfalse(_alarming, rest), 1)] if rest and _alarming(rest[0]) else rest[:1]


def _alarming(step: Template) -> bool:
    return step.level == "warn" or is_error(step.level)


def _strength(rise: Rise[_Trial], tests: int) -> float:
    # A path that some requests always took is a known one, however many take it now.
    effect = ramp(rise.added, _HARMLESS_SHARE, _INCIDENT_SHARE) * (1 - rise.usual.share / _DATA_DEPENDENT / 2)
    return strength(rise.p(), effect, tests)


def _signal(after: Template, departure: _Departure, sure: float, errors: Errors, last_line: dict[str, float]) -> Signal:
    rise, departed, trials = departure.rise, departure.rise.marked, departure.rise.points
    counts = saying("logs.flow.counts", now=rise.now, usual=rise.usual)
    lines, ended = [trial.line for trial in departed], len(trials) - rise.run.stop >= FEWEST
    rank = get_args(How).index(departure.how)
    signal = replace(
        Signal.of(rise, "flow_change", counts, (after, departure.step), sure, lines, ended),
        operation=departed[0].visit.operation,
        spared=frozenset(trial.visit.request.trace_id for trial in departure.usual),
        requests={
            trial.visit.request.trace_id: (trial.visit.resumes(trial.first), -trial.time, rank) for trial in departed
        },
    )
    signal = _lost_call(signal, departure, last_line) if departure.how == "lost_call" else _own(signal, departure)
    error = _error_of(departed)
    if error is None:
        times = [trials[index].time for index in (0, rise.run.start, rise.run.stop - 1, -1)]
        brief = times[1] - times[0] + times[3] - times[2] < _SHORTEST_USUAL * (times[2] - times[1])
        return replace(signal, strength=min(signal.strength, _NOISE)) if brief else signal
    signal = replace(signal, quote=error, cause="application_error" if was_thrown(error.text) else signal.cause)
    failure = errors.failure_in(error)
    if failure and (failure.kind != "error_logs" or failure.mechanism.vague):
        # The error's own finding names what failed; the code here only gave up.
        weaker = min(signal.strength, REACTION_STRENGTH)
        return replace(signal, strength=weaker, cause=None, shown=failure.kind == "error_logs")
    return signal


def _own(signal: Signal, departure: _Departure) -> Signal:
    """The service's own statements differ."""
    departed, usual = departure.rise.marked, departure.usual
    if departure.how == "new_step":
        return replace(signal, says=saying("logs.flow.error", counts=signal.says), cause="logic_error")
    known = Counter(step for trial in usual for step in set(trial.visit.steps))
    others = Counter(step for trial in departed for step in trial.rest[:1] if 2 * known[step] < len(usual))
    if 2 * others.total() < len(departed):
        # Code that chooses another path tends to say so. Leaving with no word is what a caught exception does.
        verb = "skip" if all(trial.rest[-1:] == usual[0].rest[-1:] for trial in departed) else "stop"
        return replace(signal, says=saying(f"logs.flow.{verb}", counts=signal.says), cause="application_error")
    ((instead, _),) = others.most_common(1)
    shorter = 2 * fmean(len(trial.rest) for trial in departed) <= fmean(len(trial.rest) for trial in usual)
    if is_error(instead.level):
        ceiling = 1.0
    elif departure.rise.usual.share > _HARMLESS_SHARE or sum(count >= FEWEST for count in others.values()) > 1:
        # A fork that was taken before, or that leads many ways as a router does, follows what users ask for.
        ceiling = _BENIGN if instead.level == "warn" else _NOISE
    else:
        ceiling = 1.0 if instead.level == "warn" or shorter or _cut_off(departure) else _BENIGN
    return replace(
        signal,
        says=saying("logs.flow.branch", counts=signal.says),
        mentions=(*signal.mentions, instead),
        strength=min(signal.strength, ceiling),
        quote=next(trial.visit.lines[trial.first + 1] for trial in departed if trial.rest[:1] == [instead]),
        cause="logic_error",
    )


def _cut_off(departure: _Departure) -> bool:
    """Whether the request as a whole does much less afterwards than it used to."""

    def remaining(trials: Sequence[_Trial]) -> float:
        return fmean(sum(line.time > trial.time for line in trial.visit.request.lines) for trial in trials)

    return 2 * remaining(departure.rise.marked) <= remaining(departure.usual)


def _lost_call(signal: Signal, departure: _Departure, last_line: dict[str, float]) -> Signal:
    """An operation that used to begin after the statement no longer does."""
    caller, callee, departed = signal.template, departure.step, departure.rise.marked
    carries_on = 2 * sum(bool(trial.rest) for trial in departed) > len(departed)
    if callee.service == caller.service:
        return replace(signal, says=saying("logs.flow.stop", counts=signal.says), cause="application_error")
    if not carries_on:
        says = saying("logs.flow.unreached", callee=callee.service, counts=signal.says)
        return replace(signal, says=says, strength=min(signal.strength, _UNPLACED_CALL), lost=callee.service)
    # A service that writes nothing at all any more may only have lost its log shipper.
    alive = last_line[callee.service] > departed[0].line.time
    return replace(
        signal,
        kind="flow_change" if alive else "log_gone",
        template=callee,
        operation=callee,
        says=saying("logs.flow.missing", caller=caller.service, counts=signal.says),
        strength=min(signal.strength, _INFERRED if alive else REACTION_STRENGTH),
        quote=callee.lines[0],
        cause="application_error" if alive else None,
    )


def _error_of(departed: Sequence[_Trial]) -> Line | None:
    """An error that the same service logs next, in any of its spans, if a third of these requests have one."""
    found: list[Line] = []
    for trial in departed:
        later = (line for line in trial.visit.request.lines if line.time >= trial.time)
        found += islice((line for line in later if is_error(line.level) and line.service == trial.line.service), 1)
    return found[len(found) // 2] if 3 * len(found) >= len(departed) else None
