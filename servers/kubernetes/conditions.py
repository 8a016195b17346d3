"""Which condition of a custom resource says that it has failed, as against one that is normally False."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from rootcall.servers.kubernetes.kinds import CUSTOM, Failure, profile_of
from rootcall.servers.kubernetes.objects import KubeObject, Tree

# Issuing a certificate or making a load balancer takes minutes. What is underway for longer is stuck.
PATIENCE = timedelta(minutes=10)


@dataclass(frozen=True)
class Failed:
    item: KubeObject
    condition: Tree
    failure: Failure

    @property
    def onset(self) -> datetime | None:
        return self.condition.time("lastTransitionTime")

    @property
    def state(self) -> str:
        """Such as `Ready=False (Expired)`."""
        reason = self.condition.text("reason")
        return f"{self.condition.text('type')}={self.failure.status}" + (f" ({reason})" if reason else "")

    def is_underway(self, now: datetime) -> bool:
        is_recent = now - (self.onset or now) < PATIENCE
        return is_recent and bool(re.fullmatch(CUSTOM.underway, self.condition.text("reason")))


def under(tree: Tree, path: str) -> list[Tree]:
    """The objects at a dotted path, through any lists on the way."""
    found = [tree]
    for key in filter(None, path.split(".")):
        found = [inner for outer in found for inner in outer.each(key) or [outer.at(key)] if inner]
    return found


def texts_under(tree: Tree, path: str) -> list[str]:
    parents, _, key = path.rpartition(".")
    return [text for parent in under(tree, parents) if (text := parent.text(key))]


def failed_condition(item: KubeObject) -> Failed | None:
    if item.flag("spec.suspend") or item.flag("spec.paused") or item.text("metadata.deletionTimestamp"):
        return None
    generation = item.number("metadata.generation")
    for failure in profile_of(item.kind).failures or CUSTOM.usual:
        for condition in under(item, failure.within):
            if (
                re.fullmatch(failure.type, condition.text("type"))
                and (condition.text("status") or "True") == failure.status
                and not re.fullmatch(CUSTOM.intended, condition.text("reason"))
                # Otherwise it speaks of a spec that has since been changed.
                and (condition.number("observedGeneration") or generation) >= generation
            ):
                return Failed(item, condition, failure)
    return None
