"""What a component is, who owns it, and what it calls."""

import re
from collections.abc import Sequence
from typing import cast

from rootcall.host.arbiter.graph import Graph
from rootcall.schema.topology import Known
from rootcall.service.chat.followups import MOST_ITEMS, owner_of
from rootcall.service.chat.lookups.answer import MOST_ROWS, Form, Found
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.figures import figures_for
from rootcall.service.chat.lookups.messages import statements
from rootcall.service.chat.lookups.outages import down_lines, troubles
from rootcall.service.chat.vocabulary import implied_by, words

# Not "listening on http://...".
_HOST_CALLED = re.compile(r"(?:(?<! (?:at|on) )https?://|CONNECT |relay=)([a-z][\w.:-]+)")


async def topology(asked: Surveyed) -> Found | None:
    topic, subjects, survey = asked.reading.topic, asked.subjects, asked.survey
    known = [survey.known[entity] for entity in subjects if entity in survey.known]
    if topic == "components":
        lines = [" ".join([components(asked, known or [*survey.known.values()]), *down_lines(asked, None)])]
    elif topic == "owner":
        owners = [owner_of(one.entity, survey.seen.resolver, asked.reading.language) for one in known]
        lines = owners if subjects else _owned(asked)
    elif topic == "identity":
        lines = [line for one in known for line in (_identity(asked, one), *_calls(asked, [one]))]
    elif known:
        other, calls = await _other_calls(asked, known[0]) if topic == "calls" else [], _calls(asked, known)
        lines = [*calls[:1], *other, *calls[1:]] if known[0].calls or not other else [*other, *calls[1:]]
    else:
        callers = [] if subjects else [one for one in survey.known.values() if one.calls][:MOST_ROWS]
        lines = _qualified(asked, [_said(asked, "calls", one, one.calls) for one in callers]) if callers else []
    named_kinds = words("generic_kind").findall(asked.reading.rest) if subjects else []
    used = " ".join([*lines, *implied_by(" ".join(lines)), *named_kinds])
    return Found(lines, form=cast("Form", topic), used=used) if lines else None


async def reach(asked: Surveyed) -> Found | None:
    """Whether the subject's calls to another component work."""
    named = [asked.survey.seen.resolver.resolve(one) for one in asked.beside]
    callees = named or asked.survey.of_kind_in(asked.reading.rest)
    if not (asked.asks("ask_reach") and asked.reading.services and callees):
        return None
    caller = asked.subjects[0]
    failing = [one for one in troubles(asked, callees) if one.item.entity == caller]
    callee = failing[0].item.peer or callees[0] if failing else callees[0]
    names = {"caller": caller.name, "callee": callee.name}
    if failing:
        lines = [asked.say("about.calls_fail", **names), *map(asked.dated, failing[:MOST_ITEMS])]
    elif troubles(asked, [caller, callee]):  # it may be just this, in errors that name no peer
        lines = [asked.say("about.calls_unclear", **names), *map(asked.dated, troubles(asked, [caller, callee])[:1])]
    elif callee.name in (known.calls if (known := asked.survey.known.get(caller)) else ()):
        lines = [asked.say("about.calls_fine", **names)]
    else:
        return None
    lines[0] = " ".join([*down_lines(asked, callee), lines[0]])
    return Found(lines, form="calls", used=asked.reading.rest)


def components(asked: Surveyed, listed: Sequence[Known]) -> str:
    names = (one.entity.name + (f" ({one.technology})" if one.technology else "") for one in listed[:MOST_ROWS])
    return asked.say("about.components", count=len(listed), names=", ".join(names))


def _owned(asked: Surveyed) -> list[str]:
    """What each owner that the question names has."""
    owned: dict[str, list[str]] = {}
    for known in asked.survey.known.values():
        if known.owner and named_in([known.owner], asked.reading.message):
            owned.setdefault(known.owner, []).append(known.entity.name)
    return [asked.say("about.owns", owner=owner, names=", ".join(names)) for owner, names in owned.items()]


def _said(asked: Surveyed, key: str, known: Known, names: Sequence[str]) -> str:
    return asked.say(f"about.{key}" if names else f"about.{key}_none", name=known.entity.name, names=", ".join(names))


def _calls(asked: Surveyed, listed: Sequence[Known]) -> list[str]:
    lines, graph = [], Graph(asked.survey.seen.edges)
    services = (known for known in asked.survey.known.values() if known.entity.kind == "service")
    entries = [known.entity.name for known in services if known.calls and not known.called_by]
    for known in listed[:MOST_ROWS]:
        callees = [_with_hosts(asked, name) for name in known.calls]
        is_front = known.entity.kind == "load_balancer" and not known.calls and entries
        calls = [_said(asked, "fronts", known, entries) if is_front else _said(asked, "calls", known, callees)]
        below = sorted({entity.name for entity in graph.below(known.entity)} - {*known.calls})
        above = sorted({entity.name for entity in graph.above(known.entity)} - {*known.called_by})
        calls += [_said(asked, "through", known, below)] if below else []
        called = [_said(asked, "called", known, known.called_by)]
        relying = [_said(asked, "relied_on", known, above)] if above else []
        lines += [*called, *relying, *calls] if asked.reading.topic == "callers" else [*calls, *called]
    return _qualified(asked, lines)


def _with_hosts(asked: Surveyed, name: str) -> str:
    known = asked.survey.known.get(asked.component(name))
    return f"{name} ({', '.join(known.hosts)})" if known and known.hosts and asked.asks("ask_hosts") else name


def _qualified(asked: Surveyed, lines: list[str]) -> list[str]:
    """In the first line, or a call that is missing from it reads as one that is not made."""
    is_partial = all(edge.inferred for edge in asked.survey.seen.edges)
    return [f"{lines[0]} {asked.say('about.inferred')}", *lines[1:]] if is_partial else lines


async def _other_calls(asked: Surveyed, known: Known) -> list[str]:
    """When nothing fails, a proxy's metrics or a client's log may still name whom it calls."""
    if known.entity.kind == "load_balancer" and not known.calls:
        return [told.line for told in await figures_for(asked, known.entity, "upstreams") if told.figure.known]
    written = (statement for statement in await statements(asked, known.entity) if not statement.is_access)
    hosts = {host for statement in written for host in _HOST_CALLED.findall(statement.sample)}
    hosts -= {*known.calls, *known.addresses}
    return [_said(asked, "calls_logged", known, sorted(hosts))] if hosts else []


def _identity(asked: Surveyed, known: Known) -> str:
    kind = " ".join(filter(None, [known.technology, known.entity.kind.replace("_", " ")]))
    # A caller's wrong port is no address of its own.
    wrong = [address for address in known.addresses if address in asked.survey.unanswered]
    own = [address for address in known.addresses if address not in wrong]
    places = {"at": own, "on": known.hosts, "also": known.other_names, "unanswered_at": wrong}
    facts = (asked.say(f"about.{key}", places=", ".join(names)) for key, names in places.items() if names)
    return "; ".join([asked.say("about.is", name=known.entity.name, kind=kind), *facts]) + "."
