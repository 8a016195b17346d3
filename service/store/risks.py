"""The risks that the scheduled checks have seen lately."""

import time
from collections.abc import Iterable

from sqlalchemy import Connection

from rootcall.service.store.sql import execute


def see_risks(connection: Connection, keys: Iterable[str], forget_after: float) -> dict[str, float]:
    """Since when each has stood. One that was not seen for `forget_after` seconds begins anew."""
    now = time.time()
    execute(connection, "DELETE FROM risks WHERE last_seen < :before", before=now - forget_after)
    seen = "INSERT INTO risks VALUES (:key, :now, :now) ON CONFLICT (key) DO UPDATE SET last_seen = :now"
    for key in sorted(keys):  # in one order, so that two workers never wait for each other
        execute(connection, seen, key=key, now=now)
    return {row.key: row.first_seen for row in execute(connection, "SELECT key, first_seen FROM risks")}
