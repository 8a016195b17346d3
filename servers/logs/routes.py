"""The route, the back end and the duration that access lines record."""

import re
from collections import Counter
from collections.abc import Sequence

from rootcall.servers.kit.loglines import is_error
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.logs.line import Line
from rootcall.servers.logs.visibility import redacted_field

# Paths that hold names, not numbers, would each be a route of their own.
_MOST_ROUTES = 40
# Every fifth percentile.
_DURATIONS = 21
_REQUEST = re.compile(r"\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) (/[^\s\"?#]{0,200})")
_METHOD_FIELD, _PATH_FIELD = re.compile(r"(?i)method$"), re.compile(r"(?i)(?:path|uri|url|route|target)$")
# A whole segment with a digit in it, as a redacted one has too, unless that is the API's version.
_ID = re.compile(r"/(?!v\d+(?:/|$))[^/\d]*+\d[^/]*")


def routes_of(lines: Sequence[Line], redact: Redact) -> dict[Line, str]:
    """For the requests of the routes that fail most, and then of the commonest."""
    routes = {line: route for line in lines if line.status is not None and (route := _route(line, redact))}
    counts = Counter(routes.values())
    failures = Counter(route for line, route in routes.items() if is_error(line.level))
    kept = {*sorted(counts, key=lambda route: (-failures[route], -counts[route]))[:_MOST_ROUTES]}
    return {line: route for line, route in routes.items() if route in kept}


def _route(line: Line, redact: Redact) -> str | None:
    """From redacted text, because masking or cutting half of a secret would hide the rest from redaction."""
    if not (request := _REQUEST.search(redact(line.message))):
        fields = (line.labels or {}).items()
        methods = [value for name, value in fields if _METHOD_FIELD.search(name)]
        paths = [redacted_field(name, value, redact) for name, value in fields if _PATH_FIELD.search(name)]
        request = _REQUEST.search(" ".join([*methods[:1], *(path for path in paths if path.startswith("/"))]))
    return f"{request[1]} {_ID.sub('/{id}', request[2])}" if request else None


def upstream_of(line: Line) -> str | None:
    """With the server, where the proxy writes backend/server."""
    server = line.upstream and re.search(rf"(?<= ){re.escape(line.upstream)}/[\w.-]+", line.text)
    return server[0] if server else line.upstream


def durations_of(lines: Sequence[Line]) -> list[float]:
    taken = sorted(round(line.duration, 4) for line in lines if line.duration is not None and line.status)
    if len(taken) <= _DURATIONS:
        return taken
    return [taken[round(step * (len(taken) - 1) / (_DURATIONS - 1))] for step in range(_DURATIONS)]
