"""A limiter in source: by its name, or by what it does, whatever it is called."""

import re
from collections.abc import Sequence

from rootcall.triage.causes import Cause, Quote
from rootcall.triage.raise_sites import Site
from rootcall.triage.words import says, topics

_HANDED_BACK = re.compile(r"\b(?:status|code)\w*(?:\(\))?\s*===?\s*(?:429|\S*TOO_?MANY)", re.IGNORECASE)
# A call that counts or takes something. Adding a duration to a time is excluded.
_TAKE = (
    r"\.(?:add|append|push|inc|dec|hit|take|consume|record|tick|mark|bump|spend|zadd)(?:And\w+|Int\d\d)?\("
    r"(?![^()]*(?:second|minute|hour|day|ttl|window|period))"
)
# A business rule only reads. A limiter counts the request that it is judging.
_COUNTS = re.compile(rf"\+\+|\w--|[-+]= ?1\b|[-+] 1\b|{_TAKE}", re.IGNORECASE)
_COUNTS_AND_COMPARES = re.compile(rf"{_TAKE}[^()]*\)\s*[<>]=?\s*\w+\W*$|\+\+.*[<>]", re.IGNORECASE)
_SIZE = re.compile(r"\b(?:len|size|length|count\w*)\b[^<>]{0,40}[<>]", re.IGNORECASE)
_TESTED = re.compile(r"if \(?(?:len\()?([\w.]+)[^<>]*[<>]")
_CEILING = re.compile(r"[^=-]>=? *(?:[1-9]\d*|[\w.]*(?:[A-Z]{3}|[mM]ax|[lL]imit)\w*)\W*$")
_ONCE = re.compile(r"set_?nx|if_?absent|\bnx\b", re.IGNORECASE)
_SECONDS = re.compile(r"(?:\b(?:ex|ttl|timeout|seconds)\W{1,4}|ofSeconds\()[1-6]?\d\b|\b[1-6]?\d\W+\w+\.second", re.I)
# Takes a place if one is free, and does not wait for it.
_NO_ROOM = re.compile(r"\.(?:offer|put_nowait)\(|blocking=False|\bcase \S+ <- |\bqueue\.Full\b|\bcap\(")


def limiter_at(site: Site) -> Cause | None:
    use = site.use.item
    quote = Quote(site.use, site.guard)
    if _HANDED_BACK.search(site.condition):
        return Cause("their_limit", (quote,))
    if says("limit", use.text, use.function) or _named(site.tests):
        return Cause("our_limit", (quote,))
    others = [(cited, cited.item.source.splitlines()) for cited in site.helpers]
    for cited, lines in [*others, *((cited, [cited.item.text]) for cited in site.declarations)]:
        if line := _named(lines):
            return Cause("our_limit", (quote, Quote(cited, line)))
    fed = [*site.feeds, *_written_back(site), *(cited.item.text for cited in site.declarations)]
    is_a_repeat = says("absent_or_taken", use.via, use.message)
    behaves = any(_behaves_like_one(lines, is_a_repeat) for lines in [fed, *(item for _, item in others)])
    return Cause("our_limit", (quote,), is_thin=True) if behaves or _named(fed) or _weighs_load(site, fed) else None


def _written_back(site: Site) -> list[str]:
    """Where the function goes on to change the very value that it tested."""
    tested = _TESTED.search(site.condition)
    if tested is None:
        return []
    value = re.escape(tested[1].removesuffix(".get").removesuffix(".length").removesuffix(".size"))
    return [line for line in site.below if re.match(rf"\s*(?:await )?{value}(?:\[.*\])?(?:\.\w+\(| ?[-+][-+=])", line)]


def _weighs_load(site: Site, fed: Sequence[str]) -> bool:
    """Whether it tests a ceiling on the service's own state, such as a queue's length, and not on the request."""
    use = site.use.item
    if not site.symbol or not _CEILING.search(site.condition) or _is_an_allowance(fed):
        return False
    read = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*", " ".join(line for line in fed if line not in site.above[:1])))
    is_explained = topics(site.condition) & topics(use.via, use.message) and not _written_back(site)
    return not (read & site.parameters or is_explained or says("calendar", site.condition))


def _is_an_allowance(lines: Sequence[str]) -> bool:
    """A daily count is a customer's allowance, and a count of goods is stock. Neither is a rate limit."""
    return says("allowance", *lines) or (says("goods", *lines) and not says("clock", *lines))


def _named(lines: Sequence[str]) -> str | None:
    """The line that takes a turn from a limiter."""
    kinds = "limit|limiter_call" if _is_an_allowance(lines) else "limit|limiter_call|counter"
    return next((line for line in lines if says(kinds, line)), None)


def _behaves_like_one(lines: Sequence[str], is_a_repeat: bool) -> bool:
    if _is_an_allowance(lines):
        return False
    text = "\n".join(lines)
    in_a_window = (_COUNTS.search(text) or _SIZE.search(text)) and says("clock", *lines)
    once_in_seconds = _ONCE.search(text) and _SECONDS.search(text) and not is_a_repeat
    return bool(in_a_window or once_in_seconds or _NO_ROOM.search(text) or any(map(_COUNTS_AND_COMPARES.search, lines)))
