"""What triage can find behind a code, and the action that each finding calls for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from rootcall.host.evidence import Cited
from rootcall.schema.triage import Action

_Misconfigured = Literal["setting", "credentials", "pool", "tight_timeout"]
_Defect = Literal["bug", "regression", "serial_calls", "slow_code", "timeout"]
_Undiagnosed = Literal["failing_callee", "failure", "catch_all", "unaccounted", "unexplained"]
_Unusual = Literal["new", "jumped", "no_history"]  # beside earlier days
_Misreported = Literal["shared_code", "reported_as_failure", "mishandled"]
_WithOwnAction = Literal["changed", "our_limit", "their_limit", "resource", "expected"]
Kind = Literal[_Misconfigured, _Defect, _Undiagnosed, _Unusual, _Misreported, _WithOwnAction]

# The fastest relief first.
ACTIONS: dict[Kind, Action] = {
    "changed": "fix_config",
    "our_limit": "rate_limit_internal",
    "their_limit": "rate_limit_external",
    **dict.fromkeys(get_args(_Misconfigured), "fix_config"),
    "resource": "handle_cloud_resource",
    **dict.fromkeys(get_args(Literal[_Defect, _Undiagnosed, _Unusual]), "fix_code"),
    **dict.fromkeys(get_args(_Misreported), "whitelist_and_refine"),
    "expected": "whitelist",
}


@dataclass(frozen=True)
class Quote:
    cited: Cited[object]
    text: str

    @property
    def service(self) -> str | None:
        """Whose log line or span it is."""
        return getattr(self.cited.item, "service", None)


@dataclass(frozen=True)
class Cause:
    kind: Kind
    quotes: tuple[Quote, ...] = ()
    who: str | None = None  # the service, resource or third party at fault, where it is not the alert's own service
    facts: Mapping[str, object] = field(default_factory=dict)  # for its sentences
    is_thin: bool = False  # inferred from too little to be recommended

    @property
    def action(self) -> Action:
        return ACTIONS[self.kind]
