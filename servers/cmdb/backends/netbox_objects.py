"""What NetBox's objects mean as resources, dependencies and changes."""

from collections.abc import Mapping
from typing import Any

from rootcall.files.tables import cell_text
from rootcall.servers.cmdb.backends.paging import pick
from rootcall.servers.cmdb.rows import columns_of, kind_of

Cells = dict[str, str]

_SHARED = "id,name,description,owner,tags,custom_fields"
_MACHINE = f"{_SHARED},role,status,site,platform,tenant,cluster,primary_ip4,primary_ip6"
# The path, fields and filter of each list. Before NetBox 4.3 a service has a device or virtual_machine, not a parent.
LISTS: dict[str, tuple[str, str, dict[str, str]]] = {
    "device": ("dcim/devices", f"{_MACHINE},rack,serial,asset_tag", {}),
    "vm": ("virtualization/virtual-machines", f"{_MACHINE},device", {}),
    "service": ("ipam/services", f"{_SHARED},ports,ipaddresses,parent,parent_object_type,device,virtual_machine", {}),
    "address": ("ipam/ip-addresses", "id,address,dns_name,assigned_object", {"dns_name__empty": "false"}),
}
CHANGE_FIELDS = (
    "id,time,user_name,action,changed_object_type,changed_object,object_repr,message,prechange_data,postchange_data"
)
_COLUMNS = {
    "name": "name",
    "project": "tenant.name",
    "owner": "owner.name",
    "description": "description",
    "role": "role.name",
    "status": "status.value",
    "site": "site.name",
    "rack": "rack.name",
    "platform": "platform.name",
    "serial": "serial",
    "virtualization_cluster": "cluster.name",  # not a Kubernetes cluster, which is what `cluster` means here
    "ports": "ports",
    "tags": "tags.name",
}
_PARENTS = {"dcim.device": "device", "virtualization.virtualmachine": "vm"}
# Where the changed object names the machine or service that it belongs to. Other types say nothing about an outage.
_CHANGED = {
    **dict.fromkeys(("dcim.device", "virtualization.virtualmachine", "ipam.service"), "name"),
    "dcim.interface": "device.name",
    "virtualization.vminterface": "virtual_machine.name",
    "virtualization.virtualdisk": "virtual_machine.name",
    "ipam.ipaddress": "assigned_object.device.name assigned_object.virtual_machine.name",
}
_FREE_FORM = ("local_context_data", "comments")  # named when they change, never quoted


