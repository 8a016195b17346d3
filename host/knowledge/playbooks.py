"""Running the playbooks that apply. They read, and advise; they never act."""

import asyncio
import json
from collections.abc import Collection, Sequence
from datetime import timedelta

from pydantic import TypeAdapter

from rootcall.host.evidence import EvidenceCollector, Step, times_of
from rootcall.host.knowledge.checks import UnfilledError, fill, judge
from rootcall.host.knowledge.matching import choose, was_asked_for
from rootcall.host.knowledge.situation import Situation
from rootcall.host.specialists import CHANGE_LOOKBACK
from rootcall.messages import say
from rootcall.schema.config.probes import BUILT_IN
from rootcall.schema.entity import PLACES
from rootcall.schema.envelope import JsonObject
from rootcall.schema.playbook import SERVER_OF, Check, CheckRun, Phase, Playbook, PlaybookRun, Text
from rootcall.schema.probe import ProbeEntry
from rootcall.schema.window import Window

AGENT = "knowledge"
# More advice than this is not read during an incident, and every check is load on production.
MAX_PLAYBOOKS = 2
MAX_PROBES_PER_CHECK = 3
# Verification looks at the end of the window: five minutes hold several scrapes and requests.
RECENT = timedelta(minutes=5)


async def run_playbooks(situation: Situation, collector: EvidenceCollector) -> list[PlaybookRun]:
    listed = await collector.take(Step(AGENT, "runbooks", "list_playbooks", {}, collector.say("step.playbooks")))
    runs: list[PlaybookRun] = []
    for playbook in choose(listed.parsed("playbooks", Playbook), situation):
        if len(runs) < MAX_PLAYBOOKS and not collector.budget.spent:
            runs += filter(None, [await _Runner(playbook, situation, collector).run()])
    return runs


async def probe_again(ids: Collection[str], situation: Situation, collector: EvidenceCollector) -> list[CheckRun]:
    """Only the verification probes of these playbooks, over the end of the situation's window."""
    listed = await collector.take(Step(AGENT, "runbooks", "list_playbooks", {}, ""))
    runs: list[CheckRun] = []
    for playbook in (playbook for playbook in listed.parsed("playbooks", Playbook) if playbook.id in ids):
        fetched = await collector.take(Step(AGENT, "runbooks", "fetch_runbook", {"id": playbook.id}, ""))
        checks = [check for check in fetched.parsed("verification", Check) if check.probe]
        runs += (run for found in await _Runner(playbook, situation, collector).verify(checks) for run in found)
    return runs


