"""What every rendering says in the same way: labels, times, quantities and the report's key facts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rootcall.messages import say, term
from rootcall.messages.text import duration
from rootcall.schema.finding import Language
from rootcall.schema.report import Claim, Report, StepRecord, Suspect

# More names than this are a count, not a list.
_NAMES_SHOWN = 6
# Room for "The cause is in" and not for a further fact. A second fault is given twice that.
_FILLER = 22


def zone_of(report: Report) -> tzinfo:
    try:
        return ZoneInfo(report.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):  # saved where the zone database is newer
        return UTC


def attributed(claim: Claim, language: Language) -> str:
    """A model's words are marked in front, where no shortening cuts the mark off."""
    return f"({say('report.by_model', language)}) {claim.text}" if claim.by == "model" else claim.text


@dataclass(frozen=True)
class Wording:
    report: Report

    def __call__(self, key: str, **values: object) -> str:
        return say(f"report.{key}", self.report.language, **values)

    def term(self, group: str, key: str) -> str:
        return term(group, key, self.report.language)

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(zone_of(self.report))

    def clock(self, moment: datetime) -> str:
        """With the date only where it is not that on which the window starts."""
        start = self.report.window.start if self.report.window else self.report.created_at
        same_day = self.local(moment).date() == self.local(start).date()
        return f"{self.local(moment):%H:%M:%S}" if same_day else self.moment(moment)

    def moment(self, moment: datetime) -> str:
        return f"{self.local(moment):%Y-%m-%d %H:%M:%S}"

    def length(self, length: timedelta) -> str:
        return duration(length, self.report.language)

    def names(self, names: Sequence[str]) -> str:
        shown = self("comma").join(names[:_NAMES_SHOWN])
        return f"{shown} {self('more', count=len(names) - _NAMES_SHOWN)}" if len(names) > _NAMES_SHOWN else shown

    def blamed(self, suspect: Suspect) -> str:
        return self.identity(suspect) + self("colon") + suspect.title

    def identity(self, suspect: Suspect) -> str:
        """The bare name, unless another suspect shares it."""
        twins = {str(other.as_entity) for other in self.report.suspects if other.entity == suspect.entity}
        return str(suspect.as_entity) if len(twins) > 1 else suspect.entity

    def standing(self, suspect: Suspect) -> str:
        """What the report takes this suspect for."""
        if suspect in self.faults:
            return self("cause" if suspect is self.culprit else "second_fault")
        return self.term("other", self.report.verdict)

    @property
    def culprit(self) -> Suspect | None:
        return self.report.culprit

    @property
    def second_faults(self) -> list[Suspect]:
        return [suspect for suspect in self.report.suspects[1:] if suspect.independent] if self.culprit else []

    @property
    def faults(self) -> list[Suspect]:
        return [self.culprit, *self.second_faults] if self.culprit else []

    @property
    def others(self) -> list[Suspect]:
        return [suspect for suspect in self.report.suspects if suspect not in self.faults]

    @property
    def headline(self) -> str:
        if self.culprit:
            return self.blamed(self.culprit)
        return self.term("headline", "healthy" if self.report.verdict == "healthy" else "inconclusive")

    @property
    def summary(self) -> str:
        """Empty where it would only name again the faults that are shown anyway."""
        rest = summary = self.report.summary
        faults = self.faults
        for fault in faults:
            rest = rest.replace(fault.entity, "").replace(fault.title, "")
        repeats = faults and faults[0].title in summary and len(rest) <= _FILLER + _FILLER * 2 * len(faults[1:])
        return "" if repeats else summary

    @property
    def why(self) -> str:
        """What shows the cause, after the change that led to it."""
        chain = self.report.chain
        first = next((at for at, claim in enumerate(chain) if "/findings/" in claim.pointer), 0)
        if not (self.culprit and chain and self.report.summary.endswith(chain[first].text)):
            return self.report.summary  # it says more, such as a rival or a second fault
        return " → ".join(claim.text for claim in chain[: first + 1])

    @property
    def window(self) -> str | None:
        window = self.report.window
        if window is None:
            return None
        return f"{self('range', start=self.moment(window.start), end=self.clock(window.end))} {self.zone}"

    @property
    def zone(self) -> str:
        return str(zone_of(self.report))

    @property
    def duration(self) -> str | None:
        report = self.report
        if report.onset and report.ended:
            return self("ended", length=self.length(report.ended - report.onset), time=self.clock(report.ended))
        if report.onset and report.window:
            return self("ongoing", length=self.length(report.window.end - report.onset))
        return None

    @property
    def facts(self) -> dict[str, str]:
        """The short answers, by the key of their label. Those that are not known are left out."""
        report, culprit = self.report, self.culprit
        facts = {
            "cause": culprit and f"{culprit.as_entity} ({culprit.kind}) · {culprit.cause}",
            "category": culprit and self.term("category", culprit.category),
            "place": culprit and culprit.place,
            "owner": culprit and culprit.owner,
            "onset": report.onset and self.moment(report.onset),
            "duration": self.duration,
            "affected": self.names(report.affected),
        }
        return {key: value for key, value in facts.items() if value}

    def status(self, step: StepRecord) -> str:
        """A call to a source that was never set up fails, but nothing is wrong with it."""
        absent = any(spot.source == step.server and not spot.configured for spot in self.report.blind_spots)
        return "absent" if absent and step.status == "error" else step.status

    def blind_spots(self, with_hints: bool = True) -> list[str]:
        """Those that failed first; those that were never set up share one line."""
        lines = [
            spot.source + self("colon") + spot.reason + (f" {spot.hint}" if with_hints and spot.hint else "")
            for spot in self.report.blind_spots
            if spot.configured
        ]
        absent = list(dict.fromkeys(spot.source for spot in self.report.blind_spots if not spot.configured))
        return [*lines, self("not_set_up", sources=self("comma").join(absent))] if absent else lines

    @property
    def effort(self) -> str:
        usage = self.report.usage
        spent = self("usage", calls=usage.tool_calls, seconds=f"{usage.seconds:.1f}")
        return f"{spent} · {self.report.versions.model or self('no_model')}"

    @property
    def provenance(self) -> str:
        report = self.report
        made = self("versions", **report.versions.model_dump())
        return " · ".join([report.id, self.moment(report.created_at), self("zone", zone=self.zone), self.effort, made])
