"""Past incidents that resemble this one. They become hints, after the verdict, and so never change it."""

from rootcall.host.evidence import EvidenceCollector, Step
from rootcall.host.knowledge.situation import Situation
from rootcall.messages import say
from rootcall.schema.envelope import JsonObject
from rootcall.schema.knowledge import Hit

# Two incidents are alike when half of their symptoms are the same symptom of the same entity.
ALIKE = 0.5
MAX_HINTS = 3
_QUERY_CHARS = 2000


async def recall(situation: Situation, collector: EvidenceCollector) -> list[str]:
    symptoms, language, culprit = set(situation.symptoms), situation.report.language, situation.report.culprit
    words = [word for symptom in sorted(symptoms) for word in symptom.split()]
    if not words:
        return []

    async def incidents(query: str) -> list[Hit]:
        arguments: JsonObject = {"query": query.replace("_", " ")[:_QUERY_CHARS], "kind": "incident", "limit": 10}
        step = Step("knowledge", "runbooks", "search_runbooks", arguments, say("step.cases", language), False)
        return (await collector.take(step)).parsed("hits", Hit)

    def likeness(hit: Hit) -> float:
        past = set(hit.case.symptoms if hit.case else ())
        return 2 * len(symptoms & past) / (len(symptoms) + len(past))

    hints = []
    for hit in sorted(await incidents(" ".join(dict.fromkeys(words))), key=likeness, reverse=True):
        if (case := hit.case) and case.entity and case.confirmed_by and likeness(hit) >= ALIKE:
            cause, note = (case.cause or "").replace("_", " "), f" {case.note}" if case.note else ""
            facts = {"day": case.day, "entity": case.entity, "person": case.confirmed_by, "id": hit.id}
            hints.append(say("hint.case", language, cause=cause, note=note, **facts))
    if culprit and not hints:
        hints = [
            say("hint.document", language, entity=culprit.entity, title=hit.title, id=hit.id)
            for hit in await incidents(f"{culprit.entity} {culprit.cause}")
            if not hit.case and culprit.entity in hit.services
        ]
    return hints[:MAX_HINTS]
