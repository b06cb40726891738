"""What passes between the stages of alignment: for each token, the few tokens that it may translate."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.records import record

NULL, UNUSED = 0, -1
_NEGLIGIBLE = 0.005


@record
class Beliefs:
    """One direction's links that are not negligible."""

    tokens: Ints
    """The generated token, counted through its whole side."""
    positions: Ints
    """Its sense, from 0 within the other sentence."""
    posteriors: Floats


@record
class Senses:
    """For one direction, tables [target token, sense]. Each token's first sense is NULL."""

    positions: Ints
    """From 1 within the source sentence; UNUSED once no other token is likely at all."""
    posteriors: Floats
    """The expected count of each link."""
    ratios: Floats
    """p(token | sense) / p(token)."""

    @property
    def beliefs(self) -> Beliefs:
        kept = (self.positions > NULL) & (self.posteriors > _NEGLIGIBLE)
        return Beliefs(np.nonzero(kept)[0].astype(np.int32), self.positions[kept] - 1, self.posteriors[kept])
