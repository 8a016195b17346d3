"""A pack: what Rootcall knows about one technology, as data. docs/packs.md has an example."""

from datetime import timedelta
from typing import Annotated, Literal, Self

import re2
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, ValidationInfo, model_validator

from rootcall.schema.config.metrics import MetricRule
from rootcall.schema.entity import EntityKind
from rootcall.schema.finding import Category, Effect, FindingKind, Language, Mechanism
from rootcall.schema.logformat import LogFormat
from rootcall.schema.settings import Duration, Settings, is_built_in

# A finding carries its title and next step in every language, and must still fit a page.
LONGEST_TITLE, LONGEST_STEP = 120, 400

Unit = Literal["s", "ratio", "bytes", "cores", "per_s", "count"]
Stage = Literal["admission", "scheduling", "setup", "image", "start", "eviction", "log"]
EventKind = Literal["start", "stop", "listen", "reload", "failover", "schema", "config"]


def pattern_options() -> re2.Options:
    options = re2.Options()
    options.log_errors, options.case_sensitive = False, False
    return options


def _pattern(text: str, info: ValidationInfo) -> str:
    if is_built_in(info):
        return text
    try:
        re2.compile(text, pattern_options())
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise ValueError(f"not an RE2 regular expression ({reason}); RE2 has no look-around") from None
    return text


def _in_every_language(text: object) -> object:
    """Plain text is English, which also stands in for a language that was left out."""
    if isinstance(text, str):
        return {"en": text, "zh": text}
    if isinstance(text, dict) and "en" not in text:
        raise ValueError("needs `en`")
    return {"zh": text["en"], **text} if isinstance(text, dict) else text


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Patterns = Annotated[tuple[Annotated[str, AfterValidator(_pattern)], ...], BeforeValidator(_listed)]
Title = Annotated[dict[Language, Annotated[str, Field(max_length=LONGEST_TITLE)]], BeforeValidator(_in_every_language)]
Sentence = Annotated[
    dict[Language, Annotated[str, Field(max_length=LONGEST_STEP)]], BeforeValidator(_in_every_language)
]


class Cause(Settings):
    title: Title  # follows the component's name and a colon
    next_step: Sentence  # like the title, text or {en: …, zh: …}
    reported_as: Name | None = None  # the report's `cause`, where that is not this entry's key
    category: Category = "middleware"
    kind: FindingKind = "fault"  # of the finding
    shows: tuple[Effect, ...] = ("slow", "fail")  # how it reaches callers
    echo: Effect | None = None  # it also appears in a sound component whose dependency is slow, or fails
    caused_by: Names = ()  # causes that bring this one about
    vague: bool = False  # it says what state the component is in, and not why
    or_caller: Name | None = None  # the caller's mistake that gives the same error, such as wrong_address
    or_neighbour: bool = False  # a neighbour's release gives it too, by sending new queries or data of another shape

    def mechanism(self, rule: str) -> Mechanism:
        return Mechanism(rule=rule, **self.model_dump(exclude={"reported_as", "kind"}))


class Check(Settings):
    """PromQL, in which `$target` stands for the labels that tell targets apart and `$range` for a rate's range."""

    expr: str
    unit: Unit
    above: float | None = None  # the threshold; give this or `below`
    below: float | None = None
    why: str  # the reason for the threshold
    says: Sentence  # a sentence with {value}, and any of the result's labels in braces
    cause: Name  # a key of `causes`, here or in the general pack
    lasts: Duration = Field(timedelta(seconds=10), alias="for")  # how long it must last
    rises: float | None = Field(None, gt=1)  # it must also be this many times its baseline
    about: str | None = None  # the label that names the component, where that is not the scraped target
    peer: str | None = None  # the label that names the callee at fault
    instance: str | None = None  # the label that names the callee's instance
    risk: bool = False  # it warns of harm to come, and is never a cause
    # What `rootcall check` makes a date from: a share that breaks at 1, the days left, or the seconds since it broke.
    forecast: Literal["share", "days_left", "seconds_past"] | None = None

    @model_validator(mode="after")
    def _one_threshold(self) -> Self:
        if (self.above is None) == (self.below is None):
            raise ValueError("needs either `above` or `below`")
        if self.rises and self.above is None:
            raise ValueError("`rises` needs `above`")
        return self

    def __hash__(self) -> int:
        return hash((self.expr, self.cause))  # `says` is a dict


