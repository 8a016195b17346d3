"""Pods that have no node. The scheduler's message counts reasons; trying each node finds the one that matters."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from rootcall.messages import tell
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, STANDING, Fault, fault_of, node_entity
from rootcall.servers.kubernetes.objects import KubeObject, Tree, holds, quantity, spelled
from rootcall.servers.kubernetes.pods import Pod
from rootcall.servers.kubernetes.rules.nodes import control_plane_fault, is_control_plane, node_fault
from rootcall.servers.kubernetes.signatures import recognise

# A working scheduler binds or rejects a pod within a second or two, even under load.
SCHEDULER_PATIENCE = timedelta(seconds=30)
_CORDON = "node.kubernetes.io/unschedulable"
_REQUIRED = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
_SHORT_OF = {"insufficient_cpu": "cpu", "insufficient_memory": "memory"}


def scheduler_message(context: Context, pod: Pod) -> str:
    events = (event.message for event in context.cluster.warnings(pod.object, "FailedScheduling"))
    return pod.object.condition("PodScheduled").text("message") or next(events, "")


def never_considered(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    if pod.node or pod.finished or context.age(pod.object) < SCHEDULER_PATIENCE:
        return None
    if gates := ", ".join(gate.text("name") for gate in pod.spec.each("schedulingGates")):
        return fault_of("scheduling_gated", workload, f"{workload} schedulingGates", None, STANDING, gates=gates)
    if pod.object.condition("PodScheduled") or scheduler_message(context, pod):
        return None
    scheduler = pod.spec.text("schedulerName")
    if scheduler not in ("", "default-scheduler"):
        return fault_of("scheduler_name_unknown", workload, f"{workload} schedulerName", scheduler=scheduler)
    waited = int(context.age(pod.object).total_seconds())
    evidence = tell("kubernetes.never_considered", pod=pod.name, seconds=waited)
    return control_plane_fault(context, "kube-scheduler", evidence)


def unschedulable(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    message = scheduler_message(context, pod)
    if pod.node or not message:
        return None
    nodes = _meant_for(pod, context.cluster.all("Node"))
    fault = None
    if nodes:
        matching = [node for node in nodes if _selector_fits(pod, node) and _affinity_fits(pod, node)]
        fault = _closed(workload, pod, matching) if matching else _no_match(workload, pod, nodes)
        fault = fault or _short_of_room(context, workload, pod, matching, message)
    fault = fault or recognise(context, "scheduling", [message], workload) or _from_message(workload, pod, message)
    return replace(fault, quote=fault.quote or message) if fault else None


def _meant_for(pod: Pod, nodes: Sequence[KubeObject]) -> Sequence[KubeObject]:
    """Control-plane nodes keep pods off by design, so they are no obstacle unless the pod asks for one."""
    workers = [node for node in nodes if not (is_control_plane(node) and _untolerated(pod, node))]
    pinned = pod.spec.pairs("nodeSelector") and not any(_selector_fits(pod, node) for node in workers)
    return nodes if pinned or not workers else workers


def _selector_fits(pod: Pod, node: KubeObject) -> bool:
    return pod.spec.pairs("nodeSelector").items() <= node.labels.items()


def _affinity_fits(pod: Pod, node: KubeObject) -> bool:
    terms = pod.spec.each(_REQUIRED)
    return not terms or any(
        all(holds(expression, node.labels) for expression in term.each("matchExpressions"))
        and all(holds(field, {"metadata.name": node.name}) for field in term.each("matchFields"))
        for term in terms
    )


def _untolerated(pod: Pod, node: KubeObject) -> list[Tree]:
    taints = [taint for taint in node.each("spec.taints") if taint.text("effect") != "PreferNoSchedule"]
    if node.flag("spec.unschedulable"):
        taints.append(Tree({"key": _CORDON, "effect": "NoSchedule"}))
    return [taint for taint in taints if not any(_tolerates(part, taint) for part in pod.spec.each("tolerations"))]


def _tolerates(toleration: Tree, taint: Tree) -> bool:
    return (
        toleration.text("effect") in ("", taint.text("effect"))
        and toleration.text("key") in ("", taint.text("key"))
        and (toleration.text("operator") == "Exists" or toleration.text("value") == taint.text("value"))
    )


def _no_match(workload: Workload, pod: Pod, nodes: Sequence[KubeObject]) -> Fault:
    if not any(_selector_fits(pod, node) for node in nodes):
        wanted = spelled(pod.spec.pairs("nodeSelector"))
        return fault_of("node_selector_mismatch", workload, f"{workload} nodeSelector", wanted=wanted)
    wanted = "; ".join(
        " ".join([part.text("key"), part.text("operator"), *part.texts("values")])
        for term in pod.spec.each(_REQUIRED)
        for part in term.each("matchExpressions") + term.each("matchFields")
    )
    return fault_of("node_affinity_mismatch", workload, f"{workload} affinity.nodeAffinity", wanted=wanted)


def _closed(workload: Workload, pod: Pod, nodes: Sequence[KubeObject]) -> Fault | None:
    """Every node that the pod may use is down, cordoned or tainted."""
    if not all(_untolerated(pod, node) for node in nodes):
        return None
    keys = {node: {taint.text("key") for taint in _untolerated(pod, node)} for node in nodes}
    for node in nodes:
        only_broken = all(key.startswith("node.kubernetes.io/") and key != _CORDON for key in keys[node])
        if only_broken and (broken := node_fault(node)):
            return broken
    cordoned = [node for node in nodes if keys[node] == {_CORDON}]
    if cordoned or all(_CORDON in key for key in keys.values()):
        first, *_ = named = (cordoned or nodes)[:5]
        subject, names = f"{first} spec.unschedulable", ", ".join(node.name for node in named)
        return fault_of("node_cordoned", workload, subject, shared=node_entity(first.name), names=names)
    node = next(node for node in nodes if _CORDON not in keys[node])
    taint = _untolerated(pod, node)[0]
    text = f"{taint.text('key')}={taint.text('value')}:{taint.text('effect')}"
    subject, shared = f"{workload} tolerations", node_entity(node.name)
    return fault_of("taint_not_tolerated", workload, subject, shared=shared, taint=text, node=node.name)


def _effective_requests(pod: Pod, resource: str) -> list[str]:
    """What adds up to the most that the pod needs at once. Init containers run in turn, beside earlier sidecars."""
    path = f"resources.requests.{resource}"
    sidecars: list[str] = []
    stages = []
    for container in pod.spec.each("initContainers"):
        stages.append([*sidecars, container.text(path)])
        if container.text("restartPolicy") == "Always":
            sidecars.append(container.text(path))
    running = [*(container.text(path) for container in pod.spec.each("containers")), *sidecars]
    peak = max([running, *stages], key=lambda stage: sum(map(quantity, stage)))
    return [*([own] if (own := pod.spec.text(path)) else peak), pod.spec.text(f"overhead.{resource}")]


def _short_of_room(
    context: Context, workload: Workload, pod: Pod, nodes: Sequence[KubeObject], message: str
) -> Fault | None:
    fault = recognise(context, "scheduling", [message], workload)
    if fault is None or fault.cause not in _SHORT_OF:
        return fault
    resource = _SHORT_OF[fault.cause]
    requests = _effective_requests(pod, resource)
    wanted = sum(map(quantity, requests))
    large_enough = [node for node in nodes if quantity(node.text(f"status.allocatable.{resource}")) >= wanted]
    for node in large_enough:
        if (broken := node_fault(node)) and context.fresh(broken.onset):
            return broken
    key = "kubernetes.requests.taken" if large_enough else "kubernetes.requests.too_large"
    return replace(fault, summary=fault.summary + tell(key, requests=" + ".join(filter(None, requests))))


def _from_message(workload: Workload, pod: Pod, message: str) -> Fault | None:
    """For a reader who may not list nodes."""
    if "affinity/selector" in message and pod.spec.pairs("nodeSelector"):
        cause, field = "node_selector_mismatch", "nodeSelector"
    elif "affinity/selector" in message and pod.spec.each(_REQUIRED):
        cause, field = "node_affinity_mismatch", "affinity.nodeAffinity"
    elif "untolerated taint" in message and "affinity/selector" not in message:
        cause, field = "taint_not_tolerated", "tolerations"
    else:
        return None
    return fault_of(f"{cause}.unseen", workload, f"{workload} {field}", None, INFERRED)
