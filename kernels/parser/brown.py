"""Bit strings for word classes, by merging them into a tree as Brown and others (1992) do."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import xlogy

from lateen.data.arrays import Floats
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.kernels.classes.context import ring_of


def bit_strings(classes: Categories, corpus: Corpus) -> Categories:
    """The same classes, each named by its path from the top of the tree. A shared prefix is a coarser class."""
    size = len(classes)
    text = ring_of(corpus, corpus.under(classes).tags, size).clip(max=size)
    bigrams = np.bincount(text * (size + 1) + np.roll(text, -1), minlength=(size + 1) ** 2)
    return replace(classes, names=paths(merges(bigrams.reshape(size + 1, -1).astype(float)), size))


def paths(pairs: Iterable[tuple[int, int]], size: int) -> list[str]:
    """Each leaf's path in a tree. The kth pair of nodes to be merged makes node `size + k`."""
    children = list(pairs)
    names = [""] * (size + len(children))
    for node, (left, right) in reversed(list(enumerate(children, size))):
        names[left], names[right] = names[node] + "0", names[node] + "1"
    return names[:size]


def merges(bigrams: Floats) -> Iterator[tuple[int, int]]:
    """Merge the two classes that lose the least mutual information between neighbours. The last class stays out."""
    counts, size = bigrams.copy(), len(bigrams) - 1
    nodes, is_open = list(range(size)), np.arange(size + 1) < size
    # What merging a and b gains in their rows and columns, as if the four cells between them were ordinary ones.
    shared = sum(_through(counts, other) for other in range(size + 1))
    for node in range(size, 2 * size - 1):
        own, totals = counts.diagonal(), counts.sum(axis=1)
        outgoing = own[:, None] + counts
        gains = shared - _gain(own[:, None], counts.T) - _gain(counts, own)
        gains += _gain(outgoing, outgoing.T) - 2 * _gain(totals[:, None], totals)
        gains[~np.triu(np.outer(is_open, is_open), 1)] = -np.inf
        a, b = map(int, np.unravel_index(gains.argmax(), gains.shape))
        yield nodes[a], nodes[b]
        shared -= _through(counts, a) + _through(counts, b)
        counts[a] += counts[b]
        counts[:, a] += counts[:, b]
        counts[b] = counts[:, b] = 0
        shared += _through(counts, a)
        shared[a] = shared[:, a] = (_gain(counts[a], counts) + _gain(counts[:, a], counts.T)).sum(axis=1)
        nodes[a], is_open[b] = node, False


def _through(counts: Floats, other: int) -> Floats:
    """For each pair of classes, the gain in the cells that they have with one other class."""
    return _gain(counts[:, other, None], counts[:, other]) + _gain(counts[other, :, None], counts[other])


def _gain(a: Floats, b: Floats) -> Floats:
    return xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b)
