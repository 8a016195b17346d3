"""The last check before whitelisting. It goes by structure, so that unknown wording keeps the alert."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from rootcall.host.evidence import Cited
from rootcall.triage.calls import Calls
from rootcall.triage.causes import Cause
from rootcall.triage.collect import Collected
from rootcall.triage.raise_conditions import trigger_of
from rootcall.triage.telemetry import Line, quote_of
from rootcall.triage.words import SAYS_NO, says, topics, without_particulars

# A limiter refuses in bursts: this many in one second, and this share of all the lines in such seconds.
_BURST = 5
_IN_BURSTS = 0.8
_CLAUSE_END = re.compile(r"[:;,()\n：；，（）。]|\. |(?<=[一-鿿]) (?=[一-鿿])")
_MAX_CHARS = 400
# Fewer words are a label or a name. A Chinese word makes about two topics.
_LEAST_WORDS = 3
# The kinds of words that refuse the user in person.
_PERSONAL = "personal|declined"


class WhitelistChecks:
    def __init__(self, collected: Collected, calls: Sequence[Calls]) -> None:
        self._kind = kind = collected.kind
        self._runtime, self._callers = collected.runtime, {name for call in calls for name in call.callers}
        self._answers = [span for call in calls for span in call.failures]
        parties = [call.party(span) for call in calls if call.entry for span in call.children(call.entry)]
        asks_outside = not kind.is_plain and any(party.side == "external" for party in parties)
        # The code passes on another's answer, so what is logged under it may be anyone's complaint.
        self._relays = "branch" in kind.triggers or asks_outside
        self._known = kind.topics | topics(
            collected.context.service,
            *(entry.text for entry in collected.meaning.entries),
            *(call.entry.item.operation for call in calls if call.entry),
            *(text for site in kind.sites for text in (*site.feeds, site.use.item.text, site.use.item.function)),
            *(cited.item.source for site in kind.sites for cited in site.helpers),
        )

    def bar(self) -> Cause | None:
        """What rules whitelisting out, though no fault could be named."""
        kind = self._kind
        is_vouched_for = kind.documented or self.is_answered
        branch = next((site for site in kind.sites if trigger_of(site) == "branch"), None)
        if branch and not is_vouched_for:
            return Cause("catch_all", (branch.quote,), is_thin=True)
        unexplained = next((line for line, is_grave in self._unexplained_lines() if is_grave), None)
        is_unclaimed = self._relays and not (is_vouched_for or kind.is_refusal)
        if is_unclaimed or (self._is_bursting and not kind.is_plain):
            unexplained = unexplained or next(iter(self._runtime.lines), None)
        return Cause("unaccounted", (quote_of(unexplained),), is_thin=True) if unexplained else None

    @property
    def is_certain(self) -> bool:
        """The rule itself was read, and the day's requests show it and nothing else."""
        kind = self._kind
        # If no document vouches for the code, each of its tests must concern what it is named for.
        is_apt = kind.is_refusal and all(topics(*site.feeds) & kind.topics for site in kind.sites)
        is_read = kind.triggers <= {"rule", "opaque"} if kind.documented else is_apt and kind.is_plain
        is_seen = bool(self._runtime.occurrences) and not self._is_bursting and not any(self._unexplained_lines())
        return bool(kind.sites) and is_read and is_seen

    @cached_property
    def is_answered(self) -> bool:
        """Whether the failed call itself refuses the user. Ignore the code's message: it cannot confirm itself."""
        added = [_additions(line.item, self._kind.topics) for line in self._runtime.sample]
        is_told = bool(added) and all(says(_PERSONAL, *clauses) for clauses in added)
        # A failed call that is more than a refusal was found as a fault before.
        return self._relays and (is_told or bool(self._answers))

    @cached_property
    def _is_bursting(self) -> bool:
        seconds = Counter(cited.item.time.replace(microsecond=0) for cited in self._runtime.lines)
        return bool(seconds) and sum(n for n in seconds.values() if n >= _BURST) >= _IN_BURSTS * seconds.total()

    def _unexplained_lines(self) -> Iterator[tuple[Cited[Line], bool]]:
        """The lines that state something besides the refusal, and whether that is grave."""
        for occurrence in self._runtime.occurrences:
            for cited in occurrence.lines:
                line, is_own = cited.item, cited is occurrence.line
                if line.service in self._callers or (not is_own and says("routine", line.message)):
                    continue
                if _is_a_statement(added := self._added(line, is_own), self._known):
                    yield cited, self._is_grave(line, is_own, added)

    def _added(self, line: Line, is_own: bool) -> list[str]:
        is_about_it = is_own or topics(line.message) & self._known
        refusal = _PERSONAL if self._relays else SAYS_NO
        return [
            clause
            for clause in _additions(line, self._known)
            if not (is_about_it and says(refusal, clause)) and not (line.is_error and says("catch_all", clause))
        ]

    def _is_grave(self, line: Line, is_own: bool, added: list[str]) -> bool:
        if line.is_error or (line.level == "warn" and not is_own):
            return True
        if is_own and self._relays:
            return not says("declined", line.message)
        # A plain rule's own line may well say that something is missing or empty.
        return says("degraded" if is_own and self._kind.is_plain else "trouble", *added)


def _additions(line: Line, known: set[str]) -> list[str]:
    """The clauses that are mostly in other words than `known`."""
    clauses = [*_CLAUSE_END.split(line.message[:_MAX_CHARS].partition("\n")[0]), *line.told]
    said = [topics(without_particulars(clause)) for clause in clauses]
    is_new = [len(item - known) > len(item & known) for item in said]
    # In an error, a framework's words come before the message, and the cause after it.
    first = next((at for at, item in enumerate(said) if item and not is_new[at]), 0) if line.is_error else 0
    return [clauses[at] for at in range(first, len(said)) if is_new[at]]


def _is_a_statement(clauses: list[str], known: set[str]) -> bool:
    new = topics(*map(without_particulars, clauses)) - known
    return sum(1 if text.isascii() else 0.6 for text in new) >= _LEAST_WORDS
