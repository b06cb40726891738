"""What the supervised parser sees of a text: every token, punctuation included, with its tag and perhaps its head."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Ints, offsets_of
from lateen.data.column import Column
from lateen.data.heads import NO_HEAD
from lateen.data.ragged import Ragged
from lateen.data.records import record
from lateen.data.spelling import unvowelled
from lateen.data.tags.tagsets import known_as
from lateen.data.treebank import EMPTY, Treebank

NO_TAG = "\t".join([EMPTY] * 3)


@record
class LabelledTrees:
    """A head and a label for each token."""

    heads: Ints
    """From 1 within the sentence; 0 is the root, and NO_HEAD is unknown."""
    labels: Column

    @classmethod
    def unknown(cls, tokens: int) -> "LabelledTrees":
        return cls(np.full(tokens, NO_HEAD, np.int32), Column.filled(EMPTY, tokens))

    @classmethod
    def joined(cls, parts: Sequence["LabelledTrees"]) -> "LabelledTrees":
        return cls(np.concatenate([part.heads for part in parts]), Column.joined([part.labels for part in parts]))

    def take(self, tokens: Ints) -> "LabelledTrees":
        return LabelledTrees(self.heads[tokens], self.labels.take(tokens))


@record
class Sentences(Ragged):
    """`words`, `tags` and the trees are [token]."""

    words: Column
    tags: Column
    """Each has three parts, with tabs between: a coarse tag, a fine one, and some morphology. Any may be EMPTY."""
    offsets: Ints
    gold: LabelledTrees
    draft: LabelledTrees | None = None
    """What an earlier pass made of these sentences."""

    by_token = ("words", "tags", "gold", "draft")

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

    def __repr__(self) -> str:
        return f"<{len(self):,} sentences of {self.offsets[-1]:,} tokens>"

    @property
    def drafted(self) -> LabelledTrees:
        """The trees of a text that has been parsed."""
        assert self.draft, "the text has not been parsed"
        return self.draft

    def tag_part(self, part: int) -> Column:
        return self.tags.map(lambda tag: tag.split("\t")[part])

    def blind(self) -> "Sentences":
        return replace(self, gold=LabelledTrees.unknown(self.offsets[-1]))

    def untagged(self) -> "Sentences":
        return replace(self, tags=self.tags.map(lambda _: NO_TAG))

    def with_tags_among(self, known: Sequence[str]) -> "Sentences":
        """With each coarse tag under the name that it has in these tags."""
        coarse = {tag.partition("\t")[0] for tag in known}

        def renamed(tag: str) -> str:
            first, tab, rest = tag.partition("\t")
            return known_as(first, coarse) + tab + rest

        return replace(self, tags=self.tags.map(renamed))

    def also_unvowelled(self) -> "Sentences":
        """If most words have vowel marks, each sentence is followed by itself as it is ordinarily written."""
        if 2 * np.count_nonzero(self.words.test(lambda word: unvowelled(word) != word)) <= self.offsets[-1]:
            return self
        both = Sentences.joined([self, replace(self, words=self.words.map(unvowelled))])
        return both.take(np.arange(len(both)).reshape(2, -1).T.ravel())

    def treebank(self) -> Treebank:
        """The words and tags alone, for a grammar to read."""

        def word(form: str, tag: str) -> str:
            coarse, fine, _ = tag.split("\t")
            return f"{form}\t_\t{coarse}\t{coarse if fine == EMPTY else fine}\t_"

        return Treebank.of_words(Column.combined(word, self.words, self.tags), self.offsets)
