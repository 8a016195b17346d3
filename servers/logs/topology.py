"""What a scan of logs learns beside its findings: components, the calls between them, and changes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rootcall.messages import tell
from rootcall.policy.scope import Scope
from rootcall.schema.entity import OUT_OF_SCOPE, Entity
from rootcall.schema.names import LOOPBACK, Address, name_key, without_replica
from rootcall.schema.pack import EventKind
from rootcall.schema.settings import Source
from rootcall.schema.topology import Change, ChangeKind, Component, Edge
from rootcall.schema.window import moment_at
from rootcall.servers.kit.failures import Callee
from rootcall.servers.kit.grouping import group_by
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.kit.versions import Stamp, deploys
from rootcall.servers.logs.errors import Errors
from rootcall.servers.logs.events import Event, distinct
from rootcall.servers.logs.line import Line, ServiceKey
from rootcall.servers.logs.results import shorten

_CHANGES: dict[EventKind, ChangeKind] = {
    "start": "restart", "reload": "reload", "config": "config", "schema": "schema", "failover": "infrastructure",
}  # fmt: skip
_MOST_CHANGES, _MOST_HOSTS, _MOST_CALLEES = 5, 20, 50  # of one service
_QUOTED_CHARS = 160
_OPENING_S = 10
_VERSION = re.compile(r"""(?i)\b(?:version|release|build)["']?[=: ]+["']?v?(\d+\.\d+[\w.+-]*|[0-9a-f]{7,40}\b)""")


@dataclass(frozen=True)
class Survey:
    """Names and joins what the lines of one scan mention."""

    lines: Mapping[ServiceKey, Sequence[Line]]  # oldest first, baseline included
    events: Sequence[Event]
    complaints: Sequence[tuple[ServiceKey, Callee]]
    errors: Errors
    origin: Source
    scope: Scope

    def entity(self, name: str, namespace: str | None) -> Entity:
        return Entity(name=name, namespace=namespace, cluster=self.origin.cluster, environment=self.origin.environment)

    def peer(self, callee: Callee, near: str | None) -> Entity:
        name = callee.name
        if callee.address and len(self._ports[name]) > 1:
            name = str(callee.address)  # two ports on one host are two components
        if namespaces := [namespace for known, namespace in self.lines if known == name]:
            peer = self.entity(name, near if near in namespaces else namespaces[0])
        else:
            peer = self.entity(name, None).but(kind=callee.kind(self.errors.reader.packs))
        return peer if self.scope.permits(peer) else OUT_OF_SCOPE

    @cached_property
    def _calls(self) -> dict[tuple[ServiceKey, Callee], bool]:
        """Whether each call is known to have been answered."""
        calls = dict.fromkeys(self.complaints, False)
        for key, lines in self.lines.items():
            answers: dict[str, bool] = defaultdict(bool)
            for line in lines:
                if line.upstream:
                    answers[line.upstream.rpartition(" ")[2]] |= (line.status or 0) < 500
            for upstream, answered in sorted(answers.items())[:_MOST_CALLEES]:
                if address := Address.parse(upstream):
                    known = address.port or address.is_ip
                    calls[key, self.errors.reader.at(address) if known else Callee(address.host)] = answered
        return calls

    @cached_property
    def _ports(self) -> dict[str, set[int]]:
        ports = defaultdict(set)
        for _, callee in self._calls:
            if callee.address and callee.address.port:
                ports[callee.name].add(callee.address.port)
        return ports

    def edges(self) -> list[Edge]:
        pairs = {(self.entity(*key), self.peer(callee, key[1])) for key, callee in self._calls}
        return [
            Edge(caller=a, callee=b, inferred=True) for a, b in sorted(pairs, key=str) if b not in (a, OUT_OF_SCOPE)
        ]

    def components(self) -> list[Component]:
        packs = self.errors.reader.packs
        components = [self._writer(key, self.lines[key]) for key in sorted(self.lines, key=str)]
        for (key, callee), answered in self._calls.items():
            if (callee.address or callee.technology) and (peer := self.peer(callee, key[1])) != OUT_OF_SCOPE:
                components.append(callee.component(peer, packs, answered))
        return list({found.model_dump_json(): found for found in components if _is_telling(found)}.values())

    def _writer(self, key: ServiceKey, lines: Sequence[Line]) -> Component:
        packs = self.errors.reader.packs
        technology = next((line.technology for line in lines if line.technology), None) or packs.named_in(key[0])
        technology = technology if packs.is_server(technology) else None
        listening = (event for event in self.events if event.line.key == key)
        addresses = {str(address) for event in listening if (address := _address_in(event))}
        return Component(
            entity=self.entity(*key).but(kind=packs.kind_of(technology)),
            technology=technology,
            speaks=packs.packs[technology].speaks if technology else None,
            naming="product" if packs.called(key[0]) else "own",
            addresses=sorted(addresses)[:_MOST_HOSTS],
            part_of=lines[-1].folder,
            # A pod's node says nothing of the pod's address.
            hosts=[] if key[1] else sorted({line.node for line in lines if line.node})[:_MOST_HOSTS],
        )

    def changes(self, redact: Redact) -> list[Change]:
        newest_first = sorted(self._changes(redact), key=lambda change: change.at, reverse=True)
        return [
            change
            for own in group_by(newest_first, lambda change: change.entity).values()
            for change in own[:_MOST_CHANGES]
        ]

    def _changes(self, redact: Redact) -> Iterator[Change]:
        earliest = min((lines[0].time for lines in self.lines.values()), default=0)
        for key, lines in self.lines.items():
            stamps = [Stamp(line.time, line.version, line.instance) for line in lines if line.version]
            yield from deploys(self.entity(*key), stamps, "change.line_version")
        for event_kind, kind in _CHANGES.items():
            versions: dict[str, str] = {}
            for event in distinct(self.events, event_kind):
                line = event.line
                version = event.groups.get("version") or (_version_in(line) if event_kind == "start" else None)
                before = versions.get(line.service)
                versions[line.service] = version or before or ""
                # A log that opens with its program's start, where all logs open, shows no change.
                if kind == "restart" and line.time - earliest < _OPENING_S:
                    continue
                released = bool(version and before and version != before)
                text = shorten(line.text.partition("\n")[0], _QUOTED_CHARS, redact)
                yield Change(
                    entity=self.entity(line.service, line.namespace),
                    kind="deploy" if released else kind,
                    at=moment_at(line.time),
                    summary=tell("change.logged", name=line.service, text=text),
                    before=before or None,
                    after=version,
                )


def _is_telling(found: Component) -> bool:
    # The name may be that of a replica, or of a Compose project's container.
    has_parts = without_replica(found.entity.name) != found.entity.name or "-" in name_key(found.entity.name)
    return bool(found.technology or found.addresses or found.hosts or found.part_of or has_parts)


def _version_in(line: Line) -> str | None:
    said = _VERSION.search(line.text, 0, 400)
    return line.version or (said[1].rstrip(".") if said else None)


def _address_in(event: Event) -> Address | None:
    address = Address.parse(event.groups.get("address") or f"{LOOPBACK}:{event.groups.get('port', '')}")
    # A program that listens on every interface is reached by its host's name.
    if address and address.host == LOOPBACK and event.line.node and LOOPBACK not in event.groups.get("address", ""):
        return Address(event.line.node.lower(), address.port)
    return address if address and address.port else None
