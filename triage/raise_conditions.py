"""What kind of test leads to the code. Only a test of the request or of business state shows a business rule."""

import re
from itertools import pairwise
from typing import Literal

from rootcall.triage.raise_sites import Site
from rootcall.triage.words import says, topics

# rule:    compares values that are in sight
# opaque:  asks something that was not read, or catches one named refusal
# branch:  is taken whenever a call goes wrong, for whatever reason
# wait:    is taken when time runs out
Trigger = Literal["rule", "opaque", "branch", "wait"]

# A test of whether something else went wrong, in any of the languages.
_WRAPS = re.compile(
    r"\b(?:\w*err|error|e|ex|exc)\b *(?:[!=]=|\)(?! *=>|\))|instanceof)|errors\.(?:Is|As)\("
    r"|\b(?:except|catch|recover|default)\b|\.(?:is_?)?(?:ok|success\w*|failed)\b"
    r"|(?:status|err|error|ret|result|resp)_?code\b(?!\.(?-i:[A-Z]))"
    r"|\b(?:res|resp|response|reply|result|r)\.(?:status|code|errcode|get_?code)\b"
    r"|(?:code|status|ret|errno)[\"'\]() ]*(?:!==?|>=?) *[\"']?(?:0+|[2-5]00|OK|SUCCESS)\b"
    r"|(?:\"0+\"|SUCCESS\w*)\.equals",
    re.IGNORECASE,
)
# Whatever went wrong ends up here: in Python, Java, JavaScript and Go.
_BLANKET = re.compile(
    r"\bexcept\s*(?::|$|\(?(?:Base)?Exception\b)|\bcatch\s*\(\s*(?:final\s+)?(?:Exception|Throwable|RuntimeException)\b"
    r"|\bcatch\s*(?:\(\s*\w+(?:\s*:\s*(?:any|unknown))?\s*\))?\s*\{?\s*$|\brecover\(\)"
    r"|[Hh]andler\((?:value\s*=\s*)?\{?(?:Exception|Throwable|RuntimeException)\b"
)
_NARROWED = re.compile(r"instanceof|isinstance|errors\.(?:Is|As)\b|\.(?:code|name|status)\b")
_HANDLER = re.compile(r"\b(?:except|catch)\b|\berr != nil")
_SWALLOWS = re.compile(
    rf"(?:{_HANDLER.pattern})[^\n]*(?:\n(?![^\n]*\b(?:raise|throw)\b)[^\n]*){{0,2}}?"
    r"(?:\breturn|=>) (?:None|null|nil|undefined|[Ff]alse|0|\[\]|\{\}|\S*empty\w*)(?![^\n]*\berr\b)"
)
_WAITS = re.compile(
    r"\.(?:wait|await|join|poll)\w*\([^)]*\d|<- ?(?:time\.After|\w+\.(?:Done\(|C\b))|Promise\.race|set_?timeout"
    r"|(?:except|catch|errors\.Is)\b.*(?:timeout|deadline|abort|interrupted)",
    re.IGNORECASE,
)
_ASSERTS = re.compile(r"assert|check|require|ensure|or_?else_?throw", re.IGNORECASE)
_CAUGHT = re.compile(
    r"(?:\bexcept|\bcatch|errors\.(?:Is|As)\(\w+,|instanceof|\berr(?:or)?(?:\.\w+)? ===?|\b[iI]s(?=\w+\(err))"
    r"[ (]*([^:{)]*)"
)
_CHAIN = re.compile(r"\b(?:\w+(?:\(\))?\.)*\w+\(\)?")
_RECEIVER = re.compile(r"^func \((\w+) ")
_CALLED = re.compile(r"(\w+)\(")
_FOUND_NOTHING = re.compile(r"(?:!|not )\w+\b(?![.(])|(?:==|is) (?:None|null|nil|undefined)")
_ORDERS = re.compile(r"^(?!\W*(?:for|while)\b).* [<>]=? ")
_COMPARES = re.compile(r"[<>]|[!=]=+ *(?!=| |None|null|nil|undefined|0\b)|!=+ *(?:None|null|nil)| is not | in ")


def wraps(site: Site) -> bool:
    return any(map(_WRAPS.search, site.tests))


def catches_all(site: Site) -> bool:
    heads = [site.condition] if site.condition else site.lead
    return any(_BLANKET.search(head) and not _NARROWED.search(head) for head in heads)


def is_tested(site: Site) -> bool:
    return bool(site.use.item.conditions or _ASSERTS.search(site.use.item.text))


def trigger_of(site: Site) -> Trigger:
    helpers = [cited.item.source for cited in site.helpers]
    if any(map(_WAITS.search, [site.condition, site.use.item.text])):
        return "wait"
    defaulted = (line for head, line in pairwise(site.above) if _HANDLER.search(head) and "=" in line)
    if any(map(_SWALLOWS.search, helpers)) or (not wraps(site) and any(line in site.feeds for line in defaulted)):
        return "branch"
    if wraps(site):
        return "opaque" if _is_narrow(site) else "branch"
    if not is_tested(site):
        return "branch" if site.is_fallback else "opaque"
    # A call whose source was not read may hide its own failure behind False or None.
    is_in_sight = (
        _COMPARES.search(site.guard)
        or any(map(_ORDERS.search, site.feeds))
        or not (_unread(site, site.feeds) or _FOUND_NOTHING.search(site.guard))
    )
    return "rule" if site.symbol and is_in_sight else "opaque"


def is_blind(site: Site) -> bool:
    """Its condition is the result of a call whose source was not read."""
    return not wraps(site) and trigger_of(site) != "rule" and (not site.symbol or _unread(site, site.feeds[:1]))


def _unread(site: Site, lines: list[str]) -> bool:
    """Whether the lines call anything other than a helper that was read, an accessor, or a parameter's getter."""
    read = {(cited.item.function or "").rpartition(".")[2] for cited in site.helpers}
    own = {"self", "this", *_RECEIVER.findall("".join(site.above[:1]))}
    return any(
        name not in read and not says("accessor", name) and not (closed and root in site.parameters - own)
        for chain in _CHAIN.findall(" ".join(lines))
        for root in [chain.partition(".")[0]]
        for name, closed in re.findall(r"(\w+)\((\)?)", chain)
    )


def _is_narrow(site: Site) -> bool:
    """It catches what is named as a refusal, or guards a call that only checks its input."""
    use = site.use.item
    if caught := _CAUGHT.search(site.condition):
        own = topics(use.via, use.message)
        kinds = re.split(r"[,|]", caught[1])
        if all(says("refusal|absent_or_taken", kind) or topics(kind) & own for kind in kinds):
            return True
    tried = site.above[1:][-2:] if caught else []
    called = _CALLED.findall(" ".join(text for text in (*tried, *site.tests) if text != use.text))
    return says("checker", *called) and not (caught and says("machinery", caught[1]))
