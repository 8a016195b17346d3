"""The investigation, from question to report, as one stream of events."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import replace

from rootcall.host import reporter, specialists
from rootcall.host.arbiter.next_steps import release_steps, separating_steps
from rootcall.host.arbiter.verdict import Decision, rule
from rootcall.host.evidence import EvidenceCollector
from rootcall.host.examples import example_steps
from rootcall.host.knowledge.consult import consult
from rootcall.host.mcp_client import McpClient
from rootcall.host.observations import Observations, observe
from rootcall.host.planner.mentions import entities_in, read_question
from rootcall.host.planner.plan import Plan, make_plan, survey_topology
from rootcall.host.request import PostedChanges, Request
from rootcall.messages import language_of
from rootcall.policy.forbidden_advice import allowed_to_settle, without_forbidden
from rootcall.policy.redaction import Redactor
from rootcall.schema.config.root import Config
from rootcall.schema.errors import TooLargeError
from rootcall.schema.events import Event, Finished, NodeLifecycle
from rootcall.schema.report import Report
from rootcall.schema.stream import stream
from rootcall.schema.window import Window

# Room for a pasted alert or stack trace.
MAX_QUESTION_CHARS = 20_000
# Steps in a row that may leave the ranking as it was before the arbiter stops asking.
MAX_IDLE_STEPS = 2
# A smaller move in confidence is not progress.
PROGRESS = 0.03


def investigate(request: Request, mcp_client: McpClient, config: Config) -> AsyncGenerator[Event, None]:
    """The last event is `Finished`. Raises InputError for a question that cannot be read."""

    async def work(emit: Callable[[Event], None]) -> None:
        if len(request.question) > MAX_QUESTION_CHARS:
            raise TooLargeError(f"The question is over {MAX_QUESTION_CHARS:,} characters.", "Shorten it.")
        collector = EvidenceCollector.of(mcp_client, config, request.user, emit)
        collector.notes += request.notes
        # People paste secrets into questions, and the question is stored with the report.
        asked = replace(request, question=Redactor.of(config).text(request.question))
        collector.language = request.language or config.investigation.language or language_of(request.question)
        with mcp_client.telemetry.operation("investigation") as operation:
            report = await _Investigation(asked, collector, config).run()
            outcome = reporter.finish(without_forbidden(report, config.actions), collector)
            operation.facts |= {"verdict": outcome.report.verdict, "report": outcome.report.id}
        emit(Finished(outcome=outcome))

    return stream(work)


async def survey(
    window: Window | None, collector: EvidenceCollector, config: Config, posted: PostedChanges | None = None
) -> Observations:
    """What an investigation would start from: the topology, each server's scan and the changes."""
    await survey_topology(collector, window)
    window = await specialists.gather(Plan(window, None, ()), collector, posted)
    return observe(collector.results, window, config.investigation.aliases)


class _Investigation:
    def __init__(self, request: Request, collector: EvidenceCollector, config: Config) -> None:
        self._request, self._collector, self._config = request, collector, config

    async def run(self) -> Report:
        request, collector, config = self._request, self._collector, self._config
        collector.emit(NodeLifecycle(node="planner", phase="start"))
        plan = await make_plan(request, collector, config)
        collector.emit(NodeLifecycle(node="planner", phase="end", detail=plan.clarification or str(plan.window or "")))
        if plan.clarification:
            report = reporter.draft(request, self._arbitrate(plan), collector, config)
            return report.but(clarification=plan.clarification, summary=plan.clarification, next_steps=[])

        plan = replace(plan, window=await specialists.gather(plan, collector, request.posted_changes))
        decision = await self._drill_down(plan)
        report = reporter.draft(request, decision, collector, config)
        if decision.incident.question.unknown:
            return reporter.unknown_service(report, decision)

        collector.emit(NodeLifecycle(node="reporter", phase="start"))
        await specialists.dispatch(example_steps(report, collector.evidence), collector)
        report = await consult(report, collector, config)
        collector.emit(NodeLifecycle(node="reporter", phase="end", detail=report.summary))
        if config.model:
            from rootcall.host.llm.run import improve  # only paid for by those who use a model

            report = await improve(report, decision, collector, config, config.model)
        if "code" in collector.mcp_client.servers:
            from rootcall.host.locate import with_source

            report = await with_source(report, collector, decision.incident.observations.resolver)
        return report

    async def _drill_down(self, plan: Plan) -> Decision:
        collector = self._collector
        decision, idle = self._arbitrate(plan), 0
        if comparisons := release_steps(decision, collector.language):
            await specialists.dispatch(comparisons, collector)
            decision = self._arbitrate(plan)
        while not decision.converged and not collector.budget.spent:
            steps = separating_steps(decision, collector.language)
            if (step := next((step for step in steps if not collector.has_taken(step)), None)) is None:
                break
            await specialists.dispatch([step], collector)
            before, decision = decision, self._arbitrate(plan)
            idle = 0 if _progressed(before, decision) else idle + 1
            if idle == MAX_IDLE_STEPS:
                collector.note("stalled")
                break
        return decision

    def _arbitrate(self, plan: Plan) -> Decision:
        self._collector.emit(NodeLifecycle(node="arbiter", phase="start"))
        observations = observe(self._collector.results, plan.window, self._config.investigation.aliases)
        # The scans may know a service that the topology did not.
        mentions = entities_in(self._request.question, observations.resolver, plan.namespace)
        focus = plan.focus or [*mentions.entities, *mentions.ambiguous]
        decision = rule(observations, read_question(self._request.question, focus, observations.resolver))
        suspects = allowed_to_settle(reporter.suspects_of(decision, self._collector.language), self._config.actions)
        self._collector.emit(NodeLifecycle(node="arbiter", phase="end", detail=decision.verdict, suspects=suspects))
        return decision


def _progressed(before: Decision, after: Decision) -> bool:
    leaders = [[hypothesis.entity for hypothesis in decision.hypotheses[:2]] for decision in (before, after)]
    return leaders[0] != leaders[1] or abs(after.confidence - before.confidence) >= PROGRESS
