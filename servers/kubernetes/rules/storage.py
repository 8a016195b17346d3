"""Claims that do not bind, found by comparing the claim with each volume as the binder does."""

from dataclasses import replace
from typing import Any

from rootcall.messages import tell
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import ESTABLISHED, INFERRED, Fault, fault_of
from rootcall.servers.kubernetes.objects import KubeObject, quantity, selects, spelled
from rootcall.servers.kubernetes.pods import Pod
from rootcall.servers.kubernetes.rules.admission import quota_in_the_way
from rootcall.servers.kubernetes.rules.scheduling import scheduler_message
from rootcall.servers.kubernetes.rules.services import alike

_CLAIM = "persistentVolumeClaim.claimName"
_STATIC = ("", "kubernetes.io/no-provisioner")
_NO_VOLUME = ("unbound immediate", "didn't find available persistent volumes", "VolumeBinding")


class _Obstacle:
    """Why a claim does not bind: the cause, the claim's field, and what the message needs."""

    def __init__(self, cause: str, field: str, **values: Any) -> None:
        self.cause, self.field, self.values = cause, field, values


def claim_unusable(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    if pod.node:
        return None
    message = scheduler_message(context, pod)
    for name in filter(None, (volume.text(_CLAIM) for volume in pod.spec.each("volumes"))):
        claim = context.cluster.get("PersistentVolumeClaim", workload.namespace, name)
        fault = _unbound(context, workload, claim, message) if claim else None
        if f'"{name}" not found' in message or f'"{name}" is being deleted' in message:
            fault = fault or (_missing(context, workload, name) if claim is None or "deleted" in message else None)
        if fault:
            return replace(fault, quote=fault.quote or message or None)
    return None


def _missing(context: Context, workload: Workload, name: str) -> Fault:
    absent = f"PersistentVolumeClaim/{name}"
    claims = context.cluster.all("PersistentVolumeClaim", workload.namespace)
    mounted = {volume.text(_CLAIM) for pod in context.cluster.pods for volume in pod.spec.each("volumes")}
    meant = next((claim.name for claim in claims if claim.name not in mounted and alike(claim.name, name)), None)
    quota = None if meant else quota_in_the_way(context, workload, absent, ("persistentvolumeclaims", "storage"))
    key, subject = "claim_missing" + ".misspelt" * bool(meant), f"{workload} volumes[*].{_CLAIM}"
    return quota or fault_of(key, workload, subject, name=name, meant=meant)


def _unbound(context: Context, workload: Workload, claim: KubeObject, message: str) -> Fault | None:
    if claim.text("status.phase") == "Bound":
        return None
    warning = next((event.message for event in context.cluster.warnings(claim)), None)
    # A claim that waits for its first consumer is Pending whenever the pod is, whatever holds the pod back.
    if not warning and claim.text("status.phase") != "Lost" and not any(text in message for text in _NO_VOLUME):
        return None
    obstacle = _obstacle(context, claim, warning)
    if obstacle is None:
        return None
    strength = INFERRED if obstacle.cause == "no_volume_available" else ESTABLISHED
    key = "claim_mismatch" if obstacle.cause.endswith("_mismatch") else obstacle.cause
    fault = fault_of(key, workload, f"{claim} {obstacle.field}", warning, strength, **obstacle.values)
    summary = tell("kubernetes.unbound", workload=workload, claim=claim, why=fault.summary)
    return replace(fault, cause=obstacle.cause, summary=summary)


def _obstacle(context: Context, claim: KubeObject, warning: str | None) -> _Obstacle | None:
    cluster, wanted, pinned = context.cluster, claim.text("spec.storageClassName"), claim.text("spec.volumeName")
    storage_class = cluster.get("StorageClass", "", wanted)
    volumes = [item for item in cluster.all("PersistentVolume") if pinned in ("", item.name)]
    if claim.text("status.phase") == "Lost" or (pinned and not volumes and cluster.all("PersistentVolume")):
        return _Obstacle("volume_missing", "spec.volumeName", volume=pinned)
    class_absent = "not found" in (warning or "") or bool(cluster.all("StorageClass"))
    class_unused = not any(volume.text("spec.storageClassName") == wanted for volume in volumes)
    if wanted and storage_class is None and class_absent and class_unused:
        known = ", ".join(item.name for item in cluster.all("StorageClass")) or "-"
        return _Obstacle("storage_class_missing", "spec.storageClassName", wanted=wanted, known=known)
    if storage_class and (provisioner := storage_class.text("provisioner")) not in _STATIC and not pinned:
        return _Obstacle("volume_provisioning_failed", "spec.storageClassName", provisioner=provisioner)
    if fitting := next((volume for volume in volumes if not _differences(claim, volume)), None):
        if not fitting.at("spec.nodeAffinity"):
            return None
        return _Obstacle("volume_node_affinity_conflict", "spec", volume=fitting.name)
    if not cluster.all("PersistentVolume") and not cluster.all("StorageClass"):
        return None  # neither can be seen from here
    # The volume that was meant is the one that differs least, and a free one before one that is taken.
    differences = (_differences(claim, volume) for volume in volumes)
    nearest = min(differences, key=lambda found: (len(found), found[0].cause == "volume_already_bound"), default=None)
    return nearest[0] if nearest else _Obstacle("no_volume_available", "spec")


def _differences(claim: KubeObject, volume: KubeObject) -> list[_Obstacle]:
    found = []

    def differs(cause: str, field: str, asked: str, offered: str) -> None:
        values = {"asked": asked or "-", "offered": offered or "-", "volume": volume.name, "path": field}
        found.append(_Obstacle(cause, field, **values))

    holder = volume.at("spec.claimRef")
    elsewhere = (holder.text("namespace"), holder.text("name")) != (claim.namespace, claim.name)
    if holder and (elsewhere or volume.text("status.phase") == "Released"):
        held_by = holder.text("name")
        found.append(_Obstacle("volume_already_bound", "spec.volumeName", volume=volume.name, holder=held_by))
    asked, offered = (item.text("spec.storageClassName") for item in (claim, volume))
    if asked != offered:
        differs("claim_storage_class_mismatch", "spec.storageClassName", asked, offered)
    if not selects(claim.at("spec.selector"), volume.labels):
        labels = spelled(claim.pairs("spec.selector.matchLabels")) or "matchExpressions"
        differs("claim_selector_mismatch", "spec.selector", labels, spelled(volume.labels))
    asked, offered = claim.text("spec.resources.requests.storage"), volume.text("spec.capacity.storage")
    if quantity(asked) > quantity(offered):
        differs("claim_capacity_mismatch", "spec.resources.requests.storage", asked, offered)
    modes, offered_modes = (item.texts("spec.accessModes") for item in (claim, volume))
    if not set(modes) <= set(offered_modes):
        differs("claim_access_mode_mismatch", "spec.accessModes", ", ".join(modes), ", ".join(offered_modes))
    asked, offered = (item.text("spec.volumeMode") or "Filesystem" for item in (claim, volume))
    if asked != offered:
        differs("claim_volume_mode_mismatch", "spec.volumeMode", asked, offered)
    return found
