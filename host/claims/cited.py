"""The part of an envelope that a claim points at, and the facts in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from rootcall.messages.figures import COUNT, UNITS, UNSTATED, Figures, Number, Reading, Time, read_figures
from rootcall.schema.envelope import JsonObject, RawEnvelope, evidence_id
from rootcall.schema.pointer import follow

# Full of digits that measure nothing. Among a trend's 40 points nearly any figure could be found.
_NOT_FIGURES = frozenset({"trend", "strength", "query", "link", "trace_ids"})
_MEASURED = ("baseline", "now")
_COUNTED = ("instances", "nodes")


def is_intact(name: str, envelope: RawEnvelope) -> bool:
    return evidence_id(envelope.tool, envelope.summary, envelope.data) == name


def resolve(envelope: RawEnvelope, pointer: str) -> JsonValue:
    """What a JSON pointer names, or None. Only the summary and data can be cited: the id vouches for no more."""
    if pointer and not pointer.startswith("/"):
        return None
    return follow({"summary": envelope.summary, "data": envelope.data}, pointer)


def objects_in(value: JsonValue) -> Iterator[JsonObject]:
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if isinstance(child, dict | list):
            yield from objects_in(child)


def entities_in(value: JsonValue) -> set[str]:
    """The lower-case names of whatever is an entity, a peer, an end of an edge or a node anywhere in `value`."""
    names: set[str] = set()
    for item in objects_in(value):
        for key in ("entity", "peer", "caller", "callee", "service", "nodes"):
            held = item.get(key)
            for named in held if isinstance(held, list) else [held]:
                name = named.get("name") if isinstance(named, dict) else named
                if isinstance(name, str) and name:
                    names.add(name.lower())
    return names


def known_as(value: JsonValue, evidence: Mapping[str, RawEnvelope], aliases: Mapping[str, str]) -> set[str]:
    """`entities_in(value)`, and the names that the config or a CMDB entry in the evidence gives to them."""
    named = entities_in(value)
    names = named | {name.lower() for alias, name in aliases.items() if alias.lower() in named}
    for envelope in evidence.values():
        for resource in objects_in((envelope.data or {}).get("resources")):
            others = resource.get("aliases")
            if isinstance(others, list) and named.intersection(str(other).lower() for other in others):
                names |= entities_in(resource)
    return names


@dataclass(frozen=True)
class Cited:
    item: JsonValue
    pointer: str

    def field(self, name: str) -> JsonValue:
        return self.item.get(name) if isinstance(self.item, dict) else None

    @cached_property
    def summary(self) -> str:
        own = self.item if isinstance(self.item, str) else self.field("summary")
        return squeezed(own) if isinstance(own, str) else ""

    @cached_property
    def texts(self) -> list[str]:
        return [squeezed(leaf) for leaf, _ in _leaves(self.item, UNSTATED, frozenset()) if isinstance(leaf, str)]

    @cached_property
    def lowered(self) -> str:
        keys = {key for item in objects_in(self.item) for key in item}
        return "\n".join([*self.texts, *keys]).lower()

    @cached_property
    def _facts(self) -> list[Figures | Number]:
        facts: list[Figures | Number] = []
        for leaf, readings in _leaves(self.item, UNSTATED, _NOT_FIGURES):
            if isinstance(leaf, str):
                facts.append(read_figures(squeezed(leaf)))
            else:
                facts.append(Number(leaf, COUNT if isinstance(leaf, int) and readings == UNSTATED else readings))
        return facts + [Number(len(held)) for key in _COUNTED if isinstance(held := self.field(key), list) and held]

    @cached_property
    def numbers(self) -> list[Number]:
        return [number for fact in self._facts for number in (fact.numbers if isinstance(fact, Figures) else [fact])]

    @cached_property
    def times(self) -> list[Time]:
        return [time for fact in self._facts if isinstance(fact, Figures) for time in fact.times]

    @cached_property
    def move(self) -> tuple[Number, Number] | None:
        """A finding's baseline and its value now."""
        before, after = (self.field(key) for key in _MEASURED)
        if isinstance(self.item, dict) and isinstance(before, int | float) and isinstance(after, int | float):
            readings = _readings(self.item, "now")
            return Number(before, readings), Number(after, readings)
        return None


def squeezed(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _leaves(
    value: JsonValue, readings: tuple[Reading, ...], without: frozenset[str]
) -> Iterator[tuple[str | float, tuple[Reading, ...]]]:
    if isinstance(value, dict):
        for key, child in value.items():
            if key not in without:
                yield from _leaves(child, _readings(value, key), without)
    elif isinstance(value, list):
        for child in value:
            yield from _leaves(child, readings, without)
    elif value is not None and not isinstance(value, bool):
        yield value, readings


def _readings(item: JsonObject, key: str) -> tuple[Reading, ...]:
    unit = item.get("unit")
    if key in _MEASURED and isinstance(unit, str):
        return UNITS.get(unit, COUNT)
    suffix = "/s" if key.endswith("per_s") else key.rpartition("_")[2]  # duration_ms
    return UNITS.get(suffix, UNSTATED) if "_" in key else UNSTATED
