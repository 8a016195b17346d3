"""Query DSL for Elasticsearch and OpenSearch. A caller's text is only ever a value in it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import quote

from rootcall.policy.scope import Names
from rootcall.schema.window import Window
from rootcall.servers.kit.loglines import KLOG_LEVELS, SPELLINGS, level_named
from rootcall.servers.logs.backends.base import Query, Sampling
from rootcall.servers.logs.line import UNKNOWN_SERVICE

Clause = dict[str, Any]

DATE_TYPES = frozenset({"date", "date_nanos"})
_NUMBER_TYPES = frozenset({"long", "integer", "short", "byte"})
_SEARCHED_TYPES = frozenset({"text", "match_only_text", "keyword", "wildcard", "constant_keyword", "long"})
# Each field is a clause, and a cluster refuses more than 1,024 of them by default.
_MAX_SEARCHED_FIELDS = 200
MAX_SERVICES = 2000
# What marks an error in a line that states no level.
_TRACE_WORDS = ("exception", "traceback", "caused")
# The level of an access line is that of its status.
_STATUSES = {"info": range(100, 500), "error": range(500, 600)}
_NOTHING: Clause = {"match_none": {}}


@dataclass(frozen=True)
class IndexFields:
    types: Mapping[str, str]  # by dotted name
    exact: Mapping[str, str]  # for a name, the field that holds its whole value: itself or its `.keyword`
    roles: Mapping[str, Sequence[str]]

    @property
    def time(self) -> str:
        return self.roles["time"][0]

    def keywords(self, role: str) -> list[str]:
        return [self.exact[name] for name in self.roles[role] if name in self.exact]


def milliseconds(window: Window) -> tuple[int, int]:
    """The first one in the window, and the first one after it."""
    return int(window.start.timestamp() * 1000), int(window.end.timestamp() * 1000) + 1


def filter_of(query: Query, fields: IndexFields, before: int) -> Clause:
    span = {"gte": milliseconds(query.window)[0], "lt": before, "format": "epoch_millis"}
    must: list[Clause] = [{"range": {fields.time: span}}]
    must_not = [_phrase(phrase, fields.roles["message"]) for phrase in query.without]
    if fields.roles["message"]:  # an index pattern may also cover metrics and spans
        must.append(_any([_exists(name) for name in fields.roles["message"]]))
    if query.services:
        must.append(_any([_service(name, fields, _equals) for name in query.services]))
    must_not += [_service(name, fields, _equals) for name in query.other_than]
    if query.namespace:
        named = _resolved(fields.roles["namespace"], lambda name: _equals(fields, name, query.namespace or ""))
        must.append(_any([named, _lacks(fields.roles["namespace"])]))
    if query.text:
        must.append(_phrase(query.text, _searched(fields)))
    if query.level:
        must.append(_level(query, fields))
    if query.sampling:
        must.append(_sampled(query.sampling, fields))
    for allowed, denied in _scope(query, fields):
        must += allowed
        must_not += denied
    return {"bool": {"filter": must, "must_not": must_not}}


def service_counts(fields: IndexFields) -> Clause:
    """Each line counts under the first field that names its service."""
    aggregations: Clause = {}
    for name in reversed([*fields.keywords("service"), *fields.keywords("instance")[:1]]):
        named = {"terms": {"field": name, "size": MAX_SERVICES}}
        aggregations = {"named": named, "rest": {"missing": {"field": name}, "aggs": aggregations}}
    return aggregations


def _scope(query: Query, fields: IndexFields) -> list[tuple[list[Clause], list[Clause]]]:
    def clauses(names: Names, match: Callable[[str], Clause]) -> tuple[list[Clause], list[Clause]]:
        allowed = [] if names.allow_regex is None else [_any([match(glob) for glob in names.allow])]
        spellings = (spelt for glob in names.deny for spelt in (glob, glob.replace("_", "-"), glob.replace("-", "_")))
        return allowed, [_in_any_case(match(glob)) for glob in dict.fromkeys(spellings)]

    def namespace(glob: str) -> Clause:
        return _resolved(fields.roles["namespace"], lambda name: _like(fields, name, glob))

    def index(glob: str) -> Clause:
        # A data stream keeps its lines in hidden indexes that are named after it.
        return _any([{"wildcard": {"_index": _wildcard(text)}} for text in (glob, f".ds-{glob}-*")])

    return [
        clauses(query.scope.services, lambda glob: _service(glob, fields, _like)),
        clauses(query.scope.namespaces, namespace),
        clauses(query.scope.indexes, index),
    ]


def _service(name: str, fields: IndexFields, match: Callable[[IndexFields, str, str], Clause]) -> Clause:
    named, instances = fields.roles["service"], fields.roles["instance"]
    clauses = [_resolved(named, lambda field: match(fields, field, name))]
    if name == UNKNOWN_SERVICE:
        clauses.append(_lacks([*named, *instances]))
    if instances:
        pod = _any([match(fields, instances[0], name), _like(fields, instances[0], f"{name}-*")])
        clauses.append({"bool": {"filter": [_lacks(named), pod]}})
    return _any(clauses)


def _resolved(names: Sequence[str], match: Callable[[str], Clause]) -> Clause:
    """Matches on the first of these fields that a document has."""
    return _any([{"bool": {"filter": [match(name), _lacks(names[:index])]}} for index, name in enumerate(names)])


def _level(query: Query, fields: IndexFields) -> Clause:
    words = [word for level in query.levels for word in SPELLINGS[level]]
    numbers = [number for number in range(70) if level_named(number) in query.levels]

    def stated(name: str) -> Clause:
        if fields.types[name] in _NUMBER_TYPES:
            return {"terms": {name: numbers}}
        if name not in fields.exact:
            return {"match": {name: " ".join(words)}}
        return {"terms": {fields.exact[name]: [case(word) for word in words for case in (str, str.upper, str.title)]}}

    # Only the text can tell the level of the other lines. This finds too many, and they are sorted out when read.
    messages = fields.roles["message"]
    latin = " ".join(word for word in (*words, *_TRACE_WORDS) if word.isascii())
    spoken = [{"multi_match": {"query": latin, "fields": messages, "lenient": True}}]
    spoken += [_phrase(word, messages) for word in words if not word.isascii()]
    statuses = [str(status) for level in query.levels for status in _STATUSES.get(level, ())]
    with_status = [name for name in fields.roles["status"] if fields.types[name] in _NUMBER_TYPES | _SEARCHED_TYPES]
    spoken += [{"terms": {name: statuses}} for name in (*messages, *with_status)]
    unstated = {"bool": {"filter": [_lacks(fields.roles["level"]), _any(spoken)]}}
    # A klog line's own letter counts for more than the level that a shipper gave it.
    lettered = [{"terms": {name: _klog_words(query)}} for name in messages]
    return _any([_resolved(fields.roles["level"], stated), unstated, *lettered])


def _klog_words(query: Query) -> list[str]:
    """klog joins a level's letter to the date, as in E0301. Its zone may put that a day off."""
    days = [query.window.start + timedelta(days=count) for count in range(-1, min(query.window.length.days, 366) + 3)]
    letters = [letter.lower() for letter, level in KLOG_LEVELS.items() if level in query.levels]
    return [f"{letter}{day:{layout}}" for letter in letters for day in days for layout in ("%m%d", "%Y%m%d")]


