"""Rule numbers for sparse models, whose few rules have codes too large to index a table."""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels.chart.layout import FIRST_RULE, FORBIDDEN
from lateen.kernels.jit import inlined, kernel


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
        return _look_up_all(self, codes.ravel()).reshape(codes.shape)


@inlined
def slot_of(numbering: Numbering, code: int) -> int:
    mask = len(numbering.slots) - 1
    slot = np.int64((np.uint64(code) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(32)) & mask
    while numbering.slots[slot] != FORBIDDEN and numbering.codes[numbering.slots[slot] - FIRST_RULE] != code:
        slot = (slot + 1) & mask
    return slot  # type: ignore[return-value]


@inlined
def look_up(numbering: Numbering, code: int) -> int:
    return numbering.slots[slot_of(numbering, code)]


@kernel
def _enter(numbering: Numbering) -> None:
    for number in range(len(numbering.codes)):
        numbering.slots[slot_of(numbering, numbering.codes[number])] = FIRST_RULE + number


@kernel
def _look_up_all(numbering: Numbering, codes: Ints) -> Ints:
    rules = np.empty(len(codes), np.int64)
    for number in range(len(codes)):
        rules[number] = look_up(numbering, codes[number])
    return rules
