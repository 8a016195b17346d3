"""The releases that are still to be judged."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from rootcall.schema.topology import Change
from rootcall.service.store.sql import execute, texts


@dataclass(frozen=True)
class Watch:
    id: str  # of its change
    change: Change
    ends_at: float
    failures: int


def add_watch(connection: Connection, change_id: str, change: Change, length: timedelta) -> None:
    """A release that was announced ahead of its time is watched from that time."""
    due_at = max(time.time(), change.at.timestamp())
    add = "INSERT INTO watches (id, due_at, ends_at, failures) VALUES (:id, :due_at, :ends_at, 0)"
    execute(connection, add, id=change_id, due_at=due_at, ends_at=due_at + length.total_seconds())


def due_watches(connection: Connection) -> dict[str, bool]:
    """Their ids. None is more urgent than another."""
    return dict.fromkeys(texts(connection, "SELECT id FROM watches WHERE due_at <= :now", now=time.time()), False)


def due_watch(connection: Connection, watch_id: str) -> Watch | None:
    """None if it was ended or put off while it waited in the queue."""
    query = "SELECT * FROM watches JOIN changes USING (id) WHERE id = :id AND due_at <= :now"
    row = execute(connection, query, id=watch_id, now=time.time()).first()
    return Watch(row.id, Change.model_validate_json(row.change), row.ends_at, row.failures) if row else None


def retry_watch(connection: Connection, watch_id: str, seconds: float) -> None:
    change = "UPDATE watches SET due_at = :due_at, failures = failures + 1 WHERE id = :id"
    execute(connection, change, id=watch_id, due_at=time.time() + seconds)


def end_watch(connection: Connection, watch_id: str) -> None:
    execute(connection, "DELETE FROM watches WHERE id = :id", id=watch_id)
