"""`rootcall doctor`: could each declared action be planned, approved and carried out? It changes nothing."""

from collections.abc import Awaitable

from rootcall.policy.access import ANONYMOUS
from rootcall.policy.approval import NO_APPROVER
from rootcall.policy.approval_keys import SET_UP
from rootcall.policy.scope import Names
from rootcall.schema.config.actions import WORKLOAD_ACTIONS, AlertmanagerSource
from rootcall.schema.config.root import Config
from rootcall.schema.errors import RootcallError, UnauthorisedError
from rootcall.servers.actions.catalogue import Catalogue
from rootcall.servers.actions.drivers.cluster import KINDS, Cluster
from rootcall.servers.actions.ledger import Ledger
from rootcall.servers.kit.toolset import Check


async def examine(config: Config, catalogue: Catalogue, ledger: Ledger) -> list[Check]:
    settings = config.actions
    checks = [await _check("ledger", "database", ledger.run(lambda plans: plans.find("")), "It can be written to.")]
    for name, source in settings.sources.items():
        if isinstance(source, AlertmanagerSource):
            status = catalogue.http[name].request("GET", "/api/v2/status", cache=False)
            checks.append(await _check(name, "url", status, "Alertmanager answers."))
        elif name in catalogue.clusters and settings.declared.keys() & WORKLOAD_ACTIONS:
            rights = _rights(catalogue.clusters[name], config, getattr(source, "namespaces", []))
            checks.append(await _check(name, "credential", rights, "It has the rights that the actions need."))
    return checks + _approvers(config) + _probes(config)


async def _check(source: str, what: str, attempt: Awaitable[object], message: str) -> Check:
    try:
        await attempt
    except RootcallError as error:
        return Check(source, what, "failed", error.message, error.hint)
    return Check(source, what, "ok", message)


async def _rights(cluster: Cluster, config: Config, namespaces: list[str]) -> None:
    needed = [("apps", f"{kind.lower()}s", verb) for kind in KINDS for verb in ("get", "list", "patch")]
    if config.actions.rollback:
        needed += [("apps", "replicasets", "list"), ("apps", "controllerrevisions", "list")]
    if config.actions.scale:
        needed.append(("autoscaling", "horizontalpodautoscalers", "list"))
    for namespace in namespaces or [""]:
        for group, resource, verb in needed:
            if not await cluster.may(verb, group, resource, namespace):
                message = f"It may not {verb} {resource} in {namespace or 'all namespaces'}."
                raise UnauthorisedError(message, f"{cluster.rules} has the rules; or set the source's namespaces.")


def _approvers(config: Config) -> list[Check]:
    settings, callers = config.actions, config.policy.callers
    if not settings.executes:
        return [Check("policy", "mode", "ok", f"In {settings.mode} mode nothing is executed.")]
    checks = []
    if not callers:
        checks.append(Check("policy", "approvers", "failed", *NO_APPROVER))
    has_key = settings.approval_public_key or config.incidents.approval_key
    if not has_key and (settings.ledger_url or "actions" in config.servers):
        checks.append(Check("policy", "key", "warning", "Approvals from another machine will be refused.", SET_UP))
    held = {
        role.lower()
        for name, caller in callers.items()
        if name != ANONYMOUS and Names(caller.tools.allow, caller.tools.deny).permits("execute_action")
        for role in caller.roles
    }
    wanted = [(name, action.approvers) for name, action in settings.declared.items()]
    for name, roles in [*wanted, *(("sensitive", rule.approvers) for rule in settings.sensitive)]:
        if roles and held.isdisjoint(map(str.lower, roles)):
            message = f"Nobody can approve it: no caller who may execute_action has the role {' or '.join(roles)}."
            checks.append(Check(name, "approvers", "failed", message, "Give the role to someone in policy.callers."))
    return checks


def _probes(config: Config) -> list[Check]:
    if "probes" in config.servers:
        return []
    known = {name for source in config.probes.sources.values() for name in source.probes}
    marked = [(name, webhook.impact_probes) for name, webhook in config.actions.webhooks.items()]
    marked += [("sensitive", rule.impact_probes) for rule in config.actions.sensitive]
    return [
        Check(name, "impact", "warning", f"No probe is called {probe}.", "Declare it, or the impact will be unknown.")
        for name, probes in marked
        for probe in probes
        if probe not in known
    ]
