"""Lines grouped by the log statement that wrote them.

A line's shape is its words with the obvious data masked. Words that are data but do not look like it, such as
names, show themselves in the batch: many shapes then agree on everything around them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from rootcall.servers.kit.loglines import HEADER_CHARS, SPELLINGS, Level, is_error
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.logs.line import Line, ServiceKey

WILDCARD = "<*>"
# A statement's own words come first. An error's are followed by the reason, which tells two failures apart.
_CHARS, _ERROR_CHARS = 280, 600
_TOKENS, _ERROR_TOKENS = 32, 72
# Sibling statements ("cart loaded", "cart saved") come in twos and threes; this many variants are data.
_VARIANTS = 6
# Chinese has no spaces, so each character is a token, and a name takes up to this many.
_NAME_CHARACTERS = 4
_SHOWN_CHARS = 320
_REMEMBERED_TEXTS = 4096

_LOCATION = re.compile(
    r"(?<![\w.])(?:[\w-]++\.(?:go|py|java|kt|scala|js|ts|rb|rs|cs|cc|cpp|c|php)|(?:\w++\.)++[A-Z][\w$]*+)[#:]\d{1,5}\b"
)
# Where a dumped object or list begins; what follows differs in every line.
_PAYLOAD = re.compile(r"[:=] ?[\[{]|\{ ?[\"'\w]+ ?[:=]|\(\w+=")
_NAMED_VALUE = re.compile(r": ?[A-Za-z]\w*+(?=[\],]|$)")
_CONTEXT_ID = r"(?i:(?:trace|span|request|correlation)[._ -]?id)[=:] ?[\w-]*"
_STATUS = re.compile(r"(?:HTTP/[\d.]+\"? |\b(?i:status|status_?code|http)[=: ]{1,2})([1-5])\d\d\b")
# `re` skips to a match three times as fast when the pattern opens with one character, and not with a repeat.
_DIGITS = re.compile(r"\d\d*")
_HEX_RUN = re.compile(r"[0-9a-f-][0-9a-f-]{7,}")
_DATA = re.compile(
    rf"({_CONTEXT_ID})"
    r"|(?<==)(?:\"[^\" ]*\"|'[^']*'|[^\s\"',;)\]]+)"
    r"|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b"
    r"|(?<![\w.+-])[\w.+-]++@[\w.-]+"
    r"|(?<![\w-])[A-Za-z_-]*+\d[\w.:+-]*+",
    re.ASCII,
)
_TOKEN = re.compile(r" ?(?:<\*>|[A-Za-z_][A-Za-z_.$-]*|\S)")
_REPEATED = re.compile(r"<\*>(?:[ ,/:;|]*<\*>)+")
_LEVEL_WORDS = "|".join(word.upper() for words in SPELLINGS.values() for word in words if word.isascii())
_HEADER = re.compile(rf"^(?:<\*>|\[<\*>\]|\[?(?:{_LEVEL_WORDS})\b ?\]?|[ :|-])+")
_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Exception|Error)\b")
_CLASS_NAMES = {"1": "informational", "2": "ok", "3": "redirect", "4": "refused", "5": "failed"}

Shape = tuple[str, ...]


@dataclass(eq=False)
class Template:
    service: str
    namespace: str | None
    level: Level | None
    shape: Shape
    lines: list[Line] = field(default_factory=list)  # in the order given

    @property
    def key(self) -> ServiceKey:
        return self.service, self.namespace

    def text(self, redact: Redact) -> str:
        """Made from a redacted line, because masking half of a secret would hide the rest from redaction."""
        location, rough = _rough(redact(self.lines[0].text), self.level)
        kept = {token.strip() for token in self.shape}
        words = (
            token if token.strip() in kept else " " * token.startswith(" ") + WILDCARD
            for token in _tokens(rough, self.level)
        )
        return f"{location} {_REPEATED.sub(WILDCARD, ''.join(words)).strip()}".strip()[:_SHOWN_CHARS] or WILDCARD

    def phrase(self) -> str:
        """The longest run of words that each of its lines holds: what to search the store for. May be empty."""
        runs = re.findall(r"[^\W\d_]+(?: [^\W\d_]+)*", "".join(self.shape))
        ends = (self.lines[0].message, self.lines[-1].message)
        whole = (run for run in runs if all(re.search(rf"(?<![\w.]){run}(?![\w.])", end) for end in ends))
        return max(whole, key=len, default="")


def group_lines(lines: Iterable[Line]) -> list[Template]:
    """In the order of their first lines."""
    rough_of, shape_of = lru_cache(_REMEMBERED_TEXTS)(_rough), cache(_tokens)
    families: dict[tuple[str, str | None, Level | None, str], set[Shape]] = defaultdict(set)
    shaped = []
    for line in lines:
        level = line.level
        location, rough = rough_of(line.without_ids(line.text if is_error(level) else line.text[:_CHARS]), level)
        family, shape = (line.service, line.namespace, level, location), shape_of(rough, level)
        families[family].add(shape)
        shaped.append((line, family, shape))
    general = {family: _generalise({member: member for member in members}, 0) for family, members in families.items()}
    templates: dict[object, Template] = {}
    for line, family, shape in shaped:
        key = (family, general[family][shape])
        if (template := templates.get(key)) is None:
            template = templates[key] = Template(line.service, line.namespace, line.level, key[1])
        template.lines.append(line)
    return list(templates.values())


def _rough(text: str, level: Level | None) -> tuple[str, str]:
    """The source location, if the line has one, and its text with numbers made alike."""
    error = is_error(level)
    head, _, rest = text[: _ERROR_CHARS if error else _CHARS].partition("\n")
    location = ""
    if found := _LOCATION.search(head, 0, HEADER_CHARS):
        location, head = found[0], head[: found.start()] + head[found.end() :]
    if not error and (payload := _PAYLOAD.search(head, 1)):
        head = head[: payload.start() + 1] + " 0"
    if location and not error:
        # The location already tells sibling statements apart, so a word after a colon can be taken for data.
        head = _NAMED_VALUE.sub(": 0", head)
    if "HTTP" in head or "tatus" in head:
        head = _STATUS.sub(lambda status: f" status {_CLASS_NAMES[status[1]]}", head)
    head = _DIGITS.sub("0", _HEX_RUN.sub(_mask_id, head))
    if error and rest and not _EXCEPTION.search(head) and (thrown := _EXCEPTION.search(text, len(head))):
        head = f"{head} {thrown[0]}"
    return location, head


def _mask_id(match: re.Match[str]) -> str:
    return match[0] if match[0].isalpha() else "0"


def _tokens(rough: str, level: Level | None) -> Shape:
    masked = _DATA.sub(lambda match: "" if match[1] else WILDCARD, rough)
    words = _HEADER.sub("", _REPEATED.sub(WILDCARD, " ".join(masked.split())))
    return tuple(_TOKEN.findall(words)[: _ERROR_TOKENS if is_error(level) else _TOKENS])


def _generalise(shapes: dict[Shape, Shape], depth: int) -> dict[Shape, Shape]:
    """Each original shape's general one. The current ones, the values, agree on their first `depth` tokens."""
    if len(shapes) < _VARIANTS:
        return shapes
    if len({shape[depth : depth + 1] for shape in shapes.values()}) >= _VARIANTS:
        masked = _mask_variants(set(shapes.values()), depth)
        shapes = {original: masked.get(shape, shape) for original, shape in shapes.items()}
    branches: dict[Shape, dict[Shape, Shape]] = defaultdict(dict)
    for original, shape in shapes.items():
        branches[shape[depth : depth + 1]][original] = shape
    general = branches.pop((), {})
    for branch in branches.values():
        general |= _generalise(branch, depth + 1)
    return general


