"""The incident as a whole: who suffers, and along which calls trouble can have travelled."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise

from rootcall.host.arbiter.graph import Graph
from rootcall.host.arbiter.hypothesis import Hypothesis
from rootcall.host.arbiter.inferred_calls import inferred_edges
from rootcall.host.arbiter.propose import propose
from rootcall.host.arbiter.rules import NOISE, REAL, rule_for
from rootcall.host.observations import CitedFinding, Observations
from rootcall.host.question import Question
from rootcall.schema.entity import PLACES, Entity
from rootcall.schema.finding import Aspect, Effect, Finding, FindingKind
from rootcall.schema.topology import Edge

# Scrapes and log shipping blur an onset by about this much.
ONSET_BLUR = timedelta(minutes=2)

_ASPECTS: dict[Effect, Aspect] = {"slow": "latency", "fail": "errors"}
_ADDRESS = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+){2,}", re.IGNORECASE)


class IncidentGraph:
    def __init__(self, observations: Observations, question: Question) -> None:
        self.observations, self.question, self.complaint = observations, question, question.complaint
        self.focus = [observations.resolver.resolve(entity) for entity in question.focus]
        # A job that was split by host may be one service after all, so a question about it is about each host.
        asked, profiles = {entity.name for entity in self.focus}, observations.resolver.profiles.items()
        self.focus += [entity for entity, one in profiles if one.part_of in asked and one.servers == {"metrics"}]
        self.hypotheses = propose(observations.findings)
        real = (cited for cited in observations.findings if cited.item.strength >= REAL)
        self.symptoms = [cited for cited in real if rule_for(cited.item).symptom]
        self.unrelated: set[Entity] = set()  # in trouble that the question is not about
        self._findings: dict[Entity, list[Finding]] = defaultdict(list)
        for cited in observations.findings:
            if cited.item.strength >= NOISE:
                self._findings[cited.item.entity].append(cited.item)
        self.load_balancers = dict(self._load_balancers(Graph(observations.edges)))
        self.assumed = inferred_edges(observations, self.hypotheses)
        balanced = (Edge(caller=front, callee=behind) for front, behind in self.load_balancers.items())
        edges = [*observations.edges, *balanced, *self.assumed]
        self.graph = Graph(edges)
        # Trouble does not pass through a caller that was checked and is fine.
        self.carrying = {
            effect: Graph(edge for edge in edges if not self.is_healthy(edge.caller, effect)) for effect in _ASPECTS
        }

    def found(self, *kinds: FindingKind, least: float = REAL) -> list[Finding]:
        findings = (cited.item for cited in self.observations.findings)
        return [finding for finding in findings if finding.kind in kinds and finding.strength >= least]

    def starved(self, least: float) -> set[Entity]:
        """Those whose requests have stopped coming."""
        return {finding.entity for finding in self.found("traffic_down", "log_gone", least=least)}

    def suffers(self, entity: Entity) -> bool:
        return any(cited.item.entity == entity for cited in self.symptoms)

    def victims_of(self, hypothesis: Hypothesis) -> list[Finding]:
        """The symptoms that it explains, without those that it rests on."""
        own = [support.cited for support in hypothesis.supports]
        return [cited.item for cited in self.explained_by(hypothesis) if cited not in own]

    def reaches(self, origin: Entity, victim: Entity, effect: Effect | None = None) -> bool:
        """Trouble in `origin` can show in `victim`: a caller, or a queue that `origin` should drain."""
        workers = self.graph.callers(victim) if victim.kind == "queue" else []
        drained = any(worker == origin or worker in self.graph.above(origin) for worker in workers)
        return victim == origin or drained or victim in (self.carrying[effect] if effect else self.graph).above(origin)

    def explained_by(self, hypothesis: Hypothesis) -> list[CitedFinding]:
        own = [support.cited for support in hypothesis.supports]
        origins = {hypothesis.entity}
        if hypothesis.entity.kind in PLACES:
            origins |= {cited.item.entity for cited in own}
        # Slowness becomes failure at a timeout, but a failure is rarely slow.
        effects = hypothesis.shows

        def follows(finding: Finding) -> bool:
            if effects == {"fail"} and rule_for(finding).shows == {"slow"} and finding.entity.kind != "queue":
                return False
            if self.cannot_affect(hypothesis.entity, finding.entity):
                return False
            return any(self.reaches(origin, finding.entity, effect) for origin in origins for effect in effects)

        return [cited for cited in self.symptoms if cited in own or follows(cited.item)]

    def cannot_affect(self, origin: Entity, victim: Entity) -> bool:
        """A busy CPU fails a caller only by keeping it waiting, and neither of the two is any slower."""
        kinds = {finding.kind for finding in self._findings[origin] if rule_for(finding).shows}
        return (
            origin != victim
            and kinds == {"cpu_saturation"}
            and not any(cited.item.peer == origin for cited in self.symptoms)
            and all(self.is_healthy(victim, effect) == (effect == "slow") for effect in _ASPECTS)
            and all(self.observations.found_normal(origin, [aspect]) for aspect in _ASPECTS.values())
        )

    def is_healthy(self, entity: Entity, effect: Effect) -> bool:
        if entity in self.focus or any(effect in rule_for(finding).shows for finding in self._findings[entity]):
            return False
        return bool(self.observations.found_normal(entity, [_ASPECTS[effect]]))

    def _load_balancers(self, graph: Graph) -> Iterator[tuple[Entity, Entity]]:
        """Addresses that are only another view of a service, such as its load balancer, with that service.

        A topology drawn from client calls has both, and no edge between them. The service is the one that has the
        same callers, and the same trouble from the same moment.
        """
        for address, seen in list(self._findings.items()):
            callers = graph.callers(address)
            if not (callers and _ADDRESS.search(address.name)) or graph.callees(address):
                continue
            if address.kind not in ("service", "load_balancer", "domain", "other"):
                continue
            siblings = set.intersection(*(set(graph.callees(caller)) for caller in callers)) - graph.above(address)
            named = (sibling for sibling in sorted(siblings, key=str) if not _ADDRESS.search(sibling.name))
            likeness = {sibling: _likeness(seen, self._findings[sibling]) for sibling in named}
            if any(likeness.values()):
                yield address, max(likeness, key=likeness.__getitem__)


def blur_of(*findings: Finding) -> timedelta:
    """How far apart two onsets may be and still be the same moment. Coarse samples blur more."""
    steps = [min(b[0] - a[0] for a, b in pairwise(finding.trend)) for finding in findings if len(finding.trend) > 1]
    return max(ONSET_BLUR, timedelta(seconds=max(steps, default=0)))


def _likeness(ours: list[Finding], theirs: list[Finding]) -> float:
    """The strength of their symptoms that are ours too, from the same moment."""
    pairs = ((one, other) for one in ours for other in theirs if one.kind == other.kind and rule_for(one).echo)
    return sum(b.strength for a, b in pairs if a.onset and b.onset and abs(a.onset - b.onset) <= blur_of(a, b))
