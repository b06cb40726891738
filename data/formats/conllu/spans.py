"""From stretches of a text to a column, without making a Python string for each."""

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.column import Column

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def column_of(text: bytes, starts: Ints, ends: Ints) -> Column:
    """The strings `text[start:end]`, which are UTF-8, not empty, and free of zeros."""
    lengths = ends - starts
    doublings = np.frexp((lengths - 1) >> 3)[1]
    names: list[bytes] = []
    numbers = np.empty(len(starts), np.int32)
    for doubling in np.flatnonzero(np.bincount(doublings)).tolist():
        chosen = np.flatnonzero(doublings == doubling)
        distinct, places = _distinct(_padded(text, starts[chosen], lengths[chosen], 8 << doubling))
        numbers[chosen] = len(names) + places
        names += distinct.tolist()
    return Column(b"\0".join(names).decode().split("\0") if names else [], numbers)


def _padded(text: bytes, starts: Ints, lengths: Ints, width: int) -> np.ndarray:
    """The stretches, in ascending order, as an array of strings of one width."""
    strings = _windows(text.ljust(starts[-1] + width), width)[starts]
    masks = _windows(b"\xff" * width + bytes(width), width)[width - lengths]
    return (strings.view(np.uint64) & masks.view(np.uint64)).view(strings.dtype)


def _windows(text: bytes, width: int) -> np.ndarray:
    return np.ndarray(len(text) - width + 1, f"S{width}", text, strides=(1,))


def _distinct(strings: np.ndarray) -> tuple[np.ndarray, Ints]:
    """Few enough strings to hold them all, and the place of each. One that loses its slot to another is repeated."""
    cells, own = strings.view(np.uint64).reshape(len(strings), -1), np.arange(len(strings))
    bits = len(strings).bit_length() + 2
    hashes = cells @ np.cumprod(np.full(cells.shape[1], _MULTIPLIER))
    slots = ((hashes ^ (hashes >> 32)) * _MULTIPLIER >> (64 - bits)).view(np.int64)
    table = np.empty(1 << bits, np.int64)
    table[slots] = own
    alike = table[slots]
    differing = np.flatnonzero(cells.take(alike, axis=0) != cells) // cells.shape[1]
    alike[differing] = differing
    is_kept = alike == own
    return strings[is_kept], (np.cumsum(is_kept) - 1)[alike]
