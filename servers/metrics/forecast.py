"""What will break soon: the packs' checks that are near their limit, or heading for it."""

from collections.abc import Iterator
from datetime import timedelta

import numpy as np

from rootcall.messages import CALL_LANGUAGE, tell
from rootcall.messages.text import duration
from rootcall.policy.tool import Answer
from rootcall.schema.finding import Finding, Scan
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.changepoint.series import Floats, climb_start, is_climbing, median
from rootcall.servers.kit.sources import fitted
from rootcall.servers.metrics.checks import Checker, Fired, rules_for
from rootcall.servers.metrics.fetch import Attempts
from rootcall.servers.metrics.findings import LONGEST_LABEL
from rootcall.servers.metrics.inventory import take_inventory
from rootcall.servers.metrics.jobs import with_shared_jobs
from rootcall.servers.metrics.view import View

HORIZON = timedelta(days=14)
# A trend says nothing beyond this many times its own length.
_REACH = 20
# A level this near its check's threshold is a risk without any trend.
_NEAR = 0.9
# Pools and caches grow after every start. Only a disk's growth counts from any level.
_WARM = 0.3
_DAY_S = 86_400
_RISK = 0.4  # its strength: above noise, and no harm yet


async def forecast_source(view: View, window: Window) -> Answer[Scan]:
    view = await with_shared_jobs(view, window)
    inventory, attempts = await take_inventory(view, window), Attempts()
    rules = [rule for rule in rules_for(inventory.names, view.conventions) if rule.check.forecast]
    read = await attempts.each(rules, Checker(view, inventory, attempts).levels)
    findings = [fitted(finding) for levels in read for finding in _risks(levels) if view.shows(finding)]
    gaps = [f"A check could not be read. {error.message} {error.hint}" for error in attempts.failures[:1]]
    summary = f"{len(findings)} risk(s) in {len(read)} check(s)."
    return Answer(
        summary, Scan(findings=findings), view.backend.name, "partial" if gaps else "ok", window, warnings=gaps
    )


def _risks(levels: Fired) -> Iterator[Finding]:
    rule, check, (_, cause) = levels.rule, levels.rule.check, levels.cause
    for entity, series in levels.by_entity():
        known = np.isfinite(series.values)
        if not known[-3:].any():
            continue
        times, values = levels.times[known], series.values[known]
        now = float(values[-1])
        if check.forecast == "days_left":
            left, is_near = now * _DAY_S if now * _DAY_S <= HORIZON.total_seconds() else None, False
        elif check.forecast == "seconds_past":
            # A timestamp that was never set is 0, and dates nothing.
            left, is_near = -now if 0 < now < times[-1] else None, False
        else:
            left = _seconds_to_full(times, values) if now >= _WARM or cause.kind == "disk_saturation" else None
            is_near = median(values[-5:]) >= _NEAR * (check.above or 1)
        if left is None and not is_near:
            continue
        says = rule.says(series.labels, now)
        if left is not None and check.forecast == "share":
            says += tell("risk.full_in", length=duration(timedelta(seconds=left), CALL_LANGUAGE.get()))
        yield levels.finding(entity, series, now, f"{entity.name}: {says}", _RISK).but(
            subject=" ".join([rule.metric, *(value[:LONGEST_LABEL] for _, value in series.key)]),
            standing=True,
            due=None if left is None else moment_at(round(times[-1] + left)),
        )


def _seconds_to_full(times: Floats, values: Floats) -> float | None:
    """At the rate of its latest climb."""
    start = climb_start(values)
    times, values = times[start:], values[start:]
    if not is_climbing(values) or values[-1] >= 1:
        return None
    half = len(values) // 2
    rate = median((values[half : 2 * half] - values[:half]) / (times[half : 2 * half] - times[:half]))
    left = (1 - float(values[-1])) / rate if rate > 0 else np.inf
    return left if left <= min(HORIZON.total_seconds(), _REACH * (times[-1] - times[0])) else None
