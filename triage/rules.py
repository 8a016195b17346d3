"""From the evidence to the action. Every reason against whitelisting is looked for before any reason for it."""

from collections import defaultdict

from rootcall.schema.triage import Action
from rootcall.triage.causes import ACTIONS, Cause, Kind, Quote
from rootcall.triage.changes import change_behind, change_behind_refusal
from rootcall.triage.collect import Collected
from rootcall.triage.expected import for_whitelisting
from rootcall.triage.faults import Faults
from rootcall.triage.limiters import limiter_at
from rootcall.triage.raise_conditions import catches_all
from rootcall.triage.raise_sites import Site
from rootcall.triage.runtime import Occurrence
from rootcall.triage.words import says

# A cause with less than this share of the commonest cause's occurrences is a further step, not the action.
_MINOR = 0.5
# Where no one cause has this share of a catch-all code's occurrences, nothing but splitting it helps.
_MAIN = 0.7
# Even a specifically named code is a catch-all if this many kinds of fault are behind it.
_MIXED = 3
# What a name or a message gives away, where the day's occurrences show nothing.
_BY_MEANING: dict[str, Kind] = {"limit": "our_limit", "setting": "setting", "bug": "bug", "abnormal": "failure"}
_BY_MEANING_UNLESS_A_RULE: dict[str, Kind] = {"pool": "pool", "timeout": "timeout", "down": "failing_callee"}
_UNEXPLAINED = Cause("unexplained", is_thin=True)


def decide(collected: Collected) -> list[Cause]:
    """Each kind of finding once. The first one decides the action, and the others are further steps."""
    first: dict[Kind, Cause] = {}
    for cause in _against_whitelisting(collected) or for_whitelisting(collected) or [_UNEXPLAINED]:
        first.setdefault(cause.kind, cause)
    return list(first.values())


def _against_whitelisting(collected: Collected) -> list[Cause]:
    meaning, sites = collected.meaning, collected.kind.sites
    named = tuple(meaning.sources.values())[:1]
    limiters = list(filter(None, map(limiter_at, sites)))
    catch_all = [Cause("catch_all", (site.quote,)) for site in sites if catches_all(site)]
    messages = {site.use.item.message for site in sites} - {None}
    is_a_mixture = len(messages) > 1 and any(says("failed", text) and not says("refusal", text) for text in messages)
    catch_all += [Cause("catch_all", named)] if is_a_mixture or says("catch_all", *meaning.texts) else []

    faults, weights = _faults(collected)
    whole = sum(occurrence.weight for occurrence in collected.runtime.occurrences)
    is_split = bool(weights) and max(weights.values()) < _MAIN * whole
    if is_split and (catch_all or len(weights) >= _MIXED):
        return [*(catch_all or [Cause("catch_all")]), *faults]
    if faults and faults[0].kind == "timeout":
        faults[:0] = filter(None, map(_loop_at, sites[:1]))
    # Where it can only come from a limiter, a vague complaint in the same request is the limiter's doing.
    if len(limiters) == len(sites) and faults and faults[0].kind in ("our_limit", "failing_callee", "failure", "pool"):
        faults[:0] = limiters[:1]
    told = [] if faults else _by_meaning(collected, bool(catch_all))
    waits = [Cause("timeout", (wait,), is_thin=True) for wait in collected.kind.waits if not faults]
    if found := [*faults, *limiters, *told, *catch_all, *waits]:
        return found
    onset = collected.runtime.onset
    return list(filter(None, [change_behind_refusal(onset, collected)])) if onset else []


def _loop_at(site: Site) -> Cause | None:
    """A call in a loop, for a timeout that no trace explains."""
    callees = site.symbol.item.callees if site.symbol else []
    looped = next((callee for callee in callees if callee.in_loop and not callee.concurrent), None)
    return Cause("slow_code", (Quote(site.symbol, looped.name),)) if site.symbol and looped else None


def _by_meaning(collected: Collected, is_catch_all: bool) -> list[Cause]:
    meaning, kind = collected.meaning, collected.kind
    texts, named = meaning.texts, tuple(meaning.sources.values())[:1]
    words = _BY_MEANING | ({} if kind.is_rule or kind.documented else _BY_MEANING_UNLESS_A_RULE)
    words |= {"limit": "their_limit"} if says("third_party", *texts) else {}
    told = [Cause(cause, named) for vocabulary, cause in words.items() if says(vocabulary, *texts)]
    # A document that the source seems to contradict may only use other words.
    told += [Cause("our_limit", (entry.quote,)) for entry in meaning.outdated if says("limit", entry.text)]
    # A quick test whose answer is "try again later" is a limiter, whatever it is called.
    is_unclaimed = kind.is_rule and not (is_catch_all or kind.documented or says("refusal", *texts))
    return [*told, Cause("our_limit", named)] if is_unclaimed and says("later", *kind.wording) else told


def _faults(collected: Collected) -> tuple[list[Cause], dict[Action, float]]:
    """Of the causes behind much of the day's faults, the one with the fastest relief comes first."""
    alike: dict[tuple[Kind, str | None], list[tuple[Cause, Occurrence]]] = defaultdict(list)
    for occurrence in collected.runtime.occurrences:
        if fault := Faults(occurrence, collected.context, collected.kind).find():
            alike[fault.kind, fault.who].append((fault, occurrence))
    found: list[list[Cause]] = []
    weights: dict[Action, float] = defaultdict(float)
    for group in alike.values():
        fault, onset = group[0][0], min(occurrence.onset for _, occurrence in group)
        found.append([*filter(None, [change_behind(fault, onset, collected)]), fault])
        weights[found[-1][0].action] += sum(occurrence.weight for _, occurrence in group)
    least, order = max(weights.values(), default=0) * _MINOR, list(ACTIONS)
    found.sort(key=lambda causes: (weights[causes[0].action] < least, order.index(causes[0].kind)))
    return [cause for causes in found for cause in causes], weights
