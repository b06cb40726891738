"""Labelled accuracy, and whether a difference in accuracy is more than chance."""

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.parser import Column, Sentences
from lateen.kernels.scoring import Gold, has_labels, percent

_RESAMPLES = 1000


def accuracies(gold: Gold, heads: Ints, labels: Column) -> dict[str, float | None]:
    """`Gold.scores`; and if both sides have labels, `labelled`, which ignores subtypes such as the `:poss` of UD."""
    scores, sides = gold.scores(heads), (gold.treebank.column("labels"), labels)
    if not all(map(has_labels, sides)):
        return scores
    same = np.equal(*np.split(Column.joined(sides).map(lambda label: label.partition(":")[0]).numbers, 2))
    return scores | {"labelled": percent((gold.correct(heads) & same)[gold.scored])}


def accuracies_of(gold: Gold, parsed: Sentences) -> dict[str, float | None]:
    return accuracies(gold, parsed.drafted.heads, parsed.drafted.labels)


def tagging_accuracy(gold: Sentences, tagged: Sentences) -> dict[str, float | None]:
    """Over all tokens: of the coarse tag, and of all parts together."""
    pairs = {"coarse": (gold.tag_part(0), tagged.tag_part(0)), "whole": (gold.tags, tagged.tags)}
    return {name: percent(np.equal(ours.strings(), theirs.strings())) for name, (ours, theirs) in pairs.items()}


def interval(gains: Ints, words: Ints, seed: int = 0) -> tuple[float, float]:
    """A 95% interval, in points, for a gain in accuracy, from each sentence's: a paired bootstrap."""
    random = np.random.default_rng(seed)
    draws = (random.integers(len(words), size=len(words)) for _ in range(_RESAMPLES))
    low, high = np.percentile([100 * gains[draw].sum() / max(words[draw].sum(), 1) for draw in draws], [2.5, 97.5])
    return float(low), float(high)
