import asyncio
import json
from datetime import UTC, datetime

import pytest
import yaml

from rootcall.cli.commands import record
from rootcall.cli.investigation import run_investigation
from rootcall.schema.config.root import Config
from rootcall.schema.errors import DownError, RootcallError
from rootcall.servers.kit.recording import Recording
from rootcall.servers.kit.toolset import Toolset
from support.incidents import simulated
from support.mcp import serve
from support.processes import rootcall_here
from support.scripted import scripted

SECRETS = ["hunter2hunter2", "ada@example.com", "13812345678", "token-of-the-cmdb", "opensesame99"]


async def test_what_it_writes_is_read_back_and_holds_no_secret(tmp_path):
    replies = {
        "/ci": [
            {"name": "pay", "uses": ["db"], "owner": SECRETS[1], "dsn": f"postgres://app:{SECRETS[0]}@db/pay"},
            {"name": "db", "type": "mysql", "password": SECRETS[4]},
        ],
        "/changes": [{"at": datetime.now(UTC).timestamp() - 3600, "on": "pay", "note": f"Set {SECRETS[3]} on pay"}],
    }
    fields = {
        "name": "name",
        "kind": "type",
        "depends_on": "uses",
        "owner": "owner",
        "dsn": "dsn",
        "password": "password",
    }
    with scripted(lambda request: replies[request.path]) as server:
        source = {
            "type": "http",
            "url": server.url,
            "token": SECRETS[3],
            "resources": {"path": "/ci", "fields": fields},
            "changes": {"path": "/changes", "fields": {"at": "at", "service": "on", "summary": "note"}},
        }
        settings = {"cmdb": {"sources": {"api": source}}, "policy": {"redaction": {"key": "k" * 32}}}
        (tmp_path / "rootcall.yaml").write_text(yaml.safe_dump(settings))
        question = f"Why can {SECRETS[2]} not pay?"
        done = rootcall_here("record", "case", "--start", "now-10m", "--question", question, cwd=tmp_path)
        async with serve("cmdb", **settings) as live:
            expected = [await live.data(tool) for tool in ("get_dependencies", "list_changes")]
    assert done.returncode == 0, done.stderr
    folder = tmp_path / "case"
    written = "".join(path.read_text() for path in folder.rglob("*.json")) + done.stdout + done.stderr
    assert [secret for secret in SECRETS if secret in written] == []
    assert json.loads((folder / "case.json").read_text())["format"] == 1
    assert Recording(folder).case.window.length.total_seconds() == 600
    async with serve("cmdb", recording=folder) as recorded:
        assert [await recorded.data(tool) for tool in ("get_dependencies", "list_changes")] == expected
    assert (len(expected[0]["edges"]), len(expected[1]["changes"])) == (1, 1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["case", "rootcall.yaml"]


def test_every_signal_survives_and_the_verdict_with_it(tmp_path):
    original = simulated(tmp_path / "original")
    case = Recording(original).case
    (tmp_path / "rootcall.yaml").write_text("recording: original")
    options = {"start": case.window.start.isoformat(), "question": case.question}
    record.run(tmp_path / "copy", config=tmp_path / "rootcall.yaml", **options)
    assert {"metrics", "logs", "traces", "cmdb"} <= {path.name for path in (tmp_path / "copy").iterdir()}
    before, after = (
        asyncio.run(run_investigation(Config(recording=tmp_path / name))).report for name in ("original", "copy")
    )
    assert before.verdict == after.verdict == "cause_found"
    assert (after.suspects[0].entity, after.suspects[0].cause) == (before.suspects[0].entity, before.suspects[0].cause)


@pytest.fixture
def servers(monkeypatch, tmp_path):
    """Stands in servers that each write a file, and then return or raise what they are given."""
    monkeypatch.chdir(tmp_path)

    def hook(name, ending):
        async def write(call, window, folder, redact):
            (folder / name).mkdir()
            (folder / name / "data.jsonl").write_text("{}")
            await asyncio.sleep(0)
            assert not (tmp_path / "case").exists()
            if isinstance(ending, BaseException):
                raise ending
            return ending

        return Toolset(name, "", [], record=write)

    def install(**endings):
        toolsets = [hook(name, ending) for name, ending in endings.items()]
        monkeypatch.setattr("rootcall.cli.setup.recorder.build_toolsets", lambda *_: toolsets)

    return install


def test_a_server_that_fails_halfway_adds_nothing_and_is_named(servers, tmp_path):
    servers(metrics=["Kept 1 series in 10."], logs=DownError(f"No answer for {SECRETS[1]}.", "Start it."))
    with pytest.raises(SystemExit, match="1"):
        record.run(tmp_path / "case")
    assert sorted(path.name for path in (tmp_path / "case").iterdir()) == ["case.json", "metrics"]
    sampled, failed = Recording(tmp_path / "case").case.notes
    assert sampled == "metrics: Kept 1 series in 10."
    assert failed.startswith("logs was not recorded. No answer for [redacted:email:")


@pytest.mark.parametrize(
    ("ending", "raised"),
    [(OSError(28, "No space left on device"), RootcallError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_recording_that_cannot_finish_leaves_no_folder(servers, tmp_path, ending, raised):
    servers(logs=ending)
    with pytest.raises(raised):
        record.run(tmp_path / "case")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Nothing was recorded"),
        ({"start": "now+1h", "end": "now+2h"}, "in the future"),
        ({"start": "now-30d"}, "longer than the limit"),
        ({"start": "soonish"}, "not a time"),
    ],
)
def test_bad_requests_write_nothing(monkeypatch, tmp_path, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(RootcallError, match=message):
        record.run(**options)
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_holds_anything_is_left_alone(servers, tmp_path):
    servers(logs=[])
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.md").write_text("mine")
    with pytest.raises(RootcallError, match="already exists"):
        record.run(tmp_path / "mine")
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["notes.md"]
