"""Blame and commits. git says which lines; their text always comes from the redacted file."""

import re
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from rootcall.policy.shorten import shorten_text
from rootcall.schema.code import Blamed, ChangedFile, Commit, CommitDetail
from rootcall.schema.errors import NotFoundError
from rootcall.servers.code.backends.base import Entry
from rootcall.servers.code.backends.git import REGULAR, Git
from rootcall.servers.code.limits import MAX_FILE_BYTES, MAX_HITS
from rootcall.servers.code.snapshot import Snapshot
from rootcall.servers.code.source import MAX_QUOTE_CHARS, File

# Each costs a run of git and the redaction of two versions. The other files are only named.
MAX_DIFFS = 20
MAX_DIFF_CHARS = 6000
MAX_BODY_CHARS = 1000
_RUN = re.compile(r"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_DIFF = ("diff-tree", "-r", "--root", "--no-commit-id", "--no-renames", "--no-ext-diff", "--no-textconv")
_CHANGES: dict[str, Literal["added", "deleted"]] = {"A": "added", "D": "deleted"}


class _Logged(NamedTuple):
    commit: Commit
    parents: list[str]
    body: str


def _clone(snapshot: Snapshot) -> Git:
    if not isinstance(store := snapshot.repo.store, Git):
        raise NotFoundError(f"{snapshot.repo.name} is a plain folder, with no history.", "Configure a git clone of it.")
    return store


def _git(snapshot: Snapshot, *arguments: str) -> str:
    return _clone(snapshot).run(*arguments, deadline=snapshot.deadline).decode(errors="replace")


def _log(snapshot: Snapshot, *which: str) -> list[_Logged]:
    fields = _git(snapshot, "rev-list", "--encoding=UTF-8", "--format=%x00%H%x00%ct%x00%an%x00%P%x00%B%x00", *which)
    logged = []
    for id, seconds, author, parents, message in zip(*(fields.split("\0")[n::6] for n in range(1, 6)), strict=True):
        subject, _, body = snapshot.call.redact(message).strip().partition("\n")
        at = datetime.fromtimestamp(int(seconds or 0), UTC)
        commit = Commit(id=id[:12], at=at, author=author, subject=shorten_text(subject, MAX_QUOTE_CHARS))
        logged.append(_Logged(commit, parents.split(), shorten_text(body.strip(), MAX_BODY_CHARS)))
    return logged


def _cut_off(snapshot: Snapshot, logged: _Logged) -> bool:
    return not logged.parents and _clone(snapshot).shallow(snapshot.deadline)


def blame(snapshot: Snapshot, file: File, first: int, last: int) -> list[Blamed]:
    options = ("--incremental", "--no-textconv", "--no-ignore-revs-file", f"-L{first},{last}")
    runs = _RUN.findall(_git(snapshot, "blame", *options, str(snapshot.commit), "--", file.path))
    logged = {logged.commit.id: logged for logged in _log(snapshot, "--no-walk", *{id for id, _, _ in runs}, "--")}
    blamed = [
        Blamed(
            **file.where,
            line=int(line),
            last_line=int(line) + int(count) - 1,
            text=file.text.rows(int(line) - 1, int(line) + int(count) - 2),
            changed=logged[id[:12]].commit,
            or_earlier=_cut_off(snapshot, logged[id[:12]]),
        )
        for id, line, count in runs
    ]
    return sorted(blamed, key=lambda blamed: (-blamed.changed.at.timestamp(), blamed.line))


def commit_detail(snapshot: Snapshot, path: str | None) -> CommitDetail:
    """The newest commit that touches the path, or else the part of the repository that is configured."""
    folder = snapshot.repo.settings.folder
    paths = [text for text in (path or folder,) if text]
    allowed = not path or (snapshot.repo.wants(path) and _is_under(path, folder))
    found = _log(snapshot, "-1", str(snapshot.commit), "--", *paths) if allowed else []
    if not found:
        raise NotFoundError(f"No commit touches {paths[0]}.", "Give the path from the top of the repository.")
    (logged,) = found
    detail = CommitDetail(repository=snapshot.repo.name, commit=logged.commit, body=logged.body)
    if _cut_off(snapshot, logged):
        snapshot.warnings.append("The shallow clone ends at this commit, so what it changed is unknown. Fetch more.")
        return detail
    between = (*logged.parents[:1], logged.commit.id)
    fields = _git(snapshot, *_DIFF, "--raw", "-z", *between, "--", *paths).split("\0")[:-1]
    changes = (pair for pair in zip(fields[1::2], fields[::2], strict=True) if snapshot.repo.wants(pair[0]))
    files = [
        ChangedFile(
            path=name,
            change=_CHANGES.get(raw[-1], "changed"),
            diff=_diff(snapshot, between, name, raw) if number < MAX_DIFFS else None,
        )
        for number, (name, raw) in enumerate(snapshot.first(changes, MAX_HITS))
    ]
    if len(files) > MAX_DIFFS:
        snapshot.warnings.append(f"Only the first {MAX_DIFFS} files have their diff. Give a path for another.")
    return detail.but(files=files)


def _is_under(path: str, folder: str) -> bool:
    plain = "\0" not in path and {"", ".", ".."}.isdisjoint(path.split("/"))
    return plain and (not folder or f"{path}/".startswith(f"{folder}/"))


def _diff(snapshot: Snapshot, between: tuple[str, ...], path: str, raw: str) -> str | None:
    *modes, old_id, new_id, _ = raw.lstrip(":").split()
    sides: list[list[str]] = []
    for mode, id in zip(modes, (old_id, new_id), strict=True):
        if mode == "000000":
            sides.append([])
            continue
        size = int(_git(snapshot, "cat-file", "-s", id)) if mode in REGULAR else None
        if size is None or size > MAX_FILE_BYTES:
            return None
        text = snapshot.open(Entry(path, id, size)).text
        if size and not text.content:
            return None
        sides.append(text.lines)
    return _redacted_patch(_git(snapshot, *_DIFF, "-p", "--text", *between, "--", path), *sides)


def _redacted_patch(patch: str, before: list[str], after: list[str]) -> str:
    lines: list[str] = []
    old = new = 0
    for line in patch.split("\n"):
        if hunk := _HUNK.match(line):
            old, new = int(hunk[1]), int(hunk[2])
            lines.append(hunk[0])
        elif lines and (sign := line[:1]) in (" ", "-", "+"):
            shown = before[old - 1 : old] if sign == "-" else after[new - 1 : new]
            lines.append(sign + shorten_text("".join(shown), MAX_QUOTE_CHARS))
            old, new = old + (sign != "+"), new + (sign != "-")
    return shorten_text("\n".join(lines), MAX_DIFF_CHARS)
