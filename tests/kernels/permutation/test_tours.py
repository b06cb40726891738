"""Descent, crossover and branching for tours, against enumeration."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from numba import njit

from lateen.data.permutation import BLOCK, Costs
from lateen.kernels.monitor import Monitor
from lateen.kernels.permutation import best_neighbour, ordering_problem
from lateen.kernels.permutation.tours.assembly import Child, join_subtours, swap_steps, write_order
from lateen.kernels.permutation.tours.branching import shortest_tour
from lateen.kernels.permutation.tours.breeding import Room, Variety, breed, generation
from lateen.kernels.permutation.tours.cities import Cities
from lateen.kernels.permutation.tours.cycles import Cycles, find_cycles
from lateen.kernels.permutation.tours.descent import settled

pytestmark = pytest.mark.parametrize("symmetric", [False, True])


def costs_of(size, symmetric, seed=0):
    matrix = np.random.default_rng([seed, size]).integers(-20, 80, (size, size))
    return Costs.of_tour(matrix + matrix.T if symmetric else matrix)


def steps_in(order, symmetric):
    return Counter(tuple(sorted(step)) if symmetric else step for step in zip(order, np.roll(order, -1), strict=True))


@njit  # Not cached, since a cache would miss edits to what it calls.
def cycles_between(cycles, places, father, symmetric):
    np.random.seed(0)
    return find_cycles(cycles, places, father, symmetric)


@njit
def child_of(cities, child, cycle, order):
    gain = join_subtours(cities, child, 1e6 - swap_steps(cities, child, cycle))
    write_order(child, order)
    return 1e6 - gain


def crossed(size, symmetric, seed):
    """Two tours, and their cycles as places in the first."""
    mother, father = np.random.default_rng(seed).random((2, size)).argsort().astype(np.int32)
    cycles = Cycles.room(size, size)
    count = cycles_between(cycles, mother.argsort().astype(np.int32), father, symmetric)
    return mother, father, np.split(cycles.places, cycles.offsets[1 : count + 1])[:-1]


def swapped(mother, cycle, symmetric):
    """The steps that a cycle cuts, and those that it adds."""
    cities = mother[cycle]
    cut, added = zip(cities[::2], cities[1::2], strict=True), zip(cities[::2], np.roll(cities, 1)[::2], strict=True)
    return (Counter(tuple(sorted(step)) if symmetric else step for step in steps) for steps in (cut, added))


def test_descent_ends_where_no_block_move_gains(symmetric):
    for size in 4, 5, 8, 11:
        for seed in range(10):
            costs, order = costs_of(size, symmetric, seed), np.random.default_rng(seed).permutation(size)
            cities, before = Cities.of(costs.steps), np.inf
            while costs(order) < before:  # A city that is left asleep may still have a move.
                before, order = costs(order), settled(cities, order)
            assert costs(best_neighbour(costs, order, BLOCK)) == costs(order) == before
            for start, end in combinations(range(size + 1), 2) if symmetric else ():
                assert costs(np.r_[order[:start], order[start:end][::-1], order[end:]]) >= before


def test_the_cycles_hold_each_step_that_only_one_parent_takes(symmetric):
    for size in 4, 5, 9, 30:
        for seed in range(20):
            mother, father, cycles = crossed(size, symmetric, seed)
            hers, his = steps_in(mother, symmetric), steps_in(father, symmetric)
            changes = [tuple(swapped(mother, cycle, symmetric)) for cycle in cycles]
            assert sum((cut for cut, _ in changes), Counter()) == hers - his
            assert sum((added for _, added in changes), Counter()) == his - hers


def test_a_child_is_the_best_tour_within_one_join_of_its_swapped_steps(symmetric):
    tours = [(order, steps_in(order, symmetric)) for order in ((0, *rest) for rest in permutations(range(1, 7)))]
    distances = Counter()
    for seed in range(25):
        costs, (mother, _, cycles) = costs_of(7, symmetric, seed), crossed(7, symmetric, seed)
        for cycle in cycles:
            child, order = Child.room(7), np.zeros(7, np.int32)
            child.mother[:], child.places[:] = mother, mother.argsort()
            assert child_of(Cities.of(costs.steps), child, cycle, order) == costs(order) - costs(mother)
            cut, added = swapped(mother, cycle, symmetric)
            cover = steps_in(mother, symmetric) - cut + added
            apart = [(steps - cover).total() for _, steps in tours]
            distances[nearest := min(apart)] += 1
            if nearest <= 2:
                assert costs(order) == min(costs(tours[at][0]) for at in np.flatnonzero(np.equal(apart, nearest)))
    assert distances[0] and distances[2]


@pytest.mark.parametrize("size", [4, 7, 60])
def test_a_generation_accounts_for_every_change(size, symmetric):
    costs, random = costs_of(size, symmetric), np.random.default_rng(0)
    pool = random.random((9, size)).argsort().astype(np.int32)
    first = np.array(list(map(costs, pool)))
    cities, variety, lengths = Cities.of(costs.steps), Variety.of(pool, symmetric), first.copy()
    rooms = [Room.of(size), Room.of(size)]
    for _ in range(15):
        lengths -= generation(cities, variety, rooms, pool, random)
        assert lengths.tolist() == list(map(costs, pool))
        assert np.array_equal(variety.counts, Variety.of(pool, symmetric).counts)
    assert (lengths <= first).all() and lengths.sum() < first.sum()


@pytest.mark.parametrize("scale", [1, 0.1, 1e30])
def test_branching_finds_the_shortest_tour(scale, symmetric):
    for size in 4, 5, 6, 8:
        orders = np.array([(0, *rest) for rest in permutations(range(1, size))])
        for seed in range(15):
            costs = Costs.of_tour(costs_of(size, symmetric, seed).steps // (1 + 10 * (seed % 4)) * scale)  # Many ties.
            least = costs.steps[orders, np.roll(orders, -1, 1)].sum(1).min()
            tour = shortest_tour(Cities.of(costs.steps).steps)
            assert costs(tour) == pytest.approx(least, abs=1e-9 * scale)


def test_the_number_of_threads_changes_nothing(symmetric, monkeypatch):
    costs, pools = costs_of(60, symmetric), []
    pool = np.random.default_rng(0).random((24, 60)).argsort().astype(np.int32)
    for threads in "1", "3":
        monkeypatch.setenv("LATEEN_THREADS", threads)
        pools.append(breed(Cities.of(costs.steps), pool, 10, np.random.default_rng(0), Monitor()))
    assert np.array_equal(*pools)


def test_crowds_of_cities_at_one_place_cost_nothing_more(symmetric):
    def shortest(matrix):
        problem = ordering_problem(Costs.of_tour(matrix), 1000)
        pool = problem.add([problem.optimize(problem.nothing, seed, Monitor()) for seed in range(4)])
        return problem.score(problem.optimize(pool, 0, Monitor()))

    x, y = np.random.default_rng(0).integers(1000, size=(2, 15))
    matrix = abs(x[:, None] - x) + abs(y[:, None] - y) + (0 if symmetric else (y[:, None] > y) * 30)
    assert shortest(matrix.repeat(14, 0).repeat(14, 1)) == shortest(matrix)


def test_breeding_finds_a_planted_tour_among_forbidden_steps(symmetric):
    random = np.random.default_rng(0)
    matrix, planted = np.where(random.random((80, 80)) < 0.3, 1e30, 1 + random.random((80, 80))), random.permutation(80)
    matrix[planted, np.roll(planted, -1)] = 0.9
    problem = ordering_problem(Costs.of_tour(np.minimum(matrix, matrix.T) if symmetric else matrix), 1000)
    pool = problem.add([problem.optimize(problem.nothing, seed, Monitor()) for seed in range(4)])
    bred = breed(Cities.of(problem.costs.steps), pool, 1000, random, Monitor())
    assert problem.score(bred) == pytest.approx(80 * 0.9)
    assert problem.score(problem.optimize(pool, 0, Monitor())) == pytest.approx(80 * 0.9)
