"""The word table p(token | sense), which backs off from words to stems, and then to tags and spelling.

A link's own count is left out of its probability. Otherwise a rare word would explain whatever it was first linked to.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lateen.data.alignment import Bitext, Side
from lateen.data.arrays import Floats, Ints, numbered
from lateen.kernels.alignment.cells import Cells, TypePairs
from lateen.kernels.jit import kernel

_STEM_LETTERS = 4
_TAG_WEIGHT, _STEM_WEIGHT, _WORD_WEIGHT = 10.0, 20.0, 10.0
"""How many counts the coarser estimate is worth at each level."""
_GRADES = 11
_NEGLIGIBLE = 1e-3
_ACCENT = re.compile("[\u0300-\u036f]")


class _Level(NamedTuple):
    pairs: Ints
    """For each cell."""
    size: int
    source: Ints
    """Each token's type."""
    rarity: Floats
    """For each target token, 1 / p(type)."""
    weight: float

    @classmethod
    def of(cls, pairs: TypePairs, source: Ints, target: Ints, weight: float) -> "_Level":
        return cls(pairs.of_cells, len(pairs.sources), source, len(target) / np.bincount(target)[target], weight)


class Lexicon:
    """The translation probabilities of a bitext's cells, backed off from words to coarser levels."""

    def __init__(self, bitext: Bitext) -> None:
        self.cells = cells = Cells.of(bitext)
        source, target = bitext.source, bitext.target
        words = cells.type_pairs(source.words, target.words)
        self._words = _Level.of(words, source.words, target.words, _WORD_WEIGHT)
        self._stems, self._tags = (
            _Level.of(cells.type_pairs(*types), *types, weight)
            for types, weight in [
                ((_stems(source), _stems(target)), _STEM_WEIGHT),
                ((source.tags, target.tags), _TAG_WEIGHT),
            ]
        )
        self._likeness = likeness(source.vocabulary, target.vocabulary, words.sources, words.targets)[words.of_cells]
        self._chance = _shares(np.bincount(self._likeness, minlength=_GRADES), cells.rows[-1])

    def ratios(self, positions: Ints, counts: Floats) -> Floats:
        """Each cell's p(token | sense) / p(token), from the counts of the senses at these positions."""
        rows, slots = np.nonzero((positions > 0) & (counts > _NEGLIGIBLE))
        links, columns = counts[rows, slots], positions[rows, slots] - 1
        cells, sources = self.cells.rows[rows] + columns, self.cells.first_source[rows] + columns
        own, ratios = np.zeros(self.cells.rows[-1], np.float32), np.ones(self.cells.rows[-1], np.float32)
        own[cells] = links
        _refine(self.cells, self._tags, cells, sources, own, ratios)
        spelling = _shares(np.bincount(self._likeness[cells], links, _GRADES), links.sum()) / self._chance
        ratios *= spelling.astype(np.float32)[self._likeness]
        for level in self._stems, self._words:
            _refine(self.cells, level, cells, sources, own, ratios)
        return ratios


def _shares(counts: np.ndarray, total: float) -> Floats:
    """Smoothed alike for links and for all cells, so that a grade that is never seen says nothing."""
    return counts / max(total, 1e-9) + 1e-4


def _stems(side: Side) -> Ints:
    return numbered([word[:_STEM_LETTERS] for word in side.vocabulary])[1][side.words]


def likeness(first: Sequence[str], second: Sequence[str], firsts: Ints, seconds: Ints) -> Ints:
    """For pairs of words, the share of their letter pairs that they have in common, from 0 to 10."""
    ours, theirs = _letter_pairs(first), _letter_pairs(second)
    common = sum(np.bitwise_count(a[firsts] & b[seconds]).astype(np.int16) for a, b in zip(ours, theirs, strict=True))
    sizes = [np.bitwise_count(masks).sum(axis=0, dtype=np.int16) for masks in (ours, theirs)]
    return (2 * (_GRADES - 1) * common // (sizes[0][firsts] + sizes[1][seconds])).astype(np.int8)


def _letter_pairs(words: Sequence[str]) -> Ints:
    """[4, word]: each word's pairs of letters, without accents, as a set of 256 bits."""
    text = _ACCENT.sub("", unicodedata.normalize("NFD", "\0" + "\0".join(words) + "\0"))
    letters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    bits = (letters[:-1] * np.uint32(65599) + letters[1:]) * np.uint32(2654435761) >> np.uint32(24)
    masks = np.zeros((len(words), 256), bool)
    masks[np.cumsum(letters[:-1] == 0) - 1, bits] = True
    return np.packbits(masks, axis=1).view(np.uint64).T.copy()


@kernel
def _refine(cells: Cells, level: _Level, linked: Ints, sources: Ints, own: Floats, ratios: Floats) -> None:
    """Replace each cell's ratio by this level's estimate, which leans on it."""
    counts, totals = np.zeros(level.size, np.float32), np.zeros(level.source.max() + 1)
    for link in range(len(linked)):
        counts[level.pairs[linked[link]]] += own[linked[link]]
        totals[level.source[sources[link]]] += own[linked[link]]
    by_token, weight = totals[level.source].astype(np.float32), np.float32(level.weight)
    for row in range(len(level.rarity)):
        start, end, rarity = cells.rows[row], cells.rows[row + 1], np.float32(level.rarity[row])
        pairs, mine, total, ratio = (
            level.pairs[start:end],
            own[start:end],
            by_token[cells.first_source[row] :],
            ratios[start:end],
        )
        for cell in range(end - start):
            others = max(counts[np.uint32(pairs[cell])] - mine[cell], np.float32(0))
            ratio[cell] = (others * rarity + weight * ratio[cell]) / (total[cell] - mine[cell] + weight)
