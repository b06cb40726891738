"""The quasi-synchronous aligner for known trees on both sides (Smith and Eisner 2006).

Given its head's sense, a token picks a configuration, then whether the two keep their order, then one of the source
tokens that fit, and last its word.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from lateen.data.alignment import CONFIGURATIONS, NULL, Beliefs, Bitext, Senses
from lateen.data.arrays import Floats, Ints, offsets_of, owners
from lateen.data.heads import NO_HEAD
from lateen.kernels.alignment.agreement import support
from lateen.kernels.alignment.configurations import KINDS, SAME_NODE, UNLINKED, permitted, relations
from lateen.kernels.alignment.known_tree import Arcs, SenseTrees
from lateen.kernels.alignment.tallies import tally
from lateen.kernels.alignment.word_aligner import token_classes, unigram_entropy
from lateen.kernels.em import Step, run_em
from lateen.kernels.monitor import Monitor

STEPS = 4
_LEAST_POSTERIOR = 1e-3
_CONTEXT_WEIGHT, _WORD_WEIGHT = 20.0, 10.0
"""How many counts the coarser estimate is worth."""
_NULL_SUPPORT = 0.5
_FAR = 3


class Aligned(NamedTuple):
    """One direction's links under the model over both trees."""

    beliefs: Beliefs
    cross_entropy: float | None
    """Of the target's words given both trees, in bits per token, over the pairs that have an alignment."""
    uses: Floats
    """The expected number of arcs in each configuration, among those whose head is linked."""
    impossible: int
    """Pairs with no alignment, which can happen only when NULL is switched off."""


def align_trees(
    bitext: Bitext, source_heads: Ints, target_heads: Ints, start: Senses, others: Senses,
    allowed: Sequence[str] = CONFIGURATIONS, steps: int = STEPS, monitor: Monitor | None = None,
) -> Aligned:  # fmt: skip
    """EM over the senses of a word aligner, of which `others` are the other direction's.

    A pair with NO_HEAD on either side keeps the word aligner's posteriors.
    """
    sides = (bitext.source, source_heads), (bitext.target, target_heads)
    treeless = np.concatenate([owners(side.offsets)[heads == NO_HEAD] for side, heads in sides])
    source, target = (~np.isin(owners(side.offsets), treeless) for side, _ in sides)
    if not target.any():
        return Aligned(start.beliefs, None, np.zeros(KINDS), 0)
    kept = ((start.posteriors > _LEAST_POSTERIOR) | (start.positions == NULL)) & target[:, None]
    text = Bitext(bitext.source.only(source), bitext.target.only(target))
    trees = SenseTrees(
        target_heads[target], text.target.offsets, start.positions[kept], offsets_of(kept.sum(axis=1)[target])
    )
    configurations, words = (
        _Configurations(text, source_heads[source], trees, allowed),
        _Words(text, trees, start.ratios[kept]),
    )
    arcs, unigram = configurations.arcs, unigram_entropy(bitext.target)

    def evaluate(counts: list[Floats]) -> dict[str, Step]:
        sums = trees.sum(arcs, configurations.table(counts[0]), words.ratios(counts[1]))
        possible = np.isfinite(sums.log_totals)
        bits = -sums.log_totals[possible].sum() / np.log(2) / max(text.target.lengths[possible].sum(), 1)
        return {"cross_entropy": Step(unigram + bits, [sums.counts, sums.senses])}

    believed = start.posteriors[kept] + _LEAST_POSTERIOR
    first = trees.sum(arcs._replace(shares=np.ones_like(arcs.shares)), np.ones(configurations.shape), believed)
    last = run_em([first.counts, first.senses], evaluate, monitor, steps - 1, None)[1]["cross_entropy"]

    # The word aligner knows of word order and of the other direction, so it has a vote on the links.
    rules, links = last.counts
    votes = np.where(start.positions == NULL, _NULL_SUPPORT, support(bitext, start, others))[kept]
    sums = trees.sum(arcs, configurations.table(rules), np.sqrt(words.ratios(links) * believed) * votes)
    senses = replace(start, posteriors=np.where(target[:, None], 0, start.posteriors))
    senses.posteriors[kept] = sums.senses
    uses, impossible = sums.counts[:, 0].sum(axis=(0, 2)), int(np.isinf(sums.log_totals).sum())
    return Aligned(senses.beliefs, last.cost if sums.senses.any() else None, uses, impossible)


