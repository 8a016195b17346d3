"""Whether components are up and well, by the scans' findings."""

from rootcall.host.arbiter.rules import NOISE, REAL
from rootcall.host.claims import check_claim
from rootcall.host.observations import Observations
from rootcall.host.statements import Citable, claim_of
from rootcall.messages import term
from rootcall.messages.keywords import coverage, keywords
from rootcall.schema.entity import Entity
from rootcall.service.chat.followups import MOST_ITEMS, cited
from rootcall.service.chat.lookups.access import failed_under_its_name, logged_by
from rootcall.service.chat.lookups.answer import MOST_ROWS, Found, sought
from rootcall.service.chat.lookups.asked import Asked, Surveyed, named_in
from rootcall.service.chat.lookups.counts import count
from rootcall.service.chat.lookups.figures import figures_for
from rootcall.service.chat.lookups.messages import statements
from rootcall.service.chat.lookups.outages import down_lines, going_on, is_activity, is_trouble, outages_of, troubles
from rootcall.service.chat.vocabulary import words

_LEAST_MATCH = 0.5


async def state(asked: Surveyed) -> Found:
    reading = asked.reading
    subject = asked.subjects[0] if asked.subjects else reading.subject
    lines = health_lines(asked, asked.survey.seen, subject)
    is_troubled = bool(troubles(asked, asked.subjects))
    lead = [asked.say("about.not_recovered")] if is_troubled and asked.asks("ask_recovered") else []
    if asked.asks("ask_up") or asked.asks("ask_crash") or down_lines(asked, subject):
        lead += await _up_or_down(asked, subject)
    restarted = {change.item.entity for change in asked.survey.seen.changes}
    if subject and asked.asks("ask_crash") and subject not in restarted and not down_lines(asked, subject):
        restart = term("kind", "restart", reading.language).lower()
        lead.append(asked.say("about.no_changes", name=subject.name, kind=restart))
    lines[:0] = [" ".join(lead)] if lead else []
    if subject and not is_troubled and (failed := await failed_under_its_name(asked, subject)):
        said = {"where": logged_by(asked, failed), "routes": failed.listed("route")}
        lines[0] = f"{asked.say('about.routes_fail', **said)}{failed.edges} {lines[0]}"
    # Instances that are all up may not all fail alike.
    if subject and asked.has("logs") and (asked.asks("ask_spread") or reading.instances):
        errors = await count(asked, asked.names("logs", subject), level="error")
        if errors and errors.rows and {*errors.by("instance"), *errors.by("service")} - {"?", subject.name}:
            listed = errors.listed("instance" if all(row.instance for row in errors.rows) else "service")
            at = 0 if asked.asks("ask_spread") or not lead else 1
            lines.insert(at, asked.say("about.errors_by", name=subject.name, count=errors.total, counts=listed))
    if subject and asked.asks("ask_busy"):
        at_work = sorted(
            await statements(asked, subject),
            key=lambda statement: (statement.is_access, statement.is_error, -statement.count),
        )
        lines[2:2] = [statement.told(asked) for statement in at_work[:1]]
    named_kinds = words("generic_kind").findall(reading.rest) if subject else []
    # What holds for every instance holds for those that were named.
    instances = [] if is_troubled else reading.instances
    return Found(lines, form="health", used=" ".join([*lines[:3], *named_kinds, *instances]))


async def extent(asked: Surveyed) -> Found | None:
    """Every component in trouble, for "is it only billing?" """
    first = {one.item.entity.name: one for one in troubles(asked, [])[::-1]}
    if not (first and asked.asks("ask_only")):
        return None
    lines = [asked.say("about.extent", names=", ".join(sorted(first))), *map(asked.dated, first.values())]
    return Found(lines[:MOST_ROWS], form="health", used=asked.reading.rest)


