"""What a resolved incident leaves behind. Nothing reaches the knowledge base until a person confirms it."""

import asyncio

from rootcall.files.cases import add_resolution
from rootcall.schema.errors import FileError
from rootcall.service.incidents.context import IncidentContext
from rootcall.service.incidents.transition import Move, Transition


async def begin(turn: Transition, context: IncidentContext) -> Move:
    outcome, cases = await context.outcome_of(turn.incident), context.chat.config.runbooks.cases
    if outcome is None:
        return turn.to("closed", "closed")
    report, impact = outcome.report, turn.incident.impact
    lessons = [
        turn.tell("lesson.blind", source=spot.source, reason=spot.reason)
        for spot in report.blind_spots
        if spot.configured
    ]
    if report.culprit is None:
        lessons.append(turn.tell("lesson.no_cause"))
    elif report.runbook is None:
        lessons.append(turn.tell("lesson.runbook", name=report.culprit.entity, title=report.culprit.title))
    if impact and not impact.estimates:
        lessons.append(turn.tell("lesson.probe"))
    if cases and report.verdict != "healthy":
        try:
            await asyncio.to_thread(add_resolution, cases.path, report.id, turn.progress.resolution)
            lessons.append(turn.tell("lesson.case", id=report.id))
        except FileError as error:
            lessons.append(error.message)
    return Move("learning", " ".join(lessons) or turn.tell("lesson.none"), data={"lessons": list(lessons)})


async def finish(turn: Transition, _: IncidentContext) -> Move:
    return turn.to("closed", "closed")


async def rest(turn: Transition, _: IncidentContext) -> Move:
    if turn.incident.merged_into and turn.progress.gist:  # whoever was told of it needs a last word
        return Move().posted(text=turn.tell("merged", id=turn.incident.merged_into)).keeping(gist=None)
    return Move(due_at=None)
