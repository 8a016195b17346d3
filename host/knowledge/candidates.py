"""An investigation as a candidate for the past cases."""

from pathlib import Path

from rootcall.files.cases import Case, write_case
from rootcall.host.knowledge.situation import Situation
from rootcall.schema.knowledge import CaseFacts


def keep_candidate(folder: Path, situation: Situation) -> None:
    """It holds names and kinds of finding, and no log line or business record."""
    report, lead, symptoms = situation.report, situation.lead, situation.symptoms
    entities = [finding.entity for finding in situation.findings if f"{finding.entity.name} {finding.kind}" in symptoms]
    case = Case(
        status="candidate",
        question=" ".join(report.question.split()),
        services=sorted({*(entity.name for entity in entities), *([lead.entity] if lead else [])}),
        namespaces=sorted({item.namespace for item in (*entities, lead) if item and item.namespace}),
        owner=lead.owner if lead else None,
        case=CaseFacts(
            entity=lead.entity if lead else None,
            cause=lead.cause if lead else None,
            day=(report.onset or (report.window.start if report.window else report.created_at)).date(),
            symptoms=symptoms,
        ),
    )
    write_case(folder / f"{report.id}.md", case)
