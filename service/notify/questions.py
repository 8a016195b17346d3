"""Questions from a chat service: stored before they are acknowledged, then answered where they were asked."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial

from sqlalchemy import Connection

from rootcall.messages import say
from rootcall.policy.access import Access, Grant, Identity
from rootcall.policy.redaction import Redactor
from rootcall.schema.base import Model
from rootcall.schema.config.notify import Listening
from rootcall.schema.config.root import Config
from rootcall.schema.errors import NotFoundError, RateLimitedError, RootcallError, reason_of
from rootcall.schema.events import AiMessage
from rootcall.schema.finding import Language
from rootcall.schema.report import Outcome
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.conversation import Conversation
from rootcall.service.corrections import as_corrected
from rootcall.service.notify.card import Card
from rootcall.service.notify.outbox import Lane, Outbox
from rootcall.service.store.conversations import load_conversation
from rootcall.service.store.database import Database
from rootcall.service.store.deliveries import Delivery, backlog, enqueue, has_key, lanes_told, settle
from rootcall.service.store.incidents import find_incident
from rootcall.service.store.model import Incident
from rootcall.service.store.reports import outcome_of
from rootcall.service.visibility import may_see, outcome_for

QUESTION_FORMAT = 1
# A channel's questions are answered one at a time, so more than this would wait for many minutes.
MAX_WAITING = 20
# Beyond an investigation's own limit: reading the message, perhaps with a model, and storing the result.
_EXTRA_SECONDS = 60
# More than a conversation accepts, so that it is the one to refuse.
_KEPT_CHARS = 20_000


class Question(Model):
    format: int = QUESTION_FORMAT
    id: str  # the service's own, the same when it sends the question again
    channel: str
    incident: str
    sender: str
    text: str
    thread: str | None = None


class Questions:
    def __init__(self, config: Config, database: Database, outbox: Outbox) -> None:
        self._config, self._database, self._outbox = config, database, outbox
        self._access, self._redactor = Access.of(config), Redactor.of(config)
        self._channels = {name: item for name, item in config.notify.channels.items() if isinstance(item, Listening)}
        self._seconds = config.investigation.max_time.total_seconds() + _EXTRA_SECONDS

    async def accept(self, question: Question) -> None:
        """One that was accepted before is dropped."""
        lane, key = f":questions:{question.channel}", f"question:{question.id}"
        stored = question.but(text=self._redactor.masked(question.text[:_KEPT_CHARS]))

        def store(connection: Connection) -> None:
            if has_key(connection, lane, key):
                return
            if backlog(connection, lane) >= MAX_WAITING:
                raise RateLimitedError(f"{MAX_WAITING} questions are waiting in this channel.", "Ask again later.")
            enqueue(connection, lane, question.incident, key, stored.model_dump_json())

        await self._database.run(store)
        self._outbox.wake()

    def lanes(self, chat: ChatContext) -> dict[str, Lane]:
        return {f":questions:{name}": Lane(partial(self._handle, chat), self._seconds) for name in self._channels}

    async def _handle(self, chat: ChatContext, delivery: Delivery) -> None:
        question = Question.model_validate_json(delivery.message)
        language = await self._database.run(self._language, question.incident)
        text = say("card.interrupted", language)
        try:
            if not delivery.interrupted:  # or else it may have asked for an action already
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._seconds):
                        text = await self._answer(chat, question, language)
        except RootcallError as error:
            text = self._redactor.text(reason_of(error))
        title = say("card.about", language, incident=question.incident)
        card = Card(kind="answer", language=language, title=title, text=text, thread=question.thread)

        def store(connection: Connection) -> None:
            enqueue(connection, question.channel, question.incident, f"answer:{question.id}", card.model_dump_json())
            settle(connection, delivery, "sent", rest=0)

        await self._database.run(store)

    async def _answer(self, chat: ChatContext, question: Question, language: Language) -> str:
        settings = self._channels[question.channel]
        user = settings.users.get(question.sender) or settings.user
        if user is None:
            return say("card.stranger", language, sender=question.sender)
        grant = self._access.grant(Identity(user=user))
        self._access.spend(grant)
        incident, outcome = await self._database.run(self._readable, grant, question)
        if question.sender not in settings.users:
            # Under a shared name, someone could ask for an action here and then approve it under their own.
            chat = replace(chat, request_action=None)
        name = f"{question.channel[:100]}:{incident.id}:{outcome and outcome.report.id}"
        conversation = Conversation(chat, self._database, user, name)
        if outcome and not await self._database.run(load_conversation, name, user):
            await conversation.start_from(outcome)
        async with aclosing(conversation.send(question.text)) as events:
            said = [self._redactor.text(event.text) async for event in events if isinstance(event, AiMessage)]
        return said[-1] if outcome else f"{say('card.no_report', language)}\n{said[-1]}"

    def _readable(self, connection: Connection, grant: Grant, question: Question) -> tuple[Incident, Outcome | None]:
        """What the API would show this user, and only of an incident that this channel was told of."""
        incident = find_incident(connection, question.incident)
        if not (incident and may_see(grant, incident) and question.channel in lanes_told(connection, incident.id)):
            raise NotFoundError("There is no such incident in this channel and your scope.", "Try the web page.")
        return incident, as_corrected(outcome_for(connection, self._config, grant, incident), incident)

    def _language(self, connection: Connection, incident_id: str) -> Language:
        incident = find_incident(connection, incident_id)
        outcome = outcome_of(connection, incident) if incident else None
        return outcome.report.language if outcome else self._config.language
