"""What changed, and when the trouble began."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from rootcall.host.evidence import Cited
from rootcall.host.statements import claim_of
from rootcall.messages import term
from rootcall.messages.keywords import LITERAL, coverage, keywords
from rootcall.schema.finding import Finding
from rootcall.schema.topology import Change
from rootcall.schema.window import Window
from rootcall.service.chat.followups import MOST_ITEMS
from rootcall.service.chat.lookups.answer import MOST_ROWS, Found, sought, unused
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.logs import logs
from rootcall.service.chat.lookups.messages import messages, statements
from rootcall.service.chat.lookups.outages import is_activity, troubles
from rootcall.service.chat.lookups.requests import requests
from rootcall.service.chat.lookups.templates import gist
from rootcall.service.chat.vocabulary import implied_by, words

_CHANGE_KINDS = {
    "about_deploys": ("deploy",),
    "about_restarts": ("restart", "deploy"),
    "about_settings": ("config", "flag", "reload"),
}
# A process logs that it has started some seconds after its start time.
_START_UP = timedelta(seconds=15)
# Instances that change within this time are one rollout, which begins with the first.
_ROLLOUT = timedelta(minutes=2)


async def changes(asked: Surveyed) -> Found:
    subjects, language = asked.subjects, asked.reading.language
    theirs, wanted = _changes_of(asked), _kinds_in(asked)
    meant = [cited for cited in theirs if not wanted or cited.item.kind in wanted]
    lines = [_change(asked, cited) for cited in (meant or theirs)[:MOST_ROWS]]
    name = ", ".join(entity.name for entity in subjects) or asked.say("chat.everything")
    if meant:
        # A scan lists only the latest starts of a crash loop, and its finding counts them all.
        loops = [cited for cited in asked.findings(subjects) if cited.item.kind == "restarts" and "restart" in wanted]
        counts = Counter((change.entity.name, change.kind) for change in _distinct(meant))
        looping = {cited.item.entity.name for cited in loops}
        counted = (
            f"{entity} {term('kind', kind, language).lower()}" + ("" if entity in looping else f" ×{count}")
            for (entity, kind), count in counts.items()
        )
        head = asked.say("about.changes", counts=", ".join(counted), time=asked.clock(meant[0].item.at))
        lines[:0] = [*map(asked.told, loops[:1]), head]
    elif "deploy" in wanted and (release := await _release_logged(asked, theirs)):
        lines.insert(0, release)
    elif {"restart", "reload"} & {*wanted} and (logged := await _events_logged(asked, wanted)):
        lines[:0] = logged
    else:
        what = term("kind", wanted[0] if wanted else "other", language).lower()
        lines[:0] = [asked.say("about.other_changes")] if lines else []
        lines.insert(0, asked.say("about.no_changes", name=name, kind=what))
        # A dropped column or a rotated password leaves no record but its errors.
        for one in troubles(asked, subjects)[:1] if not wanted or "config" in wanted else ():
            lines.append(asked.say("about.unrecorded", finding=asked.dated(one)))
        return Found(lines, missed=True, form="changes", used=" ".join(lines))
    return Found(lines, form="changes", used=" ".join(lines))


async def around_change(asked: Surveyed) -> Found | None:
    """The failures before or after the latest change of the kind named."""
    said, whole = words("ask_around_change").search(asked.reading.rest), asked.survey.seen.window
    if not (said and whole and (asked.asks("failing") or asked.asks("status"))) or asked.reading.window:
        return None
    theirs, wanted = _changes_of(asked), _kinds_in(asked)
    # With no version label, a release shows as a restart.
    fitting = [one.item for kinds in (wanted, ["restart"]) for one in theirs if not kinds or one.item.kind in kinds]
    rollout = (one for one in fitting if one.entity == fitting[0].entity and abs(fitting[0].at - one.at) <= _ROLLOUT)
    if not (change := min(rollout, key=lambda one: one.at, default=None)) or not whole.start < change.at < whole.end:
        return None
    side = "before" if (said[1] or said[2]) in ("before", "前") else "after"
    start, end = (whole.start - 2 * whole.length, change.at) if side == "before" else (change.at, whole.end)
    rest = asked.reading.rest.replace(said[0], " ")
    then = asked.but(
        window=Window(start=start, end=end), rest=rest, services=asked.reading.services if "§" in rest else []
    )
    if not (found := await requests(then) or await logs(then.but(level="error"))).lines:
        return None
    what = {"kind": term("kind", change.kind, asked.reading.language).lower(), "name": change.entity.name}
    lead = asked.say(f"about.{side}_change", time=asked.clock(change.at), answer=found.lines[0], **what)
    return replace(found, lines=[lead, *found.lines[1:]], used=f"{found.used} {said[0]}", missed=False)


def _kinds_in(asked: Surveyed) -> list[str]:
    return [kind for key, listed in _CHANGE_KINDS.items() if asked.asks(key) for kind in listed]


def _changes_of(asked: Surveyed) -> list[Cited[Change]]:
    """The subjects' changes, the latest first. Only those of an instance, if the question names one that has any."""
    subjects, named = asked.subjects, [*asked.reading.instances, *LITERAL.findall(asked.reading.rest)]
    theirs = [cited for cited in asked.survey.seen.changes[::-1] if not subjects or cited.item.entity in subjects]
    return [cited for cited in theirs if named_in(named, cited.item.summary)] or theirs


