"""Taking alerts and changes in. Whatever a receipt counts as accepted has been committed."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from pydantic import Field

from rootcall.host.mcp_client import McpClient
from rootcall.host.request import Request
from rootcall.host.specialists import CHANGE_LOOKBACK
from rootcall.policy.access import Access, Identity
from rootcall.policy.scope import Scope
from rootcall.schema.base import Model
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.errors import DeniedError, InputError, RootcallError
from rootcall.schema.report import Outcome
from rootcall.schema.topology import Change
from rootcall.schema.window import Window
from rootcall.service.alerts.briefing import request_about
from rootcall.service.alerts.ingest import Ingest
from rootcall.service.alerts.payloads import Source
from rootcall.service.alerts.queueing import Queue
from rootcall.service.alerts.reading import Notice, Reader
from rootcall.service.alerts.releases import notice_of
from rootcall.service.alerts.topology import TopologyCache
from rootcall.service.store.changes import posted_changes
from rootcall.service.store.database import Database
from rootcall.service.store.model import Incident
from rootcall.service.store.reports import save_report

logger = logging.getLogger(__name__)
Item = TypeVar("Item")

MAX_REASONS = 20
_EVERYTHING = Scope()


class Rejection(Model):
    index: int  # from 0
    message: str
    hint: str


class Receipt(Model):
    accepted: int
    rejected: int = 0
    reasons: list[Rejection] = Field(default_factory=list)  # of the first few
    incidents: list[str] = Field(default_factory=list)  # those that it opened or added to
    ignored: list[str] = Field(default_factory=list)  # the first few unknown fields


class Intake:
    def __init__(
        self,
        database: Database,
        mcp_client: McpClient,
        config: Config,
        wake: Callable[[str], None],
        defaults: Callable[[], Request] = lambda: Request(""),  # a recording gives its own time and window
    ) -> None:
        self._database, self._config, self._defaults = database, config, defaults
        self._reader, self._access = Reader(config), Access.of(config)
        self._topology, self._telemetry = TopologyCache(mcp_client, config), mcp_client.telemetry
        self._queue = Queue(database, lambda connection: Ingest(connection, config, self._topology.known), wake)

    async def accept(
        self, source: Source, items: Sequence[object], scope: Scope = _EVERYTHING, left_out: int = 0
    ) -> Receipt:
        """`items` are as the sender wrote them. Raises only if none can be taken."""
        with self._telemetry.operation("intake", alerts=len(items)) as operation:
            receipt = await self._accept(source, items, scope, left_out)
            operation.facts["accepted"] = receipt.accepted
        return receipt

    async def _accept(self, source: Source, items: Sequence[object], scope: Scope, left_out: int) -> Receipt:
        topology, now = await self._topology.topology(), datetime.now(UTC)

        def read(item: object) -> tuple[Notice, Collection[str]]:
            notice = self._reader.alert(item, source, now)
            entity = notice.alert.entity and topology.named(notice.alert.entity)
            _require(scope, entity)
            return replace(notice, alert=notice.alert.but(entity=entity)), notice.ignored

        notices, receipt = await asyncio.to_thread(self._each, items, read)
        by_fingerprint = defaultdict(list)
        for notice in notices:
            by_fingerprint[notice.alert.fingerprint].append(notice)
        touched = await self._queue.file(list(by_fingerprint.values()), left_out)
        return receipt.but(incidents=touched)

    async def accept_changes(
        self, items: Sequence[object], scope: Scope = _EVERYTHING, deployment: str | None = None
    ) -> Receipt:
        """`deployment` is the id of the one that a webhook announced them with. Those are always checked."""
        topology, now = await self._topology.topology(), datetime.now(UTC)

        def read(item: object) -> tuple[Change, Collection[str]]:
            change, ignored = self._reader.change(item, now)
            _require(scope, entity := topology.named(change.entity))
            return change.but(entity=entity), ignored

        changes, receipt = await asyncio.to_thread(self._each, items, read)
        # A pipeline may post its history, which is not what runs now.
        recent = self._defaults().now - CHANGE_LOOKBACK
        touched = await self._queue.alone(lambda ingest: ingest.add_changes(changes, deployment, recent))
        return receipt.but(incidents=touched)

    async def accept_failure(self, release: Change, outcome: Outcome) -> None:
        """Of a release that was checked here. The outcome becomes its incident's diagnosis."""
        await self._topology.topology()  # for grouping
        await self._database.run(save_report, outcome, owner=None)
        await self._queue.file([[notice_of(release, outcome.report, self._reader, datetime.now(UTC))]], 0)

    async def end_failures(self, incident_id: str, target: Entity) -> None:
        """Once an action was taken on a service, its symptoms say whether that helped."""
        await self._queue.alone(lambda ingest: ingest.end_failures(incident_id, target))

    async def changes_within(self, window: Window, user: str | None) -> list[Change]:
        """For `Request.posted_changes`."""
        scope = self._access.grant(Identity(user=user)).scope if user else _EVERYTHING
        found = await self._database.run(posted_changes, window.start, window.end)
        return [change for change in found if scope.permits(change.entity)]

    def defaults(self) -> Request:
        return replace(self._defaults(), posted_changes=self.changes_within)

    def request_for(self, incident: Incident) -> Request:
        return request_about(incident, self.defaults(), self._config)

    async def expire(self) -> None:
        """An alert that was silenced at its sender, or whose rule was deleted, never says that it is over."""
        await self._queue.alone(Ingest.expire)

    async def close(self) -> None:
        await self._topology.close()

    def _each(
        self, items: Sequence[object], read: Callable[[object], tuple[Item, Collection[str]]]
    ) -> tuple[list[Item], Receipt]:
        ignored: set[str] = set()
        good: list[Item] = []
        reasons: list[Rejection] = []
        refusal: type[DeniedError | InputError] = InputError  # of the whole request, as of its first item
        for index, item in enumerate(items):
            try:
                taken, unread = read(item)
                good.append(taken)
                ignored.update(unread)
            except RootcallError as error:
                if index == 0 and isinstance(error, DeniedError):
                    refusal = DeniedError
                if len(reasons) < MAX_REASONS:
                    reasons.append(Rejection(index=index, message=self._reader.message(error.message), hint=error.hint))
        rejected = len(items) - len(good)
        if reasons:
            message = f"{rejected} of {len(items)} item(s) refused. Item {reasons[0].index}: {reasons[0].message}"
            logger.warning("%s %s", message, reasons[0].hint)  # Alertmanager and Grafana do not show a reply
            if not good:
                raise refusal(message, reasons[0].hint)
        names = [self._reader.message(name) for name in sorted(ignored)[:MAX_REASONS]]
        return good, Receipt(accepted=len(good), rejected=rejected, reasons=reasons, ignored=names)


def _require(scope: Scope, entity: Entity | None) -> None:
    if not scope.permits(entity or Entity(name="")):
        raise DeniedError("It is about something outside your scope.", "Ask the owner of Rootcall's policy.")
