"""Sentences as their files hold them, punctuation and gold trees included. Learners see a `Corpus` instead."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from sys import intern

import numpy as np

from lateen.data.arrays import Bools, Ints, offsets_of, owners
from lateen.data.errors import InputError, excerpt

EMPTY = "_"
NO_HEAD = -1
MAX_TOKENS = 10_000
"""The longest sentence that is read at all."""


@dataclass(frozen=True, slots=True)
class Sentence:
    path: Path
    line_numbers: Sequence[int]
    """Where each token stands in the file."""
    lines: Sequence[str]
    """The sentence as CoNLL-U, with its comments and multiword tokens."""
    forms: Sequence[str]
    upos: Sequence[str]
    xpos: Sequence[str]
    heads: Sequence[str]
    labels: Sequence[str]

    @classmethod
    def of(cls, path: Path, line_numbers: Sequence[int], lines: Sequence[str], rows: list[list[str]]) -> "Sentence":
        """A sentence from the ten columns of each of its tokens."""
        if len(rows) > MAX_TOKENS:
            cause = f"a sentence of {len(rows):,} tokens (the limit is {MAX_TOKENS:,}); are sentence breaks missing?"
            raise InputError.at(path, line_numbers[0], cause)
        _, forms, _, upos, xpos, _, heads, labels, _, _ = zip(*rows, strict=True)
        columns = (tuple(map(intern, column)) for column in (forms, upos, xpos, heads, labels))
        return cls(path, line_numbers, lines, *columns)

    def error(self, token: int, cause: str) -> InputError:
        return InputError.at(self.path, self.line_numbers[token], cause)


class Treebank:
    """Sentences, with each column as one flat sequence. A head counts from 1 in its sentence; 0 is the root."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.offsets = offsets_of([len(sentence.forms) for sentence in sentences])

    def __len__(self) -> int:
        return len(self.sentences)

    def __repr__(self) -> str:
        return f"<Treebank of {len(self):,} sentences and {self.offsets[-1]:,} tokens>"

    def take(self, numbers: Sequence[int] | Ints) -> "Treebank":
        return Treebank([self.sentences[number] for number in numbers])

    def _column(self, name: str) -> list[str]:
        return list(chain.from_iterable(getattr(sentence, name) for sentence in self.sentences))

    @cached_property
    def forms(self) -> list[str]:
        return self._column("forms")

    @cached_property
    def upos(self) -> list[str]:
        return self._column("upos")

    @cached_property
    def xpos(self) -> list[str]:
        return self._column("xpos")

    @cached_property
    def labels(self) -> list[str]:
        return self._column("labels")

    @property
    def has_trees(self) -> bool:
        """Whether any sentence has a head for every token."""
        return any(EMPTY not in sentence.heads for sentence in self.sentences)

    @cached_property
    def given_heads(self) -> Ints:
        """The heads in the file, in range but perhaps cyclic; NO_HEAD where there is none."""
        column = self._column("heads")
        # Anything that is not a number is given a value that no sentence has room for.
        numbers = {text: int(text) if text.isdecimal() and len(text) < 9 else MAX_TOKENS + 1 for text in set(column)}
        heads = np.fromiter(map((numbers | {EMPTY: NO_HEAD}).__getitem__, column), np.int32, len(column))
        lengths = np.diff(self.offsets)[owners(self.offsets)]
        for token in np.flatnonzero(heads > lengths)[:1]:
            raise self.error(token, f"the head {excerpt(column[token])} is not a number from 0 to {lengths[token]}")
        return heads

    @cached_property
    def heads(self) -> Ints:
        """The heads in the file, checked to be free of cycles; NO_HEAD where there is none."""
        for token in np.flatnonzero(rootless(self.given_heads, self.offsets))[:1]:
            raise self.error(token, "the heads form a cycle: this word's never lead to the root")
        return self.given_heads

    def error(self, token: int | np.integer, cause: str) -> InputError:
        """An error at the file and line of a token, numbered through the whole treebank."""
        sentence = int(np.searchsorted(self.offsets, token, side="right")) - 1
        return self.sentences[sentence].error(int(token - self.offsets[sentence]), cause)

    def check_same_words(self, other: "Treebank") -> None:
        """Refuse a treebank whose sentences are not this one's."""
        for ours, theirs in zip(self.sentences, other.sentences, strict=False):
            if ours.forms != theirs.forms and list(map(composed, ours.forms)) != list(map(composed, theirs.forms)):
                raise theirs.error(0, f"the words differ from those at {ours.path}:{ours.line_numbers[0]}")
        if len(self) != len(other):
            cause = f"ends after {len(other):,} sentences, but {self.sentences[0].path} has {len(self):,}"
            raise other.sentences[-1].error(-1, cause)


def composed(text: str) -> str:
    """The one spelling of accents under which words are compared."""
    return unicodedata.normalize("NFC", text)


def head_indices(heads: Ints, offsets: Ints) -> Ints:
    """Each token's head as an index into the flat arrays, or -1 for the root and for no head."""
    return np.where(heads > 0, heads - 1 + offsets[owners(offsets)], -1)


def rootless(heads: Ints, offsets: Ints) -> Bools:
    """Which tokens lie on or under a cycle."""
    ancestors = np.append(head_indices(heads, offsets), -1)
    for _ in range(int(np.diff(offsets).max(initial=0)).bit_length()):
        ancestors = ancestors[ancestors]
    return ancestors[:-1] >= 0
