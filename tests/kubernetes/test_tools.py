"""The tools other than the scan, on recordings: what they return, hide and refuse."""

import base64
import gzip
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rootcall.packs.loading import load_packs
from rootcall.policy.scope import Names
from rootcall.schema.config.root import Config
from rootcall.schema.window import Window
from rootcall.servers.kubernetes.cluster import Cluster
from rootcall.servers.kubernetes.context import Context
from rootcall.servers.kubernetes.diagnosis import faults_in
from rootcall.servers.kubernetes.masking import admit, masked
from rootcall.servers.kubernetes.objects import Tree
from rootcall.servers.kubernetes.ranking import rank
from rootcall.servers.kubernetes.rollouts import differences
from rootcall.servers.kubernetes.topology import Wiring
from rootcall.servers.kubernetes.views import parts_of, row_of
from support.kubernetes_objects import END, Shop, ago, call_with, run_tool
from support.mcp import serve

# Ordinary words: no redaction by pattern could tell that they are secret.
SECRET = "plum orchard"
NO_REDACTION = {"policy": {"redaction": {"enabled": False}}}


def b64(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def assert_hidden(*envelopes):
    text = json.dumps(envelopes)
    assert not any(each in text for each in ("plum", "orchard", b64(SECRET)))


async def test_the_tool_list_keeps_to_its_share():
    async with serve("kubernetes") as server:
        tools = await server.client.list_tools()
        assert (await server.call("scan_kubernetes"))["error"]["kind"] == "not_configured"
    assert sum(len(t.name + t.description + json.dumps(t.input_schema, separators=(",", ":"))) for t in tools) <= 3400


async def test_listing_puts_the_unhealthy_first_and_pages(tmp_path):
    shop = Shop()
    shop.orders.crashing()
    async with serve("kubernetes", recording=shop.write(tmp_path)) as server:
        page = await server.call("list_kubernetes_resources", kind="PO", limit=2)
        everything = await server.data("list_kubernetes_resources", kind="pods", limit=2)
        selected = await server.data("list_kubernetes_resources", kind="Pod", selector="app=cart")
        unknown = await server.call("list_kubernetes_resources", kind="widgets")
        malformed = await server.call("list_kubernetes_resources", kind="pods", selector="app in (a)")
    first = page["data"]["resources"][0]
    assert (first["service"], first["status"]) == ("orders", "CrashLoopBackOff, 4 restart(s), on n2")
    assert (page["limits"]["returned"], page["limits"]["total"], len(everything["resources"])) == (2, 5, 5)
    assert [each["service"] for each in selected["resources"]] == ["cart"]
    assert "Deployment" in unknown["error"]["hint"]
    assert malformed["error"]["kind"] == "invalid_input"


async def test_a_secret_shows_its_key_names_only(tmp_path):
    shop = Shop()
    secret = shop.add("Secret", "db", data={"motto": b64(SECRET)}, stringData={"phrase": SECRET})
    secret["metadata"]["annotations"] = {
        "kubectl.kubernetes.io/last-applied-configuration": json.dumps(secret),
        "note": SECRET,
    }
    async with serve("kubernetes", recording=shop.write(tmp_path), **NO_REDACTION) as server:
        described = await server.call("describe_kubernetes_resource", kind="secret", name="db")
        listed = await server.call("list_kubernetes_resources", kind="secrets")
    assert {each["path"]: each["value"] for each in described["data"]["fields"]}["data"].keys() == {"motto", "phrase"}
    assert_hidden(described, listed)


async def test_sensitive_settings_are_hidden_and_still_seen_to_change(tmp_path):
    shop = Shop()
    shop.cart.env(DB_PASSWORD="before")
    shop.copy_of(shop.cart.replica_set, "cart-old")
    shop.cart.replica_set["metadata"]["annotations"] = {"deployment.kubernetes.io/revision": "2"}
    shop.cart.deployed().env(
        DB_PASSWORD=SECRET, apiKey="plum:80", DB_URL="mysql://cart:plum,orchard@db:5432/c", MODE="on"
    )
    shop.cart.container["args"] = ["--token", SECRET, "--client-secret=plum", "--verbose"]
    shop.cart.container["livenessProbe"] = {"httpGet": {"httpHeaders": [{"name": "Authorization", "value": SECRET}]}}
    shop.add("ConfigMap", "cart", data={"smtp.pass": SECRET, "mode": "on"})
    async with serve("kubernetes", recording=shop.write(tmp_path), **NO_REDACTION) as server:
        deployment = await server.call("describe_kubernetes_resource", kind="deploy", name="cart")
        config = await server.call("describe_kubernetes_resource", kind="cm", name="cart")
        history = await server.call("get_rollout_history", name="cart")
        scan = await server.call("scan_kubernetes")
    assert_hidden(deployment, config, history, scan)
    assert "--verbose" in json.dumps(deployment)
    newest, oldest = history["data"]["revisions"]
    changed = {each["field"]: each.get("after") for each in newest["differences"]}
    assert (newest["revision"], newest["current"], oldest["differences"]) == (2, True, [])
    assert changed["containers[app].env[MODE].value"] == "on"
    assert changed["containers[app].env[DB_PASSWORD].value"] == "[hidden]"


@pytest.mark.parametrize(
    "setting",
    [
        {"env": [{"name": name, "value": SECRET} for name in ("REDIS_CREDS", "JWT", "VPN_PSK", "GITHUB_PAT")]},
        {"env": [{"name": "CONNECTION", "value": f"Server=db;Password={SECRET};Pooling=true"}]},
        {"args": [f"--db-password={SECRET}"]},
        {"command": ["sh", "-c", f"redis-server --requirepass '{SECRET}' && redis-cli -a plum ping"]},
        {"command": ["redis-cli", "-a", SECRET, "ping"]},
        {"command": ["mysqladmin", "ping", f"-p{SECRET}"]},
    ],
)
def test_a_password_is_hidden_however_it_is_passed(setting):
    old, new = (Tree({"spec": {"containers": [{"name": "app", **each}]}}) for each in ({}, setting))
    changed = [each.model_dump() for each in differences(old, new)]
    assert changed
    assert_hidden(changed, masked(new.raw))


async def test_logs_are_filtered_before_they_are_cut(tmp_path):
    shop = Shop()
    lines = [f"INFO served request {number}" for number in range(50_000)]
    lines[5], lines[20_000], lines[30_000] = (f"ERROR lost order {number}" for number in range(3))
    lines[49_990] = "INFO payload " + "word " * 200_000
    shop.cart.crashing("\n".join(lines)).logs("FATAL out of cheese\n\tat Shop.open(Shop.java:1)", 9, previous=True)
    async with serve("kubernetes", recording=shop.write(tmp_path)) as server:
        newest = await server.call("get_pod_logs", pod="cart", limit=20)
        matching = await server.call("get_pod_logs", pod="cart-5d8f7c9b6-x2k4q", text="LOST")
        previous = await server.call("get_pod_logs", pod="cart", previous=True)
        earlier = await server.call("get_pod_logs", pod="cart", previous=True, start=ago(30), end=ago(20))
        escaping = await server.call("get_pod_logs", pod="cart", container="../../objects")
    errors = [f"ERROR lost order {number}" for number in range(3)]
    texts = [each["text"] for each in newest["data"]["lines"]]
    assert (texts[:3], texts[-1], len(texts)) == (errors, "INFO served request 49999", 20)
    assert max(map(len, texts)) <= 2000
    assert (newest["limits"]["truncated"], newest["limits"]["total"]) == (True, 50_000)
    assert ([each["text"] for each in matching["data"]["lines"]], matching["limits"]["truncated"]) == (errors, False)
    assert [each["text"] for each in previous["data"]["lines"]] == ["FATAL out of cheese\n\tat Shop.open(Shop.java:1)"]
    assert (earlier["status"], escaping["error"]["kind"]) == ("empty", "not_found")


@pytest.mark.parametrize("fragment", ["password=Tr0u", "ub4dor"])
async def test_a_search_cannot_probe_what_redaction_hides(tmp_path, fragment):
    shop = Shop()
    shop.cart.logs("connecting with password=Tr0ub4dor99")
    envelope = await shop.call(tmp_path, "get_pod_logs", pod="cart", text=fragment)
    assert (envelope["status"], envelope["limits"]["total"]) == ("empty", 0)


@pytest.mark.parametrize("kept", [slice(None), slice(1, None), slice(-1)], ids=["whole", "no start", "no end"])
async def test_a_private_key_printed_over_many_lines_is_hidden(tmp_path, kept):
    shop = Shop()
    key = ["-----BEGIN RSA PRIVATE KEY-----", "plumX7Qz" * 8, "orchardK9x0=", "-----END RSA PRIVATE KEY-----"]
    shop.cart.crashing("\n".join(key[kept]))
    async with serve("kubernetes", recording=shop.write(tmp_path)) as server:
        logs = await server.data("get_pod_logs", pod="cart")
        assert len(logs["lines"]) == len(key[kept])
        assert_hidden(logs, await server.data("scan_kubernetes"))


async def test_events_of_a_workload_in_either_api_form(tmp_path):
    shop = Shop()
    shop.cart.warn("Pulled", "pulled", type="Normal").warn("BackOff", "old", minutes=50)
    shop.web.warn("BackOff", "another workload's")
    about = {"kind": "Deployment", "namespace": "shop", "name": "cart"}
    shop.add(
        "Event", "new", regarding=about, note="new", type="Warning", series={"count": 7, "lastObservedTime": ago(2)}
    )
    async with serve("kubernetes", recording=shop.write(tmp_path)) as server:
        events = (await server.data("list_kubernetes_events", name="cart"))["events"]
        recent = (await server.data("list_kubernetes_events", name="cart", start="now-10m"))["events"]
    assert [(each["message"], each["count"]) for each in events] == [("new", 7), ("old", 1), ("pulled", 1)]
    assert [each["message"] for each in recent] == ["new", "pulled"]


async def test_helm_releases_show_no_values(tmp_path):
    shop = Shop()
    for version, status in ((9, "superseded"), (10, "failed")):
        release = {"chart": {"metadata": {"name": "cart", "version": f"1.{version}"}}, "config": {"motto": SECRET}}
        release["info"] = {"description": f"Upgrade failed: invalid value {SECRET}"}
        labels = {"owner": "helm", "name": "cart", "version": str(version), "status": status}
        payload = b64(b64(gzip.compress(json.dumps(release).encode())))
        shop.add("Secret", f"sh.helm.release.v1.cart.v{version}", labels=labels, data={"release": payload})
    shop.add(
        "ConfigMap", "web.v1", labels={"owner": "helm", "name": "web", "version": "1"}, data={"release": "cut off"}
    )
    async with serve("kubernetes", recording=shop.write(tmp_path), **NO_REDACTION) as server:
        latest = await server.data("list_helm_releases")
        history = await server.data("list_helm_releases", name="cart")
    assert [(each["name"], each.get("chart")) for each in latest["releases"]] == [("cart", "cart-1.10"), ("web", None)]
    assert [(each["revision"], each["status"]) for each in history["releases"]] == [(10, "failed"), (9, "superseded")]
    assert_hidden(latest, history)


async def test_helms_labels_do_not_rename_a_workload(tmp_path):
    shop = Shop()
    for item in (shop.cart.deployment, shop.cart.replica_set, shop.cart.pod):
        item["metadata"]["labels"] |= {"owner": "helm", "name": "web"}
    history = await shop.call(tmp_path, "get_rollout_history", name="cart")
    assert [revision["pods"] for revision in history["data"]["revisions"]] == [1]
    only_web = call_with(services=Names(allow=["web"]))
    for kind in ("deploy", "pods"):
        listed = await run_tool({"recording": tmp_path}, only_web, "list_kubernetes_resources", kind=kind)
        assert [row.name.partition("-")[0] for row in listed.data.resources] == ["web"]


async def test_a_name_in_two_namespaces_is_not_guessed(tmp_path):
    shop = Shop()
    shop.app("cart", namespace="staging")
    error = (await shop.call(tmp_path, "describe_kubernetes_resource", kind="svc", name="cart"))["error"]
    assert "shop" in error["hint"]
    assert "staging" in error["hint"]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("objects.json.gz", lambda items: gzip.compress(json.dumps({"items": items}).encode())),
        ("objects.json", lambda items: json.dumps({"items": items}, indent=4).encode("utf-16")),
        ("objects.json", lambda items: json.dumps(items).encode("utf-8-sig")),
        ("all.YAML", lambda items: yaml.safe_dump({"items": items}).encode()),
        (
            "all.yaml",
            lambda items: yaml.safe_dump({"items": items}).replace("'2026", "2026").replace("Z'", "Z").encode(),
        ),
    ],
)
async def test_a_dump_gives_one_answer_however_it_was_saved(tmp_path, name, save):
    shop = Shop()
    shop.cart.crashing(code=137, reason="OOMKilled")
    expected = await shop.findings(tmp_path)
    (tmp_path / "kubernetes/objects.json").unlink()
    (tmp_path / "kubernetes" / name).write_bytes(save(json.loads(json.dumps(shop.objects))))
    async with serve("kubernetes", recording=tmp_path) as server:
        assert (await server.data("scan_kubernetes"))["findings"] == expected


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ('{"items": [\n{"kind": "Pod",', "line 2"),
        ('{"items": []}', "no Kubernetes object"),
        ('{"items": [{"kind": "Pod"}]}', "item 1"),
        ("NAME READY STATUS\ncart 1/1 Running", "not valid JSON"),
    ],
    ids=range(4),
)
async def test_a_bad_dump_is_refused_with_its_cause(tmp_path, content, problem):
    (tmp_path / "kubernetes").mkdir()
    (tmp_path / "kubernetes/objects.json").write_text(content)
    async with serve("kubernetes", recording=tmp_path) as server:
        error = (await server.call("scan_kubernetes"))["error"]
    assert (error["kind"], problem in error["message"]) == ("bad_file", True), error


