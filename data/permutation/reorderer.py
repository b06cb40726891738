"""Sentences with the order of their translations, and the model that is learned from them."""

from dataclasses import replace

import numpy as np

from lateen.data.alignment import Links, Side
from lateen.data.arrays import Floats, Ints, numbered, owners, positions, runs_of
from lateen.data.categories import Categories
from lateen.data.errors import excerpt
from lateen.data.permutation.costs import MAX_ITEMS
from lateen.data.records import record
from lateen.data.treebank import EMPTY, Treebank

LEARNERS = ("bayes", "perceptron", "contrastive", "mira", "per-iterate")
FEATURES = ("tags", "words")
"""Tags alone, or tags and words."""


@record
class Examples:
    """Sentences with the orders to learn."""

    text: Side
    orders: Ints
    """For each sentence in turn, its words' positions in the order of the translation."""

    @classmethod
    def of(cls, text: Side, links: Links, pairs: Ints) -> "Examples":
        """Sort words by their leftmost link; one with no link stays behind the word before it.

        `pairs` are the sentences' numbers among the links.
        """
        orders = []
        for pair, length in zip(pairs.tolist(), text.lengths.tolist(), strict=True):
            leftmost, keys = dict(reversed(links.of_pair(pair))), [-1]
            for word in range(length):
                keys.append(leftmost.get(word, keys[-1]))
            orders += sorted(range(length), key=keys[1:].__getitem__)
        return cls(text, np.array(orders, np.int64))

    def order(self, sentence: int) -> Ints:
        return self.orders[self.text.offsets[sentence] : self.text.offsets[sentence + 1]]

    @property
    def unchanged(self) -> Ints:
        """The orders that move no word."""
        return positions(self.text.offsets)


@record
class Tagging:
    """Where a reorderer's tags come from."""

    column: str
    """`auto`, `upos`, `xpos` or `induced`."""
    known: list[str]
    """The tags of the training text."""
    classes: Categories | None = None

    def read(self, treebank: Treebank) -> Side:
        """Refuses what cannot be reordered."""
        for number in np.flatnonzero(treebank.lengths > MAX_ITEMS)[:1]:
            sentence = treebank.sentence(number)
            raise sentence.error(0, f"a sentence of {len(sentence.forms):,} tokens; the limit is {MAX_ITEMS:,}")
        text = Side.of(treebank, self.column)
        unknown = ~np.isin(text.tag_names, self.known)[text.tags]
        if self.column != "induced" and 2 * unknown.sum() > len(unknown):
            tag = text.tag_names[text.tags[unknown.argmax()]]
            found = "this text has none" if tag == EMPTY else f"most here, such as {excerpt(tag)}, are others"
            raise treebank.error(unknown.argmax(), f"the reorderer needs the tags that it learned from, and {found}")
        return text

    def tagged(self, text: Side) -> Side:
        if self.classes is None:
            return text
        names, tags = numbered([str(self.classes.number(word, EMPTY)) for word in text.vocabulary])
        return replace(text, tag_names=names, tags=tags[text.words])


@record
class Reorderer:
    """The contents of `reorderer.npz`."""

    tagging: Tagging
    templates: list[str]
    weights: Floats
    """Hashed. A pair's weights sum to the cost of reversing it."""
    steps: int
    """The most steps through twisted trees from the source order."""


def reordered_lines(tokens: list[str], offsets: Ints, orders: Ints) -> list[str]:
    """Each sentence's tokens in their new order, joined by spaces."""
    moved = [tokens[token] for token in (orders + offsets[owners(offsets)]).tolist()]
    return list(map(" ".join, runs_of(moved, offsets)))
