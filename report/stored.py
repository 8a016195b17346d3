"""What a finished investigation saw, read again from the evidence that it kept."""

from collections.abc import Mapping

from rootcall.host.evidence import Result, Step
from rootcall.host.observations import Observations, observe
from rootcall.schema.report import Outcome


def observed_in(outcome: Outcome, aliases: Mapping[str, str] | None = None) -> Observations:
    results = [
        Result(Step(step.agent, step.server, step.tool, step.arguments, step.reason), pages)
        for step in outcome.report.steps
        if (pages := [outcome.evidence[name] for name in step.evidence if name in outcome.evidence])
    ]
    return observe(results, outcome.report.window, outcome.report.aliases if aliases is None else aliases)
