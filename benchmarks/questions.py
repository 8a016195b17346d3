"""Plain questions about the lab's recordings, with each answer beside the true one, for a reader to judge.

    python benchmarks/questions.py benchmarks/questions/held_out.yaml

Each question begins a conversation. The count at the end is by regular expression, and only a rough guide.
"""

import argparse
import asyncio
import re
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path
from textwrap import indent

import yaml

from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.schema.config.root import Config
from rootcall.schema.events import AiMessage
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.conversation import Conversation
from rootcall.service.store.database import Database

FIRST_LINES = 4


async def answers(recording, questions):
    config = Config(recording=recording)
    with tempfile.TemporaryDirectory() as state, closing(Database.open(Path(state))) as database:
        async with open_mcp_client(config) as mcp_client:
            context = ChatContext(mcp_client, config, partial(build_request, config))
            said = []
            for number, (question, *_) in enumerate(questions):
                events = Conversation(context, database, None, str(number)).send(question)
                said.append([event.text async for event in events if isinstance(event, AiMessage)][-1])
            return said


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--lab", type=Path, default=Path("build/lab"), help="the unpacked stacks")
    options = parser.parse_args()
    matches = []
    for name, questions in yaml.safe_load(options.questions.read_text(encoding="utf-8")).items():
        if not (options.lab / name).is_dir():
            sys.exit(f"{options.lab / name} is missing. Run: python -m lab unpack {name.partition('/')[0]}")
        given = asyncio.run(answers(options.lab / name, questions))
        for (question, truth, pattern), answer in zip(questions, given, strict=True):
            matches.append(bool(re.search(pattern, "\n".join(answer.splitlines()[:FIRST_LINES]), re.IGNORECASE)))
            print(f"{len(matches)}. [{name}] {question}\nTrue: {truth}\n{indent(answer, '    ')}\n")
    print(f"{sum(matches)} of {len(matches)} match their pattern.")


if __name__ == "__main__":
    main()
