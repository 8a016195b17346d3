"""A search of what components have logged, by the question's words in any form."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rootcall.messages.keywords import INSTANCE, LITERAL, has_literal, keywords
from rootcall.schema.entity import Entity
from rootcall.service.chat.lookups.absence import absence
from rootcall.service.chat.lookups.answer import Found, sought
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.outages import troubles
from rootcall.service.chat.lookups.templates import Statement, read_statements
from rootcall.service.chat.vocabulary import implied_by

_MOST_SHOWN = 3
# Of the question's words. With fewer, a line fits by chance.
_LEAST_MATCH = 1 / 3


@dataclass(frozen=True)
class _Match:
    statement: Statement
    text: str  # the line, what it implies, and who wrote it
    has: frozenset[str]  # of the question's words
    is_own: bool


async def messages(asked: Surveyed, new_only: bool = False) -> Found | None:
    """With `new_only`, of the kinds of line that first came in the window."""
    text, subjects = sought(asked.reading, "messages"), asked.subjects if asked.reading.services else []
    wanted = keywords(LITERAL.sub(" ", text)) | {*LITERAL.findall(text)}
    if not (asked.has("logs") and (wanted - {"error"} or (wanted and subjects))) or asked.is_of_stranger:
        return None
    matches = await _matches(asked, subjects, wanted)
    own = [match.statement for match in matches if match.is_own]
    # Any error has the word "error", so that alone tells only of the subject's own lines.
    fitting = (match for match in matches if match.has - {"error"} or (match.has and match.is_own))
    if new_only and (window := asked.survey.seen.window):
        fitting = (match for match in fitting if match.statement.earliest.first >= window.start)
    ranked = _ranked(asked, [match for match in fitting if len(match.has) >= _LEAST_MATCH * len(wanted)], matches)
    if not ranked:
        absent = await absence(asked, own if subjects else [match.statement for match in matches], frozenset())
        commonest = [statement.told(asked) for statement in own[:1] if not statement.is_access]
        return absent and replace(absent, lines=[*absent.lines, *commonest])
    best = ranked[0]
    alike = [
        match.statement
        for match in ranked
        if (match.has, match.statement.component) == (best.has, best.statement.component)
    ]
    lines = [statement.told(asked, wanted) for statement in alike[:_MOST_SHOWN]]
    # "Are the confirmation emails going out?" may be told half by a worker, and half by the mail server.
    if other_half := next((match for match in ranked if wanted != best.has == wanted - match.has), None):
        lines.insert(1, other_half.statement.told(asked, wanted))
    alike = [statement for statement in alike if statement.is_error == best.statement.is_error]
    if len(alike) > 1 and best.statement.is_error and asked.asks("ask_count"):
        lines.insert(0, asked.say("about.in_all", count=f"{sum(statement.count for statement in alike):,}"))
    written = own or [match.statement for match in matches if match.statement.component == best.statement.component]
    if absent := await absence(asked, written, best.has):
        # "Did it crash or was it shut down?" is best answered by what it did.
        at = 1 if asked.asks("ask_either") else 0
        lines[at:at] = absent.lines
    named = (one for one in (*subjects, *asked.beside) if one.kind != "queue")  # its workers' lines are its own
    unnamed = [one.name for one in named if not _is_about(asked, best.statement, one)]
    used = f"{best.text} {absent.used if absent else ''}"
    return Found(lines, form="messages", used=used, owners=[best.statement.component], others_named=unnamed)


async def _matches(asked: Surveyed, subjects: Sequence[Entity], wanted: frozenset[str]) -> list[_Match]:
    """Another component's line counts if it names the subject, or the subject keeps no log."""
    own = await statements(asked, subjects[0]) if subjects else []
    matches = [_match(asked, statement, wanted, is_own=True) for statement in own]
    if any(match.has == wanted for match in matches):
        return matches
    others = (statement for statement in await statements(asked, None) if not (statement in own or statement.is_access))
    return matches + [
        _match(asked, statement, wanted) for statement in others if not own or _is_about(asked, statement, subjects[0])
    ]


def _is_about(asked: Surveyed, statement: Statement, subject: Entity) -> bool:
    known = asked.survey.known.get(statement.component)
    names = [name for name, meant in asked.survey.resolver.names.items() if subject in meant]
    return statement.component == subject or bool(named_in(names, statement.sample, *(known.hosts if known else ())))


async def statements(asked: Surveyed, subject: Entity | None) -> list[Statement]:
    """Those of the instances that the question names, if the logs tell them apart."""
    if not asked.has("logs"):
        return []
    found = await read_statements(asked, asked.names("logs", subject))
    instances = asked.reading.instances
    theirs = (
        Statement(statement.component, templates)
        for statement in found
        if (templates := [one for one in statement.templates if named_in(instances, one.service, *one.instances)])
    )
    writers = {writer for statement in found for writer in statement.writers}
    told_apart = instances and subject and all(map(INSTANCE.match, writers))
    return list(theirs) if told_apart else found


def _match(asked: Surveyed, statement: Statement, wanted: frozenset[str], is_own: bool = False) -> _Match:
    known = asked.survey.known.get(statement.component)
    # Another instance's name must not make this line pass for that one's.
    others = [name for name in known.other_names if not INSTANCE.fullmatch(name)] if known else []
    # The count and the times of a line that several instances write are not those of one of them.
    is_shared = len(statement.writers) > len(asked.reading.instances) > 0
    writers = [] if is_shared and any(map(asked.asks, ("ask_when", "ask_last", "ask_count"))) else statement.writers
    writer = [statement.component.name, *writers, *others, (known and known.technology) or ""]
    said = f"{statement.latest.level or ''} {statement.sample}"
    text = " ".join([said, *implied_by(said), *writer, "long longest" if statement.latest.slowest else ""])
    has = wanted & keywords(text) | {word for word in wanted if LITERAL.fullmatch(word) and has_literal(text, word)}
    return _Match(statement, text, has, is_own)


def _ranked(asked: Surveyed, fitting: Sequence[_Match], every: Sequence[_Match]) -> list[_Match]:
    """A word that few kinds of line have counts for more."""
    spread = Counter(word for match in every for word in match.has)
    wants_error, troubled = asked.asks("failing"), {one.item.peer or one.item.entity for one in troubles(asked, [])}
    is_open = not asked.subjects and len({match.statement.component for match in fitting}) > 1

    def rank(match: _Match) -> tuple[float, ...]:
        statement, weight = match.statement, sum(1 / math.log2(3 + spread[word]) for word in sorted(match.has))
        is_of_library = "version" in match.has and not statement.names_itself
        order: float = -statement.count
        if asked.asks("ask_last"):
            order = -statement.latest.last.timestamp()
        elif asked.asks("ask_when"):
            order = statement.earliest.first.timestamp()
        is_aside = not match.is_own, is_open and statement.component not in troubled
        return statement.is_access, -weight, *is_aside, statement.is_error != wants_error, is_of_library, order

    return sorted(fitting, key=rank)
