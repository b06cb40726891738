"""Hashed features of every pair of words in a sentence, and their scores.

Each end is hashed once for each word, so a pair's key costs one exclusive or. A key has two weights, side by side in
memory: one for the pair's direction, and one for its direction and length.

Pairs are laid out as the chart's are: a matrix [modifier, head] for each sentence, with the root on the diagonal.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of
from lateen.kernels.features.hashing import GOLDEN, parts_of, slot, word_keys
from lateen.kernels.jit import inlined, kernel
from lateen.kernels.prefetch import prefetch

# fmt: off
END_TEMPLATES = (
    "h.word", "h.tag", "h.word h.tag", "m.word", "m.tag", "m.word m.tag",
    "h.word m.word", "h.tag m.tag", "h.word m.tag", "h.tag m.word", "h.word h.tag m.word m.tag",
    "h.word h.tag m.tag", "h.tag m.word m.tag", "h.word m.word m.tag", "h.word h.tag m.word",
)
NEIGHBOUR_TEMPLATES = (
    "h.tag-1 h.tag m.tag", "h.tag h.tag+1 m.tag", "h.tag m.tag-1 m.tag", "h.tag m.tag m.tag+1",
    "h.tag-1 h.tag m.tag-1 m.tag", "h.tag-1 h.tag m.tag m.tag+1",
    "h.tag h.tag+1 m.tag-1 m.tag", "h.tag h.tag+1 m.tag m.tag+1",
)
# fmt: on
WORD_PAIR_TEMPLATES = (*END_TEMPLATES, "h.tag b.tag m.tag", *NEIGHBOUR_TEMPLATES)
"""After McDonald, Crammer and Pereira (2005), over the columns `word` and `tag`."""


class PairFeatures(NamedTuple):
    """A text under some templates, which are ordered as plain ones, those with a hint, and those with `b`."""

    offsets: Ints
    pair_offsets: Ints
    heads: Ints
    modifiers: Ints
    plain: int
    hint_numbers: Ints
    hints: Ints
    """By pair and hint."""
    between: Ints
    gaps: Ints
    """How far back each word's value of `between` last stood."""

    @classmethod
    def of(
        cls, templates: Sequence[str], columns: Mapping[str, Ints], offsets: Ints,
        hints: Mapping[str, Ints] | None = None,
    ) -> "PairFeatures":  # fmt: skip
        """Columns have a number for each word, and hints one below 256 for each pair. `b` may name one column."""
        hints = hints or {}
        hinted, spanning = ([template for template in templates if parts_of(template, end)] for end in "pb")
        plain = [template for template in templates if template not in hinted + spanning]
        ordered = plain + hinted + spanning
        between = columns[parts_of(spanning[0], "b")[0][0]] if spanning else np.zeros(offsets[-1])
        order = np.argsort(between, kind="stable")
        gaps = np.full(len(between), len(between), np.int64)
        gaps[order[1:]] = np.where(between[order[1:]] == between[order[:-1]], np.diff(order), len(between))
        return cls(
            offsets,
            offsets_of(np.diff(offsets) ** 2),
            word_keys(ordered, columns, offsets, "h"),
            word_keys(ordered, columns, offsets, "m"),
            len(plain),
            np.array([list(hints).index(parts_of(template, "p")[0][0]) for template in hinted], np.int64),
            np.stack(list(hints.values()), axis=1).astype(np.uint8) if hints else np.zeros((0, 0), np.uint8),
            (between.astype(np.uint32) + np.uint32(1)) * np.uint32(GOLDEN),
            gaps,
        )


@inlined
def most_keys(features: PairFeatures, sentence: int) -> int:
    """The room that `pair_keys` needs."""
    templates = features.heads.shape[1]
    spanning = templates - features.plain - len(features.hint_numbers)
    return templates + spanning * (features.offsets[sentence + 1] - features.offsets[sentence])


