"""Grouping by a key, which unlike itertools.groupby needs no sorted input, and by size."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key")


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def batched(items: Iterable[Item], size: Callable[[Item], int], room: int, most: int | None = None) -> list[list[Item]]:
    """In order, with sizes that add up to at most `room`. A larger item is a batch by itself."""
    batches: list[list[Item]] = []
    for item in items:
        if not batches or len(batches[-1]) == most or sum(map(size, [*batches[-1], item])) > room:
            batches.append([])
        batches[-1].append(item)
    return batches
