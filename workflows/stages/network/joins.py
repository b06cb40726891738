"""Optimizers and joins for any Problem. `problem` is a stage, made by an `@inline` operator."""

from collections.abc import Sequence
from typing import Any

from lateen.kernels import search
from lateen.kernels.monitor import Monitor
from lateen.kernels.search import Problem
from lateen.workflows.stages.network.operator import join, optimizer
from lateen.workflows.stages.network.stage import Stage


@optimizer
def optimize(problem: Problem[Any], start: Any, *, seed: int, monitor: Monitor) -> Any:
    """The problem's own local search."""
    solution = problem.optimize(start, seed, monitor)
    monitor.note(score=problem.score(solution))
    return solution


@optimizer
def optimize_sum(problem: Problem[Any], solutions: list[Any], *, seed: int, monitor: Monitor) -> Any:
    """The problem's own local search, from the sum of solutions."""
    return optimize.function(problem, problem.add(solutions), seed=seed, monitor=monitor)


@join
def best(problem: Problem[Any], solutions: list[Any], *, monitor: Monitor) -> Any:
    """The solution of lowest cost."""
    return search.best_of(problem, solutions, monitor)


@join
def recombination(problem: Problem[Any], solutions: list[Any], rounds: int, *, seed: int, monitor: Monitor) -> Any:
    """The iterative combiner's loop. Its rounds depend on the data, so it is one task, with checkpoints."""
    return search.recombine(problem, solutions, rounds, seed, monitor)


def _optimized(problem: Stage, starts: Sequence[Stage]) -> list[Stage]:
    return [optimize(problem, start).named(f"optimize input {number}") for number, start in enumerate(starts, 1)]


def combine(problem: Stage, starts: Sequence[Stage]) -> Stage:
    """The combiner: optimise each start, then their sum, and keep the best of all."""
    solutions = _optimized(problem, starts)
    return best(problem, [*solutions, optimize_sum(problem, solutions)]).named("join")


def recombine(problem: Stage, starts: Sequence[Stage], rounds: int = 20) -> Stage:
    """The iterative combiner, for any number of starts."""
    return recombination(problem, _optimized(problem, starts), rounds).named("iterative join")
