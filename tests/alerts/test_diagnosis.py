"""From a posted alert, and posted changes, to the diagnosis."""

from datetime import UTC, datetime, timedelta

import httpx
import pytest

from rootcall.cli.investigation import run_investigation
from rootcall.report.audit import check_outcome
from rootcall.schema.config.root import Config
from support.alertmanager import alertmanager, fire
from support.hosts import host_process
from support.incidents import simulated
from support.intake import alert, at, door
from support.processes import wait_until

pytestmark = pytest.mark.xdist_group("alerts")
DEPLOY = {
    "service": "inventory",
    "kind": "deploy",
    "at": "2026-03-01T10:02:40Z",
    "summary": "Shipped the new reservations",
}


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    """Inventory starts failing at 10:03, and nothing in the recording says why."""
    fault = {"target": "inventory", "minute": 3, "share": 0.7, "exception": "KeyError: 'warehouse'"}
    return simulated(tmp_path_factory.mktemp("recording"), [fault])


@pytest.mark.parametrize("stamp", [at(4), "now"])
async def test_a_posted_deploy_is_named_as_the_cause(tmp_path, recording, stamp):
    config = Config(recording=recording)
    async with door(tmp_path, recording=recording) as host:
        await host.send(alert(service="gateway", start=stamp))
        request = host.intake.request_for(host.only)
        if stamp == "now":
            assert (await run_investigation(config, request)).report.suspects[0].cause != "bad_deploy"
        await host.client.post("/changes", json={"changes": [DEPLOY, DEPLOY | {"service": "orders"}]})
        outcome = await run_investigation(config, request)
    suspect = outcome.report.suspects[0]
    assert (outcome.report.verdict, suspect.entity, suspect.cause) == ("cause_found", "inventory", "bad_deploy")
    (cited,) = [claim for claim in suspect.evidence_for if DEPLOY["summary"] in claim.text]
    assert outcome.evidence[cited.evidence].evidence.source == "pipelines"
    assert check_outcome(outcome) == []


async def test_a_change_is_news_only_to_the_incidents_that_it_concerns_and_only_once(tmp_path):
    callers = {"local": {}, "anonymous": {}, "ann": {"services": {"allow": ["orders"]}}}
    async with door(tmp_path, "gateway>inventory", policy={"callers": callers}) as host:
        await host.send(alert(service="gateway", start=at(4)))
        for change in (DEPLOY, DEPLOY, DEPLOY | {"service": "orders"}, DEPLOY | {"at": at(9), "summary": "Undone"}):
            await host.client.post("/changes", json=change)
        assert host.news()[1:] == ["inventory: Shipped the new reservations", "inventory: Undone"]
        assert (host.only.revision, host.only.symptoms) == (3, 2)
        request = host.intake.request_for(host.only)
        assert [each.entity.name for each in await request.posted_changes(request.window, "ann")] == ["orders"]


@pytest.mark.parametrize(("age", "length"), [(5, 20), (-30, 15), (10_000, 135)])
async def test_a_live_window_starts_before_the_alert_and_is_bounded(tmp_path, age, length):
    async with door(tmp_path) as host:
        await host.send(alert(start=(datetime.now(UTC) - timedelta(minutes=age)).isoformat()))
        window = (host.intake.request_for(host.only)).window
        assert window.length // timedelta(minutes=1) == length
        assert window.end <= datetime.now(UTC)


@pytest.mark.real
def test_a_real_alertmanager_opens_and_resolves_an_incident_of_a_recording(tmp_path, recording):
    with host_process(tmp_path, recording=recording) as host, alertmanager(f"{host.url}/alerts/alertmanager") as url:

        def incidents():
            return httpx.get(f"{host.url}/incidents", timeout=60).json()["incidents"]

        httpx.post(f"{host.url}/changes", json=DEPLOY, timeout=60).raise_for_status()
        labels = [{"alertname": "HighErrorRate", "service": name} for name in ("gateway", "checkout")]
        fire(url, *labels)
        (incident,) = wait_until(
            lambda: [each for each in incidents() if each["report_id"] and each["alerts"] == 2], "a report"
        )
        assert incident["title"] == "HighErrorRate on checkout"
        assert "bad_deploy" in httpx.get(f"{host.url}/incidents/{incident['id']}/report", timeout=60).text
        ended = [{"labels": each, "endsAt": datetime.now(UTC).isoformat()} for each in labels]
        httpx.post(f"{url}/api/v2/alerts", json=ended, timeout=60).raise_for_status()
        wait_until(lambda: incidents()[0]["closed_at"], "the incident to close")
