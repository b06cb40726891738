"""What learners see of a text: its words and their categories as flat arrays, with no punctuation and no trees."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Bools, Ints, offsets_of, owners, positions
from lateen.data.categories import Categories
from lateen.data.records import record
from lateen.data.treebank import NO_HEAD

MAX_WORDS = 400
"""The longest input that is parsed exactly."""


@record
class Corpus:
    """A list of inputs, which are sentences or parts of them. A view of a corpus is a corpus too."""

    vocabulary: list[str]
    categories: Categories
    words: Ints
    """Each word's number in the vocabulary."""
    tags: Ints
    """Each word's number among the categories."""
    after_mark: Bools
    """Whether punctuation stands between a word and the one before it in its input."""
    known_heads: Ints
    """Heads that the user has fixed, from 1 within the input; 0 is the root, and NO_HEAD is open."""
    offsets: Ints
    complete: Bools
    """Whether each input is a whole sentence that ends in punctuation."""

    def __len__(self) -> int:
        return len(self.complete)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} inputs, {len(self.words):,} words and {len(self.categories)} categories>"

    @property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    @property
    def fragments(self) -> Ints:
        """For each word, a number that changes at punctuation."""
        return np.cumsum(self.after_mark, dtype=np.int32)

    def raw(self, length: int = MAX_WORDS) -> "Corpus":
        """The sentences of up to `length` words."""
        return self.take(np.flatnonzero((self.lengths > 0) & (self.lengths <= min(length, MAX_WORDS))))

    def short(self, length: int) -> "Corpus":
        """`raw(length)`, or with as much higher a limit as it takes to hold a tenth of the words."""
        lengths = np.sort(self.lengths)
        return self.raw(max(length, int(lengths[np.searchsorted(np.cumsum(lengths), len(self.words) / 10)])))

    def simple(self, length: int = MAX_WORDS) -> "Corpus":
        """The complete sentences of up to `length` words with no punctuation inside."""
        marks = np.bincount(owners(self.offsets)[self.after_mark], minlength=len(self))
        return self.take(np.flatnonzero(self.complete & (marks == 0))).raw(length)

    def split(self, length: int = MAX_WORDS) -> "Corpus":
        """The runs of up to `length` words between punctuation marks, each as an input of its own."""
        return self.cut(self.after_mark).raw(length)

    def take(self, inputs: Ints) -> "Corpus":
        """These inputs, in this order."""
        offsets = offsets_of(self.lengths[inputs])
        tokens = positions(offsets) + self.offsets[inputs][owners(offsets)]
        return replace(
            self,
            words=self.words[tokens],
            tags=self.tags[tokens],
            after_mark=self.after_mark[tokens],
            known_heads=self.known_heads[tokens],
            offsets=offsets,
            complete=self.complete[inputs],
        )

    def cut(self, before: Bools) -> "Corpus":
        """Begin a new input at each flagged word. Pieces are not complete, and forget heads outside them."""
        offsets = np.union1d(self.offsets, np.flatnonzero(before))
        sentences = owners(self.offsets)[offsets[:-1]]
        lengths = np.diff(offsets)
        heads = self.known_heads - (positions(self.offsets) - positions(offsets))
        inside = (self.known_heads > 0) & (heads > 0) & (heads <= lengths[owners(offsets)])
        return replace(
            self,
            after_mark=self.after_mark & ~before,
            known_heads=np.select([inside, self.known_heads == 0], [heads, 0], NO_HEAD).astype(np.int32),
            offsets=offsets,
            complete=self.complete[sentences] & (lengths == self.lengths[sentences]),
        )

    def under(self, categories: Categories) -> "Corpus":
        """The same words in other categories. A word that has none gets the number `len(categories)`."""
        size = len(self.categories)
        words = self.words.astype(np.int64) if categories.read_words else 0
        pairs, tokens = np.unique(words * size + self.tags, return_inverse=True)
        names = self.categories.tags
        numbers = [categories.number(self.vocabulary[pair // size], names[pair % size]) for pair in pairs.tolist()]
        return replace(self, categories=categories, tags=np.array(numbers, np.int32)[tokens])
