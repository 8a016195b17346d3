"""Each rule: one thing is broken in a healthy cluster, and the strongest finding names it."""
# ruff: noqa: E501  (Kubernetes' messages stay whole, so that they can be searched for)

import pytest
import yaml

from rootcall.host.causes import catalogue
from rootcall.packs.loading import load_packs
from rootcall.schema.config.root import Config
from support.kubernetes_objects import Shop, ago, condition
from support.processes import ROOT

CASES = []
NO_NODE = "0/3 nodes are available: 1 node(s) had untolerated taint {node-role.kubernetes.io/control-plane: }, "
UNBOUND = "0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims."
REFUSED = "dial tcp 10.1.0.4:7071: connect: connection refused"


def case(cause, entity="cart", at_least=0.85):
    def register(damage):
        CASES.append(pytest.param(damage, cause, entity, at_least, id=f"{cause}-{len(CASES)}"))
        return damage

    return register


def table(damage, rows):
    """One case per message; a row's value is the cause, or the cause with the entity and least strength."""
    for message, expected in rows.items():
        case(*([expected] if isinstance(expected, str) else expected))(
            lambda shop, message=message: damage(shop, message)
        )


def refused(shop, message):
    shop.event(shop.cart.without_pod().replica_set, "FailedCreate", f'Error creating: pods "cart-" {message}')


QUOTA = "is forbidden: exceeded quota: team, requested: {0}=1, used: {0}=4, limited: {0}=4".format
table(refused, {
    'is forbidden: error looking up service account shop/cart: serviceaccount "cart" not found': "service_account_missing",
    QUOTA("requests.cpu"): ("cpu_quota_exceeded", "shop"),
    QUOTA("limits.memory"): ("memory_quota_exceeded", "shop"),
    QUOTA("count/pods"): ("pod_quota_exceeded", "shop"),
    QUOTA("requests.storage"): ("storage_quota_exceeded", "shop"),
    QUOTA("requests.nvidia.com/gpu"): ("quota_exceeded", "shop"),
    "is forbidden: failed quota: team: must specify limits.cpu for: app": "quota_requires_resources",
    "is forbidden: maximum memory usage per Container is 1Gi, but limit is 2Gi": "limit_range_violated",
    'is forbidden: violates PodSecurity "restricted:latest": privileged': "pod_security_violated",
    'Internal error occurred: failed calling webhook "guard.example": no endpoints': "admission_webhook_unavailable",
    'admission webhook "guard.example" denied the request: no owner label': "admission_policy_denied",
    "is forbidden: no PriorityClass with name urgent was found": "priority_class_missing",
    'is forbidden: pod rejected: RuntimeClass "gvisor" not found': "runtime_class_missing",
    "is forbidden: unable to create new content in namespace shop because it is being terminated": ("namespace_terminating", "shop"),
    "is invalid: spec.containers[0].image: Required value": "pod_spec_invalid",
})  # fmt: skip

table(lambda shop, reason: shop.cart.pending(f"{NO_NODE}2 {reason}."), {
    "Insufficient cpu": "insufficient_cpu",
    "Insufficient memory": "insufficient_memory",
    "Insufficient nvidia.com/gpu": "insufficient_resource",
    "Too many pods": "node_pod_limit_reached",
    "node(s) didn't match pod anti-affinity rules": "pod_anti_affinity_conflict",
    "node(s) didn't satisfy existing pods anti-affinity rules": "pod_anti_affinity_conflict",
    "node(s) didn't match pod affinity rules": "pod_affinity_unsatisfied",
    "node(s) didn't match pod topology spread constraints": "topology_spread_unsatisfied",
    "node(s) didn't have free ports for the requested pod ports": "host_port_conflict",
    "node(s) had volume node affinity conflict": "volume_node_affinity_conflict",
    "node(s) exceed max volume count": "volume_limit_reached",
    "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode": "volume_in_use",
})  # fmt: skip

