"""What the logs server counts, and the templates that it groups lines by."""

from pydantic import Field

from rootcall.schema.base import Model
from rootcall.schema.window import Moment


class LineCount(Model):
    """The lines that have the same service, instance, level and status, and if asked, route and back end."""

    service: str
    namespace: str | None = None
    instance: str | None = None
    level: str | None = None
    status: int | None = None  # of the requests that access lines record
    route: str | None = None  # such as GET /orders/{id}
    upstream: str | None = None  # where a proxy sent them
    seconds: list[float] = Field(default_factory=list)  # that they took: at most 21, evenly from fastest to slowest
    count: int
    estimated: bool = False  # counted in a sample and scaled up
    first: Moment
    last: Moment


class LineCounts(Model):
    counts: list[LineCount] = Field(default_factory=list)  # highest first


class LogTemplate(Model):
    template: str
    service: str
    namespace: str | None = None
    level: str | None = None
    count: int
    estimated: bool = False  # counted in a sample and scaled up
    instances: list[str] = Field(default_factory=list)  # up to five of those that wrote it
    first: Moment
    last: Moment
    samples: list[str]
    labels: dict[str, str] | None = None  # of the last line, if asked for
    slowest: float | None = None  # seconds, where its lines say how long something took
