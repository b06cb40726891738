"""The bridge from induction: what an induced grammar believes of each arc, as evidence for the parser."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.grammar import Grammar
from lateen.data.parser import Sentences
from lateen.kernels.grammar import arc_posteriors
from lateen.kernels.pieces import groups_of
from lateen.kernels.trees import among_tokens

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
    corpus, is_word = grammar.reading.corpus(treebank).raw(), ~grammar.reading.punctuation(treebank)
    posteriors = arc_posteriors(grammar, corpus) if is_word.any() else np.zeros(0)
    return among_tokens(posteriors.astype(np.float32), text.offsets, is_word)


def levels(posteriors: Floats) -> Ints:
    """The band that each posterior falls in."""
    return np.searchsorted(_LEVELS, posteriors).astype(np.uint8)