table(lambda shop, message: shop.cart.waiting("ContainerCreating").warn("Failed", message), {
    "Failed to create pod sandbox: container init was OOM-killed (memory limit too low?)": "out_of_memory",
    'MountVolume.SetUp failed for volume "tls" : secret "cart-tls" not found': "secret_missing",
    'MountVolume.SetUp failed for volume "conf" : configmap "cart" not found': "configmap_missing",
    'MountVolume.SetUp failed for volume "conf" : configmap references non-existent config key: a.yml': "config_key_missing",
    'Multi-Attach error for volume "pv-1" Volume is already used by pod(s) old': "volume_in_use",
    'MountVolume.SetUp failed for volume "d" : hostPath type check failed: /d is not a directory': "host_path_missing",
    "driver name disk.example not found in the list of registered CSI drivers": "csi_driver_missing",
    'MountVolume.SetUp failed for volume "d" : mount failed\nmount.nfs: access denied by server': "volume_permission_denied",
    'AttachVolume.Attach failed for volume "pv-1" : timed out': "volume_mount_failed",
    "dial unix /run/containerd/containerd.sock: connect: no such file or directory": ("container_runtime_down", "n2"),
    "failed to setup network for sandbox: no IP addresses available in range set": ("pod_ips_exhausted", "n2"),
    'failed to setup network for sandbox "ab": plugin type="calico" failed (add)': ("node_network_not_ready", "n2"),
    'failed to get sandbox runtime: no runtime for "kata" is configured': "runtime_class_missing",
})  # fmt: skip

table(lambda shop, message: shop.cart.waiting("ImagePullBackOff").warn("Failed", message), {
    "couldn't parse image name \"Cart:1\": invalid reference format": "image_name_invalid",
    'Container image "cart:1" is not present with pull policy of Never': "image_never_pulled",
    "code = NotFound desc = no match for platform in manifest: not found": "image_wrong_platform",
    'Head "https://registry.example/v2/": dial tcp: lookup registry.example: no such host': "registry_dns_failure",
    "429 Too Many Requests - Server message: toomanyrequests": "registry_rate_limited",
    "tls: failed to verify certificate: x509: certificate signed by unknown authority": "registry_certificate_untrusted",
    "failed to extract layer: no space left on device": ("node_disk_pressure", "n2"),
    'failed to resolve reference "registry.example/cart:2": registry.example/cart:2: not found': "image_not_found",
    "failed to authorize: failed to fetch anonymous token: dial tcp 10.9.9.9:443: i/o timeout": "registry_unreachable",
    "Unable to retrieve some image pull secrets (regcred); attempting to pull": "image_pull_secret_missing",
    "pull access denied, repository does not exist or may require authorization": "image_repository_denied",
    "failed to authorize: unexpected status: 401 Unauthorized": "image_pull_unauthorized",
    "Error: ImagePullBackOff": "image_pull_failed",
})  # fmt: skip

table(lambda shop, message: shop.cart.waiting("CreateContainerConfigError", message), {
    'secret "cart-db" not found': "secret_missing",
    "couldn't find key password in Secret shop/cart-db": "config_key_missing",
    "container has runAsNonRoot and image will run as root": "run_as_non_root_violated",
    'error mounting "/a" to rootfs at "/etc/a": not a directory': "volume_mount_failed",
    'exec: "serv": executable file not found in $PATH': "command_invalid",
    "PostStartHook failed": "lifecycle_hook_failed",
})  # fmt: skip

table(lambda shop, line: shop.cart.crashing(f"INFO starting\n{line}"), {
    'FATAL:  password authentication failed for user "cart"': "dependency_credentials_rejected",
    "WRONGPASS invalid username-password pair": "dependency_credentials_rejected",
    'FATAL:  database "carts" does not exist': "database_missing",
    'pods is forbidden: User "system:serviceaccount:shop:cart" cannot list resource': "rbac_denied",
    "listen tcp :7070: bind: address already in use": "port_in_use",
    "listen tcp :80: bind: permission denied": "privileged_port_denied",
    "java.lang.OutOfMemoryError: Java heap space": "heap_exhausted",
    "write /data/log: no space left on device": "volume_full",
    "mkdir /tmp/x: read-only file system": "filesystem_read_only",
    "open /data/state: permission denied": "volume_permission_denied",
    "exec /app: exec format error": "image_wrong_platform",
    "flag provided but not defined: -prot": "command_invalid",
    'panic: environment variable "CURRENCY" not set': "setting_missing",
    "ERROR failed to parse config: unexpected token": "config_invalid",
    "ERROR x509: certificate has expired or is not yet valid": ("dependency_certificate_rejected", "cart", 0.7),
    "ERROR lookup rates.example on 10.96.0.10:53: no such host": ("dns_lookup_failed", "cart", 0.7),
    "ERROR dial tcp 10.8.0.1:443: connect: connection refused": ("dependency_unreachable", "cart", 0.6),
    "ERROR max number of clients reached": ("connections_exhausted", "cache"),
    "ERROR something nobody has seen before": ("workload_unhealthy", "cart", 0.5),
})  # fmt: skip


