"""Requests, from access lines: how many got which status, and which routes work."""

import re
from collections import defaultdict
from datetime import timedelta
from operator import attrgetter

from rootcall.messages.text import quantity
from rootcall.schema.logs import LineCount
from rootcall.schema.window import Window
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.lookups.access import access_lines, logged_by, words_used, writers_of
from rootcall.service.chat.lookups.answer import Found
from rootcall.service.chat.lookups.asked import Surveyed
from rootcall.service.chat.lookups.counts import Counts, count, has_stopped
from rootcall.service.chat.lookups.messages import statements
from rootcall.service.chat.vocabulary import words

# Requests that were under way when the failures began still succeed.
_UNDER_WAY = timedelta(seconds=5)
_STATUS_MEANT = {"timed_out": "504", "failing": "5xx", "succeeding": "2xx"}
_STATUS_IN_TEXT = r"(?i)(?:status|code|HTTP/[\d.]+|returned|error)\W{{1,3}}{0}\b|\b{0} [a-z]"


async def requests(asked: Surveyed, for_any_count: bool = False) -> Found | None:
    """With `for_any_count`, also for "how many orders?", which is more often a metric's to answer."""
    is_explicit = asked.asks("ask_requests") or asked.reading.measures == ["errors"] or asked.asks("ask_every_instance")
    is_possible = asked.asks("ask_count" if for_any_count else "ask_outcome")
    if not (is_explicit or is_possible) or not (logged := await access_lines(asked)):
        return None
    served, chosen = logged
    if asked.asks("ask_route") and not any(row.route for row in served.rows):
        return None
    # "How many bookings failed?", where the route has another name.
    is_near = asked.asks("failing") and asked.asks("ask_count") and asked.reading.intent != "logs"
    if not (chosen.rows or is_explicit or is_near):
        return None
    meant = chosen if chosen.rows else served
    if asked.asks("status") or asked.asks("ask_share") or (asked.asks("ask_count") and not chosen.rows):
        lines = await _by_status(asked, meant, ", ".join(chosen.by("route")))
    else:
        lines = _by_route(asked, meant, with_overview=not chosen.rows)
    # All routes are listed, so the one that people know by another word is among them.
    used = asked.reading.rest if not chosen.rows and asked.asks("ask_working") else words_used(asked, served, chosen)
    return Found(lines, form="requests", used=used, owners=writers_of(asked, meant))


def _has_status(row: LineCount, status: str) -> bool:
    """Such as 5xx, 502/504 or non-200."""
    other, _, digits = status.lower().rpartition("-")
    return bool(re.fullmatch(digits.replace("x", ".").replace("/", "|"), str(row.status))) != bool(other)


async def _by_status(asked: Surveyed, served: Counts, routes: str) -> list[str]:
    classes = (code for key, code in _STATUS_MEANT.items() if asked.asks(key))
    status = "/".join(dict.fromkeys(words("status").findall(asked.reading.rest))) or next(classes, None)
    hits = served.where(lambda row: _has_status(row, status or "xxx"))
    where = " ".join(filter(None, [logged_by(asked, served), routes and f"({routes})"]))
    said = {"all": served.total, "where": where, "status": status, **served.span}
    if not hits.rows:
        none = asked.say("requests.none_sampled" if served.is_sampled else "requests.none", **said)
        none += asked.say("chat.logs.by_status", counts=served.listed("status"))
        return [*await _in_errors(asked, status or ""), none]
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


async def _in_errors(asked: Surveyed, status: str) -> list[str]:
    """A status that a service gets from what it calls stands in no access line."""
    if not status.isdecimal():
        return []
    written = await statements(asked, asked.subjects[0] if asked.subjects else None)
    errors = (statement for statement in written if statement.is_error and not statement.is_access)
    return [
        statement.told(asked) for statement in errors if re.search(_STATUS_IN_TEXT.format(status), statement.sample)
    ][:1]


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
    order = sorted(routes, key=lambda route: (-routes[route].failed.number, -routes[route].number))
    lines = [_route_line(asked, route, routes[route]) for route in order[:MOST_ITEMS]]
    by_state = defaultdict(list)
    for route in order:
        own, failed = routes[route], routes[route].failed
        share = asked.say("requests.of", count=failed.total, all=own.total) if failed.rows else own.total
        by_state[_state(own)].append(f"{route} ({share})")
    groups = (asked.say(f"requests.{state}", route=", ".join(listed)) for state, listed in by_state.items())
    source = asked.say("requests.source", where=logged_by(asked, served), statuses=served.listed("status"))
    overview = " ".join([*groups, source]) + served.failed.writers(served)
    return [overview, *lines] if with_overview else [*lines, source]


def _succeeded(own: Counts) -> Counts:
    return own.where(lambda row: _has_status(row, "[123]xx"))


def _has_stopped(own: Counts) -> bool:
    return has_stopped(own.first, own.last, own.number, own.window.end)


def _state(own: Counts) -> str:
    failed, succeeded = own.failed, _succeeded(own)
    if own.is_sampled:  # every failure is read, and only some of the successes
        return "partly" if failed.rows else "works" if succeeded.rows else "refused"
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
    failed, succeeded = own.failed, _succeeded(own)
    parts = [
        asked.say(f"requests.{_state(own)}", route=route),
        asked.say("requests.got", statuses=own.listed("status")),
    ]
    if failed.rows:
        times = {"first": asked.clock(failed.first), "last": asked.clock(failed.last)}
        parts.append(asked.say("requests.failed", count=failed.total, **times))
    if succeeded.rows and not succeeded.is_sampled:
        parts.append(asked.say("requests.succeeded", time=asked.clock(succeeded.last)))
    return " ".join(parts) + failed.writers(own)
