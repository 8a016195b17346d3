import gzip
import json
import os
import shutil

from support.incidents import simulated
from support.processes import rootcall, rootcall_here


def test_the_demo_is_labelled_and_its_saved_report_verifies(tmp_path):
    demo = rootcall("demo", "--out", tmp_path)
    assert demo.returncode == 0, demo.stderr
    assert "simulated" in demo.stdout.lower()
    assert "payment-callback" in demo.stdout
    assert rootcall_here("verify", tmp_path).returncode == 0


def test_a_cut_off_file_is_named_and_the_other_signals_still_answer(tmp_path):
    folder = simulated(tmp_path)
    (folder / "traces/more.jsonl.gz").write_bytes(gzip.compress((folder / "traces/shop.jsonl").read_bytes())[:5000])
    with (folder / "logs/shop.jsonl").open("a") as logs:
        logs.write('{"@timestamp": "2026-03-01T10:0')
    run = rootcall_here("investigate", "--from", folder, "--json")
    report = json.loads(run.stdout)
    assert run.returncode == 2
    assert "more.jsonl.gz" in run.stderr
    assert report["suspects"][0]["entity"] == "payment-callback"
    assert any("Skipped 1 " in note and "logs/shop.jsonl" in note for note in report["notes"])


def test_bad_input_gets_a_message_and_no_traceback(tmp_path):
    (tmp_path / "bad.yaml").write_text("timezone: UTC\npolcy: {}\n")
    for arguments, expected in [
        ([], "rootcall init"),
        (["--from", "nowhere"], "nowhere: no such folder"),
        (["--config", "bad.yaml"], "bad.yaml, line 2: unknown key polcy.\nDid you mean policy?"),
    ]:
        run = rootcall_here("investigate", *arguments, cwd=tmp_path)
        assert (run.returncode, run.stdout) == (2, "")
        assert expected in run.stderr
        assert "Traceback" not in run.stderr


def test_text_is_escaped_where_the_locale_is_ascii_and_an_unpacked_archive_is_removed(tmp_path):
    archive = shutil.make_archive(tmp_path / "case", "tar", simulated(tmp_path / "case"))
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "TMPDIR": str(scratch)}
    done = rootcall("investigate", "出了什么问题？", "--from", archive, env=environment)
    assert (done.returncode, "payment-callback" in done.stdout, "\\u" in done.stdout) == (0, True, True)
    assert list(scratch.iterdir()) == []
