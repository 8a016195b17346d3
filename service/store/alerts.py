"""Stored alerts. A fingerprint has a row in each incident that it was part of, and news goes to the latest."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, text

from rootcall.service.store.model import Alert
from rootcall.service.store.sql import execute, first_text, texts

# Any number will do, as long as every process uses the same.
_INTAKE_LOCK = 0x616C7274


class Stored(NamedTuple):
    id: str
    incident_id: str
    alert: Alert


class Series(NamedTuple):
    """One label set of an alert, such as one pod's."""

    started_at: float  # by the sender's clock
    resolved_at: float | None  # when that was heard here


def take_turn(connection: Connection) -> None:
    """One worker files alerts at a time, until its transaction ends. SQLite has only one writer anyway."""
    if connection.dialect.name == "postgresql":
        execute(connection, f"SELECT pg_advisory_xact_lock({_INTAKE_LOCK})")


def latest_alert(connection: Connection, fingerprint: str) -> Stored | None:
    return next(iter(_latest(connection, "fingerprint = :fingerprint", fingerprint=fingerprint)), None)


def unheard_alerts(connection: Connection, since: float, limit: int) -> list[Stored]:
    return _latest(connection, "firing = 1 AND heard_at < :since LIMIT :limit", since=since, limit=limit)


def firing_alerts(connection: Connection, source: str) -> list[Stored]:
    # The pattern only spares reading every alert of a storm.
    found = _latest(connection, "firing = 1 AND alert LIKE :pattern", pattern=f'%"source":"{source}"%')
    return [stored for stored in found if stored.alert.source == source]


def _latest(connection: Connection, condition: str, **values: object) -> list[Stored]:
    rows = execute(connection, f"SELECT id, incident_id, alert FROM alerts WHERE latest = 1 AND {condition}", **values)
    return [Stored(row.id, row.incident_id, Alert.model_validate_json(row.alert)) for row in rows]


def alerts_of(connection: Connection, incident_id: str, limit: int) -> list[Alert]:
    """Those that fire come first."""
    query = "SELECT alert FROM alerts WHERE incident_id = :id ORDER BY firing DESC, id LIMIT :limit"
    return [Alert.model_validate_json(alert) for alert in texts(connection, query, id=incident_id, limit=limit)]


def save_alert(connection: Connection, stored: Stored, now: float) -> None:
    save = """INSERT INTO alerts VALUES (:id, :incident_id, :fingerprint, 1, :firing, :now, :alert)
        ON CONFLICT (id) DO UPDATE SET firing = :firing, heard_at = :now, alert = :alert"""
    alert = stored.alert
    row = {"fingerprint": alert.fingerprint, "firing": int(alert.status == "firing"), "alert": alert.model_dump_json()}
    execute(connection, save, id=stored.id, incident_id=stored.incident_id, now=now, **row)


def supersede(connection: Connection, alert_id: str) -> None:
    execute(connection, "UPDATE alerts SET latest = 0 WHERE id = :id", id=alert_id)


def move_alerts(connection: Connection, source: str, target: str) -> None:
    execute(connection, "UPDATE alerts SET incident_id = :new WHERE incident_id = :old", old=source, new=target)


def load_series(connection: Connection, alert_id: str, keys: Collection[str]) -> dict[str, Series]:
    query = "SELECT * FROM alert_series WHERE alert_id = :id AND series IN :keys"
    rows = execute(connection, query, id=alert_id, keys=list(keys))
    return {row.series: Series(row.started_at, row.resolved_at) for row in rows}


def save_series(connection: Connection, alert_id: str, by_key: Mapping[str, Series]) -> None:
    save = """INSERT INTO alert_series VALUES (:id, :series, :started_at, :resolved_at)
        ON CONFLICT (alert_id, series) DO UPDATE SET started_at = :started_at, resolved_at = :resolved_at"""
    if rows := [{"id": alert_id, "series": key, **series._asdict()} for key, series in by_key.items()]:
        connection.execute(text(save), rows)  # in one call: a workload may have thousands of pods


def end_series(connection: Connection, alert_id: str) -> None:
    execute(connection, "DELETE FROM alert_series WHERE alert_id = :id", id=alert_id)


def any_fires(connection: Connection, alert_id: str) -> bool:
    query = "SELECT series FROM alert_series WHERE alert_id = :id AND resolved_at IS NULL"
    return first_text(connection, query, id=alert_id) is not None
