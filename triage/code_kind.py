"""What sort of code it is by its source and documents, before the day's occurrences are judged."""

from rootcall.triage.calls import Party, party_of
from rootcall.triage.causes import Quote
from rootcall.triage.context import Context
from rootcall.triage.meaning import Meaning
from rootcall.triage.mentions import reports
from rootcall.triage.raise_conditions import is_tested, trigger_of, wraps
from rootcall.triage.raise_sites import Site
from rootcall.triage.telemetry import Line
from rootcall.triage.words import SAYS_NO, says, topics


class CodeKind:
    def __init__(self, code: str, sites: list[Site], meaning: Meaning, context: Context) -> None:
        texts, prose = meaning.texts, [entry.text for entry in meaning.entries if "|" not in entry.text]
        self.sites = sites  # those that may have raised it that day
        self.triggers = set(map(trigger_of, sites))
        self.is_plain = self.triggers == {"rule"}  # every site only compares values that are in sight
        self.waits = [Quote(site.use, site.tests[0]) for site in sites if trigger_of(site) == "wait"]
        self.wording = [code, *texts, *filter(None, (site.use.item.message for site in sites))]
        self.topics = topics(*self.wording) - topics(context.service)
        self.callee = _callee(sites[0], context) if sites and wraps(sites[0]) else None  # whose failure it passes on
        # A document calls it expected.
        self.documented = [entry.quote for entry in meaning.entries if says("expected", entry.text)]
        # A document's prose describes it, with no word of trouble.
        is_alarming = says("trouble|abnormal|corrupt|operate", *prose, meaning.description)
        self.is_described = bool(prose and sites) and not is_alarming
        # Its name or message refuses the request.
        is_a_failure = says("failed", *texts) or "branch" in self.triggers
        self.is_refusal = says("refusal", *texts) or (says("rejection", *texts) and not is_a_failure)
        # It is raised only by tests of the request or of the business's state.
        self.is_rule = bool(sites) and all(map(_is_rule, sites)) and (self.is_refusal or not says("failed", *texts))
        self.may_be_expected = bool(self.documented) or self.is_refusal or self.is_rule

    def accounts_for(self, line: Line) -> bool:
        """Whether a warning or an error in the same request only says the refusal again."""
        text, shared = line.message, len(topics(line.message) & self.topics)
        if reports(self.wording[0], text, line.labels) or says("routine", text):
            return True
        if line.is_error or says("trouble|misaddressed", text):
            return says(SAYS_NO, text) and shared >= min(2, len(self.topics))
        return line.level is None or says(SAYS_NO, text) or shared > 0


def _is_rule(site: Site) -> bool:
    use = site.use.item
    is_failure = says("failed", use.message or use.via) and not says("refusal", use.message, use.via)
    is_about_a_call = trigger_of(site) in ("branch", "wait") or says("machinery", *site.tests)
    return is_tested(site) and not (is_failure or is_about_a_call)


def _callee(site: Site, context: Context) -> Party | None:
    """The dependency that the lines above the site are named after: `smsClient.send` and sms-vendor."""
    common = topics(context.service)
    for line in reversed([*site.above, site.use.item.text]):
        named = [callee for callee in context.callees if (topics(callee.entity.name) - common) & topics(line)]
        if len(named) == 1:
            return party_of(named[0])
    return None
