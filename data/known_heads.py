"""Heads that the user knows: a CoNLL-U file of some sentences, with `_` for each head that is left open."""

from itertools import pairwise

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.heads import NO_HEAD
from lateen.data.treebank import Treebank, composed


class KnownHeads:
    """A sentence of the file applies to every sentence with the same words."""

    def __init__(self, treebank: Treebank) -> None:
        if (treebank.heads == NO_HEAD).all():
            raise treebank.error(0, "no head is given in this file")
        self._treebank = treebank
        self._numbers: dict[tuple[str, ...], int] = {}
        for number, sentence in enumerate(treebank.sentences):
            roots = np.flatnonzero(self._heads(number) == 0)
            if len(roots) > 1:
                raise sentence.error(roots[1], "a second root; a parsed sentence has only one")
            first = self._numbers.setdefault(tuple(map(composed, sentence.forms)), number)
            if not np.array_equal(self._heads(first), self._heads(number)):
                line = treebank.sentences[first].line_numbers[0]
                raise sentence.error(0, f"the same words have other heads at line {line}")
        self._unused = set(self._numbers.values())

    def _heads(self, number: int) -> Ints:
        return self._treebank.heads[self._treebank.offsets[number] : self._treebank.offsets[number + 1]]

    def of(self, treebank: Treebank) -> Ints:
        """A head, or NO_HEAD, for each token of a treebank."""
        heads = np.full(treebank.offsets[-1], NO_HEAD, np.int32)
        forms = treebank.column("forms").map(composed).strings()
        for start, end in pairwise(treebank.offsets.tolist()):
            if (number := self._numbers.get(tuple(forms[start:end]))) is not None:
                heads[start:end] = self._heads(number)
                self._unused.discard(number)
        return heads

    def check_all_used(self) -> None:
        if self._unused:
            raise self._treebank.sentences[min(self._unused)].error(0, "no sentence of the text has these words")
