"""Where a diagram's boxes go: in columns, with room kept for the edges that pass through (after Sugiyama)."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

_PASSING_EDGE = 0.15
"""The room that an edge takes in a column, where a box takes 1."""
_SWEEPS = 3


class Place(NamedTuple):
    column: int
    height: float
    """Of the centre, in boxes from the top."""


class Placement(NamedTuple):
    places: dict[str, Place]
    routes: dict[tuple[str, str], list[Place]]
    """For each edge, its place in every column from its start to its end."""


def lay_out(inputs: Mapping[str, Sequence[str]]) -> Placement:
    """`inputs` lists each box after those that feed it. A box stands as far to the right as it can."""
    from_end = dict.fromkeys(inputs, 0)
    for box in reversed(list(inputs)):
        for below in inputs[box]:
            from_end[below] = max(from_end[below], from_end[box] + 1)
    last = max(from_end.values())
    column_of: dict[Hashable, int] = {box: last - distance for box, distance in from_end.items()}

    chains: dict[tuple[str, str], list[Hashable]] = {}
    before: dict[Hashable, list[Hashable]] = defaultdict(list)
    after: dict[Hashable, list[Hashable]] = defaultdict(list)
    for box in inputs:
        for below in inputs[box]:
            passed = {(below, box, column): column for column in range(column_of[below] + 1, column_of[box])}
            column_of.update(passed.items())
            chains[below, box] = [below, *passed, box]
            for left, right in pairwise(chains[below, box]):
                after[left].append(right)
                before[right].append(left)

    columns = [[item for item in column_of if column_of[item] == column] for column in range(last + 1)]
    sizes = {item: 1.0 if item in inputs else _PASSING_EDGE for item in column_of}
    heights = dict.fromkeys(column_of, 0.0)
    for _ in range(_SWEEPS):
        for order, neighbours in (columns[::-1], after), (columns, before):
            for items in order:
                wished = {item: fmean(heights[other] for other in neighbours[item] or [item]) for item in items}
                items.sort(key=lambda item: round(wished[item], 6))
                spread = _spread([wished[item] for item in items], [sizes[item] for item in items])
                heights.update(zip(items, spread, strict=True))

    top = min(heights[item] - sizes[item] / 2 for item in heights)
    places = {item: Place(column, heights[item] - top) for item, column in column_of.items()}
    routes = {edge: [places[item] for item in chain] for edge, chain in chains.items()}
    return Placement({box: places[box] for box in inputs}, routes)


def _spread(wished: Sequence[float], sizes: Sequence[float]) -> list[float]:
    """The centres nearest to those wished for that keep their order and do not overlap (pool adjacent violators)."""
    packed = [end - size / 2 for end, size in zip(accumulate(sizes), sizes, strict=True)]
    pools: list[list[float]] = []
    for wish, centre in zip(wished, packed, strict=True):
        pools.append([wish - centre])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    shifts = [shift for pool in pools for shift in [fmean(pool)] * len(pool)]
    return [centre + shift for centre, shift in zip(packed, shifts, strict=True)]
