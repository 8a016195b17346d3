"""Where the code is defined and raised, who calls that, and what last changed it."""

import re
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rootcall.host.evidence import Cited, Result
from rootcall.schema.code import Blamed, CallSite, Definition, Place, Symbol, Use
from rootcall.schema.triage import CodeAlert
from rootcall.triage.context import Context
from rootcall.triage.raise_sites import Site
from rootcall.triage.search import Search
from rootcall.triage.words import says

Located = TypeVar("Located", bound=Place)

# Together these can exceed search.MAX_CODE_CALLS. The last reads are then skipped.
MAX_REPOSITORIES = 3
MAX_SITES = 3
MAX_HELPERS = 3
MAX_DECLARATIONS = 2
MAX_CALLERS_UP = 2
MAX_CLIENTS = 2
_COMMENT_OR_LOG = re.compile(r"\s*(?:#|//|/?\*|(?:\w+\.)?(?:log\w*|console|metrics?)\.)", re.IGNORECASE)


@dataclass
class Code:
    definitions: list[Cited[Definition]] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    chain: list[Place] = field(default_factory=list)  # the callers of the site that triggered it, outermost first
    clients: list[Cited[Use]] = field(default_factory=list)  # where the calling services deal with the code
    blamed: Cited[Blamed] | None = None  # the last change to that site's guard
    defined: Blamed | None = None
    is_borrowed: bool = False  # from a callee's repository


def _outside_tests(result: Result, name: str, model: type[Located]) -> list[Cited[Located]]:
    return [cited for cited in result.items(name, model) if not cited.item.test]


def _is_an_argument(use: Use) -> bool:
    return "(" in use.text and not _COMMENT_OR_LOG.match(use.text)


@dataclass(frozen=True)
class Reader:
    """Reads repositories as they were on the alert's day."""

    alert: CodeAlert
    search: Search

    async def locate(self, context: Context) -> Code:
        """In the service's own repository, or else in those of the services whose answer it may be passing on."""
        code = Code()
        below = context.repositories_of(context.callees)
        for repository in [*context.repositories, *below][:MAX_REPOSITORIES]:
            found = await self._find(repository, "locate")
            uses, definitions = _outside_tests(found, "uses", Use), _outside_tests(found, "definitions", Definition)
            raised = [cited for cited in uses if cited.item.role == "raised"]
            # Such as a decorator's or a helper's argument.
            passed = [cited for cited in uses if cited.item.role == "mentioned" and _is_an_argument(cited.item)]
            is_own = repository in context.repositories
            if raised or passed or (definitions and not code.definitions):
                code = Code(definitions, list(map(Site, raised or passed)), is_borrowed=not is_own)
            # One that only compares with the code got it from a callee.
            if code.sites or (is_own and definitions and not any(cited.item.role == "handled" for cited in uses)):
                break
        return code

    async def read(self, code: Code, context: Context) -> None:
        """`code.sites` is in order, the one that triggered it first."""
        for site in code.sites:
            await self._read_site(site, code.sites)
        if code.sites:
            first = code.sites[0]
            await self._read_helpers(first)
            await self._read_declarations(first)
            code.chain = await self._chain(first)
            use = first.use.item
            code.blamed = await self._blame(use, use.line - len(first.lead))
            if code.blamed and code.definitions:
                defined = await self._blame(code.definitions[0].item, code.definitions[0].item.line)
                code.defined = defined.item if defined else None
        for repository in context.repositories_of(context.callers)[:MAX_CLIENTS] if code.sites else ():
            found = await self._find(repository, "caller")
            code.clients += [cited for cited in _outside_tests(found, "uses", Use) if cited.item.role == "handled"]

    async def _find(self, repository: str, why: str) -> Result:
        return await self._ask("find_error_code", why, repository, code=self.alert.code)

    async def _read_site(self, site: Site, sites: list[Site]) -> None:
        use = site.use.item
        read = {site.symbol.pointer + site.symbol.evidence: site for site in sites if site.symbol}.values()
        for other in read:
            symbol = other.symbol and other.symbol.item
            if symbol and symbol.path == use.path and symbol.first_line <= use.line <= symbol.last_line:
                site.symbol, site.callers = other.symbol, other.callers
                return
        if len(read) < MAX_SITES:
            site.symbol, site.callers = await self._source(use)

    async def _source(self, place: Place) -> tuple[Cited[Symbol] | None, list[CallSite]]:
        found = await self._ask("read_code", "read", place.repository, path=place.path, line=place.line)
        callers = [cited.item for cited in _outside_tests(found, "callers", CallSite)]
        return next(found.items("symbols", Symbol), None), callers

    async def _read_helpers(self, site: Site) -> None:
        """`if not allowed(user)` says nothing until `allowed` is read."""
        if site.symbol is None:
            return
        use = site.use.item
        fed = set(re.findall(r"\w+", " ".join(site.feeds)))
        called = [callee.name.rpartition(".")[2] for callee in site.symbol.item.callees if callee.line <= use.line]
        waiting, asked = [name for name in reversed(called) if name in fed], set[str]()
        while waiting and len(asked) < MAX_HELPERS:
            if (name := waiting.pop(0)) in asked or says("accessor", name):
                continue
            asked.add(name)
            symbols = list((await self._ask("read_code", "read", use.repository, symbol=name)).items("symbols", Symbol))
            symbols = [cited for cited in symbols if cited.item.path == use.path] or symbols
            # Of several namesakes, nothing tells which is meant.
            if len(symbols) == 1 and symbols[0].item.function != use.function:
                site.helpers += symbols
                waiting += [callee.name.rpartition(".")[2] for callee in symbols[0].item.callees]

    async def _read_declarations(self, site: Site) -> None:
        """`if not doors.enter()` says nothing until `doors = Semaphore(8)` is read."""
        use = site.use.item
        if site.is_fallback and use.function:  # named in a decorator or an annotation
            name = use.function.rpartition(".")[2]
            hits = await self._ask("search_code", "read", use.repository, text=name, path=use.path)
            site.declarations = [hit for hit in hits.items("hits", Place) if hit.item.function != use.function][:1]
            return
        for name in site.outer_names[:MAX_DECLARATIONS]:
            hits = await self._ask("search_code", "read", use.repository, text=name, path=use.path)
            declares = re.compile(rf"\b{name}\b(?:: *[\w.<>\[\]]+)? *(?::?=(?!=)|;|: | \*?\w+\.[A-Z])")
            site.declarations += [cited for cited in hits.items("hits", Place) if declares.search(cited.item.text)][:1]

    async def _chain(self, site: Site) -> list[Place]:
        chain: list[Place] = []
        callers = site.callers
        while callers and callers[0] not in chain:
            chain.insert(0, callers[0])
            callers = (await self._source(callers[0]))[1] if len(chain) <= MAX_CALLERS_UP else []
        return chain

    async def _blame(self, place: Place, first_line: int) -> Cited[Blamed] | None:
        lines = {"path": place.path, "line": first_line, "last_line": place.line}
        return next((await self._ask("blame_code", "change", place.repository, **lines)).items("lines", Blamed), None)

    async def _ask(self, tool: str, why: str, repository: str, **arguments: Any) -> Result:
        at = self.alert.day.end.isoformat()
        return await self.search.ask("code", tool, why, repository=repository, at=at, **arguments)
