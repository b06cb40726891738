"""Lexicalised DBM-3, over pairs of word and category. It is not smoothed, so it parses only its own view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from lateen.data.arrays import Floats, Ints, numbered, owners
from lateen.data.grammar import DBM3, Counts, View
from lateen.data.records import fingerprint
from lateen.kernels.chart import FIRST_RULE, Codes, Factor, Numbering, tree_codes, weight_table
from lateen.kernels.em import Step, climb
from lateen.kernels.grammar.unlexicalised import CategoryChart, chart_of, cross_entropy
from lateen.kernels.monitor import Monitor

_STEM = 4
"""A word is known by this many letters, in lower case. Whole words are too sparse to tell rival grammars apart."""


class WordChart:
    """A view's chart over the rules of some parses. Unsmoothed hard EM never leaves the rules that it starts from."""

    def __init__(self, view: View, parses: Ints) -> None:
        self.view, corpus = view, view.corpus
        stems = numbered([word[:_STEM].lower() for word in corpus.vocabulary])[1]
        words = stems[corpus.words].astype(np.int64) * len(corpus.categories) + corpus.tags
        size, complete = (
            len(corpus.vocabulary) * len(corpus.categories) + FIRST_RULE,
            corpus.complete[owners(corpus.offsets)],
        )
        # A code is context × size + outcome. The contexts of roots come first, then of children, then of stops.
        word_side = 2 * words + np.arange(2)[:, None]
        children, stops = (3 + 2 * word_side) * size, (3 + 4 * size + 2 * (2 * word_side + complete)) * size
        factor = Factor(
            Codes.of(len(words), children, words, own=(1 + complete) * size + words, across=size),
            Codes.of(len(words), 0, stops, own=stops + size),
        )
        self._factor, self._fragments = factor, corpus.fragments
        codes = np.unique([self._codes(heads) // 2 for heads in parses])
        codes = codes[codes >= size]
        self._numbering = Numbering.of(codes)
        self._contexts = np.cumsum(np.diff(codes // size, prepend=0) > 0) - 1
        self._is_arc = codes < (3 + 4 * size) * size
        self.chart, self._prior_weights = chart_of(view, factor._replace(numbering=self._numbering), len(codes))

    def _codes(self, heads: Ints) -> Ints:
        return tree_codes(self._factor, self.view.corpus.offsets, self._fragments, heads)

    def weights(self, parses: Ints) -> Floats:
        """The relative frequencies of the rules in the parses, and the prior."""
        used = np.concatenate([self._codes(heads).ravel() for heads in parses])
        rules = 2 * self._numbering.rules(used >> 1) + (used & 1)
        shares = self.view.weights
        if shares is not None:
            shares = np.tile(np.repeat(shares, 4 * self.view.corpus.lengths), len(parses))
        counts = np.bincount(rules, shares, 2 * (FIRST_RULE + len(self._contexts))).reshape(-1, 2)[FIRST_RULE:]
        both = counts[:, 0] + counts[:, 1]
        totals = np.maximum(np.bincount(self._contexts, both), np.finfo(float).tiny)[self._contexts]
        return weight_table(
            np.where(self._is_arc[:, None], both[:, None], counts) / totals[:, None], self._prior_weights
        )


class LexicalisedParsing:
    """The Problem that combiners solve: the trees of a view that are likeliest under their own lexicalised counts."""

    def __init__(self, view: View) -> None:
        self.view = view

    @cached_property
    def _fingerprint(self) -> str:
        corpus = self.view.corpus
        arrays = [corpus.words, corpus.tags, corpus.offsets, corpus.after_mark, corpus.known_heads]
        return fingerprint([*arrays, self.view.constraint])

    def optimize(self, start: Counts, seed: int, monitor: Monitor) -> Counts:
        """Early-stopping lateen EM: hard steps, until the soft objective stops improving."""
        categories = CategoryChart(self.view)
        parses = start.trees
        # A sum of solutions keeps its words' counts. Any other start is read as a grammar over categories.
        if parses is None or start.view != self._fingerprint or start.tree_cross_entropy is not None:
            parses = categories.best_trees(replace(start, model=DBM3), seed)[1][None]
        words = WordChart(self.view, parses)

        def evaluate(parses: Ints) -> dict[str, Step]:
            weights = words.weights(parses)
            soft = cross_entropy(words.chart.log_totals(weights), self.view)
            return {"cross_entropy": Step(soft, words.chart.best_trees(weights, seed)[1][None])}

        totals, trees = words.chart.best_trees(words.weights(climb(parses, evaluate, monitor)[0]), seed)
        cost = cross_entropy(totals, self.view)
        return replace(categories.count(trees), trees=trees[None], view=self._fingerprint, tree_cross_entropy=cost)

    def score(self, solution: Counts) -> float:
        if solution.tree_cross_entropy is None or solution.view != self._fingerprint:
            raise ValueError("only counts that were optimised on this view have a score")
        return solution.tree_cross_entropy

    def add(self, solutions: Sequence[Counts]) -> Counts:
        return Counts.total(solutions)
