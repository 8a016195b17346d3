"""The knowledge bases that a config adds up to, and the files in each."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from rootcall.files.text import suffix_of
from rootcall.schema.config.root import Config
from rootcall.schema.errors import FileError
from rootcall.schema.knowledge import DocumentKind
from rootcall.servers.kit.recording import SOURCE_NAME, Recording
from rootcall.servers.runbooks.formats import SUFFIXES, sidecar_names

CASES = "cases"
# Ten times the size that is benchmarked; a folder with more is a wrong path, such as a home directory.
MAX_FILES = 100_000
_HIDDEN = (".", "~$")  # the second marks Word's lock files
_RECORDING_FILES = ("case.json", "alerts.json", "kubernetes/objects.json")
_RECORDING_PARTS = ("metrics", "logs", "traces", "cmdb", "kubernetes/logs")
# A folder of documents may have a part called logs/ too, but then that holds pages, and no telemetry.
_PAGE_SUFFIXES = {".md", ".markdown", ".mdx", ".rst", ".pdf", ".docx"}
_TELEMETRY_SUFFIXES = {".om", ".jsonl", ".log"}

Stamp = tuple[int, ...]  # changes whenever the file or its front matter does


@dataclass(frozen=True)
class Base:
    name: str
    folder: Path
    kind: DocumentKind | None = None
    access: tuple[str, ...] = ()
    optional: bool = False  # the folder is made when its first file is written
    others: frozenset[Path] = frozenset()  # bases inside this one, whose own `access` must not be got around


SHIPPED = Base("shipped", Path(__file__).with_name("playbooks"), "runbook")


def bases_of(config: Config) -> dict[str, Base]:
    settings = config.runbooks
    bases = [Base(name, source.path, source.kind, tuple(source.access)) for name, source in settings.sources.items()]
    if settings.cases:
        bases.append(Base(CASES, settings.cases.path, "incident", tuple(settings.cases.access), optional=True))
    if (recording := Recording.of(config)) and (folder := _documents_of(recording)):
        bases.append(Base(SOURCE_NAME, folder))
    folders = [base.folder.resolve() for base in bases]
    return {
        base.name: replace(base, others=frozenset(folder for folder in folders if root in folder.parents))
        for base, root in zip(bases, folders, strict=True)
    }


def _documents_of(recording: Recording) -> Path | None:
    """A recording's runbooks/, or the whole folder when it is a plain one of documents."""
    has_telemetry = any(recording.file(name) for name in _RECORDING_FILES) or any(
        suffixes & _TELEMETRY_SUFFIXES or (suffixes and not suffixes & _PAGE_SUFFIXES)
        for suffixes in ({suffix_of(path) for path in recording.files(part)} for part in _RECORDING_PARTS)
    )
    entries = [path.name for path in recording.folder.iterdir() if not path.name.startswith(".")]
    if has_telemetry or entries == ["runbooks"]:
        return recording.folder / "runbooks" if recording.files("runbooks") else None
    return recording.folder if any(files_of(Base(SOURCE_NAME, recording.folder))) else None


def files_of(base: Base) -> Iterator[tuple[str, Stamp]]:
    """Each document's path within the base. Hidden files and links that lead out of it are skipped."""
    if not base.folder.is_dir():
        if base.optional:
            return
        raise FileError(base.folder, "no such folder.", f"Correct runbooks.sources.{base.name}.path.")
    root = base.folder.resolve()
    pending, count = [""], 0
    while pending:
        prefix = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(root / prefix) if not entry.name.startswith(_HIDDEN)}
        except OSError as error:
            raise FileError(base.folder / prefix, f"{error.strerror}.", "Check its permissions.") from None
        count += len(entries)
        if count > MAX_FILES:
            raise FileError(base.folder, f"holds more than {MAX_FILES:,} files.", "Name a folder of documents only.")
        for name, entry in sorted(entries.items()):
            if entry.is_dir(follow_symlinks=False):
                pending += [] if Path(entry.path) in base.others else [f"{prefix}{name}/"]
            elif name.lower().removesuffix(".gz").endswith(SUFFIXES) and _is_own_file(entry, root, base.others):
                yield prefix + name, sum((_stamp(entries.get(file)) for file in (name, *sidecar_names(name))), ())


def _is_own_file(entry: os.DirEntry[str], root: Path, others: frozenset[Path]) -> bool:
    if not entry.is_symlink():
        return entry.is_file()
    link = Path(entry.path)
    return link.is_file() and root in (above := link.resolve().parents) and others.isdisjoint(above)


def _stamp(entry: os.DirEntry[str] | None) -> Stamp:
    try:
        status = entry.stat() if entry else None
    except OSError:  # deleted just now; reading it says so
        return (-1,)
    # Copying tools restore the modification time, but nothing restores the change time.
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()
