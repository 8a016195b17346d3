"""What the CMDB and the documents say of a service and its code. The repository comes from here, or from nowhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rootcall.host.evidence import Cited
from rootcall.schema.code import Repository
from rootcall.schema.config.root import Config
from rootcall.schema.knowledge import Hit, Passage
from rootcall.schema.report import BlindSpot
from rootcall.schema.topology import Edge, Resource
from rootcall.schema.triage import CodeAlert
from rootcall.triage.causes import Quote
from rootcall.triage.mentions import token
from rootcall.triage.search import Search

MAX_DOCUMENTS = 5
_REPOSITORY_WORD = re.compile(
    r"\brepo(?:s|sitor\w+)?\b|\bgit|\b(?:source|code)(?::| code| lives| is in| is kept)|仓库|代码库|源码|代码[在位：]",
    re.IGNORECASE,
)
_FORMER = re.compile(
    r"\b(?:archived|old|former\w*|obsolete|retired|used to|not)\b|废弃|归档|旧|不是|不在", re.IGNORECASE
)
_GIVEN = re.compile(r"(?:repo|repository|仓库)\W{0,3}[:：]\s*(\S+)", re.IGNORECASE)
# A table's row, a list's item or a paragraph.
_BLOCK_START = re.compile(r"\n\s*\n|\n(?=\s*(?:\||[-*+] |\d+[.)] ))")
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？；])")


@dataclass(frozen=True)
class Entry:
    """The part of a document that is about the code."""

    text: str
    section: Cited[Passage]
    document: Hit

    @property
    def quote(self) -> Quote:
        return Quote(self.section, self.text)


@dataclass
class Context:
    service: str  # by its own name, where the alert used an alias
    resource: Resource | None
    resources: dict[str, Resource]  # all that it calls or is called by, however far
    callers: list[Resource] = field(default_factory=list)
    callees: list[Resource] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    known: list[Repository] = field(default_factory=list)
    repositories: list[str] = field(default_factory=list)  # the service's own

    @property
    def caller_names(self) -> set[str]:
        return {caller.entity.name for caller in self.callers}

    def repositories_of(self, resources: Sequence[Resource]) -> list[str]:
        """Those of other services."""
        named = (name for resource in resources for name in _named_in(resource.repository or "", self.known))
        return [name for name in dict.fromkeys(named) if name not in self.repositories]


async def context_of(alert: CodeAlert, search: Search, config: Config) -> Context:
    found = await search.ask("cmdb", "get_dependencies", "context", service=alert.service)
    resources = {resource.entity: resource for resource in found.parsed("resources", Resource)}
    wanted = config.investigation.aliases.get(alert.service, alert.service).casefold()
    named = [one for one in resources.values() if wanted in map(str.casefold, [one.entity.name, one.id, *one.aliases])]
    # Namesakes in two namespaces may be built from two repositories.
    own = named[0] if len({resource.repository for resource in named}) == 1 else None
    service = own.entity.name if own else alert.service
    context = Context(service, own, {resource.entity.name: resource for resource in resources.values()})
    for edge in found.parsed("edges", Edge):
        if edge.callee.name == service:
            context.callers.append(resources.get(edge.caller) or Resource(entity=edge.caller, id=edge.caller.name))
        if edge.caller.name == service:
            context.callees.append(resources.get(edge.callee) or Resource(entity=edge.callee, id=edge.callee.name))
    listed = await search.ask("code", "list_repositories", "repository")
    context.known = listed.parsed("repositories", Repository)
    others = {resource.entity.name for resource in resources.values() if resource.entity.kind == "service"}
    others |= {name for repository in context.known for name in repository.services}
    context.entries = await _entries(alert.code, service, others - {service}, search)
    if context.known:
        context.repositories = await _repositories(service, context, search, config)
    return context


async def _sections(query: str, why: str, search: Search) -> list[tuple[Hit, Cited[Passage]]]:
    hits = await search.ask("runbooks", "search_runbooks", why, query=query, limit=MAX_DOCUMENTS)
    return [
        (hit.item, section)
        for hit in hits.items("hits", Hit)
        for section in (await search.ask("runbooks", "fetch_runbook", why, id=hit.item.id)).items("sections", Passage)
    ]


async def _entries(code: str, service: str, others: set[str], search: Search) -> list[Entry]:
    """Two services may give one number two meanings, so what is said of another service is left out."""
    entries = [
        Entry(text, section, hit)
        for hit, section in await _sections(code, "meaning", search)
        if not hit.services or service.casefold() in map(str.casefold, hit.services)
        for text in _about(code, section.item)
    ]

    def is_ours(entry: Entry) -> bool | None:
        cells = {cell.strip(" `*") for cell in entry.text.split("|")}
        if service in cells or others & cells:
            return service in cells
        for text in (entry.section.item.heading, entry.document.title, " ".join(entry.document.services)):
            if token(service).search(text) or any(token(other).search(text) for other in others):
                return bool(token(service).search(text))
        return None

    return [entry for entry in entries if is_ours(entry)] + [entry for entry in entries if is_ours(entry) is None]


def _about(code: str, section: Passage) -> Iterator[str]:
    own = token(code)
    if own.search(section.heading):
        yield section.text
        return
    alike = re.compile(rf"(?<!\w){re.sub(r'[0-9]', '[0-9]', re.escape(code))}(?!\w)", re.ASCII)
    for block in filter(own.search, _BLOCK_START.split(section.text)):
        lines = [block] if len(set(alike.findall(block))) < 2 else block.splitlines()
        for line in filter(own.search, lines):
            if "|" in line or len(set(alike.findall(line))) < 2:
                yield line.strip()
            else:
                yield next(filter(own.search, _SENTENCE_END.split(line)), line).strip()


async def _repositories(service: str, context: Context, search: Search, config: Config) -> list[str]:
    if declared := context.resource and context.resource.repository:
        found, missing = _named_in(declared, context.known), "gap.repository_missing"
    else:
        # A recording's folder that is merely named like the service says nothing.
        built = [
            repository.name
            for repository in context.known
            if service in repository.services
            and (repository.name != service or repository.name in config.code.sources or not config.recording)
        ]
        found, missing = await _documented(service, context.known, search) or built, "gap.repository_unknown"
    if not found:
        reason = search.phrase(missing, service=service, repository=declared)
        search.gaps.append(BlindSpot(source="code", reason=reason, kind="not_found"))
    return found


async def _documented(service: str, known: Sequence[Repository], search: Search) -> list[str]:
    for query in (f"{service} repository", service):
        for hit, section in await _sections(query, "repository", search):
            if named := next(filter(None, _repositories_in(section.item, hit, service, known)), None):
                return named[:1]
    return []


def _repositories_in(section: Passage, hit: Hit, service: str, known: Sequence[Repository]) -> Iterator[list[str]]:
    """For each row or sentence that says where the service's source is, the repositories that it names."""
    is_about_it = hit.services == [service] or token(service).search(f"{hit.title} {section.heading}")
    is_a_map = _REPOSITORY_WORD.search(f"{hit.title} {section.heading} {section.text}")
    for block in _BLOCK_START.split(section.text):
        for line in block.splitlines() if "|" in block else _SENTENCE_END.split(block):
            rest, mentions = token(service).subn(" ", line, count=1)
            says_so = (mentions and is_a_map and "|" in line) or _REPOSITORY_WORD.search(f"{section.heading} {line}")
            if says_so and (mentions or is_about_it) and not _FORMER.search(line):
                # The service's own name is a repository's only where it is given as one.
                yield _named_in(rest, known) or _named_in(" ".join(_GIVEN.findall(line)), known)


def _named_in(text: str, known: Sequence[Repository]) -> list[str]:
    """The configured repositories that the text names, outright or as the end of a URL."""
    names = {repository.name.casefold(): repository.name for repository in known}
    words = (word.rstrip("./").removesuffix(".git") for word in re.findall(r"[\w./-]+", text.casefold(), re.ASCII))
    found = (names.get(word) or names.get(word.rpartition("/")[2]) for word in [text.strip().casefold(), *words])
    return list(dict.fromkeys(filter(None, found)))
