"""What the config decides of redaction: the key, its own secrets, addresses, and further patterns."""

import base64
import json
import re
import stat
from urllib.parse import quote, quote_plus

import pytest

from rootcall.policy.redaction import Redactor
from rootcall.policy.version import version
from rootcall.schema.config.root import Config
from support.sensitive import PLACEHOLDER, REDACTOR
from support.toy import config_of


def test_equal_values_correlate_under_one_key_only():
    spellings = ["13812345678", "+86 138-1234-5678", "手机：13812345678", "q=%2213812345678%22"]
    (one,) = {PLACEHOLDER.search(REDACTOR.text(text))[0] for text in spellings}
    assert REDACTOR.value({"mobile": 13812345678}) == {"mobile": one}
    assert REDACTOR.text("13812345679") != one
    assert Redactor.of(config_of({"redaction": {"key": "another deployment's key"}})).text("13812345678") != one


def test_without_a_key_processes_share_one_in_the_state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "one"))
    first, second = (Redactor.of(Config()).text("alice@example.com") for _ in range(2))
    (key,) = (tmp_path / "one/rootcall").iterdir()
    assert first == second
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "two"))
    assert Redactor.of(Config()).text("alice@example.com") != first


def test_an_unusable_state_folder_still_redacts_and_says_so(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "file"))
    assert PLACEHOLDER.fullmatch(Redactor.of(Config()).text("alice@example.com"))
    assert "policy.redaction.key" in caplog.text


def test_the_secrets_of_the_config_are_hidden_in_any_form():
    secret = 'correct "horse"/battery'
    headers = {"X-Scope-OrgID": "payments", "X-Gate": "Bearer opensesame"}
    source = {"type": "prometheus", "url": "http://db", "username": "bob", "password": secret, "headers": headers}
    redactor = Redactor.of(config_of(metrics={"sources": {"main": source}}))
    basic = base64.b64encode(f"bob:{secret}".encode()).decode().rstrip("=")
    for form in (secret, json.dumps(secret)[1:-1], quote(secret, safe=""), quote_plus(secret), basic, "opensesame"):
        assert PLACEHOLDER.sub("█", redactor.text(f"payments said {form} twice")) == "payments said █ twice"


@pytest.mark.parametrize(
    ("setting", "kept"), [("public", ["10.0.0.7"]), ("all", []), ("none", ["10.0.0.7", "8.8.4.4"])]
)
def test_addresses_as_policy_says(setting, kept):
    redacted = Redactor.of(config_of({"redaction": {"ip_addresses": setting}})).text("10.0.0.7 8.8.4.4")
    assert PLACEHOLDER.sub("", redacted).split() == kept


def test_an_address_is_hidden_whatever_it_begins_with():
    everything = Redactor.of(config_of({"redaction": {"ip_addresses": "all"}}))
    addresses = [f"{first}.200.7.9" for first in range(1, 224)]
    assert [address for address in addresses if REDACTOR.text(address) == address] == ["10.200.7.9", "127.200.7.9"]
    assert [address for address in addresses if everything.text(address) == address] == []


def test_users_add_patterns_and_fields():
    settings = {"patterns": {"staff": r"EMP-\d+", "plate": r"plate (\w+)"}, "fields": ["pin_block"]}
    redactor = Redactor.of(config_of({"redaction": settings}))
    redacted = re.sub(":[0-9a-f]{12}", "", redactor.text("EMP-0042 plate AB12 pin_block=77aa"))
    assert redacted == "[redacted:staff] plate [redacted:plate] pin_block=[redacted:secret]"
    assert PLACEHOLDER.fullmatch(redactor.value({"PIN_BLOCK": "77aa"})["PIN_BLOCK"])


@pytest.mark.parametrize("pattern", [r"\w+", r"[^ ]+", r".", r"\*", r"\b", r"redacted|\d"])
def test_a_pattern_that_matches_placeholders_still_ends(pattern):
    redactor = Redactor.of(config_of({"redaction": {"patterns": {"all": pattern}}}))
    once = redactor.text("a * 密 password=b1")
    assert redactor.text(once) == once


@pytest.mark.parametrize("pattern", ["(", "(?=a)b", "a*"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(ValueError, match="pattern"):
        config_of({"redaction": {"patterns": {"mine": pattern}}})


def test_the_version_follows_the_policy_and_holds_no_secret():
    def version_with(token, **caller):
        return version(config_of({"callers": {"ide": {"token": token, **caller}}}))

    assert version_with("a" * 16) == version_with("b" * 16) != version_with("a" * 16, roles=["approver"])
