"""The risk decision: whether a diagnosis leads to an action, and who must agree to it."""

import json
from collections.abc import Mapping
from dataclasses import replace

from rootcall.host.arbiter.verdict import CONFIDENT
from rootcall.policy.action_rules import sensitive_rules
from rootcall.schema.action import Plan
from rootcall.schema.config.actions import Sensitive
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.report import Outcome, Report
from rootcall.service.chat.actions import ActionRequest, culprit_of, remedy_of
from rootcall.service.incidents.approval import corrected
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.impact import assess, stakes_in
from rootcall.service.incidents.relevance import located, relevance_of
from rootcall.service.incidents.transition import Gist, Move, Transition
from rootcall.service.notify.card import describe
from rootcall.service.store.alerts import alerts_of
from rootcall.service.store.model import Impact
from rootcall.service.store.reports import save_report

# Enough to tell what a storm is about.
MAX_ALERTS_READ = 200
MAX_NAMES_TOLD = 8
MAX_REASON_CHARS = 300


async def decide(turn: Transition, context: IncidentContext) -> Move:
    outcome = await context.outcome_of(turn.incident)
    if outcome is None:  # retention took it while the service was off
        return turn.to("triaging", "again")
    report = outcome.report
    request = remedy_of(report, context.chat.config)
    found = _refusal(turn, report) or await _plan_for(request, report, turn, context)
    planned = found if isinstance(found, Plan) else None
    impact = await _impact(turn, context, outcome, planned)
    if isinstance(found, Plan):
        # With a second fault, one action cannot end the incident, and its verification would say nothing.
        harmless = impact is None and not any(suspect.independent for suspect in report.suspects)
        shown = relevance_of(turn.incident, report) == "shown"
        move = propose(turn, context, found, unattended=harmless and shown).keeping(remedy=str(request))
        move = move if shown else replace(move, text=f"{move.text} {turn.tell('unlinked')}")
    else:
        move = found
    move = move.setting(impact=impact)
    if planned is None and turn.incident.plan and turn.plan.state in ("planned", "blocked"):
        move = move.setting(plan=None)
    # A blocked plan is made anew by each diagnosis, which is no news. One that awaits approval must be read again.
    what = planned and (planned.digest if move.state == "waiting_approval" else f"{describe(planned)} {planned.state}")
    return _with_news(turn, report, move, f"{move.state} {what or ''}")


def propose(turn: Transition, context: IncidentContext, plan: Plan, *, unattended: bool) -> Move:
    """What the mode makes of a plan. The actions server enforces the same by itself."""
    actions, what = context.chat.config.actions, describe(plan)
    if plan.state != "planned":
        move = turn.to("escalated", "escalated.blocked", what=what, why=plan.outcome or plan.state)
    elif not actions.executes:
        move = turn.to("escalated", f"escalated.{actions.mode}", what=what)
    elif actions.mode == "automatic" and plan.automatic and unattended:
        move = turn.to("automatic_action", "automatic", what=what).keeping(approval=None, deadline=None)
    else:
        move = turn.to("waiting_approval", "waiting", what=what)
        if not (turn.incident.plan and turn.plan.id == plan.id):
            move = move.keeping(remind_at=turn.now + context.settings.escalate_after)
    return move.setting(plan=plan)


def plan_arguments(request: ActionRequest) -> JsonObject:
    """The arguments of `plan_action`."""
    duration = request.duration and f"{request.duration.total_seconds():.0f}s"
    own: dict[str, Mapping[str, object]] = {
        "scale": {"replicas": request.replicas},
        "rollback": {"revision": request.revision},
        "silence": {"alert": request.alert, "duration": duration},
        "webhook": request.parameters,
    }
    given = own.get(request.action, {})
    target = request.target.model_dump(exclude={"kind"}, exclude_none=True) if request.target else {}
    return {
        "action": request.webhook if request.action == "webhook" else request.action,
        **{"service" if name == "name" else name: value for name, value in target.items()},
        "parameters": json.dumps({name: value for name, value in given.items() if value is not None}),
        "reason": request.message[:MAX_REASON_CHARS],
    }


