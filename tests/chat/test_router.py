from pathlib import Path

import pytest

from support.utterances import routed, score


@pytest.mark.parametrize("name", ["tuned", "held_out", "later"])
def test_intent_and_entities_are_right_in_nine_of_ten(name):
    count, wrong = score(Path(__file__).with_name(f"utterances_{name}.tsv"))
    assert count >= 50
    assert len(wrong) <= count / 10, wrong


@pytest.mark.parametrize(
    "message",
    [
        "don't restart checkout",
        "should I restart checkout?",
        "who restarted checkout",
        "how do I roll back payment",
        'search logs for "restart checkout"',
        "yes",
        "不要重启 checkout",
        "checkout 为什么重启",
        "checkout 重启了吗",
    ],
)
def test_only_an_order_is_an_action(message):
    assert routed(message, after=True)[0] != "action"


@pytest.mark.parametrize(
    ("message", "entities"),
    [
        ("who is hogging cpu", {"measures": "cpu"}),
        ("is shipping eating all the ram", {"service": "shipping", "measures": "memory"}),
        ("gateway logs from 9 to 9:30am", {"service": "gateway", "time": "09:00-09:30"}),
    ],
)
def test_loose_phrasing_is_not_misread(message, entities):
    assert routed(message)[1] == entities


@pytest.mark.parametrize(
    "message",
    [
        "go ahead? not before the DBA agrees",
        "proceed? no wait, not yet",
        "fix it? I don't think so",
        "proceed, I mean only after the backup",
        "hmm, do it? we should wait",
        "restrat checkout?",
    ],
)
def test_no_trimmed_clause_or_corrected_word_makes_an_order(message):
    assert routed(message, after=True)[0] != "action"


@pytest.mark.parametrize(
    ("message", "entities"),
    [
        ("restart reids", {"service": "reids", "action": "restart"}),
        ("restart checkout -n memroy", {"service": "checkout", "namespace": "memroy", "action": "restart"}),
        ("grep wating in checkout logs", {"service": "checkout", "text": "wating"}),
        ("memroy of checkout", {"service": "checkout", "measures": "memory"}),
        (
            "since 10:05, how many errors did checkout log?",
            {"service": "checkout", "time": "10:05-10:10", "level": "error"},
        ),
        ("checkout is fine, is anything down?", {}),
        ("checkout is fine, is payment ok?", {"service": "payment"}),
    ],
)
def test_only_a_questions_slips_and_asides_are_passed_over(message, entities):
    assert routed(message)[1] == entities
