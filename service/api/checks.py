"""`rootcall check` over HTTP, for a pipeline, an Argo Rollouts analysis or a Flagger webhook."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from rootcall.policy.authentication import Authenticator
from rootcall.releases.check import check
from rootcall.schema.base import Model
from rootcall.schema.errors import InputError, TooLargeError
from rootcall.schema.release import CheckResult
from rootcall.schema.times import parse_duration, parse_time
from rootcall.schema.window import Window
from rootcall.service.api.callers import Visiting, Visitor, visitor_named
from rootcall.service.api.forms import Body, Input
from rootcall.service.api.streaming import running_for
from rootcall.service.background import unless
from rootcall.service.store.reports import save_report

router = APIRouter(tags=["releases"])

PERMISSION = "check_releases"
# Flagger can set no header, so its token is in the body.
OPEN_PATHS = ("/check/flagger", "/check/flagger/rollback")
# The request stays open for as long, and holds one of the caller's places.
MAX_WAIT = timedelta(minutes=15)
# Not 429 or 5xx, which say that Rootcall could not answer, and which clients send again.
_NOT_MET, _TOO_EARLY = 412, 425

Name = Annotated[str, Field(min_length=1, max_length=300)]


class Asked(Body):
    """A misspelt `service` is refused, since every other service's releases would be judged in its place."""

    service: Name | None = Field(None, description="By default every release in the window.")
    namespace: Name | None = None
    since: Name | None = Field(None, description="Where the window starts, such as now-30m.")
    wait: Name | None = Field(None, description="How long to keep looking, such as 5m.")


class FlaggerMetadata(Asked):
    token: str | None = None  # a caller's


class FlaggerCall(Input):
    name: Name = Field(description="The canary's, which is the service unless metadata names one.")
    namespace: Name
    metadata: FlaggerMetadata = Field(
        default_factory=FlaggerMetadata, description="A caller's `token`, and what GET /check takes."
    )


class Gate(Model):
    """Short, since Flagger copies it into a Kubernetes event."""

    verdict: str
    summary: str


@router.get("/check")
async def check_releases(request: Request, visitor: Visiting, asked: Annotated[Asked, Query()]) -> CheckResult:
    """Judge releases and list risks. It is 200 whatever the `verdict`. A failure's report is kept under /reports."""
    return await _checked(request, visitor, asked)


@router.post("/check/flagger")
async def flagger_promotion(call: FlaggerCall, request: Request, response: Response) -> Gate:
    """For Flagger's `confirm-promotion` webhook: 200 on `pass`, 412 on `fail`, 425 on `unknown`."""
    return await _gate(call, request, response, opens_on="pass")


@router.post("/check/flagger/rollback")
async def flagger_rollback(call: FlaggerCall, request: Request, response: Response) -> Gate:
    """For Flagger's `rollback` webhook, where a 200 rolls back: 200 on `fail`, 412 on `pass`, 425 on `unknown`."""
    return await _gate(call, request, response, opens_on="fail")


async def _gate(call: FlaggerCall, request: Request, response: Response, opens_on: str) -> Gate:
    authenticator: Authenticator = request.app.state.authenticator
    given = call.metadata
    credential = f"Bearer {given.token}" if given.token else request.headers.get("authorization")
    visitor = visitor_named(request, await authenticator.caller(credential))
    asked = given.but(service=given.service or call.name, namespace=given.namespace or call.namespace)
    result = await _checked(request, visitor, asked)
    if result.verdict != opens_on:
        response.status_code = _TOO_EARLY if result.verdict == "unknown" else _NOT_MET
    return Gate(verdict=result.verdict, summary=result.summary)


async def _checked(request: Request, visitor: Visitor, asked: Asked) -> CheckResult:
    visitor.require(PERMISSION)
    visitor.grant.scope.require(asked.service, asked.namespace)
    runtime, defaults = visitor.runtime, visitor.runtime.chat.defaults()
    wait = parse_duration(asked.wait) if asked.wait else None
    if wait and wait > MAX_WAIT:
        raise TooLargeError(f"wait is over {MAX_WAIT.seconds // 60} minutes.", "Shorten it, or run `rootcall check`.")
    window = defaults.window
    if asked.since:
        window = Window(start=parse_time(asked.since, defaults.now, runtime.config.zone), end=defaults.now)
        if window.start >= window.end:
            raise InputError("since is not in the past.", "Write it like now-30m.")
    about = replace(defaults, window=window, namespace=asked.namespace, user=visitor.user)
    with running_for(request, visitor):
        # A controller that timed out asks again, and the checks that it left behind would pile up.
        checking = check(about, runtime.mcp_client, runtime.config, asked.service, wait)
        if (checkup := await unless(_disconnected(request), checking)) is None:
            raise InputError("The client left before the verdict.", "Give it a timeout that is longer than wait.")
    for outcome in checkup.outcomes.values():
        await runtime.database.run(save_report, outcome, visitor.user)
    return checkup.result


async def _disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
