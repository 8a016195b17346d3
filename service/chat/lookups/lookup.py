"""Answering a Reading. Lookups are tried in turn, and the one that leaves out the fewest of its words leads."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime
from functools import partial

from pydantic import Field

from rootcall.host.evidence import EvidenceCollector
from rootcall.messages import say
from rootcall.messages.keywords import LITERAL
from rootcall.messages.text import aligned, printable
from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.envelope import RawEnvelope
from rootcall.schema.window import Window
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.lookups.answer import Found, unused
from rootcall.service.chat.lookups.asked import Asked, Surveyed
from rootcall.service.chat.lookups.figures import figures
from rootcall.service.chat.lookups.history import around_change, changes, onset
from rootcall.service.chat.lookups.lists import alerts, pods
from rootcall.service.chat.lookups.logs import by_id, logs
from rootcall.service.chat.lookups.messages import messages
from rootcall.service.chat.lookups.metrics import measure
from rootcall.service.chat.lookups.outages import down_lines, troubles
from rootcall.service.chat.lookups.requests import requests
from rootcall.service.chat.lookups.state import extent, findings, state
from rootcall.service.chat.lookups.timings import timings
from rootcall.service.chat.lookups.topology import components, reach, topology
from rootcall.service.chat.reading import Reading
from rootcall.service.chat.vocabulary import words

# "Compare a, b and c"; more is a question about everything.
MOST_SERVICES = 5
# Beside the best answer, so many others give their first line.
_MOST_OTHERS, _LINES_BESIDE_OTHERS = 2, 4

Look = Callable[[Surveyed], Awaitable[Found | None]]


class Lookup(Model):
    text: str  # the whole answer, for a fixed-width font
    failed: bool = False
    approximate: bool = Field(False, exclude=True)
    window: Window | None = None
    evidence: dict[str, RawEnvelope] = Field(default_factory=dict)


async def look_up(reading: Reading, context: ChatContext, collector: EvidenceCollector) -> Lookup:
    config, language, defaults = context.config, reading.language, context.defaults()
    asked = Asked(reading, collector, config, defaults.window)
    moment = reading.moment if reading.topic not in ("changes", "onset", "alerts") else None
    if moment and moment > defaults.now:
        return Lookup(text=say("chat.future", language, time=asked.clock(defaults.now)), failed=True)
    if moment and reading.window:
        asked = asked.but(window=Window(start=reading.window.start, end=moment))
    services = reading.services[:MOST_SERVICES]
    each_alone = [replace(asked.but(services=[one]), beside=[*{*services} - {one}]) for one in services] or [asked]
    # "Does a call b?" is answered by what a calls.
    if reading.topic == "calls" and (asked.asks("ask_call_between") or asked.asks("ask_reach")):
        del each_alone[1:]
    answers = [await _answer(one, context) for one in each_alone]  # in turn, so that they share their steps
    # "How many web servers are behind the proxy?" names two components, and only one has the figure.
    if reading.intent == "about":
        answers = [answer for answer in answers if not answer.missed] or answers
    envelopes = [result.first for result in collector.results]
    errors = [envelope.error for envelope in envelopes if envelope.error]
    # A count of nothing must never stand for a source that did not answer.
    failed = bool(errors) and (len(errors) == len(envelopes) or bool(reading.promql))
    lines, is_far = ([], False) if failed else _joined(asked, answers, moment)
    # Without a source, "nothing is down" may be false, so that comes first.
    lines[:0] = dict.fromkeys(f"{one.message} {one.hint}" for one in errors if failed or one.kind != "not_configured")
    lines += dict.fromkeys(warning for other in envelopes if other.status == "partial" for warning in other.warnings)
    # With nothing else to say, the source that was asked first and is not set up is the answer.
    lines = lines or [f"{error.message} {error.hint}" for error in errors[:1]]
    own = sorted(collector.results, key=lambda result: result.step.agent != "lookup")
    window = next((result.first.time_range for result in own if result.first.time_range), None)
    if window:
        start, end = (moment.astimezone(config.zone) for moment in (window.start, window.end))
        lines.append(f"({start:%Y-%m-%d %H:%M:%S} to {end:%Y-%m-%d %H:%M:%S} {config.timezone})")
    return Lookup(
        text=printable("\n".join(lines)),
        failed=failed or (reading.intent == "about" and all(_is_no_answer(answer) for answer in answers)),
        approximate=is_far,
        window=window,
        evidence=collector.evidence,
    )


def _is_no_answer(found: Found) -> bool:
    """That there was no deploy is an answer."""
    return found.missed and found.form == "any"


def _left_out(reading: Reading, found: Found) -> list[str]:
    claims_nothing = reading.promql or not found.lines or _is_no_answer(found)
    return [] if claims_nothing else [*unused(reading, found.form, found.used), *found.others_named]


def _joined(asked: Asked, answers: list[Found], moment: datetime | None) -> tuple[list[str], bool]:
    """Every component's first line and then the rest; and whether even the best may be an answer to something else."""
    reading = asked.reading
    answers = sorted(answers, key=lambda found: (found.missed, found.is_weak, len(_left_out(reading, found))))
    lines = [*dict.fromkeys(line for found in answers for line in found.lines[:1])]
    rest = (line for found in answers for line in (*aligned(found.table), *found.lines[1:]))
    lines = [*dict.fromkeys([*lines, *rest])]
    if moment and lines:
        lines[0] = asked.say("chat.at", time=asked.clock(moment), answer=lines[0])
    if not (left := _left_out(reading, answers[0])):
        return lines, False
    every = len(unused(reading))
    is_far = 2 * len(left) > every + bool(reading.services)
    is_far |= any(LITERAL.fullmatch(word) or words("decisive").fullmatch(word) for word in left)
    # "Nothing is abnormal" and a count of all lines must not pass for the answer to something narrower.
    is_far |= reading.stranger in left or answers[0].form in ("health", "logs")
    listed = ", ".join(f"“{word}”" for word in left)
    if is_far or 2 * len(left) >= every:
        return [asked.say("chat.left_out", words=listed), *lines], is_far
    lead = _lead_of(lines)
    return [*lead, asked.say("chat.not_considered", words=listed), *lines[len(lead) :]], False


