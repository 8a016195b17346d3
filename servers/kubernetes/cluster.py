"""One reading of a cluster, indexed: objects by name, events by object, and pods by the workload they belong to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property

from rootcall.schema.entity import Entity, workload_of
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kubernetes.helm import is_release
from rootcall.servers.kubernetes.kinds import CONTROLLERS, kind_key
from rootcall.servers.kubernetes.objects import Event, KubeObject, Tree, latest
from rootcall.servers.kubernetes.pods import Pod

_DEPLOYED = ("Deployment", "StatefulSet", "DaemonSet")
# Chains of owners are three or four long. The bound also ends a loop.
_MOST_OWNERS = 8


def owner_name(item: KubeObject) -> str:
    """The workload that an object belongs to, from the object alone."""
    owner = item.owner
    kind, name = owner.text("kind"), owner.text("name")
    if item.kind == "Event":
        kind, _, name = Event.of(item).about
        return workload_of(name) if kind == "Pod" else name.rpartition("-")[0] if kind == "ReplicaSet" else name
    if item.kind in ("ReplicaSet", "ControllerRevision", "EndpointSlice") or (item.kind, kind) == ("Job", "CronJob"):
        return name or item.name
    if is_release(item):
        return item.labels.get("name") or item.name
    if item.kind != "Pod":
        return item.name
    if kind == "Node":
        return item.name.removesuffix(f"-{name}")
    suffix = item.labels.get("pod-template-hash") or item.labels.get("rollouts-pod-template-hash")
    if kind == "ReplicaSet" and suffix:
        return name.removesuffix(f"-{suffix}")
    return name if kind in _DEPLOYED else workload_of(item.name)


class Workload:
    """A controller with its pods and revisions: what metrics, logs and traces call a service."""

    def __init__(self, namespace: str, name: str, objects: list[KubeObject]) -> None:
        self.namespace, self.name, self.objects = namespace, name, objects
        self.entity = Entity(name=name, namespace=namespace or None)
        self.controller = controller = next((one for one in objects if one.kind != "Pod" and one.name == name), None)
        # ReplicaSets, ControllerRevisions and Jobs
        self.parts = [item for item in objects if item.kind != "Pod" and item is not controller]
        self.pods = [Pod(item) for item in objects if item.kind == "Pod"]
        self.active = [pod for pod in self.pods if not pod.finished and not pod.deleted]
        # Without a controller, its first pod stands for it.
        first_pod = self.pods[0].object if self.pods else None
        self._head = head = controller or first_pod

        self.kind = controller.kind if controller else first_pod.owner.text("kind") if first_pod else ""
        self.is_batch = self.kind in ("Job", "CronJob")
        self.is_per_node = self.kind in ("DaemonSet", "Node")  # the second owns static pods

        # What has the pods' `metadata` and `spec`.
        declared = controller and (controller.at("spec.template") or controller.at("spec.jobTemplate.spec.template"))
        self.template = declared or first_pod or Tree(None)
        self.labels = self.template.pairs("metadata.labels")
        self.containers = self.template.each("spec.containers") + self.template.each("spec.initContainers")
        self.ports = [port for container in self.containers for port in container.each("ports")]
        # When that template was last replaced.
        revised = (part.created for part in self.parts if part.kind != "Job")
        self.changed = latest(head.created if head else None, *revised)

        self.ready = sum(pod.ready for pod in self.active)
        if controller is None or self.is_batch:
            self.desired = len(self.active)
        elif self.kind == "DaemonSet":
            self.desired = controller.number("status.desiredNumberScheduled")
        else:
            self.desired = controller.number("spec.replicas", 1)
        self.is_short = self.ready < self.desired
        self.is_up = 0 < self.desired <= self.ready

    def __str__(self) -> str:
        return str(self._head or self.name)


class Cluster:
    def __init__(self, objects: Iterable[KubeObject]) -> None:
        self._named = {(item.kind, item.namespace, item.name): item for item in objects}
        self._listed: dict[tuple[str, str | None], list[KubeObject]] = defaultdict(list)
        self._events: dict[tuple[str, str, str], list[Event]] = defaultdict(list)
        for (kind, namespace, _), item in sorted(self._named.items()):
            self._listed[kind, None].append(item)
            self._listed[kind, namespace].append(item)
        events = map(Event.of, self.all("Event"))
        for event in sorted(events, key=lambda event: -event.last.timestamp() if event.last else 0):
            self._events[event.about].append(event)
        members = (item for kind in (*CONTROLLERS, "ControllerRevision", "Pod") for item in self.all(kind))
        grouped = group_by(members, lambda item: (item.namespace, self._top(item)))
        self.workloads = {key: Workload(*key, grouped[key]) for key in sorted(grouped)}
        self.pods = [pod for workload in self.workloads.values() for pod in workload.pods]

    def all(self, kind: str, namespace: str | None = None) -> list[KubeObject]:
        return self._listed.get((kind, namespace), [])

    def get(self, kind: str, namespace: str, name: str) -> KubeObject | None:
        return self._named.get((kind, namespace, name))

    @cached_property
    def custom(self) -> list[KubeObject]:
        kinds = (items for (_, namespace), items in self._listed.items() if namespace is None)
        return [item for items in kinds if items[0].is_custom for item in items]

    def owners(self, item: KubeObject) -> Iterator[KubeObject]:
        """Nearest first, as far as they were read."""
        for _ in range(_MOST_OWNERS):
            reference = item.owner
            kind, name = kind_key(reference.text("kind"), reference.text("apiVersion")), reference.text("name")
            if (owner := self.get(kind, item.namespace, name) or self.get(kind, "", name)) is None:
                return
            yield (item := owner)

    def owned_by(self, owner: KubeObject) -> list[KubeObject]:
        """The custom resources below it, at any depth."""
        return self._owned.get(owner, [])

    def run_by(self, owner: KubeObject) -> list[Workload]:
        return self._run.get(owner, [])

    @cached_property
    def _owned(self) -> dict[KubeObject, list[KubeObject]]:
        index = defaultdict(list)
        for item in self.custom:
            for owner in self.owners(item):
                index[owner].append(item)
        return index

    @cached_property
    def _run(self) -> dict[KubeObject, list[Workload]]:
        index = defaultdict(list)
        for workload in self.workloads.values():
            for owner in {owner for item in workload.objects for owner in (item, *self.owners(item))}:
                index[owner].append(workload)
        return index

    def events(self, item: KubeObject, *reasons: str) -> list[Event]:
        """Newest first, without those of an earlier object of the same name. With no `reasons`, of any."""
        uids = ("", item.name, item.text("metadata.uid"))
        found = self._events.get((item.kind, item.namespace, item.name), [])
        return [one for one in found if (one.uid in uids or not uids[-1]) and (one.reason in reasons or not reasons)]

    def warnings(self, item: KubeObject, *reasons: str) -> list[Event]:
        return [event for event in self.events(item, *reasons) if event.warning]

    @cached_property
    def namespaces(self) -> frozenset[str]:
        named = {item.name for item in self.all("Namespace")}
        return frozenset(named | {namespace for _, namespace in self._listed if namespace})

    @cached_property
    def newest(self) -> datetime | None:
        """About when the objects were read."""
        return latest(
            *(item.created for item in self._named.values()),
            *(events[0].last for events in self._events.values()),
            *(node.condition("Ready").time("lastHeartbeatTime") for node in self.all("Node")),
            *(lease.time("spec.renewTime") for lease in self.all("Lease")),
            *(pod.last_restart for pod in self.pods),
        )

    def workload(self, pod: Pod) -> Workload:
        return self.workloads[pod.object.namespace, self._top(pod.object)]

    def workload_called(self, entity: Entity) -> Workload | None:
        return self.workloads.get((entity.namespace or "", entity.name))

    def selected(self, namespace: str, selector: Mapping[str, str]) -> list[Workload]:
        """The workloads whose pods, present or to come, a Service's selector picks."""
        lists = [self._labelled.get((namespace, *pair), []) for pair in selector.items()]
        shortest = min(lists, key=len, default=[])
        return list(dict.fromkeys(workload for labels, workload in shortest if selector.items() <= labels.items()))

    @cached_property
    def _labelled(self) -> dict[tuple[str, str, str], list[tuple[dict[str, str], Workload]]]:
        index = defaultdict(list)
        for workload in self.workloads.values():
            for labels in (workload.labels, *(pod.object.labels for pod in workload.active)):
                for key, value in labels.items():
                    index[workload.namespace, key, value].append((labels, workload))
        return index

    def _top(self, item: KubeObject) -> str:
        kind = item.owner.text("kind")
        between = self.get(kind, item.namespace, item.owner.text("name")) if kind in ("ReplicaSet", "Job") else None
        return owner_name(between or item)
