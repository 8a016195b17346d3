"""A question, with what the lookups need to answer it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from rootcall.host.arbiter.rules import REAL
from rootcall.host.evidence import Cited, EvidenceCollector, Result, Step, times_of
from rootcall.host.statements import claim_of
from rootcall.messages import say
from rootcall.messages.keywords import INSTANCE
from rootcall.messages.text import duration
from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.finding import Finding
from rootcall.schema.window import Window
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.reading import Reading
from rootcall.service.chat.survey import Survey
from rootcall.service.chat.vocabulary import words

# A source may have a component under a name for each replica.
_MOST_NAMES = 3


@dataclass(frozen=True)
class Asked:
    reading: Reading
    collector: EvidenceCollector
    config: Config
    incident: Window | None  # a recording's own window, before which it holds more
    beside: Sequence[Entity] = field(default=(), kw_only=True)  # the question's other services, each asked apart

    def but(self, **changes: object) -> Self:
        return replace(self, reading=self.reading.but(**changes))

    def asks(self, key: str) -> bool:
        return bool(words(key).search(self.reading.rest))

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.reading.language, **values)

    def clock(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.config.zone):%H:%M:%S}"

    def has(self, server: str) -> bool:
        return server in self.collector.mcp_client.servers

    @property
    def place(self) -> dict[str, str | None]:
        subject = self.reading.subject
        namespace = self.reading.namespace or (subject.namespace if subject else None)
        return {"service": subject.name if subject else None, "namespace": namespace}

    @property
    def is_of_stranger(self) -> bool:
        """Whether it asks about a service that no source knows. In an open question, the word may be no name at all."""
        return bool(self.reading.stranger) and self.reading.intent != "about"

    def component(self, name: str, namespace: str | None = None) -> Entity:
        """The one that a source has under this name."""
        return Entity(name=name, namespace=namespace)

    def names(self, server: str, subject: Entity | None) -> Sequence[str | None]:
        """What that server's tools call the subject. None is every service."""
        return [subject.name if subject else None]

    async def fetch(self, server: str, tool: str, **given: str | float | None) -> Result:
        arguments: JsonObject = {name: value for name, value in given.items() if value is not None}
        if tool != "list_kubernetes_resources":
            arguments |= times_of(self.reading.window)
        reason, all_pages = self.say("chat.step.lookup"), tool not in ("search_logs", "get_pod_logs")
        return await self.collector.take(Step("lookup", server, tool, arguments, reason, all_pages=all_pages))


@dataclass(frozen=True)
class Surveyed(Asked):
    """After a scan of every source, which tells the components, their other names and their findings."""

    survey: Survey

    @property
    def subjects(self) -> list[Entity]:
        """None means the whole system."""
        named = [self.survey.seen.resolver.resolve(entity) for entity in self.reading.services]
        return named or self.survey.of_kind_in(self.reading.rest)[:MOST_ITEMS]

    def names(self, server: str, subject: Entity | None) -> Sequence[str | None]:
        if subject is None:
            return [None]
        names = self.survey.names_in(server, subject)
        # A machine's log is that of what runs on it.
        for known in self.survey.known.values() if subject.kind == "node" and not names else ():
            names += self.survey.names_in(server, known.entity) if subject.name in known.hosts else []
        return names[:_MOST_NAMES] or [subject.name]

    def component(self, name: str, namespace: str | None = None) -> Entity:
        return self.survey.seen.resolver.resolve(Entity(name=name, namespace=namespace))

    def findings(self, subjects: Sequence[Entity], least: float = REAL) -> list[Cited[Finding]]:
        """In them and in calls to them, strongest first."""
        strong = (cited for cited in self.survey.seen.findings if cited.item.strength >= least)
        return [cited for cited in strong if not subjects or {cited.item.entity, cited.item.peer} & {*subjects}]

    def only_on(self, finding: Finding) -> list[str]:
        """Its instances, if the component has others."""
        known = self.survey.known.get(finding.entity)
        places = [host for host in known.hosts if INSTANCE.fullmatch(host)] if known else []
        if known and known.entity.kind == "service" and len({one.partition(":")[0] for one in known.addresses}) == 1:
            places = known.addresses  # instances on the ports of one host
        is_some = len(finding.instances) < (finding.instances_total or 0)
        return finding.instances if is_some or 0 < len(named_in(places, *finding.instances)) < len(places) else []

    def told(self, cited: Cited[Finding]) -> str:
        claim, until, some = claim_of(cited, self.reading.language), cited.item.until, self.only_on(cited.item)
        ended = self.say("about.ended", time=self.clock(until)) if until else ""
        where = self.say("about.only_on", instances=", ".join(some)) if some else ""
        return f"{ended}{claim.text}{where} [{claim.evidence}]"

    def dated(self, cited: Cited[Finding]) -> str:
        """With when it began, and how long it has lasted."""
        start, window = cited.item.onset, self.survey.seen.window
        if not (start and window):
            return self.told(cited)
        length = duration((cited.item.until or window.end) - start, self.reading.language)
        return self.say("about.since", time=self.clock(start), length=length, claim=self.told(cited))


def named_in(instances: Iterable[str], *places: object) -> list[str]:
    """`api-2` is named in `shop-api-2`, `api-2.lan:80` and `backend/api-2`."""
    text = " ".join(str(place) for place in places if place)
    return [name for name in instances if re.search(rf"(?i)(?<![a-z\d]){re.escape(name)}(?![a-z\d])", text)]


def rows_of(result: Result, name: str) -> list[JsonObject]:
    return [cited.item for cited in result.raw(name) if isinstance(cited.item, dict)]
