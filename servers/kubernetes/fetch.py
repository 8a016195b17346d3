"""Reading several kinds from a back end, within the caller's scope, and noting what could not be read."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rootcall.policy.scope import Scope
from rootcall.schema.errors import DeniedError, RootcallError
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.sources import settled
from rootcall.servers.kubernetes.backends.base import Backend, Match
from rootcall.servers.kubernetes.cluster import owner_name
from rootcall.servers.kubernetes.kinds import KINDS, Kind
from rootcall.servers.kubernetes.objects import KubeObject
from rootcall.servers.kubernetes.podlogs import LogRef

EVERYTHING = Match()
EVERY_CUSTOM_KIND = "*"


@dataclass
class Reading:
    objects: list[KubeObject]
    failures: dict[str, RootcallError]  # by kind

    @property
    def blind_spots(self) -> list[str]:
        by_hint = group_by(self.failures, lambda kind: f"({self.failures[kind].kind}). {self.failures[kind].hint}")
        return [f"Blind spot: {', '.join(kinds)} could not be read {why}" for why, kinds in by_hint.items()]


def visible(scope: Scope, item: KubeObject) -> bool:
    if not scope.restricted:
        return True
    if item.kind == "Namespace":
        return scope.namespaces.permits(item.name)
    return scope.namespaces.permits(item.namespace) and scope.services.permits(owner_name(item))


def namespaces_for(backend: Backend, scope: Scope, namespace: str | None) -> Sequence[str | None]:
    """The namespaces to ask for one by one; None stands for all at once."""
    if namespace and backend.namespaces and namespace not in backend.namespaces:
        hint = f"It reads only: {', '.join(backend.namespaces)}."
        raise DeniedError(f"The source {backend.name} is not set up to read the namespace {namespace}.", hint)
    allowed = scope.namespaces.allow
    listable = None if any("*" in text for text in allowed) else allowed
    named = [namespace] if namespace else backend.namespaces or listable
    return [None] if named is None else [text for text in named if scope.namespaces.permits(text)]


async def _listed(backend: Backend, kind: Kind, namespaces: Sequence[str | None], match: Match) -> list[KubeObject]:
    asked = namespaces if kind.namespaced else [None]
    return [item for namespace in asked for item in await backend.objects(kind, namespace, match)]


async def read(
    backend: Backend,
    kinds: Iterable[str],
    namespaces: Sequence[str | None],
    match: Match = EVERYTHING,
    strict: bool = True,
) -> Reading:
    """If `strict`, raises when no kind at all could be read. A custom kind that is not installed has no objects."""
    wanted = set(kinds)
    unlisted: dict[str, RootcallError] = {}
    chosen = [kind for name, kind in KINDS.items() if name in wanted]
    if wanted - KINDS.keys():
        installed = await backend.installed()
        chosen += [kind for kind in installed.kinds if kind.name in wanted or EVERY_CUSTOM_KIND in wanted]
        unlisted |= installed.failures
    listed, failures = await settled({kind.name: _listed(backend, kind, namespaces, match) for kind in chosen})
    if strict and failures and not listed:
        raise next(iter(failures.values()))
    return Reading([item for items in listed.values() for item in items], unlisted | failures)


async def read_logs(
    backend: Backend, refs: Sequence[LogRef], tail: int, seconds: float
) -> tuple[dict[LogRef, bytes], list[str]]:
    """The logs that arrive in time, and a warning if any that should exist did not."""
    if not refs:
        return {}, []
    tasks = {ref: asyncio.ensure_future(backend.log(ref, tail)) for ref in refs}
    try:
        await asyncio.wait(tasks.values(), timeout=seconds if backend.live else None)
    finally:
        for task in tasks.values():
            task.cancel()
    logs, problems = {}, []
    for ref, task in tasks.items():
        if not task.done() or task.cancelled():
            problems.append("(slow). Check the kubelets, or raise the source's max_concurrency.")
        elif (error := task.exception()) is None:
            logs[ref] = task.result()
        elif not isinstance(error, RootcallError):
            raise error
        elif error.kind not in ("not_found", "invalid_input"):  # a container that never ran has no log
            problems.append(f"({error.kind}). {error.message if error.kind == 'bad_file' else error.hint}")
    warning = f"Blind spot: {len(problems)} of {len(refs)} pod logs could not be read"
    return logs, [f"{warning} {first}" for first in problems[:1]]
