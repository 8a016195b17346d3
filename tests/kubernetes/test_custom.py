"""Custom resources: which conditions are failures, and which unread kinds are blind spots."""

import re

import pytest
import yaml

from rootcall.schema.envelope import LANGUAGE_KEY
from rootcall.servers.kubernetes.kinds import CUSTOM
from support.kubernetes_objects import Shop, ago, condition
from support.mcp import serve
from support.processes import ROOT


def resource(shop, kind, group, *conditions, name="cart", spec=None, **more):
    return shop.add(kind, name, apiVersion=f"{group}/v1", spec=spec or {}, status={"conditions": conditions}, **more)


def own(item, owner):
    reference = {key: owner[key] for key in ("apiVersion", "kind")} | {"name": owner["metadata"]["name"]}
    item["metadata"]["ownerReferences"] = [reference]


async def serious(shop, folder):
    return [finding for finding in await shop.findings(folder) if finding["strength"] >= 0.35]


@pytest.mark.parametrize(
    ("kind", "group", "held", "spec"),
    [
        ("ScaledObject", "keda.sh", condition("Active", "False", 5), {}),
        ("Rollout", "argoproj.io", condition("Healthy", "False", 5), {"replicas": 0}),
        ("Application", "argoproj.io", {"type": "OrphanedResourceWarning"}, {}),
        ("Kustomization", "kustomize.toolkit.fluxcd.io", condition("Ready", "False", 5), {"suspend": True}),
        ("Certificate", "cert-manager.io", condition("Ready", "False", 1, reason="DoesNotExist"), {}),
        ("CertificateRequest", "cert-manager.io", condition("Ready", "False", 5, reason="Failed"), {}),
        ("Ledger", "example.com", condition("Degraded", "False", 5), {}),
        ("Ledger", "example.com", condition("BackupRunning", "False", 5), {}),
        ("Ledger", "example.com", condition("Ready", "False", 5, reason="Hibernated"), {}),
        ("Ledger", "example.com", condition("Ready", "False", reason="Broken"), {}),  # for long, and harming nothing
    ],
)
async def test_a_normal_false_is_no_fault(tmp_path, kind, group, held, spec):
    shop = Shop()
    resource(shop, kind, group, held, name="spare", spec=spec)
    assert await serious(shop, tmp_path) == []


async def test_owners_are_followed_and_the_deepest_reason_quoted(tmp_path):
    shop = Shop()
    ledger = resource(shop, "Ledger", "example.com", condition("Ready", "False", 5), name="books")
    shard = resource(shop, "Shard", "example.com", condition("Degraded", "True", 5, message="no quorum"), name="b-0")
    own(shard, ledger)
    own(shop.db.unready().deployment, shard)
    first = (await serious(shop, tmp_path))[0]
    assert (first["entity"]["name"], first["cause"], first["quote"]) == ("db", "custom_resource_failed", "no quorum")
    assert "Ledger/books" in first["summary"] and "Shard/b-0" in first["summary"]


async def test_a_crash_that_has_its_own_cause_outranks_the_operators_word(tmp_path):
    shop = Shop()
    own(
        shop.db.crashing(code=137, reason="OOMKilled").deployment,
        resource(shop, "Ledger", "example.com", condition("Ready", "False", 5)),
    )
    assert (await serious(shop, tmp_path))[0]["cause"] == "out_of_memory"


async def test_a_kind_is_not_taken_for_its_better_known_namesake(tmp_path):
    shop = Shop()
    resource(shop, "Service", "serving.knative.dev", condition("Ready", "False", 5, reason="RevisionMissing"))
    assert [finding["cause"] for finding in await serious(shop, tmp_path)] == ["custom_resource_failed"]
    for kind, count in (("services.serving.knative.dev", 1), ("services", 5)):
        assert (await shop.call(tmp_path, "list_kubernetes_resources", kind=kind))["limits"]["total"] == count


async def test_events_go_to_their_own_kind_and_not_its_namesake(tmp_path):
    shop = Shop()
    knative = resource(shop, "Service", "serving.knative.dev")
    shop.event(knative, "InternalError", "no revision")["involvedObject"]["apiVersion"] = knative["apiVersion"]
    shop.event(shop.cart.service, "SyncFailed", "no address")["involvedObject"]["apiVersion"] = "v1"
    for kind, reason in (("services.serving.knative.dev", "InternalError"), ("services", "SyncFailed")):
        described = await shop.call(tmp_path, "describe_kubernetes_resource", kind=kind, name="cart")
        assert [event["reason"] for event in described["data"]["events"]] == [reason]


async def test_an_unread_kind_is_a_blind_spot_only_when_it_is_involved(tmp_path):
    shop, ledger = (
        Shop(),
        {"apiVersion": "example.com/v1", "kind": "Ledger", "metadata": {"name": "books", "namespace": "shop"}},
    )
    own(shop.db.deployment, ledger)
    assert (await shop.call(tmp_path, "scan_kubernetes"))["status"] == "ok"
    event = shop.event(ledger, "BackupFailed", "no bucket")
    event["involvedObject"]["apiVersion"] = ledger["apiVersion"]
    warned = await shop.call(tmp_path, "scan_kubernetes")
    shop.objects.remove(event)
    shop.db.unready()
    for scan in (warned, await shop.call(tmp_path, "scan_kubernetes")):
        assert (scan["status"], "Ledger.example.com" in scan["warnings"][0]) == ("partial", True)


def test_the_role_grants_exactly_the_known_kinds():
    role = next(
        item for item in yaml.safe_load_all((ROOT / "deploy/kubernetes-rbac.yaml").read_text()) if "rules" in item
    )
    granted = {rule["apiGroups"][0]: set(rule["resources"]) for rule in role["rules"] if rule["verbs"] == ["list"]}
    for group, kinds in CUSTOM.kinds.items():
        assert granted[group] == {profile.plural for profile in kinds.values()}


async def test_findings_and_rollouts_in_chinese_keep_no_english_word(tmp_path):
    shop = Shop()
    ledger = resource(shop, "Ledger", "example.com", condition("Ready", "False", 5), name="books")
    own(resource(shop, "Shard", "example.com", condition("Degraded", "True", 5), name="b-0"), ledger)
    revised = {"creationTimestamp": ago(7), "annotations": {"deployment.kubernetes.io/revision": "2"}}
    shop.cart.replica_set["metadata"] |= revised
    async with serve("kubernetes", recording=shop.write(tmp_path)) as server:
        result = await server.client.call_tool_mcp("scan_kubernetes", {}, meta={LANGUAGE_KEY: "zh"})
    [finding], [change] = (result.structured_content["data"][part] for part in ("findings", "changes"))
    said = " ".join([finding["summary"], finding["fix"], change["summary"]])
    names = {"Ledger/books", "Shard/b-0", "Ready=False", "Degraded=True", "Deployment/cart"}
    assert set(re.findall(r"[A-Za-z][\w/=-]*", said, re.ASCII)) == names