async def impact_of(
    context: IncidentContext,
    turn: Transition,
    subjects: list[Entity],
    words: list[str],
    outcome: Outcome | None,
    plan: Plan | None,
) -> Impact | None:
    """The probes' answers are kept with the report's evidence."""
    chat, actions = context.chat, context.chat.config.actions
    rules = [rule for entity in subjects for rule in sensitive_rules(actions, None, entity.name, entity.namespace)]
    declared: list[Sensitive | Plan] = [*rules, *([plan] if plan else [])]
    names = list(dict.fromkeys(subject.name for subject in subjects))
    collector = chat.collector(turn.progress.requester, lambda _: None)
    impact = await assess(
        collector,
        stakes_in([*names, *words]) | {touch for item in declared for touch in item.touches},
        names,
        outcome.report.window if outcome else None,
        turn.progress.language,
        {probe for item in declared for probe in item.impact_probes},
    )
    if impact and impact.estimates and outcome:
        fuller = outcome.but(evidence=outcome.evidence | collector.evidence)
        await context.database.run(save_report, fuller, None)
    return impact


def _refusal(turn: Transition, report: Report) -> Move | None:
    """Why a person has to take over, before any action is so much as planned."""
    if correction := turn.incident.correction:
        return corrected(turn, correction)
    if report.verdict != "cause_found":
        return turn.to("escalated", f"escalated.{report.verdict}")
    if report.confidence < CONFIDENT:
        return turn.to("escalated", "escalated.unsure", confidence=report.confidence, bar=CONFIDENT)
    return turn.to("escalated", "escalated.ended") if report.ended or not turn.incident.firing else None


async def _plan_for(
    request: ActionRequest | None, report: Report, turn: Transition, context: IncidentContext
) -> Plan | Move:
    """A second diagnosis with the same remedy keeps the plan, which someone may be reading."""
    if request is None or (culprit := culprit_of(report)) is None:
        return turn.to("escalated", "escalated.no_action")
    if str(request) in turn.progress.spent:
        return turn.to("escalated", "escalated.spent")
    if turn.progress.remedy == str(request) and turn.incident.plan:
        known = await context.act("get_action", {"plan": turn.plan.id}, None)
        if isinstance(known, Plan) and known.state == "planned":
            return known
    culprit = located(culprit, turn.incident)
    arguments = plan_arguments(request.but(target=request.target and culprit))
    arguments |= culprit.model_dump(include={"cluster", "environment"}, exclude_none=True)
    plan = await context.act("plan_action", arguments | {"key": f"{turn.incident.id}:{turn.progress.diagnoses}"}, None)
    if isinstance(plan, Plan):
        return plan
    if plan.kind in ("denied", "not_configured"):  # it goes unnamed, since it may be a forbidden one
        return turn.to("escalated", "escalated.no_action")
    return turn.to("escalated", "escalated.unplanned", why=f"{plan.message} {plan.hint}")


async def _impact(turn: Transition, context: IncidentContext, outcome: Outcome, plan: Plan | None) -> Impact | None:
    report, incident = outcome.report, turn.incident
    alerts = await context.database.run(alerts_of, incident.id, MAX_ALERTS_READ)
    subjects = [*filter(None, [culprit_of(report)]), *incident.entities]
    changes = [change.text for change in report.changes if any(subject.name in change.text for subject in subjects)]
    words = [*changes, *(text for alert in alerts for text in (alert.name, alert.summary))]
    return await impact_of(context, turn, subjects, words, outcome, plan)


def _with_news(turn: Transition, report: Report, move: Move, decision: str) -> Move:
    """The first diagnosis is posted whole, and a later one only if it says something else."""
    incident, before = turn.incident, turn.progress.gist
    cause = f"{report.culprit.entity} {report.culprit.cause}" if report.culprit else ""
    affected = sorted(
        {*report.affected, *(entity.name for entity in incident.entities), *(before.affected if before else ())}
    )
    move = move.keeping(gist=Gist(cause=cause, severity=incident.severity, affected=affected, decision=decision))
    if before is None:
        return move.posted()
    spread = [name for name in affected if name not in before.affected]
    news = [
        cause != before.cause and turn.tell("news.cause", summary=report.summary),
        incident.severity != before.severity and turn.tell("news.severity", severity=incident.severity),
        spread and turn.tell("news.spread", count=len(spread), names=", ".join(spread[:MAX_NAMES_TOLD])),
        decision != before.decision and move.text,
    ]
    told = " ".join(text for text in news if isinstance(text, str))
    return move.posted(text=told) if told else move
