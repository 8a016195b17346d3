"""A code in parsed source, where it is defined: a constant, an enum member, an error class or a row of a map."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from tree_sitter import Node

from rootcall.policy.shorten import shorten_text
from rootcall.servers.code.codes.words import is_constant, is_field, is_measure
from rootcall.servers.code.node_kinds import CALLS, CLASSES, DECLARATIONS, FUNCTIONS, PAIRS, STRINGS, kinds
from rootcall.servers.code.source import MAX_QUOTE_CHARS
from rootcall.servers.code.syntax import CONSTRUCTORS, Chain, Parsed, descend, nearest, part, target_of, within

CASES = kinds("expression_case switch_case switch_rule switch_block_statement_group case_clause")
_LISTS = kinds("list set tuple array array_initializer literal_value")
_ARGUMENTS = kinds("argument_list arguments")
_COLLECTS = re.compile(r"(?:^|\.)(?:of|ofEntries|asList)$")
_NUMBERS = kinds("integer int_literal number decimal_integer_literal hex_integer_literal")
# One entry has a code, a status and a message or two. A longer list is a list of codes.
_MOST_IN_A_ROW = 4
# Nodes looked at for a message. A definition is small, and the table around it may not be.
_MOST_NODES = 200


class Declared(NamedTuple):
    node: Node
    name: str | None = None  # None for a row of a table
    message: str | None = None


def declared_at(text: Parsed, chain: Chain, word: str) -> Declared | None:
    """What the word at the start of the chain helps to define, if anything."""
    hit = chain[0]
    for parent in chain[1:2]:
        if parent.type == "enum_body":
            return Declared(hit, word)
        if parent.type in CLASSES and part(parent, "name") == hit:
            return _class(text, parent, word)
    if function := nearest(chain, FUNCTIONS):
        return _in_function(text, chain, function, word)
    for depth, (inner, node) in enumerate(pairwise(chain), 1):
        if node.type in PAIRS | DECLARATIONS:
            if found := _named(text, chain[depth:], hit, word):
                return None if found.name and is_measure(found.name) else found
        elif node.type in _LISTS or (node.type in _ARGUMENTS and _COLLECTS.search(text.called(chain[depth + 1]))):
            if inner.type not in PAIRS and not _is_row(text, node, inner, word):
                return _row(text, inner, word)
        elif node.type in ("binary_expression", "binary_operator", "comparison_operator", "subscript", "decorator"):
            return None
        elif node.type == "expression_statement":  # such as register(4001, "Out of stock")
            return Declared(node, None, message) if (message := message_in(text, node, word)) else None
    return None


def _named(text: Parsed, chain: Chain, hit: Node, word: str) -> Declared | None:
    node = chain[0]
    target, value = target_of(node), part(node, "value", "right", "arguments")
    name, message = text.raw(target).strip("'\""), message_in(text, value, word)
    if within(hit, target):
        # In `{OUT: 409}` the key is a new name in JavaScript, and in Python or Go a constant that is looked up.
        is_new = node.type in DECLARATIONS or (target is not None and target.type == "property_identifier")
        return Declared(node, word if is_new and name.rpartition(".")[2] == word else None, message)
    if not is_field(name):
        return Declared(node, name.rpartition(".")[2], message) if re.fullmatch(r"[\w$.]+", name) else None
    owner = nearest(chain, CLASSES)
    of_class = owner and (node.type in DECLARATIONS or within(node, part(owner, "superclasses")))
    return _class(text, owner, word) if owner and of_class else None


def _is_row(text: Parsed, node: Node, inner: Node, word: str) -> bool:
    """`(4001, "Out of stock")` is one entry, which may yet have a name."""
    if node.type in _ARGUMENTS or node.named_child_count > _MOST_IN_A_ROW or message_in(text, inner, word):
        return False
    return message_in(text, node, word) is not None


def _row(text: Parsed, inner: Node, word: str) -> Declared | None:
    after = inner.next_named_sibling
    message = message_in(text, inner, word) or (after and after.type in STRINGS and message_in(text, after, word))
    return Declared(inner, None, message) if message else None


def _class(text: Parsed, node: Node, word: str) -> Declared:
    return Declared(node, text.raw(part(node, "name")), message_in(text, part(node, "body"), word))


def _in_function(text: Parsed, chain: Chain, function: Node, word: str) -> Declared | None:
    owner = nearest(chain, CLASSES)
    builds = function.type == "constructor_declaration" or text.raw(part(function, "name")) in CONSTRUCTORS
    for inner, node in pairwise(chain[: chain.index(function)]):
        sets_code = node.type in DECLARATIONS and is_field(text.raw(target_of(node)).rpartition(".")[2])
        if owner and builds and (sets_code or (node.type in CALLS and text.called(node).startswith("super"))):
            return _class(text, owner, word)
        if node.type in PAIRS and node.type != "keyword_argument" and inner == target_of(node):
            return Declared(node, None, message) if (message := message_in(text, part(node, "value"), word)) else None
        # case 4001: return "Out of stock"
        if node.type in CASES and inner == node.named_children[0]:
            body = text.content[inner.end_byte : node.end_byte]
            if re.fullmatch(rb"""\s*(?::|->)\s*(?:return )?("[^"]*"|'[^']*');?\s*""", body):
                return Declared(node, None, message_in(text, node, word))
    return None


def _leaves(node: Node | None) -> Iterator[Node]:
    return islice(descend(node, STRINGS), _MOST_NODES) if node else iter(())


def _content(text: Parsed, string: Node) -> str:
    return re.sub(r"^[A-Za-z]{0,2}(?=['\"])", "", text.visible(string) or "").strip("'\"`").strip()


def message_in(text: Parsed, node: Node | None, word: str) -> str | None:
    """The first string that reads as words for people, or else the first that is not a key or a code."""
    strings = [
        content
        for leaf in _leaves(node)
        if leaf.type in STRINGS and not text.content.startswith(b":", leaf.end_byte)
        if (content := _content(text, leaf))
        and content != word
        and not is_constant(content)
        and not content.isdecimal()
    ]
    message = next((text for text in strings if " " in text or not text.isascii()), strings[0] if strings else None)
    return message and shorten_text(" ".join(message.split()), MAX_QUOTE_CHARS)


def code_in(text: Parsed, node: Node) -> Node | None:
    """The literal that a definition gives its name: its longest number, since a status often stands beside it."""
    leaves = list(_leaves(part(node, "value", "right", "arguments", "body")))
    numbers = [leaf for leaf in leaves if leaf.type in _NUMBERS]
    strings = (leaf for leaf in leaves if leaf.type in STRINGS and re.fullmatch(r"[\w.-]+", _content(text, leaf)))
    return max(numbers, key=lambda node: node.end_byte - node.start_byte, default=None) or next(strings, None)
