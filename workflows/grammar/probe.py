"""One yardstick for every node of a network: how its counts parse a fixed sample of the test text."""

from typing import Any

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.categories import Categories
from lateen.data.errors import counted
from lateen.data.grammar import Counts, Grammar, Prior
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.kernels import grammar as kernels
from lateen.kernels.scoring import Gold, percent
from lateen.workflows.reports.nodes import Measures

SAMPLE_TOKENS, LONGEST = 2000, 60


class Probe:
    """Call it with a stage's value. It runs after all learning, so gold trees influence nothing."""

    def __init__(self, text: Treebank, reading: Reading, prior: Prior | None, name: str) -> None:
        """`name` is what to call the text."""
        lengths = text.lengths
        shuffled = np.random.default_rng(0).permutation(np.flatnonzero(lengths <= LONGEST))
        self._sample = text.take(np.sort(shuffled[np.cumsum(lengths[shuffled]) <= SAMPLE_TOKENS]))
        self._is_whole, self._prior, self._name = len(self._sample) == len(text), prior, name
        self._is_mark = reading.punctuation(self._sample)
        self._corpus = None if self._is_mark.all() else reading.corpus(self._sample).raw()
        self._gold = Gold(self._sample) if self._sample.has_trees else None
        self._charts: dict[tuple[str, bytes], list[kernels.CategoryChart]] = {}

    @property
    def method(self) -> str:
        if not self._corpus:
            return f"Nodes are not scored, since the {self._name} has no sentence of words within {LONGEST} tokens."
        size = f"{counted(len(self._sample), 'sentence')}, {counted(len(self._corpus.words), 'word')}"
        text = f"the {self._name}" if self._is_whole else f"a fixed sample of the {self._name}"
        accuracy = ", and the directed accuracy of its likeliest trees" if self._gold else ""
        return (
            f"Each node's counts parse {text} ({size}): it shows their cross-entropy in bits per word{accuracy}. "
            "Bits compare only between nodes with the same categories. Joins see neither figure."
        )

    def __call__(self, value: Any) -> Measures:
        if not self._corpus or not isinstance(value, Counts | Grammar):
            return Measures()
        counts = value if isinstance(value, Counts) else value.members[0]
        (plain, *guided), padded = self._charts_for(counts.categories), counts.with_unseen()
        bits = kernels.cross_entropy(plain.log_likelihoods(padded), plain.view)
        if isinstance(value, Grammar) and len(value.members) > 1:
            return Measures(None, self._accuracy(kernels.parse(value, self._corpus).heads))
        return Measures(bits, self._accuracy([plain, *guided][-1].best_trees(padded, 0)[1]))

    def _charts_for(self, categories: Categories) -> list["kernels.CategoryChart"]:
        """Without the prior, and then with it."""
        key = categories.key
        if key not in self._charts:
            assert self._corpus
            priors = [None, self._prior] if self._prior else [None]
            self._charts[key] = [kernels.chart_for(self._corpus, categories, prior) for prior in priors]
        return self._charts[key]

    def _accuracy(self, word_heads: Ints) -> float | None:
        from lateen.kernels.trees import with_punctuation

        if not self._gold:
            return None
        heads = with_punctuation(word_heads, self._sample.offsets, self._is_mark)
        return percent(self._gold.correct(heads)[self._gold.scored])
