import gzip
import json
from math import comb, log

import numpy as np
import pytest

import enumeration as brute
from lateen.data.grammar import DBM3, Counts, View
from lateen.data.heads import NO_HEAD, rootless
from lateen.kernels.chart import FIRST_RULE, Chart, Codes, Factor, Weights, pair_rows
from lateen.kernels.grammar import CategoryChart, Tables, chart_weights
from lateen.kernels.grammar.unlexicalised import weights_of
from support import corpus_of, real_data


def chart_by_child(n):
    """One sentence, in which every arc into a word has that word's rule."""
    rules = FIRST_RULE + np.arange(n)
    return Chart(np.array([0, n]), Factor(Codes.of(n, 0, rules, rules), Codes.neutral(n)))


@pytest.mark.parametrize(
    "weights",
    [np.full(300, 1e-4), np.full(300, 50.0), np.repeat([1e-20, 1e20], 40), np.repeat([1e-90, 1e90], 9)],
    ids=["underflow", "overflow", "both at once", "beyond scaling"],
)
@pytest.mark.parametrize(
    ("least_cost", "of_totals", "of_counts"),
    [(0, {"abs": 1e-4}, {"abs": 1e-5}), (np.inf, {"rel": 1e-10}, {})],
    ids=["single", "double"],
)
def test_totals_outside_the_range_of_doubles(weights, least_cost, of_totals, of_counts, monkeypatch):
    monkeypatch.setattr(Chart, "_least_cost_for_singles", least_cost)
    n, table = len(weights), Weights(np.repeat(weights, 2))
    chart = chart_by_child(n)
    totals, counts = chart.expected_counts(table)
    assert totals == pytest.approx([log(comb(3 * n - 2, n - 1) // n) + np.log(weights).sum()], **of_totals)
    assert counts[FIRST_RULE:].sum(1) == pytest.approx(np.ones(n), **of_counts)
    heads = chart.sample(table).heads
    assert (heads == 0).sum() == 1 and heads.min() == 0 and not rootless(heads, chart.offsets).any()


def test_a_long_sentence_does_not_disturb_those_beside_it():
    rng = np.random.default_rng(0)
    corpus = brute.random_corpus(rng, [5, 300, 7], tags="ABCDEFGHIJKLMNOPQRST", marks=0.1)
    counts = brute.random_counts(rng, corpus.categories, DBM3)
    together = CategoryChart(View(corpus))
    alone = [CategoryChart(View(sentence)).log_likelihoods(counts)[0] for sentence in brute.each_sentence(corpus)]
    assert together.log_likelihoods(counts).tolist() == alone
    assert alone[1] < log(1e-308)
    assert np.add.reduceat(together.arc_posteriors(counts), pair_rows(corpus.offsets)) == pytest.approx(np.ones(312))


@pytest.mark.parametrize("spread", [1, 4, 10])
def test_single_precision_is_right_or_gives_way(spread, monkeypatch):
    """With the widest spread of weights, some sentences leave its range, and doubles take over."""
    rng = np.random.default_rng(spread)
    corpus = brute.random_corpus(rng, rng.integers(1, 70, 64), tags="ABCDEFGH", marks=0.2)
    weights = weights_of(Counts.empty(corpus.categories))
    weights.plain[FIRST_RULE:] = np.exp(rng.normal(0, spread, weights.plain[FIRST_RULE:].shape).clip(-30, 30))
    assert weights.suit_singles
    errors = []
    for inputs in np.arange(len(corpus))[:, None]:
        steps = []
        for least_cost in 0, np.inf:
            monkeypatch.setattr(Chart, "_least_cost_for_singles", least_cost)
            steps.append(CategoryChart(View(corpus.take(inputs), None, "strict")).chart.soft_step(weights))
        (cost, counts), (exact_cost, exact_counts) = steps
        assert cost == pytest.approx(exact_cost, abs=1e-6)
        errors.append(np.abs(counts - exact_counts).max())
    assert 0 < max(errors) < 2e-5 and (errors.count(0) > 30) == (spread == 10)


def test_a_sentence_without_a_tree():
    chart, table = chart_by_child(3), Weights(np.repeat([1.0, 0.0, 1.0], 2))
    totals, counts = chart.expected_counts(table)
    assert totals.tolist() == [-np.inf] and not counts.any()
    assert chart.best_trees(table)[1].tolist() == [NO_HEAD] * 3


def test_threads_change_no_bit(monkeypatch):
    rng = np.random.default_rng(1)
    corpus = brute.random_corpus(rng, rng.integers(1, 40, 2000))
    counts, results = brute.random_counts(rng, corpus.categories, DBM3), []
    for threads in "1", "3":
        monkeypatch.setenv("LATEEN_THREADS", threads)
        chart = CategoryChart(View(corpus))
        assert len(corpus.shards) > 1 and len(chart.chart._charts.values[0].chart._runs) > 3
        results.append((chart.soft_step(counts).counts.child.tobytes(), chart.best_trees(counts, 0)[1].tobytes()))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("longest", "summed", "best"),
    [(10, -16556.984, -18957.839), (15, -54209.113, -63729.142), (45, -324537.76, -394985.33)],
)
def test_log_likelihoods_of_outside_programs(longest, summed, best):
    grammar = json.loads(gzip.decompress(real_data("reference/random-dmv.json.gz").read_bytes()))
    corpus = corpus_of(real_data("wsj-sample/wsj-sample.dp.gz")).raw(longest)
    order = [grammar["tags"].index(tag) for tag in corpus.categories.names]
    root, attach, stop = (np.array(grammar[name])[order] for name in ("root", "attach", "stop"))
    by_edge = stop[:, :, None, [1] * len(order) + [0]]
    chart = CategoryChart(View(corpus, None, "none"))
    tables = Tables(root, attach[:, :, None, order, None], np.stack([by_edge, 1 - by_edge], -1))
    weights = chart_weights(tables, corpus.categories)
    assert chart.chart.log_totals(weights).sum() == pytest.approx(summed, abs=0.006)
    assert chart.chart.best_trees(weights, 0)[0].sum() == pytest.approx(best, abs=0.006)
