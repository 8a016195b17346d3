"""Finding text, and reading the function at a place or of a name."""

import re
from collections.abc import Iterator

import re2
from tree_sitter import Node

from rootcall.policy.redaction.redactor import PLACEHOLDER
from rootcall.policy.shorten import shorten_text
from rootcall.schema.code import Place, Symbol
from rootcall.schema.errors import InputError
from rootcall.servers.code.calls import MAX_CALLEES, callees_of
from rootcall.servers.code.limits import MAX_HITS
from rootcall.servers.code.node_kinds import CLASSES, DECLARATIONS, FUNCTIONS, PAIRS
from rootcall.servers.code.snapshot import Snapshot
from rootcall.servers.code.source import MAX_QUOTE_CHARS, File
from rootcall.servers.code.syntax import Chain, Parsed, part, rows_of, target_of

# With its callees, this much source fits one page of the usual size.
MAX_SOURCE_LINES = 160
# On each side of a line that is in no function.
CONTEXT_LINES = 20
MAX_SYMBOLS = 10


def matches(snapshot: Snapshot, wanted: str, under: str) -> Iterator[Place]:
    """A hit must survive redaction, or a caller could spell out a secret a letter at a time."""
    in_bytes = re2.compile(b"(?i)" + re2.escape(wanted.encode()))
    in_text = re2.compile("(?i)" + re2.escape(wanted))
    for file in snapshot.files(lambda path, content: under in path and in_bytes.search(content)):
        text = file.text
        for row, written in enumerate(text.written):
            if in_text.search(written) and any(map(in_text.search, PLACEHOLDER.split(text.lines[row])[::2])):
                function = text.function_in(_chain_at(text, row))[0] if isinstance(text, Parsed) else None
                yield Place(**file.where, line=row + 1, text=text.rows(row, row), function=function)


def _chain_at(text: Parsed, row: int) -> Chain:
    """At the start of the row, or at its end if it opens a function there, as `const pay = () => {` does."""
    line = text.written[row].encode().rstrip()
    columns = (len(line) - len(line.lstrip()), max(len(line) - 1, 0))
    nodes = (text.root.descendant_for_point_range((row, column), (row, column + 1)) for column in columns)
    chains = [text.around(node or text.root) for node in nodes]
    return next((chain for chain in chains if text.function_in(chain)[1]), chains[0])


def symbol_at(file: File, line: int | None) -> Symbol:
    """With no line, the top of the file."""
    text = file.text
    if not text.content:
        raise InputError(f"{file.path} is empty, or is not text.", "Ask for a file of source.")
    if line is None:
        return _symbol(file, 0, (0, len(text.written) - 1))
    require_line(file, line)
    name, node = text.function_in(_chain_at(text, line - 1)) if isinstance(text, Parsed) else (None, None)
    rows = max(line - 1 - CONTEXT_LINES, 0), min(line + CONTEXT_LINES, len(text.written)) - 1
    return _symbol(file, line - 1, rows, name, node)


def require_line(file: File, line: int) -> None:
    if line > len(file.text.written):
        hint = "The line may be from another version: give its revision, or its time as at."
        raise InputError(f"{file.path} has only {len(file.text.written)} line(s).", hint)


def symbols_named(snapshot: Snapshot, symbol: str, under: str) -> list[tuple[int, Symbol]]:
    """Each with how many of the qualifiers in `shop.Cart.total` or `(*Cart).Total` its class or path bears out."""
    *qualifiers, name = re.findall(r"[\w$]+", re.sub(r"\([^()]*\)$", "", symbol.strip())) or [""]
    if not name:
        raise InputError("That is not a symbol's name.", "Write it like total or Cart.total.")
    word = re.escape(name)
    # Only a filter, so that the files which merely call it are not parsed.
    declared = re2.compile(
        rf"(?m)(?:^|[\w>\])*])[ \t]+{word}\b\s*[(<\[]|^{word}\(|(?:class|enum|interface|type|record) {word}\b"
        rf"|{word}['\"]?\s*(?::[^=\n]*)?[=:]\s*(?:async|func|lambda|[(<]|\w+ =>)".encode()
    )
    # A qualifier in lower case may be a variable, which says nothing. A class must be there.
    owner = qualifiers[-1] if qualifiers and qualifiers[-1][0].isupper() else ""

    def wanted(path: str, content: bytes) -> bool:
        possible = under in path and (owner.encode() in content or owner in path)
        return bool(possible and name.encode() in content and declared.search(content))

    def fitting() -> Iterator[tuple[int, File, str, Node]]:
        for file, text in snapshot.parsed(wanted):
            for qualified, node in _definitions(snapshot, text, name):
                known = {"", *qualified.split("."), *re.split(r"[/.]", file.path)}
                if owner in known:
                    yield len(known.intersection(qualifiers)), file, qualified, node

    found = snapshot.first(fitting(), MAX_HITS if qualifiers else MAX_SYMBOLS)
    best = max((fit for fit, *_ in found), default=0)
    chosen = snapshot.first((entry for entry in found if entry[0] == best), MAX_SYMBOLS)
    return [(fit, _symbol(file, rows_of(node)[0], rows_of(node), name, node)) for fit, file, name, node in chosen]


def _definitions(snapshot: Snapshot, text: Parsed, name: str) -> Iterator[tuple[str, Node]]:
    for match in re.finditer(re.escape(name.encode()) + rb"\b", text.content):
        snapshot.deadline.check()
        for holder in text.chain(*match.span())[1:3]:
            node = part(holder, "value", "right") if holder.type in DECLARATIONS | PAIRS else holder
            if node and node.type in FUNCTIONS | CLASSES and _names(holder, match.start(), match.end()):
                qualified = text.function_in(text.around(node))[0] or ""
                if qualified.rpartition(".")[2] == name:
                    yield qualified, node


def _names(holder: Node, start: int, end: int) -> bool:
    target = target_of(holder)
    return target is not None and target.start_byte <= start and end <= target.end_byte


def _symbol(file: File, row: int, rows: tuple[int, int], name: str | None = None, node: Node | None = None) -> Symbol:
    text = file.text
    if node:
        decorated = node.parent if node.parent and node.parent.type == "decorated_definition" else node
        rows = min(rows_of(decorated)[0], row), max(rows_of(node)[1], row)
    first = max(rows[0], min(row - MAX_SOURCE_LINES // 2, rows[1] - MAX_SOURCE_LINES + 1))
    last = min(rows[1], first + MAX_SOURCE_LINES - 1)
    callees = callees_of(text, node) if node and node.type in FUNCTIONS and isinstance(text, Parsed) else []
    return Symbol(
        **file.where,
        line=row + 1,
        text=text.rows(row, row),
        function=name,
        first_line=first + 1,
        last_line=last + 1,
        source="\n".join(shorten_text(line, MAX_QUOTE_CHARS) for line in text.lines[first : last + 1]),
        truncated=(first, last) != rows or len(callees) == MAX_CALLEES,
        callees=callees,
    )
