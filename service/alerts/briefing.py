"""What a diagnosis is told: the question that an incident asks, and the changes that bear on it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection

from rootcall.host.request import Request
from rootcall.host.specialists import CHANGE_LOOKBACK
from rootcall.schema.config.root import Config
from rootcall.schema.entity import alike
from rootcall.schema.topology import Change
from rootcall.schema.window import Window
from rootcall.service.alerts.topology import Topology
from rootcall.service.alerts.unit_of_work import NAMED, Touched
from rootcall.service.store.incidents import list_incidents, note, update_incident
from rootcall.service.store.model import OPEN, Incident

# The onset says most about a cause, and a scan of an alert that has fired for days would burden the back ends.
LONGEST = timedelta(hours=2)


def request_about(incident: Incident, base: Request, config: Config) -> Request:
    primary = incident.primary
    summary = f": {primary.summary}" if primary and primary.summary else ""
    now = datetime.now(UTC)
    onset = min(incident.started_at, now)  # the sender's clock may be ahead
    start = onset - config.alerts.lookback
    window: Window | None = Window(start=start, end=min(now, onset + LONGEST))
    # A recording holds one incident, whatever time the alert was stamped with.
    if config.recording and (base.window or now - onset < LONGEST):
        window = base.window
    return replace(base, question=incident.title + summary, window=window, focus=tuple(incident.entities[:1]))


def note_changes(new: Sequence[Change], topology: Topology, connection: Connection) -> Touched:
    """Adds them to the open incidents that they concern, and returns those."""
    touched = {}
    for incident in list_incidents(connection, OPEN, lock=True) if new else ():
        near = {other for entity in incident.entities for other in (entity, *topology.below(entity))}
        names = {entity.name.casefold() for entity in near}
        concerning = [
            change
            for change in new
            if change.at >= incident.started_at - CHANGE_LOOKBACK
            and change.entity.name.casefold() in names
            and any(alike(change.entity, entity) for entity in near)
        ]
        for change in concerning[:NAMED]:
            text = f"{change.entity.name}: {change.summary}"
            note(connection, incident.id, "change", text, data=change.model_dump(mode="json", exclude_defaults=True))
        if concerning:
            # What changed after the last alert began caused none of them; it is often the fix.
            may_be_cause = any(change.at <= (incident.last_alert_at or incident.started_at) for change in concerning)
            revised = {"revision": incident.revision + 1, "symptoms": incident.symptoms + may_be_cause}
            update_incident(connection, incident.id, **revised)
            touched[incident.id] = True
    return touched
