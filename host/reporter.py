"""The reporter: the arbiter's decision becomes the one typed report."""

import uuid
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from difflib import get_close_matches
from importlib.metadata import version
from itertools import islice
from zoneinfo import ZoneInfo

from rootcall.host.arbiter.health import alarming, missing_signals, unseen
from rootcall.host.arbiter.hypothesis import Hypothesis
from rootcall.host.arbiter.rules import NOISE
from rootcall.host.arbiter.verdict import CAUSE_FOUND, Decision, may_miss_the_subject
from rootcall.host.causes import cause_named
from rootcall.host.claims import check_claim
from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.evidence import EvidenceCollector
from rootcall.host.observations import CitedFinding
from rootcall.host.request import Request
from rootcall.host.statements import Citable, claim_of
from rootcall.host.version import arbiter_version
from rootcall.messages import say, term
from rootcall.packs.loading import load_packs
from rootcall.policy.version import version as policy_version
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.errors import OUTAGES
from rootcall.schema.finding import Language, Mechanism
from rootcall.schema.pack import Cause
from rootcall.schema.report import Basis, BlindSpot, Claim, Outcome, Report, Suspect, Versions

# What fits on one screen; the rest is in the evidence.
MOST_CLAIMS = 4
# A runner-up whose score is this near the first is named beside it.
_CLOSE = 0.05
_FELT_BY_USERS = ("errors_up", "latency_up", "queue_lag", "alert_firing", "traffic_down")


def draft(request: Request, decision: Decision, collector: EvidenceCollector, config: Config) -> Report:
    """The decision rests on the steps that the collector has taken so far."""
    incident, language, aliases = decision.incident, collector.language, config.investigation.aliases
    observations = incident.observations
    first = decision.hypotheses[0] if decision.verdict == "cause_found" else None
    symptoms = incident.explained_by(first) if first else [*incident.symptoms, *alarming(incident)]
    suspects = suspects_of(decision, language)
    blamed = [hypothesis.change for hypothesis in decision.hypotheses if hypothesis.change]
    others = [cited for cited in reversed(observations.changes) if cited not in blamed]
    chain = [claim_of(cited, language) for cited in _chain(first, symptoms, decision)] if first else []
    risks = sorted(decision.risks, key=lambda cited: (not cited.item.mechanism, -cited.item.strength))
    rules = f"{arbiter_version()}-{load_packs(config).version}"
    return Report(
        id=uuid.uuid4().hex[:12],
        created_at=datetime.now(UTC),
        question=request.question,
        language=language,
        timezone=config.timezone,
        simulated=request.simulated,
        window=observations.window,
        verdict=decision.verdict,
        confidence=decision.confidence,
        summary=summary_of(decision, suspects, language),
        suspects=suspects,
        onset=first.onset if first else None,
        ended=first.ended if first else None,
        affected=list(dict.fromkeys(cited.item.entity.name for cited in symptoms)),
        impact=_claims(_impact(symptoms, decision), language),
        chain=chain,
        changes=_claims([*blamed, *others], language),
        risks=_claims(risks, language),
        unrelated=_claims((found.lead.cited for found in decision.unrelated), language),
        blind_spots=[*observations.blind_spots, *_out_of_sight(decision, language)],
        next_steps=_next_steps(decision, suspects, language),
        edges=observations.edges,
        aliases=observations.resolver.other_names | aliases,
        basis=Basis(steps=len(collector.results), focus=list(incident.question.focus), aliases=aliases),
        versions=Versions(rootcall=version("rootcall"), rules=rules, policy=policy_version(config)),
    )


def finish(report: Report, collector: EvidenceCollector) -> Outcome:
    """Add the record of the work, and let no claim through that its evidence does not bear out."""
    evidence, zone, notes = collector.evidence, ZoneInfo(report.timezone), [*report.notes, *collector.notes]
    for result in collector.results:
        notes += [warning for warning in result.first.warnings if warning.startswith("Skipped ")]

    def checked(claims: Sequence[Claim]) -> list[Claim]:
        kept = [claim for claim in claims if not check_claim(claim, evidence, zone, report.aliases)]
        notes.extend(collector.say("note.claim_dropped", id=claim.evidence) for claim in claims if claim not in kept)
        return kept

    suspects = [
        suspect.but(evidence_for=checked(suspect.evidence_for), evidence_against=checked(suspect.evidence_against))
        for suspect in report.suspects
    ]
    claims = {name: checked(getattr(report, name)) for name in ("impact", "chain", "changes", "risks", "unrelated")}
    summary = report.summary
    for claim in (claim for claim in report.chain if claim not in claims["chain"]):
        summary = summary.replace(f" {claim.text}", "")
    finished = report.but(
        summary=summary,
        suspects=suspects,
        steps=collector.steps,
        usage=report.usage.but(seconds=round(collector.budget.elapsed, 2), tool_calls=collector.budget.calls),
        notes=list(dict.fromkeys(notes)),
        blind_spots=[*report.blind_spots, *_unreachable(collector, report)],
        **claims,
    )
    return Outcome(report=finished, evidence=evidence)


