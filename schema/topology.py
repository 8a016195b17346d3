"""Who depends on whom, and what changed."""

from typing import Literal

from pydantic import Field

from rootcall.schema.base import Model
from rootcall.schema.entity import Entity
from rootcall.schema.window import Moment

ChangeKind = Literal["deploy", "config", "flag", "scale", "infrastructure", "restart", "reload", "schema", "other"]


class Edge(Model):
    """`caller` depends on `callee`."""

    caller: Entity
    callee: Entity
    calls: int | None = None
    inferred: bool = False  # from a proxy, a log or an error message, which show only some of a component's calls


class Component(Model):
    """What one source knows of a component. The host joins the sources' views on these facts."""

    entity: Entity
    technology: str | None = None  # a pack's name
    speaks: str | None = None  # the technology that it stands in front of
    # What the entity is named after: its technology ("product"), where it listens ("address"), or neither.
    naming: Literal["own", "product", "address"] = "own"
    addresses: list[str] = Field(default_factory=list)  # host:port, where it listens
    hosts: list[str] = Field(default_factory=list)  # where its instances run
    aliases: list[str] = Field(default_factory=list)  # what a certificate or a proxy calls it
    part_of: str | None = None  # its log's folder or its shared job, which another source may know as a component
    answered: bool = True  # False: it is only an address to which calls failed


class Known(Model):
    """One component, with what all sources together know of it."""

    entity: Entity
    technology: str | None = None
    owner: str | None = None
    addresses: list[str] = Field(default_factory=list)
    hosts: list[str] = Field(default_factory=list)
    other_names: list[str] = Field(default_factory=list)  # what some source's tools call it
    seen_in: list[str] = Field(default_factory=list)
    calls: list[str] = Field(default_factory=list)
    called_by: list[str] = Field(default_factory=list)
    findings: list[str] = Field(default_factory=list)


class Change(Model):
    entity: Entity
    kind: ChangeKind
    at: Moment
    summary: str
    before: str | None = None
    after: str | None = None
    author: str | None = None
    link: str | None = None
    instances: list[str] = Field(default_factory=list)  # those that run the change, while others still do not


class ChangeList(Model):
    changes: list[Change]  # newest first
    truncated: bool = False  # the window holds older ones too


class Resource(Model):
    """An entry of the CMDB."""

    entity: Entity
    id: str
    aliases: list[str] = Field(default_factory=list)
    project: str | None = None
    app: str | None = None
    owner: str | None = None
    repository: str | None = None
    attributes: dict[str, str] = Field(default_factory=dict)
