"""The heart of a draft: a grammar that EM induces from the text under its guessed tags, and that grammar's arcs."""

from dataclasses import replace
from functools import cache

import numpy as np

from lateen.data.arrays import Floats, Ints, items_of, offsets_of
from lateen.data.draft.models import Guesses
from lateen.data.draft.tokens import NO_TAG, PUNCT, Tokens
from lateen.data.grammar import RICH, Counts, Grammar, View
from lateen.data.grammar.prior import read_prior
from lateen.data.reading import Reading, is_punctuated
from lateen.kernels.grammar import arc_posteriors, fit_model
from lateen.kernels.parallel.threads import in_threads
from lateen.kernels.pieces import groups_of
from lateen.kernels.trees import among_tokens

_PAIRS_AT_ONCE = 200_000
_SCHEDULE = ("split", 15, 5), ("short", 45, 8)
"""For each member of the grammar: a view, its length, and the steps on it."""

_universal_prior = cache(read_prior)


def best_tags(tokens: Tokens, odds: Floats) -> Ints:
    """Each token's given tag, or else its likeliest. Only marks are PUNCT."""
    likeliest = np.where(np.arange(odds.shape[1]) == PUNCT, -1, odds).argmax(1)
    return np.select([tokens.tags != NO_TAG, tokens.is_mark], [tokens.tags, PUNCT], likeliest)


def induce(tokens: Tokens, guesses: Guesses, reading: Reading) -> Grammar:
    """A few steps of EM under the universal prior. The menders learned from the trees of this very schedule."""
    reading = replace(reading, all_complete=not is_punctuated(tokens.offsets, tokens.is_mark))
    corpus = tokens.corpus(best_tags(tokens, guesses.tags[tokens.types.numbers]), reading.all_complete)
    prior, start = _universal_prior().suited_to(corpus), Counts.empty(corpus.categories)
    views = [(View(corpus.view(kind, length), prior), steps) for kind, length, steps in _SCHEDULE]
    return Grammar([fit_model(start, view, RICH, max_steps=steps) for view, steps in views], reading, prior)


def induced_arcs(grammar: Grammar, tokens: Tokens, tags: Ints) -> Ints:
    """The posteriors as `Inputs.induced` holds them. Marks have none."""
    corpus = tokens.corpus(tags, grammar.reading.all_complete)
    starts = offsets_of(corpus.lengths**2)
    among_words = np.zeros(starts[-1], np.uint8)

    def fill(sentences: Ints) -> None:
        among_words[items_of(starts, sentences)] = np.rint(255 * arc_posteriors(grammar, corpus.take(sentences)))

    order = np.argsort(corpus.lengths, kind="stable")[np.count_nonzero(corpus.lengths == 0) :]
    in_threads(fill, [order[group] for group in groups_of(corpus.lengths[order], _PAIRS_AT_ONCE)])
    return among_tokens(among_words, tokens.offsets, ~tokens.is_mark)
