"""Permutations as a Problem for networks. A solution's counts are its precedence matrix.

Counts are sure of a pair that they have one way only. The search starts from an order that keeps what they are sure
of, and aims its kicks at the rest. So it explores where solutions disagree, or where a transform has forgotten. The
less is in doubt, the cooler it runs: at full heat it would lose what it was given, and be just another restart.
"""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints
from lateen.data.permutation import Costs
from lateen.data.permutation.costs import precedence
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation.descent import descend
from lateen.kernels.permutation.inserts import Inserts
from lateen.kernels.permutation.kicks import iterate
from lateen.kernels.permutation.limits import kick_neighbourhood, widest
from lateen.kernels.permutation.tours import Tours

_ORDERING_HEAT, _TOUR_HEAT = 1.5, 0.3
_POLISH_WORK = 2e7


class Ordering:
    """Any costs. Subclasses are much faster for theirs."""

    rounds_a_doubt = 1

    def __init__(self, costs: Costs, rounds: int) -> None:
        self.costs, self.rounds = costs, rounds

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

    def _polish(self, order: Ints, kind: str) -> Ints:
        """Descend under the exact costs, in the widest neighbourhood that is quick."""
        neighbourhood = widest(_POLISH_WORK, self.costs, (kind,))
        return descend(self.costs, order, neighbourhood) if neighbourhood else order


class LinearOrdering(Ordering):
    rounds_a_doubt = 20

    def search(self, order: Ints, doubts: Bools, rounds: int, seed: int) -> Ints:
        assert self.costs.pairs is not None
        found = iterate(Inserts.of(self.costs.pairs), None, order, doubts, rounds, _ORDERING_HEAT, seed)
        return self._polish(found, "trees")


class Tour(Ordering):
    """A ring has no first city, so only immediate precedence is counted."""

    rounds_a_doubt = 1000

    def counts_of(self, order: Ints) -> Ints:
        counts = np.zeros((len(order),) * 2, np.int16)
        counts[order, np.roll(order, -1)] = 1
        return counts

    def order_of(self, counts: Ints, seed: int = 0) -> Ints:
        """From a random city, take the most counted step, or else the shortest. The result starts at city 0."""
        steps = self.costs.steps
        assert steps is not None
        links = 2 * counts + (counts.T if np.array_equal(steps, steps.T) else 0)
        unvisited, order = np.ones(len(counts), bool), [int(np.random.default_rng(seed).integers(len(counts)))]
        for _ in range(len(counts) - 1):
            unvisited[order[-1]] = False
            votes = np.where(unvisited, links[order[-1]], -1)
            order.append(int(np.where(votes == votes.max(), steps[order[-1]], np.inf).argmin()))
        return np.roll(order, -order.index(0))

    def doubts(self, counts: Ints) -> Bools:
        """The cities that do not have just two neighbours."""
        return np.count_nonzero(counts + counts.T, axis=1) != 2

    def search(self, order: Ints, doubts: Bools, rounds: int, seed: int) -> Ints:
        assert self.costs.steps is not None
        found = iterate(None, Tours.of(self.costs.steps), order, doubts, rounds, _TOUR_HEAT, seed)
        return self._polish(found, "move")


class OpenPath(Ordering):
    """A path is a tour through one more city, which is at no distance from any."""

    rounds_a_doubt = 1000

    def __init__(self, costs: Costs, rounds: int, steps: Floats) -> None:
        super().__init__(costs, rounds)
        self._tour = Tour(Costs.of_tour(np.pad(steps, (0, 1))), rounds)

    def search(self, order: Ints, doubts: Bools, rounds: int, seed: int) -> Ints:
        ring = self._tour.search(np.append(order, len(order)), np.append(doubts.any(1), True), rounds, seed)
        return np.roll(ring, -ring.argmax())[1:]


def ordering_problem(costs: Costs, rounds: int) -> Ordering:
    """`rounds` is the most kicks in one search."""
    if costs.parts == ["steps"] and costs.size >= 4:  # A kick cuts a tour in four places.
        return Tour(costs, rounds)
    if (steps := costs.path_steps) is not None and costs.size >= 3:
        return OpenPath(costs, rounds, steps)
    return (LinearOrdering if costs.parts == ["pairs"] else Ordering)(costs, rounds)
