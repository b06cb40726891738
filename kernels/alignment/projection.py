"""Learning a grammar for the target from source trees, by EM on the quasi-synchronous model (Smith and Eisner 2009).

An arc weighs p(child | head) p(configuration) / (source words in that configuration) × the belief in the child's sense.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.alignment import CONFIGURATIONS, NULL
from lateen.data.alignment.projection import Guide, ProjectionCounts
from lateen.data.arrays import Floats, Ints, offsets_of, owners, positions
from lateen.data.corpus import Corpus
from lateen.data.grammar import Counts, Model, View
from lateen.kernels.alignment.configurations import KINDS, OTHER, PARENT_CHILD, UNLINKED, WALL, permitted, relations
from lateen.kernels.alignment.joint_chart import RuleValues, SentenceOffsets, sum_over_trees
from lateen.kernels.alignment.tallies import tally
from lateen.kernels.chart import Codes
from lateen.kernels.em import Step, run_em
from lateen.kernels.grammar.estimation import estimate
from lateen.kernels.grammar.prior_factor import prior_factor
from lateen.kernels.monitor import Monitor
from lateen.kernels.parallel.threads import in_threads
from lateen.kernels.pieces import groups_of

STEPS = 6
_PAIRS_AT_ONCE = 200_000


def synchronous_start(corpus: Corpus) -> ProjectionCounts:
    """No grammar yet, and a strong belief that arcs carry over."""
    configurations = np.full((2, KINDS), 20.0)
    configurations[0, [PARENT_CHILD, UNLINKED, OTHER]] = 1000, 300, 10
    return ProjectionCounts(Counts.empty(corpus.categories), configurations)


def project(
    start: ProjectionCounts, view: View, guide: Guide, model: Model, allowed: Sequence[str] = CONFIGURATIONS,
    steps: int = STEPS, monitor: Monitor | None = None,
) -> ProjectionCounts:  # fmt: skip
    """`steps` steps of EM over the target's trees and senses."""
    corpus = view.corpus
    batches = [(group[0], group[-1] + 1) for group in groups_of(corpus.lengths, _PAIRS_AT_ONCE)]

    def evaluate(counts: ProjectionCounts) -> dict[str, Step]:
        # Each batch is laid out anew at every step, so that memory does not grow with the text.
        def expect(ends: tuple[int, int]) -> tuple[float, ProjectionCounts]:
            part = guide.part(slice(*ends), slice(*corpus.offsets[list(ends)]))
            return GuidedChart(View(corpus.take(np.arange(*ends)), view.prior), part, allowed).expect(counts)

        bits, parts = zip(*in_threads(expect, batches), strict=True)
        total = ProjectionCounts(
            Counts.total([part.grammar for part in parts]), np.sum([part.configurations for part in parts], axis=0)
        )
        return {"cross_entropy": Step(sum(bits) / len(corpus.words), total)}

    start = replace(start, grammar=replace(start.grammar.with_tables(), model=model))
    return run_em(start, evaluate, monitor, steps - 1, None)[1]["cross_entropy"].counts


