"""Spanning trees against enumeration, and against ufal.chu_liu_edmonds."""

from itertools import product

import numpy as np
import pytest

from lateen.data.arrays import offsets_of
from lateen.data.heads import rootless
from lateen.kernels.chart import arc_cells
from lateen.kernels.parser import spanning_trees
from lateen.kernels.parser.decoding import reachable, suited_decoder


def is_tree(heads):
    return (heads == 0).sum() == 1 and not rootless(heads, np.array([0, len(heads)])).any()


def total(scores, heads):
    return scores.ravel()[arc_cells(heads, np.array([0, len(heads)]))].sum()


def best(scores):
    heads = spanning_trees(scores.ravel(), np.array([0, len(scores)]))
    assert is_tree(heads)
    return heads


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_the_best_of_all_trees_with_one_root(n):
    trees = list(filter(is_tree, map(np.array, product(range(n + 1), repeat=n))))
    assert len(trees) == n ** (n - 1)
    arcs, random = np.array([arc_cells(tree, np.array([0, n])) for tree in trees]), np.random.default_rng(n)
    for case in range(60):
        scores = random.normal(size=(n, n)) + case % 3 * np.eye(n)
        scores = scores.round() if case % 2 else scores  # Half of the cases are full of ties.
        assert total(scores, best(scores)) == pytest.approx(scores.ravel()[arcs].sum(axis=1).max())


@pytest.mark.parametrize("n", [7, 30, 120])
def test_scores_equal_those_of_ufal(n):
    ufal, random = pytest.importorskip("ufal.chu_liu_edmonds"), np.random.default_rng(n)
    for _ in range(10):
        scores = random.normal(size=(n, n))
        matrix = np.full((n + 1, n + 1), np.nan)
        matrix[1:, 1:], matrix[1:, 0] = scores, scores.diagonal() - 1000  # So that it takes only one root.
        np.fill_diagonal(matrix, np.nan)
        theirs = np.array(ufal.chu_liu_edmonds(matrix)[0][1:])
        assert total(scores, best(scores)) == pytest.approx(total(scores, theirs))


def test_a_batch_gives_each_sentence_its_own_tree():
    matrices = [np.random.default_rng(n).normal(size=(n, n)) for n in (9, 1, 0, 4, 20)]
    heads = spanning_trees(np.concatenate([m.ravel() for m in matrices]), offsets_of([len(m) for m in matrices]))
    assert heads.tolist() == [head for matrix in matrices if len(matrix) for head in best(matrix)]


def test_crossing_arcs_are_out_of_reach_of_the_chart_alone():
    crossing, offsets = np.array([3, 4, 0, 3], np.int32), np.array([0, 4])
    assert (reachable(crossing, offsets, "spanning") == crossing).all()
    assert (reachable(crossing, offsets, "projective") == crossing).sum() == 3
    assert suited_decoder(crossing, offsets) == "spanning"
    assert suited_decoder(np.array([2, -1, 0, 3], np.int32), offsets) == "projective"
