"""A saved report's verdict and ranking, derived again from its evidence."""

from collections.abc import Iterator
from dataclasses import replace

from rootcall.host import reporter
from rootcall.host.arbiter.verdict import rule
from rootcall.host.knowledge.consult import doubted
from rootcall.host.observations import is_survey
from rootcall.host.planner.mentions import read_question
from rootcall.host.version import arbiter_version
from rootcall.releases.judge import judge
from rootcall.releases.verdicts import with_release_named
from rootcall.report.stored import observed_in
from rootcall.schema.report import Outcome, Report
from rootcall.schema.servers import is_scan


def why_not_rederived(report: Report) -> str | None:
    if not report.versions.rules.startswith(arbiter_version()):
        return f"it was made by other rules ({report.versions.rules}, Rootcall {report.versions.rootcall})"
    return f"{report.basis.revised_by} revised it" if report.basis and report.basis.revised_by else None


def ranking_problems(outcome: Outcome) -> Iterator[str]:
    """Where the report differs from what these rules make of its evidence."""
    report = outcome.report
    if why_not_rederived(report):
        return
    if report.basis is None:
        yield "the report has lost its basis, which these rules always write"
        return
    steps, later = report.steps[: report.basis.steps], report.steps[report.basis.steps :]
    blind = {spot.source for spot in report.blind_spots}
    yield from (
        f"{step.tool} is left out of the ranking"
        for step in later
        if is_scan(step.agent, step.tool) and not report.versions.model
    )
    for step in steps:
        if is_survey(step) and step.status not in ("ok", "empty") and step.server not in blind:
            yield f"{step.tool} did not answer in full, and no blind spot says so"
    weighed = outcome.but(report=report.but(steps=steps))
    seen = observed_in(weighed, report.basis.aliases)
    # A call that failed left no evidence, so only the report can tell of it.
    failed = {step.server for step in steps if is_survey(step) and not step.evidence}
    seen = replace(seen, blind_spots=[*seen.blind_spots, *(s for s in report.blind_spots if s.source in failed)])
    if report.basis.release:
        decision = judge(seen, report.basis.release).decision
    else:
        decision = rule(seen, read_question(report.question, report.basis.focus, seen.resolver))
    suspects = reporter.suspects_of(decision, report.language)
    summary = report.clarification or reporter.summary_of(decision, suspects, report.language)
    derived = report.but(verdict=decision.verdict, confidence=decision.confidence, suspects=suspects, summary=summary)
    if report.basis.release:
        derived = with_release_named(derived, report.basis.release)
    if decision.incident.question.unknown and any(is_scan(step.server, step.tool) for step in steps):
        derived = reporter.unknown_service(derived, decision)
    derived = doubted(derived, report.playbooks)
    for name, said, found in (
        ("verdict", report.verdict, derived.verdict),
        ("confidence", report.confidence, derived.confidence),
        ("ranking", _ranking(report), _ranking(derived)),
    ):
        if said != found:
            yield f"the {name} is {said}, but the evidence gives {found}"
    # A summary loses its last sentences when their claim is dropped.
    if not (report.summary and derived.summary.startswith(report.summary)):
        yield f"the summary is not what the evidence gives: {derived.summary}"


def _ranking(report: Report) -> str:
    return ", ".join(f"{one.entity} ({one.cause}: {one.title}, {one.score})" for one in report.suspects) or "empty"