def _sampled(sampling: Sampling, fields: IndexFields) -> Clause:
    # A seed would need a field that differs between documents, and not every index has _seq_no.
    chance = {"random_score": {}, "boost_mode": "replace", "min_score": 1 - sampling.rate}
    by_chance = {"function_score": chance}
    if not sampling.whole_requests:
        return by_chance
    ids = fields.keywords("trace_id")
    by_id = _resolved(ids, lambda name: {"range": {name: {"gte": sampling.prefixes[0], "lt": "g"}}})
    return _any([by_id, {"bool": {"filter": [_lacks(ids), by_chance]}}])


def _searched(fields: IndexFields) -> list[str]:
    first = [name for role in ("message", "stack", "trace_id", "span_id") for name in fields.roles[role]]
    others = sorted(name for name, kind in fields.types.items() if kind in _SEARCHED_TYPES)
    return list(dict.fromkeys([*first, *others]))[:_MAX_SEARCHED_FIELDS]


def _phrase(text: str, names: Sequence[str]) -> Clause:
    return {"multi_match": {"query": text, "type": "phrase", "fields": list(names), "lenient": True}}


def _equals(fields: IndexFields, name: str, value: str) -> Clause:
    return {"term": {fields.exact[name]: value}} if name in fields.exact else {"match_phrase": {name: value}}


