"""`rootcall up`."""

import asyncio
import json
import logging
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from cyclopts import Parameter

from rootcall.cli.options import (
    DEFAULT_CONFIG,
    BindOption,
    ConfigOption,
    FromOption,
    JsonOption,
    UnauthenticatedOption,
    resolve_config,
)
from rootcall.cli.supervisor.control import answering, ask, socket_for
from rootcall.messages.text import aligned
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError
from rootcall.schema.names import LOOPBACK

EXIT_UNHEALTHY = 1


def run(
    action: Annotated[Literal["status", "restart"] | None, Parameter(help="Ask the supervisor that runs.")] = None,
    name: Annotated[str | None, Parameter(help="The server to restart.")] = None,
    /,
    *,
    recording: FromOption = None,
    config: ConfigOption = None,
    state: Annotated[Path | None, Parameter(help="The folder for the supervisor's socket and for incidents.")] = None,
    bind: BindOption = LOOPBACK,
    allow_unauthenticated: UnauthenticatedOption = False,
    as_json: JsonOption = False,
) -> None:
    """Run and supervise each server as its own process."""
    if (action == "restart") != (name is not None):
        raise InputError(
            "A server's name goes with restart.", "Write `rootcall up restart NAME` or `rootcall up status`."
        )
    state = state or platformdirs.user_state_path("rootcall")
    file = config or (None if recording else DEFAULT_CONFIG)
    control = socket_for(state, file, recording)
    if action is None:
        logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
        logging.getLogger("rootcall.up").setLevel(logging.INFO)
        load = partial(resolve_config, config, recording)
        asyncio.run(_supervise(load, control, state, bind, allow_unauthenticated))
        return
    status = ask(control, name)
    print(json.dumps(status) if as_json else _table(status))
    if action == "status" and not _healthy(status):
        sys.exit(EXIT_UNHEALTHY)


async def _supervise(load: Callable[[], Config], control: Path, state: Path, bind: str, exposed: bool) -> None:
    from rootcall.cli.supervisor.supervisor import Site, Supervisor  # `status` need not wait for this

    supervisor = Supervisor(load, Site(state, bind, exposed))

    async def answer(restart: str | None) -> object:
        if restart is not None:
            await supervisor.restart(restart)
        return supervisor.status.model_dump()

    async with answering(control, answer):
        running, loop = asyncio.create_task(supervisor.run()), asyncio.get_running_loop()
        # A second signal must not cut the stopping short. `cancelling()` cannot tell: a failed TaskGroup leaves it set.
        stop_once = cache(running.cancel)
        for stopping in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(stopping, stop_once)
        loop.add_signal_handler(signal.SIGHUP, supervisor.try_again)
        with suppress(asyncio.CancelledError):
            await running


def _healthy(status: dict[str, Any]) -> bool:
    return {server["state"] for server in status["servers"]} == {"running"} and not status.get("config_error")


def _table(status: dict[str, Any]) -> str:
    columns = ("name", "state", "pid", "url", "restarts", "last_failure")
    rows = [
        ["-" if server[column] is None else str(server[column]) for column in columns] for server in status["servers"]
    ]
    lines = aligned([[column.replace("_", " ").upper() for column in columns], *rows])
    if error := status.get("config_error"):
        lines.append(f"The config was refused, and the one before stays in force. {error}")
    return "\n".join(lines) if status["servers"] else "The servers are starting."
