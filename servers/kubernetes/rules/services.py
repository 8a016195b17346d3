"""Services that lead nowhere although their pods are well."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import re2

from rootcall.messages import tell
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, NOISE, STANDING, Fault, fault_of
from rootcall.servers.kubernetes.objects import KubeObject, Tree, latest, spelled, target_port
from rootcall.servers.kubernetes.podlogs import Line, find
from rootcall.servers.kubernetes.pods import PROBE_HANDLERS, PROBES

# One or two slips of the keyboard in a name of ordinary length.
ALIKE = 0.85
_LISTENS = r"(?:listening|running on|serving|bound to|started on)"
_TROUBLE = r"(?:error|fail|refused|unavailable|time ?out|timed out|unreachable|no such host|unknownhost|ENOTFOUND)\w*"


def alike(one: str, other: str) -> bool:
    matcher = SequenceMatcher(None, one, other)
    return matcher.real_quick_ratio() >= ALIKE and matcher.ratio() >= ALIKE


def complaint_about(context: Context, callers: list[Workload], *names: str) -> Line | None:
    """A caller's recent error that names one of these hosts."""
    host = rf"(?:^|[^\w.\n-])(?:{'|'.join(re2.escape(name) for name in names if name)})(?:[^\w\n-]|$)"
    lines = context.complaints(callers, f"{_TROUBLE}.*{host}|{host}.*{_TROUBLE}") if callers else []
    return lines[-1] if lines else None


def caller_complaint(context: Context, service: KubeObject) -> Line | None:
    address = service.text("spec.clusterIP")
    return complaint_about(context, context.wiring.callers(service), service.name, "" if address == "None" else address)


def _fault(context: Context, service: KubeObject, workload: Workload, key: str, field: str, **values: Any) -> Fault:
    complaint = caller_complaint(context, service)
    endpoints = context.cluster.get("Endpoints", service.namespace, service.name)
    changed = latest(service.changed, workload.changed, endpoints.changed if endpoints else None)
    strength, onset = context.weigh(complaint, changed), context.if_fresh(changed)
    values |= {"service": service, "selector": spelled(service.pairs("spec.selector"))}
    callers = context.wiring.callers(service)
    return fault_of(key, workload, f"{service} {field}", complaint, strength, onset, victims=callers, **values)


def selector_mismatch(context: Context) -> Iterator[Fault]:
    for service, backends in context.wiring.backends.items():
        selector = service.pairs("spec.selector")
        if not selector or service.text("spec.type") == "ExternalName":
            continue
        namesake = context.cluster.workloads.get((service.namespace, service.name))
        if backends and not _bypasses_namesake(context, service):
            continue
        if meant := namesake or _meant(context, service):
            # Some Services select a label that is set at run time, such as a database's elected leader.
            if not meant.ready:
                continue
            labels = spelled({key: text for key, text in meant.labels.items() if key in selector} or meant.labels)
            key, other = "service_selector_mismatch" + ".other" * bool(backends), next(iter(backends), None)
            yield _fault(context, service, meant, key, "spec.selector", labels=labels, other=other)
        elif context.cluster.all("Pod", service.namespace):
            complaint = caller_complaint(context, service)
            strength = context.weigh(complaint, otherwise=STANDING if context.wiring.callers(service) else NOISE)
            key, subject, wanted = "service_without_pods", f"{service} spec.selector", spelled(selector)
            yield fault_of(key, service.entity, subject, complaint, strength, service=service, selector=wanted)


def _bypasses_namesake(context: Context, service: KubeObject) -> bool:
    """The workload of the Service's own name runs, and no Service leads to it."""
    namesake = context.cluster.workloads.get((service.namespace, service.name))
    return namesake is not None and namesake.ready > 0 and not context.wiring.services[namesake]


def _meant(context: Context, service: KubeObject) -> Workload | None:
    """The workload whose labels the selector misses by a slip, or by one label too many."""
    selector = service.pairs("spec.selector")
    for workload in context.cluster.workloads.values():
        if workload.namespace != service.namespace or workload.is_batch:
            continue
        labels = workload.labels
        missed = [(key, text) for key, text in selector.items() if labels.get(key) != text]
        if len(missed) != 1:
            continue
        key, text = missed[0]
        related = service.name.startswith(f"{workload.name}-") or not context.wiring.services[workload]
        if related and (alike(text, labels.get(key, "")) or text in labels.values()):
            return workload
        if len(selector) > 1 and not context.wiring.services[workload] and alike(service.name, workload.name):
            return workload
    return None


def selector_too_wide(context: Context) -> Iterator[Fault]:
    """The selector also picks pods that do not serve the port, so a share of the calls is refused."""
    for service, backends in context.wiring.backends.items():
        targets = _targets(service)
        # A named port is looked up in each pod, and the pods without it get no traffic.
        if len(backends) < 2 or service.text("spec.clusterIP") == "None" or not all(map(str.isdecimal, targets)):
            continue
        serving = [backend for backend in backends if _serves(backend, targets)]
        others = [backend for backend in backends if backend.ready and backend not in serving]
        if serving and others and caller_complaint(context, service):
            values = {"other": others[0], "port": targets[0], "labels": spelled(serving[0].labels)}
            yield _fault(context, service, serving[0], "service_selector_mismatch.wide", "spec.selector", **values)


