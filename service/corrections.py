"""A person's correction is the answer from then on, however often the incident is diagnosed again."""

from sqlalchemy import Connection

from rootcall.host.causes import cause_named
from rootcall.messages import say
from rootcall.schema.finding import Language
from rootcall.schema.report import Outcome, Report
from rootcall.service.store.incidents import list_incidents
from rootcall.service.store.model import Feedback, Incident

# The newest incidents that are searched for a correction of the same diagnosis.
MAX_EARLIER = 500


def blamed_in(report: Report) -> str | None:
    """What a mark is about, so that it can be told whether another report says the same."""
    return f"{report.culprit.entity}/{report.culprit.cause}" if report.culprit else None


def standing_mark(incident: Incident, report: Report | None) -> Feedback | None:
    """A confirmation holds for any report that says the same."""
    mark = incident.feedback
    if mark is None or report is None or not mark.right:
        return mark
    return mark if mark.report == report.id or (mark.judged and mark.judged == blamed_in(report)) else None


def real_cause(correction: Feedback, language: Language = "en") -> str:
    titles = cause_named(correction.cause).title if correction.cause else {}
    what = "; ".join(filter(None, [titles.get(language) or titles.get("en"), correction.description]))
    return ": ".join(filter(None, [correction.entity, what])) or say("incident.corrected.unknown", language)


def as_corrected(outcome: Outcome | None, incident: Incident) -> Outcome | None:
    """For a conversation or a card: after a correction, what was seen stays, and what was concluded from it goes."""
    if outcome is None or (correction := incident.correction) is None:
        return outcome
    report, language = outcome.report, outcome.report.language
    said = say("incident.corrected", language, who=correction.by, cause=real_cause(correction, language))
    name, summary = f"{report.id}-{correction.at.timestamp():.0f}", f"{said} {correction.comment}".strip()
    seen = report.but(suspects=[], chain=[], next_steps=[], playbooks=[], basis=None, runbook=None)
    return outcome.but(report=seen.but(id=name, verdict="inconclusive", confidence=0.0, summary=summary))


def with_earlier_correction(connection: Connection, incident: Incident, report: Report) -> Report:
    blamed = blamed_in(report)
    for earlier in list_incidents(connection, limit=MAX_EARLIER) if blamed else []:
        if earlier.id != incident.id and (mark := earlier.correction) and mark.judged == blamed:
            said = {"id": earlier.id, "who": mark.by, "cause": real_cause(mark, report.language)}
            hint = f"{say('incident.corrected.earlier', report.language, **said)} {mark.comment}".strip()
            return report.but(hints=[hint, *report.hints])
    return report
