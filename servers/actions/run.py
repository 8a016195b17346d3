"""Carrying out one claimed plan, so that a crash at any line repeats no request and hides none."""

import asyncio
import logging
import time
from contextlib import suppress
from datetime import UTC, datetime

from rootcall.policy.call import Call
from rootcall.schema.action import BUSY, PlanState
from rootcall.schema.errors import (
    ConflictError,
    InputError,
    OverloadedError,
    RootcallError,
    TooLargeError,
    UnauthorisedError,
)
from rootcall.servers.actions.catalogue import Catalogue
from rootcall.servers.actions.conditions import first_obstacle, preconditions
from rootcall.servers.actions.drivers.base import Fate
from rootcall.servers.actions.ledger import Ledger, Transaction
from rootcall.servers.actions.planner import quotable
from rootcall.servers.actions.record import Record

logger = logging.getLogger(__name__)

# How long after a crash another process takes over. It is renewed four times as often.
LEASE_SECONDS = 8.0
# Attempts at one batch, where repeating it is known to be safe.
_ATTEMPTS = 3
# Time for a request whose answer was lost to take effect, before we ask whether it did.
_SETTLE_SECONDS = 0.5


class _SupersededError(Exception):
    """Another process has taken the plan over."""


def _refused(error: RootcallError) -> bool:
    """The back end answered, and said no."""
    refusals = InputError | UnauthorisedError | OverloadedError | ConflictError
    return isinstance(error, refusals) and not isinstance(error, TooLargeError)


class Run:
    def __init__(self, catalogue: Catalogue, ledger: Ledger, call: Call, record: Record, halt: asyncio.Event) -> None:
        self._catalogue, self._ledger, self._call, self._record, self._halt = catalogue, ledger, call, record, halt
        self._runner, self._attempts = record.runner, 0

    async def complete(self, objection: str | None) -> None:
        """With an `objection`, nothing more is sent: it only settles what was."""
        heartbeat = asyncio.create_task(self._renew())
        try:
            while self._record.plan.state in BUSY and not self._halt.is_set():
                await self._advance(objection)
            if self._record.plan.state in BUSY:
                await self._write(runner=None, lease=time.time())
        except _SupersededError:
            pass
        except RootcallError as error:  # the ledger's own; as after a crash, the next call resumes
            logger.error("Plan %s was interrupted: %s", self._record.plan.id, error.message)
        except Exception as error:  # noqa: BLE001 - resuming would meet it again, and its text may quote raw data
            with suppress(RootcallError, _SupersededError):
                state: PlanState = "failed" if self._record.pending is None else "unknown"
                await self._finish(state, f"An unexpected {type(error).__name__}; the reply may be a proxy's.")
        finally:
            heartbeat.cancel()

    async def _advance(self, objection: str | None) -> None:
        fate = await self._fate()
        if fate == "applied":
            return await self._succeed()
        if fate == "unknown":
            return await self._finish("unknown", self._record.plan.outcome or "Rootcall stopped while sending it.")
        if fate == "absent" and self._record.pending is not None:
            await self._write(pending=None)
        doubt: PlanState | None = "unknown" if fate == "repeatable" else None
        if self._attempts >= _ATTEMPTS:
            return await self._finish(doubt or "failed", self._record.plan.outcome or "")
        if obstacle := objection or await self._obstacle():
            return await self._finish(doubt or "stopped", obstacle)
        self._attempts += 1
        try:
            await self._catalogue.drivers[self._record.plan.action].perform(self._record, self._announce)
        except RootcallError as error:
            said = quotable(f"{error.message} {error.hint}", self._call)
            if not doubt and (self._record.pending is None or _refused(error)):
                return await self._finish("failed", said)
            await self._write(plan=self._record.plan.but(outcome=said))
            return await asyncio.sleep(_SETTLE_SECONDS * self._attempts)
        return await self._succeed()

    async def _fate(self) -> Fate:
        record = self._record
        if record.pending is None:
            return "absent"
        if self._catalogue.declaration(record.plan) == record.declaration:
            with suppress(RootcallError):
                return await self._catalogue.drivers[record.plan.action].fate(record)
        return "unknown"

    async def _obstacle(self) -> str | None:
        """Checks the conditions again, since they may have changed since the plan. An undo is never held back."""
        if self._record.undoing:
            return None
        first = self._record.plan.batches_done == 0 and self._record.pending is None
        obstacle = first_obstacle(await preconditions(self._catalogue, self._record, prechecks=first))
        return obstacle and quotable(obstacle, self._call)

    async def _announce(self, note: str) -> None:
        await self._write(pending=note)

    async def _succeed(self) -> None:
        plan, self._attempts = self._record.plan, 0
        if self._record.undoing:
            return await self._finish("reverted", None)
        if plan.batches_done + 1 == plan.batches:
            return await self._finish("done", None, batches_done=plan.batches)
        await self._write(plan=plan.but(batches_done=plan.batches_done + 1, outcome=None), pending=None)
        if batch := getattr(self._catalogue.settings.declared[plan.action], "batch", None):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._halt.wait(), batch.pause.total_seconds())
        return None

    async def _finish(self, state: PlanState, outcome: str | None, **progress: int) -> None:
        if state == "unknown":
            outcome = f"Request {self._record.mark} may or may not have been applied; check by hand. {outcome}"
        elif self._record.undoing and state != "reverted":
            state = "revert_failed"
        ended = self._record.plan.but(state=state, outcome=outcome, finished_at=datetime.now(UTC), **progress)
        await self._write(plan=ended, pending=None)

    async def _write(self, **changes: object) -> None:
        self._record = await self._fenced(**changes)

    async def _fenced(self, **changes: object) -> Record:
        """Stores the changes and renews the lease. A process that has lost its lease learns so before it sends."""

        def work(plans: Transaction) -> Record:
            stored = plans.find(self._record.plan.id)
            if stored is None or stored.runner != self._runner:
                raise _SupersededError
            return plans.save(stored.but(lease=time.time() + LEASE_SECONDS).but(**changes))

        return await self._ledger.run(work)

    async def _renew(self) -> None:
        while True:
            await asyncio.sleep(LEASE_SECONDS / 4)
            with suppress(RootcallError, _SupersededError):
                await self._fenced()
