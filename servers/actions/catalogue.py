"""The declared actions, their drivers, and the rules that hold for each on a target."""

from collections.abc import Mapping
from typing import TypeVar

from rootcall.policy.action_rules import is_forbidden, sensitive_rules, within
from rootcall.policy.scope import Scope
from rootcall.schema.action import ActionEntry, Plan, service_of
from rootcall.schema.config.actions import AlertmanagerSource, Sensitive, WebhookSource
from rootcall.schema.config.declarations import Webhook
from rootcall.schema.config.kubernetes import KubernetesSource
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.errors import DeniedError
from rootcall.schema.settings import HttpSource
from rootcall.servers.actions.drivers.base import Driver
from rootcall.servers.actions.drivers.cluster import Cluster
from rootcall.servers.actions.drivers.restart import RestartDriver
from rootcall.servers.actions.drivers.rollback import RollbackDriver
from rootcall.servers.actions.drivers.scale import ScaleDriver
from rootcall.servers.actions.drivers.silence import SilenceDriver
from rootcall.servers.actions.drivers.webhook import WebhookDriver
from rootcall.servers.actions.record import digest_of
from rootcall.servers.kit.http import HttpBackend
from rootcall.servers.kit.sources import close_all

Kind = TypeVar("Kind")


class Catalogue:
    def __init__(self, config: Config) -> None:
        self.settings = settings = config.actions
        # Without policy.callers, anyone who reaches the port could start an automatic action, so none is automatic.
        self._unattended = settings.automatic if settings.mode == "automatic" and config.policy.callers else []
        kubernetes, webhooks = self._sources(KubernetesSource), self._sources(WebhookSource)
        self.clusters = {name: Cluster(cluster) for name, cluster in kubernetes.items()}
        self.http = {name: HttpBackend(source) for name, source in self._sources(HttpSource).items()}
        self.drivers: dict[str, Driver] = {
            name: WebhookDriver(name, webhook, webhooks[webhook.source], self.http, settings.executes)
            for name, webhook in settings.webhooks.items()
        }
        if settings.restart:
            self.drivers["restart"] = RestartDriver(kubernetes, self.clusters)
        if settings.scale:
            self.drivers["scale"] = ScaleDriver(kubernetes, self.clusters, settings.scale)
        if settings.rollback:
            self.drivers["rollback"] = RollbackDriver(kubernetes, self.clusters)
        if settings.silence:
            self.drivers["silence"] = SilenceDriver(self._sources(AlertmanagerSource), self.http, settings.silence)

    def _sources(self, kind: type[Kind]) -> Mapping[str, Kind]:
        return {name: source for name, source in self.settings.sources.items() if isinstance(source, kind)}

    def entries(self, scope: Scope, service: str | None, namespace: str | None) -> list[ActionEntry]:
        """What this caller could plan, for that service if they name one."""
        entries = []
        for name, action in self.settings.declared.items():
            about, where = service, namespace
            if isinstance(action, Webhook):
                used = action.request.used
                about = action.service or (service if "service" in used else None)
                where = action.namespace or (namespace if "namespace" in used else None)
                hidden = (
                    (service and about not in (None, service))
                    or (namespace and where not in (None, namespace))
                    or ((about or "service" not in used) and not scope.services.permits(about))
                    or ((where or "namespace" not in used) and not scope.namespaces.permits(where))
                )
                if hidden:
                    continue
            if not any(is_forbidden(self.settings, name, *on) for on in ((about, where), (service, namespace))):
                entries.append(self.entry(name, about, where))
        return entries

    def entry(self, name: str, service: str | None, namespace: str | None) -> ActionEntry:
        action, driver = self.settings.declared[name], self.drivers[name]
        rules = sensitive_rules(self.settings, name, service, namespace)
        webhook = action if isinstance(action, Webhook) else None
        marked: list[Sensitive | Webhook] = [*rules, *([webhook] if webhook else [])]
        touches = sorted({touch for item in marked for touch in item.touches})
        return ActionEntry(
            name=name,
            description=driver.description,
            service=webhook.service if webhook else None,
            parameters=dict(driver.parameters),
            required=[key for key, parameter in driver.parameters.items() if webhook and parameter.default is None],
            risk="high" if touches else action.risk,
            touches=touches,
            impact_probes=sorted({probe for item in marked for probe in item.impact_probes}),
            approvers=next((rule.approvers for rule in rules if rule.approvers), action.approvers),
            automatic=name in self._unattended and not touches,
        )

    def entry_on(self, name: str, target: Entity) -> ActionEntry:
        return self.entry(name, service_of(target), target.namespace)

    def permits(self, scope: Scope, name: str, target: Entity) -> bool:
        return within(scope, target) and not is_forbidden(self.settings, name, service_of(target), target.namespace)

    def allow(self, scope: Scope, name: str, target: Entity) -> None:
        if not within(scope, target):
            raise DeniedError(f"{target} is outside your scope.", "Ask the owner of Rootcall's policy.")
        self.refuse_forbidden(name, service_of(target), target.namespace)

    def refuse_forbidden(self, name: str, service: str | None, namespace: str | None) -> None:
        if is_forbidden(self.settings, name, service, namespace):
            message = f"{name} is forbidden{f' on {service}' if service else ''}."
            raise DeniedError(message, "No approval changes that. Ask the service's owner what to do.")

    def declaration(self, plan: Plan) -> str | None:
        """Changes with anything in the config that bears on the plan, but not with a renewed credential."""
        if (action := self.settings.declared.get(plan.action)) is None:
            return None
        addresses = [*action.conditions, *(action.requests if isinstance(action, Webhook) else [])]
        names = {plan.source, *(address.source for address in addresses)}
        where = {"type", "url", "cluster", "environment", "context", "namespaces"}
        sources = {
            name: source.model_dump(include=where) for name, source in self.settings.sources.items() if name in names
        }
        rules = self.entry_on(plan.action, plan.target).model_dump(include={"risk", "touches", "approvers"})
        return digest_of([action.model_dump(mode="json"), sources, rules])

    async def close(self) -> None:
        await close_all([*self.clusters.values(), *self.http.values()])
