"""Reading a syntax tree: a node's parts, what is around it, and the function that it is in."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node, Tree

from rootcall.policy.shorten import shorten_text
from rootcall.servers.code.node_kinds import CALLS, CLASSES, DECLARATIONS, FUNCTIONS, PAIRS
from rootcall.servers.code.parsing import parse
from rootcall.servers.code.source import MAX_QUOTE_CHARS, Text
from rootcall.servers.kit.toolset import Redact

# A node and those around it, from itself out to the whole file.
Chain = list[Node]

CONSTRUCTORS = ("__init__", "constructor")
# Generated code nests deeper than people do, and each level costs a step for every hit inside it.
_MAX_DEPTH = 200


def part(node: Node, *fields: str) -> Node | None:
    """The first of these fields that the node has."""
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def target_of(node: Node) -> Node | None:
    """What a declaration or a pair gives a value to."""
    return part(node, "name", "left", "key", "property")


def nearest(chain: Chain, wanted: frozenset[str]) -> Node | None:
    return next((node for node in chain if node.type in wanted), None)


def within(node: Node, outer: Node | None) -> bool:
    return outer is not None and outer.start_byte <= node.start_byte and node.end_byte <= outer.end_byte


def descend(node: Node, skip: frozenset[str] = frozenset()) -> Iterator[Node]:
    """The node and all under it, in order, without looking inside the kinds to skip."""
    stack = [node]
    while stack:
        yield (current := stack.pop())
        if current.type not in skip:
            stack += reversed(current.named_children)


def rows_of(node: Node) -> tuple[int, int]:
    (first, _), (last, column) = node.start_point, node.end_point
    return first, max(first, last - (column == 0))


class Parsed(Text):
    def __init__(self, content: bytes, redact: Redact, grammar: str) -> None:
        super().__init__(content, redact)
        self.grammar = grammar

    @cached_property
    def _tree(self) -> Tree:
        return parse(self.content, self.grammar)

    @property
    def root(self) -> Node:
        return self._tree.root_node

    def chain(self, start: int, end: int) -> Chain:
        return self.around(self.root.named_descendant_for_byte_range(start, end) or self.root)

    def around(self, node: Node) -> Chain:
        chain = [self.root]
        while chain[-1] != node and len(chain) < _MAX_DEPTH and (child := chain[-1].child_with_descendant(node)):
            chain.append(child)
        return chain[::-1]

    def raw(self, node: Node | None) -> str:
        """Unredacted: for decisions, and for names."""
        return self.content[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def visible(self, node: Node) -> str | None:
        return self.raw(node) if self.shows(self.raw(node), *rows_of(node)) else None

    def head(self, node: Node, body: Node) -> str:
        """`if count > limit`, of a statement and its body."""
        first, last = rows_of(node)[0], rows_of(body)[0]
        written = self.content[node.start_byte : body.start_byte].decode(errors="replace").strip()
        last = min(last, first + written.count("\n"))
        shown = " ".join(written.split()) if self.shows(written, first, last) else self.rows(first, last)
        return shorten_text(shown.strip("{}:-> "), MAX_QUOTE_CHARS)

    def called(self, call: Node) -> str:
        """`self.client.get`: names only, for an argument or a literal could be a secret."""
        names: list[str] = []
        node: Node | None = call
        while node and len(names) < 6:
            if node.child_count == 0 and ("identifier" in node.type or node.type in ("this", "super")):
                names.append(self.raw(node))
            elif member := part(node, "attribute", "property", "field", "name"):
                names.append(self.raw(member))
            elif node.type in ("generic_type", "scoped_type_identifier"):
                names.append(self.raw(node).partition("<")[0])
            node = part(node, "function", "object", "operand", "constructor", "type")
        return ".".join(reversed(names))

    def name_of(self, node: Node, parent: Node) -> str:
        """Of a function or class. One that has none takes the name that it is assigned to."""
        named = part(node, "name") or (target_of(parent) if parent.type in DECLARATIONS | PAIRS else None)
        name = self.raw(named).strip("'\"").rpartition(".")[2]
        return name if re.fullmatch(r"[\w$#]{1,200}", name) else ""

    def function_in(self, chain: Chain) -> tuple[str | None, Node | None]:
        """The innermost named function or class, as `Class.method`, and its node."""
        scopes = [(node, parent) for node, parent in pairwise(chain) if node.type in FUNCTIONS | CLASSES]
        named = [(name, node) for node, parent in scopes if (name := self.name_of(node, parent))]
        if named:
            receiver = re.search(r"(\w+)(?:\[.*\])?\)$", self.raw(part(named[-1][1], "receiver")))
            return ".".join([*(receiver.groups() if receiver else ()), *(n for n, _ in named[::-1])]), named[0][1]
        if not scopes:
            return None, None
        # A handler that is written where it is registered is known by its route.
        handler, arguments = scopes[-1]
        call = chain[min(chain.index(arguments) + 1, len(chain) - 1)]
        route = self.visible(arguments.named_children[0]) or ""
        route = route[1:-1] if re.fullmatch(r"""['"`]/[\w/:{}*.-]{0,100}['"`]""", route) else ""
        return f"{self.called(call)}({route})" if call.type in CALLS else "(anonymous)", handler
