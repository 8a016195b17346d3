"""`check`: find the releases in a window, judge each, and list the risks."""

from asyncio import sleep
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from rootcall.host import reporter, specialists
from rootcall.host.arbiter.incident_graph import ONSET_BLUR
from rootcall.host.arbiter.next_steps import COMPARISON, comparison_step
from rootcall.host.evidence import EvidenceCollector, Result, Step
from rootcall.host.examples import example_steps
from rootcall.host.locate import with_source
from rootcall.host.loop import survey
from rootcall.host.mcp_client import McpClient
from rootcall.host.observations import Observations, observe
from rootcall.host.request import Request
from rootcall.messages import say
from rootcall.policy.forbidden_advice import without_forbidden
from rootcall.releases.discovery import crash_looping, releases_in
from rootcall.releases.judge import Judgement, judge
from rootcall.releases.risks import forecast_steps, risks_in
from rootcall.releases.verdicts import release_of, result_of, unjudged, with_release_named
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.errors import InputError, NotFoundError
from rootcall.schema.finding import Checked, Finding, Language
from rootcall.schema.release import CheckResult, Release
from rootcall.schema.report import BlindSpot, Outcome
from rootcall.schema.topology import Change
from rootcall.schema.window import Window

# Each may cost a scan of every source. Older ones are `unknown`, and can be asked for by name.
MAX_RELEASES = 20
MAX_WAIT = timedelta(hours=6)
# However long the wait. With few looks, and a high bar for all but the last, looking adds no false alarms.
_LOOKS, _SHORTEST_PAUSE = 12, timedelta(seconds=15)
# A scan serves any release that comes this soon after its window opens.
_LEAD, _SAME_SCAN = timedelta(seconds=5), timedelta(seconds=45)
# Changes this close together are one step of a pipeline, and those this close may be a fault and its fix.
_TOGETHER, _HOTFIX = timedelta(seconds=45), timedelta(hours=1)


@dataclass(frozen=True)
class Checkup:
    result: CheckResult
    outcomes: dict[str, Outcome]  # the failed releases' reports, by id


async def check(
    request: Request,
    mcp_client: McpClient,
    config: Config,
    service: str | None = None,
    wait: timedelta | None = None,
    announced: Change | None = None,
) -> Checkup:
    """With `announced`, only that release is judged. A recording does not grow, so it is looked at once."""
    if wait and wait > MAX_WAIT:
        raise InputError(f"The wait is over {MAX_WAIT.total_seconds() / 3600:.0f} hours.", "Check again later instead.")
    deadline = datetime.now(UTC) + (wait if wait and not config.recording else timedelta(0))
    harmful: set[Entity] = set()
    while True:
        look = _Look(request, mcp_client, config)
        checkup = await look.run(service, announced)
        earlier, harmful = harmful, look.clearly_harmful  # two looks in a row must agree
        left = deadline - datetime.now(UTC)
        if not wait or left <= timedelta(0) or earlier & harmful:
            return checkup
        await sleep(min(left, max(wait / _LOOKS, _SHORTEST_PAUSE)).total_seconds())
        now, window = datetime.now(UTC), request.window or checkup.result.window
        request = replace(request, now=now, window=window and Window(start=window.start, end=now))


