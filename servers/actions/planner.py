"""An order becomes a plan: its exact steps, its prechecks, a dry run, and who must approve. Nothing is changed."""

from datetime import UTC, datetime

from rootcall.policy.call import Call
from rootcall.policy.shorten import shorten_text
from rootcall.schema.action import Plan, Precheck
from rootcall.schema.errors import RootcallError
from rootcall.servers.actions.catalogue import Catalogue
from rootcall.servers.actions.conditions import bounds_of, first_obstacle, preconditions
from rootcall.servers.actions.drivers.base import Order
from rootcall.servers.actions.ledger import Ledger
from rootcall.servers.actions.record import Record, digest_of
from rootcall.servers.kit.parameters import plain, text_of

# With a dozen prechecks, a plan still fits one page of a result.
_DETAIL_CHARS = 400


def quotable(text: str, call: Call) -> str:
    """A back end's words, fit to be stored."""
    return shorten_text(" ".join(call.redact(text).split()), _DETAIL_CHARS)


async def make_plan(
    catalogue: Catalogue, ledger: Ledger, call: Call, plan_id: str, name: str, order: Order, reason: str | None
) -> Record:
    settings, action = catalogue.settings, catalogue.settings.declared[name]
    draft = await catalogue.drivers[name].draft(order)
    target = draft.target
    catalogue.allow(call.scope, name, target)
    entry = catalogue.entry_on(name, target)
    now = datetime.now(UTC)
    recent = await ledger.run(lambda plans: plans.acted_on(target, settings.cooldown))
    cautions = [*draft.cautions, *(_caution(record.plan) for record in recent[:1])]
    values = draft.parameters or order.values
    plan = Plan(
        id=plan_id,
        digest="",
        action=name,
        target=target,
        source=draft.source,
        parameters={key: text_of(value) for key, value in values.items()},
        reason=reason,
        steps=draft.steps,
        undo=draft.undo,
        cautions=cautions,
        batches=draft.batches,
        batch_size=draft.batch_size,
        stop_condition=action.stop_when and f"{action.stop_when.name} ({bounds_of(action.stop_when)})",
        requester=call.caller.name,
        created_at=now,
        expires_at=now + settings.plan_ttl,
        **entry.model_dump(include={"risk", "touches", "impact_probes", "approvers"}),
    )
    named = {"service": plan.service or "", "namespace": target.namespace or ""}
    record = Record(
        plan=plan,
        declaration=catalogue.declaration(plan) or "",
        values={key: plain(value) for key, value in values.items()} | named,
        work=draft.work,
    )
    checks = [*draft.prechecks, *await preconditions(catalogue, record)]
    if all(check.result == "holds" for check in checks):
        checks += await _dry_run(catalogue, record)
    checks = [check.but(detail=quotable(check.detail, call)) for check in checks]
    obstacle = first_obstacle(checks)
    record = record.advanced(
        prechecks=checks,
        automatic=entry.automatic and not cautions and not obstacle,
        state="blocked" if obstacle else "planned",
        outcome=obstacle,
    )
    sealed = record.advanced(digest=digest_of(record.model_dump_json()))
    return await ledger.run(lambda plans: plans.add(sealed))


async def _dry_run(catalogue: Catalogue, record: Record) -> list[Precheck]:
    try:
        said = await catalogue.drivers[record.plan.action].dry_run(record)
    except RootcallError as error:
        return [Precheck(name="Dry run", result="fails", detail=f"{error.message} {error.hint}")]
    return [Precheck(name="Dry run", result="holds", detail=said)] if said else []


def _caution(earlier: Plan) -> str:
    return f"It had a {earlier.action} at {earlier.started_at:%H:%M} UTC ({earlier.id}, {earlier.state})."
