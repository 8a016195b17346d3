"""A decision as the result that people read. Only claims that their evidence bears out get into it."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import tzinfo

from rootcall.host.claims import check_claim
from rootcall.messages import say
from rootcall.schema import code
from rootcall.schema.finding import Language
from rootcall.schema.report import Claim
from rootcall.schema.triage import WHITELISTING, Action, Confidence, Delivery, Place, Triage
from rootcall.triage.causes import Cause, Quote
from rootcall.triage.collect import Collected
from rootcall.triage.search import Search

# Enough for an error and its cause.
QUOTE_CHARS = 240
_BY_POINTS: tuple[Confidence, ...] = ("low", "low", "medium", "high", "high")


def write_up(collected: Collected, causes: Sequence[Cause], search: Search, zone: tzinfo) -> Triage:
    alert, source, meaning, first = collected.alert, collected.code, collected.meaning, causes[0]
    located = [*(site.use.item for site in source.sites), *(cited.item for cited in source.definitions)]
    location = _place(located[0]) if located else None

    def sentence(cause: Cause, part: str) -> str:
        unnamed = cause.kind in ("their_limit", "resource")
        who = cause.who or (search.phrase(f"someone.{cause.kind}") if unnamed else collected.context.service)
        at = search.phrase("at", place=location) if source.sites else ""
        return search.phrase(f"{cause.kind}.{part}", who=who, at=at, **cause.facts)

    notes = [search.phrase("note.outdated", title=entry.document.title) for entry in meaning.outdated]
    notes += [] if collected.runtime.occurrences else [search.phrase("note.not_seen")]
    unread = [spot for spot in search.blind_spots if spot.configured and spot.kind != "not_found"]
    is_blind = first.action in WHITELISTING and bool(unread)
    notes += [search.phrase("note.capped_blind")] if is_blind else []
    notes += [search.phrase("note.thin")] if first.is_thin and first.action in WHITELISTING else []
    confidence = _BY_POINTS[len(collected.points)]
    if confidence == "high" and (is_blind or not meaning.is_settled or first.is_thin or first.kind == "no_history"):
        confidence = "medium"
    quotes = [*(quote for cause in causes for quote in cause.quotes), *meaning.sources.values()]
    claims = _checked(quotes, search, zone, notes)
    # Whitelisting is itself the fastest relief.
    relief_first = sorted(causes, key=lambda cause: cause.kind != "expected")
    against = [cause for cause in causes if cause.action not in WHITELISTING and cause.kind != "unexplained"]
    return Triage(
        service=alert.service,
        code=alert.code,
        date=f"{alert.day.start.astimezone(zone):%Y-%m-%d}",
        priority=alert.priority,
        meaning=str(meaning) if meaning.is_settled else f"ErrUnknown_{alert.code}",
        confidence=confidence,
        action=first.action,
        delivery=delivery_of(confidence, alert.priority, first.action),
        cause=first.kind,
        reason=sentence(first, "why"),
        steps=[sentence(cause, "do") for cause in relief_first],
        location=location,
        call_chain=list(map(_place, [*(use.item for use in source.clients[:1]), *source.chain, *located[:1]])),
        recent_change=" ".join(_changes(collected, search, zone)) or None,
        owner=collected.context.resource.owner if collected.context.resource else None,
        meaning_from=list(meaning.sources),
        points=collected.points,
        against_whitelisting=[sentence(cause, "why") for cause in against],
        claims=claims,
        blind_spots=search.blind_spots,
        notes=list(dict.fromkeys(notes)),
        decided_by="rules",
    )


def delivery_of(confidence: Confidence, priority: str | None, action: Action) -> Delivery:
    """Only a person silences a P0 or a P1."""
    is_urgent = priority in ("P0", "P1")
    if confidence == "high" and not (is_urgent and action in WHITELISTING):
        return "recommended"
    return "needs_confirmation" if confidence == "medium" or is_urgent else "archived"


def facts_of(result: Triage, language: Language) -> list[tuple[str, str]]:
    """The result as labelled lines, for a terminal or a message."""
    chain = " > ".join(place.symbol or str(place) for place in result.call_chain)
    unconfigured = [spot.source for spot in result.blind_spots if not spot.configured]
    facts = [
        ("meaning", result.meaning),
        ("why", result.reason),
        ("where", result.location and f"{result.location.repository} {result.location} ({chain})"),
        ("changed", result.recent_change),
        *(("do", step) for step in result.steps),
        *(("evidence", claim.text) for claim in result.claims),
        *(("unseen", f"{spot.source}: {spot.reason}") for spot in result.blind_spots if spot.configured),
        ("unconfigured", ", ".join(unconfigured) if result.confidence != "high" else None),
        *(("note", note) for note in result.notes),
    ]
    return [(say(f"triage.fact.{name}", language), text) for name, text in facts if text]


def _place(place: code.Place) -> Place:
    return Place(repository=place.repository, path=place.path, line=place.line, symbol=place.function)


def _changes(collected: Collected, search: Search, zone: tzinfo) -> Iterator[str]:
    """The service's last change before the code first occurred, and the last commit to the line's guard."""
    onset = collected.runtime.onset or collected.alert.day.end
    own = (cited.item for cited in collected.changes if cited.item.entity.name == collected.context.service)
    if last := next((change for change in own if change.at <= onset), None):
        at = f"{last.at.astimezone(zone):%Y-%m-%d %H:%M}"
        yield search.phrase("change.event", kind=last.kind, name=last.entity.name, at=at, summary=last.summary) + "."
    if (blamed := collected.code.blamed) and not blamed.item.or_earlier:
        commit = blamed.item.changed
        day, short = commit.at.astimezone(zone).date(), commit.id[:10]
        yield search.phrase("change.commit", commit=short, author=commit.author, day=day, subject=commit.subject)


def _checked(quotes: Iterable[Quote], search: Search, zone: tzinfo, notes: list[str]) -> list[Claim]:
    evidence, claims = search.evidence, dict[str, Claim]()
    for quote in quotes:
        cited = quote.cited
        text = search.phrase(f"claim.{cited.server}", quote=_excerpt(quote), path=getattr(cited.item, "path", ""))
        claim = Claim(text=text, evidence=cited.evidence, pointer=cited.pointer)
        if check_claim(claim, evidence, zone):
            notes.append(search.say("note.claim_dropped", id=cited.evidence))
        else:
            claims.setdefault(claim.text, claim)
    return list(claims.values())


def _excerpt(quote: Quote) -> str:
    """The first line, and of a Python traceback the last. A field is quoted by its value."""
    item = quote.cited.item
    own = getattr(item, "exception", None) or getattr(item, "operation", None) or getattr(item, "message", None)
    text = own if quote.cited.server in ("logs", "traces") and own else quote.text
    lines = [line.strip() for line in text.strip().splitlines()] or [""]
    line = lines[-1] if "Traceback (most" in text else lines[0]
    cut = line.partition("”")[0][:QUOTE_CHARS]
    return cut if cut == line else f"{cut}…"
