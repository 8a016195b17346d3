"""A model's second look at the rules' answer. It adds checked claims, and may pick a less confident action."""

from collections.abc import Iterable

from rootcall.host.claims import check_claim
from rootcall.host.evidence import Cited
from rootcall.host.llm.briefing import fitted
from rootcall.host.llm.items import Item, items_of
from rootcall.host.llm.prompts import prompt, prompts_version
from rootcall.host.llm.statements import Statement, unfit
from rootcall.providers.answers import ask
from rootcall.providers.client import model_for
from rootcall.providers.prompts import prompts_of
from rootcall.schema.base import Model
from rootcall.schema.config.root import Config
from rootcall.schema.errors import RootcallError, reason_of
from rootcall.schema.report import Claim, Usage
from rootcall.schema.triage import WHITELISTING, Action, Confidence, Triage
from rootcall.triage.collect import Collected
from rootcall.triage.search import Search
from rootcall.triage.writeup import delivery_of

MAX_CLAIMS = 3
# Enough of one request to see its shape.
_SPANS_SHOWN = 12


class Opinion(Model):
    claims: list[Statement]
    action: Action


async def refine(result: Triage, collected: Collected, search: Search, config: Config) -> Triage:
    """Any failure of the model leaves the rules' answer, with a note."""
    model, items = model_for(config, "arbiter"), _items(collected, search)
    if model is None or not items or result.versions is None:
        return result
    evidence, words = search.evidence, prompts_of(__package__)

    def judged(statement: Statement) -> Claim | str:
        text, item = statement.text.strip(), items.get(statement.ref.strip(" []"))
        if item is None:
            return prompt("no_item")
        claim = Claim(text=text, evidence=item.evidence, pointer=item.pointer, by="model")
        return unfit(text) or "; ".join(check_claim(claim, evidence, config.zone)) or claim

    def problems(opinion: Opinion) -> list[str]:
        verdicts = ((claim.text[:80], judged(claim)) for claim in opinion.claims[:MAX_CLAIMS])
        return [prompt("bad_claim", text=text, problem=why) for text, why in verdicts if isinstance(why, str)]

    rules = prompt("claims", language=search.phrase("language"))
    system = words["refine"].format(most=MAX_CLAIMS, claims=rules, untrusted=prompt("untrusted"))
    question = [words["alert"].format(**dict(result)), *([] if _may_whitelist(result) else [words["ruled_out"]])]
    question += [prompt("evidence"), fitted(map(str, items.values()), model.endpoint.context_tokens // 2)]
    try:
        opinion = (await ask(model, Opinion, system, "\n".join(question), problems)).value
    except RootcallError as error:
        note = search.phrase("note.model_failed", problem=reason_of(error))
        refined = result.but(notes=[*result.notes, note])
    else:
        upheld = [claim for claim in map(judged, opinion.claims[:MAX_CLAIMS]) if isinstance(claim, Claim)]
        refined = _revised(result, opinion.action, list(dict.fromkeys(upheld)), search)
    versions = result.versions.but(model=str(model), prompts=prompts_version())
    usage = Usage(input_tokens=model.budget.input_tokens, output_tokens=model.budget.output_tokens)
    return refined.but(versions=versions, usage=usage)


def _may_whitelist(result: Triage) -> bool:
    """Only where the rules would, or looked at that day's occurrences of a known code and found nothing against it."""
    is_known = len(result.meaning_from) > 1 and "runtime" in result.points
    return result.action in WHITELISTING or (is_known and not result.against_whitelisting)


def _revised(result: Triage, action: Action, claims: list[Claim], search: Search) -> Triage:
    if action == result.action:
        return result.but(claims=[*result.claims, *claims])
    if not claims or (action in WHITELISTING and not _may_whitelist(result)):
        return result.but(notes=[*result.notes, search.phrase("note.model_refused", action=action)])
    confidence: Confidence = "low" if result.confidence == "low" else "medium"
    kept = [] if result.action in WHITELISTING or action in WHITELISTING else result.steps
    return result.but(
        action=action,
        cause=None,
        confidence=confidence,
        delivery=delivery_of(confidence, result.priority, action),
        reason=claims[0].text,
        steps=[search.phrase(f"model.{action}"), *kept],
        claims=[*claims, *result.claims],
        notes=[*result.notes, search.phrase("note.model_changed", action=result.action)],
        decided_by="model",
    )


def _items(collected: Collected, search: Search) -> dict[str, Item]:
    """What the rules read, the most telling first."""
    code, occurrences = collected.code, sorted(collected.runtime.occurrences, key=lambda occurrence: -occurrence.weight)
    groups: list[Iterable[Cited[object] | None]] = [
        code.definitions,
        (entry.section for entry in collected.meaning.entries),
        (occurrence.line for occurrence in occurrences[:10]),
        (part for site in code.sites for part in (site.symbol or site.use, *site.helpers)),
        code.clients,
        (part for occurrence in occurrences for part in (*occurrence.around, *occurrence.spans[:_SPANS_SHOWN])),
        (cited for cited in collected.changes if cited.item.entity.name in collected.context.resources),
    ]
    every = {item.ref: item for result in search.results for item in items_of(result)}
    refs = (f"{cited.evidence}#{cited.pointer}" for group in groups for cited in group if cited)
    return {ref: every[ref] for ref in refs}
