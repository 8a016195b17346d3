"""Probes that fail because of how they are written, as opposed to a container that is truly unwell."""

import re
from dataclasses import replace
from datetime import timedelta
from typing import Any

from rootcall.messages import tell
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import ESTABLISHED, INFERRED, Fault, fault_of
from rootcall.servers.kubernetes.objects import Event, Tree
from rootcall.servers.kubernetes.pods import PROBE_HANDLERS, PROBES, Container, Pod

_WRONG_PROTOCOL = re.compile(
    r"malformed HTTP|HTTP response to HTTPS|HTTP request to an HTTPS|does not look like a TLS"
    r"|does not implement the grpc health|frame too large|error reading server preface",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(r"refused|failed to connect|timeout|deadline exceeded|connection reset", re.IGNORECASE)
_NOT_LISTENING = re.compile(r"refused|failed to connect", re.IGNORECASE)
_HUNG_UP = re.compile(r": EOF|connection reset|failed to connect service")
_UNDERSTOOD_OR_CLOSED = re.compile(r"refused|health rpc|service unhealthy|statuscode: 5")
_WRONG_PATH = re.compile(r"statuscode: (40[1345])")
_NO_COMMAND = re.compile(r"executable file not found|no such file or directory|: not found", re.IGNORECASE)
# Killed later than this, a container had time enough to start, and the probe's timing is not at fault.
GENEROUS_START = timedelta(seconds=60)


class _Probe:
    """A probe that is failing."""

    def __init__(self, kind: str, container: Container, declared: Tree, event: Event) -> None:
        """`declared` is the container as the workload has it: a service mesh rewrites the pod's probes."""
        self.kind, self.container, self.declared, self.event = kind, container, declared, event
        self.spec = declared.at(f"{kind}Probe")
        self.handler, self.port = _target(self.spec, declared)
        self.rewritten = (self.handler, self.port) != _target(container.spec.at(f"{kind}Probe"), declared)
        others = (declared.at(f"{other}Probe") for other in PROBES if other != kind)
        self.siblings = [_target(probe, declared) for probe in others if probe]  # the handler and port of each


def _target(probe: Tree, container: Tree) -> tuple[str, str]:
    """The handler, and its port as a number."""
    handler = next((handler for handler in PROBE_HANDLERS if probe.get(handler) is not None), "")
    port = probe.text(f"{handler}.port")
    named = {port.text("name"): port.text("containerPort") for port in container.each("ports")}
    return handler, named.get(port, port) if port else ""


def _failing(context: Context, workload: Workload, pod: Pod) -> list[_Probe]:
    owner = context.cluster.get("ReplicaSet", workload.namespace, pod.object.owner.text("name"))
    template = owner.at("spec.template") if owner else workload.template
    declared = {part.text("name"): part for part in template.each("spec.containers")}
    events = context.cluster.warnings(pod.object, "Unhealthy")
    found = []
    for container in pod.troubled(context.now):
        spec = declared.get(container.name, container.spec)
        ours = [event for event in events if event.container in ("", container.name)]
        for kind in PROBES:
            # A container that is down fails its readiness probe whatever the probe says.
            is_down = kind == "readiness" and (not container.running or container.looping(context.now))
            if spec.at(f"{kind}Probe") and not is_down:
                found += [_Probe(kind, container, spec, one) for one in ours if one.message.lower().startswith(kind)]
    return [probe for probe in found if probe.kind == "readiness" or _killed_by(context, pod, probe)]


def _killed_by(context: Context, pod: Pod, probe: _Probe) -> bool:
    notice = f"{probe.container.name} failed {probe.kind} probe"
    kills = context.cluster.events(pod.object, "Killing")
    signalled = probe.container.last_end.number("exitCode") in (137, 143)
    return any(notice in event.message for event in kills) or (signalled and not kills)


def _fault(workload: Workload, probe: _Probe, problem: str, field: str, **values: Any) -> Fault:
    effect = tell("kubernetes.never_ready" if probe.kind == "readiness" else "kubernetes.restarting")
    subject = f"{workload} {probe.container.path}.{probe.kind}Probe.{field}"
    fault = fault_of(f"probe_{problem}", workload, subject, probe.event, effect=effect, kind=probe.kind, **values)
    return fault if problem == "command_invalid" else replace(fault, cause=f"{probe.kind}_{fault.cause}")


def _wrong_port(context: Context, workload: Workload, probe: _Probe) -> Fault | None:
    handler, port = probe.handler, probe.port
    targeted = (part for service in context.wiring.services[workload] for part in service.each("spec.ports"))
    ports = [port.text("containerPort") for port in workload.ports] or [part.text("targetPort") for part in targeted]
    silent = probe.rewritten or not port.isdecimal() or _NO_ANSWER.search(probe.event.message)
    if not port or not ports or port in ports or not silent:
        return None
    fault = _fault(workload, probe, "wrong_port", f"{handler}.port", port=port, ports=", ".join(ports), first=ports[0])
    # Listing a port is optional, so it takes another probe on a listed port to rule out an unlisted admin port.
    confirmed = any(its_port in ports for _, its_port in probe.siblings)
    return replace(fault, strength=ESTABLISHED if confirmed else INFERRED)


def _wrong_protocol(context: Context, workload: Workload, probe: _Probe) -> Fault | None:
    handler, port = probe.handler, probe.port
    message = probe.event.message
    spoken = {other for other, its_port in probe.siblings if its_port == port}
    for service in context.wiring.services[workload]:
        for part in service.each("spec.ports"):
            name = part.text("appProtocol") or part.text("name")
            if part.text("targetPort") == port and name.startswith(("grpc", "http")):
                spoken.add("grpc" if name.startswith("grpc") else "httpGet")
    if handler not in ("grpc", "httpGet") or handler in spoken:
        contradicted = False
    elif spoken == {"tcpSocket"}:
        # The port is open, or the other probe would fail too.
        contradicted = probe.kind == "readiness" and not probe.container.restarts and bool(_HUNG_UP.search(message))
    else:
        contradicted = bool(spoken) and (probe.rewritten or not _UNDERSTOOD_OR_CLOSED.search(message))
    if not contradicted and not _WRONG_PROTOCOL.search(message):
        return None
    protocol = (probe.spec.text("httpGet.scheme") or "HTTP") if handler == "httpGet" else handler or "exec"
    return _fault(workload, probe, "wrong_protocol", handler, protocol=protocol, port=port)


def _wrong_request(context: Context, workload: Workload, probe: _Probe) -> Fault | None:
    if (status := _WRONG_PATH.search(probe.event.message)) and not _wrong_protocol(context, workload, probe):
        path = probe.spec.text("httpGet.path") or "/"
        return _fault(workload, probe, "wrong_path", "httpGet.path", path=path, status=status[1])
    if probe.spec.get("exec") and _NO_COMMAND.search(probe.event.message):
        return _fault(workload, probe, "command_invalid", "exec.command")
    return None


def _too_early(workload: Workload, probe: _Probe) -> Fault | None:
    spec, run = probe.spec, probe.container.last_run
    guarded = probe.kind == "liveness" and probe.declared.at("startupProbe")
    if probe.kind == "readiness" or guarded or run is None or not _NO_ANSWER.search(probe.event.message):
        return None
    period = spec.number("periodSeconds", 10)
    allowed = spec.number("initialDelaySeconds") + period * spec.number("failureThreshold", 3)
    # Killed at the first opportunity, so it never passed once. The rest is the time that it took to stop.
    grace = workload.template.number("spec.terminationGracePeriodSeconds", 30)
    at_once = run.total_seconds() <= allowed + period + grace
    if not at_once or (allowed > GENEROUS_START.total_seconds() and not _NOT_LISTENING.search(probe.event.message)):
        return None
    return replace(_fault(workload, probe, "too_early", "initialDelaySeconds", seconds=allowed), strength=INFERRED)


def probe_miswritten(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    rules, probes = (_wrong_port, _wrong_request, _wrong_protocol), _failing(context, workload, pod)
    return next(filter(None, (rule(context, workload, probe) for rule in rules for probe in probes)), None)


def probe_impatient(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    faults = (_too_early(workload, probe) for probe in _failing(context, workload, pod))
    return next(filter(None, faults), None)
