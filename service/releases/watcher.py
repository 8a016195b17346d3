"""Judging the releases that were announced. A failed one becomes an alert, and so an incident."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection

from rootcall.messages import say
from rootcall.releases.check import Checkup, check
from rootcall.schema.errors import reason_of
from rootcall.schema.topology import Change
from rootcall.service.alerts.intake import Intake
from rootcall.service.alerts.releases import is_replaced
from rootcall.service.background import repeat, unless
from rootcall.service.chat.context import ChatContext
from rootcall.service.notify.notifier import Notifier
from rootcall.service.releases.senders import LONGEST_ROLLOUT
from rootcall.service.store.changes import posted_changes
from rootcall.service.store.database import Database
from rootcall.service.store.watches import Watch, claim_watch, end_watch, postpone_watch

logger = logging.getLogger(__name__)

# Each scans every source again and again, until its time is up.
MAX_WATCHED = 8
POLL_SECONDS = 1.0
RENEWALS_PER_TIMEOUT = 6
MAX_FAILURES = 3
RETRY_SECONDS = 30.0


@dataclass(frozen=True)
class Watcher:
    chat: ChatContext
    database: Database
    intake: Intake
    notifier: Notifier

    async def run(self) -> None:
        """Until cancelled."""
        working: set[asyncio.Task[None]] = set()

        async def start_due() -> float:
            while len(working) < MAX_WATCHED and (watch := await self.database.run(claim_watch, self._hold_seconds)):
                working.add(task := group.create_task(self._work(watch)))
                task.add_done_callback(working.remove)
            return POLL_SECONDS

        async with asyncio.TaskGroup() as group:
            await repeat("Watching releases", start_due, 10 * POLL_SECONDS)

    @property
    def _hold_seconds(self) -> float:
        return self.chat.config.incidents.worker_timeout.total_seconds()

    async def _work(self, watch: Watch) -> None:
        """Safe to repeat: a check only reads, and its alert and its notice each count once."""
        try:
            try:
                if checkup := await self._check_while_current(watch):
                    await self._conclude(watch, checkup)
            except Exception as error:  # noqa: BLE001 - whatever broke, people must hear that it went unchecked
                logger.warning("The check of %s failed. %s", watch.change.entity, reason_of(error))
                if watch.failures + 1 < MAX_FAILURES:
                    await self.database.run(postpone_watch, watch, RETRY_SECONDS, failed=True)
                    return
                await self._tell_unknown(watch, reason_of(error))
            await self.database.run(end_watch, watch)
        except asyncio.CancelledError:
            await self.database.run(postpone_watch, watch, seconds=0)  # for the next process
            raise
        except Exception as error:  # noqa: BLE001 - its hold runs out, and it is taken up again
            logger.warning("The check of %s was not recorded. %s", watch.change.entity, reason_of(error))

    async def _check_while_current(self, watch: Watch) -> Checkup | None:
        """None once another release has replaced it, whose faults are not its own, or another worker has it."""

        def renew(connection: Connection) -> bool:
            release, now = watch.change, datetime.now(UTC)
            replaced = is_replaced(release, posted_changes(connection, release.at, now), now)
            return not replaced and postpone_watch(connection, watch, self._hold_seconds)

        async def keep_renewing() -> None:
            while True:
                await asyncio.sleep(self._hold_seconds / RENEWALS_PER_TIMEOUT)
                if not await self.database.run(renew):
                    return

        if not await self.database.run(renew):
            return None
        checkup = await unless(keep_renewing(), self._check(watch))
        is_current = await self.database.run(renew)
        return checkup if is_current else None

    async def _check(self, watch: Watch) -> Checkup:
        chat, release, entity = self.chat, watch.change, watch.change.entity

        async def look(wait: timedelta | None = None, announced: Change | None = None) -> Checkup:
            request = replace(chat.defaults(), namespace=entity.namespace)
            return await check(request, chat.mcp_client, chat.config, entity.name, wait, announced)

        # A sender knows when its job ran. Only a version label or a start-up line says when the new code did.
        seen = (await look()).result.releases
        times = [found.at for found in seen if found.at and abs(found.at - release.at) <= LONGEST_ROLLOUT]
        wait = timedelta(seconds=max(watch.ends_at - time.time(), 0))
        return await look(wait, release.but(at=times[0]) if len(times) == 1 else release)

    async def _conclude(self, watch: Watch, checkup: Checkup) -> None:
        result = checkup.result
        logger.info("%s: %s", watch.change.entity, result.summary)
        if result.verdict == "unknown":
            await self._tell_unknown(watch, result.summary)
        for outcome in checkup.outcomes.values():
            await self.intake.accept_failure(watch.change, outcome)

    async def _tell_unknown(self, watch: Watch, why: str) -> None:
        """Silence would be taken for a pass."""
        release, language = watch.change, self.chat.config.language
        title = say("card.release_unknown", language, service=release.entity.name)
        await self.notifier.announce(f"release:{watch.id}", title, [release.summary, why], release.entity.name)
