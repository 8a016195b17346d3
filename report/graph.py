"""The neighbourhood of the suspects in the service graph, laid out from callers on the left to callees."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from statistics import fmean
from typing import TypeAlias

import networkx as nx
from rich.cells import cell_len, set_cell_size

from rootcall.report.wording import Wording
from rootcall.schema.entity import Entity
from rootcall.schema.report import Suspect

# Past these a graph is a hairball, or too wide for the page at a readable size.
MAX_NODES = 14
MAX_WIDTH = 1280
MAX_HOPS_UP = 3
_SUSPECTS_DRAWN = 3
_LABEL_CELLS = 28
_CELL, _PADDING, _BOX, _ROW, _LANE, _GUTTER, _MARGIN = 7.3, 22, 30, 44, 14, 48, 4
_SWEEPS = 4

CallGraph: TypeAlias = "nx.DiGraph[Entity]"
# A service, or the point at which a long edge passes a column: (caller, callee, column).
Slot = Entity | tuple[Entity, Entity, int]


@dataclass(frozen=True)
class Node:
    name: str
    label: str
    role: str  # cause, suspect, affected or plain
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Arrow:
    path: str
    hot: bool  # the fault travels along it, from the cause to something affected
    inferred: bool


@dataclass(frozen=True)
class Graph:
    width: float
    height: float
    nodes: list[Node]
    arrows: list[Arrow]
    total: int
    # For screens too narrow for the drawing: the harmed, farthest first, then the first suspect and its callees.
    tiers: list[list[Node]]


def graph_of(words: Wording, chain: Sequence[str] = ()) -> Graph | None:
    """`chain` are the names along the causal chain. None when no suspect has a caller, a callee or a victim."""
    report = words.report
    whole: CallGraph = nx.DiGraph()
    busiest = sorted(report.edges, key=lambda edge: -(edge.calls or 0))
    whole.add_edges_from((edge.caller, edge.callee) for edge in busiest if edge.caller != edge.callee)
    if words.culprit:
        _link_victims(whole, words.culprit, chain, report.affected)
    roles = {node: "affected" for node in whole if node.name in report.affected or str(node) in report.affected}
    suspects = []
    for suspect in report.suspects[:_SUSPECTS_DRAWN]:
        if (node := _node_of(suspect, whole)) and node not in suspects:
            suspects.append(node)
            roles[node] = "cause" if suspect in words.faults else "suspect"
    if not suspects or report.verdict == "healthy":
        return None
    for most in range(MAX_NODES, len(suspects) - 1, -1):
        graph = _drawn(_neighbourhood(whole, suspects, set(roles), most), roles, suspects[0], len(whole))
        if graph.width <= MAX_WIDTH:
            break
    return graph


def _link_victims(graph: CallGraph, culprit: Suspect, chain: Sequence[str], affected: Sequence[str]) -> None:
    """With no traces or CMDB, the calls by which the harm travelled may never have been seen."""
    origin = nearest = _node_of(culprit, graph) or Entity(name=culprit.entity, kind=culprit.kind)
    for name in list(dict.fromkeys(name for name in (*chain, *affected) if name in affected))[:MAX_NODES]:
        victim = next((node for node in graph if node.name == name), Entity(name=name))
        linked = (
            origin in graph
            and victim in graph
            and (nx.has_path(graph, victim, origin) or nx.has_path(graph, origin, victim))
        )
        if name != origin.name and not linked and not (victim.kind == "queue" and victim in graph):
            graph.add_edge(victim, nearest, inferred=True)
        if name in chain and victim in graph and victim.kind != "queue":
            nearest = victim


def _node_of(suspect: Suspect, graph: CallGraph) -> Entity | None:
    return next((node for node in graph if node.name == suspect.entity and node.may_be_where(suspect.as_entity)), None)


def _neighbourhood(graph: CallGraph, suspects: list[Entity], marked: set[Entity], most: int) -> CallGraph:
    """The suspects, the ways from the affected to the first of them, and then as many neighbours as fit."""
    first, *others = suspects
    upstream = nx.single_source_shortest_path(graph.reverse(copy=False), first, MAX_HOPS_UP)
    wanted = [
        suspects,
        *(path for node, path in upstream.items() if node in marked),
        *([node] for node in sorted(nx.all_neighbors(graph, first), key=lambda node: node not in marked)),
        *upstream.values(),
        *([node] for other in others for node in islice(graph.predecessors(other), 1)),
    ]
    shown: CallGraph = nx.DiGraph()
    for group in wanted:
        if len({*shown, *group}) <= most:
            shown.add_nodes_from(group)
    ways = {edge for node in shown for edge in pairwise(reversed(upstream.get(node, [])))}
    # Leave out calls between bystanders: they are most of the edges, and explain nothing.
    shown.add_edges_from(
        (caller, callee, facts)
        for caller, callee, facts in graph.edges(data=True)
        if caller in shown and callee in shown
        if caller in suspects or callee in suspects or {caller, callee} <= marked or (caller, callee) in ways
    )
    return shown


def _drawn(graph: CallGraph, roles: dict[Entity, str], first: Entity, total: int) -> Graph:
    columns, routes = _arranged(graph)
    names = [node.name for node in graph]
    labels = {node: _shortened(str(node) if names.count(node.name) > 1 else node.name) for node in graph}
    heights = [sum(_ROW if slot in labels else _LANE for slot in column) for column in columns]
    boxes: dict[Slot, tuple[float, float, float]] = {}  # left, right and middle
    left: float = _MARGIN
    for column, height in zip(columns, heights, strict=True):
        width = (
            max((cell_len(labels[slot]) for slot in column if isinstance(slot, Entity)), default=0) * _CELL + _PADDING
        )
        top = (max(heights) - height) / 2
        for slot in column:
            size = _ROW if slot in labels else _LANE
            boxes[slot] = (round(left), round(left + width), top + size / 2)
            top += size
        left += width + _GUTTER
    nodes = {
        node: Node(str(node), labels[node], roles.get(node, "plain"), x, y - _BOX / 2, right - x)
        for node in graph
        for x, right, y in [boxes[node]]
    }
    reached = {node for cause in graph if roles.get(cause) == "cause" for node in {cause, *nx.ancestors(graph, cause)}}
    arrows = [
        Arrow(_path([boxes[slot] for slot in route]), {caller, callee} <= reached & roles.keys(), "inferred" in facts)
        for route, (caller, callee, facts) in zip(routes, graph.edges(data=True), strict=True)
    ]
    hops = nx.single_source_shortest_path_length(graph.reverse(copy=False), first)
    tiers = [
        [nodes[node] for node, far in hops.items() if far == distance and (far <= 1 or node in roles)]
        for distance in range(max(hops.values()), -1, -1)
    ]
    return Graph(
        width=round(left - _GUTTER + _MARGIN),
        height=max(heights),
        nodes=list(nodes.values()),
        arrows=sorted(arrows, key=lambda arrow: arrow.hot),
        total=total,
        tiers=[*tiers, [nodes[node] for node in graph.successors(first)]],
    )


def _arranged(graph: CallGraph) -> tuple[list[list[Slot]], list[list[Slot]]]:
    """Columns ordered to cross few edges, and for each edge the slots that it passes from caller to callee."""
    acyclic: CallGraph = nx.DiGraph()
    acyclic.add_nodes_from(graph)
    for caller, callee in graph.edges:
        acyclic.add_edge(*((callee, caller) if nx.has_path(acyclic, callee, caller) else (caller, callee)))
    depth = {node: at for at, nodes in enumerate(nx.topological_generations(acyclic)) for node in nodes}
    for node in reversed(list(nx.topological_sort(acyclic))):  # a caller moves up to its nearest callee
        depth[node] = min((depth[callee] - 1 for callee in acyclic.successors(node)), default=depth[node])
    columns: list[list[Slot]] = [[node for node in graph if depth[node] == at] for at in range(max(depth.values()) + 1)]
    routes: list[list[Slot]] = []
    linked: nx.Graph[Slot] = nx.Graph()
    linked.add_nodes_from(graph)
    for caller, callee in graph.edges:
        direction = 1 if depth[callee] > depth[caller] else -1
        passes = [(caller, callee, at) for at in range(depth[caller] + direction, depth[callee], direction)]
        for slot in passes:
            columns[slot[2]].append(slot)
        routes.append([caller, *passes, callee])
        nx.add_path(linked, routes[-1])
    for sweep in range(_SWEEPS):
        for fixed, column in pairwise(columns[:: -1 if sweep % 2 else 1]):
            ranks = {slot: (at + 0.5) / len(fixed) for at, slot in enumerate(fixed)}
            pull = {
                slot: fmean([ranks[other] for other in linked[slot] if other in ranks] or [(at + 0.5) / len(column)])
                for at, slot in enumerate(column)
            }
            column.sort(key=pull.__getitem__)
    return columns, routes


def _path(boxes: list[tuple[float, float, float]]) -> str:
    leave, enter = (1, 0) if boxes[0][0] < boxes[-1][0] else (0, 1)
    path = f"M{boxes[0][leave]} {boxes[0][2]}"
    for here, there in pairwise(boxes):
        middle = (here[leave] + there[enter]) / 2
        tip = there[enter] + (-6 if leave else 6)  # the last stretch is level, so that the arrowhead is
        path += f"H{here[leave]}C{middle} {here[2]} {middle} {there[2]} {tip} {there[2]}H{there[enter]}"
    return path


def _shortened(name: str) -> str:
    """Names differ at either end, so the middle goes."""
    if cell_len(name) <= _LABEL_CELLS:
        return name
    half = _LABEL_CELLS // 2
    return set_cell_size(name, half).rstrip() + "…" + set_cell_size(name[::-1], half - 1).rstrip()[::-1]
