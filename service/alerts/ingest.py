"""One transaction of the intake: alerts and changes are stored, and join the incidents where they belong."""

import uuid
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property

from sqlalchemy import Connection

from rootcall.schema.config.root import Config
from rootcall.schema.entity import Entity, alike
from rootcall.schema.topology import Change
from rootcall.service.alerts.briefing import note_changes
from rootcall.service.alerts.dedup import advance, is_flap, merged, standing
from rootcall.service.alerts.grouping import Grouper
from rootcall.service.alerts.reading import CLOCKS_DIFFER, Notice
from rootcall.service.alerts.releases import failed_releases, is_replaced
from rootcall.service.alerts.topology import Topology
from rootcall.service.alerts.unit_of_work import Touched, UnitOfWork
from rootcall.service.store import alerts
from rootcall.service.store.alerts import Stored
from rootcall.service.store.changes import save_changes
from rootcall.service.store.model import Alert, Incident
from rootcall.service.store.reports import outcome_of
from rootcall.service.store.watches import add_watch

# Alerts to a transaction: few enough that nobody waits a second for the database.
CHUNK = 500


class Ingest:
    def __init__(self, connection: Connection, config: Config, topology: Topology) -> None:
        alerts.take_turn(connection)
        self._connection, self._topology, self._now = connection, topology, datetime.now(UTC)
        self._settings, self._releases = config.alerts, config.releases
        self.work = UnitOfWork(connection, self._now + config.alerts.flap_window)

    def file(self, notices: Sequence[Notice]) -> str | None:
        """All of one fingerprint. Returns their incident: none for the end of an alert that was never seen to fire."""
        connection, now = self._connection, self._now.timestamp()
        firing = [notice.alert for notice in notices if notice.alert.status == "firing"]
        stored = alerts.latest_alert(connection, notices[0].alert.fingerprint)
        if stored is None:
            return self._open(notices, 0) if firing else None
        before, keys = stored.alert, {notice.series for notice in notices}
        changed = advance(alerts.load_series(connection, stored.id, keys), notices, now)
        began = any(series.resolved_at is None for series in changed.values())
        flaps = before.flaps + 1 if began and is_flap(before, firing[0], self._settings.flap_window) else 0
        if firing and self._starts_anew(stored, firing[-1], began, flaps):
            alerts.supersede(connection, stored.id)
            return self._open(notices, flaps)
        alerts.save_series(connection, stored.id, changed)
        fires = alerts.any_fires(connection, stored.id) if changed else before.status == "firing"
        after = merged([before, *(notice.alert for notice in notices)]).but(flaps=flaps or before.flaps)
        self._replace(stored, standing(after, fires))
        return stored.incident_id

    def add_changes(self, changes: Sequence[Change], deployment: str | None, recent: datetime) -> Touched:
        """A new deploy is watched if it is `recent` or later, and ends the failure of the release that it replaces."""
        connection = self._connection
        new = save_changes(connection, changes, deployment)
        deploys = {change_id: change for change_id, change in new.items() if change.kind == "deploy"}
        for change_id, change in deploys.items():
            if (deployment or self._releases.check_posted) and change.at >= recent:
                add_watch(connection, change_id, change, self._releases.watch_for)
        for stored, release in failed_releases(connection) if deploys else ():
            if is_replaced(release, list(deploys.values()), self._now + CLOCKS_DIFFER):
                self._end(stored, "Replaced by another release")
        return self.work.save() | note_changes(list(new.values()), self._topology, connection)

    def end_failures(self, incident_id: str, target: Entity) -> Touched:
        for stored, release in failed_releases(self._connection, incident_id):
            if alike(release.entity, target):
                self._end(stored, "Acted on")
        return self.work.save()

    def expire(self) -> Touched:
        since = self._now.timestamp() - self._settings.stale_after.total_seconds()
        for stored in alerts.unheard_alerts(self._connection, since, CHUNK):
            self._end(stored, "No longer repeated, so taken as over")
        return self.work.save()

    def _end(self, stored: Stored, why: str) -> None:
        """Without a word from its sender."""
        alerts.end_series(self._connection, stored.id)
        ended = stored.alert.but(status="resolved", ended_at=self._now)
        self._replace(stored, ended, why)

    def _starts_anew(self, stored: Stored, again: Alert, began: bool, flaps: int) -> bool:
        """Whether a firing alert has outlived the incident that it was in."""
        before, closed_at = stored.alert, self.work.get(stored.incident_id).closed_at
        if before.silenced:
            return not again.silenced
        if closed_at is None:
            return began and before.status == "resolved" and not flaps
        # An alert lags its symptom, so a repeat just after the incident closed says nothing new.
        return began or (before.status == "firing" and self._now - closed_at > self._settings.flap_window)

    def _replace(self, stored: Stored, after: Alert, ending: str = "Resolved") -> None:
        alerts.save_alert(self._connection, stored._replace(alert=after), self._now.timestamp())
        self.work.revise(stored.incident_id, stored.alert, after, ending)

    def _open(self, notices: Sequence[Notice], flaps: int) -> str:
        series = advance({}, notices, self._now.timestamp())
        alert = merged([notice.alert for notice in notices]).but(flaps=flaps)
        alert = standing(alert, any(one.resolved_at is None for one in series.values()))
        placement = self._grouper.place(alert)
        home = placement.home or self.work.open(alert)
        joined = self.work.join(home, alert, placement.deeper)
        for other in placement.explains:
            if self._gives_way(self.work.get(other), alert):
                joined += self.work.absorb(home, other)
        self._grouper.learn(self.work.get(home), joined)
        stored = Stored(uuid.uuid4().hex, home, alert)
        alerts.save_alert(self._connection, stored, self._now.timestamp())
        alerts.save_series(self._connection, stored.id, series)
        return home

    def _gives_way(self, incident: Incident, alert: Alert) -> bool:
        """Topology is only a guess, which overrules no plan, no person and no diagnosis."""
        if incident.plan or incident.feedback:
            return False
        outcome = outcome_of(self._connection, incident)
        culprit = outcome.report.culprit if outcome else None
        return culprit is None or (alert.entity is not None and culprit.entity == alert.entity.name)

    @cached_property
    def _grouper(self) -> Grouper:
        """Most notifications are repeats, which need no look at the other incidents."""
        grouper = Grouper(self.work.incidents, self._topology, self._settings.group_window)
        for incident in self.work.joinable():
            grouper.learn(incident, incident.entities)
        return grouper
