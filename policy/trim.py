"""The trim stage: one page of a result, as an envelope that fits the size limit."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import cast

from pydantic import JsonValue
from pydantic_core import from_json

from rootcall.policy.redaction.redactor import count_placeholders
from rootcall.policy.result import Result, items_of
from rootcall.policy.shorten import as_json, shorten, shorten_text
from rootcall.schema.envelope import Evidence, JsonObject, Limits, RawEnvelope, evidence_id
from rootcall.schema.errors import TooLargeError

# Room for what is known only once the page is cut: the cursor, the counts and the notes on what was left out.
_RESERVED_CHARS = 800
# The share of the limit that each of summary, query, link and the warnings together may take.
_TEXT_SHARE = 10
_LISTS_NAMED = 6

Items = Sequence[tuple[str, JsonValue]]


def trim(
    result: Result, tool: str, request_id: str, limit: int, offset: int, cursor_at: Callable[[int], str | None]
) -> RawEnvelope:
    """The page that starts at item `offset`. `cursor_at` gives the way on from a later one, if the tool has any."""
    frame = _frame(result, tool, request_id, limit // _TEXT_SHARE)
    assert frame.evidence
    room = limit - _RESERVED_CHARS - len(frame.model_dump_json())
    items = items_of(result.data)
    beyond = max(0, (result.total or 0) - len(items))  # those that exist, and that the tool did not return
    wanted = items[offset : offset + result.page_size] if result.page_size else items[offset:]

    fields: JsonObject = {name: [] if isinstance(value, list) else value for name, value in result.data.items()}
    data = _fit_fields(fields, wanted, room)
    shortened = data is not fields or frame.summary != result.summary
    page, item_shortened = _fit_items(wanted, room - len(as_json(data)))
    for name, item in page:
        cast("list[JsonValue]", data[name]).append(item)
    # An item that cannot be made to fit is passed over, so that paging always ends.
    end = offset + (len(page) or min(1, len(wanted)))
    cursor = cursor_at(end) if end < len(items) else None

    notes = _notes(items[end:], beyond, cursor, shortened or item_shortened, limit)
    text = as_json(data)
    data = from_json(text)  # exactly as the client will see it, which is what the evidence id must match
    redactions = count_placeholders(" ".join([text, frame.summary, frame.evidence.query or "", *frame.warnings]))
    return frame.but(
        data=data,
        evidence=frame.evidence.but(id=evidence_id(tool, frame.summary, data), redactions=redactions),
        limits=Limits(truncated=bool(notes), returned=len(page), total=len(items) + beyond, cursor=cursor),
        warnings=[*frame.warnings, *notes],
    )


def _frame(result: Result, tool: str, request_id: str, cap: int) -> RawEnvelope:
    """The envelope without its data."""
    return RawEnvelope(
        tool=tool,
        status=result.status,
        request_id=request_id,
        time_range=result.window,
        summary=_fit_text(result.summary, cap),
        evidence=Evidence(
            id="",
            source=_fit_text(result.source, cap),
            query=result.query and _fit_text(result.query, cap),
            link=result.link if len(as_json(result.link)) <= cap else None,  # part of a link leads nowhere
            collected_at=datetime.now(UTC),
        ),
        warnings=_fit_warnings(result.warnings, 2 * cap),
    )


def _fit_text(text: str, room: int) -> str:
    # JSON spends up to six characters on one, which `shorten` cannot always make up for.
    return text if len(as_json(text)) <= room else str(shorten(text, room) or shorten_text(text, room // 6))


def _fit_warnings(warnings: Sequence[str], room: int) -> list[str]:
    kept: list[str] = []
    for warning in warnings:
        kept.append(_fit_text(warning, room // 2))
        if len(as_json(kept)) > room:
            return [*kept[:-1], f"{len(warnings) - len(kept) + 1} more warning(s) were left out."]
    return kept


def _fit_fields(fields: JsonObject, items: Items, room: int) -> JsonObject:
    """What is repeated on every page may take half of it, and whatever the items do not need."""
    size = len(as_json(fields))
    if size <= room // 2:
        return fields
    room = max(room // 2, room - sum(len(as_json(item)) + 1 for _, item in items))
    fitted = fields if size <= room else shorten(fields, room)
    if not isinstance(fitted, dict):
        hint = "Ask for less, or raise policy.limits.max_result_chars."
        raise TooLargeError("The result cannot be cut down to the size limit.", hint)
    return fitted


def _fit_items(items: Items, room: int) -> tuple[Items, bool]:
    """The leading items that fit, or else the first one shortened, and whether it was."""
    used = 0
    for count, (name, item) in enumerate(items):
        used += len(as_json(item)) + 1
        if used > room and count:
            return items[:count], False
        if used > room:
            fitted = shorten(item, room)
            return [] if fitted is None else [(name, fitted)], True
    return items, False


def _notes(rest: Items, beyond: int, cursor: str | None, shortened: bool, limit: int) -> list[str]:
    notes = []
    if rest:
        counts = list(Counter(name for name, _ in rest).items())[:_LISTS_NAMED]
        way_on = "Repeat the call with cursor set to limits.cursor." if cursor else "Ask for less to see them."
        notes.append(f"Left out: {', '.join(f'{count} {name}' for name, count in counts)}. {way_on}")
    if beyond:
        notes.append(f"{beyond} more exist than one query returns. Narrow the window or the filters to see them.")
    if shortened:
        notes.append(f"Long texts or lists were cut to fit {limit} characters (policy.limits.max_result_chars).")
    return notes
