"""Finding the objects that a tool's arguments mean, across sources."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from rootcall.policy.call import Call
from rootcall.policy.tool import Answer
from rootcall.schema.errors import InputError, NotFoundError
from rootcall.schema.window import Window
from rootcall.servers.kit.sources import Data, Sources
from rootcall.servers.kubernetes.backends.base import Backend, Match
from rootcall.servers.kubernetes.cluster import owner_name
from rootcall.servers.kubernetes.fetch import EVERYTHING, namespaces_for, read, visible
from rootcall.servers.kubernetes.kinds import KINDS, Kind, kind_named
from rootcall.servers.kubernetes.objects import KubeObject
from rootcall.servers.kubernetes.pods import Pod


@dataclass(frozen=True)
class Found:
    items: list[tuple[str, KubeObject]]  # each with the name of its source
    sources: list[str]
    warnings: list[str]

    def label(self, source: str) -> str | None:
        return source if len(self.sources) > 1 else None

    def warned(self, warnings: Sequence[str]) -> Self:
        return replace(self, warnings=[*self.warnings, *warnings])

    def only(self, what: str) -> tuple[str, KubeObject]:
        places = sorted({f"{item.namespace} ({source})" for source, item in self.items})
        if not places:
            hint = " ".join(["Check the name and namespace with list_kubernetes_resources.", *self.warnings])
            raise NotFoundError(f"There is no {what}.", hint)
        if len(places) > 1:
            hint = f"Give the namespace or source: {', '.join(places[:10])}."
            raise InputError(f"More than one {what} exists.", hint)
        return self.items[0]

    def answer(
        self, summary: str, data: Data, total: int | None = None, limit: int | None = None, window: Window | None = None
    ) -> Answer[Data]:
        empty = total == 0 and not self.warnings
        return Answer(
            summary,
            data,
            ",".join(self.sources),
            status="empty" if empty else "partial" if self.warnings else "ok",
            window=window,
            warnings=["Nothing matches. Leave out a filter, or check the namespace."] if empty else self.warnings,
            total=total,
            page_size=limit,
        )


async def kind_called(sources: Sources[Backend], text: str, source: str | None) -> Kind:
    """Asks the clusters for their custom kinds, unless the text can only mean a built-in one."""
    with suppress(InputError):
        if "." not in text and (kind := kind_named(text)).name in KINDS:
            return kind
    gathered = await sources.gather(source, lambda backend: backend.installed())
    return kind_named(text, [kind for installed in gathered.results.values() for kind in installed.kinds])


async def find_objects(
    sources: Sources[Backend],
    call: Call,
    kinds: Sequence[str],
    namespace: str | None,
    source: str | None,
    match: Match = EVERYTHING,
    strict: bool = True,
) -> Found:
    call.scope.require(namespace=namespace)
    gathered = await sources.gather(
        source, lambda backend: read(backend, kinds, namespaces_for(backend, call.scope, namespace), match, strict)
    )
    readings = gathered.results
    items = [(name, item) for name, one in readings.items() for item in one.objects if visible(call.scope, item)]
    blind_spots = [warning for reading in readings.values() for warning in reading.blind_spots]
    return Found(items, list(readings), gathered.failures + blind_spots)


def pick_pod(found: Found, name: str) -> tuple[str, Pod]:
    """The pod of that name, or the least healthy pod of the workload of that name."""

    def wellness(pair: tuple[str, KubeObject]) -> tuple[bool, bool, int, str]:
        pod = Pod(pair[1])
        return not any(one.has_run for one in pod.containers), pod.ready or pod.finished, -pod.restarts, pod.name

    matching = sorted((pair for pair in found.items if name in (pair[1].name, owner_name(pair[1]))), key=wellness)
    source, item = replace(found, items=matching).only(f"pod or workload called {name}")
    return source, Pod(item)


def pick_container(pod: Pod, name: str | None) -> str:
    """The one named, or else one that has failed, or else the pod's main one."""
    names = [container.name for container in pod.containers]
    failed = next((container for container in pod.containers if container.last_end and not container.fine), pod.main)
    chosen = name or (failed.name if failed else "")
    if chosen not in names:
        raise NotFoundError(f"Pod/{pod.name} has no container called {chosen}.", f"Use one of: {', '.join(names)}.")
    return chosen
