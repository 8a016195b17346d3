"""What the logs server counts."""

from pydantic import Field

from rootcall.schema.base import Model
from rootcall.schema.window import Moment


class LineCount(Model):
    """The lines that have the same service, instance, level and status, and if asked, route and back end."""

    service: str
    instance: str | None = None
    level: str | None = None
    status: int | None = None  # of the requests that access lines record
    route: str | None = None  # such as GET /orders/{id}
    upstream: str | None = None  # where a proxy sent them
    count: int
    estimated: bool = False  # counted in a sample and scaled up
    first: Moment
    last: Moment


class LineCounts(Model):
    counts: list[LineCount] = Field(default_factory=list)  # highest first
