"""From a few words to figures: the packs' readings and checks first, then any metric by its name and help text."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rootcall.messages import say
from rootcall.messages.keywords import has_literal, keywords, spellings
from rootcall.messages.text import shortened
from rootcall.schema.errors import InputError
from rootcall.schema.finding import Language
from rootcall.schema.metrics import Figure
from rootcall.schema.pack import Reading, Unit
from rootcall.schema.window import Window
from rootcall.servers.metrics.checks import metrics_of
from rootcall.servers.metrics.components import is_exporter
from rootcall.servers.metrics.conventions import has_word
from rootcall.servers.metrics.exporters import not_exporters
from rootcall.servers.metrics.identity import Naming, namings
from rootcall.servers.metrics.liveness import OF_THE_PROCESS
from rootcall.servers.metrics.question import Question, has_label, label_words
from rootcall.servers.metrics.readout import Reader, last_of
from rootcall.servers.metrics.series import NAME, Matcher, Selector, Series
from rootcall.servers.metrics.view import View

# Each candidate that is tried costs a query. A person reads a few answers, and a few series of each.
_MOST_TRIED, _MOST_ANSWERED, _MOST_SERIES = 8, 4, 8
# A reading's labels may supply more of the question's words, so one is tried on less than a bare metric.
_LEAST_KNOWN_MATCH, _LEAST_MATCH = 0.3, 0.5
# A name with more words than this beyond the question's is likely about something else, and is never a full match.
_MOST_OTHER_WORDS, _DOUBTFUL = 4, 0.9
# A shorter keyword is found inside a label's value by chance.
_LEAST_INSIDE = 5
_BACKLOG, _BACKLOG_WORDS = (
    "ready|pending|depth|backlog|queued|delayed",
    "queue waiting messages jobs long deep length size",
)
# These tell of the scrape, the exporter or the runtime, and not of the service.
_OF_ITS_OWN_MACHINERY = re.compile(r"exporter|^promhttp_|(?:^|_)scrape_|^(?:python|nodejs|go|jvm|ruby)_\w*info$")
_HELP_CHARS = 120
_SUFFIXES = ("byte", "rate", "sum", "info", "percent", "timestamp")  # as keywords
_UNITS: dict[str, Unit | Literal["time"]] = {"timestamp": "time", "bytes": "bytes", "seconds": "s"}


@dataclass(frozen=True)
class _Candidate:
    reading: Reading
    metric: str  # the first that it reads
    tier: int  # 0: a pack's reading; 1: a pack's check; 2: a bare metric
    language: Language = "en"  # the question's. A title's words in another language may mean something else in it

    def has(self, asked: frozenset[str], labels: str = "") -> frozenset[str]:
        """The question's keywords that its titles, its other words and these label values have."""
        reading = self.reading
        titles = f"{reading.title['en']} {reading.title[self.language]}"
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
        counts_all = self.metric.endswith("_count") and "latenc" in question.asked  # and not only the slow ones
        return self.tier == 2 and (
            counts_all or ends_otherwise or len(keywords(self.metric) - question.asked) > _MOST_OTHER_WORDS
        )

    def match(self, question: Question, labels: str = "", literals: Sequence[bool] = ()) -> float:
        share = (len(self.has(question.asked, labels)) + sum(literals)) / max(1, len(question.asked) + len(literals))
        return share * _DOUBTFUL if share and self.is_doubtful(question) else share


