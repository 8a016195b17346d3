"""Opening a database of Rootcall's own, on SQLite or PostgreSQL, migrating it, and running work in a transaction."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, Concatenate, ParamSpec, Self, TypeVar

import platformdirs
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from rootcall.schema.errors import DownError, InputError, NotConfiguredError, file_errors

Value = TypeVar("Value")
P = ParamSpec("P")

# Every transaction here takes milliseconds, so a longer wait means that something is stuck.
WAIT_SECONDS = 15
# Any number will do, as long as every process uses the same.
_MIGRATION_LOCK = 0x726F6F74


class VersionedDatabase:
    """Shared by the tasks of a process, and safe beside other processes. A subclass gives it its shape."""

    file_name: ClassVar[str]
    version_table: ClassVar[str]
    # Append only. Each step is SQL that SQLite and PostgreSQL both accept; the version is the number of steps had.
    migrations: ClassVar[Sequence[Sequence[str]]]

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @classmethod
    def open(cls, state: Path | None = None, url: str | None = None) -> Self:
        """PostgreSQL at `url`, or else SQLite in the folder `state`, by default the user's own. Migrates it."""
        path = (state or platformdirs.user_state_path("rootcall")) / cls.file_name
        database = cls(_postgresql(url) if url else _sqlite(path))
        with database.transaction() as connection:
            database._migrate(connection)
        return database

    def _migrate(self, connection: Connection) -> None:
        """Runs inside one transaction, so that a crash or a second process never meets half a step."""
        table = self.version_table
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        connection.exec_driver_sql(f"CREATE TABLE IF NOT EXISTS {table} (version INTEGER PRIMARY KEY)")
        current = connection.exec_driver_sql(f"SELECT MAX(version) FROM {table}").scalar() or 0
        if current > len(self.migrations):
            message = f"The database has schema version {current}, newer than this Rootcall."
            raise InputError(message, "Upgrade Rootcall.")
        for version, statements in enumerate(self.migrations[current:], start=current + 1):
            for statement in statements:
                connection.exec_driver_sql(statement)
            connection.exec_driver_sql(f"INSERT INTO {table} VALUES ({version})")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commits at the end. A broken constraint stays an IntegrityError, for the caller who expects it."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except IntegrityError:
            raise
        except DBAPIError as error:
            url = self._engine.url
            place = f"{url.host}/{url.database}" if url.host else url.database
            reason = str(error.orig).partition("\n")[0]
            hint = "Check that it is Rootcall's, that it can be reached and written to, and that its disk has room."
            raise DownError(f"The database {place} cannot be used: {reason}.", hint) from None
        except PoolTimeoutError:
            raise DownError("Every connection to the database is in use.", "Try again shortly.") from None

    async def run(self, work: Callable[Concatenate[Connection, P], Value], *args: P.args, **kwargs: P.kwargs) -> Value:
        """`work` in one transaction, off the event loop."""

        def whole() -> Value:
            with self.transaction() as connection:
                return work(connection, *args, **kwargs)

        return await asyncio.to_thread(whole)


def _sqlite(path: Path) -> Engine:
    folder = path.parent
    with file_errors(folder, "Give --state (or actions.ledger) a folder that you can write to."):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Not for an existing file: closing a descriptor drops every lock that this process holds on it.
        if not path.exists():
            path.touch(mode=0o600)
    engine = create_engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": WAIT_SECONDS}, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # the driver would leave schema changes outside the transaction
        connection.execute("PRAGMA foreign_keys = ON")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads and then writes fails at once if another wrote between; this one waits its turn.
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _postgresql(url: str) -> Engine:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = None
    if address is None or address.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("The database URL is not PostgreSQL's.", "Write it like postgresql://user@host/rootcall.")
    try:
        return create_engine(
            address.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": WAIT_SECONDS},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError:
        raise NotConfiguredError("PostgreSQL's driver is not installed.", "Install rootcall[postgres].") from None
