"""Questions about a report, answered from its stored evidence with no new query."""

from rootcall.host.arbiter.rules import REAL
from rootcall.host.claims import check_claim
from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.observations import Observations
from rootcall.host.statements import Citable, claim_of
from rootcall.messages import say
from rootcall.report.stored import observed_in
from rootcall.report.wording import Wording, attributed, zone_of
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Language
from rootcall.schema.report import Claim, Outcome, Report
from rootcall.service.chat.actions import culprit_of
from rootcall.service.chat.reading import Reading, Topic
from rootcall.service.chat.vocabulary import words

# What fits in a chat message.
MOST_ITEMS = 5
# Kubernetes calls a database a service, so these are also told by their names.
_KINDS_NAMED = ("database", "cache", "queue")
_KINDS_SAID = (*_KINDS_NAMED, "external", "node")


def cited(claims: list[Claim], language: Language) -> list[str]:
    return [f"- {attributed(claim, language)} [{claim.evidence}]" for claim in claims[:MOST_ITEMS]]


def follow_up(reading: Reading, outcome: Outcome) -> list[str]:
    report, language, topic = outcome.report, reading.language, reading.topic
    is_of_kind = topic == "owner" and _kinds_in(reading)
    if not (report.suspects or report.next_steps) and topic in ("next", "evidence"):
        return [report.summary]
    if topic == "summary":
        summary, *rest = _of_report(topic, report, language)
        return [summary + _only_on(outcome, language), *rest, *_own_findings(reading, outcome)]
    if not (topic == "why_not" or reading.names_something or is_of_kind):
        return _of_report(topic, report, language)
    seen = observed_in(outcome)
    suspected = {suspect.entity for suspect in report.suspects}
    entities = sorted(_meant(reading, seen.resolver), key=lambda entity: entity.name not in suspected)[:MOST_ITEMS]
    if not entities and topic != "why_not":
        return [say("chat.follow.nothing", language)]
    if not entities:
        return [say("chat.why.unknown", language), report.summary]
    if topic == "owner":
        return [owner_of(entity, seen.resolver, language) for entity in entities]
    if topic == "changes":
        changes = [claim_of(cited, language) for cited in seen.changes if cited.item.entity in entities]
        return cited(_held(changes, outcome), language) or [say("chat.follow.nothing", language)]
    standings = [line for entity in entities for line in _standing(entity, seen, outcome, language)]
    if topic in ("why_not", "evidence"):
        return [*standings, report.summary]
    # The report's facts are about its culprit, and must not pass for those of whatever was asked about.
    head = [] if entities == [culprit_of(report)] else [*standings, report.summary]
    return [*head, *_of_report(topic, report, language)]


def _of_report(topic: Topic | None, report: Report, language: Language) -> list[str]:
    wording = Wording(report.but(language=language))
    facts, first = wording.facts, next(iter(report.suspects), None)
    steps = [f"{number}. {step}" for number, step in enumerate(report.next_steps, start=1)]
    confidence = say("chat.follow.confidence", language, confidence=report.confidence, summary=report.summary)

    def fact(*keys: str) -> list[str]:
        return [f"{wording(key)}{wording('colon')}{facts[key]}" for key in keys if key in facts]

    answers: dict[str | None, list[str]] = {
        "evidence": [report.summary, *cited(first.evidence_for, language), *first.reasoning] if first else [],
        "confidence": [confidence, *wording.blind_spots(), *filter(None, [first.would_settle] if first else [])],
        "onset": fact("onset", "duration"),
        "owner": fact("owner"),
        "impact": [*fact("affected"), *cited(report.impact, language)],
        "changes": cited(report.changes, language) or [say("about.none_reported", language)],
        "next": steps,
    }
    summary = [report.summary, *cited(report.chain, language), *steps, *report.notes]
    return answers.get(topic, summary) or [say("chat.follow.nothing", language)]


def _only_on(outcome: Outcome, language: Language) -> str:
    """The culprit's instances, if no finding that counts them has them all."""
    culprit = culprit_of(outcome.report)
    own = [one.item for one in observed_in(outcome).findings if one.item.entity == culprit] if culprit else []
    counted = [found for found in own if (found.instances_total or 0) > 1 and found.strength >= REAL]
    is_some = counted and all(0 < len(found.instances) < (found.instances_total or 0) for found in counted)
    return say("about.only_on", language, instances=", ".join(counted[0].instances)) if is_some else ""


def _own_findings(reading: Reading, outcome: Outcome) -> list[str]:
    """What the services that were asked about show, beyond the report's chain."""
    if not reading.services:
        return []
    seen, told = observed_in(outcome), {(claim.evidence, claim.pointer) for claim in outcome.report.chain}
    meant = _meant(reading, seen.resolver)
    own = (one for one in seen.findings if one.item.entity in meant and one.item.quote and one.item.strength >= REAL)
    claims = [claim_of(one, reading.language) for one in own if (one.evidence, one.pointer) not in told]
    lines = cited(_held(claims, outcome)[:2], reading.language)
    return [say("chat.follow.also", reading.language), *lines] if lines else []


def _kinds_in(reading: Reading) -> list[str]:
    return [kind for kind in _KINDS_SAID if words(kind).search(reading.message)]


def _meant(reading: Reading, resolver: EntityResolver) -> list[Entity]:
    if named := (*reading.services, *reading.namesakes):
        return [resolver.resolve(entity) for entity in named]
    return [
        entity
        for kind in _kinds_in(reading)
        for entity in resolver.entities
        if entity.kind == kind or (kind in _KINDS_NAMED and words(kind).search(entity.name))
    ]


def owner_of(entity: Entity, resolver: EntityResolver, language: Language) -> str:
    owner = (resource := resolver.resource(entity)) and resource.owner
    return say("chat.owner.known" if owner else "chat.owner.unknown", language, name=entity.name, owner=owner)


def _held(claims: list[Claim], outcome: Outcome) -> list[Claim]:
    report = outcome.report
    return [claim for claim in claims if not check_claim(claim, outcome.evidence, zone_of(report), report.aliases)]


def _standing(entity: Entity, seen: Observations, outcome: Outcome, language: Language) -> list[str]:
    report = outcome.report
    for rank, suspect in enumerate(report.suspects, start=1):
        if (suspect.entity, suspect.namespace) == (entity.name, entity.namespace):
            head = say("chat.why.suspect", language, name=entity.name, rank=rank, title=suspect.title)
            weighed = [*cited(suspect.evidence_for, language), *cited(suspect.evidence_against, language)]
            return [head, *weighed, *suspect.reasoning]
    findings: list[Citable] = [cited for cited in seen.findings if entity in (cited.item.entity, cited.item.peer)]
    normal: list[Citable] = [*seen.normal.get(entity, [])]
    claims = [claim_of(cited, language) for cited in (*findings, *normal)]
    key = "why.signs" if findings else "why.normal" if normal else "why.unseen"
    return [say(f"chat.{key}", language, name=entity.name), *cited(_held(claims, outcome), language)]
