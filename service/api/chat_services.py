"""Where Slack and DingTalk send questions. Their signature stands in for a credential."""

import hmac
import html
import logging
import re
import time
from collections.abc import Callable, Mapping
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field, SecretStr, ValidationError

from rootcall.policy.authentication import UnauthenticatedError
from rootcall.schema.base import Model, Parsed
from rootcall.schema.config.notify import DingTalkChannel, SlackChannel
from rootcall.schema.errors import InputError
from rootcall.service.api.callers import Running
from rootcall.service.notify.channels import dingtalk, slack
from rootcall.service.notify.questions import Question
from rootcall.service.store.deliveries import first_value, incident_of_thread, latest_incident

logger = logging.getLogger(__name__)
router = APIRouter(tags=["notifications"])

OPEN_PATHS = ("/notify/slack", "/notify/dingtalk")
# Slack's advice. DingTalk allows an hour, but its signature leaves the body out, so it gets no longer.
FRESH_SECONDS = 300

Id = Annotated[str, Field(max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class _SlackEvent(Model):
    type: str = ""
    channel: Id | dict[str, object] = ""  # an object in events about channels
    user: Id | dict[str, object] = ""
    bot_id: str | None = None
    text: str = ""
    ts: Id = ""
    thread_ts: Id = ""


class _SlackCall(Model):
    type: str
    challenge: str = ""
    event: _SlackEvent = Field(default_factory=_SlackEvent)


class _DingTalkText(Model):
    content: str = ""


class _DingTalkCall(Model):
    """`sessionWebhook` is never read: it is an address from an unsigned body."""

    id: Id = Field(alias="msgId")
    conversation: Id = Field(alias="conversationId")
    sender: Id = Field("", alias="senderStaffId")  # missing for someone from another organisation
    text: _DingTalkText = Field(default_factory=_DingTalkText)


@router.post("/notify/slack")
async def slack_event(request: Request, runtime: Running) -> dict[str, str]:
    """Slack's Events API. A mention of the app in an incident's thread is answered there."""
    body = await request.body()
    stamp = request.headers.get("x-slack-request-timestamp", "")
    channels = runtime.config.notify.channels
    secrets = {name: channel.signing_secret for name, channel in channels.items() if isinstance(channel, SlackChannel)}
    given = request.headers.get("x-slack-signature", "")
    names = _signed_for(secrets, given, lambda secret: slack.signature(secret, stamp, body), stamp, per_second=1)
    call = _read(_SlackCall, body)
    if call.type == "url_verification":
        return {"challenge": call.challenge}
    event = call.event
    if event.type != "app_mention" or event.bot_id or not event.user or runtime.notifier.silent:
        return {}
    thread = f"{event.channel}:{event.thread_ts}"
    for name in names:
        if incident := await runtime.database.run(incident_of_thread, name, thread):
            asked = {"id": f"{event.channel}:{event.ts}", "sender": str(event.user), "text": _typed(event.text)}
            question = Question.model_validate(asked | {"channel": name, "incident": incident, "thread": thread})
            await runtime.notifier.questions.accept(question)
    return {}


@router.post("/notify/dingtalk")
async def dingtalk_message(request: Request, runtime: Running) -> dict[str, str]:
    """A message to a DingTalk app's robot, about the incident that it names or else the group's latest."""
    stamp, configured = request.headers.get("timestamp", ""), runtime.config.notify.channels
    channels = {name: channel for name, channel in configured.items() if isinstance(channel, DingTalkChannel)}
    secrets, given = {name: channel.app_secret for name, channel in channels.items()}, request.headers.get("sign", "")
    names = _signed_for(secrets, given, lambda secret: dingtalk.signature(secret, stamp), stamp, per_second=1000)
    call = _read(_DingTalkCall, await request.body())
    # The signature would fit any body, so it is good for one.
    if await runtime.database.run(first_value, f"dingtalk:{names[0]}:{stamp}", call.id) != call.id:
        raise UnauthenticatedError("That signature came with another message.", "Ask again.")
    name = next((name for name in names if channels[name].conversation == call.conversation), None)
    if name is None:
        logger.warning("No DingTalk channel has `conversation: %s`, so its question is dropped.", call.conversation)
    elif not runtime.notifier.silent:
        named = re.search(r"inc-[0-9]{8}-[0-9a-f]{1,32}", call.text.content)
        if incident := named[0] if named else await runtime.database.run(latest_incident, name):
            text = call.text.content.replace(incident, " ").strip()
            question = Question(id=call.id, channel=name, incident=incident, sender=call.sender, text=text)
            await runtime.notifier.questions.accept(question)
    return {}


def _signed_for(
    secrets: Mapping[str, SecretStr | None], given: str, sign: Callable[[str], str], stamp: str, per_second: int
) -> list[str]:
    """The channels whose secret made this signature, just now."""
    if not re.fullmatch(r"[0-9]{1,15}", stamp) or abs(time.time() - int(stamp) / per_second) > FRESH_SECONDS:
        raise UnauthenticatedError("The timestamp is missing or more than five minutes off.", "Check the clock.")
    names = [
        name
        for name, secret in secrets.items()
        if secret and hmac.compare_digest(sign(secret.get_secret_value()).encode(), given.encode())
    ]
    if not names:
        raise UnauthenticatedError("The signature does not match.", "Check the channel's signing_secret or app_secret.")
    return names


def _read(kind: type[Parsed], body: bytes) -> Parsed:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "The body"
        raise InputError(f"{place}: {problem['msg']}.", "Send the service's own JSON, unchanged.") from None


def _typed(text: str) -> str:
    """As the person typed it: Slack wraps mentions and addresses in angle brackets."""
    text = re.sub(r"<[@!][^<>]*>", " ", text)
    return html.unescape(re.sub(r"<(?:[^<>|]*\|)?([^<>|]*)>", r"\1", text)).strip()
