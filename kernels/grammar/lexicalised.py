"""The problem that the combiners of a grammar network solve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from lateen.data.arrays import Floats
from lateen.data.grammar import AnyModel, Counts, View
from lateen.data.records import fingerprint
from lateen.kernels.em import LazyStep, run_em
from lateen.kernels.grammar.unlexicalised import CategoryChart
from lateen.kernels.grammar.word_chart import STEM, WordChart
from lateen.kernels.monitor import Monitor


class LexicalisedParsing:
    """The trees of a view that are likeliest under their own lexicalised counts.

    A start is parsed with its own model. A solution is counted for `model`, or else for that of its start.
    """

    def __init__(self, view: View, model: AnyModel | None = None, whole_words: bool = False) -> None:
        self.view, self.model, self.stem = view, model, None if whole_words else STEM

    @cached_property
    def _fingerprint(self) -> str:
        corpus = self.view.corpus
        arrays = [corpus.words, corpus.tags, corpus.offsets, corpus.after_mark, corpus.known_heads]
        return fingerprint([*arrays, self.view.constraint])

    def optimize(self, start: Counts, seed: int, monitor: Monitor) -> Counts:
        """Early-stopping lateen EM: hard steps, until the soft objective stops improving."""
        parses = start.trees
        # A sum of solutions keeps its words' counts. Any other start is read as a grammar over categories.
        if parses is None or start.view != self._fingerprint or start.tree_cross_entropy is not None:
            parses = CategoryChart(self.view).best_trees(start, seed)[1][None]
        words = WordChart(self.view, parses, self.stem)

        def evaluate(counts: Floats) -> dict[str, LazyStep]:
            weights = words.weights(counts)
            return {"cross_entropy": LazyStep(words.cost(weights), lambda: words.step(weights, seed))}

        cost, trees = words.trees(words.weights(run_em(words.counts, evaluate, monitor)[0]), seed)
        counts = CategoryChart(self.view).count(trees, self.model or start.model)
        return replace(counts, trees=trees[None], view=self._fingerprint, tree_cross_entropy=cost)

    def score(self, solution: Counts) -> float:
        if solution.tree_cross_entropy is None or solution.view != self._fingerprint:
            raise ValueError("only counts that were optimised on this view have a score")
        return solution.tree_cross_entropy

    def add(self, solutions: Sequence[Counts]) -> Counts:
        return Counts.total(solutions)
