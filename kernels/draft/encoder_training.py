"""Learning from donors to tag and parse from an encoder's vectors, and how far that can be trusted."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.draft.donors import Donor
from lateen.data.draft.inputs import Supervision, Trial
from lateen.data.draft.weights import Net
from lateen.kernels.draft.calibration import trial_of
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.encoder_fork import encoder_inputs, encoder_traits, scale_of
from lateen.kernels.draft.net import new_net
from lateen.kernels.draft.rehearsal import examples_of
from lateen.kernels.draft.training import Schedule, trained
from lateen.kernels.monitor import Monitor

_TOKENS_A_DONOR, _TOKENS_A_TRIAL, _LONGEST_EXAMPLE = 9000, 1500, 80
_WIDTH, _LAYERS = 160, ["line", "own", "line"]
_SCHEDULE = Schedule(epochs=6, rate=0.003, dropout=0.15)
_SHARE_TAGGED = 0.2


def encoder_sample(donor: Donor) -> Donor:
    """The sentences that are worth encoding."""
    donor = donor.take(np.flatnonzero(donor.lengths <= max(_LONGEST_EXAMPLE, donor.lengths.min())))
    return donor.take(donor.tokens(donor.is_mark).sampled(_TOKENS_A_DONOR))


def train_encoder_net(
    donors: Sequence[Donor], vectors: Sequence[Floats], seed: int, monitor: Monitor | None = None
) -> Net:
    """Donors that the encoder does not know are among them, and teach the net to doubt."""
    rng, parts = np.random.default_rng(seed), []
    for donor, own in zip(donors, vectors, strict=True):
        tokens = donor.tokens(np.repeat(rng.random(len(donor)) < _SHARE_TAGGED, donor.lengths))
        parts.append(examples_of(donor, encoder_inputs(tokens, own, scale_of(own))))
    examples = Supervision.joined(parts)
    return trained(new_net(examples.inputs.width, _WIDTH, _LAYERS, rng), examples, _SCHEDULE, seed, monitor)


def encoder_trials(net: Net, donor: Donor, vectors: Floats) -> list[Trial]:
    """On a donor that the net has not met: as bare words, and with all its tags."""
    sentences, trials = donor.tokens(donor.is_mark).sampled(_TOKENS_A_TRIAL), []
    sample, own = donor.take(sentences), vectors[donor.tokens_of(sentences)]
    for tagged in False, True:
        tokens = sample.tokens(np.full(len(own), tagged))
        inputs = encoder_inputs(tokens, own, scale_of(vectors))
        analysis = analyse([net], inputs, tokens)
        trials.append(trial_of(analysis, examples_of(sample, inputs), encoder_traits(tokens, analysis)))
    return trials
