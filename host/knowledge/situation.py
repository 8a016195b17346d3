"""An investigation as runbooks, playbooks and past cases are matched against it."""

import re
from dataclasses import dataclass
from typing import Self

from rootcall.host.evidence import EvidenceCollector
from rootcall.host.observations import observe
from rootcall.schema.config.root import Config
from rootcall.schema.finding import Finding
from rootcall.schema.report import Report, Suspect

# A weaker finding may be harmless, and should not start a playbook or tell one incident from another.
NOTABLE = 0.5
# The strongest few describe an incident; the long tail is noise that differs every time.
MAX_SYMPTOMS = 10
NAME = re.compile(r"\w+(?:[-.]\w+)*", re.ASCII)
_ALERT_NAME = re.compile(r"\b(?:[A-Z]+[a-z0-9]+){2,}\b", re.ASCII)


@dataclass(frozen=True)
class Situation:
    report: Report
    findings: list[Finding]  # the notable ones, strongest first

    @classmethod
    def of(cls, report: Report, collector: EvidenceCollector, config: Config) -> Self:
        seen = observe(collector.results, report.window, config.investigation.aliases)
        findings = (cited.item for cited in seen.findings)
        return cls(report, [found for found in findings if found.strength >= NOTABLE or found.kind == "alert_firing"])

    @property
    def lead(self) -> Suspect | None:
        """The culprit, or the best guess."""
        return self.report.suspects[0] if self.report.suspects and self.report.verdict != "healthy" else None

    @property
    def symptoms(self) -> list[str]:
        return list(dict.fromkeys(f"{finding.entity.name} {finding.kind}" for finding in self.findings))[:MAX_SYMPTOMS]

    @property
    def alerts(self) -> list[str]:
        """Those that the question may name, and those that fire on the lead or on what it affects."""
        firing = (one for one in self.findings if one.kind == "alert_firing" and one.entity.name in self.involved)
        return list(dict.fromkeys([*_ALERT_NAME.findall(self.report.question), *(f.subject or "" for f in firing)]))

    @property
    def entities(self) -> set[str]:
        """Every name that the report knows to be part of the system."""
        ends = (end.name for edge in self.report.edges for end in (edge.caller, edge.callee))
        return {*ends, *self.report.affected, *(suspect.entity for suspect in self.report.suspects)}

    @property
    def involved(self) -> set[str]:
        """The lead, its victims, what it calls, and whatever the question names."""
        names = {self.lead.entity, *self.report.affected} if self.lead else set()
        for edge in self.report.edges:
            if self.lead and self.lead.entity in (edge.caller.name, edge.callee.name):
                names |= {edge.caller.name, edge.callee.name}
        return names | set(NAME.findall(self.report.question))
