"""Who calls whom, and whether one after another or at once. Calls are matched by name, never by type."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from rootcall.schema.code import Callee, CallSite
from rootcall.servers.code.node_kinds import CALLS, DECLARATIONS, FUNCTIONS, kinds
from rootcall.servers.code.parsing import family_of
from rootcall.servers.code.snapshot import Snapshot
from rootcall.servers.code.syntax import Chain, Parsed, descend, part, rows_of, target_of, within

MAX_CALLEES = 60
_LOOPS = kinds("for_statement for_in_statement enhanced_for_statement while_statement do_statement")
_COMPREHENSIONS = kinds("list_comprehension set_comprehension dictionary_comprehension generator_expression")
_EACH = re.compile(r"(?:^|\.)(?:forEach|map|flatMap|filter|reduce|mapTo[A-Z]\w+)$")
_JOINS = r"gather|as_completed|asyncio\.wait|Promise\.(?:all|allSettled|any|race)|invokeAll"
_AT_ONCE = re.compile(
    rf"(?:^|\.)(?:{_JOINS}|create_task|ensure_future|start_soon|submit|supplyAsync|runAsync|Go|Thread"
    r"|startVirtualThread|(?i:\w*(?:executor|pool))\.map|parallel(?:Stream)?\..*)$"
)


def callees_of(text: Parsed, node: Node) -> list[Callee]:
    # A call ends after its arguments and its receiver, which is also when it runs.
    calls = sorted((other for other in descend(node) if other.type in CALLS), key=lambda node: node.end_byte)
    callees: list[Callee] = []
    for call in calls:
        if len(callees) < MAX_CALLEES and (name := text.called(call)):
            in_loop, concurrent = _manner(text, text.around(call))
            line = rows_of(part(call, "arguments") or call)[0] + 1
            callees.append(Callee(name=name, line=line, in_loop=in_loop, concurrent=concurrent))
    return callees


def callers_of(snapshot: Snapshot, name: str, family: str | None) -> Iterator[CallSite]:
    word = name.encode()
    # The word comes first, since a pattern that starts with a literal is found far faster.
    pattern = re.compile(rb"%b(?<!\w%b)\s*[(<]" % (re.escape(word), re.escape(word)))
    for file, text in snapshot.parsed(lambda at, raw: family_of(at) == family and word in raw and pattern.search(raw)):
        for match in pattern.finditer(text.content):
            snapshot.deadline.check()
            chain = text.chain(match.start(), match.start() + len(word))
            depth = next((depth for depth, node in enumerate(chain[:4]) if node.type in CALLS), None)
            if depth is None or text.raw(chain[0]) != name or text.called(chain[depth]).rpartition(".")[2] != name:
                continue
            row = rows_of(chain[0])[0]
            in_loop, concurrent = _manner(text, chain[depth:])
            yield CallSite(
                **file.where,
                line=row + 1,
                text=text.rows(row, row),
                function=text.function_in(chain)[0],
                in_loop=in_loop,
                concurrent=concurrent,
            )


def _manner(text: Parsed, chain: Chain) -> tuple[bool, bool]:
    """Whether the call at the start of the chain repeats, and whether its function goes on without waiting."""
    call, function = chain[0], text.function_in(chain)[1]
    in_loop = concurrent = False
    callback: Node | None = None
    for inner, node in pairwise(chain):
        if node == function:
            break
        callback = node if node.type in FUNCTIONS else callback
        if node.type in _LOOPS | _COMPREHENSIONS:
            in_loop |= inner in (part(node, "body"), part(node, "condition")) or inner.type == "if_clause"
        elif node.type in CALLS and within(call, part(node, "arguments")):
            each = callback is not None and _EACH.search(text.called(node)) is not None
            in_loop |= each
            concurrent |= bool(_AT_ONCE.search(text.called(node))) or (each and text.raw(callback).startswith("async"))
        elif node.type == "go_statement":
            concurrent |= inner == call or callback is not None  # the arguments of `go f(g())` run first
        elif node.type in DECLARATIONS and chain[1].type not in ("await", "await_expression"):
            joined = rf"(?:{_JOINS})\(\s*\*?{re.escape(text.raw(target_of(node)))}\b"
            concurrent |= re.search(joined, text.raw(function)) is not None
    return in_loop, concurrent
