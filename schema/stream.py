"""Work that reports its progress through a callback, seen as an async stream."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import TypeVar

Item = TypeVar("Item")


async def stream(work: Callable[[Callable[[Item], None]], Awaitable[None]]) -> AsyncGenerator[Item, None]:
    """Everything that `work` emits, as it does. Its error is raised here; closing the stream cancels it."""
    queue: asyncio.Queue[Item | None] = asyncio.Queue()
    task = asyncio.ensure_future(work(queue.put_nowait))
    task.add_done_callback(lambda _: queue.put_nowait(None))
    try:
        while (item := await queue.get()) is not None:
            yield item
        await task
    finally:
        task.cancel()
