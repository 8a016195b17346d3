"""`rootcall chat`."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from rich.console import Console
from rich.text import Text

from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.cli.main import EXIT_BAD_INPUT, complain
from rootcall.cli.options import ConfigOption, FromOption, ModelOption, resolve_config
from rootcall.report.terminal import render_terminal
from rootcall.schema.errors import InputError
from rootcall.schema.events import AiMessage, Finished, ToolStart
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.conversation import Conversation
from rootcall.service.store.database import Database

_LEAVING = ("exit", "quit", "退出")


def run(
    *,
    recording: FromOption = None,
    config: ConfigOption = None,
    model: ModelOption = None,
    state: Annotated[Path | None, Parameter(help="The folder that remembers the conversation.")] = None,
) -> None:
    """Investigate and look things up in a conversation. Each line of piped input is one message."""
    settings = resolve_config(config, recording, model)
    defaults = partial(build_request, settings)
    defaults()  # a bad recording fails before the first prompt
    # Each system has its own conversation, so that "it" never means a service of another.
    system = str((recording or config or Path()).resolve())
    refused = False
    with closing(Database.open(state)) as database, asyncio.Runner() as runner:
        mcp_client = open_mcp_client(settings)
        conversation = Conversation(
            ChatContext(mcp_client, settings, defaults), database, None, f"cli:{ascii(system)[-180:]}"
        )
        try:
            for message in _messages():
                try:
                    runner.run(_show(conversation, message))
                except InputError as error:
                    complain(error.message, error.hint)
                    refused = True
        finally:
            runner.run(mcp_client.__aexit__(None, None, None))
    if refused and not sys.stdin.isatty():
        sys.exit(EXIT_BAD_INPUT)


def _messages() -> Iterator[str]:
    interactive = sys.stdin.isatty()
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401 - importing it gives input() editing and history
        print('Type "help" for examples, and "exit" to leave.', file=sys.stderr)
    with suppress(EOFError):
        while (line := input("> " if interactive else "").strip("\ufeff \t\r")).lower() not in _LEAVING:
            if line:
                yield line


async def _show(conversation: Conversation, message: str) -> None:
    text, report = "", None
    with Console(stderr=True).status("") as status:
        async for event in conversation.send(message):
            if isinstance(event, ToolStart):
                status.update(Text(f"{event.node}: {event.tool}. {event.reason}"))
            elif isinstance(event, AiMessage):
                text = event.text
            elif isinstance(event, Finished):
                report = event.outcome.report
    if report:
        Console().print(render_terminal(report))
        text = text.partition("\n\n")[2]  # before the blank line is the report in short
    print(f"{text}\n" if text else "", flush=True)
