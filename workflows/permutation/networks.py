"""The networks for permutations."""

from numpy.typing import ArrayLike

from lateen.data.arrays import Ints
from lateen.data.permutation import Costs
from lateen.kernels.permutation.limits import default_rounds
from lateen.workflows.permutation.operators import forget_items, forget_stretch, no_order, order_of, ordering
from lateen.workflows.stages import Stage, Store, best, combine, recombine, scope, seeding, source

STARTS = 8
_FORKS = 2
_FORGOTTEN = 0.4


def tournament(problem: Stage, starts: list[Stage]) -> Stage:
    """Join solutions two by two, until one is left."""
    level = 0
    while len(starts) > 1 or not level:
        level, pairs, starts = level + 1, [starts[at : at + 2] for at in range(0, len(starts), 2)], []
        for number, pair in enumerate(pairs, 1):
            with scope(f"level {level}"), scope(f"pair {number}"):
                starts.append(combine(problem, pair))
    return starts[0]


def fork_join(problem: Stage, solution: Stage) -> Stage:
    """Forget part of an order in two ways, search again from each, and recombine."""
    forks = [forget_stretch(problem, solution, _FORGOTTEN), forget_items(problem, solution, _FORGOTTEN)]
    return best(problem, [solution, recombine(problem, forks, rounds=2)])


def network(costs: Costs, problem: Stage, starts: list[Stage]) -> Stage:
    if costs.is_route:  # Breeding needs variety, which a tournament would spend early, so all the pools meet at once.
        return combine(problem, starts)
    solution = tournament(problem, starts)
    for number in range(1, _FORKS + 1):
        with scope(f"fork {number}"):
            solution = fork_join(problem, solution)
    return solution


def problem_and_starts(costs: Costs, rounds: int | None, starts: int) -> tuple[Stage, list[Stage]]:
    problem = ordering(source(costs, "costs"), default_rounds(costs) if rounds is None else rounds)
    return problem, [no_order(problem, number) for number in range(starts)]


def permute(
    costs: Costs | ArrayLike, rounds: int | None = None, starts: int = STARTS, seed: int = 0, store: Store | None = None
) -> Ints:
    """The order that `Permute` finds, in this process. A bare matrix holds gains, as in LOLIB."""
    checked = costs if isinstance(costs, Costs) else Costs.of_gains(costs)
    checked.check_orders_differ("if it holds distances, give Costs.of_tour(matrix)")
    with seeding(seed):
        problem, nothing = problem_and_starts(checked, rounds, max(1, starts))
        order = order_of(problem, network(checked, problem, nothing))
    return (store or Store()).compute(order)
