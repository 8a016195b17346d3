"""One investigation's record: every step that it took, and the evidence that came back."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Self, TypeVar

from pydantic import JsonValue

from rootcall.messages import say
from rootcall.schema.base import Parsed, read_as
from rootcall.schema.budget import Budget
from rootcall.schema.config.root import Config
from rootcall.schema.envelope import JsonObject, Problem, RawEnvelope, failure
from rootcall.schema.errors import TooLargeError
from rootcall.schema.events import Event, ToolResult, ToolStart
from rootcall.schema.finding import Language
from rootcall.schema.report import StepRecord
from rootcall.schema.window import Window

if TYPE_CHECKING:  # `rootcall verify` reads evidence, and should not wait for MCP to load
    from rootcall.host.mcp_client import McpClient

Item = TypeVar("Item", covariant=True)

# At the smallest page size this is still 2 MB, more than any ranked and bounded result.
MAX_PAGES = 500


@dataclass(frozen=True)
class Step:
    agent: str
    server: str
    tool: str
    arguments: JsonObject
    reason: str
    all_pages: bool = True

    @property
    def key(self) -> str:
        return json.dumps([self.server, self.tool, self.arguments], sort_keys=True)


def times_of(window: Window | None) -> JsonObject:
    """A window as tool arguments."""
    return {"start": window.start.isoformat(), "end": window.end.isoformat()} if window else {}


@dataclass(frozen=True)
class Cited(Generic[Item]):
    """An item of a result, with where it stands in the evidence."""

    item: Item
    server: str
    evidence: str
    pointer: str
    tool: str = ""


@dataclass(frozen=True)
class Result:
    step: Step
    pages: list[RawEnvelope]

    @property
    def first(self) -> RawEnvelope:
        return self.pages[0]

    @property
    def error(self) -> Problem | None:
        """Of any page."""
        return next((page.error for page in self.pages if page.error), None)

    @property
    def ids(self) -> list[str]:
        return [page.evidence.id for page in self.pages if page.evidence]

    def raw(self, name: str) -> Iterator[Cited[JsonValue]]:
        """The items of the list `data.<name>`, over all pages."""
        for page in self.pages:
            items = (page.data or {}).get(name)
            if page.evidence and isinstance(items, list):
                for index, item in enumerate(items):
                    yield Cited(item, self.step.server, page.evidence.id, f"/data/{name}/{index}", self.step.tool)

    def items(self, name: str, model: type[Parsed]) -> Iterator[Cited[Parsed]]:
        for cited in self.raw(name):
            if (item := read_as(model, cited.item)) is not None:
                yield Cited(item, cited.server, cited.evidence, cited.pointer, cited.tool)

    def parsed(self, name: str, model: type[Parsed]) -> list[Parsed]:
        return [cited.item for cited in self.items(name, model)]

    def values(self, name: str, key: str) -> list[str]:
        """The text under `key` in each item of a list, without repeats."""
        found = (cited.item.get(key) for cited in self.raw(name) if isinstance(cited.item, dict))
        return list(dict.fromkeys(value for value in found if isinstance(value, str)))


@dataclass
class EvidenceCollector:
    mcp_client: "McpClient"
    budget: Budget
    emit: Callable[[Event], None]
    user: str | None = None
    language: Language = "en"  # of the steps' reasons, the notes, and the servers' findings
    notes: list[str] = field(default_factory=list)
    _results: dict[str, Result | None] = field(default_factory=dict)  # in the order asked; None while running

    @classmethod
    def of(
        cls,
        mcp_client: "McpClient",
        config: Config,
        user: str | None = None,
        emit: Callable[[Event], None] = lambda _: None,
    ) -> Self:
        """With the budget of one investigation."""
        budget = Budget(config.investigation.max_tool_calls, config.investigation.max_time.total_seconds())
        return cls(mcp_client, budget, emit, user, config.language)

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def note(self, key: str, /, **values: object) -> None:
        self.notes.append(self.say(f"note.{key}", **values))

    @property
    def results(self) -> list[Result]:
        return [result for result in self._results.values() if result]

    @property
    def evidence(self) -> dict[str, RawEnvelope]:
        return {page.evidence.id: page for result in self.results for page in result.pages if page.evidence}

    @property
    def steps(self) -> list[StepRecord]:
        return [StepRecord(**vars(done.step), status=done.first.status, evidence=done.ids) for done in self.results]

    def has_taken(self, step: Step) -> bool:
        return step.key in self._results

    async def take(self, step: Step) -> Result:
        """Run a step within the budget. A step that was already taken is answered from the record."""
        if known := self._results.get(step.key):
            return known
        self._results[step.key] = None
        self.emit(ToolStart(node=step.agent, tool=step.tool, arguments=step.arguments, reason=step.reason))
        return self.keep(step, await self._pages(step))

    def keep(self, step: Step, pages: list[RawEnvelope]) -> Result:
        result = self._results[step.key] = Result(step, pages)
        status, summary = result.first.status, result.first.summary
        self.emit(ToolResult(node=step.agent, tool=step.tool, status=status, summary=summary, evidence=result.ids))
        return result

    async def _pages(self, step: Step) -> list[RawEnvelope]:
        if self.budget.spent:
            hint = "Raise investigation.max_tool_calls or investigation.max_time."
            return [failure(step.tool, TooLargeError("The investigation's budget ran out before this step.", hint))]
        self.budget.calls += 1
        pages: list[RawEnvelope] = []
        arguments = step.arguments
        while len(pages) < MAX_PAGES:
            pages.append(await self._page(step, arguments))
            cursor = pages[-1].limits.cursor
            if not (cursor and step.all_pages):
                break
            arguments = step.arguments | {"cursor": cursor}
        return pages

    async def _page(self, step: Step, arguments: JsonObject) -> RawEnvelope:
        seconds = self.budget.seconds_left
        return await self.mcp_client.call(step.server, step.tool, arguments, self.user, seconds, self.language)
