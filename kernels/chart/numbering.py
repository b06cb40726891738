"""Rule numbers for sparse models, whose few rules have codes too large to index a table."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels.chart.layout import FIRST_RULE, FORBIDDEN
from lateen.kernels.jit import inlined, kernel

_AT_ONCE = 512


class Numbering(NamedTuple):
    """An open-addressed hash table from `codes[i]` to rule `FIRST_RULE + i`. Any other code is FORBIDDEN."""

    codes: Ints
    slots: Ints

    @classmethod
    def of(cls, codes: Ints) -> "Numbering":
        numbering = cls(codes, np.full(4 << len(codes).bit_length(), FORBIDDEN, np.int32))
        if len(codes):
            _enter(numbering)
        return numbering

    def rules(self, codes: Ints) -> Ints:
        rules = np.empty(codes.shape, np.int64)
        _look_up_all(self, codes.ravel(), rules.reshape(-1))
        return rules


@inlined
def _first_slot(numbering: Numbering, code: int) -> np.uint64:
    return ((np.uint64(code) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & np.uint64(len(numbering.slots) - 1)


@inlined
def slot_of(numbering: Numbering, code: int) -> np.uint64:
    """The slot that holds a code, or else the free one where it belongs."""
    slot = _first_slot(numbering, code)
    while numbering.slots[slot] != FORBIDDEN and numbering.codes[np.uint32(numbering.slots[slot] - FIRST_RULE)] != code:
        slot = (slot + np.uint64(1)) & np.uint64(len(numbering.slots) - 1)
    return slot


@inlined
def look_up(numbering: Numbering, codes: Ints, rules: Ints) -> None:
    """Fill `rules`. The first two loops have no branch, so that many reads from memory are under way at once."""
    for at in range(len(codes)):
        rules[at] = numbering.slots[_first_slot(numbering, codes[at])]
    for at in range(len(codes)):
        taken_by = numbering.codes[np.uint64(max(rules[at] - FIRST_RULE, 0))]
        rules[at] |= -int((rules[at] != FORBIDDEN) & (taken_by != codes[at]))
    for at in range(len(codes)):
        if rules[at] < 0:
            rules[at] = numbering.slots[slot_of(numbering, codes[at])]


@kernel
def _enter(numbering: Numbering) -> None:
    for number in range(len(numbering.codes)):
        numbering.slots[slot_of(numbering, numbering.codes[number])] = FIRST_RULE + number


@kernel
def _look_up_all(numbering: Numbering, codes: Ints, rules: Ints) -> None:
    for start in range(0, len(codes), _AT_ONCE):
        look_up(numbering, codes[start : start + _AT_ONCE], rules[start : start + _AT_ONCE])