def failed(shop, message):
    shop.cart.deployed().unready()
    shop.cart.pod["status"] |= {"phase": "Failed", "reason": "Evicted", "message": message}


table(failed, {
    "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi.": ("ephemeral_storage_exceeded", "cart", 0.5),
    "The node was low on resource: memory. Threshold quantity: 100Mi": ("node_memory_pressure", "n2", 0.5),
    "The node was low on resource: ephemeral-storage.": ("node_disk_pressure", "n2", 0.5),
    "Preempted in order to admit critical pod": ("pod_preempted", "cart", 0.5),
    "Pod was active on the node longer than the specified deadline": ("job_deadline_exceeded", "cart", 0.5),
})  # fmt: skip

for kind in ("liveness", "readiness", "startup"):
    for cause, probe, message in (
        ("port", {"httpGet": {"port": 7071}}, REFUSED),
        ("protocol", {"httpGet": {"port": 7070}}, 'malformed HTTP response "\\x00"'),
        ("path", {"httpGet": {"port": 7070, "path": "/helth"}}, "HTTP probe failed with statuscode: 404"),
    ):
        case(f"{kind}_probe_wrong_{cause}")(lambda shop, all=(kind, probe, message): shop.cart.probe_fails(*all))
for kind in ("liveness", "startup"):
    case(f"{kind}_probe_too_early")(
        lambda shop, k=kind: shop.cart.probe_fails(k, {"tcpSocket": {"port": 7070}}, REFUSED)
    )


@case("liveness_probe_too_early")
def _(shop):
    shop.cart.probe_fails("liveness", {"tcpSocket": {"port": 7070}}, REFUSED).logs("ERROR profiler: failed to connect")


@case("probe_command_invalid")
def _(shop):
    shop.cart.probe_fails("readiness", {"exec": {"command": ["curl"]}}, '"curl": executable file not found in $PATH')


@case("readiness_probe_wrong_protocol")
def _(shop):
    shop.cart.container["livenessProbe"] = {"httpGet": {"port": 7070}}
    shop.cart.probe_fails("readiness", {"grpc": {"port": 7070}}, "timeout: failed to connect service")


@case("readiness_probe_wrong_port")
def _(shop):
    """A service mesh has rewritten the pod's probe to go through its sidecar."""
    cart = shop.cart.probe_fails("readiness", {"httpGet": {"port": 7071}}, "HTTP probe failed with statuscode: 500")
    cart.pod["spec"] = cart.spec | {"containers": [cart.container | {"readinessProbe": {"httpGet": {"port": 15020}}}]}


@case("workload_unhealthy", at_least=0.5)
def _(shop):
    shop.cart.probe_fails("readiness", {"httpGet": {"port": 7070}}, "HTTP probe failed with statuscode: 503")


case("out_of_memory")(lambda shop: shop.cart.crashing(code=137, reason="OOMKilled"))
case("out_of_memory", at_least=0.7)(lambda shop: shop.cart.ended(137, "OOMKilled", restarts=1, minutes=8, ran=500))
case("container_exits_early")(lambda shop: shop.cart.crashing(code=0, reason="Completed"))
case("command_invalid")(lambda shop: shop.cart.crashing(code=127))
case("scheduler_down", "control")(lambda shop: shop.cart.pending())
case("scheduler_name_unknown")(lambda shop: shop.cart.pending().spec.update(schedulerName="batch"))
case("scheduling_gated", at_least=0.5)(lambda shop: shop.cart.pending().spec.update(schedulingGates=[{"name": "q"}]))
case("node_selector_mismatch")(lambda shop: shop.cart.pending(NO_NODE).spec.update(nodeSelector={"disk": "ssd"}))