def _like(fields: IndexFields, name: str, glob: str) -> Clause:
    if "*" not in glob:
        return _equals(fields, name, glob)
    if name in fields.exact:
        return {"wildcard": {fields.exact[name]: _wildcard(glob)}}
    return {"match_phrase_prefix": {name: glob.partition("*")[0]}}


def _in_any_case(clause: Any) -> Any:
    """The same query, with each term and wildcard of a keyword field blind to letter case."""
    if isinstance(clause, list):
        return [_in_any_case(item) for item in clause]
    if not isinstance(clause, dict):
        return clause
    if len(clause) == 1 and (kind := next(iter(clause))) in ("term", "wildcard") and "_index" not in clause[kind]:
        return {kind: {field: {"value": value, "case_insensitive": True} for field, value in clause[kind].items()}}
    return {key: _in_any_case(item) for key, item in clause.items()}


def _wildcard(glob: str) -> str:
    return re.sub(r"([?\\])", r"\\\1", glob)


def _exists(name: str) -> Clause:
    return {"exists": {"field": name}}


def _lacks(names: Sequence[str]) -> Clause:
    return {"bool": {"must_not": [_exists(name) for name in names]}}


def _any(clauses: Sequence[Clause]) -> Clause:
    return {"bool": {"should": list(clauses), "minimum_should_match": 1}} if clauses else _NOTHING


def lucene_of(query: Query, fields: IndexFields) -> str:
    """What to paste into the search bar of Kibana or OpenSearch Dashboards."""

    def field(role: str, values: Sequence[str]) -> list[str]:
        terms = [f"{_escaped(name)}:{_quoted(value)}" for name in fields.roles[role][:3] for value in values]
        return [terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})"] if terms else []

    terms = field("service", query.services) + field("namespace", [query.namespace] if query.namespace else [])
    if query.text:
        terms.append(_quoted(query.text))
    if query.level:
        terms.append(f"({' OR '.join(case(level) for level in query.levels for case in (str, str.upper))})")
    return " AND ".join(terms) or "*"


def discover_link(base: str, data_view: str | None, lucene: str, window: Window) -> str:
    start, end = (_rison(moment.isoformat()) for moment in (window.start, window.end))
    view = f"index:{_rison(data_view)}," if data_view else ""
    states = {"_g": f"(time:(from:{start},to:{end}))", "_a": f"({view}query:(language:lucene,query:{_rison(lucene)}))"}
    return f"{base}/app/discover#/?" + "&".join(f"{key}={quote(state, safe='():,')}" for key, state in states.items())


def _escaped(name: str) -> str:
    return re.sub(r"([^\w.@])", r"\\\1", name)


def _quoted(value: str) -> str:
    return '"' + re.sub(r'(["\\])', r"\\\1", value) + '"'


def _rison(text: str) -> str:
    return "'" + re.sub(r"([!'])", r"!\1", text) + "'"
