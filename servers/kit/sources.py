"""A server's named sources: picking one, or asking them all while some are down."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, Protocol, TypeVar

from pydantic import BaseModel

from rootcall.policy.scope import Scope
from rootcall.policy.tool import Answer
from rootcall.schema.errors import BackendError, FileError, InputError, NotConfiguredError, NotFoundError, RootcallError
from rootcall.schema.finding import Finding, Scan
from rootcall.schema.window import Window

Backend = TypeVar("Backend")
Data = TypeVar("Data", bound=BaseModel)
Key = TypeVar("Key")
Result = TypeVar("Result")

# Long enough for one investigation's repeated questions, short enough that an incident's data stays fresh.
CACHE_SECONDS = 15
_LONGEST_FINDING = 2300


class Closable(Protocol):
    async def close(self) -> None: ...


async def close_all(backends: Iterable[Closable]) -> None:
    for backend in backends:
        await backend.close()


async def settled(asked: Mapping[Key, Awaitable[Result]]) -> tuple[dict[Key, Result], dict[Key, RootcallError]]:
    """Awaits all at once. Returns the answers, and the failures that leave the other answers usable."""
    results: dict[Key, Result] = {}
    failures: dict[Key, RootcallError] = {}
    for key, reply in zip(asked, await asyncio.gather(*asked.values(), return_exceptions=True), strict=True):
        # A missing index, a wrong prefix or too many series is one request's trouble too.
        if isinstance(reply, BackendError | InputError) and not isinstance(reply, FileError):
            failures[key] = reply
        elif isinstance(reply, BaseException):
            raise reply
        else:
            results[key] = reply
    return results, failures


def status_of(found: object, gaps: object) -> Literal["ok", "empty", "partial"]:
    return "partial" if gaps else "ok" if found else "empty"


@dataclass(frozen=True)
class Gathered(Generic[Result]):
    results: dict[str, Result]
    failures: list[str]  # one warning per source that failed; the answer is then `partial`

    @property
    def source(self) -> str:
        return ",".join(self.results)

    def answer(self, summary: str, data: Data, count: int, if_none: str, window: Window | None = None) -> Answer[Data]:
        """`count` items were found, of which `data` may hold only the first."""
        warnings = self.failures or ([] if count else [if_none])
        return Answer(
            summary, data, self.source, status_of(count, self.failures), window, warnings=warnings, total=count
        )


@dataclass(frozen=True)
class Sources(Generic[Backend]):
    server: str
    by_name: Mapping[str, Backend]

    def select(self, name: str | None) -> dict[str, Backend]:
        """The source that the caller named, or all of them."""
        if not self.by_name:
            raise NotConfiguredError.of_source(self.server)
        if name is None:
            return dict(self.by_name)
        if name not in self.by_name:
            raise NotFoundError(f"No {self.server} source is called {name}.", f"Use one of: {', '.join(self.by_name)}.")
        return {name: self.by_name[name]}

    async def gather(self, name: str | None, ask: Callable[[Backend], Awaitable[Result]]) -> Gathered[Result]:
        """Ask the selected sources at once. Raises only when none of them answered."""
        results, failed = await settled({source: ask(backend) for source, backend in self.select(name).items()})
        if not results:
            raise min(failed.values(), key=lambda error: isinstance(error, BackendError))  # the caller's own first
        return Gathered(results, [f"Source {source}: {error.message} {error.hint}" for source, error in failed.items()])


def fitted(finding: Finding) -> Finding:
    """A finding must fit any page. What a reader needs least goes first."""
    shorter: tuple[dict[str, object], ...] = (
        {"link": None},
        {"trend": finding.trend[1::2]},
        {"frames": finding.frames[:2]},
        {"query": None},
        {"trend": []},
        {"frames": []},
        {"quote": finding.quote and finding.quote.partition("\n")[0]},
    )
    for update in shorter:
        if len(finding.model_dump_json(exclude_defaults=True)) > _LONGEST_FINDING:
            finding = finding.but(**update)
    return finding


def merge_scans(gathered: Gathered[Answer[Scan]], scope: Scope) -> Answer[Scan]:
    """Each source's scan as one answer, strongest finding first."""
    answers = list(gathered.results.values())
    lists = {name: [item for answer in answers for item in getattr(answer.data, name)] for name in Scan.model_fields}
    lists["findings"].sort(key=lambda finding: finding.rank)
    lists["coverage"] = [covered.but(restricted=scope.restricted) for covered in lists["coverage"]]
    statuses = {answer.status for answer in answers}
    windows = [answer.window for answer in answers if answer.window]
    return Answer(
        summary=" ".join(answer.summary for answer in answers),
        data=Scan(**lists),
        source=gathered.source,
        status="partial" if gathered.failures or len(statuses) > 1 else statuses.pop(),
        window=Window(start=min(w.start for w in windows), end=max(w.end for w in windows)) if windows else None,
        query=answers[0].query,
        link=answers[0].link,
        warnings=[*gathered.failures, *(warning for answer in answers for warning in answer.warnings)],
    )
