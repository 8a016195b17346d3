"""From a few words to figures: the packs' readings and checks first, then any metric by its name and help text."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Literal

import numpy as np

from rootcall.messages import say
from rootcall.messages.keywords import has_literal, keywords, spellings
from rootcall.messages.text import duration, quantity, shortened
from rootcall.packs.expressions import expanded
from rootcall.policy.call import Call
from rootcall.schema.errors import InputError
from rootcall.schema.finding import Language
from rootcall.schema.metrics import Figure
from rootcall.schema.pack import Reading, Unit
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.changepoint.series import finite
from rootcall.servers.metrics.checks import metrics_of
from rootcall.servers.metrics.components import is_exporter
from rootcall.servers.metrics.conventions import has_word
from rootcall.servers.metrics.exporters import not_exporters
from rootcall.servers.metrics.identity import Naming, entity_of, namings
from rootcall.servers.metrics.liveness import OF_THE_PROCESS
from rootcall.servers.metrics.promql import parse, render
from rootcall.servers.metrics.query import Queried, run_query
from rootcall.servers.metrics.question import Question, has_label, label_words
from rootcall.servers.metrics.series import NAME, Grid, Matcher, Selector, Series, duration_text, label_text
from rootcall.servers.metrics.view import View

# Each candidate that is tried costs a query. A person reads a few answers, and a few series of each.
_MOST_TRIED, _MOST_ANSWERED, _MOST_SERIES = 8, 4, 8
# A reading's labels may supply more of the question's words, so one is tried on less than a bare metric.
_LEAST_KNOWN_MATCH, _LEAST_MATCH = 0.3, 0.5
# A name with more words than this beyond the question's is likely about something else, and is never a full match.
_MOST_OTHER_WORDS, _DOUBTFUL = 4, 0.9
# A shorter keyword is found inside a label's value by chance.
_LEAST_INSIDE = 5
_BACKLOG, _BACKLOG_WORDS = "ready|pending|depth|backlog|queued", "queue waiting messages jobs long deep length size"
_HELP_CHARS = 120
# A counter that stands below this share of its increase was reset in the window.
_NOT_RESET = 0.9
_MISSED_SCRAPES, _SLOWEST_SCRAPE_S = 3, 60
# As in a table: a rate that reaches back much further than the window says little of it.
_SHORT_WINDOW = timedelta(minutes=5)
_SUFFIXES = ("byte", "rate", "sum", "info", "percent", "timestamp")  # as keywords
_INCREASE = re.compile(r"increase\((.*?)\[\$window\]\)")
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_UNITS: dict[str, Unit | Literal["time"]] = {"timestamp": "time", "bytes": "bytes", "seconds": "s"}


@dataclass(frozen=True)
class _Candidate:
    reading: Reading
    metric: str  # the first that it reads
    tier: int  # 0: a pack's reading; 1: a pack's check; 2: a bare metric

    def has(self, asked: frozenset[str], labels: str = "") -> frozenset[str]:
        """The question's keywords that its titles, its other words and these label values have."""
        reading = self.reading
        titles = reading.title["en"] if self.tier == 2 else " ".join(reading.title.values())
        titles += " ".join(f" {name}" for state in reading.states.values() for name in state.values())
        inside = {word for word in asked if len(word) >= _LEAST_INSIDE and word in labels.lower()}
        return asked & (keywords(f"{titles} {reading.words}") | label_words(labels)) | inside

    def is_doubtful(self, question: Question) -> bool:
        """It has the question's words, and is likely about something else."""
        if not question.can_be_answered_by(self.reading):
            return True
        named = [word for word in spellings(self.metric) if word not in _SUFFIXES]
        # A name ends with what it measures: delayed_errors is no delay.
        ends_otherwise = self.has(question.asked) <= {*named} and not self.has(frozenset(named[-1:]) & question.asked)
        return self.tier == 2 and (ends_otherwise or len(keywords(self.metric) - question.asked) > _MOST_OTHER_WORDS)

    def match(self, question: Question, labels: str = "", literals: Sequence[bool] = ()) -> float:
        share = (len(self.has(question.asked, labels)) + sum(literals)) / max(1, len(question.asked) + len(literals))
        return share * _DOUBTFUL if share and self.is_doubtful(question) else share