@case("port_in_use")
def _(shop):
    shop.cart.crashing().spec["containers"].append({"name": "proxy", "ports": [{"containerPort": 7070}]})
    shop.cart.pod["status"]["containerStatuses"].append({"name": "proxy", "ready": True, "state": {"running": {}}})


@case("pod_stuck_terminating", at_least=0.5)
def _(shop):
    shop.copy_of(shop.cart.pod, "cart-old")["metadata"] |= {"deletionTimestamp": ago(10), "finalizers": ["a.example/b"]}


@case("node_affinity_mismatch")
def _(shop):
    """Only the control plane's node qualifies, and its taint is not the fault."""
    term = {"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "NotIn", "values": ["n1", "n2"]}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    shop.cart.pending(NO_NODE).spec["affinity"] = {"nodeAffinity": required}


def pinned_to_n2(shop, **spec):
    shop.cart.pending(NO_NODE).spec["nodeSelector"] = {"kubernetes.io/hostname": "n2"}
    shop.nodes["n2"]["spec"] |= spec


case("node_cordoned")(lambda shop: pinned_to_n2(shop, unschedulable=True))
case("taint_not_tolerated")(lambda shop: pinned_to_n2(shop, taints=[{"key": "gpu", "effect": "NoSchedule"}]))


@case("kubelet_down", "n2")
def _(shop):
    pinned_to_n2(shop, taints=[{"key": "node.kubernetes.io/unreachable", "effect": "NoSchedule"}])
    shop.nodes["n2"]["status"]["conditions"] = [condition("Ready", "Unknown", 6)]


def node_says(shop, said):
    name, status, message = said
    conditions = shop.nodes["n2"]["status"]["conditions"]
    conditions.insert(0, condition(name, status, 6, message=message))
    shop.cart.waiting("ContainerCreating")


table(node_says, {
    ("Ready", "Unknown", "Kubelet stopped posting node status."): ("kubelet_down", "n2"),
    ("Ready", "False", "PLEG is not healthy"): ("container_runtime_down", "n2"),
    ("Ready", "False", "container runtime network not ready: cni plugin not initialized"): ("node_network_not_ready", "n2"),
    ("Ready", "False", "node is shutting down"): ("node_not_ready", "n2"),
    ("PIDPressure", "True", ""): ("node_pid_pressure", "n2"),
    ("KernelDeadlock", "True", ""): ("node_kernel_deadlock", "n2"),
    ("ReadonlyFilesystem", "True", ""): ("node_filesystem_read_only", "n2"),
})  # fmt: skip


def unbound(shop, claim=None, volume=None, message=UNBOUND):
    shop.cart.pending(message).spec["volumes"] = [{"name": "d", "persistentVolumeClaim": {"claimName": "data"}}]
    shop.add("StorageClass", "fast", None, provisioner="disk.example")
    shop.add("StorageClass", "local", None, provisioner="kubernetes.io/no-provisioner")
    if claim is not None:
        spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "2Gi"}}} | claim
        shop.add("PersistentVolumeClaim", "data", spec=spec, status={"phase": "Pending"})
    if volume is not None:
        spec = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "2048Mi"}}
        shop.add("PersistentVolume", "pv", None, spec=spec | volume)
        shop.add("PersistentVolume", "another", None, spec=spec | {"claimRef": {"name": "x"}, "storageClassName": "y"})


for cause, claim, volume in (
    ("storage_class_missing", {"storageClassName": "fsat"}, {}),
    ("volume_provisioning_failed", {"storageClassName": "fast"}, {}),
    ("claim_storage_class_mismatch", {"storageClassName": "local"}, {}),
    ("claim_selector_mismatch", {"selector": {"matchLabels": {"tier": "gold"}}}, {}),
    ("claim_capacity_mismatch", {}, {"capacity": {"storage": "2G"}}),
    ("claim_access_mode_mismatch", {"accessModes": ["ReadWriteMany"]}, {}),
    ("claim_volume_mode_mismatch", {"volumeMode": "Block"}, {}),
    ("volume_already_bound", {}, {"claimRef": {"namespace": "shop", "name": "other"}}),
    ("volume_node_affinity_conflict", {}, {"nodeAffinity": {"required": {}}}),
    ("volume_missing", {"volumeName": "gone"}, {}),
    ("no_volume_available", {}, None),
):
    case(cause)(lambda shop, claim=claim, volume=volume: unbound(shop, claim, volume))
