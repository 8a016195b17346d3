"""The conventions file, with the user's own labels and rules in front."""

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import Literal

from pydantic import InstanceOf

from rootcall.files.bundled import bundled_yaml
from rootcall.packs.library import Library
from rootcall.schema.config.metrics import MetricLabels, MetricRule, MetricsSettings, Signal
from rootcall.schema.settings import Settings
from rootcall.servers.metrics.series import Matcher

Word = Literal["client", "database", "machine", "limit", "spare", "per_second", "dead_letters"]
# A finding on one of these signals names a cause, so a guess at them must be a safe one.
_RESOURCES = ("cpu_", "memory_", "disk_ratio", "pool_")
_pattern = cache(re.compile)  # every name is tried against hundreds of rules


class Failure(Settings):
    labels: tuple[str, ...]
    values: str


class WordRule(Settings):
    has: tuple[str, ...]
    signal: Signal
    invert: bool = False


class Conventions(Settings):
    labels: MetricLabels
    scrape_labels: tuple[str, ...]
    failures: tuple[Failure, ...]
    rules: tuple[MetricRule, ...]
    own_rules: tuple[MetricRule, ...] = ()  # the user's
    packed_rules: tuple[MetricRule, ...] = ()
    packs: InstanceOf[Library] = Library({}, {})
    limit_scales: dict[str, float]
    superseded: dict[str, str]
    ignored: str
    words: tuple[WordRule, ...]
    plain: str
    vocabulary: dict[Word, str]
    scales: dict[str, dict[str, float]]

    def says(self, name: str, word: Word) -> bool:
        return has_word(name, self.vocabulary[word])

    def failed(self, present: Collection[str], statuses: str | None = None) -> Matcher | None:
        """What selects the failed requests of a metric with these labels."""
        told = ((label, failure) for failure in self.failures for label in failure.labels if label in present)
        return next((Matcher(label, "=~", statuses or failure.values) for label, failure in told), None)

    def rules_for(self, name: str) -> list[MetricRule]:
        """The rules written for this name: the user's, or else a pack's, or else the general ones."""
        spellings = {name, name.replace(".", "_")}  # Prometheus 3 keeps OpenTelemetry's dots
        for rules in (self.own_rules, self.packed_rules, self.rules):
            if matching := [rule for rule in rules if any(map(_pattern(rule.metric).fullmatch, spellings))]:
                return matching
        return []

    def is_noise(self, name: str) -> bool:
        return re.fullmatch(self.ignored, name.replace(".", "_"), re.VERBOSE) is not None

    def guess(self, name: str) -> MetricRule:
        """What a name with no rule means, going by its words."""
        if self.is_noise(name) or name.startswith(self.packs.prefixes):
            return MetricRule(metric="", signal="ignore")
        # "per second" says that something is a rate, not that it is a time.
        bare = re.sub(r"[_.]per[_.]sec(ond)?s?", "", name)
        found = next((rule for rule in self.words if all(has_word(bare, pattern) for pattern in rule.has)), None)
        if found and found.signal.startswith(_RESOURCES) and not self._is_plain(bare, found):
            found = None
        return MetricRule(
            metric="",
            signal=found.signal if found else "other",
            invert=bool(found and (found.invert or (found.signal.endswith("_ratio") and self._is_spare(name, found)))),
            labels=MetricLabels(service=(), pod=(), job=()) if self.says(name, "machine") else MetricLabels(),
        )

    def _is_plain(self, name: str, rule: WordRule) -> bool:
        """Whether the rule accounts for every word of the name but those in front, which say whose metric it is."""
        telling, words = rf"\b(?:{'|'.join(rule.has)})\b", words_of(name)
        first = re.search(telling, words)
        rest = re.sub(telling, "", words[first.start() if first else 0 :])
        return all(re.fullmatch(self.plain, word, re.VERBOSE) for word in rest.split())

    def _is_spare(self, name: str, rule: WordRule) -> bool:
        return rule.signal != "error_ratio" and self.says(name, "spare")

    def roles(self, rule: MetricRule) -> MetricLabels:
        return self.labels.but(**{role: getattr(rule.labels, role) for role in rule.labels.model_fields_set})

    def guarding(self, metric: str | None) -> MetricLabels:
        """Its roles for a scope. A pattern can select any metric, so a denied name is barred in any rule's label."""
        roles, every = self.roles_for(metric), [self.labels]
        every += [rule.labels for rule in (*self.own_rules, *self.packed_rules, *self.rules)]
        names = [label for labels in every for label in (*labels.service, *labels.peer, *labels.queue)]
        spaces = [label for labels in every for label in (*labels.namespace, *labels.peer_namespace)]
        return roles.but(peer=(*roles.peer, *names), namespace=(*roles.namespace, *spaces))

    def roles_for(self, metric: str | None) -> MetricLabels:
        """The roles of the labels on a stored metric, whatever it measures."""
        if not metric:
            return self.labels
        rules = self.rules_for(metric) or self.rules_for(re.sub("_(sum|count|bucket)$", "", metric))
        if not rules and metric.startswith(("container_", "kube_pod_")):
            rules = self.rules_for("kube_pod_info")
        elif not rules and metric.startswith("node_"):
            rules = self.rules_for("node_cpu_seconds_total")
        return self.roles(rules[0] if rules else self.guess(metric))


@cache
def _built_in() -> Conventions:
    return Conventions.model_validate(bundled_yaml(__package__, "conventions.yaml"))


def load_conventions(settings: MetricsSettings, packs: Library) -> Conventions:
    usual = _built_in()
    labels = {role: (*settings.labels.then_usual(role), *more) for role, more in usual.labels}
    packed = tuple(rule for _, pack in packs for rule in pack.metrics)
    own = {"labels": MetricLabels(**labels), "own_rules": settings.rules, "packed_rules": packed, "packs": packs}
    return usual.but(**own)


@lru_cache(maxsize=4096)
def words_of(name: str) -> str:
    """`CPUUtilization_p95` is "cpu utilization p95"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[a-z0-9]+", spaced.lower()))


def has_word(name: str, pattern: str) -> bool:
    return re.search(rf"\b(?:{pattern})\b", words_of(name)) is not None
