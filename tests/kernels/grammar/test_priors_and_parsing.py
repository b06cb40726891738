from dataclasses import replace
from math import log, log2, prod
from pathlib import Path

import numpy as np
import pytest

import enumeration as brute
from lateen.data.grammar import DBM3, Grammar, Prior, View
from lateen.data.grammar.prior import parse_rules
from lateen.data.heads import NO_HEAD, rootless
from lateen.data.reading import Reading
from lateen.kernels import grammar

RULES = """
group AB A B
root * = 0.5
root AB complete after=C x 3
arc * * = 0.4
arc A * = 2
arc AB C left later x 0.1
arc * B across before=<none> x 7
arc C A head-before=B head-after=<none> x 5
length A * right = 0.3
go B left edge=<none> next=A x 4
go * edge=C x 0.2
stop A right next=<none> x 6
when A final 0.99
arc * * = 1000
"""


def prior_weight(heads, sentence):
    """RULES, spelled out."""
    tags, fragments = ["ABC"[tag] for tag in sentence.tags], sentence.fragments

    def beside(word, step):
        return tags[word + step] if 0 <= word + step < len(tags) and fragments[word + step] == fragments[word] else None

    for kind, h, *rest in brute.story(heads):
        if kind == "root":
            yield 0.5 * (3 if tags[h] in "AB" and sentence.complete[0] and beside(h, 1) == "C" else 1)
        elif kind == "child":
            right, d, later = rest
            yield 2 if tags[h] == "A" else 0.4
            yield 0.1 if tags[h] in "AB" and tags[d] == "C" and not right and later else 1
            yield 7 if tags[d] == "B" and fragments[h] != fragments[d] and not beside(d, -1) else 1
            yield 5 if (tags[h], tags[d], beside(h, -1), beside(h, 1)) == ("C", "A", "B", None) else 1
            yield 0.3 ** (round(2 * log2(abs(h - d))) / 2) if tags[h] == "A" and right else 1
        else:
            right, edge, goes = rest
            following = beside(h if edge is None else edge, 1 if right else -1)
            yield 4 if goes and tags[h] == "B" and not right and edge is None and following == "A" else 1
            yield 0.2 if goes and edge is not None and tags[edge] == "C" else 1
            yield 6 if not goes and tags[h] == "A" and right and not following else 1


def test_a_prior_multiplies_each_tree_by_the_rules_that_it_meets():
    rng = np.random.default_rng(0)
    corpus = brute.random_corpus(rng, rng.integers(1, 6, 60))
    prior = Prior("test", list(parse_rules(Path(), enumerate(RULES.split("\n"))))).suited_to(corpus)
    counts = brute.random_counts(rng, corpus.categories, DBM3)
    probability = brute.smoothed_model(counts, DBM3)
    forests = [
        {
            tree: prod(probability(*cell) for cell in brute.cells(tree, sentence)) * prod(prior_weight(tree, sentence))
            for tree in brute.projective_trees(len(sentence.tags))
        }
        for sentence in brute.each_sentence(corpus)
    ]
    chart = grammar.CategoryChart(View(corpus, prior, "none"))
    assert chart.log_likelihoods(counts) == pytest.approx([log(sum(forest.values())) for forest in forests])
    trees = brute.each_tree(chart.best_trees(counts, 0)[1], corpus)
    best = [max(forest.values()) for forest in forests]
    assert [forest[tree] for forest, tree in zip(forests, trees, strict=True)] == pytest.approx(best)


def test_consensus_trees_have_the_most_expected_correct_arcs():
    rng = np.random.default_rng(1)
    corpus = brute.random_corpus(rng, [5, 0, 4, 1, 5, 3])
    members = [brute.random_counts(rng, corpus.categories, DBM3) for _ in range(3)]
    heads, confidence = grammar.parse(Grammar(members, Reading()), corpus)
    expected = []
    for sentence, found in zip(brute.each_sentence(corpus), brute.each_tree(heads, corpus), strict=True):
        if n := len(found):
            mean = np.mean([grammar.arc_posteriors(Grammar([one], Reading()), sentence) for one in members], axis=0)
            trees = [tree for tree in brute.projective_trees(n) if brute.obeys(tree, sentence.fragments, "loose")]
            arcs = {tree: [mean[d * n + (h - 1 if h else d)] for d, h in enumerate(tree)] for tree in trees}
            assert sum(arcs[found]) == pytest.approx(max(map(sum, arcs.values())))
            expected += arcs[found]
    assert confidence == pytest.approx(expected)


@pytest.mark.parametrize("viterbi", [False, True])
def test_known_heads_are_kept_even_where_arcs_cross(viterbi):
    rng = np.random.default_rng(2)
    corpus = brute.random_corpus(rng, rng.integers(1, 9, 300))
    known = []
    for n in corpus.lengths:
        order, tree = rng.permutation(n), np.zeros(n, np.int32)
        for place in range(1, n):
            tree[order[place]] = order[rng.integers(place)] + 1
        known += np.where(rng.random(n) < 0.6, tree, NO_HEAD).tolist()
    corpus = replace(corpus, known_heads=np.array(known, np.int32))
    learned = Grammar([brute.random_counts(rng, corpus.categories, DBM3)], Reading())
    heads, fixed = grammar.parse(learned, corpus, viterbi).heads, corpus.known_heads != NO_HEAD
    assert (heads[fixed] == corpus.known_heads[fixed]).all()
    assert all(tree.count(0) == 1 for tree in brute.each_tree(heads, corpus))
    assert heads.min() == 0 and not rootless(heads, corpus.offsets).any()
