"""From a message to a Reading, by rules alone."""

import re
import unicodedata
from collections.abc import Collection
from datetime import datetime, tzinfo
from difflib import get_close_matches
from functools import cache
from typing import Literal

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.planner.mentions import entities_in, namespace_in, reference_in, trace_id_in
from rootcall.messages.keywords import INSTANCE, left_out
from rootcall.schema.base import Model
from rootcall.schema.finding import Language
from rootcall.schema.names import without_replica
from rootcall.service.chat import slots
from rootcall.service.chat.reading import LOOKUPS, Intent, Reading, Topic
from rootcall.service.chat.vocabulary import load, words

# What someone wants stands at the start; the rest of a long message is a pasted alert or stack trace.
ROUTED_CHARS = 600
_ORDERS = ("action", "handover", "follow_up")
# One letter in six may be dropped, doubled or swapped.
_MISTYPED = 0.85

Held = Literal["report", "question"]


class _Route(Model):
    intent: Intent
    topic: Topic | None = None
    when: str
    unless: str | None = None
    needs: Held | None = None

    def fits(self, masked: str, held: Collection[Held]) -> bool:
        if self.needs and self.needs not in held:
            return False
        return bool(words(self.when).search(masked)) and not (self.unless and words(self.unless).search(masked))


@cache
def _routes() -> list[_Route]:
    return load("routes.yaml", list[_Route])


def read(
    message: str,
    language: Language,
    resolver: EntityResolver,
    now: datetime,
    zone: tzinfo,
    held: Collection[Held] = (),
    intent: Intent | None = None,
) -> Reading:
    """With `intent`, only the slots are read. Raises InputError for a time that cannot be read."""
    written = _normalized(message)
    unquoted = words("quoted").sub(lambda quote: _unless_a_name(quote, resolver), written)
    unquoted = re.sub(r"(?<![\w/.-])[a-z]{5,}(?![\w/-])", lambda word: _corrected(word[0], resolver), unquoted)
    unquoted = words("missing_apostrophe").sub("'", unquoted)
    namespace = namespace_in(unquoted)
    named = words("not_a_name").sub(lambda word: word[0] if word[0].lower() in resolver.names else " ", unquoted)
    mentions = entities_in(words("file_path").sub(" ", named), resolver, namespace)
    masked = unquoted
    for name in sorted(mentions.written, key=len, reverse=True):
        if not words("not_a_name").fullmatch(name):
            masked = re.sub(rf"(?ai)(?<![\w-])(?<! /){re.escape(name)}(?![\w-])", "§", masked)

    names = resolver.names
    order = [entity for word in re.findall(r"[\w.-]+", named, re.ASCII) for entity in names.get(word.lower(), [])]
    topic = None
    in_order = sorted(mentions.entities, key=[*order, *mentions.entities].index)
    if intent is None:
        route = _route(masked, held)
        # What comes before a plain question only sets the scene: "just took over, is anything down?"
        question = words("last_clause").sub("", words("preamble").sub("", words("afterthought").sub("", masked)))
        is_whole = question != masked and ("§" in question or left_out(question))
        if is_whole and not words("cause").search(masked) and not (route and route.intent in _ORDERS):
            inner = _route(question, held)
            route, masked = (inner, question) if inner and (inner.intent in LOOKUPS or inner.topic) else (route, masked)
        intent, topic = (route.intent, route.topic) if route else (_by_default(message), None)
    reading = Reading(
        message=message,
        intent=intent,
        topic=topic,
        language=language,
        services=[other.but(namespace=namespace or other.namespace) for other in in_order],
        instances=[name for name in mentions.written if INSTANCE.fullmatch(name) and _is_one_of_many(name, resolver)],
        namesakes=mentions.ambiguous,
        namespace=namespace,
        rest=masked,
        refers_back=bool(words("refers_back").search(masked)),
    )
    reading = slots.filled(reading, slots.Sentence(written, masked, now, zone))
    if "question" in held and _only_narrows(reading, masked):
        return reading.but(intent="again")
    return reading


def _route(masked: str, held: Collection[Held]) -> _Route | None:
    return next((route for route in _routes() if route.fits(masked, held)), None)


def _corrected(word: str, resolver: EntityResolver) -> str:
    """A slip in a common word. Another ending makes another word, and so may another first letter."""
    common = words("often_mistyped").pattern.split("|")
    swapped = (one for one in common if sorted(one) == sorted(word))
    meant = next((one for one in (*swapped, *get_close_matches(word, common, 1, _MISTYPED)) if one[0] == word[0]), word)
    is_another_word = word[:-2] in meant[:-1] and word[:5] == meant[:5]
    return word if word in resolver.names or is_another_word else meant


def needs_report(message: str) -> bool:
    """Whether it is a follow-up and nothing else: "any evidence?", but not "any evidence of deadlocks?"."""
    rest, count = words("about_a_report").subn(" ", written := _normalized(message))
    return bool(count) and not (left_out(rest) or slots.action_in(written))


def _normalized(message: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", message[:ROUTED_CHARS]).replace("’", "'").split())


def _unless_a_name(quote: re.Match[str], resolver: EntityResolver) -> str:
    """Chat platforms teach people to write `checkout`."""
    inside = quote[0][1:-1]
    return inside if inside.casefold() in resolver.names else "¶"


def _is_one_of_many(name: str, resolver: EntityResolver) -> bool:
    others = (other for other in resolver.names if other != name and INSTANCE.fullmatch(other))
    return name not in resolver.names or without_replica(name) in map(without_replica, others)


def _by_default(message: str) -> Intent:
    pasted = len(message) > ROUTED_CHARS
    return "investigate" if pasted or trace_id_in(message) or reference_in(message) else "unclear"


def _only_narrows(reading: Reading, masked: str) -> bool:
    """ "yesterday 3pm" or "payment?" asks the last question again."""
    if reading.intent == "unclear":
        return bool(reading.window or reading.shift or reading.namespace)
    return reading.intent == "health" and masked.strip(" ?") == "§"