@dataclass(frozen=True)
class FigureSearch:
    view: View
    call: Call
    window: Window
    language: Language
    data_start: datetime | None = None

    async def figures(self, text: str) -> list[Figure]:
        question, labels = Question.of(text), await self.view.backend.label_names(Selector(), self.window)
        asked, matchers = question.asked, await self._metrics(labels)

        def rank(candidate: _Candidate) -> tuple[float, int, bool, bool, int]:
            title = keywords(candidate.reading.title["en"])
            is_total = "$window" in candidate.reading.expr
            is_other_form = not is_total if question.counts else is_total and "rate" in question.words
            is_derived = candidate.reading.unit == "ratio" or bool(candidate.reading.label)
            return -candidate.match(question), candidate.tier, is_other_form, is_derived, len(title - asked)

        candidates = sorted(self._candidates(matchers, await self.view.backend.help_texts(), question), key=rank)
        known = [one for one in candidates if one.tier < 2 and one.match(question) >= _LEAST_KNOWN_MATCH]
        bare = [one for one in candidates if one.tier == 2 and one.match(question) >= _LEAST_MATCH]
        answers: list[list[Figure]] = []
        for candidate in (*known[:_MOST_TRIED], *bare[:_MOST_TRIED]):
            matches = [found[0].match for found in answers]
            if matches.count(1) >= _MOST_ANSWERED or (1 in matches and candidate.match(question) < 1):
                continue
            # A bare metric that fits no better than what a pack knows only adds noise.
            if candidate.tier == 2 and any(
                one[0].known and one[0].match >= candidate.match(question) for one in answers
            ):
                break
            if found := await self._read(candidate, matchers[candidate.metric], question):
                answers.append(found)
        answers.sort(key=lambda found: -found[0].match)
        return [figure for found in answers[:_MOST_ANSWERED] for figure in found if figure.match >= _LEAST_KNOWN_MATCH]

    async def _metrics(self, labels: list[str]) -> dict[str, tuple[Matcher, ...]]:
        """Each metric that the service has, with what selects its series."""
        if (service := self.view.service) is None:
            own, every = await not_exporters(self.view, self.window), await self.view.metric_names(self.window)
            return {name: own if name.startswith(OF_THE_PROCESS) else () for name in every}
        others = [Naming(listed.peer, "service") for _, pack in self.view.conventions.packs for listed in pack.runs]
        others += [Naming("target", "probed"), Naming("instance", "probed")]
        usual = namings(self.view.conventions.labels, labels, queues=True)
        found: dict[str, tuple[Matcher, ...]] = {}
        for naming in (*usual, *(other for other in others if other.label in labels)):
            matcher = naming.matcher(service)
            selector = await self.view.confined(Selector((matcher,)), self.window)
            names = await self.view.backend.label_values(NAME, selector, self.window)
            foreign = OF_THE_PROCESS if is_exporter(names) else ()
            found = {name: (matcher,) for name in names if not name.startswith(foreign)} | found
        return found

    def _candidates(
        self, names: Mapping[str, object], helps: Mapping[str, str], question: Question
    ) -> Iterator[_Candidate]:
        packs = self.view.conventions.packs
        for technology, pack in packs:
            for reading in pack.readings.values():
                is_meant = not reading.needs or keywords(reading.needs) & question.asked
                if is_meant and (read := metrics_of(reading, names)):
                    yield _Candidate(_added_up(reading) if question.counts else reading, read[0], 0)
            for key, check in pack.checks.items():
                if check.unit == "ratio" and (read := metrics_of(check, names)):
                    name = key.replace("_", " ")
                    title = {language: say("figure.share", language, name=name) for language in ("en", "zh")}
                    words = f"{packs.cause(check.cause, technology)[1].title['en']} free"  # as in "running out"
                    yield _Candidate(Reading(title=title, expr=check.expr, unit="ratio", words=words), read[0], 1)
        for name in names:
            if not name.endswith(("_bucket", "_created")) and not re.search("exporter|^promhttp_", name):
                help_text = helps.get(name) or helps.get(name.removesuffix("_total"), "")
                yield _Candidate(_bare(name, help_text, question), name, 2)

    async def _read(self, candidate: _Candidate, matchers: tuple[Matcher, ...], question: Question) -> list[Figure]:
        labels = await self.view.backend.label_names(Selector.named(candidate.metric).where(*matchers), self.window)
        roles, reading = self.view.conventions.roles_for(candidate.metric), candidate.reading
        # Instances are added up, unless the reading itself asks for them.
        named = [naming.label for naming in namings(roles, labels) if naming.role not in ("instance", "pod")]
        # Beside the label that names the service, one for its container would split its figure.
        if chosen := {matcher.label for matcher in matchers} & {*roles.service}:
            named = [label for label in named if label in chosen or label not in roles.service]
        of_machine = self.view.conventions.packs.is_machine_metric(candidate.metric)
        target = {*named, *roles.namespace, *roles.cluster, *(roles.instance if of_machine else ())} & {*labels}
        is_split = not target or question.by_instance
        by = ", ".join(map(label_text, sorted(target | ({"instance"} if is_split else set()))))
        reach = 60 if self.window.length < _SHORT_WINDOW else 120
        window = self.window
        if "$range" in reading.expr and self.data_start:  # a rate that reaches back past the first sample is too low
            first = min(self.data_start + timedelta(seconds=reach), window.end)
            window = Window(start=max(window.start, first), end=window.end)

        async def evaluated(expr: str) -> Queried:
            length = duration_text(max(1, round(window.length.total_seconds())))
            written = expanded(reading.model_copy(update={"expr": expr}), by, duration_text(reach), length)
            query = render(parse(written), lambda selector: selector.where(*matchers))
            return await run_query(self.view, self.call, query, window)

        try:
            answer = await evaluated(reading.expr)
            counters = await evaluated(_INCREASE.sub(r"\1", reading.expr)) if _INCREASE.search(reading.expr) else None
            step = duration_text(answer.grid.step)
            samples = f"count_over_time({Selector.named(candidate.metric)}[{step}])"
            sampled = (await evaluated(samples)).series if answer.series else []
        except InputError:  # too many series, or a name that this store spells otherwise
            return []
        stopped = partial(_stopped, sampled=sampled, grid=answer.grid, reading=reading)
        # An earlier version's series has stopped.
        every = [series for series in answer.series if not reading.label or reading.label in series.labels]
        current = [series for series in every if not (reading.label and stopped(series))] or every
        hidden = target | {NAME, reading.label} | ({"instance"} if len(current) == 1 else set())
        hidden -= set(named[1:]) & {*roles.service}
        hidden -= {"instance"} if reading.states else set()  # which one is in the state is part of the answer

        def apart(series: Series) -> str:
            return ", ".join(value for label, value in sorted(series.labels.items()) if label not in hidden)

        statistic, rows = question.statistic_of(reading.title["en"]), []
        for series in _chosen(current, question, apart, reading, statistic):
            entity = entity_of(series.labels, roles, self.view.backend.place, "node" if of_machine else None)
            rows += [(series, entity)] if entity and self.call.scope.permits(entity) else []
        is_summed = question.wants_sum and reading.unit in ("count", "bytes", "per_s") and not reading.label
        if is_summed and len(rows) > 1 and len({entity for _, entity in rows}) == 1:
            each = {"": say("figure.sum", self.language, parts=" + ".join(apart(series) for series, _ in rows))}
            values = np.array([series.values for series, _ in rows])
            total = np.where(np.isfinite(values).any(axis=0), np.nansum(values, axis=0), np.nan)
            rows.insert(0, (replace(rows[0][0], labels=each, values=total), rows[0][1]))
        found, is_list = [], bool(reading.states) and len(rows) > 1
        for series, entity in rows[: 1 if is_list else _MOST_SERIES]:
            title = reading.title[self.language] + (f" ({apart(series)})" if apart(series) else "")
            value, is_told = self._value(series, reading, answer.grid, statistic, reach)
            if is_list:
                states = [
                    ((apart(one) or owner.name) + self._since(one, answer.grid), None if stopped(one) else _last(one))
                    for one, owner in rows
                ]
                title, value = reading.title[self.language], self._by_state(reading, states)
            elif since := stopped(series):
                time = f"{moment_at(since).astimezone(self.call.zone):%H:%M:%S}"
                value = say("figure.stale", self.language, time=time, value=value)
            for counter in counters.series if counters else ():
                if counter.labels == series.labels and _last(counter) > _last(series) * _NOT_RESET:
                    value += f" ({say('figure.counter', self.language, value=quantity(_last(counter), reading.unit))})"
            names = (entity.name, entity.name.rpartition(":")[2])
            literals = {
                word: has_label(series, word) or has_literal(title, word) or word in names for word in question.literals
            }
            used = {
                *candidate.has(frozenset(question.words), apart(series)),
                *question.ordering,
                statistic if is_told else None,
            }
            used = set() if candidate.is_doubtful(question) else used
            figure = {
                "entity": entity,
                "summary": f"{entity.name}: " * (not is_list or len({owner for _, owner in rows}) == 1)
                + f"{title}: {value}",
                "value": _last(series),
                "unit": reading.unit,
                "match": candidate.match(question, apart(series), [*literals.values()]),
                "matched": [
                    *(word for key, word in question.words.items() if key in used),
                    *filter(literals.get, literals),
                ],
                "known": candidate.tier < 2,
                "query": answer.promql,
            }
            found.append(Figure.model_validate(figure))
        return sorted(found, key=lambda figure: -figure.match)

    def _since(self, series: Series, grid: Grid) -> str:
        """When it took its last value, if that was in the window."""
        known = np.isfinite(series.values)
        if not len(others := np.flatnonzero(series.values[known] != _last(series))):
            return ""
        time = moment_at(float(grid.times[known][others[-1] + 1])).astimezone(self.call.zone)
        return say("figure.state_since", self.language, time=f"{time:%H:%M:%S}")

    def _by_state(self, reading: Reading, values: list[tuple[str, float | None]]) -> str:
        """Each state, with the series that are in it."""
        listed, stale = [], [name for name, last in values if last is None]
        for value, state in reading.states.items():
            # Those that changed have the time after their name, and must not be cut off.
            names = sorted((name for name, last in values if last == value), key=lambda name: not _TIME.search(name))
            shown = ", ".join(names[:_MOST_SERIES]) + "…" * (len(names) > _MOST_SERIES)
            if names or not stale:
                listed.append(f"{state[self.language]} ×{len(names)}" + f" ({shown})" * bool(names))
        if stale:
            listed.append(say("figure.unknown", self.language, names=", ".join(stale[:_MOST_SERIES])))
        return "; ".join(listed)

    def _value(
        self, series: Series, reading: Reading, grid: Grid, statistic: str | None, reach: int
    ) -> tuple[str, bool]:
        """In words, and whether they give the statistic."""
        language, unit, known = self.language, reading.unit, np.isfinite(series.values)
        values, times, last = series.values[known], grid.times[known], _last(series)

        def clock(index: int | np.intp) -> str:
            return f"{moment_at(float(times[index])).astimezone(self.call.zone):%H:%M:%S}"

        def amount(value: float) -> str:
            if unit == "s" and value >= 120:
                return duration(timedelta(seconds=value), language)
            return quantity(round(value) if "$window" in reading.expr and unit == "count" else value, unit)

        if reading.label:
            note = f" ({say('figure.since', language, time=clock(0))})" if known[:2].sum() == 0 else ""
            return series.labels[reading.label] + note, False
        if state := reading.states.get(int(last)):
            return state[language] + self._since(series, grid), False
        if unit == "time":
            moment = moment_at(last)
            key = "figure.future" if moment > self.window.end else "figure.past"
            when = f"{moment.astimezone(self.call.zone):%Y-%m-%d %H:%M:%S %Z}"
            return say(key, language, time=when, length=duration(abs(moment - self.window.end), language)), False
        if "$window" in reading.expr:
            # A store extrapolates an increase to the window's edges, so it is no exact count.
            is_estimate = "increase(" in reading.expr and last
            return say("figure.estimate", language, value=amount(last)) if is_estimate else amount(last), False
        told, notes = amount(last), [say("figure.reach", language, seconds=reach)] if "$range" in reading.expr else []
        if statistic:
            at = {"peak": values.argmax(), "lowest": values.argmin()}.get(statistic, 0)
            value = amount(values.mean() if statistic == "averag" else values[at])
            key = "figure.average" if statistic == "averag" else f"figure.{statistic}"
            told = say(key, language, value=value, time=clock(at), last=told, end=clock(-1))
        elif amount(values.min()) != amount(values.max()):
            notes.append(say("figure.range", language, low=amount(values.min()), high=amount(values.max())))
        return told + (f" ({'; '.join(notes)})" if notes else ""), True


