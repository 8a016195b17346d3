"""What the rules return, and how strong each kind of evidence is."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from rootcall.messages import catalogue, tell
from rootcall.schema.entity import Entity
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.objects import Event
from rootcall.servers.kubernetes.podlogs import Line
from rootcall.servers.kubernetes.pods import Pod

SHARED = 0.95  # one fault that explains other workloads' failures
ESTABLISHED = 0.9  # the objects prove it, and it is doing harm in the window
INFERRED = 0.85  # the objects fit it and no other cause, but another fault in plain sight would come first
PROBABLE = 0.7  # the kind of failure is known, and the field at fault is not
SYMPTOM = 0.6  # broken, and no rule says why
STANDING = 0.5  # wrong, but nothing ties it to the window
CONSEQUENCE = 0.35  # explained by another finding
NOISE = 0.2  # over, or never shown to hurt

UNEXPLAINED = "workload_unhealthy"


@dataclass(frozen=True)
class Fault:
    cause: str
    blame: Entity
    summary: str
    subject: str
    fix: str | None = None
    quote: str | None = None
    strength: float = ESTABLISHED
    onset: datetime | None = None
    pods: tuple[Pod, ...] = ()
    victims: tuple[Entity, ...] = ()  # the workloads that suffer from it
    peer: Entity | None = None
    shared: Entity | None = None  # who is to blame instead, when many workloads have this same fault


def fault_of(
    key: str,
    blame: Workload | Entity,
    subject: str,
    quote: Line | Event | str | None = None,
    strength: float = ESTABLISHED,
    onset: datetime | None = None,
    *,
    victims: Iterable[Workload] = (),
    shared: Entity | None = None,
    cause: str | None = None,
    **values: object,
) -> Fault:
    """Worded by the messages `kubernetes.KEY` and `kubernetes.KEY.fix`.

    `key` is the cause, unless `cause` is given. `KEY.variant` is another wording, which may use the fix of `KEY`.
    """
    plain, values = key.partition(".")[0], {"workload": blame} | values
    fixes = (f"kubernetes.{name}.fix" for name in (key, plain))
    fix = next((tell(name, **values) for name in fixes if name in catalogue("en")), None)
    entity = blame if isinstance(blame, Entity) else blame.entity
    text = quote.text if isinstance(quote, Line) else quote.message if isinstance(quote, Event) else quote
    harmed = tuple(dict.fromkeys(victim.entity for victim in victims))
    summary, cause = tell(f"kubernetes.{key}", **values), cause or plain
    return Fault(cause, entity, summary, subject, fix, text or None, strength, onset, victims=harmed, shared=shared)


def node_entity(name: str) -> Entity:
    return Entity(name=name, kind="node")


def namespace_entity(name: str) -> Entity:
    return Entity(name=name, kind="namespace")
