"""One scan of every source, from which questions about components are answered."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.evidence import Result
from rootcall.host.observations import Observations
from rootcall.messages.keywords import INSTANCE
from rootcall.packs.library import Library
from rootcall.report.inventory import inventory
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Checked, Finding
from rootcall.schema.names import Address
from rootcall.schema.topology import Component, Known, Resource
from rootcall.service.chat.vocabulary import words

_KINDS_SAID = ("database", "cache", "queue", "load_balancer", "node")
_NAME_START = 5  # mongo, mongod, mongodb


@dataclass(frozen=True)
class Survey:
    seen: Observations
    results: list[Result]
    packs: Library

    @cached_property
    def known(self) -> dict[Entity, Known]:
        return {known.entity: known for known in inventory(self.seen)}

    @cached_property
    def resolver(self) -> EntityResolver:
        """It also knows a component by its technology's names, where only one has that technology."""
        resolver = self.seen.resolver
        aliases: dict[str, str] = {}
        taken = {name for name, meant in resolver.names.items() if meant}
        for technology, pack in self.packs:
            running = [entity for entity, known in self.known.items() if known.technology == technology]
            # An address to which calls failed is likely the same server.
            running = [entity for entity in running if resolver.profiles[entity].answered] or running
            if len(running) == 1:
                aliases |= {name: running[0].name for name in (technology, *pack.names) if name.casefold() not in taken}
        # "app-1" is the service that runs there, and "beanstalk" is beanstalkd.
        running_on = [(host, entity) for entity, known in self.known.items() for host in known.hosts]
        hosts = Counter(host for host, _ in running_on)
        own = ((host, entity) for host, entity in running_on if hosts[host] == 1)
        others = {host: entity.name for host, entity in own if INSTANCE.fullmatch(host) or Address(host).is_ip}
        others |= {entity.name[:-1]: entity.name for entity in self.known if re.fullmatch(r"\w{5,}[^e]d", entity.name)}
        # And "stripe" is api.stripe.com. A site that is only probed is the user's own.
        called = (entity.name for entity, known in self.known.items() if entity.kind == "external" and known.called_by)
        others |= {name.split(".")[-2]: name for name in called if "." in name and not Address(name).is_ip}
        aliases |= {name: meant for name, meant in others.items() if name.casefold() not in taken}
        aliases |= {name: meant[0].name for name, meant in resolver.names.items() if meant}
        resources = [cited.item for result in self.results for cited in result.items("resources", Resource)]
        return EntityResolver(resolver.entities, resources, aliases)

    @cached_property
    def unanswered(self) -> set[str]:
        """Addresses that are known only from calls which failed."""
        views = [view for result in self.results for view in result.parsed("components", Component)]
        answered = {address for view in views if view.answered for address in view.addresses}
        return {address for view in views for address in view.addresses} - answered

    def of_kind_in(self, text: str) -> list[Entity]:
        """What "the database" or "the proxy" means. "mysql" means no other database."""
        if named := words("technology").search(text):
            start = named[0].lower()[:_NAME_START]
            return [entity for entity, known in self.known.items() if start in f"{known.technology} {entity.name}"]
        kinds = [kind for kind in _KINDS_SAID if words("one_machine" if kind == "node" else kind).search(text)]
        of_kind = [entity for entity in self.known if entity.kind in kinds[:1]]
        # A pooler in front of a database is not "the load balancer".
        profiles = self.seen.resolver.profiles
        return [entity for entity in of_kind if not (entity in profiles and profiles[entity].speaks)] or of_kind

    def names_in(self, server: str, entity: Entity) -> list[str]:
        """What one server calls the component. None, if that server has nothing of it."""
        items: list[Checked | Component | Finding] = []
        for result in (result for result in self.results if result.step.server == server):
            items += (cited.item for cited in result.items("components", Component) if cited.item.answered)
            items += (cited.item for part in ("normal", "no_data") for cited in result.items(part, Checked))
            items += (cited.item for cited in result.items("findings", Finding))
        resolve = self.seen.resolver.resolve
        return list(dict.fromkeys(item.entity.name for item in items if resolve(item.entity) == resolve(entity)))
