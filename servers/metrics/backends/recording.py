"""A recording's metrics/ folder and alerts.json."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property

from pydantic import BaseModel, ConfigDict, Field

from rootcall.files.structured import read_model
from rootcall.files.text import start_of
from rootcall.schema.errors import FileError
from rootcall.schema.settings import Source
from rootcall.schema.window import Window, moment_at
from rootcall.servers.kit.backends import Once
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.recording import SOURCE_NAME, Recording
from rootcall.servers.metrics.backends.base import Alert, Extent, Target
from rootcall.servers.metrics.backends.exports import read_samples
from rootcall.servers.metrics.backends.local_promql import LocalPromql
from rootcall.servers.metrics.backends.openmetrics import read_help
from rootcall.servers.metrics.series import NAME, Labels, Samples, Selector

# What is held at once, about 700 MB; and what is kept of large files, for comparing with the same time last week.
MAX_SAMPLES, _HISTORY = 20_000_000, timedelta(days=8)


class _WebhookAlert(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    labels: dict[str, str]
    annotations: dict[str, str] = {}
    starts_at: datetime | None = Field(None, alias="startsAt")
    ends_at: datetime | None = Field(None, alias="endsAt")
    status: str = "firing"
    link: str = Field("", alias="generatorURL")


class _Webhook(BaseModel):
    model_config = ConfigDict(defer_build=True)

    alerts: list[_WebhookAlert]


@dataclass(frozen=True)
class _Contents:
    by_metric: dict[str, list[Samples]]
    alerts: list[Alert]
    extent: Extent


class RecordedMetrics(LocalPromql):
    name = SOURCE_NAME
    max_series = 10_000_000  # reading a file harms no back end

    def __init__(self, recording: Recording) -> None:
        self.place = Source()
        self._recording = recording
        self._contents = Once(self._load)

    def _load(self) -> _Contents:
        skipped = self._recording.skipped("metrics", MAX_SAMPLES, _HISTORY)
        every = read_samples(self._recording.files("metrics"), self._recording.zone, skipped)
        by_metric = group_by(every, lambda samples: samples.labels[NAME])
        alerts = self._read_alerts()
        times = [float(samples.times[edge]) for samples in every for edge in (0, -1)]
        times = times or [alert.since.timestamp() for alert in alerts if alert.since]
        data = Window(start=moment_at(min(times)), end=moment_at(max(times))) if times else None
        incident = self._recording.scan_window(data) if data else self._recording.case.window
        return _Contents(by_metric, alerts, Extent(data, incident, skipped.warnings()))

    def _read_alerts(self) -> list[Alert]:
        path = self._recording.file("alerts.json")
        return [
            Alert(
                name=webhook_alert.labels.get("alertname", "alert"),
                labels=webhook_alert.labels,
                summary=webhook_alert.annotations.get("summary") or webhook_alert.annotations.get("description", ""),
                since=self._moment(webhook_alert.starts_at),
                until=self._moment(webhook_alert.ends_at) if webhook_alert.status == "resolved" else None,
                link=webhook_alert.link or None,
            )
            for webhook_alert in (read_model(path, _Webhook).alerts if path else [])
        ]

    def _moment(self, time: datetime | None) -> datetime | None:
        if time is None or not 1970 <= time.year < 9000:  # Alertmanager writes "never" as the year 1
            return None
        return (time if time.tzinfo else time.replace(tzinfo=self._recording.zone)).astimezone(UTC)

    async def extent(self) -> Extent:
        return (await self._contents.get()).extent

    async def _matching(self, selector: Selector, window: Window) -> list[Samples]:
        others = Selector(selector.label_matchers)
        start, end = window.start.timestamp(), window.end.timestamp()
        by_metric = (await self._contents.get()).by_metric
        return [
            samples
            for metric in selector.among([selector.metric] if selector.metric else by_metric)
            for samples in by_metric.get(metric, ())
            if samples.times[0] <= end and samples.times[-1] >= start and others.matches(samples.labels)
        ]

    async def series(self, selector: Selector, window: Window) -> Sequence[Labels]:
        return [samples.labels for samples in await self._matching(selector, window)]

    async def samples(self, selector: Selector, window: Window) -> list[Samples]:
        return [samples.within(window) for samples in await self._matching(selector, window)]

    async def alerts(self, window: Window) -> list[Alert]:
        return [alert for alert in (await self._contents.get()).alerts if alert.fired_in(window)]

    async def help_texts(self) -> Mapping[str, str]:
        return await asyncio.to_thread(lambda: self._help_texts)

    @cached_property
    def _help_texts(self) -> dict[str, str]:
        """Read apart from the samples, since no scan needs them."""
        texts: dict[str, str] = {}
        for path in self._recording.files("metrics"):
            with suppress(FileError):  # reading the samples names it
                texts |= read_help(path) if "# HELP " in (start_of(path) or "") else {}
        return texts

    async def targets(self) -> list[Target]:
        """As the last sample of `up` has them."""
        scraped = (await self._contents.get()).by_metric.get("up", [])
        return [Target(samples.labels, "up" if samples.values[-1] else "down") for samples in scraped]

    async def close(self) -> None:
        self._contents.value = None
