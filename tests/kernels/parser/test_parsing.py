"""Tagging, labelling, drafts and the bridge, and parsing with all of them."""

from dataclasses import replace

import numpy as np
import pytest

from lateen.data.arrays import offsets_of
from lateen.data.grammar import DBM3, Counts, Grammar, View
from lateen.data.heads import head_indices, rootless
from lateen.data.parser import Column, Knowledge, LabelledTrees, Parser, Scorer, Settings
from lateen.data.reading import Reading
from lateen.kernels import grammar as induction
from lateen.kernels import parser as kernels
from lateen.kernels.features.hashing import new_weights
from lateen.kernels.parser import bridge, parsing, second_pass
from lateen.kernels.parser.features import Arcs
from lateen.kernels.parser.labelling import label
from lateen.kernels.scoring import Gold, accuracies
from lateen.kernels.scoring.significance import paired_bootstrap

NOTHING = Knowledge()


@pytest.fixture(scope="module")
def parser(training):
    first = kernels.learn_arcs(training, None, NOTHING, Settings(epochs=2))
    one_pass = Parser(NOTHING, [first], kernels.learn_labeller(training, NOTHING))
    second = kernels.learn_arcs(kernels.parse(one_pass, training), None, NOTHING, Settings(epochs=2))
    return replace(one_pass, scorers=[first, second])


def test_the_tagger_generalises_and_keeps_the_parts_that_are_given(training, held_out):
    tagger = kernels.learn_tagger(training, NOTHING)
    assert 75 < kernels.tagging_accuracy(held_out, kernels.tag(tagger, held_out.untagged(), NOTHING))["coarse"] < 100
    nouns = replace(held_out, tags=held_out.tags.map(lambda _: "NOUN\t_\t_"))
    assert set(kernels.tag(tagger, nouns, NOTHING).tag_part(0).strings()) == {"NOUN"}


def test_the_tagger_learns_no_tag_without_its_coarse_part(held_out):
    partly = replace(held_out, tags=held_out.tags.map(lambda tag: tag.replace("NOUN\t_", "_\tNN")))
    assert "_\tNN\t_" in partly.tags.names
    assert not any(name.startswith("_") for name in kernels.learn_tagger(partly, NOTHING).names)


def test_labels_of_gold_trees(parser, held_out):
    labels = np.array(label(parser.labeller, held_out, held_out.gold.heads, NOTHING).strings())
    assert (labels == held_out.gold.labels.strings()).mean() > 0.85
    assert np.array_equal(labels == "root", held_out.gold.heads == 0)


def test_trees_depend_on_neither_gold_heads_nor_shards(parser, held_out, monkeypatch):
    whole = kernels.parse(parser, held_out).draft
    monkeypatch.setattr(parsing, "_PAIRS_AT_ONCE", 1000)
    monkeypatch.setenv("LATEEN_THREADS", "2")
    parts = kernels.parse(parser, held_out.blind()).draft
    assert np.array_equal(whole.heads, parts.heads) and whole.labels.strings() == parts.labels.strings()


def test_a_very_long_sentence_gets_one_tree_with_punctuation_on_words(parser, held_out):
    text = replace(held_out, offsets=held_out.offsets[[0, -1]])
    assert text.lengths[0] > 400
    trees = kernels.parse(parser, text).draft
    assert (trees.heads == 0).sum() == trees.labels.strings().count("root") == 1
    assert not rootless(trees.heads, text.offsets).any()
    above = head_indices(trees.heads, text.offsets)
    assert "PUNCT" not in np.array(text.tag_part(0).strings())[above[above >= 0]]


def test_what_a_draft_says_of_words_and_pairs():
    # 0 <- 1 <- 2 -> 4 -> 3, and 2 -> 5
    heads, offsets, numbers = np.array([2, 3, 0, 5, 3, 3]), np.array([0, 6]), np.arange(10, 16, dtype=np.uint32)
    family = second_pass.family(heads, offsets, {"word": numbers, "tag": numbers})
    assert [family[f"{kin}_word"][2] for kin in ("first", "second", "last")] == [11, 14, 15]
    assert family["previous_word"].tolist() == [0, 0, 0, 0, 11, 14]
    hints = second_pass.hints(LabelledTrees(heads, Column.of("aaaaaa")), offsets, {"label": numbers})
    kinship, sibling, outer = (hints[name].reshape(6, 6) for name in ("kinship", "sibling", "outer"))
    assert kinship[4].tolist() == [
        second_pass.COUSIN,
        second_pass.SIBLING,
        second_pass.PARENT,
        second_pass.CHILD,
        second_pass.GRANDPARENT,
        second_pass.SIBLING,
    ]
    assert kinship[3, 2] == second_pass.GRANDPARENT
    assert (sibling[5, 2], sibling[4, 2], outer[4, 2], outer[3, 2], outer[0, 2]) == (15, 0, 16, 15, 0)


def test_with_no_trees_the_bridge_follows_the_grammar(treebank, sample):
    part, text = treebank.take(range(40)), sample.take(np.arange(40))
    corpus = (reading := Reading.suited_to(part)).corpus(part)
    counts = induction.fit_model(Counts.empty(corpus.categories), View(corpus), DBM3, max_steps=3)
    grammar, words = Grammar([counts], reading), ~reading.punctuation(part)
    posteriors, pairs = bridge.token_posteriors(grammar, text), offsets_of(text.lengths**2)
    among_words = []
    for number, n in enumerate(text.lengths):
        kept = words[text.offsets[number] :][:n]
        among_words.append(posteriors[pairs[number] : pairs[number + 1]].reshape(n, n)[kept][:, kept].ravel())
    assert np.allclose(np.concatenate(among_words), induction.arc_posteriors(grammar, corpus), atol=1e-6)
    assert posteriors.sum() == pytest.approx(words.sum(), rel=1e-4)
    scores = Arcs(text, Knowledge(grammar=grammar)).scores(Scorer(new_weights(10), "projective"))
    assert np.allclose(scores, bridge.TRUST * posteriors)


def test_labelled_accuracy_needs_the_head_and_the_label_but_not_its_subtype(treebank):
    gold = Gold(treebank)
    labels, heads = [f"{label.partition(':')[0]}:x" for label in treebank.labels], gold.heads.copy()
    first, second = np.flatnonzero(gold.scored)[:2]
    labels[first], heads[second] = "wrong", second + 1
    assert accuracies(gold, heads, Column.of(labels))["labelled"] == pytest.approx(100 - 200 / gold.scored.sum())
    assert "labelled" not in accuracies(gold, heads, Column.filled("dep", len(labels)))


def test_the_bootstrap_interval_is_near_the_normal_one():
    gains = np.random.default_rng(0).choice([-1, 0, 1], 2000, p=[0.2, 0.5, 0.3])
    half = 1.96 * gains.std() / 2000**0.5
    expected = 10 * (gains.mean() - half), 10 * (gains.mean() + half)
    assert paired_bootstrap(gains, np.full(2000, 10))[1:3] == pytest.approx(expected, abs=0.05)
