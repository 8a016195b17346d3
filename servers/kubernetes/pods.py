"""A pod's and its containers' state, in the terms that rules ask about."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from rootcall.servers.kubernetes.objects import KubeObject, Tree, earliest, latest

# The kubelet's longest wait between restarts.
LONGEST_BACKOFF = timedelta(minutes=5)
# The wait reaches that length after about this many restarts.
RESTARTS_TO_LONGEST_BACKOFF = 6
# A container that has stayed up this long, and longer than last time, has stopped looping.
SETTLED_AFTER = timedelta(minutes=3)
PROBES = ("startup", "liveness", "readiness")
PROBE_HANDLERS = ("httpGet", "grpc", "tcpSocket")  # those with a port


class Container:
    def __init__(self, spec: Tree, status: Tree, init: bool) -> None:
        self.spec, self.status, self.init = spec, status, init
        self.name = spec.text("name")
        self.path = f"{'initContainers' if init else 'containers'}[{self.name}]"
        self.restarts = status.number("restartCount")
        self.waiting = status.text("state.waiting.reason")
        self.running = status.get("state.running") is not None
        self.started = status.time("state.running.startedAt")
        self.last_end = status.at("state.terminated") or status.at("lastState.terminated")
        began, self.ended = self.last_end.time("startedAt"), self.last_end.time("finishedAt")
        self.last_run = self.ended - began if began and self.ended else None
        self.has_run = self.running or bool(self.last_end)
        completed = status.number("state.terminated.exitCode", -1) == 0 and (init or not self.restarts)
        self.fine = completed or status.flag("ready")

    def looping(self, now: datetime) -> bool:
        """Restarted again and again, even if it happens to be up at this moment."""
        if self.restarts < 2 or self.ended is None or (self.fine and not self.running):
            return False
        # Runs longer than the back-off are not a loop, however many there have been over the months.
        last_run = self.last_run or timedelta(0)
        return last_run <= 2 * LONGEST_BACKOFF and now - self.ended <= max(SETTLED_AFTER, 1.5 * last_run)


def _containers_of(pod: KubeObject) -> Iterator[Container]:
    """In the order in which they start."""
    for specs, statuses in (("initContainers", "initContainerStatuses"), ("containers", "containerStatuses")):
        named = {status.text("name"): status for status in pod.each(f"status.{statuses}")}
        for spec in pod.each(f"spec.{specs}"):
            yield Container(spec, named.get(spec.text("name"), Tree(None)), specs == "initContainers")


class Pod:
    def __init__(self, item: KubeObject) -> None:
        self.object, self.name, self.spec = item, item.name, item.at("spec")
        self.node = item.text("spec.nodeName")
        self.phase = item.text("status.phase")
        self.finished = self.phase in ("Succeeded", "Failed")
        self.deleted = item.time("metadata.deletionTimestamp")
        self.containers = list(_containers_of(item))
        self.restarts = sum(container.restarts for container in self.containers)
        self.last_restart = latest(*(container.ended for container in self.containers if container.restarts))
        seems_ready = self.phase == "Running" and all(one.fine for one in self.containers if one.status)
        self.ready = item.has("Ready") if item.condition("Ready") else seems_ready

    @property
    def main(self) -> Container | None:
        """The container that `kubectl logs` would pick."""
        default = self.object.annotations.get("kubectl.kubernetes.io/default-container")
        regular = [container for container in self.containers if not container.init]
        return next((container for container in regular if container.name == default), regular[0] if regular else None)

    @property
    def state(self) -> str:
        """One word, like the STATUS column of `kubectl get pods`."""
        if self.deleted:
            return "Terminating"
        reasons = (
            container.waiting or container.status.text("state.terminated.reason")
            for container in self.containers
            if not container.fine
        )
        reason = self.object.text("status.reason") or next(filter(None, reasons), "")
        return reason or ("NotReady" if self.phase == "Running" and not self.ready else self.phase or "Unknown")

    def troubled(self, now: datetime) -> list[Container]:
        return [container for container in self.containers if not container.fine or container.looping(now)]

    def unwell_since(self, now: datetime) -> datetime | None:
        created = self.object.created
        if self.phase == "Pending":
            return created
        unready = None if self.ready else self.object.condition("Ready").time("lastTransitionTime")
        since = earliest(unready, self.last_restart)
        # Readiness flips at every turn of a crash loop, so only the count tells how long that has gone on.
        turns = max((container.restarts for container in self.troubled(now) if container.last_end), default=0)
        if since and turns:
            looped = max(turns - RESTARTS_TO_LONGEST_BACKOFF, 1) * LONGEST_BACKOFF
            since = min(since, now - min(looped, timedelta(days=365)))
        return latest(since, created)
