"""`rootcall doctor` for source code."""

from rootcall.schema.errors import NotFoundError
from rootcall.servers.code.backends.git import Git
from rootcall.servers.code.parsing import grammar_of
from rootcall.servers.code.snapshot import Snapshot
from rootcall.servers.kit.toolset import Check


def examine(snapshot: Snapshot) -> list[Check]:
    name, store, commit = snapshot.repo.name, snapshot.repo.store, snapshot.commit
    files = [file.path for file in snapshot.files(lambda *_: True)]
    if not files:
        raise NotFoundError("It has no file to read.", "Check its path, folder and exclude.")
    parsed = sum(grammar_of(path) is not None for path in files)
    read = f"{len(files)} file(s){f' at {commit[:12]}' if commit else ''}, {parsed} in a language that is parsed."
    checks = [Check(name, "repository", "ok", read)]
    if not isinstance(store, Git):
        hint = "For blame, set path to the top of a clone, and folder to the part to read."
        checks.append(Check(name, "history", "warning", "A plain folder has no history.", hint))
    elif store.shallow(snapshot.deadline):
        message = "The clone is shallow, so blame stops short."
        checks.append(Check(name, "history", "warning", message, "Run `git fetch --unshallow` in it."))
    return checks
