"""Custom resources that say in their own conditions what is wrong. custom_kinds.yaml has what is known of each kind."""

from collections.abc import Iterator
from dataclasses import replace

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.servers.kubernetes.cluster import Cluster, Workload
from rootcall.servers.kubernetes.conditions import Failed, failed_condition, texts_under, under
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import ESTABLISHED, NOISE, PROBABLE, STANDING, Fault
from rootcall.servers.kubernetes.kinds import CONTROLLERS, CUSTOM_PROFILES, profile_of
from rootcall.servers.kubernetes.objects import KubeObject
from rootcall.servers.kubernetes.pods import Pod

_NOT_SET_UP = ("ContainerCreating", "Pending", "PodInitializing", "CreateContainerConfigError")
_SECRETS_OF_A_POD = (
    "spec.volumes.secret.secretName",
    "spec.volumes.projected.sources.secret.name",
    *(
        f"spec.{containers}.{path}.name"
        for containers in ("containers", "initContainers")
        for path in ("envFrom.secretRef", "env.valueFrom.secretKeyRef")
    ),
)
_SECRETS_SERVED = {"Ingress": "spec.tls.secretName", "Gateway": "spec.listeners.tls.certificateRefs.name"}


def waits_for_secret(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    """The kubelet reports a missing Secret, which it is a controller's job to make."""
    if pod.state not in _NOT_SET_UP and not pod.state.startswith("Init"):
        return None
    wanted = {name for path in _SECRETS_OF_A_POD for name in texts_under(pod.object, path)}
    # A Secret that was made once outlives its maker's failure, so the kubelet must be missing this very one.
    said = [event.message for event in context.cluster.warnings(pod.object)]
    said += filter(None, (container.status.text("state.waiting.message") for container in pod.containers))
    for item in context.cluster.custom:
        secret = _secret_of(item) if item.namespace == workload.namespace else None
        missed = secret and secret in wanted and (not said or any(f'"{secret}"' in text for text in said))
        if missed and (failed := failed_condition(item)):
            fault = _fault(context.cluster, failed, workload.entity, ESTABLISHED)
            return fault if context.fresh(failed.onset) else replace(fault, onset=None)  # the pod's own, then
    return None


def failed_resources(context: Context) -> Iterator[Fault]:
    cluster = context.cluster
    conditions = filter(None, map(failed_condition, cluster.custom))
    failing = [failed for failed in conditions if not failed.is_underway(context.now)]
    reasons = {reason.item for failed in failing for reason in _reasons(cluster, failed.item)}
    for failed in failing:
        item, profile = failed.item, profile_of(failed.item.kind)
        if item in reasons or profile.only_explains:
            continue
        fresh, workloads = context.fresh(failed.onset), _workloads_of(cluster, item)
        harmed = [workload for workload in workloads if workload.is_short]
        if front := item if profile.serves else _serving(cluster, item):
            yield _fault(cluster, failed, _behind(context, front), ESTABLISHED if fresh else STANDING)
            continue
        # A failed sync or scaler leaves the pods running as they were. Of an unknown kind, that cannot be said.
        unknown = item.kind not in CUSTOM_PROFILES
        strength = PROBABLE if harmed or (fresh and unknown) else STANDING if fresh else NOISE
        concerned = harmed or workloads
        blame = concerned[0].entity if len(concerned) == 1 else item.entity
        yield replace(_fault(cluster, failed, blame, strength), victims=tuple(workload.entity for workload in harmed))


def _fault(cluster: Cluster, failed: Failed, blame: Entity, strength: float) -> Fault:
    item, reasons = failed.item, _reasons(cluster, failed.item)
    summary = tell("kubernetes.custom.failed", item=item, state=failed.state)
    if reasons:
        summary = tell("kubernetes.custom.because", failure=summary, item=reasons[0].item, state=reasons[0].state)
    relied_on = _relied_on(item)
    suspect = reasons[0].item if reasons else f"{relied_on[0]}/{relied_on[2]}" if relied_on else None
    fix = tell("kubernetes.custom.fix", item=item, suspect=suspect) if suspect else None
    quote = "\n".join(filter(None, (link.condition.text("message") for link in (failed, *reasons[:1]))))
    subject = f"{item} {failed.failure.field}"
    return Fault(failed.failure.cause, blame, summary, subject, fix, quote or None, strength, failed.onset)


def _relied_on(item: KubeObject) -> tuple[str, str, str] | None:
    """Its kind, namespace and name."""
    link = profile_of(item.kind).relies_on
    if link is None or not (reference := item.at(link.reference)):
        return None
    return reference.text("kind") or link.kind, reference.text("namespace") or item.namespace, reference.text("name")


def _reasons(cluster: Cluster, item: KubeObject) -> list[Failed]:
    """The failing objects that it relies on or owns, newest first."""
    owned = [other for other in cluster.owned_by(item) if item not in cluster.owned_by(other)]
    owned.sort(key=lambda other: other.text("metadata.creationTimestamp"), reverse=True)
    relied_on = _relied_on(item)
    needed = relied_on and (cluster.get(*relied_on) or cluster.get(relied_on[0], "", relied_on[2]))
    return list(filter(None, map(failed_condition, [needed, *owned] if needed else owned)))


def _secret_of(item: KubeObject) -> str | None:
    return next(filter(None, map(item.text, profile_of(item.kind).secret)), None)


def _serving(cluster: Cluster, item: KubeObject) -> KubeObject | None:
    """The Ingress or Gateway that presents its Secret to clients. A stale copy of a synced one still serves."""
    secret = _secret_of(item) if profile_of(item.kind).expires else None
    fronts = ((front, path) for kind, path in _SECRETS_SERVED.items() for front in cluster.all(kind, item.namespace))
    return next((front for front, path in fronts if secret in texts_under(front, path)), None) if secret else None


def _behind(context: Context, front: KubeObject) -> Entity:
    paths = profile_of(front.kind).services or ("metadata.name",)
    names = (name for path in paths for name in texts_under(front, path))
    service = next(filter(None, (context.cluster.get("Service", front.namespace, name) for name in names)), None)
    return context.wiring.behind(service) if service else front.entity


def _workloads_of(cluster: Cluster, item: KubeObject) -> list[Workload]:
    """Those that it runs, names, has labelled or makes a Secret for."""
    profile, secret = profile_of(item.kind), _secret_of(item)
    found = list(cluster.run_by(item))
    for reference in (reference for path in profile.workloads for reference in under(item, path)):
        key = (reference.text("namespace") or item.namespace, reference.text("name"))
        if reference.text("kind") in ("", *CONTROLLERS) and key in cluster.workloads:
            found.append(cluster.workloads[key])
    marks = {f"{profile.labels_with}/name": item.name, f"{profile.labels_with}/namespace": item.namespace}
    for workload in cluster.workloads.values() if profile.labels_with or secret else ():
        labelled = workload.controller and marks.items() <= workload.controller.labels.items()
        paths = _SECRETS_OF_A_POD if secret and workload.namespace == item.namespace else ()
        if labelled or any(secret in texts_under(workload.template, path) for path in paths):
            found.append(workload)
    return list(dict.fromkeys(found))
