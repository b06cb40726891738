"""Every dynamic program against enumeration."""

from collections import Counter
from functools import cache, reduce
from itertools import combinations, islice, pairwise, permutations, product
from operator import add

import numpy as np
import pytest

from lateen.data.errors import InputError
from lateen.data.permutation import BLOCK, INSERT, SWAP, TREES, Costs, Neighbourhood
from lateen.kernels.permutation import Chart, anneal, beam_search, best_neighbour, descend, metropolis
from lateen.kernels.permutation.walks import log_acceptance

KINDS = ["move", "dynasearch", "trees"]
LIMITS = [(1, 2), (1, 9), (2, 4), (2, 5), (9, 9)]
PARTS = ["pairs", "tour", "path", "cyclic", "triples", "automaton", "pairs tour cyclic", "pairs path automaton"]


def random_part(name, size, random):
    """Costs, and their definition written out."""
    matrix, cube = random.normal(size=(size, size)), random.normal(size=(size,) * 3)
    if name == "pairs":
        return Costs.of_pairs(matrix), lambda order: sum(matrix[pair] for pair in combinations(order, 2))
    if name == "tour":
        return Costs.of_tour(matrix), lambda order: sum(matrix[x, y] for x, y in pairwise(order + order[:1]) if x != y)
    if name == "path":
        return Costs.of_path(matrix), lambda order: sum(matrix[pair] for pair in pairwise(order))
    if name == "automaton":
        start, arcs, final = random.normal(size=2), random.normal(size=(size, 2, 2)), random.normal(size=2)
        arcs[::2, 0, 1] = np.inf
        paths = np.array(list(product(range(2), repeat=size + 1)))
        ends = start[paths[:, 0]] + final[paths[:, -1]]
        costs = Costs.of_automaton(start, arcs, final)
        return costs, lambda order: (ends + arcs[order, paths[:, :-1], paths[:, 1:]].sum(1)).min()
    if name == "cyclic":
        cube = cube + cube.transpose(1, 2, 0) + cube.transpose(2, 0, 1)
    return Costs.of_triples(cube), lambda order: sum(cube[triple] for triple in combinations(order, 3))


def random_costs(parts, size, seed=0):
    random = np.random.default_rng([seed, size])
    costs, definitions = zip(*(random_part(name, size, random) for name in parts.split()), strict=True)
    return reduce(add, costs), cache(lambda order: sum(cost(order) for cost in definitions)), random.permutation(size)


@cache
def enumerated(size, kind, narrow, span):
    """The neighbours of 0, 1, 2, ..., from the definitions."""

    def moves(i, k):
        return [j for j in range(i + 1, k) if min(j - i, k - j) <= narrow and k - i <= span]

    @cache
    def trees(i, k):
        if k - i == 1:
            return {(i,)}
        if kind != "trees":
            return {(*range(j, k), *range(i, j)) for j in moves(i, k)}
        return {new for j in moves(i, k) for x in trees(i, j) for y in trees(j, k) for new in (x + y, y + x)}

    def chains(k):
        return {x + y for i in range(k) for y in trees(i, k) for x in chains(i)} if k else {()}

    if kind != "move":
        return chains(size)
    return {(*range(i), *x, *range(k, size)) for i, k in combinations(range(size + 1), 2) for x in trees(i, k)}


def neighbours(order, *neighbourhood):
    return [tuple(order[list(positions)].tolist()) for positions in enumerated(len(order), *neighbourhood)]


def cases(parts):
    for kind, limits, size in product(KINDS[:2] if parts == "triples" else KINDS, LIMITS, (1, 2, 6)):
        costs, cost, order = random_costs(parts, size, seed=sum(limits))
        yield costs, cost, order, Neighbourhood(kind, *limits), neighbours(order, kind, *limits)


@pytest.mark.parametrize("parts", PARTS)
def test_best_and_k_best_neighbours(parts):
    for costs, cost, order, neighbourhood, expected in cases(parts):
        ranking = sorted(map(cost, expected))
        found = tuple(best_neighbour(costs, order, neighbourhood).tolist())
        assert found in expected
        assert cost(found) == pytest.approx(ranking[0]) == costs(found)
        scores, orders = zip(*islice(Chart(costs, order, neighbourhood).ranked(), 30), strict=True)
        orders = [tuple(order.tolist()) for order in orders]
        assert len(set(orders) & set(expected)) == len(orders)
        assert scores == pytest.approx(ranking[:30])
        assert scores == pytest.approx(list(map(cost, orders)))


@pytest.mark.parametrize("parts", [parts for parts in PARTS if "automaton" not in parts])
def test_sums_and_flip_chances(parts):
    for costs, cost, order, neighbourhood, expected in cases(parts):
        chart = Chart(costs, order, neighbourhood, temperature=1.7)
        weights = np.exp(-np.array(list(map(cost, expected))) / 1.7)
        assert chart.log_total == pytest.approx(np.log(weights.sum()))
        places = np.argsort(expected)[:, order]
        flips = np.triu(places[:, :, None] > places[:, None, :])
        assert chart.flip_chances() == pytest.approx(np.average(flips, 0, weights), abs=1e-9)


