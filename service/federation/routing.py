"""Which clusters a question concerns, and what each is asked, by rules alone."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.planner.mentions import entities_in
from rootcall.messages import say
from rootcall.schema.config.federation import Cluster, spelling
from rootcall.schema.entity import Entity
from rootcall.schema.errors import InputError, NotFoundError
from rootcall.schema.finding import Language
from rootcall.schema.timeframe import window_in
from rootcall.service.chat.reading import LOOKUPS
from rootcall.service.chat.router import ROUTED_CHARS, read
from rootcall.service.federation.merge import listed
from rootcall.service.federation.model import Mode

# In ASCII mode a word also ends where Chinese begins.
_FLAGS = re.ASCII | re.IGNORECASE
# A name inside a pod's name, a host name or a path is not the cluster.
_START, _END = r"(?:(?<![\w./-])|(?!\w))", r"(?:(?![\w/-]|\.\w)|(?<!\w))"
_QUOTED = r'"[^"]*"|“[^”]*”|\{[^{}]*\}'
_EVERY = (
    r"\b(?:(?:all|each|every|any|both)(?: of)?(?: the| my| our)?|which|per|by) clusters?\b|\beverywhere\b"
    r"|(?:所有|全部|各个?|每一?个|哪些|哪个)的?集群"
)
_BEFORE = (
    r"(?:\b(?:in|on|of|for|at|across|between|from|with) (?:both )?|(?<![现存正])在 ?)?"
    r"(?:\bthe )?(?:\bclusters? |集群 ?)?"
)
_AFTER = r"(?: clusters?\b| ?集群)?(?:['’]s\b| ?[上里中](?=的| |有|是|$))?(?: ?的)?(?: ?分别)?"
_AND = r" ?(?:,? (?:and|or|nor|but not|vs\.?|versus) |[,，、&]|以及|[和与及跟或]) ?"
# Not "but": in "fine in eu-1 but not in us-1" the second is the one in trouble.
_EXCEPT = r"\b(?:except|excluding|apart from|other than) |(?<![删移清解])除了? ?|不包括 ?|不含 ?|排除 ?"
# In "eu 1 hour ago" the number is a time's.
_GAP = r"(?:[-_]| (?!\d+(?::\d| ?(?:(?:sec|min|hour|day|week)|[ap]m\b|[秒分天点]|小时))))"
_CLAUSE = re.compile(r",? and |[;；，]|, |以及|[和与]", _FLAGS)


@dataclass(frozen=True)
class Choice:
    questions: dict[str, str]  # by cluster
    common: str  # the question with no cluster in it
    named: bool = False  # the user said which, as opposed to our guessing
    barred: frozenset[str] = frozenset()


@dataclass(frozen=True)
class ClusterRouter:
    clusters: Mapping[str, Cluster]

    @cached_property
    def _meant(self) -> dict[str, list[str]]:
        meant = defaultdict(list)
        for name, cluster in self.clusters.items():
            for text in {spelling(alias) for alias in (name, *cluster.aliases)}:
                meant[text].append(name)
        return dict(meant)

    @cached_property
    def _name(self) -> re.Pattern[str]:
        """Also what is numbered like one of them, since eu-9 beside eu-1 is a slip and not a service."""
        known = sorted(self._meant, key=len, reverse=True)
        alike = {re.sub(r"\d+$", "", text) for text in known if re.search(r"-\d+$", text)}
        written = [re.escape(text).replace(r"\-", _GAP) for text in known]
        numbered = [rf"cluster{_GAP}\d+", *(rf"{re.escape(text)}\d+" for text in sorted(alike))]
        # "us" is also a word, and "Tell us" names no cluster.
        ordinary = r"(?<!tell )(?<!show )(?<!give )(?<!let )(?<!help )" if "us" in known else ""
        return re.compile(rf"{_START}{ordinary}(?:{'|'.join([*written, *numbered])}){_END}", _FLAGS)

    @cached_property
    def _phrase(self) -> re.Pattern[str]:
        one = rf"{_BEFORE}(?:{_EVERY}|{self._name.pattern}){_AFTER}"
        return re.compile(rf"(?P<quoted>{_QUOTED})|(?P<not>{_EXCEPT})?{one}(?:{_AND}{one})*(?: ?[以之]外的?)?", _FLAGS)

    @cached_property
    def _services(self) -> EntityResolver:
        names = {name for cluster in self.clusters.values() for name in cluster.services}
        return EntityResolver([Entity(name=name) for name in sorted(names)], [], {})

    def called(self, name: str) -> list[str]:
        return list(self.clusters) if name == "*" else self._meant.get(spelling(name.strip()), [])

    def everywhere(self, question: str, language: Language) -> Choice:
        common = self.without_clusters(question, language)
        return Choice(dict.fromkeys(self.clusters, common), common)

    def choose(self, mode: Mode, question: str, language: Language) -> Choice:
        """Raises InputError if it names a cluster that does not exist, or leaves out every one."""
        wanted, barred = self._named(question)
        common = self.without_clusters(question, language)
        names = [name for name in wanted or self._running(common) if name not in barred]
        if not names:
            raise InputError("The question leaves out every cluster.", "Name the clusters to ask.")
        parts = self._parts(question, language) if mode == "query" and not barred else {}
        return Choice({name: parts.get(name, common) for name in names}, common, bool(wanted), frozenset(barred))

    def without_clusters(self, question: str, language: Language) -> str:
        """A cluster's host would take its name here for that of a service."""
        head, pasted = _split(question)
        rest = self._phrase.sub(lambda match: match["quoted"] or " ", head)
        if rest == head:
            return question
        rest = re.sub(r" (?=[?.,？。，])|^[ ,，:：]+", "", re.sub(" +", " ", rest)) + pasted
        return rest.strip() if re.search(r"\w", rest) else say("federation.anything", language)

    def _named(self, question: str) -> tuple[list[str], set[str]]:
        wanted: list[str] = []
        barred: list[str] = []
        every = False
        for phrase in self._phrase.finditer(_split(question)[0]):
            if phrase["quoted"]:
                continue
            every = every or bool(re.search(_EVERY, phrase[0], _FLAGS))
            for name in self._name.findall(phrase[0]):
                if not self.called(name):
                    hint = f"The clusters are {listed(list(self.clusters), 'en')}. Quote it if it is something else."
                    raise NotFoundError(f"There is no cluster {name}.", hint)
                (barred if phrase["not"] else wanted).extend(self.called(name))
        # "All clusters in europe" are no more than was named.
        return list(dict.fromkeys(wanted or (self.clusters if every else []))), set(barred)

    def _running(self, question: str) -> list[str]:
        """Those that list a service that it names, and those that list none."""
        named = {entity.name.casefold() for entity in entities_in(question, self._services, None).entities}
        return [
            name
            for name, cluster in self.clusters.items()
            if not named or not cluster.services or not named.isdisjoint(map(str.casefold, cluster.services))
        ]

    def _parts(self, question: str, language: Language) -> dict[str, str]:
        """Of "memory in eu-1 and CPU in us-1". Nothing unless each part is a whole lookup for clusters of its own."""
        now = datetime.now(UTC)
        parts: dict[str, str] = {}
        if len(question) > ROUTED_CHARS or re.search(_QUOTED, question) or window_in(question, now, UTC):
            return {}
        for clause in _CLAUSE.split(question):
            names, part = self._named(clause)[0], self.without_clusters(clause, language)
            lookup = read(part, language, self._services, now, UTC).intent in LOOKUPS
            if not (names and lookup) or parts.keys() & set(names):
                return {}
            parts |= dict.fromkeys(names, part)
        return parts


def _split(question: str) -> tuple[str, str]:
    """What was asked, and the alert or stack trace that was pasted after it."""
    head = question.partition("\n")[0]
    if len(head) > ROUTED_CHARS:
        head = re.sub(r"[\w.-]{1,100}$", "", head[:ROUTED_CHARS], flags=re.ASCII)
    return head, question[len(head) :]
