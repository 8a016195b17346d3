"""A tool as the pipeline sees it: a typed function from a `Call` and flat arguments to an `Answer`."""

import asyncio
import inspect
import typing
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from rootcall.policy.call import Call
from rootcall.schema.envelope import Envelope, JsonObject
from rootcall.schema.errors import InputError
from rootcall.schema.window import Window

Data = TypeVar("Data", covariant=True)

# Room for a pasted stack trace or a long generated query.
MAX_ARGUMENT_CHARS = 20_000


@dataclass(frozen=True)
class Answer(Generic[Data]):
    """A tool's whole result, ranked. The pipeline pages the top-level lists of `data`, in field order."""

    summary: str
    data: Data
    source: str
    status: Literal["ok", "empty", "partial"] = "ok"
    window: Window | None = None
    query: str | None = None
    link: str | None = None
    warnings: Sequence[str] = ()  # `empty` and `partial` need one that says what to try
    total: int | None = None  # how many items exist, when that is more than `data` holds
    page_size: int | None = None  # the caller's `limit`: the most items on one page

    def warn(self, *warnings: str) -> Self:
        return replace(self, warnings=(*warnings, *self.warnings)) if warnings else self


class _NullsOmitted(GenerateJsonSchema):
    """Results leave out their nulls, so a field that can be null is never required."""

    def field_is_required(self, field: typing.Any, total: bool) -> bool:
        return field["schema"]["type"] != "nullable" and super().field_is_required(field, total)


@cache
def envelope_schema(data: type[BaseModel]) -> JsonObject:
    envelope = Envelope[data]  # type: ignore[valid-type]
    return envelope.model_json_schema(mode="serialization", schema_generator=_NullsOmitted)


def without_blanks(arguments: Mapping[str, object]) -> dict[str, object]:
    """Form-driven clients send a blank for what is unset."""
    return {
        name: value
        for name, value in arguments.items()
        if value is not None and not (isinstance(value, str) and not value.strip())
    }


@dataclass(frozen=True)
class _Signature:
    arguments: type[BaseModel]
    returns: object

    @cached_property
    def input_schema(self) -> dict[str, typing.Any]:
        """Flat, with one type per parameter: strict clients refuse `anyOf`."""
        schema = self.arguments.model_json_schema()
        properties = {}
        for name, described in schema["properties"].items():
            merged = described.pop("anyOf", [{}])[0] | described
            properties[name] = {key: value for key, value in merged.items() if key != "title" and value is not None}
        required = {"required": schema["required"]} if "required" in schema else {}
        return {"type": "object", "properties": properties, **required}


@lru_cache(256)
def _signature_of(function: Callable[..., object], skipped: int) -> _Signature:
    """Without the first parameters, which are `self` and the `Call`."""
    hints = typing.get_type_hints(function, include_extras=True)
    fields: dict[str, typing.Any] = {
        parameter.name: (hints[parameter.name], ... if parameter.default is parameter.empty else parameter.default)
        for parameter in list(inspect.signature(function).parameters.values())[skipped:]
    }
    config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, str_max_length=MAX_ARGUMENT_CHARS, allow_inf_nan=False
    )
    return _Signature(create_model(function.__name__, __config__=config, **fields), hints["return"])


ToolFunction = Callable[..., Answer[BaseModel] | Awaitable[Answer[BaseModel]]]


@dataclass(frozen=True)
class Tool:
    """Named and described by its function, whose first parameter is the `Call`. A plain `def` runs in a thread."""

    function: ToolFunction
    paged: bool = True  # offers `cursor`
    read_only: bool = True
    offered: Callable[[Call], Awaitable[bool]] | None = None  # whether to list it now; it must still refuse by itself

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def _signature(self) -> _Signature:
        if inspect.ismethod(self.function):  # so that all instances of a server share it
            return _signature_of(self.function.__func__, skipped=2)
        return _signature_of(self.function, skipped=1)

    @cached_property
    def schemas(self) -> dict[str, JsonObject]:
        """Under the names that MCP lists them by."""
        return {"inputSchema": self.input_schema(), "outputSchema": self.output_schema()}

    def input_schema(self) -> JsonObject:
        flat = self._signature.input_schema
        cursor = {"cursor": {"type": "string"}} if self.paged else {}
        return flat | {"properties": flat["properties"] | cursor}

    def output_schema(self) -> JsonObject:
        (data,) = typing.get_args(self._signature.returns)
        return envelope_schema(data)

    def parse(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """Typed arguments. Form-driven clients send numbers as text."""
        try:
            return dict(self._signature.arguments.model_validate(without_blanks(arguments)))
        except ValidationError as errors:
            problems = "; ".join(f"{error['loc'][0]}: {error['msg']}" for error in errors.errors()[:5])
            hint = f"{self.name} takes: {', '.join(self._signature.arguments.model_fields) or 'no arguments'}."
            raise InputError(f"Bad arguments. {problems}.", hint) from None

    async def run(self, call: Call, arguments: Mapping[str, object]) -> Answer[BaseModel]:
        if inspect.iscoroutinefunction(self.function):
            answer = await self.function(call, **arguments)
        else:
            answer = await asyncio.to_thread(self.function, call, **arguments)
        return typing.cast("Answer[BaseModel]", answer)
