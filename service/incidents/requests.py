"""An action that someone asked for in a conversation. It becomes an incident of its own, and is never automatic."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import Connection

from rootcall.messages import language_of
from rootcall.schema.action import Plan
from rootcall.schema.entity import alike
from rootcall.schema.envelope import Problem
from rootcall.service.chat.actions import ActionRequest, culprit_of
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.risk import impact_of, plan_arguments, propose
from rootcall.service.incidents.symptoms import symptoms_in
from rootcall.service.incidents.transition import Progress, Transition
from rootcall.service.notify.card import describe
from rootcall.service.store.incidents import create_incident, list_incidents, new_incident


async def open_request(request: ActionRequest, context: IncidentContext) -> str:
    """The plan is made for the user, so their scope and the forbidden actions apply before anything is stored."""
    config = context.chat.config
    progress = Progress(language=language_of(request.message), requester=request.user, remedy=str(request))
    turn = Transition(new_incident(str(request)), progress, 0, datetime.now(UTC))
    if config.actions.mode == "shadow":
        return turn.tell("request.shadow")
    plan = await context.act("plan_action", plan_arguments(request), request.user)
    if isinstance(plan, Problem):
        return turn.tell("request.refused", why=f"{plan.message} {plan.hint}")
    # An e-mail address comes back redacted, and would no longer be known for the approver's.
    plan = plan.but(requester=request.user or plan.requester)
    what = describe(plan)
    if plan.state != "planned":
        return turn.tell("request.refused", why=f"{what}: {plan.outcome}")
    entities = [plan.target] if plan.target.kind == "service" else []
    turn = replace(turn, incident=turn.incident.but(title=what, entities=entities))
    impact = await impact_of(context, turn, entities, [plan.action], None, plan)
    move = propose(turn, context, plan, unattended=False).setting(impact=impact)
    move = move.keeping(**await _to_verify(request, plan, context))

    def store(connection: Connection) -> str:
        # Approving both would do it twice.
        for other in list_incidents(connection, ["waiting_approval"]):
            if other.plan and describe(other.plan) == what:
                return turn.tell("request.known", what=what, id=other.id)
        asked = turn.tell("request.asked", who=request.user or turn.tell("someone"), message=request.message)
        create_incident(connection, turn.incident, asked)
        turn.commit(connection, move.posted(text=f"{asked} {move.text}"), context.worker)
        return turn.tell(f"request.{move.state}", what=what, id=turn.incident.id)

    return await context.database.run(store)


async def _to_verify(request: ActionRequest, plan: Plan, context: IncidentContext) -> dict[str, object]:
    """An order about the suspect of a fresh report is meant to end its symptoms. A silence is not."""
    outcome = await context.outcome_behind(request.report, request.user) if request.report else None
    if outcome is None or plan.action == "silence":
        return {}
    culprit, window = culprit_of(outcome.report), outcome.report.window
    fresh = window and plan.created_at - window.end < context.chat.config.actions.plan_ttl
    if fresh and culprit and alike(culprit, plan.target) and (symptoms := symptoms_in(outcome)):
        return {"asked_after": request.report, "symptoms": symptoms}
    return {}
