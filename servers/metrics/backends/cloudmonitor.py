"""Alibaba Cloud's CloudMonitor: the metrics of cloudmonitor.yaml as series, with one sample a minute."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np
import orjson

from rootcall.files.bundled import bundled_yaml
from rootcall.schema.config.metrics import CloudMonitorSource
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError, TooLargeError
from rootcall.schema.window import Window
from rootcall.servers.kit.alibaba import AlibabaApi
from rootcall.servers.kit.backends import if_malformed
from rootcall.servers.kit.sources import CACHE_SECONDS
from rootcall.servers.metrics.backends.base import Result
from rootcall.servers.metrics.backends.local_promql import LocalPromql
from rootcall.servers.metrics.series import NAME, Grid, Key, Labels, Samples, Selector

# The API's own limits.
_POINTS_PER_PAGE, _RESOURCES_PER_REQUEST = 1440, 50
# Of one metric: 600 resources over two hours. The account's 50 calls a second are shared with its other users.
_MOST_PAGES = 50
# A scan asks about many windows that are nearly the same. Widened to whole blocks, they share their requests.
_BLOCK_S = 900
# There is no list of series, so they are learnt from the samples of the end of a window.
_LISTED = timedelta(hours=2)
_STATISTICS = ("Average", "Value", "Maximum", "Sum")
# What tells the series of one resource apart.
_PARTS = ("device", "nodeId", "port", "protocol", "vip")


@dataclass(frozen=True)
class _Metric:
    namespace: str
    name: str
    role: str  # the label that names its resource
    dimension: str  # the field that holds the resource's id
    ids: tuple[str, ...]  # the resources to ask for; none means all

    def __str__(self) -> str:
        return f"{self.namespace}_{self.name}"


@dataclass(frozen=True)
class _Read:
    first: int
    last: int
    at: float
    series: list[Samples]


def _catalogue(name: str, resources: dict[str, str]) -> list[_Metric]:
    products = bundled_yaml(__package__, "cloudmonitor.yaml")
    prefixes = tuple(prefix for product in products for prefix in product["ids"])
    if unknown := [resource for resource in resources if not resource.startswith(prefixes)]:
        hint = f"Under metrics.sources.{name}.resources, each id starts with one of: {', '.join(prefixes)}."
        raise InputError(f"{unknown[0]} is not the id of a resource whose metrics are read.", hint)
    metrics = []
    for product in products:
        ids = tuple(resource for resource in resources if resource.startswith(tuple(product["ids"])))
        role, dimension = product.get("role", "service"), product.get("dimension", "instanceId")
        if ids or not resources:
            metrics += [_Metric(product["namespace"], metric, role, dimension, ids) for metric in product["metrics"]]
    return metrics


class CloudMonitor(LocalPromql):
    place: CloudMonitorSource

    def __init__(self, name: str, source: CloudMonitorSource) -> None:
        self.name, self.place, self.max_series = name, source, source.max_series
        self._api = AlibabaApi(source, "alibabacloud_cms20190101", "cms:DescribeMetricList")
        self._metrics = _catalogue(name, source.resources)
        self._reads: dict[_Metric, list[_Read]] = defaultdict(list)
        self._reading: dict[_Metric, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._refused: dict[_Metric, InputError] = {}
        self._clock: float | None = None

    async def series(self, selector: Selector, window: Window) -> Sequence[Labels]:
        recent = Window(start=max(window.start, window.end - _LISTED), end=window.end)
        return [samples.labels for samples in await self._matching(selector, recent)]

    async def samples(self, selector: Selector, window: Window) -> list[Samples]:
        inside = (samples.within(window) for samples in await self._matching(selector, window))
        return [samples for samples in inside if len(samples.times)]

    async def query(self, promql: str, grid: Grid) -> Result:
        result = await super().query(promql, grid)
        refusals = [f"{metric} was not read. {why.message}" for metric, why in self._refused.items()]
        return replace(result, warnings=refusals)

    async def _matching(self, selector: Selector, window: Window) -> list[Samples]:
        metrics = [metric for metric in self._metrics if selector.among([str(metric)])]
        found: list[Samples] = []
        # A few at a time, so that after one failure the rest are not sent.
        for first in range(0, len(metrics), self.place.max_concurrency):
            batch = metrics[first : first + self.place.max_concurrency]
            for series in await asyncio.gather(*(self._read(metric, window) for metric in batch)):
                found += [samples for samples in series if selector.matches(samples.labels)]
        if len(self._refused) == len(self._metrics):
            raise next(iter(self._refused.values()))
        return found

    async def _read(self, metric: _Metric, window: Window) -> list[Samples]:
        # The API leaves out the first instant of a range.
        first = (math.ceil(window.start.timestamp() / _BLOCK_S) - 1) * _BLOCK_S
        last = math.ceil(window.end.timestamp() / _BLOCK_S) * _BLOCK_S
        async with self._reading[metric]:
            reads = self._reads[metric]
            reads[:] = [read for read in reads if time.monotonic() - read.at < CACHE_SECONDS]
            if known := next((read for read in reads if read.first <= first and last <= read.last), None):
                return known.series
            try:
                series = await self._fetch(metric, first, last)
                self._refused.pop(metric, None)
            except TooLargeError:
                raise
            except InputError as error:  # a metric that this region lacks must not cost the others
                series, self._refused[metric] = [], error
            reads.append(_Read(first, last, time.monotonic(), series))
            return series

    async def _fetch(self, metric: _Metric, first: int, last: int) -> list[Samples]:
        asked = {
            "Namespace": metric.namespace,
            "MetricName": metric.name,
            "Period": "60",
            "Length": str(_POINTS_PER_PAGE),
            "StartTime": str(first * 1000),
            "EndTime": str(last * 1000),
        }
        points: dict[Key, dict[float, float]] = defaultdict(dict)
        for start in range(0, len(metric.ids) or 1, _RESOURCES_PER_REQUEST):
            named = [{metric.dimension: resource} for resource in metric.ids[start : start + _RESOURCES_PER_REQUEST]]
            page = asked | ({"Dimensions": orjson.dumps(named).decode()} if named else {})
            for _ in range(_MOST_PAGES):
                rows, token = await self._page(metric, page)
                for labels, moment, value in rows:
                    points[tuple(labels.items())][moment] = value
                if not token:
                    break
                page = page | {"NextToken": token}
            else:
                hint = "Shorten the window, or name the resources that matter in the source's resources."
                raise TooLargeError(f"{metric} has more than {_MOST_PAGES * _POINTS_PER_PAGE:,} values.", hint)
        return [Samples(dict(labels), *np.array(sorted(values.items())).T) for labels, values in points.items()]

    async def _page(self, metric: _Metric, asked: dict[str, str]) -> tuple[list[tuple[Labels, float, float]], str]:
        def describe(cms: Any, models: Any) -> Any:
            return cms.describe_metric_list_async(models.DescribeMetricListRequest().from_map(asked))

        reply = await self._api.call(None, describe)
        self._clock = reply.clock
        hint = "Check that the url is CloudMonitor's, such as https://metrics.cn-hangzhou.aliyuncs.com."
        with if_malformed(f"The reply of {self.place.url} is not of the documented shape.", hint):
            body = reply.json()
            if str(body["Code"]) != "200":
                raise ValueError
            points = orjson.loads(body.get("Datapoints") or "[]")
            return [self._row(metric, point) for point in points], body.get("NextToken") or ""

    def _row(self, metric: _Metric, point: Any) -> tuple[Labels, float, float]:
        resource = str(point[metric.dimension])
        labels = {NAME: str(metric), metric.role: self.place.resources.get(resource, resource), "instance": resource}
        labels |= {part: str(point[part]) for part in _PARTS if point.get(part)}
        values = [point[statistic] for statistic in _STATISTICS if point.get(statistic) is not None]
        return labels, point["timestamp"] / 1000, float(values[0]) if values else math.nan

    async def clock(self) -> float | None:
        return self._clock

    async def close(self) -> None:
        await self._api.close()


def connect(name: str, source: CloudMonitorSource, config: Config) -> CloudMonitor:
    return CloudMonitor(name, source)
