"""Working off stored messages, lane by lane, beside any number of other workers."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from rootcall.service.background import repeat
from rootcall.service.store.database import Database
from rootcall.service.store.deliveries import Delivery, busy_lanes, claim, settle

logger = logging.getLogger(__name__)

# How soon a retry, or what another worker left behind, is noticed. This worker's own messages go at once.
POLL_SECONDS = 1.0
# For a live worker to write down how an attempt ended, before another takes it for dead.
GRACE_SECONDS = 20.0
_AFTER_FAULT_SECONDS = 60.0


@dataclass(frozen=True)
class Lane:
    handle: Callable[[Delivery], Awaitable[None]]  # settles the delivery
    seconds: float  # the longest that it takes


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._news = asyncio.Event()

    def wake(self) -> None:
        self._news.set()

    async def run(self, lanes: Mapping[str, Lane]) -> None:
        """Until cancelled. A lane that is not given is left to a worker whose config has it."""
        working: dict[str, asyncio.Task[None]] = {}

        async def start_lanes() -> float:
            pause = POLL_SECONDS
            for name, free_at in (await self._database.run(busy_lanes)).items():
                if name not in lanes or (name in working and not working[name].done()):
                    continue
                if (wait := free_at - time.time()) > 0:
                    pause = min(pause, wait)
                else:
                    working[name] = group.create_task(self._step(name, lanes[name]))
                    working[name].add_done_callback(lambda _: self.wake())
            return pause

        async with asyncio.TaskGroup() as group:
            await repeat("Sending notifications", start_lanes, POLL_SECONDS, self._news)

    async def _handle(self, delivery: Delivery, lane: Lane) -> None:
        try:
            await lane.handle(delivery)
        except BaseException as error:
            # Free the lane for the other messages, or for the next process.
            retry_in = 0 if isinstance(error, asyncio.CancelledError) else _AFTER_FAULT_SECONDS
            await self._database.run(settle, delivery, state="sending", rest=POLL_SECONDS, retry_in=retry_in)
            raise

    async def _claim(self, name: str, lane: Lane) -> Delivery | None:
        seconds = lane.seconds + GRACE_SECONDS
        claiming = asyncio.ensure_future(self._database.run(claim, lane=name, seconds=seconds))
        try:
            return await asyncio.shield(claiming)
        except asyncio.CancelledError:
            # The transaction goes on in its thread. Give back what it took, or the lane would stay held.
            if delivery := await claiming:
                await self._database.run(settle, delivery, "sending" if delivery.interrupted else "waiting", rest=0)
            raise

    async def _step(self, name: str, lane: Lane) -> None:
        try:
            if delivery := await self._claim(name, lane):
                await self._handle(delivery, lane)
        except Exception as error:  # noqa: BLE001 - one message must not stop every channel
            # Its text is left out, since it may hold an address.
            logger.error("Lane %s failed with %s, and will be tried again.", name, type(error).__name__)
            await asyncio.sleep(POLL_SECONDS)
