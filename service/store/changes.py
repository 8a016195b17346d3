"""The changes that pipelines posted."""

import hashlib
import time
from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection

from rootcall.schema.topology import Change
from rootcall.service.store.sql import execute, texts

# More than the busiest pipeline posts in the hours before an incident.
MAX_CHANGES = 1000


def save_changes(connection: Connection, changes: Iterable[Change], deployment: str | None = None) -> dict[str, Change]:
    """Returns those that are new, by id: a pipeline that retries posts the same one again.

    The messages about one `deployment` may differ in their words and times, so its id is what makes them one.
    """
    new, add = {}, "INSERT INTO changes VALUES (:id, :at, :now, :change) ON CONFLICT (id) DO NOTHING"
    for index, change in enumerate(changes):
        stored = change.model_dump_json()
        change_id = hashlib.sha256((f"{deployment}:{index}" if deployment else stored).encode()).hexdigest()
        if execute(connection, add, id=change_id, at=change.at.timestamp(), now=time.time(), change=stored).rowcount:
            new[change_id] = change
    return new


def posted_changes(connection: Connection, start: datetime, end: datetime) -> list[Change]:
    """Newest first."""
    query = "SELECT change FROM changes WHERE at BETWEEN :start AND :end ORDER BY at DESC, id LIMIT :limit"
    found = texts(connection, query, start=start.timestamp(), end=end.timestamp(), limit=MAX_CHANGES)
    return [Change.model_validate_json(change) for change in found]
