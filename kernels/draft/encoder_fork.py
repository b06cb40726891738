"""The fork that reads an encoder's vectors: how much of a say it gets, and what it says."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.draft.encoders import Encoder, EncoderFork, EncoderWeights
from lateen.data.draft.inputs import Analysis, Inputs
from lateen.data.draft.models import Drafter, quantised
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.tokens import NO_TAG, TAGS, Tokens
from lateen.kernels.draft.calibration import calibrated, calibration_for, traits_of
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.drafting import draft
from lateen.kernels.draft.opinions import opinion_of

_LEADS, _SHARES = (-0.1, 0, 0.15), (0, 0.5, 0.8)
"""The encoder's share of the join, by how many more of the heads it should find than the menders."""


def scale_of(vectors: Floats) -> Floats:
    """Standardising takes out of the vectors what tells one language from another."""
    return np.array([vectors.mean(0, dtype=np.float32), vectors.std(0, dtype=np.float32) + 1e-3])


def encoder_inputs(tokens: Tokens, vectors: Floats, scale: Floats) -> Inputs:
    columns = 3 * np.column_stack([tokens.tags[:, None] == np.arange(len(TAGS)), tokens.is_mark])
    table = quantised((vectors - scale[0]) / scale[1])
    return Inputs(table, np.arange(len(table)), quantised(columns), tokens.offsets)


def encoder_traits(tokens: Tokens, analysis: Analysis) -> Floats:
    return traits_of(np.array([(tokens.tags != NO_TAG).mean()]), analysis)


def fit_encoder(
    weights: EncoderWeights, encoder: Encoder, drafter: Drafter, sample: Tokens, vectors: Floats
) -> EncoderFork:
    """Each side's accuracy on a sample of the text is told from its confidence. No gold tree is read."""
    scale = scale_of(vectors)
    own = analyse([weights.net], encoder_inputs(sample, vectors, scale), sample)
    calibration = calibration_for(weights.trust, encoder_traits(sample, own))
    confidences = calibrated(own.confidence, calibration), draft(drafter, sample).confidence
    expected = [float(one[~sample.is_mark, 1].sum() / max((~sample.is_mark).sum(), 1)) for one in confidences]
    share = float(np.interp(expected[0] - expected[1], _LEADS, _SHARES))
    return EncoderFork(encoder, weights.net, scale, share, expected, calibration)


def with_encoder(drafter: Drafter, fork: EncoderFork) -> Drafter:
    """A drafter that gives the encoder no say does without it."""
    calibration = fork.share * fork.calibration + (1 - fork.share) * drafter.calibration
    return replace(drafter, encoder=fork, calibration=calibration) if fork.share else drafter


def encoder_opinion(fork: EncoderFork, tokens: Tokens, vectors: Floats) -> Opinion:
    return opinion_of([fork.net], encoder_inputs(tokens.in_pieces(), vectors, fork.scale), fork.share)
