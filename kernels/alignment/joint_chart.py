"""Inside-outside over the target's projective trees and its senses together, in O(k²n³) for k senses a word.

A node is a word with one of its senses. Each node has a half on each side, which is *open* while it may take more
children, and *closed* once it has stopped. A *link* is an arc between two nodes, with the halves that lie under it.
"""

from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import kernel

_STOP, _GO = 0, 1


class RuleValues(NamedTuple):
    """A number for each rule of some sentences: its weight, or its posterior. Sentences lie end to end."""

    arcs: Floats
    """[head × child, first or later child], with the root's weight first on the diagonal."""
    decisions: Floats
    """[head × edge of the half, side, stop or go]"""
    senses: Floats
    """[(1 + head's node) × child's node]; the first row is for the root."""


class SentenceOffsets(NamedTuple):
    """Where each sentence's part of each flat array begins."""

    offsets: Ints
    """Of each sentence's words."""
    nodes: Ints
    """Of each word's nodes."""
    pairs: Ints
    """Of each sentence's arcs and decisions."""
    links: Ints
    """Of each sentence's senses."""


def sum_over_trees(layout: SentenceOffsets, weights: RuleValues, posteriors: RuleValues) -> Floats:
    """Each sentence's total, which is 0 if out of range. The others' posteriors are added to `posteriors`."""
    totals = np.zeros(len(layout.offsets) - 1)
    for sentence in range(len(totals)):
        nodes = layout.nodes[layout.offsets[sentence] : layout.offsets[sentence + 1] + 1]
        n, size = len(nodes) - 1, nodes[-1] - nodes[0]
        inside, outside = ((np.zeros((size, 2, n)), np.zeros((size, 2, n)), np.zeros((size, size))) for _ in range(2))
        chart = nodes - nodes[0], *_part(layout, sentence, weights), *inside
        if 1e-290 < (total := _inside(*chart)) < 1e290:
            totals[sentence] = total
            _outside(*chart, total, *outside, *_part(layout, sentence, posteriors))
    return totals


def _part(layout: SentenceOffsets, sentence: int, rules: RuleValues) -> RuleValues:
    start, end = layout.offsets[sentence], layout.offsets[sentence + 1]
    n, size = end - start, layout.nodes[end] - layout.nodes[start]
    first, last = layout.pairs[sentence], layout.pairs[sentence + 1]
    return RuleValues(
        rules.arcs[first:last].reshape(n, n, 2),
        rules.decisions[first:last].reshape(n, n, 2, 2),
        rules.senses[layout.links[sentence] : layout.links[sentence + 1]].reshape(size + 1, size),
    )


@kernel
def _inside(
    nodes: Ints, arcs: Floats, decisions: Floats, senses: Floats, opened: Floats, closed: Floats, links: Floats
) -> float:
    n = len(nodes) - 1
    for width in range(n):
        for side in range(2):
            d = 2 * side - 1
            for h in range(0 if side else width, n - width if side else n):
                j = h + d * width
                for u in range(nodes[h], nodes[h + 1]):
                    half = 0.0 if width else 1.0
                    for v in range(nodes[j], nodes[j + 1] if width else 0):
                        under = 0.0
                        for k in range(h, j, d):
                            step = decisions[h, k, side, _GO] * arcs[h, j, 0 if k == h else 1]
                            under += opened[u, side, k] * step * closed[v, 1 - side, k + d]
                        links[u, v] = under * senses[1 + u, v]
                    for v in range(nodes[h + 1 if side else j], nodes[j + 1 if side else h]):
                        half += links[u, v] * closed[v, side, j]
                    opened[u, side, j], closed[u, side, j] = half, half * decisions[h, j, side, _STOP]

    total = 0.0
    for h in range(n):
        for u in range(nodes[h], nodes[h + 1]):
            total += arcs[h, h, 0] * senses[0, u] * closed[u, 0, 0] * closed[u, 1, n - 1]
    return total


@kernel
def _outside(
    nodes: Ints, arcs: Floats, decisions: Floats, senses: Floats, opened: Floats, closed: Floats, links: Floats,
    total: float, by_opened: Floats, by_closed: Floats, by_links: Floats,
    used_arcs: Floats, used_decisions: Floats, used_senses: Floats,
) -> None:  # fmt: skip
    """The same steps backwards. Each `by_` is the derivative of log(total) by the item that it is named after."""
    n = len(nodes) - 1
    for h in range(n):
        for u in range(nodes[h], nodes[h + 1]):
            root = arcs[h, h, 0] * senses[0, u] / total
            by_closed[u, 0, 0], by_closed[u, 1, n - 1] = root * closed[u, 1, n - 1], root * closed[u, 0, 0]
            used_senses[0, u] += by_closed[u, 0, 0] * closed[u, 0, 0]
            used_arcs[h, h, 0] += by_closed[u, 0, 0] * closed[u, 0, 0]
    for width in range(n - 1, -1, -1):
        for side in range(2):
            d = 2 * side - 1
            for h in range(0 if side else width, n - width if side else n):
                j = h + d * width
                for u in range(nodes[h], nodes[h + 1]):
                    used_decisions[h, j, side, _STOP] += by_closed[u, side, j] * closed[u, side, j]
                    by_half = by_opened[u, side, j] + by_closed[u, side, j] * decisions[h, j, side, _STOP]
                    for v in range(nodes[h + 1 if side else j], nodes[j + 1 if side else h]):
                        by_links[u, v] += by_half * closed[v, side, j]
                        by_closed[v, side, j] += by_half * links[u, v]
                    for v in range(nodes[j], nodes[j + 1] if width else 0):
                        used_senses[1 + u, v] += by_links[u, v] * links[u, v]
                        for k in range(h, j, d):
                            step = (
                                by_links[u, v]
                                * senses[1 + u, v]
                                * decisions[h, k, side, _GO]
                                * arcs[h, j, 0 if k == h else 1]
                            )
                            by_opened[u, side, k] += step * closed[v, 1 - side, k + d]
                            by_closed[v, 1 - side, k + d] += step * opened[u, side, k]
                            used = step * opened[u, side, k] * closed[v, 1 - side, k + d]
                            used_arcs[h, j, 0 if k == h else 1] += used
                            used_decisions[h, k, side, _GO] += used
