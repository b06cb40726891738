"""Parsing any text with a grammar."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, items_of
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.grammar import AnyModel, Counts, Grammar, Prior, View
from lateen.data.grammar.open_counts import Grid
from lateen.data.grammar.view import Constraint
from lateen.data.heads import NO_HEAD
from lateen.data.reading import Reading
from lateen.kernels.chart import Weights, arc_cells, projective_trees
from lateen.kernels.grammar.unlexicalised import CategoryChart, grid_of, weights_of
from lateen.kernels.grammar.view_chart import bits_per_word
from lateen.kernels.parallel.shards import shards_of
from lateen.kernels.pieces import groups_of, piece_starts
from lateen.kernels.trees import join_pieces, with_known_heads

_PAIRS_AT_ONCE = 500_000

_Texts = dict[tuple[str, bytes], Corpus]
"""The same words under each of the members' categories, by their key."""


class Parse(NamedTuple):
    """The trees of a corpus."""

    heads: Ints
    """For each word of the corpus: from 1 within its sentence, and 0 for the root."""
    confidence: Floats
    """The posterior of each word's arc."""


class _Member(NamedTuple):
    categories: Categories
    weights: Weights
    grid: Grid | None
    is_empty: bool

    @classmethod
    def of(cls, counts: Counts) -> "_Member":
        padded = counts.with_unseen()
        return cls(counts.categories, weights_of(padded), grid_of(padded), counts.is_empty)


def chart_for(
    corpus: Corpus, categories: Categories, prior: Prior | None = None, constraint: Constraint = "loose"
) -> CategoryChart:
    """The chart of a short text under a grammar's categories. It takes counts `with_unseen`."""
    recategorised = replace(corpus.under(categories), categories=categories.with_unseen())
    return CategoryChart(View(recategorised, prior, constraint), whole=True)


def arc_posteriors(grammar: Grammar, corpus: Corpus, constraint: Constraint = "loose") -> Floats:
    """The members' mean posteriors: each sentence's matrix [child, head], with the root's on the diagonal."""
    members = list(map(_Member.of, grammar.members))
    return _mean_posteriors(members, _under_each(members, corpus), grammar.prior, constraint)


def cross_entropies(grammar: Grammar, corpus: Corpus) -> Mapping[str, float | None]:
    """Of the sentences and of their best trees, in bits per word, under the first member without the prior."""
    words, sentences, trees = np.sum(
        shards_of(corpus).map(_log_sums, _Member.of(grammar.members[0]), grammar.constraint), axis=0
    )
    sums = {"sentences": sentences, "best_trees": trees}
    return {name: bits_per_word(logs, words) if words else None for name, logs in sums.items()}


def parse(grammar: Grammar, corpus: Corpus, viterbi: bool = False) -> Parse:
    """The trees with the most expected correct arcs; or with `viterbi`, the likeliest under the first member.

    A sentence's tree does not depend on the other sentences.
    """
    parts = shards_of(corpus).map(
        _parse, list(map(_Member.of, grammar.members)), grammar.prior, grammar.constraint, viterbi
    )
    return Parse(*map(np.concatenate, zip(*parts, strict=True)))


def agreed_trees(members: list[Counts], view: View, model: AnyModel) -> Counts:
    """The counts of the view's consensus trees."""
    grammar = Grammar(members, Reading(), view.prior, "none" if view.constraint == "none" else "loose")
    return CategoryChart(view).count(parse(grammar, view.corpus).heads, model)


def _mean_posteriors(members: list[_Member], texts: _Texts, prior: Prior | None, constraint: Constraint) -> Floats:
    total = np.zeros((texts[members[0].categories.key].lengths ** 2).sum())
    for key, alike in groupby(members, lambda member: member.categories.key):
        chart = chart_for(texts[key], texts[key].categories, prior, constraint)
        for member in alike:
            total += chart.chart_over(member.grid).arc_posteriors(member.weights)
    total /= len(members)
    return total


def _under_each(members: list[_Member], corpus: Corpus) -> _Texts:
    inventories = {member.categories.key: member.categories for member in members}
    return {key: corpus.under(categories) for key, categories in inventories.items()}


def _log_sums(corpus: Corpus, member: _Member, usual: Constraint) -> Floats:
    """The number of words, and the summed log weights of their sentences and of their best trees."""
    corpus, sums = corpus.raw().under(member.categories), np.zeros(3)
    for inputs, constraint in _groups(corpus, usual):
        chart = chart_for(part := corpus.take(inputs), member.categories, None, constraint).chart_over(member.grid)
        sums += len(part.words), chart.soft_sum(member.weights), chart.hard_sum(member.weights)
    return sums


def _parse(corpus: Corpus, members: list[_Member], prior: Prior | None, usual: Constraint, viterbi: bool) -> Parse:
    pieces = corpus.take(np.flatnonzero(corpus.lengths)).cut(piece_starts(corpus.offsets, corpus.after_mark))
    texts = _under_each(members, pieces)
    heads, confidence = np.zeros(len(corpus.words), np.int32), np.zeros(len(corpus.words))
    for inputs, constraint in _groups(pieces, usual):
        parts = {key: text.take(inputs) for key, text in texts.items()}
        part, first = parts[members[0].categories.key], members[0]
        posteriors = _mean_posteriors(members, parts, prior, constraint)
        if viterbi:
            chart = chart_for(part, first.categories, prior, constraint).chart_over(first.grid)
            found = chart.best_trees(first.weights, None, first.is_empty)[1]
        else:
            found = projective_trees(posteriors, part.offsets, part.fragments, constraint, part.known_heads)
        words = items_of(pieces.offsets, inputs)
        heads[words] = found
        confidence[words] = posteriors[arc_cells(found, part.offsets)]
    joined = join_pieces(heads, pieces.offsets, corpus.offsets)
    confidence[(heads == 0) & (joined > 0)] = 0
    fixed = with_known_heads(joined, corpus.known_heads, corpus.offsets)
    return Parse(fixed, np.where(corpus.known_heads != NO_HEAD, 1.0, confidence * (fixed == joined)))


def _groups(corpus: Corpus, usual: Constraint) -> Iterator[tuple[Ints, Constraint]]:
    """Inputs to parse together, in bounded memory. A user's heads outrank the punctuation constraint."""
    has_known = corpus.has_known_heads
    constraints: list[tuple[np.ndarray, Constraint]] = [(~has_known, usual), (has_known, "none")]
    for chosen, constraint in constraints:
        inputs = np.flatnonzero(chosen)[np.argsort(corpus.lengths[chosen], kind="stable")]
        for group in groups_of(corpus.lengths[inputs], _PAIRS_AT_ONCE):
            yield inputs[group], constraint
