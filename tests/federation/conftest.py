"""A real cluster in this process, scripted ones beside it, and fronts for them."""

import json
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import httpx
import pytest
from anyio.from_thread import start_blocking_portal

from rootcall.schema.config.root import Config
from rootcall.service.app import build_app
from rootcall.service.store.database import Database
from support.hosts import hosted, on_loopback, settings_of
from support.incidents import simulated
from support.scripted import Response, scripted

CALLERS = {
    "local": {},
    "front": {"acts_for": ["ana", "stock", "ghost", "hasty"]},
    "narrow-front": {"acts_for": ["*"], "services": {"allow": ["inventory"]}},
    "ana": {},
    "ben": {},
    "stock": {"services": {"allow": ["inventory"]}},
    "hasty": {"calls_per_minute": 1},
}


def token(who):
    return f"the-token-of-{who}-0123456789"


def with_tokens(callers):
    return {"callers": {name: entry | {"token": token(name)} for name, entry in callers.items()}}


@dataclass
class Shop:
    url: str
    runtime: object
    onward: object  # a cluster that it fronts
    result: dict  # its answer to "What is wrong?"

    def cluster(self, caller="front"):
        return {"url": self.url, "token": token(caller), "timeout": "60s"}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    settings = {"recording": simulated(folder / "recording"), "policy": with_tokens(CALLERS)}
    with (
        scripted(lambda _: {}) as onward,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(
            hosted(folder / "state", **settings, federation={"clusters": {"onward": {"url": onward.url}}})
        ) as host,
        portal.wrap_async_context_manager(on_loopback(host.app)) as url,
    ):
        asked = {"params": {"q": "What is wrong?", "format": "sse"}, "auth": Bearer("ana"), "timeout": 120}
        yield Shop(url, host.runtime, onward, events_of(httpx.get(f"{url}/ask", **asked))[-1])


class Bearer(httpx.Auth):
    def __init__(self, who):
        self.who = who

    def auth_flow(self, request):
        if self.who:
            request.headers["Authorization"] = f"Bearer {token(self.who)}"
        yield request


def events_of(response):
    assert response.status_code == 200, response.text
    return [json.loads(line[6:]) for line in response.text.split("\n") if line.startswith("data: ")]


@dataclass
class Coordinator:
    app: object
    client: httpx.AsyncClient

    async def get(self, path, who=None, **query):
        return await self.client.get(path, params=query, auth=Bearer(who))

    async def events(self, path, q, who=None):
        return events_of(await self.get(f"/federation/{path}", who, q=q, format="sse"))

    async def ask(self, path, q, who=None):
        """The result, with its clusters by name."""
        result = (await self.events(path, q, who))[-1]
        assert result["type"] == "result", result
        return result | {"clusters": {each["cluster"]: each for each in result["clusters"]}}


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def front_of(shop, stack, tmp_path):
    """It borrows the shop's machinery, since a process has room for one, and has its own config and database."""
    database = stack.enter_context(closing(Database.open(tmp_path, None)))

    def build(clusters, callers=None, limits=None, **settings):
        settings |= {"federation": {"clusters": clusters, **(limits or {})}, "policy": with_tokens(callers or {})}
        app = build_app(replace(shop.runtime, config=Config.model_validate(settings_of(**settings)), database=database))
        return Coordinator(app, httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1"))

    return build


@pytest.fixture
def fleet(stack):
    """`fleet(answer, names)`: clusters on one scripted server. `answer(name, asked)` gives an event or a Response."""

    def start(answer, names, **settings):
        def respond(request):
            name = request.path.split("/")[1]
            start.asked.append((name, request.json()))
            said = answer(name, request.json())
            if isinstance(said, Response):
                return said
            body = f": ping\n\nevent: {said['type']}\ndata: {json.dumps(said)}\n\n".encode()
            return Response(body, headers={"content-type": "text/event-stream"})

        server = stack.enter_context(scripted(respond))
        server.socket.listen(512)
        return {name: {"url": f"{server.url}/{name}", "timeout": "60s", **settings} for name in names}

    start.asked = []
    return start
