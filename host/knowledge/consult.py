"""The one place where an investigation turns to what people wrote down."""

from collections.abc import Sequence

from rootcall.host.evidence import EvidenceCollector, Step
from rootcall.host.knowledge.candidates import keep_candidate
from rootcall.host.knowledge.cautions import cautions
from rootcall.host.knowledge.playbooks import run_playbooks
from rootcall.host.knowledge.recall import recall
from rootcall.host.knowledge.situation import Situation
from rootcall.messages import say
from rootcall.schema.config.root import Config
from rootcall.schema.envelope import JsonObject
from rootcall.schema.errors import FileError, reason_of
from rootcall.schema.finding import Language
from rootcall.schema.knowledge import Hit
from rootcall.schema.playbook import PlaybookRun
from rootcall.schema.report import Report, Runbook

# Few enough that the cause's own words still count in the search.
MAX_ALERTS = 3
# Signals that disagree are a reason to look further, and no ground for being sure of anything.
CONTRADICTED_CONFIDENCE = 0.3


async def consult(report: Report, collector: EvidenceCollector, config: Config) -> Report:
    """The drafted report, with its runbook, what its playbooks showed, and similar past incidents."""
    situation = Situation.of(report, collector, config)
    runbook = await _runbook(situation, collector)
    runs = await run_playbooks(situation, collector)
    report = doubted(report, runs)
    hints = await recall(situation, collector) if report.verdict != "healthy" and _has_documents(collector) else []
    if config.runbooks.cases and report.verdict != "healthy":
        try:
            keep_candidate(config.runbooks.cases.path, situation)
            collector.note("candidate", id=report.id)
        except FileError as error:
            collector.note("not_kept", problem=reason_of(error))
    advice = _advice(runs, report.language) if report.verdict != "healthy" else []
    steps = list(dict.fromkeys([*report.next_steps, *advice]))
    return report.but(runbook=runbook, playbooks=runs, hints=hints, next_steps=steps)


async def _runbook(situation: Situation, collector: EvidenceCollector) -> Runbook | None:
    culprit, language = situation.report.culprit, situation.report.language
    words = [*([culprit.entity, culprit.cause.replace("_", " ")] if culprit else []), *situation.alerts[:MAX_ALERTS]]
    if not words:
        return None
    arguments: JsonObject = {"query": " ".join(words), "kind": "runbook"}
    step = Step("knowledge", "runbooks", "search_runbooks", arguments, say("step.runbook", language), False)
    for found in (await collector.take(step)).items("hits", Hit):
        hit = found.item
        # The runbook of another service would be followed with confidence, and be wrong.
        if not hit.services or not culprit or culprit.entity in hit.services:
            collector.notes += cautions(hit, language)
            return Runbook(id=hit.id, title=hit.title, path=hit.path, evidence=found.evidence)
    return None


def _has_documents(collector: EvidenceCollector) -> bool:
    return not any(result.step.tool == "search_runbooks" and result.first.error for result in collector.results)


def doubted(report: Report, runs: Sequence[PlaybookRun]) -> Report:
    """Orders can be stuck while every metric is normal, and then the system is not healthy."""
    failed = next((check for run in runs for check in run.failed_probes), None)
    if report.verdict != "healthy" or failed is None:
        return report
    summary = say("summary.probe", report.language, probe=failed.probe)
    return report.but(verdict="inconclusive", summary=summary, confidence=CONTRADICTED_CONFIDENCE, next_steps=[])


def _advice(runs: Sequence[PlaybookRun], language: Language) -> list[str]:
    """Each guardrail is a step of its own, since a long step is cut short in a terminal."""
    lines = []
    for run in runs:
        # A check's name says what was found only when it holds.
        said = [
            say("next.advice", language, name=one.name, advice=one.advice) if one.result == "holds" else one.advice
            for one in run.checks
            if one.advice
        ]
        lines += said
        # A shipped guardrail is general: it fits this incident only beside the advice that it limits.
        if said or not run.shipped:
            lines += (say("next.guardrail", language, guardrail=guardrail) for guardrail in run.guardrails)
    return lines
