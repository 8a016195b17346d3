"""The arbiter's reading of each kind of finding, from rules.yaml."""

from functools import cache

from rootcall.files.bundled import bundled_yaml
from rootcall.schema.base import Model
from rootcall.schema.finding import Aspect, Effect, Finding, FindingKind

# Below this a finding could be noise (see `Finding.strength`).
NOISE = 0.3
# From here on a finding is real, though it may be harmless.
REAL = 0.5
# From here on it is large enough to be an incident.
BEYOND_DOUBT = 0.8
# The weight of a finding that says what happened, and what it loses if a dependency can bring that about.
ESTABLISHED, _ECHOES = 0.95, 0.1


class Rule(Model):
    cause: str
    weight: float
    shows: frozenset[Effect] = frozenset()
    echo: Effect | None = None
    only_of: frozenset[FindingKind] | None = None
    symptom: bool = False
    aspect: Aspect | None = None


@cache
def _rules() -> dict[str, Rule]:
    entries = bundled_yaml(__package__, "rules.yaml")
    return {kind: Rule.model_validate(entry) for kind, entry in entries.items()}


def aspects_of(cause: str) -> list[Aspect]:
    return [rule.aspect for rule in _rules().values() if rule.cause == cause and rule.aspect]


def rule_for(finding: Finding) -> Rule:
    """By its kind, and by what it says of itself."""
    if (mechanism := finding.mechanism) is None:
        return _rules()[finding.kind]
    return _described(finding.kind, tuple(mechanism.shows), mechanism.echo, mechanism.vague, bool(finding.quote))


@cache
def _described(kind: FindingKind, shows: tuple[Effect, ...], echo: Effect | None, vague: bool, quoted: bool) -> Rule:
    rule = _rules()[kind]
    weight = rule.weight if vague or kind == "caller_fault" else max(rule.weight, ESTABLISHED - _ECHOES * bool(echo))
    # An error that a program wrote is work that failed.
    symptom = rule.symptom or (quoted and kind != "caller_fault")
    return rule.but(shows=frozenset(shows), echo=echo, weight=weight, symptom=symptom)
