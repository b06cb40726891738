"""The fast searches, and permutations as a problem for networks."""

from itertools import permutations

import numpy as np
import pytest

from lateen.data.permutation import BLOCK, INSERT, Costs
from lateen.data.permutation.costs import precedence
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation import best_neighbour, ordering_problem
from lateen.kernels.permutation.inserts import Inserts, kick_order, settle_order


def matrix_of(size, seed=0, symmetric=False):
    matrix = np.random.default_rng([seed, size]).integers(-20, 80, (size, size))
    return matrix + matrix.T if symmetric else matrix


@pytest.mark.parametrize("size", [2, 3, 5, 31, 32, 33, 70])
def test_inserts_account_for_every_change_and_end_at_a_local_optimum(size):
    costs, random = Costs.of_pairs(matrix_of(size)), np.random.default_rng(0)
    work, order = Inserts.of(costs.pairs), random.permutation(size).astype(np.uint16)
    scale = np.abs(work.passing).max() / np.abs(costs.pairs - costs.pairs.T).max()
    for _ in range(20):
        before, change = costs(order), kick_order(work, order, *random.permutation(size)[:2])
        assert change == scale * (costs(order) - before)
        change += settle_order(work, order)
        assert change == scale * (costs(order) - before)
        assert costs(best_neighbour(costs, order, INSERT)) == costs(order)


def kinds_of_costs(size):
    matrix, cube = matrix_of(size), np.random.default_rng(1).normal(size=(size,) * 3)
    yield Costs.of_pairs(matrix)
    yield Costs.of_pairs(matrix * 1e-200)
    yield Costs.of_pairs(matrix * 1e30)
    yield Costs.of_pairs(matrix * 0)
    yield Costs.of_tour(matrix)
    yield Costs.of_tour(matrix_of(size, symmetric=True) / 7)
    yield Costs.of_path(matrix)
    yield Costs.of_tour(matrix) + Costs.of_pairs(matrix_of(size, 1)) + Costs.of_triples(9 * cube)


@pytest.mark.parametrize("size", [1, 2, 3, 4, 6])
def test_small_problems_are_solved(size):
    for costs in kinds_of_costs(size):
        problem = ordering_problem(costs, 30)
        solution = problem.optimize(problem.nothing, 0, Monitor())
        assert problem.score(solution) == pytest.approx(min(map(costs, permutations(range(size)))), rel=1e-9, abs=0)


def test_a_local_optimum_is_left_as_it_is():
    problem = ordering_problem(Costs.of_pairs(matrix_of(25)), 200)
    solution = problem.optimize(problem.nothing, 0, Monitor())
    order, monitor = problem.order_of(solution), Monitor()
    assert problem.costs(best_neighbour(problem.costs, order, BLOCK)) == problem.score(solution)
    assert np.array_equal(problem.optimize(solution, 1, monitor), solution)
    assert monitor.notes["rounds"] == 0


def test_a_sum_keeps_what_its_orders_agree_on_and_doubts_the_rest():
    problem, random = ordering_problem(Costs.of_pairs(matrix_of(12)), 1), np.random.default_rng(0)
    first, second = (problem.counts_of(random.permutation(12)) for _ in range(2))
    total = problem.add([first, second])
    assert np.array_equal(problem.doubts(total), first != second)
    assert precedence(problem.order_of(total))[total == 2].all()


def test_transforms_forget_only_their_share():
    problem, order = ordering_problem(Costs.of_pairs(matrix_of(10)), 1), np.random.default_rng(0).permutation(10)
    solution = problem.counts_of(order)
    stretch, items = problem.forget_stretch(solution, 0.4, 0), problem.forget_items(solution, 0.4, 0)
    assert (stretch <= solution).all() and (items <= solution).all()
    assert (solution.sum() - stretch.sum(), items.sum()) == (4 * 3 / 2, 6 * 5 / 2)
    assert np.diff(np.flatnonzero(problem.doubts(stretch).any(1)[order])).tolist() == [1, 1, 1]
