"""Each dynamic program against enumeration."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lateen.data.alignment import CONFIGURATIONS
from lateen.data.arrays import offsets_of
from lateen.kernels.alignment.cells import Block
from lateen.kernels.alignment.configurations import WALL, relations
from lateen.kernels.alignment.joint_chart import RuleValues, SentenceOffsets, sum_over_trees
from lateen.kernels.alignment.jumps import NULL_SHARE, sum_over_jumps
from lateen.kernels.alignment.known_tree import Arcs, SenseTrees


def random_forest(rng, n):
    order = rng.permutation(n) + 1
    heads = np.zeros(n, np.int32)
    for place, word in enumerate(order):
        heads[word - 1] = rng.choice([0, *order[:place]])
    return heads


def ancestors(heads, word):
    found = []
    while word and len(found) <= len(heads):
        found.append(word := heads[word - 1])
    return found


def projective_trees(n):
    for heads in product(range(n + 1), repeat=n):
        if heads.count(0) == 1 and all(ancestors(heads, word)[-1] == 0 for word in range(1, n + 1)):
            spans = [(head, range(min(head, word) + 1, max(head, word))) for word, head in enumerate(heads, 1)]
            if all(head in ancestors(heads, inner) for head, span in spans for inner in span):
                yield heads


@pytest.mark.parametrize("seed", range(12))
def test_the_sum_for_a_known_tree(seed):
    rng = np.random.default_rng(seed)
    forests = [random_forest(rng, n) for n in rng.integers(1, 6, 3)]
    offsets = offsets_of([len(heads) for heads in forests])
    slots = offsets_of(rng.integers(1, 4, offsets[-1]))
    trees = SenseTrees(np.concatenate(forests), offsets, np.arange(slots[-1]), slots)
    tokens, head_senses, senses = trees.arcs()
    arc_of = {pair: arc for arc, pair in enumerate(zip(head_senses.tolist(), senses.tolist(), strict=True))}
    contexts, rules = rng.integers(3, size=offsets[-1]), rng.integers(5, size=len(senses))
    parts = rng.random(len(senses)) * (rng.random(len(senses)) > 0.2)
    table, sense_weights = rng.random((3, 5)), rng.random(slots[-1])
    sums = trees.sum(Arcs(offsets_of(np.bincount(tokens)), 5 * contexts, rules, parts), table, sense_weights)

    arc_weights, counts, own = table[contexts[tokens], rules] * parts, np.zeros_like(table), np.zeros(slots[-1])
    for number, heads in enumerate(forests):
        choices = list(product(*(range(*slots[token : token + 2]) for token in range(*offsets[number : number + 2]))))
        used = [
            [arc_of[chosen[head - 1] if head else WALL, b] for head, b in zip(heads, chosen, strict=True)]
            for chosen in choices
        ]
        weights = arc_weights[used].prod(axis=1) * sense_weights[choices].prod(axis=1)
        assert np.exp(sums.log_totals[number]) == pytest.approx(weights.sum(), rel=1e-9, abs=0)
        shares = weights[:, None] / (weights.sum() or 1)
        np.add.at(counts, (contexts[tokens][used], rules[used]), shares)
        np.add.at(own, np.array(choices), shares)
    assert_allclose(sums.counts, counts, atol=1e-12)
    assert_allclose(sums.senses, own, atol=1e-12)


@pytest.mark.parametrize("heads", [np.arange(400), np.minimum(np.arange(400), 1)], ids=["deep", "wide"])
def test_a_large_tree_stays_in_range(heads):
    trees = SenseTrees(heads, np.array([0, 400]), np.zeros(800, int), 2 * np.arange(401))
    shared = Arcs(np.zeros(400, int), np.zeros(400, int), np.zeros(4, int), np.ones(4))
    sums = trees.sum(shared, np.full(1, 1e-6), np.ones(800))
    assert sums.log_totals[0] == pytest.approx(400 * np.log(2e-6))
    assert_allclose(sums.senses, 0.5)


def rules_used(heads, chosen, size):
    """The cells of `RuleValues` in one derivation, by telling its story from each head outwards."""
    n, arcs, decisions, senses = len(heads), [], [], []
    for h in range(n):
        senses.append((1 + chosen[heads[h] - 1] if heads[h] else 0) * size + chosen[h])
        arcs += [] if heads[h] else [2 * (h * n + h)]
        for side, outwards in enumerate([range(h - 1, -1, -1), range(h + 1, n)]):
            edge = h
            for child in (word for word in outwards if heads[word] == h + 1):
                arcs.append(2 * (h * n + child) + (edge != h))
                decisions.append(4 * (h * n + edge) + 2 * side + 1)
                edge = [word for word in outwards if word == child or child + 1 in ancestors(heads, word + 1)][-1]
            decisions.append(4 * (h * n + edge) + 2 * side)
    return arcs, decisions, senses


@pytest.mark.parametrize(("n", "seed"), list(product(range(1, 6), range(2))))
def test_the_chart_over_trees_and_senses(n, seed):
    rng = np.random.default_rng(seed)
    nodes = offsets_of(rng.integers(1, 4 if n < 5 else 3, n))
    size = nodes[-1]
    weights = RuleValues(rng.random((n * n, 2)), rng.random((n * n, 2, 2)), rng.random((size + 1) * size))
    layout = SentenceOffsets(np.array([0, n]), nodes, np.array([0, n * n]), np.array([0, (size + 1) * size]))
    posteriors = RuleValues(*map(np.zeros_like, weights))
    (found,) = sum_over_trees(layout, weights, posteriors)

    total, expected = 0, [np.zeros(table.size) for table in weights]
    trees = list(projective_trees(n))
    assert len(trees) == [1, 2, 7, 30, 143][n - 1]
    for heads, chosen in product(trees, product(*map(range, nodes, nodes[1:]))):
        used = rules_used(heads, chosen, size)
        weight = np.prod([table.ravel()[cells].prod() for table, cells in zip(weights, used, strict=True)])
        total += weight
        for counts, cells in zip(expected, used, strict=True):
            counts[cells] += weight
    assert found == pytest.approx(total, rel=1e-9, abs=0)
    for ours, theirs in zip(posteriors, expected, strict=True):
        assert_allclose(ours.ravel(), theirs / total, atol=1e-12)


@pytest.mark.parametrize(("m", "n"), [(1, 1), (1, 3), (3, 1), (3, 4), (4, 3)])
def test_the_sum_over_jumps(m, n):
    rng = np.random.default_rng(m + n)
    ratios, classes, weights = rng.random(m * n, np.float32), rng.integers(2, size=n), rng.random((2, 11))
    block = Block(slice(n), slice(m * n), np.array([0, 0, n]), m * np.arange(n + 1))
    log_total, posteriors, jumps = sum_over_jumps(block, ratios, classes, weights)

    total, links, used = 0, np.zeros((n, m + 1)), np.zeros_like(weights)
    for senses in product(range(m + 1), repeat=n):
        weight, last, taken = 1.0, 0, np.zeros_like(weights)
        for j, b in enumerate(senses):
            row = weights[classes[j], 5 - last : 6 + m - last]
            weight *= (1 - NULL_SHARE) * row[b] / row[1:].sum() * ratios[j * m + b - 1] if b else NULL_SHARE
            taken[classes[j], 5 + b - last] += b > 0
            last = b or last
        total, used = total + weight, used + weight * taken
        links[range(n), senses] += weight
    assert log_total == pytest.approx(np.log(total))
    assert_allclose(posteriors, links[:, 1:].ravel() / total, atol=1e-6)
    assert_allclose(jumps, used / total, atol=1e-6)


@pytest.mark.parametrize(
    ("a", "b", "name", "size"),
    [
        (2, 0, "null", 1),
        (2, 2, "same-node", 1),
        (WALL, 1, "parent-child", 1),
        (1, 5, "parent-child", 2),
        (3, 2, "child-parent", 1),
        (2, 5, "siblings", 1),
        (1, 6, "grandparent", 2),
        (WALL, 5, "grandparent", 2),
        (2, 6, "c-command", 1),
        (4, 5, "c-command", 3),
        (3, 6, "other", 1),
        (0, 3, "other", 6),
    ],
)
def test_configurations_in_a_tree_with_two_branches(a, b, name, size):
    heads = np.array([0, 1, 2, 3, 1, 5])  # 1 → 2 → 3 → 4, and 1 → 5 → 6
    found = relations(heads, np.array([0, 6]), np.array([0]), np.array([a]), np.array([b]))
    assert CONFIGURATIONS[found.kinds[0]] == name
    assert found.sizes[0] == size
