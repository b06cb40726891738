"""Tables of counts whose axes are known by name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError


@dataclass(frozen=True)
class Table:
    """`table.by("head", "child")` sums over everything else. Names may also come in one string, between spaces."""

    axes: tuple[str, ...]
    values: Floats
    coarser: Mapping[str, tuple[str, Ints]] = field(default_factory=dict)
    """Names that pool the entries of an axis: that axis, and each entry's group. The finer of two comes first."""

    def by(self, *names: str) -> Floats:
        """The sums, with an axis for each name, in this order."""
        places = [self.axes.index(self._axis_of(name)) for name in _split(names)]
        pooled = self.pooled(*names)
        return np.moveaxis(pooled, places, range(len(places))).reshape([pooled.shape[place] for place in places])

    def total(self, *names: str) -> Floats:
        """For each cell, the sum of all cells that agree with it in these names. It broadcasts with `values`."""
        return self.spread(self.pooled(*names), *names)

    def pooled(self, *names: str) -> Floats:
        """The sums, with each name in its axis's place, and the other axes of length 1."""
        groups, pooled = self._groups(names), self.values
        for place in range(len(self.axes)):
            if place not in groups and pooled.shape[place] > 1:
                # A product, since numpy's own sum is slow over a short last axis.
                pooled = np.expand_dims(np.moveaxis(pooled, place, -1) @ np.ones(pooled.shape[place]), place)
        for place, group in groups.items():
            if group is not None:
                pooled = np.moveaxis(np.moveaxis(pooled, place, -1) @ np.eye(group.max() + 1)[group], -1, place)
        return pooled

    def spread(self, pooled: Floats, *names: str) -> Floats:
        """An array shaped as `pooled(*names)` is, made to broadcast with `values`."""
        for place, group in self._groups(names).items():
            pooled = pooled if group is None else pooled.take(group, place)
        return pooled

    def choices(self, outcomes: Iterable[str], given: Iterable[str]) -> Floats:
        """How many values the `outcomes` can take together, in each context. It broadcasts with `values`."""
        contexts, count = self._groups(given := list(given)), np.ones([1] * len(self.axes))
        for place, group in self._groups([*outcomes, *given]).items():
            entries = np.arange(self.values.shape[place])
            firsts = entries if group is None else np.unique(group, return_index=True)[1]
            if place not in contexts:
                count = count * len(firsts)
            elif (context := contexts[place]) is not None:
                count = count * np.moveaxis(
                    np.array(np.bincount(context[firsts])[context], ndmin=count.ndim), -1, place
                )
        return count

    def _axis_of(self, name: str) -> str:
        if name not in self.axes and name not in self.coarser:
            raise InputError(f"this table has no {name}; it has {', '.join([*self.axes, *self.coarser])}")
        return self.coarser[name][0] if name in self.coarser else name

    def _groups(self, names: Iterable[str]) -> dict[int, Ints | None]:
        """For the place of each axis that is named: the groups of its finest name, or None for its own entries."""
        coarsest_first = [*reversed(list(self.coarser)), *self.axes]
        axes = {name: self._axis_of(name) for name in _split(names)}
        return {
            self.axes.index(axes[name]): self.coarser[name][1] if name in self.coarser else None
            for name in sorted(axes, key=coarsest_first.index)
        }


def _split(names: Iterable[str]) -> list[str]:
    return " ".join(names).split()
