"""The word table p(token | sense), which backs off from words to stems, and then to tags and spelling.

A link's own count is left out of its probability. Otherwise a rare word would explain whatever it was first linked to.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lateen.data.alignment import Bitext, Side
from lateen.data.arrays import Floats, Ints, numbered, offsets_of
from lateen.kernels.alignment.cells import Block, Cells
from lateen.kernels.jit import kernel

_STEM_LETTERS = 4
_TAG_WEIGHT, _STEM_WEIGHT, _WORD_WEIGHT = 10.0, 20.0, 10.0
"""How many counts the coarser estimate is worth at each level."""
_GRADES = 11
_NEGLIGIBLE = 1e-3
_ACCENT = re.compile("[\u0300-\u036f]")


class Ratios(NamedTuple):
    """p(token | sense) / p(token) for every cell."""

    pairs: Ints
    """Each cell's place in the table."""
    table: Floats
    linked: Ints
    """The cells that have a count of their own to leave out, in order of their rows."""
    of_linked: Floats
    link_offsets: Ints
    """Of each row's links."""

    def of(self, block: Block) -> Floats:
        links = slice(self.link_offsets[block.tokens.start], self.link_offsets[block.tokens.stop])
        ratios = self.table.take(self.pairs[block.cells])
        ratios[self.linked[links] - block.cells.start] = self.of_linked[links]
        return ratios


class _Level(NamedTuple):
    """Words, stems or tags. A *type* is a word with a tag, so it has one *kind* at each level."""

    pairs: Ints
    """For each pair of types, its pair of kinds."""
    size: int
    kinds: Ints
    """Of each source type."""
    rarity: Floats
    """For each target type, 1 / p(its kind)."""
    weight: float


class WordTable:
    """The translation probabilities of a bitext's cells, backed off from words to coarser levels."""

    def __init__(self, bitext: Bitext) -> None:
        source, target, self.cells = bitext.source, bitext.target, Cells.of(bitext)
        (ours, source_types), (theirs, self._target_types) = _types(source), _types(target)
        self._pairs = pairs = self.cells.type_pairs(source_types, self._target_types)
        # The pairs of types are laid out as cells are, with a row for each target type.
        table = Cells(pairs.offsets, pairs.offsets[:-1])

        def level(given: Ints, generated: Ints, weight: float) -> _Level:
            kinds = table.type_pairs(given[ours][pairs.sources], generated[theirs])
            rarity = len(generated) / np.bincount(generated)[generated[theirs]]
            return _Level(kinds.of_cells, len(kinds.sources), given[ours], rarity.astype(np.float32), weight)

        self._tags = level(source.tags, target.tags, _TAG_WEIGHT)
        self._stems = level(_stems(source), _stems(target), _STEM_WEIGHT)
        self._words = level(source.words, target.words, _WORD_WEIGHT)
        words = source.words[ours][pairs.sources], target.words[theirs].repeat(np.diff(pairs.offsets))
        self._likeness = likeness(source.vocabulary, target.vocabulary, *words)
        grades = (self._likeness.take(pairs.of_cells[block.cells]) for block in self.cells.blocks(bitext))
        self._chance = _shares(np.sum([np.bincount(part, minlength=_GRADES) for part in grades], axis=0))

    def ratios(self, positions: Ints, counts: Floats) -> Ratios:
        """From the counts of the senses at these positions. NULL has none."""
        slots = np.flatnonzero(counts > _NEGLIGIBLE)
        rows, own = slots // counts.shape[1], counts.take(slots)
        cells = self.cells.rows[rows] + positions.take(slots) - 1
        pairs, link_offsets = self._pairs.of_cells[cells], offsets_of(np.bincount(rows, minlength=len(counts)))
        table, of_linked = np.ones(len(self._likeness), np.float32), np.ones(len(own), np.float32)
        sources, targets = self._pairs.sources[pairs], self._target_types[rows]
        by_source = np.bincount(sources, own, len(self._words.kinds))

        def refine(level: _Level) -> None:
            totals = (np.bincount(level.kinds, by_source)[level.kinds] + level.weight).astype(np.float32)
            estimate = level.pairs, np.zeros(level.size, np.float32), level.rarity, totals, np.float32(level.weight)
            _refine(*estimate, self._pairs.offsets, self._pairs.sources, table, pairs, sources, targets, own, of_linked)

        refine(self._tags)
        grades = self._likeness[pairs]
        spelling = (_shares(np.bincount(grades, own, _GRADES)) / self._chance).astype(np.float32)
        table *= spelling.take(self._likeness)
        of_linked *= spelling.take(grades)
        refine(self._stems)
        refine(self._words)
        return Ratios(self._pairs.of_cells, table, cells, of_linked, link_offsets)


def _types(side: Side) -> tuple[Ints, Ints]:
    """A token of each type, and each token's type."""
    distinct, types = np.unique(side.words.astype(np.int64) * len(side.tag_names) + side.tags, return_inverse=True)
    examples = np.empty(len(distinct), np.int64)
    examples[types] = np.arange(len(types))
    return examples, types


def _shares(counts: np.ndarray) -> Floats:
    """Smoothed alike for links and for all cells, so that a grade that is never seen says nothing."""
    return counts / max(counts.sum(), 1e-9) + 1e-4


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
def _refine(
    kinds: Ints, counts: Floats, rarity: Floats, totals: Floats, weight: np.float32,
    offsets: Ints, sources: Ints, table: Floats,
    pairs: Ints, link_sources: Ints, link_targets: Ints, own: Floats, of_linked: Floats,
) -> None:  # fmt: skip
    """Replace each ratio, in the table and of the links, by a level's estimate, which leans on it."""
    for link in range(len(own)):
        counts[kinds[pairs[link]]] += own[link]
    for link in range(len(own)):
        others = (counts[kinds[pairs[link]]] - own[link]) * rarity[link_targets[link]]
        of_linked[link] = (others + weight * of_linked[link]) / (totals[link_sources[link]] - own[link])
    for target in range(len(rarity)):
        for pair in range(np.uint64(offsets[target]), np.uint64(offsets[target + 1])):
            table[pair] = (counts[kinds[pair]] * rarity[target] + weight * table[pair]) / totals[sources[pair]]
