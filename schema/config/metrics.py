"""The `metrics` section."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rootcall.schema.config.alibaba import AlibabaSource
from rootcall.schema.entity import EntityKind
from rootcall.schema.settings import HttpSource, Regex, Settings, Url

Signal = Literal[
    "latency", "error_ratio", "error_rate", "traffic",
    "cpu_ratio", "cpu_throttling", "cpu_usage", "memory_ratio", "memory_usage", "disk_ratio", "disk_io",
    "network_usage", "network_errors", "pool_ratio", "pool_waiting", "pool_timeouts",
    "queue_depth", "queue_age", "dead_letters", "restarts", "up", "info", "other", "ignore",
]  # fmt: skip


class MetricLabels(Settings):
    """Which labels play each role, most telling first."""

    queue: tuple[str, ...] = ()
    service: tuple[str, ...] = ()
    pod: tuple[str, ...] = ()
    job: tuple[str, ...] = ()
    node: tuple[str, ...] = ()
    instance: tuple[str, ...] = ()
    probed: tuple[str, ...] = ()  # the address that a probe checks
    namespace: tuple[str, ...] = ()
    cluster: tuple[str, ...] = ()
    environment: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    peer: tuple[str, ...] = ()  # the callee; it makes any request metric a client's
    address: tuple[str, ...] = ()  # the callee, but only on a metric known to be a client's
    peer_namespace: tuple[str, ...] = ()
    part: tuple[str, ...] = ()  # a container, pool or mount, which has a limit of its own
    statistic: tuple[str, ...] = ()
    operation: tuple[str, ...] = ()  # a route or method, which the check of a release looks at one by one
    shared_jobs: tuple[str, ...] = ()  # not labels: jobs that scrape several services, each then named after its host

    def then_usual(self, role: str) -> tuple[str, ...]:
        return (*getattr(self, role), *_USUAL_LABELS.get(role, "").split())


# Those that say what a series, or an alert on it, is about.
_USUAL_LABELS = {
    "queue": "queue queue_name topic subscription messaging_destination_name dimension_QueueName QueueName",
    "service": "exported_service service service_name service.name serviceName ServiceName app application app_name"
    " app_kubernetes_io_name k8s_deployment_name deployment statefulset daemonset workload svc microservice"
    " function_name FunctionName dimension_ServiceName dimension_FunctionName"
    " compose_service docker_compose_service com_docker_compose_service swarm_service consul_service",
    "pod": "exported_pod pod pod_name k8s_pod_name k8s.pod.name kubernetes_pod_name",
    "job": "exported_job job component container_label_com_docker_compose_service container_name container"
    " module entity",
    "node": "node node_name nodename k8s_node_name kubernetes_node host hostname host_name machine instance_id",
    "instance": "service_instance_id exported_instance instance replica",
    "namespace": "exported_namespace namespace k8s_namespace_name k8s.namespace.name kubernetes_namespace",
    "cluster": "cluster k8s_cluster_name",
    "environment": "environment env deployment_environment_name deployment_environment",
    "version": "version service_version service.version app_version app_kubernetes_io_version revision",
}


class MetricRule(Settings):
    """What the metrics of some name mean."""

    metric: Regex  # matched in full
    signal: Signal
    where: str = ""  # label matchers, as between PromQL's braces
    per: tuple[str, ...] = ()  # selectors; the first that exists is the divisor
    counter: bool | None = None  # None: told from the name and the data
    scale: float | None = Field(None, gt=0)  # to seconds, bytes, cores or a share of 1; None: told from the name
    invert: bool = False  # the value is the share that is left, or that succeeded
    client: bool | None = None  # it measures calls made, not calls served
    kind: EntityKind | None = None
    labels: MetricLabels = Field(default_factory=MetricLabels)  # each role given replaces the usual labels


class MetricsSource(HttpSource):
    type: Literal["prometheus", "zabbix"] = "prometheus"
    grafana_url: Url | None = None
    grafana_datasource: str | None = None  # its uid
    # The most series that a scan reads of one metric, and the most series-hours of a query. For Zabbix the default is
    # 2,000. Prometheus reads this many series over an hour in about a second.
    max_series: int = Field(100_000, ge=1)


class CloudMonitorSource(AlibabaSource):
    type: Literal["cloudmonitor"]
    # The id of each resource to read, with the name that logs and people call it. By default all, named by their ids.
    resources: dict[str, str] = Field(default_factory=dict)
    max_series: int = Field(2000, ge=1)  # every sample is a row of JSON


def _prometheus_by_default(source: object) -> object:
    return {"type": "prometheus", **source} if isinstance(source, dict) else source


_AnySource = Annotated[
    MetricsSource | CloudMonitorSource, Field(discriminator="type"), BeforeValidator(_prometheus_by_default)
]


class MetricsSettings(Settings):
    sources: dict[str, _AnySource] = Field(default_factory=dict)
    labels: MetricLabels = Field(default_factory=MetricLabels)  # tried before the usual ones
    rules: tuple[MetricRule, ...] = ()  # tried before the built-in ones
