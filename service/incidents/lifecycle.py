"""The life of an incident: which step each state takes, and what people and failures do to it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection

from rootcall.policy.backoff import backoff
from rootcall.schema.errors import NotFoundError, reason_of
from rootcall.service.background import repeat
from rootcall.service.chat.actions import ActionRequest
from rootcall.service.incidents import approval, diagnosis, learning, remediation, requests, risk
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.transition import AT_ONCE, Move, Transition
from rootcall.service.notify.notifier import Notifier
from rootcall.service.store.incidents import get_incident
from rootcall.service.store.model import CLOSED, Incident, State
from rootcall.service.store.progress import due_incidents
from rootcall.service.store.retention import forget
from rootcall.service.workers import Job, forget_history

logger = logging.getLogger(__name__)

STEPS: dict[State, Callable[[Transition, IncidentContext], Awaitable[Move]]] = {
    "received": diagnosis.receive,
    "correlating": diagnosis.correlate,
    "suppressed": learning.rest,
    "triaging": diagnosis.triage,
    "collecting": diagnosis.diagnose,
    "diagnosing": diagnosis.diagnose,
    "risk_decision": risk.decide,
    "automatic_action": remediation.execute,
    "waiting_approval": approval.await_approval,
    "escalated": approval.await_person,
    "executing": remediation.execute,
    "verifying": remediation.verify,
    "resolved": learning.begin,
    "learning": learning.finish,
    "closed": learning.rest,
}
# An approved action goes ahead of the diagnoses in the queue.
_URGENT = ("automatic_action", "executing")
TIDY_SECONDS = 60
# A step that fails this often in a row is given to a person.
MAX_FAILURES = 3
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 2.0, 300.0


@dataclass(frozen=True)
class Lifecycle:
    context: IncidentContext
    notifier: Notifier
    wake: Callable[[], None]

    @property
    def job(self) -> Job:
        return Job("incidents", "advance", self.context.settings.concurrency, _due, self.step)

    async def decide(self, incident_id: str, digest: str, approve: bool, approver: str, reason: str = "") -> Incident:
        """`approver` is a caller whom the guard has authenticated."""
        return await self._move(
            incident_id, lambda turn: approval.answer(turn, self.context, digest, approve, approver, reason)
        )

    async def withdraw_plan(self, incident_id: str) -> Incident:
        """After a correction."""
        return await self._move(incident_id, approval.withdraw)

    async def resolve(self, incident_id: str, person: str, reason: str) -> Incident:
        return await self._move(incident_id, lambda turn: approval.resolve(turn, self.context, person, reason))

    async def _move(self, incident_id: str, choose: Callable[[Transition], Move | None]) -> Incident:
        def work(connection: Connection) -> Incident:
            turn = Transition.load(connection, incident_id)
            if move := choose(turn):
                turn.commit(connection, move, self.context.worker)
            return get_incident(connection, incident_id)

        incident = await self.context.database.run(work)
        self.wake()
        return incident

    async def request_action(self, request: ActionRequest) -> str:
        """What to tell whoever asked."""
        reply = await requests.open_request(request, self.context)
        self.wake()
        return reply

    async def step(self, incident_id: str) -> bool:
        """Whether there is more to do at once. Safe to repeat, and to run twice at a time: one move counts."""
        try:
            turn = await self.context.database.run(Transition.load, incident_id)
        except NotFoundError:
            return False
        try:
            move = await (self._post(turn) if turn.progress.untold else STEPS[turn.incident.state](turn, self.context))
        except Exception as error:  # noqa: BLE001 - whatever broke, the alert must still reach a person
            move = _after_failure(turn, error)
        if move.state == "resolved":
            move = move.keeping(resolution=move.text)
        committed = await self.context.database.run(turn.commit, move, self.context.worker)
        return not committed or move.due_at == AT_ONCE

    async def run(self) -> None:
        """Until cancelled."""
        await repeat("Tidying", self.tidy, TIDY_SECONDS)

    async def tidy(self) -> float:
        await self.context.intake.expire()
        before = datetime.now(UTC) - self.context.settings.retention
        await self.context.database.run(forget, before)
        await asyncio.to_thread(forget_history)
        return TIDY_SECONDS

    async def _post(self, turn: Transition) -> Move:
        for update in turn.progress.untold:
            await self.notifier.post(turn.incident, update)
        return Move().keeping(untold=[])


def _due(connection: Connection) -> dict[str, bool]:
    return {id: state in _URGENT for id, state in due_incidents(connection).items()}


def _after_failure(turn: Transition, error: Exception) -> Move:
    incident, failures = turn.incident, turn.progress.failures + 1
    logger.warning("Incident %s failed while %s. %s", incident.id, incident.state, reason_of(error))
    if failures < MAX_FAILURES or incident.state in (*CLOSED, "escalated"):
        pause = timedelta(seconds=backoff(failures, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS))
        return Move(due_at=turn.now + pause).keeping(failures=failures)
    move = turn.to("escalated", "escalated.broken", state=incident.state, why=reason_of(error))
    if incident.state in (*_URGENT, "verifying"):  # the action may have run
        move = approval.spend(turn, move)
    return move.keeping(diagnosed_symptoms=incident.symptoms, diagnosed_at=turn.now, reverting=None).posted()
