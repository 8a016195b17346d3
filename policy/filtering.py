"""The filter stage. Tools put the scope into their queries; this is the second line, for what still comes back."""

from dataclasses import replace

from pydantic import JsonValue

from rootcall.policy.result import Result, items_of
from rootcall.policy.scope import Scope
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.errors import DeniedError

_HINT = "Ask the owner of Rootcall's policy for a wider scope."
_CONTAINERS = frozenset({dict, list})


def within_scope(result: Result, scope: Scope) -> Result:
    if not scope.restricted:
        return result
    if not _permitted(result.data, scope):
        raise DeniedError("The result is outside your scope.", _HINT)
    data = {name: _filtered(value, scope) for name, value in result.data.items()}
    if data == result.data:
        return result
    # The tool's summary and total describe what was dropped too.
    count = len(items_of(data))
    status = "empty" if result.status == "ok" and not count else result.status
    narrowed = replace(result, status=status, summary=f"{count} item(s) within your scope.", data=data, total=None)
    return narrowed.warn(f"Items outside your scope were left out. {_HINT}")


def _filtered(value: JsonValue, scope: Scope) -> JsonValue:
    if isinstance(value, list):
        return [_filtered(item, scope) for item in value if not isinstance(item, dict) or _permitted(item, scope)]
    if isinstance(value, dict) and not _CONTAINERS.isdisjoint(map(type, value.values())):
        return {name: _filtered(item, scope) for name, item in value.items()}
    return value


def _permitted(item: JsonObject, scope: Scope) -> bool:
    # On its own, `caller` is as likely a person or a line of code as a service.
    ends = ("caller", "callee") if "callee" in item else ()
    for name in item.keys() & ("entity", "service", *ends):
        value = item[name]
        if isinstance(value, dict) and not scope.permits(Entity.model_validate(value)):
            return False
        if isinstance(value, str) and not scope.services.permits(value):
            return False
    namespace, index = item.get("namespace"), item.get("index")
    if isinstance(namespace, str) and not scope.namespaces.permits(namespace):
        return False
    return not isinstance(index, str) or scope.indexes.permits(index)
