"""From what a cluster sent to what may be kept and shown: checked, redacted, and marked with where it came from."""

import uuid
from datetime import UTC, datetime

from pydantic import JsonValue

from rootcall.messages import say
from rootcall.messages.text import one_line, printable, shortened
from rootcall.policy.redaction import Redactor
from rootcall.report.audit import check_outcome
from rootcall.report.wording import Wording
from rootcall.schema.entity import PLACE, Entity
from rootcall.schema.envelope import Problem
from rootcall.schema.errors import BadReplyError
from rootcall.schema.finding import Language
from rootcall.schema.report import REPORT_FORMAT, Outcome, Report, Suspect
from rootcall.service.chat.answering import Result
from rootcall.service.federation.merge import heading
from rootcall.service.federation.model import ClusterAnswer, Fault, Forwarded

# A summary is read beside hundreds of others, and by a model.
SUMMARY_CHARS = 600
_NAME_CHARS = 200
# A table of some hundred rows.
_LOOKUP_CHARS = 16_000
_MOST_LISTED = 5


def unanswered(cluster: str, question: str, problem: Problem, redactor: Redactor) -> ClusterAnswer:
    kind, message, hint = (
        _brief(redactor.text(printable(text))) for text in (problem.kind, problem.message, problem.hint)
    )
    error = Problem(kind=kind, message=message, hint=hint)
    return ClusterAnswer(cluster=cluster, question=question, summary=f"{message} {hint}".strip(), error=error)


def digest(
    cluster: str, asked: Forwarded, result: Result, redactor: Redactor, language: Language
) -> tuple[ClusterAnswer, Outcome | None]:
    """The summary, and the whole report if it was an investigation."""
    # Colour codes go first: one in the middle of a secret would hide it from the rules, and be dropped on display.
    text = redactor.text(printable(result.text))
    if result.failed:
        return unanswered(cluster, asked.question, Problem(kind="failed", message=text, hint=""), redactor), None
    if asked.mode == "query":
        evidence = result.model_dump(mode="json", include={"evidence"})["evidence"]
        about = {"cluster": cluster, "question": asked.question, "window": result.window}
        found = {"summary": shortened(text, _LOOKUP_CHARS), "evidence": redactor.value(evidence)}
        return ClusterAnswer.model_validate(about | found), None
    outcome = _adopted(cluster, _checked(result), redactor)
    return _summary(cluster, asked.question, outcome.report, redactor, language), outcome


def _checked(result: Result) -> Outcome:
    report, hint = result.report, "Run the same version of Rootcall there and here."
    if report is None or report.format > REPORT_FORMAT:
        raise BadReplyError("It sent no report that this host can read.", hint)
    outcome = Outcome(report=report, evidence=result.evidence)
    baseless = report.verdict == "healthy" and all(envelope.error for envelope in outcome.evidence.values())
    if baseless or not 0 <= report.confidence <= 1 or check_outcome(outcome):
        raise BadReplyError("Its report does not match its evidence.", hint)
    return outcome


def _adopted(cluster: str, outcome: Outcome, redactor: Redactor) -> Outcome:
    """With an id and a time of ours, so that it can neither replace another report nor outlive retention."""
    # `usage` holds only numbers, and a large one under a name like input_tokens would be taken for a secret.
    sent = outcome.model_dump(mode="json", exclude={"report": {"usage"}})
    clean = Outcome.model_validate(redactor.value(sent | {"report": _printable(sent["report"])}))
    ours = clean.report.but(
        id=uuid.uuid4().hex[:12],
        created_at=datetime.now(UTC),
        question=f"[{cluster}] {clean.report.question}",
        suspects=[_placed(cluster, suspect) for suspect in clean.report.suspects],
        usage=outcome.report.usage,
    )
    return clean.but(report=ours)


def _printable(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def _placed(cluster: str, suspect: Suspect) -> Suspect:
    """Many clusters call themselves `kubernetes` or `prod`, so only our name for one tells them apart."""
    return suspect.but(cluster=cluster if suspect.cluster in (None, cluster) else f"{cluster}/{suspect.cluster}")


def _summary(cluster: str, question: str, report: Report, redactor: Redactor, language: Language) -> ClusterAnswer:
    def shown(text: str, most: int = _NAME_CHARS) -> str:
        return shortened(redactor.text(one_line(text)), most)

    def fault(suspect: Suspect) -> Fault:
        place = {key: shown(name) for key in PLACE if (name := getattr(suspect, key))}
        entity = Entity(name=shown(suspect.entity), kind=suspect.kind, **place)
        return Fault(entity=entity, cause=shown(suspect.cause), title=shown(suspect.title))

    wording = Wording(report)
    spots = wording.blind_spots(with_hints=False)[:_MOST_LISTED]
    return ClusterAnswer(
        cluster=cluster,
        question=question,
        summary=shown(report.summary, SUMMARY_CHARS),
        window=report.window,
        verdict=report.verdict,
        confidence=report.confidence,
        faults=[fault(suspect) for suspect in wording.faults[:_MOST_LISTED]],
        notes=[say("federation.blind_spot", language, spot=shown(spot)) for spot in spots]
        + [say("federation.simulated", language)] * report.simulated,
        report=report.id,
    )


def _brief(text: str) -> str:
    return shortened(one_line(text), SUMMARY_CHARS)


def in_one_line(answer: ClusterAnswer, language: Language) -> str:
    return f"{heading(answer, language)} - {_brief(answer.summary)}"
