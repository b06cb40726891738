"""Exchange clustering (Kneser and Ney 1993), in which a class also generates its words' spellings (Clark 2003)."""

from math import log
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import inlined, kernel

_SPELLING_SMOOTHING = 0.1


class Neighbours(NamedTuple):
    """For each word, the words that stand on one side of it, and how often."""

    offsets: Ints
    words: Ints
    counts: Ints

    @classmethod
    def of(cls, words: Ints, neighbours: Ints, size: int) -> "Neighbours":
        pairs, counts = np.unique(words.astype(np.int64) * size + neighbours, return_counts=True)
        return cls(np.searchsorted(pairs // size, np.arange(size + 1)), pairs % size, counts)


@inlined
def _tally(neighbours: Neighbours, word: int, classes: Ints, tally: Ints, present: Ints) -> tuple[int, int]:
    """Count a word's neighbours by class. Gives how many classes are present, and how often it meets itself."""
    found = itself = 0
    for at in range(neighbours.offsets[word], neighbours.offsets[word + 1]):
        other = neighbours.words[at]
        if other == word:
            itself = neighbours.counts[at]
            continue
        if tally[classes[other]] == 0:
            present[found] = classes[other]
            found += 1
        tally[classes[other]] += neighbours.counts[at]
    return found, itself


@inlined
def _add_gains(gains: Floats, pairs: Ints, other: int, count: int, x_log_x: Floats) -> None:
    """Of `count` more pairs of each class with another."""
    for c in range(len(gains)):
        gain = x_log_x[np.uint64(pairs[c] + count)] - x_log_x[np.uint64(pairs[c])]
        gains[c] += gain if c != other else 0.0


@kernel
def exchange_pass(
    before: Neighbours, after: Neighbours, spellings: Ints,
    order: Ints, choices: int, classes: Ints, x_log_x: Floats,
) -> int:  # fmt: skip
    """Move each word of `order` to the one of the first `choices` classes that makes the text likeliest.

    `spellings[word]` has a value for each of several features. Gives the number of words that moved.
    """
    size, values = max(classes.max() + 1, choices), spellings.max() + 1
    pairs, tokens = np.zeros((size, size), np.int64), np.zeros(size, np.int64)
    spelled, types = np.zeros((values, size), np.int64), np.zeros(size, np.int64)
    for word in range(len(classes)):
        types[classes[word]] += 1
        for value in spellings[word]:
            spelled[value, classes[word]] += 1
        for at in range(after.offsets[word], after.offsets[word + 1]):
            pairs[classes[word], classes[after.words[at]]] += after.counts[at]
            tokens[classes[word]] += after.counts[at]

    left, right = np.zeros(size, np.int64), np.zeros(size, np.int64)
    lefts, rights = np.empty(size, np.int64), np.empty(size, np.int64)
    features, moved, gains = spellings.shape[1], 0, np.empty(choices)
    for word in order:
        left_count, itself = _tally(before, word, classes, left, lefts)
        right_count, _ = _tally(after, word, classes, right, rights)
        frequency, home = itself, classes[word]
        for other in rights[:right_count]:
            frequency += right[other]
        for sign in (-1, 1):
            if sign == 1:
                for c in range(choices):
                    gains[c] = 2 * (x_log_x[tokens[c]] - x_log_x[tokens[c] + frequency])
                    gains[c] += x_log_x[pairs[c, c] + left[c] + right[c] + itself] - x_log_x[pairs[c, c]]
                for other in lefts[:left_count]:
                    _add_gains(gains, pairs[other], other, left[other], x_log_x)
                for other in rights[:right_count]:
                    _add_gains(gains, pairs[:, other], other, right[other], x_log_x)
                best = -np.inf
                for c in range(choices):
                    chance = types[c] + 1.0
                    for value in spellings[word]:
                        chance *= (spelled[value, c] + _SPELLING_SMOOTHING) / (
                            types[c] + _SPELLING_SMOOTHING * values / features
                        )
                    if gains[c] + log(chance) > best:
                        best, classes[word] = gains[c] + log(chance), c
            # Take the word out of its class, and on the second round put it into the best one.
            c = classes[word]
            for other in lefts[:left_count]:
                pairs[other, c] += sign * left[other]
            for other in rights[:right_count]:
                pairs[c, other] += sign * right[other]
            for value in spellings[word]:
                spelled[value, c] += sign
            pairs[c, c] += sign * itself
            tokens[c] += sign * frequency
            types[c] += sign
        moved += classes[word] != home
        for c in range(size):
            left[c] = right[c] = 0
    return moved