@inlined
def pair_keys(features: PairFeatures, sentence: int, head: int, modifier: int, keys: Ints) -> int:
    """Write a pair's keys, and give their number. Words count from 0 in their sentence."""
    start = features.offsets[sentence]
    ours = features.modifiers[start + modifier]
    theirs = features.heads[start + head if head != modifier else len(features.heads) - 1]
    first_spanning = features.plain + len(features.hint_numbers)
    for template in range(first_spanning):
        keys[template] = ours[template] ^ theirs[template]
    pair = features.pair_offsets[sentence] + modifier * (features.offsets[sentence + 1] - start) + head
    for number in range(len(features.hint_numbers)):
        keys[features.plain + number] ^= features.hints[pair, features.hint_numbers[number]] * GOLDEN
    count, left = first_spanning, start + min(head, modifier)
    for template in range(first_spanning, len(ours)):
        for word in range(left + 1, start + max(head, modifier)):
            keys[count] = ours[template] ^ theirs[template] ^ features.between[word]
            count += word - features.gaps[word] <= left
    return count


@inlined
def pair_shifts(head: int, modifier: int) -> tuple[int, int]:
    """Where a pair's two weights stand in a key's row. Lengths are binned as 1, 2, 3, 4, 5, 6 to 10, and more."""
    length = abs(head - modifier) if head != modifier else modifier + 1
    direction = 8 * (head > modifier) + 16 * (head == modifier)
    return direction, direction + min(length, 6) + (length > 10)


@inlined
def _weight_sum(
    weights: Floats, keys: Ints, shifts: tuple[int, int], later: Ints, later_shifts: tuple[int, int]
) -> float:
    """Of one pair. Most of the time goes in waiting for memory, so meanwhile send for the weights of a later pair."""
    alone = joined = np.float32(0)
    for number in range(len(keys)):
        prefetch(weights, slot(weights, later[number], later_shifts[0]))
        prefetch(weights, slot(weights, later[number], later_shifts[1]))
        alone += weights[slot(weights, keys[number], shifts[0])]
        joined += weights[slot(weights, keys[number], shifts[1])]
    return alone + joined  # type: ignore[return-value]


@inlined
def pair_score(features: PairFeatures, weights: Floats, sentence: int, head: int, modifier: int, keys: Ints) -> float:
    """The sum of a pair's weights. `keys` is scratch space."""
    shifts = pair_shifts(head, modifier)
    return _weight_sum(weights, keys[: pair_keys(features, sentence, head, modifier, keys)], shifts, keys, shifts)


@kernel
def pair_scores(features: PairFeatures, weights: Floats, sentences: Ints, rightward_only: bool) -> Floats:
    """The matrices of these sentences, end to end. `rightward_only` leaves 0 unless the head comes first."""
    total = 0
    for sentence in sentences:
        total += features.pair_offsets[sentence + 1] - features.pair_offsets[sentence]
    scores, at = np.zeros(total), 0
    for sentence in sentences:
        n = features.offsets[sentence + 1] - features.offsets[sentence]
        keys, counts = np.empty((n, most_keys(features, sentence)), np.uint32), np.empty(n, np.int64)
        for modifier in range(n):
            heads = modifier if rightward_only else n
            for head in range(heads):
                counts[head] = pair_keys(features, sentence, head, modifier, keys[head])
            for head in range(heads):
                ours, later = keys[head, : counts[head]], min(head + 2, heads - 1)
                shifts, later_shifts = pair_shifts(head, modifier), pair_shifts(later, modifier)
                scores[at + modifier * n + head] = _weight_sum(weights, ours, shifts, keys[later], later_shifts)
        at += n * n
    return scores


@kernel
def add_pairs(features: PairFeatures, weights: Floats, sentence: int, amounts: Floats) -> None:
    """Add `amounts[modifier, head]` to each weight of each pair of a sentence: the transpose of `pair_scores`."""
    keys = np.empty(most_keys(features, sentence), np.uint32)
    for modifier in range(len(amounts)):
        for head in range(len(amounts)):
            if amounts[modifier, head] != 0:
                for number in range(pair_keys(features, sentence, head, modifier, keys)):
                    for shift in pair_shifts(head, modifier):
                        weights[slot(weights, keys[number], shift)] += amounts[modifier, head]
