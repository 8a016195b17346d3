"""The lab's recordings, and ways to change one that should change no answer."""

import gzip
import json
import os
import random
import re
import shutil
import tarfile
from datetime import datetime, timedelta
from functools import cache

import lab.stack
import lab.suite
from rootcall.packs.loading import load_packs
from rootcall.schema.config.root import Config
from support.processes import ROOT

WEEK = timedelta(days=7)
DATES = ("%Y-%m-%d", "%Y/%m/%d", "%d/%b/%Y", "%d %b %Y", "%d-%b-%Y", "%b %d", "%y%m%d")
SAMPLE = re.compile(r"(?m)^(\w+)\{(.*)\} (\S+ \S+)$")


def recorded_faults():
    """Each fault's label, by its stack and case."""
    faults = {}
    for path in sorted((ROOT / "lab/recordings").glob("*.tar.xz")):
        stack = lab.stack.load_stack(path.name.partition(".")[0])
        with tarfile.open(path) as archive:
            tallies = json.load(archive.extractfile(archive.next()))
        labels = {stack.case_name(scenario): scenario.label for scenario in stack.scenarios}
        faults |= {(stack.name, case): label for case, label in labels.items() if label and case in tallies}
    return faults


def unpacked_case(folder, stack, case):
    lab.suite.unpack(lab.stack.load_stack(stack), folder / f"{stack}-{case}", only=case)
    return folder / f"{stack}-{case}" / case


def window_of(case):
    described = json.loads((case / "case.json").read_text())
    return [datetime.fromisoformat(described[end]) for end in ("start", "end")]


def rewritten(case, target, change, rename=str, later=timedelta()):
    for path in (path for path in case.rglob("*") if path.is_file()):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        name = str(path.relative_to(case)).removesuffix(".gz")
        copy = target / rename(name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(change(name, content.decode(errors="surrogateescape")).encode(errors="surrogateescape"))
        os.utime(copy, (path.stat().st_mtime + later.total_seconds(),) * 2)
    return target


def renamer(labels):
    """For the services' own names. A technology's name is also in its metrics and its messages."""
    packs = load_packs(Config())
    names = {label.entity for label in labels if label.entity.isalpha() and not packs.named_in(label.entity)}
    # `re` skips ahead only to a pattern's first letters, so the look behind comes after them.
    pattern = re.compile(f"({'|'.join(f'{name}(?<![A-Za-z]{name})' for name in sorted(names))})(?![A-Za-z])")
    return lambda text: pattern.sub(lambda found: f"qu{found[1][::-1]}o", text)


def renamed(case, target, rename):
    return rewritten(case, target, lambda _, text: rename(text), rename)


def a_week_earlier(case, target):
    start, _ = window_of(case)
    lead = str(int(start.timestamp()))[:2]  # patterns that open with plain text are found much faster

    @cache
    def epoch(digits):
        is_now = abs(int(digits) - start.timestamp()) < 3600
        return str(int(digits) - int(WEEK.total_seconds())) if is_now else digits

    def change(_, text):
        for layout in DATES:
            if (date := f"{start:{layout}}") in text:
                text = re.sub(rf"{date}(?<![\d.]{date})(?!\d)", f"{start - WEEK:{layout}}", text)
        return re.sub(rf"{lead}(?<![\d.]{lead})\d{{8}}", lambda found: epoch(found[0]), text)

    return rewritten(case, target, change, later=-WEEK)


def scraped_twice(case, target):
    """As by a pair of Prometheus servers behind one query layer."""
    twice = r'\1{\2,prometheus_replica="a"} \3\n\1{\2,prometheus_replica="b"} \3'
    return rewritten(case, target, lambda name, text: SAMPLE.sub(twice, text) if name.startswith("metrics") else text)


def with_a_noisy_service(case, target):
    """It fails often and at random all along, and nobody calls it."""
    shutil.copytree(case, target)
    start, end = window_of(case)
    chance, samples, lines, totals = random.Random(0), [], [], {"200": 0, "500": 0}
    for at in range(int(start.timestamp()) - 75, int(end.timestamp()), 5):
        for code, most in (("200", 30), ("500", 8)):
            totals[code] += chance.randint(1, most)
            samples.append(
                f'crawler_requests_total{{job="crawler",instance="10.9.9.9:80",code="{code}"}} {totals[code]} {at}'
            )
        samples.append(f'up{{job="crawler",instance="10.9.9.9:80"}} 1 {at}')
        moment = datetime.fromtimestamp(at, start.tzinfo).isoformat()
        lines += [f"{moment} ERROR could not parse page {chance.random()}"] * chance.randint(1, 8)
    (target / "metrics/crawler.om").write_text("\n".join(sorted(samples, key=lambda line: line.split()[0])) + "\n")
    (target / "logs/crawler.log").write_text("\n".join(lines) + "\n")
    return target


def damaged(case, target, part, how):
    """`cut` keeps what was written before the fault, and `garbled` keeps nothing readable."""
    start, _ = window_of(case)

    def change(name, text):
        if not name.startswith(part):
            return text
        if how == "garbled":
            return random.Random(0).randbytes(2000).decode("latin-1")
        if part != "metrics":
            return text[: len(text) // 3]
        return SAMPLE.sub(lambda found: found[0] if float(found[3].split()[1]) < start.timestamp() else "", text)

    return rewritten(case, target, change)
