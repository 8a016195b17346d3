"""Who calls whom, as far as the objects say."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rootcall.schema.entity import Entity
from rootcall.servers.kubernetes.addresses import addresses_of, resolve
from rootcall.servers.kubernetes.cluster import Cluster, Workload
from rootcall.servers.kubernetes.objects import KubeObject
from rootcall.servers.kubernetes.routes import gateway_routes, ingress_routes


@dataclass(frozen=True)
class Link:
    caller: Workload
    service: KubeObject
    port: int | None


class Wiring:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        workloads = cluster.workloads.values()
        self.addresses = {workload: list(addresses_of(cluster, workload)) for workload in workloads}
        self.gateways = {workload: list(gateway_routes(cluster, workload)) for workload in workloads}
        self.backends = {
            service: cluster.selected(service.namespace, service.pairs("spec.selector"))
            for service in cluster.all("Service")
        }
        self.services: dict[Workload, list[KubeObject]] = defaultdict(list)
        for service, backends in self.backends.items():
            for backend in backends:
                self.services[backend].append(service)
        self.links_to: dict[KubeObject, list[Link]] = defaultdict(list)
        self.links_from: dict[Workload, list[Link]] = defaultdict(list)
        for link in dict.fromkeys(self._links()):
            self.links_to[link.service].append(link)
            self.links_from[link.caller].append(link)

    def _links(self) -> Iterator[Link]:
        for caller, addresses in self.addresses.items():
            yield from (Link(caller, address.service, address.port) for address in addresses if address.service)
            for route in self.gateways[caller]:
                if service := resolve(self._cluster, caller.namespace, route.host)[0]:
                    yield Link(caller, service, int(route.port[:5] or 0) or None)

    def behind(self, service: KubeObject) -> Entity:
        """The entity that a Service stands for: its workload, when it has exactly one."""
        backends = self.backends[service]
        return backends[0].entity if len(backends) == 1 else service.entity

    def dependencies(self, workload: Workload) -> list[Workload]:
        called = (backend for link in self.links_from[workload] for backend in self.backends[link.service])
        return [callee for callee in dict.fromkeys(called) if callee is not workload]

    def callers(self, service: KubeObject) -> list[Workload]:
        calling = dict.fromkeys(link.caller for link in self.links_to[service])
        return [workload for workload in calling if workload not in self.backends[service]]

    def calls(self) -> list[tuple[Entity, Entity]]:
        return [(caller, callee) for caller, callee in dict.fromkeys(self._pairs()) if caller != callee]

    def _pairs(self) -> Iterator[tuple[Entity, Entity]]:
        for caller, addresses in self.addresses.items():
            yield from ((caller.entity, self.behind(link.service)) for link in self.links_from[caller])
            for address in addresses:
                if not address.service and not address.absent and "." in address.host and ".svc" not in address.host:
                    yield caller.entity, Entity(name=address.host, kind="external")
        for ingress in self._cluster.all("Ingress"):
            entry = Entity(name=ingress.name, kind="load_balancer", namespace=ingress.namespace)
            for route in ingress_routes(ingress):
                if service := self._cluster.get("Service", ingress.namespace, route.host):
                    yield entry, self.behind(service)
        for service, backends in self.backends.items():
            front = service.entity
            yield from ((front, backend.entity) for backend in backends)
            if outside := service.text("spec.externalName"):
                yield front, Entity(name=outside, kind="external")
