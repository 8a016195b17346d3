"""A hypothesis: this entity is the origin, for this cause."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from rootcall.host.arbiter.rules import NOISE, REAL, Rule
from rootcall.host.evidence import Cited
from rootcall.host.observations import CitedFinding
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Checked, Effect, Finding, FindingKind, Mechanism
from rootcall.schema.topology import Change

# Findings of one server mostly restate each other, so all but its strongest count for this share.
RESTATED = 0.3
# Still listed as an alternative, and never named as the cause.
ABSORBED_ODDS = 0.5
# These causes say where the trouble is and not what it is, so a finding half as heavy that does say leads them.
PLACE_ONLY = (
    "slow_service", "failing_service", "slow_datastore", "failing_datastore", "slow_third_party", "failing_third_party",
    "slow_code", "bad_node", "node_network", "unexplained_anomaly",
)  # fmt: skip
# A state, such as being down, says more than a place and less than a mechanism.
_PLACE, _STATE = 0.5, 0.7


@dataclass
class Support:
    cited: CitedFinding
    cause: str
    weight: float
    rule: Rule
    mechanism: Mechanism | None = None  # describes `cause`
    complains: bool = False  # the finding is about a callee, and is only a weak sign of trouble in its caller
    echo_of: Entity | None = None  # the dependency that explains this finding away

    @property
    def finding(self) -> Finding:
        return self.cited.item

    @property
    def telling(self) -> float:
        """How well it would lead its hypothesis."""
        vague = self.mechanism.vague if self.mechanism else self.cause in PLACE_ONLY
        return self.weight * (1 if not vague else _PLACE if self.cause in PLACE_ONLY else _STATE)


@dataclass(frozen=True)
class Reason:
    """One step of the arbiter's reasoning: a phrase, and the factor that it applies to the odds."""

    phrase: str
    factor: float = 1.0
    values: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Hypothesis:
    entity: Entity
    supports: list[Support] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    against: list[CitedFinding | Cited[Checked]] = field(default_factory=list)
    tenants: list[Cited[Checked]] = field(default_factory=list)  # for a node: what shows who runs on it
    change: Cited[Change] | None = None
    named_cause: str | None = None  # set by a rule that knows better than the strongest finding
    independent: bool = False
    only_new: bool = False  # the instances without `change` are well
    in_doubt: bool = False  # another story fits the same evidence
    above_hidden: bool = False  # what it calls outside the caller's scope could explain it

    @property
    def ranked(self) -> list[Support]:
        return sorted(self.supports, key=lambda support: -support.weight)

    @property
    def real(self) -> list[Support]:
        return [support for support in self.supports if support.finding.strength >= REAL]

    @property
    def own(self) -> list[Support]:
        """What is really seen in the entity itself, and not said of it by others."""
        return [support for support in self.real if support.finding.entity == self.entity]

    @property
    def notable(self) -> list[Support]:
        return [support for support in self.supports if support.finding.strength >= NOISE]

    @property
    def kinds(self) -> set[FindingKind]:
        return {support.finding.kind for support in self.notable}

    @property
    def lead(self) -> Support:
        """The support that says most, and that no other brought about."""
        causes = {support.cause for support in self.supports if support.weight >= REAL}
        first = [one for one in self.ranked if not (one.mechanism and causes.intersection(one.mechanism.caused_by))]
        return max(first or self.ranked, key=lambda support: support.telling)

    @property
    def finding(self) -> Finding:
        return self.lead.finding

    @property
    def mechanism(self) -> Mechanism | None:
        return None if self.named_cause else self.lead.mechanism

    @property
    def is_explained(self) -> bool:
        """Whether its cause says what happened, and not only where."""
        lead = self.lead
        return not lead.mechanism.vague if lead.mechanism else lead.cause not in (*PLACE_ONLY, "application_error")

    @property
    def cause(self) -> str:
        return self.named_cause or self.lead.cause

    @property
    def weight(self) -> float:
        """From its own findings alone: the chance that at least one of them marks the origin."""
        doubt, heard = 1.0, set()
        for support in self.ranked:
            kind = (support.cited.server, support.finding.kind)
            if kind not in heard:
                doubt *= 1 - support.weight * (RESTATED if support.cited.server in heard else 1)
            heard |= {kind, support.cited.server}
        return min(1 - doubt, 0.99)

    @property
    def score(self) -> float:
        odds = self.weight / (1 - self.weight) * math.prod(reason.factor for reason in self.reasons)
        return odds / (1 + odds)

    @property
    def shows(self) -> frozenset[Effect]:
        return frozenset(effect for support in self.notable for effect in support.rule.shows)

    @property
    def _carrying(self) -> list[Finding]:
        least = self.lead.weight / 2
        return [support.finding for support in self.supports if support.weight >= least]

    @property
    def onset(self) -> datetime | None:
        return min((finding.onset for finding in self._carrying if finding.onset), default=None)

    @property
    def ended(self) -> datetime | None:
        ends = [finding.until for finding in self._carrying]
        return None if None in ends else max(filter(None, ends))

    def absorb(self, phrase: str, **values: object) -> None:
        """Its findings are real, but another hypothesis accounts for them: however strong, they are no rival."""
        self.note(phrase, min(1.0, ABSORBED_ODDS * (1 - self.score) / max(self.score, 1e-9)), **values)

    def doubt(self, phrase: str, **values: object) -> None:
        self.in_doubt = True
        self.note(phrase, 1.0, **values)

    def note(self, phrase: str, factor: float = 1.0, **values: object) -> None:
        self.reasons.append(Reason(phrase, factor, {name: str(value) for name, value in values.items()}))


def names_of(entities: Iterable[Entity], most: int | None = None) -> str:
    return ", ".join(sorted({entity.name for entity in entities})[:most])
