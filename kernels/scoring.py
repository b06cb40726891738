"""Accuracy against gold trees, with punctuation left out."""

import numpy as np

from lateen.data import tagsets
from lateen.data.arrays import Bools, Ints, owners, positions
from lateen.data.column import Column
from lateen.data.reading import heads_among_words, skip_marks, word_offsets
from lateen.data.treebank import EMPTY, NO_HEAD, Treebank, head_indices


class Gold:
    """A treebank's trees, ready to score against. A word that hangs on punctuation belongs to the word above."""

    def __init__(self, treebank: Treebank) -> None:
        self.treebank, self.offsets = treebank, treebank.offsets
        self.is_mark = tagsets.punctuation(treebank)
        self.heads = skip_marks(treebank.heads, self.offsets, self.is_mark)
        self.scored = ~self.is_mark & (self.heads != NO_HEAD)
        self.lengths = np.diff(word_offsets(self.offsets, self.is_mark))

    @classmethod
    def of_text(cls, treebank: Treebank, text: Treebank) -> "Gold":
        """Refuses a treebank that has no trees, or other words than the text to be scored."""
        treebank.check_same_words(text)
        if not treebank.has_trees:
            raise treebank.error(0, "no gold trees to score against")
        return cls(treebank)

    @property
    def sentences(self) -> Ints:
        """The number of each token's sentence."""
        return owners(self.offsets)

    def scored_in(self, sentences: Bools) -> Bools:
        """Which tokens count, of the chosen sentences."""
        return self.scored & np.repeat(sentences, self.treebank.lengths)

    def correct(self, heads: Ints) -> Bools:
        """Which tokens have their gold head, given a head for every token."""
        return heads == self.heads

    def scores(self, heads: Ints) -> dict[str, float | None]:
        """Percentages; None where no word counts."""
        correct, above = self.correct(heads), head_indices(heads, self.offsets)
        flipped = (above >= 0) & self.scored[above] & (self.heads[above] == positions(self.offsets) + 1)
        judged, mistaken = map(self.treebank.sentences_with, (self.scored, self.scored & ~correct))
        return {
            "directed": percent(correct[self.scored]),
            "directed_up_to_10": percent(correct[self.scored_in(self.lengths <= 10)]),
            "directed_up_to_15": percent(correct[self.scored_in(self.lengths <= 15)]),
            "undirected": percent((correct | flipped)[self.scored]),
            "exact_match": percent(~mistaken[judged]),
        }

    def baselines(self) -> dict[str, float | None]:
        """Directed accuracy of giving each word the next word as its head, and the previous one."""
        offsets = word_offsets(self.offsets, self.is_mark)
        heads, scored = heads_among_words(self.heads, self.offsets, self.is_mark), self.scored[~self.is_mark]
        place = positions(offsets)
        following = place + 2
        following[offsets[1:][self.lengths > 0] - 1] = 0
        return {
            "next_word": percent((heads == following)[scored]),
            "previous_word": percent((heads == place)[scored]),
        }


def has_labels(labels: Column) -> bool:
    """Whether they say more than those of a parser that predicts none."""
    return not labels.counts().keys() <= {EMPTY, "root", "punct", "dep"}


def percent(hits: Bools) -> float | None:
    return 100 * float(hits.mean()) if len(hits) else None