@pytest.mark.parametrize(
    ("neighbourhood", "counts"),
    [
        (TREES, [1, 2, 6, 22, 90, 394, 1806, 8558, 41586, 206098]),  # The large Schröder numbers
        (SWAP.as_kind("trees"), [1, 2, 3, 5, 8, 13, 21, 34]),
        (INSERT.as_kind("trees"), [1, 2, 6, 21, 77, 286, 1066, 3977]),
        (Neighbourhood("trees", 2, 5), [1, 2, 6, 22, 90, 197, 509, 1488]),
        (SWAP, [1, 2, 3, 4, 5, 6]),
        (INSERT, [1, 2, 5, 10, 17, 26]),
        (BLOCK, [1, 2, 5, 11, 21, 36]),
    ],
)
def test_each_neighbour_is_counted_once(neighbourhood, counts):
    for size, count in enumerate(counts, 1):
        chart = Chart(Costs.of_pairs(np.zeros((size, size))), np.arange(size), neighbourhood)
        assert np.exp(chart.log_total) == pytest.approx(count)
        assert neighbourhood.kind != "move" or neighbourhood.moves(size) == count - 1


def test_ranking_ends_with_the_last_neighbour():
    costs, _, order = random_costs("automaton", 5)
    ranked = [tuple(found.tolist()) for _, found in Chart(costs, order).ranked()]
    assert sorted(ranked) == sorted(neighbours(order, "trees", 5, 5))


def test_dynasearch_is_less_greedy_than_one_swap():
    costs = Costs.of_pairs(np.diag([20, 30, 20], 1))
    assert costs(best_neighbour(costs, np.arange(4), SWAP)) == 70 - 30
    assert costs(best_neighbour(costs, np.arange(4), SWAP.as_kind("dynasearch"))) == 70 - 40


def test_twisted_trees_need_two_steps_for_an_inside_out_order():
    costs, order = Costs.of_pairs(np.tri(4)), np.array([2, 0, 3, 1])
    assert costs(best_neighbour(costs, order)) > 0
    assert descend(costs, order).tolist() == [0, 1, 2, 3]


def distance(samples, chances):
    tally = Counter(tuple(sample.tolist()) for sample in samples)
    assert set(tally) <= set(chances)
    return sum(abs(tally[order] / tally.total() - chance) for order, chance in chances.items()) / 2


def boltzmann(cost, orders, temperature):
    weights = np.exp(-np.array(list(map(cost, orders))) / temperature)
    return dict(zip(orders, weights / weights.sum(), strict=True))


@pytest.mark.parametrize(("parts", "limits"), [("pairs", (9, 9)), ("pairs cyclic", (1, 4)), ("pairs tour", (2, 3))])
def test_samples_follow_the_weights(parts, limits):
    costs, cost, order = random_costs(parts, 5)
    chart, random = Chart(costs, order, Neighbourhood("trees", *limits), 2.0), np.random.default_rng(0)
    chances = boltzmann(cost, neighbours(order, "trees", *limits), 2.0)
    assert distance((chart.sample(random) for _ in range(10_000)), chances) < 0.04


@pytest.mark.parametrize("parts", ["pairs", "tour cyclic", "pairs automaton"])
@pytest.mark.parametrize("neighbourhood", [("trees", 4, 4), ("trees", 1, 2), ("move", 1, 4)])
def test_metropolis_hastings_is_in_detailed_balance(parts, neighbourhood):
    costs, cost, _ = random_costs(parts, 4)
    chances = boltzmann(cost, list(permutations(range(4))), 1.5)
    charts = {order: Chart(costs, order, Neighbourhood(*neighbourhood), 1.5) for order in chances}
    flows = {}
    for order, here in charts.items():
        proposals = {other: here.log_chance(np.array(other)) for other in neighbours(here.order, *neighbourhood)}
        assert np.exp(list(proposals.values())).sum() == pytest.approx(1)
        for other, proposal in proposals.items():
            flows[order, other] = chances[order] * np.exp(proposal + log_acceptance(here, charts[other]))
    assert all(flow == pytest.approx(flows[other, order]) for (order, other), flow in flows.items())


def test_the_walk_visits_orders_by_their_weights():
    costs, cost, order = random_costs("pairs", 3)
    walk = islice(metropolis(costs, order, 2.0, SWAP), 3000)
    assert distance(walk, boltzmann(cost, list(permutations(range(3))), 2.0)) < 0.04


@pytest.mark.parametrize("parts", PARTS)
def test_an_unpruned_beam_is_exact(parts):
    for size in 1, 2, 5, 6:
        costs, cost, _ = random_costs(parts, size)
        assert costs(beam_search(costs, 10_000)) == pytest.approx(min(map(cost, permutations(range(size)))))


def test_a_beam_merges_prefixes_with_the_same_items():
    costs, cost, _ = random_costs("pairs", 7)
    assert costs(beam_search(costs, 35)) == pytest.approx(min(map(cost, permutations(range(7)))))


def test_annealing_leaves_local_optima():
    annealed, greedy = [], []
    for seed in range(5):
        costs, _, order = random_costs("pairs", 12, seed)
        annealed.append(costs(anneal(costs, order, 100, INSERT.as_kind("trees"), seed)))
        greedy.append(costs(descend(costs, order, INSERT)))
    assert np.mean(annealed) < np.mean(greedy)


def test_what_a_chart_cannot_do_is_refused():
    costs, _, order = random_costs("triples", 4)
    with pytest.raises(InputError, match="every rotation"):
        best_neighbour(costs, order, TREES)
    with pytest.raises(InputError, match="lower --span"):
        best_neighbour(Costs.of_tour(np.ones((200, 200))), np.arange(200), TREES)
    with pytest.raises(InputError, match="temperature"):
        Chart(costs, order, SWAP, 0)
