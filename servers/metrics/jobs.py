"""Scrape jobs that hold several services, which only their hosts tell apart."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import combinations

from rootcall.schema.errors import InputError
from rootcall.schema.names import Address, name_key, without_replica
from rootcall.schema.window import Window
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.quoting import literal
from rootcall.servers.metrics.identity import first_of
from rootcall.servers.metrics.measures import measures_for
from rootcall.servers.metrics.promql import label_list
from rootcall.servers.metrics.series import NAME, Grid, Labels, Matcher, Selector, duration_text
from rootcall.servers.metrics.view import View

_MOST_SERIES, _MOST_JOBS, _MOST_METRICS = 5000, 20, 20
_FIRST_SCRAPES, _SPAN_S = timedelta(minutes=1), 120
# Replicas are numbered, or have generated names. Two plain words may still be a pair, such as blue and green.
_PLAIN_NAME, _MORE_THAN_A_PAIR = re.compile(r"[a-z]+(?:[-_][a-z]+)*"), 3


async def with_shared_jobs(view: View, window: Window) -> View:
    """The view in which each target of such a job is named after its host."""
    if view.scope.services.allow_regex is not None:  # it allows jobs, and would hide the services in them
        return view
    try:
        found = await _shared_jobs(view, window)
    except InputError:  # too many series to ask about, so each job stays one service
        return view
    roles = view.conventions.labels
    labels = roles.but(shared_jobs=(*roles.shared_jobs, *found))
    return replace(view, conventions=view.conventions.but(labels=labels)) if found else view


async def _shared_jobs(view: View, window: Window) -> list[str]:
    conventions, roles = view.conventions, view.conventions.labels
    targets = await _listed(view, Selector.named("up"), ["job", "instance"], window)
    hosts = {job: _hosts(job, own) for job, own in group_by(targets, lambda target: target.get("job", "")).items()}
    jobs = sorted(job for job in hosts if len(hosts[job]) > 1 and job != view.service)[:_MOST_JOBS]
    if not jobs:
        return []
    of_jobs = Matcher("job", "=~", "|".join(map(literal, jobs)))
    names = await view.backend.label_values(NAME, Selector((of_jobs,)), window)
    # The targets of a product's exporter are one component, whatever their hosts are called.
    measures = measures_for([name for name in names if not name.startswith(conventions.packs.prefixes)], conventions)
    counted = [measure.top.metric for measure in measures if measure.signal == "traffic" and not measure.client]
    if not counted:
        return []
    selector = Selector.one_of(counted[:_MOST_METRICS]).where(of_jobs)
    served = await _listed(view, selector, [NAME, "job", "instance", *roles.operation], window)
    return [
        job
        for job, own in group_by(served, lambda labels: labels["job"]).items()
        if _serve_different_things(own, roles.operation, targets)
    ]


async def _listed(view: View, selector: Selector, by: Sequence[str], window: Window) -> list[Labels]:
    """The values of these labels, in the series that no label of a service or a pod names."""
    roles, present = view.conventions.labels, await view.backend.label_names(selector, window)
    if "job" not in present or "instance" not in present:
        return []
    unnamed = selector.where(*(Matcher(label, "=", "") for label in (*roles.service, *roles.pod) if label in present))
    by = [label for label in by if label in (NAME, *present)]
    # As the window opens, so that instances which replace one another in it are not taken to run side by side.
    opening = Grid(min(window.end, window.start + _FIRST_SCRAPES).timestamp(), _SPAN_S, 1)
    seen = f"last_over_time({await view.confined(unnamed, window)}[{duration_text(_SPAN_S)}])"
    query = f"topk({_MOST_SERIES}, count by {label_list(by)} ({seen}))"
    return [series.labels for series in (await view.backend.query(query, opening)).series]


def _address(labels: Labels) -> Address:
    return Address.parse(labels.get("instance", "")) or Address("")


def _service(labels: Labels) -> str:
    return without_replica(_address(labels).short_host)


def _hosts(job: str, targets: Sequence[Labels]) -> set[str]:
    """Their names, if each could be that of a service other than the job."""
    names = set(map(_service, targets))
    are_replicas = all(name_key(job) in name_key(name) for name in names)
    return names if all(map(_PLAIN_NAME.fullmatch, names)) and not are_replicas else set()


def _serve_different_things(served: Sequence[Labels], operation: Sequence[str], targets: Sequence[Labels]) -> bool:
    """Replicas answer the same routes. Where no label gives a route, only the addresses can tell."""
    routes = [
        {re.sub(r"\d+", "", first_of(operation, labels) or "") for labels in own}
        for own in group_by(served, _service).values()
    ]
    if any(map(any, routes)):
        return any(_differ(one, other) for one, other in combinations(routes, 2))
    addresses = set(map(_address, served))
    # A host with a second target, such as a node exporter, is a machine and not a container.
    if {address.host for address in addresses} & {other.host for other in {*map(_address, targets)} - addresses}:
        return False
    return len(routes) >= _MORE_THAN_A_PAIR or (len(routes) > 1 and len({address.port for address in addresses}) > 1)


def _differ(one: Collection[str], other: Collection[str]) -> bool:
    """At most half of each one's routes are common to both, as /health is. A standby has only some of the other's."""
    return 2 * len({*one} & {*other}) <= min(len(one), len(other))
