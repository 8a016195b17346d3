"""The report on one screen. Everything is built as plain `Text`, so telemetry is never read as markup."""

import re
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.text import Text

from rootcall.messages.text import one_line
from rootcall.report.wording import Wording, attributed
from rootcall.schema.report import Claim, Report, Suspect

# A terminal of usual height, less the command and the next prompt.
SCREEN_LINES = 40
# Prose is hard to follow across more columns than this, and a report squeezed into fewer may scroll.
WIDEST, ONE_SCREEN_WIDTH = 120, 100
_ITEM_LINES = 3
# A name, or any one character, with the punctuation that may not start a line.
_UNBROKEN = re.compile(r"(?:[!-~]{1,40}|.)[，。；：、）”]? ?")
_COLOURS = {"cause_found": "red", "inconclusive": "yellow", "healthy": "green"}


@dataclass
class _Section:
    label: str
    items: list[str]
    keep: int  # sections with a lower number are shortened first
    marker: str = ""  # "#" numbers the items
    style: str = ""
    shown: int = 6
    lines: int = _ITEM_LINES  # for each item


def render_terminal(report: Report) -> RenderableType:
    return _Screen(Wording(report))


@dataclass(frozen=True)
class _Screen:
    words: Wording

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        width = min(options.max_width, WIDEST)
        head = self._head(console, width)
        sections = [section for section in _sections(self.words) if section.items]
        room = SCREEN_LINES * max(ONE_SCREEN_WIDTH, width) // width - len(head) - 2
        indent = max((cell_len(section.label) for section in sections), default=0) + 2

        def body() -> list[Text]:
            return [line for section in sections for line in self._lines(section, console, indent, width)]

        while len(body()) > room and _shorten(sections):
            pass
        lines = body()
        cut = any(len(part.items) > part.shown for part in sections) or any(line.plain[-1:] == "…" for line in lines)
        foot = " · ".join([self.words.effort, *([self.words("cut")] if cut else [])])
        yield from [*head, *lines, Text(), Text(one_line(foot), "dim")]

    def _head(self, console: Console, width: int) -> list[Text]:
        words, report = self.words, self.words.report
        colour = _COLOURS[report.verdict]
        banner = Text.assemble((f" {words.term('verdict', report.verdict).upper()} ", f"bold reverse {colour}"))
        banner.append(f"  {words('confidence')} {report.confidence:.0%}")
        if report.simulated:
            banner.append("  ").append(f" {words('simulated').upper()} ", "reverse magenta")
        return [
            banner,
            *_wrapped(Text(one_line(words.headline), "bold"), console, width, 2),
            *(_wrapped(Text(one_line(words.summary)), console, width, 4) if words.summary else []),
            Text(),
        ]

    def _lines(self, section: _Section, console: Console, indent: int, width: int) -> list[Text]:
        lines: list[Text] = []
        items = section.items[: section.shown]
        for number, item in enumerate(items, 1):
            marker = "" if len(section.items) == 1 else f"{number}. " if section.marker == "#" else section.marker
            hidden = len(section.items) - number if number == len(items) else 0
            more = f" (+{hidden})" if hidden else ""
            room = width - indent - len(marker) - len(more)
            for at, line in enumerate(_wrapped(Text(one_line(item), section.style), console, room, section.lines)):
                label = "" if lines else section.label
                label += " " * (indent - cell_len(label))
                lines.append(Text.assemble((label, "cyan"), (" " * len(marker) if at else marker, "dim"), line))
            lines[-1].append(more, "dim")
        return lines


def _wrapped(text: Text, console: Console, width: int, most: int) -> list[Text]:
    width = max(width, 10)
    # Chinese has no spaces to break at, and breaking only at those around names would leave lines half empty.
    lines = _folded(text, width) if cell_len(text.plain) > len(text.plain) * 1.2 else list(text.wrap(console, width))
    for line in lines:
        line.rstrip()
    if len(lines) > most:
        lines[most - 1].append(" " + lines[most].plain + "…")
        lines[most - 1].truncate(width, overflow="ellipsis")
    return lines[:most]


def _folded(text: Text, width: int) -> list[Text]:
    lines = [""]
    for piece in _UNBROKEN.findall(text.plain):
        if cell_len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [Text(line, text.style) for line in lines]


def _shorten(sections: list[_Section]) -> bool:
    """Take one step towards fitting the screen, from whichever section loses least by it."""

    def surplus(section: _Section) -> float:
        return min(section.shown, len(section.items)) * section.lines / section.keep

    shrinkable = [section for section in sections if section.lines > 1 or min(section.shown, len(section.items)) > 1]
    if not shrinkable:
        return False
    section = max(shrinkable, key=surplus)
    section.shown = min(section.shown, len(section.items))
    if section.lines > 2 or (section.lines == 2 and section.shown <= 3):
        section.lines -= 1
    else:
        section.shown -= 1
    return True


def _sections(words: Wording) -> list[_Section]:
    report, facts = words.report, words.facts

    def known(*keys: str) -> list[str]:
        line = " · ".join(facts[key] for key in keys if key in facts)
        return [line] if line else []

    def texts(claims: list[Claim]) -> list[str]:
        return [attributed(claim, report.language) for claim in claims]

    def weighed(suspect: Suspect) -> str:
        return f"{words.blamed(suspect)} ({words('score')} {suspect.score:.2f})"

    runbook, asked = report.runbook, report.clarification
    impact = [claim for at, claim in enumerate(report.impact) if not at or claim not in report.chain]
    changes = texts(report.changes) or ([words("no_changes")] if words.culprit else [])
    return [
        _Section(words("clarification"), [asked] if asked and asked != report.summary else [], 9, style="bold"),
        _Section(words("cause"), known("category", "cause"), 2),
        _Section(words("place"), known("place"), 2),
        _Section(words("owner"), known("owner"), 1),
        _Section(words("second_fault"), [words.blamed(fault) for fault in words.second_faults], 4, "- "),
        _Section(words("window"), [words.window] if words.window else [], 2),
        _Section(words("onset"), known("onset", "duration"), 2),
        _Section(words("affected"), known("affected"), 1),
        _Section(words("impact"), texts(impact), 3, "- "),
        _Section(words("chain"), texts(report.chain), 9, "#"),
        _Section(words("changes"), changes, 3, "- "),
        _Section(words.term("others", report.verdict), [weighed(other) for other in words.others], 2, "- ", shown=3),
        _Section(words("unrelated"), texts(report.unrelated), 3, "- "),
        _Section(words("risks"), texts(report.risks), 2, "- "),
        _Section(words("blind_spots"), words.blind_spots(with_hints=False) or [words("no_blind_spots")], 4, "- "),
        _Section(words("next_steps"), report.next_steps, 7, "#"),
        _Section(words("runbook"), [f"{runbook.title} ({runbook.path})"] if runbook else [], 2),
        _Section(words("hints_short"), report.hints, 1, "- "),
        _Section(words("notes"), report.notes, 2, "- ", "dim"),
    ]
