"""Reading a message: by the rules, and by a model only where they give up."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Literal

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.loop import MAX_QUESTION_CHARS
from rootcall.messages import language_of
from rootcall.messages.text import printable
from rootcall.policy.redaction import Redactor
from rootcall.providers.answers import ask
from rootcall.providers.client import model_for
from rootcall.providers.prompts import prompts_of
from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.errors import InputError, RootcallError, TooLargeError
from rootcall.schema.finding import Language
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.reading import LOOKUPS, Intent, Reading
from rootcall.service.chat.router import Held, needs_report, read
from rootcall.service.chat.vocabulary import words


class _Choice(Model):
    # No action is among them: only the user's own words can ask for one.
    intent: Literal["investigate", "pods", "health", "logs", "metric", "about", "knowledge", "unclear"]


async def understand(
    message: str,
    context: ChatContext,
    user: str | None,
    held: Collection[Held] = (),
    known: Sequence[Entity] = (),
    language: Language = "en",
    intent: Intent | None = None,
) -> Reading:
    """`language` is the conversation's so far: a bare name or number does not change it."""
    if len(message) > MAX_QUESTION_CHARS:
        raise TooLargeError(f"The message is over {MAX_QUESTION_CHARS:,} characters.", "Shorten it.")
    if not message.strip():
        raise InputError("The message is empty.", "Ask something, such as: is checkout healthy?")
    config = context.config
    message = Redactor.of(config).text(printable(message))
    if language_of(message) == "zh" or re.search(r"[A-Za-z] +[A-Za-z]", message):
        language = language_of(message)
    if "report" not in held and needs_report(message):
        # "What should I do?" is worth a diagnosis. "How sure are you?" is not.
        is_open = words("ask_next").search(message) or words("ask_impact").search(message)
        return Reading(message=message, intent="investigate" if is_open else "follow_up", language=language)
    entities, resources = await context.roster(user)
    resolver = EntityResolver([*entities, *known], resources, config.investigation.aliases)
    heard = partial(read, message, language, now=context.defaults().now, zone=config.zone, held=held, intent=intent)
    reading = heard(resolver)
    # Only the scans know every component, and they are not run for a message that needs none.
    needs_names = reading.intent in ("about", "health") or (
        reading.intent in (*LOOKUPS, "action", "again", "unclear") and not (entities or reading.promql)
    )
    # "What is it complaining about?" sounds like trouble until the name is known, and then asks for a log.
    is_plain = words("general_question").search(reading.rest) and not words("cause").search(reading.rest)
    needs_names |= reading.intent == "investigate" and bool(reading.topic or is_plain) and not entities
    has_kind = reading.intent in LOOKUPS and not reading.promql and words("one_of_a_kind").search(reading.rest)
    if not (needs_names or has_kind) or reading.services or reading.namesakes:
        return reading
    survey = await context.survey(user)
    if (surveyed := heard(survey.resolver)).services or surveyed.namesakes:
        return surveyed
    meant, technology = survey.of_kind_in(reading.rest), words("technology").search(reading.rest)
    if technology and not meant:
        return reading.but(stranger=technology[0].lower())
    # In a question for a figure, "the queue" may be what is asked for.
    return reading.but(services=meant) if has_kind and reading.intent in ("health", "logs") else reading


async def intent_by_model(reading: Reading, context: ChatContext) -> tuple[Intent, str | None]:
    """The model's choice, or `unclear` and what went wrong."""
    if (model := model_for(context.config, "chat")) is None:
        return "unclear", None
    try:
        chosen = await ask(model, _Choice, prompts_of("rootcall.service.chat")["route"], reading.message)
    except RootcallError as error:
        return "unclear", error.message
    return chosen.value.intent, None
