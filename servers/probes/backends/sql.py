"""SQL probes. The database itself refuses writes and stops a slow query; no SQL is parsed or built here."""

import asyncio
import math
import sqlite3
import threading
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import sqlalchemy
from sqlalchemy import exc

from rootcall.schema.config.probes import SqlProbe, SqlSource
from rootcall.schema.config.root import Config
from rootcall.schema.errors import (
    BackendError,
    DeniedError,
    DownError,
    NotConfiguredError,
    OverloadedError,
    RootcallError,
    SlowError,
    UnauthorisedError,
)
from rootcall.servers.kit.parameters import Value
from rootcall.servers.probes.table import Table

# Only these are accepted, because only for these is it known how to make a session read-only and bound its time.
_DRIVERS = {
    "postgresql": "postgresql+psycopg",
    "postgres": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
    "sqlite": "sqlite",
}
# By SQLSTATE, MySQL error number or SQLite error name.
_WROTE = {"25006", "1792", "SQLITE_READONLY", "SQLITE_AUTH"}
_TIMED_OUT = {"57014", "55P03", "3024", "1969", "1205", "SQLITE_INTERRUPT", "SQLITE_BUSY"}
_FORBIDDEN = {"42501", "1044", "1045", "1142"}
_SQLITE_READS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
# SQLite's virtual machine runs about this many instructions in a tenth of a millisecond.
_SQLITE_STEPS = 10_000


class Database:
    def __init__(self, name: str, source: SqlSource, config: Config) -> None:
        self._name, self._source = name, source
        self._seconds = source.timeout.total_seconds()
        # Held by the thread, not by the call, so that callers who give up cannot pile up queries.
        self._slots = threading.BoundedSemaphore(source.max_concurrency)

    async def run(self, probe: SqlProbe, values: Mapping[str, Value]) -> Table:
        return await asyncio.to_thread(self._run, probe.sql, values, probe.max_rows + 1)

    async def is_superuser(self) -> bool:
        """Connects. A PostgreSQL superuser can end sessions and read files even in a read-only transaction."""
        postgres = self._engine.dialect.name == "postgresql"
        sql = "SELECT current_setting('is_superuser') = 'on'" if postgres else "SELECT 0"
        return bool((await asyncio.to_thread(self._run, sql, {}, 1)).rows[0][0])

    def _run(self, sql: str, values: Mapping[str, Value], most: int) -> Table:
        if not self._slots.acquire(timeout=self._seconds):
            raise OverloadedError(f"{self._name} is busy with other probes.", "Try again, or raise max_concurrency.")
        connected = False
        try:
            with self._engine.connect() as connection:  # never committed, and closed after
                connected = True
                self._restrict(connection)
                # A server-side cursor: only the rows wanted are sent, and PostgreSQL takes nothing but one query.
                statement = sqlalchemy.text(sql.strip().removesuffix(";")).bindparams(**values)
                with connection.execute(statement, execution_options={"yield_per": most}) as result:
                    return Table(list(result.keys()), result.fetchmany(most))
        except exc.SQLAlchemyError as error:
            raise self._failure(error, connected) from None
        finally:
            self._slots.release()

    def _restrict(self, connection: sqlalchemy.Connection) -> None:
        milliseconds = math.ceil(self._seconds * 1000)
        if connection.dialect.name == "postgresql":
            # Local to the transaction, so nothing stays behind on a pooler's shared connection.
            connection.exec_driver_sql("SET TRANSACTION READ ONLY")
            connection.exec_driver_sql(f"SET LOCAL statement_timeout = {milliseconds}")
        elif connection.dialect.name == "mysql":
            mariadb = getattr(connection.dialect, "is_mariadb", False)
            limit = f"max_statement_time = {self._seconds}" if mariadb else f"max_execution_time = {milliseconds}"
            connection.exec_driver_sql(f"SET SESSION {limit}, time_zone = '+00:00'")
            connection.exec_driver_sql("SET SESSION TRANSACTION READ ONLY")
        else:
            raw, deadline = connection.connection.driver_connection, time.monotonic() + self._seconds
            assert isinstance(raw, sqlite3.Connection)
            raw.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in _SQLITE_READS else sqlite3.SQLITE_DENY)
            raw.set_progress_handler(lambda: time.monotonic() > deadline, _SQLITE_STEPS)

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        key = f"probes.sources.{self._name}.url"
        try:
            url = sqlalchemy.make_url(self._source.url.get_secret_value())
            url = url.set(drivername=_DRIVERS[url.get_backend_name()])
        except (exc.ArgumentError, ValueError, KeyError):
            hint = "Write it like postgresql://user@host/name, mysql://user@host/name or sqlite:////path/file.db."
            raise NotConfiguredError(f"{key} is not the URL of a database that can be kept read-only.", hint) from None
        if self._source.password:
            url = url.set(password=self._source.password.get_secret_value())
        whole = math.ceil(self._seconds)
        options: dict[str, object] = {"connect_timeout": whole}
        if url.drivername == "sqlite":
            url = url.set(database=Path(url.database or "").resolve().as_uri(), query={"mode": "ro", "uri": "true"})
            options = {"timeout": self._seconds}
        elif url.get_backend_name() == "mysql":
            options |= {"read_timeout": whole + 1, "program_name": "rootcall"}
        else:
            options |= {"tcp_user_timeout": whole * 1000, "application_name": "rootcall"}
        try:
            return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, connect_args=options)
        except ImportError:
            hint = 'In a clone of Rootcall, run: pip install ".[postgres]" (or pip install pymysql for MySQL)'
            raise NotConfiguredError(f"The driver for {key} is not installed.", hint) from None

    def _failure(self, error: exc.SQLAlchemyError, connected: bool) -> RootcallError:
        cause = getattr(error, "orig", None) or error
        code = getattr(cause, "sqlstate", None) if self._engine.dialect.name == "postgresql" else None
        code = code or getattr(cause, "sqlite_errorname", None) or str(next(iter(cause.args), ""))
        # Later lines repeat the statement and its values.
        said = f"{self._name}: {str(cause).partition(chr(10))[0]}"
        if code in _WROTE:
            return DeniedError(f"The database refused the probe, which is not read-only. {said}", "Make it a SELECT.")
        if code in _TIMED_OUT:
            message = f"{self._name} stopped the probe after {self._seconds:g} s."
            return SlowError(message, "Narrow it, add an index, or raise the source's timeout.")
        if code in _FORBIDDEN or (not connected and "password" in said):
            return UnauthorisedError(said, "Check the source's user, its password and its grants.")
        if not connected:
            return DownError(said, "Check the source's url, and that the database is up.")
        return BackendError(said, "A probe is one SELECT statement; correct it in rootcall.yaml.")


connect = Database
