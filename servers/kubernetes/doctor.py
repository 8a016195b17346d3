"""`rootcall doctor` for Kubernetes."""

from collections.abc import Iterator

from rootcall.policy.call import Call
from rootcall.schema.errors import RootcallError
from rootcall.servers.kit.toolset import Check
from rootcall.servers.kubernetes.backends.base import Backend, Installed
from rootcall.servers.kubernetes.backends.live import LiveCluster
from rootcall.servers.kubernetes.fetch import EVERY_CUSTOM_KIND, EVERYTHING, namespaces_for, read
from rootcall.servers.kubernetes.kinds import KINDS, SCANNED
from rootcall.servers.kubernetes.objects import Tree

# Rules tell a pod that is starting from one that is stuck by ages of half a minute and up.
MAX_CLOCK_SKEW_S = 30


async def examine(name: str, backend: Backend, call: Call) -> list[Check]:
    if isinstance(backend, LiveCluster):
        return await _examine_live(call, backend)
    reading = await read(backend, [*KINDS, EVERY_CUSTOM_KIND], [None])
    return [Check(name, "file", "ok", f"{len(reading.objects)} objects.")]


async def _examine_live(call: Call, cluster: LiveCluster) -> list[Check]:
    name = cluster.name
    reply = await cluster.get("/version", cache=False)
    checks = [Check(name, "url", "ok", f"Kubernetes {Tree(reply.json()).text('gitVersion')}.")]
    if reply.clock and abs(skew := reply.clock - call.now.timestamp()) > MAX_CLOCK_SKEW_S:
        checks.append(Check(name, "clock", "warning", f"The cluster's clock is {skew:+.0f} s off.", "Run NTP on both."))
    installed = await cluster.installed()
    checks += _custom_checks(cluster, installed)
    refused = dict(installed.failures)
    for kind in (*(KINDS[kind_name] for kind_name in SCANNED), *installed.kinds):
        for namespace in namespaces_for(cluster, call.scope, None) if kind.namespaced else [None]:
            try:
                await cluster.objects(kind, namespace, EVERYTHING, most=1)
            except RootcallError as error:
                refused[kind.name] = error
    if not refused:
        return [*checks, Check(name, "permissions", "ok", "Every kind that a scan reads can be listed.")]
    message, hint = f"Cannot list {', '.join(refused)}.", next(iter(refused.values())).hint
    return [*checks, Check(name, "permissions", "failed" if "Pod" in refused else "warning", message, hint)]


def _custom_checks(cluster: LiveCluster, installed: Installed) -> Iterator[Check]:
    for group, plurals in cluster.place.custom_resources.items():
        served = {kind.plural for kind in installed.kinds if kind.group == group}
        if absent := [plural for plural in plurals if plural not in served and not (plural == "*" and served)]:
            message = f"custom_resources names {', '.join(absent)} in {group}, which the cluster does not have."
            yield Check(cluster.name, "field", "warning", message, "`kubectl api-resources` lists the names.")
    if installed.other_groups:
        message = f"Custom resources of these groups are not read: {', '.join(installed.other_groups)}."
        yield Check(cluster.name, "kinds", "ok", message, "Add those that can break a service to custom_resources.")
