"""The outbox. A lane is worked by one worker at a time, which keeps both its order and its rate across workers."""

import time
import uuid
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection

from rootcall.service.store.sql import execute, first_text, texts

DeliveryState = Literal["waiting", "sending", "sent", "failed"]

# This lane holds no messages, only the tokens of `first_value`.
TOKENS = ":tokens"
_ADD_LANE = "INSERT INTO lanes VALUES (:lane, NULL, 0) ON CONFLICT DO NOTHING"
_ADD = "INSERT INTO deliveries VALUES (:lane, :incident, :key, :body, :state, 0, NULL, :now, 0) ON CONFLICT DO NOTHING"
_OPEN = "state IN ('waiting', 'sending')"
_THIS = "lane = :lane AND incident = :incident AND key = :key"
# Due, and not behind an earlier message about the same incident.
_READY = f"""d.{_OPEN} AND d.due_at <= :now AND NOT EXISTS (
    SELECT 1 FROM deliveries e
    WHERE e.lane = d.lane AND e.incident = d.incident AND e.{_OPEN} AND e.created_at < d.created_at
)"""


@dataclass(frozen=True)
class Delivery:
    lane: str
    incident: str
    key: str
    message: str
    attempts: int  # this one included
    created_at: float
    interrupted: bool  # a worker stopped during the attempt before, so it may have arrived
    thread: str | None  # the latest reference of this incident in this lane
    holder: str


def enqueue(connection: Connection, lane: str, incident: str, key: str, message: str) -> None:
    """Unless that key is there already."""
    execute(connection, _ADD_LANE, lane=lane)
    execute(connection, _ADD, lane=lane, incident=incident, key=key, body=message, state="waiting", now=time.time())


def divert(connection: Connection, source: str, lane: str, incident: str | None) -> None:
    """Copies the cards that wait in `source`, of one incident or all, unless `lane` has later news of it."""
    execute(connection, _ADD_LANE, lane=lane)
    copy = f"""INSERT INTO deliveries
        SELECT :lane, incident, key, message, 'waiting', 0, NULL, created_at, 0 FROM deliveries d
        WHERE lane = :source AND {_OPEN} AND key LIKE 'card:%' AND incident = COALESCE(:incident, incident)
        AND NOT EXISTS (
            SELECT 1 FROM deliveries e WHERE e.lane = :lane AND e.incident = d.incident AND e.created_at > d.created_at
        ) ON CONFLICT DO NOTHING"""
    execute(connection, copy, source=source, lane=lane, incident=incident)


def first_value(connection: Connection, token: str, value: str) -> str:
    """The value that this token first came with, on any worker."""
    this = {"lane": TOKENS, "incident": "", "key": token}
    execute(connection, _ADD, **this, body=value, state="sent", now=time.time())
    return texts(connection, f"SELECT message FROM deliveries WHERE {_THIS}", **this)[0]


def has_key(connection: Connection, lane: str, key: str) -> bool:
    query = "SELECT key FROM deliveries WHERE lane = :lane AND key = :key"
    return first_text(connection, query, lane=lane, key=key) is not None


def busy_lanes(connection: Connection) -> dict[str, float]:
    """The lanes with something due, and when each is free."""
    query = f"SELECT name, free_at FROM lanes WHERE name IN (SELECT d.lane FROM deliveries d WHERE {_READY})"
    return {row.name: row.free_at for row in execute(connection, query, now=time.time())}


def claim(connection: Connection, lane: str, seconds: float) -> Delivery | None:
    """The lane's next message. The lane is held until `settle`, or for `seconds` if this worker dies."""
    now, holder = time.time(), uuid.uuid4().hex
    take = "UPDATE lanes SET holder = :holder, free_at = :until WHERE name = :lane AND free_at <= :now"
    if not execute(connection, take, lane=lane, holder=holder, now=now, until=now + seconds).rowcount:
        return None
    query = f"SELECT * FROM deliveries d WHERE d.lane = :lane AND {_READY} ORDER BY d.attempts, d.created_at LIMIT 1"
    if (row := execute(connection, query, lane=lane, now=now).first()) is None:
        execute(connection, "UPDATE lanes SET holder = NULL, free_at = :now WHERE name = :lane", lane=lane, now=now)
        return None
    this = {"lane": lane, "incident": row.incident, "key": row.key}
    execute(connection, f"UPDATE deliveries SET state = 'sending', attempts = attempts + 1 WHERE {_THIS}", **this)
    latest = """SELECT reference FROM deliveries WHERE lane = :lane AND incident = :incident AND reference IS NOT NULL
        ORDER BY created_at DESC"""
    return Delivery(
        **this,
        message=row.message,
        attempts=row.attempts + 1,
        created_at=row.created_at,
        interrupted=row.state == "sending",
        thread=first_text(connection, latest, **this),
        holder=holder,
    )


def settle(
    connection: Connection,
    delivery: Delivery,
    state: DeliveryState,
    rest: float,
    retry_in: float = 0,
    reference: str | None = None,
) -> None:
    """Ends an attempt, and frees the lane `rest` seconds from now. `sending` says that its outcome is not known."""
    now = time.time()
    free = "UPDATE lanes SET holder = NULL, free_at = :free_at WHERE name = :lane AND holder = :holder"
    # A worker that outstayed its hold may still report an arrival, but not reopen what another has finished.
    if execute(connection, free, **vars(delivery), free_at=now + rest).rowcount or state == "sent":
        change = f"UPDATE deliveries SET state = :state, reference = :reference, due_at = :due_at WHERE {_THIS}"
        execute(connection, change, **vars(delivery), state=state, reference=reference, due_at=now + retry_in)


def lanes_told(connection: Connection, incident: str) -> list[str]:
    query = "SELECT DISTINCT lane FROM deliveries WHERE incident = :incident AND key LIKE 'card:%'"
    return texts(connection, query, incident=incident)


def latest_incident(connection: Connection, lane: str) -> str | None:
    """That of the last card that arrived."""
    query = """SELECT incident FROM deliveries WHERE lane = :lane AND state = 'sent' AND key LIKE 'card:%'
        AND incident IN (SELECT id FROM incidents) ORDER BY created_at DESC"""
    return first_text(connection, query, lane=lane)


def incident_of_thread(connection: Connection, lane: str, reference: str) -> str | None:
    query = "SELECT incident FROM deliveries WHERE lane = :lane AND reference = :reference"
    return first_text(connection, query, lane=lane, reference=reference)


def backlog(connection: Connection, lane: str) -> int:
    return len(texts(connection, f"SELECT key FROM deliveries WHERE lane = :lane AND {_OPEN}", lane=lane))
