"""The things that can be blamed, and how their names relate."""

import re
from typing import Literal

from rootcall.schema.base import Model
from rootcall.schema.names import name_key

EntityKind = Literal[
    "service",  # includes Kubernetes workloads, so that every signal names the same entity
    "node",  # a machine: a Kubernetes node or a host
    "namespace",
    "cluster",
    "database",
    "cache",
    "queue",
    "external",  # a third party
    "load_balancer",
    "domain",
    "project",
    "app",
    "other",
]

# Kinds that others run in, and kinds that answer calls and make none that anyone waits for.
PLACES = ("node", "namespace", "cluster")
STORES = ("database", "cache", "queue", "external")
# A node or a namespace may share its name with a service. The other kinds are views of one thing:
# the `service` of one source is the `database` of another.
_DISTINCT_KINDS = (*PLACES, "project", "app")
PLACE = ("namespace", "cluster", "environment")

# Kubernetes draws generated suffixes from this alphabet, which has no vowels, so real words rarely match.
_GENERATED = "[bcdfghjklmnpqrstvwxz2456789]"
_POD_SUFFIX = re.compile(rf"(-{_GENERATED}{{6,10}}|-\d{{8,10}})?-{_GENERATED}{{5}}$|-\d{{1,3}}$")
POD_SUFFIX = _POD_SUFFIX.pattern  # for queries that select a workload by the names of its pods


class Entity(Model):
    """A name is not enough: two services called `checkout` in different namespaces stay two."""

    name: str
    kind: EntityKind = "service"
    namespace: str | None = None
    cluster: str | None = None
    environment: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        """The same for every view and spelling of one thing, wherever it is."""
        return self.kind if self.kind in _DISTINCT_KINDS else "", name_key(self.name)

    def may_be_where(self, other: "Entity") -> bool:
        """Nothing that either says of its place tells them apart."""
        pairs = ((getattr(self, part), getattr(other, part)) for part in PLACE)
        return all(not ours or not theirs or ours == theirs for ours, theirs in pairs)

    def __hash__(self) -> int:
        return hash(self.name)  # pydantic's own costs ten times as much, and entities are the keys of most maps

    def __str__(self) -> str:
        return "/".join(part for part in (self.environment, self.cluster, self.namespace, self.name) if part)


def alike(one: Entity, other: Entity) -> bool:
    """One name, and nothing that either says of its place tells them apart."""
    return one.key == other.key and one.may_be_where(other)


def workload_of(pod: str) -> str:
    """The Deployment, StatefulSet, DaemonSet or CronJob that a pod's name was generated from."""
    return _POD_SUFFIX.sub("", pod) or pod


# Stands in a trace for every service that the caller may not see.
OUT_OF_SCOPE = Entity(name="(outside your scope)")
