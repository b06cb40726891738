"""What drafting learns from the user's text."""

from dataclasses import field
from functools import cached_property

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.draft.encoders import EncoderFork
from lateen.data.draft.morphology import Morphology
from lateen.data.draft.splitting import Splitting
from lateen.data.draft.weights import Net
from lateen.data.grammar import Grammar
from lateen.data.records import record

STEP = 1 / 32
"""The nets' inputs are kept as bytes, in steps of this size."""


def quantised(values: Floats) -> Ints:
    return np.rint(np.clip(values / STEP, -127, 127)).astype(np.int8)


@record
class Vocabulary:
    """The words of a text."""

    words: list[str]
    """In lower case, sorted."""
    counts: Ints
    vectors: Floats
    """[word, dimension], of unit length, from the words' contexts and spelling."""
    bigrams: Ints
    """The pairs of words that stand together more than once, as `first * len(words) + second`, sorted."""
    bigram_counts: Floats

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @cached_property
    def by_spelling(self) -> list[tuple[list[str], list[int]]]:
        """The rarer words with their numbers, sorted as they are spelled, and as they are spelled backwards."""
        rare = np.flatnonzero(self.counts <= max(3, np.median(self.counts))).tolist()
        orders = (sorted((self.words[number][::step], number) for number in rare) for step in (1, -1))
        return [([word for word, _ in order], [number for _, number in order]) for order in orders]


@record
class Likeness:
    """Which words can lend to which."""

    affixes: Ints
    """[kind, word]: a number for each word's last 1, 2 and 3 letters, and for its first 2 and 4."""
    nearest: Ints
    closeness: Floats
    """[word, rank]: the weight of each of the `nearest` words."""


@record
class Statistics:
    """What a text says of its words before any net has read it."""

    vocabulary: Vocabulary
    own: Ints
    """[word, column], quantised."""
    borrowed: Ints
    """The same columns, as means over the words that are like it, and over its neighbours."""
    likeness: Likeness


@record
class Guesses:
    """What the first nets make of each word of a text, as means over its tokens."""

    tags: Floats
    """[word, tag]"""
    roles: Floats
    """[word, column]: where its head stands, that head's tag, and how many children it has."""


@record
class TextModel:
    """All that a mender needs to know of a language."""

    vocabulary: Vocabulary
    table: Ints
    """[word, column], quantised."""
    tags: Floats
    """[word, tag], as guessed."""
    lexicon: dict[str, list[str]]
    grammar: Grammar


@record
class Drafter:
    """The contents of `Draft`'s `parser.npz`."""

    text: TextModel
    menders: list[Net]
    labels: list[str]
    calibration: Floats
    """[slope or shift, measure]: what turns the log odds that the menders give into those of being right."""
    splitting: Splitting = field(default_factory=Splitting)
    morphology: Morphology = field(default_factory=Morphology)
    encoder: EncoderFork | None = None

    def __repr__(self) -> str:
        return f"<Drafter that knows {len(self.text.vocabulary.words):,} words>"
