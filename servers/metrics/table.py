"""One measure for each node, pod or service, read by the same conventions as a scan."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import pairwise

import numpy as np

from rootcall.policy.call import Call
from rootcall.schema.config.metrics import Signal
from rootcall.schema.metrics import Grouping, Quantity, TableRow
from rootcall.schema.window import Window
from rootcall.servers.metrics.conventions import has_word
from rootcall.servers.metrics.exporters import not_exporters
from rootcall.servers.metrics.identity import Naming, namings
from rootcall.servers.metrics.liveness import OF_THE_PROCESS
from rootcall.servers.metrics.measures import Measure, Term, measures_for
from rootcall.servers.metrics.query import run_query
from rootcall.servers.metrics.series import Matcher, Selector, Series, label_text
from rootcall.servers.metrics.signals import REQUESTS, unit_of
from rootcall.servers.metrics.view import View

_SIGNALS: dict[Quantity, tuple[Signal, ...]] = {
    "cpu": ("cpu_usage", "cpu_ratio"),
    "memory": ("memory_usage", "memory_ratio"),
    "disk": ("disk_ratio",),
    "latency": ("latency",),
    "errors": ("error_ratio", "error_rate"),
    "traffic": ("traffic",),
}
# Each metric that is tried costs a call or two for its labels, and each that is read up to two queries.
_MOST_TRIED, _MOST_READ = 12, 4
# Only the end of the window is shown. This much of it holds a sample at any usual interval.
_END = timedelta(minutes=15)
_SERVED = "requests?|http|rpc|grpc|server|calls"
_SHARES = ("cpu_ratio", "memory_ratio", "disk_ratio")
_BOUND = re.compile(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?")
_MACHINE = ("node", "instance")

_Values = dict[tuple[str, str], float]  # by row, and by what is to be combined within it


@dataclass(frozen=True)
class _Plan:
    measure: Measure
    present: list[str]  # the metric's labels
    row: Naming
    places: list[str]  # labels that tell namesakes apart
    parts: list[str]  # labels of what has a limit of its own; the worst counts
    matchers: list[Matcher]
    failures: list[Matcher]
    of_machine: bool


@dataclass(frozen=True)
class Tabulation:
    view: View
    call: Call
    window: Window
    per: Grouping
    quantile: float | None

    async def rows(self, quantity: Quantity) -> list[TableRow]:
        names = await self.view.metric_names(self.window)
        found = [measure for measure in measures_for({*names}, self.view.conventions) if _tells(measure, quantity)]
        found.sort(key=lambda measure: self._rank(measure, quantity))
        plans = [plan for measure in found[:_MOST_TRIED] if (plan := await self._plan(measure))]
        rows: dict[str, TableRow] = {}
        for plan in sorted(plans, key=lambda plan: not plan.of_machine)[:_MOST_READ]:
            # Services may each have their own metric of requests, but one exporter tells the resources of all.
            of_requests = plan.measure.signal in REQUESTS and has_word(plan.measure.name, _SERVED)
            if rows and not (of_requests and (quantity == "traffic" or not self.view.service)):
                break
            for row in await self._read(plan, names):
                first = rows.setdefault(row.name, row)
                # A counter may count only some of the requests, such as those made by scripts.
                if quantity == "traffic" and row.unit == first.unit and row.value > first.value:
                    rows[row.name] = row
        return list(rows.values())

    def _rank(self, measure: Measure, quantity: Quantity) -> tuple[int, ...]:
        is_known = bool(self.view.conventions.rules_for(measure.name)) and measure.signal not in REQUESTS
        order = _SIGNALS[quantity].index(measure.signal)
        return not is_known, order, not has_word(measure.name, _SERVED), measure.form == "plain"

    async def _plan(self, measure: Measure) -> _Plan | None:
        """None when the metric lacks a label, or the service, that the question needs."""
        roles, selector = measure.roles, await self.view.confined(Selector.named(measure.top.metric), self.window)
        present = await self.view.backend.label_names(selector, self.window)
        every, spaces = namings(roles, present), _among(roles.namespace, present)
        if not every or _among(roles.peer, present) or (self.view.namespace and not spaces):
            return None
        of_machine = every[0].role in _MACHINE
        if of_machine and self.per != "node" and not self.view.service:  # a machine may be asked for by name
            return None
        # A share of a container's limit says nothing of its node, and its use is told by another measure.
        of_replica = not of_machine and any(naming.role in ("pod", "instance") for naming in every)
        if of_replica and measure.signal in _SHARES and (measure.form == "limit" or self.per == "node"):
            return None
        wanted = {"node": ("node",), "pod": ("pod", "instance")}.get(self.per, ())
        fitting = (candidate for candidate in every if of_machine or not wanted or candidate.role in wanted)
        row = next(fitting, None)
        failed = self.view.conventions.failed(present)
        failures = [failed] if failed and measure.form == "failed" else []
        if row is None or (measure.form == "failed" and not failures):
            return None
        matchers = [every[0].matcher(self.view.service)] if self.view.service else []
        matchers += [Matcher(spaces[0], "=", self.view.namespace)] if self.view.namespace else []
        if measure.name.startswith(OF_THE_PROCESS) and not of_machine:
            matchers += await not_exporters(self.view, self.window)
        if matchers and not await self.view.backend.label_names(selector.where(*matchers), self.window):
            return None
        for label in _among(roles.statistic, present)[:1] if measure.form == "plain" else ():
            values = await self.view.backend.label_values(label, selector, self.window)
            best = (f"{self.quantile}", "average", "avg", "mean", "sum", "0.5", *values)
            chosen = next(filter(values.__contains__, best), "")
            measure = replace(measure, statistic=f"{label} {chosen}" if chosen[:1].isdigit() else chosen)
            matchers.append(Matcher(label, "=", chosen))
        places = [*_among(roles.cluster, present)[:1], *(spaces[:1] if self.per != "node" else ())]
        parts = _among(roles.part, present) if measure.form == "limit" else []
        return _Plan(measure, present, row, places, parts, matchers, failures, of_machine)

    async def _read(self, plan: _Plan, names: Collection[str]) -> list[TableRow]:
        measure, statistic = plan.measure, plan.measure.statistic
        by = ", ".join(map(label_text, [*plan.places, plan.row.label, *plan.parts]))
        copies = [label for label in measure.copy_labels(plan.present) if label != plan.row.label]

        # A range that reaches back past the first sample understates the rate.
        reach = "5m" if self.window.length >= timedelta(minutes=5) else "1m"

        def written(term: Term, *more: Matcher, by: str = by) -> str:
            selector = term.given(plan.present).where(*plan.matchers, *more)
            values = f"rate({selector}[{reach}])" if term.counter else str(selector)
            if copies and term.combine == "sum":  # a target that is scraped twice counts once
                values = f"max without ({', '.join(copies)}) ({values})"
            return f"{term.combine} by ({by}) ({values})"

        buckets, bounds = f"{measure.name}_bucket", list[float]()
        if buckets in names and (measure.form == "quantile" or (measure.form == "mean" and self.quantile)):
            rank, term = self.quantile or 0.95, Term(Selector.named(buckets), counter=True)
            where = measure.top.given(plan.present).matchers[1:]
            queries = [f"histogram_quantile({rank}, {written(term, *where, by=f'le, {by}')})"]
            statistic, fold = f"p{rank * 100:g}", "max"
            selector = await self.view.confined(Selector.named(buckets).where(*plan.matchers), self.window)
            written_bounds = await self.view.backend.label_values("le", selector, self.window)
            bounds = sorted(float(bound) * (measure.scale or 1) for bound in written_bounds if _BOUND.fullmatch(bound))
        else:
            queries = [written(measure.top, *plan.failures), *([written(measure.bottom)] if measure.bottom else [])]
            fold = measure.top.combine
        top, *bottom = await self._latest(queries, plan, fold)
        if bottom:  # where nothing failed there may be no series of failures
            counted = measure.signal == "error_ratio"
            top = {
                key: top.get(key, 0) / whole for key, whole in bottom[0].items() if whole and (counted or key in top)
            }
        values: dict[str, float] = {}
        for (name, _), value in top.items():
            scaled = value * (measure.scale or 1)
            values[name] = max(1 - scaled if measure.invert else scaled, values.get(name, -np.inf))
        # CPU seconds under a gauge's name may be a running total.
        is_known = measure.scale is not None and not (measure.may_count and has_word(measure.name, "seconds"))
        if self.per == "node" and not plan.of_machine and measure.signal not in (*REQUESTS, *_SHARES):
            statistic = "containers"
        unit, query = unit_of(measure.signal) if is_known else None, " / ".join(queries)
        told = {"unit": unit, "statistic": statistic, "metric": measure.name, "query": query}
        return [
            TableRow.model_validate({"name": name, "value": value} | self._in_histogram(value, bounds) | told)
            for name, value in values.items()
        ]

    def _in_histogram(self, value: float, bounds: Sequence[float]) -> dict[str, object]:
        """Services may differ in their buckets, so only one that was asked for alone gets its own named."""
        if bounds and value >= bounds[-1]:
            return {"at_least": True}
        around = (pair for pair in pairwise([0, *bounds]) if value <= pair[1] and self.view.service)
        return {"bucket": next(around, None)}

    async def _latest(self, queries: Sequence[str], plan: _Plan, fold: str) -> list[_Values]:
        end = Window(start=max(self.window.start, self.window.end - _END), end=self.window.end)
        answers = [(await run_query(self.view, self.call, query, end)).series for query in queries]
        # One moment for all, or a pod that has gone would be added to the one that replaced it.
        newest = max((int(series.present[-1]) for series in answers[-1]), default=0)
        return [self._at(newest, answer, plan, fold) for answer in answers]

    def _at(self, newest: int, series: Sequence[Series], plan: _Plan, fold: str) -> _Values:
        gathered = defaultdict(list)
        for member in series:
            if np.isfinite(member.values[newest]) and (name := member.labels.get(plan.row.label)):
                name = name if self.per == "pod" else plan.row.name_in(name)
                row = "/".join(filter(None, [*map(member.labels.get, plan.places), name]))
                gathered[row, str([*map(member.labels.get, plan.parts)])].append(float(member.values[newest]))
        return {key: float(getattr(np, fold)(got)) for key, got in gathered.items()}


def _tells(measure: Measure, quantity: Quantity) -> bool:
    is_busy_time = quantity == "disk" and measure.top.counter
    return measure.signal in _SIGNALS[quantity] and not (measure.client or measure.kind or is_busy_time)


def _among(labels: Sequence[str], present: Collection[str]) -> list[str]:
    return [label for label in labels if label in present]
