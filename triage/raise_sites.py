"""A place that raises the code, and the lines of its function that decide whether it is reached."""

import re
from dataclasses import dataclass, field

from rootcall.host.evidence import Cited
from rootcall.schema.code import CallSite, Place, Symbol, Use
from rootcall.triage.causes import Quote

# A guard's condition is usually worked out just above it.
_LEAD_LINES = 4
_NAME = re.compile(r"[A-Za-z_]\w+")
_PATH = re.compile(r"(?<![\w.])(?:self\.|this\.)?([A-Za-z_][\w.]*)")
_ASSIGNS = re.compile(r"\s*+(?!(?:\} else )?(?:el)?if\b)([^=(]*?)(?:[-+:]?=(?!=)|\+\+|--)")
_WORKS_ON = re.compile(r"\s*(?:await )?(?:self\.|this\.)?([\w.]+)\.\w+\(|\s*while \(?(\w+)")
_KEYWORDS = {"if", "not", "and", "or", "is", "in", "else", "after", "const", "let", "var", "final", "await", "new"}
# An object whose method is called, or a constant that is compared with.
_OUTER = re.compile(r"(\w\w+)\.\w+\(|[<>]=? *([A-Z]\w+)\b(?![.(])")
_STRING = re.compile(r"\"([^\"]{4,})\"|'([^']{4,})'|`([^`]{4,})`")
_COMMENT = re.compile(r"\s*(?:#|//|/?\*)")
_DECIDES = re.compile(r"\s*(?:if|for|while|switch)\b")
_CATCHES = re.compile(r"\W*(?:except|catch|else)\b")
_LEAVES = re.compile(r"(?:return|raise|throw)\b")
_ENDS_A_GUARD = re.compile(r"\b(?:raise|throw|return)\b|^\s*\}\s*$")


@dataclass
class Site:
    use: Cited[Use]
    symbol: Cited[Symbol] | None = None
    callers: list[CallSite] = field(default_factory=list)
    helpers: list[Cited[Symbol]] = field(default_factory=list)  # what its condition calls
    declarations: list[Cited[Place]] = field(default_factory=list)  # of the fields and globals that it tests

    @property
    def condition(self) -> str:
        """The innermost one around it, if there is any."""
        return next(iter(self.use.item.conditions), "")

    @property
    def guard(self) -> str:
        """Its condition. Without one, its own line may be an assertion."""
        return self.condition or self.use.item.text

    @property
    def quote(self) -> Quote:
        return Quote(self.use, self.use.item.text)

    @property
    def literals(self) -> set[str]:
        """The strings in its line, each up to the first placeholder."""
        strings = (match[match.lastindex or 0] for match in _STRING.finditer(self.use.item.text))
        return {words for string in strings if len(words := re.split(r"[{%$]", string)[0].strip()) >= 4}

    @property
    def above(self) -> list[str]:
        """The lines of its function that come before it."""
        if self.symbol is None:
            return []
        return self.symbol.item.source.splitlines()[: max(self.use.item.line - self.symbol.item.first_line, 0)]

    @property
    def below(self) -> list[str]:
        return self.symbol.item.source.splitlines()[len(self.above) + 1 :] if self.symbol else []

    @property
    def parameters(self) -> set[str]:
        """Every word of its function's signature, which includes the parameters."""
        head = next((line for line in [*self.above, self.use.item.text] if not line.lstrip().startswith("@")), "")
        return set(_NAME.findall(head)) | set(re.findall(r"\b\w\b", head))

    @property
    def is_fallback(self) -> bool:
        """Its function tests nothing, so the decision was made by whatever calls it."""
        return bool(self.symbol) and not self.use.item.conditions and not any(map(_DECIDES.match, self.above))

    @property
    def lead(self) -> list[str]:
        """The lines just above it, back to the end of the previous guard."""
        lines: list[str] = []
        for line in reversed(self.above[-_LEAD_LINES:]):
            if _ENDS_A_GUARD.search(line):
                break
            lines.insert(0, line)
        return lines

    @property
    def tests(self) -> list[str]:
        """What decides whether it is reached: its innermost condition, and the lines that feed that."""
        use = self.use.item
        if not use.conditions or _CATCHES.match(use.conditions[0]):
            return [*use.conditions[:1], *self.lead, use.text]
        tested = set(_NAME.findall(use.conditions[0]))
        feeding = [line for line in self.lead if tested & set(_NAME.findall(line.partition("=")[0] * ("=" in line)))]
        return [use.conditions[0], *feeding]

    @property
    def feeds(self) -> list[str]:
        """Its tests, their comments, and the earlier lines that set the values which they read."""
        head = self.guard
        if not self.condition and _LEAVES.match(head):  # then it is what is left when the last test above fails
            head = next(filter(_DECIDES.match, reversed(self.above)), head)
        lead = self.lead if self.condition == "default" else filter(_COMMENT.match, self.lead)
        found, read = [head, *self.tests, *lead], _paths(head)
        for line in reversed(self.above[1:]):
            assigned, worked_on = _ASSIGNS.match(line), _WORKS_ON.match(line)
            owners = {text.rpartition(".")[0] for text in read} - {"self", "this"}
            if (assigned and _paths(assigned[1]) & (read | owners)) or (worked_on and read & set(worked_on.groups())):
                found.append(line)
                read |= _paths(line)
        return list(dict.fromkeys(found))

    @property
    def outer_names(self) -> list[str]:
        """The fields, globals and constants that its test reads."""
        if _CATCHES.match(self.condition):
            return []
        assigned = filter(None, map(_ASSIGNS.match, self.above))
        local = self.parameters.union(_KEYWORDS, *(_NAME.findall(match[1]) for match in assigned))
        used = _OUTER.findall(" ".join(feed for feed in self.feeds if not _COMMENT.match(feed)))
        return list(dict.fromkeys(name for found in used for name in found if name and name not in local))


def _paths(text: str) -> set[str]:
    return set(_PATH.findall(text)) - _KEYWORDS
