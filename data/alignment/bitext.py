"""What aligners see of a parallel text: every token, punctuation included, as flat arrays."""

import numpy as np

from lateen.data.alignment.slips import out_of_step
from lateen.data.arrays import Bools, Ints, owners
from lateen.data.heads import NO_HEAD, rootless
from lateen.data.ragged import Ragged
from lateen.data.records import record
from lateen.data.tags import tagsets
from lateen.data.treebank import Treebank, composed

MAX_ALIGNED = 400
"""A pair with more tokens than this on a side is not aligned."""


@record
class Side(Ragged):
    """One language's sentences. `words` and `tags` are [token], and number the lists before them."""

    vocabulary: list[str]
    """In lower case."""
    words: Ints
    tag_names: list[str]
    tags: Ints
    offsets: Ints

    by_token = ("words", "tags")

    @classmethod
    def of(cls, treebank: Treebank, tags: str = "auto") -> "Side":
        """`tags` is `auto`, `upos` or `xpos`; anything else reads none."""
        words = treebank.column("forms").map(lambda form: composed(form.lower()))
        column = tagsets.tag_column(treebank, tags) if tags in ("auto", "upos", "xpos") else words.map(lambda _: "")
        return cls(words.names, words.numbers, column.names, column.numbers, treebank.offsets)


@record
class Bitext:
    """It holds no trees, so what is learned from words alone is shared by runs with different trees."""

    source: Side
    target: Side

    @classmethod
    def of(cls, source: Treebank, target: Treebank, tags: str = "auto") -> "Bitext":
        """A pair that cannot be aligned keeps its place, and has no tokens on either side."""
        kept = alignable(source, target)
        if not kept.any():
            raise source.sentence(0).error(0, f"no pair has from 1 to {MAX_ALIGNED} tokens on each side")
        return cls(*(Side.of(side, tags).only(kept[owners(side.offsets)]) for side in (source, target)))

    def __len__(self) -> int:
        return len(self.source)

    def __repr__(self) -> str:
        return f"<Bitext of {len(self):,} pairs, with {len(self.source.words):,} and {len(self.target.words):,} tokens>"

    def swapped(self) -> "Bitext":
        return Bitext(self.target, self.source)


def alignable(source: Treebank, target: Treebank) -> Bools:
    """Which pairs have from 1 to MAX_ALIGNED tokens on each side, and are in step."""
    m, n = source.lengths, target.lengths
    return (np.minimum(m, n) > 0) & (np.maximum(m, n) <= MAX_ALIGNED) & ~out_of_step(source, target)


def sound_heads(treebank: Treebank) -> Ints:
    """The file's heads, with NO_HEAD throughout each sentence that lacks a head or has a cycle."""
    heads = treebank.given_heads
    faulty = treebank.sentences_with((heads == NO_HEAD) | rootless(heads, treebank.offsets))
    return np.where(np.repeat(faulty, treebank.lengths), NO_HEAD, heads).astype(np.int32)
