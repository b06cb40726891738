"""A text as the nets read it, the same with the right answers, and the nets' own answers."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints, items_of, offsets_of
from lateen.data.draft.tokens import Tokens
from lateen.data.records import record

MEASURES = ("tags", "heads", "labelled")
"""The three columns of a confidence."""


@record
class Inputs:
    """A token's features are its own columns, and then its word's row of the table."""

    table: Ints
    """[word, column], quantised."""
    words: Ints
    """Each token's row in the table."""
    columns: Ints
    """[token, column], quantised: what differs between the tokens of one word."""
    offsets: Ints
    induced: Ints | None = None
    """Each sentence's matrix [child, head] of an induced grammar's posteriors, out of 255, end to end."""

    @classmethod
    def joined(cls, parts: Sequence["Inputs"]) -> "Inputs":
        starts = offsets_of([len(part.table) for part in parts])
        induced = [part.induced for part in parts if part.induced is not None]
        return cls(
            np.concatenate([part.table for part in parts]),
            np.concatenate([part.words + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.columns for part in parts]),
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate(induced) if induced else None,
        )

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def width(self) -> int:
        return self.columns.shape[1] + self.table.shape[1]

    def take(self, sentences: Ints) -> "Inputs":
        """These sentences, with only the rows that they use."""
        tokens = items_of(self.offsets, sentences)
        rows, words = np.unique(self.words[tokens], return_inverse=True)
        induced = None if self.induced is None else self.induced[items_of(offsets_of(self.lengths**2), sentences)]
        return Inputs(self.table[rows], words, self.columns[tokens], offsets_of(self.lengths[sentences]), induced)


@record
class Supervision:
    """A negative answer is not learned from."""

    inputs: Inputs
    tags: Ints
    heads: Ints
    labels: Ints

    @classmethod
    def joined(cls, parts: Sequence["Supervision"]) -> "Supervision":
        answers = (np.concatenate([getattr(part, name) for part in parts]) for name in ("tags", "heads", "labels"))
        return cls(Inputs.joined([part.inputs for part in parts]), *answers)

    def take(self, sentences: Ints) -> "Supervision":
        tokens = items_of(self.inputs.offsets, sentences)
        answers = {name: getattr(self, name)[tokens] for name in ("tags", "heads", "labels")}
        return replace(self, inputs=self.inputs.take(sentences), **answers)


@record
class Analysis:
    """A tag, a head and a label for each token."""

    tags: Ints
    heads: Ints
    labels: Ints
    confidence: Floats
    """[token, 3]: the chance that its tag is right, that its head is, and that its head and its label both are."""

    @classmethod
    def joined(cls, parts: Sequence["Analysis"]) -> "Analysis":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@record
class Trial:
    """A draft of words whose analysis is known, and was hidden from the net."""

    traits: Floats
    confidence: Floats
    right: Bools
    """[word, 3], in step with the confidence."""

    @classmethod
    def joined(cls, parts: Sequence["Trial"]) -> "Trial":
        """With no traits."""
        confidence = np.concatenate([np.zeros((0, len(MEASURES))), *(part.confidence for part in parts)])
        return cls(np.zeros(0), confidence, np.concatenate([confidence[:0] > 0, *(part.right for part in parts)]))


@record
class Rehearsal:
    """Some sentences of a donor's variant, as a mender would be given them."""

    tokens: Tokens
    examples: Supervision
    traits: Floats


@record
class Corrections:
    """The heads and labels that people have given to a text's tokens, with negative numbers for the rest."""

    heads: Ints
    labels: Ints
    label_names: list[str]
    keeps_tags: bool
    """Whether the text that is to be drafted has tags too."""
