"""The items of evidence that a report cites, numbered, and what the page draws from them."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pydantic import JsonValue

from rootcall.host.claims.cited import resolve
from rootcall.host.examples import example_of
from rootcall.report.waterfall import Span, Waterfall, waterfall_of
from rootcall.schema.base import Model, Parsed, read_as
from rootcall.schema.envelope import RawEnvelope
from rootcall.schema.finding import Checked, Finding
from rootcall.schema.report import Claim, Outcome
from rootcall.schema.topology import Change
from rootcall.schema.window import Moment


class LogLine(Model):
    time: Moment
    message: str


@dataclass(frozen=True)
class Exhibit:
    number: int
    claim: Claim  # the first that cites it
    envelope: RawEnvelope | None
    item: JsonValue
    example: RawEnvelope | None  # the lines or the request behind it

    @cached_property
    def finding(self) -> Finding | None:
        return read_as(Finding, self.item)

    @cached_property
    def change(self) -> Change | None:
        return read_as(Change, self.item)

    @property
    def query(self) -> str | None:
        evidence = self.envelope and self.envelope.evidence
        return (self.finding and self.finding.query) or (evidence.query if evidence else None)

    @property
    def link(self) -> str | None:
        """Only a web address: a link comes from telemetry, where `javascript:` could be planted."""
        holders = (self.finding, self.change, self.envelope and self.envelope.evidence)
        links = (holder.link for holder in holders if holder and holder.link)
        return next((link for link in links if link.lower().startswith(("http://", "https://"))), None)

    @property
    def lines(self) -> list[LogLine]:
        """Oldest first."""
        return sorted(_items(LogLine, self.example, "lines"), key=lambda line: line.time)

    @property
    def waterfall(self) -> Waterfall | None:
        return waterfall_of(_items(Span, self.example, "spans"), self.finding)

    @property
    def raw(self) -> str:
        """The item, less the trend, which is drawn."""
        item = {k: v for k, v in self.item.items() if k != "trend"} if isinstance(self.item, dict) else self.item
        return json.dumps(item, indent=2, ensure_ascii=False)


@dataclass(frozen=True)
class Event:
    at: datetime
    kind: str  # change, finding, recovered, window_start or window_end
    exhibit: Exhibit | None = None


class Exhibits:
    def __init__(self, outcome: Outcome, claims: list[Claim]) -> None:
        self._cited: dict[tuple[str, str], Exhibit] = {}
        for claim in claims:
            if (claim.evidence, claim.pointer) not in self._cited:
                envelope = outcome.evidence.get(claim.evidence)
                item = resolve(envelope, claim.pointer) if envelope else None
                exhibit = Exhibit(len(self._cited) + 1, claim, envelope, item, _example(claim, outcome))
                self._cited[claim.evidence, claim.pointer] = exhibit

    def of(self, claim: Claim) -> Exhibit:
        return self._cited[claim.evidence, claim.pointer]

    def all(self) -> list[Exhibit]:
        return list(self._cited.values())

    def behind(self, claims: list[Claim]) -> list[Exhibit]:
        return list({self.of(claim).number: self.of(claim) for claim in claims}.values())


def timeline(outcome: Outcome, exhibits: list[Exhibit]) -> list[Event]:
    """Empty when it would show nothing but the window."""
    events = [Event(one.change.at, "change", one) for one in exhibits if one.change]
    events += [Event(one.finding.onset, "finding", one) for one in exhibits if one.finding and one.finding.onset]
    report = outcome.report
    if events and report.ended:
        events.append(Event(report.ended, "recovered"))
    if events and report.window:
        events = [Event(report.window.start, "window_start"), *events, Event(report.window.end, "window_end")]
    return sorted(events, key=lambda event: event.at)


def found_normal(outcome: Outcome) -> dict[str, int]:
    """For each aspect, how many entities a scan checked and found normal."""
    entities: dict[str, set[str]] = defaultdict(set)
    for envelope in outcome.evidence.values():
        for checked in _items(Checked, envelope, "normal"):
            for aspect in checked.aspects:
                entities[aspect].add(str(checked.entity))
    return {aspect: len(names) for aspect, names in entities.items()}


def _example(claim: Claim, outcome: Outcome) -> RawEnvelope | None:
    if (wanted := example_of(claim, outcome.report, outcome.evidence)) is None:
        return None
    taken = (step for step in outcome.report.steps if (step.tool, step.arguments) == (wanted.tool, wanted.arguments))
    return next((outcome.evidence.get(name) for step in taken for name in step.evidence), None)


def _items(model: type[Parsed], envelope: RawEnvelope | None, name: str) -> list[Parsed]:
    listed = (envelope.data or {}).get(name) if envelope else None
    return [parsed for item in listed if (parsed := read_as(model, item))] if isinstance(listed, list) else []
