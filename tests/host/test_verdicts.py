"""What a verdict may say. Each fault has a harmless twin."""

import hashlib
import json
import re

import pytest

from rootcall.report.saved import save
from support import small
from support.incidents import investigated
from support.processes import free_port, rootcall_here
from support.small import counter, gauge, log, requests

TRACEBACK = """ERROR Job failed
Traceback (most recent call last):
  File "/srv/export.py", line 9, in run
KeyError: 'region'"""


async def verdict(tmp_path, files, question="Is anything wrong?", **settings):
    report = (await investigated(small.recording(tmp_path, files, question), **settings)).report
    first = report.suspects[0] if report.verdict == "cause_found" else None
    return report, (report.verdict, first and first.entity, first and first.cause)


async def test_the_answer_is_about_the_service_that_was_asked_about(tmp_path):
    files = {"metrics/all.om": requests("search") + requests("billing", errors=(0, 5))}
    files |= {"cmdb/dependencies.csv": "caller,callee\nsearch,index\nbilling,ledger\n"}
    report, found = await verdict(tmp_path, files, "Is search ok?")
    assert found[0] != "cause_found"
    assert "billing" in report.summary
    assert report.unrelated
    report, found = await verdict(tmp_path, files, "Why is the biling-service failing?")
    assert found[0] == "inconclusive" or found[1] == "billing"
    report, found = await verdict(tmp_path, files, "Why is warehouse-api failing?")
    assert (found[0], "warehouse-api" in report.clarification) == ("inconclusive", True)


async def test_trouble_that_may_come_from_a_hidden_service_blames_nobody(tmp_path):
    files = {"metrics/all.om": requests("catalog", errors=(0, 5)) + requests("ledger", errors=(0, 5))}
    files |= {"cmdb/dependencies.csv": "caller,callee\ncatalog,ledger\n"}
    policy = {"callers": {"local": {"services": {"deny": ["ledger"]}}}}
    report, found = await verdict(tmp_path, files, policy=policy)
    assert found[0] == "inconclusive"
    assert "ledger" not in report.model_dump_json()
    assert (await verdict(tmp_path, files, "Is ledger ok?", policy=policy))[1][0] == "inconclusive"


@pytest.mark.parametrize(("errors", "expected"), [(4, "cause_found"), (0, "healthy")])
async def test_a_limit_that_is_reached_is_a_cause_only_with_a_victim(tmp_path, errors, expected):
    pair = gauge('render_slots_used{job="web"}', 10, 64) + gauge('render_slots_max{job="web"}', 64)
    report, found = await verdict(tmp_path, {"metrics/all.om": requests("web", errors=(0, errors)) + pair})
    assert found[0] == expected
    assert "render_slots" in " ".join(claim.text for claim in (report.chain if errors else report.risks))


@pytest.mark.parametrize(("shifted", "expected"), [(30, ("cause_found", "db")), (1, ("healthy", None))])
async def test_many_counters_of_unknown_meaning_that_shift_together(tmp_path, shifted, expected):
    metrics = [gauge(f'status_v{n}{{job="db"}}', 100, 400 if n < shifted else None, noise=0.1) for n in range(120)]
    assert (await verdict(tmp_path, {"metrics/all.om": "".join(metrics)}))[1][:2] == expected


@pytest.mark.parametrize(("routine", "expected"), [(False, ("cause_found", "export")), (True, ("healthy", None))])
async def test_one_error_that_the_baseline_never_had_is_evidence(tmp_path, routine, expected):
    times = [*(range(small.FIRST + 60, small.START, 500) if routine else ()), small.ONSET]
    lines = [*log("INFO tick", every=120).splitlines(), *(f"{small.iso(at)} {TRACEBACK}" for at in times)]
    files = {"logs/export.log": "\n".join(sorted(lines)) + "\n", "logs/web.log": log("INFO ok", every=60)}
    assert (await verdict(tmp_path, files))[1][:2] == expected


