"""Triage of one error code, pushed to the service's owner unless it is archived."""

import asyncio

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from rootcall.messages import say
from rootcall.schema.envelope import RawEnvelope
from rootcall.schema.errors import RateLimitedError
from rootcall.schema.triage import Triage
from rootcall.service.api.callers import Visiting
from rootcall.service.api.forms import Body
from rootcall.service.runtime import Runtime
from rootcall.triage.alerts import typed_alert
from rootcall.triage.run import triage
from rootcall.triage.writeup import facts_of

router = APIRouter(tags=["codes"])

# A script that posts a day's codes all at once would otherwise pass that load on to the back ends.
MAX_RUNNING = 4
_running = asyncio.Semaphore(MAX_RUNNING)


class Asked(Body):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    service: str
    code: str
    date: str | None = Field(None, description="The day of the alert, year first. By default today.")
    priority: str | None = Field(None, description="P0 to P5. P0 and P1 are never archived.")


class Answered(Triage):
    pushed: bool
    evidence: dict[str, RawEnvelope] = Field(description="What the claims cite, by id.")


@router.post("/codes")
async def triage_code(asked: Asked, visitor: Visiting) -> Answered:
    """Find an error code's meaning, its line of source and the action to take."""
    runtime = visitor.runtime
    date = asked.date or runtime.chat.defaults().now.isoformat()
    alert = typed_alert(asked.service, asked.code, date, asked.priority, runtime.config.zone)
    visitor.grant.scope.require(service=alert.service)
    if _running.locked():
        raise RateLimitedError(f"{MAX_RUNNING} codes are already being triaged.", "Send the next when one is answered.")
    async with _running:
        triaged = await triage(alert, runtime.mcp_client, runtime.config, visitor.user)
    result = triaged.triage
    pushed = result.delivery != "archived" and await _push(result, runtime)
    cited = {claim.evidence: triaged.evidence[claim.evidence] for claim in result.claims}
    return Answered(**dict(result), pushed=pushed, evidence=cited)


async def _push(result: Triage, runtime: Runtime) -> bool:
    """Asking again pushes again only if the answer has changed."""
    language = runtime.config.language
    title = say(f"triage.push.{result.delivery}", language, **dict(result))
    lines = [f"{name}: {text}" for name, text in facts_of(result, language)]
    key = f"code:{result.service}:{result.code}:{result.date}:{result.action}:{result.delivery}"
    return await runtime.notifier.announce(key, title, lines, result.service, result.owner)