def _targets(service: KubeObject) -> list[str]:
    return [target_port(part) for part in service.each("spec.ports")]


def _serves(workload: Workload, ports: list[str]) -> bool:
    listed = {port.text("containerPort") for port in workload.ports}
    return any(port in listed or any(_mentions(container, port) for container in workload.containers) for port in ports)


def loopback_only(context: Context) -> Iterator[Fault]:
    """The server says that it listens on 127.0.0.1, and callers or probes, which use the pod's IP, fail."""
    for service, backends in context.wiring.backends.items():
        ports = "|".join(filter(str.isdecimal, _targets(service)))
        for workload in backends if ports else ():
            logs = [context.output(pod, container, False) for pod in workload.active for container in pod.containers]
            # Servers that listen everywhere often print the loopback address too, as a link to click.
            local = [line for log in logs for line in find(log, rf"{_LISTENS}.*127\.0\.0\.1:(?:{ports})\b")]
            if not local or any(find(log, rf"{_LISTENS}.*(?:0\.0\.0\.0|\[::\])") for log in logs):
                continue
            refused = (warning for pod in workload.active if not pod.ready for warning in context.warnings(pod.object))
            if any("connection refused" in event.message for event in refused) or caller_complaint(context, service):
                subject, callers = f"{workload} listen address", context.wiring.callers(service)
                yield fault_of("listens_on_loopback", workload, subject, local[-1], victims=callers)


def port_mismatch(context: Context) -> Iterator[Fault]:
    for service, backends in context.wiring.backends.items():
        pods = [pod for workload in backends for pod in workload.active if pod.ready]
        specs = [container.spec for pod in pods for container in pod.containers]
        listed = [port for spec in specs for port in spec.each("ports")]
        ports = service.each("spec.ports")
        wrong = [(port, problem) for port in ports if (problem := _port_problem(context, service, port, listed, specs))]
        # A chart often lists a metrics port that is switched off; the ports that callers use are what matters.
        used = {link.port for link in context.wiring.links_to[service]}
        wrong = [pair for pair in wrong if len(wrong) == len(ports) or pair[0].number("port") in used]
        if not pods or not wrong or _bypasses_namesake(context, service):
            continue
        port, cause = wrong[0]
        target, workload = target_port(port), backends[0]
        numbers = dict.fromkeys(part.text("containerPort") for part in workload.ports or listed)
        offered = ", ".join(numbers) or tell("kubernetes.no_named_port")
        field = "spec.ports[*].protocol" if cause == "service_protocol_mismatch" else "spec.ports[*].targetPort"
        values = {"port": port.text("port"), "protocol": port.text("protocol") or "TCP", "target": target}
        yield _fault(context, service, workload, cause, field, offered=offered, **values)


def _port_problem(
    context: Context, service: KubeObject, port: Tree, listed: list[Tree], specs: list[Tree]
) -> str | None:
    target = target_port(port)
    same = [part for part in listed if target in (part.text("containerPort"), part.text("name"))]
    if same:
        protocols = {part.text("protocol") or "TCP" for part in same}
        return None if (port.text("protocol") or "TCP") in protocols else "service_protocol_mismatch"
    if not target.isdecimal():
        return None if port.text("name") in _resolved_ports(context, service) else "service_target_port_mismatch"
    # Listing a port is optional, so any sign that the container uses this one clears it.
    return None if not listed or any(_mentions(spec, target) for spec in specs) else "service_target_port_mismatch"


def _resolved_ports(context: Context, service: KubeObject) -> set[str]:
    endpoints = context.cluster.get("Endpoints", service.namespace, service.name)
    groups = endpoints.each("subsets") if endpoints else []
    for item in context.cluster.all("EndpointSlice", service.namespace):
        if item.labels.get("kubernetes.io/service-name") == service.name:
            groups.append(item)
    return {port.text("name") for group in groups for port in group.each("ports")}


def _mentions(container: Tree, port: str) -> bool:
    texts = [container.text(f"{kind}Probe.{handler}.port") for kind in PROBES for handler in PROBE_HANDLERS]
    texts += [part.text("value") for part in container.each("env")] + container.texts("args")
    local = ("=", "=:", "0.0.0.0:", "+:", "*:")
    return any(text in (port, f":{port}") or text.endswith(tuple(text + port for text in local)) for text in texts)


def load_balancer_pending(context: Context) -> Iterator[Fault]:
    for service in context.cluster.all("Service"):
        warnings = context.warnings(service)
        if service.text("spec.type") == "LoadBalancer" and not service.each("status.loadBalancer.ingress") and warnings:
            key, subject, event = "load_balancer_not_provisioned", f"{service} status.loadBalancer", warnings[0]
            yield fault_of(key, context.wiring.behind(service), subject, event, INFERRED, event.first, service=service)
