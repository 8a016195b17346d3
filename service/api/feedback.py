"""A person's word on a diagnosis: kept on the incident, taught to the past cases, and saved as a labelled recording."""

import asyncio
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Annotated, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator
from sqlalchemy import Connection

from rootcall.files.cases import MAX_NOTE_CHARS, Status, review
from rootcall.host.causes import catalogue
from rootcall.messages.text import one_line
from rootcall.policy.access import ANONYMOUS
from rootcall.policy.redaction import Redactor
from rootcall.schema.base import Model
from rootcall.schema.errors import DeniedError, InputError, RootcallError
from rootcall.schema.report import Report
from rootcall.service.api.callers import Visitor
from rootcall.service.api.forms import Body
from rootcall.service.api.incident_views import read_incident
from rootcall.service.api.labelling import Labelling
from rootcall.service.corrections import blamed_in
from rootcall.service.store.incidents import note, update_incident
from rootcall.service.store.model import Feedback, Incident

Name = Annotated[str, StringConstraints(max_length=253)]  # the longest name in Kubernetes


class Judgement(Body):
    report: str = Field(description="The id of the report that you read. An incident may be diagnosed again.")
    right: bool
    entity: Name = Field("", description="When wrong: what was really at fault.")
    cause: Name = Field("", description="When wrong: what was wrong with it, by its name in the catalogue of causes.")
    description: str = Field("", max_length=MAX_NOTE_CHARS, description="When wrong: the cause in your own words.")
    comment: str = Field("", max_length=MAX_NOTE_CHARS, description="What fixed it, for whoever meets it next.")

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.right and (self.entity or self.cause or self.description):
            raise ValueError("An entity or a cause corrects a wrong diagnosis. Leave them empty when it is right")
        if self.cause and self.cause not in catalogue():
            near = ", ".join(get_close_matches(self.cause, list(catalogue()), cutoff=0))
            raise ValueError(f"That cause is not in the catalogue. The nearest are {near}")
        return self


class Learned(Model):
    feedback: Feedback
    labelled: bool = Field(description="`rootcall eval` now scores this incident.")
    notes: list[str] = Field(description="What was saved, and what could not be. Send it again to retry.")


async def give_feedback(visitor: Visitor, labelling: Labelling | None, id: str, said: Judgement) -> Learned:
    runtime, view = visitor.runtime, (await read_incident(visitor, id)).view
    if visitor.user == ANONYMOUS:  # later diagnoses learn from it
        raise DeniedError("Marking a cause needs a name.", "Sign in.")
    if view.withheld:
        raise DeniedError("This diagnosis is outside your scope.", "Ask someone who can read it.")
    # A correction names the real cause, which a newer diagnosis does not change.
    is_named = bool(said.entity or said.description)
    if (report := view.report) is None or (report.id != said.report and not is_named):
        raise InputError("That is not this incident's current report.", "Read the incident again.")
    if said.right and report.verdict == "inconclusive":
        raise InputError("This investigation found no cause to confirm.", "Mark it wrong, and name the real cause.")
    feedback = _merged(said, report, view.incident, visitor)
    named = " ".join(filter(None, [feedback.entity, feedback.cause, feedback.description]))
    truth = f" It was {named}." if named else ""

    def store(connection: Connection) -> None:
        update_incident(connection, id, feedback=feedback)
        note(connection, id, "feedback", f"{feedback.by} marked the cause {'right' if said.right else 'wrong'}.{truth}")

    await runtime.database.run(store)
    if not said.right:
        await runtime.lifecycle.withdraw_plan(id)
    notes, labelled = await _teach_cases(visitor, report, feedback), False
    if labelling:
        label = _label(report, feedback)
        try:
            notes += await labelling.keep(id, report, label, runtime.intake.changes_within)
            labelled = label is not None
        except RootcallError as error:
            notes.append(f"No recording was saved. {error.message} {error.hint}")
    if notes:
        await runtime.database.run(note, id, "feedback", " ".join(notes))
    return Learned(feedback=feedback, labelled=labelled, notes=notes)


def _merged(said: Judgement, report: Report, incident: Incident, visitor: Visitor) -> Feedback:
    """What is left empty keeps what an earlier mark of the same kind said."""
    redact = Redactor.of(visitor.runtime.config).text
    earlier = incident.feedback if incident.feedback and incident.feedback.right == said.right else None
    entity, description, comment = (one_line(redact(text)) for text in (said.entity, said.description, said.comment))
    cause = said.cause
    if not cause and description in catalogue():
        cause, description = description, ""
    if earlier and entity in ("", earlier.entity):
        entity = earlier.entity or ""
        cause, description = (
            (cause, description) if cause or description else (earlier.cause or "", earlier.description)
        )
    # A cause alone corrects what was wrong with the same suspect, as in `rootcall cases correct`.
    if cause and not entity:
        if (culprit := report.culprit) is None:
            raise InputError("The cause needs an entity.", "Name what was at fault, too.")
        entity = culprit.entity
    return Feedback(
        report=report.id,
        right=said.right,
        by=visitor.name,
        at=datetime.now(UTC),
        entity=entity or None,
        cause=cause or None,
        description=description[:MAX_NOTE_CHARS],
        comment=(comment or (earlier.comment if earlier else ""))[:MAX_NOTE_CHARS],
        judged=blamed_in(report),
    )


def _label(report: Report, feedback: Feedback) -> JsonValue:
    if not feedback.right:
        return {"entity": feedback.entity, "cause": feedback.cause} if feedback.entity else None
    culprit = report.culprit
    return {"entity": culprit.entity, "cause": culprit.cause} if culprit else {"entity": None}


async def _teach_cases(visitor: Visitor, report: Report, feedback: Feedback) -> list[str]:
    cases = visitor.runtime.config.runbooks.cases
    if cases is None or report.verdict == "healthy":  # a healthy report leaves no case
        return []
    # With no cause given, the case would pair the right entity with the cause that was wrong.
    status: Status = "confirmed" if feedback.right else "corrected" if feedback.cause else "rejected"
    truth = (feedback.entity, feedback.cause) if status == "corrected" else (None, None)
    try:
        await asyncio.to_thread(review, cases.path, report.id, status, feedback.by, *truth, feedback.comment)
    except RootcallError as error:
        return [f"The past case was not updated. {error.message}"]
    return [f"The past case {report.id} is {status}."]
