"""How long requests took, from access lines."""

from itertools import accumulate

from rootcall.messages.text import quantity
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.lookups.access import access_lines, logged_by, words_used
from rootcall.service.chat.lookups.answer import Found
from rootcall.service.chat.lookups.asked import Surveyed
from rootcall.service.chat.lookups.counts import Counts

_HIGH = 0.95


async def timings(asked: Surveyed, of_route_only: bool = False) -> Found | None:
    if not asked.asks("ask_duration"):
        return None
    # The time before the window would water an incident's figures down, but may hold the slowest request.
    window = asked.reading.window or (None if asked.asks("ask_one_request") else asked.incident)
    if not (logged := await access_lines(asked.but(window=window))):
        return None
    served, chosen = logged
    timed = (chosen if chosen.rows else served).where(lambda row: row.seconds)
    if asked.asks("failing"):
        timed = timed.where(lambda row: row.level == "error")
    is_of_route = bool(chosen.rows) or asked.asks("ask_route")
    # A name such as send_digest is that of a task, which no access line times.
    if not timed.rows or ("_" in asked.reading.rest and not chosen.rows):
        return None
    if of_route_only and not (is_of_route or asked.asks("ask_one_request")):
        return None
    routes, share = timed.split(lambda row: row.route), 1 if asked.asks("ask_one_request") else 0.5
    order = sorted(routes, key=lambda route: -_quantile(routes[route], share))
    lines = [_line(asked, route, routes[route]) for route in order[:MOST_ITEMS] if route]
    if not (lines and (is_of_route or share == 1)):
        lines.insert(0, _line(asked, logged_by(asked, timed), timed))
    source = asked.say("timings.source", where=logged_by(asked, timed), **timed.span)
    return Found([f"{lines[0]} {source}", *lines[1:]], form="timings", used=words_used(asked, served, chosen))


def _quantile(timed: Counts, share: float) -> float:
    """Each of a row's durations stands for an equal part of its requests."""
    weighted = sorted((seconds, row.count / len(row.seconds)) for row in timed.rows for seconds in row.seconds)
    below = accumulate(weight for _, weight in weighted)
    reached = (seconds for (seconds, _), count in zip(weighted, below, strict=True) if count >= share * timed.number)
    return next(reached, weighted[-1][0])


def _line(asked: Surveyed, name: str, timed: Counts) -> str:
    high = asked.reading.quantile if asked.reading.quantile not in (None, 0.5, 1) else None
    shares = {"median": 0.5, "high": high or _HIGH, "slowest": 1}
    figures = {key: quantity(_quantile(timed, share), "s") for key, share in shares.items()}
    return asked.say("timings.line", name=name, count=timed.total, percentile=f"{100 * shares['high']:g}", **figures)