case("claim_missing")(lambda shop: unbound(shop, message='persistentvolumeclaim "data" not found.'))


def quota(shop, resource, used, hard):
    shop.add("ResourceQuota", "team", status={"hard": {resource: hard}, "used": {resource: used}})


@case("storage_quota_exceeded", "shop")
def _(shop):
    unbound(shop, message='persistentvolumeclaim "data" not found.')
    quota(shop, "requests.storage", "10Gi", "10Gi")


@case("service_quota_exceeded", "shop")
def _(shop):
    shop.objects.remove(shop.cart.deployed().service)
    quota(shop, "services", "4", "4")


case("service_missing")(lambda shop: shop.objects.remove(shop.cart.deployed().service))
case("service_selector_mismatch")(lambda shop: shop.cart.deployed().service["spec"].update(selector={"app": "kart"}))
case("service_selector_mismatch")(lambda shop: shop.cart.deployed().service["spec"].update(selector={"app": "web"}))
case("service_target_port_mismatch")(lambda shop: shop.cart.deployed().port.update(targetPort=80))
case("service_target_port_mismatch")(lambda shop: shop.cart.deployed().port.update(targetPort="grpc"))
case("service_protocol_mismatch")(lambda shop: shop.cart.deployed().port.update(protocol="UDP"))
case("service_port_mismatch")(lambda shop: shop.cart.deployed().port.update(port=7000))
case("dependency_port_wrong")(lambda shop: shop.cart.deployed().env(CACHE_ADDR="cache:6380"))
case("dependency_port_wrong", "orders")(lambda shop: shop.orders.deployed().env(DB_PORT="5433"))
case("dependency_address_wrong")(lambda shop: shop.cart.deployed().env(CACHE_ADDR="cahce:6379"))
case("dependency_address_wrong", "web")(lambda shop: shop.web.deployed().env(ORDERS_URL="http://cart:7070"))


@case("dependency_address_wrong")
def _(shop):
    shop.cart.env(CACHE_ADDR="cache.staging.svc:6379").logs("ERROR lookup cache.staging.svc: no such host")


@case("service_target_port_mismatch")
def _(shop):
    """The objects do not say when the Service was edited, but its caller fails."""
    shop.cart.port["targetPort"] = 80
    shop.web.logs(f"ERROR dial tcp {shop.cart.ip}:7070: connect: connection refused")


@case("service_without_pods")
def _(shop):
    for item in (shop.cart.deployment, shop.cart.replica_set, shop.cart.pod):
        shop.objects.remove(item)
    shop.web.logs("ERROR cart:7070 unavailable")


@case("load_balancer_not_provisioned", "web")
def _(shop):
    shop.web.service["spec"]["type"] = "LoadBalancer"
    shop.event(shop.web.service, "SyncLoadBalancerFailed", "could not find any suitable subnets")


@case("scaled_to_zero")
def _(shop):
    shop.cart.without_pod().deployment["spec"]["replicas"] = 0
    shop.event(shop.cart.deployment, "ScalingReplicaSet", "Scaled down replica set cart to 0", type="Normal")


case("rollout_paused", at_least=0.5)(lambda shop: shop.cart.without_pod().deployment["spec"].update(paused=True))
case("workload_unhealthy", at_least=0.5)(lambda shop: shop.cart.without_pod())


def autoscaler(shop, state):
    status = {"conditions": [condition(state[0], state[1], 5, reason=state[2])]}
    shop.add("HorizontalPodAutoscaler", "cart", spec={"scaleTargetRef": {"name": "cart"}}, status=status)


table(autoscaler, {
    ("ScalingLimited", "True", "TooManyReplicas"): ("autoscaler_at_maximum", "cart", 0.5),
    ("ScalingActive", "False", "FailedGetResourceMetric"): ("autoscaler_without_metrics", "cart", 0.3),
})  # fmt: skip


def ingress(shop, routes, **spec):
    paths = [
        {"path": path, "backend": {"service": {"name": name, "port": {"number": port}}}} for path, name, port in routes
    ]
    shop.add("Ingress", "shop", minutes=5, spec={"rules": [{"http": {"paths": paths}}], **spec})


