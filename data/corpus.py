"""What learners see of a text: its words and their categories as flat arrays, with no punctuation and no trees."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from lateen.data.arrays import Bools, Ints, any_in, offsets_of, positions
from lateen.data.categories import Categories
from lateen.data.errors import counted
from lateen.data.heads import NO_HEAD, heads_in_pieces
from lateen.data.ragged import Ragged
from lateen.data.records import fingerprint, record
from lateen.data.treebank import EMPTY

MAX_WORDS = 400
"""The longest input that is parsed exactly."""
_MOST_SHORT = 100


@record
class Corpus(Ragged):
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

    by_token = ("words", "tags", "after_mark", "known_heads")
    by_sentence = ("complete",)

    def __repr__(self) -> str:
        inputs, words = counted(len(self), "input"), counted(len(self.words), "word")
        return f"<Corpus of {inputs}, {words} and {counted(len(self.categories), 'category', 'categories')}>"

    @property
    def fragments(self) -> Ints:
        """For each word, a number that changes at punctuation."""
        return np.cumsum(self.after_mark, dtype=np.int32)

    @property
    def has_known_heads(self) -> Bools:
        return any_in(self.offsets, self.known_heads != NO_HEAD)

    def raw(self, length: int = MAX_WORDS) -> "Corpus":
        """The sentences of up to `length` words."""
        return self.take(np.flatnonzero(self.is_within(min(length, MAX_WORDS))))

    def is_within(self, length: int) -> Bools:
        """Which inputs have from one to `length` words."""
        return (self.lengths > 0) & (self.lengths <= length)

    def short(self, length: int) -> "Corpus":
        """`raw(length)`, or with as much higher a limit as it takes to hold a tenth of the words.

        A text whose sentences are nearly all very long gives its `pieces` instead.
        """
        kind, length = self._short_view(length)
        return getattr(self, kind)(length)

    def pieces(self, length: int) -> "Corpus":
        """All the sentences, cut after every `length` words."""
        return self.cut(positions(self.offsets) % length == 0).raw(length)

    def simple(self, length: int = MAX_WORDS) -> "Corpus":
        """The complete sentences of up to `length` words with no punctuation inside."""
        return self.take(np.flatnonzero(self.complete & ~any_in(self.offsets, self.after_mark))).raw(length)

    def split(self, length: int = MAX_WORDS) -> "Corpus":
        """The runs of up to `length` words between punctuation marks, each as an input of its own."""
        return self._cut_at_marks.raw(length)

    def view(self, kind: str, length: int) -> "Corpus":
        """What the method `kind` gives, in shards that are made from this corpus's, wherever those are."""
        kind, length = self._short_view(length) if kind == "short" else (kind, length)
        return self._by_shard(kind, [length] * len(self.shards))

    def subset(self, inputs: Ints) -> "Corpus":
        """`take` for inputs in their order, in shards as a `view` is."""
        parts = np.split(inputs, np.searchsorted(inputs, self.shard_offsets[1:-1]))
        return self._by_shard("take", [part - first for part, first in zip(parts, self.shard_offsets, strict=False)])

    @cached_property
    def origin(self) -> tuple["Corpus", str, list[Any]] | None:
        """For a `view` or a `subset`: the corpus, and the method and the arguments that make it of each shard."""
        return None

    @property
    def whole(self) -> "Corpus":
        """The corpus that this is a `view` or a `subset` of; otherwise itself."""
        return self.origin[0].whole if self.origin else self

    @cached_property
    def shard_offsets(self) -> list[int]:
        """Where each shard's inputs begin. From 32,768 words, four times the words have twice the shards."""
        count = 1 << max(len(self.words).bit_length() - 14, 0) // 2
        return [*np.searchsorted(self.offsets, len(self.words) * np.arange(count) // count).tolist(), len(self)]

    @cached_property
    def shards(self) -> list["Corpus"]:
        """Runs of inputs that can be worked on apart."""
        return [self._run(*ends) for ends in pairwise(self.shard_offsets)]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self)

    def cut(self, before: Bools) -> "Corpus":
        """Begin a new input at each flagged word. Pieces are not complete, and forget heads outside them."""
        starts = np.append(before, True)
        starts[self.offsets] = True
        offsets = np.flatnonzero(starts)
        sentences, lengths = np.searchsorted(self.offsets, offsets[:-1], side="right") - 1, np.diff(offsets)
        heads = self.known_heads
        if (heads > 0).any():
            heads = heads_in_pieces(heads, self.offsets, offsets)
        return replace(
            self,
            after_mark=self.after_mark & ~before,
            known_heads=heads.astype(np.int32, copy=False),
            offsets=offsets,
            complete=self.complete[sentences] & (lengths == self.lengths[sentences]),
        )

    def under(self, categories: Categories) -> "Corpus":
        """The same words in other categories. A word that has none gets the number `len(categories)`."""
        if categories.key == self.categories.key:
            return replace(self, categories=categories)
        names, tags = (self.categories.tags, self.tags) if categories.read_tags else ([EMPTY], 0 * self.tags)
        pairs = self.words.astype(np.int64) * len(names) + tags if categories.read_words else tags
        numbers = np.zeros(pairs.max(initial=0) + 1, np.int32)
        numbers[pairs] = 1
        for pair in np.flatnonzero(numbers).tolist():
            numbers[pair] = categories.number(self.vocabulary[pair // len(names)], names[pair % len(names)])
        return replace(self, categories=categories, tags=numbers[pairs])

    @cached_property
    def _cut_at_marks(self) -> "Corpus":
        return self.cut(self.after_mark)

    def _by_shard(self, method: str, arguments: list[Any]) -> "Corpus":
        shards = [getattr(shard, method)(argument) for shard, argument in zip(self.shards, arguments, strict=True)]
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(shard, name) for shard in shards])
            for name in self.by_token + self.by_sentence
        }
        made = replace(self, offsets=offsets_of(np.concatenate([shard.lengths for shard in shards])), **columns)
        vars(made).update(origin=(self, method, arguments), shard_offsets=offsets_of(list(map(len, shards))).tolist())
        return made

    def _short_view(self, length: int) -> tuple[str, int]:
        lengths = np.sort(self.lengths)
        limit = max(length, int(lengths[np.searchsorted(np.cumsum(lengths), len(self.words) / 10)]))
        return ("raw", limit) if limit <= max(length, _MOST_SHORT) else ("pieces", length)

    def _run(self, start: int, stop: int) -> "Corpus":
        offsets = self.offsets[start : stop + 1]
        columns = {name: getattr(self, name)[offsets[0] : offsets[-1]] for name in self.by_token}
        return replace(self, offsets=offsets - offsets[0], complete=self.complete[start:stop], **columns)