@dataclass
class _Look:
    request: Request
    mcp_client: McpClient
    config: Config
    scans: dict[Window, list[Result]] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    clearly_harmful: set[Entity] = field(default_factory=set)

    @property
    def language(self) -> Language:
        return self.request.language or self.config.language

    async def run(self, service: str | None, announced: Change | None) -> Checkup:
        window = self.request.window
        if announced:
            self._announce(announced)
            end = max(window.end if window else self.request.now, announced.at + _LEAD)
            window = Window(start=announced.at - _LEAD, end=end)
        collector = self._collector()
        seen = await survey(window, collector, self.config, self.request.posted_changes)
        is_blind = not (seen.normal or seen.findings or seen.changes or seen.gaps)
        if not (window := seen.window) or is_blind:
            raise NotFoundError("No metrics, logs, traces or Kubernetes objects were found.", "Run `rootcall doctor`.")
        self.scans[window] = collector.results
        await specialists.dispatch(forecast_steps(window, self.language), collector)
        seen = self._observe(collector, window)
        every = releases_in(seen)
        if announced:
            asked = [announced.but(entity=seen.resolver.resolve(announced.entity))]
        elif service:
            asked = self._of_service(service, every, seen)
        else:
            asked = [release for release in every if window.start - ONSET_BLUR <= release.at < window.end]
        releases = [await self._judged(release, every, window) for release in reversed(asked[-MAX_RELEASES:])]
        releases += [unjudged(late.entity, "release.too_many", self.language) for late in asked[:-MAX_RELEASES]]
        if not (service or announced):
            crashing = crash_looping(seen) - {release.entity for release in asked}
            releases += [unjudged(entity, "release.crashing", self.language) for entity in sorted(crashing, key=str)]
        if service and not asked:
            releases.append(unjudged(Entity(name=service), "release.no_release", self.language))
        gaps = seen.gaps
        return Checkup(result_of(releases, risks_in(seen, self.language), window, gaps, self.language), self.outcomes)

    def _announce(self, change: Change) -> None:
        """So that a report can cite it, even if no pipeline has posted it."""
        posted = self.request.posted_changes

        async def with_announced(window: Window, user: str | None) -> list[Change]:
            others = await posted(window, user) if posted else []
            return others if change in others else [*others, change]

        self.request = replace(self.request, posted_changes=with_announced)

    def _of_service(self, service: str, every: Sequence[Change], seen: Observations) -> list[Change]:
        """Its latest deploy and what came after, or else its latest restart: the user says that there was one."""
        meant = [
            entity
            for entity in seen.resolver.names.get(service.casefold(), [])
            if self.request.namespace in (None, entity.namespace or self.request.namespace)
        ]
        if not meant and not seen.gaps:
            known = ", ".join(sorted({one.name for one in seen.resolver.entities if one.kind == "service"})[:30])
            raise NotFoundError(f"No source knows a service called {service[:100]}.", f"Known: {known or 'none'}.")
        restarts = [cited.item for cited in seen.changes if cited.item.kind == "restart" and cited.item.entity in meant]
        # A rolling restart is one release, which began with its first instance.
        rolled = [change for change in restarts if restarts[-1].at - change.at <= ONSET_BLUR][:1]
        own = [release for release in every if release.entity in meant]
        last = {
            release.entity: release.at for release in sorted(own, key=lambda one: one.kind not in ("config", "flag"))
        }
        return [release for release in own if release.at >= last[release.entity]] or rolled

    def _collector(self, taken: Sequence[Result] = ()) -> EvidenceCollector:
        collector = EvidenceCollector.of(self.mcp_client, self.config, self.request.user)
        collector.language = self.language
        for result in taken:
            collector.keep(result.step, result.pages)
        return collector

    def _observe(self, collector: EvidenceCollector, window: Window) -> Observations:
        return observe(collector.results, window, self.config.investigation.aliases)

    async def _scanned(self, wanted: Window) -> tuple[Window, EvidenceCollector]:
        for window, results in self.scans.items():
            if window.end == wanted.end and timedelta(0) <= wanted.start - window.start <= _SAME_SCAN:
                return window, self._collector(results)
        window, collector = Window(start=wanted.start - _LEAD, end=wanted.end), self._collector()
        await survey(window, collector, self.config, self.request.posted_changes)
        self.scans[window] = collector.results
        return window, collector

    async def _judged(self, release: Change, every: Sequence[Change], whole: Window) -> Release:
        """Over the time in which it was its service's latest."""
        later = (other.at for other in every if other.entity == release.entity and other.at > release.at + _TOGETHER)
        lived = Window(start=release.at, end=max(min([whole.end, *later]), release.at + _LEAD))
        judgement, collector = await self._weighed(release, lived)
        earlier = [one for one in every if one.entity == release.entity and _TOGETHER < release.at - one.at <= _HOTFIX]
        if earlier and not judgement.harmful:
            # Being no worse than a bad release is no pass.
            before, _ = await self._weighed(earlier[-1], Window(start=earlier[-1].at, end=lived.end))
            lasting = [cited for cited in before.harm if cited.tool != COMPARISON and not cited.item.until]
            gone = {name for cited in judgement.checked for name in cited.item.old_instances}
            lasting = [cited for cited in lasting if not (cited.item.instances and {*cited.item.instances} <= gone)]
            judgement = replace(judgement, inherited=lasting[:1])
        self.clearly_harmful |= {release.entity} if judgement.is_final else set()
        gaps = judgement.decision.incident.observations.gaps
        gaps += [
            BlindSpot(source="metrics", reason=(result.first.warnings or [result.first.summary])[0])
            for result in collector.results
            if result.step.tool == COMPARISON and result.first.status != "ok"
        ]
        outcome = await self._report(release, judgement, collector) if judgement.harmful else None
        return release_of(release, judgement, outcome, lived, gaps, self.language)

    async def _weighed(self, release: Change, lived: Window) -> tuple[Judgement, EvidenceCollector]:
        window, collector = await self._scanned(lived)
        steps = self._comparisons(release, lived, collector, self._observe(collector, window))
        await specialists.dispatch(steps, collector)
        return judge(self._observe(collector, window), release), collector

    def _comparisons(
        self, release: Change, lived: Window, collector: EvidenceCollector, seen: Observations
    ) -> list[Step]:
        """Under each name that the metrics have for it."""
        named: list[Entity] = []
        for result in (result for result in collector.results if result.step.server == "metrics"):
            named += (checked.entity for part in ("normal", "no_data") for checked in result.parsed(part, Checked))
            named += (finding.entity for finding in result.parsed("findings", Finding))
        entity = seen.resolver.resolve(release.entity)
        own = dict.fromkeys(name for name in named if seen.resolver.resolve(name) == entity)
        return [comparison_step(name, release, lived, self.language) for name in own]

    async def _report(self, release: Change, judgement: Judgement, collector: EvidenceCollector) -> Outcome:
        language, decision = self.language, judgement.decision
        asked = replace(self.request, question=say("release.question", language, name=release.entity.name))
        report = reporter.draft(asked, decision, collector, self.config)
        assert report.basis
        report = with_release_named(report.but(basis=report.basis.but(release=release)), release)
        await specialists.dispatch(example_steps(report, collector.evidence), collector)
        if "code" in self.mcp_client.servers:
            report = await with_source(report, collector, decision.incident.observations.resolver)
        outcome = self.outcomes[report.id] = reporter.finish(without_forbidden(report, self.config.actions), collector)
        return outcome
