"""Whose trouble can explain whose, from the CMDB or the traces."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.evidence import EvidenceCollector
from rootcall.host.mcp_client import McpClient
from rootcall.host.observations import observe
from rootcall.host.planner.plan import survey_topology
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.topology import Edge
from rootcall.service.background import cancel

# A service with this many neighbours links too much for a path through it to mean anything while it is quiet.
HUB_NEIGHBOURS = 4
# Dependencies change by the day.
FRESH_SECONDS = 300
RETRY_SECONDS = 30
# An alert is not kept waiting for a back end that may be part of the outage. Grafana gives up after 30 s.
WAIT_SECONDS = 8
_SITE = ("cluster", "environment")


class Topology:
    def __init__(self, resolver: EntityResolver, edges: Iterable[Edge] = ()) -> None:
        self._resolver = resolver
        calls: dict[Entity, set[Entity]] = defaultdict(set)
        neighbours: dict[Entity, set[Entity]] = defaultdict(set)
        for edge in edges:
            calls[edge.caller].add(edge.callee)
            neighbours[edge.caller].add(edge.callee)
            neighbours[edge.callee].add(edge.caller)
        # Where calls go both ways, as with a gateway, the side that calls more services is the dependent one.
        self._calls = {
            caller: {to for to in callees if caller not in calls.get(to, ()) or len(calls[to]) <= len(callees)}
            for caller, callees in calls.items()
        }
        self._hubs = {entity for entity, near in neighbours.items() if len(near) >= HUB_NEIGHBOURS}
        self._hubs |= {neighbour for neighbour in neighbours if neighbour.kind == "load_balancer"}
        self._below: dict[Entity, set[Entity]] = {}

    def named(self, entity: Entity) -> Entity:
        """With its alias resolved and its place filled in. What it says of its own place stands."""
        own = entity.model_dump(include={"namespace", *_SITE}, exclude_none=True)
        return self._resolver.resolve(entity).but(**own)

    def below(self, entity: Entity) -> set[Entity]:
        """What it calls, directly or through one service that is no hub, in its own cluster unless one is named."""
        if entity not in self._below:
            direct = self._calls.get(self._resolver.resolve(entity), set())
            further = (to for callee in direct - self._hubs for to in self._calls.get(callee, ()))
            self._below[entity] = {at_site_of(entity, other) for other in (*direct, *further)}
        return self._below[entity]


def at_site_of(model: Entity, entity: Entity) -> Entity:
    return entity.but(**{part: getattr(entity, part) or getattr(model, part) for part in _SITE})


class TopologyCache:
    """Keeps the last topology that could be read."""

    def __init__(self, mcp_client: McpClient, config: Config) -> None:
        self._mcp_client, self._config = mcp_client, config
        self.known = Topology(EntityResolver((), (), config.investigation.aliases))
        self._survey: asyncio.Task[None] | None = None
        self._stale_at = self._patient_until = 0.0

    async def topology(self) -> Topology:
        now = time.monotonic()
        if self._survey is None or (self._survey.done() and now >= self._stale_at):
            self._survey, self._patient_until = asyncio.create_task(self._read()), now + WAIT_SECONDS
        if not self._survey.done():
            await asyncio.wait([self._survey], timeout=max(self._patient_until - now, 0))
        return self.known

    async def close(self) -> None:
        if self._survey:
            await cancel(self._survey)

    async def _read(self) -> None:
        collector = EvidenceCollector.of(self._mcp_client, self._config)
        await survey_topology(collector, None)
        seen = observe(collector.results, None, self._config.investigation.aliases)
        failed = any(result.first.error and result.first.error.kind != "not_configured" for result in collector.results)
        if seen.edges or not failed:
            self.known = Topology(seen.resolver, seen.edges)
        self._stale_at = time.monotonic() + (RETRY_SECONDS if failed else FRESH_SECONDS)
