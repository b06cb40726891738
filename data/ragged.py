"""Sentences of different lengths, kept end to end in flat arrays."""

from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from lateen.data.arrays import Bools, Ints, items_of, offsets_of


class Ragged:
    """The base of a dataclass whose sentence `k` has the tokens from `offsets[k]` up to `offsets[k + 1]`.

    A subclass names the fields that run in step with its tokens, and with its sentences. Each is None, or has `take`.
    """

    offsets: Ints
    by_token: ClassVar[tuple[str, ...]] = ()
    by_sentence: ClassVar[tuple[str, ...]] = ()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Ints:
        """[sentence]: its number of tokens."""
        return np.diff(self.offsets)

    def tokens_of(self, sentences: Ints) -> Ints:
        """The places in the flat arrays of these sentences' tokens."""
        return items_of(self.offsets, sentences)

    def take(self, sentences: Ints) -> Self:
        """These sentences, by their numbers, in this order."""
        fields = self._taken(self.by_token, self.tokens_of(sentences)) | self._taken(self.by_sentence, sentences)
        return replace(self, offsets=offsets_of(self.lengths[sentences]), **fields)  # type: ignore[type-var]

    def only(self, kept: Bools) -> Self:
        """The same sentences with just the flagged tokens."""
        fields = self._taken(self.by_token, np.flatnonzero(kept))
        return replace(self, offsets=offsets_of(kept)[self.offsets], **fields)  # type: ignore[type-var, arg-type]

    def _taken(self, names: tuple[str, ...], places: Ints) -> dict[str, Any]:
        return {name: field.take(places) for name in names if (field := getattr(self, name)) is not None}
