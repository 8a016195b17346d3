"""What the planner and the runner need of each kind of action."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar

from rootcall.policy.scope import Scope
from rootcall.schema.action import Precheck
from rootcall.schema.config.probes import Parameter
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.errors import InputError, NotFoundError, TooLargeError
from rootcall.schema.settings import Source
from rootcall.servers.actions.record import Record
from rootcall.servers.kit.parameters import Value

# More would take longer than anyone watches, at any sensible pause.
MAX_BATCHES = 200

# What became of a request whose answer was never seen. `repeatable`: unknown, but the receiver ignores a repeat.
Fate = Literal["applied", "absent", "repeatable", "unknown"]
# Writes a note to the ledger, for `fate` to read as `pending`. A driver awaits it just before each request.
Announce = Callable[[str], Awaitable[None]]
Place = TypeVar("Place", bound=Source)


@dataclass(frozen=True)
class Order:
    scope: Scope
    permits: Callable[[Entity], bool]  # in scope and not forbidden, for a driver that names what could be meant
    service: str | None
    namespace: str | None
    cluster: str | None
    environment: str | None
    values: Mapping[str, Value]

    def source(self, sources: Mapping[str, Place]) -> tuple[str, Place]:
        """Never a guess: acting on production for a fault in staging is worse than asking."""
        fitting = [
            (name, place)
            for name, place in sources.items()
            if (not self.cluster or self.cluster in (name, place.cluster) or (len(sources) == 1 and not place.cluster))
            and (not self.environment or place.environment in (None, self.environment))
        ]
        hint = f"Give as cluster one of: {', '.join(sources)}."
        if not fitting:
            raise NotFoundError("No source for this action is in that cluster and environment.", hint)
        if len(fitting) > 1:
            raise InputError("Several sources could be meant.", hint)
        return fitting[0]


@dataclass
class Draft:
    """A driver's part of a plan."""

    target: Entity
    source: str
    steps: list[str] = field(default_factory=list)
    work: JsonObject = field(default_factory=dict)
    undo: str | None = None
    prechecks: list[Precheck] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)
    batches: int = 1
    batch_size: int | None = None
    parameters: Mapping[str, Value] | None = None  # when the driver resolved those of the order

    def check(self, name: str, holds: bool, detail: str) -> None:
        self.prechecks.append(Precheck(name=name, result="holds" if holds else "fails", detail=detail))


class Driver(Protocol):
    description: str
    parameters: Mapping[str, Parameter]

    async def draft(self, order: Order) -> Draft:
        """Only reads."""

    async def dry_run(self, record: Record) -> str | None:
        """What the back end said, or None if it has no dry run. Raises if it refused."""
        return None

    async def perform(self, record: Record, announce: Announce) -> None:
        """The next batch, or the undo."""

    async def fate(self, record: Record) -> Fate: ...


def batches_for(items: int, size: int) -> int:
    if (count := -(-items // size)) > MAX_BATCHES:
        raise TooLargeError(f"That takes more than {MAX_BATCHES} batches.", "Ask for less, or raise batch.size.")
    return count
