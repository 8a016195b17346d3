"""Plain questions about a real stack, with no model and no runbook."""

import asyncio
import json
import re
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest
import yaml

from rootcall.cli.commands import record
from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.schema.config.root import Config
from rootcall.schema.events import AiMessage
from rootcall.servers.logs.backends.files import FileLogs
from rootcall.service.chat.answering import answer_live, query
from rootcall.service.chat.context import ChatContext
from rootcall.service.chat.conversation import Conversation
from rootcall.service.store.database import Database
from support import small, variations
from support.mcp import serve
from support.processes import free_port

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


async def answers(case, questions, **settings):
    config = Config.model_validate({"recording": case, **settings})
    async with open_mcp_client(config) as mcp_client:
        context = ChatContext(mcp_client, config, partial(build_request, config))
        return [await answer_live(question, context) for question in questions]


async def wrongly_answered(case, questions, state):
    """Asked in one conversation. The true fact must stand in the first lines of the answer."""
    config, wrong = Config(recording=case), {}
    with closing(Database.open(state)) as database:
        async with open_mcp_client(config) as mcp_client:
            chat = Conversation(ChatContext(mcp_client, config, partial(build_request, config)), database, None, "one")
            for question, _, pattern in questions:
                said = [event.text async for event in chat.send(question) if isinstance(event, AiMessage)]
                if not re.search(pattern, start := "\n".join(said[-1].splitlines()[:4])):
                    wrong[question] = start
    return wrong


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


