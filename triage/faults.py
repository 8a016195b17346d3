"""The fault behind one occurrence of a code, if there is one. What ran counts for more than what the source says."""

import re

from rootcall.host.evidence import Cited
from rootcall.triage.calls import Calls, Party, party_of
from rootcall.triage.causes import Cause, Kind, Quote
from rootcall.triage.code_kind import CodeKind
from rootcall.triage.context import Context
from rootcall.triage.mentions import token
from rootcall.triage.runtime import Occurrence
from rootcall.triage.telemetry import Span, quote_of
from rootcall.triage.timing import where_time_went
from rootcall.triage.words import says, topics

_QUIET = ("trace", "debug", "info")
_OF_THE_SYSTEM = ("resource", "timeout", "pool", "down", "credentials", "misaddressed")
# HTTP statuses that refuse what the user asked for, and do not mean that our call was wrong.
_REFUSALS = (402, 404, 409, 410, 412, 422)
_STALL_MS = 1000
# A setting with its value, as the environment or a properties file spells it.
_KEY = re.compile(
    r"(?<![\w.])(?![\w.]*(?i:id|code|status|err|http))(?:[A-Z]+(?:_[A-Z]+)+|TZ|[a-z]+(?:\.[a-z_-]+)+)="
    r"|[A-Z]_(?:PORT|HOST|URL|ADDR|DIR)\b"
)


