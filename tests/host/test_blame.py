"""Who is blamed when sources name one thing differently, or an error could be about either end of a call."""

from datetime import UTC, datetime

import pytest

from support import small
from support.incidents import investigated
from support.small import gauge, log, requests

DEFECT = "ERROR AttributeError: 'Cart' object has no attribute 'total'"
READ_ONLY = "ERROR psycopg2.errors.ReadOnlySqlTransaction: cannot execute INSERT in a read-only transaction"
DATABASE = gauge('pg_up{job="db",instance="pg1:9187"}', 1) + gauge('up{job="db",instance="pg1:9187"}', 1)


async def report_on(tmp_path, files):
    return (await investigated(small.recording(tmp_path, files, "Requests fail"))).report


async def blamed(tmp_path, files):
    report = await report_on(tmp_path, files)
    return (report.suspects[0].entity, report.suspects[0].cause) if report.verdict == "cause_found" else None


def served_on(*hosts, job="web"):
    return "".join(requests(job, errors=(0, 3), labels=f',instance="{host}:8000"') for host in hosts)


def with_line(text, at, line):
    return "".join(sorted([*text.splitlines(keepends=True), f"{small.iso(at)} {line}\n"]))


def traefik(usual, after):
    """Each is an upstream and a status."""
    return "".join(
        f'10.0.0.1 - - [{datetime.fromtimestamp(at, UTC):%d/%b/%Y:%H:%M:%S +0000}] "GET / HTTP/1.1" {status} 9 "-" "-"'
        f' {at} "site@file" "http://{upstream}" 4ms\n'
        for at in range(small.FIRST, small.END, 5)
        for upstream, status in [after if at >= small.ONSET else usual]
    )


@pytest.mark.parametrize(("neighbour", "name"), [({}, "web"), ({"logs/app1/cron.log": log("INFO tick")}, "shop")])
async def test_a_job_and_a_log_that_have_their_hosts_to_themselves_are_one(tmp_path, neighbour, name):
    files = {f"logs/{host}/shop.log": log("INFO ok", DEFECT) for host in ("app1", "app2")}
    files |= {"metrics/all.om": served_on("app1", "app2") + DATABASE, **neighbour}
    assert await blamed(tmp_path, files) == (name, "application_error")


async def test_a_probe_of_the_sites_own_address_is_no_third_party(tmp_path):
    probe = gauge('probe_success{job="uptime",instance="https://www.shop.example/"}', 1, 0)
    files = {"metrics/all.om": served_on("app1") + probe, "logs/web.log": log("INFO ok", DEFECT)}
    assert await blamed(tmp_path, files) == ("web", "application_error")


@pytest.mark.parametrize(
    ("after", "expected"),
    [(("app1:8000", 504), ("web", "slow_service")), (("app1:8080", 502), ("traefik", "wrong_address"))],
)
async def test_a_proxys_status_is_about_its_upstream(tmp_path, after, expected):
    files = {
        "logs/traefik/access.log": traefik(("app1:8000", 200), after),
        "metrics/all.om": gauge('up{job="web",instance="app1:8000"}', 1),
    }
    assert await blamed(tmp_path, files) == expected


@pytest.mark.parametrize("restarted", [False, True])
async def test_a_wrong_address_is_sure_only_after_a_change_of_the_caller(tmp_path, restarted):
    lines = log("INFO ok", "ERROR connect to stock:9001 failed: connection refused")
    files = {
        "logs/web.log": with_line(lines, small.ONSET - 3, "INFO Starting web 1.2") if restarted else lines,
        "metrics/all.om": served_on("app1") + gauge('up{job="stock",instance="stock:9000"}', 1),
    }
    report = await report_on(tmp_path, files)
    assert (report.suspects[0].cause, report.confidence >= 0.75) == ("wrong_address", restarted)


@pytest.mark.parametrize(("other", "expected"), [("", ("web", "wrong_address")), (READ_ONLY, ("db", "read_only"))])
async def test_writes_that_only_a_restarted_instance_has_refused_go_to_a_replica(tmp_path, other, expected):
    files = {
        "logs/app1/web.log": with_line(log("INFO ok", READ_ONLY), small.ONSET - 3, "INFO Starting web 1.2"),
        "logs/app2/web.log": log("INFO ok", other),
        "metrics/all.om": served_on("app1", "app2") + DATABASE,
    }
    assert await blamed(tmp_path, files) == expected


async def test_a_caller_that_is_out_of_descriptors_is_no_witness(tmp_path):
    errors = log("INFO ok", "ERROR OSError: Too many open files") + log(
        "INFO ok", "ERROR could not resolve host: stock"
    )
    report = await report_on(tmp_path, {"logs/web.log": "".join(sorted(errors.splitlines(keepends=True)))})
    assert (report.suspects[0].cause, report.confidence >= 0.75) == ("descriptors_exhausted", True)


