from itertools import pairwise

import numpy as np
import pytest

from lateen.data.arrays import offsets_of
from lateen.data.curricula import Trees
from lateen.data.files import SAMPLE
from lateen.data.formats import read_treebank
from lateen.data.grammar import DMV, View
from lateen.data.reading import Reading
from lateen.kernels.curricula import RuleNumbers, analyse, sample_trees
from lateen.kernels.curricula.orders import merged, rule_by_rule, seven_orders
from lateen.kernels.curricula.rules import Derivations
from lateen.kernels.grammar import CategoryChart


@pytest.fixture(scope="module")
def trees():
    treebank = read_treebank(SAMPLE)
    return Trees.of(treebank, Reading.suited_to(treebank), 30)


@pytest.fixture(scope="module")
def rules(trees):
    return RuleNumbers(trees.names)


@pytest.fixture(scope="module")
def target(trees, rules):
    return rules.normalised(rules.tally(rules.derivations(trees)))


def rule_sets(derivations):
    return [set(derivations.rules[start:end].tolist()) for start, end in pairwise(derivations.offsets)]


def test_rules_are_those_that_the_chart_counts_and_multiplies(rules, target):
    trees = sample_trees(rules, target, 300, 0, 20)
    chart, tallies = CategoryChart(View(trees.corpus())), rules.tally(rules.derivations(trees))
    assert np.array_equal(rules.flattened(chart.count(trees.heads, DMV)), tallies)
    totals, heads = chart.best_trees(rules.counts(tallies, 0.5), 0)
    best = rules.derivations(Trees(trees.names, trees.tags, heads, trees.offsets))
    assert best.log_probabilities(rules.normalised(tallies + 0.5)) == pytest.approx(totals, abs=1e-5)


def test_a_large_sample_gives_its_grammar_back(rules, target):
    tallies = rules.tally(rules.derivations(sample_trees(rules, target, 4000, 0)))
    common = rules.totals(tallies)[rules.contexts] > 1000
    assert common.sum() > 50
    assert rules.normalised(tallies)[common] == pytest.approx(target[common], abs=0.05)


def test_ideal_takes_the_most_sentences_and_then_the_likeliest_rules():
    sentences = [[0], [1], [1, 1], [2], [0, 3, 4], [2, 3]]
    derivations = Derivations(np.concatenate(sentences), offsets_of(list(map(len, sentences))))
    entries = rule_by_rule(derivations, np.random.default_rng(0), np.array([0.2, 0.1, 0.3, 0.4, 0.5]))
    assert entries.tolist() == [3, 0, 0, 1, 4, 2]


def test_the_seven_orders_are_as_defined(rules, target):
    sample = sample_trees(rules, target, 120, 0, 15)
    derivations = rules.derivations(sample)
    orders = seven_orders(derivations, sample.lengths, target, 2, np.random.default_rng(0))
    assert [len(drawn) for drawn in orders.values()] == [1, 2, 2, 1, 2, 2, 1]
    sets = rule_sets(derivations)
    for entries in orders["Ideal"] + orders["Sub-Ideal"]:
        known = set()
        for stage in range(entries.max() + 1):
            fewest = min(len(used - known) for used, entry in zip(sets, entries, strict=True) if entry >= stage)
            new = set().union(*(sets[number] for number in np.flatnonzero(entries == stage))) - known
            known |= new
            assert len(new) == fewest > 0
            assert [used <= known for used in sets] == (entries <= stage).tolist()
    assert not np.array_equal(*orders["Sub-Ideal"])
    assert len(set(orders["Random"][0])) == len(set(orders["Ideal"][0]))
    assert all(np.bincount(orders[name][0]).min() >= 10 for name in orders if name.endswith("-10"))
    assert (np.diff(orders["Length-based"][0][np.argsort(sample.lengths)]) >= 0).all()
    fewer = seven_orders(derivations, sample.lengths, target, 1, np.random.default_rng(0))
    assert all(np.array_equal(fewer[name][0], orders[name][0]) for name in orders)


def test_a_short_remainder_joins_the_last_stage():
    assert merged(np.array([0, 1, 1, 1, 2, 3, 4]), 2).tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert merged(np.array([0, 1, 2])).tolist() == [0, 0, 0]


def test_the_analysis_agrees_with_counting_by_hand(trees, rules):
    found, sets = analyse(trees), rule_sets(rules.derivations(trees))
    for row, rule in enumerate(sorted(set().union(*sets))):
        lengths = trees.lengths[[rule in used for used in sets]]
        figures = [found["rules"][f"{name}_length"][row] for name in ("first", "last", "mean", "sd")]
        assert figures == pytest.approx([lengths.min(), lengths.max(), lengths.mean(), lengths.std()])
    short = trees.take(np.flatnonzero(trees.lengths <= 5))
    share = np.mean(short.tags[short.heads == 0] == trees.names.index("VERB"))
    row, column = found["rules"]["rule"].index("root: VERB"), found["stages"]["length"].tolist().index(5)
    assert found["probabilities"][row, column] == pytest.approx(share)
