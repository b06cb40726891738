"""A whole draft without Luigi: learning a language from its text, and parsing any text with what was learned."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.donors import LABELS, NO_LABEL
from lateen.data.draft.inputs import Analysis
from lateen.data.draft.models import Drafter, Statistics, TextModel
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import PUNCT, Tokens
from lateen.data.draft.weights import DonorWeights, Net
from lateen.data.heads import NO_HEAD
from lateen.data.reading import Reading
from lateen.data.tags.lexicon import Lexicon
from lateen.kernels.draft.calibration import (
    UNTUNED,
    calibrated,
    calibration_for,
    calibration_of_mean,
    knowledge_traits,
    traits_of,
)
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.guessing import guess
from lateen.kernels.draft.induction import induce
from lateen.kernels.draft.mending import mending_inputs, text_model
from lateen.kernels.pieces import groups_of
from lateen.kernels.trees import join_pieces, with_known_heads

_TOKENS_FOR_CALIBRATION = 3000
_PAIRS_AT_ONCE = 1_500_000


def learn_text(guessers: Sequence[Net], tokens: Tokens, statistics: Statistics, lexicon: Lexicon) -> TextModel:
    """Guess the tags, induce a grammar over them, and sum up both for the menders."""
    guesses = guess(guessers, tokens, statistics, lexicon)
    return text_model(tokens, statistics, lexicon, guesses, induce(tokens, guesses, Reading("induced")))


def drafter_of(weights: DonorWeights, model: TextModel, tokens: Tokens) -> Drafter:
    """The donors' menders, with their confidence calibrated to this text."""
    drafter, knowledge = Drafter(model, weights.menders, list(LABELS), UNTUNED), knowledge_traits(tokens, model)
    found = calibration_over(drafter, tokens, lambda alone: calibration_for(weights.trust, traits_of(knowledge, alone)))
    return replace(drafter, calibration=found)


def calibration_over(drafter: Drafter, tokens: Tokens, of_one: Callable[[Analysis], Floats]) -> Floats:
    """The drafter's calibration, shifted to suit a text. `of_one` gives a single mender's, from its draft of it."""
    sample = tokens.sample(_TOKENS_FOR_CALIBRATION)
    inputs = mending_inputs(drafter.text, sample)
    together, *each = (
        analyse(nets, inputs, sample, drafter.labels) for nets in [drafter.menders, *zip(drafter.menders)]
    )
    alone = np.concatenate([calibrated(one.confidence, of_one(one))[one.tags != PUNCT] for one in each])
    return calibration_of_mean(together.confidence[together.tags != PUNCT], alone, drafter.calibration)


def draft(
    drafter: Drafter,
    tokens: Tokens,
    heads: Ints | None = None,
    labels: Ints | None = None,
    opinions: Sequence[Opinion] = (),
) -> Analysis:
    """Tag and parse a text, in bounded memory. Its given tags are kept, and so are these known heads and labels."""
    known = np.full(len(tokens.tags), NO_HEAD) if heads is None else heads
    labels = np.full(len(known), NO_LABEL) if labels is None else labels
    pieces, local, parts = tokens.in_pieces(), tokens.heads_in_pieces(known), []
    for group in groups_of(pieces.lengths, _PAIRS_AT_ONCE):
        part, chosen = pieces.take(group), pieces.tokens_of(group)
        inputs = mending_inputs(drafter.text, part)
        opinion = Opinion.joined([one.take(group) for one in opinions]) if opinions else None
        parts.append(analyse(drafter.menders, inputs, part, drafter.labels, local[chosen], labels[chosen], opinion))
    found = Analysis.joined(parts)
    found = replace(found, confidence=calibrated(found.confidence, drafter.calibration).astype(np.float32))
    if len(pieces) == len(tokens):
        return found
    joined = with_known_heads(join_pieces(found.heads, pieces.offsets, tokens.offsets), known, tokens.offsets)
    return _with_roots_joined(found, joined, np.where(labels == NO_LABEL, drafter.labels.index("parataxis"), labels))


def _with_roots_joined(found: Analysis, heads: Ints, labels: Ints) -> Analysis:
    """The root of a later piece takes one of these labels, and its head is a mere guess."""
    hung = (found.heads == 0) & (heads > 0)
    confidence: Floats = found.confidence * ~(hung[:, None] & np.array([False, True, True]))
    return Analysis(found.tags, heads, np.where(hung, labels, found.labels), confidence)
