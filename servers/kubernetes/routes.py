"""Routing tables: Ingress rules, and the routes in a gateway's mounted configuration (Spring Cloud Gateway, nginx)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rootcall.servers.kubernetes.addresses import environment
from rootcall.servers.kubernetes.cluster import Cluster, Workload
from rootcall.servers.kubernetes.objects import KubeObject

_LIST_ITEM = re.compile(r"^[ \t]*- (?=(?:id|uri):)", re.MULTILINE)
_SPRING = {key: re.compile(rf"^[ \t]*{key}:[ \t]*[\"']?([^\s\"']+)", re.MULTILINE) for key in ("id", "uri")}
_SPRING_PATH = re.compile(r"^[ \t]*- Path=([^\s,]+)", re.MULTILINE)
_NGINX = re.compile(r"\blocation\s+(?:[=~^*]+\s+)?(/[^\s{]{0,200})\s*\{[^{}]{0,2000}?\bproxy_pass\s+([^\s;]+)")
_PLACEHOLDER = re.compile(r"\$\{(\w+)(?::([^}$]*))?\}")
_TARGET = re.compile(r"[a-z:]+://([\w.-]+)(?::(\d+))?(?:/|$)")


@dataclass(frozen=True)
class Route:
    table: KubeObject  # an Ingress or a ConfigMap
    label: str
    path: str
    host: str
    port: str  # a number, a name or nothing


def ingress_routes(ingress: KubeObject) -> list[Route]:
    backends = [("", "", ingress.at("spec.defaultBackend.service"))] + [
        (rule.text("host"), path.text("path"), path.at("backend.service"))
        for rule in ingress.each("spec.rules")
        for path in rule.each("http.paths")
    ]
    return [
        Route(ingress, label, path or "/", target.text("name"), target.text("port.number") or target.text("port.name"))
        for label, path, target in backends
        # AWS's controller writes its own actions as back ends with this port name.
        if target and target.text("port.name") != "use-annotation"
    ]


def gateway_routes(cluster: Cluster, workload: Workload) -> Iterator[Route]:
    for volume in workload.template.each("spec.volumes"):
        config = cluster.get("ConfigMap", workload.namespace, volume.text("configMap.name"))
        if config is None:
            continue
        settings = {
            name: setting.value
            for container in workload.containers
            for name, setting in environment(cluster, workload, container).items()
        }
        for text in config.pairs("data").values():
            for label, path, uri in _entries(text):
                if target := _TARGET.match(_filled(uri, settings)):
                    yield Route(config, label, path, target[1], target[2] or "")


def _filled(uri: str, settings: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: settings.get(match[1], match[2] or match[0]), uri)


def _entries(text: str) -> Iterator[tuple[str, str, str]]:
    if "Path=" in text:
        for item in _LIST_ITEM.split(text)[1:]:
            label, uri, path = _SPRING["id"].search(item), _SPRING["uri"].search(item), _SPRING_PATH.search(item)
            if uri and path:
                yield label[1] if label else "", path[1], uri[1]
    if "proxy_pass" in text:
        for path, uri in _NGINX.findall(re.sub("#.*", "", text)):
            yield "", path, uri
