"""A suite: recordings, and the labels.json that says what really happened in them."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, RootModel, StringConstraints

from rootcall.files.structured import line_of, read_document, read_model
from rootcall.schema.base import Model
from rootcall.schema.errors import FileError, InputError
from rootcall.schema.settings import Regex
from rootcall.schema.triage import Action

LABELS = "labels.json"
_EXAMPLE = 'It maps each case\'s folder to its answer: {"case-1": {"entity": "checkout", "cause": "bad_deploy"}}.'
_Name = Annotated[str, StringConstraints(strip_whitespace=True)]


class Label(Model):
    # The bare name of what was at fault, or null if nothing was. It has no default, so that a misspelt key is noticed.
    entity: _Name | None
    # The kind of fault, in your own words.
    cause: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] | None = None
    aliases: list[_Name] = Field(default_factory=list)  # other names of the same component
    clue: Regex | None = None  # a Python regular expression that a statement of the true mechanism matches
    never: Regex | None = None  # only a false statement matches it

    def names(self, entity: str) -> bool:
        return self.entity is not None and entity.casefold() in map(str.casefold, [self.entity, *self.aliases])

    def is_stated_in(self, headline: Sequence[str]) -> bool:
        return _matches(self.clue, headline)

    def is_contradicted_by(self, headline: Sequence[str]) -> bool:
        return _matches(self.never, headline)


def _matches(pattern: str | None, lines: Sequence[str]) -> bool:
    return bool(pattern and re.search(pattern, "\n".join(lines), re.IGNORECASE))


@dataclass(frozen=True)
class Suite:
    name: str
    folder: Path
    labels: dict[str, Label]


class CodeLabel(Model):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    service: str
    code: str
    date: str
    priority: str | None = None
    action: Action
    meaning: str | None = None  # the code's name


class _CodeLabels(Model):
    kind: Literal["error_codes"]
    cases: list[CodeLabel] = Field(min_length=1)


@dataclass(frozen=True)
class CodeSuite:
    name: str
    recording: Path
    labels: dict[str, CodeLabel]


def read_suites(folders: Sequence[Path]) -> list[Suite | CodeSuite]:
    suites = [_read_suite(folder) for folder in folders]
    names = [suite.name for suite in suites]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"Two suites are called {repeated}.", "Runs are compared by suite name; rename one folder.")
    return suites


def _read_suite(folder: Path) -> Suite | CodeSuite:
    path, name = folder / LABELS, Path(os.path.normpath(folder.absolute())).name
    if not path.is_file():
        raise FileError(folder, f"holds no {LABELS}." if folder.is_dir() else "not a folder.", _EXAMPLE)
    if isinstance(document := read_document(path), dict) and isinstance(document.get("kind"), str):
        return _read_code_suite(name, path)
    labels = read_model(path, RootModel[dict[str, Label]]).root
    if not labels:
        raise FileError(path, "names no case.", _EXAMPLE)
    cases = {entry.name for entry in folder.iterdir() if entry.is_dir()}
    for case, label in labels.items():
        if case not in cases:
            problem, hint = f"the suite has no folder {case!r}.", "Add the recording, or remove its label."
        elif label.entity == "":
            problem, hint = f"the entity of {case!r} is blank.", "Name it, or write null if nothing was wrong."
        else:
            continue
        raise FileError(path, problem, hint, line_of(path, [case]))
    return Suite(name, folder, labels)


def _read_code_suite(name: str, path: Path) -> CodeSuite:
    cases, recording = read_model(path, _CodeLabels).cases, path.with_name("recording")
    if len(labels := {case.id: case for case in cases}) < len(cases):
        raise FileError(path, "two cases have the same id.", "Runs are compared by id; give each case its own.")
    if not recording.is_dir():
        raise FileError(path.parent, "holds no folder called recording.", "Put the cases' telemetry and code there.")
    return CodeSuite(name, recording, labels)
