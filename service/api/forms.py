"""What the routes' inputs share, and how a wrong one is answered."""

from fastapi.exceptions import RequestValidationError
from pydantic import AwareDatetime, ConfigDict, Field

from rootcall.messages.text import one_line
from rootcall.policy.redaction import Redactor
from rootcall.schema.base import Frozen
from rootcall.schema.errors import InputError, TooLargeError

MAX_PAGE = 200


class Input(Frozen):
    """Built at once: FastAPI's use of a model that is built later makes pydantic warn."""

    model_config = ConfigDict(defer_build=False)


class Body(Input):
    """A misspelt key is refused, since it could turn a correction into a confirmation."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Page(Input):
    """A misspelt filter is refused, since it would list everything."""

    model_config = ConfigDict(extra="forbid")

    limit: int = Field(50, ge=1, le=MAX_PAGE)
    before: AwareDatetime | None = Field(None, description="For the next page: the last item's created_at.")


def explained(error: RequestValidationError, redactor: Redactor) -> InputError:
    """Without the value, which may be a secret."""
    first = error.errors()[0]
    hint = "GET /openapi.json describes each request."
    if first["type"] == "value_error":  # one of our own checks
        return InputError(f"{first['ctx']['error']}.", hint)
    if first["type"] == "json_invalid" or tuple(first["loc"]) == ("body",):
        return InputError("The body is not a JSON object.", f"Send one, with Content-Type: application/json. {hint}")
    place = one_line(redactor.masked(".".join(map(str, first["loc"][1:]))[:1000]))[:100]
    kind = TooLargeError if first["type"] == "string_too_long" else InputError
    return kind(f"{place}: {first['msg']}.", hint)
