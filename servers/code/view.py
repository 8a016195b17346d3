"""One question put to the chosen repositories, and its answer. One that fails does not hide the others."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rootcall.policy.tool import Answer
from rootcall.schema.code import Blame, CommitDetail, ErrorCode, Matches, Source, Symbol
from rootcall.schema.errors import InputError, NotFoundError, RootcallError
from rootcall.servers.code import history
from rootcall.servers.code.calls import callers_of
from rootcall.servers.code.codes.trail import follow
from rootcall.servers.code.limits import MAX_HITS
from rootcall.servers.code.parsing import family_of
from rootcall.servers.code.repositories import Repo
from rootcall.servers.code.snapshot import Snapshot
from rootcall.servers.code.source import File
from rootcall.servers.code.symbols import MAX_SYMBOLS, matches, require_line, symbol_at, symbols_named
from rootcall.servers.code.syntax import CONSTRUCTORS
from rootcall.servers.kit.sources import Data, status_of

Item = TypeVar("Item")

MAX_CALLERS = 50
MAX_BLAMED_LINES = 500
_ROLES = ("raised", "handled", "mentioned")


class View:
    def __init__(self, repos: Sequence[Repo], snapshot: Callable[[Repo], Snapshot]) -> None:
        self._repos, self._snapshot = repos, snapshot
        self._read: dict[str, Snapshot] = {}
        self._failed: dict[str, RootcallError] = {}
        self._notes: list[str] = []

    def _each(self, ask: Callable[[Snapshot], Sequence[Item]]) -> list[Item]:
        found: list[Item] = []
        for repo in self._repos:
            try:
                found += ask(snapshot := self._snapshot(repo))
                self._read[repo.name] = snapshot
            except RootcallError as error:
                self._failed[repo.name] = error
        if not self._read:
            raise next(iter(self._failed.values()))
        return found

    def _answer(self, summary: str, data: Data, query: str, advice: str | None = None) -> Answer[Data]:
        """`advice` is given when nothing was found."""
        snapshots = self._read.values()
        gaps = [f"Repository {name}: {error.message} {error.hint}" for name, error in self._failed.items()]
        if any(snapshot.cut for snapshot in snapshots):
            gaps.append("There are more than these. Narrow the question, or name a path.")
        notes = [*self._notes, *(warning for snapshot in snapshots for warning in snapshot.warnings)]
        return Answer(
            summary=summary,
            data=data,
            source=",".join(other.repo.name + (f"@{other.commit[:12]}" if other.commit else "") for other in snapshots),
            status=status_of(not advice, gaps),
            query=query,
            warnings=[*gaps, *([advice] if advice else []), *notes],
        )

    def search(self, text: str, under: str) -> Answer[Matches]:
        hits = self._each(lambda snapshot: snapshot.first(matches(snapshot, text, under), MAX_HITS))
        hits.sort(key=lambda hit: hit.test)
        advice = None if hits else "Try fewer words: a message is often built from pieces."
        return self._answer(f"{len(hits)} line(s) match.", Matches(hits=hits), text, advice)

    def error_code(self, code: str) -> Answer[ErrorCode]:
        found = self._each(lambda snapshot: [follow(snapshot, code)])
        definitions = sorted((one for error_code in found for one in error_code.definitions), key=lambda one: one.test)
        uses = sorted((one for code in found for one in code.uses), key=lambda one: (one.test, _ROLES.index(one.role)))
        raised = sum(use.role == "raised" and not use.test for use in uses)
        summary = f"{code} has {len(definitions)} definition(s), and is raised in {raised} place(s) outside tests."
        hint = "It may come from a dependency, or be computed. Search for its message."
        advice = None if definitions or uses else hint
        return self._answer(summary, ErrorCode(definitions=definitions, uses=uses), code, advice)

    def source(self, symbol: str | None, path: str | None, line: int | None) -> Answer[Source]:
        if symbol and not line:
            symbols = _best(self._each(lambda snapshot: symbols_named(snapshot, symbol, path or "")))
        elif path:
            files = self._files(path)
            fitting = [file for file in files if len(file.text.written) >= (line or 1)]
            symbols = [symbol_at(file, line) for file in fitting or files]
        else:
            raise InputError("Nothing to read was named.", "Give symbol, or path with an optional line.")
        callers = []
        for repository, name, family in dict.fromkeys(map(_callable, symbols)):
            snapshot = self._read[repository]
            try:
                callers += snapshot.first(callers_of(snapshot, name, family), MAX_CALLERS) if name else []
            except RootcallError as error:
                self._failed[repository] = error
        places = ", ".join(f"{symbol.function or 'lines'} at {symbol.path}:{symbol.line}" for symbol in symbols[:3])
        summary = f"{places}; {len(callers)} caller(s)." if symbols else f"No function or class is called {symbol}."
        advice = None if symbols else "Try search_code, or the name without its class."
        return self._answer(summary, Source(symbols=symbols, callers=callers), symbol or str(path), advice)

    def _files(self, path: str) -> list[File]:
        found = _best(self._each(lambda snapshot: [(fit, (snapshot, entry)) for fit, entry in snapshot.closest(path)]))
        if not found:
            raise NotFoundError(f"No file is called {path}.", "Links, submodules and excluded files are not read.")
        files = [snapshot.open(entry) for snapshot, entry in found[0][0].first(iter(found), MAX_SYMBOLS)]
        if not f"/{files[0].path}".endswith(f"/{path}"):
            self._notes.append(f"{path} was taken to be {files[0].path}, by how its path ends.")
        return files

    def blame(self, path: str, first: int, last: int) -> Answer[Blame]:
        if not 0 <= last - first < MAX_BLAMED_LINES:
            raise InputError("last_line is out of range.", f"Ask for 1 to {MAX_BLAMED_LINES} lines, from line on.")
        file, *others = self._files(path)
        if others:
            choices = ", ".join(f"{other.path} in {other.repository}" for other in (file, *others))
            raise InputError(f"{path} could be {choices}.", "Give the repository and the whole path.")
        require_line(file, first)
        lines = history.blame(self._read[file.repository], file, first, min(last, len(file.text.written)))
        newest = lines[0].changed
        summary = f"Last changed by {newest.id}{' or earlier' if lines[0].or_earlier else ''}: {newest.subject}"
        return self._answer(summary, Blame(lines=lines), f"{file.path}:{first}")

    def commit(self, path: str | None) -> Answer[CommitDetail]:
        detail, *others = self._each(lambda snapshot: [history.commit_detail(snapshot, path)])
        if others:
            raise InputError("Several repositories fit.", f"Give one of these as repository: {', '.join(self._read)}.")
        # A commit is in one repository, so its absence from the others is no gap.
        self._failed = {name: error for name, error in self._failed.items() if not isinstance(error, NotFoundError)}
        return self._answer(f"{detail.commit.id}: {detail.commit.subject}", detail, detail.commit.id)


def _best(scored: list[tuple[int, Item]]) -> list[Item]:
    best = max((score for score, _ in scored), default=0)
    return [item for score, item in scored if score == best]


def _callable(symbol: Symbol) -> tuple[str, str, str | None]:
    """Where to look for its callers, and under which name."""
    names = [part for part in (symbol.function or "").split(".") if part not in CONSTRUCTORS] or [""]
    return symbol.repository, "" if names[-1].endswith(")") else names[-1], family_of(symbol.path)
