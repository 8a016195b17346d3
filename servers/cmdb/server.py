"""The cmdb server's tools."""

import difflib
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import islice
from urllib.parse import urlsplit

from pydantic import Field

from rootcall.policy.call import Call
from rootcall.policy.tool import Answer, Tool
from rootcall.schema.base import Model
from rootcall.schema.config.root import Config
from rootcall.schema.entity import OUT_OF_SCOPE, Entity
from rootcall.schema.errors import InputError
from rootcall.schema.finding import Topology
from rootcall.schema.topology import Change, Edge, Resource
from rootcall.schema.window import Window
from rootcall.servers.cmdb.catalog import CHANGE_LOOKBACK, Catalog, Read
from rootcall.servers.cmdb.doctor import examine
from rootcall.servers.cmdb.graph import Graph, ends
from rootcall.servers.cmdb.record import record
from rootcall.servers.cmdb.rows import kind_of
from rootcall.servers.kit.checks import check_each
from rootcall.servers.kit.recording import SOURCE_NAME
from rootcall.servers.kit.sources import Data, close_all, status_of
from rootcall.servers.kit.toolset import End, Start, Toolset

# Comparing a misspelt name with more than this many would be slower than the lookup itself.
_NAMES_COMPARED = 5_000


class Lookup(Model):
    resources: list[Resource] = Field(default_factory=list)  # those asked for
    related: list[Resource] = Field(default_factory=list)  # nearest first
    edges: list[Edge] = Field(default_factory=list)


class Changes(Model):
    changes: list[Change] = Field(default_factory=list)


class CmdbTools:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    async def lookup_domain_topology(self, call: Call, domain: str, source: str | None = None) -> Answer[Lookup]:
        """What serves a domain or URL: load balancers, services, hosts, databases and queues, nearest first,
        with project, app and owner."""
        host = _host_of(domain)
        read = await self._catalog.graph(call, source, host)
        graph = read.value
        found = graph.find(host) or graph.find("*." + host.partition(".")[2])
        data = _lookup(graph, found, graph.walk(found, "callee"))
        summary = f"{len(data.related)} resource(s) are behind {host}." if found else f"No resource is {host}."
        return _answer(summary, data, read, f"domain={host}", None if found else _suggest(host, graph.names))

    async def lookup_resource_by_id(self, call: Call, id: str, source: str | None = None) -> Answer[Lookup]:
        """One resource by id, name or alias (such as an IP address): its project, app, owner and attributes, with
        its direct callers and dependencies."""
        read = await self._catalog.graph(call, source, id.strip())
        graph = read.value
        found = graph.find(id)
        data = _lookup(graph, found, graph.walk(found, "callee", "caller", hops=1))
        # Machines of one pool often share a name, and an id means one of them.
        if exact := [one for one in data.resources if _is(one.id, id) and not _is(one.entity.name, id)]:
            data = data.but(resources=exact)
        if len(data.resources) == 1:
            (only,) = data.resources
            summary = f"{id} is the {only.entity.kind} {only.entity}{f', owned by {only.owner}' if only.owner else ''}."
        else:
            summary = f"{len(data.resources)} resource(s) match {id}."
        return _answer(summary, data, read, f"id={id}", None if found else _suggest(id, graph.names))

    async def list_resources_by_project_app(
        self,
        call: Call,
        project: str | None = None,
        app: str | None = None,
        environment: str | None = None,
        kind: str | None = None,
        source: str | None = None,
    ) -> Answer[Lookup]:
        """The resources of a project or app, and in `related` what they directly depend on. kind is service, node,
        database, cache, queue, load_balancer, domain or external."""
        read = await self._catalog.graph(call, source, app)
        graph = read.value
        apps = set(graph.find(app or ""))
        members = [
            one
            for one in graph.resources
            if (_is(one.project, project) or (one.entity.kind == "project" and _is(one.entity.name, project)))
            and (_is(one.app, app) or (one.entity in apps and not one.app))
            and _is(one.entity.environment, environment)
        ]
        found = list(dict.fromkeys(member.entity for member in members))
        data = _lookup(graph, found, graph.walk(found, "callee", hops=1)).but(resources=members)
        if kind:
            data = _of_kind(data, kind)
        query = _query(project=project, app=app, environment=environment, kind=kind)
        known = (name for resource in graph.resources for name in (resource.project, resource.app) if name)
        hint = None if data.resources or data.related else _suggest(app or project or "", dict.fromkeys(known))
        summary = f"{len(data.resources)} resource(s) match, and {len(data.related)} more are depended on."
        return _answer(summary, data, read, query, hint)

    async def get_dependencies(
        self, call: Call, service: str | None = None, namespace: str | None = None, source: str | None = None
    ) -> Answer[Topology]:
        """Declared dependencies, and the resources' kinds, owners and aliases. With service: all that it depends on
        and all that depends on it, nearest first."""
        call.scope.require(service, namespace)
        read = await self._catalog.graph(call, source, service)
        graph = read.value
        if service:
            found = _in_namespace(graph.find(service), namespace)
            edges = graph.walk(found, "callee", "caller")
        else:
            found = _in_namespace([*(resource.entity for resource in graph.resources), *ends(graph.edges)], namespace)
            edges = graph.walk(found, "callee", "caller", hops=1) if namespace else list(graph.edges)
        described = {resource.entity for resource in graph.resources}
        resources = graph.describe(entity for entity in dict.fromkeys([*found, *ends(edges)]) if entity in described)
        summary = f"{len(edges)} dependencies and {len(resources)} described resource(s)."
        hint = None if found else _suggest(service or "", graph.names)
        shown = {*found, *ends(edges)} if service or namespace else graph.above_hidden
        hidden = [Edge(caller=caller, callee=OUT_OF_SCOPE) for caller in graph.above_hidden if caller in shown]
        data = Topology(edges=[*edges, *hidden], resources=resources)
        return _answer(summary, data, read, _query(service=service, namespace=namespace), hint)

    async def list_changes(
        self,
        call: Call,
        start: Start = None,
        end: End = None,
        service: str | None = None,
        namespace: str | None = None,
        source: str | None = None,
    ) -> Answer[Changes]:
        """Deploys and changes of config, flags, scale or infrastructure, newest first. By default the last day."""
        call.scope.require(service, namespace)
        last_day = Window(start=call.now - min(CHANGE_LOOKBACK, call.max_window), end=call.now)
        window = call.window(start, end, last_day)
        read = await self._catalog.changes(call, source, window)
        changes, graph = read.value
        whole_recording = read.source == SOURCE_NAME and not start and not end
        meant = set(graph.find(service or ""))
        changes = [
            change
            for change in changes
            if (whole_recording or change.at in window)
            and (_is(change.entity.name, service) or change.entity in meant)
            and _in_namespace([change.entity], namespace)
        ]
        hint = "Widen the window, or ask without service: a dependency may have changed."
        return Answer(
            summary=f"{len(changes)} change(s){f' to {service}' if service else ''}.",
            data=Changes(changes=changes),
            source=read.source,
            status=status_of(changes, read.gaps),
            window=None if whole_recording else window,
            query=_query(service=service, namespace=namespace),
            warnings=[*read.gaps, *([] if changes else [hint])],
        )


