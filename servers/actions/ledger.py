"""The durable record of every plan. What it says is written before the request that it describes is sent."""

import time
from collections.abc import Callable
from datetime import timedelta

from sqlalchemy import Connection, text

from rootcall.files.database import Value, VersionedDatabase
from rootcall.schema.config.actions import ActionsSettings
from rootcall.schema.entity import Entity
from rootcall.servers.actions.record import Record
from rootcall.servers.kit.backends import Once

# A quarter covers any review. The audit file is the lasting record.
KEPT = timedelta(days=90)
# Enough to say whether a caller has anything to execute.
_LATEST = 200


class _Database(VersionedDatabase):
    file_name = "actions.db"
    version_table = "action_schema_version"
    migrations = (
        (
            """CREATE TABLE action_plans (
                id TEXT PRIMARY KEY,
                target TEXT NOT NULL,
                changed_at DOUBLE PRECISION NOT NULL,
                started BOOLEAN NOT NULL,
                record TEXT NOT NULL
            )""",
            "CREATE INDEX action_plans_by_target ON action_plans (target, changed_at)",
            "CREATE INDEX action_plans_by_time ON action_plans (changed_at)",
        ),
    )


def _key(target: Entity) -> str:
    return str(target).lower()


class Transaction:
    """The ledger inside one transaction, during which nobody else writes to it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        if connection.dialect.name == "postgresql":  # SQLite's transactions already take turns
            connection.exec_driver_sql("SET LOCAL lock_timeout = '15s'")
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10s'")
            connection.exec_driver_sql("LOCK TABLE action_plans IN EXCLUSIVE MODE")

    def _records(self, where: str, **values: object) -> list[Record]:
        query = text(f"SELECT record FROM action_plans WHERE {where} ORDER BY changed_at DESC LIMIT {_LATEST}")
        return [Record.model_validate_json(scalar) for scalar in self._connection.scalars(query, values)]

    def find(self, plan: str) -> Record | None:
        return next(iter(self._records("id = :plan", plan=plan)), None)

    def changed_within(self, span: timedelta) -> list[Record]:
        return self._records("changed_at > :since", since=time.time() - span.total_seconds())

    def acted_on(self, target: Entity, span: timedelta) -> list[Record]:
        since = time.time() - span.total_seconds()
        return self._records("target = :target AND started AND changed_at > :since", target=_key(target), since=since)

    def save(self, record: Record) -> Record:
        plan = record.plan
        statement = """INSERT INTO action_plans VALUES (:id, :target, :now, :started, :record) ON CONFLICT (id)
            DO UPDATE SET changed_at = excluded.changed_at, started = excluded.started, record = excluded.record"""
        row = {"id": plan.id, "target": _key(plan.target), "now": time.time(), "started": plan.started_at is not None}
        self._connection.execute(text(statement), row | {"record": record.model_dump_json()})
        return record

    def add(self, record: Record) -> Record:
        """The first plan with this id stays."""
        old = {"before": time.time() - KEPT.total_seconds()}
        self._connection.execute(text("DELETE FROM action_plans WHERE changed_at < :before"), old)
        return self.find(record.plan.id) or self.save(record)


class Ledger:
    def __init__(self, settings: ActionsSettings) -> None:
        url = settings.ledger_url.get_secret_value() if settings.ledger_url else None
        self._database = Once(lambda: _Database.open(settings.ledger, url))

    async def run(self, work: Callable[[Transaction], Value]) -> Value:
        return await (await self._database.get()).run(lambda connection: work(Transaction(connection)))

    def close(self) -> None:
        if self._database.value:
            self._database.value.close()
