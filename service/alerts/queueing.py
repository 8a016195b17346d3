"""Taking turns at the database. A commit waits for the disk, so the requests that queue behind one share the next."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from rootcall.service.alerts.ingest import CHUNK, Ingest
from rootcall.service.alerts.reading import Notice
from rootcall.service.alerts.unit_of_work import Touched
from rootcall.service.store.database import Database
from rootcall.service.store.incidents import note


@dataclass(eq=False)
class _Batch:
    groups: Sequence[Sequence[Notice]]
    left_out: int
    incidents: list[str] | None = None  # until it is committed


class Queue:
    def __init__(self, database: Database, ingest: Callable[[Connection], Ingest], wake: Callable[[str], None]) -> None:
        self._database, self._ingest, self._wake = database, ingest, wake
        self._turn = asyncio.Lock()  # waiting here takes no thread and no connection
        self._waiting: list[_Batch] = []

    async def file(self, groups: Sequence[Sequence[Notice]], left_out: int) -> list[str]:
        """Each group has one fingerprint. Returns their incidents, once all are committed."""
        incidents: list[str] = []
        for start in range(0, len(groups), CHUNK):
            self._waiting.append(own := _Batch(groups[start : start + CHUNK], left_out))
            async with self._turn:
                if own in self._waiting and len(batches := self._with_followers(own)) > 1:
                    with suppress(Exception):
                        await self._commit(batches)
                if own.incidents is None:  # it is alone, or a shared commit failed, perhaps through another's fault
                    await self._commit([own])
            incidents += own.incidents or []
        return list(dict.fromkeys(incidents))

    async def alone(self, work: Callable[[Ingest], Touched]) -> list[str]:
        async with self._turn:
            touched = await self._database.run(lambda connection: work(self._ingest(connection)))
        self._announce(touched)
        return list(touched)

    def _with_followers(self, own: _Batch) -> list[_Batch]:
        self._waiting.remove(own)
        batches, room = [own], CHUNK - len(own.groups)
        while self._waiting and (room := room - len(self._waiting[0].groups)) >= 0:
            batches.append(self._waiting.pop(0))
        return batches

    async def _commit(self, batches: list[_Batch]) -> None:
        homes, touched = await self._database.run(self._together, batches)
        for batch, incidents in zip(batches, homes, strict=True):
            batch.incidents = incidents
        self._announce(touched)

    def _together(self, connection: Connection, batches: list[_Batch]) -> tuple[list[list[str]], Touched]:
        ingest = self._ingest(connection)
        filed = [[home for notices in batch.groups if (home := ingest.file(notices))] for batch in batches]
        homes = [list(dict.fromkeys(map(ingest.work.heir, incidents))) for incidents in filed]
        touched = ingest.work.save()
        for batch, incidents in zip(batches, homes, strict=True):
            for incident_id in incidents if batch.left_out else ():
                text = f"The sender left out {batch.left_out} more alert(s). Set its max_alerts to 0 to get them all."
                note(connection, incident_id, "alert", text, key="truncated")
        return homes, touched

    def _announce(self, touched: Touched) -> None:
        for incident_id in filter(touched.get, touched):
            self._wake(incident_id)
