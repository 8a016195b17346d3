"""This process as a DBOS worker: the shared queues, and taking over from workers that died.

A sweep queues whatever the database says is due. One workflow then takes its steps until it has to wait, which holds no
thread and no place in the queue. DBOS runs in its own threads, and each step runs on the service's event loop.
"""

import asyncio
import logging
import os
import secrets
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions
from dbos import error as dbos_error
from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, make_url
from sqlalchemy.exc import SQLAlchemyError

from rootcall.schema.config.incidents import IncidentsSettings
from rootcall.schema.errors import DownError, FileError
from rootcall.service.background import repeat
from rootcall.service.store.database import Database
from rootcall.service.store.progress import beat, forget_worker

logger = logging.getLogger(__name__)

FILE_NAME = "workflows.db"
# DBOS recovers only the workflows of its own version, by default a hash of the source. The workflow is one step in a
# loop, and what a step does is read from the database, so every release can finish what another began.
VERSION = "1"
POLL_SECONDS = 0.5
SWEEP_SECONDS = 0.5
# However fast alerts arrive.
LEAST_SWEEP_SECONDS = 0.1
BEATS_PER_TIMEOUT = 6
# The timeline is the record. DBOS's own is needed only while a workflow runs, and for a look at what just went wrong.
HISTORY = timedelta(days=1)
_PAGE = 1000


@dataclass(frozen=True)
class Job:
    """A kind of work that only one worker at a time does for each id."""

    queue: str  # this name and the next are stored
    workflow: str
    concurrency: int  # on each worker
    due: Callable[[Connection], Mapping[str, bool]]  # the ids, and whether each goes ahead of the others
    step: Callable[[str], Coroutine[None, None, bool]]  # safe to repeat; returns whether there is more to do at once