case("ingress_backend_missing", "orders")(lambda shop: ingress(shop, [("/", "order", 9000)]))
case("ingress_port_mismatch", "web")(lambda shop: ingress(shop, [("/", "web", 80)]))


@case("ingress_class_missing", "web")
def _(shop):
    shop.add("IngressClass", "nginx", None)
    ingress(shop, [("/", "web", 8080)], ingressClassName="traefik")


def gateway(shop, text):
    shop.add("ConfigMap", "routes", data={"routes": text})
    shop.app("edge").deployed().spec["volumes"] = [{"name": "routes", "configMap": {"name": "routes"}}]


ROUTES = {"web": "web", "orders": "orders", "cache": "cache", "db": "db", "cart": "orders"}
for entry in (
    "location /api/{0}/ {{\n  proxy_pass http://{1};\n}}\n",
    "  - id: {0}\n    uri: lb://${{HOST:{1}}}\n    predicates:\n      - Path=/v1/{0}/**\n",
):
    case("gateway_misroute")(lambda shop, entry=entry: gateway(shop, "".join(entry.format(*r) for r in ROUTES.items())))


def policy(shop, **spec):
    shop.add("NetworkPolicy", "fence", minutes=5, spec={"podSelector": {"matchLabels": {"app": "cart"}}, **spec})


case("network_policy_blocks")(policy)
case("network_policy_blocks")(
    lambda shop: policy(shop, ingress=[{"from": [{"podSelector": {"matchLabels": {"a": "b"}}}]}])
)
case("network_policy_blocks")(lambda shop: policy(shop, ingress=[{"ports": [{"port": 80}]}]))
case("network_policy_blocks")(lambda shop: policy(shop, policyTypes=["Egress"], egress=[{"ports": [{"port": 6379}]}]))
case("network_policy_blocks")(lambda shop: policy(shop, policyTypes=["Egress"], egress=[{"ports": [{"port": 53}]}]))
case("network_policy_blocks")(lambda shop: policy(shop, ingress=[{"from": [{"namespaceSelector": {}, "podSelector": {"matchLabels": {"a": "b"}}}]}]))  # fmt: skip
case("network_policy_blocks", "shop")(lambda shop: policy(shop, podSelector={}))


@case("pod_dns_misconfigured")
def _(shop):
    shop.cart.crashing("ERROR lookup cache: no such host").spec["dnsPolicy"] = "Default"


def custom(shop, kind, group, spec, status):
    shop.add(kind, "cart", apiVersion=f"{group}/v1", spec=spec, status=status)


for failed, cause in {"ResolvedRefs": "route_backend_missing", "Accepted": "route_not_accepted"}.items():
    parents = {"parents": [{"conditions": [condition(failed, "False", 5, reason="Refused")]}]}
    case(cause)(lambda shop, status=parents: custom(shop, "HTTPRoute", "gateway.networking.k8s.io", {}, status))


@case("gateway_not_programmed")
def _(shop):
    status = {"conditions": [condition("Programmed", "False", 5, reason="AddressNotAssigned")]}
    custom(shop, "Gateway", "gateway.networking.k8s.io", {}, status)


@case("certificate_not_issued")
def _(shop):
    status = {"conditions": [condition("Ready", "False", 5, reason="Expired")]}
    custom(shop, "Certificate", "cert-manager.io", {"secretName": "tls", "issuerRef": {"name": "acme"}}, status)
    shop.add("Ingress", "cart", spec={"tls": [{"secretName": "tls"}]})


@case("secret_not_synced")
def _(shop):
    status = {"conditions": [condition("Ready", "False", 5, reason="SecretSyncedError")]}
    custom(shop, "ExternalSecret", "external-secrets.io", {"secretStoreRef": {"name": "vault"}}, status)
    shop.cart.container["envFrom"] = [{"secretRef": {"name": "cart"}}]
    shop.cart.waiting("CreateContainerConfigError", 'secret "cart" not found')


@case("rollout_failed", at_least=0.5)
def _(shop):
    shop.cart.deployment |= {"kind": "Rollout", "apiVersion": "argoproj.io/v1alpha1"}
    shop.cart.deployment["status"]["conditions"] = [condition("Progressing", "False", 5, reason="RolloutAborted")]
    shop.cart.replica_set["metadata"]["ownerReferences"][0]["kind"] = "Rollout"


