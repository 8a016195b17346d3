"""Changing a workload's replicas, a batch at a time."""

from collections.abc import Mapping

from rootcall.schema.config.declarations import Scale
from rootcall.schema.config.kubernetes import KubernetesSource
from rootcall.schema.config.probes import Parameter
from rootcall.schema.errors import InputError
from rootcall.servers.actions.drivers.base import Draft, Order, batches_for
from rootcall.servers.actions.drivers.cluster import Cluster, Raw, Workload
from rootcall.servers.actions.drivers.workload import ChangedError, WorkloadDriver, sync_cautions
from rootcall.servers.actions.record import Record


class ScaleDriver(WorkloadDriver):
    description = "Change the number of a Deployment's or StatefulSet's replicas. With no parameter, add one."

    def __init__(self, sources: Mapping[str, KubernetesSource], clusters: Mapping[str, Cluster], scale: Scale) -> None:
        super().__init__(sources, clusters)
        self._scale = scale
        most = scale.max_replicas
        self.parameters = {
            "replicas": Parameter(type="integer", minimum=scale.min_replicas, maximum=most),
            "add": Parameter(type="integer", minimum=-most, maximum=most),
        }

    async def _fill(self, draft: Draft, order: Order, cluster: Cluster, workload: Workload) -> None:
        if workload.kind == "DaemonSet":
            raise InputError(f"{workload} has one pod a node, and cannot be scaled.", "Restart it, or roll it back.")
        if len(order.values) > 1:
            raise InputError("Both replicas and add are given.", "Give one of them.")
        now: int = workload.spec["replicas"]
        wanted = int(str(order.values.get("replicas", now + int(str(order.values.get("add", 1))))))
        least, most, batch = self._scale.min_replicas, self._scale.max_replicas, self._scale.batch
        size = batch.size if batch else abs(wanted - now) or 1
        stride = size if wanted > now else -size
        ladder = [*(now + stride * step for step in range(batches_for(abs(wanted - now), size))), wanted]
        autoscaler = await cluster.autoscaler(workload)
        overruled = f"The HorizontalPodAutoscaler {autoscaler} would undo it. Change its bounds instead."
        draft.parameters = {"replicas": wanted}
        draft.steps.append(f"Scale {workload} from {now} to {wanted} replicas{f', {size} at a time' if batch else ''}.")
        draft.undo = f"Scale it back to {now}."
        draft.work["ladder"] = [*ladder]
        draft.batches, draft.batch_size = len(ladder) - 1, batch.size if batch else None
        draft.check("It is a change", wanted != now, f"It has {now} replicas.")
        draft.check("Within bounds", least <= wanted <= most, f"{wanted}; {least} to {most} are allowed.")
        draft.check("No autoscaler", not autoscaler, overruled if autoscaler else "None targets it.")
        if wanted < now:
            draft.cautions.append("It takes capacity away.")
        if now == 0:
            draft.cautions.append("Someone scaled it to 0, perhaps on purpose.")
        draft.cautions += sync_cautions(workload)

    async def _spec(self, record: Record, cluster: Cluster, workload: Workload) -> Raw:
        ladder, done = record.work["ladder"], record.plan.batches_done
        if workload.spec["replicas"] != ladder[done]:
            raise ChangedError(workload, f"it has {workload.spec['replicas']} replicas, not {ladder[done]}")
        return {"replicas": ladder[0 if record.undoing else done + 1]}
