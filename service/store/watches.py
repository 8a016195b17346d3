"""The releases that are still to be judged. One worker holds each, for as long as it keeps renewing its hold."""

import time
import uuid
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from rootcall.schema.topology import Change
from rootcall.service.store.sql import execute

_HELD = "id = :id AND holder = :holder"


@dataclass(frozen=True)
class Watch:
    id: str  # of its change
    change: Change
    ends_at: float
    failures: int
    holder: str


def add_watch(connection: Connection, change_id: str, change: Change, length: timedelta) -> None:
    """A release that was announced ahead of its time is watched from that time."""
    due_at = max(time.time(), change.at.timestamp())
    add = "INSERT INTO watches VALUES (:id, :due_at, :ends_at, 0, NULL)"
    execute(connection, add, id=change_id, due_at=due_at, ends_at=due_at + length.total_seconds())


def claim_watch(connection: Connection, seconds: float) -> Watch | None:
    """The one that has been due the longest. If this worker dies, it is due again after `seconds`."""
    now, holder = time.time(), uuid.uuid4().hex
    query = "SELECT * FROM watches JOIN changes USING (id) WHERE due_at <= :now ORDER BY due_at LIMIT 1"
    if (row := execute(connection, query, now=now).first()) is None:
        return None
    take = "UPDATE watches SET holder = :holder, due_at = :until WHERE id = :id AND due_at <= :now"
    if not execute(connection, take, id=row.id, holder=holder, now=now, until=now + seconds).rowcount:
        return None
    return Watch(row.id, Change.model_validate_json(row.change), row.ends_at, row.failures, holder)


def postpone_watch(connection: Connection, watch: Watch, seconds: float, failed: bool = False) -> bool:
    """No worker takes it for this long. False if another already has."""
    change = f"UPDATE watches SET due_at = :due_at, failures = failures + :failed WHERE {_HELD}"
    return execute(connection, change, **vars(watch), due_at=time.time() + seconds, failed=int(failed)).rowcount == 1


def end_watch(connection: Connection, watch: Watch) -> None:
    execute(connection, f"DELETE FROM watches WHERE {_HELD}", **vars(watch))
