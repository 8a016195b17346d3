"""One user's conversation: a message in, a stream of events out."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, replace
from functools import partial

from rootcall.host.loop import investigate
from rootcall.messages import say
from rootcall.messages.text import printable
from rootcall.policy.redaction import Redactor
from rootcall.report.stored import observed_in
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError, RootcallError
from rootcall.schema.events import AiMessage, Event, Finished
from rootcall.schema.report import Outcome
from rootcall.schema.stream import stream
from rootcall.service.chat.actions import advice_of, culprit_of, request_of
from rootcall.service.chat.answering import answer_at_once, from_documents, knowledge_text, question_back
from rootcall.service.chat.context import ChatContext, Emit
from rootcall.service.chat.documents.answer import answer
from rootcall.service.chat.documents.writer import writer_for
from rootcall.service.chat.followups import follow_up
from rootcall.service.chat.lookups.answer import unused
from rootcall.service.chat.memory import Memory, completed, recalled
from rootcall.service.chat.reading import LOOKUPS, Reading
from rootcall.service.chat.router import Held
from rootcall.service.chat.understanding import intent_by_model, understand
from rootcall.service.chat.vocabulary import words
from rootcall.service.store.conversations import load_conversation, save_conversation
from rootcall.service.store.database import Database
from rootcall.service.store.reports import load_report, save_report

MAX_ID_CHARS = 200
# One miss may be a typing slip and two bad luck; after three, the user needs a person.
MISSES_BEFORE_HANDOVER = 3


@dataclass(frozen=True)
class _Said:
    text: str
    memory: Memory
    missed: bool = False
    outcome: Outcome | None = None  # of an investigation in this turn


@dataclass(frozen=True)
class Conversation:
    """Holds no state itself, so one can be made for each request."""

    context: ChatContext
    database: Database
    user: str | None
    id: str

    def __post_init__(self) -> None:
        if not (0 < len(self.id) <= MAX_ID_CHARS and self.id.isprintable()):
            raise InputError("That is not a conversation id.", f"Use 1 to {MAX_ID_CHARS} printable characters.")

    async def start_from(self, outcome: Outcome) -> None:
        """Make this the report that follow-ups are about. The caller has checked that the user may read it."""
        async with self.context.turn_of(self.user, self.id):
            if (memory := await self._recall()).report != outcome.report.id:
                report = outcome.report
                asked = Reading(message=report.question, intent="investigate", language=report.language)
                await self._keep(_after(outcome, asked, memory, self.context.config), outcome)

    def send(self, message: str) -> AsyncGenerator[Event, None]:
        """Ends with one AiMessage, then Finished if it investigated. Raises InputError for an unreadable message."""

        async def work(emit: Emit) -> None:
            async with self.context.turn_of(self.user, self.id):
                said = await self._turn(message, emit)
            emit(AiMessage(node="reporter" if said.outcome else "chat", text=printable(said.text)))
            if said.outcome:
                emit(Finished(outcome=said.outcome))

        return stream(work)

    async def _turn(self, message: str, emit: Emit) -> _Said:
        memory, outcome = await self._recall(), None
        if memory.report:
            outcome = await self.database.run(partial(load_report, report_id=memory.report, owner=self.user))
        present: dict[Held, object] = {"report": outcome, "question": memory.question}
        held = [name for name, value in present.items() if value]
        known = observed_in(outcome).resolver.entities if outcome else []
        read = partial(understand, message, self.context, self.user, held, known, memory.language)
        heard = await read(intent=None)
        if heard.intent in ("unclear", "again", "knowledge") and memory.pending and memory.pending.action:
            # "5", "for 2h" or an alert's name mean something only as the rest of an order.
            brief = heard.intent != "knowledge" or len(heard.message.split()) == 1
            heard = (await read(intent="action")).but(intent="unclear") if brief else heard
        reading, trouble = completed(heard, memory), None
        if reading.intent == "unclear" and self.context.config.model:
            intent, trouble = await intent_by_model(reading, self.context)
            reading = completed(await read(intent=intent), memory)

        reading = reading.settled()
        # "Do it" holds only while the talk stays on what was proposed.
        proposal = memory.proposal if reading.intent == "follow_up" or reading.topic == "thanks" else None
        memory = memory.but(language=reading.language, pending=None, proposal=proposal)
        said = await self._answer(reading, memory, outcome, emit)
        text = said.text + ("\n" + say("chat.model_failed", reading.language, problem=trouble) if trouble else "")
        memory = said.memory.with_turn(heard.message, text).but(misses=memory.misses + 1 if said.missed else 0)
        if memory.misses >= MISSES_BEFORE_HANDOVER:
            text += "\n\n" + await self._hand_over(memory, said.outcome or outcome)
            memory = memory.but(misses=0)
        await self._keep(memory, said.outcome)
        return replace(said, text=text)

    async def _answer(self, reading: Reading, memory: Memory, outcome: Outcome | None, emit: Emit) -> _Said:
        if question := question_back(reading):
            return _Said(question, memory.but(pending=reading), missed=True)
        if reading.intent in LOOKUPS:
            found = await answer_at_once(reading, self.context, self.user, emit)
            if documented := await from_documents(reading, found, self.context, self.user):
                return _Said(knowledge_text(documented), memory)
            asked = reading.but(window=reading.window or found.window)
            return _Said(found.text, memory.but(question=asked, subject=reading.subject), found.failed)
        if reading.intent == "investigate":
            return await self._look_or_investigate(reading, memory, emit)
        if reading.intent == "follow_up":
            if reading.action:  # "should I restart it?" puts something else on the table than the report did
                memory = memory.but(proposal=None)
            lines = follow_up(reading, outcome) if outcome else [say("chat.follow.no_report", reading.language)]
            return _Said("\n".join(lines), memory)
        if reading.intent == "knowledge":
            config = self.context.config
            answered = await answer(reading.message, self.context.mcp_client, config, self.user, writer_for(config))
            # "What error code is it getting?" may have its answer in the telemetry.
            if not (answered.answered or words("asks_how").search(reading.rest)):
                found = await answer_at_once(reading.but(intent="about"), self.context, self.user, emit)
                if not (found.failed or found.approximate):
                    return _Said(found.text, memory)
            proposal = reading if reading.action else None
            return _Said(knowledge_text(answered), memory.but(proposal=proposal), not answered.answered)
        if reading.intent == "action":
            return _Said(await self._request(reading, memory), memory)
        if reading.intent == "handover":
            return _Said(await self._hand_over(memory, outcome), memory)
        reply = (reading.topic or "help") if reading.intent == "help" else "unclear"
        return _Said(say(f"chat.{reply}", reading.language), memory, missed=reply == "unclear")

    async def _look_or_investigate(self, reading: Reading, memory: Memory, emit: Emit) -> _Said:
        """A lookup may settle "is it rate limited?". Where no cause is found, it may still tell something."""
        asked, found = reading.but(intent="about", topic=None, rest=words("cause").sub(" ", reading.rest)), None
        if reading.topic == "whether":
            found = await answer_at_once(asked, self.context, self.user, emit)
            if not (found.failed or found.approximate):
                return _Said(found.text, memory.but(question=asked.but(window=found.window), subject=reading.subject))
        said = await self._investigate(reading, memory, emit)
        is_explained = said.outcome and said.outcome.report.verdict == "cause_found"
        if not (found or is_explained) and unused(asked, "health"):
            found = await answer_at_once(asked, self.context, self.user, emit)
        if not found or found.failed or (found.approximate and not reading.topic):
            return said
        texts = [said.text, found.text] if is_explained else [found.text, said.text]
        return replace(said, text="\n\n".join(texts))

    async def _investigate(self, reading: Reading, memory: Memory, emit: Emit) -> _Said:
        defaults = self.context.defaults()
        request = replace(
            defaults,
            question=reading.message,
            window=reading.window or defaults.window,
            focus=tuple(reading.services),
            namespace=reading.namespace,
            user=self.user,
            language=reading.language,
        )
        async for event in investigate(request, self.context.mcp_client, self.context.config):
            if not isinstance(event, Finished):
                emit(event)
        assert isinstance(event, Finished)
        outcome = event.outcome
        impact = follow_up(reading.but(topic="impact"), outcome) if words("ask_impact").search(reading.message) else []
        text = "\n".join([*impact, *follow_up(reading.but(topic="summary"), outcome)])
        memory = _after(outcome, reading, memory, self.context.config)
        return _Said(text, memory, outcome.report.verdict == "inconclusive", outcome)

    async def _request(self, reading: Reading, memory: Memory) -> str:
        request = request_of(reading, self.user, self.id, memory.report)
        if self.context.request_action is None:
            return say("chat.action.approval", reading.language, request=request)
        try:
            return await self.context.request_action(request)
        except RootcallError as error:
            return f"{error.message} {error.hint}"

    async def _hand_over(self, memory: Memory, outcome: Outcome | None) -> str:
        lines = [f"- {asked} → {answered}" for asked, answered in memory.turns]
        for topic in ("summary", "confidence", "owner"):
            asked = Reading(message="", intent="follow_up", language=memory.language).but(topic=topic)
            lines += follow_up(asked, outcome) if outcome else []
        summary = "\n".join(line for line in lines if line != say("chat.follow.nothing", memory.language))
        head = say("chat.handover", memory.language)
        try:
            head = await self.context.hand_over(self.user, summary) if self.context.hand_over else head
        except RootcallError as error:
            head = f"{error.message} {head}"
        return f"{head}\n{summary}"

    async def _recall(self) -> Memory:
        return recalled(await self.database.run(partial(load_conversation, conversation_id=self.id, owner=self.user)))

    async def _keep(self, memory: Memory, outcome: Outcome | None) -> None:
        if outcome:
            await self.database.run(partial(save_report, outcome=outcome, owner=self.user))
        redact = Redactor.of(self.context.config).text  # a callback's answer has not been through the pipeline
        stored = memory.but(turns=[(asked, redact(answered)) for asked, answered in memory.turns]).model_dump_json()
        await self.database.run(partial(save_conversation, conversation_id=self.id, owner=self.user, memory=stored))


def _after(outcome: Outcome, asked: Reading, memory: Memory, config: Config) -> Memory:
    report = outcome.report
    return memory.but(
        language=report.language,
        question=asked.but(window=report.window),
        subject=culprit_of(report) or asked.subject,
        report=report.id,
        proposal=advice_of(report, config),
        pending=None,
    )
