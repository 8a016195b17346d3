"""From every fault that the rules found to a ranking: shared causes first, their consequences well below."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

from rootcall.messages import tell
from rootcall.schema.entity import Entity
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import (
    CONSEQUENCE,
    ESTABLISHED,
    INFERRED,
    NOISE,
    PROBABLE,
    SHARED,
    STANDING,
    UNEXPLAINED,
    Fault,
    fault_of,
    node_entity,
)
from rootcall.servers.kubernetes.objects import earliest

# Two workloads can fail alike by chance, or through one template; three point at what they share.
MANY = 3
# What was already broken this long before the window is the cluster's usual state, not the incident.
CHRONIC = timedelta(hours=6)
# Enough to order faults of one class, and too little to move one into another.
NUDGE = 0.02
# These say how a workload fails, and another fault may say why.
SYMPTOMS = (UNEXPLAINED, "dependency_unreachable", "dns_lookup_failed", "connections_exhausted")
_CLUSTER_WIDE = ("cluster_dns_down", "api_server_down", "etcd_down")
_NODE_WIDE = ("service_proxy_down", "node_network_not_ready")


def rank(context: Context, faults: Iterable[Fault], windowed: bool) -> list[Fault]:
    """`windowed` is false when nobody named a time, so that an old fault may be the very one asked about."""
    timed = [_in_time(context, fault, windowed) for fault in faults]
    merged = _merge(_share(context, timed))
    causes = [fault for fault in merged if fault.strength >= INFERRED]
    ranked = [_demoted(context, fault, causes) for fault in merged]
    ranked = _merge([*ranked, *_consequences(context, causes)])
    best: dict[Entity, float] = defaultdict(float)
    for fault in ranked:
        best[fault.blame] = max(best[fault.blame], fault.strength)
    # A bare symptom adds nothing to a stronger finding on the same entity.
    kept = [fault for fault in ranked if fault.cause != UNEXPLAINED or fault.strength >= best[fault.blame]]
    return sorted(kept, key=lambda fault: (-fault.strength, str(fault.blame), fault.cause))


def _in_time(context: Context, fault: Fault, windowed: bool) -> Fault:
    strength = fault.strength
    if fault.onset and fault.onset > context.window.end:
        strength = min(strength, NOISE)
    elif fault.onset and not context.fresh(fault.onset) and strength > STANDING:
        chronic = windowed and fault.onset < context.window.start - CHRONIC
        strength = STANDING - 0.05 if chronic else strength - 2 * NUDGE
    workload = context.cluster.workload_called(fault.blame)
    if strength > STANDING and workload and fault.pods and not workload.ready:
        strength += NUDGE  # wholly down
    return replace(fault, strength=round(strength, 2))


def _merge(faults: Iterable[Fault]) -> list[Fault]:
    """One fault per entity and cause: the strongest, with the pods and victims of those like it."""
    merged = []
    for group in group_by(faults, lambda fault: (fault.blame, fault.cause)).values():
        best = max(group, key=lambda fault: (fault.strength, fault.quote is not None))
        alike = [fault for fault in group if fault.strength > NOISE] or group
        pods = tuple(dict.fromkeys(pod for fault in alike for pod in fault.pods))
        victims = tuple(dict.fromkeys(victim for fault in alike for victim in fault.victims))
        merged.append(replace(best, pods=pods, victims=victims, onset=earliest(*(fault.onset for fault in alike))))
    return merged


def _share(context: Context, faults: list[Fault]) -> Iterator[Fault]:
    """The faults, and one more for each node, namespace or dependency that many of them have in common."""
    yield from faults
    explained = {entity for fault in faults if fault.strength >= INFERRED for entity in (fault.blame, *fault.victims)}
    groups: dict[tuple[Entity, str], list[Fault]] = defaultdict(list)
    for fault in faults:
        if fault.strength <= STANDING:
            continue
        if fault.shared:
            groups[fault.shared, fault.cause].append(fault)
        elif fault.cause in SYMPTOMS and fault.blame not in explained:
            for common in _shared_suspects(context, fault):
                groups[common].append(fault)
    for (blame, cause), group in groups.items():
        victims = tuple(dict.fromkeys(fault.blame for fault in group))
        elsewhere = sum(len(rest) for (other, same), rest in groups.items() if same == cause and other != blame)
        if len(victims) < MANY or (blame.kind == "node" and elsewhere >= len(group)):
            continue
        first = group[0]
        if cause == "node_pods_failing" and 2 * len(victims) < _workloads_on(context, blame.name):
            continue  # most of what runs there is well
        yield replace(
            first,
            cause=cause,
            blame=blame,
            summary=tell("kubernetes.in_common", count=len(victims), name=blame.name) + first.summary,
            strength=SHARED if first.shared else INFERRED,
            pods=tuple(pod for fault in group for pod in fault.pods),
            victims=victims,
            subject=first.subject if first.shared else f"{blame.kind} {blame.name}",
            fix=first.fix if first.shared else None,
        )


def _workloads_on(context: Context, node: str) -> int:
    workloads = (workload for workload in context.cluster.workloads.values() if not workload.is_per_node)
    return sum(any(pod.node == node for pod in workload.active) for workload in workloads)


def _shared_suspects(context: Context, fault: Fault) -> Iterator[tuple[Entity, str]]:
    if named := _named_in(context, fault):
        yield from ((entity, "shared_dependency_failing") for entity in named)
    elif len(context.cluster.all("Node")) > 1:
        yield from ((node_entity(name), "node_pods_failing") for name in {pod.node for pod in fault.pods if pod.node})


def _named_in(context: Context, fault: Fault) -> list[Entity]:
    """The workloads behind the Services that the fault's quote names."""
    if fault.cause == UNEXPLAINED or not fault.quote:
        return []
    words = set(re.findall(r"\d+\.\d+\.\d+\.\d+|[a-z][a-z0-9-]*(?=[.:/\"']|$)", fault.quote[:2000]))
    services = context.cluster.all("Service", fault.blame.namespace or "")
    named = (context.wiring.behind(item) for item in services if words & {item.name, item.text("spec.clusterIP")})
    return [entity for entity in dict.fromkeys(named) if entity != fault.blame]


