"""Pods without a node: the scheduler's arithmetic, its label expressions, and a reader who may not list nodes."""

import pytest

from support.kubernetes_objects import Shop

NO_NODE = "0/3 nodes are available: "
MISMATCH = f"{NO_NODE}3 node(s) didn't match Pod's node affinity/selector."


def requiring(operator, *values):
    term = {"matchExpressions": [{"key": "cores", "operator": operator, "values": list(values)}]}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
    return {"affinity": {"nodeAffinity": required}}


@pytest.mark.parametrize(
    ("init", "said"), [({}, "It requests 64:"), ({"restartPolicy": "Always"}, "It requests 1 + 64:")]
)
async def test_a_pod_needs_room_for_its_init_containers_and_sidecars(tmp_path, init, said):
    shop = Shop()
    shop.cart.container["resources"] = {"requests": {"cpu": "1"}}
    shop.cart.spec["initContainers"] = [{"name": "warm", "resources": {"requests": {"cpu": "64"}}, **init}]
    shop.cart.pending(f"{NO_NODE}2 Insufficient cpu.")
    assert f"{said} more than any node has" in (await shop.findings(tmp_path, namespace="shop"))[0]["summary"]


@pytest.mark.parametrize(
    ("expression", "is_met"),
    [
        (("In", "4", "8"), True),
        (("In", "4"), False),
        (("Exists",), True),
        (("DoesNotExist",), False),
        (("Gt", "7"), True),
        (("Gt", "8"), False),
        (("Lt", "16"), True),
        (("Lt", "8"), False),
    ],
)
async def test_affinity_is_blamed_only_when_no_node_meets_it(tmp_path, expression, is_met):
    shop = Shop()
    for node in shop.nodes.values():
        node["metadata"]["labels"]["cores"] = "8"
    shop.cart.pending(f"{NO_NODE}2 Insufficient cpu.").spec.update(requiring(*expression))
    cause = (await shop.findings(tmp_path, namespace="shop"))[0]["cause"]
    assert cause == ("insufficient_cpu" if is_met else "node_affinity_mismatch")


@pytest.mark.parametrize(
    ("message", "spec", "cause"),
    [
        (MISMATCH, {"nodeSelector": {"disk": "ssd"}}, "node_selector_mismatch"),
        (MISMATCH, requiring("Exists"), "node_affinity_mismatch"),
        (MISMATCH, {}, "workload_unhealthy"),
        (f"{NO_NODE}3 node(s) had untolerated taint {{gpu: }}.", {}, "taint_not_tolerated"),
        (f"{NO_NODE}3 Insufficient memory.", {}, "insufficient_memory"),
    ],
)
async def test_without_nodes_the_schedulers_message_names_the_cause(tmp_path, message, spec, cause):
    shop = Shop()
    shop.objects = [item for item in shop.objects if item["kind"] != "Node"]
    shop.cart.pending(message).spec.update(spec)
    assert (await shop.findings(tmp_path, namespace="shop"))[0]["cause"] == cause
