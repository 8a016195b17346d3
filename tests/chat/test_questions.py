"""Plain questions about a real stack, with no model and no runbook."""

import asyncio
import json
from pathlib import Path

import pytest
import yaml

from rootcall.cli.commands import record
from support import small, variations
from support.mcp import serve
from support.questions import answers, wrongly_answered, wrongly_begun

pytestmark = pytest.mark.xdist_group("lab")

QUESTIONS = Path(__file__).parents[2] / "benchmarks" / "questions"
# Each question, and how its answer begins.
ABOUT_A_FULL_REDIS = {
    "how many connections does postgres have?": "postgres: open connections: ",
    "what's the connection limit of the database?": "postgres: connection limit: ",
    "how much memory does redis use?": "redis: memory in use: 32.8 MiB",
    "redis 的内存上限是多少？": "redis: 内存上限",
    "Is redis up?": "redis is up.\nTrouble in redis",
    "what does api depend on?": "api calls ",
    "who calls redis?": "redis is called by api",
    "what was deployed today?": "I found no record of a deploy of the system",
    "how long is the mail queue?": "redis: length of watched keys (mail-queue): 0",
    "what version of postgres is running?": "postgres: version: 15",
    "which port does redis listen on?": "redis is a redis cache; at 127.0.0.1:6379",
    "what is the colour of redis?": "I found nothing on that for redis.",
}


@pytest.mark.parametrize("name", ["bikeshare/c5e4629", "library/c3605d8"])
async def test_ordinary_questions_get_the_true_fact(name, tmp_path):
    questions = yaml.safe_load((QUESTIONS / "development.yaml").read_text(encoding="utf-8"))[name]
    assert await wrongly_answered(variations.unpacked_case(tmp_path, *name.split("/")), questions, tmp_path) == {}


def test_a_recording_keeps_the_help_texts(tmp_path):
    metrics = "# HELP kiln_t Temperature of the oven.\n" + small.gauge('kiln_t{job="kiln"}', 900)
    case = small.recording(tmp_path / "original", {"metrics/all.om": metrics})
    (tmp_path / "rootcall.yaml").write_text(f"recording: {case}")
    start, _ = variations.window_of(case)
    record.run(tmp_path / "copy", config=tmp_path / "rootcall.yaml", start=start.isoformat())
    [hot] = asyncio.run(answers(tmp_path / "copy", ["what is the oven temperature of kiln?"]))
    assert hot.text.startswith("kiln: kiln_t (Temperature of the oven.): 900")


@pytest.fixture(scope="module")
def full_redis(tmp_path_factory):
    return variations.unpacked_case(tmp_path_factory.mktemp("lab"), "ticketing", "c2047b6")


async def test_the_answer_leads_with_its_figure(full_redis):
    given = await answers(full_redis, ABOUT_A_FULL_REDIS)
    assert [answer.text[: len(start)] for answer, start in zip(given, ABOUT_A_FULL_REDIS.values(), strict=True)] == [
        *ABOUT_A_FULL_REDIS.values()
    ]
    assert [answer.answered for answer in given] == [True] * (len(given) - 1) + [False]


async def test_a_percentile_names_its_bucket_and_a_number_finds_its_lines(tmp_path):
    counts = {"0.1": 9, "1": 10, "+Inf": 10}
    name, job = "http_request_duration_seconds", 'job="kiln"'
    metrics = "".join(small.counter(f'{name}_bucket{{{job},le="{le}"}}', rate, noise=0) for le, rate in counts.items())
    metrics += small.counter(f"{name}_count{{{job}}}", 10, noise=0) + small.counter(f"{name}_sum{{{job}}}", 1, noise=0)
    lines = [
        "INFO fired order 4711",
        "INFO wrote 4712 bytes",
        "ERROR could not fire order 4712",
        "INFO fired order 47120",
    ]
    log = "".join(f"{small.iso(small.ONSET + second)} {line}\n" for second, line in enumerate(lines))
    asked = {
        "what is the p95 of kiln?": r"kiln: latency \(p95\) between 100 ms and 1 s \(interpolated: 550 ms\)",
        "did order 4712 get fired?": r"[^\n]*could not fire order 4712\n\(",
    }
    assert await wrongly_begun(tmp_path, {"metrics/all.om": metrics, "logs/kiln.log": log}, asked) == {}


async def test_a_line_is_found_by_what_it_means_and_its_absence_is_checked(tmp_path):
    stops = f"{small.iso(small.ONSET)} INFO received SIGTERM, closing\n"
    files = {
        "logs/kiln.log": small.log("INFO fired pot 7").partition(small.iso(small.ONSET))[0] + stops,
        "logs/courier.log": small.log("INFO parcel 1 status=sent via https://api.post.example/v1")
        + (
            f"{small.iso(small.END - 1)} INFO parcel 2 status=deferred via https://api.post.example/v1\n"
            f"{small.iso(small.END - 1)} INFO parcel 3 status=sent via https://api.post.example/v1\n"
        ),
        "logs/gate.log": small.log("INFO ok", "INFO Authentication failed", every=60),
    }
    asked = {
        "when did kiln go down?": "kiln logged at 10:53:00: .*SIGTERM",
        "did kiln crash or was it shut down?": "kiln .*SIGTERM.*\n.*\nNo line that kiln logged has “crash”",
        "when was the last pot fired?": "kiln logged .*the last at 10:52:55",
        "which third party does courier use?": r"courier .*api\.post\.example",
        "has courier bounced any parcels?": "No line that courier logged has “bounced”",
        "has courier deferred any parcels?": "1 line.*text=deferred",  # it stands where the template has a value
        "any auth failures in gate?": "(?!.*no error).*Authentication failed",
        "how many erorrs did kiln log?": "No line for service=kiln, level=error",
    }
    assert await wrongly_begun(tmp_path, files, asked) == {}


