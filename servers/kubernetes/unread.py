"""Custom kinds that were not read, and may hold the cause.

Most clusters have dozens of kinds that matter to no incident. One counts when an object that was read points at it.
"""

from collections.abc import Iterator

from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.kinds import is_custom, kind_key
from rootcall.servers.kubernetes.objects import Event, Tree


def unread_kinds(context: Context, live: bool) -> list[str]:
    """A warning, if such a kind owns a workload that is short of pods, or is being warned about."""
    read = {item.kind for item in context.cluster.custom}
    named = {(reference.text("kind"), reference.text("apiVersion")) for reference in _references(context)}
    missed = (pair for pair in named if is_custom(*pair) and kind_key(*pair) not in read)
    unread = sorted({f"{kind}.{version.partition('/')[0]}" for kind, version in missed})
    hint = "Add it to the source's custom_resources, and to the role." if live else "Add it to the dump."
    return [f"Blind spot: {', '.join(unread[:10])} is involved, and was not read. {hint}"] if unread else []


def _references(context: Context) -> Iterator[Tree]:
    cluster = context.cluster
    for workload in cluster.workloads.values():
        if workload.is_short and not workload.is_batch:
            yield from (item.owner for own in workload.objects for item in (own, *cluster.owners(own)))
    for item in cluster.all("Event"):
        event = Event.of(item)
        # Policy engines and node autoscalers warn about their cluster-wide objects all day, and so does an old series.
        if event.warning and event.about[1] and context.fresh(event.first) and event.overlaps(context.window):
            yield item.at("involvedObject") or item.at("regarding")
