"""For "has any mail bounced?": that no line says so."""

import re
from collections.abc import Sequence

from rootcall.messages.keywords import keywords
from rootcall.service.chat.lookups.answer import Found
from rootcall.service.chat.lookups.asked import Surveyed, named_in
from rootcall.service.chat.lookups.counts import count
from rootcall.service.chat.lookups.logs import logs
from rootcall.service.chat.lookups.outages import troubles
from rootcall.service.chat.lookups.templates import Statement
from rootcall.service.chat.vocabulary import words


async def absence(asked: Surveyed, written: Sequence[Statement], found: frozenset[str]) -> Found | None:
    """`written` is what one component logged, or all did. `found` are the question's words that some line has."""
    said = found.union(*(keywords(statement.sample) for statement in written))
    mishaps = [word for word in words("mishap").findall(asked.reading.rest) if not keywords(word) & said]
    asks_failure = "error" not in found and any(map(asked.asks, ("failing", "succeeding", "ask_working")))
    if not (written and (mishaps or asks_failure) and (asked.asks("ask_yes_or_no") or asked.asks("ask_count"))):
        return None
    owners = [written[0].component] if len({statement.component for statement in written}) == 1 else []
    # Where something is wrong, it may be just this under other words.
    if troubles(asked, owners) and not asked.asks("ask_either"):
        return None
    names: list[str | None] = (
        [*{one.service: None for statement in written for one in statement.templates}] if owners else [None]
    )
    if not ((every := await count(asked, names)) and every.rows):
        return None
    # A template hides the values in a line, so the store is asked too.
    for word in mishaps:
        singular = re.sub("(?:ies|(?<=sh)es|s)$", "", word)
        if not (some := await count(asked, names, text=singular)):
            return None
        if some.rows:
            as_value = await logs(asked.but(text=singular, rest="", services=[asked.component(some.rows[0].service)]))
            return Found(as_value.lines[:2], form="messages", used=word)
    instances = named_in(asked.reading.instances, *names)
    name = (owners[0].name if owners else asked.say("chat.everything")) + "".join(f" ({one})" for one in instances)
    listed, used = ", ".join(f"“{word}”" for word in mishaps), [*mishaps, *instances]
    lines = [asked.say("about.never_logged", name=name, words=listed)] if mishaps else []
    if "error" not in found and not every.errors.rows:
        lines.append(asked.say("about.no_errors", name=name, count=every.total, **every.span))
        used.append("error")
    return Found([" ".join(lines)], form="messages", used=" ".join(used), owners=owners) if lines else None
