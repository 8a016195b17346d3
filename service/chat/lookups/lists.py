"""Lists of alerts and of pods."""

from rootcall.host.observations import observe
from rootcall.schema.errors import NotConfiguredError
from rootcall.service.chat.lookups.answer import MOST_ROWS, Found
from rootcall.service.chat.lookups.asked import Asked, rows_of
from rootcall.service.chat.lookups.state import health_lines


def _headed(asked: Asked, header: str, rows: list[list[str]]) -> list[list[str]]:
    return [asked.say(header).split(), *rows[:MOST_ROWS]] if rows else []


async def alerts(asked: Asked) -> Found:
    result = await asked.fetch("metrics", "list_alerts", service=asked.place["service"])
    table = [
        [
            str(row["name"]),
            str(entity["name"]) if isinstance(entity := row.get("entity"), dict) else "",
            asked.say("chat.alert.ended" if row.get("until") else "chat.alert.firing"),
        ]
        for row in rows_of(result, "alerts")
    ]
    count = asked.say("chat.alert.count", count=result.first.limits.total)
    return Found([count], _headed(asked, "chat.alert.header", table), form="alerts")


async def pods(asked: Asked) -> Found:
    place = asked.place
    listed = await asked.fetch("kubernetes", "list_kubernetes_resources", kind="pods", namespace=place["namespace"])
    if error := listed.first.error:
        return Found([], missed=error.kind == NotConfiguredError.kind)
    rows = [row for row in rows_of(listed, "resources") if place["service"] in (None, row.get("service"), row["name"])]
    unhealthy = [row for row in rows if not row.get("healthy", True)]
    table = [[str(row.get(key) or "") for key in ("namespace", "name", "status")] for row in unhealthy or rows]
    count = asked.say("chat.pods.count", count=len(rows), unhealthy=len(unhealthy))
    scan = await asked.fetch("kubernetes", "scan_kubernetes", **place)
    seen = observe([scan], asked.reading.window, asked.config.investigation.aliases)
    lines = [count, *health_lines(asked, seen, asked.reading.subject)]
    return Found(lines, _headed(asked, "chat.pods.header", table), form="pods", used=str(table))
