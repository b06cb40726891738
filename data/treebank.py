"""Sentences as their files hold them, punctuation and gold trees included. Learners see a `Corpus` instead."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path
from sys import intern

import numpy as np

from lateen.data.arrays import Bools, Ints, offsets_of, owners
from lateen.data.errors import InputError, excerpt

EMPTY = "_"
NO_HEAD = -1
MAX_TOKENS = 10_000
"""The longest sentence that is read at all."""


@dataclass(slots=True)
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
        """Whether any sentence has a head for every token. Some taggers write 0 for every head, which is no tree."""
        whole = [sentence.heads for sentence in self.sentences if EMPTY not in sentence.heads]
        return any(set(heads) != {"0"} for heads in whole) or (bool(whole) and self.offsets[-1] == len(self))

    @cached_property
    def given_heads(self) -> Ints:
        """The heads in the file, in range but perhaps cyclic; NO_HEAD where there is none."""
        column = self._column("heads")
        numbers = {text: _head_number(text.strip()) for text in set(column)}
        heads = np.fromiter(map(numbers.__getitem__, column), np.int32, len(column))
        lengths = np.diff(self.offsets)[owners(self.offsets)]
        for token in np.flatnonzero(heads > lengths)[:1]:
            raise self.error(token, f"the head {excerpt(column[token])} is not a number from 0 to {lengths[token]}")
        return heads

    @cached_property
    def heads(self) -> Ints:
        """The heads in the file, checked to be free of cycles; NO_HEAD where there is none."""
        for token in np.flatnonzero(rootless(self.given_heads, self.offsets))[:1]:
            raise self.error(token, "the heads above this word form a cycle, and never reach the root")
        return self.given_heads

    def error(self, token: int | np.integer, cause: str) -> InputError:
        """An error at the file and line of a token, numbered through the whole treebank."""
        sentence = int(np.searchsorted(self.offsets, token, side="right")) - 1
        return self.sentences[sentence].error(int(token - self.offsets[sentence]), cause)

    def check_same_words(self, other: "Treebank") -> None:
        """Refuse a treebank whose sentences are not this one's."""
        for ours, theirs in zip(self.sentences, other.sentences, strict=False):
            if ours.forms == theirs.forms:
                continue
            for token, pair in enumerate(zip_longest(map(composed, ours.forms), map(composed, theirs.forms))):
                if pair[0] != pair[1]:
                    wanted, found = ("the sentence's end" if form is None else excerpt(form) for form in pair)
                    place = f"{ours.path}:{ours.line_numbers[min(token, len(ours.forms) - 1)]}"
                    cause = f"the words differ from those at {place}: {found} for {wanted}"
                    raise theirs.error(min(token, len(theirs.forms) - 1), cause)
        if len(self) != len(other):
            cause = f"ends after {len(other):,} sentences, but {self.sentences[0].path} has {len(self):,}"
            raise other.sentences[-1].error(-1, cause)


def check_length(path: Path, line: int, tokens: int) -> None:
    if tokens > MAX_TOKENS:
        cause = f"a sentence of {tokens:,} tokens (the limit is {MAX_TOKENS:,}); are sentence breaks missing?"
        raise InputError.at(path, line, cause)


def _head_number(text: str) -> int:
    """Anything that is not a head is given a value that no sentence has room for."""
    return NO_HEAD if text == EMPTY else int(text) if text.isdecimal() and len(text) < 9 else MAX_TOKENS + 1


def shared(column: Sequence[str]) -> tuple[str, ...]:
    """A column whose strings are kept once for the whole corpus."""
    return tuple(map(intern, column))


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
