"""The base of every value that crosses a process boundary or is stored."""

from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter

Parsed = TypeVar("Parsed", bound=BaseModel)

# A model builds its validator at first use. This goes for libraries too: MCP declares hundreds, and a run uses few.
BaseModel.model_config["defer_build"] = True


def _defer_adapters_of_mcp() -> None:
    """MCP also makes a dozen adapters as it is imported, which would build most of those models after all."""
    if isinstance(usual := getattr(TypeAdapter, "_defer_build", None), property):  # pydantic has no public switch

        def deferred(adapter: object) -> bool:
            return getattr(adapter, "_module_name", "").startswith("mcp") or bool(usual.__get__(adapter))

        TypeAdapter._defer_build = property(deferred)  # type: ignore[method-assign, assignment]


_defer_adapters_of_mcp()


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: object) -> Self:
        """A copy with these fields replaced. They are not validated."""
        return self.model_copy(update=changes)


class Model(Frozen):
    """Unknown fields are ignored, so an older reader accepts a newer writer."""


def read_as(model: type[Parsed], value: object) -> Parsed | None:
    """None for a value of another shape: a newer server may send a kind of item that is not known here."""
    try:
        return model.model_validate(value)
    except ValueError:
        return None
