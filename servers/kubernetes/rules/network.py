"""Traffic that is dropped on the way: by a NetworkPolicy, or by a node whose Service rules are not kept up."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from functools import partial

from rootcall.messages import tell
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, NOISE, STANDING, Fault, fault_of, namespace_entity, node_entity
from rootcall.servers.kubernetes.objects import KubeObject, Tree, latest, selects, target_port
from rootcall.servers.kubernetes.podlogs import Line, find
from rootcall.servers.kubernetes.rules.nodes import is_cluster_dns
from rootcall.servers.kubernetes.rules.services import caller_complaint, complaint_about
from rootcall.servers.kubernetes.signatures import log_signature

# Clients back off and retry, so errors from before a server was up trail on for about this long.
RETRY_TAIL = timedelta(seconds=60)
_IP = re.compile(r"\d+\.\d+\.\d+\.\d+")


def _blocking(context: Context, workload: Workload, direction: str, allows: Callable[[Tree], bool]) -> list[KubeObject]:
    """Policies add up: they block only what none of their rules allows."""

    def applies(policy: KubeObject) -> bool:
        types = policy.texts("spec.policyTypes") or ["Ingress", *(["Egress"] if policy.each("spec.egress") else [])]
        return direction.title() in types and selects(policy.at("spec.podSelector"), workload.labels)

    policies = list(filter(applies, context.cluster.all("NetworkPolicy", workload.namespace)))
    rules = (rule for policy in policies for rule in policy.each(f"spec.{direction}"))
    return [] if workload.template.flag("spec.hostNetwork") or any(map(allows, rules)) else policies


def _allows_port(rule: Tree, ports: Sequence[str]) -> bool:
    def covers(entry: Tree, port: str) -> bool:
        first = entry.text("port")
        if first.isdecimal() and port.isdecimal():
            return entry.number("port") <= int(port[:5]) <= entry.number("endPort", entry.number("port"))
        return True  # every port, or a named one that may be this

    return not rule.each("ports") or any(covers(entry, port) for entry in rule.each("ports") for port in ports)


def _allows_peer(context: Context, peers: Sequence[Tree], home: str, other: Workload) -> bool:
    namespace = context.cluster.get("Namespace", "", other.namespace)
    labels = (namespace.labels if namespace else {}) | {"kubernetes.io/metadata.name": other.namespace}

    def matches(peer: Tree) -> bool:
        if peer.get("ipBlock") is not None:
            return True  # whether a block covers pods is up to the network plugin
        if peer.get("namespaceSelector") is None:
            in_namespace = other.namespace == home
        else:
            in_namespace = namespace is None or selects(peer.at("namespaceSelector"), labels)
        return in_namespace and selects(peer.at("podSelector"), other.labels)

    return not peers or any(map(matches, peers))


def _allows(context: Context, home: str, key: str, others: Sequence[Workload], ports: list[str], rule: Tree) -> bool:
    """Whether a rule of a policy in the namespace `home` lets traffic `from` or `to` any of the others."""
    return any(_allows_peer(context, rule.each(key), home, other) for other in others) and _allows_port(rule, ports)


def _blocked(context: Context, workload: Workload, policies: list[KubeObject], what: str, line: Line | None) -> Fault:
    policy = max(policies, key=lambda item: item.changed or context.now)
    # Not every network plugin enforces policies, so an old one that nothing complains of proves nothing.
    strength = min(context.weigh(line, policy.changed, otherwise=NOISE), 1 if line else INFERRED)
    key, onset = "network_policy_blocks", context.if_fresh(policy.changed)
    shared = None if policy.at("spec.podSelector") else namespace_entity(policy.namespace)
    return fault_of(key, workload, f"{policy} spec", line, strength, onset, shared=shared, policy=policy, what=what)


def policy_blocks(context: Context) -> Iterator[Fault]:
    for workload in context.cluster.workloads.values():
        if workload.active and context.cluster.all("NetworkPolicy", workload.namespace):
            yield from _inbound(context, workload)
            yield from _outbound(context, workload)


def _target_ports(service: KubeObject, port: int | None) -> list[str]:
    ports = [part for part in service.each("spec.ports") if port in (None, part.number("port"))]
    return [target_port(port) for port in ports] or [str(port or "")]


def _inbound(context: Context, workload: Workload) -> Iterator[Fault]:
    for service in context.wiring.services[workload]:
        if policies := _blocking(context, workload, "ingress", lambda rule: True):
            what = tell("kubernetes.traffic.all", callee=workload)
            yield _blocked(context, workload, policies, what, caller_complaint(context, service))
            continue
        for link in context.wiring.links_to[service]:
            caller, ports = link.caller, _target_ports(service, link.port)
            allows = partial(_allows, context, workload.namespace, "from", [caller], ports)
            if caller is not workload and (policies := _blocking(context, workload, "ingress", allows)):
                line = complaint_about(context, [caller], service.name, service.text("spec.clusterIP"))
                what = tell("kubernetes.traffic", caller=caller, callee=workload)
                yield _blocked(context, workload, policies, what, line)


def _allows_dns(context: Context, workload: Workload, rule: Tree) -> bool:
    if resolvers := [*filter(is_cluster_dns, context.cluster.workloads.values())]:
        return _allows(context, workload.namespace, "to", resolvers, ["53"], rule)
    # Cluster DNS is out of sight, but a peer with a podSelector alone never leaves the policy's namespace.
    peers = rule.each("to")
    leaves = any(peer.get(key) is not None for peer in peers for key in ("namespaceSelector", "ipBlock"))
    return (leaves or not peers) and _allows_port(rule, ["53"])


def _outbound(context: Context, workload: Workload) -> Iterator[Fault]:
    if policies := _blocking(context, workload, "egress", lambda rule: _allows_dns(context, workload, rule)):
        lookups = context.complaints([workload], log_signature(context, "dns_lookup_failed").pattern)
        if lookups or context.wiring.addresses[workload]:
            what = tell("kubernetes.traffic.dns", caller=workload)
            yield _blocked(context, workload, policies, what, lookups[-1] if lookups else None)
            return
    for link in context.wiring.links_from[workload]:
        callees, ports = context.wiring.backends[link.service], _target_ports(link.service, link.port)
        allows = partial(_allows, context, workload.namespace, "to", callees, ports)
        if callees and workload not in callees and (policies := _blocking(context, workload, "egress", allows)):
            line = complaint_about(context, [workload], link.service.name, link.service.text("spec.clusterIP"))
            what = tell("kubernetes.traffic", caller=workload, callee=link.service)
            yield _blocked(context, workload, policies, what, line)


def service_rules_stale(context: Context) -> Iterator[Fault]:
    """Pods of one node, and no others, cannot connect to the cluster IPs of Services whose pods are well."""
    services = {item.text("spec.clusterIP"): item for item in context.cluster.all("Service")}
    pods = {(pod.object.namespace, pod.name): pod for pod in context.cluster.pods}
    failures: dict[str, dict[tuple[Workload, KubeObject], Line]] = defaultdict(dict)
    for ref, log in context.logs.items():
        pod = pods[ref.namespace, ref.pod]
        for line in find(log, log_signature(context, "dependency_unreachable").pattern):
            for service in (services[ip] for ip in _IP.findall(line.text) if ip in services):
                if _was_serving(context, service, line):
                    failures[pod.node][context.cluster.workload(pod), service] = line
    if len(failures) == 1 and len(context.cluster.all("Node")) > 1:
        ((node, lines),) = failures.items()
        unreachable = sorted({service.name for _, service in lines})
        subject, strength = f"Node/{node} kube-proxy", INFERRED if len(unreachable) > 1 else STANDING
        quote, names = next(iter(lines.values())), ", ".join(unreachable[:5])
        blame, victims = node_entity(node), [workload for workload, _ in lines]
        yield fault_of("service_proxy_down", blame, subject, quote, strength, victims=victims, node=node, names=names)


def _was_serving(context: Context, service: KubeObject, line: Line) -> bool:
    backends = [pod for workload in context.wiring.backends[service] for pod in workload.active]
    address = service.text("spec.clusterIP")
    right_port = any(f"{address}:{part.text('port')}" in line.text for part in service.each("spec.ports"))
    if not right_port or not backends or not all(pod.ready for pod in backends):
        return False
    starts = [container.started for pod in backends for container in pod.containers]
    up = latest(*starts, *(pod.object.condition("Ready").time("lastTransitionTime") for pod in backends))
    return bool(line.time and up and line.time > up + RETRY_TAIL and context.ongoing(line.time))
