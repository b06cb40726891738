"""What the supervised parser sees of a text: every token, punctuation included, with its tag and perhaps its head."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from lateen.data.arrays import Ints, numbered, offsets_of, owners, positions
from lateen.data.records import record
from lateen.data.treebank import EMPTY, NO_HEAD, Sentence, Treebank

NO_TAG = "\t".join([EMPTY] * 3)


@record
class Column:
    """A string for each token."""

    names: list[str]
    numbers: Ints

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Column":
        return cls(*numbered(strings))

    @classmethod
    def joined(cls, columns: Sequence["Column"]) -> "Column":
        return cls.of([string for column in columns for string in column.strings()])

    def strings(self) -> list[str]:
        return list(map(self.names.__getitem__, self.numbers.tolist()))

    def map(self, function: Callable[[str], str]) -> "Column":
        names, numbers = numbered(list(map(function, self.names)))
        return Column(names, numbers[self.numbers])

    def take(self, tokens: Ints) -> "Column":
        used, numbers = np.unique(self.numbers[tokens], return_inverse=True)
        return Column([self.names[number] for number in used.tolist()], numbers.astype(np.int32))


@record
class LabelledTrees:
    heads: Ints
    """From 1 within the sentence; 0 is the root, and NO_HEAD is unknown."""
    labels: Column

    @classmethod
    def unknown(cls, tokens: int) -> "LabelledTrees":
        return cls(np.full(tokens, NO_HEAD, np.int32), Column([EMPTY], np.zeros(tokens, np.int32)))

    @classmethod
    def joined(cls, parts: Sequence["LabelledTrees"]) -> "LabelledTrees":
        return cls(np.concatenate([part.heads for part in parts]), Column.joined([part.labels for part in parts]))

    def take(self, tokens: Ints) -> "LabelledTrees":
        return LabelledTrees(self.heads[tokens], self.labels.take(tokens))


@record
class Sentences:
    words: Column
    tags: Column
    """Each has three parts, with tabs between: a coarse tag, a fine one, and some morphology. Any may be EMPTY."""
    offsets: Ints
    gold: LabelledTrees
    draft: LabelledTrees | None = None
    """What an earlier pass made of these sentences."""

    @classmethod
    def joined(cls, parts: Sequence["Sentences"]) -> "Sentences":
        drafts = [part.draft for part in parts if part.draft]
        return cls(
            Column.joined([part.words for part in parts]),
            Column.joined([part.tags for part in parts]),
            offsets_of(np.concatenate([part.lengths for part in parts])),
            LabelledTrees.joined([part.gold for part in parts]),
            LabelledTrees.joined(drafts) if drafts else None,
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<{len(self):,} sentences of {self.offsets[-1]:,} tokens>"

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def drafted(self) -> LabelledTrees:
        """The trees of a text that has been parsed."""
        assert self.draft, "the text has not been parsed"
        return self.draft

    def tag_part(self, part: int) -> Column:
        return self.tags.map(lambda tag: tag.split("\t")[part])

    def tokens_of(self, sentences: Ints) -> Ints:
        offsets = offsets_of(self.lengths[sentences])
        return positions(offsets) + self.offsets[sentences][owners(offsets)]

    def take(self, sentences: Ints) -> "Sentences":
        tokens = self.tokens_of(sentences)
        return Sentences(
            self.words.take(tokens),
            self.tags.take(tokens),
            offsets_of(self.lengths[sentences]),
            self.gold.take(tokens),
            self.draft.take(tokens) if self.draft else None,
        )

    def blind(self) -> "Sentences":
        return replace(self, gold=LabelledTrees.unknown(self.offsets[-1]))

    def untagged(self) -> "Sentences":
        return replace(self, tags=self.tags.map(lambda _: NO_TAG))

    def treebank(self) -> Treebank:
        """The words and tags alone, for a grammar to read."""
        forms, coarse = self.words.strings(), self.tag_part(0).strings()
        fine = [tag if tag != EMPTY else other for tag, other in zip(self.tag_part(1).strings(), coarse, strict=True)]
        columns = forms, coarse, fine, [EMPTY] * len(forms), [EMPTY] * len(forms)
        return Treebank(
            [
                Sentence(Path(), range(start, end), (), *(column[start:end] for column in columns))
                for start, end in pairwise(self.offsets.tolist())
            ]
        )
