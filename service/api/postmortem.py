"""The draft of a post-mortem: what was recorded, and marked gaps for what only people know."""

from datetime import tzinfo
from pathlib import Path

from rootcall.report.environment import environment
from rootcall.report.markdown import escaped
from rootcall.report.wording import Wording
from rootcall.service.api.incident_views import IncidentView
from rootcall.service.corrections import standing_mark


def draft(view: IncidentView, zone: tzinfo) -> str:
    template = environment(escaped, False, Path(__file__).parent).get_template("postmortem.md.j2")
    return template.render(
        dict(view),
        words=view.report and Wording(view.report.but(language="en")),
        feedback=standing_mark(view.incident, view.report),
        plan=view.incident.plan,
        when=lambda moment: f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}",
        zone=zone,
    )
