"""The route, the back end and the duration that access lines record."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from rootcall.servers.kit.toolset import Redact
from rootcall.servers.logs.line import Line

# Paths that hold names, not numbers, would each be a route of their own.
_MOST_ROUTES = 40
_PATH_CHARS = 200
# Every fifth percentile.
_DURATIONS = 21
_REQUEST = re.compile(r"\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) (/[^\s\"?#]*)")
_METHOD_FIELD, _PATH_FIELD = re.compile(r"(?i)method$"), re.compile(r"(?i)(?:path|uri|url|route|target)$")
# A whole segment with a digit in it, unless that is the API's version.
_ID = re.compile(r"/(?!v\d+(?:/|$))[^/\d]*+\d[^/]*")


def routes_of(lines: Sequence[Line], redact: Redact) -> dict[Line, str]:
    """For the requests of the commonest routes."""
    redact = cache(redact)
    routes = {line: route for line in lines if line.status is not None and (route := _route(line, redact))}
    common = dict(Counter(routes.values()).most_common(_MOST_ROUTES))
    return {line: route for line, route in routes.items() if route in common}


def _route(line: Line, redact: Redact) -> str | None:
    """Redacted first: without its field's name, or with some segments replaced, a secret is no longer recognised."""
    fields = (line.labels or {}).items()
    methods = [value for name, value in fields if _METHOD_FIELD.search(name)]
    named = (f"{name}={value}" for name, value in fields if _PATH_FIELD.search(name) and value.startswith("/"))
    paths = (redact(text).partition("=")[2] for text in named)
    request = _REQUEST.search(line.message) or _REQUEST.search(" ".join([*methods[:1], next(paths, "")]))
    return f"{request[1]} {_ID.sub('/{id}', redact(request[2]))[:_PATH_CHARS]}" if request else None


def upstream_of(line: Line) -> str | None:
    """With the server, where the proxy writes backend/server."""
    server = line.upstream and re.search(rf"(?<= ){re.escape(line.upstream)}/[\w.-]+", line.text)
    return server[0] if server else line.upstream


def durations_of(lines: Sequence[Line]) -> list[float]:
    taken = sorted(round(line.duration, 4) for line in lines if line.duration is not None and line.status)
    if len(taken) <= _DURATIONS:
        return taken
    return [taken[round(step * (len(taken) - 1) / (_DURATIONS - 1))] for step in range(_DURATIONS)]