def _bare(name: str, help_text: str, question: Question) -> Reading:
    """Nothing is known of it but how it is called, so only a counter's series are added up."""
    unit: Unit | Literal["time"] = next((unit for word, unit in _UNITS.items() if has_word(name, word)), "count")
    expr, about = str(Selector.named(name)), f" ({shortened(help_text, _HELP_CHARS)})" if help_text else ""
    title: dict[Language, str] = {"en": name + about, "zh": name + about}
    if name.endswith(("_total", "_count", "_sum")):
        as_rate, by_label = "rate" in question.words, question.asked - {"rate"} - keywords(name + about)
        key, change = ("rate", f"rate({expr}[$range])") if as_rate else ("increase", f"increase({expr}[$window])")
        title = {language: say(f"figure.{key}", language, metric=text) for language, text in title.items()}
        expr = change if by_label else f"sum by ($target) ({change})"  # a label may have the other words
        unit = "count" if name.endswith("_count") else unit
    words = _BACKLOG_WORDS if has_word(name, _BACKLOG) else ""
    return Reading.model_construct(title=title, expr=expr, unit=unit, words=words)


def _added_up(reading: Reading) -> Reading:
    """From "requests a second", the requests in the window."""
    if reading.unit != "per_s" or "/" in reading.expr or not reading.title["en"].endswith(" a second"):
        return reading
    things = {language: re.sub(" a second|每秒", "", text) for language, text in reading.title.items()}
    title = {language: say("figure.in_window", language, things=text) for language, text in things.items()}
    expr = re.sub(r"\brate\(", "increase(", reading.expr).replace("$range", "$window")
    return reading.model_copy(update={"title": title, "expr": expr, "unit": "count"})