class _Runner:
    def __init__(self, playbook: Playbook, situation: Situation, collector: EvidenceCollector) -> None:
        self._playbook, self._situation, self._collector = playbook, situation, collector
        self._language = situation.report.language

    async def run(self) -> PlaybookRun | None:
        """None when a precondition fails, or the playbook cannot be read whole."""
        playbook, window = self._playbook, self._situation.report.window
        reason = say("step.playbook", self._language, title=playbook.title)
        fetched = await self._collector.take(Step(AGENT, "runbooks", "fetch_runbook", {"id": playbook.id}, reason))
        if fetched.error:
            return None
        checks = await self._phase("precondition", fetched.parsed("preconditions", Check), window)
        if any(all(run.result == "fails" for run in runs) for runs in checks):
            return None
        checks += await self._phase("step", fetched.parsed("steps", Check), window)
        checks += await self.verify(fetched.parsed("verification", Check))
        if playbook.stale:
            self._collector.note("stale", title=playbook.title, why=playbook.stale)
        texts = TypeAdapter(list[Text]).validate_python([cited.item for cited in fetched.raw("guardrails")])
        return PlaybookRun(
            id=playbook.id,
            title=playbook.title,
            shipped=playbook.shipped,
            checks=[run for runs in checks for run in runs],
            guardrails=[self._text(text) for text in texts],
        )

    async def verify(self, checks: Sequence[Check]) -> list[list[CheckRun]]:
        window = self._situation.report.window
        recent = window and Window(start=window.end - min(RECENT, window.length / 3), end=window.end)
        return await self._phase("verification", checks, recent)

    async def _phase(self, phase: Phase, checks: Sequence[Check], window: Window | None) -> list[list[CheckRun]]:
        if any(check.probe for check in checks):
            await self._probes()  # once, before the checks run side by side
        return list(await asyncio.gather(*(self._check(phase, check, window) for check in checks)))

    async def _check(self, phase: Phase, check: Check, window: Window | None) -> list[CheckRun]:
        def unknown(why: str, **values: object) -> list[CheckRun]:
            detail = say(f"check.{why}", self._language, **values)
            return [CheckRun(phase=phase, name=name, result="unknown", detail=detail)]

        name, values = self._text(check.name), self._values(window)
        try:
            arguments = fill(check.arguments, values)
        except UnfilledError as error:
            return unknown("no_value", name=error)
        if check.tool:
            steps = [Step(AGENT, SERVER_OF[check.tool], check.tool, arguments, name, False)]
        else:
            calls = filter(None, [self._probe_call(probe, check, arguments, values) for probe in await self._probes()])
            steps = [Step(AGENT, "probes", "run_probe", call, name) for call in calls][:MAX_PROBES_PER_CHECK]
        return [await self._take(phase, check, step) for step in steps] or unknown("no_probe", tag=check.probe)

    async def _take(self, phase: Phase, check: Check, step: Step) -> CheckRun:
        result = await self._collector.take(step)
        verdict, value = judge(result, check.expect)
        advice = {"holds": check.then, "fails": check.otherwise}.get(verdict)
        return CheckRun(
            phase=phase,
            name=self._text(check.name),
            result=verdict,
            detail=result.first.summary,
            probe=str(step.arguments["name"]) if check.probe else None,
            value=value,
            advice=self._text(advice) if advice else None,
            evidence=result.first.evidence.id if result.first.evidence else None,
        )

    async def _probes(self) -> list[ProbeEntry]:
        step = Step(AGENT, "probes", "list_probes", {}, say("step.probes", self._language))
        return (await self._collector.take(step)).parsed("probes", ProbeEntry)

    def _probe_call(
        self, probe: ProbeEntry, check: Check, arguments: JsonObject, values: dict[str, str]
    ) -> JsonObject | None:
        """None for a probe that is not wanted, is about an uninvolved service, or needs a value that nobody gave."""
        wanted = check.probe == probe.name or (
            check.probe in probe.tags
            and (probe.service in (None, *self._situation.involved) or was_asked_for(self._playbook, self._situation))
        )
        given: JsonObject = {**values, **arguments}
        needed = [name for name, parameter in probe.parameters.items() if parameter.default is None]
        if not wanted or not all(name in given for name in (*needed, *({"service"} & set(probe.takes)))):
            return None
        call: JsonObject = {"name": probe.name} | {n: given[n] for n in BUILT_IN if n in probe.takes and n in given}
        parameters = {name: given[name] for name in probe.parameters if name in given}
        return call | ({"parameters": json.dumps(parameters, ensure_ascii=False)} if parameters else {})

    def _values(self, window: Window | None) -> dict[str, str]:
        values = {name: str(value) for name, value in times_of(window).items()}
        if window:
            values["earlier"] = str(times_of(window.before(CHANGE_LOOKBACK))["start"])
        lead, own = self._situation.lead, self._playbook.services
        if own and not (lead and lead.entity in own):
            values["service"] = next(name for name in own if name in self._situation.involved)
        elif lead and lead.kind not in PLACES:
            values |= {"service": lead.entity} | ({"namespace": lead.namespace} if lead.namespace else {})
        return values

    def _text(self, text: Text) -> str:
        return text if isinstance(text, str) else text.get(self._language) or next(iter(text.values()))
