"""Going back to an earlier pod template, as `kubectl rollout undo` does it."""

from collections.abc import Iterator, Mapping

from rootcall.schema.config.probes import Parameter
from rootcall.schema.errors import NotFoundError
from rootcall.servers.actions.drivers.base import Draft, Order
from rootcall.servers.actions.drivers.cluster import RESTARTED_AT, Cluster, Raw, Workload
from rootcall.servers.actions.drivers.workload import (
    ChangedError,
    WorkloadDriver,
    add_rollout,
    expect_template,
    sync_cautions,
)
from rootcall.servers.actions.record import Record, digest_of

# As many changed fields as an approver will read on a card.
_SHOWN = 12
_REVISION = Parameter(type="integer", minimum=1, description="By default the last that differs")


class RollbackDriver(WorkloadDriver):
    description = "Put a workload's pod template back to an earlier revision. ConfigMaps and data stay as they are."
    parameters: Mapping[str, Parameter] = {"revision": _REVISION}

    async def _fill(self, draft: Draft, order: Order, cluster: Cluster, workload: Workload) -> None:
        revisions, running = await cluster.revisions(workload), digest_of(workload.template)
        current = next((revision for revision in revisions if digest_of(revision.template) == running), None)
        asked = order.values.get("revision")
        # A restart makes a revision too, and going back to the one before it would change nothing.
        differing = (revision for revision in revisions if any(_changes(workload.template, revision.template)))
        wanted = next((revision for revision in revisions if revision.number == asked) if asked else differing, None)
        if wanted is None:
            kept = ", ".join(str(revision.number) for revision in revisions) or "none"
            missing = f"no revision {asked}" if asked else "no earlier revision that differs"
            raise NotFoundError(f"{workload} has {missing}.", f"The revisions that it keeps: {kept}.")
        changes = sorted(_changes(workload.template, wanted.template), key=lambda text: (".image: " not in text, text))
        changes[_SHOWN:] = [f"{len(changes) - _SHOWN} more field(s) change."] if len(changes) > _SHOWN else []
        start = f" from revision {current.number}" if current else ""
        draft.parameters = {"revision": wanted.number}
        draft.steps += [f"Roll {workload} back{start} to revision {wanted.number}.", *changes]
        draft.undo = f"Return to what is now revision {current.number}." if current else None
        draft.work |= {"from": running, "to": digest_of(wanted.template)}
        draft.check("It is a change", bool(changes), f"The templates {'differ' if changes else 'match'}.")
        draft.cautions += sync_cautions(workload)
        if current and wanted.created > current.created:
            caution = f"Revision {wanted.number} is newer than what runs: it may be one that was rolled back."
            draft.cautions.append(caution)
        if "meta.helm.sh/release-name" in workload.annotations:
            draft.cautions.append("Its Helm release stays as it is, so the next upgrade will undo this.")
        add_rollout(draft, workload)

    async def _spec(self, record: Record, cluster: Cluster, workload: Workload) -> Raw:
        # Found by content: a revision's number changes when it is used again. The template may hold secrets, so
        # the ledger has only its digest.
        before, after = ("to", "from") if record.undoing else ("from", "to")
        expect_template(workload, record.work[before])
        for revision in await cluster.revisions(workload):
            if digest_of(revision.template) == record.work[after]:
                return {"template": revision.template | {"$patch": "replace"}}
        raise ChangedError(workload, "it no longer keeps that revision")


def _changes(before: object, after: object, path: tuple[str, ...] = ()) -> Iterator[str]:
    """Only images and resources are shown with their values; any other may be a secret."""
    if before == after or path[-1:] == (RESTARTED_AT,):
        return
    old, new = _members(before), _members(after)
    if old is not None and new is not None:
        for key in old | new:
            yield from _changes(old.get(key), new.get(key), (*path, key))
    elif path[-1] == "image" or (len(path) > 3 and path[3] == "resources"):
        yield f"{'.'.join(path[1:])}: {before or 'unset'} → {after or 'unset'}"
    elif path[-1] != "name" or None not in (before, after):
        yield f"{'.'.join(path[1:])} {'is added' if before is None else 'is removed' if after is None else 'changes'}."


def _members(value: object) -> Raw | None:
    if isinstance(value, list) and all(isinstance(item, dict) and "name" in item for item in value):
        named = {item["name"]: item for item in value}
        return named if len(named) == len(value) else None
    return {} if value is None else value if isinstance(value, dict) and value else None