class _Configurations:
    """p(sense | the head's sense). A token's context is its class, its head's, and the side and length of its arc."""

    def __init__(self, bitext: Bitext, source_heads: Ints, trees: SenseTrees, allowed: Sequence[str]) -> None:
        classes, is_root = token_classes(bitext.target) + 1, trees.above < 0
        span = np.where(is_root, 0, np.clip(np.arange(len(classes)) - trees.above, -_FAR, _FAR))
        size = int(classes.max()) + 1
        child, head = (2 * ends + (span > 0) for ends in (classes, np.where(is_root, 0, classes[trees.above])))
        _, examples, contexts = np.unique(
            (child * 2 * size + head) * (_FAR + 1) + abs(span), return_index=True, return_inverse=True
        )
        self._child, self._head = child[examples], head[examples]
        self._length: Ints = abs(span[examples])
        self._pair = np.unique(self._child * 2 * size + self._head, return_inverse=True)[1]

        tokens, a, b = trees.arcs()
        found = relations(source_heads, bitext.source.offsets, owners(trees.offsets)[tokens], a, b)
        turned = (a > 0) & (found.kinds != UNLINKED) & (found.kinds != SAME_NODE) & ((b > a) != (span > 0)[tokens])
        starts, rules = offsets_of(np.bincount(tokens))[:-1], ((a == NULL) * KINDS + found.kinds) * 2 + turned
        self.shape, self._permitted = (len(examples), 2, KINDS, 2), permitted(allowed)
        self.arcs = Arcs(starts, contexts * prod(self.shape[1:]), rules, 1 / found.sizes_on_side)

    def table(self, counts: Floats) -> Floats:
        """[context, whether the head is NULL, kind, whether the order is turned]"""
        kinds = (counts[..., 0] + counts[..., 1]) * self._permitted
        overall = (kinds.sum(axis=0) + 1) * self._permitted
        overall /= overall.sum(axis=-1, keepdims=True)
        by_child, by_head = (_smoothed(kinds, ends, overall, _CONTEXT_WEIGHT) for ends in (self._child, self._head))
        by_both = _smoothed(kinds, self._pair, (by_child + by_head) / 2, _CONTEXT_WEIGHT)
        return by_both[..., None] * _smoothed(counts, self._length, 0.5, 1.0)


def _smoothed(counts: Floats, groups: Ints, coarser: Floats | float, weight: float) -> Floats:
    """For each context, the distribution over the last axis that its group has."""
    width = counts[0].size
    pooled = tally(groups[:, None] * width + np.arange(width), counts, groups.max() + 1, *counts.shape[1:])
    return (pooled[groups] + weight * coarser) / (pooled.sum(axis=-1, keepdims=True) + weight)[groups]


class _Words:
    """p(word | sense) / p(word), leaning on the word aligner's. As there, a link's own count is left out."""

    def __init__(self, bitext: Bitext, trees: SenseTrees, start: Floats) -> None:
        source, target, tokens = bitext.source, bitext.target, owners(trees.sense_offsets)
        self._start = start
        given = source.words[source.offsets[owners(target.offsets)][tokens] + trees.senses - 1]
        self._given = np.where(trees.senses == NULL, len(source.vocabulary), given).astype(np.int64)
        self._pairs = np.unique(self._given * len(target.vocabulary) + target.words[tokens], return_inverse=True)[1]
        self._rarity = len(target.words) / np.bincount(target.words)[target.words[tokens]]

    def ratios(self, counts: Floats) -> Floats:
        others, totals = (
            np.maximum(np.bincount(keys, counts)[keys] - counts, 0) for keys in (self._pairs, self._given)
        )
        return (others * self._rarity + _WORD_WEIGHT * self._start) / (totals + _WORD_WEIGHT)