def health_lines(asked: Asked, seen: Observations, subject: Entity | None) -> list[str]:
    language, config = asked.reading.language, asked.config
    meant = subject and seen.resolver.resolve(subject)
    findings = [one for one in seen.findings if one.item.strength >= REAL]
    findings = [one for one in findings if meant in (None, one.item.entity, one.item.peer)]
    findings.sort(key=lambda one: (not is_trouble(one.item), is_activity(one.item)))
    normal = [one for entity, checks in seen.normal.items() if meant in (None, entity) for one in checks]
    ongoing = [one for one in findings if one.item.until is None]
    shown: list[Citable] = [*(ongoing or findings)] if findings else [*normal]
    claims = [claim_of(one, language) for one in shown[: 2 * MOST_ITEMS]]
    aliases, evidence = config.investigation.aliases, asked.collector.evidence
    held = [claim for claim in claims if not check_claim(claim, evidence, config.zone, aliases)]
    verdict = "trouble" if ongoing else "ended" if findings else "normal" if normal else "unseen"
    if ongoing and not is_trouble(ongoing[0].item):
        verdict = "changed" if is_activity(ongoing[0].item) else "strained"
    elif ongoing and meant and all(one.item.entity != meant for one in ongoing):
        verdict = "callers"
    name = subject.name if subject else asked.reading.namespace or asked.say("chat.everything")
    fixes = [f"{one.item.entity.name}: {one.item.fix}" for one in findings[:MOST_ITEMS] if one.item.fix]
    return [asked.say(f"chat.health.{verdict}", name=name), *cited(held, language), *fixes]


async def _up_or_down(asked: Surveyed, entity: Entity | None) -> list[str]:
    seen, ongoing = asked.survey.seen, going_on(asked)
    loops = [one for one in ongoing if one.kind == "restarts" and entity in (None, one.entity)]
    looping = [asked.say("about.looping", name=name) for name in dict.fromkeys(one.entity.name for one in loops)]
    down, instances = down_lines(asked, entity), asked.reading.instances
    known = asked.survey.known.get(entity) if entity else None
    if down and known and len(named_in(instances, *known.hosts)) == len(instances) > 0:
        listed = [instance for one in outages_of(asked, entity) for instance in one.instances]
        spared = [name for name in instances if named_in(known.hosts, *listed) and not named_in([name], *listed)]
        down[:0] = [asked.say("about.up", name=name) for name in spared]
    if looping and entity and not down:  # whether it is up just now
        looping += await _scraped(asked, entity)
    if down or looping:
        return [*down, *looping]
    if entity and seen.found_normal(entity, ["up", "workload"]):
        each = await _scraped(asked, entity) if asked.asks("ask_each") else []
        name = f"{entity.name} ({', '.join(instances)})" if instances else entity.name
        return [asked.say("about.up", name=name), *each]
    unanswered = (one.peer for one in ongoing if one.mechanism and one.mechanism.or_caller == "wrong_address")
    if refused := [peer for peer in dict.fromkeys(unanswered) if peer and entity in (None, peer)]:
        return [asked.say("about.unreachable", name=peer.name) for peer in refused]
    if entity is None:
        return [asked.say("about.all_up"), *await _scraped(asked, None)] if seen.normal else []
    works = seen.found_normal(entity, ["traffic", "errors", "latency"])
    return [asked.say("about.up" if works else "about.maybe_up", name=entity.name)] if known else []


async def _scraped(asked: Surveyed, entity: Entity | None) -> list[str]:
    return [told.line for told in await figures_for(asked, entity, "scrape target") if told.figure.match == 1][:1]


async def findings(asked: Surveyed) -> Found | None:
    """Those that have the question's words, in their text or in the name of their cause."""
    wanted, language = keywords(sought(asked.reading, "messages")), asked.reading.language
    fitting = []
    for one in asked.findings(asked.subjects, NOISE):
        finding, title = one.item, one.item.mechanism.title.get(language) if one.item.mechanism else None
        text = " ".join(filter(None, [claim_of(one, language).text, finding.quote, finding.kind, finding.cause, title]))
        fitting.append((coverage(wanted, text), text, one))
    best = max((match for match, *_ in fitting), default=0)
    told = asked.dated if asked.asks("ask_when") else asked.told
    shown = [(text, told(one)) for match, text, one in fitting if match == best >= _LEAST_MATCH][:MOST_ITEMS]
    if not shown:
        return None
    unnamed = [other.name for other in asked.beside if other.name not in shown[0][1]]
    return Found([line for _, line in shown], form="messages", used=shown[0][0], others_named=unnamed)
