"""What an order of items costs (Eisner and Tromble 2006). Costs are minimised, and can be added with `+`."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError
from lateen.data.permutation.automata import Automaton, check_arcs
from lateen.data.records import record

MAX_ITEMS = 1000
MAX_CITIES = 5000
MAX_ITEMS_WITH_TRIPLES = 100
_LARGEST = 1e100


def check_size(items: int, limit: int = MAX_ITEMS) -> None:
    """Refuse a problem with no items, or too many."""
    if not 1 <= items <= limit:
        raise InputError(f"{items:,} items; there must be from 1 to {limit:,}")


def _numbers(values: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(values).astype(np.float64, order="C", casting="same_kind")
    except (ValueError, TypeError):
        raise InputError(f"{name} must hold real numbers, in rows of equal length") from None


def _square(values: ArrayLike, dimensions: int = 2, limit: int = MAX_ITEMS) -> Floats:
    """A checked copy, with 0 wherever an item meets itself."""
    if isinstance(values, np.ndarray):  # It may be mapped from a file too large to copy.
        check_size(max(values.shape, default=1), limit)
    array = _numbers(values, "the matrix")
    if array.ndim != dimensions or len(set(array.shape)) != 1:
        raise InputError(f"the matrix is not {'square' if dimensions == 2 else 'a cube'}: its shape is {array.shape}")
    check_size(len(array), limit)
    axes = np.indices(array.shape, sparse=True)
    for axis in range(dimensions):
        np.copyto(array, 0, where=axes[axis] == axes[axis - 1])
    for place in np.argwhere(~(np.abs(array) < _LARGEST))[:1].tolist():
        value = "NaN" if np.isnan(array[*place]) else array[*place]
        raise InputError(f"the matrix holds {value} at {place}, counting from 0; costs must be finite")
    return array


@record
class Costs:
    """Build these with the class methods, which check their input."""

    size: int
    pairs: Floats | None = None
    steps: Floats | None = None
    triples: Floats | None = None
    automaton: Automaton | None = None

    @classmethod
    def of_pairs(cls, matrix: ArrayLike) -> "Costs":
        """Linear ordering: `matrix[x, y]` is paid if x is anywhere before y."""
        pairs = _square(matrix)
        return cls(len(pairs), pairs=pairs)

    @classmethod
    def of_gains(cls, matrix: ArrayLike) -> "Costs":
        """Linear ordering as LOLIB has it: `matrix[x, y]` is earned if x is anywhere before y."""
        return cls.of_pairs(-_square(matrix))

    @classmethod
    def of_tour(cls, matrix: ArrayLike) -> "Costs":
        """Travelling salesman: `matrix[x, y]` is paid if y is next after x, or if x is last and y first."""
        steps = _square(matrix, limit=MAX_CITIES)
        return cls(len(steps), steps=steps)

    @classmethod
    def of_path(cls, matrix: ArrayLike) -> "Costs":
        """A tour with no return to its start."""
        steps = _square(matrix)
        return cls(len(steps), automaton=Automaton.of_steps(steps, closed=False))

    @classmethod
    def of_triples(cls, cube: ArrayLike) -> "Costs":
        """`cube[x, y, z]` is paid if x is anywhere before y, and y before z."""
        triples = _square(cube, 3, MAX_ITEMS_WITH_TRIPLES)
        return cls(len(triples), triples=triples)

    @classmethod
    def of_automaton(cls, start: ArrayLike, arcs: ArrayLike, final: ArrayLike) -> "Costs":
        """`start[q]`, `arcs[item, q, r]` and `final[r]` are costs, and infinite for what is not allowed."""
        first, reads, last = (_numbers(part, "the automaton") for part in (start, arcs, final))
        if not first.shape == last.shape == (first.size,) or reads.shape[1:] != first.shape * 2:
            shapes = f"{first.shape}, {reads.shape} and {last.shape}"
            raise InputError(f"the automaton's shapes are {shapes}, not (states,), (items, states, states), (states,)")
        check_size(len(reads))
        check_arcs(len(reads), len(first))
        if not all((part > -_LARGEST).all() and np.isfinite(part).any() for part in (first, reads, last)):
            raise InputError("the automaton holds NaN or minus infinity, or lacks a start, an arc or a final state")
        return cls(len(reads), automaton=Automaton(reads, first[:, None] + last))

    def __add__(self, other: "Costs") -> "Costs":
        if self.size != other.size:
            raise InputError(f"cannot add costs of {self.size:,} items to costs of {other.size:,}")
        return Costs(self.size, *(_sum(getattr(self, part), getattr(other, part)) for part in _PARTS))

    def check_orders_differ(self, advice: str) -> None:
        """Refuse a linear ordering problem in which it never matters which of two items comes first."""
        pairs = self.pairs if self.parts == ["pairs"] and self.size > 1 else None
        if pairs is not None and np.allclose(pairs, pairs.T, rtol=1e-12, atol=0):
            raise InputError(f"the matrix is symmetric, so all orders tie; {advice}")

    def checked(self, order: ArrayLike) -> Ints:
        if np.shape(order) != (self.size,) or (np.sort(order) != np.arange(self.size)).any():
            raise InputError(f"an order must list each item from 0 to {self.size - 1} once")
        return np.ascontiguousarray(order, np.int64)

    def __call__(self, order: ArrayLike) -> float:
        """The cost of an order."""
        items = self.checked(order)
        cost = self.precedence_cost(items)
        if self.steps is not None:
            cost += float(self.steps[items, np.roll(items, -1)].sum())
        return cost + (self.automaton.cost(items) if self.automaton else 0.0)

    def precedence_cost(self, order: Ints) -> float:
        """The part that pairs and triples cost."""
        cost = 0.0
        if self.pairs is not None:
            cost += (self.pairs * precedence(order)).sum()
        if self.triples is not None:
            cost += np.einsum("xyz,xy,yz", self.triples, *[precedence(order)] * 2)
        return float(cost)

    @property
    def parts(self) -> list[str]:
        return [part for part in _PARTS if getattr(self, part) is not None]

    @cached_property
    def path_steps(self) -> Floats | None:
        """The matrix of `of_path`, if that is all that these costs are."""
        return self.automaton.path_steps if self.automaton and self.parts == ["automaton"] else None

    @property
    def is_route(self) -> bool:
        """Whether this is just a tour or just a path, and long enough to cut in several places."""
        return self.size >= 4 and (self.parts == ["steps"] or self.path_steps is not None)

    @cached_property
    def is_cyclic(self) -> bool:
        """Whether a triple costs the same in all its rotations, as twisted trees need."""
        return self.triples is None or np.allclose(self.triples, self.triples.transpose(1, 2, 0), 1e-12, 1e-12)

    @cached_property
    def as_automaton(self) -> Automaton:
        """The steps and the automaton as one automaton; of a single state if there are neither."""
        tour = None if self.steps is None else Automaton.of_steps(self.steps, closed=True)
        return _sum(tour, self.automaton) or Automaton(np.zeros((self.size, 1, 1)), np.zeros((1, 1)))


_PARTS = ("pairs", "steps", "triples", "automaton")


def _sum(first: Any, second: Any) -> Any:
    return second if first is None else first if second is None else first + second


def precedence(order: Ints) -> Ints:
    """The matrix with a 1 at [x, y] if x is anywhere before y."""
    places = np.argsort(order)
    return (places[:, None] < places).view(np.int8)