async def test_an_object_nested_without_end_is_refused(tmp_path):
    shop = Shop()
    shop.cart.pod["extra"] = json.loads("[" * 200 + "]" * 200)
    envelope = await shop.call(tmp_path, "describe_kubernetes_resource", kind="pod", name="cart-5d8f7c9b6-x2k4q")
    assert envelope["error"]["kind"] == "too_large"


def slots(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from slots(child)


@given(st.randoms(use_true_random=False))
def test_fields_that_are_absent_or_of_another_type_break_no_rule(random):
    shop = Shop()
    shop.cart.probe_fails("liveness", {"httpGet": {"port": 7070}}, "connection refused")
    shop.orders.pending("Insufficient cpu")
    shop.cache.waiting("ErrImagePull")
    shop.add("NetworkPolicy", "fence", spec={"ingress": [{"ports": [{"port": 1, "endPort": 9}]}]})
    objects = json.loads(json.dumps(shop.objects))
    for parent, key in random.sample([slot for item in objects for slot in slots(item)], 40):
        parent[key] = random.choice([None, "", "x", -1, 10**18, 1.5, True, [], [None], {}])
    admitted = list(map(admit, objects))
    cluster = Cluster(admitted)
    context = Context(cluster, Wiring(cluster), {}, Window(start=ago(15), end=END), END, load_packs(Config()))
    assert all(0 < fault.strength <= 1 for fault in rank(context, faults_in(context), windowed=True))
    assert all(row_of(item).name == item.name and parts_of(item, str) for item in admitted if item.name)