class Worker:
    """DBOS is a singleton, so a process has one of these at a time."""

    def __init__(self, settings: IncidentsSettings, state: Path, database: Database) -> None:
        self._settings, self._state, self._database = settings, state, database
        self._stopping, self._news = threading.Event(), asyncio.Event()
        self._steps: set[Future[bool]] = set()
        # Alone on SQLite, it keeps its name, and DBOS resumes its workflows as soon as it starts again.
        self.name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}" if settings.database else "local"

    @asynccontextmanager
    async def running(self, jobs: Sequence[Job]) -> AsyncIterator[None]:
        watch = threading.Thread(target=self._watch, name="rootcall-heartbeat", daemon=True)
        with nullcontext() if self._settings.database else self._alone():
            try:
                await asyncio.to_thread(self._launch, jobs, asyncio.get_running_loop())
                if self._settings.database:
                    watch.start()
                yield
            finally:
                self._stopping.set()
                for future in list(self._steps):
                    future.cancel()
                if watch.is_alive():
                    await asyncio.to_thread(watch.join)
                await asyncio.to_thread(DBOS.destroy, destroy_registry=True)

    def wake(self) -> None:
        """Only saves time: the next sweep would find whatever is due."""
        self._news.set()

    def _alone(self) -> AbstractContextManager[object]:
        """A second host would diagnose these incidents with its own config."""
        try:
            return FileLock(self._state / "host.lock").acquire(blocking=False)
        except Timeout:
            hint = "Give this one another --state, or set incidents.database for several workers."
            raise FileError(self._state, "another `rootcall host` is using it.", hint) from None

    async def sweep(self, jobs: Sequence[Job]) -> None:
        """Until cancelled."""

        async def queue_due() -> float:
            for job in jobs:
                if due := await self._database.run(job.due):
                    await asyncio.to_thread(_enqueue, job, due)
            await asyncio.sleep(LEAST_SWEEP_SECONDS)
            return SWEEP_SECONDS

        await repeat("The sweep", queue_due, 10 * SWEEP_SECONDS, self._news)

    def _workflow(self, job: Job, loop: asyncio.AbstractEventLoop) -> Callable[[str], None]:
        def on_loop(id: str) -> bool:
            if self._stopping.is_set():
                return False
            future = asyncio.run_coroutine_threadsafe(job.step(id), loop)
            self._steps.add(future)
            try:
                return future.result()
            except CancelledError:
                return False  # it is still due, so the next sweep of any worker queues it again
            finally:
                self._steps.discard(future)

        def advance(id: str) -> None:
            while DBOS.run_step({"name": "step"}, on_loop, id):
                pass

        return advance

    def _launch(self, jobs: Sequence[Job], loop: asyncio.AbstractEventLoop) -> None:
        DBOS(config=self._config())
        for job in jobs:
            DBOS.workflow(name=job.workflow)(self._workflow(job, loop))
        with self._database.transaction() as connection:
            beat(connection, self.name)  # before it takes any work, so that it can be missed
        try:
            DBOS.launch()
        except (dbos_error.DBOSException, SQLAlchemyError) as error:
            hint = f"On PostgreSQL the role must be able to create the schema dbos. On SQLite, delete {FILE_NAME}."
            raise DownError(f"The queue of incidents cannot be opened ({type(error).__name__}).", hint) from None
        for job in jobs:
            DBOS.register_queue(job.queue, worker_concurrency=job.concurrency, polling_interval_sec=POLL_SECONDS)

    def _config(self) -> DBOSConfig:
        """With no Conductor key and no OTLP endpoint, DBOS talks to its database and to nothing else."""
        if secret := self._settings.database:
            url = make_url(secret.get_secret_value()).set(drivername="postgresql")
        else:
            url = URL.create("sqlite", database=str(self._state.resolve() / FILE_NAME))
        return {
            "name": "rootcall",
            "system_database_url": url.render_as_string(hide_password=False),
            "application_version": VERSION,
            "executor_id": self.name,
            "serializer": DBOSPortableJSONSerializer(),  # the default, pickle, would run what the database holds
            "enable_otlp": False,
            "use_listen_notify": False,
            "notification_listener_polling_interval_sec": 0.05,  # it has nothing to poll, but a stop waits for its turn
            "sys_db_pool_size": 5,
            "log_level": "WARNING",
        }

    def _watch(self) -> None:
        """Each worker counts up, and times the others' counts on its own clock, so clocks need not agree."""
        timeout = self._settings.worker_timeout.total_seconds()
        since: dict[tuple[str, int], float] = {}
        while not self._stopping.wait(timeout / BEATS_PER_TIMEOUT):
            try:
                with self._database.transaction() as connection:
                    counts = beat(connection, self.name)
                # One that was given up may have come back, taken work, and died before its next beat.
                at_work = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
                unknown = {workflow.executor_id for workflow in at_work} - {self.name, *dict(counts)}
                counts += [(name, 0) for name in unknown if name]
                now = time.monotonic()
                since = {count: since.get(count, now) for count in counts}
                for name, count in (pair for pair, then in since.items() if now - then > timeout):
                    if taken := DBOS.recover_workflows([name]):
                        logger.warning("Worker %s is silent. Its %d jobs are queued again.", name, len(taken))
                    with self._database.transaction() as connection:
                        forget_worker(connection, name, count)
            except Exception as error:  # noqa: BLE001 - DBOS passes on its driver's errors, and the beat must go on
                since = {}  # the others may have been cut off as well
                logger.warning("The heartbeat failed (%s), and will be tried again.", type(error).__name__)


def _enqueue(job: Job, urgent: Mapping[str, bool]) -> None:
    """Blocks. An id that is already queued or running, on any worker, is not queued again."""
    queued = DBOS.list_queued_workflows(queue_name=job.queue, load_input=False, load_output=False)
    for id in sorted(urgent.keys() - {workflow.deduplication_id for workflow in queued}):
        options: EnqueueOptions = {
            "workflow_name": job.workflow,
            "queue_name": job.queue,
            "app_version": VERSION,
            "deduplication_id": id,
            "duplication_policy": "return-existing",
            "priority": 1 if urgent[id] else 2,
        }
        DBOS.enqueue_workflow_with_options(options, id)
    DBOS.wake_queue(job.queue)


def forget_history() -> None:
    """Blocks."""
    before = (datetime.now(UTC) - HISTORY).isoformat()
    ended = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
    while old := DBOS.list_workflows(status=ended, end_time=before, limit=_PAGE, load_output=False):
        DBOS.delete_workflows([workflow.workflow_id for workflow in old])
