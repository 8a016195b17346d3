"""The entry point. It imports a command only to run it, which keeps `--help` fast."""

import atexit
import gc
import os
import sys
from importlib.metadata import version
from io import TextIOWrapper

from cyclopts import App

from rootcall.schema.errors import RootcallError

COMMANDS = {
    "demo": "Investigate a simulated incident that ships with Rootcall.",
    "investigate": "Find out why production broke.",
    "check": "Judge recent releases, and list what will break soon.",
    "verify": "Recheck a saved report against its evidence.",
    "serve": "Run an MCP server.",
    "up": "Run and supervise each server as its own process.",
    "host": "Run the incident service: alerts, the API and the web page.",
    "chat": "Investigate and look things up in a conversation.",
    "ask": "Answer a question from runbooks and past incidents.",
    "codes": "Triage error codes: meaning, line of source and action.",
    "cases": "Confirm or correct a past investigation.",
    "init": "Write a commented rootcall.yaml.",
    "doctor": "Check every configured source.",
    "packs": "List what Rootcall knows about each technology.",
    "keys": "Make a key pair for approvals.",
    "record": "Save a live window as a redacted recording.",
    "eval": "Score Rootcall on labelled recordings.",
}
# Imports and decoded telemetry make many objects and few cycles, so the default of 700 collects in vain.
ALLOCATIONS_PER_COLLECTION = 100_000
# `investigate` ends soon, so its garbage can wait: most runs never collect.
ALLOCATIONS_IN_ONE_INVESTIGATION = 1_000_000
# Libraries' own switches for start-up work that Rootcall has no use for.
LIBRARY_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # numpy's threads spin on every core, and the arrays here are small
    "PYDANTIC_DISABLE_PLUGINS": "1",  # looking for them reads every installed package's metadata
    "PY_KEY_VALUE_DISABLE_BEARTYPE": "1",  # type checks inside a store that fastmcp imports
}
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def tune_process(allocations: int = ALLOCATIONS_PER_COLLECTION) -> None:
    """A library that is already imported keeps its defaults. Child processes inherit the settings."""
    gc.set_threshold(allocations)
    for name, value in LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)


def complain(message: str, hint: str | None) -> None:
    print(f"rootcall: {message}\n{hint or ''}".rstrip(), file=sys.stderr)


def _run(app: App, arguments: list[str]) -> None:
    try:
        app(arguments)
    except ImportError:
        from rootcall.files.parts import require_part

        require_part("host")  # a server's part is checked as the server is built
        raise


def _exit_at_once() -> None:
    """The last exit handler. Python would go on to free every object one by one, which takes a twentieth of a run."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)


def main() -> None:
    arguments = sys.argv[1:]
    app = App(
        name="rootcall",
        help="Tells you why production broke, with evidence you can check.",
        version=lambda: version("rootcall"),
        help_format="plaintext",
        result_action="return_value",
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        app.command(f"rootcall.cli.commands.{name}:run", name=name, help=summary, sort_key=order)
    if isinstance(sys.stdout, TextIOWrapper):  # a scheduled job's locale may be ASCII
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments[:1] == ["investigate"]:
        tune_process(ALLOCATIONS_IN_ONE_INVESTIGATION)
        atexit.register(_exit_at_once)
    else:
        tune_process()
    try:
        _run(app, arguments)
    except BaseException as error:
        atexit.unregister(_exit_at_once)  # it would report success
        if isinstance(error, RootcallError):
            complain(error.message, error.hint)
            sys.exit(EXIT_BAD_INPUT)
        if isinstance(error, KeyboardInterrupt):
            sys.exit(EXIT_INTERRUPTED)
        raise
    finally:
        gc.freeze()  # or Python would spend a tenth of a short run on collecting what the exit frees anyway
