"""Databases, queues and third parties write no spans. They are known only from the spans of their callers."""

import re
from functools import lru_cache

from rootcall.schema.entity import Entity, EntityKind
from rootcall.schema.names import Address
from rootcall.servers.traces.spans import Span, first_of

_SYSTEM = ("db.system.name", "db.system", "db.type")
_CACHES = frozenset({"redis", "memcached", "valkey"})
# OpenTelemetry names a database span after its statement: `SELECT shop.orders`. A bare DELETE is HTTP.
_STATEMENT = re.compile(r"(SELECT|INSERT|UPDATE)( |$)|DELETE \w")
_IN_CLUSTER = re.compile(r"(?:[^.]+\.)?([^.]+)\.([^.]+)\.svc(?:\..+)?")


def peer_of(span: Span) -> Entity | None:
    """What a span with no children called, if it is a call."""
    attributes, caller = span.attributes, span.process.entity
    if span.kind in ("server", "consumer"):
        return None
    if not attributes:
        return _entity(f"database of {caller.name}", "database", caller) if _STATEMENT.match(span.name) else None
    address = attributes.get("peer.service") or _name(address_of(span))
    if system := first_of(attributes, *_SYSTEM):
        name = address or first_of(attributes, "db.namespace", "db.name", "db.instance") or system
        return _entity(name, "cache" if system in _CACHES else "database", caller)
    if system := attributes.get("messaging.system"):
        name = first_of(attributes, "messaging.destination.name", "messaging.destination") or address or system
        return _entity(name, "queue", caller)
    if _STATEMENT.match(span.name):
        return _entity(address or f"database of {caller.name}", "database", caller)
    if span.kind != "client" and (span.kind is not None or span.is_entry):
        return None
    if not address and (called := attributes.get("rpc.service")):
        return _entity(called, "service", caller)
    address = address or first_of(attributes, "network.peer.address", "net.peer.ip")
    return _entity(address, None, caller) if address else None


def address_of(span: Span) -> Address | None:
    attributes = span.attributes
    if not (host := first_of(attributes, "server.address", "net.peer.name", "peer.hostname")):
        return Address.parse(url) if (url := first_of(attributes, "url.full", "http.url")) else None
    address, port = Address.parse(host), first_of(attributes, "server.port", "net.peer.port", "peer.port") or ""
    return Address(address.host, int(port)) if address and port.isdecimal() else address or Address(host)


def system_of(span: Span) -> str | None:
    return first_of(span.attributes, *_SYSTEM, "messaging.system")


def _name(address: Address | None) -> str | None:
    return address.name if address else None


@lru_cache(maxsize=4096)
def _entity(address: str, kind: EntityKind | None, caller: Entity) -> Entity:
    known = Address.parse(address)
    if known and known.is_ip and kind != "queue":
        return Entity(name=known.name, kind=kind or ("other" if known.is_private else "external"))
    name, namespace = address if kind == "queue" else re.sub(r"(?<=[^:]):\d+$", "", address), None
    if in_cluster := _IN_CLUSTER.fullmatch(name):
        name, namespace = in_cluster.groups()
    elif "." not in name or kind == "queue":
        namespace = caller.namespace  # a bare name resolves in the caller's namespace
    elif kind is None:
        return Entity(name=name, kind="external")
    return caller.but(name=name, kind=kind or "service", namespace=namespace)
