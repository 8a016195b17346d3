"""Carrying out a plan, and finding out whether it helped."""

from datetime import timedelta

from rootcall.policy.approval import Approvals
from rootcall.schema.action import BUSY, Plan
from rootcall.schema.envelope import JsonObject, Problem
from rootcall.service.incidents.approval import spend
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.symptoms import Recheck
from rootcall.service.incidents.transition import Move, Transition
from rootcall.service.notify.card import describe

# The actions server acts once however often it is called, so a call that got no answer is simply made again.
_PASSING = ("down", "slow", "overloaded", "rate_limited", "conflict")
RETRY = timedelta(seconds=2)


async def execute(turn: Transition, context: IncidentContext) -> Move:
    progress, what = turn.progress, describe(turn.plan)
    if progress.reverting:
        return await _revert(turn, context)
    arguments: JsonObject = {"plan": turn.plan.id}
    if progress.approval:
        arguments["approval"] = Approvals(context.chat.config).migrated(progress.approval, turn.plan)
    plan = await context.act("execute_action", arguments, progress.requester)
    if again := _unfinished(turn, context, plan):
        return again
    if isinstance(plan, Problem):
        return _failed(turn, turn.to("escalated", "escalated.refused", what=what, why=plan.message))
    if plan.state != "done":
        return _failed(turn, turn.to("escalated", "escalated.failed", what=what, why=plan.outcome or plan.state), plan)
    if plan.action != "silence":
        await context.intake.end_failures(turn.incident.id, plan.target)
    settings = context.settings
    move = spend(turn, turn.to("verifying", "verifying", what=what)).setting(plan=plan)
    return move.keeping(check_at=turn.now + settings.verify_every, deadline=turn.now + settings.verify_for).posted()


async def verify(turn: Transition, context: IncidentContext) -> Move:
    """Recovery needs the alerts to have ended and no symptom to be left. Either alone can mislead."""
    incident, progress, plan = turn.incident, turn.progress, turn.plan
    what = describe(plan)
    if not (incident.alerts or progress.asked_after):
        return turn.to("resolved", "resolved.request", what=what).posted()
    assert progress.check_at and progress.deadline
    if turn.now < progress.check_at:
        return Move(due_at=progress.check_at)
    seen = await context.recheck(turn)
    if (incident.alerts_over(turn.now) or not incident.alerts) and not seen.present and not seen.unseen:
        measured, unmeasured = ("verified", "alerts_only") if incident.alerts else ("cured", "request")
        key = f"resolved.{measured if seen.gone else unmeasured}"
        return turn.to("resolved", key, what=what, symptoms=", ".join(seen.gone)).posted()
    if turn.now < progress.deadline:
        check_at = min(turn.now + context.settings.verify_every, progress.deadline)
        return Move(due_at=check_at).keeping(check_at=check_at)
    move = _not_recovered(turn, seen)
    return move.keeping(unverified=bool(seen.present or seen.unseen), check_at=turn.now + context.settings.verify_for)


def _not_recovered(turn: Transition, seen: Recheck) -> Move:
    incident, plan, what = turn.incident, turn.plan, describe(turn.plan)
    if not seen.present and (seen.gone or seen.unseen or not incident.firing):
        key = "escalated.unseen" if seen.unseen else "escalated.still_firing"
        return _failed(turn, turn.to("escalated", key, what=what, symptoms=", ".join(seen.unseen)))
    why = turn.tell("no_help", what=what, symptoms=", ".join(seen.present) or incident.title)
    # Undoing a rollback would deploy the suspect version again, which is for a person to choose.
    if plan.undo and plan.action != "rollback":
        return Move("executing", f"{why} {turn.tell('reverting')}").keeping(reverting=why, deadline=None)
    return _failed(turn, Move("escalated", why))


async def _revert(turn: Transition, context: IncidentContext) -> Move:
    plan = await context.act("revert_action", {"plan": turn.plan.id}, turn.progress.requester)
    if again := _unfinished(turn, context, plan):
        return again
    if isinstance(plan, Plan) and plan.state == "reverted":
        ending = turn.tell("reverted")
    else:
        ending = turn.tell("not_reverted", why=plan.outcome if isinstance(plan, Plan) else plan.message)
    move = Move("escalated", f"{turn.progress.reverting} {ending}").keeping(reverting=None)
    return _failed(turn, move, plan if isinstance(plan, Plan) else None)


def _unfinished(turn: Transition, context: IncidentContext, plan: Plan | Problem) -> Move | None:
    again = Move(due_at=turn.now + RETRY)
    if isinstance(plan, Plan):
        return again if plan.state in BUSY else None
    deadline = turn.progress.deadline or turn.now + context.settings.verify_for
    return again.keeping(deadline=deadline) if plan.kind in _PASSING and turn.now < deadline else None


def _failed(turn: Transition, move: Move, plan: Plan | None = None) -> Move:
    return spend(turn, move.setting(plan=plan) if plan else move).posted(escalate=True)
