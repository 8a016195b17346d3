"""What the host asks of the metrics tools, and reads of their results."""

from typing import Literal

from pydantic import Field

from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.window import Moment

Quantity = Literal["cpu", "memory", "disk", "latency", "errors", "traffic"]
Grouping = Literal["node", "pod", "service"]


class Shift(Model):
    """A series of `query_metrics` left its usual level, by more than chance would."""

    metrics: list[str]  # those that the query reads
    last_usual: Moment  # it began between these two
    onset: Moment
    until: Moment  # the last point that was still unusual


class TableRow(Model):
    name: str
    value: float
    unit: str | None = None  # None: not known
    statistic: str | None = None  # such as mean or p99; `containers` when a node's value is their sum
    at_least: bool = False  # a percentile that lies beyond the histogram's last bucket
    bucket: list[float] | None = None  # the two bounds between which a percentile is only interpolated
    metric: str
    query: str  # gives the value before it is scaled to its unit, and before pods are added up to their service


class Table(Model):
    rows: list[TableRow] = Field(default_factory=list)


class Figure(Model):
    """What one metric, or one of a pack's readings, says of one component."""

    entity: Entity
    summary: str
    value: float  # the last in the window
    unit: str | None = None
    match: float  # the share of the question's keywords that it has
    matched: list[str] = Field(default_factory=list)  # those words, as the question has them
    known: bool  # a pack knows what it means; otherwise there is only its name and help text
    query: str


class Figures(Model):
    figures: list[Figure] = Field(default_factory=list)  # best match first