async def test_the_first_error_and_whom_the_others_name_tell_origin_from_echo(tmp_path):
    def with_error(at, text):
        return "\n".join(sorted([*log("INFO tick", every=120).splitlines(), f"{small.iso(at)} {text}"])) + "\n"

    files = {
        "logs/export.log": with_error(small.ONSET, TRACEBACK),
        "logs/web.log": with_error(small.ONSET + 1, "ERROR could not build the page: export answered 500"),
    }
    assert (await verdict(tmp_path, files))[1][:2] == ("cause_found", "export")


async def test_a_process_that_eats_memory_is_not_reported_as_cpu(tmp_path):
    own = '{namespace="shop",pod="web-5d8f7c9b6d-x2k4p",container="web"}'
    metrics = [
        requests("web", seconds=(0.05, 0.4), labels=',namespace="shop"'),
        gauge(f"container_memory_working_set_bytes{own}", 2e8, lambda s: min(2e8 + s * 2e7, 9.9e8), noise=0.005),
        gauge(f"container_spec_memory_limit_bytes{own}", 1e9),
        counter(f"container_cpu_usage_seconds_total{own}", 0.1, 0.95, 0.02),
        gauge(f"container_spec_cpu_quota{own}", 100_000) + gauge(f"container_spec_cpu_period{own}", 100_000),
    ]
    assert (await verdict(tmp_path, {"metrics/all.om": "".join(metrics)}))[1][2] in ("memory_exhaustion", "memory_leak")
    metrics[1] = gauge(f"container_memory_working_set_bytes{own}", 2e8, 2.6e8, noise=0.005)
    assert (await verdict(tmp_path, {"metrics/all.om": "".join(metrics)}))[1][2] == "cpu_saturation"


@pytest.mark.parametrize(
    ("errors", "expected"), [(3, ("cause_found", "cart", "bad_deploy")), (0, ("healthy", None, None))]
)
async def test_among_several_releases_only_the_defective_one_is_blamed(tmp_path, errors, expected):
    def released(job, errors):
        new = requests(job, errors=(errors, errors), labels=',version="2",instance="new:80"').splitlines(True)
        old = requests(job, labels=',version="1",instance="old:80"')
        return old + "".join(line for line in new if int(line.split()[-1]) >= small.ONSET)

    metrics = released("web", 0) + released("cart", errors) + released("search", 0)
    assert (await verdict(tmp_path, {"metrics/all.om": metrics}))[1] == expected


async def test_a_symptom_that_nothing_read_could_show_is_inconclusive(tmp_path):
    files = {"metrics/all.om": requests("web")}
    report, found = await verdict(tmp_path, files, "Orders are failing")
    assert (found[0], "logs" in report.summary) == ("inconclusive", True)
    report, found = await verdict(tmp_path, files)
    assert (found[0], "latency" in report.summary, "web" in report.summary) == ("healthy", True, True)


def replaced(before, after):
    """A log whose every line changes at the onset."""
    times = range(small.FIRST, small.END, 3)
    return "".join((after if at >= small.ONSET else before).replace("TIME", small.iso(at)) + "\n" for at in times)


async def test_a_plain_word_that_is_no_services_name_gets_no_sure_answer(tmp_path):
    files = {"metrics/all.om": requests("search") + requests("orders", errors=(0, 5))}
    files |= {"logs/orders.log": log("INFO ok", "ERROR No space left on device"), "logs/search.log": log("INFO ok")}
    assert (await verdict(tmp_path, files, "Is search ok?"))[1][0] == "healthy"
    for question in ("serach is slow", "Is billing ok?"):
        report, found = await verdict(tmp_path, files, question)
        assert (found[0], "search" in report.clarification) == ("inconclusive", True)
    report, _ = await verdict(tmp_path, files, "Why is billing failing?")
    assert (report.confidence < 0.75, report.summary.startswith("No service is called billing")) == (True, True)


