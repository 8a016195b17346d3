"""The report as one self-contained page: no script, and nothing fetched."""

from markupsafe import Markup

from rootcall.messages.text import quantity
from rootcall.report import chart
from rootcall.report.audit import claims_of
from rootcall.report.environment import TEMPLATES, html_environment
from rootcall.report.exhibits import Exhibit, Exhibits, found_normal, timeline
from rootcall.report.graph import graph_of
from rootcall.report.wording import Wording
from rootcall.schema.report import Outcome

# Two rows of charts and a few samples tell the story; everything else is under Evidence.
_CHARTS = 6
_SAMPLES = 4
_LEADS_DRAWN = 3
_MEASURING = ("scan_metrics", "scan_logs", "scan_traces")


def render_html(outcome: Outcome) -> str:
    page = html_environment().get_template("page.html.j2")
    return page.render(words=Wording(outcome.report), style=render_style(), body=render_body(outcome))


def render_style() -> Markup:
    """Every rule is under `.report`, so that another page can embed it beside `render_body`."""
    return Markup((TEMPLATES / "report.css").read_text("utf-8"))


def render_body(outcome: Outcome) -> Markup:
    report, words = outcome.report, Wording(outcome.report)
    exhibits = Exhibits(outcome, claims_of(report))
    featured = words.faults or report.suspects[:_LEADS_DRAWN]
    argued = [claim for suspect in featured for claim in suspect.evidence_for]
    story = exhibits.behind([*report.chain, *report.impact, *argued, *report.changes])
    changes = [exhibit.change.at for exhibit in exhibits.behind([*report.chain, *argued]) if exhibit.change]
    drawn = {
        exhibit.number: chart.chart_of(exhibit.finding, changes, words) for exhibit in exhibits.all() if exhibit.finding
    }
    charts: dict[str, tuple[Exhibit, chart.Chart]] = {}  # two findings may rest on one series
    for exhibit in story:
        if exhibit.finding and (trend := drawn[exhibit.number]):
            charts.setdefault(str(exhibit.finding.trend), (exhibit, trend))
    chained = [exhibit.finding.entity.name for exhibit in exhibits.behind(report.chain) if exhibit.finding]
    quoted = {one.finding.quote: one for one in reversed(story) if one.finding and one.finding.quote}
    body = html_environment().get_template("report.html.j2")
    return Markup(
        body.render(
            report=report,
            words=words,
            evidence=outcome.evidence,
            exhibits=exhibits,
            charts=list(charts.values())[:_CHARTS],
            drawn=drawn,
            frame=chart,
            graph=graph_of(words, [report.aliases.get(name, name) for name in chained]),
            timeline=timeline(outcome, story),
            samples=[exhibit for exhibit in story if exhibit in quoted.values()][:_SAMPLES],
            normal=found_normal(outcome),
            quantity=quantity,
            is_measured=lambda exhibit: exhibit.finding and exhibit.envelope.tool in _MEASURING,
        )
    )
