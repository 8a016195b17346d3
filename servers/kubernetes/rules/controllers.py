"""Workloads with too few pods, for a reason that lies in the controller and not in any pod."""

from dataclasses import replace
from datetime import timedelta

from rootcall.messages import tell
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import (
    CONSEQUENCE,
    NOISE,
    SHARED,
    STANDING,
    SYMPTOM,
    UNEXPLAINED,
    Fault,
    fault_of,
)
from rootcall.servers.kubernetes.objects import KubeObject
from rootcall.servers.kubernetes.rules.nodes import control_plane_fault, is_cluster_dns
from rootcall.servers.kubernetes.rules.services import caller_complaint

# Controllers act on a change within seconds.
CONTROLLER_PATIENCE = timedelta(seconds=60)


def _autoscaler(context: Context, workload: Workload) -> KubeObject | None:
    scalers = context.cluster.all("HorizontalPodAutoscaler", workload.namespace)
    return next((scaler for scaler in scalers if scaler.text("spec.scaleTargetRef.name") == workload.name), None)


def scaled_to_zero(context: Context, workload: Workload) -> Fault | None:
    controller = workload.controller
    if controller is None or workload.kind not in ("Deployment", "StatefulSet") or workload.desired:
        return None
    wiring = context.wiring
    # The idle half of a blue-green pair leaves no Service empty.
    services = wiring.services[workload]
    empty = [service for service in services if not any(backend.ready for backend in wiring.backends[service])]
    if not empty and not is_cluster_dns(workload):
        return None
    scaling = next(iter(context.cluster.events(controller, "ScalingReplicaSet", "SuccessfulDelete")), None)
    when = scaling.last if scaling else controller.changed
    complaint = next(filter(None, (caller_complaint(context, item) for item in empty)), None)
    callers = [caller for service in empty for caller in wiring.callers(service)]
    strength = context.weigh(complaint, when, otherwise=STANDING if callers else NOISE)
    scaler = _autoscaler(context, workload)
    if scaler and scaler.owner and not complaint:
        strength = NOISE  # an event-driven autoscaler idles it on purpose
    resolvers = filter(is_cluster_dns, context.cluster.workloads.values())
    dns = is_cluster_dns(workload) and not any(resolver.ready for resolver in resolvers)
    subject, quote, onset = f"{workload} spec.replicas", scaling or complaint, context.if_fresh(when)
    service = empty[0] if empty else tell("kubernetes.cluster_dns")
    fault = fault_of("scaled_to_zero", workload, subject, quote, strength, onset, victims=callers, service=service)
    return replace(fault, cause="cluster_dns_down", strength=SHARED) if dns else fault


def not_reconciled(context: Context, workload: Workload) -> Fault | None:
    controller = workload.controller
    if controller is None or workload.kind != "Deployment" or controller.get("metadata.generation") is None:
        return None
    wanted, seen = controller.number("metadata.generation"), controller.number("status.observedGeneration")
    # Without the time of the last write, the dump may have been taken in the second after it.
    dated = controller.each("metadata.managedFields") or not seen
    if seen < wanted and dated and context.now - (controller.changed or context.now) > CONTROLLER_PATIENCE:
        evidence = tell("kubernetes.unreconciled", workload=workload, wanted=wanted, seen=seen)
        return control_plane_fault(context, "kube-controller-manager", evidence)
    return None


def pods_absent(context: Context, workload: Workload) -> Fault | None:
    controller = workload.controller
    if controller is None or workload.is_batch or not controller.get("status"):
        return None
    ready = controller.number("status.readyReplicas") + controller.number("status.numberReady")
    waiting = any(not pod.ready for pod in workload.active)
    if max(ready, len(workload.active)) >= workload.desired or waiting or context.age(controller) < CONTROLLER_PATIENCE:
        return None
    warning = next((event for item in (controller, *workload.parts) for event in context.warnings(item)), None)
    if controller.flag("spec.paused"):
        return fault_of("rollout_paused", workload, f"{workload} spec.paused", None, SYMPTOM, ready=ready)
    return fault_of(UNEXPLAINED, workload, f"{workload} status", warning, SYMPTOM, ready=ready)


def autoscaler_stuck(context: Context, workload: Workload) -> Fault | None:
    scaler = _autoscaler(context, workload)
    if scaler is None:
        return None
    condition = scaler.condition("ScalingLimited")
    pinned = scaler.number("spec.minReplicas", 1) == scaler.number("spec.maxReplicas")  # somebody fixed its size
    if condition.text("status") == "True" and condition.text("reason") == "TooManyReplicas" and not pinned:
        cause, field, strength = "autoscaler_at_maximum", "spec.maxReplicas", STANDING
    elif (condition := scaler.condition("ScalingActive")).text("reason").startswith("FailedGet"):
        cause, field, strength = "autoscaler_without_metrics", "spec.metrics", CONSEQUENCE
    else:
        return None
    onset = condition.time("lastTransitionTime")
    quote, most = condition.text("message"), scaler.number("spec.maxReplicas")
    strength = strength if context.fresh(onset) else NOISE
    return fault_of(cause, workload, f"{scaler} {field}", quote, strength, onset, scaler=scaler, most=most)
