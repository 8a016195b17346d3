import re
import runpy
import shlex
import subprocess
import sys

import pytest
import yaml

from rootcall.cli.main import COMMANDS
from rootcall.schema.config.root import Config
from support.processes import ROOT, rootcall_here

MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL]


def read(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", read(page))


def prose(page):
    return re.sub(r"(?s)```.*?```", "", read(page))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_generated_pages_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    generated = runpy.run_path(ROOT / "docs/generate.py")["pages"]()
    assert set(generated) == set((ROOT / "docs/reference").iterdir())
    for path, text in generated.items():
        assert read(path) == text, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_commands_exist(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            assert anchors(linked).count(anchor) == 1, f"{target}#{anchor}"
    assert set(re.findall(r"(?m)(?:^|`|/|\$ )rootcall ([a-z]+)", read(page))) <= set(COMMANDS)


def test_the_readme_lists_every_page():
    assert [page for page in MANUAL if f"({page.relative_to(ROOT)})" not in read(ROOT / "README.md")] == []


def test_the_examples_of_config_are_valid():
    examples = [
        yaml.safe_load(re.sub(r"\$\{\w*URL\}", "https://example.com", block).replace("${", "${a_long_secret_"))
        for page in MANUAL
        for block in blocks(page, "yaml")
    ]
    configs = [example for example in examples if example.keys() & Config.model_fields.keys()]
    assert len(configs) > 15
    for config in configs:
        Config.model_validate(config)


def typed(command, folder):
    piped, program, arguments = re.fullmatch(r'(?:echo "(.*)" \| )?(rootcall|python) (.+)', command).groups()
    if program == "rootcall":
        return rootcall_here(*shlex.split(arguments), cwd=folder, stdin=piped or "")
    return subprocess.run([sys.executable, *shlex.split(arguments)], cwd=folder, capture_output=True, text=True)


def test_the_tutorial_and_the_readme_show_what_the_commands_print(tmp_path, monkeypatch):
    """Installing is left to .ci/package.sh. In what a page shows, … stands for any lines."""
    (tmp_path / "lab").symlink_to(ROOT / "lab")
    monkeypatch.setenv("COLUMNS", "80")
    steps = re.findall(r"(?m)^\$ (.+)\n((?:[^$].*\n)*)", "".join(blocks(ROOT / "docs/tutorial.md", "console")))
    printed = {}
    for command, shown in steps:
        done = typed(command, tmp_path)
        assert done.returncode == 0, done.stderr
        printed[command] = " ".join(done.stdout.split())
        for part in shown.split("…"):
            assert " ".join(part.split()) in printed[command]
    assert (tmp_path / "rootcall.yaml").exists()
    demo = re.search(r"rootcall investigate .+", read(ROOT / "Makefile"))[0]
    report = blocks(ROOT / "README.md", "text")[0].rpartition(" tool calls in ")[0]
    assert " ".join(report.split()) in printed[f"{demo} --out build/report"]
