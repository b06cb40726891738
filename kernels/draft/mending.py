"""The menders' inputs: each word's own statistics, what the guessers made of it, and the trees induced from that."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.inputs import Inputs
from lateen.data.draft.models import Guesses, Statistics, TextModel, quantised
from lateen.data.draft.tokens import Tokens
from lateen.data.grammar import Grammar
from lateen.data.tags.lexicon import Lexicon
from lateen.kernels.draft.evidence import ONE_TAG, known_columns, listed_tags, spread, token_columns
from lateen.kernels.draft.guessing import by_word
from lateen.kernels.draft.induction import best_tags, induced_arcs
from lateen.kernels.draft.likeness import by_affix, by_nearest
from lateen.kernels.draft.new_words import lenders_of
from lateen.kernels.draft.roles import roles_in, word_order
from lateen.kernels.draft.serial import one_blas_thread


@one_blas_thread
def text_model(
    tokens: Tokens, statistics: Statistics, lexicon: Lexicon, guesses: Guesses, grammar: Grammar
) -> TextModel:
    """The borrowed statistics are left out: with them a mender learns its donors' words by heart."""
    types, likeness = tokens.types.numbers, statistics.likeness
    tags = best_tags(tokens, guesses.tags[types])
    roles = _roles(tokens, tags, induced_arcs(grammar, tokens, tags))
    is_word = by_word(types, tokens.is_mark[:, None] * 1.0)[:, 0] < 0.5
    weights = (np.log1p(statistics.vocabulary.counts) * is_word).astype(np.float32)
    both, order = np.hstack([guesses.roles, by_word(types, roles)]), word_order(roles, ONE_TAG[tags])
    columns = [
        known_columns(tokens, statistics, lexicon),
        spread(guesses.tags, weights, tokens, statistics),
        np.log(guesses.tags + 0.01) / 2 + 1.8,
        2 * both,
        by_nearest(likeness, both, weights) + by_affix(likeness.affixes[1], both, weights),
        2 * guesses.tags @ order,
        2 * guesses.tags @ order[:, 2:].T,
    ]
    table = np.hstack([statistics.own, quantised(np.hstack(columns))])
    entries = {word: list(listed) for word, listed in lexicon.items()}
    return TextModel(statistics.vocabulary, table, guesses.tags.astype(np.float16), entries, grammar)


@one_blas_thread
def mending_inputs(model: TextModel, tokens: Tokens) -> Inputs:
    """For any text of the model's language. A sentence's inputs do not depend on the other sentences."""
    words, types = tokens.types.names, tokens.types.numbers
    rows = np.array([model.vocabulary.numbers.get(word, -1) for word in words], int)
    table, odds = model.table[rows], model.tags[rows].astype(np.float32)
    if len(new := np.flatnonzero(rows < 0)):
        spellings = [words[number] for number in new.tolist()]
        lenders = lenders_of(spellings, model.vocabulary)
        used = np.unique(lenders.indices)
        table[new] = np.rint(lenders[:, used] @ model.table[used])
        odds[new] = lenders[:, used] @ model.tags[used].astype(np.float32) + listed_tags(spellings, model.lexicon)
    tags = best_tags(tokens, odds[types])
    induced = induced_arcs(model.grammar, tokens, tags)
    own = token_columns(tokens, rows[types], model.vocabulary, model.lexicon)
    return Inputs(table, types, np.hstack([own, quantised(2 * _roles(tokens, tags, induced))]), tokens.offsets, induced)


def _roles(tokens: Tokens, tags: Ints, induced: Ints) -> Floats:
    return roles_in(induced / np.float32(255), tokens.offsets, ONE_TAG[tags])
