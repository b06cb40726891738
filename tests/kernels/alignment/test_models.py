import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from nltk.translate import AlignedSent, Alignment, IBMModel1, alignment_error_rate
from numpy.testing import assert_allclose, assert_array_equal

from lateen.data.alignment import CONFIGURATIONS, SYNCHRONOUS, Bitext, Links
from lateen.data.alignment.projection import Guide
from lateen.data.alignment.questions import ParsedSentences, Questions
from lateen.data.arrays import owners, positions
from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.formats.text import read_tokenized
from lateen.data.grammar import DBM3, View
from lateen.data.grammar.prior import UNIVERSAL, read_prior
from lateen.data.heads import NO_HEAD, heads_among_words
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.kernels import alignment, grammar
from lateen.kernels.alignment import answers, cells, projection
from lateen.kernels.alignment.word_table import likeness
from lateen.kernels.monitor import Monitor


def lines(texts):
    return Treebank.of(read_tokenized(Path(), enumerate(texts)))


def links_of(*rows, sure=None):
    return Links.of(1, np.zeros(len(rows), int), *np.array(rows, int).reshape(-1, 2).T, sure)


@pytest.fixture(scope="module")
def sample():
    return read_treebank(SAMPLE).take(range(60))


@pytest.fixture(scope="module")
def bitext(sample):
    """The sample beside itself, so that the right links are known."""
    return Bitext.of(sample, sample)


@pytest.fixture(scope="module")
def senses(bitext):
    return alignment.align_words(bitext, [alignment.model_1(bitext)] * 2)


def test_model_1_agrees_with_nltk():
    rng = np.random.default_rng(0)
    source, target = (
        [list(rng.choice(list("abcdefgh"), rng.integers(1, 6), replace=False)) for _ in range(20)] for _ in "st"
    )
    table = IBMModel1(list(map(AlignedSent, target, source)), 4).translation_table
    found = alignment.model_1(Bitext.of(*(lines(map(" ".join, side)) for side in (source, target))), 4)
    tokens = [(word, [None, *given]) for words, given in zip(target, source, strict=True) for word in words]
    for (word, given), places, posteriors in zip(tokens, found.positions, found.posteriors, strict=True):
        expected = np.array([table[word][sense] for sense in given])
        assert sorted(places[places >= 0]) == list(range(len(given)))
        assert_allclose(posteriors[places >= 0], expected[places[places >= 0]] / expected.sum(), atol=1e-5)


def test_error_rates_agree_with_nltk():
    found, sure, possible = [(0, 0), (1, 1), (2, 3), (3, 3)], [(0, 0), (2, 2), (3, 3)], [(1, 1), (4, 4)]
    scores = alignment.link_scores(links_of(*found), links_of(*sure, *possible, sure=np.arange(5) < 3))
    expected = alignment_error_rate(Alignment(sure), Alignment(found), Alignment(sure + possible))
    assert scores == pytest.approx(
        {"error_rate": 100 * expected, "precision": 75, "recall": 200 / 3, "sure_precision": 50, "possible_recall": 60}
    )
    assert alignment.link_scores(links_of(), links_of())["error_rate"] is None


def test_spelling_likeness_ignores_accents():
    assert likeness(["revision", "xyz"], ["revisión"], np.array([0, 1]), np.array([0, 0])).tolist() == [10, 0]


def test_threads_do_not_change_the_senses(bitext, senses, monkeypatch):
    for threads in "1", "3":
        monkeypatch.setenv("LATEEN_THREADS", threads)
        assert_array_equal(
            alignment.align_words(bitext, [alignment.model_1(bitext)] * 2)[0].posteriors, senses[0].posteriors
        )


def test_blocks_do_not_change_the_senses(bitext, senses, monkeypatch):
    monkeypatch.setattr(cells, "_CELLS_AT_ONCE", 500)
    found = alignment.align_words(bitext, [alignment.model_1(bitext)] * 2)
    assert_allclose(found[0].posteriors, senses[0].posteriors, atol=1e-4)


def test_a_lower_jump_power_trusts_word_order_less(bitext, senses):
    loose = alignment.align_words(bitext, [alignment.model_1(bitext)] * 2, jump_power=0.2)
    doubts = [1 - found[0].posteriors[:, 1].mean() for found in (loose, senses)]
    assert doubts[0] > 3 * doubts[1]


def test_a_text_is_linked_to_itself_word_for_word(sample, bitext, senses):
    found = alignment.align_trees(bitext, sample.heads, sample.heads, *senses)
    links = alignment.symmetrised(bitext, found.beliefs, found.beliefs)
    assert links.source.tolist() == links.target.tolist() == positions(sample.offsets).tolist()
    assert found.uses[CONFIGURATIONS.index("parent-child")] > 0.99 * len(sample.heads)


@pytest.fixture(scope="module")
def chain(sample):
    """Trees that have little to do with the sample's."""
    return positions(sample.offsets).astype(np.int32)


@pytest.mark.parametrize("name", CONFIGURATIONS)
def test_each_configuration_can_be_switched_off(sample, bitext, senses, chain, name):
    vague = alignment.model_1(bitext, 1)
    for allowed in CONFIGURATIONS, [other for other in CONFIGURATIONS if other != name]:
        uses = alignment.align_trees(bitext, sample.heads, chain, vague, senses[1], allowed, steps=1).uses
        assert (uses[CONFIGURATIONS.index(name)] > 0) == (name in allowed)


