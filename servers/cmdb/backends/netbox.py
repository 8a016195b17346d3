"""NetBox 4: devices, virtual machines, services, DNS names and the change log, through its REST API."""

import asyncio
from collections.abc import Mapping
from typing import Any

from pydantic import SecretStr

from rootcall.schema.config.cmdb import Feed, NetboxSource, Paging
from rootcall.schema.config.root import Config
from rootcall.schema.errors import BackendError, BadReplyError
from rootcall.schema.window import Window
from rootcall.servers.cmdb.backends.base import CmdbBackend
from rootcall.servers.cmdb.backends.live import KeptInventory, reply_rows
from rootcall.servers.cmdb.backends.netbox_objects import CHANGE_FIELDS, LISTS, InventoryCells, change_cells
from rootcall.servers.cmdb.backends.paging import Listing, read_list
from rootcall.servers.cmdb.rows import ChangeLog, Inventory, RowReader
from rootcall.servers.kit.checks import clock_checks
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.sources import settled
from rootcall.servers.kit.toolset import Check

# NetBox's own default MAX_PAGE_SIZE; a lower setting only means more pages.
_PAGING = Paging(type="link", next="next", size_param="limit", size=1000)
# A search matches parts of names, so it may return more than the one that is meant.
_SEARCH_ITEMS = 200


class NetboxBackend(CmdbBackend):
    def __init__(self, name: str, source: NetboxSource, config: Config) -> None:
        self._name, self._source, self._zone = name, source, config.zone
        self._http = HttpBackend(_with_token_scheme(source))
        self._inventory = KeptInventory(self._read_inventory, source.refresh)
        self._objects: dict[str, list[Any]] = {}

    async def inventory(self, name: str | None = None) -> Inventory:
        kept = await self._inventory.get()
        if not name or not kept.gaps:
            return kept
        try:
            found, _ = await self._read_objects({"q": name, "limit": _SEARCH_ITEMS}, _SEARCH_ITEMS)
        except BackendError:
            return kept  # which already says that it is not whole
        known = {(kind, item["id"]) for kind, items in self._objects.items() for item in items}
        new = {kind: [item for item in found.get(kind, ()) if (kind, item["id"]) not in known] for kind in LISTS}
        if not any(new.values()):
            return kept
        objects = {kind: [*self._objects.get(kind, ()), *new[kind]] for kind in LISTS}
        return await asyncio.to_thread(self._as_inventory, objects, list(kept.gaps))

    async def _read_inventory(self) -> Inventory:
        self._objects, gaps = await self._read_objects({}, self._source.max_items)
        return await asyncio.to_thread(self._as_inventory, self._objects, gaps)

    async def _read_objects(self, params: Mapping[str, Any], limit: int) -> tuple[dict[str, list[Any]], list[str]]:
        async def read(kind: str) -> Listing:
            path, fields, own = LISTS[kind]
            filters = self._source.filters if kind in ("device", "vm") else {}
            return await self._list(path, fields, {**filters, **own, **params}, limit)

        # A token may be allowed some lists and not others.
        listings, failed = await settled({kind: read(kind) for kind in LISTS})
        if not listings:
            raise next(iter(failed.values()))
        gaps = [f"{LISTS[kind][0]} was not read. {error.message} {error.hint}" for kind, error in failed.items()]
        gaps += [gap for listing in listings.values() for gap in listing.gaps]
        return {kind: listing.items for kind, listing in listings.items()}, gaps

    async def _list(self, path: str, fields: str, params: Mapping[str, Any], limit: int) -> Listing:
        paging = _PAGING.but(size=min(_PAGING.size, limit + 1))
        feed = Feed.model_construct(path=f"/api/{path}/", items="results", fields={}, paging=paging)
        # Naming the fields spares NetBox its costliest work, the config context, which may also hold secrets.
        listing = await read_list(self._http, feed, limit, {**params, "fields": fields})
        if not all(isinstance(item, dict) and "id" in item for item in listing.items):
            raise BadReplyError(f"{listing.url} does not answer as NetBox does.", "Check the source's url.")
        return listing

    def _as_inventory(self, objects: Mapping[str, list[Any]], gaps: list[str]) -> Inventory:
        url = self._source.url
        cells = InventoryCells(self._name, url, objects, bool(self._source.filters))
        resources, dependencies = reply_rows(url, cells.resources.values()), reply_rows(url, cells.dependencies)
        return RowReader(self._source, self._zone, gaps).inventory(resources, dependencies)

    async def changes(self, window: Window) -> ChangeLog:
        url, listing = self._source.url, await self._change_log(window, self._source.max_items)
        rows = reply_rows(url, filter(None, (change_cells(url, item) for item in listing.items)))
        return await asyncio.to_thread(RowReader(self._source, self._zone, listing.gaps).changes, rows)

    async def _change_log(self, window: Window, limit: int) -> Listing:
        params = {"time_after": window.start.isoformat(), "time_before": window.end.isoformat()}
        return await self._list("core/object-changes", CHANGE_FIELDS, params, limit)

    async def check(self, window: Window) -> list[Check]:
        return clock_checks(self._name, (await self._change_log(window, 1)).clock)

    async def close(self) -> None:
        await self._http.close()


def _with_token_scheme(source: NetboxSource) -> NetboxSource:
    """Tokens that start with nbt_ (NetBox 4.5 on) are bearer tokens; older ones use the word Token."""
    token = source.token.get_secret_value() if source.token else ""
    if not token or token.startswith("nbt_"):
        return source
    return source.but(headers={"Authorization": SecretStr(f"Token {token}"), **source.headers})


connect = NetboxBackend
