"""The Kubernetes server's tools."""

import asyncio
import re
from dataclasses import asdict
from functools import partial
from typing import Annotated

from pydantic import Field

from rootcall.packs.library import Library
from rootcall.packs.loading import load_packs
from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError
from rootcall.schema.finding import Scan
from rootcall.servers.kit.checks import check_each
from rootcall.servers.kit.recording import Recording
from rootcall.servers.kit.sources import Sources, close_all, merge_scans
from rootcall.servers.kit.toolset import End, Start, Toolset
from rootcall.servers.kubernetes import helm, views
from rootcall.servers.kubernetes.backends.base import Backend, Match
from rootcall.servers.kubernetes.backends.live import LiveCluster
from rootcall.servers.kubernetes.backends.recording import FOLDER, RecordedCluster
from rootcall.servers.kubernetes.cluster import Cluster, owner_name
from rootcall.servers.kubernetes.doctor import examine
from rootcall.servers.kubernetes.lookup import find_objects, kind_called, pick_container, pick_pod
from rootcall.servers.kubernetes.objects import Event
from rootcall.servers.kubernetes.podlogs import LogRef
from rootcall.servers.kubernetes.record import record
from rootcall.servers.kubernetes.rollouts import history
from rootcall.servers.kubernetes.scan import scan

Limit = Annotated[int, Field(ge=1, le=1000)]
# More than a kubelet keeps in one log file, which it rotates at 10 MiB.
SEARCHED_LINES = 200_000
MAX_ROWS = 10_000
_LABEL = re.compile(r"\s*([\w./-]+)\s*==?\s*([\w.-]*)\s*", re.ASCII)


def _labels(selector: str | None) -> dict[str, str]:
    matches = [_LABEL.fullmatch(part) for part in selector.split(",")] if selector else []
    if not all(matches):
        raise InputError("The selector is not a list of labels.", "Write it like app=cart,tier=web.")
    return {match[1]: match[2] for match in matches if match}


