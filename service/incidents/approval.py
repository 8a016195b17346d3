"""An incident in people's hands: waiting for an approval, or escalated."""

from rootcall.policy.approval import Approvals, same_person
from rootcall.policy.redaction import Redactor
from rootcall.schema.errors import InputError
from rootcall.service.corrections import real_cause
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.diagnosis import next_diagnosis
from rootcall.service.incidents.transition import Move, Transition
from rootcall.service.notify.card import describe
from rootcall.service.store.model import WITH_PEOPLE, Feedback


async def await_approval(turn: Transition, context: IncidentContext) -> Move:
    plan, remind_at = turn.plan, turn.progress.remind_at
    if turn.incident.alerts_over(turn.now):
        return _over(turn).setting(plan=None)
    if remind_at and turn.now >= remind_at:
        return turn.to(None, "unanswered", what=describe(plan)).keeping(remind_at=None).posted(escalate=True)
    if turn.now >= plan.expires_at:
        move = turn.to("escalated", "escalated.expired", what=describe(plan))
        return spend(turn, move).setting(plan=plan.but(state="expired")).posted(escalate=True)
    move = _watch(turn, context)
    return move if move.state else Move(due_at=min(filter(None, [move.due_at, remind_at, plan.expires_at])))


async def await_person(turn: Transition, context: IncidentContext) -> Move:
    if turn.incident.alerts_over(turn.now):
        return await _once_verified(turn, context) if turn.progress.unverified else _over(turn)
    if not turn.incident.alerts:  # a request from a conversation: no alert will ever end it
        closes_at = turn.incident.created_at + context.chat.config.alerts.stale_after
        return turn.to("closed", "closed.request") if turn.now >= closes_at else Move(due_at=closes_at)
    return _watch(turn, context)


def answer(turn: Transition, context: IncidentContext, digest: str, approve: bool, approver: str, reason: str) -> Move:
    """A person's decision. Raises unless it is theirs to make, about this very plan, and in time."""
    incident, requester, config = turn.incident, turn.progress.requester, context.chat.config
    if incident.state != "waiting_approval":
        hint = "Load it again. While it is being diagnosed again, wait for that to end."
        raise InputError(f"The incident is not waiting for an approval: it is {incident.state}.", hint)
    plan, approvals = turn.plan, Approvals(config)
    if digest != plan.digest:
        raise InputError("That is not the incident's plan: it has another digest.", "Load it again, and read the plan.")
    if turn.now >= plan.expires_at:
        raise InputError("The plan has expired.", "Ask for the action again in the chat.")
    if approve and not config.actions.executes:  # the mode was changed while it waited
        raise InputError(f"In {config.actions.mode} mode Rootcall executes nothing.", "Reject it, and act by hand.")
    if approve and incident.alerts and not incident.firing:
        raise InputError("The alerts have stopped firing.", "Approve it if they fire again.")
    said = {"what": describe(plan), "who": approver, "reason": " ".join(Redactor.of(config).text(reason).split())}
    if approve:
        token = approvals.issue(plan, approver)
        move = turn.to("executing", "approved", **said).keeping(approval=token, deadline=None)
    else:
        # Anyone may take back what they asked for, and with no callers anyone may say no.
        if config.policy.callers and not (requester and same_person(approver, requester)):
            approvals.authorize(plan, approver)
        move = spend(turn, turn.to("escalated" if incident.alerts else "closed", "rejected", **said)).setting(plan=None)
    move.data.update(approver=approver, approved=approve, digest=digest)
    return move.posted()


def withdraw(turn: Transition) -> Move | None:
    """A plan that a diagnosis proposed falls with it. One that a person asked for stays."""
    correction = turn.incident.correction
    if not (correction and turn.incident.alerts and turn.incident.state == "waiting_approval"):
        return None
    return spend(turn, corrected(turn, correction)).setting(plan=None).posted()


def corrected(turn: Transition, correction: Feedback) -> Move:
    return turn.to("escalated", "corrected", who=correction.by, cause=real_cause(correction, turn.progress.language))


def resolve(turn: Transition, context: IncidentContext, person: str, reason: str) -> Move:
    if turn.incident.state not in WITH_PEOPLE:
        hint = "Wait until it needs a person, or closes by itself."
        raise InputError(f"The incident cannot be resolved while it is {turn.incident.state}.", hint)
    reason = " ".join(Redactor.of(context.chat.config).text(reason).split())
    move = turn.to("resolved", "resolved.person", who=person, reason=reason)
    move = move.setting(plan=None) if turn.incident.state == "waiting_approval" else move
    return move.keeping(resolution=move.text).posted()


def spend(turn: Transition, move: Move) -> Move:
    """The remedy is not proposed again in this incident."""
    gist = turn.progress.gist and turn.progress.gist.but(decision="escalated ")
    return move.keeping(spent=[*turn.progress.spent, *filter(None, [turn.progress.remedy])], approval=None, gist=gist)


def _over(turn: Transition) -> Move:
    return turn.to("resolved", "resolved.alerts").posted()


async def _once_verified(turn: Transition, context: IncidentContext) -> Move:
    """It stays with people while a symptom is left, and at most as long as an alert that is not heard of."""
    check_at = turn.progress.check_at
    if check_at and turn.now < check_at:
        return Move(due_at=check_at)
    seen = await context.recheck(turn)
    if not (seen.present or seen.unseen):
        return _over(turn)
    if turn.now >= turn.incident.updated_at + context.chat.config.alerts.stale_after:
        return turn.to("closed", "closed.unverified").posted()
    check_at = turn.now + context.settings.verify_for
    return Move(due_at=check_at).keeping(check_at=check_at)


def _watch(turn: Transition, context: IncidentContext) -> Move:
    again_at = next_diagnosis(turn, context)
    if again_at and turn.now >= again_at:
        return turn.to("triaging", "again")
    return Move(due_at=again_at or (None if turn.incident.firing else turn.incident.settles_at))
