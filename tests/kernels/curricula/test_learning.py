from dataclasses import replace

import numpy as np
import pytest

from lateen.data.curricula import Guard
from lateen.data.errors import InputError
from lateen.data.grammar import DBM3, DMV, MODELS, View
from lateen.kernels.curricula import Lesson, held_out_cross_entropy, learn_everything, learn_lesson
from lateen.kernels.curricula.held_out import on_the_terms_of, tenth_apart
from lateen.kernels.curricula.learning import TOLERANCE, learn_weighted
from lateen.kernels.curricula.weightings import WEIGHTINGS, length_binary, length_continuous, likelihood_binary
from lateen.kernels.grammar import CategoryChart, fit_model, harmonic
from lateen.kernels.monitor import Monitor
from support import corpus_of


@pytest.fixture(scope="module")
def view():
    return View(corpus_of().raw(10))


@pytest.fixture(scope="module")
def start(view):
    return harmonic(view)


@pytest.mark.parametrize("weighting", WEIGHTINGS.values())
def test_weights_grow_from_the_easy_sentences_to_all(weighting, view, start):
    weights = np.array([weighting(Lesson(view.corpus, length, 0.5, start)) for length in range(11)])
    assert (np.diff(weights, axis=0) >= 0).all()
    assert (weights[-1] == 1).all()
    assert weights[0].max() < 1
    assert (weights[5] == 1).sum() == pytest.approx((view.corpus.lengths <= 5).sum(), abs=5)


@pytest.mark.parametrize("hardness", ["length", "likelihood"])
def test_decay_leads_from_plain_em_to_weights_of_0_and_1(hardness, view, start):
    binary, continuous = WEIGHTINGS[f"{hardness}, 0/1"], WEIGHTINGS[f"{hardness}, continuous"]
    assert (continuous(Lesson(view.corpus, 5, 0.0, start)) == 1).all()
    assert continuous(Lesson(view.corpus, 5, 1e9, start)) == pytest.approx(binary(Lesson(view.corpus, 5, 0, start)))


def test_likelihood_lets_in_the_likeliest_sentences_and_not_the_shortest(view, start):
    lesson = Lesson(view.corpus, 5, 0.0, start)
    admitted, logs = likelihood_binary(lesson) > 0, CategoryChart(view).log_likelihoods(start)
    assert logs[admitted].min() > logs[~admitted].max()
    assert (admitted != length_binary(lesson)).any()


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_stage_by_length_is_em_on_the_short_sentences_with_faded_smoothing(model, view, start):
    short = View(view.corpus.raw(5))
    smoothing = 2 - 1.5 * len(short.corpus.words) / len(view.corpus.words)
    learned = learn_lesson(start, view, None, model, Guard(2, 0.5, 3), length_binary, 5, 0.0)
    expected = fit_model(start, short, replace(model, smoothing=smoothing), max_steps=3, tolerance=TOLERANCE)
    assert learned.model.smoothing == pytest.approx(smoothing)
    assert np.allclose(learned.child, expected.child)
    assert not np.allclose(learned.child, start.child)


def test_half_a_weight_is_half_the_counts_and_multiplies_a_views_own(view, start):
    size, guard = len(view.corpus), Guard(1, 1, 1)
    whole = learn_weighted(start, view, np.ones(size), None, DBM3, guard)
    part = learn_weighted(start, replace(view, weights=np.full(size, 0.8)), np.full(size, 0.5), None, DBM3, guard)
    assert np.allclose(part.child, 0.4 * whole.child)


def test_held_out_text_stops_em_before_it_gets_worse(view, start):
    dev, training = tenth_apart(view, 0)
    stopped = learn_everything(start, training, dev, DMV, 0.01, monitor := Monitor())
    further = CategoryChart(training).soft_step(stopped).counts
    assert held_out_cross_entropy(stopped, dev) == pytest.approx(monitor.trace[-1]["cross_entropy"])
    assert held_out_cross_entropy(further, dev) > held_out_cross_entropy(stopped, dev) - TOLERANCE
    learn_everything(start, training, None, DMV, 0.01, unstopped := Monitor())
    assert len(monitor.trace) < len(unstopped.trace)


def test_a_stage_with_no_sentences_keeps_the_counts(view, start):
    assert np.array_equal(learn_lesson(start, view, view, DMV, Guard(), length_continuous, 0, 99).child, start.child)


@pytest.mark.parametrize("weights", [lambda n: [1.0], lambda n: np.full(n, np.nan), lambda n: np.full(n, -1)])
def test_bad_weights_are_refused(weights, view, start):
    with pytest.raises(InputError, match="one weight from 0 to 1"):
        learn_lesson(start, view, None, DMV, Guard(), lambda lesson: weights(len(lesson.corpus)), 5, 0.0)


def test_held_out_sentences_with_an_unknown_tag_are_left_out(view):
    names = view.corpus.categories.names
    renamed = view.corpus.categories.of_tags([name.replace("ADV", "NEW") for name in names])
    dev = on_the_terms_of(view, replace(view.corpus, categories=renamed)).corpus
    assert 0 < len(dev) < len(view.corpus)
    assert set(dev.tags) <= set(range(len(names))) - {names.index("ADV")}
