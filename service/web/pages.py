"""The pages, and the forms on them. Each calls what the API's route of the same purpose calls."""

import secrets
from typing import Any

from fastapi import APIRouter, Request
from fastapi.exceptions import RequestValidationError
from markdown_it import MarkdownIt
from markupsafe import Markup
from pydantic import AwareDatetime, TypeAdapter, ValidationError
from starlette.responses import Response

from rootcall.host.causes import catalogue
from rootcall.policy.approval import Approvals, same_person
from rootcall.report.html import render_body
from rootcall.report.wording import Wording
from rootcall.schema.action import Plan
from rootcall.schema.base import Parsed
from rootcall.schema.errors import DeniedError
from rootcall.schema.events import Event
from rootcall.service.api import incidents, questions, reports
from rootcall.service.api.callers import Visiting, Visitor
from rootcall.service.api.feedback import Judgement
from rootcall.service.api.forms import Page
from rootcall.service.api.incident_views import IncidentView, read_incident, read_incidents, version_of
from rootcall.service.api.postmortem import draft
from rootcall.service.api.streaming import STAGES, Streaming, progress_of, stage_of
from rootcall.service.corrections import real_cause, standing_mark
from rootcall.service.store.model import CLOSED, WITH_PEOPLE
from rootcall.service.web.login import Fields
from rootcall.service.web.rendering import go_to, page

router = APIRouter(prefix="/ui", include_in_schema=False)


PAGE_ROWS = 50
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)


@router.get("/incidents")
async def incident_list(request: Request, visitor: Visiting, before: AwareDatetime | None = None) -> Response:
    found = await read_incidents(visitor, (), PAGE_ROWS, before)
    # One that has waited for days must not sink below the first page.
    waiting = [] if before else await read_incidents(visitor, WITH_PEOPLE, PAGE_ROWS, None)
    rest = [incident for incident in found if incident.id not in {first.id for first in waiting}]
    groups = {
        "Needs a person": waiting,
        "In progress" if not before else "Open": [incident for incident in rest if incident.state not in CLOSED],
        "Closed": [incident for incident in rest if incident.state in CLOSED],
    }
    older = found[-1].created_at if len(found) == PAGE_ROWS else None
    return page(request, "incidents", groups=groups, older=older, real_cause=real_cause)


@router.get("/incidents/{id}")
async def incident_page(request: Request, id: str, visitor: Visiting, seen: str = "") -> Response:
    """The page asks for itself again and again, with the version that it has `seen`."""
    version = await version_of(visitor, id)
    if seen == version:
        return Response(status_code=204)
    found = await read_incident(visitor, id)
    view, incident, plan = found.view, found.view.incident, found.view.incident.plan
    return page(
        request,
        "incident",
        **dict(view),
        **_progress(view),
        version=version,
        plan=plan,
        barred=plan and _barred(visitor, plan),
        own=plan and visitor.user and not incident.alerts and same_person(visitor.name, plan.requester),
        impact=incident.impact,
        words=view.report and Wording(view.report),
        body=found.outcome and render_body(found.outcome),
        mark=standing_mark(incident, view.report),
        real_cause=real_cause,
        resolvable=incident.state in WITH_PEOPLE and not view.withheld,
        causes=catalogue(),
        conversation=_conversation(),
    )


@router.post("/incidents/{id}/approval")
async def decide(request: Request, id: str, visitor: Visiting, fields: Fields) -> Response:
    await incidents.decide(id, _read(incidents.Decision, fields), visitor)
    return go_to(request, f"/ui/incidents/{id}")


@router.post("/incidents/{id}/feedback")
async def feedback(request: Request, id: str, visitor: Visiting, fields: Fields) -> Response:
    await incidents.feedback(id, _read(Judgement, fields), visitor, request)
    return go_to(request, f"/ui/incidents/{id}")


@router.post("/incidents/{id}/resolution")
async def resolve(request: Request, id: str, visitor: Visiting, fields: Fields) -> Response:
    await incidents.resolve(id, _read(incidents.Resolution, fields), visitor)
    return go_to(request, f"/ui/incidents/{id}")


@router.get("/incidents/{id}/draft")
async def postmortem_page(request: Request, id: str, visitor: Visiting) -> Response:
    text = draft((await read_incident(visitor, id)).view, visitor.runtime.config.zone)
    html = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["link", "image", "autolink"]).render(text)
    return page(request, "postmortem", id=id, draft=Markup(html))


router.add_api_route("/incidents/{id}/postmortem", incidents.postmortem)


@router.get("/reports")
async def report_list(request: Request, visitor: Visiting, before: AwareDatetime | None = None) -> Response:
    found = (await reports.reports(visitor, Page(limit=PAGE_ROWS, before=before))).reports
    older = found[-1].created_at if len(found) == PAGE_ROWS else None
    return page(request, "reports", reports=found, older=older, conversation=_conversation())


@router.get("/reports/{id}")
async def report_page(request: Request, id: str, visitor: Visiting) -> Response:
    outcome = await reports.report_of(visitor, id)
    words, body = Wording(outcome.report), render_body(outcome)
    return page(request, "one_report", report=outcome.report, words=words, body=body, conversation=_conversation())


@router.post("/chat")
async def chat(visitor: Visiting, fields: Fields, respond: Streaming) -> Response:
    return await questions.chat(_read(questions.Message, fields), visitor, respond)


def _read(kind: type[Parsed], fields: dict[str, object]) -> Parsed:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        problems = [problem | {"loc": ("body", *problem["loc"])} for problem in error.errors()]
        raise RequestValidationError(problems) from None


def _conversation() -> str:
    """Each visit to a page has its own, so that "it" never means something that is not on the screen."""
    return f"web:{secrets.token_hex(8)}"


def _barred(visitor: Visitor, plan: Plan) -> DeniedError | None:
    """Only to spare a click. The decision is checked again when it is made, and when it is carried out."""
    try:
        Approvals(visitor.runtime.config).authorize(plan, visitor.name)
    except DeniedError as error:
        return error
    return None


def _progress(view: IncidentView) -> dict[str, Any]:
    """The newest diagnosis: its lines so far, and the stage that it has reached."""
    events: list[Event] = []
    for entry in view.timeline:
        if entry.kind == "state" and entry.state == "collecting":
            events = []
        elif entry.kind == "progress" and entry.data:
            events.append(_EVENT.validate_python(entry.data))
    reached = max((STAGES.index(stage_of(getattr(event, "node", "reporter"))) for event in events), default=0)
    return {"progress": list(filter(None, map(progress_of, events))), "stages": STAGES, "reached": reached}
