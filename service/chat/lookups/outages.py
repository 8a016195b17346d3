"""What is down or in trouble now, by the scans' findings. Any answer about such a component says so."""

from collections import defaultdict
from collections.abc import Sequence

from rootcall.host.evidence import Cited
from rootcall.schema.entity import Entity
from rootcall.schema.finding import Finding
from rootcall.service.chat.lookups.asked import Surveyed

_STRAINS = ("cpu_saturation", "usage_up", "memory_growth", "broad_shift", "log_new", "log_surge")
# The process is there, and does no work.
_HALTED = ("unresponsive", "frozen", "paused")


def is_activity(finding: Finding) -> bool:
    """A healthy component also gets more or less to do when another one fails."""
    return finding.kind in ("traffic_up", "traffic_down", "log_gone", "metric_shift") and not finding.cause


def is_trouble(finding: Finding) -> bool:
    """A busy machine or a full disk may harm nothing."""
    return not (is_activity(finding) or finding.standing or finding.kind in _STRAINS)


def troubles(asked: Surveyed, subjects: Sequence[Entity]) -> list[Cited[Finding]]:
    """Those that go on, in the subjects or in calls to them. First those that say why."""
    ongoing = [one for one in asked.findings(subjects) if is_trouble(one.item) and not one.item.until]
    return sorted(ongoing, key=lambda one: not one.item.mechanism or one.item.mechanism.vague)


def going_on(asked: Surveyed) -> list[Finding]:
    return [one.item for one in asked.findings([]) if not one.item.until]


def outages_of(asked: Surveyed, entity: Entity | None) -> list[Finding]:
    """The earliest first."""
    down = (one for one in going_on(asked) if one.kind == "instance_down" or one.cause in _HALTED)
    theirs = [one for one in down if entity in (None, one.peer or one.entity)]
    return sorted(theirs, key=lambda one: one.onset.timestamp() if one.onset else 0)


def down_lines(asked: Surveyed, entity: Entity | None) -> list[str]:
    by_subject = defaultdict(list)
    for found in outages_of(asked, entity):
        by_subject[found.peer or found.entity].append(found)
    return [_down_line(asked, subject, outages) for subject, outages in by_subject.items()]


def _down_line(asked: Surveyed, subject: Entity, outages: list[Finding]) -> str:
    since = asked.say("about.down_since", time=asked.clock(outages[0].onset)) if outages[0].onset else ""
    if some := next(filter(None, (asked.only_on(one) for one in outages if one.entity == subject)), None):
        return asked.say("about.partly_down", name=subject.name, instances=", ".join(some)) + since
    # A server that turns its exporter away also fails the health check.
    own = (one for one in going_on(asked) if (one.peer or one.entity) == subject and one.cause != "failing_service")
    reasons = (one.mechanism for one in own if one.kind not in ("restarts", "instance_down"))
    if reason := next((one.title.get(asked.reading.language) for one in reasons if one and not one.vague), None):
        return asked.say("about.unusable", name=subject.name, reason=reason) + since
    key = "about.down" if outages[0].kind == "instance_down" else "about.unreachable"
    return asked.say(key, name=subject.name) + since
