"""From the first suspect's stack trace to its line, and its last commit. Neither changes the verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from rootcall.host.claims.cited import resolve
from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.evidence import Cited, EvidenceCollector, Result, Step
from rootcall.schema.base import read_as
from rootcall.schema.code import Blamed, Frame, Repository, Symbol
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import JsonObject
from rootcall.schema.finding import Finding
from rootcall.schema.report import Claim, Report

# A commit this long before the window may have been deployed just now. An older one is told as part of the story.
RECENT = timedelta(days=7)
_FAULTS = ("error_logs", "error_origin", "log_new", "flow_change")


async def with_source(report: Report, collector: EvidenceCollector, resolver: EntityResolver) -> Report:
    return await _Locator(report, collector, resolver).run() if report.suspects else report


@dataclass(frozen=True)
class _Locator:
    report: Report
    collector: EvidenceCollector
    resolver: EntityResolver

    async def run(self) -> Report:
        report, suspect = self.report, self.report.suspects[0]
        fault = next((finding for finding in self._faults() if finding.frames), None)
        if not fault or not (where := await self._repository(fault.entity)):
            return report
        if moment := suspect.onset or (report.window and report.window.end):
            where["at"] = moment.isoformat()
        if not (found := await self._line(fault.frames, where)):
            return report
        symbol = found.item
        line = self._claim("claim.line", found, line=symbol.line, path=symbol.path, text=symbol.text)
        suspect = suspect.but(evidence_for=[*suspect.evidence_for, line], evidence=[*suspect.evidence, found.evidence])
        chain, changes = [line], report.changes
        if blamed := await self._blame(symbol):
            commit = blamed.item.changed
            told = commit.model_dump() | {"at": f"{commit.at:%Y-%m-%d %H:%M} UTC"}
            claim = self._claim("claim.commit", blamed, line=symbol.line, path=symbol.path, **told)
            if report.window and commit.at >= report.window.start - RECENT:
                changes = [*changes, claim]
            else:
                chain.append(claim)
        # The chain runs from the change, if there is one, through the fault to its victims.
        after = next((at + 1 for at, claim in enumerate(report.chain) if "/findings/" in claim.pointer), 0)
        chain = [*report.chain[:after], *chain, *report.chain[after:]] if report.chain else []
        return report.but(suspects=[suspect, *report.suspects[1:]], chain=chain, changes=changes)

    def _claim(self, key: str, cited: Cited[Symbol] | Cited[Blamed], **values: object) -> Claim:
        # A closing mark inside a quotation would end it.
        quotable = {name: str(value).replace("”", "…") for name, value in values.items()}
        return Claim(text=self.collector.say(key, **quotable), evidence=cited.evidence, pointer=cited.pointer)

    async def _take(self, tool: str, arguments: JsonObject, reason: str, all_pages: bool = False) -> Result:
        return await self.collector.take(Step("code", "code", tool, arguments, self.collector.say(reason), all_pages))

    def _faults(self) -> Iterator[Finding]:
        """Only what the suspect is blamed for: any busy service also logs stack traces that mean nothing."""
        suspect, evidence = self.report.suspects[0], self.collector.evidence
        for claim in suspect.evidence_for:
            item = resolve(evidence[claim.evidence], claim.pointer) if claim.evidence in evidence else None
            finding = read_as(Finding, item)
            if finding and finding.kind in _FAULTS and self.resolver.resolve(finding.entity).name == suspect.entity:
                yield finding

    async def _repository(self, entity: Entity) -> JsonObject | None:
        """The one that lists the service, or else the one that the CMDB names. None is ever guessed."""
        entity = self.resolver.resolve(entity)
        listed = await self._take("list_repositories", {}, "step.repositories", all_pages=True)
        self._note_failure(listed)
        known = listed.parsed("repositories", Repository)
        if any(entity.name in repository.services for repository in known):
            return {"service": entity.name}
        resource = self.resolver.resource(entity)
        return {"repository": resource.repository} if known and resource and resource.repository else None

    async def _line(self, frames: list[Frame], where: JsonObject) -> Cited[Symbol] | None:
        """The innermost frame that is in the repository, if the source there bears it out."""
        for frame in frames:
            place: JsonObject = {"path": frame.path, "line": frame.line}
            result = await self._take("read_code", where | place, "step.line")
            past_the_end = result.first.error is not None and result.first.error.kind == "invalid_input"
            if not past_the_end and self._note_failure(result):
                return None
            found = [cited for cited in result.items("symbols", Symbol) if frame.is_in(cited.item)]
            fitting = [cited for cited in found if frame.fits(cited.item)]
            if len(fitting) == 1:
                return fitting[0]
            if past_the_end or (found and not fitting):
                self.collector.note("other_version", path=frame.path)
                return None
        return None

    async def _blame(self, symbol: Symbol) -> Cited[Blamed] | None:
        if not symbol.commit:
            return None
        place: JsonObject = {"repository": symbol.repository, "revision": symbol.commit}
        place |= {"path": symbol.path, "line": symbol.line}
        result = await self._take("blame_code", place, "step.blame")
        self._note_failure(result)
        return next((cited for cited in result.items("lines", Blamed) if not cited.item.or_earlier), None)

    def _note_failure(self, result: Result) -> bool:
        error = result.first.error
        if error is None or error.kind in ("not_configured", "not_found", "denied"):
            return False
        self.collector.note("unread", problem=f"{error.message} {error.hint}")
        return True
