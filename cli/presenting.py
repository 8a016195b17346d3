"""An investigation in the terminal: progress on stderr while it runs, then the report on stdout."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.text import Text

from rootcall.cli.investigation import run_investigation
from rootcall.cli.main import EXIT_BAD_INPUT, complain
from rootcall.host.request import Request
from rootcall.messages.text import one_line
from rootcall.schema.config.root import Config
from rootcall.schema.errors import FileError
from rootcall.schema.events import Event, ToolStart


def investigate_and_show(config: Config, request: Request, as_json: bool, out: Path | None) -> None:
    """A damaged file does not stop the other signals: the report is shown, and the exit status is non-zero."""
    with _progress() as show:

        def follow(event: Event) -> None:
            if isinstance(event, ToolStart):
                show(one_line(f"{event.node}: {event.tool}. {event.reason}"))

        outcome = asyncio.run(run_investigation(config, request, follow))
    if as_json:
        print(outcome.report.model_dump_json(indent=2))
    else:
        from rootcall.report.terminal import render_terminal

        Console().print(render_terminal(outcome.report))
    if out:
        from rootcall.report.saved import save

        save(outcome, out)
        print(f"Open {out / 'report.html'}, or recheck it with: rootcall verify {out}", file=sys.stderr)
    if bad := [spot for spot in outcome.report.blind_spots if spot.kind == FileError.kind]:
        for spot in bad:
            complain(spot.reason, spot.hint)
        sys.exit(EXIT_BAD_INPUT)


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    console = Console(stderr=True)
    if not console.is_interactive:  # a pipe or a job's log shows no spinner
        yield partial(print, file=sys.stderr)
        return
    with console.status("") as status:
        yield lambda line: status.update(Text(line))
