"""Starts, resumes and reverts plans. The check and the change of state share one transaction."""

import asyncio
import secrets
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from rootcall.policy.action_rules import within
from rootcall.policy.approval import NO_APPROVER, Approvals
from rootcall.policy.call import Call
from rootcall.schema.action import BUSY, Plan
from rootcall.schema.config.root import Config
from rootcall.schema.errors import ConflictError, DeniedError, NotFoundError
from rootcall.servers.actions import run
from rootcall.servers.actions.catalogue import Catalogue
from rootcall.servers.actions.ledger import Ledger, Transaction
from rootcall.servers.actions.record import Record

# A call returns after this long, while the work goes on. It is longer than a dead process's lease.
WAIT_SECONDS = 20.0
_POLL_SECONDS = 0.25
_AGAIN = "Make a new plan with plan_action."

# The record as it starts, or None if there is nothing to start.
Begin = Callable[[Transaction, Record], Record | None]


def look_up(plans: Transaction, call: Call, plan: str) -> Record:
    record = plans.find(plan.strip()) if plan.isascii() and plan.strip().isalnum() else None
    if record is None or not within(call.scope, record.plan.target):
        raise NotFoundError("There is no such plan.", "Give the id that plan_action returned.")
    return record


class Executor:
    def __init__(self, config: Config, catalogue: Catalogue, ledger: Ledger) -> None:
        self._settings, self._catalogue, self._ledger = config.actions, catalogue, ledger
        self._approvals, self._has_no_callers = Approvals(config), not config.policy.callers
        self._wait = min(WAIT_SECONDS, config.policy.limits.call_timeout.total_seconds() / 2)
        self._runs: dict[str, asyncio.Task[None]] = {}
        self._halt = asyncio.Event()

    async def execute(self, call: Call, plan_id: str, approval: str | None) -> Plan:
        def begin(plans: Transaction, record: Record) -> Record | None:
            plan = record.current
            if plan.started_at:
                return None
            if plan.state != "planned":
                raise DeniedError(f"The plan is {plan.state}. {plan.outcome}", _AGAIN)
            self._still_allowed(call, record)
            approver = self._approvals.check(approval.strip(), plan) if approval else None
            if approver is None and not self._unattended(plans, plan):
                if self._has_no_callers:
                    raise DeniedError(*NO_APPROVER)
                roles = f" by one of the roles {', '.join(plan.approvers)}" if plan.approvers else ""
                raise DeniedError(f"The plan needs an approval{roles}.", "A person gives it in the incident service.")
            self._refuse_repeat(plans, plan)
            return record.advanced(state="running", approver=approver, started_at=datetime.now(UTC))

        return await self._drive(call, plan_id, begin)

    def _unattended(self, plans: Transaction, plan: Plan) -> bool:
        listed = plan.automatic and self._catalogue.entry_on(plan.action, plan.target).automatic
        return listed and not plans.acted_on(plan.target, self._settings.cooldown)

    def _refuse_repeat(self, plans: Transaction, plan: Plan) -> None:
        """Two incidents may plan the same, and the approver of the second was not told that the first has run."""
        for other in (record.plan for record in plans.acted_on(plan.target, self._settings.cooldown)):
            same = (other.action, other.parameters) == (plan.action, plan.parameters)
            sent = other.batches_done or other.state not in ("failed", "stopped")
            if same and sent and other.started_at and other.started_at >= plan.created_at:
                said = f"Plan {other.id} began the same at {other.started_at:%H:%M} UTC, after this one was made."
                raise DeniedError(said, "To do it a second time, make a new plan.")

    async def revert(self, call: Call, plan_id: str) -> Plan:
        def begin(_: Transaction, record: Record) -> Record | None:
            if record.plan.state in ("reverting", "reverted", "revert_failed"):
                return None
            if objection := self.why_not_revert(call, record.plan):
                raise DeniedError(objection, "Plan the opposite change as an action of its own.")
            self._still_allowed(call, record)
            return record.advanced(state="reverting", outcome=None)

        return await self._drive(call, plan_id, begin)

    def why_not_revert(self, call: Call, plan: Plan) -> str | None:
        if plan.undo is None:
            return f"This {plan.action} cannot be undone."
        if plan.state not in ("done", "stopped", "failed") or not plan.batches_done or not plan.finished_at:
            return f"The plan is {plan.state}, with {plan.batches_done} batch(es) known to be done."
        if call.caller.name not in (plan.requester, plan.approver):
            return "Only whoever asked for a plan or approved it may revert it."
        if datetime.now(UTC) > plan.finished_at + self._settings.plan_ttl:
            return "It finished too long ago for its approval to cover a revert."
        return None

    def _still_allowed(self, call: Call, record: Record) -> None:
        self._catalogue.allow(call.scope, record.plan.action, record.plan.target)
        if self._catalogue.declaration(record.plan) != record.declaration:
            raise DeniedError(f"The config of {record.plan.action} has changed since it was planned.", _AGAIN)

    async def _drive(self, call: Call, plan_id: str, begin: Begin) -> Plan:
        deadline = time.monotonic() + self._wait
        # Shielded, so that a caller who leaves cannot come between the claim and the start of the work.
        plan = await asyncio.shield(self._take(call, plan_id, begin))
        while plan.state in BUSY and (left := deadline - time.monotonic()) > 0:
            if task := self._runs.get(plan.id):
                await asyncio.wait([task], timeout=left)
            else:
                await asyncio.sleep(_POLL_SECONDS)
            plan = await asyncio.shield(self._take(call, plan_id, lambda *_: None))
        return plan

    async def _take(self, call: Call, plan_id: str, begin: Begin) -> Plan:
        """Starts the plan, or resumes it if its process has died. The change of state uses the approval up."""

        def claim(plans: Transaction) -> tuple[Record, bool, str | None]:
            record, objection = look_up(plans, call, plan_id), None
            plan = record.plan
            if begun := begin(plans, record):
                record = begun
            elif plan.state in BUSY and not record.attended and plan.id not in self._runs:
                objection = self._why_not_resume(call, record)
            else:
                return record, False, None
            others = plans.acted_on(plan.target, timedelta(seconds=run.LEASE_SECONDS))
            if busy := [other.plan.id for other in others if other.attended and other.plan.id != plan.id]:
                raise ConflictError(f"Plan {busy[0]} is at work on {plan.target}.", "Call again once it has ended.")
            leased = record.but(runner=secrets.token_hex(8), lease=time.time() + run.LEASE_SECONDS)
            return plans.save(leased), True, objection

        record, claimed, objection = await self._ledger.run(claim)
        if claimed:
            work = run.Run(self._catalogue, self._ledger, call, record, self._halt).complete(objection)
            task = self._runs[record.plan.id] = asyncio.create_task(work)
            task.add_done_callback(lambda _: self._runs.get(record.plan.id) is task and self._runs.pop(record.plan.id))
        return record.current

    def _why_not_resume(self, call: Call, record: Record) -> str | None:
        try:
            self._still_allowed(call, record)
        except DeniedError as error:
            return error.message
        if time.time() > record.lease + self._settings.approval_ttl.total_seconds():
            return "It was interrupted for longer than an approval lasts."
        return None

    async def close(self) -> None:
        """Lets each request in flight end, so that an orderly stop leaves nothing in doubt."""
        self._halt.set()
        if self._runs:
            _, unfinished = await asyncio.wait(self._runs.values(), timeout=WAIT_SECONDS)
            for task in unfinished:
                task.cancel()
        self._halt = asyncio.Event()