def _unreachable(collector: EvidenceCollector, report: Report) -> list[BlindSpot]:
    """Servers that scan nothing, such as runbooks, probes and code, and that failed when they were needed."""
    spots = {
        result.step.server: BlindSpot.of(result.step.server, error)
        for result in collector.results
        if (error := result.first.error) and error.kind in OUTAGES
    }
    named = {spot.source for spot in report.blind_spots}
    return [spot for source, spot in spots.items() if source not in named]


def suspects_of(decision: Decision, language: Language) -> list[Suspect]:
    return [_suspect(hypothesis, decision, language) for hypothesis in decision.hypotheses]


def suspect_named(
    entity: Entity, name: str, resolver: EntityResolver, language: Language, cause: Mechanism | Cause
) -> Suspect:
    """Who and what it is, with no score or evidence yet."""
    resource, title = resolver.resource(entity), cause.title.get(language) or cause.title["en"]
    place, owner = entity.model_dump(exclude={"name"}), resource.owner if resource else None
    return Suspect(entity=entity.name, **place, cause=name, category=cause.category, title=title, score=0, owner=owner)


def _suspect(hypothesis: Hypothesis, decision: Decision, language: Language) -> Suspect:
    entity, lead, resolver = hypothesis.entity, hypothesis.lead, decision.incident.observations.resolver
    findings = [other.cited for other in hypothesis.ranked if other is lead or other.finding.strength >= NOISE]
    cited: list[Citable] = [*findings[: MOST_CLAIMS - bool(hypothesis.change)], *filter(None, [hypothesis.change])]
    return suspect_named(entity, hypothesis.cause, resolver, language, _described(hypothesis)).but(
        score=round(hypothesis.score, 3),
        onset=hypothesis.onset,
        place=", ".join(lead.finding.instances) if hypothesis.cause == "bad_instance" else lead.finding.subject,
        evidence=list(dict.fromkeys(found.evidence for found in (*cited, *hypothesis.tenants))),
        evidence_for=_claims(cited, language),
        evidence_against=_claims(hypothesis.against, language),
        reasoning=[say(reason.phrase, language, **reason.values) for reason in hypothesis.reasons],
        would_settle=_would_settle(hypothesis, decision, language),
        independent=hypothesis.independent,
    )


def _described(hypothesis: Hypothesis) -> Mechanism | Cause:
    mechanism = hypothesis.mechanism
    return mechanism if mechanism and "en" in mechanism.title else cause_named(hypothesis.cause)


def _out_of_sight(decision: Decision, language: Language) -> list[BlindSpot]:
    hidden = [found for found in decision.hypotheses if found.above_hidden]
    if decision.verdict == "cause_found" or not hidden:
        return []
    reason, hint = say("blind.hidden", language, name=hidden[0].entity.name), say("blind.hidden_hint", language)
    return [BlindSpot(source="policy", reason=reason, hint=hint)]


def _would_settle(hypothesis: Hypothesis, decision: Decision, language: Language) -> str:
    name = hypothesis.entity.name
    if hypothesis.change:
        return say("settle.revert", language, name=name)
    if source := hypothesis.lead.echo_of:
        return say("settle.after_dependency", language, name=name, other=source.name)
    if hypothesis.cause == "traffic_surge":
        return say("settle.shed", language, name=name)
    if hypothesis.entity.kind == "external":
        return say("settle.direct", language, name=name)
    if hypothesis.entity.kind == "node":
        return say("settle.drain", language, name=name)
    if hypothesis.lead.rule.echo and "traces" in decision.incident.observations.blind:
        return say("settle.trace", language, name=name)
    return say("settle.relieve", language, name=name)


def _claims(cited: Iterable[Citable], language: Language) -> list[Claim]:
    return list({claim.text: claim for claim in (claim_of(found, language) for found in cited)}.values())[:MOST_CLAIMS]


def summary_of(decision: Decision, suspects: Sequence[Suspect], language: Language) -> str:
    incident, separator = decision.incident, say("list.separator", language)
    gaps = [] if incident.symptoms else [say(f"summary.unseen_{item}", language) for item in unseen(incident)]
    if not incident.symptoms and incident.question.reports_trouble and (missing := missing_signals(incident)):
        signals = separator.join(say(f"signal.{signal}", language) for signal in missing)
        gaps.append(say("summary.missing_signals", language, signals=signals))
    if incident.observations.restricted and not (incident.symptoms or incident.focus):
        gaps.append(say("summary.restricted", language))
    if decision.unrelated:
        names = separator.join(found.entity.name for found in decision.unrelated[:3])
        gaps.append(say("summary.unrelated", language, names=names))
    if decision.verdict == "healthy":
        return " ".join([_all_clear(decision, language), *gaps])
    if not suspects and not incident.observations.normal:
        return say("summary.no_data", language)
    if not suspects:
        return " ".join([say("summary.no_lead", language), *gaps])
    shown = [claim_of(decision.hypotheses[0].lead.cited, language).text] if decision.verdict == "cause_found" else []
    phrase = "likely" if decision.verdict == "cause_found" and not decision.converged else decision.verdict
    said = [_about(suspects[0], phrase, language), *shown]
    for other in suspects[1:3]:
        if not (other.independent or decision.converged) and suspects[0].score - other.score < _CLOSE:
            said.append(_about(other, "rival", language))
    said += [_about(other, "second", language) for other in suspects if other.independent]
    aside = [say("summary.subject", language, name=incident.question.subject)] if may_miss_the_subject(incident) else []
    return " ".join([*aside, *said])


