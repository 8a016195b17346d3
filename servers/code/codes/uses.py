"""A code in parsed source, where it is used: what is done with it, and under which conditions."""

import re
from itertools import pairwise
from typing import Literal

from tree_sitter import Node

from rootcall.schema.code import Use
from rootcall.servers.code.codes.constants import CASES, message_in
from rootcall.servers.code.codes.words import is_field, is_measure
from rootcall.servers.code.node_kinds import CALLS, COMMENTS, DECLARATIONS, PAIRS, kinds
from rootcall.servers.code.source import File
from rootcall.servers.code.syntax import Chain, Parsed, part, rows_of, target_of, within

Role = Literal["raised", "handled", "mentioned"]

_LEAVES = kinds("raise_statement throw_statement return_statement")
_TESTS = kinds("comparison_operator instanceof_expression switch_label case_pattern catch_formal_parameter")
_BRANCHES = kinds("if_statement elif_clause ternary_expression")
_CLAUSES = CASES | kinds("except_clause catch_clause default_case switch_default communication_case type_case")
_BLOCKS = kinds("block statement_block statement_list constructor_body module program source_file class_body")
_COMPARES = re.compile(r"(?:^|\.)(?:Is|As|is[A-Z_]\w*|Is[A-Z]\w*|isinstance|equals|includes|[cC]ontains\w*|has)$")
_REPORTS = re.compile(
    r"(?i)(?:^|\.)_?(?:s?log|logger|logging|logrus|klog|zap|console|metrics?|stats|span)\.|print[fl]?n?$"
)
_SENDS = re.compile(r"(?i)err|exception|fail|abort|reject|throw|panic|respon|reply|write|send|json|status|code$")
# A statement of up to this many rows is quoted whole.
_MOST_ROWS = 6
_MOST_CONDITIONS = 4


def use_at(file: File, text: Parsed, chain: Chain, word: str, via: str | None, row: int) -> Use:
    statement = next((inner for inner, node in pairwise(chain) if node.type in _BLOCKS), chain[0])
    name, function = text.function_in(chain)
    role = _role(text, chain[: chain.index(statement) + 1])
    first, last = rows_of(statement)
    whole = role == "raised" and last - first < _MOST_ROWS
    return Use(
        **file.where,
        line=row + 1,
        text=text.rows(first, last) if whole else text.rows(row, row),
        function=name,
        role=role,
        via=via,
        message=message_in(text, statement, word) if whole else None,
        conditions=_conditions(text, chain[: chain.index(function)] if function else chain),
    )


def _role(text: Parsed, chain: Chain) -> Role:
    """The innermost construct that says anything decides."""
    if chain[0].type in COMMENTS:
        return "mentioned"
    for inner, node in pairwise(chain):
        if _tests(text, inner, node):
            return "handled"
        if node.type in _LEAVES:
            return "raised"
        if node.type in CALLS and inner == chain[0] == part(node, "function", "constructor", "type"):
            return "raised"  # the error's own class is being built
        if node.type in CALLS and (role := _role_in_call(text.called(node))):
            return role
        if node.type in PAIRS | DECLARATIONS:
            name = text.raw(target := target_of(node)).strip("'\"").rpartition(".")[2]
            if within(inner, target) or is_measure(name):
                return "mentioned"
            if node.type in DECLARATIONS and (is_field(name) or name in ("err", "error")):
                return "raised"
    return "mentioned"


def _tests(text: Parsed, inner: Node, node: Node) -> bool:
    if node.type in _CLAUSES:
        return inner == node.named_children[0] and inner.type not in _BLOCKS
    return node.type in _TESTS or text.raw(part(node, "operator")) in ("==", "!=", "===", "!==", "instanceof")


def _role_in_call(called: str) -> Role | None:
    if _COMPARES.search(called):
        return "handled"
    if _REPORTS.search(called):
        return "mentioned"
    # `Code.BUSY.getCode()` only reads the number; what is done with it is further out.
    return "raised" if _SENDS.search(called) and not re.search(r"\.(?:get_?)?[cC]ode$", called) else None


def _conditions(text: Parsed, chain: Chain) -> list[str]:
    heads = []
    for inner, node in pairwise(chain):
        if node.type in _BRANCHES and (body := part(node, "consequence")) and inner.start_byte >= body.start_byte:
            heads.append(text.head(node, body) if inner == body else f"else, after {text.head(node, body)}")
        elif node.type in _CLAUSES and not _tests(text, inner, node):
            opener = next((child for child in node.children if child.type in (":", "->")), inner)
            heads.append(text.head(node, opener))
    return heads[:_MOST_CONDITIONS]
