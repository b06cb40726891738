"""Sentences as their files hold them, punctuation and gold trees included. Learners see a `Corpus` instead."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

from lateen.data.arrays import Bools, Ints, any_in, items_of, offsets_of, positions
from lateen.data.column import Column, Numbering, narrowed
from lateen.data.errors import InputError, counted, excerpt
from lateen.data.heads import NO_HEAD, rootless
from lateen.data.sentence import EMPTY, MAX_TOKENS, TOKEN, Sentence

COLUMNS = ("words", "heads", "labels", "misc")
TAG_FIELDS = ("upos", "xpos", "features")


@dataclass(frozen=True, eq=False, repr=False)
class Treebank:
    """What a `Sentence` holds, for many at once. A head counts from 1 in its sentence; 0 is the root."""

    offsets: Ints
    columns: dict[str, Column]
    """The COLUMNS of all tokens."""
    line_steps: Ints
    """For each token, how far its line is below its sentence's first."""
    first_lines: Ints
    files: Column
    frames: list[bytes]
    derived: dict[Any, Any] = field(default_factory=dict, init=False)
    """What other modules have worked out from this treebank, so that they do it once."""

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Treebank":
        given = list(sentences)
        lengths = np.array([len(sentence.words) for sentence in given], np.int64)
        first_lines = np.array([sentence.line_numbers[0] for sentence in given], np.int64)
        lines = np.fromiter(chain.from_iterable(one.line_numbers for one in given if one.words), np.int64)
        return cls(
            offsets_of(lengths),
            {name: Numbering().column_of(chain.from_iterable(map(attrgetter(name), given))) for name in COLUMNS},
            narrowed(lines - np.repeat(first_lines, lengths)),
            first_lines,
            Column.of(str(sentence.path) for sentence in given),
            [sentence.frame for sentence in given],
        )

    @classmethod
    def of_words(cls, words: Column, offsets: Ints) -> "Treebank":
        """Sentences from no file, with only the column `words`: FORM, LEMMA, UPOS, XPOS and FEATS between tabs."""
        return cls(
            offsets,
            dict.fromkeys(COLUMNS, Column.filled(EMPTY, offsets[-1])) | {"words": words},
            positions(offsets),
            offsets[:-1],
            Column.filled("", len(offsets) - 1),
            [TOKEN * length for length in np.diff(offsets).tolist()],
        )

    @classmethod
    def joined(cls, parts: Iterable["Treebank"]) -> "Treebank":
        """The strings of each part are let go before the next is asked for."""
        numberings = {name: Numbering() for name in COLUMNS}
        numbers: dict[str, list[Ints]] = {name: [] for name in COLUMNS}
        rest = []
        for part in parts:
            for name, column in part.columns.items():
                numbers[name].append(numberings[name].renumbered(column))
            rest.append(replace(part, columns={}))
        return cls(
            offsets_of(np.concatenate([part.lengths for part in rest])),
            {name: numberings[name].column(numbers.pop(name)) for name in COLUMNS},
            np.concatenate([part.line_steps for part in rest]),
            np.concatenate([part.first_lines for part in rest]),
            Column.joined(part.files for part in rest),
            [frame for part in rest for frame in part.frames],
        )

    def __len__(self) -> int:
        return len(self.frames)

    def __repr__(self) -> str:
        return f"<Treebank of {counted(len(self), 'sentence')} and {counted(self.offsets[-1], 'token')}>"

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.offsets)

    def take(self, numbers: Iterable[int] | Ints) -> "Treebank":
        chosen = np.fromiter(numbers, np.int64)
        tokens = items_of(self.offsets, chosen)
        return Treebank(
            offsets_of(self.lengths[chosen]),
            {name: column.take(tokens) for name, column in self.columns.items()},
            self.line_steps[tokens],
            self.first_lines[chosen],
            self.files.take(chosen),
            [self.frames[number] for number in chosen.tolist()],
        )

    def with_columns(self, **columns: Column) -> "Treebank":
        return replace(self, columns=self.columns | columns)

    def column(self, name: str) -> Column:
        """One of COLUMNS or TAG_FIELDS, or `forms`."""
        if name in TAG_FIELDS:
            return Column([tags.split("\t")[TAG_FIELDS.index(name)] for tags in self._tags.names], self._tags.numbers)
        return self._forms if name == "forms" else self.columns[name]

    @cached_property
    def _forms(self) -> Column:
        words = self.columns["words"]
        return Column([word.partition("\t")[0] for word in words.names], words.numbers)

    @cached_property
    def _tags(self) -> Column:
        words = self.columns["words"]
        tags = Numbering().column_of(word.split("\t", 2)[2] for word in words.names)
        return Column(tags.names, narrowed(tags.numbers)[words.numbers])

    def sentence(self, number: int | np.integer) -> Sentence:
        number = range(len(self))[number]
        tokens, first = slice(*self.offsets[number : number + 2].tolist()), int(self.first_lines[number])
        lines = [first + step for step in self.line_steps[tokens].tolist() or [0]]
        words, heads, labels, misc = (self.columns[name].strings(tokens) for name in COLUMNS)
        return Sentence(Path(self.files[number]), lines, words, heads, labels, misc, self.frames[number])

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(map(self.sentence, range(len(self))))

    @cached_property
    def forms(self) -> list[str]:
        return self.column("forms").strings()

    @cached_property
    def upos(self) -> list[str]:
        return self.column("upos").strings()

    @cached_property
    def xpos(self) -> list[str]:
        return self.column("xpos").strings()

    @cached_property
    def labels(self) -> list[str]:
        return self.column("labels").strings()

    def sentences_with(self, tokens: Bools) -> Bools:
        """Which sentences hold any of these tokens."""
        return any_in(self.offsets, tokens)

    @cached_property
    def has_trees(self) -> bool:
        """Whether any head is given. Some taggers write 0 for every head, which is no tree."""
        no_tree = (EMPTY,) if (self.lengths <= 1).all() else (EMPTY, "0")
        return not self.columns["heads"].test(no_tree.__contains__).all()

    @cached_property
    def given_heads(self) -> Ints:
        """The heads in the file, in range but perhaps cyclic; NO_HEAD where there is none."""
        column, lengths = self.columns["heads"], np.repeat(self.lengths.astype(np.int32), self.lengths)
        heads = np.array([_head_number(text.strip()) for text in column.names], np.int32)[column.numbers]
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
        sentence = min(int(np.searchsorted(self.offsets, token, side="right")), len(self)) - 1
        return self.sentence(sentence).error(int(token - self.offsets[sentence]), cause)


def _head_number(text: str) -> int:
    """Anything that is not a head is given a value that no sentence has room for."""
    return NO_HEAD if text == EMPTY else int(text) if text.isdecimal() and len(text) < 9 else MAX_TOKENS + 1


def composed(text: str) -> str:
    """The one spelling of accents under which words are compared."""
    return unicodedata.normalize("NFC", text)
