"""The incident service's own Prometheus metrics: counters of this worker, and gauges of the database that all share."""

import asyncio
import math
import time
from collections.abc import Iterable
from typing import get_args

from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection, exc
from starlette.responses import Response

from rootcall.policy.monitoring import OwnMetrics
from rootcall.policy.operation import Operation
from rootcall.schema.errors import DownError, SlowError
from rootcall.schema.report import Verdict
from rootcall.service.runtime import Runtime
from rootcall.service.store.deliveries import TOKENS, DeliveryState
from rootcall.service.store.model import State
from rootcall.service.store.progress import due_incidents
from rootcall.service.store.sql import execute

# From one scan of a small estate to past the default investigation.max_time and a model's.
_BUCKETS = (1, 2.5, 5, 10, 20, 30, 60, 90, 180, 300)
# Anybody may ask for /metrics, so the database is read at most this often.
FRESH_SECONDS = 5.0
# Under Prometheus's default scrape timeout, so that a hung database is reported as that.
WAIT_SECONDS = 5.0


class HostMetrics(OwnMetrics):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        registry, self._database = self.registry, runtime.database
        self._alerts = Counter("rootcall_alerts_received", "Alerts posted.", ["outcome"], registry=registry)
        self._calls = Counter("rootcall_server_calls", "Calls to servers.", ["server", "error"], registry=registry)
        self._investigations = Histogram(
            "rootcall_investigation_seconds", "Time to investigate.", ["verdict"], buckets=_BUCKETS, registry=registry
        )
        # A series that starts at 1 shows no increase, so those that alert rules watch start at 0.
        for outcome in ("accepted", "rejected"):
            self._alerts.labels(outcome)
        for verdict in (*get_args(Verdict), "failed"):
            self._investigations.labels(verdict)
        for server in runtime.mcp_client.servers:
            for error in ("", DownError.kind, SlowError.kind):
                self._calls.labels(server, error)
        self._stored: list[Metric] | None = None
        self._reading: asyncio.Task[list[Metric] | None] | None = None
        self._read_at = -math.inf
        registry.register(self)
        runtime.mcp_client.telemetry.watchers.append(self._count)

    async def scrape(self) -> Response:
        if self._reading is None or (self._reading.done() and time.monotonic() - self._read_at >= FRESH_SECONDS):
            self._reading, self._read_at = asyncio.create_task(self._read()), time.monotonic()
        reading = self._reading
        await asyncio.wait([reading], timeout=WAIT_SECONDS)
        self._stored = reading.result() if reading.done() else None
        return self.response()

    def collect(self) -> Iterable[Metric]:
        yield GaugeMetricFamily("rootcall_database_up", "Whether the database answers.", self._stored is not None)
        yield from self._stored or ()

    async def _read(self) -> list[Metric] | None:
        try:
            return await self._database.run(_gauges)
        except (DownError, exc.TimeoutError):  # the latter when every connection is stuck
            return None

    def _count(self, operation: Operation) -> None:
        facts = operation.facts
        if "server" in facts:
            self._calls.labels(facts["server"], operation.error or "").inc()
        elif operation.name == "investigation" and operation.error != "cancelled":
            self._investigations.labels(facts.get("verdict", "failed")).observe(operation.seconds)
        elif operation.name == "intake":
            accepted = int(facts.get("accepted", 0))
            self._alerts.labels("accepted").inc(accepted)
            self._alerts.labels("rejected").inc(int(facts["alerts"]) - accepted)


def _gauges(connection: Connection) -> list[Metric]:
    def by_state(name: str, meaning: str, states: Iterable[str], rows: str) -> Metric:
        counted = execute(connection, f"SELECT state, COUNT(*) AS n FROM {rows} GROUP BY state", tokens=TOKENS)
        counts = {row.state: row.n for row in counted}
        gauge = GaugeMetricFamily(name, meaning, labels=["state"])
        for state in states:
            gauge.add_metric([state], counts.get(state, 0))
        return gauge

    messages = "deliveries WHERE lane <> :tokens"
    firing = execute(connection, "SELECT COUNT(*) FROM alerts WHERE latest = 1 AND firing = 1").scalar_one()
    unsent = "SELECT MIN(created_at) FROM deliveries WHERE state IN ('waiting', 'sending')"
    oldest = execute(connection, unsent).scalar()
    return [
        GaugeMetricFamily("rootcall_alerts_firing", "Distinct alerts that have not resolved.", firing),
        by_state("rootcall_incidents", "Stored incidents.", get_args(State), "incidents"),
        GaugeMetricFamily("rootcall_incidents_due", "Incidents queued or at work.", len(due_incidents(connection))),
        by_state("rootcall_deliveries", "Stored notifications.", get_args(DeliveryState), messages),
        GaugeMetricFamily(
            "rootcall_delivery_wait_seconds",
            "Age of the oldest notification that has not been delivered.",
            max(0, time.time() - oldest) if oldest else 0,
        ),
    ]
