"""The ways in which code can tell that a sentence says the opposite of its evidence."""

from rootcall.files.bundled import bundled_patterns
from rootcall.host.claims.cited import Cited

_FALLING_KINDS = ("traffic_down", "log_gone")
_RISING_KINDS = ("latency_up", "traffic_up", "usage_up", "own_time_up", "memory_growth", "log_surge")


def contradiction(prose: str, cited: Cited) -> str | None:
    """`prose` is the claim without what it takes word for word from the evidence."""
    said, own = _says(prose), _says(cited.summary)
    moves = said & {"up", "down"}
    if cited.pointer.startswith("/data/normal/"):
        return "it says something moved that was found normal" if moves and "negation" not in said else None
    if cited.pointer.startswith("/data/no_data/"):
        return "it describes something that had no data" if moves or "calm" in said else None
    if cited.field("strength") is None:  # not a finding
        return None
    if "calm" in said - own:
        return "it calls normal what the evidence reports as a finding"
    rose = _rose(cited)
    if rose is True and moves == {"down"} and "down" not in own:
        return "it says a value fell that rose"
    if rose is False and moves == {"up"} and "up" not in own:
        return "it says a value rose that fell"
    return None


def _says(text: str) -> set[str]:
    return {name for name, words in bundled_patterns(__package__, "wording.yaml").items() if words.search(text)}


def _rose(cited: Cited) -> bool | None:
    kind = cited.field("kind")
    if cited.move and cited.move[0].value != cited.move[1].value:
        rose = cited.move[1].value > cited.move[0].value
        # Falling availability is rising errors, so either word is true of it.
        return None if kind == "errors_up" and not rose else rose
    return True if kind in _RISING_KINDS else False if kind in _FALLING_KINDS else None
