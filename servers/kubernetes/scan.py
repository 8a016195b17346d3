"""`scan_kubernetes` for one source: read, diagnose, rank and report."""

import asyncio
from collections.abc import Iterator
from dataclasses import replace

from rootcall.packs.library import Library
from rootcall.policy.call import DEFAULT_WINDOW, Call
from rootcall.policy.scope import Names, Scope
from rootcall.policy.tool import Answer
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Checked, Coverage, Finding, Scan
from rootcall.schema.topology import Edge
from rootcall.schema.window import Window
from rootcall.servers.kit.sources import fitted, status_of
from rootcall.servers.kubernetes.backends.base import Backend
from rootcall.servers.kubernetes.cluster import Cluster
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.diagnosis import faults_in, health
from rootcall.servers.kubernetes.faults import CONSEQUENCE, STANDING, Fault
from rootcall.servers.kubernetes.fetch import EVERY_CUSTOM_KIND, Reading, namespaces_for, read, read_logs, visible
from rootcall.servers.kubernetes.kinds import CONTROLLERS, SCANNED, SYSTEM_NAMESPACE
from rootcall.servers.kubernetes.objects import KubeObject, latest
from rootcall.servers.kubernetes.podlogs import LogRef
from rootcall.servers.kubernetes.pods import Pod
from rootcall.servers.kubernetes.ranking import rank
from rootcall.servers.kubernetes.rollouts import changes_in
from rootcall.servers.kubernetes.rules.refusals import is_datastore
from rootcall.servers.kubernetes.topology import Wiring
from rootcall.servers.kubernetes.unread import unread_kinds
from rootcall.servers.kubernetes.views import shortened

# Each log is a request to a kubelet, which may be the very thing that is struggling.
MAX_LOGS = 80
LOG_TAIL = 300
LOG_SECONDS = 10
PODS_PER_WORKLOAD = 3
# Past these, more of the same only costs the reader pages.
MAX_FINDINGS = 100
MAX_WEAK_FINDINGS = 10
MAX_ITEMS = 1000
MAX_NODES = 10
_SYSTEM_KINDS = ("Pod", "Deployment", "DaemonSet", "Service")
_SYSTEM_CAUSES = (
    "cluster_dns_down", "service_proxy_down", "node_network_not_ready",
    "scheduler_down", "controller_manager_down", "api_server_down", "etcd_down",
)  # fmt: skip


async def _read_cluster(call: Call, backend: Backend, namespace: str | None) -> Reading:
    namespaces = namespaces_for(backend, call.scope, namespace)
    reading = await read(backend, [*SCANNED, EVERY_CUSTOM_KIND], namespaces)
    # The control plane and cluster DNS matter to every namespace. A reader who may not see them loses little.
    is_readable = not backend.namespaces or SYSTEM_NAMESPACE in backend.namespaces
    if is_readable and call.scope.namespaces.permits(SYSTEM_NAMESPACE):
        already = None in namespaces or SYSTEM_NAMESPACE in namespaces
        system = await read(backend, ("Lease", *(() if already else _SYSTEM_KINDS)), [SYSTEM_NAMESPACE], strict=False)
        reading.objects += system.objects
        reading.failures |= {f"{kind} in {SYSTEM_NAMESPACE}": error for kind, error in system.failures.items()}
    reading.objects = [item for item in reading.objects if _informs(call.scope, item)]
    return reading


def _informs(scope: Scope, item: KubeObject) -> bool:
    """Leaves out workloads outside the scope. Their Services stay, or every address of one would seem wrong."""
    if item.kind in (*CONTROLLERS, "ControllerRevision", "Pod"):
        return visible(scope, item)
    if item.is_custom and item.namespace and not Names(deny=scope.services.deny).permits(item.name):
        return False
    return not item.namespace or scope.namespaces.permits(item.namespace)