class InventoryCells:
    """Resources and dependencies. Where machines are filtered, so is whatever belongs to the ones left out."""

    def __init__(self, source: str, url: str, objects: Mapping[str, list[Any]], filtered: bool) -> None:
        self._source, self._url, self._filtered = source, url, filtered
        self.resources: dict[str, Cells] = {}
        self.dependencies: list[Cells] = []
        self._listening: dict[str, list[str]] = {}  # an address's id -> the services bound to it
        for kind in ("device", "vm"):
            for machine in objects.get(kind, ()):
                self._machine(kind, machine)
        for service in objects.get("service", ()):
            self._service(service)
        for address in objects.get("address", ()):
            self._address(address)

    def _machine(self, kind: str, machine: Any) -> None:
        role = kind_of(cell_text(pick(machine, "role.slug")))
        if key := self._add(kind, machine, role if role == "load_balancer" else "node"):
            for path in ("primary_ip4.address", "primary_ip6.address", "asset_tag"):
                self._alias(key, cell_text(pick(machine, path)).partition("/")[0])
            self._depends(key, self._parent("device", machine.get("device")))

    def _service(self, service: Any) -> None:
        kind = _PARENTS.get(cell_text(service.get("parent_object_type")))
        parent = self._parent(kind, service.get("parent")) if kind else self._machine_of(service)
        if parent or not self._filtered:
            named = kind_of(cell_text(service.get("name")))
            key = self._add("service", service, named if named in ("database", "cache", "queue") else "service")
            self._depends(key, parent)
            for address in pick(service, "ipaddresses.id") or ():
                self._listening.setdefault(str(address), []).extend(filter(None, [key]))

    def _address(self, address: Any) -> None:
        name = cell_text(address.get("dns_name")).rstrip(".")
        machine = self._machine_of(address.get("assigned_object"))
        services = self._listening.get(str(address["id"]), [])
        if not name or (self._filtered and not machine and not services):
            return
        ip = cell_text(address.get("address")).partition("/")[0]
        if machine:
            self._alias(machine, ip)
            if not services and self.resources[machine]["name"].lower() in (name, name.partition(".")[0]):
                self._alias(machine, name)  # the machine's own full name, not a domain that it serves
                return
        key = f"{self._source}:domain:{name}"
        self.resources.setdefault(key, {"id": key, "name": name, "kind": "domain", "address": ip})
        for callee in services or filter(None, [machine]):
            self._depends(key, callee)

    def _add(self, kind: str, item: Any, entity_kind: str) -> str | None:
        cells = {column: text for column, path in _COLUMNS.items() if (text := cell_text(pick(item, path)))}
        if "name" not in cells:  # a patch panel or the like
            return None
        key = f"{self._source}:{kind}:{item['id']}"
        fields = item.get("custom_fields")
        custom = {name: _plain(value) for name, value in fields.items() if value} if isinstance(fields, dict) else {}
        fixed = {"id": key, "name": cells["name"], "link": f"{self._url}/{LISTS[kind][0]}/{item['id']}/"}
        self.resources[key] = cells | columns_of("resources").cells({"kind": entity_kind} | custom | fixed)
        return key

    def _machine_of(self, item: Any) -> str | None:
        return self._parent("device", pick(item, "device")) or self._parent("vm", pick(item, "virtual_machine"))

    def _parent(self, kind: str, brief: Any) -> str | None:
        if not isinstance(brief, dict) or "id" not in brief:
            return None
        key = f"{self._source}:{kind}:{brief['id']}"
        return key if key in self.resources else None if self._filtered else self._add(kind, brief, "node")

    def _alias(self, key: str, alias: str) -> None:
        if alias:
            self.resources[key]["aliases"] = f"{self.resources[key].get('aliases', '')},{alias}"

    def _depends(self, caller: str | None, callee: str | None) -> None:
        if caller and callee:
            self.dependencies.append({"caller": caller, "callee": callee})


def _plain(value: object) -> object:
    """A custom field that refers to objects or choices stands for their names."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.get("name") or value.get("value") or value.get("display") if isinstance(value, dict) else value


def change_cells(url: str, entry: Any) -> Cells | None:
    changed_type = cell_text(entry.get("changed_object_type"))
    if changed_type not in _CHANGED:
        return None
    names = (cell_text(pick(entry.get("changed_object"), path)) for path in _CHANGED[changed_type].split())
    label, action = cell_text(entry.get("object_repr")), cell_text(pick(entry, "action.value"))
    before, after = _values(entry.get("prechange_data")), _values(entry.get("postchange_data"))
    keys = sorted(key for key in after if before and before.get(key) != after[key])
    summary = f"{action} of {changed_type.partition('.')[2]} {label}{': ' if keys else ''}{', '.join(keys)}"
    quoted = [key for key in keys if key not in _FREE_FORM]
    cells = {
        "at": cell_text(entry.get("time")),
        "service": next(filter(None, names), label),
        "service_kind": "service" if changed_type == "ipam.service" else "node",
        "kind": "infrastructure",
        "summary": " - ".join(filter(None, [summary, cell_text(entry.get("message"))])),
        "before": ", ".join(f"{key}={before.get(key, '')}" for key in quoted),
        "after": ", ".join(f"{key}={after[key]}" for key in quoted),
        "author": cell_text(entry.get("user_name")),
        "link": f"{url}/core/changelog/{entry['id']}/",
    }
    return {column: text for column, text in cells.items() if text}


def _values(data: object) -> Cells:
    if not isinstance(data, dict):
        return {}
    custom = data.get("custom_fields")
    merged = data | (custom if isinstance(custom, dict) else {})
    return {key: cell_text(value) for key, value in merged.items() if key not in ("custom_fields", "last_updated")}
