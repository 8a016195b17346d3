"""Every source at once, as one caller may see it."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from typing import Generic, TypeVar

from rootcall.policy.call import Call
from rootcall.policy.spellings import Synonyms
from rootcall.schema.config.cmdb import FilesSource
from rootcall.schema.config.root import Config
from rootcall.schema.errors import BackendError, DeniedError, FileError, NotConfiguredError
from rootcall.schema.topology import Change
from rootcall.schema.window import Window
from rootcall.servers.cmdb.backends.base import CmdbBackend
from rootcall.servers.cmdb.graph import Graph, order
from rootcall.servers.cmdb.rows import ChangeLog, Inventory
from rootcall.servers.kit.backends import connect_all
from rootcall.servers.kit.recording import SOURCE_NAME, Recording
from rootcall.servers.kit.sources import Gathered, Sources

Value = TypeVar("Value")
Kept = TypeVar("Kept", bound=Inventory | ChangeLog)

# A change often takes hours to show, so the usual last hour would miss it.
CHANGE_LOOKBACK = timedelta(days=1)


@dataclass(frozen=True)
class Read(Generic[Value]):
    value: Value
    source: str
    gaps: Sequence[str]


class Catalog:
    def __init__(self, config: Config) -> None:
        settings = dict(config.cmdb.sources)
        recording = Recording.of(config)
        if recording and recording.files("cmdb"):
            settings[SOURCE_NAME] = FilesSource(type="files", path=recording.folder / "cmdb")
        self.sources: Sources[CmdbBackend] = Sources("cmdb", connect_all("cmdb", settings, config))
        # Back ends return the same inventory until it changes, so the graph is built once for each.
        self._graph_of = lru_cache(maxsize=4)(Graph.of)
        self._synonyms: Synonyms | None = None

    async def graph(self, call: Call, source: str | None, name: str | None = None) -> Read[Graph]:
        gathered = await self.sources.gather(source, lambda backend: backend.inventory(name))
        kept = _kept(gathered, "resources or dependencies", call)
        graph = await asyncio.to_thread(lambda: self._graph_of(tuple(kept.value)).within(call.scope))
        return Read(graph, kept.source, kept.gaps)

    async def changes(self, call: Call, source: str | None, window: Window) -> Read[tuple[list[Change], Graph]]:
        """Newest first, and possibly outside the window too; with the graph that resolved their names."""
        kept = _kept(await self.sources.gather(source, lambda backend: backend.changes(window)), "changes", call)
        graph, gaps = await self._names()
        changes = [change.but(entity=graph.resolve(change.entity)) for log in kept.value for change in log.changes]
        visible = [change for change in changes if call.scope.permits(change.entity)]
        visible.sort(key=lambda change: (-change.at.timestamp(), order(change.entity), change.summary))
        return Read((visible, graph.within(call.scope)), kept.source, [*kept.gaps, *_shown(gaps, call)])

    async def synonyms(self) -> Synonyms:
        """For deny lists. While the CMDB cannot be read, the last answer stands; with none, nothing is shown."""
        graph, gaps = await self._names()
        if not gaps:
            self._synonyms = graph.synonyms
        if self._synonyms is None:
            message = "The CMDB cannot be read, so the other names of the services that you may not see are unknown."
            raise DeniedError(message, "Ask the owner of Rootcall's policy to run rootcall doctor.")
        return self._synonyms

    async def _names(self) -> tuple[Graph, list[str]]:
        """The whole graph, whoever asks: an alias must not carry a change past the caller's scope."""
        try:
            gathered = await self.sources.gather(None, lambda backend: backend.inventory())
        except (BackendError, FileError) as error:
            return Graph([]), [f"Names were not matched to resources: {error.message} {error.hint}"]
        inventories = tuple(filter(None, gathered.results.values()))
        return await asyncio.to_thread(self._graph_of, inventories), gathered.failures


def _kept(gathered: Gathered[Kept | None], what: str, call: Call) -> Read[list[Kept]]:
    kept: dict[str, Kept] = {name: result for name, result in gathered.results.items() if result is not None}
    if not kept and gathered.failures:
        raise BackendError(" ".join(gathered.failures), "Run rootcall doctor.")
    if not kept:
        hint = "Add them under `cmdb` in rootcall.yaml, or to the recording's cmdb folder."
        raise NotConfiguredError(f"No cmdb source has {what}.", hint)
    gaps = _shown((f"Source {name}: {gap}" for name, result in kept.items() for gap in result.gaps), call)
    return Read(list(kept.values()), ",".join(kept), [*gathered.failures, *gaps])


def _shown(gaps: Iterable[str], call: Call) -> list[str]:
    """A gap may quote a row that is outside the caller's scope."""
    listed = list(gaps)
    hidden = listed and call.scope.restricted
    return ["Some entries could not be read; rootcall doctor names them."] if hidden else listed