def _logs_wanted(context: Context, service: str | None) -> list[LogRef]:
    """The service asked about first, then one failing pod of each workload, then datastores and the rest."""
    ranked = []
    for workload in context.cluster.workloads.values():
        unwell = [pod for pod in workload.pods if pod.node and health(context, workload, pod) != "well"]
        well = [pod for pod in workload.active if pod.ready and workload.namespace != SYSTEM_NAMESPACE]
        store, unchanged = is_datastore(workload), not context.fresh(workload.changed)
        pods = list(dict.fromkeys(unwell + well))[: PODS_PER_WORKLOAD if store or len(unwell) > 1 else 1]
        for order, pod in enumerate(pods):
            urgency = 0 if workload.name == service else 1 if unwell and not order else 2 if store else 3 + order
            ranked += [(urgency, unchanged, ref) for ref in _logs_of(context, pod, pod in unwell)]
    return [ref for *_, ref in sorted(ranked, key=lambda entry: entry[:2])][:MAX_LOGS]


def _logs_of(context: Context, pod: Pod, unwell: bool) -> Iterator[LogRef]:
    for container in pod.containers:
        restarted = unwell and container.restarts > 0
        wanted = container is pod.main or restarted or container in pod.troubled(context.now)
        if wanted and container.has_run:
            for previous in (False, True) if restarted else (False,):
                yield LogRef(pod.object.namespace, pod.name, container.name, previous)


async def observe(
    call: Call, backend: Backend, asked: Window | None, service: str | None, namespace: str | None, packs: Library
) -> tuple[list[KubeObject], Context, list[str]]:
    """The objects that a scan reads, the context that they make with the pods' logs, and the blind spots."""
    reading = await _read_cluster(call, backend, namespace)

    def indexed() -> Context:
        cluster, recorded = Cluster(reading.objects), backend.window.end if backend.window else None
        now = call.now if backend.live else latest(cluster.newest, recorded) or call.now
        return Context(cluster, Wiring(cluster), {}, asked or Window(start=now - DEFAULT_WINDOW, end=now), now, packs)

    context = await asyncio.to_thread(indexed)
    logs, unread = await read_logs(backend, _logs_wanted(context, service), LOG_TAIL, LOG_SECONDS)
    return reading.objects, replace(context, logs=logs), reading.blind_spots + unread


async def scan(
    call: Call, backend: Backend, asked: Window | None, service: str | None, namespace: str | None, packs: Library
) -> Answer[Scan]:
    _, context, blind_spots = await observe(call, backend, asked, service, namespace, packs)
    report = _Report(call, backend, context, service, namespace)
    return await asyncio.to_thread(report.answer, asked is not None, blind_spots)


