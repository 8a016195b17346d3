"""From the changes that each source saw to the releases that happened."""

from collections.abc import Sequence
from datetime import timedelta

from rootcall.host.arbiter.changes import may_be_new_version
from rootcall.host.arbiter.incident_graph import ONSET_BLUR
from rootcall.host.arbiter.rules import BEYOND_DOUBT
from rootcall.host.evidence import Cited
from rootcall.host.observations import Observations
from rootcall.schema.entity import Entity
from rootcall.schema.names import same_version
from rootcall.schema.topology import Change

# Instances of one version start within this long of one another.
_ONE_ROLLOUT = timedelta(minutes=30)


def _merged(views: Sequence[Change]) -> Change:
    """The views of one release, oldest first, as one."""
    telling = sorted(views, key=lambda change: change.kind == "restart")
    before, after = (next(filter(None, (getattr(one, key) for one in telling)), None) for key in ("before", "after"))
    instances = sorted({name for change in telling for name in change.instances})
    return telling[0].but(at=views[0].at, before=before, after=after, instances=instances)


def _belongs(change: Change, views: Sequence[Change]) -> bool:
    known = _merged(views)
    if change.entity != known.entity or same_version(change.after, known.before):  # the latter is a rollback
        return False
    within = _ONE_ROLLOUT if same_version(change.after, known.after) else ONSET_BLUR
    return change.at - views[-1].at <= within


def releases_in(seen: Observations) -> list[Change]:
    """Oldest first. The CMDB's row, a version label and each replica's start-up line are one release."""
    groups: list[list[Change]] = []
    for change in (cited.item for cited in seen.changes if is_release(cited)):
        if not (group := next((group for group in reversed(groups) if _belongs(change, group)), None)):
            groups.append(group := [])
        group.append(change)
    return list(map(_merged, groups))


def is_release(cited: Cited[Change]) -> bool:
    change = cited.item
    is_setting = change.kind in ("config", "flag") and cited.server != "logs"
    return change.kind == "deploy" or is_setting or may_be_new_version(change)


def view_of(release: Change, changes: Sequence[Cited[Change]]) -> Cited[Change] | None:
    """The record of it that says most."""
    near = [one for one in changes if one.item.entity == release.entity and abs(one.item.at - release.at) <= ONSET_BLUR]
    return min(
        near,
        key=lambda one: (one.item.kind != release.kind, one.server != "cmdb", abs(one.item.at - release.at)),
        default=None,
    )


def crash_looping(seen: Observations) -> set[Entity]:
    """Services that may run a release which dies before it can show its version."""
    loops = (cited.item for cited in seen.findings if cited.item.kind == "restarts" and cited.item.onset)
    return {loop.entity for loop in loops if loop.strength >= BEYOND_DOUBT and loop.entity.kind == "service"}
