"""`rootcall ask`."""

import asyncio
import sys
from functools import partial

from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.cli.main import EXIT_BAD_INPUT, complain
from rootcall.cli.options import ConfigOption, FromOption, JsonOption, ModelOption, resolve_config
from rootcall.schema.config.root import Config
from rootcall.service.chat.answering import answer_live, knowledge_text
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.documents.answer import KnowledgeAnswer, answer
from rootcall.service.chat.documents.writer import writer_for


def run(
    question: str,
    /,
    *,
    recording: FromOption = None,
    config: ConfigOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Answer a question from runbooks and past incidents, with checked citations.

    Parameters
    ----------
    question
        In English or Chinese. An alert name or an error code will do.
    """
    answered = asyncio.run(_ask(question, resolve_config(config, recording, model)))
    if json:
        print(answered.model_dump_json(indent=2))
    elif not answered.error:
        print(knowledge_text(answered))
    if answered.error:
        complain(answered.error.message, answered.error.hint)
        sys.exit(EXIT_BAD_INPUT)


async def _ask(question: str, config: Config) -> KnowledgeAnswer:
    async with open_mcp_client(config) as mcp_client:
        live = await answer_live(question, ChatContext(mcp_client, config, partial(build_request, config)))
        return live or await answer(question, mcp_client, config, write=writer_for(config))
