"""The services, namespace and request ids that a sentence names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import get_args

from rootcall.files.bundled import bundled_patterns
from rootcall.host.entity_resolver import EntityResolver
from rootcall.host.question import Question
from rootcall.schema.entity import Entity, workload_of
from rootcall.schema.finding import Effect

_NOT_A_NAME = ("this", "that", "the", "my", "our", "a", "any", "every", "same", "which")
_WORDING = bundled_patterns(__package__, "wording.yaml")
_STATEMENT_WORDS = 3
_MISTYPED = 0.8
_WORD = re.compile(r"[a-z0-9][\w.-]*[a-z0-9]", re.ASCII)
# People say "checkout" for `checkout-service` or `checkoutservice`.
_GENERIC_SUFFIX = re.compile(r"[-_]?(?:service|svc|api|server)$")


@dataclass(frozen=True)
class Mentions:
    entities: list[Entity]
    ambiguous: list[Entity]  # namesakes that the sentence does not tell apart
    written: list[str]  # the words of the sentence that named them, in lower case


def _captured(wording: str, text: str) -> Iterator[str]:
    return (name for match in _WORDING[wording].finditer(text) for name in match.groups() if name)


def namespace_in(text: str) -> str | None:
    return next((name for name in _captured("namespace", text.lower()) if name not in _NOT_A_NAME), None)


def trace_id_in(text: str) -> str | None:
    return next(_captured("trace_id", text.lower()), None)


def reference_in(text: str) -> str | None:
    """A request id or an order number."""
    return next(_captured("reference", text), None)


def read_question(text: str, focus: Sequence[Entity], resolver: EntityResolver) -> Question:
    lowered = text.lower()
    says = {name for name in ("slow", "fail", "other_trouble", "open", "asks") if _WORDING[name].search(lowered)}
    effects: list[Effect] = [effect for effect in get_args(Effect) if effect in says]
    is_open = "open" in says
    unknown = None if focus or not resolver.entities else _unknown_service(lowered, resolver)
    subject = None if focus or unknown or not resolver.entities else _subject(lowered)
    if subject and (is_open or get_close_matches(subject, resolver.names, cutoff=_MISTYPED)):
        unknown, subject = subject, None
    # Whoever makes a statement, and asks nothing, has seen something go wrong.
    is_statement = len(lowered.split()) >= _STATEMENT_WORDS and "asks" not in says
    trouble = bool(effects or "other_trouble" in says or is_statement) and not is_open
    return Question(tuple(focus), effects[0] if len(effects) == 1 else None, trouble, is_open, unknown, subject)


def _unknown_service(text: str, resolver: EntityResolver) -> str | None:
    known = {part for entity in resolver.entities for part in str(entity).lower().split("/")}
    names = (name for name in _captured("service", text) if name not in known)
    return next((name for name in names if not _WORDING["ordinary"].fullmatch(name)), None)


def _subject(text: str) -> str | None:
    """A plain word that may be a service's name, or something that users do, such as `checkout`."""
    word = found[1] or found[2] if (found := _WORDING["subject"].match(text)) else None
    return None if word and any(_WORDING[name].fullmatch(word) for name in ("ordinary", "everything")) else word


def entities_in(text: str, resolver: EntityResolver, namespace: str | None) -> Mentions:
    lowered = text.casefold()
    typed = set(_WORD.findall(lowered))
    words = typed | {workload_of(word) for word in typed}
    names = resolver.names
    exact = [name for name in names if name in words or (not _WORD.fullmatch(name) and _stands_in(name, lowered))]
    short = [name for name in names if _GENERIC_SUFFIX.sub("", name) in words]
    entities: list[Entity] = []
    ambiguous: list[Entity] = []
    spellings: set[str] = set()
    for name in exact or short:
        meant = [entity for entity in names[name] if entity.kind not in ("namespace", "cluster")]
        for part in ("environment", "cluster", "namespace"):
            said = [entity for entity in meant if (getattr(entity, part) or "").casefold() in words | {namespace}]
            meant = said or meant
        (entities if len({str(entity) for entity in meant}) == 1 else ambiguous).extend(meant)
        if meant:
            spellings.add(name if exact else _GENERIC_SUFFIX.sub("", name))
    pods = {word for word in typed if workload_of(word) in spellings}
    return Mentions(list(dict.fromkeys(entities)), ambiguous, sorted(spellings | pods))


def _stands_in(name: str, text: str) -> bool:
    return re.search(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", text) is not None
