"""The service's routes with the intake behind them and no lifecycle, so that a test moves incidents itself."""

from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

import httpx

from rootcall.cli.catalog import build_toolsets
from rootcall.cli.investigation import build_request
from rootcall.host.mcp_client import McpClient
from rootcall.schema.config.root import Config
from rootcall.servers.kit.assembly import assemble
from rootcall.service.alerts.intake import Intake
from rootcall.service.app import build_app
from rootcall.service.store import incidents
from rootcall.service.store.alerts import alerts_of
from rootcall.service.store.database import Database
from support.hosts import settings_of

START = "2026-03-01T10:00:00.123456789Z"
NEVER = "0001-01-01T00:00:00Z"


def alert(name="HighErrorRate", start=START, end=None, annotations=None, **labels):
    """As Alertmanager sends it."""
    return {
        "status": "resolved" if end else "firing",
        "labels": {"alertname": name, **labels},
        "annotations": annotations or {},
        "startsAt": start,
        "endsAt": end or NEVER,
        "generatorURL": "http://prometheus:9090/graph?g0.expr=up",
        "fingerprint": "0f1e2d3c4b5a6978",
    }


def at(minute):
    return f"2026-03-01T{10 + minute // 60}:{minute % 60:02}:00Z"


@dataclass
class Door:
    client: httpx.AsyncClient
    database: Database
    intake: Intake
    woken: list

    async def send(self, *alerts, **fields):
        reply = await self.client.post("/alerts/alertmanager", json={"version": "4", "alerts": alerts, **fields})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def do(self, work, *arguments, **keywords):
        with self.database.transaction() as connection:
            return work(connection, *arguments, **keywords)

    @property
    def incidents(self):
        """Oldest first."""
        return self.do(incidents.list_incidents)[::-1]

    @property
    def only(self):
        (incident,) = self.incidents
        return incident

    def alerts(self):
        return self.do(alerts_of, self.only.id, 1000)

    def news(self):
        return [entry.text for entry in self.do(incidents.timeline, self.only.id) if entry.kind != "state"]


@asynccontextmanager
async def door(folder, calls=None, url=None, mcp_client=None, **settings):
    """`calls` is like "a>b b>c". The keywords are rootcall.yaml's top-level keys."""
    if calls:
        (folder / "cmdb").mkdir(exist_ok=True)
        rows = ["caller,callee", *calls.replace(">", ",").split()]
        (folder / "cmdb" / "dependencies.csv").write_text("\n".join(rows))
        settings["recording"] = folder
    config, woken = Config.model_validate(settings_of(**settings)), []
    mcp_client = mcp_client or McpClient({"cmdb": assemble(build_toolsets(["cmdb"], config), config)} if calls else {})
    with closing(Database.open(folder / "state", url)) as database:
        intake = Intake(database, mcp_client, config, woken.append, partial(build_request, config))
        app = build_app(SimpleNamespace(config=config, mcp_client=mcp_client, database=database, intake=intake))
        async with (
            mcp_client,
            httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1") as client,
        ):
            yield Door(client, database, intake, woken)
            await intake.close()
