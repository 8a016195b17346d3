"""The incident service on a recording, with the webhook `redeploy` as its one action, and what people do with it."""

from contextlib import asynccontextmanager
from datetime import timedelta

from support.gauges import START
from support.hosts import CALLERS, eventually, hosted, signed

ALERT = {"name": "HighErrorRate", "service": "storefront", "severity": "warning"}
OVER = ALERT | {"status": "resolved"}
BROKE_AT = START + timedelta(minutes=2)
DEPLOY = {"service": "catalog", "version": "2.0", "at": BROKE_AT.isoformat()}


def settings_for(recording, world, mode="confirmed", actions=None, incidents=None, webhook=None, **settings):
    redeploy = {"description": "Deploy the last good version.", "source": "ci", "service": "catalog", "risk": "low"}
    redeploy |= {"request": {"path": "/redeploy"}, "undo": {"path": "/undo"}, "approvers": ["sre"]}
    redeploy |= webhook or {}
    sources = {"ci": {"type": "http", "url": world.url, "environment": "prod"}}
    channels = {
        name: {"type": "webhook", "url": f"{world.url}/{name}", "per_minute": 60_000} for name in ("ops", "lead")
    }
    return {
        "recording": recording,
        "policy": {"callers": CALLERS},
        "actions": {"mode": mode, "sources": sources, "webhooks": {"redeploy": redeploy}} | (actions or {}),
        "incidents": {"remedies": {"bad_deploy": "redeploy"}} | (incidents or {}),
        "notify": {"channels": channels, "default": ["ops"], "escalation": ["lead"]},
    } | settings


@asynccontextmanager
async def service(tmp_path, *arguments, **settings):
    async with hosted(tmp_path / "state", **settings_for(*arguments, **settings)) as host:
        host.client.headers.update(signed("ana"))
        yield host


async def fire(host, *states, alert=ALERT, change=DEPLOY):
    if change:
        (await host.client.post("/changes", json=change)).raise_for_status()
    (id,) = (await host.client.post("/alerts", json=alert)).raise_for_status().json()["incidents"]
    return await host.until(*states, id=id)


async def diagnosed_after(host, incident, alert):
    """The incident, once this alert has had it diagnosed again and it is back in its state."""
    (await host.client.post("/alerts", json=alert)).raise_for_status()
    return await host.until(incident.state, id=incident.id, where=lambda now: now.report_id != incident.report_id)


async def answer(host, incident, who="ana", **given):
    decision = {"digest": incident.plan.digest, "approve": True} | given
    return await host.client.post(f"/incidents/{incident.id}/approval", json=decision, headers=signed(who))


async def moves(host, incident):
    return {each.state: each.text for each in await host.timeline(incident.id) if each.kind == "state"}


async def cards(world, count, path="/ops"):
    async def arrived():
        return len(world.cards(path)) >= count

    await eventually(arrived, f"{count} cards")
    return world.cards(path)


async def say(host, *messages, who="ana"):
    for message in messages:
        reply = await host.client.post("/chat", json={"conversation": "one", "message": message}, headers=signed(who))
    return reply.raise_for_status().text
