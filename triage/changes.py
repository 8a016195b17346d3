"""Whether a change set the code off. Many changes come shortly before an alert; few have to do with it."""

from collections.abc import Container, Iterator
from datetime import datetime, timedelta

from rootcall.host.evidence import Cited
from rootcall.schema.topology import Change
from rootcall.triage.calls import party_of
from rootcall.triage.causes import Cause, Kind, Quote
from rootcall.triage.collect import Collected
from rootcall.triage.mentions import token
from rootcall.triage.raise_conditions import wraps
from rootcall.triage.telemetry import quote_of
from rootcall.triage.words import says, topics

# A code that begins this soon after a change is blamed on it by the timing alone.
_AT_ONCE = timedelta(minutes=30)
# A change to the very thing that fails may wait for the next peak.
_SAME_DAY = timedelta(hours=24)
_SOON = timedelta(hours=2)
# A commit is released within days.
_FRESH = timedelta(days=4)
_OF_CAPACITY = ("serial_calls", "slow_code", "timeout", "tight_timeout", "pool")


def _before(
    collected: Collected, onset: datetime, within: timedelta, names: Container[str | None], *kinds: str
) -> Iterator[Cited[Change]]:
    for cited in collected.changes:
        change = cited.item
        is_near = change.entity.name in names and timedelta() <= onset - change.at <= within
        if is_near and change.kind in kinds and not says("cosmetic", change.summary):
            yield cited


def _named(kind: Kind, change: Cited[Change]) -> Cause:
    return Cause(kind, (Quote(change, change.item.summary),), change.item.entity.name, {"change": change.item.summary})


def change_behind(fault: Cause, onset: datetime, collected: Collected) -> Cause | None:
    """A change to undo, or a provider's event to handle. Either relieves the fault sooner than a fix would."""
    if fault.kind in (*_OF_CAPACITY[1:], "failing_callee", "failure") and (event := _event(fault, onset, collected)):
        return event
    names = {collected.context.service, fault.who, *(quote.service for quote in fault.quotes)}
    source = [site.symbol.item.source for site in collected.code.sites[:1] if site.symbol]
    seen = topics(*(quote.text for quote in fault.quotes), fault.who, *source)
    for cited in _before(collected, onset, _SAME_DAY, names, "config", "flag"):
        shared_topics = len(seen & topics(cited.item.summary, cited.item.after))
        if _explains(cited.item, onset - cited.item.at, fault.kind, shared_topics):
            return _named("changed", cited)
    # A timeout that used to be enough is not too tight: the callee got slower.
    deploy = next(_before(collected, onset, _SAME_DAY, {fault.who}, "deploy"), None)
    return _named("regression", deploy) if deploy and fault.kind == "tight_timeout" else None


def _explains(change: Change, age: timedelta, kind: Kind, shared_topics: int) -> bool:
    if kind in ("our_limit", "their_limit"):
        return kind == "our_limit" and age <= _AT_ONCE and says("threshold", change.summary)
    just_switched = change.kind == "flag" and age <= _AT_ONCE
    if kind in ("bug", "resource"):  # these have causes of their own
        return (age <= _SOON and shared_topics > 1) or (just_switched and kind == "bug")
    if shared_topics >= (1 if age <= _SOON else 2):
        return True
    if kind in _OF_CAPACITY:
        return just_switched or (age <= _SOON and says("capacity", change.summary))
    return just_switched if kind == "failure" else age <= _AT_ONCE


def _event(fault: Cause, onset: datetime, collected: Collected) -> Cause | None:
    """An event or a warning, near the onset, about a cloud resource that the request may have waited for."""
    context = collected.context
    unplaced = fault.who in (None, context.service) and fault.kind != "slow_code"
    suspects = context.callees if unplaced else filter(None, [context.resources.get(fault.who or "")])
    names = [party.name for party in map(party_of, suspects) if party.side == "cloud"]
    within = _SAME_DAY if fault.who in names else _SOON
    if change := next(_before(collected, onset, within, names, "infrastructure", "other"), None):
        return _named("resource", change)
    for line in collected.warnings:
        text, speaker = line.item.text, line.item.service
        named = [name for name in names if token(name).search(text) and says("resource", text)]
        if (speaker in names or named) and not says("slow_query|leak|bad_request", text):
            return Cause("resource", (quote_of(line),), speaker if speaker in names else named[0])
    return None


def change_behind_refusal(onset: datetime, collected: Collected) -> Cause | None:
    """A code with no fault in sight, which began when its own rule, its setting or its caller changed."""
    service, code = collected.context.service, collected.code
    tests = [line for site in code.sites for line in site.tests]
    tested = topics(*tests, *(site.use.item.function for site in code.sites)) - topics(service)
    said = tested | topics(*collected.meaning.texts, *(found.item.message for found in collected.runtime.lines[:20]))
    # Most changes share a word with the service's errors, so one word counts only if a setting decides the test.
    is_configurable = says("configurable", *tests) or any(map(wraps, code.sites))
    for cited in _before(collected, onset, _SAME_DAY, {service}, "config", "flag"):
        changed, age = topics(cited.item.summary) - topics(service), onset - cited.item.at
        is_related = (is_configurable and changed & tested) or (age <= _SOON and len(changed & said) > 1)
        if is_related or (age <= _AT_ONCE and (changed & tested or not collected.kind.may_be_expected)):
            return _named("changed", cited)
    # A new business rule would bring its own code, so suspect a recent edit to an old code's condition.
    if code.blamed and code.defined and any(_before(collected, onset, _SAME_DAY, {service}, "deploy")):
        commit = code.blamed.item.changed
        is_fresh = timedelta() <= onset - commit.at <= _FRESH and commit.at > code.defined.changed.at
        if is_fresh and not says("cosmetic", commit.subject):
            return Cause("regression", (Quote(code.blamed, commit.subject),), None, {"change": commit.subject})
    deploy = next(_before(collected, onset, _SOON, collected.context.caller_names, "deploy"), None)
    return _named("regression", deploy) if deploy and says("validation", *collected.meaning.texts) else None
