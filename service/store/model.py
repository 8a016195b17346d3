"""Alerts, incidents and their timeline, as they are stored and as the API shows them."""

from datetime import datetime
from typing import Literal, get_args

from pydantic import Field

from rootcall.schema.action import Plan
from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.window import Moment, Window

State = Literal[
    "received", "correlating", "suppressed", "triaging", "collecting", "diagnosing", "risk_decision",
    "automatic_action", "waiting_approval", "escalated", "executing", "verifying", "resolved", "learning", "closed",
]  # fmt: skip
# No new alert joins an incident in one of these.
CLOSED: tuple[State, ...] = ("suppressed", "resolved", "learning", "closed")
WITH_PEOPLE: tuple[State, ...] = ("waiting_approval", "escalated")
OPEN: tuple[State, ...] = tuple(state for state in get_args(State) if state not in CLOSED)

Severity = Literal["info", "warning", "critical"]
SEVERITY_RANK: dict[Severity, int] = {"info": 0, "warning": 1, "critical": 2}


class Alert(Model):
    """One rule firing on one entity. Its repeats, and the pods of a workload, are folded into it."""

    fingerprint: str
    source: str  # alertmanager, grafana, generic, or release for a release that failed its check
    name: str
    status: Literal["firing", "resolved"] = "firing"
    severity: Severity = "warning"
    entity: Entity | None = None  # None: its labels name nothing
    node: str | None = None  # where it runs, when all its instances agree
    summary: str = ""
    labels: dict[str, str] = Field(default_factory=dict)
    annotations: dict[str, str] = Field(default_factory=dict)
    link: str | None = None  # http or https
    started_at: Moment
    ended_at: Moment | None = None
    received: int = 1  # how many notifications were merged
    instances: list[str] = Field(default_factory=list)  # the first few pods or hosts
    flaps: int = 0  # how often it fired again soon after it had resolved
    silenced: str | None = None  # the reason of the silence that it matched


class Feedback(Model):
    report: str  # the id of the one that was judged; the incident may have been diagnosed again since
    right: bool
    by: str
    at: Moment
    entity: str | None = None  # the true cause, when the report was wrong
    cause: str | None = None
    description: str = ""  # what was wrong, in the person's own words
    comment: str = ""
    judged: str | None = None  # that report's culprit and cause


class Estimate(Model):
    """One probe's answer in one unit. Estimates are never added up, since two probes may count the same orders."""

    probe: str
    counts: dict[str, float] = Field(default_factory=dict)
    low: float | None = None  # None: unknown
    high: float | None = None
    unit: str = ""
    calculation: str  # or why there is none
    evidence: str | None = None


class Impact(Model):
    touches: list[str]
    summary: str
    window: Window | None = None
    estimates: list[Estimate] = Field(default_factory=list)


class Incident(Model):
    id: str
    state: State = "received"
    created_at: Moment
    updated_at: Moment
    closed_at: Moment | None = None

    # Kept by the intake.
    title: str
    severity: Severity = "warning"
    primary: Alert | None = None  # the alert nearest to the cause. None: a person asked for an action
    entities: list[Entity] = Field(default_factory=list)  # all that alert, the primary alert's first
    started_at: Moment  # of its first alert, by the sender's clock
    last_alert_at: Moment | None = None  # the start of its newest alert, by the sender's clock
    alerts: int = 0  # distinct alerts
    firing: int = 0  # those that have not resolved
    received: int = 0  # notifications, repeats included
    revision: int = 1  # rises with any news but a mere repeat
    symptoms: int = 1  # rises when an alert joins, worsens or fires again, or a change is posted: diagnose again
    settles_at: Moment | None = None  # an alert flaps, so silence before this moment is not recovery
    merged_into: str | None = None  # the incident that took over its alerts

    # Kept by the lifecycle.
    owner: str | None = None
    report_id: str | None = None
    diagnosis: str | None = None  # that report's headline
    plan: Plan | None = None
    impact: Impact | None = None
    feedback: Feedback | None = None

    @property
    def correction(self) -> Feedback | None:
        return self.feedback if self.feedback and not self.feedback.right else None

    def alerts_over(self, now: datetime) -> bool:
        """It had alerts, and they have resolved for good."""
        return self.alerts > 0 and self.firing == 0 and (self.settles_at is None or self.settles_at <= now)


class TimelineEntry(Model):
    seq: int  # from 1 within an incident, in the order of commits
    at: Moment
    kind: str  # "state" for a transition, "alert" from the intake, or the lifecycle's own
    state: State  # of the incident, after this entry
    text: str
    data: JsonObject = Field(default_factory=dict)
