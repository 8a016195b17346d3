"""One source as one call sees it: through the conventions, within the caller's scope, and narrowed to the question."""

from dataclasses import dataclass

from rootcall.policy.scope import Scope
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding
from rootcall.schema.window import Window
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.metrics.backends.base import Backend
from rootcall.servers.metrics.conventions import Conventions
from rootcall.servers.metrics.identity import namings, scope_matchers
from rootcall.servers.metrics.series import NAME, Matcher, Selector


@dataclass(frozen=True)
class View:
    backend: Backend
    conventions: Conventions
    scope: Scope
    service: str | None = None
    namespace: str | None = None

    async def confined(self, selector: Selector, window: Window) -> Selector:
        if not limits_services(self.scope):
            return selector
        present = await self.backend.label_names(selector, window)
        return selector.where(*scope_matchers(self.scope, self.conventions.guarding(selector.metric), present))

    async def metric_names(self, window: Window) -> list[str]:
        """The names of the metrics that have a series in scope, whichever label names its entity."""
        if not limits_services(self.scope):
            return await self.backend.label_values(NAME, Selector(), window)
        roles, present = self.conventions.labels, await self.backend.label_names(Selector(), window)
        labels = [naming.label for naming in namings(roles, present)]
        names: set[str] = set()
        for label in labels:
            matchers = scope_matchers(self.scope, roles, {*present} - {*labels} | {label})
            names.update(await self.backend.label_values(NAME, Selector((Matcher(label, "!=", ""), *matchers)), window))
        return sorted(names)

    def wants(self, entity: Entity) -> bool:
        return self.scope.permits(entity) and self.service in (None, entity.name)

    def shows(self, finding: Finding) -> bool:
        return self.wants(finding.entity) and (not finding.peer or self.scope.permits(finding.peer))

    def cited(self, finding: Finding, query: str, window: Window, redact: Redact) -> Finding:
        # A secret in a label is no longer recognised as one once it is URL-encoded.
        link = self.backend.link(query, window) if redact(query) == query else None
        return finding.but(query=query, link=link)


def limits_services(scope: Scope) -> bool:
    return scope.services.restricted or scope.namespaces.restricted
