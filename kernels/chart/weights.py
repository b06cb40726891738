"""A table of weights, in each of the forms that the chart takes."""

from functools import cached_property

import numpy as np

from lateen.data.arrays import Floats
from lateen.kernels.chart.layout import FIXED_WEIGHTS

# Log weights are rounded to this, so that their sums are exact in any order and ties are true ties.
_QUANTUM = 2.0**-30


class Weights:
    """FIXED_WEIGHTS, and then the rules of arrays whose last axis has a rule's two weights."""

    def __init__(self, *parts: Floats) -> None:
        self.plain = np.concatenate([FIXED_WEIGHTS, *(part.reshape(-1, 2) for part in parts)])

    @classmethod
    def blank(cls, rules: int) -> "Weights":
        """So many rules in all, to be filled in through `plain` before any use."""
        weights = cls()
        weights.plain = np.zeros((rules, 2))
        weights.plain[: len(FIXED_WEIGHTS)] = FIXED_WEIGHTS
        return weights

    def __len__(self) -> int:
        return len(self.plain)

    @cached_property
    def logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.plain)

    @cached_property
    def scores(self) -> Floats:
        return rounded(self.logs)


def rounded(logs: Floats) -> Floats:
    scores = logs * (1 / _QUANTUM)
    np.rint(scores, out=scores)
    scores *= _QUANTUM
    return scores
