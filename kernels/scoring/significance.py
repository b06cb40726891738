"""Whether a difference in accuracy is more than chance."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints

_RESAMPLES = 1000


class Difference(NamedTuple):
    """In points of accuracy."""

    gain: float
    gain_low: float
    gain_high: float
    """The ends of a 95% interval."""
    p_value: float
    """Two-sided: how often a resample strays as far from the gain as the gain is from 0."""


def paired_bootstrap(gains: Ints | Floats, words: Ints, seed: int = 0) -> Difference:
    """From [sentence]: how many more words one system gets right than another, and how many are scored."""
    random, gain = np.random.default_rng(seed), 100 * float(gains.sum()) / max(int(words.sum()), 1)
    draws = (random.integers(len(words), size=len(words)) for _ in range(_RESAMPLES))
    resampled = np.array([100 * gains[draw].sum() / max(words[draw].sum(), 1) for draw in draws])
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return Difference(gain, low, high, (1 + int((abs(resampled - gain) >= abs(gain)).sum())) / (1 + _RESAMPLES))
