"""The database: its versions, and the requests that share a commit."""

import asyncio
import hashlib
import sqlite3
from contextlib import closing

import pytest

from rootcall.schema.errors import InputError
from rootcall.service.alerts.ingest import Ingest
from rootcall.service.store.conversations import load_conversation, save_conversation
from rootcall.service.store.database import MIGRATIONS, Database
from support.intake import alert, door
from support.processes import ROOT

# Add one for a new step. Changing one would leave every database that had the step in another shape.
RELEASED = ["044357c91f46", "78ee10843830", "323ae6a2690f"]


def opened(folder, steps):
    return closing(type("Earlier", (Database,), {"migrations": steps}).open(folder))


def shape(folder):
    with closing(sqlite3.connect(folder / Database.file_name)) as connection:
        return sorted(connection.execute("SELECT name, sql FROM sqlite_master"))


def test_a_released_step_never_changes():
    assert [
        hashlib.sha256(" ".join(" ".join(step).split()).encode()).hexdigest()[:12] for step in MIGRATIONS
    ] == RELEASED


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
async def test_a_database_of_any_version_opens_whole_and_keeps_what_it_had(tmp_path, version):
    with opened(tmp_path / "state", MIGRATIONS[:version]) as database, database.transaction() as connection:
        save_conversation(connection, "one", "ana", "{}")
    async with door(tmp_path) as host:
        await host.send(alert(service="pay"))
        assert (host.only.alerts, host.do(load_conversation, "one", "ana")) == (1, "{}")
    with opened(tmp_path / "new", MIGRATIONS):
        assert shape(tmp_path / "state") == shape(tmp_path / "new")
    with pytest.raises(InputError, match="newer than this Rootcall"):
        opened(tmp_path / "state", MIGRATIONS[:-1])


async def test_requests_that_wait_share_a_commit_but_neither_a_receipt_nor_a_fault(tmp_path, monkeypatch):
    filings, file = set(), Ingest.file

    def watched(ingest, notices):
        filings.add(ingest)
        if notices[0].alert.name == "Faulty":
            raise KeyError
        return file(ingest, notices)

    async def together(*alerts):
        queue = host.intake._queue
        async with queue._turn:
            sent = [asyncio.create_task(host.intake.accept("alertmanager", [each])) for each in alerts]
            while len(queue._waiting) < len(alerts):
                await asyncio.sleep(0.01)
        return await asyncio.gather(*sent, return_exceptions=True)

    monkeypatch.setattr(Ingest, "file", watched)
    async with door(tmp_path, "web>db") as host:
        names = ["web", "mail", "db", "mail"]
        receipts = await together(*(alert(service=name) for name in names))
        home = {entity.name: each.id for each in host.incidents for entity in each.entities}
        assert [each.incidents for each in receipts] == [[home[name]] for name in names]
        assert (len(filings), [each.received for each in host.incidents]) == (1, [2, 2])

        receipts = await together(alert(service="a"), alert("Faulty"), alert(service="b"))
        assert [isinstance(each, KeyError) for each in receipts] == [False, True, False]
        assert sum(each.received for each in host.incidents) == 6


def test_the_service_locks_files_in_a_way_that_windows_has():
    assert [path for path in (ROOT / "service").rglob("*.py") if "import fcntl" in path.read_text("utf-8")] == []
