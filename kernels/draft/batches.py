"""Sentences of about one length, padded, so that a net reads them in a few large products of matrices."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints, offsets_of
from lateen.data.draft.inputs import Inputs
from lateen.data.draft.models import STEP


class Batch(NamedTuple):
    tokens: Ints
    """[sentence, place]: numbers in the text. Padding repeats the sentence's last."""
    lengths: Ints
    features: Floats
    """[sentence * place, column]"""
    pairs: Ints
    """[sentence, child, head]: places among the text's matrices, which are laid end to end."""
    induced: Floats | None

    @property
    def is_token(self) -> Bools:
        return np.arange(self.tokens.shape[1]) < self.lengths[:, None]

    @property
    def is_pair(self) -> Bools:
        return self.is_token[:, :, None] & self.is_token[:, None, :]


class Batches:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._lengths = inputs, inputs.lengths
        self.pair_offsets = offsets_of(self._lengths**2)

    def groups(self, size: int, rng: np.random.Generator | None = None) -> list[Ints]:
        """The sentences in groups of about `size` tokens, padding included; shuffled if there is an `rng`."""
        order = np.arange(len(self._lengths)) if rng is None else rng.permutation(len(self._lengths))
        order = order[np.argsort(-self._lengths[order], kind="stable")]
        lengths, start = self._lengths[order], 0
        groups: list[Ints] = []
        ends = np.searchsorted(-lengths, -0.7 * lengths)  # No sentence is padded by more than half.
        while start < len(order) and lengths[start]:
            groups.append(order[start : min(start + max(1, size // lengths[start]), ends[start])])
            start += len(groups[-1])
        return groups if rng is None else [groups[number] for number in rng.permutation(len(groups))]

    def of(self, sentences: Ints) -> Batch:
        inputs, lengths = self._inputs, self._lengths[sentences]
        places = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        tokens = inputs.offsets[sentences, None] + places
        starts = np.add(self.pair_offsets[sentences, None], places * lengths[:, None])
        pairs = starts[:, :, None] + places[:, None, :]
        rows = np.hstack([inputs.columns[tokens.ravel()], inputs.table[inputs.words[tokens.ravel()]]])
        batch = Batch(tokens, lengths, rows * np.float32(STEP), pairs, None)
        if inputs.induced is None:
            return batch
        return batch._replace(induced=inputs.induced[pairs] * batch.is_pair / np.float32(255))
