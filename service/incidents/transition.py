"""One step of an incident: what it starts from, the move that it ends in, and committing that move exactly once."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Self

from pydantic import Field
from sqlalchemy import Connection

from rootcall.messages import say
from rootcall.schema.action import Plan
from rootcall.schema.base import Model
from rootcall.schema.envelope import JsonObject
from rootcall.schema.finding import Language
from rootcall.schema.window import Moment
from rootcall.service.incidents.symptoms import Symptom
from rootcall.service.notify.card import Update
from rootcall.service.store.incidents import get_incident, note, transition
from rootcall.service.store.model import Incident, Severity, State
from rootcall.service.store.progress import load_progress, save_progress

AT_ONCE = datetime.fromtimestamp(0, UTC)


class Gist(Model):
    """What people were last told, so that the next diagnosis posts only the difference."""

    cause: str
    severity: Severity
    affected: list[str]
    decision: str


class Progress(Model):
    format: int = 1
    language: Language = "en"
    untold: list[Update] = Field(default_factory=list)  # saved with the move, so a crash loses no card
    failures: int = 0  # of this step, in a row

    diagnoses: int = 0
    diagnosed_at: Moment | None = None
    diagnosed_symptoms: int = 0  # the incident's `symptoms`, when the last diagnosis began
    gist: Gist | None = None
    symptoms: list[Symptom] = Field(default_factory=list)

    requester: str | None = None  # None: the service itself
    asked_after: str | None = None  # the requester's report, when the order is about its suspect
    remedy: str | None = None  # what the incident's plan does
    spent: list[str] = Field(default_factory=list)  # remedies that were tried, rejected or left to expire
    remind_at: Moment | None = None
    approval: str | None = None
    check_at: Moment | None = None
    deadline: Moment | None = None
    reverting: str | None = None  # why
    unverified: bool = False  # an action left a symptom, so the end of the alerts is not enough
    resolution: str = ""


@dataclass(frozen=True)
class Move:
    state: State | None = None  # None: it stays
    text: str = ""
    due_at: datetime | None = AT_ONCE  # None: only news brings the next step
    post: Update | None = None
    progress: dict[str, object] = field(default_factory=dict)
    fields: dict[str, object] = field(default_factory=dict)  # of the incident, set with `state`
    data: JsonObject = field(default_factory=dict)

    def posted(self, *, escalate: bool = False, text: str | None = None) -> Self:
        return replace(self, post=Update(key="", text=self.text if text is None else text, escalate=escalate))

    def keeping(self, **progress: object) -> Self:
        return replace(self, progress=self.progress | progress)

    def setting(self, **fields: object) -> Self:
        return replace(self, fields=self.fields | fields)


@dataclass(frozen=True)
class Transition:
    incident: Incident
    progress: Progress
    number: int
    now: datetime

    @classmethod
    def load(cls, connection: Connection, incident_id: str) -> Self:
        incident = get_incident(connection, incident_id, lock=True)
        number, document = load_progress(connection, incident_id)
        return cls(incident, Progress.model_validate_json(document), number, datetime.now(UTC))

    @property
    def plan(self) -> Plan:
        assert self.incident.plan
        return self.incident.plan

    def tell(self, key: str, /, **values: object) -> str:
        return say(f"incident.{key}", self.progress.language, **values)

    def to(self, state: State | None, key: str, /, **values: object) -> Move:
        return Move(state, self.tell(key, **values).strip())

    def commit(self, connection: Connection, move: Move, worker: str) -> bool:
        """False, and nothing is written, when a person, the intake or another worker moved first."""
        incident, current = self.incident, self.load(connection, self.incident.id)
        # An alert that joined a moment ago must not be closed with the rest.
        closes_over_news = move.state == "resolved" and current.incident.symptoms != incident.symptoms
        if current.number != self.number or current.incident.merged_into != incident.merged_into or closes_over_news:
            return False
        if move.state:
            data = move.data | {"worker": worker}
            transition(connection, incident.id, move.state, move.text, data=data, key=None, **move.fields)
        elif move.text:
            note(connection, incident.id, "note", move.text, data=move.data)
        progress = self.progress.but(failures=0).but(**move.progress)
        if move.post:
            keyed = move.post.but(key=f"turn:{self.number}")
            progress = progress.but(untold=[*progress.untold, keyed])
        due_at = AT_ONCE if move.post else move.due_at
        seconds = due_at.timestamp() if due_at else None
        save_progress(connection, incident.id, self.number + 1, incident.revision, seconds, progress.model_dump_json())
        return True
