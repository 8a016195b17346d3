"""Lines put back together as requests, and each request as its visits to services."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rootcall.servers.kit.grouping import group_by
from rootcall.servers.logs.line import Line
from rootcall.servers.logs.templates import Template

# An id on more lines than this is a session or a batch job, whose steps follow no one path.
_MAX_LINES = 2000


@dataclass(eq=False, slots=True)
class Visit:
    """What one service wrote in one span of a request, or in the whole request where lines carry no span id."""

    request: "Request"
    lines: list[Line] = field(default_factory=list)
    steps: list[Template] = field(default_factory=list)  # the statement of each line
    calls: dict[Template, dict[Template, None]] = field(default_factory=dict)  # operations called after a step

    @property
    def operation(self) -> Template:
        """Logs seldom name the endpoint, but each endpoint opens with a statement of its own."""
        return self.steps[0]

    def resumes(self, index: int) -> float:
        """When control had moved on from that step: at the next line here, or else in a visit around this one."""
        if index + 1 < len(self.lines):
            return self.lines[index + 1].time
        first, last = self.lines[0].time, self.lines[-1].time
        around = (visit for visit in self.request.visits if visit.lines[0].time <= first and visit is not self)
        return min((line.time for visit in around for line in visit.lines if line.time > last), default=math.inf)


@dataclass(eq=False, slots=True)
class Request:
    trace_id: str
    lines: list[Line]
    visits: list[Visit] = field(default_factory=list)
    last_start: dict[Template, float] = field(default_factory=dict)  # when each operation last began


def requests_in(lines: Sequence[Line], template_of: Mapping[Line, Template]) -> list[Request]:
    """`lines` are oldest first, and so is the result."""
    by_id = group_by(lines, lambda line: line.trace_id).items()
    return [_request(trace_id, own, template_of) for trace_id, own in by_id if trace_id and len(own) <= _MAX_LINES]


def _request(trace_id: str, lines: list[Line], template_of: Mapping[Line, Template]) -> Request:
    request = Request(trace_id, lines)
    visits: dict[tuple[str, str | None], Visit] = {}
    last = {(line.service, line.span_id): line for line in lines}
    running: dict[Visit, None] = {}  # those with lines to come, the one that wrote last at the end
    previous: Visit | None = None
    for line in lines:
        step, key = template_of[line], (line.service, line.span_id)
        visit = visits.get(key)
        if visit is None:
            visit = visits[key] = Visit(request)
            request.visits.append(visit)
            request.last_start[step] = line.time
            # A visit that has only announced itself may be the caller. One that has also signed off is not.
            caller = previous if previous and len(previous.lines) == 1 else next(reversed(running), None)
            if caller:
                caller.calls.setdefault(caller.steps[-1], {})[step] = None
        visit.lines.append(line)
        visit.steps.append(step)
        running.pop(visit, None)
        if line is not last[key]:
            running[visit] = None
        previous = visit
    return request
