"""What the donors teach: the contents of `weights.npz`. It holds their names, and none of their words."""

from functools import cached_property
from pathlib import Path

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.records import record

SHIPPED_WEIGHTS = Path(__file__).with_name("weights.npz")


@record
class Net:
    """A tagger, an arc scorer and a labeller in one."""

    layers: list[str]
    """Where each layer looks: along the `line` of words, or along the `induced` arcs or the net's `own`."""
    halves: dict[str, Floats]
    """The matrices, in half precision."""

    @classmethod
    def of(cls, layers: list[str], weights: dict[str, Floats]) -> "Net":
        return cls(layers, {name: matrix.astype(np.float16) for name, matrix in weights.items()})

    @cached_property
    def weights(self) -> dict[str, Floats]:
        return {name: matrix.astype(np.float32) for name, matrix in self.halves.items()}


@record
class Trust:
    """A model of accuracy, with a row each for tags, heads, and heads with labels."""

    coefficients: Floats
    """Of a logistic regression on a token's confidence and its text's traits."""
    margins: Floats
    """How far the accuracy of four held-out texts in five lay from the estimate."""


@record
class DonorWeights:
    """Each guesser and each mender was trained without one part of the donors."""

    guessers: list[Net]
    menders: list[Net]
    trust: Trust
    donors: list[str]
