"""Workloads that cannot find what they depend on: its address, its port or its name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from rootcall.messages import tell
from rootcall.servers.kubernetes.addresses import ADDRESS_SUFFIX, Address
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, NOISE, PROBABLE, STANDING, Fault, fault_of
from rootcall.servers.kubernetes.kinds import SYSTEM_NAMESPACE
from rootcall.servers.kubernetes.objects import KubeObject, latest
from rootcall.servers.kubernetes.rules.admission import quota_in_the_way
from rootcall.servers.kubernetes.rules.refusals import REPEATED
from rootcall.servers.kubernetes.rules.services import alike, complaint_about
from rootcall.servers.kubernetes.signatures import log_signature

# Objects applied together get timestamps this far apart.
SAME_APPLY = timedelta(minutes=1)
# Telemetry that cannot be sent does not fail requests.
_TELEMETRY = re.compile(r"otel|otlp|jaeger|zipkin|trac(?:e|ing)|metric|statsd", re.IGNORECASE)
_COMMON_PORTS = (None, 80, 443, 8080)
_LOCAL_PORT = r"(?:localhost|127\.0\.0\.1|::1\]?)(?::|\W+port )(\d{1,5})"
_REFUSED_LOCALLY = f"(?:econn)?refused.*{_LOCAL_PORT}|{_LOCAL_PORT}.*refused"


def _squashed(name: str) -> str:
    return re.sub(r"[^a-z0-9]|service|svc", "", name.lower())


def _offers(service: KubeObject, port: int | None) -> bool:
    """A headless or external name leads straight to its target, on any port."""
    direct = service.text("spec.clusterIP") == "None" or service.text("spec.type") == "ExternalName"
    return port is None or direct or any(part.number("port") == port for part in service.each("spec.ports"))


def _changed(workload: Workload, address: Address) -> datetime | None:
    return latest(workload.changed, address.origin.changed if address.origin else None)


def wrong_addresses(context: Context) -> Iterator[Fault]:
    for workload, addresses in context.wiring.addresses.items():
        for address in addresses if workload.active else ():
            if address.service is None:
                fault = _service_missing(context, workload, address) or _wrong_host(context, workload, address)
            elif _offers(address.service, address.port):
                fault = _wrong_service(context, workload, address, address.service)
            else:
                fault = _wrong_port(context, workload, address, address.service)
            if fault:
                yield replace(fault, onset=context.if_fresh(_changed(workload, address)))


def _service_missing(context: Context, caller: Workload, address: Address) -> Fault | None:
    """The workload is there and its Service is not."""
    target = context.cluster.workloads.get((caller.namespace, address.host.partition(".")[0]))
    own_namespace = address.host.split(".")[1:2] in ([], [caller.namespace])
    if not address.absent or not own_namespace or target in (None, caller) or context.wiring.services[target]:
        return None
    complaint = complaint_about(context, [caller], address.host)
    absent = f"Service/{target.name}"
    fault = quota_in_the_way(context, target, absent, ("services",))
    fault = fault or fault_of("service_missing", target, absent, caller=caller, address=address)
    strength = context.weigh(complaint, caller.changed, target.changed)
    victims = (*fault.victims, caller.entity)
    return replace(fault, quote=complaint.text if complaint else None, strength=strength, victims=victims)


def unexposed_by_quota(context: Context) -> Iterator[Fault]:
    """A new server that nothing names by address, left without a Service in a namespace that may have no more."""
    for workload in context.cluster.workloads.values():
        serves = workload.kind == "Deployment" and workload.ports
        named = context.cluster.get("Service", workload.namespace, workload.name)
        if serves and not named and not context.wiring.services[workload] and context.fresh(workload.changed):
            fault = quota_in_the_way(context, workload, tell("kubernetes.a_service", workload=workload), ("services",))
            yield from [replace(fault, strength=PROBABLE)] if fault else []


def _named_by(context: Context, workload: Workload, address: Address) -> KubeObject | None:
    """The Service that the variable is named after, as CART_SERVICE_ADDR is after cart."""
    stem = _squashed(ADDRESS_SUFFIX.sub("", address.variable))
    services = context.cluster.all("Service", workload.namespace)
    return next((service for service in services if stem and _squashed(service.name) == stem), None)


def _meant(context: Context, workload: Workload, address: Address) -> KubeObject | None:
    """The Service that a name which leads nowhere was most likely meant to be."""
    used = {link.service for link in context.wiring.links_from[workload]} | set(context.wiring.services[workload])
    named, label = _named_by(context, workload, address), address.host.partition(".")[0]
    if named and named not in used:
        return named
    for service in context.cluster.all("Service", workload.namespace):
        if service not in used and _offers(service, address.port):
            uncalled = address.port not in _COMMON_PORTS and not context.wiring.links_to[service]
            if label.startswith(service.name) or alike(label, service.name) or (uncalled and "." not in address.host):
                return service
    return None


def _wrong_host(context: Context, workload: Workload, address: Address) -> Fault | None:
    if any(address.host in alias.texts("hostnames") for alias in workload.template.each("spec.hostAliases")):
        return None
    complaint = complaint_about(context, [workload], address.host)
    unresolved = complaint and log_signature(context, "dns_lookup_failed").matches(complaint.text)
    if not address.absent and not unresolved:
        return None
    meant, changed = _meant(context, workload, address), _changed(workload, address)
    optional = _TELEMETRY.search(address.variable + address.host)
    if meant:
        strength = NOISE if optional and not workload.is_short else context.weigh(complaint, changed)
    elif not address.absent:
        return None
    elif complaint and not optional:
        strength = INFERRED if workload.is_short or context.fresh(changed) else STANDING
    elif context.is_crashing(workload):
        strength = NOISE
    else:
        # Charts leave the addresses of optional parts in place: a name that resembles nothing needs a failure to count.
        return None
    key, name = "dependency_address_wrong", meant.name if meant else tell("kubernetes.any_service")
    return fault_of(key, workload, address.where, complaint, strength, address=address, meant=name)


def _wrong_service(context: Context, workload: Workload, address: Address, service: KubeObject) -> Fault | None:
    """Two variables lead to one Service, and nobody calls the Service that one of them is named after."""
    named = _named_by(context, workload, address)
    others = [other for other in context.wiring.addresses[workload] if other.variable != address.variable]
    twice = any(other.service is service and _named_by(context, workload, other) is service for other in others)
    if named is None or named is service or not twice or named in context.wiring.services[workload]:
        return None
    strength = INFERRED if context.fresh(_changed(workload, address)) else NOISE
    key = "dependency_address_wrong.mixed_up"
    return fault_of(key, workload, address.where, None, strength, address=address, meant=named.name)


def _wrong_port(context: Context, workload: Workload, address: Address, service: KubeObject) -> Fault:
    ports = ", ".join(part.text("port") for part in service.each("spec.ports"))
    complaint = complaint_about(context, [workload], str(address), f"{service.text('spec.clusterIP')}:{address.port}")
    ours, theirs = _changed(workload, address), service.changed
    strength = context.weigh(complaint, ours, theirs)
    links = [link for link in context.wiring.links_to[service] if link.port]
    agreed = len({link.caller for link in links}) > 1 and all(link.port == address.port for link in links)
    values: dict[str, Any] = {"workload": workload, "address": address, "ports": ports}
    if agreed or (ours and theirs and theirs > ours + SAME_APPLY):
        blame, subject = context.wiring.behind(service), f"{service} spec.ports[*].port"
        return fault_of("service_port_mismatch", blame, subject, complaint, strength, victims=[workload], **values)
    return fault_of("dependency_port_wrong", workload, address.where, complaint, strength, **values)


def calls_to_itself(context: Context) -> Iterator[Fault]:
    """An address that is unset, or copied from a laptop, leads to localhost, where only the pod itself answers."""
    for workload in context.cluster.workloads.values():
        lines = context.complaints([workload], _REFUSED_LOCALLY)
        if not lines or not (workload.is_short or (len(lines) >= REPEATED and context.fresh(workload.changed))):
            continue
        containers = [container.spec for pod in workload.active for container in pod.containers]
        own = {port.number("containerPort") for container in containers for port in container.each("ports")}
        ports = {int(port) for port in re.findall(_LOCAL_PORT, lines[-1].text)} - own - set(_COMMON_PORTS)
        for service in context.cluster.all("Service", workload.namespace):
            offered = ports & {part.number("port") for part in service.each("spec.ports")}
            if offered and service not in context.wiring.services[workload] and not _TELEMETRY.search(service.name):
                # A sidecar need not list its ports, and may be the proxy that is meant.
                strength = INFERRED if len(workload.containers) == 1 else STANDING
                key, subject = "dependency_address_wrong.localhost", f"{workload} containers[*].env"
                yield fault_of(key, workload, subject, lines[-1], strength, service=service, port=min(offered))


def dns_misconfigured(context: Context) -> Iterator[Fault]:
    """The pod does not use cluster DNS, and it shows."""
    resolvers = {item.text("spec.clusterIP") for item in context.cluster.all("Service", SYSTEM_NAMESPACE)}
    for workload in context.cluster.workloads.values():
        spec = workload.template.at("spec")
        policy, servers = spec.text("dnsPolicy") or "ClusterFirst", spec.texts("dnsConfig.nameservers")
        if policy == "None" and not any(server in resolvers or server.startswith("169.254.") for server in servers):
            setting = tell("kubernetes.own_name_servers", servers=", ".join(servers))
        elif policy == "Default" or (policy == "ClusterFirst" and spec.flag("hostNetwork")):
            setting = "dnsPolicy Default" if policy == "Default" else tell("kubernetes.host_network")
        else:
            continue
        lookups = context.complaints([workload], log_signature(context, "dns_lookup_failed").pattern)
        needs = policy == "None" or any(address.service for address in context.wiring.addresses[workload])
        if workload.namespace != SYSTEM_NAMESPACE and needs and (lookups or context.is_crashing(workload)):
            quote, strength = lookups[-1] if lookups else None, context.weigh(lookups, otherwise=PROBABLE)
            yield fault_of("pod_dns_misconfigured", workload, f"{workload} dnsPolicy", quote, strength, setting=setting)
