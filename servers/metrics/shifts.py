"""Many series of one component that shift together and stay shifted. That is a finding, whatever their names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Checked, Finding
from rootcall.schema.window import moment_at
from rootcall.servers.kit.changepoint.series import FEW, Frame, deviations_of, finite, median, runs_of, trend_of
from rootcall.servers.kit.grouping import batched
from rootcall.servers.kit.significance import ramp, rounded
from rootcall.servers.metrics.fetch import Attempts
from rootcall.servers.metrics.findings import amount
from rootcall.servers.metrics.identity import entity_of
from rootcall.servers.metrics.instance_series import Reading, only_ever_grows
from rootcall.servers.metrics.inventory import Inventory
from rootcall.servers.metrics.measures import Measure
from rootcall.servers.metrics.series import NAME, Floats, Selector, Series, duration_text
from rootcall.servers.metrics.view import View

# A component with fewer series than this is judged series by series.
_MANY = 20
_SERIES_IN_ALL, _SERIES_PER_METRIC = 4000, 50
_MOST_REQUESTS, _NAME_CHARS = 10, 2800  # a request's names keep its URL under 4 KB
# Shifted series: at least this many, this share of all that ever move, and this many times the baseline's worst.
_FEWEST, _SHARE, _ABOVE_BASELINE = 6, 0.06, 2
_LASTING = 3  # samples
_JUST_ENOUGH, _PLAIN = 0.65, 0.92
# Where requests are measured, they show whether anyone is harmed, and this only says where to look.
_BESIDE_REQUESTS = 0.29


def _measures_requests(measure: Measure) -> bool:
    return measure.signal == "latency" and measure.form in ("mean", "quantile") and not measure.client


async def read_counters(view: View, inventory: Inventory, attempts: Attempts) -> list[Series]:
    """Every small metric as it is stored. A store that measures requests has better evidence, and is spared this."""
    if any(map(_measures_requests, inventory.measures)):
        return []
    backend, is_noise = view.backend, view.conventions.is_noise
    names = [name for name in sorted(inventory.names) if not is_noise(name) and not name.endswith("_bucket")]
    batches = batched(names, lambda name: len(name) + len("%7C"), _NAME_CHARS) if len(names) >= _MANY else []
    grid, room = inventory.grid, [_SERIES_IN_ALL]

    async def read(batch: list[str]) -> list[Series]:
        sizes = await backend.count(Selector.one_of(batch), grid.window)
        small = [name for name in batch if 0 < sizes.get(name, 0) <= _SERIES_PER_METRIC]
        room[0] -= sum(sizes[name] for name in small)
        if not small or room[0] < 0:
            return []
        selector = await view.confined(Selector.one_of(small), grid.window)
        return (await backend.query(f"last_over_time({selector}[{duration_text(grid.step)}])", grid)).series

    read_batches = await attempts.each(batches[:_MOST_REQUESTS], read)
    return [series for batch in read_batches for series in batch]


@dataclass(frozen=True)
class _Moved:
    name: str
    values: Floats
    baseline: float
    deviations: Floats  # 0 where it is not shifted


def examine_shifts(
    every: Sequence[Series], readings: Sequence[Reading], frame: Frame, view: View
) -> tuple[list[Finding], list[Checked]]:
    by_entity: dict[Entity, list[_Moved]] = defaultdict(list)
    roles = {name: view.conventions.roles_for(name) for name in {series.labels.get(NAME, "") for series in every}}
    with np.errstate(all="ignore"):
        for series in sorted(every, key=lambda series: series.key):
            entity = entity_of(series.labels, roles[series.labels.get(NAME, "")], view.backend.place)
            if entity and (moved := _moved(series, frame)):
                by_entity[entity].append(moved)
    served = any(reading.measure.signal == "error_ratio" and reading.tracks for reading in readings)
    findings, steady = [], []
    for entity, own in by_entity.items():
        if len({moved.name for moved in own}) < _MANY:
            continue
        if finding := _shift(entity, own, frame):
            findings.append(finding.but(strength=_BESIDE_REQUESTS) if served else finding)
        else:
            steady.append(Checked(entity=entity, aspects=["counters"]))
    return findings, steady


def _moved(series: Series, frame: Frame) -> _Moved | None:
    """None for a series that never moves, or has no baseline."""
    name, values = series.labels.get(NAME, ""), series.values
    known = series.present
    if len(known) <= FEW or np.ptp(values[known]) == 0:
        return None
    if re.search("_(total|sum|count)$", name) or only_ever_grows([series]):
        rates = np.diff(values[known]) / np.diff(frame.times[known])
        values = np.full(len(values), np.nan)
        values[known[1:]] = np.where(rates < 0, np.nan, rates)
    found = deviations_of(values, frame)
    return _Moved(name, values, *found) if found else None


def _shift(entity: Entity, own: Sequence[_Moved], frame: Frame) -> Finding | None:
    by_name: dict[str, Floats] = {}
    for moved in own:
        by_name[moved.name] = np.fmax(by_name.get(moved.name, 0), moved.deviations)
    counts = (np.array(list(by_name.values())) > 0).sum(axis=0)
    inside = frame.times > frame.start
    bar = max(_FEWEST, _SHARE * len(by_name), _ABOVE_BASELINE * float(np.percentile(counts[~inside], 90)))
    runs = [(first, after) for first, after in runs_of((counts >= bar) & inside) if after - first >= _LASTING]
    if not runs:
        return None
    first, after = max(runs, key=lambda run: run[1] - run[0])
    stayed = sorted(
        (moved for moved in own if (moved.deviations[first:after] > 0).mean() > 0.5),
        key=lambda moved: -median(moved.deviations[first:after]),
    )
    names = list(dict.fromkeys(moved.name for moved in stayed))
    if len(names) < bar:
        return None
    lead = stayed[0]
    baseline, now = rounded(lead.baseline), rounded(median(finite(lead.values[first:after])))
    levels = {"baseline": amount(baseline, None), "now": amount(now, None)}
    went = tell("metrics.went", lead=lead.name, rest=", ".join(names[1:4]), **levels)
    return Finding(
        entity=entity,
        kind="broad_shift",
        summary=tell("metrics.broad_shift", name=entity.name, count=len(names), total=len(by_name)) + went,
        strength=round(_JUST_ENOUGH + (_PLAIN - _JUST_ENOUGH) * ramp(len(names) / bar, 1, 3), 2),
        onset=moment_at(round(frame.times[first] - frame.step)),
        until=moment_at(round(frame.times[after - 1])) if after < len(frame.times) - 1 else None,
        baseline=baseline,
        now=now,
        subject=lead.name,
        trend=trend_of(frame.times, lead.values),
    )
