"""A cluster's side: answering a front, as the user who asked it. It never asks another host, so nothing can loop."""

from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import replace

from pydantic import ValidationError

from rootcall.policy.access import Access, Grant, Identity
from rootcall.policy.scope import Names
from rootcall.schema.config.root import Config
from rootcall.schema.errors import DeniedError, InputError
from rootcall.schema.events import Event
from rootcall.schema.stream import stream
from rootcall.service.api.callers import Visitor
from rootcall.service.api.questions import investigation
from rootcall.service.api.streaming import Events
from rootcall.service.chat.answering import Result, query
from rootcall.service.federation.model import Forwarded


def end_user(front: Visitor, asked: Forwarded, access: Access) -> Visitor:
    """The user under this host's policy, in the front's time zone."""
    runtime, grant = front.runtime, front.grant
    if asked.limited and not runtime.config.policy.callers:
        hint = "Give this cluster policy.callers, with an entry for the front and one for the user."
        raise DeniedError("The front limits this user, and this cluster has no policy that could.", hint)
    if asked.user not in (None, front.name):
        grant = access.grant(Identity(front.name, asked.user))
        access.spend(grant)
        # Servers are told only the user's name, so a limit that only the front has would be lost on the way.
        if not _as_wide(grant, access.grant(Identity(grant.caller.name))):
            hint = "Give the user the same limits, or remove them from the front's entry in this cluster's policy."
            raise DeniedError(f"{front.name} has limits that {asked.user} has not.", hint)
    try:
        config = runtime.config.but(timezone=Config(timezone=asked.timezone).timezone)
    except ValidationError:
        raise InputError("This host does not know the front's time zone.", "Update its tzdata.") from None
    return Visitor(replace(runtime, config=config, chat=replace(runtime.chat, config=config)), grant)


def answer(asked: Forwarded, visitor: Visitor, traceparent: str | None) -> Events:
    """The last event of /ask or /query."""
    question, runtime = asked.question, visitor.runtime

    async def work(emit: Callable[[Event | Result], None]) -> None:
        whole = investigation(question, visitor) if asked.mode == "ask" else query(question, runtime.chat, visitor.user)
        with runtime.mcp_client.telemetry.operation("answer front", "server", traceparent):
            async with aclosing(whole) as events:
                async for event in events:
                    if isinstance(event, Result):
                        emit(event)

    return stream(work)


def _as_wide(joint: Grant, own: Grant) -> bool:
    pairs = zip(_limits(joint), _limits(own), strict=True)
    return all(set(one.allow) >= set(other.allow) and set(one.deny) <= set(other.deny) for one, other in pairs)


def _limits(grant: Grant) -> Iterator[Names]:
    yield from (grant.tools, grant.scope.services, grant.scope.namespaces, grant.scope.indexes)