@dataclass(frozen=True)
class FigureSearch:
    reader: Reader

    @property
    def view(self) -> View:
        return self.reader.view

    @property
    def window(self) -> Window:
        return self.reader.window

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
                    yield _Candidate(
                        _added_up(reading) if question.counts else reading, read[0], 0, self.reader.language
                    )
            for key, check in pack.checks.items():
                if check.unit == "ratio" and (read := metrics_of(check, names)):
                    name = key.replace("_", " ")
                    title = {language: say("figure.share", language, name=name) for language in ("en", "zh")}
                    words = f"{packs.cause(check.cause, technology)[1].title['en']} free"  # as in "running out"
                    yield _Candidate(Reading(title=title, expr=check.expr, unit="ratio", words=words), read[0], 1)
        for name in names:
            if not name.endswith(("_bucket", "_created")) and not _OF_ITS_OWN_MACHINERY.search(name):
                help_text = helps.get(name) or helps.get(name.removesuffix("_total"), "")
                yield _Candidate(_bare(name, help_text, question), name, 2)

    async def _read(self, candidate: _Candidate, matchers: tuple[Matcher, ...], question: Question) -> list[Figure]:
        reading = candidate.reading
        try:
            readout = await self.reader.read(reading, candidate.metric, matchers, question.by_instance)
        except InputError:  # too many series, or a name that this store spells otherwise
            return []
        statistic = question.statistic_of(reading.title["en"])
        chosen = _chosen(readout.series, question, readout.apart, reading, statistic)
        rows = [(series, entity) for series in chosen if (entity := readout.entity_of(series))]
        is_of_one = len({entity for _, entity in rows}) == 1
        if question.wants_sum and is_of_one and len(rows) > 1 and readout.can_be_added:
            rows.insert(0, (readout.added([series for series, _ in rows]), rows[0][1]))
        is_list = bool(reading.states) and len(rows) > 1
        found = []
        for series, entity in rows[: 1 if is_list else _MOST_SERIES]:
            told, labels = readout.by_state(rows) if is_list else readout.told(series, statistic), readout.apart(series)
            names = (entity.name, entity.name.rpartition(":")[2])
            literals = {
                word: has_label(series, word) or has_literal(told.partition(": ")[0], word) or word in names
                for word in question.literals
            }
            used = {*candidate.has(frozenset(question.words), labels), *question.ordering}
            used |= {statistic} if statistic and readout.has_statistics else set()
            words = [word for key, word in question.words.items() if key in used]
            words = [] if candidate.is_doubtful(question) else words
            figure = Figure(
                entity=entity,
                summary=f"{entity.name}: {told}" if is_of_one or not is_list else told,
                value=last_of(series),
                unit=reading.unit,
                match=candidate.match(question, labels, [*literals.values()]),
                matched=[*words, *filter(literals.get, literals)],
                known=candidate.tier < 2,
                query=readout.answer.promql,
            )
            found.append(figure)
        return sorted(found, key=lambda figure: -figure.match)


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
    return reading.but(title=title, expr=expr, unit="count")


def _chosen(
    every: list[Series], question: Question, apart: Callable[[Series], str], reading: Reading, statistic: str | None
) -> list[Series]:
    """Those whose labels the question names best, or else all. The highest is first, but of free space the least."""
    typed = {
        word.strip(".") for word in re.findall(r"[\w./:-]+", question.text.lower(), re.ASCII) if not word.isalpha()
    }
    # A word of the title chooses no series: "queue" is not the one called mail-queue.
    asked = question.asked - keywords(reading.title["en"])
    fits = [(sum(has_label(one, word) for word in typed), len(asked & label_words(apart(one)))) for one in every]
    best = [series for series, fit in zip(every, fits, strict=True) if fit == max(fits)]
    if reading.label:
        return sorted(best, key=_newest)
    is_least = "least" in question.words or statistic == "lowest" or reading.title["en"].startswith("free ")
    sign = 1 if is_least else -1
    height = {"peak": np.nanmax, "lowest": np.nanmin}.get(statistic or "")

    def order(series: Series) -> tuple[int, float]:
        others = len(keywords(apart(series)) - asked) if max(fits)[1] else 0
        return others, sign * (float(height(series.values)) if height else last_of(series))

    return sorted(best, key=order)


def _newest(series: Series) -> float:
    """A store goes on showing a replaced version for some minutes, so the one that appeared last comes first."""
    return -int(series.present[0])
