"""A check that passed its threshold, as a finding. Pure functions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding
from rootcall.schema.pack import Check
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.series import LONG_BEFORE_S, Frame, finite, median, runs_of
from rootcall.servers.kit.significance import MAX_INSTANCES, rounded
from rootcall.servers.metrics.checks import Fired
from rootcall.servers.metrics.identity import first_of, peer_of
from rootcall.servers.metrics.series import Series

_GOING_ON, _OVER, _STANDING = 0.9, 0.6, 0.4


@dataclass(frozen=True)
class _Breach:
    series: Series
    onset: float
    until: float | None
    baseline: float | None
    now: float
    standing: bool


def findings_of(fired: Fired, frame: Frame, data_from: float) -> Iterator[Finding]:
    """One for each entity and peer. `data_from` is when the source's data begin."""
    check, roles, (_, cause) = fired.rule.check, fired.roles, fired.cause
    members: dict[tuple[Entity, Entity | None], list[Series]] = defaultdict(list)
    for entity, series in fired.by_entity():
        callee = series.labels.get(check.peer or "")
        members[entity, peer_of(callee, entity, None, None) if callee else None].append(series)

    def instances(every: list[Series]) -> list[str]:
        return sorted({name for series in every if (name := first_of((*roles.pod, *roles.instance), series.labels))})

    for (entity, peer), every in members.items():
        breaches = [breach for series in every if (breach := _breach(series, check, frame, data_from))]
        if not breaches:
            continue
        lead = min(breaches, key=lambda breach: (breach.standing, breach.until is not None, breach.onset))
        affected = instances([breach.series for breach in breaches if breach.standing == lead.standing])
        where = f" ({', '.join(affected[:3])})" if 0 < len(affected) < len(instances(every)) else ""
        says = fired.rule.says(lead.series.labels, lead.now) + tell("metrics.standing") * lead.standing
        standing = lead.standing or check.risk
        strength = _STANDING if standing else _OVER if lead.until else _GOING_ON
        yield fired.finding(entity, lead.series, lead.now, f"{entity.name}{where}: {says}", strength).but(
            kind=("dependency_slow" if cause.echo == "slow" else "dependency_errors") if peer else cause.kind,
            onset=None if lead.standing else moment_at(round(lead.onset)),
            until=moment_at(round(lead.until)) if lead.until else None,
            baseline=None if lead.baseline is None else rounded(lead.baseline),
            peer=peer,
            instances=affected[:MAX_INSTANCES],
            instances_total=len(instances(every)) or None,
            standing=standing,
        )


def _breach(series: Series, check: Check, frame: Frame, data_from: float) -> _Breach | None:
    values, times = series.values, frame.times
    past = values > check.above if check.above is not None else values < (check.below or 0)
    past &= np.isfinite(values)
    lasting = [
        (first, after)
        for first, after in runs_of(past)
        if times[after - 1] > frame.start and (after - first) * frame.step >= check.lasts.total_seconds()
    ]
    if not lasting:
        return None
    first, after = lasting[-1]
    earlier = finite(values[:first])
    baseline, now = median(earlier) if len(earlier) else None, median(values[first:after])
    onset = float(times[first]) - frame.step
    habit = past[(times <= frame.start) & (times >= data_from)]
    standing = onset < frame.start - LONG_BEFORE_S or (len(habit) >= 3 and habit.mean() > 0.6)
    if check.rises and (standing or (baseline is not None and now < check.rises * baseline)):
        return None
    # An exporter that can no longer connect says nothing of an end.
    ended = after < len(times) - 1 and np.isfinite(values[after:]).any()
    return _Breach(series, onset, float(times[after - 1]) if ended else None, baseline, now, bool(standing))