async def test_no_word_of_a_question_is_dropped_silently(tmp_path):
    """From 10:53 on, connections rise from 4 to 30 and fall to 9, and kiln-1 fails. At 10:58 nats stops."""
    metrics = small.gauge('pg_stat_database_numbackends{job="postgres"}', 4, lambda since: 30 if since < 120 else 9)
    metrics += small.gauge('pg_up{job="postgres"}', 1) + small.counter('process_cpu_seconds_total{job="postgres"}', 0.1)
    for state, count in (("active", 7), ("idle", 2)):
        metrics += small.gauge(f'pg_stat_activity_count{{job="postgres",state="{state}"}}', count)
    metrics += "".join(small.gauge('gnatsd_varz_connections{job="nats"}', 5).splitlines(keepends=True)[:-8])
    for instance, size in (("kiln-1", 2**20), ("kiln-2", 2**21)):
        metrics += small.gauge(f'process_resident_memory_bytes{{job="kiln",instance="{instance}:80"}}', size)
        metrics += small.gauge(f'up{{job="kiln",instance="{instance}:80"}}', 1)
    metrics += small.requests("kiln")
    for bound, rate in (("1", 5), ("+Inf", 10)):
        metrics += small.counter(f'http_request_duration_seconds_bucket{{job="kiln",le="{bound}"}}', rate, noise=0)
    access = '10.0.0.1 - - [01/Mar/2026:10:55:00 +0000] "GET {} HTTP/1.1" {} 5 "-" "curl"\n'.format
    files = {
        "metrics/all.om": metrics,
        "logs/kiln/kiln-1.log": small.log("INFO firing", "ERROR cracked pot", every=60),
        "logs/kiln/kiln-2.log": small.log("INFO firing", "WARN door open", every=60),
        "logs/nginx/access.log": access("/pots", 502) * 2 + access("/old/pots", 502) + access("/pots", 404),
    }
    asked = {
        # a time
        "how many connections did postgres have at 10:54?": r"At 10:54:00, postgres: open connections: 30\b",
        "how many connections did postgres have at 11:10?": "That time has not come",
        "how many errors did kiln log before 10:55:30?": "3 line",
        "how many errors did kiln log at 10:55?": "[12] line.* from 10:55:00 to 10:56:00",
        "how many connections does nats have?": "nats: open connections: not known now, with no sample after 10:58",
        # a statistic
        "what was the peak number of connections on postgres?": "postgres: open connections: 30 at its highest",
        "postgres 连接数峰值是多少？": "postgres: 当前连接数: 最高 30",
        "are the connections of postgres growing?": "postgres: open connections: from 4 at 10:50:.. to 9",
        "which kiln instance uses the least memory?": "Lowest of the 2 .*kiln-1",
        "how many requests did kiln handle?": "kiln: requests in the window: about 6,000",
        "p99 latency of kiln": r"kiln: latency \(p99\) ≥ 1 s",
        # a label's value
        "how many idle connections does postgres have?": r"postgres: connections by state \(idle\): 2",
        "how much memory does kiln-1 use?": "kiln: resident memory .kiln-1:80.: 1 MiB",
        "how many errors did kiln-2 log?": "No line .*instance=kiln-2",
        "how many warnings did kiln log?": "7 line",
        "how many 502s did nginx return for /pots?": "2 with status 502 .*of the 3 ",
        "which URLs are 404ing?": "1 with status 404 .*By route: GET /pots ×1",
        "has kiln logged any deadlocks?": "No line for service=kiln, text=deadlock",
        "what was the last thing kiln logged?": ".*the last at 10:59:00.*\n10:59:00",
        # another component
        "how many connections does mysql have?": "I know no service called mysql",
        "what is the CPU usage of postgres?": "(?!.*cores)",  # its exporter's
        "is kiln-2 up?": r"kiln \(kiln-2\) is up",
        # a word that nothing answers
        "p99 latency of kiln on /glaze": "This leaves out “/glaze”",
        "which kiln logs are not errors?": "This leaves out “not”",
        "how many encrypted connections does postgres have?": "This leaves out “encrypted”",
        "how many idle encrypted connections does postgres have?": r".*\n\(This does not take “encrypted”",
        "postgres 有多少加密连接？": "以下回答未考虑“加密”",
        "how many errors has kiln logged since the deploy?": "This leaves out “since”, “deploy”",
    }
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_an_answer_does_not_pass_for_another(tmp_path):
    """From 10:53 on, both instances of kiln log errors, and shop gets less to do."""
    metrics = small.requests("kiln") + small.gauge('node_memory_MemAvailable_bytes{instance="hv:9100"}', 2**31 + 2**29)
    metrics += small.gauge('node_memory_MemTotal_bytes{instance="hv:9100"}', 2**32)
    metrics += small.gauge('proxy_open{job="caddy",host="shop.example"}', 1)  # `host` is no label of the machine
    metrics += small.counter('http_requests_total{job="shop"}', 50, 5)
    for host, lag in (("pg01", 0), ("pg02", 54)):
        for metric, value in (("pg_up", 1), ("pg_replication_lag", lag)):
            metrics += small.gauge(f'{metric}{{job="postgres",instance="{host}:9187"}}', value)
    request = {"ts": small.ONSET, "status": 502, "request": {"method": "GET", "uri": "/pots"}}
    files = {
        "metrics/all.om": metrics,
        "logs/caddy/access.log": json.dumps(request | {"msg": "handled request"}),
        "logs/caddy/caddy.log": json.dumps(request | {"msg": "dial tcp: refused", "err_trace": "statusError"}),
    }
    files |= {f"logs/kiln/kiln-{n}.log": small.log("INFO firing", "ERROR cracked pot", every=60) for n in (1, 2)}
    asked = {
        "is it both kiln instances or just one?": "kiln logged 14 error.*kiln-. ×7, kiln-. ×7",
        "is shop ok?": "No fault shows in shop, but its activity has changed",
        "is kiln ok?": "Trouble in kiln",
        "how far behind is pg01?": r"postgres: replication lag \(pg01:9187\): 0",
        "p95 of kiln": "The metrics have no percentile",
        "how much memory is left on hv?": "hv: available memory: 2.5 GiB",
        "give me a breakdown of status codes on caddy": "1 request",
    }
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


def access_log(route, status, first, last, seconds=0.01):
    line = '10.0.0.1:4 [{:%d/%b/%Y:%H:%M:%S}.000] public kiln/app-{} 0/0/0/1/{:.0f} {} 9 - - ---- "{} HTTP/1.1"\n'
    times = enumerate(datetime.fromtimestamp(at, UTC) for at in range(first, last + 1, 5))
    return [(at, line.format(at, n % 2 + 1, seconds * 1000, status, route.format(n))) for n, at in times]