async def test_a_service_that_vanishes_while_in_use_is_not_healthy(tmp_path):
    gone = "".join(line for line in requests("orders").splitlines(True) if int(line.split()[-1]) < small.ONSET)
    report, found = await verdict(tmp_path, {"metrics/all.om": requests("search") + gone})
    assert (found[0] != "healthy", report.suspects[0].entity) == (True, "orders")


@pytest.mark.parametrize(
    ("name", "line", "times"),
    [
        ("postgresql", 'TIME [99] ann@shop ERROR:  relation "ordrs" does not exist at character 15', 1),
        ("web", "TIME ERROR Failed to export traces to collector:4317, connection refused", 30),
        ("sshd", "TIME error: maximum authentication attempts exceeded for invalid user admin [preauth]", 30),
        ("web", "TIME WARN could not refresh the rates, retrying", 30),
    ],
)
async def test_errors_that_fail_no_user_are_no_cause(tmp_path, name, line, times):
    lines = [line.replace("TIME", small.iso(small.ONSET + 10 * n)) for n in range(times)]
    text = "\n".join(sorted([*log("INFO ok").splitlines(), *lines])) + "\n"
    files = {"metrics/all.om": requests("web"), f"logs/{name}.log": text}
    assert (await verdict(tmp_path, files))[1][0] != "cause_found"


@pytest.mark.parametrize(
    "text",
    [
        replaced('TIME "GET /cart HTTP/1.1" 200 5', 'TIME "GET /cart HTTP/1.1" 499 0'),
        replaced(*(f"I, [TIME #1]  INFO -- : Completed {end} in 12ms" for end in ("200 OK", "500 Server Error"))),
        replaced("TIME sent mail", "TIME could not send mail: 535 bad credentials"),
        replaced("TIME INFO job done", "TIME WARNING job failed, giving up"),
        replaced(*(f'{{"time":"TIME","level":"INFO","msg":"a","status":200,"duration":{n}000000}}' for n in (5, 9000))),
        replaced("TIME INFO ok", "").strip() + "\nSegmentation fault (core dumped)\n",
        replaced("TIME INFO ok", "").strip() + "\n/entry.sh: line 3:    7 Killed       python worker.py\n",
        replaced("TIME INFO ok", "").strip() + "\nCan't locate Text/CSV.pm in @INC (@INC contains: /etc/perl)\n",
        replaced(*(f'{{"ts":"TIME","msg":"handled request","status":200,"duration":{n}}}' for n in (0.005, 9.1))),
    ],
    ids=["4xx", "rails", "no level", "warning", "nanoseconds", "segfault", "killed", "perl", "caddy"],
)
async def test_failures_that_no_line_calls_an_error_are_seen(tmp_path, text):
    report, found = await verdict(tmp_path, {"logs/orders.log": text, "logs/web.log": log("INFO ok")})
    assert (found[0] != "healthy", report.suspects[0].entity) == (True, "orders")


@pytest.mark.parametrize(("served", "expected"), [(0, "cause_found"), (10, "healthy")])
async def test_refusals_are_an_outage_when_they_replace_the_successes(tmp_path, served, expected):
    metrics = counter('http_requests_total{job="web",code="200"}', 10, served)
    metrics += counter('http_requests_total{job="web",code="401"}', 0.1, 10)
    assert (await verdict(tmp_path, {"metrics/all.om": metrics}))[1][0] == expected


async def test_an_outage_older_than_the_data_still_has_a_lead(tmp_path):
    files = {"metrics/all.om": requests("orders", errors=(6, 6))}
    files |= {"logs/orders.log": log("ERROR connect to postgres:5432 failed: Connection refused")}
    assert (await verdict(tmp_path, files, "orders is failing"))[0].suspects[0].entity == "postgres"


async def test_a_log_that_runs_an_hour_past_the_others_is_named(tmp_path):
    def local(hours):
        times = range(small.FIRST - 3600, small.END, 10)
        return "".join(f"{small.iso(at + hours * 3600)[:-1]} INFO ok\n" for at in times)

    report, found = await verdict(tmp_path, {"logs/web.log": local(0), "logs/worker.log": local(1)})
    assert (found[0], "worker.log" in str(report.blind_spots)) == ("inconclusive", True)
    assert (await verdict(tmp_path, {"logs/web.log": local(1), "logs/worker.log": local(1)}))[1][0] == "healthy"


