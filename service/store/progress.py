"""What the lifecycle remembers between two steps of an incident, and which workers are alive."""

import time

from sqlalchemy import Connection

from rootcall.service.store.sql import execute


def load_progress(connection: Connection, incident_id: str) -> tuple[int, str]:
    """How often it was saved, and the JSON that was saved last."""
    row = execute(connection, "SELECT turn, document FROM progress WHERE incident_id = :id", id=incident_id).first()
    return (row.turn, row.document) if row else (0, "{}")


def save_progress(
    connection: Connection, incident_id: str, turn: int, revision: int, due_at: float | None, document: str
) -> None:
    """`revision` is that of the incident as the step saw it, so that later news makes it due."""
    save = """INSERT INTO progress VALUES (:id, :turn, :revision, :due_at, :document) ON CONFLICT (incident_id)
        DO UPDATE SET turn = :turn, revision = :revision, due_at = :due_at, document = :document"""
    execute(connection, save, id=incident_id, turn=turn, revision=revision, due_at=due_at, document=document)


def due_incidents(connection: Connection) -> dict[str, str]:
    """The state of each that has news, or whose time has come, by id."""
    # In the other states an incident always has a time at which it is due.
    query = """SELECT id, state FROM incidents JOIN progress ON incident_id = id WHERE due_at <= :now
        UNION SELECT id, state FROM incidents LEFT JOIN progress ON incident_id = id
        WHERE state IN ('received', 'waiting_approval', 'escalated', 'merged')
        AND (progress.revision IS NULL OR progress.revision <> incidents.revision)"""
    return {row.id: row.state for row in execute(connection, query, now=time.time())}


def beat(connection: Connection, worker: str) -> list[tuple[str, int]]:
    """Says that this worker is alive. Returns how often each of the others has."""
    count = "INSERT INTO workers VALUES (:id, 0) ON CONFLICT (id) DO UPDATE SET beats = workers.beats + 1"
    execute(connection, count, id=worker)
    return [(row.id, row.beats) for row in execute(connection, "SELECT * FROM workers WHERE id <> :id", id=worker)]


def forget_worker(connection: Connection, worker: str, beats: int) -> None:
    """Unless it has come back."""
    execute(connection, "DELETE FROM workers WHERE id = :id AND beats = :beats", id=worker, beats=beats)