async def test_a_state_is_named_and_a_restart_is_counted_once(tmp_path):
    start_time = 'process_start_time_seconds{job="kiln",instance="kiln-1:80"}'
    times = range(small.FIRST, small.END + 1, 15)
    metrics = "".join(f"{start_time} {small.FIRST if at < small.ONSET else small.ONSET} {at}\n" for at in times)
    for host, passes in (("pots", 0), ("glaze", 1)):
        metrics += small.gauge(f'probe_success{{job="probe",instance="https://{host}.example"}}', 1, passes)
    for host, is_replica in (("pg01", 0), ("pg02", 1)):
        metrics += small.gauge(f'pg_up{{job="postgres",instance="{host}:9187"}}', 1)
        metrics += small.gauge(f'pg_replication_is_replica{{job="postgres",instance="{host}:9187"}}', is_replica)
    for n, is_up in ((1, 1), (2, 1), (3, 0)):
        labels = f'job="shop",compose_service="till",container_name="shop-till-{n}",instance="till-{n}:80"'
        metrics += small.gauge(f"up{{{labels}}}", 1, is_up)
    log = small.log("INFO firing") + f"{small.iso(small.ONSET + 3)} INFO Starting gunicorn 23.0.0\n"
    asked = {
        "which probes are red?": r"probes: failing ×1 \(https://pots.example since 10:53:..\); passing ×1",
        "which postgres is the primary": r"postgres: role: primary ×1 \(pg01:9187\); replica ×1 \(pg02:9187\)",
        "how many till instances are running?": "till: instances that answer scrapes: 2",
        "is till-1 up?": r"till-1 is up. till is partly down: \S*till-3",
        "did kiln restart?": "Changes: kiln restart ×1",
    }
    assert await wrongly_begun(tmp_path, {"metrics/all.om": metrics, "logs/kiln.log": log}, asked) == {}


async def test_a_metric_that_no_pack_knows_is_found_by_its_help_text_and_a_line_by_its_words(tmp_path):
    metrics = "# HELP kiln_t Temperature of the oven.\n" + small.gauge('kiln_t{job="kiln"}', 900)
    metrics += small.gauge('up{job="kiln"}', 1, 0)
    log = small.log("INFO firing", "WARN the door is held open by tray 7")
    case = small.recording(tmp_path, {"metrics/all.om": metrics, "logs/kiln.log": log})
    asked = ["what is the oven temperature of kiln?", "which tray is in the door?", "is kiln up?", "how do I fix kiln?"]
    hot, door, up, how = await answers(case, asked)
    assert hot.text.startswith("kiln: kiln_t (Temperature of the oven.): 900")
    assert "held open by tray" in door.text.partition("\n")[0]
    assert up.text.startswith("kiln is down.")
    assert how is None  # left to the runbooks


async def test_a_question_is_read_by_its_phrases_and_qualifiers(tmp_path):
    metrics = small.requests("kiln") + small.gauge('pg_replication_lag{job="postgres"}', 54)
    metrics += small.gauge('pg_locks_count{job="postgres",mode="sharelock"}', 3)
    metrics += small.gauge('probe_ssl_earliest_cert_expiry{job="probe",instance="https://kiln"}', 1.8e9)
    metrics += small.counter('pg_stat_database_deadlocks{job="postgres"}', 0.01)
    deploy = {"service": "kiln", "kind": "deploy", "at": small.iso(small.ONSET), "summary": "Deploy 2", "before": "1.9"}
    files = {
        "metrics/all.om": metrics,
        "logs/postgres.log": small.log("LOG: ok", "LOG: process 9 waits\n\tProcess holding the lock: 7", every=60),
        "cmdb/resources.json": json.dumps([{"name": "kiln", "kind": "service", "id": "kiln", "owner": "potters"}]),
        "cmdb/dependencies.json": json.dumps(
            [{"caller": "shop", "callee": "kiln"}, {"caller": "kiln", "callee": "postgres"}]
        ),
        "cmdb/changes.json": json.dumps([deploy]),
    }
    asked = {
        "从库延迟多少秒？": "54 s",
        "who holds the lock?": "holding the lock: 7",
        "when does the TLS cert run out?": "2027-01-15",
        "how many deadlocks did postgres have?": "about 6",
        "did anyone ship anything?": r"before: 1\.9",
        "what do the potters own?": "potters owns kiln",
        "what breaks if postgres goes down?": "called by kiln.\nThrough those, shop",
    }
    questions = [(question, None, pattern) for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_one_call_lists_the_components_and_no_figure_leaves_the_scope(full_redis):
    async with serve("investigator", recording=full_redis) as client:
        listed = {known["entity"]["name"]: known for known in (await client.data("list_components"))["components"]}
    assert listed["redis"]["technology"] == "redis" and "api" in listed["redis"]["called_by"]
    assert "maxmemory" in str(listed["redis"]["findings"])
    policy = {"callers": {"local": {"services": {"deny": ["redis"]}}}}
    async with serve("metrics", recording=full_redis, policy=policy) as client:
        found = await client.data("find_metrics", text="connections")
    assert {figure["entity"]["name"] for figure in found["figures"]} == {"postgres", "nginx"}