async def test_a_worker_that_cannot_start_is_explained_by_what_it_has_run_out_of(tmp_path):
    failures = "ERROR OSError: [Errno 24] Too many open files\n{} ERROR Exception in worker process"
    lines = log("INFO ok", failures.format(small.iso(small.END - 1)))
    files = {"logs/orders.log": lines, "metrics/all.om": requests("orders", errors=(0, 5))}
    assert (await verdict(tmp_path, files))[1] == ("cause_found", "orders", "descriptors_exhausted")


async def test_a_denied_job_is_denied_under_the_name_of_its_log(tmp_path):
    files = {"metrics/all.om": requests("web", errors=(0, 5)) + gauge('pg_up{job="db",instance="db:9187"}', 1)}
    files |= {"logs/postgresql.log": log("LOG:  checkpoint", "FATAL:  sorry, too many clients already")}
    assert "too many clients" in (await verdict(tmp_path, files))[0].model_dump_json()
    report, _ = await verdict(tmp_path, files, policy={"callers": {"local": {"services": {"deny": ["db"]}}}})
    assert "too many clients" not in report.model_dump_json()


async def test_a_metric_means_the_same_with_dots_in_its_name(tmp_path):
    def named(separator):
        own = '{namespace="shop",pod="web-5d8f7c9b6d-x2k4p",container="web"}'
        restarts = gauge(
            "kube pod container status restarts".replace(" ", separator) + f"_total{own}", 0, lambda s: s // 60
        )
        text = restarts + requests("web", errors=(0, 5), labels=',namespace="shop"')
        return {"metrics/all.om": re.sub(r"(?m)^([\w]+\.[\w.]+)\{", r'{"\1",', text)}

    assert (await verdict(tmp_path, named(".")))[1] == (await verdict(tmp_path, named("_")))[1]


@pytest.mark.parametrize("server", ["runbooks", "probes", "code"])
async def test_a_dead_server_is_a_blind_spot(shop, server):
    servers = {server: {"url": f"http://127.0.0.1:{free_port()}/mcp"}}
    report = (await investigated(shop, servers=servers)).report
    assert [(spot.source, spot.kind) for spot in report.blind_spots if spot.configured] == [(server, "down")]


@pytest.mark.parametrize(
    "edit",
    [
        lambda report: report.update(verdict="healthy"),
        lambda report: report.update(confidence=0.99),
        lambda report: report["suspects"].reverse(),
        lambda report: report["suspects"][0].update(cause="memory_leak"),
        lambda report: report["basis"].update(steps=1),
        lambda report: report.update(verdict="healthy", basis=None),
        lambda report: report.update(summary="The cause is in cart: a deploy broke it."),
        lambda report: report["suspects"][0].update(title="a deploy broke it"),
        lambda report: report["next_steps"].append("Drop the table."),
    ],
    ids=["verdict", "confidence", "order", "cause", "steps", "basis", "summary", "title", "pages"],
)
async def test_verify_derives_the_ranking_again(tmp_path, edit):
    files = {"metrics/all.om": requests("web", errors=(0, 5)) + requests("cart", seconds=(0.05, 0.2))}
    save(await investigated(small.recording(tmp_path / "case", files)), out := tmp_path / "out")

    def verified_after(change):
        before = (out / "report.json").read_bytes()
        change(report := json.loads(before))
        (out / "report.json").write_text(json.dumps(report))
        old, new = (hashlib.sha256(text).hexdigest() for text in (before, (out / "report.json").read_bytes()))
        (out / "SHA256SUMS").write_text((out / "SHA256SUMS").read_text().replace(old, new))
        return rootcall_here("verify", out)

    done = verified_after(edit)
    assert (done.returncode, "FAIL" in done.stdout) == (1, True)
