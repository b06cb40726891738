"""Counts as people read them: relative frequencies, pooled over all contexts but the head and the side."""

from functools import cached_property
from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.grammar import Counts

SIDES = ("left", "right")


class RuleFrequencies:
    def __init__(self, counts: Counts) -> None:
        self.names = counts.categories.names
        self.roots = counts.table("root").by("child")
        self.arcs = counts.table("child").by("head", "side", "child")
        """[head, side, child]"""
        stops = counts.table("stop").by("head", "side", "edge", "decision")
        self._decisions = np.stack([stops[:, :, -1], stops[:, :, :-1].sum(2)], axis=2)

    @cached_property
    def commonest(self) -> Ints:
        """The categories, by how many words have them."""
        return np.argsort(-(self.roots + self.arcs.sum((0, 1))), kind="stable")

    @property
    def root(self) -> Floats:
        return _shares(self.roots)

    @property
    def child(self) -> Floats:
        """[head, side, child]: given that the head takes a child on that side."""
        return _shares(self.arcs)

    @property
    def go(self) -> Floats:
        """[head, side, first or later]: the chance of taking a child."""
        return _shares(self._decisions)[..., 1]

    def strongest(self, top: int | None = None, head: str | None = None) -> list[dict[str, Any]]:
        """The most used rules. A root's has no head, and the side `root`."""
        arcs = self.arcs if head is None else self.arcs * (np.array(self.names, object) == head)[:, None, None]
        counts = np.concatenate([self.roots * (head is None), arcs.ravel()])
        shares = np.concatenate([self.root, self.child.ravel()])
        rows = []
        for rule in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:top].tolist():
            context, child = divmod(rule, len(self.names))
            above, side = divmod(context - 1, 2)
            parent = {"head": self.names[above], "side": SIDES[side]} if context else {"head": None, "side": "root"}
            figures = {"count": float(counts[rule]), "probability": float(shares[rule])}
            rows.append({**parent, "child": self.names[child], **figures})
        return rows


def _shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(-1, keepdims=True), np.finfo(float).tiny)