async def test_a_route_is_said_to_work_only_while_it_does(tmp_path):
    start, onset, end = small.START, small.ONSET, small.END
    requests = [
        *access_log("POST /orders", 201, start, onset - 5),
        *access_log("POST /orders", 503, onset, end, seconds=2),
        *access_log("GET /pots/{}?glaze=1", 200, start, end),
        *access_log("GET /search", 500, start + 60, start + 70),
        *access_log("GET /search", 200, start + 75, end),
        *access_log("GET /old", 200, start - 60, start - 60, seconds=9),
        *access_log("GET /reports", 200, start, onset),
        *access_log("GET /account", 200, start, onset),
        *access_log("GET /account", 403, onset + 5, end),
    ]
    files = {"logs/haproxy.log": "".join(line for _, line in sorted(requests))}
    asked = {
        "are orders still going through?": r"Failing: POST /orders\. .*85 failed.*last success was at 10:52:55",
        "hey, just got paged. can people still see pots?": r"Succeeding, with no 5xx: GET /pots/\{id\}",
        "is search working?": "Failed earlier, and succeeding again: GET /search",
        "are reports ok?": "No 5xx, but no request of late: GET /reports",
        "is the account page working?": "Answered with 4xx: GET /account",
        "which endpoints are failing?": r"Failing: POST /orders \(85 of 121 failed\)",
        "订单还能下吗？": "持续失败：POST /orders",
        "when did the 503s start": "85 with status 503 .*? The first at 10:53:00",
        "split of 503s between app-1 and app-2": "85 .*By back end: kiln/app-1 ×43, kiln/app-2 ×42",
        "when did the 500s start": "3 with status 500",
        "any 502s?": "None with status 502",
        "which endpoint is slowest?": "POST /orders: median about 2 s.*From the access log of haproxy, 10:50",
        "what was the slowest request?": "GET /old: .*slowest 9 s",
    }
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_what_has_stopped_gets_no_all_clear_from_its_last_lines(tmp_path):
    """At 10:53 the proxy and the mailer stop, and so does one of the two instances of kiln."""
    requests = access_log("POST /orders", 201, small.START - 600, small.ONSET)
    metrics = small.gauge('up{job="haproxy"}', 1, 0) + small.gauge('up{job="mailer"}', 1, 0)
    for port, is_up in ((3001, 1), (3002, 0)):
        metrics += small.gauge(f'up{{job="kiln",instance="127.0.0.1:{port}"}}', 1, is_up)
    files = {
        "metrics/all.om": metrics,
        "logs/haproxy.log": "".join(line for _, line in requests),
        "logs/mailer.log": small.log("INFO sent ticket 7").partition(small.iso(small.ONSET))[0],
        "logs/pg02/postgresql.log": small.log("LOG: ok", "ERROR: no such relation", every=60),
        "logs/pg01/postgresql.log": small.log("LOG: ok", every=60),
    }
    asked = {
        "are orders going through?": "haproxy is down.*no request of late: POST /orders",
        "is the site up?": "haproxy is down",
        "is everything up?": "(?:haproxy|mailer|kiln) is (?:partly )?down",
        "are tickets being sent?": "mailer is down.*none for 7 min",
        "did the mailer crash?": "(?!No line)",
        "is kiln up?": r"kiln is partly down: 127.0.0.1:3002",
        "any errors in the log of pg01?": "No line .*instance=pg01",
        "how many errors did pg02 log?": "7 line",
    }
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_the_proxy_is_believed_about_what_a_component_does_not_log(tmp_path):
    """From 10:53 on, requests for /kiln get a 504 and never reach it. It was restarted a minute later."""
    requests = [
        *access_log("GET /v1/kiln/{}", 200, small.START, small.ONSET - 5),
        *access_log("GET /v1/kiln/{}", 504, small.ONSET, small.END),
    ]
    restart = small.ONSET + 60
    started = "".join(
        f'process_start_time_seconds{{job="shop"}} {restart if at > restart else small.FIRST - 9000} {at}\n'
        for at in range(small.FIRST, small.END + 1, 15)
    )
    files = {
        "metrics/all.om": small.requests("kiln") + small.requests("shop") + started,
        "logs/haproxy.log": "".join(line for _, line in requests),
        "logs/kiln.log": small.log('10.0.0.1 - - "GET /pots HTTP/1.1" 200 9'),
        "logs/shop.log": small.log("INFO ok", "ERROR connect ECONNREFUSED kiln:8080"),
    }
    asked = {
        "how many 504s from kiln?": "85 with status 504",
        "how many 504s on /v1/kiln": "85 with status 504",
        "is the kiln endpoint ok?": r"(?:.* )?Failing: GET /v1/kiln/\{id\}",
        "were there 504s before the restart?": "Before the restart of shop at 10:54:00: 1[23] with status 504",
        "how many requests timed out?": "85 with status 504",
        "is it only shop?": "Trouble shows in: .*haproxy.*shop",
        "p95 of /v1/kiln": r"GET /v1/kiln/\{id\}: median",
        "can shop reach kiln?": "(?:.* )?Calls from shop to kiln are in trouble",
    }
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_a_zero_elsewhere_does_not_hide_the_figure_that_matters(tmp_path):
    metrics = small.gauge('postfix_showq_message_size_bytes_count{job="mail",queue="active"}', 0)
    metrics += small.gauge('redis_key_size{job="kv",key="celery"}', 1447)
    metrics += small.gauge('pg_stat_database_sessions_fatal{job="postgres"}', 0)
    for host, sessions in (("pg01", 20), ("pg02", 18)):
        labels = f'{{job="postgres",instance="{host}:9187"}}'
        metrics += small.gauge(f"pg_stat_activity_count{labels}", sessions)
        metrics += small.gauge(f"pg_settings_max_connections{labels}", 40)
    files = {"metrics/all.om": metrics, "logs/postgres.log": small.log("LOG: ok", "FATAL: no such role", every=60)}
    asked = {
        "what is the queue length": "kv: .*1,447",
        "how many FATALs in postgres": "postgres logged 7 lines",
        "how full are the connections of postgres?": "postgres: connections, as a share: 50%",
        "is the postgres disk full": "This leaves out “disk”|I found nothing",
    }
    questions = [(question, None, rf"\A(?:{pattern})") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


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
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    case = small.recording(tmp_path / "case", {"metrics/all.om": metrics, "logs/kiln.log": log})
    assert await wrongly_answered(case, questions, tmp_path) == {}


async def test_what_is_only_inferred_is_not_given_as_a_fact(tmp_path):
    """From 10:53 on, shop calls kiln on a wrong port. An exporter had said long before that a version "changed"."""
    metrics = small.requests("kiln", labels=',instance="kiln:8000"') + small.requests("shop", errors=(0, 5))
    files = {
        "metrics/all.om": metrics,
        "logs/shop.log": small.log("INFO ok", "ERROR connect ECONNREFUSED kiln:8080"),
        "logs/exporter.log": f"{small.iso(small.FIRST)} INFO Semantic version changed\n",
    }
    asked = {
        "what port does kiln listen on?": "kiln is a service; at kiln:8000;.*calls to kiln:8080 get no answer",
        "what changed?": r"I found no record.*\nSomething may have changed(?![\s\S]*Semantic)",
    }
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_a_sample_proves_no_absence(tmp_path, monkeypatch):
    monkeypatch.setattr(FileLogs, "max_lines", 200)
    requests = [line for _ in range(20) for line in access_log("GET /pots/{}", 200, small.START, small.END)]
    files = {"logs/haproxy.log": "".join(line for _, line in sorted(requests))}
    asked = {"any 429s?": "None with status 429 in a sample of the ~", "are pots loading?": "(?!.*last success).*×~"}
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


async def test_a_source_that_fails_is_named_before_any_all_clear(tmp_path):
    metrics = {"sources": {"main": {"type": "prometheus", "url": f"http://127.0.0.1:{free_port()}"}}}
    case = small.recording(tmp_path, {"logs/kiln.log": small.log("INFO firing")})
    [answer] = await answers(case, ["is anything down?"], metrics=metrics)
    assert "cannot be reached" in answer.text.partition("\n")[0]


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
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    assert await wrongly_answered(small.recording(tmp_path / "case", files), questions, tmp_path) == {}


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
    questions = [(question, None, rf"\A{pattern}") for question, pattern in asked.items()]
    case = small.recording(tmp_path / "case", {"metrics/all.om": metrics, "logs/kiln.log": log})
    assert await wrongly_answered(case, questions, tmp_path) == {}


async def test_a_log_that_cannot_be_read_is_not_called_empty(tmp_path):
    files = {"logs/kiln.log": small.log("ERROR cracked pot", every=60), "logs/shop.log": small.log("INFO ok", every=60)}
    policy = {"callers": {"local": {"services": {"deny": ["kiln"]}}}}
    config = Config.model_validate({"recording": small.recording(tmp_path, files), "policy": policy})
    async with open_mcp_client(config) as mcp_client:
        context = ChatContext(mcp_client, config, partial(build_request, config))
        *_, result = [event async for event in query("error logs of kiln", context)]
    assert "scope" in result.text and "No line" not in result.text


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
