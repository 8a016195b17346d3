"""Answers that need no memory. A conversation, `rootcall ask` and the quick query share them."""

from collections.abc import AsyncGenerator, Callable
from textwrap import indent
from typing import Literal

from rootcall.messages import say
from rootcall.messages.text import one_line, printable
from rootcall.schema.errors import InputError
from rootcall.schema.events import AiMessage, Event, NodeLifecycle
from rootcall.schema.report import Report
from rootcall.schema.stream import stream
from rootcall.service.chat.actions import missing_from, request_of
from rootcall.service.chat.context import ChatContext, Emit
from rootcall.service.chat.documents.answer import KnowledgeAnswer, answer
from rootcall.service.chat.documents.writer import writer_for
from rootcall.service.chat.lookups.answer import unused
from rootcall.service.chat.lookups.lookup import Lookup, look_up
from rootcall.service.chat.reading import LOOKUPS, Reading
from rootcall.service.chat.understanding import understand


class Result(Lookup):
    """The last event of an answer over HTTP."""

    type: Literal["result"] = "result"
    report: Report | None = None  # when it took an investigation


def question_back(reading: Reading) -> str | None:
    """What must be asked before the reading can be answered."""
    if reading.namesakes and reading.intent in (*LOOKUPS, "investigate", "action"):
        choices = ", ".join(f"({number}) {namesake}" for number, namesake in enumerate(reading.namesakes, start=1))
        return say("ask.which", reading.language, choices=choices)
    missing = missing_from(reading) if reading.intent == "action" else None
    if reading.intent == "metric" and not (reading.measures or reading.promql or unused(reading)):
        missing = "ask.measure"
    is_narrowed = reading.subject or reading.text or reading.level or reading.namespace or unused(reading, "logs")
    if reading.intent == "logs" and not is_narrowed:
        missing = "ask.service"
    return missing and say(f"chat.{missing}", reading.language)


async def answer_at_once(
    reading: Reading, context: ChatContext, user: str | None, emit: Emit = lambda _: None
) -> Lookup:
    """A lookup's answer. An order is only told where it can be approved."""
    if question := question_back(reading):
        return Lookup(text=question, failed=True)
    if reading.intent == "action":
        return Lookup(text=say("chat.action.approval", reading.language, request=request_of(reading, user, None, None)))
    if reading.intent not in LOOKUPS:
        return Lookup(text=say("chat.not_a_lookup", reading.language), failed=True)
    collector = context.collector(user, emit)
    collector.language = reading.language
    return await look_up(reading, context, collector)


def query(question: str, context: ChatContext, user: str | None = None) -> AsyncGenerator[Event | Result, None]:
    """The quick lookup alone: tool events, one AiMessage, the Result. Raises InputError for an unreadable question."""

    async def work(emit: Callable[[Event | Result], None]) -> None:
        emit(NodeLifecycle(node="planner", phase="start"))
        reading = (await understand(question, context, user)).settled()
        emit(NodeLifecycle(node="planner", phase="end", detail=reading.intent))
        found = await answer_at_once(reading, context, user, emit)
        emit(AiMessage(node="reporter", text=found.text))
        emit(Result(**dict(found)))

    return stream(work)


async def answer_live(question: str, context: ChatContext, user: str | None = None) -> KnowledgeAnswer | None:
    """For a question about live state, or an order. None leaves it to the documents."""
    try:
        reading = (await understand(question, context, user)).settled()
    except InputError:
        return None
    if reading.intent not in LOOKUPS and not (reading.intent == "action" and reading.action):
        return None
    found = await answer_at_once(reading, context, user)
    if found.failed and reading.intent not in ("action", "about"):
        return None
    if documented := await from_documents(reading, found, context, user):
        return documented
    return KnowledgeAnswer(
        question=reading.message,
        language=reading.language,
        answered=reading.intent in LOOKUPS and not found.failed,
        text=found.text,
        evidence=found.evidence,
    )


async def from_documents(
    reading: Reading, found: Lookup, context: ChatContext, user: str | None
) -> KnowledgeAnswer | None:
    """An open question that the telemetry does not answer in full may have its answer in a runbook."""
    if reading.intent != "about" or not (found.failed or found.approximate):
        return None
    answered = await answer(reading.message, context.mcp_client, context.config, user, writer_for(context.config))
    return answered if answered.answered else None


def knowledge_text(answered: KnowledgeAnswer) -> str:
    """Not wrapped, so that a command in a passage can be copied whole."""
    blocks = [one_line(answered.text) if answered.citations else printable(answered.text)]
    for other in answered.citations:
        place = " > ".join(filter(None, [other.title, other.heading]))
        source = one_line(f"[{other.number}] {place} ({other.path}){f', stale: {other.stale}' if other.stale else ''}")
        blocks.append(f"{source}\n{indent(printable(other.text), '    ')}")
    return "\n\n".join(filter(None, [*blocks, "\n".join(map(one_line, answered.notes))]))
