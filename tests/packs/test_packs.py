import json
import re

import pytest

from rootcall.host.causes import own_causes
from rootcall.packs.loading import BUILT_IN, load_packs, read_pack
from rootcall.schema.config.root import Config
from rootcall.schema.errors import FileError
from support import small
from support.incidents import investigated
from support.processes import ROOT, rootcall_here
from support.repositories import write_files

DOCUMENTED = re.search(r"(?s)```yaml\n(# packs/beanstalkd/pack.yaml.*?)```", (ROOT / "docs/packs.md").read_text())[1]
PACKS = load_packs(Config()).packs


@pytest.mark.parametrize("name", PACKS)
def test_a_built_in_pack_passes_the_checks_of_a_users(name):
    assert read_pack(BUILT_IN / name, {}, PACKS["general"])[1] == PACKS[name]


@pytest.mark.parametrize(
    ("evidence", "cause", "advice"),
    [
        ({"metrics/more.om": small.gauge('beanstalkd_jobs_buried{job="jobs"}', 2, 900)}, "jobs_buried", "peek-buried"),
        ({"logs/web.log": small.log("INFO ok", "ERROR put to jobs:11300 failed: DRAINING")}, "draining", "drain mode"),
    ],
)
async def test_a_users_pack_alone_adds_a_technology(tmp_path, evidence, cause, advice):
    metrics = small.requests("web", errors=(0, 4)) + small.counter('beanstalkd_uptime{job="jobs"}', 1)
    case = small.recording(tmp_path / "case", {"metrics/all.om": metrics, **evidence})
    pack = write_files(tmp_path / "beanstalkd", {"pack.yaml": DOCUMENTED})
    report = (await investigated(case, packs=[pack])).report
    assert (report.verdict, report.suspects[0].entity, report.suspects[0].cause) == ("cause_found", "jobs", cause)
    assert advice in report.next_steps[0]
    assert cause not in [suspect.cause for suspect in (await investigated(case)).report.suspects]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("above: 100", "abvoe: 100", "abvoe"),
        ("cause: jobs_buried", "cause: job_buried", "Did you mean jobs_buried?"),
        ("sum by ($target) (", "sum by ($target) ((", "checks.buried.expr"),
        ("sum by ($target) (", "sum (", "names none of them"),
        ("sum by ($target) (", "stddev by ($target) (", "cannot be used in a pack"),
        ("{value}", "{value", "checks.buried.says"),
        ("{value}", "{valu}", "no label valu"),
        ("match: DRAINING", "match: '(?=DRAINING)'", "look-around"),
    ],
)
def test_an_invalid_pack_is_refused_with_its_file_key_and_fix(tmp_path, old, new, said):
    write_files(tmp_path, {"pack.yaml": DOCUMENTED.replace(old, new)})
    with pytest.raises(FileError) as refused:
        load_packs(Config(packs=[tmp_path]))
    assert "pack.yaml" in refused.value.message
    assert said in f"{refused.value.message} {refused.value.hint}"


def test_the_command_lists_what_was_run_for_real_and_not_what_a_user_changed(tmp_path):
    def listed(*options):
        return {pack["name"]: pack for pack in json.loads(rootcall_here("packs", "--json", *options).stdout)["packs"]}

    def checks(packs):
        return {check["name"]: check["run_for_real"] for check in packs["redis"]["checks"]}

    override = "checks: {maxmemory: {above: 0.9}, busy: null}"
    write_files(tmp_path, {"redis/pack.yaml": override, "rootcall.yaml": "packs: [redis]"})
    shipped, changed = listed(), listed("--config", tmp_path / "rootcall.yaml")
    assert sum(pack["run_for_real"] for name, pack in shipped.items() if name != "general") >= 12
    assert (checks(shipped)["maxmemory"], checks(changed)["maxmemory"]) == (True, False)
    assert checks(shipped).keys() - checks(changed).keys() == {"busy"}


def test_the_arbiter_names_no_technology():
    """Not a pack, a metric or part of one, or a cause that only one technology has."""
    products = [pack for name, pack in PACKS.items() if name != "general"]
    expressions = [check.expr for pack in PACKS.values() for check in pack.checks.values()]
    expressions += [rule.metric for pack in PACKS.values() for rule in pack.metrics]
    metrics = {word for text in expressions for word in re.findall(r"[a-z]+(?:_[a-z0-9]+)+", text)}
    causes = {key for pack in products for key in pack.causes} - {*PACKS["general"].causes, *own_causes()}
    # Without those that are ordinary words too.
    names = {*PACKS, *(name for pack in products for name in pack.names)} - {"general", "go", "probes", "named"}
    prefixes = tuple(prefix for pack in products if pack.kind != "node" for prefix in pack.prefixes)
    for path in (ROOT / "host/arbiter").glob("*.py"):
        text = path.read_text()
        assert sorted({*re.findall(r"[a-z0-9_]+", text.lower())} & (names | metrics)) == [], path.name
        for literal in re.findall(r'"([a-z_]+)"', text):
            is_suffix = literal.startswith("_") and any(metric.endswith(literal) for metric in metrics)
            assert not (literal in causes or literal.startswith(prefixes) or is_suffix), (path.name, literal)
