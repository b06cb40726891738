"""Weighted automata that read an order item by item, for the costs that pairs and triples cannot state."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.errors import InputError
from lateen.data.records import record

MAX_ARCS = 2**24
"""Of an automaton: items × states × states."""


def check_arcs(items: int, states: int) -> None:
    if items * states**2 > MAX_ARCS:
        cause = f"an automaton of {states:,} states over {items:,} items"
        raise InputError(f"{cause}; the limit on items × states² is {MAX_ARCS:,}")


@record
class Automaton:
    """An order costs as much as the best path that reads it. What is impossible costs infinity."""

    arcs: Floats
    """By item, state before and state after."""
    ends: Floats
    """By the first and the last state of a path."""

    @classmethod
    def of_steps(cls, steps: Floats, closed: bool) -> "Automaton":
        """The state is the last item read. A closed path starts where it will end, and an open one in a new state."""
        items = np.arange(len(steps))
        states = len(steps) + (not closed)
        check_arcs(len(steps), states)
        arcs = np.full((len(steps), states, states), np.inf)
        arcs[items, :, items] = np.pad(steps.T, [(0, 0), (0, states - len(steps))])
        ends = np.full((states, states), np.inf)
        ends[items if closed else -1, items] = 0
        return cls(arcs, ends)

    @property
    def path_steps(self) -> Floats | None:
        """The matrix that `of_steps` made an open path of, if it did."""
        items = np.arange(len(self.arcs))
        if len(self.ends) != len(items) + 1:
            return None
        steps = self.arcs[items, :-1, items].T
        path = Automaton.of_steps(steps, closed=False)
        is_path = np.array_equal(path.arcs, self.arcs) and np.array_equal(path.ends, self.ends)
        return steps if is_path and np.isfinite(steps).all() else None

    def __add__(self, other: "Automaton") -> "Automaton":
        """The product automaton, whose costs are sums."""
        states = len(self.ends) * len(other.ends)
        check_arcs(len(self.arcs), states)
        arcs = self.arcs[:, :, None, :, None] + other.arcs[:, None, :, None, :]
        ends = self.ends[:, None, :, None] + other.ends[None, :, None, :]
        return Automaton(arcs.reshape(-1, states, states), ends.reshape(states, states))

    def cost(self, order: Ints, temperature: float = 0.0) -> float:
        """Above temperature 0, the soft minimum over paths."""

        def least(costs: Floats, axis: int) -> Floats:
            return -temperature * np.logaddexp.reduce(-costs / temperature, axis) if temperature else costs.min(axis)

        starts = np.flatnonzero(np.isfinite(self.ends).any(1))
        reached = self.arcs[order[0], starts]
        for item in order[1:]:
            if not (live := np.isfinite(reached).any(0)).any():
                return np.inf
            reached = least(reached[:, live, None] + self.arcs[item, live], 1)
        return float(least((reached + self.ends[starts]).ravel(), 0))
