"""Parsing any text with a grammar."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of, owners, positions
from lateen.data.categories import Categories
from lateen.data.corpus import MAX_WORDS, Corpus
from lateen.data.grammar import Counts, Grammar, Model, Prior, View
from lateen.data.grammar.view import Constraint
from lateen.data.reading import Reading
from lateen.data.treebank import NO_HEAD, head_indices, rootless
from lateen.kernels.chart import pair_rows, projective_trees
from lateen.kernels.grammar.unlexicalised import CategoryChart, cross_entropy
from lateen.kernels.trees import join_pieces

_PAIRS_AT_ONCE = 4_000_000
_PIECE = 100
"""A sentence too long to parse whole is cut into pieces of at most this many words."""


class Parse(NamedTuple):
    heads: Ints
    """For each word of the corpus: from 1 within its sentence, and 0 for the root."""
    confidence: Floats
    """The posterior of each word's arc."""


def arc_posteriors(grammar: Grammar, corpus: Corpus, constraint: Constraint = "loose") -> Floats:
    """The members' mean posteriors: each sentence's matrix [child, head], with the root's on the diagonal."""
    charts: dict[tuple[str, bytes], CategoryChart] = {}
    total = np.zeros((corpus.lengths**2).sum())
    for member in grammar.members:
        key = member.categories.key
        if key not in charts:
            charts = {key: chart_for(corpus, member.categories, grammar.prior, constraint)}
        total += charts[key].arc_posteriors(member.with_unseen())
    return total / len(grammar.members)


def chart_for(
    corpus: Corpus, categories: Categories, prior: Prior | None = None, constraint: Constraint = "loose"
) -> CategoryChart:
    """The chart of any text under a grammar's categories. It takes counts `with_unseen`."""
    recategorised = replace(corpus.under(categories), categories=categories.with_unseen())
    return CategoryChart(View(recategorised, prior, constraint))


def cross_entropies(grammar: Grammar, corpus: Corpus) -> Mapping[str, float | None]:
    """Of the sentences and of their best trees, in bits per word, under the first member without the prior."""
    member, corpus = grammar.members[0], corpus.raw()
    bits = {"sentences": 0.0, "best_trees": 0.0}
    for inputs, constraint in _groups(corpus):
        chart = chart_for(corpus.take(inputs), member.categories, None, constraint)
        totals = chart.log_likelihoods(member.with_unseen()), chart.best_trees(member.with_unseen(), 0)[0]
        for name, logs in zip(bits, totals, strict=True):
            bits[name] += cross_entropy(logs, chart.view) * len(chart.view.corpus.words) / len(corpus.words)
    return bits if len(corpus) else dict.fromkeys(bits)


def parse(grammar: Grammar, corpus: Corpus, viterbi: bool = False) -> Parse:
    """The trees with the most expected correct arcs; or with `viterbi`, the likeliest under the first member.

    A sentence's tree does not depend on the other sentences.
    """
    sentences = np.flatnonzero(corpus.lengths)
    pieces = corpus.take(sentences).cut(_cuts(corpus))
    heads, confidence = np.zeros(len(corpus.words), np.int32), np.zeros(len(corpus.words))
    for inputs, constraint in _groups(pieces):
        part = pieces.take(inputs)
        words = positions(part.offsets) + pieces.offsets[inputs][owners(part.offsets)]
        posteriors = arc_posteriors(grammar, part, constraint)
        if viterbi:
            chart = chart_for(part, grammar.members[0].categories, grammar.prior, constraint)
            found = chart.best_trees(grammar.members[0].with_unseen(), np.zeros(len(part), np.uint64))[1]
        else:
            found = projective_trees(posteriors, part.offsets, part.fragments, constraint, part.known_heads)
        heads[words] = found
        confidence[words] = posteriors[pair_rows(part.offsets) + np.where(found, found - 1, positions(part.offsets))]
    joined = join_pieces(heads, pieces.offsets, corpus.offsets)
    confidence[(heads == 0) & (joined > 0)] = 0
    fixed = _with_known_heads(joined, corpus)
    return Parse(fixed, np.where(corpus.known_heads != NO_HEAD, 1.0, confidence * (fixed == joined)))


def agreed_trees(members: list[Counts], view: View, model: Model) -> Counts:
    """The counts of the view's consensus trees."""
    return CategoryChart(view).count(parse(Grammar(members, Reading(), view.prior), view.corpus).heads, model)


def _cuts(corpus: Corpus) -> np.ndarray:
    """Where to cut the sentences that are too long: at the last mark that keeps a piece short, if there is one."""
    cuts = np.zeros(len(corpus.words), bool)
    for sentence in np.flatnonzero(corpus.lengths > MAX_WORDS):
        start, end = corpus.offsets[sentence : sentence + 2]
        while end - start > _PIECE:
            marks = np.flatnonzero(corpus.after_mark[start + 1 : start + _PIECE + 1])
            start += marks[-1] + 1 if len(marks) else _PIECE
            cuts[start] = True
    return cuts


def _groups(corpus: Corpus) -> Iterator[tuple[Ints, Constraint]]:
    """Inputs to parse together, in bounded memory. A user's heads outrank the punctuation constraint."""
    has_known = np.bincount(owners(corpus.offsets)[corpus.known_heads != NO_HEAD], minlength=len(corpus)) > 0
    constraints: list[tuple[np.ndarray, Constraint]] = [(~has_known, "loose"), (has_known, "none")]
    for chosen, constraint in constraints:
        inputs = np.flatnonzero(chosen)[np.argsort(corpus.lengths[chosen], kind="stable")]
        groups = offsets_of(corpus.lengths[inputs] ** 2)[:-1] // _PAIRS_AT_ONCE
        for group in np.unique(groups):
            yield inputs[groups == group], constraint


def _with_known_heads(heads: Ints, corpus: Corpus) -> Ints:
    """Put in the user's heads that no projective tree could hold, and mend the tree around them."""
    known, fixed = corpus.known_heads, heads.copy()
    for sentence in np.unique(owners(corpus.offsets)[(known != NO_HEAD) & (known != heads)]):
        words = slice(*corpus.offsets[sentence : sentence + 2])
        given, offsets = known[words], np.array([0, corpus.lengths[sentence]])
        tree = np.where(given == NO_HEAD, heads[words], given)
        root = int(np.argmax(given == 0) if (given == 0).any() else np.argmax(heads[words] == 0))
        while given[root] > 0:
            root = given[root] - 1
        tree[tree == 0], tree[root] = root + 1, 0
        while (lost := rootless(tree, offsets)).any():
            # Going up from a lost word ends in a cycle, which has an arc that the user did not give.
            word, above = int(np.argmax(lost)), head_indices(tree, offsets)
            for _ in tree:
                word = above[word]
            while given[word] != NO_HEAD:
                word = above[word]
            tree[word] = root + 1
        fixed[words] = tree
    return fixed
