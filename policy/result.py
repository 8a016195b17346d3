"""A tool's whole answer as JSON, on its way from one stage to the next."""

from dataclasses import replace
from typing import cast

from pydantic import BaseModel, JsonValue

from rootcall.policy.redaction import Redactor
from rootcall.policy.tool import Answer
from rootcall.schema.envelope import JsonObject

_DEFAULT_HINTS = {
    "empty": "Nothing matched. Try a wider window or fewer filters.",
    "partial": "Part of the data could not be read, so counts are lower bounds. Try again, or run `rootcall doctor`.",
}


Result = Answer[JsonObject]


def as_result(answer: Answer[BaseModel]) -> Result:
    hints = [_DEFAULT_HINTS[answer.status]] if answer.status in _DEFAULT_HINTS else []
    data = answer.data.model_dump(mode="json", exclude_none=True)
    return replace(cast("Result", answer), data=data, warnings=list(dict.fromkeys(answer.warnings)) or hints)


def redacted(result: Result, redactor: Redactor) -> Result:
    return replace(
        result,
        summary=redactor.text(result.summary),
        data=cast("JsonObject", redactor.value(result.data)),
        source=redactor.text(result.source),
        query=result.query and redactor.text(result.query),
        link=result.link and redactor.text(result.link),
        warnings=list(map(redactor.text, result.warnings)),
    )


def items_of(data: JsonObject) -> list[tuple[str, JsonValue]]:
    """What gets paged: the items of the top-level lists, in field order, each with the name of its list."""
    return [(name, item) for name, value in data.items() if isinstance(value, list) for item in value]
