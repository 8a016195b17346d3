"""What a scan reports: the contract between the servers' analysis and the host's arbiter."""

from typing import Literal

from pydantic import Field

from rootcall.schema.base import Model
from rootcall.schema.code import Frame
from rootcall.schema.entity import Entity
from rootcall.schema.topology import Change, Component, Edge, Resource
from rootcall.schema.window import Moment, Window

Category = Literal["infrastructure", "network", "middleware", "application", "configuration", "third_party"]
Language = Literal["en", "zh"]
# How trouble reaches callers.
Effect = Literal["slow", "fail"]

FindingKind = Literal[
    # Symptoms: the entity suffers, which says nothing yet about whose fault it is.
    "latency_up",
    "errors_up",  # includes falling availability
    "traffic_up",
    "traffic_down",
    "alert_firing",
    "metric_shift",  # a metric whose meaning is unknown moved
    "broad_shift",  # many series of the entity shifted together and stayed shifted, whatever they mean
    # Resources of the entity itself. Saturation is always against a limit.
    "cpu_saturation",
    "memory_saturation",
    "memory_growth",
    "disk_saturation",
    "network_errors",
    "pool_exhaustion",
    "queue_lag",
    "usage_up",  # CPU, memory, disk or network use rose, with no limit known or reached
    "restarts",
    "instance_down",
    # Log templates.
    "error_logs",  # an error template that is new or surging
    "log_new",
    "log_surge",
    "log_gone",
    # Requests.
    "error_origin",  # the deepest failing span of failing requests is in the entity
    "own_time_up",  # time in the entity's own code, children excluded
    "call_delay",  # time lost between the span of `entity` (the caller) and that of `peer` (the callee)
    "dependency_slow",  # `peer` is slow, as seen from its caller `entity`
    "dependency_errors",  # `peer` fails, as seen from its caller `entity`
    "serial_calls",  # `entity` makes more calls to `peer` per request, each as fast as before
    "flow_change",  # requests stop short or take another branch in the entity
    # Kubernetes objects. `cause` is set when a rule got from the symptom to its cause.
    "object_fault",
    # From packs. `mechanism` says what it is.
    "fault",  # in the entity itself
    "caller_fault",  # the entity turns away a caller for the caller's own mistake
]

# What was examined. A finding of some kind is contradicted only by a `normal` entry for the matching aspect.
Aspect = Literal[
    "latency", "errors", "traffic", "cpu", "memory", "disk", "io", "network", "pool", "queue",
    "logs", "own_time", "call_delay", "flow", "workload", "up", "counters",
]  # fmt: skip


class Mechanism(Model):
    """What a finding's cause means, so that the host needs no knowledge of the technology."""

    rule: str | None = None  # the pack and the entry that established it, such as redis/checks/maxmemory
    category: Category = "application"
    title: dict[Language, str]
    next_step: dict[Language, str] = Field(default_factory=dict)
    shows: list[Effect] = Field(default=["slow", "fail"])
    echo: Effect | None = None  # it also appears in a sound component whose dependency is slow, or fails
    caused_by: list[str] = Field(default_factory=list)  # causes that bring this one about, here or in a dependency
    vague: bool = False  # it says what state the component is in, and not why
    or_caller: str | None = None  # the caller's mistake that gives the same error, such as wrong_address
    or_neighbour: bool = False  # a neighbour's release gives it too, by sending new queries or data of another shape


class Finding(Model):
    """One way in which an entity differs from its baseline. Under 2,500 characters, so that any page holds it."""

    entity: Entity
    kind: FindingKind
    summary: str  # one sentence, with its numbers
    # 0 to 1, from size and significance together. Below 0.3: could be noise. 0.5: real, but may be harmless.
    # 0.8 and up: beyond doubt, and large enough to be an incident.
    strength: float
    onset: Moment | None = None
    until: Moment | None = None  # set when it had ended before the window did
    baseline: float | None = None
    now: float | None = None
    unit: str | None = None  # "s", "ratio", "bytes", "cores", "per_s", "count"
    subject: str | None = None  # the metric, log template, operation or object field
    part: str | None = None  # the entity's volume, pool or container that it is about
    seen_by: Literal["probe", "exporter"] | None = None  # who finds it not to answer, other than a scrape
    quote: str | None = None  # verbatim: a log line, an exception, an event
    frames: list[Frame] = Field(default_factory=list)  # the application's own, innermost first (at most 4)
    peer: Entity | None = None  # the other end of a call
    instances: list[str] = Field(default_factory=list)  # the affected pods or hosts (at most 10)
    instances_total: int | None = None  # how many the entity has
    nodes: list[str] = Field(default_factory=list)  # where the affected instances run
    version: str | None = None  # set when only the instances of one version are affected
    cause: str | None = None  # a name from the catalogue, when the server itself established it
    mechanism: Mechanism | None = None  # describes `cause`, which then need not be in the catalogue
    standing: bool = False  # it harms nothing by itself, or stood long before the window: a risk, not a cause
    due: Moment | None = None  # for a risk: when it will break, if it goes on as it does
    fix: str | None = None  # which field or setting to change
    trace_ids: list[str] = Field(default_factory=list)  # at most 3 requests that show it
    query: str | None = None  # reproduces it in the back end
    link: str | None = None
    trend: list[list[float]] = Field(default_factory=list)  # at most 40 [epoch seconds, value] pairs

    @property
    def rank(self) -> tuple[float, str, bool, str, str, str]:
        """Sorts the strongest first, then those that say why. The order is the same in every language."""
        return -self.strength, str(self.entity), not self.mechanism, self.kind, str(self.peer or ""), self.subject or ""


class Checked(Model):
    entity: Entity
    aspects: list[Aspect]
    nodes: list[str] = Field(default_factory=list)  # where its instances run, when the source knows (at most 10)
    requests: int | None = None  # how many its newest version served well in the window
    beside_old: bool = False  # its new instances were compared with old ones that ran at the same time
    old_instances: list[str] = Field(default_factory=list)  # in a comparison: those that do not run the release


class Coverage(Model):
    source: str
    baseline: Window | None = None  # None: there was nothing to compare with
    snapshot: bool = False  # it judges a state by rules, and needs no baseline
    sampling_rate: float = 1.0
    newest_sample: Moment | None = None
    restricted: bool = False  # the caller's scope may have left services out


class Scan(Model):
    """The `data` of every `scan_*` tool. Lists are paged in this order."""

    findings: list[Finding] = Field(default_factory=list)  # strongest first
    changes: list[Change] = Field(default_factory=list)
    coverage: list[Coverage] = Field(default_factory=list)  # one per source
    edges: list[Edge] = Field(default_factory=list)
    components: list[Component] = Field(default_factory=list)
    normal: list[Checked] = Field(default_factory=list)
    no_data: list[Checked] = Field(default_factory=list)


class Topology(Model):
    """The `data` of `get_dependencies`."""

    edges: list[Edge] = Field(default_factory=list)
    resources: list[Resource] = Field(default_factory=list)
