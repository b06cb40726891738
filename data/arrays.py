"""Array types, and helpers for ragged data kept as one flat array with offsets."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
T = TypeVar("T")


def offsets_of(lengths: Sequence[int] | Ints) -> Ints:
    """Where each run starts, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def owners(offsets: Ints) -> Ints:
    """For each item, the number of its run."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def positions(offsets: Ints) -> Ints:
    """For each item, its place in its run, from 0."""
    return np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))


def items_of(offsets: Ints, runs: Ints) -> Ints:
    """The items of these runs, in this order."""
    starts, lengths = offsets[:-1][runs], offsets[1:][runs] - offsets[:-1][runs]
    found = offsets_of(lengths)
    return np.arange(found[-1]) + np.repeat(starts - found[:-1], lengths)


def runs_of(items: list[T], offsets: Ints) -> Iterator[list[T]]:
    """Each run of a flat list, such as each sentence's words."""
    return (items[start:end] for start, end in pairwise(offsets.tolist()))


def any_in(offsets: Ints, flags: Bools) -> Bools:
    """Which runs hold a flagged item."""
    return np.logical_or.reduceat(np.append(flags, False), offsets[:-1]) & (np.diff(offsets) > 0)


def numbered(items: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct strings in sorted order, and each item's number among them."""
    names = sorted(dict.fromkeys(items))  # Quicker than from a set, whose order is all over memory.
    numbers = {name: number for number, name in enumerate(names)}
    return names, np.fromiter(map(numbers.__getitem__, items), np.int32, len(items))
