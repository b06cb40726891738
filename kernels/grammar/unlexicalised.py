"""A view's chart for models over categories: E-steps, trees and posteriors."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from lateen.data.arrays import Floats, Ints, owners
from lateen.data.grammar import DBM3, Counts, Model, View
from lateen.kernels.chart import FIRST_RULE, Chart, Codes, Factor, tree_codes, weight_table
from lateen.kernels.em import Step
from lateen.kernels.grammar.estimation import Tables, estimate
from lateen.kernels.grammar.prior_factor import prior_factor


def chart_of(view: View, factor: Factor, rules: int) -> tuple[Chart, Floats]:
    """The chart of a model with so many rules, and the prior's weights, which follow the model's."""
    corpus, factors = view.corpus, [factor]
    prior_weights: Floats = np.empty((0, 2))
    if view.prior:
        prior, prior_weights = prior_factor(view.prior, corpus, FIRST_RULE + rules)
        factors.append(prior)
    return Chart(corpus.offsets, factors, corpus.fragments, view.constraint, corpus.known_heads), prior_weights


def cross_entropy(log_totals: Floats, view: View) -> float:
    """In bits per word."""
    weights = np.ones(len(log_totals)) if view.weights is None else view.weights
    words = (weights * view.corpus.lengths).sum()
    return float(-(weights * log_totals)[weights > 0].sum() / np.log(2) / words) if words else 0.0


class CategoryChart:
    def __init__(self, view: View) -> None:
        self.view, corpus = view, view.corpus
        if corpus.tags.max(initial=0) >= len(corpus.categories):
            raise ValueError("some words of the view have none of its categories")
        self._empty = Counts.empty(corpus.categories)
        n, words, tags = len(corpus.categories), len(corpus.tags), corpus.tags.astype(np.int64)
        self._ends = np.cumsum([FIRST_RULE, 2 * n, 4 * n * n, 4 * n * (n + 1)])
        first_root, first_child, first_stop, _ = self._ends
        complete = corpus.complete[owners(corpus.offsets)]
        head_side = 2 * tags + np.arange(2)[:, None]
        context = first_stop + (2 * head_side + complete) * (n + 1)
        self._factor = Factor(
            Codes.of(words, first_child + head_side * 2 * n, tags, own=first_root + complete * n + tags, across=n),
            Codes.of(words, context, tags, own=context + n),
        )

    @cached_property
    def _prepared(self) -> tuple[Chart, Floats]:
        chart, prior_weights = chart_of(self.view, self._factor, self._ends[-1] - FIRST_RULE)
        return chart, weight_table(np.zeros((self._ends[-1] - FIRST_RULE, 2)), prior_weights)

    @property
    def chart(self) -> Chart:
        return self._prepared[0]

    def weights(self, tables: Tables) -> Floats:
        """The chart's weights for a model's tables, and the prior. The next call overwrites them."""
        weights = self._prepared[1]
        for part, table in zip(self._split(weights), tables, strict=True):
            part[...] = table
        return weights

    def soft_step(self, counts: Counts) -> Step:
        """The cross-entropy of the inputs under the counts' model, and their expected counts."""
        totals, expected = self.chart.expected_counts(self.weights(estimate(counts)), self.view.weights, self._ends[-1])
        return Step(cross_entropy(totals, self.view), self._counts(expected, counts.model))

    def hard_step(self, counts: Counts, seed: int) -> Step:
        """The cross-entropy of the best trees, and their counts."""
        totals, heads = self.best_trees(counts, seed)
        return Step(cross_entropy(totals, self.view), self.count(heads, counts.model))

    def log_likelihoods(self, counts: Counts) -> Floats:
        return self.chart.log_totals(self.weights(estimate(counts)))

    def arc_posteriors(self, counts: Counts) -> Floats:
        return self.chart.arc_posteriors(self.weights(estimate(counts)))

    def best_trees(self, counts: Counts, seed: int | Ints) -> tuple[Floats, Ints]:
        """With no counts all trees tie, and one is drawn uniformly (or by the prior)."""
        weights = self.weights(estimate(counts))
        totals, heads = self.chart.best_trees(weights, seed)
        return totals, self.chart.sample(weights, seed) if counts.is_empty else heads

    def count(self, heads: Ints, model: Model = DBM3) -> Counts:
        """The counts of a tree for each input."""
        corpus = self.view.corpus
        used = tree_codes(self._factor, corpus.offsets, corpus.fragments, heads.astype(np.int32))
        shares = None if self.view.weights is None else np.repeat(self.view.weights, 4 * corpus.lengths)
        tallies = np.bincount(used.ravel(), shares, 2 * self._ends[-1]).astype(np.float64)
        return self._counts(tallies.reshape(-1, 2), model)

    def _split(self, rules: Floats) -> Tables:
        _, root, child, stop, _ = np.split(rules, self._ends)
        return Tables(
            root[:, 0].reshape(2, -1),
            child.reshape(self._empty.child.shape),
            stop.reshape(self._empty.stop.shape),
        )

    def _counts(self, rules: Floats, model: Model) -> Counts:
        return replace(self._empty, model=model, **self._split(rules)._asdict())
