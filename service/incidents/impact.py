"""What an incident may cost in money, stock, permissions or user data: from probes, and never by guess."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from math import fsum, isfinite

from pydantic import JsonValue

from rootcall.files.bundled import bundled_yaml
from rootcall.host.evidence import EvidenceCollector, Result, Step, times_of
from rootcall.messages import say
from rootcall.schema.envelope import JsonObject
from rootcall.schema.finding import Language
from rootcall.schema.probe import ProbeEntry
from rootcall.schema.window import Window
from rootcall.service.store.model import Estimate, Impact

AGENT = "impact"
# Each is a query on a database that may be struggling.
MAX_PROBES = 5
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")


@cache
def _stakes() -> dict[str, list[str]]:
    stakes: dict[str, list[str]] = bundled_yaml(__package__, "stakes.yaml")
    return stakes


def stakes_in(texts: Iterable[str]) -> set[str]:
    text = " " + _WORD_START.sub(" ", " ".join(texts)).lower()
    return {
        stake
        for stake, words in _stakes().items()
        if any((f" {word}" if word.isascii() else word) in text for word in words)
    }


async def assess(
    collector: EvidenceCollector,
    stakes: Collection[str],
    services: list[str],
    window: Window | None,
    language: Language,
    named: Collection[str] = (),
) -> Impact | None:
    """None when nothing is at stake. `services` has the suspect first, and `named` are an action's own probes."""
    listed = await collector.take(Step(AGENT, "probes", "list_probes", {}, say("incident.impact.step", language)))
    probes = listed.parsed("probes", ProbeEntry)
    # Whoever tagged a probe of this service knows better than any list of words.
    tags = [tag for probe in probes if probe.service in services for tag in probe.tags]
    touches = {*stakes, *(tag for tag in tags if tag in _stakes())}
    estimates: list[Estimate] = []
    # Probes that cannot be listed might have said that something is at stake.
    if (error := listed.first.error) and error.kind != "not_configured":
        estimates.append(Estimate(probe="list_probes", calculation=error.message))
    if not (touches or named or estimates):
        return None
    fitting = [
        probe
        for probe in probes
        if probe.name in named or (touches.intersection(probe.tags) and probe.service in (None, *services))
    ]
    fitting.sort(key=lambda probe: (probe.name not in named, probe.service is None))
    given = times_of(window) | ({"service": services[0]} if services else {})
    for probe in fitting[:MAX_PROBES]:
        arguments: JsonObject = {"name": probe.name} | {name: given[name] for name in probe.takes if name in given}
        result = await collector.take(Step(AGENT, "probes", "run_probe", arguments, probe.description))
        estimates += _estimates(probe, result, language)
    parts = [_in_words(estimate, language) for estimate in estimates] or [say("incident.impact.no_probe", language)]
    what = ", ".join(say(f"incident.stake.{stake}", language) for stake in sorted(touches))
    summary = " ".join([*([say("incident.impact.touches", language, what=what)] if what else []), *parts])
    return Impact(touches=sorted(touches), summary=summary, window=window, estimates=estimates)


def _estimates(probe: ProbeEntry, result: Result, language: Language) -> Iterator[Estimate]:
    """`low`, `high` and `unit` are the exposure. A column called `count` or ending in `_count` is a count."""
    if result.error:
        yield Estimate(probe=probe.name, calculation=result.error.message)
        return
    by_unit: dict[str, list[JsonObject]] = defaultdict(list)
    for cited in result.raw("rows"):
        if isinstance(cited.item, dict):
            by_unit[str(cited.item.get("unit") or "")].append(cited.item)
    whole = result.first.status != "partial"
    for unit, rows in (by_unit or {"": []}).items():
        names = dict.fromkeys(name for row in rows for name in row if name == "count" or name.endswith("_count"))
        how = say(
            "incident.impact.sum" if whole else "incident.impact.partial", language, rows=len(rows), probe=probe.name
        )
        yield Estimate(
            probe=probe.name,
            counts={name: total for name in names if (total := _total(row.get(name) for row in rows)) is not None},
            low=_total(row.get("low") for row in rows),
            high=_total(row.get("high") for row in rows) if whole else None,
            unit=unit,
            calculation=f"{probe.description} {how}",
            evidence=result.first.evidence.id if result.first.evidence else None,
        )


def _total(values: Iterable[JsonValue]) -> float | None:
    """One missing value makes the sum unknown. A database's decimals may arrive as text."""
    try:
        numbers = [float(str(value)) for value in values]
    except ValueError:
        return None
    return round(fsum(numbers), 6) if numbers and all(map(isfinite, numbers)) else None


def _in_words(estimate: Estimate, language: Language) -> str:
    def figure(value: float | None) -> str:
        return say("incident.impact.unknown", language) if value is None else f"{value:,.15g}"

    counts = "".join(f"{name} {figure(value)}, " for name, value in estimate.counts.items())
    known = estimate.low is not None or estimate.high is not None
    span = say(
        "incident.impact.range", language, low=figure(estimate.low), high=figure(estimate.high), unit=estimate.unit
    )
    exposure = span.strip() if known else figure(None)
    return say("incident.impact.estimate", language, probe=estimate.probe, counts=counts, exposure=exposure)
