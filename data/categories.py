"""The categories that a grammar is written over: tags, tags split by word, or induced word classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.records import record
from lateen.data.tags.tagsets import known_as
from lateen.data.treebank import EMPTY

MAX_CATEGORIES = 256
UNSEEN = "<unseen>"


@record
class Categories:
    """Numbered categories, and the clues by which a word gets one."""

    names: list[str]
    tags: list[str]
    """The tag that each category backs off to, and under which a prior knows it."""
    clues: str
    """The `clue`s that lead to categories, with a NUL after each. One string is quick to store."""
    numbers: Ints
    """The category of each clue."""

    @classmethod
    def of(cls, names: Sequence[str], tags: Sequence[str], entries: Mapping[str, int]) -> "Categories":
        return cls(
            list(names),
            list(tags),
            "".join(f"{key}\0" for key in entries),
            np.array([*entries.values()], int),
        )

    @classmethod
    def of_tags(cls, tags: Sequence[str]) -> "Categories":
        return cls.of(tags, tags, {clue("", tag): number for number, tag in enumerate(tags)})

    @cached_property
    def entries(self) -> dict[str, int]:
        return dict(zip(self.clues.split("\0"), self.numbers.tolist(), strict=False))

    @cached_property
    def _distinct_tags(self) -> set[str]:
        return set(self.tags)

    @property
    def key(self) -> tuple[str, bytes]:
        """Equal for categories that divide words alike."""
        return self.clues, self.numbers.tobytes()

    @property
    def read_words(self) -> bool:
        """Whether a word's category depends on more than its tag."""
        return any(not key.startswith("\t") for key in self.entries)

    @property
    def words(self) -> list[str]:
        """Those that have a clue of their own."""
        return [word for key in self.entries if (word := key.rpartition("\t")[0]) and word[0] != "\n"]

    @property
    def read_tags(self) -> bool:
        """Induced classes do not."""
        return self.clues.count(f"{clue('', EMPTY)}\0") < len(self.numbers)

    def __len__(self) -> int:
        return len(self.names)

    def number(self, word: str, tag: str) -> int:
        """The category of the most specific clue that has one; `len(self)` if none has."""
        tag = known_as(tag, self._distinct_tags)
        return next((self.entries[key] for key in clues(word, tag) if key in self.entries), len(self))

    def with_unseen(self) -> "Categories":
        return replace(self, names=[*self.names, UNSEEN], tags=[*self.tags, UNSEEN])


def clue(spelling: str, tag: str) -> str:
    """The key under which a form, or what its spelling says, and a tag lead to a category."""
    return f"{spelling}\t{tag}"


def spelling_clues(word: str) -> list[str]:
    """What a word's shape and ending say of it, from most to least specific. No word holds a newline."""
    shape = "0" if any(map(str.isdigit, word)) else "A" if word[:1].isupper() else "a"
    return [f"\n{shape}{word[-length:].lower() if length else ''}" for length in (3, 2, 1, 0) if length < len(word)]


def clues(word: str, tag: str) -> Iterator[str]:
    """A word's keys, from the most specific to the least."""
    yield clue(word, tag)
    yield clue(word.lower(), tag)
    yield from (clue(spelling, tag) for spelling in spelling_clues(word))
    yield clue("", tag)
    if tag != EMPTY:  # Induced classes ignore tags.
        yield from clues(word, EMPTY)
