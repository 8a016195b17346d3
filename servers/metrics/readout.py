"""Evaluating one reading, and saying its series in words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np

from rootcall.messages import say
from rootcall.messages.text import duration, quantity
from rootcall.packs.expressions import expanded
from rootcall.policy.call import Call
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Language
from rootcall.schema.pack import Reading
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.changepoint.series import finite
from rootcall.servers.metrics.identity import entity_of, namings
from rootcall.servers.metrics.promql import parse, render
from rootcall.servers.metrics.query import Queried, run_query
from rootcall.servers.metrics.series import NAME, Matcher, Selector, Series, duration_text, label_text
from rootcall.servers.metrics.view import View

_MOST_NAMED = 8
# A counter that stands below this share of its increase was reset in the window.
_NOT_RESET = 0.9
_MISSED_SCRAPES, _SLOWEST_SCRAPE_S = 3, 60
# As in a table: a rate that reaches back much further than the window says little of it.
_SHORT_WINDOW = timedelta(minutes=5)
_INCREASE = re.compile(r"increase\((.*?)\[\$window\]\)")


@dataclass(frozen=True)
class Reader:
    view: View
    call: Call
    window: Window
    language: Language
    data_start: datetime | None = None

    @property
    def reach(self) -> int:
        """Of a rate, in seconds."""
        return 60 if self.window.length < _SHORT_WINDOW else 120

    async def read(self, reading: Reading, metric: str, matchers: tuple[Matcher, ...], by_instance: bool) -> "Readout":
        """`metric` is the first that it reads."""
        target, window = await self._target(metric, matchers), self.window
        by = ", ".join(map(label_text, sorted(target | ({"instance"} if by_instance or not target else set()))))
        if "$range" in reading.expr and self.data_start:  # a rate that reaches back past the first sample is too low
            first = min(self.data_start + timedelta(seconds=self.reach), window.end)
            window = Window(start=max(window.start, first), end=window.end)

        async def evaluated(expr: str) -> Queried:
            length = duration_text(max(1, round(window.length.total_seconds())))
            written = expanded(reading.but(expr=expr), by, duration_text(self.reach), length)
            query = render(parse(written), lambda selector: selector.where(*matchers))
            return await run_query(self.view, self.call, query, window)

        answer, counter = await evaluated(reading.expr), _INCREASE.sub(r"\1", reading.expr)
        counters = (await evaluated(counter)).series if counter != reading.expr else []
        samples = f"count_over_time({Selector.named(metric)}[{duration_text(answer.grid.step)}])"
        sampled = (await evaluated(samples)).series if answer.series else []
        return Readout(self, reading, metric, target, answer, counters, sampled)

    async def _target(self, metric: str, matchers: tuple[Matcher, ...]) -> set[str]:
        """The labels that name a component. Its instances are added up, unless the reading itself asks for them."""
        selector = Selector.named(metric).where(*matchers)
        labels = await self.view.backend.label_names(selector, self.window)
        roles = self.view.conventions.roles_for(metric)
        named = [naming.label for naming in namings(roles, labels) if naming.role not in ("instance", "pod")]
        if self.view.conventions.packs.is_machine_metric(metric):
            named += roles.instance
        elif "job" in named:  # a later one, such as its container or its node, would split a service's figure
            del named[named.index("job") + 1 :]
        jobs = await self.view.backend.label_values("job", selector, self.window)
        named += ["instance"] if {*jobs} & {*roles.shared_jobs} else []  # each of its targets is a service
        return {*named, *roles.namespace, *roles.cluster} & {*labels}


@dataclass(frozen=True)
class Readout:
    reader: Reader
    reading: Reading
    metric: str
    target: set[str]
    answer: Queried
    counters: list[Series]  # behind an increase
    sampled: list[Series]  # how many samples each of the metric's series has

    @cached_property
    def series(self) -> list[Series]:
        """Without that of an earlier version, which has stopped."""
        if not (label := self.reading.label):
            return self.answer.series
        every = [series for series in self.answer.series if label in series.labels]
        return [series for series in every if not self._stopped(series)] or every

    @property
    def can_be_added(self) -> bool:
        return self.reading.unit in ("count", "bytes", "per_s") and not (self.reading.label or self.reading.states)

    @property
    def has_statistics(self) -> bool:
        """Whether it can be told as a peak or a trend."""
        reading = self.reading
        return not (reading.label or reading.states or reading.unit == "time" or "$window" in reading.expr)

    def entity_of(self, series: Series) -> Entity | None:
        """None, if the caller may not see it."""
        view = self.reader.view
        roles, is_node = view.conventions.roles_for(self.metric), view.conventions.packs.is_machine_metric(self.metric)
        entity = entity_of(series.labels, roles, view.backend.place, "node" if is_node else None)
        return entity if entity and self.reader.call.scope.permits(entity) else None

    def apart(self, series: Series) -> str:
        """The labels that tell it from the component's other series."""
        hidden = self.target | {NAME, self.reading.label, "instance"}
        if self.reading.states or (len(self.series) > 1 and "instance" not in self.target):
            hidden -= {"instance"}
        return ", ".join(value for label, value in sorted(series.labels.items()) if label not in hidden)

    def added(self, parts: Sequence[Series]) -> Series:
        values = np.array([series.values for series in parts])
        total = np.where(np.isfinite(values).any(axis=0), np.nansum(values, axis=0), np.nan)
        return replace(parts[0], labels={"": self._say("sum", parts=" + ".join(map(self.apart, parts)))}, values=total)

    def told(self, series: Series, statistic: str | None) -> str:
        counters = (last_of(counter) for counter in self.counters if counter.labels == series.labels)
        total = next((count for count in counters if count > last_of(series) * _NOT_RESET), None)
        if total:  # an estimate may come out above all that was ever counted
            series = replace(series, values=np.minimum(series.values, total))
        value, labels = self._value(series, statistic), self.apart(series)
        if since := self._stopped(series):
            value = self._say("stale", time=self._clock(since), value=value)
        if total:
            value += f" ({self._say('counter', value=quantity(total, self.reading.unit))})"
        return f"{self.reading.title[self.reader.language]}{f' ({labels})' if labels else ''}: {value}"

    def by_state(self, rows: Sequence[tuple[Series, Entity]]) -> str:
        """Each state, with the series that are in it. Those that changed come first."""
        in_state: dict[float | None, list[str]] = defaultdict(list)
        for series, entity in sorted(rows, key=lambda row: not self._since(row[0])):
            name = self.apart(series) or entity.name
            in_state[None if self._stopped(series) else last_of(series)].append(name + self._since(series))

        def some(names: list[str]) -> str:
            return ", ".join(names[:_MOST_NAMED]) + "…" * (len(names) > _MOST_NAMED)

        language, unknown = self.reader.language, in_state[None]
        listed = [
            f"{state[language]} ×{len(names)}" + (f" ({some(names)})" if names else "")
            for value, state in self.reading.states.items()
            if (names := in_state[value]) or not unknown
        ]
        listed += [self._say("unknown", names=some(unknown))] if unknown else []
        return f"{self.reading.title[language]}: {'; '.join(listed)}"

    def _value(self, series: Series, statistic: str | None) -> str:
        reading, last, known = self.reading, last_of(series), np.isfinite(series.values)
        values, times, amount = series.values[known], self.answer.grid.times[known], self._amount
        if reading.label:
            note = "" if known[:2].any() else f" ({self._say('since', time=self._clock(times[0]))})"
            return series.labels[reading.label] + note
        if reading.states and (state := reading.states.get(int(last))):
            return state[self.reader.language] + self._since(series)
        if reading.unit == "time":
            moment, end = moment_at(last), self.reader.window.end
            when = f"{moment.astimezone(self.reader.call.zone):%Y-%m-%d %H:%M:%S %Z}"
            length = duration(abs(moment - end), self.reader.language)
            return self._say("future" if moment > end else "past", time=when, length=length)
        if "$window" in reading.expr:
            # A store extrapolates an increase to the window's edges, so it is no exact count.
            return self._say("estimate", value=amount(last)) if "increase(" in reading.expr and last else amount(last)
        told, notes = amount(last), [self._say("reach", seconds=self.reader.reach)] if "$range" in reading.expr else []
        if statistic:
            at = {"peak": values.argmax(), "lowest": values.argmin()}.get(statistic, 0)
            key, value = ("average", values.mean()) if statistic == "averag" else (statistic, values[at])
            moments = {"time": self._clock(times[at]), "end": self._clock(self._stopped(series) or times[-1])}
            told = self._say(key, value=amount(value), last=told, **moments)
        elif amount(values.min()) != amount(values.max()):
            notes.append(self._say("range", low=amount(values.min()), high=amount(values.max())))
        return told + (f" ({'; '.join(notes)})" if notes else "")

    def _amount(self, value: float) -> str:
        unit = self.reading.unit
        if unit == "s" and value >= 120:
            return duration(timedelta(seconds=value), self.reader.language)
        return quantity(round(value) if "$window" in self.reading.expr and unit == "count" else value, unit)

    def _since(self, series: Series) -> str:
        """When it took its last value, if that was in the window."""
        known = np.isfinite(series.values)
        others = np.flatnonzero(series.values[known] != last_of(series))
        times = self.answer.grid.times[known]
        return self._say("state_since", time=self._clock(times[others[-1] + 1])) if len(others) else ""

    def _stopped(self, series: Series) -> float | None:
        """When its samples stopped coming, if they did. A store goes on showing the last one for some minutes."""
        grid, labels = self.answer.grid, series.labels.items()
        own = [one for one in self.sampled if all(one.labels.get(key, value) == value for key, value in labels)]
        if not own and NAME in self.reading.expr:  # it is of another metric than the one that was sampled
            return None
        times = grid.times[np.any([np.isfinite(one.values) for one in own], axis=0)] if own else grid.times[:1]
        patience = _MISSED_SCRAPES * np.median(np.diff(times)) if len(times) > 1 else _SLOWEST_SCRAPE_S
        return float(times[-1]) if grid.end - times[-1] > patience else None

    def _clock(self, time: float) -> str:
        return f"{moment_at(float(time)).astimezone(self.reader.call.zone):%H:%M:%S}"

    def _say(self, key: str, /, **values: object) -> str:
        return say(f"figure.{key}", self.reader.language, **values)


def last_of(series: Series) -> float:
    return float(finite(series.values)[-1])
