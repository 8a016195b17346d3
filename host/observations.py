"""Everything that the steps so far have shown, with every name resolved: the arbiter's whole input."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from rootcall.host.attribution import attributed, coinciding
from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.evidence import Cited, Result, Step
from rootcall.schema.base import Parsed
from rootcall.schema.entity import OUT_OF_SCOPE, Entity
from rootcall.schema.errors import SKIPPED_FILE, FileError
from rootcall.schema.finding import Aspect, Checked, Coverage, Finding
from rootcall.schema.report import BlindSpot, StepRecord
from rootcall.schema.servers import is_scan
from rootcall.schema.topology import Change, Component, Edge, Resource
from rootcall.schema.window import Window

CitedFinding = Cited[Finding]

# Of the window, at its end; and the least that counts, since the newest samples are always on their way.
_MOST_MISSING, _SCRAPE_LAG = 0.3, timedelta(seconds=45)


@dataclass(frozen=True)
class Observations:
    window: Window | None
    findings: list[CitedFinding]
    changes: list[Cited[Change]]
    edges: list[Edge]
    normal: dict[Entity, list[Cited[Checked]]]
    blind_spots: list[BlindSpot]
    resolver: EntityResolver
    beside_hidden: set[Entity]  # their trouble involves a service that the caller may not see
    above_hidden: set[Entity]  # they call one, whose state is not known
    restricted: bool = False  # there may be services that the caller may not see

    @property
    def gaps(self) -> list[BlindSpot]:
        """The blind spots of sources that are set up."""
        return [spot for spot in self.blind_spots if spot.configured]

    @property
    def blind(self) -> set[str]:
        """The sources with a blind spot, set up or not."""
        return {spot.source for spot in self.blind_spots}

    @property
    def checks(self) -> list[Cited[Checked]]:
        return [checked for checks in self.normal.values() for checked in checks]

    def changes_of(self, entity: Entity) -> list[Cited[Change]]:
        return [cited for cited in self.changes if cited.item.entity == entity]

    def found_normal(self, entity: Entity, aspects: Iterable[Aspect]) -> list[Cited[Checked]]:
        wanted = set(aspects)
        return [checked for checked in self.normal.get(entity, []) if wanted.intersection(checked.item.aspects)]


def observe(results: Sequence[Result], window: Window | None, aliases: Mapping[str, str]) -> Observations:
    def every(name: str, model: type[Parsed]) -> list[Cited[Parsed]]:
        return [item for result in results for item in result.items(name, model)]

    findings, changes, normal = every("findings", Finding), every("changes", Change), every("normal", Checked)
    beside_hidden = [found.item.entity for found in findings if found.item.peer == OUT_OF_SCOPE]
    findings, unseen = _within_sight(findings)
    edges = [cited.item for cited in every("edges", Edge)]
    above_hidden = [edge.caller for edge in edges if edge.callee == OUT_OF_SCOPE]
    edges = [edge for edge in edges if OUT_OF_SCOPE not in (edge.caller, edge.callee)]
    mentioned = [
        *(entity for edge in edges for entity in (edge.caller, edge.callee)),
        *(entity for found in findings for entity in (found.item.entity, found.item.peer) if entity),
        *(cited.item.entity for cited in changes),
        *(cited.item.entity for cited in normal),
    ]
    views = [(cited.server, cited.item) for cited in every("components", Component)]
    resources = [cited.item for cited in every("resources", Resource)]
    resolver = EntityResolver(mentioned, resources, aliases, views)
    if owners := coinciding([found.item for found in findings], resolver):
        resolver = EntityResolver(mentioned, resources, aliases, views, owners)
    findings = list(attributed(findings, resolver))
    resolve = resolver.resolve
    resolved = (replace(cited, item=cited.item.but(entity=resolve(cited.item.entity))) for cited in changes)
    distinct: dict[object, Cited[Change]] = {}
    for cited in resolved:
        distinct.setdefault((cited.item.entity, cited.item.kind, cited.item.at, cited.item.summary), cited)
    normal_by_entity = defaultdict(list)
    for checked in normal:
        normal_by_entity[resolve(checked.item.entity)].append(checked)
    spots = [*(spot for result in results for spot in _blind_spots(result)), *unseen]
    return Observations(
        window=window or scanned_window(results),
        findings=sorted(_strongest(findings, resolver), key=lambda found: found.item.rank),
        changes=sorted(distinct.values(), key=lambda cited: cited.item.at),
        edges=_calls(edges, findings, resolver),
        normal=dict(normal_by_entity),
        blind_spots=list({(spot.source, spot.reason): spot for spot in spots}.values()),
        resolver=resolver,
        beside_hidden=set(map(resolve, beside_hidden)),
        above_hidden=set(map(resolve, above_hidden)),
        restricted=any(covered.item.restricted for covered in every("coverage", Coverage)),
    )


def _strongest(findings: Sequence[CitedFinding], resolver: EntityResolver) -> list[CitedFinding]:
    """One of each, since a closer look repeats what the first scan found."""
    kept: dict[object, CitedFinding] = {}
    for cited in findings:
        named, peer = cited.item.entity, cited.item.peer
        finding = cited.item.but(entity=resolver.resolve(named), peer=peer and resolver.resolve(peer))
        key = (cited.server, finding.entity, finding.kind, finding.peer, finding.subject, finding.cause)
        known = kept.get(key)
        if known is None or finding.strength > known.item.strength or (finding.due and not known.item.due):
            kept[key] = replace(cited, item=finding)
        if replicas := resolver.replicas_with(named):  # each writes a log under its own name
            affected = sorted({named.name, *(known.item.instances if known else ())})
            kept[key] = replace(kept[key], item=kept[key].item.but(instances=affected, instances_total=len(replicas)))
    return list(kept.values())


def _calls(edges: Sequence[Edge], findings: Sequence[CitedFinding], resolver: EntityResolver) -> list[Edge]:
    """Those that a source lists, and those that a finding tells of."""
    told = (cited.item for cited in findings if cited.item.kind != "object_fault")
    calls: dict[tuple[Entity, Entity], Edge] = {}
    for edge in (*edges, *(Edge(caller=one.entity, callee=one.peer, inferred=True) for one in told if one.peer)):
        caller, callee = resolver.resolve(edge.caller), resolver.resolve(edge.callee)
        first = calls.get((caller, callee), edge)
        inferred = first.inferred and edge.inferred
        calls[caller, callee] = Edge(caller=caller, callee=callee, calls=first.calls or edge.calls, inferred=inferred)
    return [edge for edge in calls.values() if edge.caller != edge.callee]


def _within_sight(findings: Sequence[CitedFinding]) -> tuple[list[CitedFinding], list[BlindSpot]]:
    """What the caller may not see is a blind spot, never a suspect."""
    kept, spots = [], []
    for cited in findings:
        if cited.item.peer != OUT_OF_SCOPE:
            kept.append(cited)
            continue
        reason = f"The trouble of {cited.item.entity.name} involves a service outside your scope."
        spots.append(BlindSpot(source=cited.server, reason=reason, hint="Ask someone with a wider scope to look."))
        if cited.item.kind != "call_delay":  # with one end gone, the other would take all the blame
            kept.append(replace(cited, item=cited.item.but(peer=None)))
    return kept, spots


def is_survey(step: Step | StepRecord) -> bool:
    """Without an answer to such a step, part of the system went unseen."""
    is_wide = is_scan(step.server, step.tool) or step.tool in ("get_dependencies", "list_changes")
    return is_wide and "service" not in step.arguments


def scanned_window(results: Sequence[Result]) -> Window | None:
    """With no time given, each source scans its own default: the last hour, or a recording's case."""
    windows = [result.first.time_range for result in results if is_scan(result.step.server, result.step.tool)]
    known = [window for window in windows if window]
    return Window(start=min(window.start for window in known), end=max(other.end for other in known)) if known else None


