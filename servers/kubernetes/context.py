"""What the rules look at: the cluster's objects, who calls whom, the pods' logs, and the window."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from rootcall.packs.library import Library
from rootcall.schema.window import Window
from rootcall.servers.kubernetes.cluster import Cluster, Workload
from rootcall.servers.kubernetes.faults import ESTABLISHED, INFERRED, STANDING
from rootcall.servers.kubernetes.objects import Event, KubeObject
from rootcall.servers.kubernetes.podlogs import Line, LogRef, find
from rootcall.servers.kubernetes.pods import Container, Pod
from rootcall.servers.kubernetes.topology import Wiring

# A change shows within minutes, but people take a while to notice and to name a window.
LEAD_TIME = timedelta(minutes=30)
# What has not recurred for this long has stopped; the kubelet repeats an event at least every five minutes.
ONGOING = timedelta(minutes=6)


@dataclass(frozen=True)
class Context:
    cluster: Cluster
    wiring: Wiring
    logs: Mapping[LogRef, bytes]
    window: Window
    now: datetime  # when the objects were read
    packs: Library

    def fresh(self, *changes: datetime | None) -> bool:
        return any(at and self.window.start - LEAD_TIME <= at <= self.window.end for at in changes)

    def if_fresh(self, change: datetime | None) -> datetime | None:
        """A change is a fault's onset only when it falls near the window."""
        return change if self.fresh(change) else None

    def ongoing(self, at: datetime | None) -> bool:
        return at is None or at >= min(self.now, self.window.end) - ONGOING

    def age(self, item: KubeObject) -> timedelta:
        return self.now - (item.created or self.window.start)

    def weigh(self, proof: object, *changes: datetime | None, otherwise: float = STANDING) -> float:
        """A wrong setting is this incident's cause only if it is new, or something is seen to fail by it."""
        return ESTABLISHED if proof else INFERRED + 0.02 if self.fresh(*changes) else otherwise

    def is_crashing(self, workload: Workload) -> bool:
        """Some pod has started, and is failing."""
        return any(pod.phase == "Running" and pod.troubled(self.now) for pod in workload.active)

    def warnings(self, item: KubeObject) -> list[Event]:
        return [event for event in self.cluster.warnings(item) if not event.last or event.last >= self.window.start]

    def output(self, pod: Pod, container: Container, previous: bool) -> bytes:
        return self.logs.get(LogRef(pod.object.namespace, pod.name, container.name, previous), b"")

    def complaints(self, workloads: Iterable[Workload], pattern: str) -> list[Line]:
        """Matching lines that these workloads are still writing, or wrote as they last crashed."""
        found = []
        for pod in (pod for workload in workloads for pod in workload.active):
            for container in pod.containers:
                crashing = not container.fine and container.restarts > 0
                for previous in (True, False) if crashing else (False,):
                    lines = find(self.output(pod, container, previous), pattern)
                    found += [line for line in lines if crashing or self.ongoing(line.time)]
        return found