class GuidedChart:
    """The joint chart of a view, none of whose inputs is empty."""

    def __init__(self, view: View, guide: Guide, allowed: Sequence[str]) -> None:
        self._corpus = corpus = view.corpus
        nodes = guide.sense_offsets[corpus.offsets]
        sizes = np.diff(nodes)
        self._layout = SentenceOffsets(
            corpus.offsets, guide.sense_offsets, offsets_of(corpus.lengths**2), offsets_of((sizes + 1) * sizes)
        )

        sentences, rows, self._child_nodes = _cells(self._layout.links, nodes)
        a = np.where(rows == nodes[sentences], WALL, guide.senses[rows - 1])
        found = relations(guide.source_heads, guide.source_offsets, sentences, a, guide.senses[self._child_nodes])
        self._configurations = (a == NULL) * KINDS + found.kinds
        self._shares, self._permitted = guide.weights[self._child_nodes] / found.sizes, permitted(allowed)

        self._pairs = _WordPairs(corpus, *_cells(self._layout.pairs, corpus.offsets))
        self._prior: tuple[Floats | float, Floats | float] = 1.0, 1.0
        if view.prior:
            factor, weights = prior_factor(view.prior, corpus)
            arcs, decisions = (self._pairs.numbers(codes) for codes in (factor.arcs, factor.decisions))
            self._prior = weights.plain[arcs[:, 0]], weights.plain[decisions]

    def expect(self, counts: ProjectionCounts) -> tuple[float, ProjectionCounts]:
        """The cost in bits, and the expected counts. Inputs that no tree fits are left out."""
        arcs, decisions = self._pairs.weights(counts.grammar)
        arcs, decisions = arcs * self._prior[0], decisions * self._prior[1]
        table = (counts.configurations + 1) * self._permitted
        senses = (table / table.sum(axis=1, keepdims=True)).ravel()[self._configurations] * self._shares

        # Every word has one arc and one sense, so dividing by the best of each keeps a sentence's total in range.
        best_arcs, best_senses = np.full((2, len(self._corpus.words)), 1e-30)
        words = owners(self._layout.nodes)[self._child_nodes]
        np.maximum.at(best_arcs, self._pairs.other, arcs[:, 0])
        np.maximum.at(best_senses, words, senses)
        weights = RuleValues(arcs / best_arcs[self._pairs.other, None], decisions, senses / best_senses[words])
        posteriors = RuleValues(*map(np.zeros_like, weights))
        totals = sum_over_trees(self._layout, weights, posteriors)

        fitted = (totals > 0)[owners(self._corpus.offsets)]
        bits = -np.log2(totals[totals > 0]).sum() - np.log2(best_arcs * best_senses)[fitted].sum()
        used = tally(self._configurations, posteriors.senses, 2, KINDS)
        return bits, ProjectionCounts(self._pairs.counts(counts.grammar, posteriors), used)


def _cells(starts: Ints, offsets: Ints) -> tuple[Ints, Ints, Ints]:
    """For matrices end to end, with a column for each item of a sentence: each cell's sentence, row and column."""
    sentences = owners(starts)
    rows, columns = np.divmod(positions(starts), np.diff(offsets)[sentences])
    return sentences, offsets[sentences] + rows, offsets[sentences] + columns


class _WordPairs:
    """Each head with each other word, as a child or as the edge of a half, and their cells in a grammar's tables."""

    def __init__(self, corpus: Corpus, sentences: Ints, head: Ints, other: Ints) -> None:
        self.head, self.other, self.side, self._own = head, other, (other > head).astype(int), head == other
        self._across = (corpus.fragments[head] != corpus.fragments[other]).astype(int)
        n, ours, theirs, complete = (
            len(corpus.categories),
            corpus.tags[head],
            corpus.tags[other],
            corpus.complete[sentences],
        )
        self._root = (complete * n + ours)[self._own]
        self._child = ((2 * ours + self.side) * 2 + self._across) * n + theirs
        context = (2 * ours[:, None] + np.arange(2)) * 2 + complete[:, None]
        self._stop = context * (n + 1) + np.where(self._own, n, theirs)[:, None]

    def numbers(self, codes: Codes) -> Ints:
        """[pair, side]: the rules of one of the main chart's factors. Only a word with itself has two sides."""
        distance = codes.by_distance[np.minimum(abs(self.head - self.other), len(codes.by_distance) - 1)]
        apart = codes.head[self.side, self.head] + codes.other[self.side, self.other] + distance
        return np.where(self._own[:, None], codes.own.T[self.head], (apart + codes.across * self._across)[:, None])

    def weights(self, counts: Counts) -> tuple[Floats, Floats]:
        shapes = counts.root.shape, counts.child.shape, counts.stop.shape
        root, child, stop = map(np.broadcast_to, estimate(counts), shapes)
        arcs = child.reshape(-1, 2)[self._child]
        arcs[self._own] = root.ravel()[self._root, None]
        return arcs, stop.reshape(-1, 2)[self._stop]

    def counts(self, like: Counts, posteriors: RuleValues) -> Counts:
        child, stop = (2 * rules[..., None] + np.arange(2) for rules in (self._child, self._stop))
        return like.with_tables(
            root=tally(self._root, posteriors.arcs[self._own, 0], *like.root.shape),
            child=tally(child, posteriors.arcs * ~self._own[:, None], *like.child.shape),
            stop=tally(stop, posteriors.decisions, *like.stop.shape),
        )
