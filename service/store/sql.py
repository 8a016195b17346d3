"""Running SQL that SQLite and PostgreSQL both accept."""

from functools import cache
from typing import Any

from sqlalchemy import Connection, CursorResult, String, TextClause, bindparam, text


def execute(connection: Connection, sql: str, /, **values: object) -> CursorResult[Any]:
    """A value that is a list holds texts, and stands after an IN."""
    lists = tuple(name for name, value in values.items() if isinstance(value, list))
    return connection.execute(_statement(sql, lists), values)


def texts(connection: Connection, sql: str, /, **values: object) -> list[str]:
    """The first column of each row."""
    return list(execute(connection, sql, **values).scalars())


def first_text(connection: Connection, sql: str, /, **values: object) -> str | None:
    return next(iter(texts(connection, f"{sql} LIMIT 1", **values)), None)


@cache
def _statement(sql: str, lists: tuple[str, ...]) -> TextClause:
    return text(sql).bindparams(*(bindparam(name, type_=String, expanding=True) for name in lists))
