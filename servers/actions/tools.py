"""The actions server's tools."""

import re
import secrets
from collections.abc import Callable
from functools import partial
from typing import Annotated

from pydantic import Field

from rootcall.policy.action_rules import within
from rootcall.policy.call import Call
from rootcall.policy.tool import Answer
from rootcall.schema.action import BUSY, ActionList, Plan, PlanResult
from rootcall.schema.config.root import Config
from rootcall.schema.errors import InputError, NotFoundError, RootcallError
from rootcall.servers.actions.catalogue import Catalogue
from rootcall.servers.actions.drivers.base import Order
from rootcall.servers.actions.executor import Executor, look_up
from rootcall.servers.actions.ledger import Ledger
from rootcall.servers.actions.planner import make_plan
from rootcall.servers.actions.record import digest_of
from rootcall.servers.kit.parameters import values_of

# A target's names go into the queries of conditions, where a quote or a brace would change the meaning.
_NAME = re.compile(r"\w[\w.:-]{0,252}")


class Actions:
    def __init__(self, config: Config) -> None:
        self._settings = config.actions
        self.catalogue, self.ledger = Catalogue(config), Ledger(config.actions)
        self._executor = Executor(config, self.catalogue, self.ledger)

    async def list_actions(
        self, call: Call, service: str | None = None, namespace: str | None = None
    ) -> Answer[ActionList]:
        """List the changes that may be planned, with their parameters, risk and approvers. Suggest no other."""
        entries = self.catalogue.entries(call.scope, _name("service", service), _name("namespace", namespace))
        data = ActionList(mode=self._settings.mode, actions=entries)
        if not entries:
            return Answer("No action is open to you here.", data, "actions", "empty", warnings=["Ask the owner."])
        return Answer(f"{len(entries)} action(s), in {data.mode} mode.", data, "actions")

    async def plan_action(
        self,
        call: Call,
        action: str,
        service: str | None = None,
        namespace: str | None = None,
        cluster: str | None = None,
        environment: str | None = None,
        parameters: Annotated[str | None, Field(description='A JSON object, as text: {"replicas": 4}')] = None,
        reason: Annotated[str | None, Field(max_length=1000)] = None,
        key: Annotated[str | None, Field(description="The same key and order give the same plan")] = None,
    ) -> Answer[PlanResult]:
        """Plan an action from list_actions: its exact steps, prechecks and a dry run. Changes nothing."""
        name, service, namespace = action.strip(), _name("service", service), _name("namespace", namespace)
        if name not in self.catalogue.drivers:
            names = ", ".join(entry.name for entry in self.catalogue.entries(call.scope, service, namespace))
            raise NotFoundError(f"No action is called {name}.", f"Those open to you: {names or 'none'}.")
        self.catalogue.refuse_forbidden(name, service, namespace)
        entry = self.catalogue.entry(name, service, namespace)
        values = values_of(entry.parameters, parameters, call, entry.parameters.keys() - entry.required)
        where = (service, namespace, cluster, environment)
        order = Order(call.scope, partial(self.catalogue.permits, call.scope, name), *where, values)
        asked = [call.caller.name, key or secrets.token_hex(), name, *where, parameters]
        plan_id = f"p{digest_of(asked)[:20]}"
        record = await self.ledger.run(lambda plans: plans.find(plan_id))
        record = record or await make_plan(self.catalogue, self.ledger, call, plan_id, name, order, reason)
        self.catalogue.allow(call.scope, name, record.plan.target)
        return self._answer(record.current)

    async def get_action(self, call: Call, plan: str) -> Answer[PlanResult]:
        """Get a plan and its state, by its id."""
        return self._answer((await self.ledger.run(lambda plans: look_up(plans, call, plan))).current)

    async def execute_action(
        self,
        call: Call,
        plan: str,
        approval: Annotated[str | None, Field(description="From a person, through the incident service")] = None,
    ) -> Answer[PlanResult]:
        """Carry out a plan that is approved or `automatic`. It never acts twice: call again while it is running."""
        return self._answer(await self._executor.execute(call, plan, approval))

    async def revert_action(self, call: Call, plan: str) -> Answer[PlanResult]:
        """Apply the `undo` of an executed plan that you asked for or approved. Call again while it is reverting."""
        return self._answer(await self._executor.revert(call, plan))

    async def executable(self, call: Call) -> bool:
        return await self._any(call, lambda plan: plan.state in ("planned", "running"))

    async def revertible(self, call: Call) -> bool:
        return await self._any(
            call, lambda plan: plan.state == "reverting" or not self._executor.why_not_revert(call, plan)
        )

    async def _any(self, call: Call, wanted: Callable[[Plan], bool]) -> bool:
        try:
            records = await self.ledger.run(lambda plans: plans.changed_within(self._settings.plan_ttl))
        except RootcallError:  # the other servers' tools are in the same list
            return False
        return any(within(call.scope, record.plan.target) and wanted(record.current) for record in records)

    def _answer(self, plan: Plan) -> Answer[PlanResult]:
        said = plan.outcome or ""
        if plan.state == "planned":
            said = "It may run unapproved." if plan.automatic else "It needs a person's approval."
            said = said if self._settings.executes else f"In {self._settings.mode} mode Rootcall will not execute it."
        elif plan.state == "done":
            said = "It was applied; check that the symptom ends."
        elif plan.batches > 1 and plan.started_at:
            said = f"{plan.batches_done} of {plan.batches} batches done. {said}"
        tool = "revert_action" if plan.state == "reverting" else "execute_action"
        warnings = [f"Call {tool} again to wait, or to resume it."] if plan.state in BUSY else []
        summary = f"{plan.action} {plan.target}: {plan.state}. {said}".strip()
        return Answer(summary, PlanResult(plan=plan), plan.source, warnings=warnings)

    async def close(self) -> None:
        await self._executor.close()
        await self.catalogue.close()
        self.ledger.close()


def _name(what: str, given: str | None) -> str | None:
    if given is not None and not _NAME.fullmatch(given.strip()):
        raise InputError(f"The {what} is not a plain name.", "Use letters, digits, dots and dashes.")
    return given and given.strip()
