"""One service's metrics, read by instance and operation, to judge its release."""

from collections.abc import Iterator
from dataclasses import replace

from rootcall.policy.tool import Answer
from rootcall.schema.finding import Scan
from rootcall.schema.window import Window
from rootcall.servers.kit.changepoint.series import Frame
from rootcall.servers.kit.sources import fitted
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.metrics.collect import Collector
from rootcall.servers.metrics.contrast import HANDLES, Rollout, contrast
from rootcall.servers.metrics.conventions import Conventions
from rootcall.servers.metrics.fetch import Attempts, read_metrics
from rootcall.servers.metrics.inventory import Inventory, take_inventory
from rootcall.servers.metrics.jobs import with_shared_jobs
from rootcall.servers.metrics.measures import Measure, Term
from rootcall.servers.metrics.series import Matcher, Selector
from rootcall.servers.metrics.view import View

_READ = ("latency", "error_ratio", "traffic", "cpu_usage", "memory_usage", "restarts", "info")


async def compare_source(view: View, window: Window, rollout: Rollout, redact: Redact) -> Answer[Scan]:
    view = await with_shared_jobs(view, window)
    inventory = await take_inventory(view, window)
    inventory = replace(inventory, measures=list(_measures(inventory, view.conventions)), days=[])
    collector = Collector(view, inventory)
    read, gaps = await read_metrics(inventory, collector, Attempts())
    frame = Frame(inventory.grid.times, inventory.grid.step, window.start.timestamp())
    plans = {id(reading): plan for plan, reading in read}
    scan = Scan()
    entities = {track.who.entity for _, reading in read for track in reading.tracks}
    for entity in sorted(filter(view.wants, entities), key=str):
        found, checked = contrast(entity, [reading for _, reading in read], frame, rollout, view.conventions.packs)
        scan.normal.append(checked)
        for finding, reading, labels in found:
            plan = plans[id(reading)]
            told = (label for label in (plan.naming.label, *plan.measure.roles.part) if label in labels)
            query = collector.query_for(plan, [Matcher(label, "=", labels[label]) for label in told])
            if view.shows(finding):
                scan.findings.append(fitted(view.cited(finding, query, inventory.grid.window, redact)))
    summary = f"{len(scan.findings)} way(s) in which the new instances of {view.service} are worse."
    return Answer(summary, scan, view.backend.name, "partial" if gaps else "ok", window, warnings=gaps)


def _measures(inventory: Inventory, conventions: Conventions) -> Iterator[Measure]:
    for measure in (measure for measure in inventory.measures if measure.signal in _READ):
        if measure.signal in ("latency", "error_ratio") and not measure.client:
            roles = measure.roles.but(part=measure.roles.operation)
            measure = replace(measure, roles=roles, by_operation=True)
        yield measure
        if measure.form == "failed" and not measure.client:
            yield replace(measure, failing="4..")
    for name in sorted(inventory.names.intersection(HANDLES)):
        yield Measure(name, "other", Term(Selector.named(name), False, "max"), conventions.roles_for(name), scale=1)
