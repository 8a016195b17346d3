"""From labels to the entity that a series describes, and from a scope back to label matchers."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rootcall.policy.scope import Names, Scope
from rootcall.schema.config.metrics import MetricLabels
from rootcall.schema.entity import POD_SUFFIX, Entity, EntityKind, workload_of
from rootcall.schema.names import EXPORTER_SUFFIX, REPLICA_SUFFIX, Address, without_exporter, without_replica
from rootcall.schema.settings import Source
from rootcall.servers.kit.quoting import literal
from rootcall.servers.metrics.series import Labels, Matcher

_PORT = r":\d+"
# What meshes and clients write when they do not know.
_UNKNOWN = frozenset({"", "unknown", "none", "PassthroughCluster", "BlackHoleCluster"})
_CLUSTER_NAME = re.compile(r"([^.]+)\.([^.]+)\.svc(\..*)?")
_ADDRESS = re.compile(r"[\d.]+|.*\.(local|internal|lan)")


@dataclass(frozen=True)
class Naming:
    """A label that can name an entity, and how its value relates to the name."""

    label: str
    role: str

    def name_in(self, value: str) -> str:
        if self.role == "pod":
            return workload_of(value)
        if self.role == "job":  # OpenTelemetry and the Prometheus operator write namespace/name
            return without_exporter(value.rpartition("/")[2])
        if self.role == "probed" and (address := Address.parse(value)):
            return address.name
        return re.sub(_PORT + "$", "", value) if self.role == "instance" else value

    def pattern(self, names: str) -> str:
        """Matches the values whose name matches `names`."""
        forms = {
            "pod": f"({names})({POD_SUFFIX})?",
            "job": f"(.*/)?(prometheus[-_])?({names})({EXPORTER_SUFFIX})?",
            "instance": rf"({names})({REPLICA_SUFFIX})?(\.[a-z][^:]*)?({_PORT})?",
            "probed": f"(.*://)?({names})({_PORT})?(/.*)?",
        }
        return forms.get(self.role, names)

    def matcher(self, name: str) -> Matcher:
        return Matcher(self.label, "=~", self.pattern(literal(name)))


@dataclass(frozen=True)
class Identity:
    entity: Entity
    instance: str | None = None
    node: str | None = None
    version: str | None = None
    part: str | None = None
    peer: Entity | None = None
    statistic: str | None = None


def namings(roles: MetricLabels, present: Collection[str], queues: bool = False) -> list[Naming]:
    """The labels that could name the entity. The first that a series has does."""
    order = (["queue"] if queues else []) + ["probed", "service", "pod", "job", "node", "instance"]
    return [Naming(label, role) for role in order for label in getattr(roles, role) if label in present]


def first_of(candidates: Sequence[str], labels: Labels) -> str | None:
    return next((labels[label] for label in candidates if labels.get(label, "") not in _UNKNOWN), None)


def entity_of(
    labels: Labels, roles: MetricLabels, place: Source, kind: EntityKind | None = None, queues: bool = False
) -> Entity | None:
    naming = next((naming for naming in namings(roles, labels, queues) if labels[naming.label] not in _UNKNOWN), None)
    if naming is None:
        return None
    by_role: dict[str, EntityKind] = {"queue": "queue", "node": "node", "instance": "node"}
    name = naming.name_in(labels[naming.label])
    if naming.role == "probed":
        kind = "other" if (Address.parse(name) or Address(name)).is_private else "external"
    elif naming.role == "job" and {name, labels[naming.label]} & {*roles.shared_jobs}:
        at = Address.parse(labels.get("instance", ""))
        name = name if at is None else str(at) if at.is_ip else without_replica(at.short_host)
    kind = kind or by_role.get(naming.role, "service")
    return Entity(
        name=name,
        kind=kind,
        namespace=None if kind == "node" else first_of(roles.namespace, labels),
        cluster=first_of(roles.cluster, labels) or place.cluster,
        environment=first_of(roles.environment, labels) or place.environment,
    )


def peer_of(address: str, caller: Entity, namespace: str | None, kind: EntityKind | None) -> Entity:
    """The callee that a label names, which may be a service, a host name or a URL."""
    if (known := Address.parse(address)) and known.is_ip:
        return Entity(name=known.name, kind=kind or ("other" if known.is_private else "external"))
    name = re.sub(r"^[\w:]+://([^/]*@)?([^/?]*).*", r"\2", address)
    name = re.sub(_PORT + "$", "", name) or address
    if inside := _CLUSTER_NAME.fullmatch(name):
        name, namespace = inside[1], inside[2]
    elif "." in name:
        kind = kind or ("other" if _ADDRESS.fullmatch(name) else "external")
        return caller.but(name=name, kind=kind, namespace=None)
    return caller.but(name=name, kind=kind or "service", namespace=namespace or caller.namespace)


def scope_matchers(scope: Scope, roles: MetricLabels, present: Collection[str], queues: bool = False) -> list[Matcher]:
    """What confines a selector with these labels to the scope. A series that lacks the label fails an allow list."""
    candidates = namings(roles, present, queues)
    peers = [Naming(label, "peer") for label in roles.peer if label in present]
    spaces = [Naming(label, "namespace") for label in roles.namespace if label in present]
    return [
        *_confine(scope.services, candidates[0] if candidates else Naming("service", "service"), [*candidates, *peers]),
        *_confine(scope.namespaces, spaces[0] if spaces else Naming("namespace", "namespace"), spaces),
    ]


def _confine(names: Names, deciding: Naming, every: list[Naming]) -> list[Matcher]:
    matchers = []
    if names.allow_regex is not None:
        matchers.append(Matcher(deciding.label, "=~", deciding.pattern(names.allow_regex)))
    if names.deny_regex is not None:
        matchers += [Matcher(naming.label, "!~", naming.pattern(names.deny_regex)) for naming in every or [deciding]]
    return matchers
