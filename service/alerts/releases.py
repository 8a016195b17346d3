"""A failed release as an alert, so that it is grouped, silenced and remedied like any other.

No sender repeats or resolves it. It ends when an action was taken on its service, or another release replaced it.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from rootcall.schema.entity import PLACE, alike
from rootcall.schema.report import Outcome, Report
from rootcall.schema.topology import Change
from rootcall.service.alerts.reading import Notice, Reader
from rootcall.service.store.alerts import Stored, firing_alerts
from rootcall.service.store.reports import load_report

NAME = "ReleaseFailed"
# Only the route sets an alert's source, so nobody can post one that passes for these.
SOURCE = "release"


def notice_of(release: Change, report: Report, reader: Reader, now: datetime) -> Notice:
    place = release.entity.model_dump(include={*PLACE}, exclude_none=True)
    labels = {"alertname": NAME, "severity": "critical", "service": release.entity.name, **place}
    item = {
        "status": "firing",
        "labels": labels | {"released_at": release.at.isoformat()},
        "annotations": {"summary": release.summary},
        "startsAt": (report.onset or release.at).isoformat(),
        "generatorURL": release.link,
    }
    notice = reader.alert(item, "release", now)
    # Added after redaction, which could take an id for a secret.
    annotations = notice.alert.annotations | {"report": report.id, "change": release.model_dump_json()}
    return replace(notice, alert=notice.alert.but(entity=release.entity, annotations=annotations))


def failed_releases(connection: Connection, incident_id: str | None = None) -> list[tuple[Stored, Change]]:
    """Those that still fire, in one incident or in all."""
    return [
        (stored, Change.model_validate_json(stored.alert.annotations["change"]))
        for stored in firing_alerts(connection, SOURCE)
        if incident_id in (None, stored.incident_id)
    ]


def outcome_of_release(connection: Connection, incident_id: str) -> Outcome | None:
    """The check's report on the newest failed release in this incident."""
    if not (failed := failed_releases(connection, incident_id)):
        return None
    stored, _ = max(failed, key=lambda pair: pair[1].at)
    return load_report(connection, stored.alert.annotations["report"], None)


def is_replaced(release: Change, changes: Sequence[Change], now: datetime) -> bool:
    """By a later deploy of its service. Two systems may announce one version, and that replaces nothing."""
    return any(
        change.kind == "deploy"
        and release.at < change.at <= now
        and alike(change.entity, release.entity)
        and (change.after is None or change.after != release.after)
        for change in changes
    )
