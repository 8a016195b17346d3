"""What one message asks for."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Language
from rootcall.schema.metrics import Grouping, Quantity
from rootcall.schema.window import Window

Intent = Literal[
    "investigate", "pods", "health", "logs", "metric", "knowledge", "action",
    "about",  # anything else that is known of a component
    "follow_up",  # about the last report
    "again",  # the last question, with another time, service or namespace
    "handover", "help",
    "unclear",
]  # fmt: skip
LOOKUPS: tuple[Intent, ...] = ("pods", "health", "logs", "metric", "about")

Topic = Literal[
    "why_not", "evidence", "confidence", "onset", "owner", "impact", "changes", "next", "summary",  # of a follow-up
    "alerts",  # of a health lookup
    "calls", "callers", "components", "identity",  # of `about`, beside owner, onset and changes
    "whether",  # of an investigation that a lookup may spare
    "consent",  # of an action: "do it"
    "thanks", "declined",  # of help
]  # fmt: skip
ActionKind = Literal["restart", "scale", "rollback", "silence", "webhook"]


class Reading(Model):
    """Every field after `language` is None or empty unless the message, or the conversation before it, says it."""

    message: str  # redacted
    intent: Intent
    language: Language
    topic: Topic | None = None

    services: list[Entity] = Field(default_factory=list)
    namesakes: list[Entity] = Field(default_factory=list)  # one of these is meant
    instances: list[str] = Field(default_factory=list)  # "api-2", where that is how a service was named
    stranger: str | None = None  # written where a service's name stands, but known to no source
    rest: str = ""  # the message without the names and times in it
    refers_back: bool = False  # "it", "它"
    namespace: str | None = None
    window: Window | None = None
    moment: datetime | None = None  # "at 9:40", around which the window lies
    shift: timedelta | None = None

    measures: list[Quantity] = Field(default_factory=list)
    per: Grouping | None = None
    quantile: float | None = None
    promql: str | None = None
    text: str | None = None  # to search the logs for
    level: str | None = None

    action: ActionKind | None = None
    replicas: int | None = None
    revision: str | None = None
    duration: timedelta | None = None
    alert: str | None = None
    webhook: str | None = None
    parameters: dict[str, str] = Field(default_factory=dict)

    @property
    def subject(self) -> Entity | None:
        """The one service that it is about."""
        if self.services:
            return self.services[0]
        return Entity(name=self.stranger, namespace=self.namespace) if self.stranger else None

    @property
    def names_something(self) -> bool:
        return bool(self.services or self.namesakes or self.stranger)

    def settled(self) -> "Reading":
        """What no rule and no model could place is searched for, if it names a component or has several words."""
        is_searched = self.services or len(self.rest.split()) > 2
        return self.but(intent="about") if self.intent == "unclear" and is_searched else self