async def test_a_full_volume_that_is_named_after_a_component_is_its_cause(tmp_path):
    files = {
        "metrics/all.om": served_on("app1") + DATABASE + full("/var/lib/postgresql"),
        "logs/postgresql.log": log("LOG checkpoint complete", "FATAL could not write init file"),
    }
    assert await blamed(tmp_path, files) == ("db", "disk_saturation")


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        ("OSError('Tunnel connection failed: 403 Forbidden')", "egress"),
        ("NewConnectionError('Failed to establish a new connection: Connection refused')", "egress"),
        ("OSError('Tunnel connection failed: 503 Service Unavailable')", "api.bank.example"),
    ],
)
async def test_an_error_of_the_proxy_is_not_about_the_address_behind_it(tmp_path, error, expected):
    line = f"ERROR Pool(host='api.bank.example', port=443): ProxyError('Unable to connect to proxy', {error})"
    squid = gauge('squid_up{job="egress",instance="out1:9301"}', 1, 0 if "refused" in error else 1)
    files = {"metrics/all.om": served_on("app1") + squid, "logs/web.log": log("INFO ok", line)}
    assert (await blamed(tmp_path, files))[0] == expected


async def test_an_exporters_own_errors_make_no_suspect(tmp_path):
    files = {
        "metrics/all.om": requests("web") + DATABASE,
        "logs/postgres-exporter.log": log("INFO ok", 'ERROR pq: column "checkpoints_timed" cannot be scanned'),
    }
    assert (await report_on(tmp_path, files)).suspects == []


@pytest.mark.parametrize("released", [False, True])
async def test_errors_that_begin_with_a_neighbours_release_may_be_its_doing(tmp_path, released):
    change = f"time,service,kind,summary\n{small.iso(small.ONSET - 20)},{'stock' if released else 'mail'},deploy,v2\n"
    files = {"metrics/all.om": served_on("app1") + requests("stock"), "logs/web.log": log("INFO ok", DEFECT)}
    files |= {"cmdb/dependencies.csv": "caller,callee\nweb,stock\n", "cmdb/changes.csv": change}
    report = await report_on(tmp_path, files)
    assert (report.suspects[0].entity, report.confidence >= 0.75) == ("web", not released)
    assert ("but stock did just then" in report.suspects[0].model_dump_json()) == released


@pytest.mark.parametrize("timed", [False, True])
async def test_a_slow_service_may_be_waiting_for_a_store_that_nobody_times(tmp_path, timed):
    metrics = requests("web", seconds=(0.05, 2)) + DATABASE + (requests("db") if timed else "")
    files = {"metrics/all.om": metrics, "cmdb/dependencies.csv": "caller,callee\nweb,db\n"}
    report = (await investigated(small.recording(tmp_path, files, "web is slow"))).report
    assert (report.suspects[0].entity, report.confidence >= 0.75) == ("web", timed)


def compose(**lines):
    """Containers that log under Compose's names, scraped by one job."""
    names = ("web", "stock", "mail")
    labels = (f',compose_service="{name}",instance="172.18.0.{number}:8000"' for number, name in enumerate(names, 2))
    logs = {f"logs/my-shop-{name}-1.log": log("INFO ok", lines.get(name, "")) for name in (*names, *lines)}
    return logs | {"metrics/all.om": "".join(requests("my-shop", labels=own) for own in labels)}


async def test_a_compose_container_is_its_service(tmp_path):
    files = compose(web="ERROR GET http://stock:8000/ returned 500", stock=DEFECT)
    report = await report_on(tmp_path, files)
    assert [suspect.entity for suspect in report.suspects if suspect.score > 0.5] == ["stock"]


@pytest.mark.parametrize(("target", "expected"), [("broker:1883", "broker"), ("http://broker:1883/ready", "web")])
async def test_an_inner_port_that_stops_answering_is_down(tmp_path, target, expected):
    probe = gauge(f'probe_success{{job="uptime",instance="{target}"}}', 1, 0)
    files = {"metrics/all.om": served_on("app1") + probe, "logs/web.log": log("INFO ok", "ERROR Connection refused")}
    assert (await blamed(tmp_path, files))[0] == expected


