"""A view's chart for models over categories: E-steps, trees and posteriors."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.grammar import DBM3, Counts, Model, View
from lateen.kernels.chart import FIRST_RULE, Codes, Factor, Tally, Weights
from lateen.kernels.em import Step
from lateen.kernels.grammar.estimation import Tables, estimate
from lateen.kernels.grammar.view_chart import ViewChart


class CategoryChart:
    """A step is spared its M-step if it is given the `weights_of` its counts."""

    def __init__(self, view: View, whole: bool = False) -> None:
        if view.corpus.tags.max(initial=0) >= len(view.corpus.categories):
            raise ValueError("some words of the view have none of its categories")
        self.view, self.chart = view, ViewChart(view, _rules, whole)

    def soft_step(self, counts: Counts, weights: Weights | None = None) -> Step:
        """The cross-entropy of the inputs under the counts' model, and their expected counts."""
        cost, expected = self.chart.soft_step(weights or weights_of(counts))
        return Step(cost, self.counts(expected, counts.model))

    def hard_step(self, counts: Counts, seed: int, weights: Weights | None = None) -> Step:
        """The cross-entropy of the best trees, and their counts."""
        cost, used = self.chart.hard_step(weights or weights_of(counts), seed, counts.is_empty)
        return Step(cost, self.counts(used, counts.model))

    def log_likelihoods(self, counts: Counts) -> Floats:
        return self.chart.log_totals(weights_of(counts))

    def arc_posteriors(self, counts: Counts) -> Floats:
        return self.chart.arc_posteriors(weights_of(counts))

    def best_trees(self, counts: Counts, seed: int | None) -> tuple[Floats, Ints]:
        """With no counts all trees tie, and one is drawn uniformly (or by the prior)."""
        return self.chart.best_trees(weights_of(counts), seed, counts.is_empty)

    def count(self, heads: Ints, model: Model = DBM3) -> Counts:
        """The counts of a tree for each input."""
        rules = _first_rules(self.view.corpus.categories)[-1]
        return self.counts(Tally.table(self.chart.tallies(heads[None]), rules), model)

    def counts(self, rules: Floats, model: Model) -> Counts:
        """From the chart's table of counts."""
        categories = self.view.corpus.categories
        return Counts(categories, *_split(rules, categories), model)


def weights_of(counts: Counts) -> Weights:
    return chart_weights(estimate(counts), counts.categories)


def chart_weights(tables: Tables, categories: Categories) -> Weights:
    weights = Weights.blank(_first_rules(categories)[-1])
    for part, table in zip(_split(weights.plain, categories), tables, strict=True):
        part[...] = table
    return weights


def _first_rules(categories: Categories) -> tuple[int, int, int, int]:
    """Of the roots, the children and the stops, and then the number of all."""
    n = len(categories)
    child = FIRST_RULE + 2 * n
    return FIRST_RULE, child, child + 4 * n * n, child + 4 * n * (2 * n + 1)


def _split(rules: Floats, categories: Categories) -> Tables:
    n, (root, child, stop, _) = len(categories), _first_rules(categories)
    return Tables(
        rules[root:child, 0].reshape(2, n),
        rules[child:stop].reshape(n, 2, 2, n, 2),
        rules[stop:].reshape(n, 2, 2, n + 1, 2),
    )


def _rules(corpus: Corpus) -> Factor:
    n, words, tags = len(corpus.categories), len(corpus.tags), corpus.tags.astype(np.int64)
    root, child, stop, _ = _first_rules(corpus.categories)
    complete = np.repeat(corpus.complete, corpus.lengths)
    head_side = 2 * tags + np.arange(2)[:, None]
    context = stop + (2 * head_side + complete) * (n + 1)
    return Factor(
        Codes.of(words, child + head_side * (2 * n), tags, own=root + complete * n + tags, across=n),
        Codes.of(words, context, tags, own=context + n),
    )
