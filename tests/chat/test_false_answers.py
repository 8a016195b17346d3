"""An answer must not claim more than was seen, or pass for the answer to another question."""

import json
from datetime import UTC, datetime
from functools import partial

from rootcall.cli.investigation import build_request, open_mcp_client
from rootcall.schema.config.root import Config
from rootcall.servers.logs.backends.files import FileLogs
from rootcall.service.chat.answering import query
from rootcall.service.chat.context import ChatContext
from support import small
from support.processes import free_port
from support.questions import answers, wrongly_begun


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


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
    assert await wrongly_begun(tmp_path, files, asked) == {}


async def test_a_sample_proves_no_absence(tmp_path, monkeypatch):
    monkeypatch.setattr(FileLogs, "max_lines", 200)
    requests = [line for _ in range(20) for line in access_log("GET /pots/{}", 200, small.START, small.END)]
    files = {"logs/haproxy.log": "".join(line for _, line in sorted(requests))}
    asked = {"any 429s?": "None with status 429 in a sample of the ~", "are pots loading?": "(?!.*last success).*×~"}
    assert await wrongly_begun(tmp_path, files, asked) == {}


async def test_a_source_that_fails_is_named_before_any_all_clear(tmp_path):
    metrics = {"sources": {"main": {"type": "prometheus", "url": f"http://127.0.0.1:{free_port()}"}}}
    case = small.recording(tmp_path, {"logs/kiln.log": small.log("INFO firing")})
    [answer] = await answers(case, ["is anything down?"], metrics=metrics)
    assert "cannot be reached" in answer.text.partition("\n")[0]


async def test_a_log_that_cannot_be_read_is_not_called_empty(tmp_path):
    files = {"logs/kiln.log": small.log("ERROR cracked pot", every=60), "logs/shop.log": small.log("INFO ok", every=60)}
    policy = {"callers": {"local": {"services": {"deny": ["kiln"]}}}}
    config = Config.model_validate({"recording": small.recording(tmp_path, files), "policy": policy})
    async with open_mcp_client(config) as mcp_client:
        context = ChatContext(mcp_client, config, partial(build_request, config))
        *_, result = [event async for event in query("error logs of kiln", context)]
    assert "scope" in result.text and "No line" not in result.text