@pytest.mark.parametrize("writer", ["postgres", "postgres-exporter", "db-exporter"])
async def test_a_server_that_refuses_its_exporters_password_is_not_down(tmp_path, writer):
    refused = 'ERROR caller=postgres_exporter.go:7 password authentication failed for user "metrics"'
    metrics = requests("web") + gauge('pg_up{job="db",instance="db-exporter:9187"}', 1, 0)
    files = {"metrics/all.om": metrics, f"logs/{writer}.log": log("INFO ok", refused)}
    report = (await investigated(small.recording(tmp_path, files, "Is anything wrong?"))).report
    assert (report.verdict, any("pg_up" in risk.text for risk in report.risks)) == ("healthy", True)


async def test_a_service_that_refuses_a_password_and_fails_is_not_its_own_caller(tmp_path):
    files = {"logs/postfix-exporter.log": log("INFO ok", "ERROR invalid api key")}
    files["metrics/all.om"] = requests("postfix", errors=(0, 3))
    assert (await blamed(tmp_path, files))[0] == "postfix"


@pytest.mark.parametrize(
    ("seconds", "expected"), [(0.05, ("web", "bad_config_change")), (3, ("stock", "slow_service"))]
)
async def test_timeouts_after_a_reload_are_the_callers_if_the_callee_is_no_slower(tmp_path, seconds, expected):
    lines = log("INFO ok", "ERROR GET http://stock:8000/ timed out")
    files = {
        "logs/web.log": with_line(lines, small.ONSET - 3, "INFO configuration reloaded"),
        "metrics/all.om": served_on("app1") + requests("stock", seconds=(0.05, seconds)),
    }
    assert await blamed(tmp_path, files) == expected


async def test_a_service_that_gets_no_requests_is_not_seen_to_be_well(tmp_path):
    starved = small.counter('http_requests_total{job="stock",code="200"}', 10, 0.5)
    starved += small.counter('http_requests_total{job="stock",code="500"}', 0)
    files = {"metrics/all.om": served_on("app1") + starved, "logs/web.log": log("INFO ok", DEFECT)}
    report = (await investigated(small.recording(tmp_path, files, "Why does stock fail?"))).report
    assert (report.verdict, report.suspects[0].entity) == ("cause_found", "web")


def between(line, start, end=small.END, every=5):
    return "".join(f"{small.iso(at)} {line}\n" for at in range(start, end, every))


def mixed(*logs):
    return "".join(sorted("".join(logs).splitlines(keepends=True)))


def full(mount):
    volume = f'{{job="node",instance="big1:9100",mountpoint="{mount}",fstype="ext4",device="/dev/vdb"}}'
    return gauge(f"node_filesystem_avail_bytes{volume}", 5e9, 0) + gauge(f"node_filesystem_size_bytes{volume}", 1e10)


WEB, THROWS = served_on("app1"), log("INFO ok", DEFECT)
TIMEOUTS = log("INFO ok", "ERROR GET http://stock:8000/ timed out")
REFUSED = 'FATAL password authentication failed for user "report"'
DOWN = gauge('pg_up{job="db",instance="pg1:9187"}', 1, 0)
# Each resembles a case above. With who must be blamed, its metrics, and its logs.
LOOKALIKES = {
    "wrong passwords, and then a crash": (
        "db",
        WEB + DOWN,
        {
            "postgres": between("LOG checkpoint", small.FIRST, small.ONSET)
            + between(REFUSED, small.START, small.ONSET, 20)
        },
    ),
    "one server refuses a password while another is down": (
        "db",
        WEB + DOWN + DATABASE.replace("pg1", "pg2"),
        {"pg2/postgres": log("LOG checkpoint", REFUSED)},
    ),
    "a team's own exporter": (
        "usage-exporter",
        requests("web"),
        {"usage-exporter": log("INFO ok", 'ERROR caller=store.go:88 msg="no space left on device"')},
    ),
    "an unchanged caller times out too": (
        "stock",
        WEB + served_on("app2", job="mail") + requests("stock"),
        {"web": with_line(TIMEOUTS, small.ONSET - 3, "INFO Starting web 1.2"), "mail": TIMEOUTS},
    ),
    "the caller restarts after the timeouts begin": (
        "stock",
        WEB + requests("stock"),
        {"web": with_line(TIMEOUTS, small.ONSET + 60, "INFO Starting web 1.2")},
    ),
    "services that only share a first word": (
        "billing-api",
        requests("api"),
        {"billing-api": THROWS, "billing-worker": log("INFO ok"), "billing-cron": log("INFO ok")},
    ),
    "a job and another program's log on one host": (
        "backup",
        requests("api", labels=',instance="app1:8000"') + DATABASE,
        {"app1/backup": THROWS},
    ),
    "a full volume of backups": ("db", WEB + DOWN + full("/backup/db"), {}),
}