def _blind_spots(result: Result) -> Iterator[BlindSpot]:
    step, first = result.step, result.first
    if not is_survey(step):
        return
    scanned = is_scan(step.server, step.tool)
    coverage = result.parsed("coverage", Coverage)
    saw_anything = any(result.raw("normal")) or any(result.raw("findings"))
    if result.error:
        yield BlindSpot.of(step.server, result.error)
    elif damaged := [warning for warning in first.warnings if warning.startswith(SKIPPED_FILE)]:
        yield from (BlindSpot(source=step.server, reason=warning, kind=FileError.kind) for warning in damaged)
    elif first.status == "partial" or (scanned and first.status == "empty" and not saw_anything):
        yield BlindSpot(source=step.server, reason=first.warnings[0] if first.warnings else first.summary)
    elif unread := len([*result.raw("findings")]) - len(result.parsed("findings", Finding)):
        hint = "Upgrade the host, or correct the server's findings."
        yield BlindSpot(source=step.server, reason=f"{unread} finding(s) are not of a known shape.", hint=hint)
    elif step.server == "metrics" and (last := _ends_early(coverage, first.time_range)):
        hint = "Check that the source still collects, or export the whole window."
        reason = f"Its samples end at {last:%H:%M:%S} UTC, early in the window."
        yield BlindSpot(source=step.server, reason=reason, hint=hint)
    elif coverage and not any(covered.baseline or covered.snapshot for covered in coverage):
        hint = "Give a window that has data before it."
        yield BlindSpot(source=step.server, reason="There is no earlier data to compare with.", hint=hint)


def _ends_early(coverage: Sequence[Coverage], window: Window | None) -> datetime | None:
    last = min((covered.newest_sample for covered in coverage if covered.newest_sample), default=None)
    return last if last and window and window.end - last > max(window.length * _MOST_MISSING, _SCRAPE_LAG) else None
