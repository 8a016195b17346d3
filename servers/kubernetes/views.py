"""Objects, events, logs and releases in the compact shapes that the tools return."""

from collections import deque
from collections.abc import Iterator
from typing import Literal

from pydantic import JsonValue

from rootcall.schema.base import Model
from rootcall.schema.envelope import JsonObject
from rootcall.schema.window import Moment, Window
from rootcall.servers.kit.loglines import Level, is_error, join_stack_traces, level_of
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.kubernetes import helm
from rootcall.servers.kubernetes.cluster import owner_name
from rootcall.servers.kubernetes.conditions import failed_condition
from rootcall.servers.kubernetes.masking import masked
from rootcall.servers.kubernetes.objects import Event, KubeObject, moment, spelled
from rootcall.servers.kubernetes.podlogs import line_of
from rootcall.servers.kubernetes.pods import Pod
from rootcall.servers.kubernetes.rollouts import Revision

# Short enough that one item fits the smallest page that policy allows.
MAX_TEXT_CHARS = 2000
MAX_DIFFERENCE_CHARS = 160
_BOOKKEEPING = frozenset({"uid", "resourceVersion", "selfLink", "managedFields", "containerID", "lastProbeTime"})


class Row(Model):
    name: str
    namespace: str | None = None
    service: str | None = None  # the workload that it belongs to
    status: str | None = None
    healthy: bool = True
    created: Moment | None = None
    source: str | None = None  # set when there are several


class Resources(Model):
    kind: str
    resources: list[Row]


class EventRow(Model):
    object: str
    namespace: str | None = None
    type: Literal["Warning", "Normal"]
    reason: str
    message: str
    count: int
    first: Moment | None = None
    last: Moment | None = None
    source: str | None = None


class Events(Model):
    events: list[EventRow]


class Part(Model):
    path: str
    value: JsonValue


class Description(Model):
    resource: Row
    fields: list[Part]
    events: list[EventRow]


class LogLine(Model):
    number: int
    time: Moment | None = None
    level: Level | None = None
    text: str


class PodLog(Model):
    namespace: str
    pod: str
    container: str
    previous: bool
    lines: list[LogLine]


class History(Model):
    namespace: str
    service: str
    revisions: list[Revision]


class Release(Model):
    name: str
    namespace: str
    revision: int
    status: str
    chart: str | None = None
    app_version: str | None = None
    deployed: Moment | None = None
    description: str | None = None
    source: str | None = None


class Releases(Model):
    releases: list[Release]


def shortened(text: str, limit: int = MAX_TEXT_CHARS) -> str:
    """Keeps both ends, since an error's reason comes last. Redact first: half a secret is not recognised."""
    return text if len(text) <= limit else f"{text[: limit // 2 - 2]} … {text[-(limit // 2 - 1) :]}"


def _status(item: KubeObject) -> tuple[str, bool]:
    match item.kind:
        case "Pod":
            pod = Pod(item)
            is_healthy = pod.ready or pod.phase == "Succeeded"
            return f"{pod.state}, {pod.restarts} restart(s), on {pod.node or 'no node'}", is_healthy
        case "Deployment" | "StatefulSet" | "ReplicaSet" | "DaemonSet":
            ready = item.number("status.readyReplicas") + item.number("status.numberReady")
            wanted = item.number("status.desiredNumberScheduled", item.number("spec.replicas", 1))
            return f"{ready}/{wanted} ready", ready >= wanted
        case "Node":
            up = item.has("Ready")
            return ("Ready" if up else "NotReady") + (", cordoned" if item.flag("spec.unschedulable") else ""), up
        case "Service":
            ports = " ".join(f"{part.text('port')}:{part.text('targetPort')}" for part in item.each("spec.ports"))
            return f"{item.text('spec.type')} {ports} selects {spelled(item.pairs('spec.selector')) or 'nothing'}", True
        case "Secret" | "ConfigMap":
            return f"{len(item.pairs('data'))} key(s)", True
        case "ResourceQuota":
            used = item.pairs("status.used")
            shares = (f"{key} {used.get(key, 0)}/{hard}" for key, hard in item.pairs("status.hard").items())
            return ", ".join(shares), True
    if item.is_custom and (failed := failed_condition(item)):
        return failed.state, False
    holding = [part.text("type") for part in item.each("status.conditions") if part.text("status") == "True"]
    status = item.text("status.phase") or ", ".join(holding)
    return status, not any(word in status for word in ("Pending", "Failed", "Lost"))


