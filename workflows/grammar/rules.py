"""Counts as people read them: relative frequencies, pooled over all contexts but the head and the side."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lateen.data.arrays import Floats, Ints, numbered
from lateen.data.errors import counted
from lateen.data.grammar import Counts

SIDES = ("before", "after")
"""Where a child stands from its head, in the order of reading, whichever way the script runs."""
USED = 0.5
"""A rule with a lower count was not used even once, whatever its relative frequency."""


class RuleFrequencies:
    """Of some members over the same categories. Counts are their mean, since each has counted the text once."""

    def __init__(self, *members: Counts) -> None:
        def mean(kind: str, *axes: str) -> Floats:
            return np.mean([member.table(kind).by(*axes) for member in members], axis=0)

        self.categories, self.names = members[0].categories, members[0].categories.names
        self.models = ", ".join(dict.fromkeys(member.model.name for member in members))
        self.roots = mean("root", "child")
        self.arcs = mean("child", "head", "side", "child")
        """[head, side, child]"""
        stops = mean("stop", "head", "side", "edge", "decision")
        self.decisions = np.stack([stops[:, :, -1], stops[:, :, :-1].sum(2)], axis=2)
        """[head, side, first or later, to stop or to take a child]"""

    @cached_property
    def words(self) -> Floats:
        """[category]: how many words were counted."""
        return self.roots + self.arcs.sum((0, 1))

    @cached_property
    def commonest(self) -> Ints:
        """The categories, by how many words have them."""
        return np.argsort(-self.words, kind="stable")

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
        return _shares(self.decisions)[..., 1]

    def strongest(self, top: int | None = None, head: str | None = None, least: float = 0) -> list[dict[str, Any]]:
        """The most used rules, of those with a count over `least`. A root's has no head, and the side `root`."""
        arcs = self.arcs if head is None else self.arcs * (np.array(self.names, object) == head)[:, None, None]
        counts = np.concatenate([self.roots * (head is None), arcs.ravel()])
        shares = np.concatenate([self.root, self.child.ravel()])
        rows = []
        for rule in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > least)][:top].tolist():
            context, child = divmod(rule, len(self.names))
            above, side = divmod(context - 1, 2)
            parent = {"head": self.names[above], "side": SIDES[side]} if context else {"head": None, "side": "root"}
            figures = {"count": float(counts[rule]), "probability": float(shares[rule])}
            rows.append({**parent, "child": self.names[child], **figures})
        return rows

    def word_order(self) -> dict[tuple[str, str], Floats]:
        """For each child's tag and head's tag, the commonest pair first: the counts of arcs on each side."""
        tags, numbers = numbered(self.categories.tags)
        pooling = np.eye(len(tags))[numbers]
        arcs = pooling.T @ (self.arcs @ pooling).swapaxes(0, 1)
        totals = arcs.sum(0)
        pairs = np.argsort(-totals, axis=None, kind="stable")[: np.count_nonzero(totals > USED)]
        return {
            (tags[child], tags[head]): arcs[:, head, child]
            for head, child in zip(*divmod(pairs, len(tags)), strict=True)
        }


def by_inventory(members: Sequence[Counts]) -> dict[tuple[int, ...], RuleFrequencies]:
    """The rules of each group of an ensemble's members that share their categories, by those members' numbers."""
    groups: dict[Any, dict[int, Counts]] = defaultdict(dict)
    for number, member in enumerate(members, 1):
        groups[member.categories.key, *member.categories.names][number] = member
    return {tuple(group): RuleFrequencies(*group.values()) for group in groups.values()}


def title_of(rules: RuleFrequencies, numbers: Sequence[int], members: int) -> str:
    """Whose rules these are, in a grammar of so many `members`."""
    title = f"{rules.models} over {counted(len(rules.names), 'category', 'categories')}"
    whose = f"{'the mean of members' if len(numbers) > 1 else 'member'} {', '.join(map(str, numbers))} of {members}"
    return f"{title}; {whose}" if members > 1 else title


def _shares(counts: Floats) -> Floats:
    return counts / np.maximum(counts.sum(-1, keepdims=True), np.finfo(float).tiny)
