"""Nodes, the control plane, and the add-ons that every pod relies on."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import (
    ESTABLISHED,
    NOISE,
    PROBABLE,
    SHARED,
    STANDING,
    SYMPTOM,
    Fault,
    fault_of,
    node_entity,
)
from rootcall.servers.kubernetes.kinds import SYSTEM_NAMESPACE
from rootcall.servers.kubernetes.objects import KubeObject
from rootcall.servers.kubernetes.pods import Pod

# A new node is NotReady for a minute or two while its network plugin starts.
JOINING = timedelta(minutes=5)
# A leader that has not renewed its lease for this long has lost it.
LEASE_DURATION = timedelta(seconds=15)
# To call it down on that evidence alone, leave room for a dump that took a while to write.
LEASE_STALE = timedelta(minutes=2)

_PRESSURES = {
    "MemoryPressure": "node_memory_pressure",
    "DiskPressure": "node_disk_pressure",
    "PIDPressure": "node_pid_pressure",
    "NetworkUnavailable": "node_network_not_ready.routes",
    "KernelDeadlock": "node_kernel_deadlock",
    "ReadonlyFilesystem": "node_filesystem_read_only",
}
_COMPONENTS = {
    "kube-scheduler": "scheduler_down",
    "kube-controller-manager": "controller_manager_down",
    "kube-apiserver": "api_server_down",
    "etcd": "etcd_down",
}
_NETWORK_AGENTS = ("calico-node", "cilium", "flannel", "aws-node", "weave-net", "kube-router", "canal")


def is_control_plane(node: KubeObject) -> bool:
    labels, roles = node.labels, ("control-plane", "master")
    return labels.get("kubernetes.io/role") in roles or any(f"node-role.kubernetes.io/{r}" in labels for r in roles)


def node_fault(node: KubeObject) -> Fault | None:
    condition = node.condition("Ready")
    status, message = condition.text("status"), condition.text("message").lower()
    if status == "Unknown":
        key = "kubelet_down"
    elif status == "False" and ("network" in message or "cni" in message):
        key = "node_network_not_ready"
    elif status == "False" and ("runtime" in message or "pleg" in message):
        key = "container_runtime_down"
    elif pressure := next((name for name in _PRESSURES if node.has(name)), None):
        condition, key = node.condition(pressure), _PRESSURES[pressure]
    elif status == "False":
        key = "node_not_ready"
    else:
        return None
    subject = f"{node} status.conditions[{condition.text('type')}]"
    quote, onset = condition.text("message") or None, condition.time("lastTransitionTime")
    return fault_of(key, node_entity(node.name), subject, quote, SHARED, onset, node=node)


def on_broken_node(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    node = context.cluster.get("Node", "", pod.node)
    fault = node_fault(node) if node else None
    if node is None or fault is None:
        return None
    # Pressure evicts pods and keeps new ones out; it does not explain why one that runs is failing.
    down = not node.has("Ready") or fault.cause == "node_network_not_ready"
    if not down and pod.state not in ("Evicted", "ContainerCreating"):
        return None
    return replace(fault, strength=_alone(context, node, fault)) if workload.is_per_node else fault


def _alone(context: Context, node: KubeObject, fault: Fault) -> float:
    """How much a broken node matters when no workload is seen to suffer from it."""
    retiring = node.flag("spec.unschedulable") or any("ToBeDeleted" in t.text("key") for t in node.each("spec.taints"))
    if context.age(node) < JOINING or (retiring and not is_control_plane(node)) or not context.fresh(fault.onset):
        return NOISE
    return PROBABLE if not node.has("Ready") else STANDING


def broken_nodes(context: Context) -> Iterator[Fault]:
    workloads = context.cluster.workloads.values()
    hosting = {pod.node for workload in workloads if not workload.is_per_node for pod in workload.active}
    for node in context.cluster.all("Node"):
        if fault := node_fault(node):
            # The pods of a node that has gone silent can still read Running.
            down = node.name in hosting and not node.has("Ready")
            yield fault if down else replace(fault, strength=_alone(context, node, fault))


def control_plane_fault(context: Context, component: str, evidence: str) -> Fault:
    """Blames the node that runs the component, or the cluster where the provider hides that node."""
    cluster = context.cluster
    lease = cluster.get("Lease", SYSTEM_NAMESPACE, component)
    holder = lease.text("spec.holderIdentity").partition("_")[0] if lease else ""
    masters = [node.name for node in cluster.all("Node") if is_control_plane(node)]
    name = holder if holder in masters else next(iter(masters), None)
    renewed = lease.time("spec.renewTime") if lease else None
    alive = renewed is not None and context.now - renewed < LEASE_DURATION
    blame = node_entity(name) if name else Entity(name="control-plane", kind="cluster")
    key, subject = "control_plane" + ".node" * bool(name), f"{SYSTEM_NAMESPACE}/{component}"
    cause, strength = _COMPONENTS[component], SYMPTOM if alive else ESTABLISHED
    return fault_of(key, blame, subject, None, strength, cause=cause, component=component, node=name, evidence=evidence)


def stale_leases(context: Context) -> Iterator[Fault]:
    for component in _COMPONENTS:
        lease = context.cluster.get("Lease", SYSTEM_NAMESPACE, component)
        renewed = lease.time("spec.renewTime") if lease else None
        # A lease abandoned long ago is left over from leader election being switched off.
        if renewed and context.now - renewed > LEASE_STALE and context.fresh(renewed):
            evidence = tell("kubernetes.stale_lease", renewed=f"{renewed:%Y-%m-%dT%H:%M:%SZ}")
            yield replace(control_plane_fault(context, component, evidence), onset=renewed)


def as_infrastructure(workload: Workload, pod: Pod, fault: Fault) -> Fault:
    """A failing system pod is a fault of its node, or of everything that relies on it."""
    if fault.blame != workload.entity or fault.strength <= NOISE:
        return fault
    labels = pod.object.labels
    role = labels.get("component") or labels.get("k8s-app") or labels.get("app") or workload.name
    if is_cluster_dns(workload) and not workload.ready:
        summary = tell("kubernetes.dns_down") + fault.summary
        return replace(fault, cause="cluster_dns_down", summary=summary, strength=SHARED)
    if not pod.node or pod.ready:
        return fault
    if workload.kind == "Node" and role in _COMPONENTS:
        return replace(fault, cause=_COMPONENTS[role], blame=node_entity(pod.node), strength=ESTABLISHED)
    if workload.kind == "DaemonSet" and role in ("kube-proxy", *_NETWORK_AGENTS):
        cause = "service_proxy_down" if role == "kube-proxy" else "node_network_not_ready"
        return replace(fault, cause=cause, blame=node_entity(pod.node), strength=ESTABLISHED)
    return fault


def is_cluster_dns(workload: Workload) -> bool:
    named = workload.name if workload.namespace == SYSTEM_NAMESPACE else None
    return not {workload.labels.get("k8s-app"), named}.isdisjoint(("kube-dns", "coredns"))
