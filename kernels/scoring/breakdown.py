"""Directed accuracy by sentence length, arc length and tag, as rows of a table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.column import narrowed
from lateen.data.heads import head_indices
from lateen.data.tags import tagsets
from lateen.kernels.scoring.gold import Gold, percent

ROOT = "root"
_SENTENCE_LIMITS = (5, 10, 15, 20, 30, 40)
_ARC_LIMITS = (1, 2, 3, 6, 10)
_ARC_BANDS = 1 + np.searchsorted(_ARC_LIMITS, np.arange(_ARC_LIMITS[-1] + 2)).astype(np.int8)


def by_sentence_length(gold: Gold, heads: Ints) -> list[dict[str, Any]]:
    """A row for each band of lengths, from heads [token]."""
    correct, bands = gold.correct(heads), np.searchsorted(_SENTENCE_LIMITS, gold.lengths)
    return [
        {"length": name, "words": int(chosen.sum()), "accuracy": percent(correct[chosen])}
        for band, name in enumerate(_band_names(_SENTENCE_LIMITS))
        if (chosen := gold.scored_in(bands == band)).any()
    ]


def by_arc_length(gold: Gold, heads: Ints) -> list[dict[str, Any]]:
    """Recall is over the gold arcs of a length, and precision over the parsed ones. Lengths leave out punctuation."""
    correct, place = gold.correct(heads), np.cumsum(~gold.is_mark, dtype=np.int32)

    def bands(heads: Ints) -> Ints:
        lengths = np.abs(place[head_indices(heads, gold.offsets)] - place)
        return _ARC_BANDS[lengths.clip(max=len(_ARC_BANDS) - 1)] * (heads != 0)

    gold_bands, parsed_bands, rows = bands(gold.heads), bands(heads), []
    for band, name in enumerate([ROOT, *_band_names(_ARC_LIMITS)]):
        wanted, found = (correct[gold.scored & (these == band)] for these in (gold_bands, parsed_bands))
        counts = {"length": name, "gold_arcs": len(wanted), "parsed_arcs": len(found)}
        if len(wanted) or len(found):
            rows.append(counts | {"recall": percent(wanted), "precision": percent(found)})
    return rows


def by_tag(gold: Gold, heads: Ints, column: str = "auto") -> list[dict[str, Any]]:
    """The commonest tags first, each with the tags of the heads in its commonest mistake."""
    tags, correct = tagsets.tag_column(gold.treebank, column), gold.correct(heads)
    names, own, wrong = [*tags.names, ROOT], tags.numbers, gold.scored & ~correct
    padded, shape = np.append(own, np.int32(len(tags.names))), (len(names),) * 3
    parsed_above, gold_above = (padded[head_indices(these, gold.offsets)[wrong]] for these in (heads, gold.heads))
    mistakes, _ = _commonest(np.ravel_multi_index((own[wrong], parsed_above, gold_above), shape))
    triples = np.transpose(np.unravel_index(mistakes[::-1], shape)).tolist()
    commonest = {tag: f"{names[found]} for {names[wanted]}" for tag, found, wanted in triples}
    right = np.bincount(own[gold.scored & correct], minlength=len(names)).tolist()
    return [
        {
            "tag": names[tag],
            "words": words,
            "accuracy": 100 * right[tag] / words,
            "commonest_wrong_head": commonest.get(tag),
        }
        for tag, words in np.transpose(_commonest(own[gold.scored])).tolist()
    ]


def _commonest(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers and their counts, the commonest first, and otherwise as they first come."""
    distinct, firsts, counts = np.unique(narrowed(numbers), return_index=True, return_counts=True)
    order = np.lexsort((firsts, -counts))
    return distinct[order], counts[order]


def _band_names(limits: Sequence[int]) -> list[str]:
    bands = zip([1, *(limit + 1 for limit in limits)], limits, strict=False)
    return [*(f"{low}–{high}" if low < high else str(high) for low, high in bands), f"over {limits[-1]}"]
