"""The code server's tools."""

import asyncio
from functools import cached_property
from typing import Annotated

from pydantic import Field

from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.code import Blame, CommitDetail, ErrorCode, Matches, Repositories, Repository, Source
from rootcall.schema.config.root import Config
from rootcall.schema.errors import RootcallError
from rootcall.schema.times import parse_time
from rootcall.servers.code.backends.git import git_folder
from rootcall.servers.code.doctor import examine
from rootcall.servers.code.limits import Deadline
from rootcall.servers.code.repositories import Repo, repositories_of, select
from rootcall.servers.code.snapshot import Memory, Snapshot
from rootcall.servers.code.view import View
from rootcall.servers.kit.toolset import Check, Toolset

Words = Annotated[str, Field(max_length=200)]
Line = Annotated[int | None, Field(ge=1)]
Name = str | None


class Code:
    def __init__(self, config: Config) -> None:
        self._config, self._memory = config, Memory()

    @cached_property
    def _known(self) -> dict[str, Repo]:
        return repositories_of(self._config)

    def _deadline(self) -> Deadline:
        # Short of the pipeline's own, so that what was found in other repositories is still returned.
        return Deadline(0.9 * self._config.policy.limits.call_timeout.total_seconds())

    def _view(self, call: Call, repository: Name, service: Name, revision: Name, at: Name) -> View:
        deadline, moment = self._deadline(), parse_time(at, call.now, call.zone) if at else None
        repos = select(self._known, call, repository, service)
        return View(repos, lambda repo: Snapshot(repo, call, deadline, self._memory, revision, moment))

    def list_repositories(self, call: Call) -> Answer[Repositories]:
        """List source repositories and their services."""
        listed = [
            Repository(name=repo.name, services=list(repo.services), history=bool(git_folder(repo.settings.path)))
            for repo in select(self._known, call, None, None)
        ]
        return Answer(f"{len(listed)} repositories.", Repositories(repositories=listed), "code")

    def search_code(
        self,
        call: Call,
        text: Words,
        path: Name = None,
        repository: Name = None,
        service: Name = None,
        revision: Name = None,
        at: Name = None,
    ) -> Answer[Matches]:
        """Find literal text in source and config files. In all code tools, revision is a commit, branch or tag,
        and at is a time: the code as it was then."""
        return self._view(call, repository, service, revision, at).search(text, path or "")

    def find_error_code(
        self,
        call: Call,
        code: Words,
        repository: Name = None,
        service: Name = None,
        revision: Name = None,
        at: Name = None,
    ) -> Answer[ErrorCode]:
        """Where an error code (number or name) is defined, with its message, and where it is raised or handled."""
        return self._view(call, repository, service, revision, at).error_code(code.strip())

    def read_code(
        self,
        call: Call,
        symbol: Words | None = None,
        path: Name = None,
        line: Line = None,
        repository: Name = None,
        service: Name = None,
        revision: Name = None,
        at: Name = None,
    ) -> Answer[Source]:
        """A function's source, callees and callers, by symbol or by path and line (a stack frame's will do)."""
        return self._view(call, repository, service, revision, at).source(symbol, path, line)

    def blame_code(
        self,
        call: Call,
        path: str,
        line: Annotated[int, Field(ge=1)],
        last_line: Line = None,
        repository: Name = None,
        service: Name = None,
        revision: Name = None,
        at: Name = None,
    ) -> Answer[Blame]:
        """The commits that last changed these lines. A recent change is not proof of a cause."""
        return self._view(call, repository, service, revision, at).blame(path, line, last_line or line)

    def get_commit(
        self,
        call: Call,
        path: Name = None,
        repository: Name = None,
        service: Name = None,
        revision: Name = None,
        at: Name = None,
    ) -> Answer[CommitDetail]:
        """A commit's message and diff. With path, the last commit that touched it."""
        return self._view(call, repository, service, revision, at).commit(path)

    def doctor(self, call: Call) -> list[Check]:
        """For the operator, who is told of every repository."""
        checks = []
        for repo in self._known.values():
            try:
                checks += examine(Snapshot(repo, call, self._deadline(), self._memory, None, None))
            except RootcallError as error:
                checks.append(Check(repo.name, "repository", "failed", error.message, error.hint))
        return checks


def build(config: Config) -> Toolset:
    code = Code(config)
    reading = [Tool(code.list_repositories), Tool(code.search_code), Tool(code.find_error_code), Tool(code.read_code)]
    return Toolset(
        name="code",
        instructions="Code: find_error_code or a stack frame, then read_code. Source shows what can happen, no more.",
        tools=[*reading, Tool(code.blame_code), Tool(code.get_commit)],
        doctor=lambda call: asyncio.to_thread(code.doctor, call),
    )
