"""What `rootcall doctor` checks of a metrics source."""

from datetime import timedelta

from rootcall.policy.call import Call
from rootcall.schema.config.metrics import MetricLabels
from rootcall.schema.window import Window
from rootcall.servers.kit.checks import clock_checks
from rootcall.servers.kit.toolset import Check
from rootcall.servers.metrics.backends.base import Backend
from rootcall.servers.metrics.conventions import Conventions
from rootcall.servers.metrics.identity import namings
from rootcall.servers.metrics.measures import measures_for
from rootcall.servers.metrics.series import NAME, Selector
from rootcall.servers.metrics.signals import MEANINGS


async def examine(
    conventions: Conventions, own: MetricLabels, source: str, backend: Backend, call: Call
) -> list[Check]:
    extent = await backend.extent()
    window = extent.data or Window(start=call.now - timedelta(hours=1), end=call.now)
    names = await backend.label_values(NAME, Selector(), window)
    checks = [Check(source, "file" if extent.data else "url", "ok", f"It answers, with {len(names)} metric(s).")]
    checks += [Check(source, "file", "warning", warning) for warning in extent.warnings]
    checks += clock_checks(source, await backend.clock())
    if not names and extent.data:  # a recording of alerts alone
        return checks
    if not names:
        hint = "Check the tenant header (X-Scope-OrgID), the account's permissions, and that data is arriving."
        return [*checks, Check(source, "tenant", "warning", "It has no metric from the last hour.", hint)]
    aspects = sorted(
        {aspect for measure in measures_for({*names}, conventions) if (aspect := MEANINGS[measure.signal].aspect)}
    )
    labels = await backend.label_names(Selector(), window)
    for role, given in own:
        if given and role != "shared_jobs" and not {*given} & {*labels}:
            message = f"No series has a label that metrics.labels.{role} names: {', '.join(given)}."
            checks.append(Check(source, "field", "warning", message, "Correct it, unless it is for another source."))
    if not namings(conventions.labels, labels):
        hint = "Name the label that does under metrics.labels.service."
        checks.append(Check(source, "field", "failed", "No label is known to name a service or host.", hint))
    elif not aspects:
        hint = "Say what your metrics mean under metrics.rules."
        checks.append(Check(source, "field", "warning", "No metric has a known meaning.", hint))
    else:
        checks.append(Check(source, "field", "ok", f"A scan can examine: {', '.join(aspects)}."))
    return checks