def _distinct(listed: list[Cited[Change]]) -> list[Change]:
    """Metrics and logs may each tell of the same restart."""
    kept: list[Cited[Change]] = []
    unpaired: list[Cited[Change]] = []
    for cited in listed:
        twins = (
            other
            for other in unpaired
            if other.server != cited.server and abs(other.item.at - cited.item.at) <= _START_UP
            if (other.item.entity, other.item.kind) == (cited.item.entity, cited.item.kind)
        )
        if twin := next(twins, None):
            unpaired.remove(twin)
        else:
            kept.append(cited)
            unpaired.append(cited)
    return [cited.item for cited in kept]


async def _release_logged(asked: Surveyed, listed: list[Cited[Change]]) -> str | None:
    """With no version label, a release shows only as a restart, and as what the new process says of itself."""
    restarted = dict.fromkeys(cited.item.entity for cited in listed if cited.item.kind == "restart")
    for entity in [*restarted][:MOST_ITEMS]:
        for statement in sorted(await statements(asked, entity), key=lambda statement: not statement.names_itself):
            if "version" in " ".join(implied_by(statement.sample)):
                return asked.say("about.maybe_deployed", name=entity.name, line=gist(statement.sample))
    return None


async def _events_logged(asked: Surveyed, wanted: list[str]) -> list[str]:
    """A scan knows a restart or a reload only by a start time, or by a line that a pack knows."""
    written = await statements(asked, asked.subjects[0] if asked.subjects else None)
    since = asked.survey.seen.window
    new = [statement for statement in written if not since or statement.earliest.first >= since.start]
    events = {"restart", "shutdown"} if "restart" in wanted else {"reload"}
    telling = [statement for statement in new if keywords(" ".join(implied_by(statement.sample))) & events]
    return [
        statement.told(asked)
        for statement in sorted(telling, key=lambda statement: statement.earliest.first)[:MOST_ITEMS]
    ]


def _change(asked: Surveyed, cited: Cited[Change]) -> str:
    change, text = cited.item, claim_of(cited, asked.reading.language).text
    replaced = change.before and change.before not in text and asked.say("about.before", value=change.before)
    notes = "; ".join(note for note in (replaced, change.author) if note)
    return f"- {change.at.astimezone(asked.config.zone):%Y-%m-%d %H:%M:%S} {text}" + (f" ({notes})" if notes else "")


async def onset(asked: Surveyed) -> Found | None:
    """The findings that fit, those that go on first. A line that tells of the event dates it better than a scrape."""
    subjects = asked.subjects
    wanted = keywords(sought(asked.reading, "onset"))
    ranked_by = wanted | {"error"} if asked.asks("failing") else wanted

    def rank(cited: Cited[Finding]) -> tuple[bool, bool, bool, float, bool, float]:
        found = cited.item
        match = coverage(ranked_by, f"{asked.told(cited)} {found.kind} {found.cause}")
        start = found.onset.timestamp() if found.onset else 0
        return not match, is_activity(found), bool(found.until), -match, found.entity not in subjects, start

    begun = (cited for cited in asked.findings(subjects) if cited.item.onset)
    lines = [asked.dated(cited) for cited in sorted(begun, key=rank)[:MOST_ITEMS]]
    found = Found(lines, form="onset", used=" ".join(lines))
    is_of_event = (wanted or (subjects and not asked.asks("failing"))) and not asked.asks("ask_how_long")
    logged = await messages(asked, new_only=True) if is_of_event or not lines else None
    if logged and len(unused(asked.reading, "onset", logged.used)) <= len(unused(asked.reading, "onset", found.used)):
        return Found([*logged.lines[:2], *lines], form="onset", used=f"{logged.used} {found.used}")
    return found if lines else None
