"""The incidents that one transaction touches. Each is written once at the end, with one line for each kind of news."""

from collections import defaultdict
from datetime import datetime

from sqlalchemy import Connection

from rootcall.schema.entity import Entity
from rootcall.service.store import incidents
from rootcall.service.store.alerts import move_alerts
from rootcall.service.store.model import OPEN, SEVERITY_RANK, Alert, Incident, Severity

# A line of the timeline names this many alerts, and counts the rest.
NAMED = 5
# Silenced alerts look for their incident among this many of the newest suppressed incidents.
_SUPPRESSED = 100
_OWN_FIELDS = (
    "title", "severity", "primary", "entities", "started_at", "last_alert_at", "alerts", "firing", "received",
    "settles_at",
)  # fmt: skip
_JOINED, _WORSE, _FLAPS = "Alert", "Worse", "Flapping"

# The incidents that a transaction touched, and whether the lifecycle has to look at each.
Touched = dict[str, bool]


def title_of(alert: Alert) -> str:
    return f"{alert.name} on {alert.entity.name}" if alert.entity else alert.name


class UnitOfWork:
    def __init__(self, connection: Connection, settles_at: datetime) -> None:
        self._connection, self._settles_at = connection, settles_at
        self.incidents: dict[str, Incident] = {}  # each is locked
        self._news: dict[str, dict[str, list[str]]] = {}
        self._new: set[str] = set()

    def get(self, incident_id: str) -> Incident:
        if incident_id not in self.incidents:
            self.incidents[incident_id] = incidents.get_incident(self._connection, incident_id, lock=True)
        return self.incidents[incident_id]

    def heir(self, incident_id: str) -> str:
        """The incident that has its alerts now."""
        merged_into = self.get(incident_id).merged_into
        return self.heir(merged_into) if merged_into else incident_id

    def joinable(self) -> list[Incident]:
        found = incidents.list_incidents(self._connection, OPEN, lock=True)
        suppressed = incidents.list_incidents(self._connection, ["suppressed"], _SUPPRESSED, lock=True)
        found += [incident for incident in suppressed if incident.primary and incident.primary.silenced]
        return [self.incidents.setdefault(incident.id, incident) for incident in found]

    def open(self, alert: Alert) -> str:
        """An incident for this alert to join."""
        fresh = incidents.new_incident(
            title_of(alert), primary=alert, severity=alert.severity, started_at=alert.started_at
        )
        incident = incidents.create_incident(self._connection, fresh)
        if alert.silenced:
            incident = incidents.transition(self._connection, incident.id, "suppressed", f"Silenced: {alert.silenced}")
        self.incidents[incident.id] = incident
        self._new.add(incident.id)
        return incident.id

    def join(self, incident_id: str, alert: Alert, deeper: bool) -> list[Entity]:
        """Returns the entities that came with it."""
        entities = [alert.entity] if alert.entity else []
        counts = {"alerts": 1, "firing": int(alert.status == "firing"), "received": alert.received}
        self._gather(incident_id, entities, alert.started_at, alert.started_at, alert.severity, counts)
        self._tell(incident_id, _JOINED, title_of(alert))
        primary = self.get(incident_id).primary
        if deeper or (primary and primary.entity == alert.entity and _worse(alert.severity, primary.severity)):
            self._lead(incident_id, alert)
            self._tell(incident_id, "New primary alert", title_of(alert))
        return entities

    def absorb(self, incident_id: str, other_id: str) -> list[Entity]:
        other = self.get(other_id)
        counts = {"alerts": other.alerts, "firing": other.firing, "received": other.received}
        last = other.last_alert_at or other.started_at
        self._gather(incident_id, other.entities, other.started_at, last, other.severity, counts)
        self._tell(incident_id, "Merged in", other.title)
        move_alerts(self._connection, other_id, incident_id)
        self._news.pop(other_id, None)
        self.incidents[other_id] = incidents.transition(
            self._connection, other_id, "suppressed", f"Merged into {incident_id}.", merged_into=incident_id,
            alerts=0, firing=0, received=0, revision=other.revision + 1,
        )  # fmt: skip
        return other.entities

    def revise(self, incident_id: str, before: Alert, after: Alert, ending: str) -> None:
        turn = (after.status == "firing") - (before.status == "firing")
        counts = {"firing": turn, "received": after.received - before.received}
        self._gather(incident_id, [], after.started_at, after.started_at, after.severity, counts)
        primary = self.get(incident_id).primary
        if primary and primary.fingerprint == after.fingerprint:
            self._lead(incident_id, after)
        if turn:
            self._tell(incident_id, _FLAPS if turn > 0 else ending, title_of(after))
        if turn < 0 and after.flaps:
            self._set(incident_id, settles_at=self._settles_at)
        if _worse(after.severity, before.severity):
            self._tell(incident_id, _WORSE, f"{title_of(after)} is {after.severity}")

    def save(self) -> Touched:
        for incident_id, news in self._news.items():
            incident = self.incidents[incident_id]
            fields = {name: getattr(incident, name) for name in _OWN_FIELDS}
            if news and incident_id not in self._new:
                fields["revision"] = incident.revision + 1
                fields["symptoms"] = incident.symptoms + bool(news.keys() & {_JOINED, _WORSE, _FLAPS})
            incidents.update_incident(self._connection, incident_id, **fields)
            for what, titles in news.items():
                more = f" and {len(titles) - NAMED} more" if len(titles) > NAMED else ""
                incidents.note(self._connection, incident_id, "alert", f"{what}: {', '.join(titles[:NAMED])}{more}.")
        return {name: bool(news) and not self.incidents[name].closed_at for name, news in self._news.items()}

    def _gather(
        self,
        incident_id: str,
        entities: list[Entity],
        first: datetime,
        last: datetime,
        severity: Severity,
        counts: dict[str, int],
    ) -> None:
        incident = self.get(incident_id)
        self._set(
            incident_id,
            entities=list(dict.fromkeys([*incident.entities, *entities])) if entities else incident.entities,
            started_at=min(incident.started_at, first),
            last_alert_at=max(incident.last_alert_at or last, last),
            severity=severity if _worse(severity, incident.severity) else incident.severity,
            **{name: getattr(incident, name) + count for name, count in counts.items()},
        )

    def _lead(self, incident_id: str, alert: Alert) -> None:
        entities = self.get(incident_id).entities
        if alert.entity and entities[:1] != [alert.entity]:
            entities = list(dict.fromkeys([alert.entity, *entities]))
        self._set(incident_id, primary=alert, title=title_of(alert), entities=entities)

    def _set(self, incident_id: str, **fields: object) -> None:
        self.incidents[incident_id] = self.get(incident_id).but(**fields)
        self._news.setdefault(incident_id, defaultdict(list))

    def _tell(self, incident_id: str, what: str, title: str) -> None:
        self._news[incident_id][what].append(title)


def _worse(one: Severity, other: Severity) -> bool:
    return SEVERITY_RANK[one] > SEVERITY_RANK[other]