class KubernetesTools:
    def __init__(self, sources: Sources[Backend], packs: Library) -> None:
        self._sources, self._packs = sources, packs
        self._find = partial(find_objects, sources)

    async def scan_kubernetes(
        self,
        call: Call,
        start: Start = None,
        end: End = None,
        service: str | None = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Scan]:
        """Explain why workloads are broken: ranked causes with the field to change, plus rollouts and dependencies."""
        call.scope.require(service, namespace)

        async def ask(backend: Backend) -> Answer[Scan]:
            window = call.window(start, end, backend.window) if start or end else backend.window
            return await scan(call, backend, window, service, namespace, self._packs)

        return merge_scans(await self._sources.gather(source, ask), call.scope)

    async def list_kubernetes_resources(
        self,
        call: Call,
        kind: str,
        namespace: str | None = None,
        selector: Annotated[str | None, Field(description="app=cart,tier=web")] = None,
        limit: Limit = 100,
        source: str | None = None,
    ) -> Answer[views.Resources]:
        """List objects of one kind (pods, deploy, svc, nodes…), one line each, unhealthy first."""
        wanted = await kind_called(self._sources, kind, source)
        found = await self._find(call, [wanted.name], namespace, source, Match(labels=_labels(selector)))
        rows = [views.row_of(item, found.label(name)) for name, item in found.items]
        rows.sort(key=lambda row: (row.healthy, row.namespace or "", row.name))
        summary = f"{len(rows)} {wanted.plural}, {sum(not row.healthy for row in rows)} unhealthy."
        return found.answer(summary, views.Resources(kind=wanted.name, resources=rows[:MAX_ROWS]), len(rows), limit)

    async def describe_kubernetes_resource(
        self, call: Call, kind: str, name: str, namespace: str | None = None, source: str | None = None
    ) -> Answer[views.Description]:
        """One object's spec, status and events. Secrets show key names only."""
        wanted = await kind_called(self._sources, kind, source)
        found = await self._find(call, [wanted.name], namespace, source, Match(name=name))
        source, item = found.only(f"{wanted.name}/{name}")
        related = await self._find(call, ["Event"], item.namespace or None, source, Match(about=name), strict=False)
        events = Cluster(event for _, event in related.items).events(item)
        data = views.Description(
            resource=views.row_of(item),
            fields=views.parts_of(item, call.redact),
            events=[views.event_row(event, call.redact) for event in events],
        )
        summary = f"{item}: {data.resource.status or 'found'}; {len(events)} event(s)."
        return found.warned(related.warnings).answer(summary, data)

    async def list_kubernetes_events(
        self,
        call: Call,
        namespace: str | None = None,
        name: Annotated[str | None, Field(description="An object or workload")] = None,
        start: str | None = None,
        end: End = None,
        limit: Limit = 50,
        source: str | None = None,
    ) -> Answer[views.Events]:
        """Events, warnings first, then newest first."""
        window = call.window(start, end) if start or end else None
        found = await self._find(call, ["Event"], namespace, source)
        events = [
            (origin, event)
            for origin, item in found.items
            if name in (None, (event := Event.of(item)).about[2], owner_name(item)) and event.overlaps(window)
        ]
        events.sort(key=lambda pair: (not pair[1].warning, -pair[1].last.timestamp() if pair[1].last else 0))
        rows = [views.event_row(event, call.redact, found.label(origin)) for origin, event in events[:MAX_ROWS]]
        summary = f"{len(events)} event(s), {sum(event.warning for _, event in events)} of them warnings."
        return found.answer(summary, views.Events(events=rows), len(events), limit, window)

    async def get_pod_logs(
        self,
        call: Call,
        pod: Annotated[str, Field(description="A pod, or a workload for its worst pod")],
        namespace: str | None = None,
        container: str | None = None,
        text: str | None = None,
        previous: bool = False,
        start: str | None = None,
        end: End = None,
        limit: Limit = 100,
        source: str | None = None,
    ) -> Answer[views.PodLog]:
        """A container's newest lines that contain `text`; errors are kept first. `previous`: the run that crashed."""
        window = call.window(start, end) if start or end else None
        found = await self._find(call, ["Pod"], namespace, source, Match(name=pod))
        found = found if found.items else await self._find(call, ["Pod"], namespace, source)
        source, chosen = pick_pod(found, pod)
        ref = LogRef(chosen.object.namespace, chosen.name, pick_container(chosen, container), previous)
        log = await self._sources.by_name[source].log(ref, SEARCHED_LINES, window.start if window else None)
        lines, total = await asyncio.to_thread(views.log_lines, log, text, window, limit, call.redact)
        if log.count(b"\n") >= SEARCHED_LINES:
            found = found.warned([f"Only the last {SEARCHED_LINES:,} lines were searched. Give a later start."])
        data = views.PodLog(**asdict(ref), lines=lines)
        summary = f"{len(lines)} of {total} matching record(s) from {ref.pod}/{ref.container}."
        if total > len(lines):
            summary += " For the rest, narrow `text` or `end`, or raise `limit`."
        return found.answer(summary, data, total, window=window)

    async def get_rollout_history(
        self, call: Call, name: str, namespace: str | None = None, source: str | None = None
    ) -> Answer[views.History]:
        """A Deployment's, StatefulSet's or DaemonSet's revisions, newest first, with what each one changed."""
        call.scope.require(service=name)
        found = await self._find(call, ["Deployment", "StatefulSet", "DaemonSet"], namespace, source, Match(name=name))
        source, item = found.only(f"workload called {name}")
        kinds = ["ReplicaSet" if item.kind == "Deployment" else "ControllerRevision", "Pod", "Event"]
        related = await self._find(call, kinds, item.namespace, source)
        cluster = Cluster([item, *(item for _, item in related.items)])
        workload = cluster.workloads[item.namespace, name]
        revisions = [views.trimmed(revision, call.redact) for revision in history(cluster, workload)]
        data = views.History(namespace=item.namespace, service=name, revisions=revisions)
        return related.answer(f"{item} has {len(revisions)} revision(s).", data, len(revisions))

    async def list_helm_releases(
        self, call: Call, namespace: str | None = None, name: str | None = None, source: str | None = None
    ) -> Answer[views.Releases]:
        """Helm releases at their latest revision; with `name`, that release's history. Values are never shown."""
        labels = helm.RELEASE_LABELS | _labels(f"name={name}" if name else None)
        found = await self._find(call, ["Secret", "ConfigMap"], namespace, source, Match(labels=labels))
        releases = [views.release_of(item, found.label(origin)) for origin, item in found.items]
        releases.sort(key=lambda release: release.revision)
        if name is None:
            releases = list({(one.source, one.namespace, one.name): one for one in releases}.values())
        releases.sort(key=lambda release: (release.namespace, release.name, -release.revision))
        summary = f"{len(releases)} {f'revision(s) of {name}' if name else 'release(s)'}."
        return found.answer(summary, views.Releases(releases=releases), len(releases))


def build(config: Config) -> Toolset:
    live = [LiveCluster(name, source) for name, source in config.kubernetes.sources.items()]
    backends: list[Backend] = [*live]
    if (recording := Recording.of(config)) and ((recording.folder / FOLDER).is_dir() or recording.files(FOLDER)):
        backends.append(RecordedCluster(recording))
    sources, packs = Sources("kubernetes", {backend.name: backend for backend in backends}), load_packs(config)
    tools = KubernetesTools(sources, packs)

    return Toolset(
        name="kubernetes",
        instructions="For a broken workload, call scan_kubernetes first; the other Kubernetes tools show its evidence.",
        tools=[
            Tool(tools.scan_kubernetes),
            Tool(tools.list_kubernetes_resources),
            Tool(tools.describe_kubernetes_resource),
            Tool(tools.list_kubernetes_events),
            Tool(tools.get_pod_logs),
            Tool(tools.get_rollout_history),
            Tool(tools.list_helm_releases),
        ],
        doctor=partial(check_each, sources, examine),
        record=partial(record, backends, packs),
        close=partial(close_all, live),
    )
