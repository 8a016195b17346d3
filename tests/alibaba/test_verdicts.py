"""Recordings, served in the shapes of Alibaba Cloud's services, give their own verdicts."""

import asyncio
import json
import re
from datetime import UTC, datetime

from rootcall.cli.commands import record
from rootcall.cli.investigation import build_request, run_investigation
from rootcall.files.text import read_lines
from rootcall.policy.scope import Scope
from rootcall.schema.config.root import Config
from rootcall.schema.settings import Source
from rootcall.schema.window import Window
from rootcall.servers.kit.recording import Recording
from rootcall.servers.logs.backends.base import Query
from rootcall.servers.logs.backends.files import FileLogs, recorded_files
from rootcall.servers.logs.parsing.reader import Reader
from rootcall.servers.traces.formats.otlp import otlp_spans
from support.alibaba import SECRET, Arms, CloudMonitor, Sls, arms_span, sls_row, source
from support.incidents import investigated, simulated
from support.processes import rootcall_here
from support.scripted import scripted
from support.variations import unpacked_case

ALWAYS = Window(start=datetime(2001, 1, 1, tzinfo=UTC), end=datetime(2100, 1, 1, tzinfo=UTC))


def verdict(outcome):
    report = outcome.report
    return report.verdict, *(part for suspect in report.suspects[:1] for part in (suspect.entity, suspect.cause))


def asked_of(case):
    described = Recording(case).case
    return described.question, described.window.start.isoformat(), described.window.end.isoformat()


async def live_outcome(case, settings):
    config = Config.model_validate(settings)
    return await run_investigation(config, build_request(config, *asked_of(case)))


async def shipped(case):
    """Each record's text, with its time and its program's name, which is all that Logtail would add."""
    config, recording = Config(recording=case), Recording(case)
    reader = Reader.of(config.logs.recording_fields, config)
    files = FileLogs("files", Source(), lambda: recorded_files(recording), reader, config, recording)
    lines = (await files.fetch(Query(ALWAYS, Scope()), 10**6)).lines
    return [sls_row(line.time, line.service, line.message) for line in reversed(lines)]


def measured(case):
    """What CloudMonitor would have of the recording's Redis and PostgreSQL, as percentages."""
    text = "".join(line.decode() for path in (case / "metrics").iterdir() for _, line in read_lines(path))

    def summed(metric):
        totals = {}
        for value, time in re.findall(rf"(?m)^{metric}\{{.*\}} (\S+) (\S+)$", text):
            totals[float(time)] = totals.get(float(time), 0) + float(value)
        return totals

    def percent(used, limit):
        limits = summed(limit)
        return [
            (time, min(100, 100 * value / limits[time])) for time, value in summed(used).items() if limits.get(time)
        ]

    return {
        ("acs_kvstore", "StandardMemoryUsage", "r-1"): percent("redis_memory_used_bytes", "redis_memory_max_bytes"),
        ("acs_kvstore", "StandardConnectionUsage", "r-1"): percent(
            "redis_connected_clients", "redis_config_maxclients"
        ),
        ("acs_rds_dashboard", "conn_usgae", "pgm-1"): percent("pg_stat_activity_count", "pg_settings_max_connections"),
    }


async def test_a_lab_recording_in_sls_and_cloudmonitor(tmp_path):
    case = unpacked_case(tmp_path, "ticketing", "c2047b6")
    own = verdict(await investigated(case))
    assert own == ("cause_found", "redis", "memory_exhaustion")
    with scripted(Sls(await shipped(case))) as sls, scripted(CloudMonitor(measured(case))) as cms:
        resources = {"r-1": "redis", "pgm-1": "postgres"}
        settings = {"logs": source("sls", sls), "metrics": source("cloudmonitor", cms, resources=resources)}
        for section in settings:
            assert verdict(await live_outcome(case, {section: settings[section]})) == own, section
        outcome = await live_outcome(case, settings)
        assert verdict(outcome) == own
        assert not [spot for spot in outcome.report.blind_spots if spot.configured]

        (tmp_path / "rootcall.yaml").write_text(json.dumps(settings))
        question, start, end = asked_of(case)
        options = {"config": tmp_path / "rootcall.yaml", "question": question, "start": start, "end": end}
        await asyncio.to_thread(record.run, tmp_path / "copy", **options)
    assert {"logs", "metrics"} <= {path.name for path in (tmp_path / "copy").iterdir()}
    assert verdict(await investigated(tmp_path / "copy")) == own


async def test_traces_in_arms(tmp_path):
    """The lab has no traces, so these are the simulated shop's."""
    whole, case = simulated(tmp_path / "shop"), tmp_path / "traces-only"
    case.mkdir()
    for name in ("traces", "case.json"):
        (whole / name).rename(case / name)
    own = verdict(await investigated(case))
    assert own[:2] == ("cause_found", "payment-callback")
    requests = (json.loads(line) for path in (case / "traces").iterdir() for _, line in read_lines(path))
    with scripted(Arms([arms_span(span) for request in requests for span in otlp_spans(request, Source())])) as arms:
        assert verdict(await live_outcome(case, {"traces": source("arms", arms, max_traces=300)})) == own


def test_doctor_reads_each_and_shows_no_secret(tmp_path):
    now = datetime.now(UTC).timestamp()
    span = {"TraceID": "a" * 30, "RpcId": "0", "ServiceName": "cart", "OperationName": "/", "Duration": 1}
    with (
        scripted(Sls([sls_row(now - 60, "cart", "INFO up")])) as sls,
        scripted(CloudMonitor({("acs_rds_dashboard", "CpuUsage", "rm-1"): [(now - 120, 5)]})) as cms,
        scripted(Arms([span | {"Timestamp": int(now - 60) * 1000, "TagEntryList": []}])) as arms,
    ):
        settings = {"logs": source("sls", sls), "metrics": source("cloudmonitor", cms), "traces": source("arms", arms)}
        wrong = {"access_key_secret": "a-wrong-secret", "security_token": "a-token-from-sts"}
        for section in settings.values():
            section["sources"]["wrong"] = section["sources"]["cloud"] | wrong
        (tmp_path / "rootcall.yaml").write_text(json.dumps(settings))
        done = rootcall_here("doctor", "--json", cwd=tmp_path)
    checks = json.loads(done.stdout)["checks"]
    for section in settings:
        own = [check for check in checks if check["section"] == section]
        assert {(check["source"], check["what"]) for check in own if check["result"] == "failed"} == {
            ("wrong", "credential")
        }
        assert ("cloud", "url", "ok") in [(check["source"], check["what"], check["result"]) for check in own]
    assert not any(secret in done.stdout + done.stderr for secret in (SECRET, *wrong.values()))
