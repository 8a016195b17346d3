"""Deleting what is past the retention setting."""

from datetime import datetime

from sqlalchemy import Connection

from rootcall.service.store.alerts import take_turn
from rootcall.service.store.model import OPEN, Incident
from rootcall.service.store.sql import execute, texts

# Incidents to a call, so that a first sweep of a large database does not keep alerts waiting.
AT_ONCE = 1000


def forget(connection: Connection, before: datetime) -> int:
    """Returns how many incidents went, with their alerts and timelines. An open one stays, and so does its report."""
    take_turn(connection)
    at = before.timestamp()
    old = f"SELECT id FROM incidents WHERE state NOT IN :open AND updated_at < :at LIMIT {AT_ONCE}"
    gone = execute(connection, f"DELETE FROM incidents WHERE id IN ({old})", at=at, open=list(OPEN)).rowcount
    # A report is made after its incident, so only an old incident can hold an old report.
    staying = texts(connection, "SELECT incident FROM incidents WHERE created_at < :at", at=at)
    held = [report for incident in staying if (report := Incident.model_validate_json(incident).report_id)]
    unheld = "DELETE FROM reports WHERE created_at < :at AND (owner <> '' OR id NOT IN :held)"
    execute(connection, unheld, at=at, held=held)
    execute(connection, "DELETE FROM conversations WHERE updated_at < :at", at=at)
    execute(connection, "DELETE FROM changes WHERE received_at < :at", at=at)
    # A delivery stays as long as its incident, since it is what prevents a second ticket.
    orphans = "DELETE FROM deliveries WHERE created_at < :at AND incident NOT IN (SELECT id FROM incidents)"
    execute(connection, orphans, at=at)
    return gone
