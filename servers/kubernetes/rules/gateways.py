"""Routes that lead to nothing, or to the wrong Service."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from rootcall.schema.entity import Entity
from rootcall.servers.kubernetes.addresses import resolve
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.faults import INFERRED, STANDING, Fault, fault_of
from rootcall.servers.kubernetes.objects import KubeObject, latest
from rootcall.servers.kubernetes.routes import Route, ingress_routes
from rootcall.servers.kubernetes.rules.services import alike

# A table names its routes after their Services when this many, and this share, do. Only then is an exception telling.
CONVENTION_ROUTES = 3
CONVENTION_SHARE = 0.7


def broken_ingresses(context: Context) -> Iterator[Fault]:
    cluster = context.cluster
    for ingress in cluster.all("Ingress"):
        routes = ingress_routes(ingress) if cluster.all("Service", ingress.namespace) else []
        yield from filter(None, (_dead_end(context, route) for route in routes))
        wanted = ingress.text("spec.ingressClassName")
        unserved = not ingress.each("status.loadBalancer.ingress") and cluster.all("IngressClass")
        if wanted and unserved and cluster.get("IngressClass", "", wanted) is None:
            service = cluster.get("Service", ingress.namespace, routes[0].host) if routes else None
            blame = context.wiring.behind(service) if service else ingress.entity
            key, subject = "ingress_class_missing", f"{ingress} spec.ingressClassName"
            strength = context.weigh(None, ingress.changed)
            known = ", ".join(item.name for item in cluster.all("IngressClass"))
            yield fault_of(key, blame, subject, None, strength, ingress=ingress, wanted=wanted, known=known)


def _dead_end(context: Context, route: Route) -> Fault | None:
    ingress, namespace = route.table, route.table.namespace
    service = context.cluster.get("Service", namespace, route.host)
    if service is None:
        meant = next((item for item in context.cluster.all("Service", namespace) if alike(item.name, route.host)), None)
        blame = context.wiring.behind(meant) if meant else Entity(name=route.host, namespace=namespace)
        key, strength = "ingress_backend_missing" + ".misspelt" * bool(meant), context.weigh(None, ingress.changed)
        return fault_of(key, blame, f"{ingress} backend.service.name", None, strength, route=route, meant=meant)
    ports = service.each("spec.ports")
    if not ports or any(route.port in (port.text("port"), port.text("name")) for port in ports):
        return None
    offered = ", ".join(port.text("port") for port in ports)
    blame, subject = context.wiring.behind(service), f"{ingress} backend.service.port"
    strength = context.weigh(None, ingress.changed, service.changed)
    return fault_of("ingress_port_mismatch", blame, subject, None, strength, route=route, offered=offered)


def misroutes(context: Context) -> Iterator[Fault]:
    for ingress in context.cluster.all("Ingress"):
        yield from _against_convention(context, ingress_routes(ingress), None)
    for gateway, routes in context.wiring.gateways.items():
        # A gateway reads its configuration as it starts.
        yield from _against_convention(context, routes, latest(*(pod.object.created for pod in gateway.active)))


def _against_convention(context: Context, routes: Sequence[Route], loaded: datetime | None) -> Iterator[Fault]:
    """A route named after a Service that nothing is routed to, in a table where names and Services otherwise agree."""
    if len(routes) <= CONVENTION_ROUTES:
        return
    namespace = routes[0].table.namespace
    hosts = {route.host.partition(".")[0] for route in routes}
    counts = Counter(word for host in hosts for word in set(host.split("-")))
    affixes = {word for word, count in counts.items() if count > len(hosts) / 2}

    def core(name: str) -> str:
        words = (word for word in re.split(r"[\W_]+", name.lower()) if word not in affixes)
        return re.sub(r"(?:service|svc)$", "", "".join(words)).rstrip("s")

    def names(route: Route) -> list[str]:
        return [name for name in map(core, [route.label.partition(".")[0], *route.path.split("/")]) if name]

    odd = [route for route in routes if core(route.host.partition(".")[0]) not in names(route)]
    if len(routes) - len(odd) < max(CONVENTION_ROUTES, CONVENTION_SHARE * len(routes)):
        return
    unrouted = {core(item.name): item for item in context.cluster.all("Service", namespace) if item.name not in hosts}
    for route in odd:
        meant = next((unrouted[name] for name in names(route) if name in unrouted), None)
        if meant and context.wiring.backends[meant] and not _same_pods(context, route, meant):
            blame, subject = context.wiring.behind(meant), f"{route.table} route {route.label or route.path}"
            strength = INFERRED if context.fresh(route.table.changed, loaded) else STANDING
            yield fault_of("gateway_misroute", blame, subject, None, strength, route=route, meant=meant)


def _same_pods(context: Context, route: Route, meant: KubeObject) -> bool:
    target = resolve(context.cluster, meant.namespace, route.host)[0]
    return target is not None and context.wiring.backends[target] == context.wiring.backends[meant]
