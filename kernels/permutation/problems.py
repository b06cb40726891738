"""Permutations as a Problem for networks. A solution's counts are its precedence matrix.

Counts are sure of a pair that they have one way only. The search starts from an order that keeps what they are sure
of, and aims its kicks at the rest. So it explores where solutions disagree, or where a transform has forgotten. The
less is in doubt, the cooler it runs: at full heat it would lose what it was given, and be just another restart.
"""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Bools, Ints
from lateen.data.permutation import Costs
from lateen.data.permutation.costs import precedence
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation.descent import descend
from lateen.kernels.permutation.kicks import iterate
from lateen.kernels.permutation.limits import kick_neighbourhood, widest
from lateen.kernels.permutation.tours.problem import Tour

_POLISH_WORK = 2e7


class Ordering:
    """Any costs. `LinearOrdering` and `Tour` are much faster for theirs."""

    rounds_a_doubt = 1

    def __init__(self, costs: Costs, rounds: int) -> None:
        self.costs, self.rounds = costs, rounds
        self.nothing: Ints = np.zeros((costs.size, costs.size), np.int16)

    def counts_of(self, order: Ints) -> Ints:
        return precedence(order).astype(np.int16)

    def order_of(self, counts: Ints, seed: int = 0) -> Ints:
        """Items by how often they lead, less how often they follow. The seed breaks ties."""
        return np.argsort(counts.sum(0) - counts.sum(1) + np.random.default_rng(seed).random(len(counts)))

    def doubts(self, counts: Ints) -> Bools:
        return ((counts > 0) == (counts.T > 0)) & ~np.eye(len(counts), dtype=bool)

    def score(self, solution: Ints) -> float:
        return self.costs(self.order_of(solution))

    def add(self, solutions: Sequence[Ints]) -> Ints:
        return np.sum(solutions, axis=0, dtype=np.int16)

    def optimize(self, start: Ints, seed: int, monitor: Monitor) -> Ints:
        doubts = self.doubts(start)
        rounds = min(self.rounds, self.rounds_a_doubt * int(doubts.sum()))
        monitor.note(rounds=rounds)
        return self.counts_of(self.search(self.order_of(start, seed), doubts, rounds, seed % 2**32))

    def search(self, order: Ints, doubts: Bools, rounds: int, seed: int) -> Ints:
        random, neighbourhood = np.random.default_rng(seed), kick_neighbourhood(self.costs)
        order = descend(self.costs, order, neighbourhood)
        for _ in range(rounds):
            start, end = np.sort(np.argsort(order)[random.choice(np.argwhere(doubts))])
            kicked = order.copy()
            random.shuffle(kicked[start : end + 1])
            order = min(descend(self.costs, kicked, neighbourhood), order, key=self.costs)
        return order

    def forget_stretch(self, solution: Ints, share: float, seed: int) -> Ints:
        """Forget the order within a run of consecutive items."""
        order, length = self.order_of(solution, seed), round(share * len(solution))
        items = order[np.random.default_rng(seed).integers(len(order) - length + 1) :][:length]
        counts = solution.copy()
        counts[np.ix_(items, items)] = 0
        return counts

    def forget_items(self, solution: Ints, share: float, seed: int) -> Ints:
        """Forget where some items stand."""
        kept = np.random.default_rng(seed).permutation(len(solution)) >= round(share * len(solution))
        return solution * np.outer(kept, kept)


class LinearOrdering(Ordering):
    rounds_a_doubt = 20

    def search(self, order: Ints, doubts: Bools, rounds: int, seed: int) -> Ints:
        """It ends with descent under the exact costs, through the widest twisted trees that are quick."""
        assert self.costs.pairs is not None
        found = iterate(self.costs.pairs, order, doubts, rounds, seed)
        neighbourhood = widest(_POLISH_WORK, self.costs, ("trees",))
        return descend(self.costs, found, neighbourhood) if neighbourhood else found


OrderProblem = Ordering | Tour


def ordering_problem(costs: Costs, rounds: int) -> OrderProblem:
    """`rounds` is the most kicks in one search or, for a tour or a path, the most generations."""
    if costs.is_route:
        return Tour(costs, rounds)
    return (LinearOrdering if costs.parts == ["pairs"] else Ordering)(costs, rounds)
