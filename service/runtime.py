"""The incident service's parts, started and stopped together."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from pathlib import Path

from rootcall.host.mcp_client import McpClient
from rootcall.host.request import Request
from rootcall.schema.config.root import Config
from rootcall.service.alerts.intake import Intake
from rootcall.service.background import cancel
from rootcall.service.chat.actions import check_remedies
from rootcall.service.chat.context import ChatContext
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.lifecycle import Lifecycle
from rootcall.service.notify.notifier import Notifier
from rootcall.service.releases.risks import RiskSchedule
from rootcall.service.releases.watcher import Watcher
from rootcall.service.store.database import Database
from rootcall.service.workers import Worker


@dataclass(frozen=True)
class Runtime:
    config: Config
    mcp_client: McpClient
    database: Database
    chat: ChatContext
    intake: Intake
    lifecycle: Lifecycle
    notifier: Notifier


@asynccontextmanager
async def running(
    config: Config, mcp_client: McpClient, state: Path, defaults: Callable[[], Request]
) -> AsyncIterator[Runtime]:
    """One at a time in a process. `defaults` gives a recording's own time and window."""
    check_remedies(config)
    url = config.incidents.database
    async with AsyncExitStack() as stack:
        database = stack.enter_context(closing(Database.open(state, url.get_secret_value() if url else None)))
        await stack.enter_async_context(mcp_client)
        worker = Worker(config.incidents, state, database)
        intake = Intake(database, mcp_client, config, lambda _: worker.wake(), defaults)
        stack.push_async_callback(intake.close)
        notifier = Notifier(config, database, mcp_client)
        chat = ChatContext(mcp_client, config, intake.defaults, hand_over=notifier.hand_over)
        lifecycle = Lifecycle(IncidentContext(chat, database, intake, worker.name), notifier, worker.wake)
        chat = replace(chat, request_action=lifecycle.request_action)
        jobs = [lifecycle.job, Watcher(chat, database, intake, notifier).job]
        await stack.enter_async_context(worker.running(jobs))
        risks = RiskSchedule(chat, database, notifier, worker.name)
        loops = [worker.sweep(jobs), lifecycle.run(), notifier.run(chat), risks.run()]
        stack.push_async_callback(cancel, *map(asyncio.create_task, loops))
        yield Runtime(config, mcp_client, database, chat, intake, lifecycle, notifier)
