"""The network that learns from donors to read an encoder's vectors.

One net learns from them all. Two more learn from half each, and their trials on the other half show how confidence
turns into accuracy, on languages that the encoder knows and on those that it does not.
"""

from collections.abc import Mapping

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.draft.donors import Donor
from lateen.data.draft.encoders import Encoder, EncoderWeights
from lateen.data.draft.inputs import Trial
from lateen.data.draft.weights import Net
from lateen.kernels import draft
from lateen.kernels.monitor import Monitor
from lateen.workflows.draft.encoder import encode
from lateen.workflows.stages import Stage, join, optimizer, source, transform


@optimizer
def train_encoder_net(donors: list[Donor], vectors: list[Floats], *, seed: int, monitor: Monitor) -> Net:
    return draft.train_encoder_net(donors, vectors, seed, monitor)


@transform
def try_encoder_net(net: Net, donor: Donor, vectors: Floats) -> list[Trial]:
    """On a donor that it has not met."""
    return draft.encoder_trials(net, donor, vectors)


@join
def gather_encoder_weights(encoder: Encoder, net: Net, trials: list[list[Trial]], names: list[str]) -> EncoderWeights:
    """With a model of its accuracy."""
    return EncoderWeights(encoder, net, draft.fit_trust([trial for part in trials for trial in part]), names)


def learn_encoder_weights(
    donors: Mapping[str, Donor], parts: list[list[str]], encoder: Encoder
) -> tuple[Stage, dict[str, Stage]]:
    """The weights, and each donor's trials."""
    samples, vectors = {}, {}
    for name, donor in donors.items():
        sample = draft.encoder_sample(donor)
        words = source(sample.tokens(np.zeros(len(sample.tags), bool)), f"{name}: words")
        samples[name], vectors[name] = source(sample, name), encode(encoder, words).named(f"{name}: vectors")

    def net_of(names: list[str]) -> Stage:
        return train_encoder_net([samples[name] for name in names], [vectors[name] for name in names])

    halves = [[name for part in parts[first::2] for name in part] for first in (0, 1)]
    trials: dict[str, Stage] = {}
    for half, other in halves, halves[::-1]:
        net = net_of(other).named("net of half the donors")
        trials |= {name: try_encoder_net(net, samples[name], vectors[name]).named(f"{name}: trial") for name in half}
    return gather_encoder_weights(encoder, net_of(list(donors)), list(trials.values()), list(donors)), trials
