"""Containers that do not start, or do not stay up."""

from dataclasses import replace
from datetime import timedelta

from rootcall.servers.kit.loglines import is_error, level_of
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, PROBABLE, STANDING, SYMPTOM, UNEXPLAINED, Fault, fault_of
from rootcall.servers.kubernetes.podlogs import find, line_of
from rootcall.servers.kubernetes.pods import Container, Pod
from rootcall.servers.kubernetes.signatures import recognise, signatures

# What ends a process is among the last things that it prints; a Java stack trace can be this long.
LAST_LINES = 200
# Beyond its grace period, a pod is normally gone in seconds.
STUCK_DELETING = timedelta(minutes=5)
_SETTING_UP = ("", "ContainerCreating", "PodInitializing")
_PULLING = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError")
_NOT_STARTED = (
    "CreateContainerConfigError", "CreateContainerError", "RunContainerError", "PostStartHookError",
    "StartError", "ContainerCannotRun",
)  # fmt: skip


def _warnings(context: Context, pod: Pod, container: Container | None = None) -> list[str]:
    events = context.cluster.warnings(pod.object)
    ours = (event for event in events if container is None or event.container in ("", container.name))
    return [event.message for event in ours if event.reason not in ("Unhealthy", "FailedScheduling")]


def evicted(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    messages = [pod.object.text("status.message"), pod.object.condition("DisruptionTarget").text("message")]
    return recognise(context, "eviction", messages, workload, node=pod.node) if pod.phase == "Failed" else None


def stuck_deleting(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    if not pod.deleted:
        return None
    finalizers = ", ".join(pod.object.texts("metadata.finalizers"))
    key = "pod_stuck_terminating" + ".finalizers" * bool(finalizers)
    # A StatefulSet cannot replace a pod until the old one is gone.
    strength = INFERRED if workload.is_short and workload.kind == "StatefulSet" else STANDING
    subject = f"Pod/{pod.name} metadata.finalizers"
    return fault_of(key, workload, subject, None, strength, pod.deleted, pod=pod.name, finalizers=finalizers)


def image_not_pulled(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    for container in pod.containers:
        if container.waiting in _PULLING:
            messages = [*_warnings(context, pod, container), container.status.text("state.waiting.message")]
            messages.sort(key=lambda message: "Failed to pull" not in message)
            return recognise(context, "image", [*messages, container.waiting], workload, container, pod.node)
    return None


def not_set_up(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    """Volumes, the sandbox and the network come before any container."""
    is_waiting = all(container.waiting in _SETTING_UP and not container.has_run for container in pod.containers)
    if pod.node and pod.phase == "Pending" and is_waiting:
        return recognise(context, "setup", _warnings(context, pod), workload, pod.main, pod.node)
    return None


def not_started(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    for container in pod.troubled(context.now):
        hook_failed = container.restarts and container.spec.at("lifecycle.postStart")
        if container.waiting in _NOT_STARTED or container.last_end.text("reason") in _NOT_STARTED or hook_failed:
            own = [container.status.text("state.waiting.message"), container.last_end.text("message")]
            messages = own + _warnings(context, pod, container)
            if fault := recognise(context, "start", messages, workload, container, pod.node):
                return fault
    return None


def out_of_memory(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    for container in pod.troubled(context.now) or pod.containers:
        is_current = not container.running or context.fresh(container.ended)
        if container.last_end.text("reason") == "OOMKilled" and is_current:
            limit = container.spec.text("resources.limits.memory")
            key, subject = "out_of_memory" + ".unlimited" * (not limit), f"{container.path}.resources.limits.memory"
            return fault_of(key, workload, f"{workload} {subject}", "OOMKilled", container=container, limit=limit)
    return None


def _last_output(context: Context, pod: Pod, container: Container) -> bytes:
    """The end of the run that failed, which is the previous one once another has started."""
    current, previous = (context.output(pod, container, earlier) for earlier in (False, True))
    log = (previous or current) if container.running and container.restarts else (current or previous)
    return b"\n".join([*log.split(b"\n")[-LAST_LINES:], container.last_end.text("message").encode(errors="replace")])


def _killed_by_probe(context: Context, pod: Pod) -> bool:
    return any("probe" in event.message for event in context.cluster.events(pod.object, "Killing"))


def failure_in_log(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    hosts = [address.host for address in context.wiring.addresses[workload] if address.service]
    for container in pod.troubled(context.now):
        log = _last_output(context, pod, container)
        for signature in signatures(context.packs, "log"):
            # Programs try, warn and carry on: what is logged below error level is not why they stopped.
            lines = [line for line in find(log, signature.pattern) if is_error(level_of(line.text) or "error")]
            if signature.rule.strength <= PROBABLE and _killed_by_probe(context, pod):
                # It did not stop by itself, so a failed connection counts only if it was to something that it needs.
                lines = [line for line in lines if any(host in line.text for host in hosts)]
            if lines:
                fault = signature.fault(lines[-1].text, workload, container, pod.node)
                return fault if container.last_end else replace(fault, strength=min(fault.strength, PROBABLE))
    return None


def port_shared(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    """The containers of a pod share one network, so only the first to listen on a port gets it."""

    def ports(container: Container) -> set[tuple[str, str]]:
        return {(port.text("containerPort"), port.text("protocol") or "TCP") for port in container.spec.each("ports")}

    for crashed in (container for container in pod.troubled(context.now) if container.last_end):
        for other in pod.containers:
            if other is not crashed and other.running and (both := ports(crashed) & ports(other)):
                subject, names = f"{workload} {crashed.path}.ports", (crashed.name, other.name)
                return fault_of("port_in_use", workload, subject, None, INFERRED, names=names, port=min(both)[0])
    return None


def exits_at_once(context: Context, workload: Workload, pod: Pod) -> Fault | None:
    for container in pod.troubled(context.now):
        code, subject = container.last_end.number("exitCode", -1), f"{workload} {container.path}.command"
        if container.restarts >= 2 and code == 0 and not _killed_by_probe(context, pod):
            return fault_of("container_exits_early", workload, subject, None, INFERRED, container=container)
        if code in (126, 127):
            return fault_of("command_invalid", workload, subject, None, INFERRED, code=code)
    return None


def unexplained(context: Context, workload: Workload, pod: Pod) -> Fault:
    """No rule matched: say what is wrong, with the best evidence at hand."""
    troubled = pod.troubled(context.now) or [container for container in pod.containers if container.restarts]
    crashed = next((container for container in troubled if container.last_end), None)
    warning = next((event.message for event in context.cluster.warnings(pod.object)), None)
    quote = warning or pod.object.text("status.message") or pod.object.condition("PodScheduled").text("message")
    if crashed is None:
        return fault_of(f"{UNEXPLAINED}.pod", workload, f"Pod/{pod.name} status", quote, SYMPTOM, pod=pod)
    lines = [line_of(raw).text for raw in _last_output(context, pod, crashed).splitlines() if raw.strip()]
    error = next((line for line in reversed(lines) if is_error(level_of(line))), lines[-1] if lines else None)
    key, subject, code = f"{UNEXPLAINED}.crash", f"Pod/{pod.name} {crashed.path}", crashed.last_end.number("exitCode")
    return fault_of(key, workload, subject, error or quote, PROBABLE - 0.05, container=crashed, code=code)
