"""The examples of CONTRIBUTING.md, as they stand there."""

import json
import os
import re
import shutil
import sys
from collections import defaultdict

import pytest
import yaml

from rootcall.report.audit import check_outcome
from support import small
from support.incidents import investigated
from support.processes import ROOT, rootcall
from support.repositories import write_files
from support.scripted import scripted

EXAMPLES = dict(re.findall(r"(?s)```\w+\n# (\S+)\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text()))
FAILING = small.requests("web", errors=(0, 4))


async def test_a_new_cause_is_one_file(tmp_path):
    log = small.log("INFO ok", "ERROR cannot render: license has expired")
    case = small.recording(tmp_path / "case", {"metrics/all.om": FAILING, "logs/web.log": log})
    pack = write_files(tmp_path / "licences", {"pack.yaml": EXAMPLES["packs/licences/pack.yaml"]})
    report = (await investigated(case, packs=[pack])).report
    assert (report.verdict, report.suspects[0].cause) == ("cause_found", "licence_expired")
    assert "renewed licence" in report.next_steps[0]


def test_a_new_back_end_is_one_file_and_one_line(tmp_path):
    package = shutil.copytree(ROOT / ".typing/rootcall", tmp_path / "rootcall")
    write_files(package, {"servers/metrics/backends/dump.py": EXAMPLES["servers/metrics/backends/dump.py"]})
    section = package / "schema/config/metrics.py"
    section.write_text(section.read_text().replace('Literal["prometheus",', 'Literal["prometheus", "dump",'))
    points = defaultdict(list)
    for series, value, at in map(str.split, FAILING.splitlines()):
        points[series].append([float(at), float(value)])
    stored = [
        {"labels": dict(re.findall(r'(\w+)="(.*?)"', series), __name__=series.partition("{")[0]), "points": held}
        for series, held in points.items()
    ]
    with scripted(lambda _: stored) as store:
        write_files(tmp_path, {"rootcall.yaml": f"metrics: {{sources: {{own: {{type: dump, url: '{store.url}'}}}}}}"})
        window = ("--start", small.iso(small.START), "--end", small.iso(small.END))
        run = rootcall("investigate", "--json", *window, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert json.loads(run.stdout)["suspects"][0]["entity"] == "web"


def ceph(folder, source):
    write_files(folder, {"ceph_server.py": source})
    declared = yaml.safe_load(EXAMPLES["rootcall.yaml"])["servers"]["ceph"]
    return {"ceph": declared | {"command": [sys.executable, "ceph_server.py"], "folder": folder}}


async def test_an_outside_servers_finding_wins_by_config_alone(tmp_path):
    case = small.recording(tmp_path / "case", {"metrics/all.om": FAILING})
    outcome = await investigated(case, servers=ceph(tmp_path, EXAMPLES["ceph_server.py"]))
    report = outcome.report
    assert (report.verdict, report.suspects[0].entity, report.suspects[0].cause) == ("cause_found", "ceph", "pool_full")
    assert "its pool is full" in report.summary and "set-quota" in report.next_steps[0]
    assert check_outcome(outcome) == []


@pytest.mark.parametrize("damage", [('"kind": "fault"', '"kind": "odd"'), ("from fastmcp", "exit(); from fastmcp")])
async def test_an_outside_scan_that_cannot_be_read_is_a_blind_spot(tmp_path, damage):
    case = small.recording(tmp_path / "case", {"metrics/all.om": small.requests("web")})
    report = (await investigated(case, servers=ceph(tmp_path, EXAMPLES["ceph_server.py"].replace(*damage)))).report
    assert report.verdict == "inconclusive"
    assert "ceph" in [spot.source for spot in report.blind_spots if spot.configured]