def _chosen(
    every: list[Series], question: Question, apart: Callable[[Series], str], reading: Reading, statistic: str | None
) -> list[Series]:
    """Those whose labels the question names best, or else all. The highest is first, unless it asks for the least."""
    typed = {
        word.strip(".") for word in re.findall(r"[\w./:-]+", question.text.lower(), re.ASCII) if not word.isalpha()
    }
    # A word of the title chooses no series: "queue" is not the one called mail-queue.
    asked = question.asked - keywords(reading.title["en"])
    fits = [(sum(has_label(one, word) for word in typed), len(asked & label_words(apart(one)))) for one in every]
    best = [series for series, fit in zip(every, fits, strict=True) if fit == max(fits)]
    if reading.label:
        return sorted(best, key=_newest)
    sign = 1 if "least" in question.words or statistic == "lowest" else -1
    height = {"peak": np.nanmax, "lowest": np.nanmin}.get(statistic or "")

    def order(series: Series) -> tuple[int, float]:
        others = len(keywords(apart(series)) - asked) if max(fits)[1] else 0
        return others, sign * (float(height(series.values)) if height else _last(series))

    return sorted(best, key=order)


def _stopped(series: Series, sampled: list[Series], grid: Grid, reading: Reading) -> float | None:
    """When its samples stopped coming, if they did. A store goes on showing the last one for some minutes."""
    own = [one for one in sampled if all(one.labels.get(key, value) == value for key, value in series.labels.items())]
    if not own and NAME in reading.expr:  # it is of another metric than the one that was sampled
        return None
    times = grid.times[np.any([np.isfinite(one.values) for one in own], axis=0)] if own else grid.times[:1]
    patience = _MISSED_SCRAPES * np.median(np.diff(times)) if len(times) > 1 else _SLOWEST_SCRAPE_S
    return float(times[-1]) if grid.end - times[-1] > patience else None


def _newest(series: Series) -> float:
    """A store goes on showing a replaced version for some minutes, so the one that appeared last comes first."""
    return -int(series.present[0])


def _last(series: Series) -> float:
    return float(finite(series.values)[-1])
