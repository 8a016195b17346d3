"""Any CMDB or change feed that answers with JSON, through the field mapping in its config."""

import asyncio
import math
from typing import get_args

from rootcall.files.tables import Row, cell_text, column_key
from rootcall.schema.config.cmdb import ChangeFeed, Feed, JsonApiSource
from rootcall.schema.config.root import Config
from rootcall.schema.window import Window, moment_at
from rootcall.servers.cmdb.backends.base import CmdbBackend
from rootcall.servers.cmdb.backends.live import KeptInventory, reply_rows
from rootcall.servers.cmdb.backends.paging import Listing, pick, read_list
from rootcall.servers.cmdb.rows import ChangeLog, Inventory, Part, RowReader
from rootcall.servers.kit.checks import clock_checks
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.toolset import Check


class JsonApiBackend(CmdbBackend):
    def __init__(self, name: str, source: JsonApiSource, config: Config) -> None:
        self._name, self._source, self._zone = name, source, config.zone
        self._http = HttpBackend(source)
        self._inventory = KeptInventory(self._read_inventory, source.refresh)

    async def inventory(self, name: str | None = None) -> Inventory | None:
        return await self._inventory.get() if self._source.resources or self._source.dependencies else None

    async def _read_inventory(self) -> Inventory:
        reader = RowReader(self._source, self._zone)
        resources = await self._rows(self._source.resources, reader)
        dependencies = await self._rows(self._source.dependencies, reader)
        return await asyncio.to_thread(reader.inventory, resources, dependencies)

    async def changes(self, window: Window) -> ChangeLog | None:
        feed = self._source.changes
        if feed is None:
            return None
        reader = RowReader(self._source, self._zone)
        return await asyncio.to_thread(reader.changes, await self._rows(feed, reader, window))

    async def _list(self, feed: Feed, window: Window | None) -> Listing:
        bounds = _bounds(feed, window) if window and isinstance(feed, ChangeFeed) else None
        return await read_list(self._http, feed, self._source.max_items, bounds)

    async def _rows(self, feed: Feed | None, reader: RowReader, window: Window | None = None) -> list[Row]:
        if feed is None:
            return []
        listing = await self._list(feed, window)
        reader.gaps += listing.gaps
        return reply_rows(listing.url, (_cells(feed, item) for item in listing.items))

    async def check(self, window: Window) -> list[Check]:
        checks, clock = [], None
        for part in get_args(Part):
            if feed := getattr(self._source, part):
                listing = await self._list(feed, window)
                clock = clock or listing.clock
                for column, path in feed.fields.items():
                    if listing.items and not any(cell_text(pick(item, path)) for item in listing.items):
                        first = listing.items[0]
                        hint = f"An item has: {', '.join(first) if isinstance(first, dict) else 'no fields'}."
                        message = f"{part}.fields.{column}: no item has a value at {path}."
                        checks.append(Check(self._name, "field", "warning", message, hint))
        return [*checks, *clock_checks(self._name, clock)]

    async def close(self) -> None:
        await self._http.close()


def _cells(feed: Feed, item: object) -> dict[str, str]:
    cells = {column_key(column): text for column, path in feed.fields.items() if (text := cell_text(pick(item, path)))}
    return cells | {"kind": feed.kinds[cells["kind"]]} if cells.get("kind") in feed.kinds else cells


def _bounds(feed: ChangeFeed, window: Window) -> dict[str, int | str]:
    # A second wider at each end, since an API's bounds may be exclusive; the tool cuts to the window.
    seconds = (math.floor(window.start.timestamp()) - 1, math.ceil(window.end.timestamp()) + 1)
    written: dict[str, list[int | str]] = {
        "rfc3339": [f"{moment_at(second):%Y-%m-%dT%H:%M:%SZ}" for second in seconds],
        "seconds": list(seconds),
        "milliseconds": [second * 1000 for second in seconds],
    }
    names = (feed.start_param, feed.end_param)
    return {name: value for name, value in zip(names, written[feed.time_format], strict=True) if name}


connect = JsonApiBackend
