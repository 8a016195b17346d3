"""Collects the evidence for one alert: context, source, the day's occurrences, meaning and changes."""

import re
from dataclasses import dataclass
from datetime import timedelta

from rootcall.host.evidence import Cited, times_of
from rootcall.schema.config.root import Config
from rootcall.schema.topology import Change
from rootcall.schema.triage import CodeAlert, Point
from rootcall.schema.window import Window
from rootcall.triage.calls import party_of
from rootcall.triage.code_kind import CodeKind
from rootcall.triage.context import Context, context_of
from rootcall.triage.meaning import Meaning, meaning_of
from rootcall.triage.mentions import reports
from rootcall.triage.raise_sites import Site
from rootcall.triage.runtime import Runtime, runtime_of
from rootcall.triage.search import Search
from rootcall.triage.source import Code, Reader
from rootcall.triage.telemetry import Line
from rootcall.triage.words import topics

# A change is often noticed only after a weekend.
CHANGE_LOOKBACK = timedelta(days=3)
_AROUND_ONSET = timedelta(minutes=20)
# A shorter name or message is found in lines that have nothing to do with the code.
_LEAST_NAME_BYTES = 10
_MOST_NAMES = 4


@dataclass(frozen=True)
class Collected:
    alert: CodeAlert
    context: Context
    code: Code
    runtime: Runtime
    meaning: Meaning
    kind: CodeKind
    changes: list[Cited[Change]]  # newest first
    warnings: list[Cited[Line]]  # of any service or resource, around the code's first occurrence

    @property
    def points(self) -> list[Point]:
        """The kinds of evidence that were found. Blame is not one: who changed a line does not say why it fails."""
        earned: dict[Point, object] = {
            "knowledge": self.meaning.entries or self.context.repositories,
            "code_location": self.code.sites or self.code.definitions,
            "source_read": any(site.symbol for site in self.code.sites),
            "runtime": self.runtime.occurrences,
        }
        return [point for point, evidence in earned.items() if evidence]


async def gather(alert: CodeAlert, search: Search, config: Config) -> Collected:
    context, reader = await context_of(alert, search, config), Reader(alert, search)
    code = await reader.locate(context)
    runtime = await runtime_of(alert, context.service, _other_names(alert.code, context, code), search)
    if code.is_borrowed and runtime.occurrences and not _passed_on(alert.code, code, runtime, context):
        code = Code()
    # Only the site that triggered it is followed up, so it has to be known first.
    code.sites = _by_likelihood(code.sites, runtime)
    await reader.read(code, context)
    since = times_of(alert.day.with_lookback(CHANGE_LOOKBACK))
    changes = list((await search.ask("cmdb", "list_changes", "change", **since)).items("changes", Change))
    changes.sort(key=lambda cited: cited.item.at, reverse=True)
    meaning = meaning_of(alert.code, context.entries, code, runtime)
    kind = CodeKind(alert.code, _triggered(code.sites, runtime), meaning, context)
    return Collected(alert, context, code, runtime, meaning, kind, changes, await _warnings(context, runtime, search))


def _other_names(number: str, context: Context, code: Code) -> list[str]:
    """What a service may log instead of the code: its name, or its message up to the first placeholder."""
    meaning = meaning_of(number, context.entries, code, Runtime([], []))
    called = [meaning.name, meaning.description, *(site.use.item.message for site in code.sites)]
    names = dict.fromkeys(re.split(r"[{%$;]", name)[0].strip(" .。:：") for name in called if name and name != number)
    return [name for name in names if len(name.encode()) >= _LEAST_NAME_BYTES][:_MOST_NAMES]


def _passed_on(number: str, code: Code, runtime: Runtime, context: Context) -> bool:
    """Whether the code is the callee's: the callee logged it, or its meaning there fits the day's messages."""
    others = [quote.text for quote in runtime.quotes if quote.service != context.service]
    return any(reports(number, text) for text in others) or "runtime" in meaning_of(number, [], code, runtime).sources


def _by_likelihood(sites: list[Site], runtime: Runtime) -> list[Site]:
    """The site that triggered it first: the one whose file, function or message the day's telemetry shows."""
    texts = [quote.text for quote in runtime.quotes]
    operations = [cited.item.operation for found in runtime.occurrences for cited in found.spans]
    seen, whole = topics(*texts, *operations), "\n".join(texts)

    def likeness(site: Site) -> tuple[bool, bool, int]:
        use = site.use.item
        in_stack = f"{use.path.rpartition('/')[2]}:{use.line}" in whole
        return in_stack, bool(use.message and use.message in whole), len(topics(use.function, *use.conditions) & seen)

    return sorted(sites, key=likeness, reverse=True)


def _triggered(sites: list[Site], runtime: Runtime) -> list[Site]:
    """Those that may have raised it that day. One did not if its own message is absent and another's was logged."""
    logged = "\n".join(cited.item.text for cited in runtime.lines)

    def is_heard(site: Site) -> bool | None:
        own = site.literals - {words for other in sites if other is not site for words in other.literals}
        return any(words in logged for words in own) if own else None

    heard = [is_heard(site) for site in sites[:50]]
    return [site for site, was in zip(sites, heard, strict=False) if was is not False or not any(heard)]


async def _warnings(context: Context, runtime: Runtime, search: Search) -> list[Cited[Line]]:
    """Every service's warnings around the onset. Read only if a cloud resource could be at fault."""
    if not runtime.occurrences or all(party_of(resource).side != "cloud" for resource in context.resources.values()):
        return []
    onset = max(runtime.occurrences, key=lambda occurrence: occurrence.weight).onset
    around = times_of(Window(start=onset - _AROUND_ONSET, end=onset + _AROUND_ONSET))
    return list(Line.all_in(await search.ask("logs", "search_logs", "resource", level="warn", **around)))
