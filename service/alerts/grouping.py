"""Which incident a new alert belongs to. An incident is one primary alert and what that can explain."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta

from rootcall.schema.entity import Entity, alike
from rootcall.service.alerts.topology import Topology, at_site_of
from rootcall.service.store.model import Alert, Incident

# By name: the incidents in which something of that name stands.
_Index = dict[str, dict[tuple[Entity, str], None]]


@dataclass(frozen=True)
class Placement:
    home: str | None = None  # None: it opens an incident
    deeper: bool = False  # it explains the primary alert of its home, and takes that place
    explains: list[str] = field(default_factory=list)  # other incidents


class Grouper:
    """Looks incidents up by name, so that placing an alert takes no longer when many are open."""

    def __init__(self, incidents: Mapping[str, Incident], topology: Topology, window: timedelta) -> None:
        self._incidents, self._topology, self._window = incidents, topology, window
        self._members: _Index = defaultdict(dict)
        self._below_primaries: _Index = defaultdict(dict)

    def learn(self, incident: Incident, entities: Iterable[Entity]) -> None:
        """These have joined it, and its primary alert may have changed."""
        if (primary := incident.primary) is None:
            return
        members = [_subject(primary)] if primary.silenced else [_subject(primary), *entities]
        for index, named in ((self._members, members), (self._below_primaries, self._below(primary))):
            for entity in named:
                index[entity.name.casefold()][entity, incident.id] = None

    def place(self, alert: Alert) -> Placement:
        subject = _subject(alert)
        same = self._near(alert, self._members, [subject])
        causes = [near for near in self._near(alert, self._members, self._below(alert)) if near.severity != "info"]
        # Only an incident's primary counts here: a gateway that already has its explanation gathers no more.
        effects = [
            incident
            for incident in self._near(alert, self._below_primaries, [subject] if alert.severity != "info" else [])
            if incident.primary and any(alike(subject, below) for below in self._below(incident.primary))
        ]
        home = next(iter([*same, *causes, *effects]), None)
        if home is None:
            return Placement()
        others = [effect.id for effect in effects if effect is not home]
        return Placement(home.id, any(effect is home for effect in effects), others)

    def _below(self, alert: Alert) -> list[Entity]:
        if alert.entity is None or alert.silenced:
            return []
        on_a_node = alert.node and alert.entity.kind != "node"
        nodes = [self._topology.named(Entity(name=str(alert.node), kind="node"))] if on_a_node else []
        return [*self._topology.below(alert.entity), *(at_site_of(alert.entity, node) for node in nodes)]

    def _near(self, alert: Alert, index: _Index, wanted: Iterable[Entity]) -> list[Incident]:
        """Oldest first."""
        ids = {
            incident_id
            for entity in wanted
            for known, incident_id in index.get(entity.name.casefold(), ())
            if alike(entity, known)
        }
        near = [
            incident
            for incident in map(self._incidents.__getitem__, ids)
            if not incident.merged_into
            and incident.started_at - self._window <= alert.started_at
            and alert.started_at <= (incident.last_alert_at or incident.started_at) + self._window
        ]
        return sorted(near, key=lambda incident: (incident.created_at, incident.id))


def _subject(alert: Alert) -> Entity:
    """Silenced alerts keep together by silence, and those that name nothing by rule."""
    if alert.silenced:
        return Entity(name=f"silence: {alert.silenced}", kind="other")
    return alert.entity or Entity(name=f"rule: {alert.name}", kind="other", cluster=alert.labels.get("cluster"))