@case("sync_failed", at_least=0.5)
def _(shop):
    failed = {"type": "ComparisonError", "lastTransitionTime": ago(5), "message": "no such path"}
    resources = [{"kind": "Deployment", "name": "cart", "namespace": "shop"}, {"kind": "Service", "name": "db"}]
    status = {"conditions": [failed], "resources": resources}
    shop.add("Application", "store", apiVersion="argoproj.io/v1alpha1", status=status)


@case("sync_failed", at_least=0.5)
def _(shop):
    group = "helm.toolkit.fluxcd.io"
    shop.cart.deployment["metadata"]["labels"] = {f"{group}/name": "store", f"{group}/namespace": "shop"}
    status = {"conditions": [condition("Ready", "False", 5, reason="UpgradeFailed")]}
    shop.add("HelmRelease", "store", apiVersion=f"{group}/v2", status=status)


@case("scaler_failing", at_least=0.5)
def _(shop):
    status = {"conditions": [condition("Ready", "False", 5, reason="ScaledObjectCheckFailed")]}
    shop.add(
        "ScaledObject", "lag", apiVersion="keda.sh/v1alpha1", spec={"scaleTargetRef": {"name": "cart"}}, status=status
    )


@case("custom_resource_failed", at_least=0.7)
def _(shop):
    custom(shop, "Ledger", "example.com", {}, {"conditions": [condition("Ready", "False", 5, reason="NoQuorum")]})


case("missing_file", at_least=0.8)(
    lambda shop: shop.cart.crashing("java.io.FileNotFoundException: /etc/cart/rates.csv")
)


@case("cluster_dns_down", "coredns")
def _(shop):
    shop.app("coredns", 53, namespace="kube-system").crashing("plugin/loop: Loop detected").labels["k8s-app"] = (
        "kube-dns"
    )
    shop.cart.crashing("ERROR lookup cache: no such host")


@case("connections_exhausted", "db")
def _(shop):
    shop.db.logs("FATAL:  sorry, too many clients already\n" * 3)
    for client in (shop.cart, shop.orders):
        client.crashing("FATAL:  sorry, too many clients already")


@case("dependency_credentials_rejected", "orders", 0.7)
def _(shop):
    shop.orders.deployed().logs('ERROR password authentication failed for user "orders"\n' * 3)


@case("out_of_memory", "cache")
def _(shop):
    shop.cache.crashing(code=137, reason="OOMKilled")
    shop.cart.crashing("ERROR dial tcp cache:6379: connection refused")


@case("shared_dependency_failing", "db")
def _(shop):
    for client in (shop.web, shop.cart, shop.orders):
        client.crashing("ERROR dial tcp db:5432: i/o timeout")


@case("node_pods_failing", "n1")
def _(shop):
    for app in (shop.web, shop.cache, shop.db):
        app.unready()


@case("registry_dns_failure", "n1")
def _(shop):
    for app in (shop.web, shop.cache, shop.db):
        app.waiting("ErrImagePull", "dial tcp: lookup registry.example: no such host")


@case("service_proxy_down", "n1")
def _(shop):
    shop.web.logs(
        "\n".join(f"ERROR dial tcp {to.ip}:{to.port['port']}: i/o timeout" for to in (shop.cart, shop.orders))
    )


def system_pod(shop, which):
    owner, role = which
    app = shop.app(role, node="control", namespace="kube-system").crashing("panic")
    for item in (app.deployment, app.replica_set, app.service):
        shop.objects.remove(item)
    app.pod["metadata"] |= {"name": f"{role}-control", "labels": {"component": role}}
    app.pod["metadata"]["ownerReferences"] = [{"kind": owner, "name": "control" if owner == "Node" else role}]


table(system_pod, {
    ("Node", "etcd"): ("etcd_down", "control"),
    ("Node", "kube-apiserver"): ("api_server_down", "control"),
    ("DaemonSet", "kube-proxy"): ("service_proxy_down", "control"),
})  # fmt: skip


@case("controller_manager_down", "control")
def _(shop):
    shop.add("Lease", "kube-controller-manager", "kube-system", spec={"renewTime": ago(8)})


