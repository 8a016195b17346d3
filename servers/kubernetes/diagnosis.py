"""Runs the rules: on each pod that is in trouble, on each workload, and on the cluster as a whole."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import NOISE, PROBABLE, STANDING, UNEXPLAINED, Fault, fault_of
from rootcall.servers.kubernetes.objects import latest
from rootcall.servers.kubernetes.pods import Pod
from rootcall.servers.kubernetes.rules import (
    admission,
    containers,
    controllers,
    custom,
    dependencies,
    gateways,
    network,
    nodes,
    probes,
    refusals,
    scheduling,
    services,
    storage,
)

# In the order of a pod's life. The first rule that answers explains the pod.
POD_RULES: tuple[Callable[[Context, Workload, Pod], Fault | None], ...] = (
    nodes.on_broken_node,
    containers.evicted,
    containers.stuck_deleting,
    scheduling.never_considered,
    storage.claim_unusable,
    scheduling.unschedulable,
    containers.image_not_pulled,
    custom.waits_for_secret,
    containers.not_set_up,
    containers.not_started,
    containers.out_of_memory,
    probes.probe_miswritten,
    containers.failure_in_log,
    containers.port_shared,
    probes.probe_impatient,
    containers.exits_at_once,
)
WORKLOAD_RULES: tuple[Callable[[Context, Workload], Fault | None], ...] = (
    admission.creation_refused,
    controllers.scaled_to_zero,
    controllers.not_reconciled,
    controllers.pods_absent,
    controllers.autoscaler_stuck,
)
CLUSTER_RULES: tuple[Callable[[Context], Iterable[Fault]], ...] = (
    nodes.broken_nodes,
    nodes.stale_leases,
    services.selector_mismatch,
    services.selector_too_wide,
    services.port_mismatch,
    services.loopback_only,
    services.load_balancer_pending,
    dependencies.wrong_addresses,
    dependencies.unexposed_by_quota,
    dependencies.calls_to_itself,
    dependencies.dns_misconfigured,
    refusals.connections_exhausted,
    refusals.failing_while_ready,
    gateways.broken_ingresses,
    gateways.misroutes,
    custom.failed_resources,
    network.policy_blocks,
    network.service_rules_stale,
)
# Pulling an image and starting up take this long in a healthy cluster, on top of the probes' own delay.
START_UP = timedelta(seconds=90)
# A probe that has failed this often, and still does, is more than a hiccup.
FLAKY_PROBE_FAILURES = 5

Health = Literal["well", "recovered", "failing"]


def health(context: Context, workload: Workload, pod: Pod) -> Health:
    if pod.deleted:
        return "failing" if context.now - pod.deleted > containers.STUCK_DELETING else "well"
    if pod.phase == "Succeeded":
        return "well"
    if pod.phase == "Failed":
        # Failed pods stay listed for days. One matters if it is recent, and no later run has made up for it.
        transitions = (part.time("lastTransitionTime") for part in pod.object.each("status.conditions"))
        exits = (container.ended for container in pod.containers)
        ended, created = latest(pod.object.created, *transitions, *exits), pod.object.created or context.now
        later = (run for run in workload.pods if (run.object.created or context.now) > created)
        if workload.is_batch and any(run.phase == "Succeeded" for run in later):
            return "well"
        replaced = not workload.is_batch and workload.is_up
        return "well" if not context.fresh(ended) else "recovered" if replaced else "failing"
    if not pod.ready or pod.troubled(context.now):
        return "failing"
    return "recovered" if pod.last_restart and pod.last_restart >= context.window.start else "well"


def faults_in(context: Context) -> Iterator[Fault]:
    for workload in context.cluster.workloads.values():
        found = [*_pod_faults(context, workload), *filter(None, (rule(context, workload) for rule in WORKLOAD_RULES))]
        for fault in found or filter(None, [_warned(context, workload)]):
            # A batch run that fails is rarely what users are noticing.
            strength = min(fault.strength, PROBABLE) if workload.is_batch else fault.strength
            yield replace(fault, strength=strength, victims=(*fault.victims, workload.entity))
    for rule in CLUSTER_RULES:
        yield from rule(context)


def _pod_faults(context: Context, workload: Workload) -> Iterator[Fault]:
    # Replicas that fail alike are diagnosed once.
    groups: dict[tuple[Health, str, str, str], list[Pod]] = defaultdict(list)
    for pod in workload.pods:
        if (state := health(context, workload, pod)) != "well":
            groups[state, pod.object.owner.text("name"), pod.node, pod.state].append(pod)
    for (state, *_), pods in groups.items():
        pod = pods[0]
        fault = next(filter(None, (rule(context, workload, pod) for rule in POD_RULES)), None)
        if fault is None and _starting(context, pod):
            continue
        fault = fault or containers.unexplained(context, workload, pod)
        if state == "recovered":
            fault = _recovered(fault, len(pods))
        onset = fault.onset or (pod.last_restart if state == "recovered" else pod.unwell_since(context.now))
        yield nodes.as_infrastructure(workload, pod, replace(fault, onset=onset, pods=tuple(pods)))


def _starting(context: Context, pod: Pod) -> bool:
    delays = (container.spec.number("readinessProbe.initialDelaySeconds") for container in pod.containers)
    untroubled = not pod.finished and not any(container.last_end.number("exitCode") for container in pod.containers)
    return untroubled and (context.age(pod.object) - START_UP).total_seconds() < max(delays, default=0)


def _recovered(fault: Fault, pods: int) -> Fault:
    """It runs again. A kill or an eviction in the window may still be what users saw; a plain restart rarely is."""
    if fault.cause == UNEXPLAINED:
        return replace(fault, cause="past_restarts", strength=NOISE + 0.05)
    ceiling = PROBABLE if pods > 1 or fault.cause == "out_of_memory" else STANDING
    return replace(fault, strength=min(fault.strength, ceiling))


def _warned(context: Context, workload: Workload) -> Fault | None:
    """For a workload that is well now: the warning that it got most often in the window."""
    items = [*filter(None, [workload.controller]), *workload.parts, *(pod.object for pod in workload.active)]
    warnings = (warning for item in items for warning in context.warnings(item))
    event = max(warnings, key=lambda warning: warning.count, default=None)
    if event is None:
        return None
    about = f"{event.about[0]}/{event.about[2]}"
    # Counts run from the pod's creation, so only a series that began lately says how often it fails now.
    flaky = event.reason == "Unhealthy" and event.count >= FLAKY_PROBE_FAILURES and context.fresh(event.first)
    flaky = flaky and context.ongoing(event.last) and not _during_start(context, workload, event.last)
    cause, strength = (UNEXPLAINED, STANDING) if flaky else ("past_warnings", NOISE - 0.1)
    fault = fault_of("past_warnings", workload, f"{about} events", event, strength, event.first, of=about, event=event)
    return replace(fault, cause=cause)


def _during_start(context: Context, workload: Workload, at: datetime | None) -> bool:
    starts = (container.started for pod in workload.active for container in pod.containers)
    return (at or context.now) - (latest(*starts) or context.window.start) < START_UP
