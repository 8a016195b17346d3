"""Reading one list of a JSON API, page by page, within bounds of items and time."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin, urlsplit

import httpx

from rootcall.files.tables import cell_text
from rootcall.policy.http_client import Reply
from rootcall.schema.config.cmdb import Feed, Paging
from rootcall.schema.errors import BackendError, BadReplyError, InputError, NotFoundError
from rootcall.servers.kit.http import HttpBackend

# All pages of a list together get this many of the source's timeouts, which by default is well inside one tool call.
TIMEOUTS_PER_LIST = 2


@dataclass
class Listing:
    url: str
    items: list[Any] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # why the list is not whole
    clock: float | None = None


def pick(value: object, path: str) -> Any:
    """The value at a dotted path. A key may itself hold dots, and a name applied to a list picks from each item."""
    if not path or value is None:
        return value
    head, _, rest = path.partition(".")
    if isinstance(value, dict):
        return value[path] if path in value else pick(value.get(head), rest)
    if isinstance(value, list) and head.isdecimal():
        return pick(value[int(head)], rest) if int(head) < len(value) else None
    return [pick(item, path) for item in value if isinstance(item, dict)] if isinstance(value, list) else None


@dataclass(frozen=True)
class _Request:
    path: str
    params: Mapping[str, Any] | None


async def read_list(http: HttpBackend, feed: Feed, limit: int, params: Mapping[str, Any] | None = None) -> Listing:
    """Raises if the first page fails. A later failure leaves a gap, since half an inventory still helps."""
    listing = Listing(http.connection.url + feed.path)
    deadline = time.monotonic() + TIMEOUTS_PER_LIST * http.connection.timeout.total_seconds()
    request: _Request | None = _Request(feed.path, {**feed.params, **(params or {}), **_first_page(feed.paging)})
    previous: list[Any] = []
    while request:
        try:
            reply, document, items = await _page(http, feed, request)
        except (BackendError, InputError) as error:
            if not previous:
                # The path and parameters come from the config, so a refusal is no fault of the caller's.
                hint = "Check the source's url and its prefix, and the path, parameters and page size asked for."
                raise error if isinstance(error, BackendError) else BadReplyError(error.message, hint) from None
            if not (isinstance(error, NotFoundError) and _ends_by_trying(feed.paging)):
                listing.gaps = [f"Only {len(listing.items)} items of {listing.url} were read. {error.message}"]
            break
        if items and items == previous:
            listing.gaps = [f"{listing.url} gave the same page twice. Check paging.param."]
            break
        listing.items += items
        listing.clock = reply.clock
        request = _following(http, feed, request, reply, document, len(items), len(listing.items)) if items else None
        if len(listing.items) > limit:
            del listing.items[limit:]
            listing.gaps = [f"Only the first {limit} items of {listing.url} were read. Filter it, or raise max_items."]
        elif request and time.monotonic() > deadline:
            listing.gaps = [f"Only {len(listing.items)} items of {listing.url} were read in time. Raise its timeout."]
        elif not feed.paging and _link_header(reply):
            listing.gaps = [f"{listing.url} has more pages. Declare its paging."]
        request, previous = None if listing.gaps else request, items
    return listing


async def _page(http: HttpBackend, feed: Feed, request: _Request) -> tuple[Reply, Any, list[Any]]:
    if feed.method == "POST":
        reply = await http.request("POST", request.path, json=request.params or feed.params)
    else:
        reply = await http.request("GET", request.path, request.params or None)
    document = reply.json()
    items = pick(document, feed.items)
    if not isinstance(items, list):
        keys = f" Its fields are: {', '.join(list(document)[:20])}." if isinstance(document, dict) else ""
        message = f"The reply of {http.connection.url}{feed.path} has no list at {feed.items or 'its top'}.{keys}"
        raise BadReplyError(message, "Check the URL, and that items names the field that holds the list.")
    return reply, document, items


def _first_page(paging: Paging | None) -> dict[str, int]:
    if paging is None:
        return {}
    size = {paging.size_param: paging.size} if paging.size_param else {}
    if paging.type in ("page", "offset"):
        first = int(paging.type == "page") if paging.first is None else paging.first
        return size | {paging.param or paging.type: first}
    return size


def _ends_by_trying(paging: Paging | None) -> bool:
    """With no total, only an empty page or a 404 ends a numbered list: a server may cap the size asked for."""
    return paging is not None and paging.type in ("page", "offset") and not paging.total


def _link_header(reply: Reply) -> str | None:
    return httpx.Response(200, headers={"link": reply.headers.get("link", "")}).links.get("next", {}).get("url")


def _following(
    http: HttpBackend, feed: Feed, request: _Request, reply: Reply, document: Any, on_page: int, so_far: int
) -> _Request | None:
    paging, params = feed.paging, dict(request.params or {})
    if paging is None:
        return None
    total = cell_text(pick(document, paging.total)) if paging.total else ""
    if total.isdecimal() and so_far >= float(total):
        return None
    param = paging.param or paging.type
    if paging.type in ("page", "offset"):
        return _Request(feed.path, params | {param: params[param] + (1 if paging.type == "page" else on_page)})
    onward = pick(document, paging.next) if paging.next else _link_header(reply)
    if not onward:
        return None
    if paging.type == "cursor":
        return _Request(feed.path, params | {param: onward})
    # Credentials go only to the configured URL. A server behind a proxy links to its inner name: keep just the query.
    base = http.connection.url
    try:
        link = urljoin(base + feed.path, str(onward))
        path = link.removeprefix(base) if link.startswith(base + "/") else f"{feed.path}?{urlsplit(link).query}"
        httpx.URL(base + path)
    except (ValueError, httpx.InvalidURL):
        raise BadReplyError(f"The next link of {base}{feed.path} is not a URL.", "Check paging.next.") from None
    return _Request(path, None)
