"""Many clusters' answers as one. Only code writes it, and a cluster's own words are always indented under its name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rootcall.messages import say, term
from rootcall.messages.text import one_line
from rootcall.schema.finding import Language
from rootcall.schema.report import Verdict
from rootcall.service.federation.model import ClusterAnswer, Merged, Mode

# What needs a person comes first. None is a lookup's answer.
_ORDER = ("cause_found", "unanswered", "inconclusive", "healthy", None)
_NAMES_SHOWN = 12


def standing(answer: ClusterAnswer) -> str | None:
    return "unanswered" if answer.error else answer.verdict


def ranked(answers: Sequence[ClusterAnswer]) -> list[ClusterAnswer]:
    return sorted(answers, key=lambda one: (_ORDER.index(standing(one)), -(one.confidence or 0), one.cluster))


def listed(names: Sequence[str], language: Language) -> str:
    shown = ", ".join(names[:_NAMES_SHOWN])
    more = len(names) - _NAMES_SHOWN
    return say("federation.more", language, names=shown, count=more) if more > 0 else shown


def heading(answer: ClusterAnswer, language: Language) -> str:
    if answer.error:
        return f"{answer.cluster}: {say('federation.no_answer', language, kind=answer.error.kind)}"
    if answer.verdict is None:
        return answer.cluster
    verdict = term("verdict", answer.verdict, language)
    return f"{answer.cluster}: {say('federation.confidence', language, verdict=verdict, confidence=answer.confidence)}"


def merge(
    mode: Mode,
    question: str,
    answers: Sequence[ClusterAnswer],
    not_asked: list[str],
    notes: list[str],
    language: Language,
) -> Merged:
    answers = ranked(answers)
    missing = sum(1 for answer in answers if answer.error)
    overview = [say("federation.answered", language, answered=len(answers) - missing, asked=len(answers))]
    for group in filter(None, _ORDER):
        if names := [answer.cluster for answer in answers if standing(answer) == group]:
            overview.append(say(f"federation.{group}", language, names=listed(names, language)))
    if not_asked:
        overview.append(say("federation.not_asked", language, names=listed(not_asked, language)))
    overview += [*_alike(answers, language), *notes]
    blocks = [overview, *(_block(answer, question, language) for answer in answers)]
    return Merged(
        text="\n\n".join(map("\n".join, blocks)),
        failed=missing > 0,
        verdict=_verdict(answers) if mode == "ask" else None,
        clusters=answers,
        not_asked=not_asked,
        notes=notes,
    )


def _verdict(answers: Sequence[ClusterAnswer]) -> Verdict:
    verdicts = set(map(standing, answers))
    return "cause_found" if "cause_found" in verdicts else "healthy" if verdicts == {"healthy"} else "inconclusive"


def _alike(answers: Sequence[ClusterAnswer], language: Language) -> Iterator[str]:
    """One release that went everywhere looks like this. They remain separate faults."""
    found: defaultdict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for answer in answers:
        for fault in answer.faults:
            found[fault.entity.name, fault.cause][answer.cluster] = fault.title
    for (entity, _), titles in found.items():
        if len(titles) > 1:
            names = sorted(titles)
            yield say(
                "federation.alike", language, entity=entity, title=titles[names[0]], names=listed(names, language)
            )


def _block(answer: ClusterAnswer, question: str, language: Language) -> list[str]:
    asked_as = say("federation.asked_as", language, question=one_line(answer.question))
    lines = [
        *([asked_as] if answer.question != question else []),
        *(f"{fault.entity}: {fault.title}" for fault in answer.faults),
        *answer.summary.splitlines(),
        *answer.notes,
        *([say("federation.report", language, id=answer.report)] if answer.report else []),
    ]
    return [heading(answer, language), *(f"  {line}".rstrip() for line in lines)]
