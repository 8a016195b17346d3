"""The incident service, in this process or as its own. The keywords are rootcall.yaml's top-level keys."""

import asyncio
import json
import sqlite3
import tempfile
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
import uvicorn
from sqlalchemy import Engine, event

from rootcall.policy.bind import open_port
from rootcall.schema.config.root import Config
from support.processes import ROOTCALL, free_port, running, wait_until

KEY = "a key that only the tests use"
_QUICK = {"gather_for": "0.2s", "rediagnose_after": "0.2s", "verify_every": "0.3s"}
# A test in this process need not catch a state as it passes.
_AT_ONCE = {"gather_for": "0.001s", "rediagnose_after": "0.001s", "verify_every": "0.05s"}
_QUICK_POLLS = {
    "workers.SWEEP_SECONDS": 0.05,
    "workers.LEAST_SWEEP_SECONDS": 0.005,
    "notify.outbox.POLL_SECONDS": 0.1,
}
_FIRST_QUEUE = bytearray()


@event.listens_for(Engine, "connect")
def _never_wait_for_the_disk(connection, _):
    """Only a power cut would show the difference. A host in its own process does wait."""
    if isinstance(connection, sqlite3.Connection):
        with suppress(sqlite3.DatabaseError):  # the product must be the one to find that a file is damaged
            connection.execute("PRAGMA synchronous = OFF")


def settings_of(**given):
    """With short waits, and a key of its own, so that nothing is kept in the user's state folder."""
    policy = given.get("policy", {})
    policy = policy | {"redaction": {"key": KEY} | policy.get("redaction", {})}
    return given | {"policy": policy, "incidents": _QUICK | given.get("incidents", {})}


@dataclass
class Hosted:
    runtime: object
    app: object
    client: httpx.AsyncClient
    stepped: asyncio.Event  # an incident has taken a step

    async def incidents(self):
        from rootcall.service.store.incidents import list_incidents

        return await self.runtime.database.run(list_incidents)

    async def timeline(self, incident_id):
        from rootcall.service.store.incidents import timeline

        return await self.runtime.database.run(lambda connection: timeline(connection, incident_id))

    async def until(self, *states, id=None, where=bool):
        """The newest incident in one of these states, once there is one."""

        async def found():
            fitting = (incident for incident in await self.incidents() if incident.state in states)
            return next((incident for incident in fitting if id in (None, incident.id) and where(incident)), None)

        return await eventually(found, f"an incident that is {' or '.join(states)}", news=self.stepped)


async def eventually(ready, what, seconds=90, news=None):
    """The first true value of a coroutine function. It is polled, ever more slowly, and asked at each `news`."""
    deadline, pause, news = time.monotonic() + seconds, 0.2 if news else 0.005, news or asyncio.Event()
    while True:
        news.clear()
        if value := await ready():
            return value
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        with suppress(TimeoutError):
            await asyncio.wait_for(news.wait(), pause)
        pause = max(pause, min(pause * 1.5, 0.05))


async def _as_if_run_before(state):
    """A first start migrates the queue's database, and then takes a second to notice the queue."""
    from rootcall.cli.hosting import service
    from rootcall.service.workers import FILE_NAME

    if not _FIRST_QUEUE:
        with tempfile.TemporaryDirectory() as folder:
            async with service(Config.model_validate(settings_of()), Path(folder)):
                pass
            _FIRST_QUEUE.extend((Path(folder) / FILE_NAME).read_bytes())
    state.mkdir(parents=True, exist_ok=True)
    if not (state / FILE_NAME).exists():
        (state / FILE_NAME).write_bytes(_FIRST_QUEUE)


@asynccontextmanager
async def hosted(state, **settings):
    """One at a time in a process, since DBOS is a singleton."""
    from rootcall.cli.hosting import service
    from rootcall.service.incidents.lifecycle import Lifecycle

    await _as_if_run_before(state)
    settings["incidents"] = _AT_ONCE | settings.get("incidents", {})
    stepped, step = asyncio.Event(), Lifecycle.step

    async def announced(*arguments):
        try:
            return await step(*arguments)
        finally:
            stepped.set()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Lifecycle, "step", announced)
        for name, seconds in _QUICK_POLLS.items():
            patch.setattr(f"rootcall.service.{name}", seconds)
        async with (
            service(Config.model_validate(settings_of(**settings)), state) as (runtime, app),
            httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client,
        ):
            yield Hosted(runtime, app, client, stepped)


@asynccontextmanager
async def on_loopback(app, lifespan="off"):
    """Serves an ASGI app on a port that is opened as the product opens it. Yields its URL."""
    with open_port("127.0.0.1", 0, Config().policy) as listener:
        settings = uvicorn.Config(app, lifespan=lifespan, ws="none", log_config=None, timeout_graceful_shutdown=3)
        server = uvicorn.Server(settings)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await serving


@contextmanager
def host_process(folder, port=None, command=ROOTCALL, **settings):
    """Yields the process, with `.url`. Its state is in `folder`/state, and its output in `folder`/host.log."""
    port = port or free_port()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "rootcall.yaml").write_text(json.dumps(settings_of(**settings), default=str))
    command = [*command, "host", "--config", folder / "rootcall.yaml", "--state", folder / "state", "--port", port]
    with running(command, folder / "host.log", port) as process:
        process.url = f"http://127.0.0.1:{port}"
        wait_until(lambda: httpx.get(f"{process.url}/healthz", timeout=120).is_success, "the service")
        yield process


TOKENS = {name: f"the-token-of-{name}-0123456789" for name in ("ana", "ben", "eve")}
CALLERS = {
    "local": {},
    "ana": {"token": TOKENS["ana"], "roles": ["sre"]},
    "ben": {"token": TOKENS["ben"], "roles": ["sre"]},
    "eve": {"token": TOKENS["eve"]},
}


def signed(name):
    return {"Authorization": f"Bearer {TOKENS[name]}"}