class _Report:
    def __init__(
        self, call: Call, backend: Backend, context: Context, service: str | None, namespace: str | None
    ) -> None:
        self._redact, self._scope, self._causes = call.redact, call.scope, context.packs.packs["kubernetes"].causes
        self._backend, self._context, self._service, self._namespace = backend, context, service, namespace
        self._workloads = [one for one in context.cluster.workloads.values() if self._asked_about(one.entity)]

    def _asked_about(self, entity: Entity) -> bool:
        return self._service in (None, entity.name) and self._namespace in (None, entity.namespace)

    def _concerns(self, fault: Fault) -> bool:
        if any(map(self._asked_about, (fault.blame, *fault.victims))) or fault.cause in _SYSTEM_CAUSES:
            return True
        if self._service is None:
            return fault.blame.kind != "service" and not fault.victims
        wiring = self._context.wiring
        called = (callee.entity for workload in self._workloads for callee in wiring.dependencies(workload))
        return fault.blame in called

    def _in_scope(self, fault: Fault) -> list[Fault]:
        """A caller who may not see nodes is still told what a node's fault does to their workloads."""
        if self._scope.permits(fault.blame):
            return [fault]
        victims = filter(self._scope.permits, fault.victims) if fault.blame.kind != "service" else ()
        return [replace(fault, blame=victim, pods=()) for victim in victims]

    def _placed(self, entity: Entity) -> Entity:
        place = self._backend.place
        return entity if entity.kind == "external" else entity.but(cluster=place.cluster, environment=place.environment)

    def _finding(self, fault: Fault) -> Finding:
        workload = self._context.cluster.workload_called(fault.blame)
        cause = self._causes.get(fault.cause)
        return Finding(
            entity=self._placed(fault.blame),
            kind="object_fault",
            summary=shortened(self._redact(fault.summary), 500),
            strength=fault.strength,
            onset=fault.onset,
            subject=shortened(self._redact(fault.subject), 200),
            quote=shortened(self._redact(fault.quote.strip()), 600) if fault.quote else None,
            peer=self._placed(fault.peer) if fault.peer and self._scope.permits(fault.peer) else None,
            instances=sorted(pod.name for pod in fault.pods)[:10],
            instances_total=len(workload.active) if workload else None,
            nodes=sorted({pod.node for pod in fault.pods if pod.node})[:MAX_NODES],
            cause=fault.cause,
            mechanism=cause.mechanism(f"kubernetes/causes/{fault.cause}") if cause else None,
            fix=shortened(self._redact(fault.fix), 250) if fault.fix else None,
        )

    def _edges(self) -> Iterator[Edge]:
        for caller, callee in self._context.wiring.calls():
            if self._asked_about(caller) or self._asked_about(callee):
                yield Edge(caller=self._placed(caller), callee=self._placed(callee))

    def _normal(self, faults: list[Fault]) -> list[Checked]:
        unwell = {fault.blame for fault in faults if fault.strength >= CONSEQUENCE}
        return [
            Checked(
                entity=self._placed(workload.entity),
                aspects=["workload"],
                nodes=sorted({pod.node for pod in workload.active})[:MAX_NODES],
            )
            for workload in self._workloads
            if workload.entity not in unwell and workload.is_up
        ]

    def answer(self, windowed: bool, blind_spots: list[str]) -> Answer[Scan]:
        context, name = self._context, self._backend.name
        ranked = filter(self._concerns, rank(context, faults_in(context), windowed))
        faults = [shown for fault in ranked for shown in self._in_scope(fault)]
        real = sum(fault.strength >= CONSEQUENCE for fault in faults)
        changes = [change for workload in self._workloads for change in changes_in(context, workload)]
        changes.sort(key=lambda change: change.at, reverse=True)
        edges, normal = list(self._edges()), self._normal(faults)
        data = Scan(
            findings=[fitted(self._finding(fault)) for fault in faults[: min(real + MAX_WEAK_FINDINGS, MAX_FINDINGS)]],
            changes=[change.but(entity=self._placed(change.entity)) for change in changes[:MAX_FINDINGS]],
            coverage=[Coverage(source=name, snapshot=True, newest_sample=context.now)],
            edges=edges[:MAX_ITEMS],
            normal=normal[:MAX_ITEMS],
        )
        warnings = [*blind_spots, *unread_kinds(context, self._backend.live)]
        if real > MAX_FINDINGS or max(len(edges), len(normal)) > MAX_ITEMS:
            warnings.append("The longest lists were cut. Name a namespace or a service to see the rest.")
        if not self._backend.live and self._workloads and not context.cluster.pods:
            warnings.append("Blind spot: the recording holds no Pod. Add pods and events to the dump.")
        if not self._workloads:
            warnings.append("No workload matches. Check the namespace and service with list_kubernetes_resources.")
        serious = [fault for fault in faults if fault.strength >= STANDING]
        summary = f"{len(serious)} fault(s) among {len(self._workloads)} workload(s) in {name}."
        return Answer(
            summary=f"{summary} {data.findings[0].summary}" if serious else summary,
            data=data,
            source=name,
            status=status_of(self._workloads or faults, any("Blind" in warning for warning in warnings)),
            window=context.window,
            warnings=warnings,
        )
