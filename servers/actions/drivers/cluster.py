"""Finding a workload and its revisions, and patching it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from rootcall.policy.scope import Scope
from rootcall.schema.errors import BadReplyError, InputError, NotFoundError
from rootcall.servers.kit.apiserver import ApiServer, checked
from rootcall.servers.kit.http import Parameters

Raw = dict[str, Any]

KINDS = ("Deployment", "StatefulSet", "DaemonSet")
RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"


def _normalised(template: Raw) -> Raw:
    """A pod template without what a controller adds to its copy."""
    metadata = dict(template.get("metadata") or {})
    metadata["labels"] = {key: value for key, value in metadata.get("labels", {}).items() if key != "pod-template-hash"}
    return {"metadata": {key: value for key, value in metadata.items() if value}, "spec": template["spec"]}


class Workload:
    def __init__(self, kind: str, item: Raw) -> None:
        self.kind, self.metadata, self.spec = kind, item["metadata"], item["spec"]
        self.name, self.namespace = self.metadata["name"], self.metadata["namespace"]
        self.annotations: Raw = self.metadata.get("annotations", {})
        self.template = _normalised(self.spec["template"])
        self.path = f"{_collection(kind, self.namespace)}/{checked(self.name)}"

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}"


@dataclass(frozen=True)
class Revision:
    number: int
    created: str
    template: Raw


def _collection(kind: str, namespace: str | None, group: str = "apps/v1") -> str:
    return f"/apis/{group}{f'/namespaces/{checked(namespace)}' if namespace else ''}/{kind.lower()}s"


class Cluster(ApiServer):
    rules = "deploy/kubernetes-rbac-actions.yaml"

    async def _items(self, path: str, parameters: Parameters | None = None) -> list[Raw]:
        found = (await self.get(path, parameters, cache=False)).json()
        if not isinstance(found, dict) or "items" not in found:
            raise BadReplyError("The reply is not a Kubernetes list.", "Check the kubeconfig's server.")
        return list(found["items"] or [])

    async def find(self, name: str, namespace: str | None, scope: Scope) -> Workload:
        allowed = self._source.namespaces
        if namespace and allowed and namespace not in allowed:
            raise NotFoundError(f"Actions do not reach the namespace {namespace}.", "See the source's namespaces.")
        places: list[str | None] = [namespace] if namespace or not allowed else [*allowed]
        asked = [(kind, _collection(kind, place)) for kind in KINDS for place in places]
        selector = {"fieldSelector": f"metadata.name={checked(name)}"}
        lists = await asyncio.gather(*(self._items(path, selector) for _, path in asked))
        found = [
            Workload(kind, item)
            for (kind, _), items in zip(asked, lists, strict=True)
            for item in items
            if scope.namespaces.permits(item["metadata"]["namespace"])
        ]
        if not found:
            hint = "Give the workload's own name, not a pod's, and check the namespace."
            raise NotFoundError(f"No Deployment, StatefulSet or DaemonSet is called {name}.", hint)
        if len(found) > 1:
            raise InputError(f"{name} could be {' or '.join(map(str, found[:5]))}.", "Give the namespace.")
        return found[0]

    async def read(self, kind: str, path: str) -> Workload:
        return Workload(kind, (await self.get(path, cache=False)).json())

    async def revisions(self, workload: Workload) -> list[Revision]:
        """Newest first."""
        kind = "ReplicaSet" if workload.kind == "Deployment" else "ControllerRevision"
        labels = ",".join(f"{key}={value}" for key, value in workload.spec["selector"].get("matchLabels", {}).items())
        found = []
        for item in await self._items(_collection(kind, workload.namespace), {"labelSelector": labels}):
            metadata = item["metadata"]
            if any(owner["uid"] == workload.metadata["uid"] for owner in metadata.get("ownerReferences", [])):
                noted = metadata.get("annotations", {}).get("deployment.kubernetes.io/revision", 0)
                template = _normalised(item.get("data", item)["spec"]["template"])
                found.append(Revision(int(item.get("revision", noted)), metadata["creationTimestamp"], template))
        return sorted(found, key=lambda revision: -revision.number)

    async def autoscaler(self, workload: Workload) -> str | None:
        path = _collection("HorizontalPodAutoscaler", workload.namespace, "autoscaling/v2")
        for item in await self._items(path):
            scaled = item["spec"]["scaleTargetRef"]
            if (scaled["kind"], scaled["name"]) == (workload.kind, workload.name):
                return str(item["metadata"]["name"])
        return None

    async def patch(self, workload: Workload, spec: Raw, annotations: Raw, dry: bool = False) -> None:
        """Refused with a conflict unless the workload is still exactly as it was read."""
        metadata = {"resourceVersion": workload.metadata["resourceVersion"], "annotations": annotations}
        parameters = {"fieldManager": "rootcall"} | ({"dryRun": "All"} if dry else {})
        await self._send("PATCH", workload.path, parameters, {"metadata": metadata, "spec": spec})

    async def may(self, verb: str, group: str, resource: str, namespace: str) -> bool:
        asked = {"verb": verb, "group": group, "resource": resource, "namespace": namespace}
        path = _collection("SelfSubjectAccessReview", None, "authorization.k8s.io/v1")
        reply = await self._send("POST", path, None, {"spec": {"resourceAttributes": asked}})
        return bool(reply.json()["status"]["allowed"])