def _about(suspect: Suspect, phrase: str, language: Language) -> str:
    return say(f"summary.{phrase}", language, name=suspect.entity, title=suspect.title)


def _all_clear(decision: Decision, language: Language) -> str:
    """It says what it covers."""
    incident, separator = decision.incident, say("list.separator", language)
    covered = incident.focus or list(incident.observations.normal)
    checks = (checked.item for entity in covered for checked in incident.observations.normal[entity])
    aspects = separator.join(dict.fromkeys(term("aspect", one, language) for item in checks for one in item.aspects))
    names = separator.join(entity.name for entity in covered)
    if len(covered) > MOST_CLAIMS:
        names = say("summary.components", language, count=len(covered))
    return f"{say('summary.healthy', language)} {say('summary.covers', language, aspects=aspects, names=names)}"


def unknown_service(report: Report, decision: Decision) -> Report:
    """The answer to a question about a service that no source knows. What is wrong elsewhere is not that answer."""
    name, language = decision.incident.question.unknown or "", report.language
    known = sorted({entity.name for entity in decision.incident.observations.resolver.entities})
    nearest = ", ".join(get_close_matches(name, known, n=3, cutoff=0.6) or get_close_matches(name, known, cutoff=0))
    question = say("ask.unknown", language, name=name, nearest=nearest)
    faults = [found.lead.cited for found in decision.hypotheses if found.score >= CAUSE_FOUND]
    bare = report.without_story().but(suspects=[], unrelated=_claims(faults, language))
    return bare.but(verdict="inconclusive", confidence=0.0, summary=question, clarification=question)


def _impact(symptoms: Sequence[CitedFinding], decision: Decision) -> list[CitedFinding]:
    """What users felt: the symptoms nearest to the entry points, one of a kind for each entity."""
    felt = (cited for cited in symptoms if cited.item.kind in _FELT_BY_USERS)
    strongest: dict[object, CitedFinding] = {}
    for cited in sorted(felt, key=lambda cited: len(decision.incident.graph.above(cited.item.entity))):
        strongest.setdefault((cited.item.entity, cited.item.kind), cited)
    return list(strongest.values())


def _chain(first: Hypothesis, symptoms: Sequence[CitedFinding], decision: Decision) -> list[Citable]:
    """The change, the fault, and then each victim on the way up to the farthest one."""
    graph, lead = decision.incident.graph, first.lead.cited
    # A line and a figure each show what the other cannot.
    described = (one for one in first.ranked if one.mechanism and one.weight >= NOISE and not one.complains)
    second = (support.cited for support in described if support.cited.server != lead.server)
    chain: list[Citable] = [*filter(None, [first.change]), lead, *islice(second, 1)]
    symptoms = [cited for cited in symptoms if cited not in chain]
    strongest = {cited.item.entity: cited for cited in reversed(symptoms) if cited is not lead}
    paths = [graph.path(victim, first.entity) or [victim] for victim in sorted(strongest, key=str)]
    upwards = reversed(max(paths, key=lambda path: sum(entity in strongest for entity in path), default=[]))
    queues = [entity for entity in strongest if entity.kind == "queue"]
    return chain + [strongest[one] for one in dict.fromkeys([*upwards, *queues]) if one in strongest][-MOST_CLAIMS:]


def _next_steps(decision: Decision, suspects: Sequence[Suspect], language: Language) -> list[str]:
    steps = []
    for rank, (hypothesis, suspect) in enumerate(zip(decision.hypotheses, suspects, strict=True)):
        if decision.verdict == "cause_found" and (rank == 0 or hypothesis.independent):
            advice = _described(hypothesis).next_step or cause_named(suspect.cause).next_step
            steps.append(f"{suspect.entity}: {hypothesis.finding.fix or advice.get(language) or advice['en']}")
            if suspect.owner:
                steps.append(say("next.owner", language, owner=suspect.owner, name=suspect.entity))
        elif rank < 2 and not decision.converged and suspect.would_settle:
            steps.append(suspect.would_settle)
    steps += [f"{spot.source}: {spot.hint}" for spot in decision.incident.observations.gaps if spot.hint]
    if not steps and decision.verdict != "cause_found":
        steps.append(say("next.narrow", language))
    return list(dict.fromkeys(steps))
