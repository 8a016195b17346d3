"""Who hears of an incident. Posting only stores; `run` sends."""

import uuid
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection

from rootcall.host.mcp_client import McpClient
from rootcall.messages import say
from rootcall.policy.redaction import Redactor
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.errors import NotConfiguredError
from rootcall.service.chat.context import ChatContext
from rootcall.service.corrections import as_corrected
from rootcall.service.notify.card import Card, Update, card_of
from rootcall.service.notify.outbox import Lane, Outbox
from rootcall.service.notify.owners import cmdb_owner, owner_of
from rootcall.service.notify.questions import Questions
from rootcall.service.notify.sender import Sender
from rootcall.service.store.database import Database
from rootcall.service.store.deliveries import enqueue, lanes_told
from rootcall.service.store.model import Incident
from rootcall.service.store.reports import outcome_of

TICKETS = ":tickets"  # a lane; no channel's name has a colon


class Notifier:
    def __init__(self, config: Config, database: Database, mcp_client: McpClient) -> None:
        self._settings, self._database, self._mcp_client = config.notify, database, mcp_client
        self._language = config.language
        self._redact = Redactor.of(config).text
        self._outbox = Outbox(database)
        self.silent = config.actions.mode == "shadow" or not (self._settings.channels or self._settings.tickets)
        self.questions = Questions(config, database, self._outbox)

    async def post(self, incident: Incident, update: Update) -> None:
        """Returns once it is stored. The first post about an incident also opens its ticket."""
        if self.silent:
            return
        outcome = as_corrected(await self._database.run(outcome_of, incident), incident)
        settings, report = self._settings, outcome.report if outcome else None
        owner = await owner_of(incident, report, self._mcp_client)
        card = card_of(incident.but(owner=owner), report, self._language, settings.public_url)
        if update.escalate:
            card = card.but(title=say("card.escalation", card.language, title=card.title))
        card = self._redacted(card, update.text, "escalation" if update.escalate else "update")
        route = [*self._route(owner), *(self._escalation if update.escalate else ())]

        def store(connection: Connection) -> None:
            # Whoever heard of it, under an earlier owner or by escalation, also hears how it ends.
            lanes = {*route, *lanes_told(connection, incident.id)}
            _enqueue(connection, lanes, incident.id, f"card:{update.key}", card)
            if settings.tickets:
                _enqueue(connection, [TICKETS], incident.id, "ticket", card.but(kind="ticket"))

        await self._database.run(store)
        self._outbox.wake()

    async def hand_over(self, user: str | None, summary: str) -> str:
        """Passes a conversation on to people. Returns what to tell the user."""
        if self.silent or not self._escalation:
            raise NotConfiguredError("Nobody was told.", "Set notify.escalation, and leave shadow mode.")
        language = self._language
        # As in the audit log, the name is not redacted: it is whom they must talk to.
        title = say("card.handover", language, user=user or say("card.someone", language))
        card = Card(kind="handover", language=language, title=title, text=self._redact(summary))
        await self._tell(self._escalation, f"handover:{uuid.uuid4().hex}", card)
        return say("card.handed_over", language, channels=", ".join(self._escalation))

    async def announce(
        self, key: str, title: str, lines: Sequence[str], service: str | None = None, owner: str | None = None
    ) -> bool:
        """News that is no incident, told once for each key. False when nobody will hear it."""
        if self.silent or not self._settings.channels:
            return False
        owner = owner or (await cmdb_owner(Entity(name=service), self._mcp_client) if service else None)
        card = self._redacted(Card(language=self._language, title=title, owner=owner), "\n".join(lines), "notice")
        await self._tell(self._route(owner), f"notice:{key}", card)
        return True

    async def run(self, chat: ChatContext) -> None:
        """Sends, and answers questions, until cancelled."""
        if self.silent:
            return
        settings = self._settings
        destinations = {**settings.channels, **({TICKETS: settings.tickets} if settings.tickets else {})}
        senders = {name: Sender(item, self._database, settings.default_route) for name, item in destinations.items()}
        lanes = {name: Lane(sender.deliver, sender.seconds) for name, sender in senders.items()}
        try:
            await self._outbox.run(lanes | self.questions.lanes(chat))
        finally:
            for sender in senders.values():
                await sender.client.close()

    @property
    def _escalation(self) -> tuple[str, ...]:
        return self._settings.escalation or self._settings.default_route

    def _route(self, owner: str | None) -> tuple[str, ...]:
        # An owner that is an e-mail address comes back from the CMDB server as its placeholder.
        for name, route in self._settings.routes.items():
            if owner and route and owner.strip().casefold() in (name.casefold(), self._redact(name)):
                return route
        return self._settings.default_route

    async def _tell(self, lanes: Iterable[str], subject: str, card: Card) -> None:
        await self._database.run(_enqueue, lanes, subject, key="card:", card=card)
        self._outbox.wake()

    def _redacted(self, card: Card, text: str, kind: str) -> Card:
        facts = [(label, value if value == card.incident else self._redact(value)) for label, value in card.facts]
        owner = card.owner and self._redact(card.owner)
        return card.but(kind=kind, title=self._redact(card.title), text=self._redact(text), facts=facts, owner=owner)


def _enqueue(connection: Connection, lanes: Iterable[str], incident: str, key: str, card: Card) -> None:
    for lane in sorted(lanes):  # in one order, so that two workers never wait for each other
        enqueue(connection, lane, incident, key, card.model_dump_json())
