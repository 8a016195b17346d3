"""From a code to the constants that hold it, and from each of those to where it is used."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import re2

from rootcall.schema.code import Definition, ErrorCode, Use
from rootcall.servers.code.codes.constants import Declared, code_in, declared_at
from rootcall.servers.code.codes.counted import counted, number_of
from rootcall.servers.code.codes.tables import entry_at
from rootcall.servers.code.codes.uses import use_at
from rootcall.servers.code.codes.words import comment_of, is_field, is_measure, names_failure
from rootcall.servers.code.limits import MAX_HITS
from rootcall.servers.code.node_kinds import CLASSES, COMMENTS, STRINGS, kinds
from rootcall.servers.code.parsing import family_of, grammar_of
from rootcall.servers.code.snapshot import Snapshot
from rootcall.servers.code.source import File
from rootcall.servers.code.syntax import Parsed, nearest, part, rows_of

# Each is a scan of the repository. A code has a constant or two, and an error made from each.
MAX_NAMES = 12
# Below this, a number is in every enum and every loop.
_SMALLEST_COUNTED = 100
_IMPORTS = kinds("import_statement import_from_statement import_declaration export_clause object_pattern")
_NEVER_CODES = re.compile(r"(?:\.(?:lock|sum|svg|map|ipynb)|-lock\.\w+)$")
_COUNTS = re2.compile(rb"\biota\b|\benum\b|= *\w+ *\+ *\d")


@dataclass(frozen=True)
class _Lead:
    """A word that stands for the code: the code itself, or a constant, with where that is defined."""

    word: str
    path: str | None = None
    owner: str | None = None  # its class or enum


@dataclass
class _Trail:
    snapshot: Snapshot
    code: str
    leads: list[_Lead]
    seen: set[tuple[str, int]] = field(default_factory=set)

    def found(self) -> Iterator[Definition | Use]:
        yield from self._counted()
        for lead in self.leads:  # grows as constants are found
            for occurrence in self._occurrences(lead):
                if occurrence and (occurrence.path, occurrence.line) not in self.seen:
                    self.seen.add((occurrence.path, occurrence.line))
                    yield occurrence

    def _add(self, lead: _Lead) -> None:
        if not any(other.word == lead.word and other.path in (None, lead.path) for other in self.leads):
            self.snapshot.cut |= len(self.leads) >= MAX_NAMES
            self.leads += [lead] if len(self.leads) < MAX_NAMES else []

    def _counted(self) -> Iterator[Definition]:
        number = number_of(self.code)
        if number is None or number < _SMALLEST_COUNTED:
            return
        # The number that the count starts from differs from the code only in its last digits.
        near = rf"\b{number // 1000}_?\d\d\d\b" if number >= 1000 else rf"\b{number // 100}\d\d\b"
        start = re2.compile(near.encode())
        for file, text in self.snapshot.parsed(lambda _, content: start.search(content) and _COUNTS.search(content)):
            for node, name, value in counted(text):
                if value != number or is_measure(name) or _pattern(self.code).search(text.raw(node).encode()):
                    continue
                if text.visible(node) or names_failure(name):
                    self.seen.add((file.path, rows_of(node)[0] + 1))
                    yield self._definition(file, text, Declared(node, name), self.code)

    def _occurrences(self, lead: _Lead) -> Iterator[Definition | Use | None]:
        pattern, family = _pattern(lead.word), family_of(lead.path or "")

        def wanted(path: str, content: bytes) -> bool:
            related = not family or family_of(path) in (family, None)
            return related and pattern.search(content) and not _NEVER_CODES.search(path)

        for file in self.snapshot.files(wanted):
            content, row, counted_to = file.text.content, 0, 0
            is_a_sheet = file.path.lower().endswith((".csv", ".tsv"))
            for match in pattern.finditer(content):
                self.snapshot.deadline.check()
                start, end = match.span()
                row, counted_to = row + content.count(b"\n", counted_to, start), start
                if (file.path, row + 1) not in self.seen and _stands_alone(content, start, end, lead, is_a_sheet):
                    yield self._classify(file, lead, start, end, row)

    def _classify(self, file: File, lead: _Lead, start: int, end: int, row: int) -> Definition | Use | None:
        text, via = file.text, lead.word if lead.path else None
        word = text.content[start:end].decode()
        shown = text.shows(word, row, row)
        if not isinstance(text, Parsed):
            entry = entry_at(file, row, word) if shown else None
            if entry and lead.path and entry.code and number_of(entry.code) != number_of(self.code):
                return None
            if entry and entry.name:
                self._add(_Lead(entry.name, file.path))
            mention = Use(**file.where, line=row + 1, text=text.rows(row, row), role="mentioned", via=via)
            return entry or (mention if shown else None)
        chain = text.chain(start, end)
        if nearest(chain, _IMPORTS) or not _refers(file, lead, start):
            return None
        string = nearest(chain[:2], STRINGS)
        in_prose = chain[0].type in COMMENTS or (string and text.raw(string).strip("'\"`") != word)
        declared = None if in_prose else declared_at(text, chain, word)
        # Redaction takes the number in `INVALID_TOKEN = 40101` for a token.
        if not shown and not (declared and names_failure(declared.name or "") and re.fullmatch(r"\d{1,9}", word)):
            return None
        if declared is None or not (declared.name or declared.message):
            return None if in_prose and lead.path else use_at(file, text, chain, word, via, row)
        if declared.name != word:
            is_a_name = number_of(self.code) is None and self.code.isidentifier()
            return self._definition(file, text, declared, None if is_a_name else self.code)
        return None if lead.path else self._by_its_name(file, text, declared)

    def _by_its_name(self, file: File, text: Parsed, declared: Declared) -> Definition:
        number = next((str(value) for node, _, value in counted(text) if node == declared.node), None)
        literal = code_in(text, declared.node)
        may_show = text.visible(declared.node) or (number and names_failure(self.code))
        code = (number or (text.raw(literal).strip("'\"`") if literal else None)) if may_show else None
        if code and len(code) > 3:  # a shorter one is more often a status or a count
            self._add(_Lead(code))
        return self._definition(file, text, declared, code)

    def _definition(self, file: File, text: Parsed, declared: Declared, code: str | None) -> Definition:
        node, name, message = declared
        if name and not is_field(name):
            owner = nearest(text.around(node)[1:], CLASSES)
            self._add(_Lead(name, file.path, text.raw(part(owner, "name")) if owner else None))
        first, last = rows_of(node)
        last = first if node.type in CLASSES else last
        return Definition(
            **file.where,
            line=first + 1,
            text=text.rows(first, last),
            kind="constant" if name else "table",
            name=name,
            code=code,
            message=message,
            comment=comment_of(text, first, last),
        )


def follow(snapshot: Snapshot, code: str) -> ErrorCode:
    found = snapshot.first(_Trail(snapshot, code, [_Lead(code)]).found(), MAX_HITS)
    definitions = [definition for definition in found if isinstance(definition, Definition)]
    definitions.sort(key=lambda one: (one.kind, not re.search("(?i)err|code|exception", f"{one.path} {one.name}")))
    return ErrorCode(definitions=definitions, uses=[use for use in found if isinstance(use, Use)])


def _pattern(word: str) -> "re2._Regexp":
    """A number may be written 40_001 or 0x9C41."""
    number = number_of(word)
    if number is None or number < 1000:
        return re2.compile(re2.escape(word.encode()))
    return re2.compile(f"{'_?'.join(str(number))}|(?i:0x0*{number:x})".encode())


def _stands_alone(content: bytes, start: int, end: int, lead: _Lead, is_a_sheet: bool) -> bool:
    """A spreadsheet may have saved 4001 as 4001.0."""
    before, after = content[max(start - 2, 0) : start], content[end : end + 2]
    if number_of(lead.word) is not None:
        if is_a_sheet and (zeros := re.match(rb"\.0{1,2}(?![\w.])", content[end : end + 4])):
            after = content[end + zeros.end() : end + zeros.end() + 2]
        return not re.search(rb"(?:\w|\d[.-]|[ (=]-)\Z", before) and not re.match(rb"L?(?:[^\WL]|[.-]\d)|LL", after)
    # Go's generated code puts the enum's name before each member of a proto file.
    joined = rb"[A-Za-z0-9]\Z" if (lead.path or "").endswith(".proto") else rb"\w\Z"
    return not re.search(joined, before) and not re.match(rb"\w", after)


def _refers(file: File, lead: _Lead, start: int) -> bool:
    """Whether this `NOT_FOUND` is the lead's, and not another enum's or another module's."""
    if not lead.path or not grammar_of(lead.path):
        return True
    content, home = file.text.content, PurePosixPath(lead.path)
    written = re.search(rb"(\w+)\??\.\Z", content[max(start - 100, 0) : start])
    qualifier = written[1].decode() if written else None
    if lead.owner:
        if qualifier in (None, "self", "this", "cls"):
            return file.path == lead.path or re.search(rf"\b{re.escape(lead.owner)}\b".encode(), content) is not None
        return qualifier == lead.owner or f"{lead.owner} as {qualifier}".encode() in content
    if file.path == lead.path:
        return True
    if home.suffix == ".go":
        return _imports(content, home, qualifier) if qualifier else home.parent == PurePosixPath(file.path).parent
    module = home.parent.name if home.stem in ("index", "__init__") else home.stem
    mentions = module.encode() in content or home.parent.name.encode() in content
    return mentions and not (home.suffix == ".py" and qualifier and qualifier[0].isupper())


def _imports(content: bytes, home: PurePosixPath, qualifier: str) -> bool:
    package = home.parent.name
    aliased = re.search(rf'\b{qualifier} "[^"]*/{re.escape(package)}"'.encode(), content)
    return not package or qualifier == package or aliased is not None
