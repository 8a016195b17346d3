"""What the arbiter asks for next."""

from collections.abc import Iterator

from rootcall.host.arbiter.changes import alters_behaviour
from rootcall.host.arbiter.rules import BEYOND_DOUBT
from rootcall.host.arbiter.verdict import Decision
from rootcall.host.evidence import Step, times_of
from rootcall.messages import say
from rootcall.schema.entity import PLACES, Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.finding import Language
from rootcall.schema.topology import Change
from rootcall.schema.window import Window

# Traces say where in a request the trouble arose, so they separate two suspects best.
_BY_POWER = ("traces", "logs", "metrics")
COMPARISON = "compare_release"
_MOST_COMPARISONS = 3


def comparison_step(service: Entity, release: Change, lived: Window, language: Language) -> Step:
    """`service` is named as the metrics name it."""
    arguments: JsonObject = times_of(lived) | {"service": service.name, "instances": ",".join(release.instances)}
    arguments |= {"namespace": service.namespace} if service.namespace else {}
    arguments |= {"replaces": release.before} if release.kind == "deploy" and release.before else {}
    return Step("metrics", "metrics", COMPARISON, arguments, say("step.compare", language))


def release_steps(decision: Decision, language: Language) -> list[Step]:
    """While nothing is plainly wrong, the latest releases are compared: a scan misses a young leak or a canary's."""
    observations, window = decision.incident.observations, decision.incident.observations.window
    if window is None or any(cited.item.strength >= BEYOND_DOUBT for cited in decision.incident.symptoms):
        return []
    steps = {}
    for change in (cited.item for cited in observations.changes if window.start <= cited.item.at < window.end):
        measured = [one.item.entity for one in observations.normal.get(change.entity, []) if one.server == "metrics"]
        if alters_behaviour(change) and change.entity.kind == "service" and measured and change.entity not in steps:
            steps[change.entity] = comparison_step(measured[0], change, window.but(start=change.at), language)
    return list(steps.values())[-_MOST_COMPARISONS:]


def separating_steps(decision: Decision, language: Language) -> Iterator[Step]:
    """Closer looks at the top two suspects, first with the signals that have said least about them."""
    observations = decision.incident.observations
    pair = [other for other in decision.hypotheses[:2] if other.entity.kind not in PLACES]
    names = " / ".join(hypothesis.entity.name for hypothesis in pair)
    options = [
        (any(support.cited.server == server for support in hypothesis.supports), power, rank, server, hypothesis.entity)
        for rank, hypothesis in enumerate(pair)
        for power, server in enumerate(_BY_POWER)
        if server not in observations.blind
    ]
    for *_, server, entity in sorted(options, key=lambda option: option[:3]):
        arguments: JsonObject = times_of(observations.window) | {"service": entity.name}
        yield Step(server, server, f"scan_{server}", arguments, say("step.separate", language, names=names))
