"""Questions, each answered as a stream: an investigation, a quick lookup, or a turn of a conversation."""

import io
from contextlib import aclosing
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field, StringConstraints
from rich.console import Console
from starlette.responses import Response

from rootcall.host.loop import MAX_QUESTION_CHARS, investigate
from rootcall.messages.text import printable
from rootcall.report.terminal import render_terminal
from rootcall.schema.events import AiMessage, Finished
from rootcall.schema.report import Outcome
from rootcall.schema.timeframe import window_in
from rootcall.service.api.callers import Visiting, Visitor
from rootcall.service.api.forms import Body
from rootcall.service.api.incident_views import read_incident
from rootcall.service.api.reports import report_of
from rootcall.service.api.streaming import STREAMED, Events, Streaming
from rootcall.service.chat.answering import Result, query
from rootcall.service.chat.conversation import MAX_ID_CHARS, Conversation
from rootcall.service.corrections import as_corrected
from rootcall.service.store.reports import save_report

router = APIRouter(tags=["questions"], responses=STREAMED, default_response_class=Response)

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUESTION_CHARS)]
Question = Annotated[Text, Query(description="In English or Chinese. It may name a service and a time.")]

_TEXT_COLUMNS = 100


class Message(Body):
    message: Text
    conversation: str = Field(min_length=1, max_length=MAX_ID_CHARS, description="Any id of your choosing.")
    incident: str | None = Field(None, description="Makes it a follow-up to this incident's report.")
    report: str | None = Field(None, description="Makes it a follow-up to this report of yours.")


@router.get("/ask")
async def ask(q: Question, visitor: Visiting, respond: Streaming) -> Response:
    """Investigate: locate, evidence, cause, conclusion. The report is kept under /reports."""
    return respond(investigation(q, visitor))


@router.get("/query")
async def quick_query(q: Question, visitor: Visiting, respond: Streaming) -> Response:
    """Look up metrics, pods, logs or health, with no diagnosis."""
    return respond(query(q, visitor.runtime.chat, visitor.user))


@router.post("/chat")
async def chat(said: Message, visitor: Visiting, respond: Streaming) -> Response:
    """One turn of a conversation. An order to act opens an incident that waits for approval."""
    runtime = visitor.runtime
    conversation = Conversation(runtime.chat, runtime.database, visitor.user, said.conversation)
    seen = await read_incident(visitor, said.incident) if said.incident else None
    about = as_corrected(seen.outcome, seen.view.incident) if seen else None
    if about := (await report_of(visitor, said.report) if said.report else about):
        await conversation.start_from(about)
    return respond(_turn(conversation, said.message))


async def investigation(question: str, visitor: Visitor) -> Events:
    runtime = visitor.runtime
    defaults = runtime.chat.defaults()
    window = window_in(question, defaults.now, runtime.config.zone) or defaults.window
    request = replace(defaults, question=printable(question), window=window, user=visitor.user)
    async with aclosing(investigate(request, runtime.mcp_client, runtime.config)) as events:
        async for event in events:
            if not isinstance(event, Finished):
                yield event
    assert isinstance(event, Finished)
    outcome = event.outcome
    await runtime.database.run(save_report, outcome, visitor.user)
    yield AiMessage(node="reporter", text=outcome.report.summary)
    page = io.StringIO()
    Console(file=page, width=_TEXT_COLUMNS, color_system=None).print(render_terminal(outcome.report))
    yield _result(page.getvalue(), outcome)


async def _turn(conversation: Conversation, message: str) -> Events:
    text, outcome = "", None
    async with aclosing(conversation.send(message)) as events:
        async for event in events:
            if isinstance(event, Finished):
                outcome = event.outcome
                continue
            text = event.text if isinstance(event, AiMessage) else text
            yield event
    yield _result(text, outcome) if outcome else Result(text=text)


def _result(text: str, outcome: Outcome) -> Result:
    return Result(text=text, window=outcome.report.window, report=outcome.report, evidence=outcome.evidence)
