"""Whether a code that no fault explains may be whitelisted, and what about its reporting needs work."""

import re
from collections import Counter
from dataclasses import replace

from rootcall.host.evidence import Cited
from rootcall.triage.calls import Calls
from rootcall.triage.causes import Cause, Quote
from rootcall.triage.collect import Collected
from rootcall.triage.raise_conditions import is_blind, wraps
from rootcall.triage.raise_sites import Site
from rootcall.triage.telemetry import Line, quote_of
from rootcall.triage.whitelist_checks import WhitelistChecks
from rootcall.triage.words import SAYS_NO, says, topics, without_particulars

# The name of the operation, which differs from one entry point to the next.
_OPERATION = re.compile(r"^(?:[A-Z]{3,6} /\S*|[A-Za-z.]*[a-z][A-Z]\w*|\w+(?= (?:rejected|refused|failed)))")
_SEVERAL = re.compile(
    r"\|\||\bor\b|reason|why|explain|describe|rule|msg|message|problem|violation|detail|\b(?:case|switch)\b",
    re.IGNORECASE,
)
_REASON_CHARS = 400
# Of the day's lines, this share must fall into recurring reasons for those to be the code's outcomes.
_MOST_LINES = 0.8


def for_whitelisting(collected: Collected) -> list[Cause]:
    """Empty unless something shows that the code is expected. Finding no fault is not enough."""
    occurrences, sites, kind = collected.runtime.occurrences, collected.code.sites, collected.kind
    if not collected.meaning.is_settled and not (kind.documented and occurrences):
        return []
    calls = [Calls(occurrence.spans, collected.context) for occurrence in occurrences]
    loud = [quote_of(call.entry) for call in calls if call.entry and call.entry.item.status >= 500]
    logged = (line for occurrence in occurrences for line in occurrence.lines)
    own = [line for line in logged if line.item.service == collected.context.service]
    loud += [quote_of(cited) for cited in own if cited.item.is_error or says("answered_5xx", cited.item.text)]
    if odd := _odd_one_out(collected.runtime.sample):
        return [Cause("failure", (quote_of(odd),))]
    checks = WhitelistChecks(collected, calls)
    if not (_reads_as_a_rule(collected, bool(loud)) or (checks.is_answered and not loud)):
        return []
    if bar := checks.bar():
        return [bar]
    found = []
    if (count := max(_outcomes_in_source(sites), _outcomes_logged(collected))) > 1:
        found.append(Cause("shared_code", tuple(site.quote for site in sites[:2]), None, {"count": count}))
    found += [Cause("reported_as_failure", (quote,)) for quote in loud[:1]]
    found += [*_mishandled(collected, calls), Cause("expected", tuple(kind.documented[:1]))]
    return [replace(cause, is_thin=not checks.is_certain or bool(loud and not kind.documented)) for cause in found]


def _reads_as_a_rule(collected: Collected, is_loud: bool) -> bool:
    kind, messages = collected.kind, [line.item.message for line in collected.runtime.sample]
    is_declined = messages and all(says("declined", message) for message in messages)
    if kind.documented or is_declined or says("refusal", *collected.meaning.texts):
        return True
    # A broken invariant looks like a business rule in source. What gives it away is an error log or a 5xx.
    if is_loud or not collected.runtime.occurrences:
        return kind.is_described and kind.is_plain
    is_worded = kind.is_refusal or kind.is_described or bool(messages and all(says(SAYS_NO, text) for text in messages))
    return kind.may_be_expected and (is_worded or not any(map(is_blind, kind.sites)))


def _odd_one_out(lines: list[Cited[Line]]) -> Cited[Line] | None:
    """An error among quiet lines of the same code, with a complaint of its own."""
    usual = topics(*(cited.item.message for cited in lines if not cited.item.is_error))
    errors = (cited for cited in lines if cited.item.is_error and usual and len(topics(cited.item.message) - usual) > 2)
    return next((cited for cited in errors if says("trouble", cited.item.message)), None)


def _reason(line: Line) -> frozenset[str]:
    head = line.message[:_REASON_CHARS].partition("\n")[0]
    labelled = (value for key, value in line.labels.items() if "reason" in key.lower())
    return frozenset(topics(without_particulars(_OPERATION.sub("", head)), *labelled))


def _outcomes_in_source(sites: list[Site]) -> int:
    """How many different refusals share the code. One check, repeated at several entry points, is one."""
    per_function = Counter(function for function, _ in {(site.use.item.function, site.guard) for site in sites})
    worded = {frozenset(topics(*site.literals)) for site in sites} - {frozenset()}
    return max([len(worded), *per_function.values()])


def _outcomes_logged(collected: Collected) -> int:
    """How many different reasons recur in the day's lines. Names and ids do not recur, so they add none."""
    sites = collected.code.sites
    # One plain test has one outcome, whatever else differs between its lines.
    if sites and not any(
        wraps(site) or site.helpers or _SEVERAL.search(" ".join([*site.tests, site.use.item.text])) for site in sites
    ):
        return 1
    reasons = Counter(_reason(cited.item) for cited in collected.runtime.lines)
    recurring = [reason for reason, count in reasons.items() if count > 1]
    if not recurring or sum(reasons[item] for item in recurring) < _MOST_LINES * reasons.total():
        return 1
    frame = frozenset.intersection(*recurring)
    return len([item for item in recurring if item - frame])


def _mishandled(collected: Collected, calls: list[Calls]) -> list[Cause]:
    """The caller logs an error, answers 5xx, or tries again what can never succeed."""
    for occurrence, tree in zip(collected.runtime.occurrences, calls, strict=True):
        for line in occurrence.around:
            complains = line.item.is_error or (line.item.level == "warn" and says("trouble", line.item.message))
            if line.item.service in tree.callers and (complains or says("mishandled", line.item.message)):
                return [Cause("mishandled", (quote_of(line),), line.item.service)]
        blamed = [span for span in tree.above if span.item.kind == "server" and span.item.status >= 500]
        again = [cited for cited in tree.entries if tree.entry and cited.item.operation == tree.entry.item.operation]
        if blamed or (len(again) > 2 and tree.above):
            return [Cause("mishandled", (quote_of([*blamed, *again][0]),), [*blamed, *tree.above][0].item.service)]
    retrying = [cited for cited in collected.code.clients if says("retries", cited.item.text, cited.item.function)]
    return [Cause("mishandled", (Quote(cited, cited.item.text),), cited.item.repository) for cited in retrying[:1]]
