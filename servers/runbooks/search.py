"""Which documents answer a question, in what order, and with which passages."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from rootcall.schema.knowledge import Passage
from rootcall.servers.kit.toolset import Redact
from rootcall.servers.runbooks.document import Document, pieces
from rootcall.servers.runbooks.index import Flags, Floats
from rootcall.servers.runbooks.library import Shelf
from rootcall.servers.runbooks.semantic import VECTORS_PER_PART, Models, summaries_of
from rootcall.servers.runbooks.terms import Query, mentions, spelled_out, terms_of, vocabulary

MAX_HITS = 20
CANDIDATES = 200
# A question is answered only if one document speaks of this much of it.
ENOUGH_COVERAGE = 0.35
# With embeddings, shared meaning makes up for missing words, and shared words without it count for less.
ENOUGH_OF_BOTH = 0.35
# Sentence models put unrelated texts from one field at a cosine of up to about 0.5.
ENOUGH_MEANING = 0.55
# A question that takes in a document's whole title is about that document, whatever else it mentions.
TITLE_WEIGHT = 0.7
# Puts a close paraphrase, whose cosine is about 0.7, level with a match of every word.
MEANING_WEIGHT = 2.0
# A cross-encoder takes tens of milliseconds for each candidate.
RERANKED = 8
# Once it is answered, others are offered while they score this share of the best.
NEAR_THE_BEST = 0.5
# Quoting the code that was asked about is worth about half of matching every word.
CODE_BONUS = 0.5
# Enough to put a stale document behind a current one on the same subject, and not behind an unrelated one.
STALE_FACTOR = 0.7
ROUTED_FACTOR = 1.25
PASSAGE_CHARS = 900
# The opening says what a document is for, so a later passage must match clearly better to be shown instead.
OPENING_FACTOR = 1.5


@dataclass(frozen=True)
class Found:
    document: Document
    part: int
    score: float


def search(
    shelf: Shelf, query: Query, readable: Flags, is_stale: Callable[[Document], bool], models: Models | None
) -> list[Found]:
    """Best first, or nothing. `readable` has one flag per document."""
    index = shelf.index
    matches = index.match(query, readable)
    is_named = np.array([not document.names.isdisjoint(query.names) for document in shelf.documents], bool)
    named = (is_named & readable)[index.document_of]
    relevance = 0.5 + matches.same_system * matches.coverage + TITLE_WEIGHT * matches.title_coverage
    scores = matches.score * relevance + named
    support = matches.coverage * (1 + TITLE_WEIGHT * matches.title_coverage)
    enough = matches.same_system * support >= ENOUGH_COVERAGE
    if models:
        similarity = _similarity(shelf, query, readable, models)
        scores += MEANING_WEIGHT * similarity**2
        enough = matches.same_system * (support + similarity) / 2 >= ENOUGH_OF_BOTH
        enough |= matches.same_system * similarity >= ENOUGH_MEANING
    supported = named | matches.has_code | enough
    if not supported.any():
        return []
    # A code lifts the documents that quote it, without pushing out one that explains it in words.
    near = (scores > 0) & (scores >= NEAR_THE_BEST * scores[supported].max()) | matches.has_code
    scores = near * (scores + CODE_BONUS * matches.has_code)
    best: dict[int, Found] = {}
    for part in np.argsort(-scores, kind="stable")[:CANDIDATES]:
        number = int(index.document_of[part])
        if near[part]:
            best.setdefault(number, Found(shelf.documents[number], int(part - index.first_part[number]), scores[part]))
    found = _reranked(list(best.values()), query, models) if models else list(best.values())
    wanted = [kind for kind, cues in vocabulary().routes.items() if mentions(query.text, cues)]

    def weighed(found: Found) -> Found:
        factor = STALE_FACTOR if is_stale(found.document) else 1
        factor *= ROUTED_FACTOR if found.document.kind in wanted else 1
        return replace(found, score=round(float(found.score * factor), 3))

    return sorted(map(weighed, found), key=lambda found: -found.score)[:MAX_HITS]


def _similarity(shelf: Shelf, query: Query, readable: Flags, models: Models) -> Floats:
    (asked,) = models.embed([spelled_out(query.text)])
    first = shelf.index.first_part
    similarity = np.zeros(first[-1])
    for number in np.flatnonzero(readable):
        if (vectors := shelf.entries[number].vectors) is not None:
            closeness = vectors.reshape(-1, VECTORS_PER_PART, len(asked)) @ asked
            similarity[first[number] : first[number + 1]] = closeness.max(axis=1)
    return np.maximum(similarity, 0)


def _reranked(found: list[Found], query: Query, models: Models) -> list[Found]:
    texts = [summaries_of(hit.document)[hit.part][1] for hit in found[:RERANKED]]
    fits = models.rerank(query.text, texts) or []
    lifted = [replace(hit, score=hit.score * (1 + fit)) for hit, fit in zip(found, fits, strict=False)]
    return [*lifted, *found[len(lifted) :]]


def passages_of(found: Found, query: Query, redact: Redact) -> list[Passage]:
    """The passage that matches best, and the one that says what to do, in the document's order."""
    cut = [
        Passage(heading=section.heading, text=text)
        for section in found.document.redacted_part(found.part, redact)
        for text in pieces(section.text, PASSAGE_CHARS)
    ]
    chosen = sorted(range(len(cut)), key=lambda at: -_overlap(cut[at], query) * (1 if at else OPENING_FACTOR))[:1]
    chosen += [at for at, passage in enumerate(cut) if mentions(passage.heading, vocabulary().remedies)][:1]
    return [cut[at] for at in sorted(set(chosen))]


def _overlap(passage: Passage, query: Query) -> float:
    terms = set(terms_of(f"{passage.heading}\n{passage.text}"))
    shares = (idea.share * max((idea.terms[t] for t in terms & idea.terms.keys()), default=0) for idea in query.ideas)
    return sum(shares) + len(terms.intersection(query.codes))
