"""The operators of permutation search. Their counts are precedence matrices, or pools of tours."""

from __future__ import annotations

from typing import Any

from lateen.data.arrays import Ints
from lateen.data.permutation import Costs, Neighbourhood
from lateen.kernels import permutation
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import inline, optimizer, transform


@inline
def ordering(costs: Costs, rounds: int) -> permutation.OrderProblem:
    """The problem for `optimize` and the joins."""
    return permutation.ordering_problem(costs, rounds)


@inline
def no_order(problem: permutation.OrderProblem, number: int) -> Ints:
    """Counts that know nothing. Each number gives the search from them other random numbers."""
    return problem.nothing


@inline
def order_of(problem: permutation.OrderProblem, solution: Ints) -> Ints:
    return problem.order_of(solution)


@transform
def forget_stretch(problem: permutation.Ordering, solution: Ints, share: float, *, seed: int) -> Ints:
    """Forget the order within a run of consecutive items."""
    return problem.forget_stretch(solution, share, seed)


@transform
def forget_items(problem: permutation.Ordering, solution: Ints, share: float, *, seed: int) -> Ints:
    """Forget where some items stand."""
    return problem.forget_items(solution, share, seed)


@optimizer
def steepest_descent(
    problem: permutation.OrderProblem, start: Ints, neighbourhood: Neighbourhood, *, seed: int, monitor: Monitor
) -> Ints:
    return problem.counts_of(permutation.descend(problem.costs, problem.order_of(start, seed), neighbourhood, monitor))


@optimizer
def annealing(problem: permutation.OrderProblem, start: Ints, neighbourhood: Neighbourhood, *, seed: int) -> Ints:
    """A step for each of the problem's rounds."""
    order = problem.order_of(start, seed)
    return problem.counts_of(permutation.anneal(problem.costs, order, problem.rounds, neighbourhood, seed))


@optimizer
def beam_search(problem: permutation.OrderProblem, width: int) -> Ints:
    return problem.counts_of(permutation.beam_search(problem.costs, width))


@optimizer
def random_restarts(problem: permutation.OrderProblem, seconds: float, *, seed: int, monitor: Monitor) -> Ints:
    """A yardstick: being timed, it is the one search whose result does not repeat."""
    return permutation.restart(problem, seconds, seed, monitor)


@optimizer
def compare_searches(problem: permutation.OrderProblem, *, seed: int) -> list[dict[str, Any]]:
    return permutation.compare_searches(problem.costs, seed)
