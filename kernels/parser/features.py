"""The features of arcs, and their scores."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lateen.data.arrays import Bools, Floats, Ints, items_of, offsets_of
from lateen.data.parser import Knowledge, Scorer, Sentences
from lateen.data.tags import tagsets
from lateen.kernels.features.pairs import END_TEMPLATES, NEIGHBOUR_TEMPLATES, PairFeatures, pair_scores
from lateen.kernels.parser import bridge, second_pass
from lateen.kernels.parser.columns import for_each_clustering, tagged_columns
from lateen.kernels.parser.decoding import decode
from lateen.kernels.parser.products import Term
from lateen.kernels.trees import pair_heads

# fmt: off
_ARC_TEMPLATES = (*END_TEMPLATES, "h.tag b.tag m.tag", "h.fine m.fine")
# A second pass does better without these, as it has the draft for context.
_CONTEXT_TEMPLATES = (
    *NEIGHBOUR_TEMPLATES,
    "h.fine", "m.fine", "h.word m.fine", "h.fine m.word",
    "h.fine-1 h.fine m.fine-1 m.fine", "h.fine-1 h.fine m.fine m.fine+1",
    "h.fine h.fine+1 m.fine-1 m.fine", "h.fine h.fine+1 m.fine m.fine+1",
    "h.fine-1 h.fine m.fine", "h.fine h.fine+1 m.fine", "h.fine m.fine-1 m.fine", "h.fine m.fine m.fine+1",
    "h.stem m.stem", "h.stem m.tag", "h.tag m.stem", "h.ending h.tag m.tag", "h.tag m.ending m.tag",
    "h.ending m.ending",
    "h.word-1 h.tag m.tag", "h.tag h.word+1 m.tag", "h.tag m.word-1 m.tag", "h.tag m.tag m.word+1",
    "h.stem m.word-1 m.tag", "h.tag m.word-2 m.tag", "h.word-2 h.tag m.tag",
    "h.tag m.tag-2 m.tag-1 m.tag", "h.tag m.tag m.tag+1 m.tag+2",
    "h.tag-2 h.tag-1 h.tag m.tag", "h.tag h.tag+1 h.tag+2 m.tag",
)
# After Koo, Carreras and Collins (2008): short prefixes stand in for tags, and whole strings for words.
_CLUSTER_TEMPLATES = (
    "h.bits4_# m.bits4_#", "h.bits6_# m.bits6_#", "h.bits_# m.bits_#",
    "h.bits4_# h.tag m.bits4_# m.tag", "h.bits6_# h.tag m.tag", "h.tag m.bits6_# m.tag",
    "h.bits_# m.tag", "h.tag m.bits_#", "h.bits_# m.word", "h.word m.bits_#",
    "h.bits4_# h.bits4_#+1 m.bits4_#-1 m.bits4_#", "h.bits4_#-1 h.bits4_# m.bits4_# m.bits4_#+1",
    "h.tag m.bits6_#-1 m.tag", "h.tag h.bits6_#+1 m.tag",
)
# fmt: on
_NEVER = 1e4


class Arcs:
    """Every possible arc of a text, ready to be scored."""

    def __init__(self, text: Sentences, knowledge: Knowledge) -> None:
        self.text, self.lengths = text, text.lengths
        columns, hints = tagged_columns(text, knowledge), {}
        templates = [*_ARC_TEMPLATES, *for_each_clustering(_CLUSTER_TEMPLATES, knowledge)]
        self._head_start = None
        if knowledge.grammar:
            posteriors = bridge.token_posteriors(knowledge.grammar, text)
            hints["grammar"], self._head_start = bridge.levels(posteriors), bridge.TRUST * posteriors
            templates += bridge.TEMPLATES
        if text.draft:
            columns |= second_pass.tree_columns(text.draft, text.offsets, columns)
            hints |= second_pass.hints(text.draft, text.offsets, columns)
        templates += second_pass.TEMPLATES if text.draft else _CONTEXT_TEMPLATES
        self.features = PairFeatures.of(templates, columns, text.offsets, hints)

    def offsets(self, sentences: Ints) -> Ints:
        return offsets_of(self.lengths[sentences])

    def pairs_of(self, sentences: Ints) -> Ints:
        return items_of(self.features.pair_offsets, sentences)

    def head_start(self, sentences: Ints) -> Floats:
        """What a grammar gives each arc before any learning."""
        if self._head_start is None:
            return np.zeros((self.lengths[sentences] ** 2).sum())
        return self._head_start[self.pairs_of(sentences)].astype(np.float64)

    def learned_scores(self, sentences: Ints, weights: Floats, terms: Sequence[Term]) -> Floats:
        scores = pair_scores(self.features, weights, sentences, False)
        for term in terms:
            scores += np.concatenate([term.scores(sentence).ravel() for sentence in sentences.tolist()])
        return scores

    def scores(self, scorer: Scorer) -> Floats:
        everything, terms = np.arange(len(self.text)), [Term(product, self.text) for product in scorer.products]
        return self.head_start(everything) + self.learned_scores(everything, scorer.weights, terms)

    def best_trees(self, scorer: Scorer) -> Ints:
        return decode(self.scores(scorer) - _NEVER * self._on_marks, self.text.offsets, scorer.decoder)

    @cached_property
    def _on_marks(self) -> Bools:
        """The arcs that would make punctuation a head, or the root."""
        return tagsets.punctuation(self.text.treebank())[pair_heads(self.text.offsets)]
