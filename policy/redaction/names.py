"""Whether a name announces a secret, read by its words in any position and spelling."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, Literal

import re2

from rootcall.files.bundled import bundled_yaml

# password: any value is secret. token: so is any but prose. maybe: one that looks made up. key: one that looks random.
Secrecy = Literal["password", "token", "maybe", "key"]
CERTAIN: tuple[Secrecy, ...] = ("password", "token")

_WORD = re.compile(r"(?i:s3|i18n)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIABLE = re.compile(r"[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+")
# Longer text is no name, whatever words it holds.
_LONGEST_NAME = 200


@cache
def _words() -> dict[str, Any]:
    data = bundled_yaml(__package__, "names.yaml")
    return {key: re.compile(value) if isinstance(value, str) else tuple(value) for key, value in data.items()}


class SecretNames:
    def __init__(self, added: Sequence[str] = ()) -> None:
        """`added` are the user's own names, and count wherever a name ends in one."""
        self._endings = (*_words()["endings"], *(name.lower() for name in added))
        self.secrecy = lru_cache(8192)(self._secrecy)

    @property
    def stems(self) -> str:
        """RE2 for what every name that announces a secret holds, and many that do not."""
        return f"(?i:{'|'.join([*_words()['stems'], *map(re2.escape, self._endings)])})"

    def _secrecy(self, name: str) -> Secrecy | None:
        if name.lower().endswith(self._endings):
            return "password"
        if len(name) > _LONGEST_NAME:
            return None
        words = [word.lower() for word in _WORD.findall(name)]
        found = {_read(words, at, bool(_VARIABLE.fullmatch(name))) for at in range(len(words))}
        ranked: tuple[Secrecy, ...] = (*CERTAIN, "maybe", "key")
        return next((secrecy for secrecy in ranked if secrecy in found), None)

    def is_about(self, name: str) -> bool:
        """Inside a field such as `secret`, whether this one says which secret is meant, and does not hold it."""
        words = _WORD.findall(name)
        return bool(words) and words[-1].lower() in _words()["about"]


def _read(words: Sequence[str], at: int, is_variable: bool) -> Secrecy | None:
    known, later = _words(), words[at + 1 :]
    secrecy = _of_word(words[at], words[at - 1] if at else "", later)
    if secrecy is None or (later and later[-1] in known["about"]):
        return None
    is_last = all(word in known["copies"] for word in later)
    if is_variable and (is_last or secrecy in CERTAIN):
        return "password" if secrecy == "password" else "token"
    if is_last or (secrecy == "password" and words[at].startswith("passw")):
        return secrecy
    return "maybe" if secrecy in CERTAIN or (words[at] in ("key", "auth") and at) else "key"


def _of_word(word: str, before: str, later: Sequence[str]) -> Secrecy | None:
    known = _words()
    if ending := re.search(r"(?:keys?|pass)$", word):
        qualifier = word[: ending.start()] or before
        if qualifier in known["harmless_before"] or f"{qualifier}_{ending[0]}" in known["harmless_before"]:
            return None
        if ending[0] == "key" and qualifier in known["secret_keys"]:
            return "token"
        if ending[0] != "pass":
            return "maybe" if qualifier else "key"
    if word in ("session", "sess"):
        return "token" if later[:1] == ["id"] else None if later else "key"
    kinds: tuple[Secrecy, ...] = (*CERTAIN, "maybe")
    return next((secrecy for secrecy in kinds if known[secrecy].fullmatch(word)), None)
