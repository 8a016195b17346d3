"""Silencing one firing alert, for one service, through Alertmanager's v2 API."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import quote

from rootcall.schema.config.actions import AlertmanagerSource
from rootcall.schema.config.declarations import Silence
from rootcall.schema.config.probes import Parameter
from rootcall.schema.entity import Entity
from rootcall.schema.errors import BadReplyError, InputError, NotFoundError
from rootcall.schema.times import parse_duration
from rootcall.servers.actions.drivers.base import Announce, Draft, Driver, Fate, Order
from rootcall.servers.actions.record import Record
from rootcall.servers.kit.http import HttpBackend

_USUAL = timedelta(hours=1)


class SilenceDriver(Driver):
    description = "Silence a firing alert for one service, for a while. It fixes nothing."

    def __init__(
        self, sources: Mapping[str, AlertmanagerSource], http: Mapping[str, HttpBackend], own: Silence
    ) -> None:
        self._sources, self._http, self._longest = sources, http, own.max_duration
        self.parameters = {
            "alert": Parameter(description="Its name, unless only one fires for the service"),
            "duration": Parameter(description=f"Such as 30m; at most {own.max_duration}"),
        }

    async def draft(self, order: Order) -> Draft:
        name, source = order.source(self._sources)
        alert, asked = order.values.get("alert"), order.values.get("duration")
        duration = parse_duration(str(asked)) if asked else min(_USUAL, self._longest)
        if not timedelta(seconds=1) <= duration <= self._longest:
            raise InputError(f"A silence may last from a second to {self._longest}.", "Give another duration.")
        if not (alert or order.service):
            raise InputError("A silence needs an alert or a service.", "Give the parameter alert.")
        groups: dict[str, tuple[Entity, dict[str, str], list[Any]]] = {}
        for item in await self._list(name, "alerts", alert):
            target, matchers = _subject(item["labels"], source)
            meant = (
                (not order.service or (target.kind, target.name) == ("service", order.service))
                and (not order.namespace or target.namespace in (None, order.namespace))
                and (order.cluster in (None, name) or target.cluster in (None, order.cluster))
                and (not order.environment or target.environment in (None, order.environment))
                and order.permits(target)
            )
            if meant:
                groups.setdefault(json.dumps(matchers), (target, matchers, []))[2].append(item)
        if not groups:
            raise NotFoundError("No such alert is firing.", "Only a firing alert can be silenced; check its name.")
        if len(groups) > 1:
            options = "; ".join(f"{entry['alertname']} on {on}" for on, entry, _ in list(groups.values())[:8])
            raise InputError(f"That could be: {options}.", "Give the alert, the service, and its namespace or cluster.")
        ((target, matchers, alerts),) = groups.values()
        loud = sum(not alert["status"]["silencedBy"] for alert in alerts)
        shown = ", ".join(_selector(label, value) for label, value in matchers.items() if value)
        draft = Draft(target, name, [f"Silence {{{shown}}} for {duration}."], undo="End the silence.")
        draft.parameters = {"alert": matchers["alertname"], "duration": f"{duration.total_seconds():.0f}s"}
        draft.work = {"matchers": dict(matchers), "seconds": duration.total_seconds()}
        draft.check("It is not silenced yet", loud > 0, f"It would silence {loud} firing alert(s).")
        return draft

    async def perform(self, record: Record, announce: Announce) -> None:
        plan, work, http = record.plan, record.work, self._http[record.plan.source]
        if record.undoing:
            for silence in filter(_active, await self._own(record)):
                path = f"/api/v2/silence/{quote(silence['id'], safe='')}"
                await announce(record.mark)
                await http.request("DELETE", path, cache=False, retry=False)
            return
        now = datetime.now(UTC)
        body = {
            "matchers": [{"name": name, "value": value, "isRegex": False} for name, value in work["matchers"].items()],
            "startsAt": now.isoformat(),
            "endsAt": (now + timedelta(seconds=work["seconds"])).isoformat(),
            "createdBy": f"{plan.approver or plan.requester} through Rootcall",
            "comment": f"Rootcall plan {plan.id}. {plan.reason or ''}".strip(),
        }
        await announce(record.mark)
        await http.request("POST", "/api/v2/silences", json=body, cache=False, retry=False)

    async def fate(self, record: Record) -> Fate:
        own = await self._own(record)
        return "applied" if (not any(map(_active, own)) if record.undoing else own) else "absent"

    async def _own(self, record: Record) -> list[Any]:
        silences = await self._list(record.plan.source, "silences", record.plan.parameters["alert"])
        return [silence for silence in silences if silence["comment"].startswith(f"Rootcall plan {record.plan.id}.")]

    async def _list(self, source: str, what: str, alert: object) -> list[Any]:
        selector = {} if alert is None else {"filter": _selector("alertname", alert)}
        found = (await self._http[source].request("GET", f"/api/v2/{what}", selector, cache=False)).json()
        if not isinstance(found, list):
            raise BadReplyError("The reply is not Alertmanager's.", "Check the source's url.")
        return found


def _selector(label: str, value: object) -> str:
    return f"{label}={json.dumps(value, ensure_ascii=False)}"


def _active(silence: Any) -> bool:
    return bool(silence["status"]["state"] != "expired")


def _subject(labels: Mapping[str, str], source: AlertmanagerSource) -> tuple[Entity, dict[str, str]]:
    """An empty matcher requires the label to be absent, so the silence covers no other service or place."""
    alert, namespace = labels.get("alertname", ""), labels.get(source.namespace_label, "")
    matchers = {"alertname": alert, source.namespace_label: namespace}
    matchers |= {label: labels.get(label, "") for label in ("cluster", "environment", "env")}
    service = ""
    for label in source.service_labels:
        service = matchers[label] = labels.get(label, "")
        if service:
            break
    target = Entity(
        name=service or alert,
        kind="service" if service else "other",
        namespace=namespace or None,
        cluster=matchers["cluster"] or source.cluster,
        environment=matchers["environment"] or matchers["env"] or source.environment,
    )
    return target, matchers