def test_divergent_trees_cost_the_synchronous_model_more(sample, bitext, senses, chain):
    free, tied = (
        alignment.align_trees(bitext, sample.heads, chain, *senses, allowed)
        for allowed in (CONFIGURATIONS, SYNCHRONOUS)
    )
    assert free.cross_entropy + 1 < tied.cross_entropy
    strict = alignment.align_trees(bitext, sample.heads, chain, *senses, ["parent-child"])
    assert strict.impossible > 50
    assert np.isfinite(strict.beliefs.posteriors).all()


def test_a_pair_without_a_tree_keeps_the_word_aligners_senses(sample, bitext, senses, chain):
    bare = owners(sample.offsets) == 3
    found = alignment.align_trees(bitext, np.where(bare, NO_HEAD, sample.heads), chain, *senses, SYNCHRONOUS)
    ours, theirs = found.beliefs, senses[0].beliefs
    assert_array_equal(ours.posteriors[bare[ours.tokens]], theirs.posteriors[bare[theirs.tokens]])
    assert ours.posteriors.sum() < 0.95 * theirs.posteriors.sum()


@pytest.mark.parametrize("prior", [None, read_prior(UNIVERSAL)], ids=["no prior", "prior"])
def test_with_only_null_senses_the_joint_chart_is_the_main_one(sample, prior, monkeypatch):
    monkeypatch.setattr(projection, "_PAIRS_AT_ONCE", 2000)
    corpus = Reading().corpus(sample)
    view, words = View(corpus, prior and prior.suited_to(corpus), "none"), len(corpus.words)
    guide = Guide(sample.heads, sample.offsets, np.zeros(words, int), np.arange(words + 1), np.ones(words))
    start = replace(alignment.synchronous_start(corpus), grammar=grammar.harmonic(view))
    ours = alignment.project(start, view, guide, DBM3, steps=1).grammar
    theirs = grammar.CategoryChart(view).soft_step(start.grammar).counts
    for name in "root", "child", "stop":
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-8)


def test_projecting_a_text_on_itself_counts_its_trees(sample, bitext, senses, monkeypatch):
    monkeypatch.setattr(projection, "_PAIRS_AT_ONCE", 2000)
    reading = Reading()
    corpus, is_mark = reading.corpus(sample), reading.punctuation(sample)
    heads, monitor = heads_among_words(sample.heads, sample.offsets, is_mark), Monitor()
    guide = alignment.guide_of(bitext, sample.heads, senses[0], ~is_mark)
    counts = alignment.project(alignment.synchronous_start(corpus), View(corpus), guide, DBM3, monitor=monitor).grammar
    expected = grammar.CategoryChart(View(corpus)).count(heads)
    assert abs(counts.child - expected.child).sum() < 0.05 * expected.child.sum()
    assert monitor.trace[-1]["cross_entropy"] < monitor.trace[0]["cross_entropy"]
    links = alignment.symmetrised(bitext, senses[0].beliefs, senses[1].beliefs)
    assert_array_equal(alignment.projected_heads(bitext, sample.heads, links, ~is_mark), heads)


def test_only_one_to_one_links_carry_arcs_over():
    bitext = Bitext.of(lines(["a b c d"]), lines(["v , w x y z"]))
    links, words = links_of((0, 2), (1, 0), (2, 3), (2, 4), (3, 5)), np.arange(6) != 1
    heads = alignment.projected_heads(bitext, np.array([2, 0, 2, 3]), links, words)
    assert heads.tolist() == [0, 1, NO_HEAD, NO_HEAD, NO_HEAD]


def questions_of(asked, offered):
    """A question and its candidates, of these lengths. Each word is headed by the one before."""

    def sentences(lengths):
        return ParsedSentences.of([{"words": list(map(str, range(n))), "heads": list(range(n))} for n in lengths])

    return Questions(["1"], sentences([asked]), sentences(offered), np.array([0, len(offered)]))


def test_batches_do_not_change_the_scores_of_answers(monkeypatch):
    text, correct = questions_of(4, [1, 7, 3, 5]), np.arange(4) > 0
    together = alignment.answer_scores(alignment.train_ranker(text, correct), text)
    monkeypatch.setattr(answers, "_PAIRS_AT_ONCE", 1)
    assert_allclose(alignment.answer_scores(alignment.train_ranker(text, correct), text), together)


def test_the_longest_question_and_answer_take_little_memory():
    ranker = alignment.train_ranker(questions_of(3, [3]), np.ones(1, bool))
    tracemalloc.start()
    scores = alignment.answer_scores(ranker, questions_of(400, [400]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.isfinite(scores).all()
    assert peak < 100e6


def test_ranking_scores_cover_questions_with_both_kinds_of_candidate():
    offsets, judgements = np.array([0, 4, 6, 8, 8]), np.array([1, 0, 1, -1, 1, 1, 0, 0])
    ranks = alignment.ranks_of(np.array([1.0, 3, 2, 9, 0, 1, 1, 0]), offsets)
    assert ranks.tolist() == [4, 2, 3, 1, 2, 1, 1, 2]
    assert alignment.ranking_scores(ranks, judgements, offsets) == pytest.approx(
        {"map": 7 / 12, "mrr": 0.5, "questions": 1}
    )


def test_ties_do_not_follow_the_order_of_the_file():
    first_places = alignment.ranks_of(np.zeros(400), np.arange(0, 401, 2))[::2] == 1
    assert 0.35 < first_places.mean() < 0.65
