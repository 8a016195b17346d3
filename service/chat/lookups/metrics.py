"""Measures, or the user's own PromQL, as a table."""

import asyncio
import re

from rootcall.messages import say
from rootcall.messages.text import quantity
from rootcall.schema.base import Model
from rootcall.schema.finding import Language
from rootcall.schema.metrics import Grouping, Quantity, TableRow
from rootcall.service.chat.lookups.answer import MOST_ROWS, Found
from rootcall.service.chat.lookups.asked import Asked

_Column = dict[str, TableRow]


class _Series(Model):
    labels: dict[str, str]
    last: float
    mean: float
    max: float


async def measure(asked: Asked) -> Found:
    reading, language = asked.reading, asked.reading.language
    if reading.promql:
        return await _as_written(asked)
    of_services = reading.subject or {"latency", "errors", "traffic"} & {*reading.measures}
    groupings: list[Grouping] = [reading.per] if reading.per else ["service"] if of_services else ["node", "service"]
    for per in groupings:
        found = await asyncio.gather(*(_column(measure, per, asked) for measure in reading.measures))
        if columns := {item: rows for item, (rows, _) in zip(reading.measures, found, strict=True) if rows}:
            break
    absent = (say(f"chat.measure.{measure}", language) for measure in reading.measures if measure not in columns)
    notes = [say("chat.metric.absent", language, measure=text, per=say(f"chat.per.{per}", language)) for text in absent]
    if not columns:
        return Found(notes, missed=True)
    names = list(dict.fromkeys(name for column in columns.values() for name in column))
    count = max(len(names), *(total for _, total in found))
    is_least = asked.asks("ask_least") and count == len(names)
    titles = [_title(wanted, rows, language) for wanted, rows in columns.items()]
    names = names[::-1] if is_least else names
    table = [[name, *(_cell(column.get(name), language) for column in columns.values())] for name in names]
    queries = dict.fromkeys(row.query for column in columns.values() for row in column.values())
    figures = ", ".join(f"{title} {cell}" for title, cell in zip(titles, table[0][1:], strict=True))
    key = "about.highest" if count == 1 else "about.lowest_of" if is_least else "about.highest_of"
    reach = re.search(r"\[(\d+m)\]", "".join(queries))
    lead = say(key, language, name=table[0][0], figures=figures, count=count)
    lead += say("chat.metric.over", language, reach=reach[1]) if reach else say("chat.metric.at_end", language)
    only_mean = bool(reading.quantile) and any(row.statistic == "mean" for row in columns.get("latency", {}).values())
    if only_mean:
        lead = say("chat.metric.only_mean", language, instead=lead)
    table = [[say(f"chat.per.{per}", language), *titles], *table[:MOST_ROWS]]
    used = f"{titles} {names} {'least lowest fewest less 最少 最低' * is_least}"
    return Found([lead, *notes, *queries], table if count > 1 else [], missed=only_mean, form="table", used=used)


def _cell(row: TableRow | None, language: Language) -> str:
    if row and row.bucket:
        low, high = (quantity(bound, row.unit) for bound in row.bucket)
        return say("chat.metric.bucket", language, value=quantity(row.value, row.unit), low=low, high=high)
    return "≥ " * row.at_least + quantity(row.value, row.unit) if row else "-"


async def _column(wanted: Quantity, per: Grouping, asked: Asked) -> tuple[_Column, int]:
    """The rows by name, and how many there are in all."""
    quantile = asked.reading.quantile or None
    result = await asked.fetch("metrics", "tabulate_metrics", measure=wanted, per=per, quantile=quantile, **asked.place)
    return {cited.item.name: cited.item for cited in result.items("rows", TableRow)}, result.first.limits.total or 0


def _title(wanted: Quantity, rows: _Column, language: Language) -> str:
    """A metric of unknown unit goes by its own name, since it may not be quite what was asked for."""
    titles = []
    for row in rows.values():
        title = say(f"chat.measure.{wanted}", language) if row.unit else row.metric
        told = say(f"chat.{row.statistic}", language) if row.statistic in ("mean", "containers") else row.statistic
        titles.append(f"{title} ({told})" if told else title)
    return " / ".join(dict.fromkeys(titles))


async def _as_written(asked: Asked) -> Found:
    result = await asked.fetch("metrics", "query_metrics", query=asked.reading.promql)
    table = [
        [
            ", ".join(f"{name}={value}" for name, value in cited.item.labels.items()) or "{}",
            *(quantity(value, None) for value in (cited.item.last, cited.item.mean, cited.item.max)),
        ]
        for cited in result.items("series", _Series)
    ][:MOST_ROWS]
    if not table:
        return Found([asked.say("chat.metric.none")])
    head = asked.say("chat.metric.latest", shown=len(table), count=result.first.limits.total)
    return Found([head], [asked.say("chat.metric.header").split(), *table])
