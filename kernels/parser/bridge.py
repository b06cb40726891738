"""The bridge from induction: what an induced grammar believes of each arc, as evidence for the parser."""

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of, owners, positions
from lateen.data.grammar import Grammar
from lateen.data.parser import Sentences
from lateen.kernels.chart import pair_rows
from lateen.kernels.grammar import arc_posteriors
from lateen.kernels.pieces import groups_of

TEMPLATES = ("p.grammar",)
TRUST = 0.1
"""An arc's score starts from this times its posterior, so that a parser with no trees follows the grammar.

It is a tenth of MIRA's margin: with much more, a few dozen trees can no longer overrule the grammar.
"""

_LEVELS = np.array([1e-3, 0.01, 0.1, 0.3, 0.6, 0.9])
_PAIRS_AT_ONCE = 1_000_000


def token_posteriors(grammar: Grammar, text: Sentences) -> Floats:
    """The grammar's arc posteriors for every pair of tokens. It gives none to punctuation."""
    parts = groups_of(text.lengths, _PAIRS_AT_ONCE)
    return np.concatenate([_token_posteriors(grammar, text.take(part)) for part in parts])


def _token_posteriors(grammar: Grammar, text: Sentences) -> Floats:
    treebank = text.treebank()
    corpus, words = grammar.reading.corpus(treebank), np.flatnonzero(~grammar.reading.punctuation(treebank))
    posteriors = np.zeros((text.lengths**2).sum(), np.float32)
    if len(words):
        rows = offsets_of(corpus.lengths[owners(corpus.offsets)])
        modifiers = owners(rows)
        heads = corpus.offsets[owners(corpus.offsets)][modifiers] + positions(rows)
        cells = pair_rows(text.offsets)[words[modifiers]] + positions(text.offsets)[words[heads]]
        posteriors[cells] = arc_posteriors(grammar, corpus.raw())
    return posteriors


def levels(posteriors: Floats) -> Ints:
    """The band that each posterior falls in."""
    return np.searchsorted(_LEVELS, posteriors).astype(np.uint8)