@case("controller_manager_down", "control")
def _(shop):
    shop.cart.deployment["metadata"] |= {"generation": 3, "managedFields": [{"time": ago(5)}]}
    shop.cart.deployment["status"]["observedGeneration"] = 2


def refused_by_cart(shop):
    shop.web.logs(f"ERROR dial tcp {shop.cart.ip}:7070: connect: connection refused")


@case("listens_on_loopback")
def _(shop):
    shop.cart.logs("Listening on 127.0.0.1:7070", minutes=20)
    refused_by_cart(shop)


@case("listens_on_loopback")
def _(shop):
    shop.cart.deployed().logs("Uvicorn running on http://127.0.0.1:7070")
    shop.cart.probe_fails("readiness", {"tcpSocket": {"port": 7070}}, "dial tcp 10.1.0.4:7070: connection refused")


@case("service_selector_mismatch")
def _(shop):
    shop.cart.labels["tier"] = shop.orders.labels["tier"] = "api"
    shop.cart.service["spec"]["selector"] = {"tier": "api"}
    refused_by_cart(shop)


table(lambda shop, line: shop.orders.env(DB_HOST="localhost").crashing(line), {
    "Error: connect ECONNREFUSED 127.0.0.1:5432": ("dependency_address_wrong", "orders"),
    "dial tcp [::1]:5432: connect: connection refused": ("dependency_address_wrong", "orders"),
    'connection to server at "localhost" (127.0.0.1), port 5432 failed: Connection refused': ("dependency_address_wrong", "orders"),
})  # fmt: skip
table(lambda shop, line: shop.cart.deployed().logs(f"{line}\n" * 3), {
    "ERROR x509: certificate has expired or is not yet valid": ("dependency_certificate_rejected", "cart", 0.7),
    "ERROR write /data/cart.db: no space left on device": ("volume_full", "cart", 0.7),
    "java.lang.OutOfMemoryError: Java heap space": ("heap_exhausted", "cart", 0.7),
})  # fmt: skip


@case("network_policy_blocks")
def _(shop):
    only_cache = [{"to": [{"podSelector": {"matchLabels": {"app": "cache"}}}]}]
    spec = {"podSelector": {"matchLabels": {"app": "cart"}}, "policyTypes": ["Egress"], "egress": only_cache}
    shop.add("NetworkPolicy", "fence", spec=spec)
    shop.cart.logs("Error: getaddrinfo EAI_AGAIN cache")


@case("admission_webhook_unavailable", "guard")
def _(shop):
    shop.app("guard", 443).crashing("panic")
    refusal = 'failed calling webhook "pods.guard.example": Post "https://guard.shop.svc:443/check": no endpoints'
    shop.event(shop.cart.without_pod().replica_set, "FailedCreate", refusal)


case("cluster_dns_down", "coredns")(lambda shop: shop.app("coredns", 53, namespace="kube-system").crashing("panic"))
case("past_restarts", at_least=0.1)(lambda shop: shop.cart.ended(restarts=1, minutes=10))
case("past_warnings", at_least=0.1)(lambda shop: shop.cart.warn("Unhealthy", "Readiness probe failed: timeout"))


@pytest.mark.parametrize(("damage", "cause", "entity", "at_least"), CASES)
async def test_the_strongest_finding_names_the_fault(tmp_path, damage, cause, entity, at_least):
    shop = Shop()
    damage(shop)
    first, *rest = await shop.findings(tmp_path, namespace="shop")
    assert (first["entity"]["name"], first["cause"]) == (entity, cause), [first, *rest]
    assert first["strength"] >= at_least
    assert first["subject"]
    assert "?" not in first["summary"] + first.get("fix", "")
    assert all(each["strength"] < 0.5 for each in rest if each["entity"]["name"] != entity), rest


def test_every_cause_is_in_the_catalogue_and_has_a_case():
    tested = {each.values[1] for each in CASES}
    assert set(yaml.safe_load((ROOT / "packs/kubernetes/causes.yaml").read_text(encoding="utf-8"))["causes"]) <= tested
    packs = load_packs(Config())
    signatures = packs.packs["kubernetes"].signatures.values()
    assert {signature.cause for signature in signatures} <= tested <= set(catalogue())
    assert all(packs.patterns_of([name]) for signature in signatures for name in signature.like)