def _lead_of(lines: list[str]) -> list[str]:
    return lines[:2] if lines[0].endswith((":", "：")) else lines[:1]


async def _answer(asked: Asked, context: ChatContext) -> Found:
    reading = asked.reading
    # A plain request for a table or for lines needs no scan.
    if plain := _plain_lookup(asked):
        found = await plain(asked)
        if reading.promql or plain is alerts or not (found.missed or _left_out(reading, found)):
            return found
    survey = await context.survey(asked.collector.user, reading.window)
    for result in survey.results:
        asked.collector.keep(result.step, result.pages)
    surveyed = Surveyed(reading, asked.collector, asked.config, asked.incident, survey, beside=asked.beside)
    tried: list[Found] = []
    for look in (by_id, around_change, reach, *_lookups(surveyed)):
        if answer := await look(surveyed):
            tried.append(answer)
            is_plain = not (answer.missed or answer.is_weak) or answer.form == reading.topic
            if is_plain and not _left_out(reading, answer):
                break
    return _best(surveyed, tried) if tried else _not_understood(surveyed)


def _plain_lookup(asked: Asked) -> Callable[[Asked], Awaitable[Found]] | None:
    reading = asked.reading
    if reading.topic == "alerts" or reading.intent == "pods":
        return pods if reading.intent == "pods" else alerts
    if reading.promql:
        return measure
    if asked.asks("ask_requests") and not reading.per:
        return None
    is_table = reading.intent == "metric" and (reading.per or len(reading.measures) > 1 or reading.namespace)
    return measure if is_table else logs if reading.intent == "logs" else None


def _lookups(asked: Surveyed) -> list[Look]:
    """The likeliest first. Each returns None when the question is not of its kind."""
    reading, known_figures = asked.reading, partial(figures, known_only=True)
    route_timings = partial(timings, of_route_only=True)
    if reading.intent == "about" and words("technology").fullmatch(reading.stranger or ""):
        return []
    if asked.asks("ask_line"):
        search: list[Look] = [messages, figures, findings]
    elif asked.asks("ask_figure"):
        search = [figures, messages, findings]
    else:
        search = [known_figures, messages, findings, figures]
    if reading.intent == "logs":
        return [requests, logs, messages] if "¶" not in reading.rest else [logs]
    if reading.intent == "metric" and reading.measures:
        # A pack may know a more particular figure than a table has, such as a replica's delay.
        is_resource = reading.subject and not {*reading.measures} & {"errors", "latency"}
        tables: list[Look] = [known_figures, _table] if is_resource else [_table, known_figures]
        return [route_timings, requests, *tables, timings, *search]
    if reading.intent == "pods":
        # With no cluster to ask, a "replica" is a database's, and a container is a component.
        restarts: list[Look] = [changes] if asked.asks("about_restarts") and not asked.asks("only_pods") else []
        others: list[Look] = [*search, state] if asked.asks("ask_figure") else [state, *search]
        return [pods, *restarts, *(others if reading.services or not asked.asks("only_pods") else [known_figures])]
    if reading.intent == "health":
        is_of_component = reading.services or (asked.asks("ask_up") and not asked.asks("ask_working"))
        if asked.asks("ask_all_well") or asked.asks("ask_only"):
            return [extent, state]
        return [state, requests, *search] if is_of_component else [requests, state, *search]
    if reading.topic == "changes" and asked.asks("ask_version_now"):
        return [known_figures, changes, messages]
    on_topic: dict[str | None, list[Look]] = {
        "changes": [requests, changes] if asked.asks("failing") or asked.asks("status") else [changes],
        "onset": [requests, onset] if asked.asks("ask_requests") else [onset, requests],
        None: [route_timings, requests, *([state] if asked.asks("ask_spread") else [])],
    }
    last: list[Look] = [state] if reading.services and asked.asks("trouble") else []
    return [*on_topic.get(reading.topic, [topology]), *search, partial(requests, for_any_count=True), timings, *last]


