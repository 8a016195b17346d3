"""Typed reading of API objects. Dumps lack fields and versions differ, so an absent or odd field reads as empty."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from rootcall.schema.entity import Entity
from rootcall.schema.window import Window
from rootcall.servers.kubernetes.kinds import is_custom, kind_key

Raw = dict[str, Any]

_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)([KMGTPE]i|[numkMGTPE])?")
_FACTORS: dict[str | None, float] = {
    None: 1,
    **{prefix: 1000.0**power for power, prefix in enumerate("num kMGTPE", -3)},
    **{f"{prefix}i": 1024.0**power for power, prefix in enumerate("KMGTPE", 1)},
}


def parse(text: str | bytes) -> object:
    """JSON, with equal objects of plain text held once: replicas repeat their settings, and that is most of a dump."""
    seen: dict[tuple[tuple[str, object], ...], Raw] = {}

    def shared(pairs: list[tuple[str, object]]) -> Raw:
        if all(type(value) is str for _, value in pairs):
            return seen.setdefault(tuple(pairs), dict(pairs))
        return dict(pairs)

    return json.loads(text, object_pairs_hook=shared)


def quantity(text: str) -> float:
    """`500m` or `2Gi` as a number."""
    match = _QUANTITY.fullmatch(text)
    return float(match[1]) * _FACTORS[match[2]] if match else 0.0


def moment(text: str) -> datetime | None:
    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        return None
    # Runtimes write the zero time for a container that never started.
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC) if 1970 < parsed.year < 9000 else None


def latest(*moments: datetime | None) -> datetime | None:
    return max(filter(None, moments), default=None)


def earliest(*moments: datetime | None) -> datetime | None:
    return min(filter(None, moments), default=None)


def _text(value: object) -> str:
    return value if isinstance(value, str) else str(value) if isinstance(value, int | float) else ""


class Tree:
    """A JSON object, read by dotted paths."""

    __slots__ = ("raw",)

    def __init__(self, raw: object) -> None:
        self.raw: Raw = raw if isinstance(raw, dict) else {}

    def __bool__(self) -> bool:
        return bool(self.raw)

    def get(self, path: str) -> object:
        value: object = self.raw
        for key in path.split("."):
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def at(self, path: str) -> "Tree":
        return Tree(self.get(path))

    def each(self, path: str) -> list["Tree"]:
        value = self.get(path)
        return [Tree(item) for item in value] if isinstance(value, list) else []

    def text(self, path: str) -> str:
        return _text(self.get(path))

    def texts(self, path: str) -> list[str]:
        value = self.get(path)
        return [_text(item) for item in value] if isinstance(value, list) else []

    def number(self, path: str, default: int = 0) -> int:
        value = self.get(path)
        return value if isinstance(value, int) else default

    def flag(self, path: str) -> bool:
        return self.get(path) is True

    def pairs(self, path: str) -> dict[str, str]:
        return {str(key): _text(value) for key, value in self.at(path).raw.items()}

    def time(self, path: str) -> datetime | None:
        return moment(self.text(path))


class KubeObject(Tree):
    __slots__ = ("kind", "name", "namespace")

    def __init__(self, raw: object) -> None:
        super().__init__(raw)
        self.kind = kind_key(self.text("kind"), self.text("apiVersion"))
        self.name = self.text("metadata.name")
        self.namespace = self.text("metadata.namespace")

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def entity(self) -> Entity:
        return Entity(name=self.name, namespace=self.namespace or None)

    @property
    def is_custom(self) -> bool:
        return is_custom(self.text("kind"), self.text("apiVersion"))

    @property
    def labels(self) -> dict[str, str]:
        return self.pairs("metadata.labels")

    @property
    def annotations(self) -> dict[str, str]:
        return self.pairs("metadata.annotations")

    @property
    def created(self) -> datetime | None:
        return self.time("metadata.creationTimestamp")

    @property
    def changed(self) -> datetime | None:
        """When anything but its status was last written, as far as the object tells."""
        return latest(self.created, *(entry.time("time") for entry in self.each("metadata.managedFields")))

    @property
    def owner(self) -> Tree:
        owners = self.each("metadata.ownerReferences")
        return next((owner for owner in owners if owner.flag("controller")), owners[0] if owners else Tree(None))

    def condition(self, name: str) -> Tree:
        return next((part for part in self.each("status.conditions") if part.text("type") == name), Tree(None))

    def has(self, condition: str) -> bool:
        return self.condition(condition).text("status") == "True"


@dataclass(frozen=True, slots=True)
class Event:
    about: tuple[str, str, str]  # kind, namespace, name
    uid: str
    container: str
    warning: bool
    reason: str
    message: str
    count: int
    first: datetime | None
    last: datetime | None

    def overlaps(self, window: Window | None) -> bool:
        if window is None or self.first is None or self.last is None:
            return True
        return self.first <= window.end and self.last >= window.start

    @classmethod
    def of(cls, event: KubeObject) -> Self:
        """From either the core or the events.k8s.io form."""
        about = event.at("involvedObject") or event.at("regarding")
        kind = kind_key(about.text("kind"), about.text("apiVersion"))
        first = event.time("firstTimestamp") or event.time("deprecatedFirstTimestamp") or event.time("eventTime")
        last = latest(*map(event.time, ("lastTimestamp", "deprecatedLastTimestamp", "series.lastObservedTime")))
        return cls(
            about=(kind, about.text("namespace"), about.text("name")),
            uid=about.text("uid"),
            container=about.text("fieldPath").partition("{")[2].rstrip("}"),
            warning=event.text("type") == "Warning",
            reason=event.text("reason"),
            message=event.text("message") or event.text("note"),
            count=max(1, *map(event.number, ("count", "deprecatedCount", "series.count"))),
            first=first or event.created,
            last=last or first or event.created,
        )


def holds(requirement: Tree, labels: Mapping[str, str]) -> bool:
    """One entry of `matchExpressions`."""
    value, values = labels.get(requirement.text("key")), requirement.texts("values")
    match requirement.text("operator"):
        case "In":
            return value in values
        case "NotIn":
            return value not in values
        case "Exists":
            return value is not None
        case "DoesNotExist":
            return value is None
        case "Gt" | "Lt" as operator if value is not None and values:
            difference = quantity(value) - quantity(values[0])
            return difference > 0 if operator == "Gt" else difference < 0
    return False


def selects(selector: Tree, labels: Mapping[str, str]) -> bool:
    """A label selector. An empty one selects everything."""
    return selector.pairs("matchLabels").items() <= labels.items() and all(
        holds(requirement, labels) for requirement in selector.each("matchExpressions")
    )


def target_port(port: Tree) -> str:
    """Of an entry in a Service's `ports`: a number or a name."""
    return port.text("targetPort") or port.text("port")


def spelled(labels: Mapping[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(labels.items()))
