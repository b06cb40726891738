"""Writing out the rules of every span once, so that each pass only has to gather their weights."""

import numpy as np

from lateen.data.arrays import Ints
from lateen.kernels.chart.arithmetic import differs, opaque, spread
from lateen.kernels.chart.factors import Codes
from lateen.kernels.chart.lanes import LANES, Integers, load, set_lane, store
from lateen.kernels.chart.layout import (
    ARCS,
    LAST_RESORT,
    LEFT,
    RIGHT,
    Batches,
    rules_of,
    words_in,
)
from lateen.kernels.chart.numbering import Numbering, look_up
from lateen.kernels.jit import inlined, kernel

_HEAD, _OTHER, _OWN, _CUTS, _FRAGMENT, _PRESENT, _PARTS = 0, 2, 4, 6, 8, 9, 10


@inlined
def _lay_out(parts: Ints, batches: Batches, batch: int, codes: Codes, loose: bool) -> None:
    """Put the parts of each word's codes in lanes."""
    fragments = batches.fragments
    for lane in range(opaque(LANES)):
        begin, length = words_in(batches, batch, lane)
        for i in range(length):
            word, at = np.uint64(begin + i), opaque(i) * _PARTS
            set_lane(parts, at + _FRAGMENT, lane, fragments[word])
            set_lane(parts, at + _PRESENT, lane, -1)
            for side, beyond in (LEFT, max(i - 1, 0)), (RIGHT, min(i + 1, length - 1)):
                cuts = loose & (beyond != i) & (fragments[np.uint64(begin + beyond)] == fragments[word])
                set_lane(parts, at + _CUTS + side, lane, -np.int64(cuts))
                set_lane(parts, at + _HEAD + side, lane, codes.head[side, word])
                set_lane(parts, at + _OTHER + side, lane, codes.other[side, word])
                set_lane(parts, at + _OWN + side, lane, codes.own[side, word])
        for i in range(length, batches.widths[batch]):
            set_lane(parts, opaque(i) * _PARTS + _PRESENT, lane, 0)


@kernel
def write_rules(
    rules: Ints, batches: Batches, start: int, stop: int, table: int, codes: Codes, numbering: Numbering, loose: bool
) -> None:
    """Fill in the ARCS or the DECISIONS of a range of batches. Spare cells get code 0, which is FORBIDDEN.

    With `loose`, so does a half that ends in the midst of another fragment than its head's.
    """
    widest = batches.widths[stop - 1]
    parts, found = np.empty(widest * _PARTS * LANES, np.int64), np.empty(widest * 2 * LANES, np.int64)
    numbers = np.empty_like(found) if len(numbering.codes) else found
    ring, across, every_bit = Integers(0, 1), spread(codes.across), spread(-1)
    for batch in range(start, stop):
        _lay_out(parts, batches, batch, codes, loose)
        n, first_span = batches.widths[batch], batches.span_offsets[batch]
        for i in range(n - 1, -1, -1):
            for j in range(i, n):
                distance = spread(codes.by_distance[min(j - i, len(codes.by_distance) - 1)])
                apart = differs(load(ring, parts, i * _PARTS + _FRAGMENT), load(ring, parts, j * _PARTS + _FRAGMENT))
                for side in range(2):
                    head, other = (i if side else j) * _PARTS + side, (j if side else i) * _PARTS + side
                    code = load(ring, parts, head + _HEAD) + load(ring, parts, other + _OTHER)
                    code = code + distance + (across & apart) if i < j else load(ring, parts, head + _OWN)
                    allowed = differs(apart & load(ring, parts, other + _CUTS), every_bit)
                    store(found, 2 * (j - i) + side, code & allowed & load(ring, parts, j * _PARTS + _PRESENT))
            if len(numbering.codes):
                look_up(numbering, found[: 2 * (n - i) * LANES], numbers)
            for cell in range(2 * (n - i)):
                number = load(ring, numbers, opaque(cell))
                store(rules, rules_of(first_span, n, i, i + (cell >> 1)) + table + (cell & 1), number + number)


@kernel
def keep_known_heads(rules: Ints, batches: Batches, known: Ints) -> None:
    """Make arcs against `known` heads a last resort."""
    for batch in range(len(batches.widths)):
        n, first_span = batches.widths[batch], batches.span_offsets[batch]
        for lane in range(opaque(LANES)):
            begin, length = words_in(batches, batch, lane)
            for d in range(length):
                for h in range(length if known[begin + d] >= 0 else 0):
                    if known[begin + d] != (0 if h == d else h + 1):
                        at = rules_of(first_span, n, min(h, d), max(h, d)) + ARCS + (RIGHT if d > h else LEFT)
                        set_lane(rules, at, lane, 2 * LAST_RESORT)
