"""A rolling restart, as `kubectl rollout restart` does it."""

from datetime import UTC, datetime

from rootcall.servers.actions.drivers.base import Draft, Order
from rootcall.servers.actions.drivers.cluster import RESTARTED_AT, Cluster, Raw, Workload
from rootcall.servers.actions.drivers.workload import WorkloadDriver, add_rollout, expect_template
from rootcall.servers.actions.record import Record, digest_of


class RestartDriver(WorkloadDriver):
    description = "Replace a workload's pods, at the pace of its own rollout strategy."

    async def _fill(self, draft: Draft, order: Order, cluster: Cluster, workload: Workload) -> None:
        draft.steps.append(f"Restart {workload}.")
        draft.work["from"] = digest_of(workload.template)
        if workload.spec.get("replicas") == 0:
            draft.check("It has pods", False, "It is scaled to 0.")
        if workload.kind == "StatefulSet":
            draft.cautions.append("Its pods may hold state, such as a database's.")
        add_rollout(draft, workload)

    async def _spec(self, record: Record, cluster: Cluster, workload: Workload) -> Raw:
        expect_template(workload, record.work["from"])
        return {"template": {"metadata": {"annotations": {RESTARTED_AT: datetime.now(UTC).isoformat()}}}}
