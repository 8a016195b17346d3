"""What the live back ends share: rows that came in a reply, and keeping an inventory between calls."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta

from rootcall.files.tables import Row
from rootcall.schema.errors import BackendError, BadReplyError, RootcallError
from rootcall.servers.cmdb.rows import Inventory


class _ReplyRow(Row):
    """`line` is the item's place in its list."""

    def error(self, problem: str, hint: str) -> RootcallError:
        return BadReplyError(f"{self.path}, item {self.line}: {problem}", "Correct the item, or the source's fields.")


def reply_rows(url: str, cells: Iterable[Mapping[str, str]]) -> list[Row]:
    return [_ReplyRow(url, place, row) for place, row in enumerate(cells, 1)]


class KeptInventory:
    """Read once per `refresh`, however many ask. While its source is down, the last one is served as partial."""

    def __init__(self, read: Callable[[], Awaitable[Inventory]], refresh: timedelta) -> None:
        self._read, self._refresh = read, refresh.total_seconds()
        self._kept: Inventory | None = None
        self._read_at = 0.0
        self._lock = asyncio.Lock()

    async def get(self) -> Inventory:
        async with self._lock:
            if self._kept is None or time.monotonic() - self._read_at > self._refresh:
                try:
                    self._kept, self._read_at = await self._read(), time.monotonic()
                except BackendError as error:
                    if self._kept is None:
                        raise
                    minutes = (time.monotonic() - self._read_at) / 60
                    gap = f"This inventory is {minutes:.0f} minute(s) old. {error.message} {error.hint}"
                    return replace(self._kept, gaps=[*self._kept.gaps, gap])
            return self._kept
