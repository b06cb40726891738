"""The learners of pair costs, and the scores of reordering."""

from itertools import islice

import numpy as np
import pytest
import sacrebleu
from scipy.stats import kendalltau

from lateen.data.alignment import Side
from lateen.data.arrays import numbered, offsets_of
from lateen.data.permutation import Costs
from lateen.data.permutation.reorderer import LEARNERS, Examples, Tagging, reordered_lines
from lateen.kernels.features.hashing import new_weights
from lateen.kernels.features.pairs import add_pairs
from lateen.kernels.permutation import Chart, OrderScorer, descend, learn_reorderer, reorder, updates
from lateen.kernels.permutation.learning import naive_bayes
from lateen.kernels.permutation.reordering import TEMPLATES, descend_by_trees, features_of, pair_costs


def examples_of(sentences, orders):
    """A word's tag is its first letter."""
    words = [word for sentence in sentences for word in sentence]
    text = Side(*numbered(words), *numbered([word[0] for word in words]), offsets_of(list(map(len, sentences))))
    return Examples(text, np.concatenate(orders))


def verb_final(count, seed):
    """Subject, object and verb, whose translation has the verb second. The verb v0 alone stays last."""
    random, sentences, orders = np.random.default_rng(seed), [], []
    for _ in range(count):
        subject, thing = ("d" + "a" * random.integers(3) + "n" for _ in range(2))
        sentences.append([f"{tag}{random.integers(4)}" for tag in f"{subject}{thing}v."])
        order = list(range(len(sentences[-1])))
        if sentences[-1][-2] != "v0":
            order.insert(len(subject), order.pop(-2))
        orders.append(order)
    return examples_of(sentences, orders)


@pytest.mark.parametrize("learner", LEARNERS[1:])
def test_each_online_learner_learns_to_move_the_verb(learner):
    training, dev, test = verb_final(250, 0), verb_final(30, 1), verb_final(60, 2)
    scorer, bleu = OrderScorer(test), {}
    for features in TEMPLATES:
        model = learn_reorderer(training, dev, Tagging("auto", []), learner, features, epochs=2)
        bleu[features] = scorer.bleu(reorder(model, test.text))
    assert scorer.bleu(test.unchanged) + 10 < bleu["tags"] < 95
    assert bleu["words"] > 95


def test_naive_bayes_weighs_each_feature_by_its_log_odds():
    examples = examples_of([["a", "n"]] * 4, [[1, 0]] * 3 + [[0, 1]])
    features = features_of(examples.text, ["h.tag m.tag"])
    weights = naive_bayes(features, examples, np.arange(4), 16)
    assert pair_costs(features, weights, 0)[1, 0] == pytest.approx(2 * np.log(1.5 / 3.5))  # Alone, and with distance.


def test_the_quick_climb_is_descent():
    for seed in range(20):
        pairs = np.random.default_rng(seed).normal(size=(9, 9))
        assert np.array_equal(descend_by_trees(pairs, np.arange(9), 99), descend(Costs.of_pairs(pairs), np.arange(9)))


def test_the_contrastive_step_is_the_gradient():
    random = np.random.default_rng(0)
    pairs, gold = np.tril(random.normal(size=(5, 5)), -1), random.permutation(5)

    def log_chance(pairs):
        return Chart(Costs.of_pairs(pairs), gold).log_chance(gold)

    nudges = 1e-6 * np.eye(25).reshape(25, 5, 5)
    gradient = np.array([log_chance(pairs + nudge) - log_chance(pairs) for nudge in nudges]).reshape(5, 5) / 1e-6
    step = updates.contrastive(pairs, gold) / updates.RATE
    assert step == pytest.approx(np.tril(gradient), abs=2 * updates.NEGLIGIBLE)


def test_mira_just_meets_the_margins_of_the_k_best():
    examples = verb_final(1, 3)
    features, gold, scratch = features_of(examples.text, TEMPLATES["words"]), examples.order(0), new_weights(16)
    weights = np.random.default_rng(0).normal(0, 0.1, len(scratch)).astype(np.float32)
    pairs = pair_costs(features, weights, 0)
    ranked = islice(Chart(Costs.of_pairs(pairs), gold).ranked(), updates.K_BEST)
    rivals = [order for _, order in ranked if not np.array_equal(order, gold)]
    add_pairs(features, weights, 0, updates.mira(pairs, gold, features, scratch, 0))
    costs = Costs.of_pairs(pair_costs(features, weights, 0))
    slack = [costs(rival) - costs(gold) - np.abs(updates.difference(rival, gold)).sum() for rival in rivals]
    assert min(slack) == pytest.approx(0, abs=0.02)
    assert not scratch.any()


def test_per_iterate_asks_only_for_what_one_step_can_reach():
    gold, keep_all = np.array([2, 0, 3, 1]), np.tri(4, k=-1) * 100
    assert np.count_nonzero(updates.perceptron(keep_all, gold)) == 3
    assert np.count_nonzero(updates.per_iterate(keep_all, gold)) == 2


def test_scores_are_those_of_sacrebleu_and_scipy():
    examples, random = verb_final(20, 0), np.random.default_rng(0)
    guesses = [np.argsort(np.arange(n) + random.normal(size=n) * 0.6) for n in examples.text.lengths]
    tokens = [examples.text.vocabulary[word] for word in examples.text.words]
    guessed, true = (reordered_lines(tokens, examples.text.offsets, o) for o in (np.hstack(guesses), examples.orders))
    taus = [kendalltau(np.argsort(guess), np.argsort(examples.order(k))).statistic for k, guess in enumerate(guesses)]
    bleu = sacrebleu.corpus_bleu(guessed, [true], tokenize="none").score
    assert OrderScorer(examples).scores(np.hstack(guesses)) == pytest.approx({"bleu": bleu, "tau": np.mean(taus)})
