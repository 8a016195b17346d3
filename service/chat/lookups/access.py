"""Which access lines a question means: whose log, and which routes."""

import re

from rootcall.messages.keywords import keywords
from rootcall.schema.entity import Entity
from rootcall.service.chat.lookups.answer import sought
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.counts import Counts, count
from rootcall.service.chat.vocabulary import words

_METHOD = re.compile(r"\b(?:GET|POST|PUT|PATCH|DELETE)\b", re.ASCII)
_PATH = re.compile(r"(?<![\w/])/[\w/.{}:-]*[\w}]", re.ASCII)
# In a path as people type it: /orders/7, /orders/{id} or /orders/:id.
_TYPED_ID = re.compile(r"/(?:\d[^/]*|[{:][^/]*)")


async def access_lines(asked: Surveyed) -> tuple[Counts, Counts] | None:
    """The subject's requests, and those of them whose route the question names. None, if it logs none."""
    if not asked.has("logs") or asked.is_of_stranger or asked.asks("ask_outbound"):
        return None
    if not (counted := await _counted(asked)):
        return None
    served = _of_subject(asked, counted.where(lambda row: row.status))
    return (served, _routes_meant(asked, served)) if served.rows else None


async def _counted(asked: Surveyed) -> Counts | None:
    """Every service's lines, unless the subject's own already show failures or the others are only a sample."""
    is_of_whole = asked.reading.services and not asked.reading.instances
    own = await count(asked, asked.names("logs", asked.subjects[0]), by_route=True) if is_of_whole else None
    if not (own and any(row.status and row.route for row in own.rows)):
        return await count(asked, [None], by_route=True)
    every = None if own.failed.rows else await count(asked, [None], by_route=True)
    return every if every and not every.is_sampled else own


def writers_of(asked: Surveyed, served: Counts) -> list[Entity]:
    return [*served.split(lambda row: asked.component(row.service, row.namespace))]


def logged_by(asked: Surveyed, served: Counts) -> str:
    return ", ".join("/".join(filter(None, [one.namespace, one.name])) for one in writers_of(asked, served))


def words_used(asked: Surveyed, served: Counts, chosen: Counts) -> str:
    places = (f"{row.service} {row.instance} {row.upstream}" for row in (chosen.rows or served.rows))
    return " ".join([*chosen.by("route"), *_PATH.findall(asked.reading.rest if chosen.rows else ""), *places])


def _of_subject(asked: Surveyed, every: Counts) -> Counts:
    """The subject's own lines, or else those that the proxy wrote of it. With no subject, the proxy's."""
    by_component, front = every.split(lambda row: asked.component(row.service, row.namespace)), _front(asked, every)
    subject = next((one for one in asked.subjects if asked.reading.services or one in by_component), None)
    is_only_context = "§" not in asked.reading.rest  # as in "redis looks odd, are orders going through?"
    if subject is None or (subject not in by_component and (subject.kind == "load_balancer" or is_only_context)):
        return front
    known = asked.survey.known.get(subject)
    places = [subject.name, *(known.addresses + known.hosts if known else ())]
    behind = front.where(lambda row: named_in(places, row.upstream))
    by_name = _named_after(subject, front)
    candidates = [one for one in (by_component.get(subject), behind, by_name) if one and one.rows]
    # What hangs or is down logs none of the 502s and 504s that the proxy answers for it.
    if behind.failed.rows or (by_name.failed.rows and asked.asks("ask_route_of")):
        candidates.sort(key=lambda one: not one.failed.rows)
    instances = asked.reading.instances
    theirs = (one.where(lambda row: named_in(instances, row.service, row.instance, row.upstream)) for one in candidates)
    otherwise = front if asked.asks("ask_working") else every.where(lambda _: False)
    return next((one for one in (*theirs, *candidates) if one.rows), otherwise)


async def failed_under_its_name(asked: Surveyed, subject: Entity) -> Counts | None:
    """To its users `loans` is broken when /loans fails, whichever component is at fault."""
    every = await count(asked, [None], by_route=True) if asked.has("logs") else None
    failed = every and _named_after(subject, _front(asked, every.where(lambda row: row.status))).failed
    return failed if failed and failed.rows else None


def _front(asked: Surveyed, every: Counts) -> Counts:
    """The lines of the proxy, or else of the busiest component."""
    by_component = every.split(lambda row: asked.component(row.service, row.namespace))

    def in_front(component: Entity) -> tuple[bool, int]:
        is_proxy = component.kind == "load_balancer" or bool(words("load_balancer").search(component.name))
        return is_proxy, by_component[component].number

    return by_component[max(by_component, key=in_front)] if by_component else every


def _named_after(subject: Entity, served: Counts) -> Counts:
    return served.where(lambda row: keywords(subject.name) & keywords(row.route or ""))


def _routes_meant(asked: Surveyed, served: Counts) -> Counts:
    """By the path that the question gives, or by the most words in common: "orders" means POST /orders."""
    rest = asked.reading.rest
    method, path = _METHOD.search(rest), _PATH.search(rest)
    # To a database a session is a connection, but /sessions is no answer to a question about connecting.
    wanted = keywords(words("connecting").sub(" ", sought(asked.reading.but(services=[]), "requests")))

    def fit(route: str) -> float:
        own_method, _, own_path = route.partition(" ")
        if method and method[0] != own_method:
            return 0
        if path:
            return f"{own_path}/".startswith(f"{_TYPED_ID.sub('/{id}', path[0])}/")
        # A minor word, such as "customers", only breaks a tie.
        shared = len(wanted & keywords(own_path)) + bool(method)
        return shared and shared + len(keywords(rest) & keywords(own_path)) / 10

    best = max(map(fit, served.by("route")), default=0)
    return served.where(lambda row: best and row.route and fit(row.route) == best)
