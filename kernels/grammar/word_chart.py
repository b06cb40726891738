"""Lexicalised DBM-3, over pairs of word and category. It is not smoothed, so it parses only its own view."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, numbered
from lateen.data.corpus import Corpus
from lateen.data.grammar import View
from lateen.kernels.chart import FIRST_RULE, Codes, Factor, Numbering, Tally, Weights
from lateen.kernels.grammar.shard_chart import OpenShardChart
from lateen.kernels.grammar.view_chart import ViewChart
from lateen.kernels.jit import kernel

STEM = 4
"""A word is known by this many letters, in lower case. Whole words are too sparse to tell rival grammars apart."""


class WordChart(ViewChart):
    """A view's chart over the rules of some parses, for hard steps.

    Unsmoothed hard EM never leaves the rules that it starts from, and these leave most inputs just one tree. Such
    inputs are counted once, and only the others are parsed at each step.
    """

    def __init__(self, view: View, parses: Ints, stem: int | None = STEM) -> None:
        """`parses` are heads [parse, word]. With no `stem`, words are known by their whole forms."""
        super().__init__(view, partial(_codes, stem=stem))
        tallies, size = self.tallies(parses), _outcomes(view.corpus)
        codes = np.sort(np.concatenate([part.places for part in tallies]) >> 1)
        self._rules = _Rules(codes := codes[(codes >= size) & (np.diff(codes, prepend=0) > 0)], stem)
        self._arcs = int(np.searchsorted(codes, (3 + 4 * size) * size))
        self._context_starts = np.flatnonzero(np.diff(codes // size, prepend=0))
        self.counts = self._table(tallies)

        allowed = self.weights(self.counts)
        np.ceil(allowed.plain, out=allowed.plain)
        terms = self._terms._replace(rules=self._rules)
        self._built = self._corpora.derive(OpenShardChart, terms, allowed, each=self._places)
        biases, parts = zip(*self._charts.map(OpenShardChart.settled), strict=True)
        settled = Tally.table(parts, len(self.counts)).ravel()
        self._settled_bias, self._settled = sum(biases), Tally(np.flatnonzero(settled), settled[settled > 0])

    def weights(self, counts: Floats) -> Weights:
        """The relative frequencies of the rules."""
        weights = Weights.blank(len(counts))
        _relative(counts[FIRST_RULE:], self._context_starts, self._arcs, weights.plain[FIRST_RULE:])
        return weights

    def cost(self, weights: Weights) -> float:
        """Of the inputs, summed over their trees."""
        return self.cost_of(self.soft_sum(weights), self._settled_sum(weights.logs))

    def step(self, weights: Weights, seed: int) -> Floats:
        """The counts of the best trees."""
        tallies = [found for _, found in self._charts.map(OpenShardChart.hard_step, weights, seed, False)]
        return Tally.table([self._settled, *tallies], len(weights))

    def trees(self, weights: Weights, seed: int) -> tuple[float, Ints]:
        """The cost of the best trees, and their heads."""
        sums, heads = zip(*self._charts.map(OpenShardChart.all_trees, weights, seed), strict=True)
        return self.cost_of(*sums, self._settled_sum(weights.scores)), np.concatenate(heads)

    def _settled_sum(self, logs: Floats) -> float:
        return self._settled_bias + (logs.take(self._settled.places) * self._settled.counts).sum()

    def _table(self, tallies: Sequence[Tally]) -> Floats:
        rules = self._rules.numbering.rules
        numbered = [Tally(2 * rules(places >> 1) + (places & 1), counts) for places, counts in tallies]
        return Tally.table(numbered, FIRST_RULE + len(self._rules.codes))


@kernel
def _relative(counts: Floats, starts: Ints, arcs: int, weights: Floats) -> None:
    """Divide counts by those of their context. The first rules are `arcs`, which weigh the same first or later."""
    for context in range(len(starts)):
        start, stop = starts[context], starts[context + 1] if context + 1 < len(starts) else len(counts)
        total = 0.0
        for rule in range(start, stop):
            total += counts[rule, 0] + counts[rule, 1]
        for rule in range(start, stop if total > 0 else start):
            for column in range(2):
                weights[rule, column] = (
                    counts[rule, 0] + counts[rule, 1] if rule < arcs else counts[rule, column]
                ) / total


def _outcomes(corpus: Corpus) -> int:
    return len(corpus.vocabulary) * len(corpus.categories) + FIRST_RULE


class _Identical(NamedTuple):
    """Lets a cache know a long list without reading it."""

    words: list[str]

    def __hash__(self) -> int:
        return id(self.words)


@lru_cache(1)
def _stems(vocabulary: _Identical, stem: int | None) -> Ints:
    return numbered([word[:stem].lower() if stem else word for word in vocabulary.words])[1].astype(np.int64)


def _codes(corpus: Corpus, stem: int | None) -> Factor:
    """A code is context × size + outcome. The contexts of roots come first, then of children, then of stops."""
    words = _stems(_Identical(corpus.vocabulary), stem)[corpus.words] * len(corpus.categories) + corpus.tags
    size, complete = _outcomes(corpus), np.repeat(corpus.complete, corpus.lengths)
    word_side = 2 * words + np.arange(2)[:, None]
    children, stops = (3 + 2 * word_side) * size, (3 + 4 * size + 2 * (2 * word_side + complete)) * size
    return Factor(
        Codes.of(len(words), children, words, own=(1 + complete) * size + words, across=size),
        Codes.of(len(words), 0, stops, own=stops + size),
    )


@dataclass(frozen=True)
class _Rules:
    """Numbers the rules that have these codes, and forbids all others."""

    codes: Ints
    stem: int | None

    @cached_property
    def numbering(self) -> Numbering:
        return Numbering.of(self.codes)

    def __reduce__(self) -> tuple[type, tuple[Ints, int | None]]:
        return _Rules, (self.codes, self.stem)  # The hash table is quicker made than sent.

    def __call__(self, corpus: Corpus) -> Factor:
        arcs, decisions, _ = _codes(corpus, self.stem)
        rules = self.numbering.rules
        return Factor(arcs, decisions._replace(other=rules(decisions.other), own=rules(decisions.own)), self.numbering)
