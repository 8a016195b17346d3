"""Messages whose wording alone establishes a cause. They are the signatures of the kubernetes pack."""

from collections.abc import Iterable
from functools import cache

from rootcall.messages import tell
from rootcall.packs.expressions import sentence
from rootcall.packs.library import Library
from rootcall.packs.patterns import PatternSet
from rootcall.schema import pack
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import Fault, namespace_entity, node_entity
from rootcall.servers.kubernetes.pods import Container

# The API server cuts an event's note at 1 kB and the kubelet a termination message at 4 kB.
MAX_MESSAGE_CHARS = 4096


class Signature:
    def __init__(self, rule: pack.Signature, packs: Library) -> None:
        self.rule = rule
        self.pattern = "|".join(f"(?:{pattern})" for pattern in (*rule.match, *packs.patterns_of(rule.like)))
        self._patterns = PatternSet([([self.pattern], None)])

    def matches(self, message: str) -> bool:
        return bool(self._patterns.meanings(message[:MAX_MESSAGE_CHARS]))

    def fault(self, message: str, workload: Workload, container: Container | None = None, node: str = "") -> Fault:
        rule, values = self.rule, {"container": "containers[*]", "node": node}
        for _, match in self._patterns.matches(message[:MAX_MESSAGE_CHARS]):
            values |= match.groups
        values |= {"container": container.path, "image": container.spec.text("image")} if container else {}
        others = {"namespace": namespace_entity(workload.namespace), "node": node_entity(node) if node else None}
        summary = tell("kubernetes.signature", workload=workload, says=sentence(rule.says, values))
        subject = ("" if rule.blame else f"{workload} ") + sentence(rule.field, values)
        blame, shared = others.get(rule.blame or "") or workload.entity, others.get(rule.shared or "")
        fix = sentence(rule.fix, values)
        return Fault(rule.cause, blame, summary, subject, fix, message, rule.strength, shared=shared)


@cache
def signatures(packs: Library, stage: pack.Stage) -> list[Signature]:
    return [Signature(rule, packs) for rule in packs.packs["kubernetes"].signatures.values() if stage in rule.stages]


def log_signature(context: Context, cause: str) -> Signature:
    return next(signature for signature in signatures(context.packs, "log") if signature.rule.cause == cause)


def recognise(
    context: Context,
    stage: pack.Stage,
    messages: Iterable[str],
    workload: Workload,
    container: Container | None = None,
    node: str = "",
) -> Fault | None:
    """The first signature, in the pack's order, that any of the messages matches."""
    harmless = PatternSet([(context.packs.packs["kubernetes"].harmless, True)])
    candidates = [message for message in messages if not harmless.meanings(message)]
    for signature in signatures(context.packs, stage):
        for message in filter(signature.matches, candidates):
            return signature.fault(message, workload, container, node)
    return None
