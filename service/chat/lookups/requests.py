"""Requests, from access lines: how many got which status, and which routes work."""

import re
from collections import defaultdict
from datetime import timedelta
from operator import attrgetter

from rootcall.messages.text import quantity
from rootcall.schema.logs import LineCount
from rootcall.schema.window import Window
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.lookups.access import access_lines, logged_by, words_used
from rootcall.service.chat.lookups.answer import Found
from rootcall.service.chat.lookups.asked import Surveyed
from rootcall.service.chat.lookups.counts import Counts, count
from rootcall.service.chat.vocabulary import words

# Requests that were under way when the failures began still succeed.
_UNDER_WAY = timedelta(seconds=5)
# Something has stopped when it has not come for this long, and for this many of its usual gaps.
_QUIET, _QUIET_GAPS = timedelta(seconds=15), 8


async def requests(asked: Surveyed) -> Found | None:
    is_explicit = asked.asks("ask_requests") or asked.reading.measures == ["errors"] or asked.asks("ask_every_instance")
    if not (is_explicit or asked.asks("ask_outcome")) or not (logged := await access_lines(asked)):
        return None
    served, chosen = logged
    if asked.asks("ask_route") and not any(row.route for row in served.rows):
        return None
    # "How many bookings failed?", where the route has another name.
    is_near = asked.asks("failing") and asked.asks("ask_count") and not asked.reading.services
    if not (chosen.rows or is_explicit or is_near):
        return None
    meant = chosen if chosen.rows else served
    if asked.asks("status") or asked.asks("ask_share") or (asked.asks("ask_count") and not chosen.rows):
        lines = await _by_status(asked, meant, ", ".join(chosen.by("route")))
    else:
        lines = _by_route(asked, meant, with_overview=not chosen.rows)
    # All routes are listed, so the one that people know by another word is among them.
    is_whole = not chosen.rows and asked.asks("ask_working")
    return Found(lines, form="requests", used=asked.reading.rest if is_whole else words_used(asked, served, chosen))


def _has_status(row: LineCount, status: str) -> bool:
    """Such as 5xx, 502/504 or non-200."""
    other, _, digits = status.lower().rpartition("-")
    return bool(re.fullmatch(digits.replace("x", ".").replace("/", "|"), str(row.status))) != bool(other)


async def _by_status(asked: Surveyed, served: Counts, routes: str) -> list[str]:
    classes = (code for code, key in (("5xx", "failing"), ("2xx", "succeeding")) if asked.asks(key))
    status = "/".join(dict.fromkeys(words("status").findall(asked.reading.rest))) or next(classes, None)
    hits = served.where(lambda row: _has_status(row, status or "xxx"))
    where = " ".join(filter(None, [logged_by(asked, served), routes and f"({routes})"]))
    said = {"all": served.total, "where": where, "status": status, **served.span}
    if not hits.rows:
        return [asked.say("requests.none", **said) + asked.say("chat.logs.by_status", counts=served.listed("status"))]
    share = quantity(hits.number / served.number, "ratio")
    head = asked.say("requests.status" if status else "requests.all", count=hits.total, share=share, **said)
    if status and asked.asks("ask_share") and not asked.reading.window:
        head = await _share_since(asked, served, hits, status) + head
    # What the question asks for comes first.
    parts = [
        (asked.asks("ask_statuses"), served.parts("status")),
        (bool(asked.reading.instances) or asked.asks("ask_hosts"), hits.writers(served)),
        (asked.asks("ask_when") or asked.asks("ask_last"), hits.edges),
        (True, hits.parts("route", served)),
    ]
    return [head + "".join(part for _, part in sorted(parts, key=lambda part: not part[0]))]


async def _share_since(asked: Surveyed, served: Counts, hits: Counts, status: str) -> str:
    """The quiet time before an incident waters its share down."""
    if not served.first < hits.first < served.window.end:
        return ""
    later = await count(asked.but(window=Window(start=hits.first, end=served.window.end)), [None], by_route=True)
    place = attrgetter("service", "instance", "route", "upstream")
    places = {*map(place, served.rows)}
    since = later and later.where(lambda row: row.status and place(row) in places)
    if not (since and since.rows):
        return ""
    share = quantity(since.where(lambda row: _has_status(row, status)).number / since.number, "ratio")
    return asked.say("requests.since", share=share, status=status, time=asked.clock(hits.first))


def _by_route(asked: Surveyed, served: Counts, with_overview: bool) -> list[str]:
    routes = served.split(lambda row: row.route or asked.say("requests.other"))
    order = sorted(routes, key=lambda route: (-_failed(routes[route]).number, -routes[route].number))
    lines = [_route_line(asked, route, routes[route]) for route in order[:MOST_ITEMS]]
    by_state = defaultdict(list)
    for route in order:
        own, failed = routes[route], _failed(routes[route])
        share = asked.say("requests.of", count=failed.total, all=own.total) if failed.rows else own.total
        by_state[_state(own)].append(f"{route} ({share})")
    groups = (asked.say(f"requests.{state}", route=", ".join(listed)) for state, listed in by_state.items())
    source = asked.say("requests.source", where=logged_by(asked, served), statuses=served.listed("status"))
    overview = " ".join([*groups, source]) + _failed(served).writers(served)
    return [overview, *lines] if with_overview else [*lines, source]


def _failed(own: Counts) -> Counts:
    return own.where(lambda row: _has_status(row, "5xx"))


def _succeeded(own: Counts) -> Counts:
    return own.where(lambda row: _has_status(row, "[123]xx"))


def _has_stopped(own: Counts) -> bool:
    gap = (own.last - own.first) / max(own.number - 1, 1)
    return own.window.end - own.last > max(_QUIET, _QUIET_GAPS * gap)


def _state(own: Counts) -> str:
    failed, succeeded = _failed(own), _succeeded(own)
    if not succeeded.rows:
        return "fails" if failed.rows else "refused"
    if failed.rows and succeeded.last > failed.last and _has_stopped(failed):
        return "recovered"
    if failed.rows:
        return "fails" if succeeded.last <= failed.first + _UNDER_WAY or _has_stopped(succeeded) else "partly"
    if not _has_stopped(succeeded):
        return "works"
    return "silent" if own.last == succeeded.last else "refused"


def _route_line(asked: Surveyed, route: str, own: Counts) -> str:
    failed, succeeded = _failed(own), _succeeded(own)
    parts = [
        asked.say(f"requests.{_state(own)}", route=route),
        asked.say("requests.got", statuses=own.listed("status")),
    ]
    if failed.rows:
        times = {"first": asked.clock(failed.first), "last": asked.clock(failed.last)}
        parts.append(asked.say("requests.failed", count=failed.total, **times))
    if succeeded.rows:
        parts.append(asked.say("requests.succeeded", time=asked.clock(succeeded.last)))
    return " ".join(parts) + failed.writers(own)
