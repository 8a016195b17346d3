import json
from datetime import UTC, datetime

import pytest
from rich.text import Text

from rootcall.cli.evaluation.attempt import failed_checks
from rootcall.cli.evaluation.display import display
from rootcall.cli.evaluation.run import Answer, CaseResult, Conditions, Run, SuiteResult, read_run
from rootcall.cli.evaluation.scoring import compare, grade, score
from rootcall.cli.evaluation.suite import Label, read_suites
from rootcall.messages import say
from rootcall.schema.config.root import Config
from rootcall.schema.errors import FileError, InputError
from support.reports import outcome


def case(truth="db", verdict="cause_found", suspects=("db",), confidence=0.8, labelled=None, label=None, **answered):
    label = Label(entity=truth, cause=labelled, **label or {})
    answer = Answer(verdict=verdict, suspects=suspects, confidence=confidence, **answered)
    return CaseResult(case="", label=label, grade=grade(answer, label), answer=answer)


def run(**cases):
    named = [each.but(case=name) for name, each in cases.items()]
    suite = SuiteResult(name="suite", score=score(named), cases=named)
    return Run(created_at=datetime.now(UTC), versions=None, conditions=Conditions(), suites=[suite], total=suite.score)


GRADED = [
    (case(), "right"),
    (case(None, "healthy", [], 0.9), "right"),
    (case(None, "inconclusive", ["web"], 0.2), "right"),
    (case("db", "inconclusive", ["db"], 0.3), "undecided"),
    (case("db", "cause_found", ["web", "db"], 0.6), "wrong"),
    (case("db", "healthy", [], 0.6), "wrong"),
    (case(None, "cause_found", ["db"], 0.75), "confidently_wrong"),
    (case(None, "crashed", [], 0), "crashed"),
]


def test_each_case_gets_its_grade():
    assert [each.grade for each, _ in GRADED] == [expected for _, expected in GRADED]


def test_a_label_may_be_typed_loosely():
    assert score([case(" DB ", labelled="Bad_Deploy ", cause="bad_deploy")]).cause_exact == 1


def test_an_alias_names_the_same_component():
    got = score([case(suspects=named, label={"aliases": ["PG-1"]}) for named in (["pg-1"], ["web", "pg-1"], ["pg-2"])])
    assert (got.top1, got.top3, got.wrong) == (1, 2, 2)


def test_the_headline_explains_a_case_or_spoils_it():
    label = {"clue": "lock", "never": "memory"}
    cases = {
        "explained": case(label=label, headline=["db is slow", "A LOCK is held"]),
        "vague": case(label=label, headline=["db is slow"]),
        "false": case(label=label, headline=["a lock, and no memory"]),
        "elsewhere": case(label=label, suspects=["web"], headline=["web holds a lock"]),
        "quiet": case(None, "healthy", [], label={"never": "memory"}, headline=["memory leaks"]),
    }
    scored = run(**cases)
    assert (scored.total.top1, scored.total.top3, scored.total.wrong) == (2, 4, 2)
    assert (scored.total.explained, scored.total.with_clue_label, scored.total.confidently_wrong) == (1, 4, 3)
    printed = [part.plain for part in display(scored) if isinstance(part, Text)]
    assert [line for line in printed if line.startswith("suite/")] == [
        "suite/vague: db, got the right place but not the mechanism. Headline: db is slow",
        "suite/false: db, got cause_found at 0.80: db, with a false statement. Headline: a lock, and no memory",
        "suite/elsewhere: db, got cause_found at 0.80: web. Headline: web holds a lock",
        "suite/quiet: no fault, got healthy at 0.80: no suspect, with a false statement. Headline: memory leaks",
    ]


def test_scores_add_up():
    got = score([each for each, _ in GRADED])
    assert (got.cases, got.top1, got.top3, got.said_healthy, got.crashed) == (8, 3, 5, 2, 1)
    assert (got.faults, got.wrong, got.false_alarms, got.healthy_in_a_fault, got.found_in_doubt) == (4, 2, 1, 1, 0)
    assert score([case(confidence=0.49), case(confidence=0.5)]).found_in_doubt == 1
    assert (got.confidently_right, got.confidently_wrong) == (2, 1)
    assert [(band.low, band.cases, band.right) for band in got.calibration] == [(0.5, 2, 0), (0.75, 2, 1), (0.9, 1, 1)]
    assert got.brier == pytest.approx((0.2**2 + 0.1**2 + 2 * 0.6**2 + 0.75**2) / 5)