def row_of(item: KubeObject, source: str | None = None) -> Row:
    status, healthy = _status(item)
    service = owner_name(item) if item.namespace else None
    return Row(
        name=item.name,
        namespace=item.namespace or None,
        service=service,
        status=shortened(status) or None,
        healthy=healthy,
        created=item.created,
        source=source,
    )


def event_row(event: Event, redact: Redact, source: str | None = None) -> EventRow:
    kind, namespace, name = event.about
    return EventRow(
        object=f"{kind}/{name}",
        namespace=namespace or None,
        type="Warning" if event.warning else "Normal",
        reason=event.reason,
        message=shortened(redact(event.message)),
        count=event.count,
        first=event.first,
        last=event.last,
        source=source,
    )


def parts_of(item: KubeObject, redact: Redact) -> list[Part]:
    """The object in pieces small enough to page, without bookkeeping, empty fields or sensitive values."""
    body: JsonObject = {key: value for key, value in item.raw.items() if key not in ("kind", "apiVersion")}
    return list(_split("", _pruned(masked(body), redact)))


def _pruned(value: JsonValue, redact: Redact) -> JsonValue:
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if key not in _BOOKKEEPING and item not in (None, [])}
        return {key: _pruned(item, redact) for key, item in kept.items()}
    if isinstance(value, list):
        return [_pruned(item, redact) for item in value]
    return redact(value) if isinstance(value, str) else value


def _split(path: str, value: JsonValue) -> Iterator[Part]:
    if path and len(str(value)) <= MAX_TEXT_CHARS:
        yield Part(path=path, value=value)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _split(f"{path}.{key}" if path else key, item)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _split(f"{path}[{index}]", item)
    else:
        yield Part(path=path, value=shortened(str(value)))


def log_lines(
    log: bytes, text: str | None, window: Window | None, limit: int, redact: Redact
) -> tuple[list[LogLine], int]:
    """The newest matching records, with errors kept before any other, and how many matched in all."""
    lines = [line_of(raw) for raw in log.split(b"\n")]
    wanted = (text or "").casefold()
    errors: deque[tuple[int, str]] = deque(maxlen=limit)
    others: deque[tuple[int, str]] = deque(maxlen=limit)
    total = 0
    for index, record in join_stack_traces(line.text for line in lines):
        time = lines[index].time
        if (window and time and time not in window) or wanted not in record.casefold():
            continue
        # Matching what redaction hides would let a caller guess a secret letter by letter.
        if wanted and wanted not in redact(record).casefold():
            continue
        total += 1
        (errors if is_error(level_of(record)) else others).append((index, record))
    kept = sorted([*others, *errors][-limit:])
    return [
        LogLine(number=index + 1, time=lines[index].time, level=level_of(record), text=shortened(redact(record)))
        for index, record in kept
    ], total


def trimmed(revision: Revision, redact: Redact) -> Revision:
    def short(text: str | None) -> str | None:
        return text and shortened(redact(text), MAX_DIFFERENCE_CHARS)

    shown = [one.but(before=short(one.before), after=short(one.after)) for one in revision.differences]
    return revision.but(differences=shown)


def release_of(item: KubeObject, source: str | None) -> Release:
    labels, summary = item.labels, item.pairs(helm.SUMMARY_KEY)
    version = labels.get("version", "")
    return Release(
        name=labels.get("name", item.name),
        namespace=item.namespace,
        revision=int(version) if version.isdecimal() and len(version) < 10 else 0,
        status=labels.get("status", "unknown"),
        chart=summary.get("chart"),
        app_version=summary.get("appVersion") or None,
        deployed=moment(summary.get("deployed", "")) or item.created,
        description=summary.get("description") or None,
        source=source,
    )