def _mask_variants(shapes: set[Shape], depth: int) -> dict[Shape, Shape]:
    variants: dict[tuple[Shape, int], list[tuple[Shape, int]]] = defaultdict(list)
    for shape in sorted(shapes):
        for stop in _variable_ends(shape, depth):
            after = shape[stop : stop + 2]
            if depth + len(after) >= 2:  # a word alone has no context to agree on
                variants[after, len(shape) - stop].append((shape, stop))
    masked: dict[Shape, Shape] = {}
    # The longest shared ending first, so that no more is masked than varies.
    for _, members in sorted(variants.items(), key=lambda item: -item[0][1]):
        if len({shape[depth] for shape, _ in members}) >= _VARIANTS:
            for shape, stop in members:
                wildcard = " " * shape[depth].startswith(" ") + WILDCARD
                masked.setdefault(shape, (*shape[:depth], wildcard, *shape[stop:]))
    return masked


def _variable_ends(shape: Shape, depth: int) -> Sequence[int]:
    if depth >= len(shape):
        return ()
    if shape[depth].isascii():
        return (depth + 1,)
    # Whole short sentences differ in a few characters too, so a name must stand inside one.
    return range(depth + 1, min(depth + _NAME_CHARACTERS, len(shape)) + 1) if depth >= 2 else ()