@pytest.mark.parametrize("name", LOOKALIKES)
async def test_a_lookalike_moves_no_blame(tmp_path, name):
    entity, metrics, logs = LOOKALIKES[name]
    files = {"metrics/all.om": metrics} | {f"logs/{writer}.log": mixed(text) for writer, text in logs.items()}
    found = await blamed(tmp_path, files)
    assert found[0] == entity
    assert found[1] != "disk_saturation" or logs


async def test_a_caller_that_runs_out_later_stays_a_witness(tmp_path):
    lines = mixed(TIMEOUTS, between("ERROR Too many open files", small.ONSET + 200))
    report = await report_on(tmp_path, {"metrics/all.om": WEB, "logs/web.log": lines})
    assert report.confidence < 0.75
    assert "stock" in [suspect.entity for suspect in report.suspects if suspect.score > 0.5]


@pytest.mark.parametrize(
    ("kind", "verdict"),
    [("restart", "healthy"), ("Rolling restart", "healthy"), ("重启", "healthy"), ("audit", "cause_found")],
)
async def test_the_failures_of_a_restart_that_the_cmdb_records_are_no_fault(tmp_path, kind, verdict):
    gap = between("ERROR connect to stock:8000 failed: connection refused", small.ONSET, small.ONSET + 12, every=1)
    files = {"metrics/all.om": requests("web") + requests("stock"), "logs/web.log": mixed(log("INFO ok"), gap * 3)}
    files["cmdb/changes.csv"] = f"time,service,kind,summary\n{small.iso(small.ONSET)},stock,{kind},planned\n"
    assert (await investigated(small.recording(tmp_path, files, "Is anything wrong?"))).report.verdict == verdict


def one_job(targets, failing):
    """Each target is an address and its routes."""
    text = ""
    for address, routes in targets.items():
        text += gauge(f'up{{job="shop",instance="{address}"}}', 1)
        for route in routes.split() or [""]:
            series = f'http_requests_total{{job="shop",instance="{address}",route="{route}",code="%d"}}'
            text += small.counter(series % 200, 10) + small.counter(series % 500, 0, 5 * (address == failing))
    return text


NO_ROUTES = {"stock:80": "", "orders:80": "", "mail:80": ""}


@pytest.mark.parametrize(
    ("targets", "more", "expected"),
    [
        ({"stock-1:80": "/health /levels", "stock-2:80": "/health /levels", "orders:80": "/health /pay"}, "", "stock"),
        (NO_ROUTES, "", "stock"),
        ({"stock:81": "", "orders:82": ""}, "", "stock"),
        ({"tiger:80": "/health /pay/1", "lion:80": "/health /pay/2", "puma:80": "/health"}, "", "shop"),
        (NO_ROUTES, gauge('up{job="node",instance="mail:9100"}', 1), "shop"),
        ({"blue:80": "", "green:80": ""}, "", "shop"),
        ({"shop-eu:80": "", "shop-us:80": "", "shop-asia:80": ""}, "", "shop"),
        ({"10.0.0.1:81": "/levels", "10.0.0.2:82": "/pay"}, "", "shop"),
    ],
)
async def test_a_job_is_several_services_only_if_its_targets_are_no_replicas(tmp_path, targets, more, expected):
    files = {"metrics/all.om": one_job(targets, failing=next(iter(targets))) + more}
    assert (await blamed(tmp_path, files))[0] == expected


async def test_a_job_can_be_declared_to_be_several_services(tmp_path):
    files = {"metrics/all.om": one_job({"stock:80": "", "orders:80": ""}, failing="stock:80")}
    outcome = await investigated(small.recording(tmp_path, files), metrics={"labels": {"shared_jobs": ["shop"]}})
    assert outcome.report.suspects[0].entity == "stock"


async def test_replicas_that_were_taken_for_services_still_answer_for_their_job(tmp_path):
    replicas = one_job({"frankfurt:80": "", "london:80": "", "paris:80": ""}, failing="paris:80")
    line = '10.0.0.1 - - [{:%d/%b/%Y:%H:%M:%S} +0000] "GET / HTTP/1.1" 200 5\n'.format
    served = "".join(line(datetime.fromtimestamp(at, UTC)) for at in range(small.FIRST, small.END, 5))
    case = small.recording(tmp_path, {"metrics/all.om": replicas, "logs/shop.log": served}, "Is shop ok?")
    report = (await investigated(case)).report
    assert (report.verdict, report.suspects[0].entity) == ("cause_found", "paris")
    aliases = dict.fromkeys(("frankfurt", "london", "paris"), "shop")
    assert (await investigated(case, investigation={"aliases": aliases})).report.culprit.entity == "shop"
