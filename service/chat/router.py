"""From a message to a Reading, by rules alone."""

import re
import unicodedata
from collections.abc import Collection
from datetime import datetime, tzinfo
from functools import cache, partial
from typing import Literal

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.planner.mentions import entities_in, namespace_in, reference_in, trace_id_in
from rootcall.messages.keywords import INSTANCE, left_out
from rootcall.schema.base import Model
from rootcall.schema.finding import Language
from rootcall.schema.names import without_replica
from rootcall.service.chat import slots
from rootcall.service.chat.phrasing import corrected, question_in
from rootcall.service.chat.reading import LOOKUPS, Intent, Reading, Topic
from rootcall.service.chat.vocabulary import load, words

# What someone wants stands at the start; the rest of a long message is a pasted alert or stack trace.
ROUTED_CHARS = 600
_NOT_TRIMMED: tuple[Intent, ...] = ("action", "handover", "follow_up")
_QUESTIONS: tuple[Intent, ...] = (*LOOKUPS, "investigate", "unclear")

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
    as_typed = _normalized(message)
    heard = partial(_read, message, language, resolver, now, zone, held, intent)
    reading = heard(as_typed)
    if reading.intent not in _QUESTIONS or words("search_order").search(as_typed) or words("quoted").search(as_typed):
        return reading
    mended = corrected(as_typed, resolver.names)
    return reading if mended == as_typed or (again := heard(mended)).intent not in _QUESTIONS else again


def _read(
    message: str,
    language: Language,
    resolver: EntityResolver,
    now: datetime,
    zone: tzinfo,
    held: Collection[Held],
    intent: Intent | None,
    written: str,
) -> Reading:
    unquoted = words("quoted").sub(lambda quote: _unless_a_name(quote, resolver), written)
    namespace = namespace_in(unquoted)
    named = words("not_a_name").sub(lambda word: word[0] if word[0].lower() in resolver.names else " ", unquoted)
    mentions = entities_in(words("path").sub(" ", named), resolver, namespace)
    masked = unquoted
    for name in sorted(mentions.written, key=len, reverse=True):
        if not words("not_a_name").fullmatch(name):
            masked = re.sub(rf"(?ai)(?<![\w-])(?<! /){re.escape(name)}(?![\w-])", "§", masked)

    names = resolver.names
    order = [entity for word in re.findall(r"[\w.-]+", named, re.ASCII) for entity in names.get(word.lower(), [])]
    services, topic = sorted(mentions.entities, key=[*order, *mentions.entities].index), None
    if intent is None:
        route, question = _route_and_question(masked, held)
        intent, topic = (route.intent, route.topic) if route else (_by_default(message), None)
        # "Redis is fine, is anything else down?" is not about redis.
        if question != masked and ("§" in question or words("ask_anything").search(question)):
            before = masked.partition(question)[0].count("§")
            services = services[before:] or services[-1:] * ("§" in question)
        masked = question
    reading = Reading(
        message=message,
        intent=intent,
        topic=topic,
        language=language,
        services=[other.but(namespace=namespace or other.namespace) for other in services],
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


def _route_and_question(masked: str, held: Collection[Held]) -> tuple[_Route | None, str]:
    """The route of the question inside the message, if that is a lookup, or else that of the whole."""

    def route_of(text: str) -> _Route | None:
        return next((route for route in _routes() if route.fits(text, held)), None)

    whole, question = route_of(masked), question_in(masked)
    if question == masked or words("cause").search(masked) or (whole and whole.intent in _NOT_TRIMMED):
        return whole, masked
    inner = route_of(question)
    is_lookup = inner and (inner.intent in LOOKUPS or inner.topic == "whether")
    return (inner, question) if is_lookup else (whole, masked)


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