def _demoted(context: Context, fault: Fault, causes: list[Fault]) -> Fault:
    """The fault, weakened if an established one accounts for it."""
    if fault.strength <= CONSEQUENCE:
        return fault
    for cause in causes:
        if cause is not fault and _accounts_for(context, cause, fault):
            own = cause.blame == fault.blame
            summary = fault.summary + ("" if own else tell("kubernetes.follows", name=cause.blame.name))
            return replace(fault, summary=summary, strength=CONSEQUENCE, peer=None if own else cause.blame)
    return fault


def _accounts_for(context: Context, cause: Fault, fault: Fault) -> bool:
    if fault.cause == "service_proxy_down" and not fault.pods:
        # It is inferred from refused connections, which a wrong port or a policy explains more simply.
        return cause.cause.startswith(("service_", "network_policy", "listens_")) and cause.cause != fault.cause
    if cause.blame != fault.blame and cause.cause == fault.cause and fault.blame in cause.victims:
        return True
    # A container that waits for a dependency is also killed by its probe.
    if fault.cause.endswith("_too_early") and cause.strength >= ESTABLISHED:
        return cause.blame == fault.blame or cause.blame in _upstream(context, fault)
    if fault.cause not in SYMPTOMS or fault.strength > PROBABLE + NUDGE:
        return False
    if cause.blame == fault.blame or fault.blame in cause.victims or cause.cause in _CLUSTER_WIDE:
        return True
    if cause.cause in _NODE_WIDE and any(pod.node == cause.blame.name for pod in fault.pods):
        return True
    return not {cause.blame, *cause.victims}.isdisjoint(_upstream(context, fault))


def _upstream(context: Context, fault: Fault) -> list[Entity]:
    workload = context.cluster.workload_called(fault.blame)
    dependencies = context.wiring.dependencies(workload) if workload else []
    return _named_in(context, fault) or [dependency.entity for dependency in dependencies]


def _consequences(context: Context, causes: list[Fault]) -> Iterator[Fault]:
    """Workloads that are down through no fault of their own still belong in the picture."""
    for cause in causes:
        for victim in cause.victims if cause.blame.kind != "service" else ():
            workload = context.cluster.workload_called(victim)
            if workload and workload.is_short:
                fault = fault_of(UNEXPLAINED, workload, f"{workload} status", None, CONSEQUENCE, ready=workload.ready)
                summary = fault.summary + tell("kubernetes.follows", name=cause.blame.name)
                pods = tuple(pod for pod in workload.active if not pod.ready)
                yield replace(fault, summary=summary, onset=cause.onset, pods=pods, peer=cause.blame)
