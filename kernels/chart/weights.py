"""A table of weights, in each of the forms that the chart takes."""

from functools import cached_property
from math import inf, log

import numpy as np

from lateen.data.arrays import Floats
from lateen.kernels.chart.layout import FIRST_RULE, FIXED_WEIGHTS
from lateen.kernels.jit import inlined, kernel

# Log weights are rounded to this, so that their sums are exact in any order and ties are true ties.
_QUANTUM = 2.0**-30


class Weights:
    """FIXED_WEIGHTS, and then the rules of arrays whose last axis has a rule's two weights."""

    log_prior = 0.0
    """What the M-step that gave these weights adds to the log likelihood, in the objective that it maximises."""

    def __init__(self, *parts: Floats) -> None:
        self.plain = np.concatenate([FIXED_WEIGHTS, *(part.reshape(-1, 2) for part in parts)])

    @classmethod
    def blank(cls, rules: int) -> "Weights":
        """So many rules in all, to be filled in through `plain` before any use."""
        weights = cls()
        weights.plain = np.zeros((rules, 2))
        weights.plain[: len(FIXED_WEIGHTS)] = FIXED_WEIGHTS
        return weights

    def __getstate__(self) -> dict[str, Floats]:
        return {"plain": self.plain}  # The other forms are quicker made than sent.

    def __len__(self) -> int:
        return len(self.plain)

    @cached_property
    def suit_singles(self) -> bool:
        return suit_singles(self.plain[FIRST_RULE:])

    @cached_property
    def logs(self) -> Floats:
        logs = np.empty_like(self.plain)
        _take_logs(self.plain, logs)
        return logs

    @cached_property
    def scores(self) -> Floats:
        return rounded(self.logs)


def suit_singles(values: Floats) -> bool:
    """Whether a product of two of these is in the range of single precision. Some processors are slow below it."""
    return not (((values > 0) & (values < 1e-15)) | (values > 1e15)).any()


def rounded(logs: Floats) -> Floats:
    """Logs of any shape, rounded so that their sums are exact."""
    scores = logs * (1 / _QUANTUM)
    np.rint(scores, out=scores)
    scores *= _QUANTUM
    return scores


@kernel
def _take_logs(weights: Floats, logs: Floats) -> None:
    """Most of a sparse model's weights are 0, 1, or equal in both columns."""
    for rule in range(len(weights)):
        first, second = weights[rule, 0], weights[rule, 1]
        logs[rule, 0] = _log(first)
        logs[rule, 1] = logs[rule, 0] if second == first else _log(second)


@inlined
def _log(weight: float) -> float:
    return 0.0 if weight == 1 else -inf if weight == 0 else log(weight)
