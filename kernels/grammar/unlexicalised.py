"""A view's chart for models over categories: E-steps, trees and posteriors."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.grammar import DBM3, AnyModel, Counts, Model, OpenCounts, OpenModel, View
from lateen.data.grammar.open_counts import Grid
from lateen.kernels.chart import FIRST_RULE, Codes, Factor, Tally, Weights
from lateen.kernels.em import Step
from lateen.kernels.grammar.estimation import Tables, estimate, log_prior
from lateen.kernels.grammar.view_chart import ViewChart
from lateen.kernels.open_models.conversion import lifted, open_counts
from lateen.kernels.open_models.estimation import declared_estimates
from lateen.kernels.open_models.rules import OpenRules


class CategoryChart:
    """Takes the counts of any model. A step is spared its M-step if it is given the `weights_of` its counts."""

    def __init__(self, view: View, whole: bool = False) -> None:
        if view.corpus.tags.max(initial=0) >= len(view.corpus.categories):
            raise ValueError("some words of the view have none of its categories")
        self.view, self._whole, self.chart = view, whole, ViewChart(view, _rules, whole)
        self._open_charts: dict[str, ViewChart] = {}

    def chart_over(self, grid: Grid | None) -> ViewChart:
        """The chart of an open model's rules, or with no grid that of the built-in models."""
        if grid is None:
            return self.chart
        if grid.key not in self._open_charts:
            self._open_charts[grid.key] = ViewChart(self.view, OpenRules(grid), self._whole)
        return self._open_charts[grid.key]

    def soft_step(self, counts: Counts, weights: Weights | None = None) -> Step:
        """The cross-entropy of the inputs under the counts' model, and their expected counts."""
        weights = weights or weights_of(counts)
        cost, expected = self.chart_over(grid_of(counts)).soft_step(weights)
        return Step(cost, self._after(counts, expected), self.chart.cost_of(weights.log_prior))

    def hard_step(self, counts: Counts, seed: int, weights: Weights | None = None) -> Step:
        """The cross-entropy of the best trees, and their counts."""
        weights = weights or weights_of(counts)
        cost, used = self.chart_over(grid_of(counts)).hard_step(weights, seed, counts.is_empty)
        return Step(cost, self._after(counts, used), self.chart.cost_of(weights.log_prior))

    def log_likelihoods(self, counts: Counts) -> Floats:
        """[input], in natural logs."""
        return self.chart_over(grid_of(counts)).log_totals(weights_of(counts))

    def arc_posteriors(self, counts: Counts) -> Floats:
        """Each input's matrix [child, head], with the root's on the diagonal, end to end."""
        return self.chart_over(grid_of(counts)).arc_posteriors(weights_of(counts))

    def best_trees(self, counts: Counts, seed: int | None) -> tuple[Floats, Ints]:
        """Log weights [input] and heads [word]. With no counts, trees are drawn uniformly (or by the prior)."""
        return self.chart_over(grid_of(counts)).best_trees(weights_of(counts), seed, counts.is_empty)

    def count(self, heads: Ints, model: AnyModel = DBM3) -> Counts:
        """The counts of a tree for each input, given as heads [word]."""
        table = Tally.table(self.chart.tallies(heads[None]), _first_rules(self.view.corpus.categories)[-1])
        if isinstance(model, Model):
            return self.counts(table, model)
        rules = OpenRules(Grid.suited_to(model, self.view.corpus.whole))
        own = Tally.table(self.chart_over(rules.grid).tallies(heads[None]), len(rules))
        return open_counts(rules.grid, rules.tables(own), self.counts(table, DBM3))

    def counts(self, rules: Floats, model: Model) -> Counts:
        """From the chart's table of counts [rule, 2]."""
        categories = self.view.corpus.categories
        return Counts(categories, *_split(rules, categories), model)

    def _after(self, last: Counts, rules: Floats) -> Counts:
        if isinstance(last, OpenCounts):
            return open_counts(last.grid, OpenRules(last.grid).tables(rules), last=last.estimates)
        assert isinstance(last.model, Model)
        return self.counts(rules, last.model)


def read_as(counts: Counts, model: AnyModel, view: View) -> Counts:
    """The counts as a start for a model on a view, without any trees."""
    if isinstance(model, OpenModel):
        return lifted(counts, Grid.suited_to(model, view.corpus.whole))
    return Counts(counts.categories, counts.root, counts.child, counts.stop, model)


def grid_of(counts: Counts) -> Grid | None:
    """None for a built-in model."""
    return counts.grid if isinstance(counts, OpenCounts) else None


def weights_of(counts: Counts) -> Weights:
    """The M-step: the chart's weights under the counts' own model."""
    if isinstance(counts, OpenCounts):
        estimates = counts.estimates or declared_estimates(counts.grid, counts.own)
        weights = OpenRules(counts.grid).weights({kind: each.weights for kind, each in estimates.items()})
        weights.log_prior = sum(each.log_prior for each in estimates.values())
        return weights
    assert isinstance(counts.model, Model)
    weights = chart_weights(tables := estimate(counts), counts.categories)
    weights.log_prior = log_prior(tables, counts.model)
    return weights


def chart_weights(tables: Tables, categories: Categories) -> Weights:
    """The built-in models' tables as the chart's rules."""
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
