"""Putting many questions to a live store, within a budget and without piling onto its trouble."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from rootcall.policy.scope import Scope
from rootcall.schema.config.traces import TraceSource
from rootcall.schema.errors import BackendError, TooLargeError
from rootcall.schema.window import Window
from rootcall.servers.traces.backends.base import Found, TraceQuery
from rootcall.servers.traces.spans import Trace, in_order

Item = TypeVar("Item")
Result = TypeVar("Result")

# No step of a search or scan sends more queries than this, however many services there are.
MOST_QUERIES = 200
# Failing traces per service and period: enough for its few kinds of error.
_FAILING = 20
# Budget that quiet slices leave goes to the full ones, when it at least doubles their share.
_REFILLS = 3
# A store builds its whole reply in memory.
_MOST_IN_A_REPLY = 500


class Session:
    """The queries of one tool call. Once the store has failed, it is left alone."""

    def __init__(self, find: Callable[[TraceQuery], Awaitable[Found]], source: TraceSource) -> None:
        self._find, self._source = find, source
        self._answered = self._stopped = False
        self._gaps: list[str] = []

    @property
    def gaps(self) -> list[str]:
        return list(dict.fromkeys(self._gaps))

    async def find(self, queries: Sequence[TraceQuery]) -> dict[TraceQuery, Found]:
        if self._stopped:
            return {}
        if len(queries) > MOST_QUERIES:
            self._gaps.append(f"Only {MOST_QUERIES} of {len(queries)} queries were sent; name a service.")
        width = self._source.max_concurrency
        results, failed = await ask_each(queries[:MOST_QUERIES], self._find, width, may_fail=self._answered)
        found = {query: result for query, result in zip(queries, results, strict=False) if result}
        self._answered = self._answered or any(other.traces for other in found.values())
        self._stopped = bool(failed)
        self._gaps += [*failed, *(gap for other in found.values() for gap in other.gaps)]
        return found

    async def within_budget(self, slices: Sequence[TraceQuery]) -> dict[TraceQuery, Found]:
        """`slices` have a limit of 0, and each gets its share."""
        found: dict[TraceQuery, Found] = {}
        full, quota = slices, 0
        for _ in range(1 + _REFILLS):
            spent = sum(len(other.traces) for other in found.values() if not other.more)
            share = max(1, (self._source.max_traces - spent) // max(len(full), 1))
            share = min(share, _MOST_IN_A_REPLY)
            if not full or share < 2 * quota:
                break
            quota = share
            answers = await self.find([replace(trace_query, limit=quota) for trace_query in full])
            found |= {replace(query, limit=0): answer for query, answer in answers.items()}
            full = [query for query, other in found.items() if other.more]
        return found

    async def failing(self, periods: Sequence[Window], scope: Scope, services: Sequence[str | None]) -> list[Trace]:
        now = await self.find([TraceQuery(periods[0], scope, _FAILING, name, errors=True) for name in services])
        before = await self.find([replace(query, window=periods[1]) for query, found in now.items() if found.traces])
        # Without its past, an everyday error would pass for a new one.
        return [] if self._stopped else in_order(traces_in([*now.values(), *before.values()]))


def traces_in(found: Iterable[Found]) -> Iterator[Trace]:
    return (trace for other in found for trace in other.traces)


async def ask_each(
    items: Sequence[Item], ask: Callable[[Item], Awaitable[Result]], width: int, may_fail: bool = False
) -> tuple[list[Result | None], list[str]]:
    """Results in order, and a warning if some are missing. After one failure nothing more is sent.

    With no result at all that failure is raised, unless it `may_fail`.
    """
    results: list[Result | None] = [None] * len(items)
    pending = iter(enumerate(items))
    failures: list[BackendError | TooLargeError] = []

    async def work() -> None:
        for index, item in pending:
            if failures:
                return
            try:
                results[index] = await ask(item)
            except (BackendError, TooLargeError) as error:
                failures.append(error)

    workers = [asyncio.create_task(work()) for _ in range(width)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
    if not failures:
        return results, []
    if not may_fail and all(result is None for result in results):
        raise failures[0]
    return results, [f"Only part of the traces was read. {failures[0].message} {failures[0].hint}"]
