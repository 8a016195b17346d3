"""Putting questions to the chat."""

import re
from contextlib import closing
from functools import partial

from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.schema.config.root import Config
from rootcall.schema.events import AiMessage
from rootcall.service.chat.answering import answer_live
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.conversation import Conversation
from rootcall.service.store.database import Database
from support import small


async def answers(case, questions, **settings):
    config = Config.model_validate({"recording": case, **settings})
    async with open_mcp_client(config) as mcp_client:
        context = ChatContext(mcp_client, config, partial(build_request, config))
        return [await answer_live(question, context) for question in questions]


async def wrongly_answered(case, questions, state):
    """Asked in one conversation. The true fact must stand in the first lines of the answer."""
    config, wrong = Config(recording=case), {}
    with closing(Database.open(state)) as database:
        async with open_mcp_client(config) as mcp_client:
            chat = Conversation(ChatContext(mcp_client, config, partial(build_request, config)), database, None, "one")
            for question, _, pattern in questions:
                said = [event.text async for event in chat.send(question) if isinstance(event, AiMessage)]
                if not re.search(pattern, start := "\n".join(said[-1].splitlines()[:4])):
                    wrong[question] = start
    return wrong


async def wrongly_begun(folder, files, asked):
    """About a recording of these files. Each question's answer must begin with its pattern."""
    questions = [(question, None, rf"\A(?:{pattern})") for question, pattern in asked.items()]
    return await wrongly_answered(small.recording(folder / "case", files), questions, folder)
