"""The updates against their definitions, and whole learners on the bundled sample."""

from dataclasses import replace

import numpy as np
import pytest

from lateen.data.parser import Knowledge, LabelledTrees, Settings, Vectors
from lateen.kernels import parser as kernels
from lateen.kernels.chart import arc_cells
from lateen.kernels.features.pairs import add_pairs, pair_scores
from lateen.kernels.monitor import Monitor
from lateen.kernels.parser import products
from lateen.kernels.parser.features import Arcs
from lateen.kernels.parser.learning import PERCEPTRON_STEP, Table, update
from lateen.kernels.parser.stacking import mixture

NOTHING = Knowledge()


def accuracy(scorer, text):
    return (Arcs(text, NOTHING).best_trees(scorer) == text.gold.heads).mean()


def chain(n):
    return np.arange(n, dtype=np.int32)


def difference(gold, found):
    """The matrix with 1 at gold arcs and -1 at found ones."""
    n = len(gold)
    counts = [np.bincount(arc_cells(heads, np.array([0, n])), minlength=n * n) for heads in (gold, found)]
    return (counts[0] - counts[1]).reshape(n, n).astype(float)


@pytest.fixture
def one(sample):
    return sample.take(np.array([np.argmax(sample.lengths)]))


def test_mira_wins_by_exactly_the_number_of_wrong_heads(one):
    features, table, gold = Arcs(one, NOTHING).features, Table.for_tokens(1), one.gold.heads
    found = chain(len(gold))
    assert update(features, table, 0, gold, found, 2.0, 0.0, True, 0) > 0
    lead = pair_scores(features, table.weights, np.array([0]), False) @ difference(gold, found).ravel()
    assert lead + 2 == pytest.approx((gold != found).sum(), rel=1e-4)
    assert update(features, table, 0, gold, found, 3.0, 0.0, True, 1) == 0
    assert not table.scratch.any()


def test_the_perceptron_adds_the_difference_and_averages_over_visits(one):
    features, table, gold = Arcs(one, NOTHING).features, Table.for_tokens(1), one.gold.heads
    expected, history = np.zeros_like(table.weights), []
    for time, found in enumerate([chain(len(gold)), gold, np.minimum(chain(len(gold)), 1)]):
        update(features, table, 0, gold, found, 0.0, 0.0, False, time)
        add_pairs(features, expected, 0, PERCEPTRON_STEP * difference(gold, found))
        history.append(expected.copy())
    assert expected.any() and np.array_equal(table.weights, expected)
    assert np.allclose(table.averaged(3), np.mean(history, axis=0), atol=1e-6)


def test_the_products_gradient_is_that_of_finite_differences(one):
    random, gold = np.random.default_rng(0), one.gold.heads
    words = one.words.names[1:]
    term = products.LearningTerm(Vectors.of(words, random.normal(size=(len(words), 4))), one, tune=True)
    term.matrices[:] = random.normal(size=term.matrices.shape)
    found = chain(len(gold))
    change = term.change(0, gold, found)

    def lead():
        return (term.scores(0) * difference(gold, found)).sum()

    assert change.lead == pytest.approx(lead())
    term.matrices += 1e-6 * products.MATRIX_RATE * change.for_matrices
    term.table[change.rows, :-1] += 1e-6 * products.VECTOR_RATE * change.for_vectors
    assert (lead() - change.lead) / 1e-6 == pytest.approx(change.norm, rel=1e-3)


@pytest.mark.parametrize("learner", ["mira", "perceptron"])
@pytest.mark.parametrize("decoder", ["projective", "spanning"])
def test_each_learner_fits_its_trees_and_generalises(training, held_out, learner, decoder):
    scorer = kernels.learn_arcs(training, None, NOTHING, Settings(learner, decoder, 4))
    assert accuracy(scorer, training) > 0.93 and accuracy(scorer, held_out) > 0.72


def test_held_out_trees_choose_the_epoch(training, held_out):
    scorer = kernels.learn_arcs(training, held_out, NOTHING, Settings(epochs=3), monitor=(monitor := Monitor()))
    assert 100 * accuracy(scorer, held_out) == pytest.approx(max(step["dev_accuracy"] for step in monitor.trace))


def test_partial_trees_teach_what_they_have(training, held_out):
    def learned(share):
        known = np.random.default_rng(0).random(training.offsets[-1]) < share
        text = replace(training, gold=LabelledTrees(np.where(known, training.gold.heads, -1), training.gold.labels))
        return kernels.learn_arcs(text, None, NOTHING, Settings(epochs=3))

    assert not learned(0).weights.any()
    assert accuracy(learned(0.5), held_out) > 0.65


def test_only_joint_training_moves_the_embeddings(training, running_text):
    vectors = kernels.embed(running_text)
    unseen = np.setdiff1d(np.arange(len(vectors.words)), vectors.rows(training.words.names))
    for tune in False, True:
        (product,) = kernels.learn_arcs(
            training, None, NOTHING, Settings(epochs=1, tune_vectors=tune), vectors
        ).products
        assert product.matrices.any()
        assert np.array_equal(product.vectors.values, vectors.values) != tune
        assert np.array_equal(product.vectors.values[unseen], vectors.values[unseen])


def test_a_mixture_scores_as_its_members_do(training, held_out, running_text):
    vectors, arcs = kernels.embed(running_text), Arcs(held_out, NOTHING)
    members = [kernels.learn_arcs(training, None, NOTHING, Settings(epochs=1), vectors, seed) for seed in (0, 1)]
    expected = 0.3 * arcs.scores(members[0]) + 0.7 * arcs.scores(members[1])
    assert np.allclose(arcs.scores(mixture(members, np.array([0.3, 0.7]))), expected, atol=1e-4)


def test_the_second_layer_learns_which_member_to_trust(training, held_out):
    good = kernels.learn_arcs(training, None, NOTHING, Settings(epochs=2))
    noise = replace(good, weights=np.random.default_rng(0).normal(size=len(good.weights)).astype(np.float32))
    even = np.array([1 / Arcs(held_out, NOTHING).scores(member).std() for member in (good, noise)])
    stacked = kernels.stack([good, noise], held_out, NOTHING)
    assert accuracy(stacked, held_out) > accuracy(mixture([good, noise], even / even.sum()), held_out) + 0.02
