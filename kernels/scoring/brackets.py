"""Unlabelled brackets: the spans of subtrees against a treebank's constituents, with punctuation left out."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Bools, Ints, offsets_of, owners
from lateen.data.formats.penn import Span
from lateen.data.heads import head_indices, heads_among_words, word_offsets


class Brackets:
    """Spans of more than one word count, the whole sentence's included, and each only once."""

    def __init__(self, constituents: Sequence[Sequence[Span]], offsets: Ints, is_mark: Bools) -> None:
        self._offsets, self._is_mark, self._words = offsets, is_mark, word_offsets(offsets, is_mark)
        tokens = [(start + a, start + b) for start, spans in zip(offsets, constituents, strict=False) for a, b in spans]
        self._gold = _spans(*offsets_of(~is_mark)[np.array(tokens, int).reshape(-1, 2)].T)  # type: ignore[arg-type]

    def of_trees(self, heads: Ints) -> dict[str, float]:
        """Precision, recall and F1 of dependency trees, given a head for every token."""
        above = head_indices(heads_among_words(heads, self._offsets, self._is_mark), self._words)
        first, last = np.arange(len(above)), np.arange(len(above))
        words, ancestors = np.arange(len(above)), above
        while (climbing := ancestors >= 0).any():
            words, ancestors = words[climbing], ancestors[climbing]
            np.minimum.at(first, ancestors, words)
            np.maximum.at(last, ancestors, words)
            ancestors = above[ancestors]
        return self._scores(_spans(first, last + 1))

    def right_branching(self) -> dict[str, float]:
        return self._scores(_spans(np.arange(self._words[-1]), self._words[1:][owners(self._words)]))

    def _scores(self, spans: set[Span]) -> dict[str, float]:
        matched = 100 * len(spans & self._gold)
        return {
            "precision": matched / max(len(spans), 1),
            "recall": matched / max(len(self._gold), 1),
            "f1": 2 * matched / max(len(spans) + len(self._gold), 1),
        }


def _spans(starts: Ints, ends: Ints) -> set[Span]:
    return {(start, end) for start, end in zip(starts.tolist(), ends.tolist(), strict=True) if end - start > 1}
