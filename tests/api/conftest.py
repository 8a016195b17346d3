"""The incident service on a loopback port, over a simulated shop whose logs and changes hold markup."""

import asyncio
import sqlite3
import threading
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial

import httpx
import pytest
from anyio.from_thread import start_blocking_portal

from rootcall.service.app import build_app
from support.hosts import hosted, on_loopback
from support.incidents import simulated
from support.processes import wait_until
from support.scripted import scripted

MARKUP = "<img src=x onerror=alert(1)></pre></textarea><script>alert(2)</script>[x](http://x.invalid)"
CALLERS = {
    "local": {"roles": ["sre"]},
    "alice": {"roles": ["sre"]},
    "bob": {},
    "payments": {"services": {"allow": ["payment-*"]}, "roles": ["sre"]},
    "stock": {"services": {"allow": ["inventory"]}, "roles": ["sre"]},
    "no-logs": {"tools": {"deny": ["*_logs"]}},
    "pipeline": {"tools": {"allow": ["post_*"]}},
    "hasty": {"calls_per_minute": 2},
}


@dataclass
class Site:
    url: str
    folder: object
    runtime: object
    receiver: object
    http: httpx.Client
    wait_for: object  # Hosted.until, for this thread
    markup: str = MARKUP
    held: list = field(default_factory=list)  # tool calls that wait inside `holding`

    def token(self, who):
        return f"the-token-of-{who}-0123456789"

    def call(self, method, path, who="alice", headers=None, **options):
        headers = ({"Authorization": f"Bearer {self.token(who)}"} if who else {}) | (headers or {})
        return self.http.request(method, self.url + path, headers=headers, **options)

    def get(self, path, who="alice", **query):
        return self.call("GET", path, who, params=query)

    def post(self, path, who="alice", **body):
        return self.call("POST", path, who, json=body)

    def fire(self):
        """The id of the incident that the shop's alert opens."""
        window = self.runtime.chat.defaults().window
        alert = {"name": "CallbackErrors", "service": "payment-callback", "namespace": "shop", "severity": "critical"}
        started = (window.start + window.length * 0.6).isoformat()
        self.post("/alerts", **alert, summary=f"Errors {MARKUP}", started_at=started).raise_for_status()
        return self.get("/incidents").json()["incidents"][0]["id"]

    def until(self, id, state):
        def reached():
            self.wait_for(state, id=id)
            view = self.get(f"/incidents/{id}").json()
            return view["incident"]["state"] == state and view

        return wait_until(reached, f"{id} to be {state}")

    @contextmanager
    def holding(self, tool):
        """Calls of this tool do not answer until the block ends."""
        mcp_client, released = self.runtime.mcp_client, threading.Event()
        call = mcp_client.call

        async def slow(server, name, *rest):
            if name == tool:
                self.held.append(name)
                try:
                    while not released.is_set():
                        await asyncio.sleep(0.02)
                finally:
                    self.held.pop()
            return await call(server, name, *rest)

        mcp_client.call = slow
        try:
            yield
        finally:
            released.set()
            del mcp_client.call


def _settings(folder, receiver):
    fault = {"target": "payment-callback", "minute": 3, "share": 0.7, "version": "2.14.0"}
    change = {"service": "payment-callback", "minute": 2.8, "kind": "deploy", "summary": f"Deployed {MARKUP}"}
    with closing(sqlite3.connect(folder / "shop.db")) as shop:
        shop.execute("CREATE TABLE stuck AS SELECT 412 AS order_count, 1200 AS low, 9800 AS high, 'EUR' AS unit")
    probe = {"description": "Paid orders that are not confirmed.", "tags": ["money"], "sql": "SELECT * FROM stuck"}
    revert = {
        "description": "Put the last release back.",
        "source": "deployer",
        "service": "payment-callback",
        "namespace": "shop",
        "approvers": ["sre"],
        "request": {"path": "/revert"},
        "dry_run": {"path": "/check"},
    }
    callers = {name: entry | {"token": Site.token(None, name)} for name, entry in CALLERS.items()}
    return {
        "recording": simulated(folder / "shop", [fault | {"exception": f"BrokenCoupon: {MARKUP}"}], [change]),
        "policy": {"callers": callers},
        "runbooks": {"cases": {"path": folder / "cases"}},
        "probes": {
            "sources": {"db": {"type": "sql", "url": f"sqlite:///{folder}/shop.db", "probes": {"stuck": probe}}}
        },
        "incidents": {"remedies": {"bad_deploy": "revert"}},
        "actions": {
            "mode": "confirmed",
            "sources": {"deployer": {"type": "http", "url": receiver.url}},
            "webhooks": {"revert": revert},
        },
    }


def _proxy(host):
    """Publishes the service at the root, under /known with a prefix, and under /stripped without telling it."""
    known = build_app(host.runtime, prefix="/known")

    async def app(scope, receive, send):
        if scope["path"].startswith("/known"):
            return await known(scope, receive, send)
        return await host.app(scope | {"path": scope["path"].removeprefix("/stripped")}, receive, send)

    return app


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with (
        scripted(lambda _: {"ok": True}) as receiver,
        httpx.Client(timeout=120) as http,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(hosted(folder / "state", **_settings(folder, receiver))) as host,
        portal.wrap_async_context_manager(on_loopback(_proxy(host))) as url,
    ):

        def wait_for(*states, **which):
            return portal.call(partial(host.until, *states, **which))

        yield Site(url, folder, host.runtime, receiver, http, wait_for)
