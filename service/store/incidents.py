"""Stored incidents and their timelines. Every write holds the incident's row, so workers never undo each other."""

import math
import secrets
from collections.abc import Collection
from datetime import UTC, datetime

from sqlalchemy import Connection

from rootcall.schema.envelope import JsonObject
from rootcall.schema.errors import NotFoundError
from rootcall.service.store.model import CLOSED, Incident, State, TimelineEntry
from rootcall.service.store.sql import execute, first_text, texts

# In the `state` column only, so that no list or sweep meets an incident whose alerts now stand in another.
_MERGED = "merged"
_ALL = 2**31  # as a LIMIT


def new_incident(title: str, **fields: object) -> Incident:
    """Not yet stored. It starts now, unless `fields` say otherwise."""
    now = datetime.now(UTC)
    given = {"id": f"inc-{now:%Y%m%d}-{secrets.token_hex(5)}", "created_at": now, "updated_at": now, "started_at": now}
    return Incident.model_validate(given | {"title": title} | fields)


def create_incident(connection: Connection, incident: Incident, text: str = "") -> Incident:
    """Its first state goes on the timeline, with `text`."""
    _save(connection, incident)
    _append(connection, incident, "state", text or incident.title, None, None)
    return incident


def find_incident(connection: Connection, incident_id: str, *, lock: bool = False) -> Incident | None:
    """With `lock`, nobody else changes it until this transaction ends."""
    if not incident_id.isprintable():  # PostgreSQL refuses to be asked about a NUL
        return None
    return next(iter(_select(connection, "id = :id", lock, id=incident_id)), None)


def get_incident(connection: Connection, incident_id: str, *, lock: bool = False) -> Incident:
    incident = find_incident(connection, incident_id, lock=lock)
    if incident is None:
        raise NotFoundError("There is no such incident.", "GET /incidents lists them; old ones are deleted.")
    return incident


def list_incidents(
    connection: Connection,
    states: Collection[State] = (),
    limit: int = _ALL,
    before: datetime | None = None,
    *,
    lock: bool = False,
) -> list[Incident]:
    """Newest first, without those that were merged into another. `before` is the last page's last `created_at`."""
    condition = "state IN :states" if states else "state NOT IN :states"
    page = f"{condition} AND created_at < :before ORDER BY created_at DESC, id LIMIT :limit"
    moment = before.timestamp() if before else math.inf
    return _select(connection, page, lock, states=[*states] or [_MERGED], before=moment, limit=limit)


def update_incident(connection: Connection, incident_id: str, **fields: object) -> Incident:
    """Changes only the given fields. The state changes through `transition`."""
    current = get_incident(connection, incident_id, lock=True)
    if unknown := fields.keys() - Incident.model_fields.keys():
        raise TypeError(f"An incident has no {', '.join(unknown)}.")
    incident = Incident.model_validate(dict(current) | fields | {"updated_at": datetime.now(UTC)})
    _save(connection, incident)
    return incident


def transition(
    connection: Connection,
    /,
    incident_id: str,
    state: State,
    text: str = "",
    *,
    key: str | None = None,
    data: JsonObject | None = None,
    **fields: object,
) -> Incident:
    """Moves it and sets `fields`. Does nothing if `key` was used before or it was merged: look at what comes back."""
    current = get_incident(connection, incident_id, lock=True)
    if current.merged_into or _used(connection, incident_id, key):
        return current
    closed_at = (current.closed_at or datetime.now(UTC)) if state in CLOSED else None
    incident = update_incident(connection, incident_id, state=state, closed_at=closed_at, **fields)
    _append(connection, incident, "state", text, data, key)
    return incident


def note(
    connection: Connection,
    incident_id: str,
    kind: str,
    text: str,
    *,
    key: str | None = None,
    data: JsonObject | None = None,
) -> None:
    """Adds to the timeline, unless `key` was used before in this incident."""
    incident = get_incident(connection, incident_id, lock=True)
    if not _used(connection, incident_id, key):
        _append(connection, incident, kind, text, data, key)


def timeline(connection: Connection, incident_id: str, after: int = 0, limit: int = _ALL) -> list[TimelineEntry]:
    """Oldest first, from the entry that follows number `after`."""
    query = "SELECT entry FROM timeline WHERE incident_id = :id AND seq > :after ORDER BY seq LIMIT :limit"
    found = texts(connection, query, id=incident_id, after=after, limit=limit)
    return [TimelineEntry.model_validate_json(entry) for entry in found]


def last_entry(connection: Connection, incident_id: str) -> int:
    """Its number, or 0."""
    return execute(connection, "SELECT MAX(seq) FROM timeline WHERE incident_id = :id", id=incident_id).scalar() or 0


def _select(connection: Connection, condition: str, lock: bool, **values: object) -> list[Incident]:
    # On SQLite, a transaction holds the whole database.
    locking = " FOR NO KEY UPDATE" if lock and connection.dialect.name == "postgresql" else ""
    found = texts(connection, f"SELECT incident FROM incidents WHERE {condition}{locking}", **values)
    return [Incident.model_validate_json(incident) for incident in found]


def _save(connection: Connection, incident: Incident) -> None:
    execute(
        connection,
        """INSERT INTO incidents VALUES (:id, :state, :revision, :created_at, :updated_at, :incident) ON CONFLICT (id)
        DO UPDATE SET state = :state, revision = :revision, updated_at = :updated_at, incident = :incident""",
        id=incident.id,
        state=_MERGED if incident.merged_into else incident.state,
        revision=incident.revision,
        created_at=incident.created_at.timestamp(),
        updated_at=incident.updated_at.timestamp(),
        incident=incident.model_dump_json(),
    )


def _used(connection: Connection, incident_id: str, key: str | None) -> bool:
    query = "SELECT once FROM timeline WHERE incident_id = :id AND once = :key"
    return key is not None and first_text(connection, query, id=incident_id, key=key) is not None


def _append(
    connection: Connection, incident: Incident, kind: str, text: str, data: JsonObject | None, key: str | None
) -> None:
    seq = last_entry(connection, incident.id) + 1
    entry = TimelineEntry(seq=seq, at=datetime.now(UTC), kind=kind, state=incident.state, text=text, data=data or {})
    add = "INSERT INTO timeline VALUES (:id, :seq, :key, :entry)"
    execute(connection, add, id=incident.id, seq=seq, key=key, entry=entry.model_dump_json())
