"""Figures by the question's words: a pack's readings, or any metric by its name and help text."""

from dataclasses import dataclass

from rootcall.messages.keywords import INSTANCE, keywords, left_out
from rootcall.schema.entity import Entity
from rootcall.schema.metrics import Figure
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.lookups.answer import Found, sought
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.outages import troubles
from rootcall.service.chat.vocabulary import words

# A figure that a pack knows is worth showing as "the nearest" on fewer words than a bare metric is.
_LEAST_KNOWN_MATCH, _LEAST_MATCH = 0.3, 0.5


@dataclass(frozen=True)
class _Told:
    figure: Figure
    owner: Entity
    line: str
    used: str


async def figures(asked: Surveyed, known_only: bool = False) -> Found | None:
    """A kind, as in "the database", may be whom the question is about or what it asks for. Both are tried."""
    reading, subjects = asked.reading, asked.subjects
    bare = " ".join([words("generic_kind").sub(" ", sought(reading, "figures")), *reading.instances])
    whole = " ".join([sought(reading.but(services=[]), "figures"), *reading.instances])
    if not asked.has("metrics") or not (keywords(whole) - {"error"} or (keywords(whole) and subjects)):
        return None
    kinds = " ".join(words("generic_kind").findall(reading.rest))
    attempts: list[tuple[Entity | None, str]] = [(one, text) for text in (whole, bare) for one in subjects]
    # "The db" may be the name of its logs, and the kind of the component that its metrics are under.
    if reading.services and not asked.survey.names_in("metrics", subjects[0]):
        attempts += [(one, bare) for one in asked.survey.of_kind_in(subjects[0].name)[:MOST_ITEMS]]
    if not reading.services:
        attempts = [*((one, bare) for one in subjects), (None, whole)]
    found: list[_Told] = []
    for subject, text in dict.fromkeys(attempts):
        if keywords(text) and not any(told.figure.match == 1 for told in found):
            # In the whole system one word fits something, and another component's figure must have every word.
            least = 0 if subject else 1 if subjects else _LEAST_MATCH
            fitting = await figures_for(asked, subject, text, kinds if subject else "")
            found += (told for told in fitting if told.figure.match >= least)
    if reading.services and not any(told.figure.match == 1 for told in found):
        found += await _labelled_with(asked, subjects[0].name, whole)
    found = [told for told in found if told.figure.known or (not known_only and told.figure.match >= _LEAST_MATCH)]
    # A stray zero that has both instances' names in its labels does not beat the figure that a pack knows.
    if len(reading.instances) > 1 and any(told.figure.known and told.figure.match >= _LEAST_MATCH for told in found):
        found = [told for told in found if told.figure.known or told.figure.value]
    if not subjects and len(keywords(whole)) == 1:  # one of a kernel's thousand counters has any word
        found = [told for told in found if told.figure.known or told.figure.entity.kind != "node"]
    if keywords(whole) != {"error"}:  # "failing" alone fits a probe as well as a request
        found = [told for told in found if keywords(told.used) != {"error"}]
    troubled = [one.item.entity.name for one in troubles(asked, [])]

    is_of_any_queue = not reading.services and "queue" in keywords(reading.rest)

    def rank(told: _Told) -> tuple[float, bool, bool, bool, bool]:
        """Of equals, the queue that has backed up comes before those that are empty."""
        figure, is_troubled = told.figure, not subjects and bool(named_in(troubled, told.line))
        is_empty = is_of_any_queue and not figure.value
        return -figure.match, not figure.known, is_empty, told.owner not in subjects, not is_troubled

    found.sort(key=rank)
    if not found or found[0].figure.match < _LEAST_KNOWN_MATCH:
        return None
    best = found[0].figure
    shown = [told for told in found if (told.figure.match, told.figure.known) == (best.match, best.known)]
    # Two instances that were named are two series of one query.
    used = " ".join(told.used for told in shown if told.figure.query == best.query)
    lines = [*dict.fromkeys(told.line for told in shown)][: 2 * MOST_ITEMS]
    return Found(lines, form="figures", used=used, owners=[shown[0].owner], is_weak=not (best.known or best.value))


async def _labelled_with(asked: Surveyed, name: str, text: str) -> list[_Told]:
    """Its disk or its queue is a figure of another component, with its name in a label."""
    elsewhere = await figures_for(asked, None, f"{text} {name}")
    labelled = (told for told in elsewhere if name in told.line.partition(": ")[2] and left_out(told.used, name))
    return [told for told in labelled if told.figure.match == 1]


async def figures_for(asked: Surveyed, subject: Entity | None, text: str, also_used: str = "") -> list[_Told]:
    found = []
    for name in asked.names("metrics", subject):
        result = await asked.fetch("metrics", "find_metrics", text=" ".join(text.split()), service=name)
        for figure in result.parsed("figures", Figure):
            known_as = (owner := asked.survey.seen.resolver.resolve(figure.entity)).name
            known_as += f" ({name})" if name != known_as and INSTANCE.fullmatch(name or "") else ""
            own, _, rest = figure.summary.partition(": ")
            line = f"{known_as}: {rest}" if own == figure.entity.name else figure.summary
            found.append(_Told(figure, owner, line, " ".join([*figure.matched, also_used])))
        # The component's own figure covers its instances.
        if subject and name == subject.name and any(told.figure.match == 1 for told in found):
            break
    return found
