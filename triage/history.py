"""The alert's day against earlier days. A refusal that is new or has jumped is an outage, however worded."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta, tzinfo
from math import sqrt
from statistics import median_low

from rootcall.host.evidence import Result, Step
from rootcall.schema.window import Window
from rootcall.triage.causes import Cause
from rootcall.triage.collect import Collected
from rootcall.triage.mentions import reports
from rootcall.triage.runtime import MAX_LINES
from rootcall.triage.search import Search, day_arguments
from rootcall.triage.telemetry import Line

# The last is the same weekday, and lies before an outage that began a few days ago.
DAYS_BEFORE = (1, 2, 3, 7)
# Ordinary days differ by up to twice, and their busiest hours by more.
_JUMP, _JUMP_IN_AN_HOUR = 2.5, 4
# Standard deviations of a count, so that 5 against 1 is no jump.
_BEYOND_CHANCE = 3
# Growth in traffic excuses at most this factor, because an outage's own lines look like traffic too.
_MOST_GROWTH = 2
# Fewer other lines than this say nothing of the traffic.
_LEAST_OTHERS = 5
_USER = re.compile(
    r"(?i)(?:\b(?:end)?user|\buid|customer|account|member|buyer|用户)"
    r"(?:[._-]?(?:id|name|no))?\"? ?[=:：] ?\"?([^\s\",;]+)"
)


@dataclass(frozen=True)
class Day:
    count: int
    others: int  # the service's other lines or traces, which stand for its traffic
    users: int | None  # None: not logged, or there were too many lines to read
    busiest_hour: int | None


async def unlike_earlier_days(collected: Collected, search: Search, zone: tzinfo) -> Cause | None:
    """A reason to keep the alert, if the days give one."""
    start = collected.alert.day.start.astimezone(zone)
    today, *earlier = [
        await _day(collected, Window(start=start - timedelta(days=back), end=start - timedelta(days=back - 1)), search)
        for back in (0, *DAYS_BEFORE)
    ]
    known = [day for day in earlier if day and day.count + day.others]
    if not (today and known and (today.count or any(day.count for day in known))):
        return Cause("no_history")
    if today.count and not median_low(day.count for day in known):
        return Cause("new", facts={"count": today.count})
    for usual in (_typical(known), known[-1]):
        if what := _what_jumped(today, usual):
            facts = {"now": getattr(today, what), "before": getattr(usual, what)}
            shares = {"share": _share(today), "usual_share": _share(usual)}
            return Cause("jumped", facts={"measure": search.phrase(f"measure.{what}")} | facts | shares)
    return None


def _typical(days: Sequence[Day]) -> Day:
    def middle(values: Sequence[int | None]) -> int | None:
        return median_low(known) if (known := [value for value in values if value is not None]) else None

    counts, others = median_low(day.count for day in days), median_low(day.others for day in days)
    return Day(counts, others, middle([day.users for day in days]), middle([day.busiest_hour for day in days]))


def _what_jumped(today: Day, usual: Day) -> str | None:
    """Where traffic fell, the same count is a larger share of it."""
    others = min(today.others + 2 * sqrt(usual.others), max(today.others, usual.others))  # less what chance explains
    growth = min(others / usual.others, _MOST_GROWTH) if usual.others >= _LEAST_OTHERS else 1
    for what, factor in (("count", _JUMP), ("users", _JUMP), ("busiest_hour", _JUMP_IN_AN_HOUR)):
        now, before = getattr(today, what), getattr(usual, what)
        if now is not None and before is not None:
            expected = before * (max(growth, 1) if what == "busiest_hour" else growth)
            if now > factor * expected and now - expected > _BEYOND_CHANCE * sqrt(expected + 1):
                return what
    return None


def _share(day: Day) -> str:
    return f"{day.count / max(day.count + day.others, 1):.0%}"


async def _day(collected: Collected, day: Window, search: Search) -> Day | None:
    """None if it could not be read whole."""
    runtime = collected.runtime
    signal = "traces" if runtime.occurrences and not runtime.lines else "logs"
    name = runtime.logged_as or collected.alert.code
    asked = day_arguments(day) | {"service": collected.context.service}
    limit = {"limit": MAX_LINES} if signal == "logs" else {}
    found = await search.ask(signal, f"search_{signal}", "history", text=name, **limit, **asked)
    reason = search.phrase("step.history")
    everything = await search.take(Step(signal, signal, f"search_{signal}", asked | {"limit": 1}, reason, False))
    if any(result.first.error or result.first.status == "partial" for result in (found, everything)):
        return None
    if signal == "traces":
        return Day(_total(found), max(_total(everything) - _total(found), 0), None, None)
    matching = [line.item for line in Line.all_in(found)]
    lines = [line for line in matching if reports(name, line.message, line.labels)]
    count = round(_total(found) * len(lines) / len(matching)) if matching else 0
    others = max(_total(everything) - count, 0)
    if len(matching) < _total(found):
        return Day(count, others, None, None)
    texts = (" ".join([line.message, *(f"{key}={value}" for key, value in line.labels.items())]) for line in lines)
    users = {match[1] for text in texts if (match := _USER.search(text))}
    hours = Counter(line.time.hour for line in lines)
    return Day(count, others, len(users) or None, max(hours.values(), default=0))


def _total(result: Result) -> int:
    return result.first.limits.total or result.first.limits.returned
