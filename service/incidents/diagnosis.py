"""From the first alert to a report, and again when the alerts change."""

from contextlib import aclosing
from dataclasses import replace
from datetime import datetime

from rootcall.host.arbiter.verdict import CONFIDENT
from rootcall.host.knowledge.consult import CONTRADICTED_CONFIDENCE
from rootcall.host.loop import investigate
from rootcall.report.wording import Wording
from rootcall.schema.envelope import JsonObject
from rootcall.schema.events import AiToken, Event, Finished, NodeLifecycle, ToolResult, ToolStart
from rootcall.schema.report import Outcome, Report
from rootcall.service.alerts.releases import outcome_of_release
from rootcall.service.corrections import with_earlier_correction
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.relevance import relevance_of
from rootcall.service.incidents.symptoms import symptoms_in
from rootcall.service.incidents.transition import Move, Transition
from rootcall.service.store.incidents import note, transition
from rootcall.service.store.reports import save_report

# The pause between diagnoses doubles this often, so that a long storm is not scanned every minute for hours.
MAX_DOUBLINGS = 4


async def receive(turn: Transition, context: IncidentContext) -> Move:
    language = context.chat.config.language
    turn = replace(turn, progress=turn.progress.but(language=language))
    return turn.to("correlating", "correlating").keeping(language=language)


async def correlate(turn: Transition, context: IncidentContext) -> Move:
    gathered_at = turn.incident.created_at + context.settings.gather_for
    if turn.now < gathered_at:
        return Move(due_at=gathered_at)
    if turn.incident.alerts_over(turn.now):
        return turn.to("resolved", "resolved.early")
    return turn.to("triaging", "triaging", alerts=turn.incident.alerts, severity=turn.incident.severity)


async def triage(turn: Transition, _: IncidentContext) -> Move:
    return turn.to("collecting", "collecting", title=turn.incident.title)


async def diagnose(turn: Transition, context: IncidentContext) -> Move:
    """After a crash it starts over: an investigation only reads."""
    incident = turn.incident
    outcome = await _outcome(turn, context)
    report = _against_alerts(outcome.report, turn)
    report = await context.database.run(with_earlier_correction, incident, report)
    outcome = outcome.but(report=report)
    await context.database.run(save_report, outcome, owner=None)
    owner = report.culprit.owner if report.culprit else None
    move = Move("risk_decision", report.summary, data={"report": report.id, "confidence": report.confidence})
    return move.setting(report_id=report.id, owner=owner, diagnosis=Wording(report).headline).keeping(
        diagnoses=turn.progress.diagnoses + 1,
        diagnosed_at=turn.now,
        diagnosed_symptoms=incident.symptoms,
        symptoms=symptoms_in(outcome),
    )


async def _outcome(turn: Transition, context: IncidentContext) -> Outcome:
    """A release's check compares versions, and so sees harm that an investigation would not.

    Its report stands unless other alerts have joined, and an investigation is sure of another culprit.
    """
    checked = await context.database.run(outcome_of_release, turn.incident.id)
    if checked and turn.incident.alerts == 1:
        return checked
    found = await _investigate(turn, context)
    culprit = found.report.culprit if found.report.confidence >= CONFIDENT else None
    if checked and (culprit is None or culprit.entity == checked.report.suspects[0].entity):
        return checked
    return found


async def _investigate(turn: Transition, context: IncidentContext) -> Outcome:
    incident, chat = turn.incident, context.chat
    request = replace(context.intake.request_for(incident), language=turn.progress.language)
    weighing = incident.state == "diagnosing"
    async with aclosing(investigate(request, chat.mcp_client, chat.config)) as events:
        async for event in events:
            if not weighing and isinstance(event, NodeLifecycle) and event.node == "arbiter":
                weighing, text = True, turn.tell("diagnosing")
                key = f"diagnosing:{turn.progress.diagnoses}"
                data: JsonObject = {"worker": context.worker}
                await context.database.run(transition, incident.id, state="diagnosing", text=text, key=key, data=data)
            if not isinstance(event, Finished | AiToken):
                data = event.model_dump(mode="json", exclude={"suspects"})
                await context.database.run(note, incident.id, kind="progress", text=_line(event), data=data)
    assert isinstance(event, Finished)
    return event.outcome


def _against_alerts(report: Report, turn: Transition) -> Report:
    """An alert's rule may see something that no scan did."""
    basis = report.basis and report.basis.but(revised_by="its alerts")
    doubted = report.but(verdict="inconclusive", confidence=CONTRADICTED_CONFIDENCE, basis=basis)
    if report.verdict == "healthy" and turn.incident.firing:
        return doubted.but(summary=turn.tell("unexplained"))
    if (culprit := report.culprit) and relevance_of(turn.incident, report) == "apart":
        summary = turn.tell("unexplained.apart", name=culprit.entity, title=culprit.title)
        return doubted.without_story().but(summary=summary, unrelated=[*culprit.evidence_for[:1], *report.unrelated])
    return report


def next_diagnosis(turn: Transition, context: IncidentContext) -> datetime | None:
    """None until alerts join or worsen."""
    progress = turn.progress
    if not turn.incident.firing or turn.incident.symptoms <= progress.diagnosed_symptoms:
        return None
    pause = context.settings.rediagnose_after * (1 << min(max(progress.diagnoses - 1, 0), MAX_DOUBLINGS))
    return (progress.diagnosed_at or turn.incident.created_at) + pause


def _line(event: Event) -> str:
    match event:
        case ToolStart():
            return f"{event.node}: {event.tool}. {event.reason}"
        case ToolResult():
            return f"{event.node}: {event.summary}"
        case NodeLifecycle():
            return f"{event.node}: {event.detail or event.phase}"
        case _:
            return getattr(event, "text", "")