class Reading(Settings):
    """A figure that people ask for. PromQL as in a check; `$window` is the length of the time asked about."""

    title: Title
    expr: str
    unit: Unit | Literal["time"] = "count"  # time: epoch seconds
    words: str = ""  # others that a question may use for it
    label: str | None = None  # the answer is this label's value, and not the number
    states: dict[int, Title] = Field(default_factory=dict)  # the answer is the name of its value
    needs: str = ""  # it is no answer to a question without one of these words


class Error(Settings):
    """What a server or its clients write when it fails. Groups `peer` and `instance` name whom it is about."""

    match: Patterns  # RE2, in any letter case, like every pattern of a pack
    cause: Name
    # Whose it is: the server's, the caller's for its own configuration, or that of whoever logged it.
    fault: Literal["server", "caller", "writer"] = "server"
    own: bool = False  # only the technology's own log can say it
    addressed: bool = True  # an address in the error is the failing server's
    once: bool = False  # it is written once, and the state that it tells of goes on
    until: Patterns = ()  # what the same log says when that state ends


class Signature(Settings):
    """An error as Kubernetes shows it, at some stages of a pod's life. Within a stage the first match wins."""

    stages: Annotated[tuple[Stage, ...], BeforeValidator(_listed)]
    match: Patterns = ()
    like: Names = ()  # other packs' errors, such as redis/password, whose patterns count too
    cause: Name
    says: Sentence  # follows the workload; may use the pattern's named groups, {container}, {image} and {node}
    field: str  # the field at fault, with the same placeholders
    fix: Sentence  # with the same placeholders
    strength: float = Field(0.9, gt=0, le=1)
    blame: Literal["node", "namespace"] | None = None  # when it is not the workload that is at fault
    shared: Literal["node", "namespace"] | None = None  # at fault if many workloads get this message


class Event(Settings):
    """A line of the technology's own log. Groups `version`, `address` and `port` are read."""

    match: Patterns
    kind: EventKind


class Calls(Settings):
    """A metric whose labels name what the component calls, such as a proxy's back ends."""

    metric: str
    peer: str


class Pack(Settings):
    title: str = ""  # its name for people
    # "runtime": it runs other people's services, so no component is named after it.
    kind: EntityKind | Literal["runtime"] = "service"
    names: Names = ()  # of its jobs, logs, processes, images and `db.system`
    ports: Annotated[tuple[int, ...], BeforeValidator(_listed)] = ()  # its usual ones
    speaks: Name | None = None  # it stands in front of that technology, whose clients it serves
    recognised_by: Names = ()  # metrics that every target of this technology has
    exporter: bool = False  # those come from a process other than the component
    prefixes: Names = ()  # of its metrics, whose meaning is then never guessed from their names
    address_labels: Names = ()  # labels of `recognised_by` that hold the component's own address, or its port
    alias_labels: Names = ()  # and those that hold its name
    clients: Patterns = ()  # text in an error which shows that the callee is of this technology
    formats: tuple[LogFormat, ...] = ()  # of its own log, which no other technology writes
    log_paths: Names = ()  # globs of where its packages put that log; `rootcall init` offers those that exist
    metrics: tuple[MetricRule, ...] = ()
    calls: tuple[Calls, ...] = ()
    runs: tuple[Calls, ...] = ()  # metrics whose label `peer` names the processes on a machine
    checks: dict[Name, Check] = Field(default_factory=dict)
    readings: dict[Name, Reading] = Field(default_factory=dict)
    errors: dict[Name, Error] = Field(default_factory=dict)
    signatures: dict[Name, Signature] = Field(default_factory=dict)  # read from the kubernetes pack alone
    harmless: Patterns = ()  # what its own log calls an error, and is routine
    events: dict[Name, Event] = Field(default_factory=dict)
    causes: dict[Name, Cause] = Field(default_factory=dict)
