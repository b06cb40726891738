"""What networks need of a problem, and the joins that need nothing more (Spitkovsky, Alshawi and Jurafsky 2013)."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from lateen.kernels.monitor import Monitor

S = TypeVar("S")
TIE = 1e-6


class Problem(Protocol[S]):
    """A hard optimisation problem. Its solutions are counts: storable values that can be added together."""

    def optimize(self, start: S, seed: int, monitor: Monitor) -> S:
        """A local optimum near `start`."""

    def score(self, solution: S) -> float:
        """The cost of an optimised solution. Lower is better."""

    def add(self, solutions: Sequence[S]) -> S:
        """Counts that mix the solutions, to start from."""


def best_of(problem: Problem[S], solutions: Sequence[S], monitor: Monitor) -> S:
    """The solution of lowest cost; the first, of equal ones."""
    scores = [problem.score(solution) for solution in solutions]
    winner = scores.index(min(scores))
    monitor.note(score=scores[winner], winner=winner)
    return solutions[winner]


def recombine(problem: Problem[S], solutions: Sequence[S], rounds: int, seed: int, monitor: Monitor) -> S:
    """The iterative combiner: optimise the pool's sum and drop the worst, until the newcomer is the worst."""
    state: Any = monitor.resume() or [0, list(solutions), list(range(len(solutions)))]
    first_round, pool, origins = state
    scores = [problem.score(solution) for solution in pool]
    for number in range(first_round, rounds):
        newcomer = problem.optimize(problem.add(pool), seed + number, Monitor())
        score = problem.score(newcomer)
        monitor.step(done=(number + 1) / rounds, score=min(*scores, score))
        if not score < max(scores) - TIE:
            break
        worst = scores.index(max(scores))
        pool[worst], scores[worst], origins[worst] = newcomer, score, len(solutions)
        monitor.checkpoint([number + 1, pool, origins])
    winner = scores.index(min(scores))
    monitor.note(score=scores[winner], winner=origins[winner])
    return pool[winner]
