"""Reading logs, spans, source and documents by the vocabulary in words.yaml."""

import re
from functools import cache, lru_cache

from rootcall.files.bundled import bundled_yaml
from rootcall.packs.loading import load_packs
from rootcall.packs.patterns import PatternSet
from rootcall.policy.redaction.redactor import PLACEHOLDER
from rootcall.schema.config.root import Config

# The cause of an error stands in its first lines, once the frames are gone.
MAX_CHARS = 2000
# Endings differ (expired, expiry), and few English words share five letters by chance.
_STEM = 5
_GAP = r"(?: ?(?:[a-z0-9]+ ){0,3}|[一-鿿 0-9]{0,8})"
# A frame names every filter that a request passed, rate limiters included.
_FRAME = re.compile(r"^(?:[ \t]+(?:at |File \"|/|\.\.\. ).*|[\w./*()-]+\(.*\)|goroutine .*)$", re.MULTILINE | re.ASCII)
# timeout=30s states a setting, and not that time ran out.
_SETTING = re.compile(r"\b[\w.]{0,40}(?:timeout|deadline)\w{0,10}=\S+", re.IGNORECASE)
_JOINT = re.compile(
    r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[A-Za-z\d])(?=[一-鿿])|(?<=[一-鿿])(?=[A-Za-z\d])"
)
_CHINESE = re.compile(r"[一-鿿]+")
# What varies between two requests that were refused for the same reason.
_PARTICULARS = re.compile(
    r"\b(?!reason|msg|message|state|status|cause|detail|err)[\w.]{1,40}=\S*|\"[^\" ]*\"|'[^' ]*'"
    r"|[\w.-]{0,40}[\d/@][\w./@-]*",
    re.ASCII,
)
# The kinds of words that refuse a request.
SAYS_NO = "refusal|rejection|declined"


@cache
def _vocabulary() -> dict[str, dict[str, list[str]]]:
    kinds: dict[str, dict[str, list[str]]] = bundled_yaml(__package__, "words.yaml")
    return kinds


@cache
def _pattern(kind: str, part: str) -> re.Pattern[str]:
    entries = "|".join(_vocabulary()[kind].get(part, ["(?!)"]))
    return re.compile(f"(?<![a-z])(?:{entries.replace('~', _GAP)})", re.ASCII)


@cache
def _errors(kind: str) -> PatternSet[str]:
    return PatternSet([(load_packs(Config()).patterns_of(_vocabulary()[kind].get("like", ())), kind)])


@lru_cache(maxsize=4096)
def _said(text: str) -> str:
    return _SETTING.sub("", PLACEHOLDER.sub("", _FRAME.sub("", text)[:MAX_CHARS]))


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", " ", _JOINT.sub(" ", _said(text))).lower().strip()


def says(kinds: str, *texts: str | None) -> bool:
    """Whether any of the texts has the words of a kind. `kinds` may name several, as in `limit|quota`."""
    return any(
        _pattern(kind, "any").search(_pattern(kind, "unless").sub("|", _plain(text)))
        or _errors(kind).meanings(f"{_said(text)}\n{_plain(text)}")
        for kind in kinds.split("|")
        for text in filter(None, texts)
    )


def topics(*texts: str | None) -> set[str]:
    """The telling English stems and pairs of Chinese characters."""
    plain = _pattern("filler", "any").sub(" ", " ".join(_plain(text) for text in texts if text))
    stems = {word.removesuffix("s")[:_STEM] for word in re.findall(r"\b[a-z]{3,}\b", plain)}
    return stems | {run[at : at + 2] for run in _CHINESE.findall(plain) for at in range(len(run) - 1)}


def without_particulars(text: str) -> str:
    return _PARTICULARS.sub(" ", text)


def agree(one: set[str], other: set[str]) -> bool | None:
    """Whether two sets of topics overlap. None when they are in different languages, and cannot be compared."""
    scripts = [{topic.isascii() for topic in item} for item in (one, other)]
    return bool(one & other) if scripts[0] & scripts[1] else None
