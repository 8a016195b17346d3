"""The model's part of an investigation. It starts from the rules' finished report, which any failure falls back to."""

import asyncio
from functools import partial

from rootcall.host.arbiter.verdict import Decision
from rootcall.host.evidence import EvidenceCollector
from rootcall.host.knowledge.consult import consult
from rootcall.host.llm.arbiter import propose
from rootcall.host.llm.case import Case
from rootcall.host.llm.items import items_of
from rootcall.host.llm.log_lines import scan_writers
from rootcall.host.llm.planner import plan
from rootcall.host.llm.prompts import prompts_version
from rootcall.host.llm.reporter import explain
from rootcall.host.llm.revision import revise
from rootcall.host.llm.specialist import pursue, rosters_of
from rootcall.policy.redaction import Redactor
from rootcall.providers.client import ChatModel, budget_of
from rootcall.schema.budget import Budget
from rootcall.schema.config.model import ModelSettings, Role
from rootcall.schema.config.root import Config
from rootcall.schema.errors import RootcallError, reason_of
from rootcall.schema.events import NodeLifecycle
from rootcall.schema.report import Report, Usage

# A plan, and one more after reflecting on it.
MAX_ROUNDS = 2
# Of the time and tokens, so that the arbiter is left enough to weigh what was found.
EXPLORING_SHARE = 0.65
# For looking up a new culprit's runbook.
RESERVED_SECONDS = 3


async def improve(
    report: Report, decision: Decision, collector: EvidenceCollector, config: Config, settings: ModelSettings
) -> Report:
    team = _Team(Case(report, decision.incident, collector), config, settings)
    try:
        revised = report if team.case.is_confident and team.case.knows_why else await team.look_further()
        revised = await team.explain(revised)
    except RootcallError as error:
        revised = report
        collector.note("fell_back", problem=reason_of(error))
    revised_by = "a model" if _ranking(revised) != _ranking(report) else None
    return revised.but(
        versions=report.versions.but(prompts=prompts_version(), model=", ".join(team.used) or None),
        usage=Usage(input_tokens=team.budget.input_tokens, output_tokens=team.budget.output_tokens),
        basis=report.basis and report.basis.but(revised_by=revised_by),
    )


def _ranking(report: Report) -> object:
    return report.verdict, report.confidence, [(one.entity, one.cause, one.score) for one in report.suspects]


class _Team:
    def __init__(self, case: Case, config: Config, settings: ModelSettings) -> None:
        self.case, self._config, self._settings = case, config, settings
        self.budget = budget_of(settings)
        self.budget.max_seconds = min(self.budget.max_seconds, case.collector.budget.seconds_left - RESERVED_SECONDS)
        self.used: dict[str, None] = {}

    async def look_further(self) -> Report:
        case, rules = self.case, self.case.report
        with self.budget.share(EXPLORING_SHARE) as budget:
            await self._explore(budget)
        report = rules
        if any(any(items_of(result)) for result in case.gathered):
            case.collector.emit(NodeLifecycle(node="arbiter", phase="start"))
            proposals = await propose(case, self._model("arbiter", self.budget))
            await scan_writers([upheld.item for proposal in proposals for upheld in proposal.upheld], case)
            report = revise(case, proposals)
            case.collector.emit(
                NodeLifecycle(node="arbiter", phase="end", detail=report.verdict, suspects=report.suspects)
            )
        if report.summary != rules.summary:
            return await consult(report, case.collector, self._config)
        if report.confidence == rules.confidence:
            case.collector.note("unchanged")
        return report

    async def explain(self, report: Report) -> Report:
        if report.verdict != "cause_found":
            return report
        try:
            return await explain(report, self.case, self._model("reporter", self.budget))
        except RootcallError as error:
            self.case.collector.note("failed", problem=reason_of(error), role="reporter")
            return report

    async def _explore(self, budget: Budget) -> None:
        case, rosters = self.case, await rosters_of(self.case)
        for _ in range(MAX_ROUNDS if rosters else 0):
            before = len(case.gathered)
            try:
                assignments = await plan(case, self._model("planner", budget), rosters)
            except RootcallError as error:
                if not case.gathered:
                    raise
                case.collector.note("failed", problem=reason_of(error), role="planner")
                return
            model = partial(self._model, "specialist", budget)
            await asyncio.gather(*(pursue(step, rosters[step.specialist], case, model()) for step in assignments))
            if len(case.gathered) == before or budget.spent:
                return

    def _model(self, role: Role, budget: Budget) -> ChatModel:
        model = ChatModel(self._settings.endpoint(role), Redactor.of(self._config), budget)
        self.used[str(model)] = None
        return model
