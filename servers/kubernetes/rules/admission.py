"""Pods that are never created, and quotas that keep other objects from existing."""

import re
from dataclasses import replace
from typing import Any

from rootcall.messages import tell
from rootcall.servers.kubernetes.addresses import resolve
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import SHARED, Fault, fault_of, namespace_entity
from rootcall.servers.kubernetes.objects import KubeObject, quantity
from rootcall.servers.kubernetes.signatures import recognise

_EXCEEDED = re.compile(r"exceeded quota: ([\w.-]+), requested: ([\w./-]+)=")
_QUOTA_CAUSES = {
    "cpu": "cpu_quota_exceeded",
    "memory": "memory_quota_exceeded",
    "pods": "pod_quota_exceeded",
    "services": "service_quota_exceeded",
    "storage": "storage_quota_exceeded",
    "persistentvolumeclaims": "storage_quota_exceeded",
}


def creation_refused(context: Context, workload: Workload) -> Fault | None:
    controller = workload.controller
    if controller is None:
        return None
    failure = controller.condition("ReplicaFailure")
    idle_jobs = [job for job in (controller, *workload.parts) if job.kind == "Job" and not job.get("status.conditions")]
    short = len(workload.active) < workload.desired or (bool(idle_jobs) and not workload.active)
    if not short and failure.text("status") != "True":
        return None
    owners = [item for item in (controller, *workload.parts) if item.number("spec.replicas", 1)]
    events = [event for owner in owners for event in context.cluster.warnings(owner, "FailedCreate")]
    events.sort(key=lambda event: event.last or context.now, reverse=True)
    # Only the latest refusal counts: applying a folder of manifests always causes a few that pass.
    refusals = [(event.message, event.first) for event in events]
    for message, onset in [*refusals, (failure.text("message"), failure.time("lastTransitionTime"))]:
        fault = _over_quota(workload, message) or recognise(context, "admission", [message], workload)
        if fault and not (fault.cause == "service_account_missing" and _has_account(context, workload)):
            return replace(_traced_to_webhook(context, fault), onset=onset)
    return None


def _traced_to_webhook(context: Context, fault: Fault) -> Fault:
    """When the webhook's own workload is seen to be down, that is the thing to repair."""
    url = fault.cause == "admission_webhook_unavailable" and re.search(r"https://([\w.-]+\.svc)\b", fault.quote or "")
    service = resolve(context.cluster, "", url[1])[0] if url else None
    backends = context.wiring.backends[service] if service else []
    if not backends or any(backend.ready for backend in backends):
        return fault
    summary = tell("kubernetes.no_ready_pod", workload=backends[0]) + fault.summary
    return replace(fault, blame=backends[0].entity, summary=summary, strength=SHARED, shared=None)


def _has_account(context: Context, workload: Workload) -> bool:
    name = workload.template.text("spec.serviceAccountName") or "default"
    return context.cluster.get("ServiceAccount", workload.namespace, name) is not None


def _over_quota(workload: Workload, message: str) -> Fault | None:
    match = _EXCEEDED.search(message)
    if match is None:
        return None
    quota, resource = match.groups()
    blame, subject = namespace_entity(workload.namespace), f"ResourceQuota/{quota} spec.hard.{resource}"
    fault = fault_of("quota_exceeded", blame, subject, message, workload=workload, quota=quota, resource=resource)
    return replace(fault, cause=_QUOTA_CAUSES.get(re.split(r"[./]", resource)[-1], fault.cause))


def quota_in_the_way(context: Context, workload: Workload, absent: str, resources: tuple[str, ...]) -> Fault | None:
    """A refused Service or claim leaves no event; what remains is its absence and a quota with no room."""
    for quota in context.cluster.all("ResourceQuota", workload.namespace):
        for resource, hard in quota.pairs("status.hard").items():
            name = re.split(r"[./]", resource)[-1]
            if name in resources and _no_room(context, quota, resource):
                used = quota.pairs("status.used").get(resource, "0")
                blame, subject = namespace_entity(workload.namespace), f"{quota} spec.hard.{resource}"
                values: dict[str, Any] = {"absent": absent, "quota": quota, "resource": resource, "used": used}
                key, cause = "quota_exceeded.absent", _QUOTA_CAUSES[name]
                return fault_of(key, blame, subject, cause=cause, victims=[workload], hard=hard, **values)
    return None


def _no_room(context: Context, quota: KubeObject, resource: str) -> bool:
    left = quantity(quota.pairs("status.hard")[resource]) - quantity(quota.pairs("status.used").get(resource, "0"))
    if not resource.endswith("storage"):
        return left < 1
    if "ephemeral" in resource:
        return False
    # The size of the refused claim is unknown: the volumes that wait for a claim are the best guess, then its peers.
    # A quota that was set just as a claim failed to appear is suspect whatever the size.
    cluster = context.cluster
    free = [item for item in cluster.all("PersistentVolume") if item.text("status.phase") == "Available"]
    sizes = [quantity(item.text("spec.capacity.storage")) for item in free] or [
        quantity(item.text("spec.resources.requests.storage"))
        for item in cluster.all("PersistentVolumeClaim", quota.namespace)
    ]
    return left < max(sizes, default=quantity("1Gi")) or context.fresh(quota.changed)
