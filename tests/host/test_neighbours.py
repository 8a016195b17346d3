"""When a release is blamed for trouble that shows elsewhere, or that shows nowhere yet."""

import pytest

from support import small
from support.incidents import investigated
from support.repositories import write_files
from support.small import ONSET, counter, gauge, log, requests

MIB = 2**20
JUST_BEFORE = ONSET - 20


async def answer(folder, metrics, changes, logs=None, calls="web,stock\nweb,mail\nweb,db\nweb,pay.example"):
    """The first suspect, its cause, and whether that is confident."""
    rows = "".join(f"{small.iso(at)},{service},{kind},v2\n" for service, kind, at in changes)
    files = {"metrics/all.om": metrics, "cmdb/changes.csv": f"time,service,kind,summary\n{rows}"}
    files |= {"cmdb/dependencies.csv": f"caller,callee\n{calls}\n"} | ({"logs/web.log": logs} if logs else {})
    report = (await investigated(small.recording(folder, files, "Is anything wrong?"))).report
    return report.culprit and (report.culprit.entity, report.culprit.cause, report.confidence >= 0.75)


@pytest.mark.parametrize(
    "error", ["KeyError: 'available'", "TypeError: Cannot read properties of undefined (reading 'sku')"]
)
@pytest.mark.parametrize(
    ("changes", "blamed"),
    [
        ([("stock", "deploy", JUST_BEFORE)], "stock"),
        ([("stock", "deploy", ONSET + 60)], "web"),
        ([("stock", "deploy", ONSET - 600)], "web"),
        ([("stock", "deploy", JUST_BEFORE), ("mail", "deploy", JUST_BEFORE)], "web"),
        ([("stock", "deploy", JUST_BEFORE), ("web", "flag", ONSET - 300)], "web"),
    ],
)
async def test_data_of_a_new_shape_comes_from_the_one_neighbour_just_released(tmp_path, error, changes, blamed):
    metrics = requests("web", errors=(0, 3)) + requests("stock") + requests("mail")
    found = await answer(tmp_path, metrics, changes, log("INFO ok", f"ERROR {error}"))
    assert found == ("stock", "bad_deploy", False) if blamed == "stock" else found[0] == "web"


@pytest.mark.parametrize(("earlier", "blamed"), [("1.4.1", "stock"), (None, "stock"), ("1.4.2", "web")])
async def test_a_restart_of_the_same_version_is_no_release(tmp_path, earlier, blamed):
    starts = {small.FIRST + 600: earlier, JUST_BEFORE: "1.4.2"}
    lines = [f"{small.iso(at)} INFO starting stock version {version}\n" for at, version in starts.items() if version]
    write_files(tmp_path, {"logs/stock.log": "".join(sorted([*log("INFO ok").splitlines(keepends=True), *lines]))})
    metrics = requests("web", errors=(0, 3)) + requests("stock")
    assert (await answer(tmp_path, metrics, [], log("INFO ok", "ERROR KeyError: 'available'")))[0] == blamed


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([("web", "deploy", JUST_BEFORE)], ("web", "bad_deploy")),
        ([("mail", "deploy", JUST_BEFORE)], ("db", "missing_index")),
        ([("web", "deploy", JUST_BEFORE), ("db", "migration", JUST_BEFORE)], ("db", "missing_index")),
    ],
)
async def test_table_scans_come_from_the_released_caller_that_waits_for_them(tmp_path, changes, expected):
    own = '{job="db",instance="pg1:9187"}'
    metrics = requests("web", seconds=(0.05, 1)) + requests("mail") + gauge(f"pg_up{own}", 1)
    metrics += counter(f"pg_stat_database_tup_returned{own}", 10, 5e6)
    metrics += counter(f"pg_stat_database_tup_fetched{own}", 100)
    assert (await answer(tmp_path, metrics, changes, calls="web,db\nmail,db"))[:2] == expected


@pytest.mark.parametrize(("seconds", "blamed"), [(0.05, "web"), (2, "pay.example")])
async def test_timeouts_that_cost_a_released_caller_no_time_are_its_own(tmp_path, seconds, blamed):
    metrics = requests("web", errors=(0, 3), seconds=(0.05, seconds))
    lines = log("INFO ok", "ERROR POST https://pay.example/charge timed out")
    found = await answer(tmp_path, metrics, [("web", "deploy", JUST_BEFORE)], lines)
    assert (found[0], found[2]) == (blamed, False)


@pytest.mark.parametrize(
    ("metric", "usual", "after", "expected"),
    [
        ("process_open_fds", 20, lambda since: 20 + since, ("web", "leak", False)),
        ("process_open_fds", 20, lambda since: 20 + min(since, 60), None),
        ("process_resident_memory_bytes", 200 * MIB, lambda since: (50 + since / 3) * MIB, None),
    ],
    ids=["a leak", "a pool that fills", "a new process that grows to its usual size"],
)
async def test_a_quiet_window_is_healthy_only_if_its_releases_do_not_leak(tmp_path, metric, usual, after, expected):
    metrics = requests("web") + gauge(f'{metric}{{job="web"}}', usual, after)
    assert await answer(tmp_path, metrics, [("web", "deploy", ONSET)]) == expected


@pytest.mark.parametrize(("busier", "expected"), [(2, None), (1.2, ("web", "leak", False))])
async def test_threads_that_grow_with_the_traffic_are_no_leak(tmp_path, busier, expected):
    def growing(usual, factor):
        return usual, lambda since: usual * (1 + (factor - 1) * since / (small.END - ONSET))

    metrics = counter('http_requests_total{job="web",code="200"}', *growing(10, busier))
    metrics += counter('http_requests_total{job="web",code="500"}', 0)
    metrics += gauge('go_goroutines{job="web"}', *growing(200, 2))
    assert await answer(tmp_path, metrics, [("web", "deploy", ONSET)]) == expected
