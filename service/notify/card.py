"""What people are told about an incident, in no service's format."""

from typing import Literal

from pydantic import Field

from rootcall.messages import say
from rootcall.report.wording import Wording, attributed
from rootcall.schema.action import Plan
from rootcall.schema.base import Model
from rootcall.schema.finding import Language
from rootcall.schema.report import Report
from rootcall.service.store.model import CLOSED, Incident

CARD_FORMAT = 1
# A card is read on a phone; the rest is one tap away.
_CLAIMS_SHOWN = 2


class Update(Model):
    key: str  # an incident's update with the same key is told once
    text: str = ""  # what changed, in the report's language
    escalate: bool = False  # tell `notify.escalation` too


class Card(Model):
    format: int = CARD_FORMAT
    kind: Literal["update", "escalation", "ticket", "handover", "notice", "answer"] = "update"
    language: Language = "en"
    title: str
    text: str = ""
    facts: list[tuple[str, str]] = Field(default_factory=list)  # label and value, the most useful first
    link: str | None = None
    incident: str | None = None
    state: str | None = None
    severity: str | None = None
    owner: str | None = None
    thread: str | None = None  # of the question that it answers

    @property
    def needs_someone(self) -> bool:
        return self.kind in ("escalation", "handover") or self.state in ("waiting_approval", "escalated")

    @property
    def over(self) -> bool:
        return self.state in CLOSED

    @property
    def button(self) -> str:
        return say("card.review" if self.state == "waiting_approval" else "card.open", self.language)

    @property
    def lines(self) -> list[str]:
        colon = say("report.colon", self.language)
        # Beside facts the text is one line, so that it cannot crowd them out or pass for one of them.
        text = [self.text] if self.facts else self.text.splitlines()
        return [*filter(str.strip, text), *(label + colon + value for label, value in self.facts)]


def card_of(incident: Incident, report: Report | None, language: Language, site: str | None) -> Card:
    """`language` holds until there is a report."""
    language = report.language if report else language
    severity = say(f"card.{incident.severity}", language)
    firing = say("card.firing", language, firing=incident.firing, alerts=incident.alerts, severity=severity)
    plan = incident.plan if incident.plan and incident.plan.state not in ("blocked", "expired") else None
    facts = [
        (say("card.diagnosis", language), report and (report.summary if incident.correction else _diagnosis(report))),
        (say("card.plan", language), plan and describe(plan)),
        (say("card.exposure", language), incident.impact and incident.impact.summary),
        (say("card.alert", language), incident.primary.summary if incident.primary else None),
        (say("card.incident", language), incident.id),
        (say("report.owner", language), incident.owner),
        (say("card.alerts", language), firing if incident.alerts else None),
        *(_findings(report) if report else []),
    ]
    return Card(
        language=language,
        title=say(f"card.{incident.state}", language) + say("report.colon", language) + incident.title,
        facts=[(label, value) for label, value in facts if value],
        link=site and f"{site}/ui/incidents/{incident.id}",
        incident=incident.id,
        state=incident.state,
        severity=incident.severity,
        owner=incident.owner,
    )


def _diagnosis(report: Report) -> str:
    words = Wording(report)
    notes = [f"{words('confidence')} {report.confidence:.0%}"] if words.culprit else []
    notes += [words("simulated")] if report.simulated else []
    return words.headline + (f" ({words('comma').join(notes)})" if notes else "")


def _findings(report: Report) -> list[tuple[str, str | None]]:
    words = Wording(report)
    claims = words.culprit.evidence_for[:_CLAIMS_SHOWN] if words.culprit else []
    failed = dict.fromkeys(spot.source for spot in report.blind_spots if spot.configured)
    return [
        *((words("second_fault"), words.blamed(fault)) for fault in words.second_faults),
        (words("blind_spots"), words.names(list(failed))),
        (words("onset"), f"{words.moment(report.onset)} {words.zone}" if report.onset else None),
        (words("affected"), words.names(report.affected)),
        *((words("evidence"), attributed(claim, report.language)) for claim in claims),
        *((words("next_steps"), step) for step in report.next_steps[:1]),
    ]


def describe(plan: Plan) -> str:
    return " ".join([plan.action, str(plan.target), *(f"{name}={value}" for name, value in plan.parameters.items())])
