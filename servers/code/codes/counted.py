"""Constants whose number is written nowhere: Go's iota, TypeScript's enums, and sums such as `BASE + 3`."""

import operator
from collections.abc import Callable, Iterator

from tree_sitter import Node

from rootcall.servers.code.node_kinds import COMMENTS, DECLARATIONS, FUNCTIONS, kinds
from rootcall.servers.code.syntax import Parsed, descend, part, target_of

_OPERATORS: dict[str, Callable[[int, int], int]] = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_WRAPPERS = kinds("expression_list parenthesized_expression")
_SUMS = kinds("binary_expression binary_operator")
_MAX_TERMS = 8
# No code is longer, and a chain of products would otherwise grow without end.
_LARGEST = 2**64


def counted(text: Parsed) -> Iterator[tuple[Node, str, int]]:
    """Each integer constant outside functions, with its name and value."""
    known: dict[str, int] = {}
    for node in descend(text.root, FUNCTIONS | DECLARATIONS | {"const_declaration"}):
        if node.type == "const_declaration":
            members = _iota(text, node, known)
        elif node.type == "enum_body" and text.grammar != "java":
            members = _enum(text, node, known)
        elif node.type in DECLARATIONS and node.type != "enum_assignment":
            members = iter([(node, _value(text, part(node, "value", "right"), known))])
        else:
            continue
        for member, value in members:
            if value is not None and abs(value) < _LARGEST:
                known[name := text.raw(target_of(member) or member)] = value
                yield member, name, value


def _iota(text: Parsed, block: Node, known: dict[str, int]) -> Iterator[tuple[Node, int | None]]:
    expression = None
    for place, spec in enumerate(child for child in block.named_children if child.type == "const_spec"):
        expression, known["iota"] = part(spec, "value") or expression, place
        yield spec, _value(text, expression, known)


def _enum(text: Parsed, body: Node, known: dict[str, int]) -> Iterator[tuple[Node, int | None]]:
    value: int | None = -1
    for member in (child for child in body.named_children if child.type not in COMMENTS):
        given = part(member, "value")
        value = _value(text, given, known) if given else None if value is None else value + 1
        yield member, value


def _value(text: Parsed, node: Node | None, known: dict[str, int], depth: int = 0) -> int | None:
    if node is None or depth > _MAX_TERMS:
        return None
    if node.type in _WRAPPERS and node.named_child_count == 1:
        return _value(text, node.named_children[0], known, depth + 1)
    if node.type in _SUMS:
        left, right = (_value(text, part(node, side), known, depth + 1) for side in ("left", "right"))
        combine = _OPERATORS.get(text.raw(part(node, "operator")))
        return None if combine is None or left is None or right is None else combine(left, right)
    return known.get(text.raw(node), number_of(text.raw(node)))


def number_of(literal: str) -> int | None:
    try:
        return int(literal.removesuffix("L"), 0) if len(literal) < 32 else None
    except ValueError:
        return None
