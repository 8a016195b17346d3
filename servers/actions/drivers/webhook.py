"""An action that an operator declared as HTTP requests, to which callers supply only values."""

import json
from collections.abc import Mapping
from typing import cast

from pydantic import JsonValue

from rootcall.policy.http_client import Reply
from rootcall.schema.config.actions import WebhookSource
from rootcall.schema.config.declarations import Request, Webhook
from rootcall.schema.config.probes import HTTP_PARAMETER
from rootcall.schema.entity import Entity
from rootcall.schema.errors import InputError
from rootcall.servers.actions.drivers.base import Announce, Draft, Driver, Fate, Order, batches_for
from rootcall.servers.actions.record import Record
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.parameters import Value, filled, filled_path, plain

# Enough of a dry run's reply to see what it would do.
_QUOTED_BYTES = 16_000


class WebhookDriver(Driver):
    def __init__(
        self, name: str, webhook: Webhook, source: WebhookSource, http: Mapping[str, HttpBackend], executes: bool
    ) -> None:
        self._name, self._webhook, self._source, self._http, self._executes = name, webhook, source, http, executes
        self.description, self.parameters = webhook.description, webhook.parameters

    async def draft(self, order: Order) -> Draft:
        webhook, batch = self._webhook, self._webhook.batch
        order.source({webhook.source: self._source})
        service = self._settled("service", webhook.service, order.service)
        namespace = self._settled("namespace", webhook.namespace, order.namespace)
        place = {"namespace": namespace, "cluster": self._source.cluster, "environment": self._source.environment}
        draft = Draft(
            Entity(name=service or self._name, kind="service" if service else "other", **place), webhook.source
        )
        values = {name: plain(value) for name, value in order.values.items()}
        values |= {"service": service or "", "namespace": namespace or ""}
        total = cast("int", values[batch.total]) if batch else 1
        if batch:
            if total < 1:
                raise InputError(f"{batch.total} must be at least 1.", "Say how many items to work on.")
            draft.batches, draft.batch_size = batches_for(total, batch.size), batch.size
        draft.steps.append(self._described(webhook.request, self._batched(values, done=0)))
        if batch and draft.batches > 1:
            pause = f"{batch.pause.total_seconds():g} s"
            draft.steps.append(f"That is the first of {draft.batches} batches, {pause} apart, for {total} in all.")
        if webhook.undo:
            draft.undo = self._described(webhook.undo, self._batched(values, draft.batches, undoing=True))
        if not webhook.dry_run and webhook.risk != "low":
            draft.cautions.append("It declares no dry run.")
        return draft

    def _settled(self, name: str, declared: str | None, given: str | None) -> str | None:
        """A name that no request uses is dropped, or a caller could pass any that is in their scope."""
        if declared and given not in (None, declared):
            raise InputError(f"{self._name} is about the {name} {declared}.", f"Leave {name} out.")
        if declared or not any(name in other.used for other in (*self._webhook.requests, *self._webhook.conditions)):
            return declared
        if not given or name not in self._webhook.request.used:
            raise InputError(f"{self._name} needs a {name}.", f"Give {name}, and use it in the webhook's request.")
        return given

    async def dry_run(self, record: Record) -> str | None:
        # Only the receiver knows whether it honours a dry run, so while actions are off it gets none.
        if self._webhook.dry_run is None or not self._executes:
            return None
        reply = await self._send(self._webhook.dry_run, record, f"{record.plan.id}-dry")
        return f"HTTP {reply.status} {reply.body[:_QUOTED_BYTES].decode(errors='replace')}"

    async def perform(self, record: Record, announce: Announce) -> None:
        request = self._webhook.undo if record.undoing else self._webhook.request
        assert request is not None
        await announce(record.mark)
        await self._send(request, record, record.mark)

    async def fate(self, record: Record) -> Fate:
        return "repeatable" if self._webhook.idempotent else "unknown"

    def _batched(self, values: Mapping[str, Value], done: int, undoing: bool = False) -> Mapping[str, Value]:
        """With the size and offset of the batch that follows `done` others. An undo covers all of those at once."""
        if (batch := self._webhook.batch) is None:
            return values
        total = cast("int", values[batch.total])
        covered = min(total, done * batch.size)
        size, offset = (covered, 0) if undoing else (min(batch.size, total - covered), covered)
        return {**values, "batch_size": size, "batch_offset": offset}

    async def _send(self, request: Request, record: Record, key: str) -> Reply:
        values = self._batched(record.values, record.plan.batches_done, record.undoing)
        return await self._http[request.source or self._webhook.source].request(
            request.method,
            filled_path(request.path, values),
            {name: filled(text, values) for name, text in request.query.items()} or None,
            _body(request.body, values),
            cache=False,
            extra_headers={"Idempotency-Key": key},
            retry=False,
        )

    def _described(self, request: Request, values: Mapping[str, Value]) -> str:
        query = "&".join(f"{name}={filled(text, values)}" for name, text in request.query.items())
        body = "" if request.body is None else f" {json.dumps(_body(request.body, values), ensure_ascii=False)}"
        address = filled_path(request.path, values) + (f"?{query}" if query else "")
        return f"{request.method} {address}{body} to {request.source or self._webhook.source}."


def _body(template: JsonValue, values: Mapping[str, Value]) -> JsonValue:
    """Values go into the parsed document, so none can change its shape."""
    if isinstance(template, dict):
        return {key: _body(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_body(item, values) for item in template]
    if not isinstance(template, str):
        return template
    return plain(values[whole[1]]) if (whole := HTTP_PARAMETER.fullmatch(template)) else filled(template, values)
