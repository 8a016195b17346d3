"""One component, one name: which of the sources' views are of the same thing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from rootcall.schema.entity import Entity
from rootcall.schema.names import Address, name_key, without_replica
from rootcall.schema.topology import Component

# Whose name for a component is kept. A service names itself in its spans; a file's name is the least deliberate.
_PREFERRED = ("traces", "metrics", "logs", "errors")
# So many services with the same first word are one project.
_A_PROJECT = 3

View = tuple[str, Component]  # with the server that has it


@dataclass(eq=False)
class Profile:
    """All that is known of one component."""

    entity: Entity
    naming: str
    technology: str | None = None
    speaks: str | None = None
    addresses: set[Address] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    aliases: set[str] = field(default_factory=set)
    answered: bool = False
    servers: set[str] = field(default_factory=set)
    members: set[Entity] = field(default_factory=set)  # as each source calls it
    part_of: str | None = None

    @classmethod
    def of(cls, server: str, view: Component) -> "Profile":
        addresses = {address for text in view.addresses if (address := Address.parse(text))}
        hosts = {_short(host) for host in view.hosts}
        known = (view.technology, view.speaks, addresses, hosts, {*view.aliases}, view.answered)
        return cls(view.entity, view.naming, *known, {server}, {view.entity}, view.part_of)

    @property
    def key(self) -> str:
        return name_key(self.entity.name)

    def absorb(self, other: "Profile") -> None:
        if self.entity.kind in ("service", "other") and other.technology and other.entity.kind != "other":
            self.entity = self.entity.but(kind=other.entity.kind)
        self.technology, self.speaks = self.technology or other.technology, self.speaks or other.speaks
        self.answered |= other.answered
        for name in ("addresses", "hosts", "aliases", "servers", "members"):
            getattr(self, name).update(getattr(other, name))

    def may_be(self, other: "Profile") -> bool:
        return self.entity.may_be_where(other.entity)

    def runs_on(self, address: Address) -> bool:
        return address.short_host in self.hosts

    def listens_on(self, address: Address) -> bool:
        return any((own.short_host, own.port) == (address.short_host, address.port) for own in self.addresses)


def join(views: Iterable[View], declared: Collection[str], owners: Mapping[str, str]) -> list[Profile]:
    """`declared` are the names that the CMDB or the config gives, as `name_key` has them. They always win."""
    # An error that names only a technology is a source of its own: the same logs may hold that server's lines too.
    views = [("errors" if view.naming == "product" and not view.answered else server, view) for server, view in views]
    ordered = sorted(views, key=lambda view: (*_PREFERRED, view[0]).index(view[0]))
    profiles = [Profile.of(server, view) for server, view in ordered]
    _drop_project(profiles, declared)
    nodes = [profile for profile in profiles if profile.entity.kind == "node"]
    named = _by_name(profile for profile in profiles if profile.naming != "address" and profile not in nodes)
    for joined in (_by_facts, _by_replica, _by_product, _by_hosts):
        named = joined(named, declared)
    unplaced = []
    addressed = _by_address(profile for profile in profiles if profile.naming == "address" and profile not in nodes)
    for view in addressed:
        alone = sum(other.technology == view.technology for other in addressed) == 1
        if target := _listener(view, named, alone):
            _merge(target, view, declared)
        else:
            unplaced.append(view)
    for view in (*unplaced, *nodes):
        _rename(view, [*named, *unplaced], declared)
    for view in [view for view in unplaced if view.entity.name in owners]:
        name = owners[view.entity.name]
        if owner := next((known for known in named if known.entity.name == name), None):
            owner.absorb(view)
            unplaced.remove(view)
        else:
            view.entity = view.entity.but(name=name)
    return [*named, *unplaced, *nodes]


def _drop_project(profiles: Sequence[Profile], declared: Collection[str]) -> None:
    """Compose calls a container PROJECT-SERVICE-N, and everything else calls it SERVICE."""
    writers = {profile for profile in profiles if profile.servers == {"logs"} and profile.naming != "address"}
    known = {*declared, *(profile.key for profile in profiles if profile not in writers)}
    projects: dict[str, dict[Profile, list[str]]] = defaultdict(dict)
    for profile in writers:
        name = without_replica(profile.key)
        if "-" in name and known.isdisjoint({profile.key, name}):
            projects[name.partition("-")[0]][profile] = name.split("-")
    found = [_services_of(containers) for containers in projects.values()]
    # Two projects may each have a `web`, and `billing-api` is not the `api` that has a log of its own.
    claims = Counter(name for services in found for name in {*services.values()})
    claims.update({without_replica(profile.key) for profile in writers})
    for services in found:
        names = {*services.values()}
        if len(names) >= _A_PROJECT and len(names & known) > 1 and all(claims[name] == 1 for name in names):
            for profile, name in services.items():
                profile.entity = profile.entity.but(name=name)


def _services_of(containers: Mapping[Profile, Sequence[str]]) -> dict[Profile, str]:
    """Each name without the first words that all of them share."""
    columns = zip(*(words[:-1] for words in containers.values()), strict=False)
    shared = len([*takewhile(lambda column: len({*column}) == 1, columns)])
    return {profile: "-".join(words[shared:]) for profile, words in containers.items()}


def _short(host: str) -> str:
    return (Address.parse(host) or Address(host)).short_host


def _merge(kept: Profile, other: Profile, declared: Collection[str]) -> None:
    if other.key in declared and kept.key not in declared:
        kept.entity = kept.entity.but(name=other.entity.name)
    kept.absorb(other)


def _by_name(profiles: Iterable[Profile]) -> list[Profile]:
    namesakes: dict[str, list[Profile]] = defaultdict(list)
    for profile in profiles:
        known = namesakes[profile.key]
        if len(fitting := [other for other in known if other.may_be(profile)]) == 1:
            fitting[0].absorb(profile)
        else:
            known.append(profile)
    return [profile for known in namesakes.values() for profile in known]


def _by_facts(profiles: Sequence[Profile], declared: Collection[str]) -> list[Profile]:
    """Views that two sources name differently: a job `postgres` and a folder `postgresql`."""
    by_server: dict[str, list[Profile]] = defaultdict(list)
    for profile in profiles:
        if len(own := (profile.servers - {"errors"}) or profile.servers) == 1:
            by_server[next(iter(own))].append(profile)
    gone = set()
    for server in reversed(_PREFERRED[1:]):
        earlier = {*_PREFERRED[: _PREFERRED.index(server)]}
        others = [other for other in profiles if server not in other.servers and other.servers & earlier]
        likely = {view: [other for other in others if _is_same(view, other)] for view in by_server[server]}
        claims = [found[0] for found in likely.values() if len(found) == 1]
        for view, found in likely.items():
            both_declared = found and {view.key, found[0].key} <= {*declared}
            # Two programs in two containers may both say that they listen on port 8080.
            if len(found) == 1 and not both_declared and (view.technology or claims.count(found[0]) == 1):
                _merge(found[0], view, declared)
                gone.add(view)
    return [profile for profile in profiles if profile not in gone]


def _by_replica(profiles: Sequence[Profile], declared: Collection[str]) -> list[Profile]:
    """The logs `rides-a` and `rides-b` are of the job `rides`, and `notices/worker.log` is of `notices`."""
    elsewhere = {profile.key: profile for profile in profiles if profile.servers != {"logs"}}
    kept = []
    for profile in profiles:
        whole = elsewhere.get(without_replica(profile.key)) or elsewhere.get(name_key(profile.part_of or ""))
        is_free = profile.servers == {"logs"} and profile.key not in declared
        is_alike = whole and whole.entity.kind != "node" and profile.technology in (None, whole.technology)
        if whole and is_free and is_alike and whole.may_be(profile):
            whole.absorb(profile)
        else:
            kept.append(profile)
    return kept


def _by_product(profiles: Sequence[Profile], declared: Collection[str]) -> list[Profile]:
    """A process `mongod` is the one MongoDB that is known, whatever that is called."""
    kept = list(profiles)
    for view in reversed(profiles):
        alike = [other for other in kept if other is not view and other.technology == view.technology]
        is_bare = view.naming == "product" and not (view.addresses or view.hosts)
        if view.technology and is_bare and len(alike) == 1 and view.may_be(alike[0]):
            _merge(alike[0], view, declared)
            kept.remove(view)
    return kept


def _by_hosts(profiles: Sequence[Profile], declared: Collection[str]) -> list[Profile]:
    """A job `django` and a log `shop` that have several hosts to themselves, while other components have others."""
    placed = [profile for profile in profiles if _by_name_only(profile.hosts)]
    kept = list(profiles)
    for view in (profile for profile in placed if profile.servers == {"logs"} and len(profile.hosts) > 1):
        sharing = [other for other in placed if other is not view and other.hosts & view.hosts]
        if len(sharing) != 1 or len(placed) == 2 or {view.key, (job := sharing[0]).key} <= {*declared}:
            continue
        if job.servers == {"metrics"} and (job.hosts, job.technology) == (view.hosts, view.technology):
            _merge(job, view, declared)
            kept.remove(view)
    return kept


def _is_same(view: Profile, other: Profile) -> bool:
    if not view.may_be(other) or len({view.technology, other.technology} - {None}) > 1:
        return False
    if any(map(other.listens_on, view.addresses)):
        return True
    if view.technology and other.technology:
        apart = _by_name_only(view.hosts) and _by_name_only(other.hosts) and not view.hosts & other.hosts
        return "product" in (view.naming, other.naming) and not apart
    # A log that is named after its host.
    return bool(view.hosts & other.hosts) and view.entity.name in {*view.hosts, *map(without_replica, view.hosts)}


def _by_name_only(hosts: Collection[str]) -> bool:
    return bool(hosts) and not any(Address(host).is_ip for host in hosts)


def _by_address(profiles: Iterable[Profile]) -> list[Profile]:
    merged: dict[object, Profile] = {}
    for profile in profiles:
        key = (frozenset(profile.addresses) or profile.entity, profile.entity.cluster, profile.entity.environment)
        if (known := merged.setdefault(key, profile)) is not profile:
            known.absorb(profile)
    return list(merged.values())


def _listener(view: Profile, named: Sequence[Profile], alone: bool) -> Profile | None:
    """Who is at an address. Each test is tried only if the surer ones before it found nobody."""
    if not view.addresses:
        return None
    address = min(view.addresses)
    fitting = [known for known in named if view.may_be(known)]
    alike = [known for known in fitting if view.technology and known.technology == view.technology]
    # One that listens elsewhere on that host is another of its kind, or the caller has the port wrong.
    unplaced = [known for known in alike if not any(own.short_host == address.short_host for own in known.addresses)]
    tenants = [known for known in fitting if known.runs_on(address) and not address.is_loopback]
    tests = (
        [known for known in fitting if known.key == view.key],
        [known for known in fitting if known.listens_on(address)],
        [known for known in unplaced if known.runs_on(address)],
        [known for known in tenants if view.technology in (None, known.technology) and len(tenants) == 1],
        [known for known in fitting if not address.is_ip and known.key == without_replica(address.host)],
        [known for known in unplaced if alone and (address.is_ip or not _by_name_only(known.hosts))],
    )
    found = next((candidates for candidates in tests if candidates), [])
    if len(found) != 1:
        return None
    if found is tests[-1] and not address.is_ip and found[0].naming == "product":
        found[0].entity = found[0].entity.but(name=view.entity.name)  # orders-db says more
    return found[0]


def _rename(view: Profile, others: Sequence[Profile], declared: Collection[str]) -> None:
    """An IP address is called by its certificate's or its host's name, or else after what listens there."""
    if view.key in declared or not (Address.parse(view.entity.name) or Address("")).is_ip:
        return
    is_only = sum(other.technology == view.technology for other in others) == 1 and view.entity.kind != "node"
    name = min(view.aliases) if len(view.aliases) == 1 else view.technology if is_only else None
    if name:
        view.entity = view.entity.but(name=name)
