"""What redaction hides, and what it keeps."""

import json
import re
import string
from importlib.resources import files
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.sensitive import HIDDEN, KEPT, PLACEHOLDER, REDACTOR, plain


@pytest.mark.parametrize("marked", HIDDEN)
def test_hides_the_value_and_nothing_else(marked):
    redacted = REDACTOR.text(plain(marked))
    assert PLACEHOLDER.sub("█", redacted) == re.sub("(?s)«.*?»", "█", marked)
    assert REDACTOR.text(redacted) == redacted


@pytest.mark.parametrize("text", KEPT)
def test_what_a_diagnosis_needs_survives(text):
    assert REDACTOR.text(text) == text


@pytest.mark.parametrize("name", ["orders-mysql1", "regcred2", "tls-7d9f8b6c5d", "sh.helm.release.v1.shop.v42"])
def test_what_is_said_of_a_kubernetes_failure_keeps_the_name_in_it(name):
    signatures = files("rootcall.packs").joinpath("kubernetes/signatures.yaml").read_text("utf-8")
    sentences = re.findall(r"(?m)^ +(?:field|en|zh): (.*\{name\}.*)", signatures)
    assert any("Secret" in sentence for sentence in sentences)
    for sentence in sentences:
        assert name in REDACTOR.text(sentence.replace("{name}", name))


@pytest.mark.parametrize("scheme", ["SSWS", "GenieKey", "Api-Key", "DPoP", "SharedKey", "Zoho-oauthtoken"])
def test_a_credential_is_hidden_under_any_scheme(scheme):
    assert "hunter2" not in REDACTOR.text(f"Authorization: {scheme} hunter2")


def test_a_wrong_checksum_is_an_ordinary_number():
    assert REDACTOR.text("4111111111111112 110105194912310021") == "4111111111111112 110105194912310021"


def test_fields_are_hidden_by_name():
    value = {
        "password": "two words",
        "db": {"apiKey": "k", "host": "db", "passcode": 123456},
        "headers": {"Set-Cookie": ["a", "b"]},
        "env": [{"name": "DB_PASSWORD", "value": "x"}, {"name": "PORT", "value": "80"}],
        "attributes": [{"key": "auth.token", "value": {"stringValue": "x"}}],
        "secret": {"secretName": "db", "optional": True},
        "user.phone": "555 0132 99",
        "order_id": "13812345678",
        "counts": {"token": 3, "alice@example.com": 1},
    }
    assert json.loads(PLACEHOLDER.sub("█", json.dumps(REDACTOR.value(value)))) == value | {
        "password": "█",
        "db": {"apiKey": "█", "host": "db", "passcode": "█"},
        "headers": {"Set-Cookie": ["█", "█"]},
        "env": [{"name": "DB_PASSWORD", "value": "█"}, {"name": "PORT", "value": "80"}],
        "attributes": [{"key": "auth.token", "value": {"stringValue": "█"}}],
        "user.phone": "█",
        "counts": {"token": 3, "█": 1},
    }


FRAGMENTS = st.sampled_from(
    [*map(plain, HIDDEN), *KEPT, *" \n\"'\\%*:=[]@", "[redacted:secret:0123456789ab]", "\ud800"]
)
MIXED = st.lists(FRAGMENTS | st.text(max_size=8), max_size=6).map("".join)
JSON = st.recursive(
    MIXED | st.integers() | st.none(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["password", "name", "value", "phone"]) | MIXED, inner, max_size=3)
    ),
    max_leaves=6,
)


@given(JSON)
def test_redaction_is_idempotent_and_gives_valid_text(value):
    once = REDACTOR.value(value)
    assert REDACTOR.value(once) == once
    json.dumps(once, ensure_ascii=False).encode()


@given(
    st.text(string.ascii_letters + string.digits + "!#$%^*_-+/.", min_size=1, max_size=20).map("Zq7{}k9X".format),
    st.sampled_from(["password={}", '"apiKey": "{}"', "密码：{}", "redis://u:{}@cache", "Authorization: Bearer {}"]),
    st.sampled_from([str, json.dumps, lambda text: json.dumps(json.dumps(text)), quote, quote_plus, repr]),
    st.sampled_from(KEPT),
)
def test_no_part_of_a_secret_survives_any_wrapping(secret, form, wrap, neighbour):
    redacted = REDACTOR.text(f"{neighbour} {wrap(form.format(secret))} {neighbour}")
    assert "Zq7" not in redacted
    assert "k9X" not in redacted


SECRET_WORDS = [["password"], ["passwd"], ["pass"], ["pwd"], ["secret"], ["token"], ["api", "key"], ["key"], ["auth"]]
SPELLINGS = [
    "_".join,
    "-".join,
    ".".join,
    lambda words: "_".join(words).upper(),
    lambda words: words[0] + "".join(map(str.title, words[1:])),
    lambda words: "".join(map(str.title, words)),
]
SYNTAXES = [
    *("{}={}", "export {}='{}'", "{}: {}", '{{"{}":"{}"}}', "--{} {}", "<{0}>{1}</{0}>", "/a?{}={}&b=1", "ENV {} {}"),
    *('props.put("{}", "{}")', '{}: str = "{}"', 'os.getenv("{}", "{}")', "env.{} || '{}'", "${{{}:-{}}}"),
    *('<add key="{}" value="{}"/>', "- name: {}\n  value: {}", "\x1b[36m{}\x1b[0m=\x1b[1m{}\x1b[0m"),
]


@given(
    st.sampled_from([["db"], ["stripe"], ["acme", "billing"]]),
    st.sampled_from(SECRET_WORDS),
    st.sampled_from([[], ["prod"], ["v2"], ["eu", "old"], ["reporting"]]),
    st.sampled_from(SPELLINGS),
    st.sampled_from(SYNTAXES),
    st.text(string.ascii_letters + string.digits, min_size=6, max_size=20).map("Zq7a1B2c3{}k9X".format),
    st.sampled_from([str, json.dumps]),
)
def test_a_secret_is_hidden_under_any_name_in_any_syntax(before, words, after, spell, syntax, secret, wrap):
    name = spell([*before, *words, *after])
    assert "Zq7" not in REDACTOR.text(wrap(syntax.format(name, secret)))
    assert "Zq7" not in json.dumps(REDACTOR.value({"env": {name: secret}, "args": ["app", f"--{name}", secret]}))


@given(st.binary(min_size=16, max_size=16), st.uuids(), st.integers(1_500_000_000, 2_000_000_000), st.floats())
def test_ids_times_and_measurements_survive(trace, uuid, epoch, number):
    text = f"trace {trace.hex()} req {uuid} at {epoch} {epoch}123 {epoch}123456 {epoch}123456789 value {number}"
    assert REDACTOR.text(text) == text