async def _table(asked: Surveyed) -> Found:
    """Under each name that the metrics have for the subject, with how the figure has moved, which an average hides."""
    reading, found = asked.reading, await measure(asked)
    for name in asked.names("metrics", reading.subject) if found.missed else ():
        if name and not (renamed := await measure(asked.but(services=[Entity(name=name)]))).missed:
            found = renamed
            break
    kinds = [f"{wanted}_{way}" for wanted in reading.measures for way in ("up", "down")]
    moved = [one for one in asked.findings(asked.subjects) if one.item.kind in kinds and not one.item.peer]
    # Access lines time each request, where a histogram only has its buckets.
    timed = await timings(asked) if reading.measures == ["latency"] and reading.services and not found.missed else None
    beside = [*(timed.lines[:1] if timed else ()), *map(asked.dated, moved[:MOST_ITEMS])]
    return replace(found, lines=[*found.lines[:1], *beside, *found.lines[1:]])


def _best(asked: Surveyed, tried: list[Found]) -> Found:
    reading = asked.reading
    every = len(unused(reading))
    best, *others = sorted(
        tried, key=lambda one: (not one.lines, one.missed, len(_left_out(reading, one)), one.is_weak)
    )
    # That a source has nothing of the kind is worth more than a fit by one word in three.
    nothing = next((found for found in others if found.missed and not _is_no_answer(found)), None)
    is_plain = nothing and (nothing.form == reading.topic or not unused(reading, nothing.form))
    if nothing and (is_plain or 2 * len(_left_out(reading, best)) > every):
        best, others = nothing, [best]
    near = [found for found in others if not found.missed and 2 * len(_left_out(reading, found)) <= every]
    beside = [line for found in near[:_MOST_OTHERS] for line in _lead_of(found.lines)]
    most = len(_lead_of(best.lines)) if beside and asked.asks("ask_either") else _LINES_BESIDE_OTHERS
    lines = best.lines[:most] if beside and best.form != "logs" else best.lines
    return replace(best, lines=[*dict.fromkeys([*_with_trouble(asked, best, lines), *beside])])


def _with_trouble(asked: Surveyed, found: Found, lines: list[str]) -> list[str]:
    """What has stopped still shows the figures and lines that it last gave, and they must not pass for an all-clear."""
    owners = [*dict.fromkeys([*(asked.subjects[:1] if asked.reading.services else ()), *found.owners])]
    if not (lines and owners) or found.form == "health":
        return lines
    notes = [line for owner in owners for line in down_lines(asked, owner)]
    is_yes_or_no = asked.asks("ask_yes_or_no") or asked.asks("ask_working")
    if not notes and is_yes_or_no and found.form in ("figures", "table", "messages", "logs"):
        notes = [
            asked.say("about.trouble", name=(one.item.peer or one.item.entity).name, finding=asked.told(one))
            for one in troubles(asked, owners)[:1]
        ]
    elif found.form == "requests" or (is_yes_or_no and found.form == "messages" and not asked.asks("ask_either")):
        return [" ".join([*notes, lines[0]]), *lines[1:]]
    lead = _lead_of(lines)
    return [*lead, *notes, *lines[len(lead) :]]


def _not_understood(asked: Surveyed) -> Found:
    reading, survey = asked.reading, asked.survey
    known = next((survey.known[entity] for entity in asked.subjects if entity in survey.known), None)
    if not known:
        stranger = reading.stranger and asked.say("chat.stranger", name=reading.stranger)
        listed = [components(asked, [*survey.known.values()])] if survey.known else []
        return Found([stranger or asked.say("chat.unclear"), *listed], missed=True)
    pack = survey.packs.packs.get(known.technology or "")
    titles = ", ".join(one.title[reading.language] for one in pack.readings.values()) if pack else ""
    can_ask = asked.say("about.can_ask", figures=titles and asked.say("about.such_as", figures=titles))
    unknown = asked.say("about.unknown", name=known.entity.name)
    return Found([*down_lines(asked, known.entity), unknown, can_ask], missed=True)
