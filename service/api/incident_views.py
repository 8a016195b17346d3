"""Incidents as one caller may read them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from pydantic import Field
from sqlalchemy import Connection

from rootcall.policy.access import Grant
from rootcall.schema.base import Model
from rootcall.schema.errors import NotFoundError
from rootcall.schema.report import Outcome, Report
from rootcall.service.api.callers import Visitor
from rootcall.service.store.alerts import alerts_of
from rootcall.service.store.incidents import find_incident, last_entry, list_incidents, timeline
from rootcall.service.store.model import Alert, Incident, State, TimelineEntry
from rootcall.service.store.reports import outcome_of
from rootcall.service.visibility import READ, SCANS, has_roles_of_host, may_see, may_see_diagnosis, outcome_for, permits

MAX_ENTRIES = 500
MAX_ALERTS = 200
# A scoped caller's list is filtered after it is read, this many incidents at a time.
_BATCH = 500


class IncidentView(Model):
    incident: Incident
    alerts: list[Alert]
    timeline: list[TimelineEntry]
    report: Report | None = None
    withheld: bool = Field(False, description="The diagnosis looked beyond your scope, so it is left out.")


@dataclass(frozen=True)
class Seen:
    view: IncidentView
    outcome: Outcome | None


async def read_incident(visitor: Visitor, id: str, after: int | None = None) -> Seen:
    """With the timeline that follows entry `after`, or else its end."""
    visitor.require(READ)
    grant, config = visitor.grant, visitor.runtime.config

    def read(connection: Connection) -> Seen:
        incident = _visible(connection, grant, id)
        outcome = outcome_for(connection, config, grant, incident)
        whole = outcome is not None or _whole(connection, grant, incident)
        first = max(last_entry(connection, id) - MAX_ENTRIES, 0) if after is None else after
        entries = timeline(connection, id, first, MAX_ENTRIES)
        if not whole:
            entries = [entry.but(text="", data={}) for entry in entries]
        elif grant.tools.restricted or not has_roles_of_host(config, grant):
            entries = [entry for entry in entries if entry.kind != "progress" or entry.data.get("tool") in SCANS]
        view = IncidentView(
            incident=incident if whole else _narrowed(grant, incident),
            alerts=[alert for alert in alerts_of(connection, id, MAX_ALERTS) if permits(grant, alert.entity)],
            timeline=entries,
            report=outcome and outcome.report,
            withheld=not whole,
        )
        return Seen(view, outcome)

    return await visitor.runtime.database.run(read)


async def read_incidents(
    visitor: Visitor, states: Collection[State], limit: int, before: datetime | None
) -> list[Incident]:
    visitor.require(READ)
    grant = visitor.grant
    size = _BATCH if grant.scope.restricted else limit

    def read(connection: Connection, before: datetime | None) -> tuple[list[Incident], datetime | None]:
        batch = list_incidents(connection, states, size, before)
        seen = [incident for incident in batch if may_see(grant, incident)][:limit]
        shown = [incident if _whole(connection, grant, incident) else _narrowed(grant, incident) for incident in seen]
        return shown, batch[-1].created_at if len(batch) == size else None

    found: list[Incident] = []
    while True:
        more, before = await visitor.runtime.database.run(read, before=before)
        found += more
        if before is None or len(found) >= limit:
            return found[:limit]


async def version_of(visitor: Visitor, id: str) -> str:
    """Changes whenever the incident does, and costs far less than reading it."""

    def read(connection: Connection) -> str:
        return f"{_visible(connection, visitor.grant, id).updated_at.timestamp()}-{last_entry(connection, id)}"

    return await visitor.runtime.database.run(read)


def _visible(connection: Connection, grant: Grant, id: str) -> Incident:
    incident = find_incident(connection, id)
    if incident is None or not may_see(grant, incident):  # one answer, so that it tells nothing
        raise NotFoundError("There is no such incident in your scope.", "Look in the list. Old ones are deleted.")
    return incident


def _whole(connection: Connection, grant: Grant, incident: Incident) -> bool:
    outcome = outcome_of(connection, incident) if grant.tools.restricted and not grant.scope.restricted else None
    return may_see_diagnosis(grant, outcome.report if outcome else None)


def _narrowed(grant: Grant, incident: Incident) -> Incident:
    """Without what the diagnosis found. A plan stays if its target is in scope, so that a team can approve its own."""
    hidden: dict[str, object] = dict.fromkeys(("owner", "report_id", "diagnosis", "feedback", "plan", "impact"))
    if incident.plan and grant.scope.permits(incident.plan.target):
        hidden["plan"] = incident.plan.but(reason=None)
    if incident.primary and not permits(grant, incident.primary.entity):
        hidden |= {"primary": None, "title": incident.id}
    return incident.but(**hidden)
