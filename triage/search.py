"""How a triage calls tools: it keeps their evidence, waits out rate limits, and makes few calls for code."""

import asyncio
from dataclasses import dataclass, field
from datetime import timedelta

from pydantic import JsonValue

from rootcall.host.evidence import EvidenceCollector, Result, Step, times_of
from rootcall.schema.envelope import JsonObject, RawEnvelope
from rootcall.schema.errors import NotFoundError, OverloadedError, RateLimitedError
from rootcall.schema.report import BlindSpot
from rootcall.schema.window import Window

# With five calls, call chains are cut short. With thirty, a triage runs out of time.
MAX_CODE_CALLS = 15
_LONGEST_PAUSE_SECONDS = 16
_TRY_LATER = (RateLimitedError.kind, OverloadedError.kind)


def day_arguments(day: Window) -> JsonObject:
    """A tool's window includes its end, and midnight belongs to the next day."""
    return times_of(Window(start=day.start, end=day.end - timedelta(milliseconds=1)))


@dataclass
class Search(EvidenceCollector):
    patience: float = 0  # seconds that may be spent waiting, on top of the budget
    gaps: list[BlindSpot] = field(default_factory=list)

    def phrase(self, key: str, /, **values: object) -> str:
        return self.say(f"triage.{key}", **values)

    async def ask(self, server: str, tool: str, why: str, **arguments: JsonValue) -> Result:
        given: JsonObject = {name: value for name, value in arguments.items() if value is not None}
        step = Step(server, server, tool, given, self.phrase(f"step.{why}"))
        code_calls = sum(result.step.server == "code" for result in self.results)
        if server == "code" and code_calls >= MAX_CODE_CALLS and not self.has_taken(step):
            return Result(step, [])
        return await self.take(step)

    @property
    def blind_spots(self) -> list[BlindSpot]:
        spots = list(self.gaps)
        for result in self.results:
            source, error = result.step.server, result.error
            if error and error.kind != NotFoundError.kind:
                spots.append(BlindSpot.of(source, error))
            elif result.first.status == "partial":
                spots.append(BlindSpot(source=source, reason=next(iter(result.first.warnings), result.first.summary)))
        return list({(spot.source, spot.kind): spot for spot in reversed(spots)}.values())[::-1]

    async def _page(self, step: Step, arguments: JsonObject) -> RawEnvelope:
        page, pause = await super()._page(step, arguments), 1.0
        while page.error and page.error.kind in _TRY_LATER and self.patience >= pause:
            self.patience -= pause
            self.budget.max_seconds += pause
            await asyncio.sleep(pause)
            page, pause = await super()._page(step, arguments), min(2 * pause, _LONGEST_PAUSE_SECONDS)
        return page
