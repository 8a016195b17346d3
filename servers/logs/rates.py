"""Templates that are new, surging or gone."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from rootcall.messages import tell
from rootcall.servers.kit.changepoint.counts import Surge, find_surge
from rootcall.servers.kit.changepoint.requests import FEWEST
from rootcall.servers.kit.failures import Failure, was_thrown
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.loglines import is_error
from rootcall.servers.kit.significance import count_p, ramp, strength
from rootcall.servers.logs.line import Line
from rootcall.servers.logs.signals import Signal, saying
from rootcall.servers.logs.templates import Template

_BUCKETS = 120
# Silence in every service at once for this long, and ten times the usual pause, is missing data and not calm.
_HOLE_S, _HOLE_PAUSES = 30.0, 10
# A rate wanders by a factor of two on its own; ten times the usual one is an incident.
_WANDER, _SURGE = 2.0, 10.0
# Errors with nothing before them to compare with, and one that a program calls fatal, are worth a look untested.
_UNCOMPARED, _FATAL = 0.5, 0.7
# Errors come in bursts, so it takes this many, each in another request, to be beyond doubt.
_MANY = 30
# A burst that is over is seldom what the question is about, if it began before the window or was as short as a restart.
_PAST, _BLIP_S = 0.6, 60
# The most that a change in ordinary lines can say: users' behaviour moves those as much as faults do.
_CEILINGS = {"warn": 0.4, None: 0.29}
# An error with no exception and no failing resource in it may be a refusal that the code intends.
_HANDLED = 0.8
_SILENCE = 0.5
# An error that a quiet baseline never had, if the baseline is at least this share of the window's length.
_NEW, _SHORTEST_BASELINE = 0.8, 0.4
_ANNOUNCED = 0.9
# A template is gone when it has been silent for this many times its longest earlier pause.
_PAUSES = 5
_UNDERSTATED = 0.6
_FAILED = re.compile(r"(?i)\b(?:could ?n[o']t|can ?n?[o']t|unable to|failed(?![=:] ?0)|giving up|gave up)\b|失败|无法")
_GOES_ON = re.compile(
    r"(?i)\b(?:retry\w*|will try|falling back|log ?in|sign[ -]?in|invalid|validation|0 failed)\b|重试"
)
# A call that has failed all along is a lead, once that is nearly all that its service writes.
_ALL_ALONG, _NEARLY_ALL = 0.45, 0.8


class Buckets:
    """Even buckets over the time that the data covers, with its holes cut out."""

    def __init__(self, times: Sequence[float], window_start: float) -> None:
        pauses = [later - earlier for earlier, later in pairwise(times)]
        longest = max(_HOLE_S, _HOLE_PAUSES * sorted(pauses)[len(pauses) * 9 // 10]) if pauses else _HOLE_S
        elapsed = [0.0, *accumulate(min(pause, longest) for pause in pauses)]
        self.width = max(1.0, elapsed[-1] / _BUCKETS)
        self.size = min(_BUCKETS, int(elapsed[-1] / self.width) + 1)
        self.starts = [times[bisect_left(elapsed, index * self.width)] for index in range(self.size)]
        self._bucket = {time: min(int(at / self.width), self.size - 1) for time, at in zip(times, elapsed, strict=True)}
        first = bisect_left(times, window_start)
        self.first_in_window = self._bucket[times[first]] if first < len(times) else self.size

    def bucket(self, line: Line) -> int:
        return self._bucket[line.time]

    def counts(self, lines: Sequence[Line]) -> list[int]:
        counts = [0] * self.size
        for line in lines:
            counts[self._bucket[line.time]] += 1
        return counts


@dataclass(frozen=True)
class Rates:
    buckets: Buckets
    window_start: float
    weights: Mapping[Line, float]  # how many lines each one stands for

    def compare(
        self, templates: Mapping[Template, Failure | None], is_server: Callable[[Line], bool]
    ) -> Iterator[Signal]:
        errors = {
            template
            for template, failure in templates.items()
            # A failed request's access line is counted with the other requests.
            if failure or (is_error(template.level) and template.lines[0].status is None)
        }
        surprise = self._surprise(errors)
        for own in group_by(templates, lambda template: template.key).values():
            ordinary = [line for template in own if template not in errors for line in template.lines]
            traffic = self.buckets.counts(ordinary)
            for template in own:
                failure, first = templates[template], template.lines[0]
                if template in errors and (
                    template.lines[-1].time >= self.window_start or (failure and failure.rule.once)
                ):
                    signal = self._error(template, failure, traffic, len(errors))
                    telling = _tells_alone(template, failure, is_server(first))
                    if telling and is_error(template.level) and first.time >= self.window_start:
                        signal = replace(signal, strength=max(signal.strength, surprise))
                    yield _stated_once(signal, failure, ordinary) if failure and failure.rule.once else signal
                elif len(template.lines) >= FEWEST and template not in errors and first.status is None:
                    for signal in self._ordinary(template, traffic, len(templates)):
                        yield signal if is_server(first) else _if_understated(signal)

    def _surprise(self, errors: Collection[Template]) -> float:
        """How much an error that the baseline never had says by itself.

        Kinds of error that the baseline has only once or twice show how often a new one turns up in ordinary times.
        """
        before = self.buckets.first_in_window
        if before < _SHORTEST_BASELINE * (self.buckets.size - before) or not before:
            return 0.0
        counts = (sum(line.time < self.window_start for line in template.lines) for template in errors)
        expected = sum(0 < count <= 2 for count in counts) * (self.buckets.size - before) / before
        return _NEW / (1 + expected)

    def _error(self, template: Template, failure: Failure | None, traffic: Sequence[int], tests: int) -> Signal:
        rise = find_surge(self.buckets.counts(_occasions(template.lines)), traffic, self.buckets.first_in_window)
        lines, telling = len(template.lines), bool(failure) or was_thrown(template.lines[-1].text)
        if rise:
            effect = ramp(rise.ratio, _WANDER, _SURGE) * (1.0 if telling and template.level != "warn" else _HANDLED)
            signal = self._risen(template, rise, min(strength(rise.p, effect, tests), ramp(rise.count, 1, _MANY)))
            began = signal.lines[0].time
            if signal.until and (began < self.window_start or signal.until - began < _BLIP_S):
                signal = replace(signal, strength=signal.strength * _PAST)
        else:
            signal = self._signal(template, range(self.buckets.size), 0.0, "logs.logged")
        if template.lines[0].time >= self.window_start:
            untested = (not self.buckets.first_in_window and rise is None) or not any(traffic)
            floor = _UNCOMPARED * ramp(lines, 1, _MANY) if untested and telling else 0.0
            floor = _FATAL if template.level == "fatal" else floor
            signal = replace(signal, strength=max(signal.strength, floor))
        elif failure and failure.callee and lines >= max(_MANY, _NEARLY_ALL * (lines + sum(traffic))):
            signal = replace(signal, strength=max(signal.strength, 0 if signal.until else _ALL_ALONG))
        requests = {line.trace_id: (line.time, -line.time, 0) for line in reversed(signal.lines) if line.trace_id}
        if failure is None:
            return replace(signal, kind="error_logs", requests=requests)
        cause, mechanism = failure.cause, failure.mechanism
        return replace(signal, kind=failure.kind, requests=requests, cause=cause, mechanism=mechanism, failure=failure)

    def _ordinary(self, template: Template, traffic: Sequence[int], tests: int) -> Iterator[Signal]:
        counts = self.buckets.counts(_occasions(template.lines))
        ceiling = _CEILINGS.get(template.level, _CEILINGS[None])
        others = [total - own for total, own in zip(traffic, self.buckets.counts(template.lines), strict=True)]
        if (rise := find_surge(counts, others, self.buckets.first_in_window)) and rise.ratio > _WANDER:
            yield self._risen(template, rise, strength(rise.p, ceiling * ramp(rise.ratio, _WANDER, _SURGE), tests))
        stop = self.buckets.bucket(template.lines[-1]) + 1
        busy = [index for index, count in enumerate(counts) if count]
        pause = max((later - earlier for earlier, later in pairwise(busy)), default=self.buckets.size)
        quiet = self.buckets.size - max(stop, self.buckets.first_in_window)
        if quiet > _PAUSES * pause and template.level != "warn":
            # Counted in buckets, not lines, so that one old burst is not a habit that ended.
            p = count_p(len(busy), stop, 0, quiet)
            ceiling = _CEILINGS[None] if any(traffic[stop:]) else _SILENCE
            signal = self._signal(template, range(stop), strength(p, ceiling, tests), "logs.logged")
            last = template.lines[-1]
            yield replace(
                signal,
                kind="log_gone",
                says=saying("logs.gone", rate=signal.now),
                baseline=signal.now,
                now=0.0,
                onset=last.time,
                until=None,
                quote=last,
            )

    def _risen(self, template: Template, rise: Surge, sure: float) -> Signal:
        # Only the baseline was read, and a short one has not seen everything that is routine.
        earlier = _in_words(rise.run.start * self.buckets.width)
        how = "as_before" if rise.ratio < 1.5 else "surge" if rise.usual_count else "new"
        signal = self._signal(template, rise.run, sure, f"logs.logged.{how}", ratio=rise.ratio, earlier=earlier)
        return replace(signal, kind="log_surge" if rise.usual_count else "log_new")

    def _signal(self, template: Template, run: range, sure: float, key: str, **values: object) -> Signal:
        buckets = self.buckets
        lines = [line for line in template.lines if buckets.bucket(line) in run]
        weight = self.weights.get(lines[0], 1.0)
        rest = (buckets.size - len(run)) * buckets.width
        # It has ended when the calm since is far longer than the pauses within it.
        ended = buckets.size - run.stop > max(FEWEST, 5 * len(run) / len(lines))
        count = f"{tell('logs.about') * (weight > 1)}{round(len(lines) * weight):,}"
        return Signal(
            kind="log_new",
            template=template,
            says=saying(key, count=count, **values),
            mentions=(template,),
            strength=sure,
            lines=lines,
            onset=lines[0].time,
            until=lines[-1].time if ended else None,
            baseline=(len(template.lines) - len(lines)) * weight / rest if rest else None,
            now=len(lines) * weight / (len(run) * buckets.width),
            unit="per_s",
            series=(buckets.starts, [count * weight / buckets.width for count in buckets.counts(template.lines)]),
        )


def _tells_alone(template: Template, failure: Failure | None, of_server: bool) -> bool:
    """Whether a new error is evidence however seldom it came. A server's log is full of its clients' small mistakes."""
    if not of_server:
        return bool(failure) or was_thrown(template.lines[0].text) or len(template.lines) > 1
    if failure is None:
        return False
    of_itself = failure.callee or failure.rule.own or failure.rule.once or failure.rule.fault == "writer"
    return bool(of_itself) or len(template.lines) >= FEWEST


def _if_understated(signal: Signal) -> Signal:
    """A new line that says that work failed is an error, though it has no level or only warns. It makes a lead."""
    line = signal.template.lines[-1]
    says_so = line.level in (None, "warn") and _FAILED.search(line.text, 0, 400) and not _GOES_ON.search(line.text)
    if signal.kind != "log_new" or signal.until or not says_so:
        return signal
    unlimited = signal.strength / _CEILINGS.get(line.level, _CEILINGS[None])
    sure = _UNDERSTATED * unlimited * ramp(len(signal.lines), 1, _MANY)
    return replace(signal, kind="error_logs", strength=sure) if sure > signal.strength else signal


def _in_words(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"


def _stated_once(signal: Signal, failure: Failure, ordinary: Sequence[Line]) -> Signal:
    """A state that a server announces once holds until it announces the end."""
    last = signal.template.lines[-1].time
    ends = [line.time for line in ordinary if line.time >= last and failure.is_ended_by(line.text)]
    return replace(signal, strength=_ANNOUNCED * (_PAST if ends else 1), until=min(ends, default=None))


def _occasions(lines: Sequence[Line]) -> list[Line]:
    """One line a request: retries and loops repeat a line without adding evidence."""
    return list({line.trace_id or line: line for line in reversed(lines)}.values())
