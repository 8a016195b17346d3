"""A search of what components have logged, by the question's words in any form."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rootcall.messages.keywords import LITERAL, has_literal, keywords
from rootcall.schema.entity import Entity
from rootcall.service.chat.lookups.answer import Found, sought
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.counts import count
from rootcall.service.chat.lookups.logs import logs
from rootcall.service.chat.lookups.templates import Kind, kinds_of
from rootcall.service.chat.vocabulary import implied_by, words

_MOST_SHOWN = 3
# Of the question's words. With fewer, a line fits by chance.
_LEAST_MATCH = 1 / 3


@dataclass(frozen=True)
class _Match:
    kind: Kind
    text: str  # the line, what it implies, and who wrote it
    has: frozenset[str]  # of the question's words
    is_own: bool


async def messages(asked: Surveyed, new_only: bool = False) -> Found | None:
    """With `new_only`, of the kinds of line that first came in the window."""
    text, subjects = sought(asked.reading, "messages"), asked.subjects if asked.reading.services else []
    wanted = keywords(LITERAL.sub(" ", text)) | {*LITERAL.findall(text)}
    if not (asked.has("logs") and (wanted - {"error"} or (wanted and subjects))) or asked.is_of_stranger:
        return None
    own = await kinds(asked, subjects[0]) if subjects else []
    matches = [_match(asked, kind, wanted, is_own=True) for kind in own]
    if not any(match.has == wanted for match in matches):
        # Another component's line counts if it names the subject, or the subject keeps no log.
        names = [name for name, meant in asked.survey.resolver.names.items() if {*meant} & {*subjects}]
        every = await kinds(asked, None)
        others = [_match(asked, kind, wanted) for kind in every if not (kind in own or kind.is_access)]
        matches += (one for one in others if not own or named_in(names, one.kind.sample))
    # Any error has the word "error", so that alone tells only of the subject's own lines.
    fitting = (match for match in matches if match.has - {"error"} or (match.has and match.is_own))
    if new_only and (window := asked.survey.seen.window):
        fitting = (match for match in fitting if match.kind.earliest.first >= window.start)
    ranked = _ranked(asked, [match for match in fitting if len(match.has) >= _LEAST_MATCH * len(wanted)], matches)
    best = ranked[0] if ranked else None
    shown = [match.kind.told(asked, wanted) for match in ranked if best and match.has == best.has][:_MOST_SHOWN]
    writers = own or [match.kind for match in matches if best and match.kind.component == best.kind.component]
    if not (writers or subjects):
        writers = [match.kind for match in matches]
    absent, words_absent = await _absent(asked, writers, best.has if best else frozenset())
    if absent and not best:
        shown = [kind.told(asked) for kind in own[:1] if not kind.is_access]
    used = f"{best.text if best else ''} {words_absent}"
    # "Did it crash or was it shut down?" is best answered by what it did.
    lines = [*shown[:1], *absent, *shown[1:]] if best and asked.asks("ask_either") else [*absent, *shown]
    return Found(lines, form="messages", used=used) if best or absent else None


async def kinds(asked: Surveyed, subject: Entity | None) -> list[Kind]:
    """Those of the instances that the question names, if the logs tell them apart."""
    if not asked.has("logs"):
        return []
    found = await kinds_of(asked, asked.names("logs", subject))
    instances = asked.reading.instances
    theirs = (
        Kind(kind.component, templates)
        for kind in found
        if (templates := [one for one in kind.templates if named_in(instances, one.service, *one.instances)])
    )
    told_apart = any(named_in(instances, *kind.writers) for kind in found)
    return list(theirs) if told_apart else found


def _match(asked: Surveyed, kind: Kind, wanted: frozenset[str], is_own: bool = False) -> _Match:
    known = asked.survey.known.get(asked.component(kind.component))
    writer = [kind.component, *kind.writers, *([known.technology or "", *known.other_names] if known else [])]
    said = f"{kind.latest.level or ''} {kind.sample}"
    text = " ".join([said, *implied_by(said), *writer, "long longest" * bool(kind.latest.slowest)])
    has = wanted & keywords(text) | {word for word in wanted if LITERAL.fullmatch(word) and has_literal(text, word)}
    return _Match(kind, text, has, is_own)


def _ranked(asked: Surveyed, fitting: Sequence[_Match], every: Sequence[_Match]) -> list[_Match]:
    """A word that few kinds of line have counts for more."""
    spread = Counter(word for match in every for word in match.has)
    wants_error = asked.asks("failing")

    def rank(match: _Match) -> tuple[bool, float, bool, bool, bool, float]:
        kind, weight = match.kind, sum(1 / math.log2(3 + spread[word]) for word in sorted(match.has))
        is_of_library = "version" in match.has and not kind.names_itself
        order: float = -kind.count
        if asked.asks("ask_last"):
            order = -kind.latest.last.timestamp()
        elif asked.asks("ask_when"):
            order = kind.earliest.first.timestamp()
        return kind.is_access, -weight, not match.is_own, kind.is_error != wants_error, is_of_library, order

    return sorted(fitting, key=rank)


async def _absent(asked: Surveyed, written: Sequence[Kind], found: frozenset[str]) -> tuple[list[str], str]:
    """For "has any mail bounced?": that no line says so, and the words that this accounts for."""
    said = keywords(" ".join(kind.sample for kind in written)) | found
    mishaps = [word for word in words("mishap").findall(asked.reading.rest) if not keywords(word) & said]
    asks_failure = "error" not in found and any(map(asked.asks, ("failing", "succeeding", "ask_working")))
    components = {kind.component for kind in written}
    if not (asked.asks("ask_yes_or_no") or asked.asks("ask_count")) or not (mishaps or (asks_failure and written)):
        return [], ""
    is_one = len(components) == 1
    names: list[str | None] = [*{one.service: None for kind in written for one in kind.templates}] if is_one else [None]
    name = written[0].component if is_one else asked.say("chat.everything")
    if not ((every := await count(asked, names)) and every.rows):
        return [], ""
    # A template hides the values in a line, so the store is asked too.
    for word in mishaps:
        if not (some := await count(asked, names, text=word)):
            return [], ""
        if some.rows:
            found_as_value = await logs(asked.but(text=word, rest="", services=[asked.component(some.rows[0].service)]))
            return found_as_value.lines[:2], word
    listed = ", ".join(f"“{word}”" for word in mishaps)
    lines = [asked.say("about.never_logged", name=name, words=listed)] if mishaps else []
    used = [*mishaps, *named_in(asked.reading.instances, *names)]
    if "error" not in found and not every.where(lambda row: row.level in ("error", "fatal")).rows:
        name += "".join(f" ({instance})" for instance in named_in(asked.reading.instances, *names))
        lines.append(asked.say("about.no_errors", name=name, count=every.total, **every.span))
        used.append("error")
    return [" ".join(lines)] if lines else [], " ".join(used)
