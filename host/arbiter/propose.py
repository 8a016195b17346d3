"""Findings become hypotheses, one per entity that they point at."""

from collections.abc import Iterator, Sequence

from rootcall.host.arbiter.hypothesis import Hypothesis, Support
from rootcall.host.arbiter.rules import rule_for
from rootcall.host.observations import CitedFinding
from rootcall.schema.entity import Entity

# One delayed edge has two ends, and is no proof against either.
ONE_END = 0.4
# A caller's complaint about its peer is also a weak sign of trouble in the caller: its pool, its network.
COMPLAINER = 0.3
# It is hardly one if it says what is wrong with the peer.
WITNESS = 0.1

_BY_KIND = {
    **dict.fromkeys(("database", "cache", "queue"), ("slow_datastore", "failing_datastore")),
    "external": ("slow_third_party", "failing_third_party"),
}


def propose(findings: Sequence[CitedFinding]) -> dict[Entity, Hypothesis]:
    hypotheses: dict[Entity, Hypothesis] = {}
    for cited in findings:
        for entity, support in _supports(cited):
            hypotheses.setdefault(entity, Hypothesis(entity)).supports.append(support)
    return hypotheses


def _supports(cited: CitedFinding) -> Iterator[tuple[Entity, Support]]:
    finding, rule, mechanism = cited.item, rule_for(cited.item), cited.item.mechanism
    cause, weight = finding.cause or rule.cause, rule.weight * finding.strength
    if finding.peer and finding.kind == "call_delay":
        for end in (finding.entity, finding.peer):
            yield end, Support(cited, cause, weight * ONE_END, rule)
    elif finding.kind in ("dependency_slow", "dependency_errors"):
        if finding.peer:  # a client's metric may name none
            yield finding.peer, Support(cited, _cause_for(finding.peer, cause), weight, rule, mechanism)
        # Whatever the callee's trouble is, here it is an echo.
        plain = rule_for(finding.but(mechanism=None))
        share = WITNESS if mechanism and not mechanism.vague else COMPLAINER
        echoing = plain.but(shows=rule.shows)
        yield finding.entity, Support(cited, plain.cause, weight * share, echoing, complains=bool(finding.peer))
    else:
        yield finding.entity, Support(cited, _cause_for(finding.entity, cause), weight, rule, mechanism)


def _cause_for(entity: Entity, cause: str) -> str:
    if entity.kind in _BY_KIND and cause in ("slow_service", "failing_service"):
        return _BY_KIND[entity.kind][cause == "failing_service"]
    return cause
