"""What a lookup returns, and which words of the question that leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rootcall.messages.keywords import left_out
from rootcall.schema.entity import Entity
from rootcall.service.chat.reading import Reading
from rootcall.service.chat.vocabulary import words

# What fits on one screen.
MOST_ROWS = 30

Form = Literal[
    "any", "logs", "messages", "requests", "timings", "table", "figures", "health", "alerts", "pods",
    "changes", "onset", "calls", "callers", "owner", "components", "identity",
]  # fmt: skip


@dataclass(frozen=True)
class Found:
    lines: list[str]
    table: list[list[str]] = field(default_factory=list)  # the first row is the header
    missed: bool = False  # the sources answered, and had nothing that fits
    # A word of the question counts as left out, unless one of these two has it.
    form: Form = "any"  # words.yaml lists under `used_by_FORM` what such an answer always takes into account
    used: str = ""
    owners: Sequence[Entity] = ()  # whose figures or lines it gives
    others_named: Sequence[str] = ()  # components that the question names, and that it says nothing of
    is_weak: bool = False  # such as a zero in a metric that only has the right word in its name


def sought(reading: Reading, form: Form = "any") -> str:
    """The question without the words that any answer of this form takes into account."""
    keys = [f"used_by_{form}", "minor", *(["generic_kind", "part_of_it"] if reading.services else [])]
    keys += ["health_words"] if reading.intent == "health" else []
    text = reading.rest
    for key in keys:
        text = words(key).sub(" ", text)
    return text


def unused(reading: Reading, form: Form = "any", used: str = "") -> list[str]:
    """The words of the question that an answer of this form leaves out."""
    used += f" namespace ns 命名空间 {reading.namespace}" if reading.namespace else ""
    return left_out(" ".join([sought(reading, form), *reading.instances]), used)
