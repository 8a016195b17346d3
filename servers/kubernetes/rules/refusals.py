"""Workloads that reach what they depend on, and are turned away: for their credentials, or for lack of room."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rootcall.servers.kit.loglines import level_of
from rootcall.servers.kubernetes.cluster import Workload
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, PROBABLE, SHARED, STANDING, Fault, fault_of
from rootcall.servers.kubernetes.objects import Tree
from rootcall.servers.kubernetes.signatures import log_signature

# Once is a stray client or a restart; a setting that is wrong fails every time.
REPEATED = 3
_DATASTORE = re.compile(r"mysql|maria|percona|postgres|pgbouncer|spilo|redis|valkey|mongo|mssql|oracle|tidb")
# Telemetry that cannot be sent does not fail requests.
_EXPORT = re.compile(r"\botel|otlp|jaeger|zipkin|statsd|(?:traces?|metrics?|spans?) export", re.IGNORECASE)
_OWN_FAILURES = ("volume_full", "heap_exhausted")
_CLIENT_FAILURES = (
    "dependency_credentials_rejected", "dependency_certificate_rejected", "database_missing", "rbac_denied",
)  # fmt: skip


def is_datastore(workload: Workload) -> bool:
    main = workload.containers[0] if workload.containers else Tree(None)
    names = f"{main.text('name')} {main.text('image').rpartition('/')[2].partition(':')[0]}"
    return _DATASTORE.search(names) is not None and not re.search("exporter|operator|client|backup", names)


def connections_exhausted(context: Context) -> Iterator[Fault]:
    """Clients report it and crash, but it is the server that is full."""
    signature = log_signature(context, "connections_exhausted")
    workloads = context.cluster.workloads.values()
    said = {one: [line.text for line in context.complaints([one], signature.pattern)] for one in workloads}
    servers = [*filter(is_datastore, workloads)]
    for server in servers:
        warnings = (event for pod in server.active for event in context.warnings(pod.object))
        ongoing = (event.message for event in warnings if context.ongoing(event.last))
        said[server] += list(filter(signature.matches, ongoing)) * REPEATED
    full = [server for server in servers if len(said[server]) >= REPEATED]
    victims: dict[Workload, list[Workload]] = {server: [] for server in full}
    for client in (workload for workload in workloads if said[workload] and workload not in servers):
        known = [dependency for dependency in context.wiring.dependencies(client) if dependency in servers]
        # Addresses are often kept in Secrets, so the server need not be among those that the client is seen to call.
        nearby = [workload for workload in full if workload.namespace == client.namespace]
        called = [dependency for dependency in known if dependency in full]
        for server in called or nearby or (known if len(known) == 1 else []):
            victims.setdefault(server, []).append(client)
    for server, clients in victims.items():
        subject, quote = f"{server} connection limit", (said[server] or said[clients[0]])[-1]
        strength = SHARED if clients and server in full else INFERRED
        yield fault_of("connections_exhausted", server, subject, quote, strength, victims=clients, count=len(clients))


def failing_while_ready(context: Context) -> Iterator[Fault]:
    """Some programs connect or write on first use, and so pass their probes while every request fails."""
    for workload in (workload for workload in context.cluster.workloads.values() if workload.ready):
        # A datastore logs its clients' mistakes, which are not its own.
        causes = _OWN_FAILURES if is_datastore(workload) else (*_OWN_FAILURES, *_CLIENT_FAILURES)
        for signature in (log_signature(context, cause) for cause in causes):
            said = (line.text for line in context.complaints([workload], signature.pattern))
            lines = [text for text in said if not _is_optional(text)]
            if len(lines) >= REPEATED:
                strength = PROBABLE if context.fresh(workload.changed) else STANDING
                yield replace(signature.fault(lines[-1], workload), strength=strength)


def _is_optional(line: str) -> bool:
    return _EXPORT.search(line) is not None or level_of(line) in ("debug", "info")
