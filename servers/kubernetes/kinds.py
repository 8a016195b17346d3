"""The kinds of object that can be read: the built-in ones, and what is known about custom ones."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rootcall.files.bundled import bundled_yaml
from rootcall.schema.errors import InputError
from rootcall.schema.settings import Settings


@dataclass(frozen=True)
class Kind:
    name: str
    api_version: str
    plural: str
    short: str = ""
    namespaced: bool = True
    page: int = 500  # kubectl's own chunk size; less for kinds whose objects reach a megabyte

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def bare_name(self) -> str:
        return self.name.partition(".")[0]


# The roles in deploy/ grant these.
KINDS = {
    kind.name: kind
    for kind in (
        Kind("Pod", "v1", "pods", "po"),
        Kind("Service", "v1", "services", "svc"),
        Kind("Endpoints", "v1", "endpoints", "ep"),
        Kind("Event", "v1", "events", "ev"),
        Kind("ConfigMap", "v1", "configmaps", "cm", page=50),
        Kind("Secret", "v1", "secrets", page=40),
        Kind("ServiceAccount", "v1", "serviceaccounts", "sa"),
        Kind("PersistentVolumeClaim", "v1", "persistentvolumeclaims", "pvc"),
        Kind("ResourceQuota", "v1", "resourcequotas", "quota"),
        Kind("LimitRange", "v1", "limitranges", "limits"),
        Kind("Node", "v1", "nodes", "no", namespaced=False),
        Kind("Namespace", "v1", "namespaces", "ns", namespaced=False),
        Kind("PersistentVolume", "v1", "persistentvolumes", "pv", namespaced=False),
        Kind("Deployment", "apps/v1", "deployments", "deploy"),
        Kind("ReplicaSet", "apps/v1", "replicasets", "rs"),
        Kind("StatefulSet", "apps/v1", "statefulsets", "sts"),
        Kind("DaemonSet", "apps/v1", "daemonsets", "ds"),
        Kind("ControllerRevision", "apps/v1", "controllerrevisions"),
        Kind("Job", "batch/v1", "jobs"),
        Kind("CronJob", "batch/v1", "cronjobs", "cj"),
        Kind("HorizontalPodAutoscaler", "autoscaling/v2", "horizontalpodautoscalers", "hpa"),
        Kind("PodDisruptionBudget", "policy/v1", "poddisruptionbudgets", "pdb"),
        Kind("EndpointSlice", "discovery.k8s.io/v1", "endpointslices"),
        Kind("Ingress", "networking.k8s.io/v1", "ingresses", "ing"),
        Kind("IngressClass", "networking.k8s.io/v1", "ingressclasses", namespaced=False),
        Kind("NetworkPolicy", "networking.k8s.io/v1", "networkpolicies", "netpol"),
        Kind("StorageClass", "storage.k8s.io/v1", "storageclasses", "sc", namespaced=False),
        Kind("Lease", "coordination.k8s.io/v1", "leases"),
    )
}


class Failure(Settings):
    """A condition that means that the object has failed."""

    type: str  # a regular expression
    status: str = "False"
    within: str = "status.conditions"
    cause: str = "custom_resource_failed"
    field: str = "spec"  # the one to look at


class Reference(Settings):
    reference: str  # the path of an object with a name, and perhaps a kind and a namespace
    kind: str = ""  # where it names none


class Profile(Settings):
    """What is known about a custom kind. Paths are dotted, and pass through lists."""

    plural: str = ""
    short: str = ""
    failures: tuple[Failure, ...] = ()  # by default the usual ones
    serves: bool = False  # requests pass through it, so its failure is harm in itself
    runs_pods: bool = False  # as a Deployment does, with `spec.replicas` and `spec.template`
    only_explains: bool = False  # failed ones are kept as history, and count only while their owner fails
    services: tuple[str, ...] = ()  # paths of the names of the Services behind it
    workloads: tuple[str, ...] = ()  # paths of references to the workloads that it manages
    labels_with: str = ""  # it puts the labels THIS/name and THIS/namespace on what it applies
    secret: tuple[str, ...] = ()  # paths of the name of the Secret that it makes; the first that is set
    expires: bool = False  # that Secret is of no use once the object has failed
    relies_on: Reference | None = None


class CustomKinds(Settings):
    usual: tuple[Failure, ...]
    intended: str
    underway: str
    kinds: dict[str, dict[str, Profile]]  # by group and name


CUSTOM = CustomKinds.model_validate(bundled_yaml(__package__, "custom_kinds.yaml"))
CUSTOM_PROFILES = {name: profile for kinds in CUSTOM.kinds.values() for name, profile in kinds.items()}
_UNKNOWN = Profile()
_GROUPS = {name: kind.group for name, kind in KINDS.items()}
_GROUPS |= {name: group for group, kinds in CUSTOM.kinds.items() for name in kinds}

CONTROLLERS = (
    *(name for name, profile in CUSTOM_PROFILES.items() if profile.runs_pods),
    *("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Job", "ReplicaSet"),
)
# No rule needs these. Above all, a scan never asks for Secrets: the kubelet's messages name a missing one.
_UNSCANNED = ("Secret", "LimitRange", "PodDisruptionBudget")
# In every namespace. Leases matter only in the system's.
SCANNED = tuple(name for name in KINDS if name not in (*_UNSCANNED, "Lease"))
SYSTEM_NAMESPACE = "kube-system"


def profile_of(kind: str) -> Profile:
    return CUSTOM_PROFILES.get(kind, _UNKNOWN)


def kind_key(name: str, api_version: str) -> str:
    """The kind's name, with its group if a better-known kind has that name: Knative too has a Service."""
    group = api_version.rpartition("/")[0]
    foreign = "." in group and group != "events.k8s.io" and _GROUPS.get(name, group) != group
    return f"{name}.{group}" if foreign else name


def is_custom(name: str, api_version: str) -> bool:
    key = kind_key(name, api_version)
    return key in CUSTOM_PROFILES or (key not in KINDS and "." in api_version.rpartition("/")[0])


def custom_kind(name: str, api_version: str, plural: str = "", short: str = "", namespaced: bool = True) -> Kind:
    """A dump does not tell a kind's plural, so that may be a guess."""
    key = kind_key(name, api_version)
    guess = re.sub("(?<=[^aeiou])y$", "ie", name.lower()) + ("es" if name.endswith("s") else "s")
    plural, short = plural or profile_of(key).plural or guess, short or profile_of(key).short
    return Kind(key, api_version, plural, short, namespaced, page=100)


def kind_named(text: str, installed: Iterable[Kind] = ()) -> Kind:
    """As kubectl takes it: singular, plural or short, in any case, with or without the group."""
    wanted, _, group = text.strip().lower().partition(".")
    known = (custom_kind(name, f"{_GROUPS[name]}/") for name in CUSTOM_PROFILES)
    kinds = [*KINDS.values(), *installed, *known]
    named = [kind for kind in kinds if wanted and wanted in (kind.bare_name.lower(), kind.plural, kind.short)]
    if named:
        return next((kind for kind in named if group and kind.group == group), named[0])
    hint = f"Use one of: {', '.join(dict.fromkeys(kind.name for kind in kinds))}. Add others to custom_resources."
    raise InputError(f"{text[:60]!r} is not a kind that can be read.", hint)
