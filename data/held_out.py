"""Holding out part of a text."""

import numpy as np

from lateen.data.arrays import Ints


def hold_out_tenths(count: int, seed: int, parts: int = 1, most: int | None = None) -> list[Ints]:
    """Split the numbers below `count` at random: those that are kept, and then `parts` held-out tenths, each in order.

    A tenth has at least one number while any is left, and at most `most`.
    """
    size = min(max(1, count // 10), most or count)
    *held_out, kept = np.split(np.random.default_rng(seed).permutation(count), size * np.arange(1, parts + 1))
    return [np.sort(part) for part in (kept, *held_out)]
