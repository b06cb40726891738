"""Directed accuracy by sentence length, arc length and tag, as rows of a table."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from lateen.data import tagsets
from lateen.data.arrays import Ints
from lateen.data.treebank import head_indices
from lateen.kernels.scoring import Gold, percent

ROOT = "root"
_SENTENCE_LIMITS = (5, 10, 15, 20, 30, 40)
_ARC_LIMITS = (1, 2, 3, 6, 10)


def by_sentence_length(gold: Gold, heads: Ints) -> list[dict[str, Any]]:
    correct, bands = gold.correct(heads), np.searchsorted(_SENTENCE_LIMITS, gold.lengths[gold.sentences])
    return [
        {"length": name, "words": int(chosen.sum()), "accuracy": percent(correct[chosen])}
        for band, name in enumerate(_band_names(_SENTENCE_LIMITS))
        if (chosen := gold.scored & (bands == band)).any()
    ]


def by_arc_length(gold: Gold, heads: Ints) -> list[dict[str, Any]]:
    """Recall is over the gold arcs of a length, and precision over the parsed ones. Lengths leave out punctuation."""
    correct, place = gold.correct(heads), np.cumsum(~gold.is_mark)

    def bands(heads: Ints) -> Ints:
        lengths = np.abs(place[head_indices(heads, gold.offsets)] - place)
        return np.where(heads == 0, 0, 1 + np.searchsorted(_ARC_LIMITS, lengths))

    gold_bands, parsed_bands, rows = bands(gold.heads), bands(heads), []
    for band, name in enumerate([ROOT, *_band_names(_ARC_LIMITS)]):
        wanted, found = (correct[gold.scored & (these == band)] for these in (gold_bands, parsed_bands))
        counts = {"length": name, "gold_arcs": len(wanted), "parsed_arcs": len(found)}
        if len(wanted) or len(found):
            rows.append(counts | {"recall": percent(wanted), "precision": percent(found)})
    return rows


def by_tag(gold: Gold, heads: Ints, column: str = "auto") -> list[dict[str, Any]]:
    """The commonest tags first, each with the tags of the heads in its commonest mistake."""
    tags = np.array([*tagsets.tag_column(gold.treebank, column), ROOT], object)
    correct, own = gold.correct(heads), tags[:-1]
    gold_above, parsed_above = (tags[head_indices(these, gold.offsets)] for these in (gold.heads, heads))
    wrong = gold.scored & ~correct
    right = Counter(own[gold.scored & correct])
    mistakes = Counter(zip(own[wrong], parsed_above[wrong], gold_above[wrong], strict=True))
    commonest = {tag: f"{found} for {wanted}" for (tag, found, wanted), _ in reversed(mistakes.most_common())}
    return [
        {"tag": tag, "words": words, "accuracy": 100 * right[tag] / words, "commonest_wrong_head": commonest.get(tag)}
        for tag, words in Counter(own[gold.scored]).most_common()
    ]


def _band_names(limits: Sequence[int]) -> list[str]:
    bands = zip([1, *(limit + 1 for limit in limits)], limits, strict=False)
    return [*(f"{low}–{high}" if low < high else str(high) for low, high in bands), f"over {limits[-1]}"]
