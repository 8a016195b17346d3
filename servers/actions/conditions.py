"""Prechecks and stop conditions: one value of a JSON reply, read afresh and compared."""

import asyncio
import json
import math
from collections.abc import Mapping

from rootcall.schema.action import Precheck
from rootcall.schema.config.declarations import Condition
from rootcall.schema.errors import RootcallError
from rootcall.schema.pointer import follow
from rootcall.servers.actions.catalogue import Catalogue
from rootcall.servers.actions.record import Record
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.parameters import filled, filled_path

# A status word or a number. Longer text is compared, but not quoted.
_QUOTED_CHARS = 80


def bounds_of(condition: Condition) -> str:
    named = (("above", condition.above), ("at most", condition.at_most))
    bounds = [f"{name} {bound:g}" for name, bound in named if bound is not None]
    return " and ".join(bounds + [f"equal to {_text(condition.equals)}"] * (condition.equals is not None))


async def preconditions(catalogue: Catalogue, record: Record, prechecks: bool = True) -> list[Precheck]:
    """The declared prechecks, and that the stop condition does not hold."""
    action = catalogue.settings.declared[record.plan.action]
    checks = await asyncio.gather(*(_evaluate(one, record, catalogue.http) for one in action.prechecks if prechecks))
    if action.stop_when:
        stop = await _evaluate(action.stop_when, record, catalogue.http)
        result = {"holds": "fails", "fails": "holds", "unknown": "unknown"}[stop.result]
        checks.append(stop.but(name=f"No reason to stop ({stop.name})", result=result))
    return checks


def first_obstacle(checks: list[Precheck]) -> str | None:
    verbs = {"fails": "failed", "unknown": "could not be read"}
    failed = (check for check in checks if check.result != "holds")
    return next((f'The check "{check.name}" {verbs[check.result]}: {check.detail}' for check in failed), None)


async def _evaluate(condition: Condition, record: Record, http: Mapping[str, HttpBackend]) -> Precheck:
    """`unknown` when it cannot be read, which stops an action just as a failure does."""
    try:
        query = {name: filled(text, record.values) for name, text in condition.query.items()}
        backend = http[condition.source or record.plan.source]
        reply = await backend.request("GET", filled_path(condition.path, record.values), query or None, cache=False)
        found = follow(reply.json(), condition.value)
    except RootcallError as error:
        return Precheck(name=condition.name, result="unknown", detail=error.message)
    text, number = _text(found), _number(_text(found))
    bounded = condition.above is not None or condition.at_most is not None
    if found is None or isinstance(found, dict | list) or (bounded and math.isnan(number)):
        detail = f"The reply has no {'number' if bounded else 'plain value'} at {condition.value or 'its top'}."
        return Precheck(name=condition.name, result="unknown", detail=detail)
    holds = (
        (condition.above is None or number > condition.above)
        and (condition.at_most is None or number <= condition.at_most)
        and (condition.equals is None or text == _text(condition.equals) or number == _number(_text(condition.equals)))
    )
    shown = text if len(text) <= _QUOTED_CHARS else "The value"
    detail = f"{shown} is {'' if holds else 'not '}{bounds_of(condition)}."
    return Precheck(name=condition.name, result="holds" if holds else "fails", detail=detail)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _number(text: str) -> float:
    """Prometheus sends its numbers as text."""
    try:
        return float(text)
    except ValueError:
        return math.nan
