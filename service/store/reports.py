"""Stored reports. Each holds what its owner's scope let through, so it is found only under that owner."""

import math
from datetime import datetime

from pydantic import TypeAdapter
from sqlalchemy import Connection

from rootcall.schema.envelope import RawEnvelope
from rootcall.schema.report import Outcome, Report
from rootcall.service.store.model import Incident
from rootcall.service.store.sql import execute, texts

_EVIDENCE = TypeAdapter(dict[str, RawEnvelope])


def save_report(connection: Connection, outcome: Outcome, owner: str | None) -> None:
    """The owner is the user that it was investigated as; None is the host itself. Replaces one with the same id."""
    save = """INSERT INTO reports VALUES (:id, :owner, :at, :report, :evidence)
        ON CONFLICT (owner, id) DO UPDATE SET created_at = :at, report = :report, evidence = :evidence"""
    report = outcome.report
    documents = {"report": report.model_dump_json(), "evidence": _EVIDENCE.dump_json(outcome.evidence).decode()}
    execute(connection, save, id=report.id, owner=owner or "", at=report.created_at.timestamp(), **documents)


def load_report(connection: Connection, report_id: str, owner: str | None) -> Outcome | None:
    if not report_id.isprintable():  # PostgreSQL refuses to be asked about a NUL
        return None
    query = "SELECT report, evidence FROM reports WHERE id = :id AND owner = :owner"
    if (row := execute(connection, query, id=report_id, owner=owner or "").first()) is None:
        return None
    return Outcome(report=Report.model_validate_json(row.report), evidence=_EVIDENCE.validate_json(row.evidence))


def outcome_of(connection: Connection, incident: Incident) -> Outcome | None:
    """Its diagnosis, which the host made as itself."""
    return load_report(connection, incident.report_id, None) if incident.report_id else None


def list_reports(connection: Connection, owner: str | None, limit: int, before: datetime | None = None) -> list[Report]:
    """Newest first, without their evidence. `before` is the last page's last `created_at`."""
    query = "SELECT report FROM reports WHERE owner = :owner AND created_at < :at ORDER BY created_at DESC LIMIT :limit"
    found = texts(connection, query, owner=owner or "", at=before.timestamp() if before else math.inf, limit=limit)
    return [Report.model_validate_json(report) for report in found]