class Faults:
    def __init__(self, occurrence: Occurrence, context: Context, kind: CodeKind) -> None:
        self._context, self._kind = context, kind
        self._calls = calls = Calls(occurrence.spans, context)
        self._failed = [cited for cited in calls.failures if not self._only_refuses(cited)]
        # A caller's lines only repeat the failure, and a quiet line beside it is routine.
        beside = [cited for cited in occurrence.around if cited.item.service not in calls.callers]
        self._quiet = [quote_of(cited) for cited in beside if cited.item.level in _QUIET]
        self._beside = [cited for cited in beside if cited.item.level not in _QUIET]
        own = [quote_of(cited) for cited in (occurrence.line, calls.entry) if cited]
        self._others = [*map(quote_of, self._failed), *map(quote_of, self._beside)]
        self._all = [*own[:1], *self._others, *own[1:]]
        self._is_loud = bool(occurrence.line and occurrence.line.item.is_error)
        self._is_quiet = bool(occurrence.line and occurrence.line.item.level in _QUIET)
        party = self._answerer()
        self._side = party.side if party else None
        self._who = party.name if party and party.name else None

    def find(self) -> Cause | None:
        checks = (self._limit, self._misconfigured, self._resource, self._bug, self._slow, self._failed_call)
        last = (self._hinted, self._paced, self._unaccounted)
        return next(filter(None, (check() for check in (*checks, *last))), None)

    def _saying(self, words: str) -> tuple[Quote, ...]:
        # A rule's own words ("storage quota exceeded", "payment timed out") describe no fault of the system.
        is_its_wording = words in _OF_THE_SYSTEM and self._kind.is_rule and says(words, *self._kind.wording)
        return tuple(quote for quote in (self._others if is_its_wording else self._all) if says(words, quote.text))[:2]

    def _cause(self, kind: Kind, words: str) -> Cause | None:
        quotes = self._saying(words)
        return Cause(kind, quotes, self._who) if quotes else None

    def _only_refuses(self, cited: Cited[Span]) -> bool:
        """A declined card or a duplicate key is the very refusal that the code stands for."""
        span = cited.item
        if says("limit|quota|setting|down", span.text) or not self._kind.may_be_expected:
            return False
        party = self._calls.party(cited)
        if party.side == "cloud":
            return says("absent_or_taken", span.exception) or span.status == 404
        is_passed_on = party.side == "ours" and span.status < 500 and not span.exception
        is_the_same = bool(self._kind.topics & topics(span.exception)) and not says("credentials", span.exception)
        return span.status in _REFUSALS or is_passed_on or is_the_same or says("declined", span.exception)

    def _answerer(self) -> Party | None:
        """Whose answer caused it: by the trace, by the words of the logs, or by the source."""
        if self._failed:
            return self._calls.party(self._failed[0])
        context, calls, said = self._context, self._calls, " ".join(quote.text for quote in self._all)
        declared = list(map(party_of, context.callees))
        if named := next((party for party in declared if token(party.name).search(said)), None):
            return named
        if calls.entry and self._calls.children(calls.entry):
            last = calls.party(calls.children(calls.entry)[-1])
            # A rule's outcome owes nothing to a call that went well, unless another line tells otherwise.
            is_asked = last.side == "external" and not self._kind.is_plain
            return last if self._beside or is_asked or not self._kind.is_rule else None
        if self._kind.callee or self._kind.is_rule:
            return self._kind.callee
        for side, words in (("external", "third_party"), ("cloud", "datastore")):
            if self._saying(words):
                fitting = [party for party in declared if party.side == side]
                return fitting[0] if len(fitting) == 1 else Party("", "external" if side == "external" else "cloud")
        return None

    def _limit(self) -> Cause | None:
        quotes = self._saying("limit") or tuple(quote for quote in self._quiet if says("limit", quote.text))[:1]
        # In a callee's answer, "quota" means a limit on calls. In our own, it may be a customer's allowance.
        is_theirs = self._side == "external" or (self._side == "cloud" and (self._failed or self._saying("datastore")))
        if self._side == "external" or (self._side == "ours" and not self._kind.may_be_expected):
            is_the_rule = says("quota", *self._kind.wording) and not self._failed
            quotes = quotes or (() if is_the_rule else self._saying("quota"))
            quotes = quotes or tuple(quote for quote in self._saying("pace") if not says("timeout", quote.text))
        if not quotes:
            return None
        # A call that was refused has come back from the other side. A limiter of ours stops it before it leaves.
        stopped = any(says("our_limiter", quote.text) for quote in (*self._all, *self._quiet)) and not self._failed
        if is_theirs and not stopped:
            return Cause("their_limit", quotes, self._who)
        return Cause("our_limit", quotes, self._who if self._failed else quotes[0].service)

    def _paced(self) -> Cause | None:
        """The message states a rate, or a time to retry after."""
        quotes = self._saying("pace") or self._saying("come_back")
        return Cause("our_limit", quotes, is_thin=True) if quotes and not self._kind.is_plain else None

    def _misconfigured(self) -> Cause | None:
        # Quietly refusing a caller's bad credentials is expected. It is a fault only when ours are refused.
        is_ours_refused = self._failed or self._is_loud or (self._side == "external" and not self._kind.is_refusal)
        is_about_us = is_ours_refused and (self._side or not self._kind.may_be_expected)
        cause = self._cause("setting", "setting")
        return cause or (self._cause("credentials", "credentials") if is_about_us else None)

    def _resource(self) -> Cause | None:
        if self._saying("slow_query") or self._saying("leak"):
            return None
        for cited in self._beside:
            speaker = self._context.resources.get(cited.item.service or "")
            if speaker and party_of(speaker).side == "cloud" and not says("bad_request", cited.item.message):
                return Cause("resource", (quote_of(cited),), speaker.entity.name)
        is_a_third_party = self._side == "external" and not self._saying("datastore")
        return None if is_a_third_party else self._cause("resource", "resource")

    def _bug(self) -> Cause | None:
        return self._cause("bug", "bug") or self._cause("bug", "leak") or self._cause("bug", "bad_value")

    def _slow(self) -> Cause | None:
        quotes = self._saying("timeout") or self._saying("pool") or self._saying("slow_query")
        quotes = quotes or tuple(self._kind.waits) or self._stall()
        complaining = {cited.item.service for cited in self._beside} - {self._context.service}
        timed = where_time_went(self._calls, quotes, complaining) if quotes else None
        if timed and timed.kind == "serial_calls":
            return timed
        stated = self._cause("slow_code", "slow_query") or self._cause("pool", "pool")
        return stated or timed or self._untraced_timeout()

    def _stall(self) -> tuple[Quote, ...]:
        """A slow request that no single call accounts for. A refusal by a rule would have been quick."""
        entry = self._calls.entry
        if not entry or entry.item.duration_ms < _STALL_MS or self._failed or self._kind.is_plain:
            return ()
        longest = max((cited.item.duration_ms for cited in self._calls.children(entry)), default=0)
        return (Quote(entry, entry.item.operation),) if 2 * longest < entry.item.duration_ms else ()

    def _untraced_timeout(self) -> Cause | None:
        if self._side == "cloud" and self._saying("down"):
            return self._cause("resource", "timeout")
        return self._cause("tight_timeout" if self._side == "external" else "timeout", "timeout")

    def _failed_call(self) -> Cause | None:
        """By who answered, and by whether the answer blames the request, its address or the callee itself."""
        if not self._failed:
            return None
        span = self._failed[0].item
        kind: Kind = "failing_callee"
        is_down = span.status >= 500 or says("down", span.text)
        if self._addressing() and span.status < 500:
            kind = "setting"
        elif self._saying("bad_request") and not is_down:
            kind = "failure"
        elif self._side == "cloud" and not 400 <= span.status < 500:
            kind = "resource"
        elif self._side != "ours" and not is_down and (span.status == 404 or self._saying("rejection")):
            kind = "setting"
        return Cause(kind, (quote_of(self._failed[0]),), self._who)

    def _hinted(self) -> Cause | None:
        """With no failed span, the words of an error are all there is."""
        is_failure = not self._kind.may_be_expected or (self._is_loud and not self._kind.is_refusal)
        is_unsure = self._is_loud and not self._kind.is_plain and not says("misaddressed", *self._kind.wording)
        if (is_failure or is_unsure or self._saying("down")) and (quotes := self._addressing()):
            return Cause("setting", quotes, self._who)
        if cause := self._cause("resource" if self._side == "cloud" else "failing_callee", "down"):
            return cause
        if is_failure and self._side == "external" and not (self._is_quiet or self._saying("bad_request")):
            return self._cause("setting", "rejection") or self._cause("failure", "failure")
        if is_failure and self._side == "cloud" and not self._saying("bad_request") and self._saying("datastore"):
            return Cause("resource", self._saying("datastore"), self._who, is_thin=True)
        # Logging a plain rule as an error does not make it a failure.
        return self._cause("failure", "failure") if is_failure and not self._kind.is_plain else None

    def _addressing(self) -> tuple[Quote, ...]:
        return self._saying("misaddressed") or tuple(quote for quote in self._all if _names_a_key(quote))[:1]

    def _unaccounted(self) -> Cause | None:
        """Beside a refusal, any complaint that is not the refusal itself is a fault of some kind."""
        found = next((cited for cited in self._beside if not self._kind.accounts_for(cited.item)), None)
        if found is None:
            return self._cause("failure", "corrupt")
        is_a_setting = says("misaddressed", found.item.message) or _names_a_key(quote_of(found))
        return Cause("setting" if is_a_setting else "failure", (quote_of(found),))


def _names_a_key(quote: Quote) -> bool:
    return bool(_KEY.search(quote.text.partition("\n")[0]))
