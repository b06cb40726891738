"""`Draft`'s network: statistics, guessed tags, a grammar induced over them, and nets that mend and label its trees."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Ints
from lateen.data.draft.inputs import Analysis, Corrections
from lateen.data.draft.models import Drafter, Guesses, Statistics, TextModel
from lateen.data.draft.morphology import Morphology
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.splitting import Splitting
from lateen.data.draft.tokens import Tokens
from lateen.data.draft.weights import DonorWeights
from lateen.data.grammar import Grammar
from lateen.data.reading import Reading
from lateen.data.tags.lexicon import Lexicon
from lateen.kernels import draft
from lateen.workflows.stages import Stage, inline, join, optimizer, source, transform

_MOST_TOKENS, _SENTENCES_IN_A_RUN = 200_000, 20


@transform
def word_statistics(tokens: Tokens) -> Statistics:
    """A profile of each word that means the same in every language."""
    return draft.statistics_of(tokens)


@transform
def guess_tags(weights: DonorWeights, tokens: Tokens, statistics: Statistics, lexicon: Lexicon) -> Guesses:
    """What the donors' guessers make of each word."""
    return draft.guess(weights.guessers, tokens, statistics, lexicon)


@optimizer
def induce_grammar(tokens: Tokens, guesses: Guesses, reading: Reading) -> Grammar:
    """EM under the universal prior, over the guessed tags."""
    return draft.induce(tokens, guesses, reading)


@join
def sum_up(tokens: Tokens, statistics: Statistics, lexicon: Lexicon, guesses: Guesses, grammar: Grammar) -> TextModel:
    """What each word does in the induced trees, beside all else that is known of it."""
    return draft.text_model(tokens, statistics, lexicon, guesses, grammar)


@transform
def calibrate(weights: DonorWeights, model: TextModel, tokens: Tokens) -> Drafter:
    """Judge how far the menders can be trusted on this text."""
    return draft.drafter_of(weights, model, tokens)


@optimizer
def tune(
    drafter: Drafter, weights: DonorWeights, tokens: Tokens, statistics: Statistics, corrections: Corrections,
    *, seed: int,
) -> list:  # fmt: skip
    """The drafter once it has learned from the checked sentences, and its trial on them."""
    return list(draft.tune(drafter, weights.guessers, tokens, statistics, corrections, seed))


@inline
def tuned_drafter(tuning: list) -> Drafter:
    return tuning[0]


@inline
def with_conventions(drafter: Drafter, splitting: Splitting, morphology: Morphology) -> Drafter:
    return replace(drafter, splitting=splitting, morphology=morphology)


@transform
def mend(
    drafter: Drafter, tokens: Tokens, heads: Ints, labels: Ints, opinions: Sequence[Opinion | None] = ()
) -> Analysis:
    """Tags and labelled trees, which keep all that is given."""
    return draft.draft(drafter, tokens, heads, labels, [opinion for opinion in opinions if opinion])


@transform
def suggest(tokens: Tokens, is_checked: Bools, count: int) -> Ints:
    """The sentences that would teach the most."""
    return draft.suggest(tokens, is_checked, count)


def sentences_to_learn(tokens: Tokens, is_begun: Bools | bool = False) -> Ints:
    """The weights have met no text of over 200,000 tokens, so of a longer one, runs from all over it are taken."""
    chosen = np.isin(np.arange(len(tokens)), tokens.sampled(_MOST_TOKENS, _SENTENCES_IN_A_RUN))
    return np.flatnonzero(chosen | is_begun)


class FirstPass(NamedTuple):
    """The stages up to the guessed tags."""

    weights: Stage
    tokens: Stage
    lexicon: Stage
    statistics: Stage
    guesses: Stage

    @classmethod
    def of(cls, weights: DonorWeights, tokens: Tokens, lexicon: Lexicon) -> "FirstPass":
        """The statistics do not depend on the tags, so they outlast corrections."""
        tokens = tokens.in_pieces()
        statistics = word_statistics(source(tokens.untagged(), "words"))
        given = source(weights, "weights"), source(tokens, "text"), source(dict(lexicon), "lexicon")
        return cls(*given, statistics, guess_tags(given[0], given[1], statistics, given[2]))


def drafting(first: FirstPass, reading: Reading) -> Stage:
    """The drafter, before it has learned from any checked tree."""
    grammar = induce_grammar(first.tokens, first.guesses, reading)
    model = sum_up(first.tokens, first.statistics, first.lexicon, first.guesses, grammar)
    return calibrate(first.weights, model, first.tokens)
