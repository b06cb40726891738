"""DMV as a flat list of rules, each one outcome of the distribution of one context (its left-hand side)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lateen.data.arrays import Floats, Ints, offsets_of, owners
from lateen.data.categories import Categories
from lateen.data.curricula import Trees
from lateen.data.grammar import DMV, Counts
from lateen.data.heads import head_indices

STOP, GO = 0, 1


class Derivations(NamedTuple):
    """The rules of each of some trees, with repeats, end to end."""

    rules: Ints
    offsets: Ints

    def log_probabilities(self, grammar: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return np.add.reduceat(np.log(grammar)[self.rules], self.offsets[:-1])


class RuleNumbers:
    """The numbers of the rules over some tags. A grammar is an array with a probability for each."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names, n = list(names), len(names)
        sizes = [n] * (1 + 2 * n) + [2] * (4 * n)
        self._starts = offsets_of(sizes)
        self.contexts = owners(self._starts)
        root, child, stop = np.split(np.arange(len(self.contexts)), [n, n + 2 * n * n])
        self.root = root
        self.child = child.reshape(n, 2, n)
        """[head, side, child]; side 0 is left."""
        self.stop = stop.reshape(n, 2, 2, 2)
        """[head, side, whether it has a child there yet, STOP or GO]"""

    def __len__(self) -> int:
        return len(self.contexts)

    def descriptions(self) -> list[tuple[str, str]]:
        """Each rule's head, which is empty for the root's, and what the rule does."""
        sides = [(head, side) for head in self.names for side in ("left", "right")]
        decisions = [f"{choice} {when}" for when in ("at once", "after a child") for choice in ("stop", "go on")]
        return [
            *(("", f"root: {tag}") for tag in self.names),
            *((head, f"{side} child: {tag}") for head, side in sides for tag in self.names),
            *((head, f"{side}: {decision}") for head, side in sides for decision in decisions),
        ]

    def derivations(self, trees: Trees) -> Derivations:
        """Arcs may cross, since a rule does not say where a child stands."""
        tags, above = trees.tags, head_indices(trees.heads, trees.offsets)
        roots, children = np.flatnonzero(above < 0), np.flatnonzero(above >= 0)
        heads, sides = above[children], (children > above[children]).astype(int)
        halves, first = np.unique(2 * heads + sides, return_index=True)
        later, has_child = np.ones(len(children), int), np.zeros(2 * len(tags), int)
        later[first], has_child[halves] = 0, 1
        words, word_sides = np.divmod(np.arange(2 * len(tags)), 2)
        used = [
            self.root[tags[roots]],
            self.child[tags[heads], sides, tags[children]],
            self.stop[tags[heads], sides, later, GO],
            self.stop[tags[words], word_sides, has_child, STOP],
        ]
        order = np.argsort(np.concatenate([roots, children, children, words]), kind="stable")
        return Derivations(np.concatenate(used)[order], offsets_of(4 * trees.lengths - 1))

    def tally(self, derivations: Derivations, weights: Floats | None = None) -> Floats:
        """How often each rule is used, with a weight for each tree."""
        shares = None if weights is None else np.repeat(weights, np.diff(derivations.offsets))
        return np.bincount(derivations.rules, shares, len(self)).astype(float)

    def totals(self, values: Floats) -> Floats:
        """The sum within each context."""
        return np.add.reduceat(values, self._starts[:-1], axis=-1)

    def normalised(self, tallies: Floats) -> Floats:
        """Relative frequencies. A context that was never used has no rules, and so all zeros."""
        totals = self.totals(tallies)[..., self.contexts]
        return np.divide(tallies, totals, out=np.zeros(tallies.shape), where=totals > 0)

    def flattened(self, counts: Counts) -> Floats:
        """The tallies that DMV sees in counts, which take an eighth of the room."""
        stop = counts.table("stop").by("head", "side", "edge", "decision")
        stop = np.stack([stop[:, :, -1], stop[:, :, :-1].sum(2)], axis=2)
        root, child = counts.table("root").by("child"), counts.table("child").by("head", "side", "child")
        return np.concatenate([root, child.ravel(), stop.ravel()])

    def counts(self, tallies: Floats, smoothing: float = 0.0) -> Counts:
        """Counts that DMV reads as these tallies."""
        counts = Counts.empty(Categories.of_tags(self.names), replace(DMV, smoothing=smoothing))
        counts.root[1] = tallies[self.root]
        counts.child[:, :, 0, :, 0] = tallies[self.child]
        counts.stop[:, :, 1, [-1, 0]] = tallies[self.stop]
        return counts
