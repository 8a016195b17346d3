"""`rootcall eval` as a process, on the demo's simulated incident."""

import json

import pytest

from rootcall.cli.evaluation import attempt as attempting
from rootcall.cli.evaluation.run import Conditions
from rootcall.schema.config.root import Config
from support.incidents import simulated
from support.processes import rootcall, rootcall_here
from support.reports import outcome

pytestmark = pytest.mark.xdist_group("eval")


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("eval") / "mine"
    simulated(folder / "deploy")
    (folder / "broken").mkdir()
    (folder / "broken/case.json").write_text("{")
    labels = {
        "deploy": {"entity": "payment-callback", "cause": "release", "clue": "release|deploy"},
        "broken": {"entity": None},
    }
    (folder / "labels.json").write_text(json.dumps(labels))
    return folder


def test_a_run_is_scored_stored_and_compared(suite, tmp_path):
    first = rootcall("eval", suite, "--json", "--out", tmp_path / "before.json")
    assert first.returncode == 0, first.stderr
    stored = json.loads(first.stdout)
    assert stored == json.loads((tmp_path / "before.json").read_text())
    total, (deploy, broken) = stored["total"], stored["suites"][0]["cases"]
    assert (stored["format"], total["top1"], total["cause"], total["crashed"]) == (1, 1, 1, 1)
    assert total["failed_checks"] == {}
    assert total["explained"] == 1
    assert all(deploy["answer"][field] > 0 for field in ("tool_calls", "confidence", "suspect_score"))
    assert "case.json, line 1" in broken["answer"]["error"]

    blind = [f"--without={signal}" for signal in ("metrics", "logs", "traces", "alerts", "cmdb")]
    second = rootcall_here("eval", suite, *blind, "--against", tmp_path / "before.json")
    assert second.returncode == 1, second.stderr
    assert "Worse: mine/deploy: was right, is undecided" in second.stdout
    assert (suite / "deploy/metrics").is_dir()


def test_widening_reaches_the_investigation(suite, monkeypatch):
    windows = []

    async def investigate(config, request):
        windows.append(request.window)
        return outcome()

    monkeypatch.setattr(attempting, "run_investigation", investigate)
    for minutes in (0, 10):
        attempting.attempt(suite / "deploy", Config(), Conditions(widen_minutes=minutes))
    plain, wide = windows
    assert (plain.start - wide.start).total_seconds() == (wide.end - plain.end).total_seconds() == 600
