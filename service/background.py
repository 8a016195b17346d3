"""Work beside the requests: loops that outlive their failures, and tasks that are ended together."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import TypeVar

from rootcall.schema.errors import reason_of

logger = logging.getLogger(__name__)
Value = TypeVar("Value")


async def repeat(
    name: str, work: Callable[[], Awaitable[float]], retry_in: float, news: asyncio.Event | None = None
) -> None:
    """Until cancelled. `work` returns the seconds until it is due again, and `news` makes it due at once."""
    news = news or asyncio.Event()
    while True:
        news.clear()
        try:
            pause = await work()
        except Exception as error:  # noqa: BLE001 - drivers raise errors of their own, and a database may return
            logger.warning("%s failed, and will be tried again. %s", name, reason_of(error))
            await asyncio.sleep(retry_in)
        else:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await news.wait()


async def unless(stop: Coroutine[None, None, None], work: Coroutine[None, None, Value]) -> Value | None:
    """The result of `work`, or None if `stop` ends first. Neither goes on afterwards."""
    working, stopping = asyncio.create_task(work), asyncio.create_task(stop)
    try:
        await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else stopping.result()
    finally:
        await cancel(working, stopping)


async def cancel(*tasks: asyncio.Task[object]) -> None:
    """Returns once they have ended."""
    for task in tasks:
        task.cancel()
    await asyncio.wait(tasks)
