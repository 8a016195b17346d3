"""Judging the releases that were announced. A failed one becomes an alert, and so an incident."""

import asyncio
import logging
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from rootcall.messages import say
from rootcall.releases.check import Checkup, check
from rootcall.schema.errors import reason_of
from rootcall.schema.topology import Change
from rootcall.service.alerts.intake import Intake
from rootcall.service.alerts.releases import is_replaced
from rootcall.service.background import unless
from rootcall.service.chat.context import ChatContext
from rootcall.service.notify.notifier import Notifier
from rootcall.service.releases.senders import LONGEST_ROLLOUT
from rootcall.service.store.changes import posted_changes
from rootcall.service.store.database import Database
from rootcall.service.store.watches import Watch, due_watch, due_watches, end_watch, retry_watch
from rootcall.service.workers import Job

logger = logging.getLogger(__name__)

# Each scans every source again and again, until its time is up.
MAX_WATCHED = 8
# How soon a check stops once its release was replaced.
POLL_SECONDS = 5.0
MAX_FAILURES = 3
RETRY_SECONDS = 30.0


@dataclass(frozen=True)
class Watcher:
    chat: ChatContext
    database: Database
    intake: Intake
    notifier: Notifier

    @property
    def job(self) -> Job:
        return Job("releases", "watch", MAX_WATCHED, due_watches, self._step)

    async def _step(self, watch_id: str) -> bool:
        """Safe to repeat: a check only reads, and its alert and its notice each count once."""
        if (watch := await self.database.run(due_watch, watch_id)) is None:
            return False
        try:
            # The faults of a release that has replaced it are not its own.
            checkup = await unless(self._until_replaced(watch.change), self._check(watch))
            if checkup and not await self._is_replaced(watch.change):
                await self._conclude(watch, checkup)
        except Exception as error:  # noqa: BLE001 - whatever broke, people must hear that it went unchecked
            logger.warning("The check of %s failed. %s", watch.change.entity, reason_of(error))
            await self.database.run(retry_watch, watch_id, RETRY_SECONDS)
            if watch.failures + 1 < MAX_FAILURES:
                return False
            await self._tell_unknown(watch, reason_of(error))
        await self.database.run(end_watch, watch_id)
        return False

    async def _is_replaced(self, release: Change) -> bool:
        now = datetime.now(UTC)
        return is_replaced(release, await self.database.run(posted_changes, release.at, now), now)

    async def _until_replaced(self, release: Change) -> None:
        while not await self._is_replaced(release):
            await asyncio.sleep(POLL_SECONDS)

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
