"""What restarting, scaling and rolling back share: a patch that applies once, and only to what was planned on."""

from collections.abc import Mapping

import tenacity

from rootcall.schema.config.kubernetes import KubernetesSource
from rootcall.schema.config.probes import Parameter
from rootcall.schema.entity import Entity
from rootcall.schema.errors import ConflictError, InputError
from rootcall.servers.actions.drivers.base import Announce, Draft, Fate, Order
from rootcall.servers.actions.drivers.cluster import Cluster, Raw, Workload
from rootcall.servers.actions.record import Record, digest_of

# Written in the same patch as the change, so the workload itself says whether a request arrived.
MARK = "rootcall/last-action"
# A controller that reports on a rollout changes the resourceVersion several times a second.
_CONFLICTS = 8
_SYNCED = {
    "argocd.argoproj.io/tracking-id": "Argo CD",
    "argocd.argoproj.io/instance": "Argo CD",
    "kustomize.toolkit.fluxcd.io/name": "Flux",
    "helm.toolkit.fluxcd.io/name": "Flux",
}


class ChangedError(ConflictError):
    def __init__(self, workload: Workload, what: str) -> None:
        super().__init__(f"{workload} is no longer as it was planned on: {what}.", "Look at it, and plan again.")


class WorkloadDriver:
    description: str
    parameters: Mapping[str, Parameter] = {}

    def __init__(self, sources: Mapping[str, KubernetesSource], clusters: Mapping[str, Cluster]) -> None:
        self._sources, self._clusters = sources, clusters

    async def _fill(self, draft: Draft, order: Order, cluster: Cluster, workload: Workload) -> None:
        """Adds the action's own steps, checks and work to the draft."""
        raise NotImplementedError

    async def _spec(self, record: Record, cluster: Cluster, workload: Workload) -> Raw:
        """The patch. Raises ChangedError if what it changes is no longer as the plan expects."""
        raise NotImplementedError

    async def draft(self, order: Order) -> Draft:
        if not order.service:
            raise InputError("This action needs a service.", "Give the workload's name as service.")
        name, source = order.source(self._sources)
        workload = await self._clusters[name].find(order.service, order.namespace, order.scope)
        cluster, environment = source.cluster or name, source.environment
        target = Entity(name=order.service, namespace=workload.namespace, cluster=cluster, environment=environment)
        draft = Draft(target, name)
        draft.work = {"kind": workload.kind, "path": workload.path, "uid": workload.metadata["uid"]}
        await self._fill(draft, order, self._clusters[name], workload)
        return draft

    async def dry_run(self, record: Record) -> str:
        await self._patch(record, None)
        return "The API server and its admission control accepted the patch."

    async def perform(self, record: Record, announce: Announce) -> None:
        await self._patch(record, announce)

    async def fate(self, record: Record) -> Fate:
        workload = await self._read(record)
        if workload.annotations.get(MARK) == record.mark:
            return "applied"
        # `kubectl rollout undo` takes the mark away with the change; the generation still shows that there was one.
        return "absent" if str(workload.metadata["generation"]) == record.pending else "unknown"

    async def _read(self, record: Record) -> Workload:
        workload = await self._clusters[record.plan.source].read(record.work["kind"], record.work["path"])
        if workload.metadata["uid"] != record.work["uid"]:
            raise ChangedError(workload, "it was deleted and made again")
        return workload

    @tenacity.retry(
        retry=tenacity.retry_if_exception(lambda error: type(error) is ConflictError),
        wait=tenacity.wait_random(0, 0.2),
        stop=tenacity.stop_after_attempt(_CONFLICTS),
        reraise=True,
    )
    async def _patch(self, record: Record, announce: Announce | None) -> None:
        cluster, workload = self._clusters[record.plan.source], await self._read(record)
        if workload.annotations.get(MARK) == record.mark:
            return
        spec = await self._spec(record, cluster, workload)
        if announce:
            await announce(str(workload.metadata["generation"]))
        await cluster.patch(workload, spec, {MARK: record.mark}, dry=announce is None)


def expect_template(workload: Workload, digest: str) -> None:
    if digest_of(workload.template) != digest:
        raise ChangedError(workload, "its pod template changed")
    if workload.spec.get("paused"):
        raise ChangedError(workload, "its rollout is paused")


def sync_cautions(workload: Workload) -> list[str]:
    keys = {*workload.metadata.get("labels", {}), *workload.annotations}
    owners = [item["kind"] for item in workload.metadata.get("ownerReferences", []) if item.get("controller")]
    managers = sorted({*(_SYNCED[key] for key in keys & _SYNCED.keys()), *owners})
    return [f"{manager} manages it, and may undo this change." for manager in managers]


def add_rollout(draft: Draft, workload: Workload) -> None:
    """Adds how the workload's own controller will replace the pods, which is the batching of a new template."""
    spec = workload.spec
    strategy = spec.get("strategy") or spec.get("updateStrategy") or {}
    kind, pace = strategy.get("type", "RollingUpdate"), strategy.get("rollingUpdate", {})
    described = ", ".join([kind, *(f"{key} {value}" for key, value in pace.items() if value or key != "partition")])
    stuck = "The rollout is paused." if spec.get("paused") else kind == "OnDelete" and "Its strategy is OnDelete."
    draft.steps.append(f"Its controller replaces the pods ({described}).")
    draft.check("A new template replaces the pods", not stuck, stuck or f"{described}.")
    if kind == "Recreate" or (workload.kind == "StatefulSet" and spec["replicas"] == 1):
        draft.cautions.append("Every pod stops before a new one starts, so the service will be down meanwhile.")
    if pace.get("partition"):
        draft.cautions.append(f"Pods numbered below {pace['partition']} will not be replaced.")
