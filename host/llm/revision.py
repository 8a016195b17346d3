"""The report, after a model's proposals. With none that code accepts, it is the rules' report."""

from collections.abc import Sequence
from itertools import islice

from rootcall.host.arbiter.verdict import MAX_SUSPECTS, PER_BLIND_SPOT, WORTH_LISTING
from rootcall.host.causes import cause_named
from rootcall.host.claims.cited import known_as
from rootcall.host.llm.acceptance import Ground, ground_of
from rootcall.host.llm.arbiter import Proposal
from rootcall.host.llm.case import Case
from rootcall.host.reporter import suspect_named
from rootcall.messages import say
from rootcall.schema.report import Claim, Report, Suspect

# More likely than not, and below the confidence at which people act unasked: it is not calibrated on any cases yet.
MODEL_CONFIDENCE = 0.65
# Something moved, but nobody is known to suffer.
LEAD_CONFIDENCE = 0.3


def revise(case: Case, proposals: Sequence[Proposal]) -> Report:
    report, has_won = case.report, False
    for proposal in proposals:
        ground = ground_of(proposal, case)
        if isinstance(ground, Ground):
            if not has_won:
                report, has_won = _with_culprit(report, proposal, ground, case), True
        elif ground == "unmeasured" and (recorded := _with_records(report, proposal, case)):
            report = recorded
        elif not report.suspects or report.suspects[0].as_entity != proposal.entity:
            case.collector.note("refused", name=proposal.entity.name, why=say(f"why.{ground}", report.language))
    return report


def with_claims(suspect: Suspect, claims: Sequence[Claim]) -> Suspect:
    evidence = list(dict.fromkeys([*suspect.evidence, *(claim.evidence for claim in claims)]))
    return suspect.but(evidence=evidence, evidence_for=list(dict.fromkeys([*suspect.evidence_for, *claims])))


def _with_culprit(report: Report, proposal: Proposal, ground: Ground, case: Case) -> Report:
    language, incident, entity = report.language, case.incident, proposal.entity
    argued = [ground.upheld.claim, ground.surge, *(upheld.claim for upheld in proposal.upheld)]
    claims = list(dict.fromkeys(filter(None, argued)))
    others = [suspect for suspect in report.suspects if suspect.as_entity != entity]
    earlier = next((suspect for suspect in report.suspects if suspect.as_entity == entity), None)
    was_culprit = report.culprit is not None and report.culprit.as_entity == entity
    blind = len({spot.source for spot in incident.observations.gaps})
    confidence = max(round(MODEL_CONFIDENCE * PER_BLIND_SPOT**blind, 2), report.confidence if was_culprit else 0)
    if earlier and was_culprit and case.knows_why:
        return report.but(suspects=[with_claims(earlier, claims), *others], confidence=confidence)
    if ground.surge:  # anyone may have written it, so a cause that is read from it must start no action
        confidence = min(confidence, MODEL_CONFIDENCE)
    suspect = _suspect(proposal, claims, case, "reason.logged" if ground.surge else "reason.measured")
    if earlier:
        suspect = suspect.but(evidence_against=earlier.evidence_against, would_settle=earlier.would_settle)
        suspect = with_claims(suspect, earlier.evidence_for)
    score = min(max([MODEL_CONFIDENCE, *(suspect.score + 0.01 for suspect in report.suspects)]), 1.0)
    suspect = suspect.but(score=round(score, 3), onset=ground.onset, place=ground.place)
    named = {"name": entity.name, "title": suspect.title}
    report = report.but(suspects=[suspect, *others][:MAX_SUSPECTS])
    if not (incident.symptoms or incident.focus or incident.complaint or report.verdict == "cause_found"):
        summary, settling = say("summary.inconclusive", language, **named), [suspect.would_settle]
        return report.but(verdict="inconclusive", confidence=LEAD_CONFIDENCE, summary=summary, next_steps=settling)
    steps = [f"{entity.name}: {cause_named(proposal.cause).next_step[language]}"]
    steps += [say("next.owner", language, owner=suspect.owner, name=entity.name)] if suspect.owner else []
    steps += [f"{spot.source}: {spot.hint}" for spot in report.blind_spots if spot.configured and spot.hint]
    return report.but(
        verdict="cause_found",
        confidence=confidence,
        summary=say("summary.found", language, **named),
        onset=ground.onset,
        ended=report.ended if was_culprit else None,
        chain=[*claims, *(report.chain if was_culprit else report.impact[::-1])],
        next_steps=steps,
    )


def _with_records(report: Report, proposal: Proposal, case: Case) -> Report | None:
    """Code cannot tell whether a row of a probe or of another server is unusual, so it changes no rank or verdict."""
    records = (upheld for upheld in proposal.upheld if upheld.item.step.server not in ("metrics", "traces", "cmdb"))
    claims = [record.claim for record in records if not record.item.is_text and not record.item.finding]
    if not claims:
        return None
    suspects, entity = report.suspects, proposal.entity
    if any(suspect.as_entity == entity for suspect in suspects):
        return report.but(suspects=[with_claims(one, claims) if one.as_entity == entity else one for one in suspects])
    if report.verdict == "inconclusive" and len(suspects) < MAX_SUSPECTS:
        return report.but(suspects=[*suspects, _suspect(proposal, claims, case, "reason.lead")])
    return None


def _suspect(proposal: Proposal, claims: Sequence[Claim], case: Case, reason: str) -> Suspect:
    entity, language, evidence = proposal.entity, case.report.language, case.collector.evidence
    # A label may hold only a pod's name, so the result that knows the entity itself is cited too.
    name, aliases = entity.name.lower(), case.report.aliases
    knowing = (id for id, envelope in evidence.items() if name in known_as(envelope.data, evidence, aliases))
    suspect = suspect_named(entity, proposal.cause, case.resolver, language, cause_named(proposal.cause)).but(
        score=WORTH_LISTING,
        evidence=[claims[0].evidence, *islice(knowing, 1)],
        reasoning=[say(reason, language)],
        would_settle=say("settle.relieve", language, name=entity.name),
    )
    return with_claims(suspect, claims)
