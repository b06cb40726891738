"""The nets' recurrence: what each token remembers of those on its left, and of those on its right.

It is a gated moving average (Bradbury and others, 2017), so all products of matrices stay outside the loop:

    memory[t + 1] = keep[t] * memory[t] + (1 - keep[t]) * values[t]

The first half of the channels runs rightwards from the sentence's start, and the second leftwards from its end.
"""

import numpy as np
from autograd.extend import defvjp_argnums, primitive

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import kernel

_ONE = np.float32(1)


@primitive
def remembered(gates: Floats, values: Floats, lengths: Ints) -> Floats:
    """Rows are the tokens of sentences that are padded to one length. `gates` lie between -∞ (forget) and ∞ (keep)."""
    memory = np.zeros_like(values)
    _run(lengths, *(_in_halves(array, lengths) for array in (gates, values, memory)))
    return memory


def _gradients(_: object, memory: Floats, arguments: tuple, __: object) -> object:
    gates, values, lengths = arguments

    def run_back(slopes: Floats) -> tuple[Floats, Floats]:
        found = np.zeros_like(gates), np.zeros_like(values)
        _run_back(lengths, *(_in_halves(array, lengths) for array in (gates, values, memory, slopes, *found)))
        return found

    return run_back


defvjp_argnums(remembered, _gradients)


def _in_halves(array: Floats, lengths: Ints) -> Floats:
    """[sentence, token, direction, channel]"""
    return np.ascontiguousarray(array).reshape(len(lengths), -1, 2, array.shape[-1] // 2)


@kernel
def _run(lengths: Ints, gates: Floats, values: Floats, memory: Floats) -> None:
    for sentence, length in enumerate(lengths):
        for side, first, step in (0, 0, 1), (1, length - 1, -1):
            for token in range(first, first + step * (length - 1), step):
                gate, value = gates[sentence, token, side], values[sentence, token, side]
                old, new = memory[sentence, token, side], memory[sentence, token + step, side]
                for channel in range(len(gate)):
                    keep = (_ONE + gate[channel] / np.sqrt(_ONE + gate[channel] ** 2)) / (_ONE + _ONE)
                    new[channel] = value[channel] + keep * (old[channel] - value[channel])


@kernel
def _run_back(
    lengths: Ints, gates: Floats, values: Floats, memory: Floats, slopes: Floats, by_gate: Floats, by_value: Floats
) -> None:
    carried = np.empty_like(gates[0, 0, 0])
    for sentence, length in enumerate(lengths):
        for side, last, step in (0, length - 1, 1), (1, 0, -1):
            carried[:] = slopes[sentence, last, side]
            for token in range(last - step, last - step * length, -step):
                gate, value = gates[sentence, token, side], values[sentence, token, side]
                old, slope = memory[sentence, token, side], slopes[sentence, token, side]
                to_gate, to_value = by_gate[sentence, token, side], by_value[sentence, token, side]
                for channel in range(len(gate)):
                    shrink = _ONE / np.sqrt(_ONE + gate[channel] ** 2)
                    keep, steepness = (_ONE + gate[channel] * shrink) / (_ONE + _ONE), shrink**3 / (_ONE + _ONE)
                    to_gate[channel] = carried[channel] * (old[channel] - value[channel]) * steepness
                    to_value[channel] = carried[channel] * (_ONE - keep)
                    carried[channel] = slope[channel] + keep * carried[channel]
