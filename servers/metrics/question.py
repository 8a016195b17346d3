"""What a few plain words ask of a figure: which one, of which series, and as which statistic."""

import re
from dataclasses import dataclass
from typing import Self

from rootcall.messages.keywords import INSTANCE, LITERAL, keywords, spellings
from rootcall.schema.names import without_replica
from rootcall.schema.pack import Reading
from rootcall.servers.metrics.series import Series

_STATISTICS = ("peak", "lowest", "averag", "trend")  # as keywords
_TOTAL = re.compile(r"(?i)\b(?:total|in all|altogether|combined|across)\b|总共|一共|合计")
_HOW_MANY = re.compile(
    r"(?i)\b(?:how many|number of)\b.*\b(?:did|has|had|were|been|total|\w+ed)\b|\btotal\b|了多少|[总一]共"
)
_HOW_MANY_THINGS = re.compile(r"(?i)\bhow many (?!(?:\w*sec|min|hour|day|\w*byte|[kmg]i?b|meg|gig|ms|percent))")
_EACH_INSTANCE = re.compile(r"(?i)\b(?:each|per|by|which|both)\b.{0,12}\binstances?\b|[每哪]个实例")


@dataclass(frozen=True)
class Question:
    text: str
    words: dict[str, str]  # each keyword, with the question's word for it
    literals: frozenset[str]

    @classmethod
    def of(cls, text: str) -> Self:
        words = spellings(LITERAL.sub(" ", text))
        return cls(text, words, frozenset(map(str.lower, LITERAL.findall(text))))

    @property
    def asked(self) -> frozenset[str]:
        """What to measure. Any figure can give its peak or its trend, so those words choose none."""
        return frozenset(self.words) - {*_STATISTICS, *self.ordering}

    @property
    def ordering(self) -> set[str]:
        """The keywords that only say how the series are listed."""
        return {"least", "instanc"} if self.by_instance else {"least"}

    @property
    def by_instance(self) -> bool:
        return any(map(INSTANCE.fullmatch, self.literals)) or bool(_EACH_INSTANCE.search(self.text))

    @property
    def counts(self) -> bool:
        """Whether it asks how many there have been, and not how many a second."""
        return "rate" not in self.words and bool(_HOW_MANY.search(self.text))

    def can_be_answered_by(self, reading: Reading) -> bool:
        """A share, a size or a name is no answer to "how many pauses?", and a count is none to "when?"."""
        if _HOW_MANY_THINGS.search(self.text):
            return reading.unit not in ("ratio", "s", "bytes", "time") and not reading.label
        return reading.unit in ("time", "s") or bool(reading.states) or not self.text.lower().startswith("when ")

    @property
    def wants_sum(self) -> bool:
        return bool(_TOTAL.search(self.text))

    def statistic_of(self, title: str) -> str | None:
        """ "Load average" and "mean latency" are no averages over the window."""
        return next((word for word in _STATISTICS if word in self.words and word not in keywords(title)), None)


def label_words(labels: str) -> frozenset[str]:
    """A status of 404 is also a 4xx."""
    return keywords(re.sub(r"(?<![\w.:])([1-4])\d\d(?![\w.])", r"\g<0> \1xx", labels))


def has_label(series: Series, word: str) -> bool:
    """Whether this is its host, mount point or route, which keywords cannot tell from the next one."""
    instance = series.labels.get("instance", "")
    host = re.split("[.:]", instance)[0]
    # A replica's series also has its primary's name, in another label.
    if INSTANCE.fullmatch(word) and without_replica(host) == without_replica(word):
        return host == word
    values = (host, *instance.rpartition(":"), *series.labels.values())
    return word.strip("/") in {re.sub(r"/[{:<]\w+[}>]?$", "", value.lower()).strip("/") for value in values} - {""}
