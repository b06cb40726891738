"""Accuracy against gold trees."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Bools, Ints, owners, positions
from lateen.data.heads import NO_HEAD, head_indices, heads_among_words, skip_marks, word_offsets
from lateen.data.same_words import check_same_words
from lateen.data.tags import tagsets
from lateen.data.treebank import Treebank

LENGTHS = (10, 15)
"""Accuracy is also given for the sentences of up to so many words."""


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
        check_same_words(treebank, text)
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

    def by_sentence(self, tokens: Bools) -> Ints:
        """[sentence]: how many of its tokens are flagged."""
        return np.bincount(self.sentences[tokens], minlength=len(self.lengths))

    def hits(self, heads: Ints, lengths: Sequence[int] = LENGTHS) -> dict[str, tuple[Bools, Bools]]:
        """For each score, from a head for every token: which tokens are right, and which count.

        `ned` also accepts a word's gold child or grandparent as its head (Schwartz and others 2011).
        Only `conll18_uas` counts punctuation, and takes heads just as the file has them.
        """
        correct, above, given = self.correct(heads), head_indices(heads, self.offsets), self.treebank.heads
        flipped = (above >= 0) & self.scored[above] & (self.heads[above] == positions(self.offsets) + 1)
        skipping = (self.heads > 0) & (heads == self.heads[head_indices(self.heads, self.offsets)])
        return {
            "directed": (correct, self.scored),
            **{f"directed_up_to_{length}": (correct, self.scored_in(self.lengths <= length)) for length in lengths},
            "undirected": (correct | flipped, self.scored),
            "ned": (correct | flipped | skipping, self.scored),
            "conll18_uas": (heads == given, given != NO_HEAD),
        }

    def scores(self, heads: Ints, lengths: Sequence[int] = LENGTHS) -> dict[str, float | None]:
        """The `hits` as percentages, and the sentences that are wholly right; None where no word counts."""
        scores = {name: percent(right[counted]) for name, (right, counted) in self.hits(heads, lengths).items()}
        counted, mistaken = map(self.treebank.sentences_with, (self.scored, self.scored & ~self.correct(heads)))
        return scores | {"exact_match": percent(~mistaken[counted])}

    def chains(self) -> dict[str, Ints]:
        """Heads [word], numbered among words, of giving each the next word as its head, and the previous one."""
        offsets = word_offsets(self.offsets, self.is_mark)
        place = positions(offsets)
        following = place + 2
        following[offsets[1:][self.lengths > 0] - 1] = 0
        return {"next_word": following, "previous_word": place}

    def baselines(self) -> dict[str, float | None]:
        """The directed accuracy of the `chains`."""
        heads, scored = heads_among_words(self.heads, self.offsets, self.is_mark), self.scored[~self.is_mark]
        return {name: percent((heads == chain)[scored]) for name, chain in self.chains().items()}


def percent(hits: Bools) -> float | None:
    """The share of flags that are set; None if there are none at all."""
    return 100 * float(hits.mean()) if len(hits) else None
