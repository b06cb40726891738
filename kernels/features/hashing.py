"""The one feature hasher: templates over words, and their places in a table of weights.

A template is a string of parts, such as `h.word h.tag m.tag-1`. A part names a column of numbers, at the head `h`
or the modifier `m` and perhaps some words away; `b.tag` is each distinct value between the two, and `p.name` is a
hint about the pair as a whole. `pairs.py` joins the two ends.
"""

import re
import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints, numbered, owners, positions
from lateen.kernels.jit import inlined, kernel

ROW = 256
"""The most weights that may follow one key. Rows overlap, so that an unused weight takes no room."""

_PART = re.compile(r"([hmbp])\.([a-z_0-9]+)([+-]\d+)?")
GOLDEN = 0x9E3779B1


def hashed(items: Sequence[str]) -> Ints:
    """A column of numbers for strings, the same in every process, so that a model needs no vocabulary."""
    names, numbers = numbered(items)
    return np.array([zlib.crc32(name.encode()) for name in names], np.uint32)[numbers]


def new_weights(bits: int) -> Floats:
    """A table of zeros for 2 ** bits keys."""
    return np.zeros(2**bits + ROW, np.float32)


def word_keys(templates: Sequence[str], columns: Mapping[str, Ints], offsets: Ints, end: str = "m") -> Ints:
    """By word and template, the hash of the parts at one end. A last row stands for the root."""
    place, lengths = positions(offsets), np.diff(offsets)[owners(offsets)]
    shifted: dict[tuple[str, int], Ints] = {}
    keys = np.empty((len(templates), len(place) + 1), np.uint32)
    for row, template in zip(keys, templates, strict=True):
        row[:] = zlib.crc32(f"{end} {template}".encode()) * GOLDEN % 2**32  # Bare checksums would cancel out.
        for name, shift in parts_of(template, end):
            if (name, shift) not in shifted:
                inside = (place + shift >= 0) & (place + shift < lengths)
                shifted[name, shift] = np.where(inside, np.roll(columns[name], -shift), 2**31).astype(np.uint32)
            _mix_in(row, shifted[name, shift])
    return np.ascontiguousarray(keys.T)


def parts_of(template: str, end: str) -> list[tuple[str, int]]:
    """The columns that a template reads at one end of a pair, each with its offset from that word."""
    matches = [_PART.fullmatch(part) for part in template.split()]
    if not all(matches):
        raise ValueError(f"not a template: {template!r}")
    return [(match[2], int(match[3] or 0)) for match in matches if match and match[1] == end]


@inlined
def mixed(key: int, value: int) -> int:
    """A key joined with one more number."""
    bits = np.uint64(np.uint64(key) << np.uint64(32) | np.uint64(np.uint32(value))) * np.uint64(0x9E3779B97F4A7C15)
    return np.uint32(((bits ^ (bits >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(32))  # type: ignore[return-value]


@kernel
def _mix_in(keys: Ints, values: Ints) -> None:
    for word in range(len(values)):
        keys[word] = mixed(keys[word], values[word])


@inlined
def slot(weights: Floats, key: int, shift: int) -> int:
    """The place of one of a key's weights. It is unsigned, which spares numba a test for negative indices."""
    return np.uint64((key & (len(weights) - ROW - 1)) + shift)  # type: ignore[return-value]
