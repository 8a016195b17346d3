"""The metrics server's tools."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from rootcall.messages import language_of
from rootcall.packs.loading import load_packs
from rootcall.policy.call import Call
from rootcall.policy.scope import Scope
from rootcall.policy.spellings import Synonyms
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.config.root import Config
from rootcall.schema.errors import DeniedError
from rootcall.schema.finding import Scan
from rootcall.schema.metrics import Figure, Figures, Grouping, Quantity, Table
from rootcall.schema.window import Window
from rootcall.servers.kit.backends import connect_all
from rootcall.servers.kit.checks import check_each
from rootcall.servers.kit.recording import Recording
from rootcall.servers.kit.sources import Sources, close_all, merge_scans, status_of
from rootcall.servers.kit.toolset import Check, End, RedactJson, Start, Toolset
from rootcall.servers.metrics import results
from rootcall.servers.metrics.alerts import is_in, subject_of, visible_alerts
from rootcall.servers.metrics.backends.base import Backend
from rootcall.servers.metrics.backends.recording import RecordedMetrics
from rootcall.servers.metrics.contrast import Rollout
from rootcall.servers.metrics.conventions import Conventions, load_conventions
from rootcall.servers.metrics.doctor import examine
from rootcall.servers.metrics.figures import FigureSearch
from rootcall.servers.metrics.forecast import forecast_source
from rootcall.servers.metrics.jobs import with_shared_jobs
from rootcall.servers.metrics.measures import measures_for
from rootcall.servers.metrics.query import MAX_SERIES_LISTED, Queried, run_query, summarise
from rootcall.servers.metrics.readout import Reader
from rootcall.servers.metrics.record import record_sources
from rootcall.servers.metrics.release import compare_source
from rootcall.servers.metrics.scan import scan_source
from rootcall.servers.metrics.series import NAME, Selector
from rootcall.servers.metrics.synonyms import JobNames
from rootcall.servers.metrics.table import Tabulation
from rootcall.servers.metrics.view import View, limits_services

_MAX_NAMES, _MAX_LABELS, _VALUES_SHOWN = 2000, 40, 8
_LONGEST_TEXT = 1000


class MetricsTools:
    def __init__(self, config: Config) -> None:
        self._config, self._job_names = config, JobNames()

    @cached_property
    def conventions(self) -> Conventions:
        return load_conventions(self._config.metrics, load_packs(self._config))

    @cached_property
    def sources(self) -> Sources[Backend]:
        backends: dict[str, Backend] = connect_all("metrics", self._config.metrics.sources, self._config)
        if (recording := Recording.of(self._config)) and (recording.files("metrics") or recording.file("alerts.json")):
            backends[RecordedMetrics.name] = RecordedMetrics(recording)
        return Sources("metrics", backends)

    async def doctor(self, call: Call) -> list[Check]:
        return await check_each(self.sources, partial(examine, self.conventions, self._config.metrics.labels), call)

    async def record(self, call: Call, window: Window, folder: Path, redact: RedactJson) -> list[str]:
        return await record_sources(self._views(call.scope), window, folder, redact)

    async def synonyms(self) -> Synonyms:
        return await self._job_names.synonyms(self._views(Scope()).by_name.values())

    async def close(self) -> None:
        if sources := self.__dict__.pop("sources", None):
            await close_all(sources.by_name.values())

    def _views(self, scope: Scope, service: str | None = None, namespace: str | None = None) -> Sources[View]:
        scope.require(service, namespace)
        backends = self.sources.by_name.items()
        return Sources(
            "metrics", {name: View(one, self.conventions, scope, service, namespace) for name, one in backends}
        )

    async def _window(self, call: Call, start: str | None, end: str | None, source: str | None, scan: bool) -> Window:
        extents = [await backend.extent() for backend in self.sources.select(source).values()]
        defaults = [extent.incident if scan else extent.data for extent in extents]
        return call.window(start, end, next(filter(None, defaults), None))

    async def scan_metrics(
        self,
        call: Call,
        start: Start = None,
        end: End = None,
        service: str | None = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Scan]:
        """Start here. Compares latency, errors, traffic, CPU, memory, pools and queues with their baseline; returns
        ranked findings with onset, alerts, deploys and what is normal."""
        views = self._views(call.scope, service, namespace)
        window = await self._window(call, start, end, source, scan=True)
        return merge_scans(await views.gather(source, lambda view: scan_source(view, window, call.redact)), call.scope)

    async def compare_release(
        self,
        call: Call,
        service: str,
        start: Annotated[str, Field(description="when it was released")],
        end: End = None,
        instances: Annotated[str, Field(description="those known to run it, comma-separated")] = "",
        replaces: Annotated[str | None, Field(description="the version before")] = None,
        namespace: str | None = None,
    ) -> Answer[Scan]:
        """A release's new instances against old ones, or after against before, for each operation."""
        views = self._views(call.scope, service, namespace)
        rollout = Rollout(instances.replace(",", " ").split(), replaces)
        window = await self._window(call, start, end, None, scan=True)
        compared = await views.gather(None, lambda view: compare_source(view, window, rollout, call.redact))
        return merge_scans(compared, call.scope)

    async def forecast_metrics(self, call: Call, start: Start = None, end: End = None) -> Answer[Scan]:
        """Disks, connections, memory and certificates that are near their limit, with the date."""
        views, window = self._views(call.scope), await self._window(call, start, end, None, scan=True)
        return merge_scans(await views.gather(None, lambda view: forecast_source(view, window)), call.scope)

    async def query_metrics(
        self, call: Call, query: str, start: Start = None, end: End = None, source: str | None = None
    ) -> Answer[results.QueryResult]:
        """Run PromQL over a window. Returns each series' summary and shape, outliers first."""
        window = await self._window(call, start, end, source, scan=False)
        gathered = await self._views(call.scope).gather(source, lambda view: run_query(view, call, query, window))
        answers: list[Queried] = list(gathered.results.values())
        data, total = summarise(gathered.results), sum(len(answer.series) for answer in answers)
        gaps = [*gathered.failures, *(f"The back end warns: {text}" for answer in answers for text in answer.warnings)]
        notes = [note for name in gathered.results for note in (await self.sources.by_name[name].extent()).warnings]
        if total > len(data.series):
            notes.append(f"Only {len(data.series)} series are listed. Aggregate with sum by (…), or add matchers.")
        if not total:
            notes.append(
                "No series matches. Check the names with list_metrics, and that a rate's range holds two samples."
            )
        return Answer(
            summary=f"{total} series, at a step of {data.step_seconds} s.",
            data=data,
            source=gathered.source,
            status=status_of(total, gaps),
            window=window,
            query=answers[0].promql,
            link=answers[0].link,
            warnings=[*gaps, *notes],
            total=total,
        )

    async def tabulate_metrics(
        self,
        call: Call,
        measure: Quantity,
        per: Grouping = "service",
        service: str | None = None,
        namespace: str | None = None,
        quantile: Annotated[float | None, Field(ge=0.01, le=1)] = None,
        start: Start = None,
        end: End = None,
        source: str | None = None,
    ) -> Answer[Table]:
        """A measure at the window's end, highest first, with units. Needs no PromQL."""
        views = self._views(call.scope, service, namespace)
        window = await self._window(call, start, end, source, scan=False)
        gathered = await views.gather(source, lambda view: Tabulation(view, call, window, per, quantile).rows(measure))
        rows = [
            row.but(name=f"{name}/{row.name}") if len(gathered.results) > 1 else row
            for name, found in gathered.results.items()
            for row in found
        ]
        table = Table(rows=sorted(rows, key=lambda row: (-row.value, row.name))[:MAX_SERIES_LISTED])
        if_none = "No metric is known to tell that. See list_metrics."
        return gathered.answer(f"{len(rows)} row(s).", table, len(rows), if_none, window)

    async def find_metrics(
        self,
        call: Call,
        text: Annotated[str, Field(description="what to find, such as: connection limit")],
        service: str | None = None,
        start: Start = None,
        end: End = None,
        source: str | None = None,
    ) -> Answer[Figures]:
        """A figure by plain words, now or as its peak, average or trend. Needs no metric name or PromQL."""
        views, language = self._views(call.scope, service), language_of(text)
        window = await self._window(call, start, end, source, scan=True)
        # Where the data has a known start, nothing is measured before it.
        extents = [(await backend.extent()).data for backend in self.sources.select(source).values()]
        first = extents[0].start if len(extents) == 1 and extents[0] else None
        if first and first in window:
            window = Window(start=first, end=window.end)

        async def search(view: View) -> list[Figure]:
            reader = Reader(await with_shared_jobs(view, window), call, window, language, first)
            return await FigureSearch(reader).figures(text)

        gathered = await views.gather(source, search)
        figures = sorted((one for found in gathered.results.values() for one in found), key=lambda one: -one.match)
        summary, if_none = figures[0].summary if figures else "No figure matches.", "Try other words, or list_metrics."
        return gathered.answer(summary, Figures(figures=figures), len(figures), if_none, window)

    async def list_metrics(
        self,
        call: Call,
        text: Annotated[str | None, Field(description="words that the name contains")] = None,
        metric: str | None = None,
        label: str | None = None,
        start: Start = None,
        end: End = None,
        source: str | None = None,
    ) -> Answer[results.Names]:
        """List metric names; with `metric`, its labels; with `label`, that label's values."""
        window = await self._window(call, start, end, source, scan=False)
        words = (text or "").lower().split()

        def wanted(names: Sequence[str]) -> list[str]:
            return [name for name in names if all(word in name.lower() for word in words)]

        async def ask(view: View) -> list[results.Name]:
            if not metric and not label:
                names = await view.metric_names(window)
                measures = reversed(measures_for({*names}, self.conventions))
                signals = {measure.top.metric: measure.signal for measure in measures}
                return [results.Name(name=name, signal=signals.get(name)) for name in wanted(names)]
            backend = view.backend
            selector = await view.confined(Selector.named(metric) if metric else Selector(), window)
            if label:
                return [results.Name(name=text) for text in wanted(await backend.label_values(label, selector, window))]
            labels = wanted([name for name in await backend.label_names(selector, window) if name != NAME])
            values = {label: await backend.label_values(label, selector, window) for label in labels[:_MAX_LABELS]}
            listed = [
                results.Name(name=name, values=got[:_VALUES_SHOWN], total=len(got)) for name, got in values.items()
            ]
            return listed + [results.Name(name=label) for label in labels[_MAX_LABELS:]]

        gathered = await self._views(call.scope).gather(source, ask)
        found = {name.name: name for names in gathered.results.values() for name in names}
        summary = f"{len(found)} {'value' if label else 'label' if metric else 'metric'}(s)."
        data = results.Names(names=[found[name] for name in sorted(found)[:_MAX_NAMES]])
        return gathered.answer(
            summary, data, len(found), "Nothing matches. Try fewer words, or another window.", window
        )

    async def list_alerts(
        self, call: Call, start: Start = None, end: End = None, service: str | None = None, source: str | None = None
    ) -> Answer[results.Alerts]:
        """Alerts that fired in the window, newest first."""
        views, window = self._views(call.scope, service), await self._window(call, start, end, source, scan=True)
        gathered = await views.gather(source, lambda view: visible_alerts(view, window))
        alerts = [
            results.AlertEntry(
                name=alert.name,
                entity=entity,
                summary=call.redact(alert.summary)[:_LONGEST_TEXT] or None,
                since=alert.since,
                until=alert.until,
                labels={name: value for name, value in alert.labels.items() if name != "alertname"},
                link=alert.link,
            )
            for found in gathered.results.values()
            for entity, alert in found
        ]
        alerts.sort(
            key=lambda entry: (-(entry.since or window.start).timestamp(), entry.name, sorted(entry.labels.items()))
        )
        summary = f"{len(alerts)} alert(s), {sum(alert.until is None for alert in alerts)} still firing."
        if_none = "No alert fired. list_alert_rules shows what would."
        return gathered.answer(summary, results.Alerts(alerts=alerts[:_MAX_NAMES]), len(alerts), if_none, window)

    async def list_alert_rules(
        self, call: Call, text: str | None = None, source: str | None = None
    ) -> Answer[results.Rules]:
        """Alerting and recording rules, broken and firing ones first."""
        if limits_services(call.scope):
            raise DeniedError("Rules can name any service, and your scope is restricted.", "Use list_alerts.")
        gathered = await self.sources.gather(source, lambda backend: backend.rules())
        rules = [
            results.RuleEntry(
                name=rule.name,
                group=rule.group,
                expression=call.redact(rule.expression)[:_LONGEST_TEXT],
                state=rule.state,
                error=call.redact(rule.error)[:_LONGEST_TEXT] or None,
            )
            for found in gathered.results.values()
            for rule in found
            if (text or "").lower() in call.redact(f"{rule.name} {rule.group} {rule.expression}").lower()
        ]
        rules.sort(key=lambda rule: (not rule.error, rule.state != "firing", rule.group, rule.name))
        summary = f"{len(rules)} rule(s), {sum(rule.state == 'firing' for rule in rules)} firing."
        if_none = "No rule matches, or this source evaluates none."
        return gathered.answer(summary, results.Rules(rules=rules[:_MAX_NAMES]), len(rules), if_none)

    async def list_targets(
        self, call: Call, service: str | None = None, source: str | None = None
    ) -> Answer[results.Targets]:
        """Scrape targets or monitored hosts, those that are down first, with the error."""
        views = self._views(call.scope, service)
        gathered = await views.gather(source, lambda view: view.backend.targets())
        targets = [
            results.TargetEntry(
                entity=entity,
                instance=target.labels.get("instance"),
                health=target.health,
                error=call.redact(target.error)[:_LONGEST_TEXT] or None,
            )
            for name, found in gathered.results.items()
            for target in found
            if is_in(views.by_name[name], entity := subject_of(target.labels, views.by_name[name]))
        ]
        targets.sort(key=lambda target: (target.health, str(target.entity), target.instance or ""))
        summary = f"{len(targets)} target(s), {sum(target.health == 'down' for target in targets)} down."
        if_none = "No target matches, or this source scrapes none."
        return gathered.answer(summary, results.Targets(targets=targets[:_MAX_NAMES]), len(targets), if_none)


def build(config: Config) -> Toolset:
    tools = MetricsTools(config)
    functions = (
        tools.scan_metrics,
        tools.query_metrics,
        tools.tabulate_metrics,
        tools.find_metrics,
        tools.list_metrics,
        tools.list_alerts,
        tools.list_alert_rules,
        tools.list_targets,
        tools.compare_release,
        tools.forecast_metrics,
    )
    return Toolset(
        name="metrics",
        instructions="Metrics: call scan_metrics first; then list_metrics for names, and query_metrics for detail.",
        tools=[Tool(function) for function in functions],
        synonyms=tools.synonyms,
        doctor=tools.doctor,
        record=tools.record,
        close=tools.close,
    )