def _host_of(domain: str) -> str:
    text = domain.strip()
    try:
        host = urlsplit(text if "//" in text else f"//{text}").hostname
    except ValueError:
        host = None
    if not host:
        raise InputError(f"{domain} is not a domain.", "Write it like shop.example.com, or give a URL.")
    return host.rstrip(".")


def _is(value: str | None, wanted: str | None) -> bool:
    return wanted is None or (value or "").casefold() == wanted.strip().casefold()


def _in_namespace(entities: Sequence[Entity], namespace: str | None) -> list[Entity]:
    """An entity whose namespace nobody wrote down may be in any."""
    return [one for one in dict.fromkeys(entities) if one.namespace is None or _is(one.namespace, namespace)]


def _query(**filters: str | None) -> str | None:
    return " ".join(f"{key}={value}" for key, value in filters.items() if value) or None


def _lookup(graph: Graph, found: Sequence[Entity], edges: list[Edge]) -> Lookup:
    asked = set(found)
    related = graph.describe(entity for entity in ends(edges) if entity not in asked)
    return Lookup(resources=graph.describe(found), related=related, edges=edges)


def _of_kind(data: Lookup, word: str) -> Lookup:
    kind = kind_of(word)
    if kind == "other" and not _is("other", word):
        raise InputError(f"{word} is not a kind of resource.", "Use service, node, database, cache, queue or other.")
    return Lookup(
        resources=[resource for resource in data.resources if resource.entity.kind == kind],
        related=[resource for resource in data.related if resource.entity.kind == kind],
        edges=[edge for edge in data.edges if edge.callee.kind == kind],
    )


def _suggest(asked: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(asked.casefold()[:200], list(islice(known, _NAMES_COMPARED)), n=3)
    return f"Did you mean {' or '.join(close)}?" if close else "list_resources_by_project_app lists what is known."


def _answer(summary: str, data: Data, read: Read[Graph], query: str | None, if_empty: str | None) -> Answer[Data]:
    return Answer(
        summary=summary,
        data=data,
        source=read.source,
        status=status_of(not if_empty, read.gaps),
        query=query,
        warnings=[*read.gaps, *read.value.warnings(), *filter(None, [if_empty])],
    )


def build(config: Config) -> Toolset:
    catalog = Catalog(config)
    tools = CmdbTools(catalog)
    return Toolset(
        name="cmdb",
        instructions="cmdb: start here to turn a domain, resource id, project or app into services and their owners.",
        tools=[
            Tool(tools.lookup_domain_topology),
            Tool(tools.lookup_resource_by_id),
            Tool(tools.list_resources_by_project_app),
            Tool(tools.get_dependencies),
            Tool(tools.list_changes),
        ],
        doctor=partial(check_each, catalog.sources, examine),
        record=partial(record, catalog),
        synonyms=catalog.synonyms if catalog.sources.by_name else None,
        close=partial(close_all, catalog.sources.by_name.values()),
    )
