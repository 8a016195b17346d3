"""Error lines, sorted by what they say has failed."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from rootcall.schema.names import without_exporter, without_replica
from rootcall.servers.kit.addresses import callee_fields
from rootcall.servers.kit.failures import Failure, FailureReader
from rootcall.servers.kit.loglines import is_error
from rootcall.servers.logs.line import Line
from rootcall.servers.logs.templates import Template

# Lines of one template mostly fail for one reason. Past this many different texts, the rest count as the last did.
_READ_PER_TEMPLATE = 400
_EXPORTER_SOURCE = re.compile(r"\b([a-z]+)_exporter\.go:\d")


@dataclass(frozen=True)
class Errors:
    reader: FailureReader
    services: Collection[str]
    _read: dict[object, Failure | None] = field(default_factory=dict)

    def technology_of(self, line: Line) -> str | None:
        return line.technology or self.reader.packs.named_in(line.service)

    def failure_in(self, line: Line) -> Failure | None:
        text, technology, hint = line.without_ids(line.text), self.technology_of(line), callee_fields(line.labels or {})
        if (key := (line.service, text, technology, hint)) not in self._read:
            others = [name for name in self.services if name != line.service]
            self._read[key] = self.reader.read(text, technology, others, hint)
        return self._read[key]

    def sort(self, templates: Sequence[Template]) -> dict[Template, Failure | None]:
        """Lines that tell of one failure become one template, whatever else they say. Routine errors are left out."""
        sorted_out: dict[Template, Failure | None] = {}
        merged: dict[object, Template] = {}
        exporters = {template.service for template in templates if self._is_exporter(template.lines[-1])}
        for template in templates:
            last = template.lines[-1]
            technology = self.technology_of(last)
            # A server reports locks, alarms and slow statements at any level.
            grave = is_error(template.level) or template.level == "warn"
            if not grave and not (self.reader.packs.is_server(technology) and self.failure_in(last)):
                sorted_out[template] = None
                continue
            if self.reader.is_harmless(last.text, technology):
                continue
            said = self._by_failure(template.lines)
            for failure, lines in _of_its_server(said) if last.service in exporters else said:
                if failure is None or failure.kind == "error_logs":
                    template.lines = [*template.lines, *lines] if template in sorted_out else lines
                    sorted_out[template] = sorted_out.get(template) or failure
                    continue
                key = (template.key, failure.key)
                if key not in merged:
                    merged[key] = replace(template, lines=[])
                    sorted_out[merged[key]] = failure
                merged[key].lines += lines
        for template in sorted_out:
            template.lines.sort(key=lambda line: line.time)
        return sorted_out

    def _is_exporter(self, line: Line) -> bool:
        """Of a known technology, by its name or its source file. A team's own `report-exporter` is a service."""
        name = without_replica(line.service)
        if without_exporter(name) == name:
            return False
        source = _EXPORTER_SOURCE.search(line.message)
        return bool(self.technology_of(line) or (source and self.reader.packs.called(source[1])))

    def _by_failure(self, lines: Sequence[Line]) -> list[tuple[Failure | None, list[Line]]]:
        """The most frequent first."""
        read: dict[str, Failure | None] = {}
        groups: dict[object, list[Line]] = defaultdict(list)
        failures: dict[object, Failure | None] = {}
        failure, every = None, max(1, len(lines) // _READ_PER_TEMPLATE)
        for index, line in enumerate(lines):
            if line.text in read:
                failure = read[line.text]
            elif index % every == 0:
                failure = read[line.text] = self.failure_in(line)
            key = failure and failure.key
            failures.setdefault(key, failure)
            groups[key].append(line)
        return [(failures[key], own) for key, own in sorted(groups.items(), key=lambda item: -len(item[1]))]


def _of_its_server(said: Sequence[tuple[Failure | None, list[Line]]]) -> Iterator[tuple[Failure, list[Line]]]:
    """An exporter's metrics already say that it cannot reach its server. Its log may say why."""
    for failure, lines in said:
        if failure and failure.rule.fault == "caller":
            yield replace(failure, kind="caller_fault", callee=None), lines
        elif failure and failure.callee and (failure.mechanism.echo == "slow" or not failure.mechanism.vague):
            yield failure, lines