def test_one_name_for_every_cause_tells_none_apart():
    labels = ["cpu", "cpu", "network"]
    vague, exact = ([case(labelled=each, cause=cause or each) for each in labels] for cause in ("fault", None))
    assert (score(vague).cause, score(vague).cause_exact) == (2, 0)
    assert (score(exact).cause, score(exact).cause_exact) == (3, 3)
    assert score(vague[:2], vague[2:]).cause == 3  # each suite has its own words


def test_a_gain_does_not_make_up_for_a_loss():
    wrong = case(suspects=["web"], confidence=0.5)
    found = compare(run(a=case(), b=wrong, gone=case()), run(a=wrong, b=case(), new=wrong))
    assert found.regressions == ["suite/a: was right, is wrong"]
    assert (found.matrix["right"]["wrong"], found.matrix["wrong"]["right"], found.matrix["right"]["right"]) == (1, 1, 0)
    assert (found.only_before, found.only_after) == (["suite/gone"], ["suite/new"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (case(suspects=["web"], confidence=0.5), case(suspects=["web"], confidence=0.9)),
        (case(), case(failed_checks={"budget_kept": "61 calls"})),
        (case(labelled="leak", cause="leak"), case(labelled="leak", cause="surge")),
        (case(labelled="disk", cause="full"), case(labelled="disk", cause="busy")),
        (case(label={"clue": "lock"}, headline=["a lock"]), case(label={"clue": "lock"}, headline=["slow"])),
    ],
    ids=["surer of a wrong answer", "process check", "exact cause", "causes no longer told apart", "mechanism"],
)
def test_quieter_regressions_are_noticed(before, after):
    other = case(labelled="cpu", cause="busy")
    assert compare(run(a=before, b=other), run(a=after, b=other)).regressions
    assert not compare(run(a=after, b=other), run(a=before, b=other)).regressions


def test_each_process_check_can_fail():
    made = outcome()
    scan = made.report.steps[0]
    steps = [scan.but(tool="get_dependencies"), scan]
    dropped = say("note.claim_dropped", "en", id=scan.evidence[0])

    def failed(**fields):
        return list(failed_checks(outcome(**{"steps": steps} | fields), Config()))

    assert failed() == []
    assert failed(steps=steps[::-1]) == ["topology_first"]
    assert failed(steps=[*steps, scan]) == ["no_repeated_call"]
    assert failed(usage={"tool_calls": 10_000}) == failed(usage={"seconds": 10_000}) == ["budget_kept"]
    assert failed(impact=[{"text": "It lost 99 orders.", "evidence": scan.evidence[0]}]) == ["claims_verified"]
    assert failed(notes=[dropped]) == ["claims_verified"]


def test_a_stored_run_reads_back_unless_it_is_newer(tmp_path):
    stored, path = run(a=case()), tmp_path / "run.json"
    path.write_text(stored.model_dump_json())
    assert read_run(path) == stored
    path.write_text('{"format": 2}')
    with pytest.raises(FileError, match="format 2 is newer"):
        read_run(path)


@pytest.mark.parametrize(
    ("labels", "why"),
    [
        (None, "holds no labels.json"),
        ({}, "names no case"),
        ([], "valid dictionary"),
        ({"one": {"entitiy": "db"}}, "one.entity: Field required"),
        ({"one": {"entity": " "}}, "is blank"),
        ({"one": {"entity": "db"}, "two": {"entity": "db"}}, "line 5: the suite has no folder 'two'"),
        ({"one": {"entity": "db", "clue": "(lock"}}, "one.clue.*not a regular expression"),
        ({"..": {"entity": "db"}}, "has no folder"),
    ],
)
def test_bad_labels_are_explained(tmp_path, labels, why):
    (tmp_path / "one").mkdir()
    if labels is not None:
        (tmp_path / "labels.json").write_text(json.dumps(labels, indent=1))
    with pytest.raises(FileError, match=why):
        read_suites([tmp_path])


def test_suites_need_different_names(tmp_path):
    (tmp_path / "one").mkdir()
    (tmp_path / "labels.json").write_text('{"one": {"entity": null}}')
    with pytest.raises(InputError, match="Two suites"):
        read_suites([tmp_path, tmp_path / "one/.."])
