"""The packs' checks. They are aggregated in the store, so they cover all of it however little else a scan can read."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from itertools import chain

from rootcall.messages import CALL_LANGUAGE
from rootcall.messages.text import duration
from rootcall.packs.expressions import expanded, sentence
from rootcall.packs.library import GENERAL
from rootcall.schema.config.metrics import MetricLabels
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding
from rootcall.schema.pack import Cause, Check, Reading
from rootcall.servers.kit.changepoint.series import Floats, trend_of
from rootcall.servers.kit.grouping import batched, group_by
from rootcall.servers.kit.quoting import literal
from rootcall.servers.kit.significance import rounded
from rootcall.servers.metrics.conventions import Conventions, has_word, words_of
from rootcall.servers.metrics.fetch import Attempts
from rootcall.servers.metrics.findings import LONGEST_LABEL, amount
from rootcall.servers.metrics.identity import entity_of, first_of, namings
from rootcall.servers.metrics.inventory import Inventory
from rootcall.servers.metrics.promql import parse, reads, render
from rootcall.servers.metrics.series import Grid, Labels, Matcher, Selector, Series, duration_text, label_text
from rootcall.servers.metrics.view import View

# Of one check. More than this many targets at once is one fault of something that they share.
MOST_TARGETS = 50
_MOST_PAIRS = 20
# From two minutes on, people say minutes, hours or days. More than a century is no real length of time.
_LEAST_SPOKEN_S, _MOST_SPOKEN_S = 120, 100 * 365 * 86_400
# With its escapes, a query of this length stays under the 4 KB of URL that proxies allow.
_BATCH_CHARS, _BATCH_CHECKS = 2200, 8
_CHECK_LABEL = "rootcall_check"
_USED = "used|usage|use|in|inuse|current|curr|active|open|busy|connected|count"
_LIMIT = "max|maximum|limit|capacity|quota"


@dataclass(frozen=True)
class Rule:
    pack: str
    key: str
    check: Check
    metric: str  # the first that it reads, whose labels name the entity

    def __str__(self) -> str:
        return f"{self.pack}/checks/{self.key}"

    def says(self, labels: Labels, value: float) -> str:
        short = {label: text[:LONGEST_LABEL] for label, text in labels.items()}
        if self.check.unit == "s" and _LEAST_SPOKEN_S <= value < _MOST_SPOKEN_S:
            written = duration(timedelta(seconds=value), CALL_LANGUAGE.get())
        else:
            written = amount(rounded(value), self.check.unit)
        return sentence(self.check.says, {**short, "value": written})


@dataclass(frozen=True)
class Fired:
    rule: Rule
    query: str
    series: list[Series]  # the check's value over the window and its baseline
    times: Floats
    view: View

    @property
    def roles(self) -> MetricLabels:
        return self.view.conventions.roles_for(self.rule.metric)

    @property
    def cause(self) -> tuple[str, Cause]:
        return self.view.conventions.packs.cause(self.rule.check.cause, self.rule.pack)

    def by_entity(self) -> Iterator[tuple[Entity, Series]]:
        check, roles, view = self.rule.check, self.roles, self.view
        of_machine = view.conventions.packs.kind_of(self.rule.pack) == "node" and not check.about
        for series in sorted(self.series, key=lambda series: series.key):
            if entity := entity_of(series.labels, roles, view.backend.place, "node" if of_machine else None):
                about = series.labels.get(check.about or "")
                yield entity.but(name=about, kind="service") if about else entity, series

    def finding(self, entity: Entity, series: Series, now: float, summary: str, strength: float) -> Finding:
        """All that the check itself says."""
        (name, cause), part = self.cause, first_of(self.roles.part, series.labels)
        return Finding(
            entity=entity,
            kind=cause.kind,
            summary=summary,
            strength=strength,
            now=rounded(now),
            unit=self.rule.check.unit,
            subject=self.rule.metric,
            part=part and part[:LONGEST_LABEL],
            cause=name,
            mechanism=cause.mechanism(str(self.rule)),
            query=self.query,
            trend=trend_of(self.times, series.values),
        )


@cache
def _selectors(query: str) -> list[Selector]:
    return [read.selector for read in reads(parse(query))]


def metrics_of(check: Check | Reading, names: Collection[str]) -> list[str]:
    """Those that it reads and the store has. None, if the store lacks the first."""
    if not any(word in names or "|" in word for word in re.findall(r"[\w:|]+", check.expr)):
        return []
    found = []
    for selector in _selectors(expanded(check, "job", "1m")):
        candidates = [selector.metric] if selector.metric else sorted(names)
        found.append([name for name in selector.among(candidates) if name in names])
    return [name for names_of_one in found for name in names_of_one] if found and found[0] else []


def rules_for(names: Collection[str], conventions: Conventions) -> list[Rule]:
    packed = ((name, key, check) for name, pack in conventions.packs for key, check in pack.checks.items())
    rules = [Rule(name, key, check, read[0]) for name, key, check in packed if (read := metrics_of(check, names))]
    return [*rules, *list(_pairs(names, conventions))[:_MOST_PAIRS]]


def _pairs(names: Collection[str], conventions: Conventions) -> Iterator[Rule]:
    """A used/limit pair that no pack knows, such as memcached_current_connections and memcached_max_connections."""

    def subject(name: str) -> tuple[str, ...]:
        return tuple(sorted(word for word in words_of(name).split() if not re.fullmatch(f"{_USED}|{_LIMIT}", word)))

    def is_unknown(name: str) -> bool:
        return not conventions.rules_for(name) and conventions.guess(name).signal not in ("ignore", "latency")

    limits = {subject(name): name for name in sorted(names) if has_word(name, _LIMIT) and is_unknown(name)}
    for used in sorted(names) if limits else ():
        limit = limits.get(subject(used))
        if limit and not has_word(used, f"{_LIMIT}|total") and is_unknown(used) and re.fullmatch(r"\w+", used + limit):
            # A maximum that moves is a high-water mark, and no limit.
            expr = f"max by ($target) ({used} / (({limit} > 1) == min_over_time({limit}[10m])))"
            says = f"{used} is at {{value}} of {limit}."
            check = Check(expr=expr, unit="ratio", above=0.95, why="At a limit.", says=says, cause="limit_reached")
            yield Rule(GENERAL, used, check, used)


@dataclass(frozen=True)
class Checker:
    view: View
    inventory: Inventory
    attempts: Attempts

    async def run(self, rules: Sequence[Rule]) -> list[Fired]:
        """First which checks pass their threshold in the window, many to a request; then the values of those."""
        breaches = await self.attempts.each(rules, self._breach)
        numbered = [(index, query) for index, (_, query) in enumerate(breaches)]
        batches = batched(numbered, lambda pair: len(pair[1]), _BATCH_CHARS, _BATCH_CHECKS)
        found = await self.attempts.each(batches, self._ask)
        by_rule = group_by(chain.from_iterable(found), lambda series: int(series.labels[_CHECK_LABEL]))
        firing = [(breaches[index][0], series) for index, series in sorted(by_rule.items())]
        return await self.attempts.each(firing, lambda pair: self._values(*pair))

    async def levels(self, rule: Rule) -> Fired:
        """Its values, whether or not they pass the threshold."""
        query = await self._query(rule)
        nearest = f"{'topk' if rule.check.above is not None else 'bottomk'}({MOST_TARGETS}, {query})"
        return await self._read(rule, query, nearest)

    async def _read(self, rule: Rule, cited: str, asked: str) -> Fired:
        grid = self.inventory.grid
        return Fired(rule, cited, (await self.view.backend.query(asked, grid)).series, grid.times, self.view)

    async def _query(self, rule: Rule, *matchers: Matcher) -> str:
        inventory = self.inventory
        roles = self.view.conventions.roles_for(rule.metric)
        wanted = {*(naming.label for naming in namings(roles, inventory.labels)), *roles.namespace, *roles.cluster}
        target = ", ".join(map(label_text, sorted({*wanted, *roles.environment} & {*inventory.labels}))) or "job"
        tree = parse(expanded(rule.check, target, duration_text(inventory.reach)))
        narrowed = {
            selector: (await self.view.confined(selector, inventory.grid.window)).where(*matchers)
            for selector in dict.fromkeys(read.selector for read in reads(tree))
        }
        return render(tree, narrowed.__getitem__)

    async def _breach(self, rule: Rule) -> tuple[Rule, str]:
        check, query = rule.check, await self._query(rule)
        if check.above is not None:
            return rule, f"topk({MOST_TARGETS}, ({query}) > {check.above!r})"
        return rule, f"bottomk({MOST_TARGETS}, ({query}) < {check.below!r})"

    async def _ask(self, batch: Sequence[tuple[int, str]]) -> list[Series]:
        tagged = (f'label_replace({query}, "{_CHECK_LABEL}", "{index}", "", "")' for index, query in batch)
        grid = self.inventory.grid
        inside = Grid(grid.end, grid.step, int((grid.times > self.inventory.window.start.timestamp()).sum()) or 1)
        return (await self.view.backend.query(" or ".join(tagged), inside)).series

    async def _values(self, rule: Rule, breaching: Sequence[Series]) -> Fired:
        worst = sorted(breaching, key=lambda series: -len(series.present))[:MOST_TARGETS]
        candidates = (naming.label for naming in namings(self.view.conventions.roles_for(rule.metric), worst[0].labels))
        label = next((label for label in candidates if all(label in series.labels for series in worst)), None)
        values = "|".join(sorted({literal(series.labels[label]) for series in worst})) if label else ""
        query = await self._query(rule, *([Matcher(label, "=~", values)] if label else []))
        return await self._read(rule, query, query)
