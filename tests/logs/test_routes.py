"""Requests counted by route."""

import json

import pytest

from support import small
from support.mcp import serve

REDACTION = {"patterns": {"patient": r"/patients/\d+/(\w+)"}, "fields": ["user_path"]}


def access(path, status=200):
    return f'10.0.0.1 - - [01/Mar/2026:10:55:00 +0000] "GET {path} HTTP/1.1" {status} 5 "-" "curl"\n'


async def counts(tmp_path, text):
    recording = small.recording(tmp_path, {"logs/nginx/access.log": text})
    async with serve("logs", recording=recording, policy={"redaction": REDACTION}) as client:
        return (await client.data("count_logs", by_route=True))["counts"]


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        (access("/s3/AKIAIOSFODNN7EXAMPLE/wJalrXUtnFEMI/KxMDENG/bPxRfiCYEXAMPLEKEY"), "wJalrX"),
        (access("/login;password=hunter2/correcthorse"), "correcthorse"),
        (access("/patients/42/alicewonder"), "alice"),
        (access(f"/{'a' * 180}/alice.wonderland@example.com"), "alice"),
        (json.dumps({"ts": small.ONSET, "msg": "done", "status": 200, "method": "GET", "user_path": "/bob"}), "bob"),
    ],
    ids=["key", "password", "pattern", "cut", "field"],
)
async def test_a_route_shows_no_part_of_what_redaction_hides(tmp_path, line, secret):
    [row] = await counts(tmp_path, line)
    assert row["status"] == 200 and secret not in json.dumps(row)


async def test_a_failing_route_keeps_its_name_among_many(tmp_path):
    pages = (f"/{first}{second}" for first in "abcdefgh" for second in "abcdefgh")
    rows = await counts(tmp_path, "".join(access(page) * 3 for page in pages) + access("/v2/orders/71?a=1", 502))
    assert [row["route"] for row in rows if row["status"] == 502] == ["GET /v2/orders/{id}"]
    assert sum(row["count"] for row in rows) == 193
