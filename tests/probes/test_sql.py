"""SQL probes, on a real PostgreSQL and on SQLite."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest

from rootcall.cli.catalog import build_toolsets
from rootcall.schema.config.root import Config
from rootcall.servers.kit.assembly import local_call
from support.mcp import serve
from support.postgres import postgres
from support.processes import free_port

real = pytest.mark.real
pytestmark = pytest.mark.xdist_group("postgres")

SHOP = """
CREATE TABLE orders (id bigint, state text, amount numeric(10, 2), paid_at timestamptz, email text, extra jsonb);
INSERT INTO orders VALUES
  (1, 'paid', 19.90, '2026-03-01 18:05+08', 'ann@example.com', '{"password": "hunter2-hunter2", "tries": 2}'),
  (2, 'paid', 5, '2026-03-01 08:00Z', NULL, NULL),
  (3, 'confirmed', 7.5, '2026-03-01 10:06Z', NULL, NULL);
CREATE SEQUENCE numbers;
CREATE FUNCTION tidy() RETURNS int LANGUAGE sql AS 'DELETE FROM orders; SELECT 1';
CREATE ROLE reader LOGIN;
"""


@pytest.fixture(scope="module")
def database():
    with postgres("shop") as server:
        server.sql(SHOP, "shop")
        yield server


def declared(url, sql, source=None, **probe):
    probes = {"check": {"description": "A check.", "sql": sql, **probe}}
    return {"sources": {"shop": {"type": "sql", "url": url, "probes": probes, **(source or {})}}}


async def run(settings, **arguments):
    async with serve("probes", probes=settings) as probes:
        return await probes.call("run_probe", name="check", **arguments)


@real
async def test_rows_are_plain_typed_and_redacted(database):
    sql = """SELECT *, paid_at::date AS day, interval '90 s' AS waited, true AS late, 9007199254740993 AS serial
             FROM orders WHERE state = :state AND paid_at BETWEEN :start AND :end;"""
    settings = declared(database.url("shop"), sql, parameters={"state": {"default": "paid"}})
    result = await run(settings, start="2026-03-01T10:00:00Z", end="2026-03-01T10:10:00Z")
    (row,) = result["data"]["rows"]
    wanted = {"id": 1, "amount": 19.9, "paid_at": "2026-03-01T10:05:00Z", "waited": 90, "serial": "9007199254740993"}
    assert {name: row[name] for name in wanted} == wanted
    assert list(result["data"]["columns"].values()) == [
        *("integer", "string", "number", "time", "string", "json", "date", "number", "boolean", "string")
    ]
    assert row["extra"]["tries"] == 2
    assert "ann@example.com" not in json.dumps(result)
    assert "hunter2" not in json.dumps(result)


@real
@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM orders",
        "DELETE FROM orders RETURNING id",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
        "SELECT tidy()",
        "SELECT nextval('numbers')",
        "SELECT * FROM orders FOR UPDATE",
        "SELECT * INTO copied FROM orders",
        "SELECT 1; COMMIT; DELETE FROM orders; COMMIT",
        "COMMIT; DELETE FROM orders; COMMIT",
        "SELECT set_config('transaction_read_only', 'off', true), tidy()",
    ],
)
async def test_the_database_refuses_every_write_even_from_a_superuser(database, sql):
    result = await run(declared(database.url("shop"), sql))
    assert result["status"] in ("denied", "error")
    state = "SELECT count(*), to_regclass('copied') IS NULL, (SELECT is_called FROM numbers) FROM orders"
    assert database.sql(state, "shop") == "3|t|f"


@real
async def test_a_value_is_never_sql(database):
    settings = declared(database.url("shop"), "SELECT id FROM orders WHERE state = :state", parameters={"state": {}})
    assert (await run(settings, parameters=json.dumps({"state": "x' OR '1'='1"})))["status"] == "empty"
    assert len((await run(settings, parameters='{"state": "paid"}'))["data"]["rows"]) == 2


@real
async def test_an_endless_result_is_cut_at_the_row_limit_and_says_so(database):
    endless = "SELECT generate_series(1, 9000000000000) AS n, 'a%' LIKE '%a%' AS matched"
    result = await run(declared(database.url("shop"), endless, max_rows=3))
    assert (result["status"], [row["n"] for row in result["data"]["rows"]]) == ("partial", [1, 2, 3])
    exactly = await run(declared(database.url("shop"), "SELECT id FROM orders", max_rows=3))
    assert (exactly["status"], exactly["warnings"]) == ("ok", [])


@real
async def test_a_slow_query_is_stopped_in_the_database(database):
    result = await run(declared(database.url("shop"), "SELECT pg_sleep(600)", {"timeout": "0.2s"}))
    assert result["error"]["kind"] == "slow"
    assert database.sql("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == "0"


@real
async def test_no_more_queries_run_at_once_than_allowed(database):
    sql = "SELECT count(*) AS running, pg_sleep(0.1) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
    async with serve("probes", probes=declared(database.url("shop"), sql, {"max_concurrency": 1})) as probes:
        results = await asyncio.gather(*(probes.data("run_probe", name="check") for _ in range(4)))
    assert [each["rows"][0]["running"] for each in results] == [0] * 4


@real
async def test_each_failure_has_its_kind(database):
    reader = database.url("shop").replace("postgres@", "reader@")
    closed = f"postgresql://app:s3cr3t-pass@127.0.0.1:{free_port()}/shop"
    for url, sql, kind in [
        (reader, "SELECT * FROM orders", "unauthorised"),
        (reader, "SELECT * FROM nowhere", "backend_error"),
        (reader, "SELECT 1 AS a, 2 AS a", "bad_reply"),
        (closed, "SELECT 1", "down"),
        ("oracle://app:s3cr3t-pass@127.0.0.1/shop", "SELECT 1", "not_configured"),
    ]:
        result = await run(declared(url, sql))
        assert result["error"]["kind"] == kind
        assert "s3cr3t" not in json.dumps(result)


async def test_sqlite_is_read_only_and_bounded_too(tmp_path):
    file = tmp_path / "my shop.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("CREATE TABLE orders (id); INSERT INTO orders VALUES (1), (2)")
    url = f"sqlite:///{file}"
    for write in ("DELETE FROM orders", f"ATTACH '{tmp_path}/other.db' AS other", f"VACUUM INTO '{tmp_path}/copy.db'"):
        assert (await run(declared(url, write)))["status"] == "denied"
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    assert (await run(declared(url, endless, {"timeout": "0.1s"})))["error"]["kind"] == "slow"
    assert (await run(declared(url, "SELECT count(*) AS count FROM orders")))["data"]["rows"] == [{"count": 2}]
    assert (await run(declared(f"sqlite:///{tmp_path}/absent.db", "SELECT 1")))["error"]["kind"] == "down"
    assert list(tmp_path.iterdir()) == [file]


async def test_doctor_runs_each_probe_that_needs_no_value(tmp_path):
    sqlite3.connect(tmp_path / "shop.db").close()
    queries = {
        "timed": "SELECT :start AS a, :end AS b",
        "broken": "SELECT nothing",
        "asking": "SELECT :service",
    }
    probes = {name: {"description": "A check.", "sql": sql} for name, sql in queries.items()}
    sources = {
        "shop": {"type": "sql", "url": f"sqlite:///{tmp_path}/shop.db", "probes": probes},
        "lost": {"type": "sql", "url": f"sqlite:///{tmp_path}/absent.db", "probes": {}},
    }
    config = Config.model_validate({"probes": {"sources": sources}})
    (toolset,) = build_toolsets(["probes"], config)
    results = {(check.source, check.what): check.result for check in await toolset.doctor(local_call(config))}
    assert results == {
        ("shop", "timed"): "ok",
        ("shop", "broken"): "failed",
        ("shop", "asking"): "warning",
        ("lost", "url"): "failed",
    }
