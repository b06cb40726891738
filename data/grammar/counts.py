"""The counts that pass between stages. They have the finest grain of any model; a model sums over what it ignores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.categories import Categories
from lateen.data.grammar.models import DBM3, AnyModel, Model
from lateen.data.grammar.tables import Table
from lateen.data.records import record

_AXES = {
    "root": ("complete", "child"),
    "child": ("head", "side", "across", "child", "valence"),
    "stop": ("head", "side", "complete", "edge", "decision"),
}
DISTRIBUTIONS = tuple(_AXES)


@record
class Counts:
    """Side 0 is left. The edge `len(categories)` means that the head has no child on that side yet."""

    categories: Categories
    root: Floats
    """[complete, child]"""
    child: Floats
    """[head, side, across, child, valence]: across punctuation or not, and for a first child or a later one."""
    stop: Floats
    """[head, side, complete, edge, decision]: to stop, or to go on."""
    model: AnyModel = DBM3
    """How these counts are read as a parser."""
    trees: Ints | None = None
    """For lexicalised counts, the heads that were counted: a row for each parse of the view."""
    view: str = ""
    """The fingerprint of the view that `trees` parse."""
    tree_cross_entropy: float | None = None
    """Of `trees` under their lexicalised model, in bits per word."""

    @classmethod
    def empty(cls, categories: Categories, model: Model = DBM3) -> "Counts":
        n = len(categories)
        return cls(categories, np.zeros((2, n)), np.zeros((n, 2, 2, n, 2)), np.zeros((n, 2, 2, n + 1, 2)), model)

    @classmethod
    def total(cls, parts: Sequence["Counts"]) -> "Counts":
        """The sum, under the first part's model. It stays lexicalised if all the parts parse one view."""
        summed = parts[0].plus(parts[1:])
        trees = [part.trees for part in parts if part.trees is not None and part.view == parts[0].view]
        return replace(summed, trees=np.concatenate(trees), view=parts[0].view) if len(trees) == len(parts) else summed

    def plus(self, others: Sequence["Counts"]) -> "Counts":
        """The sum, without any trees."""
        tables = {name: np.sum([getattr(part, name) for part in (self, *others)], axis=0) for name in DISTRIBUTIONS}
        return self.with_tables(**tables)

    @property
    def is_empty(self) -> bool:
        return not any(getattr(self, name).any() for name in DISTRIBUTIONS)

    @property
    def reads_words(self) -> bool:
        """Whether parsing with them needs the words' forms."""
        return self.categories.read_words

    def table(self, kind: str) -> Table:
        """`root`, `child` or `stop` with its axes' names, as in `table("child").by("head", "child")`."""
        return Table(_AXES[kind], getattr(self, kind))

    def with_tables(self, **tables: Floats) -> "Counts":
        """Unlexicalised counts, with some of `root`, `child` and `stop` replaced."""
        return replace(self, trees=None, view="", tree_cross_entropy=None, **tables)  # type: ignore[arg-type]

    def with_unseen(self) -> "Counts":
        """Room for one more category, which has no counts."""
        n = len(self.categories)
        return replace(self, categories=self.categories.with_unseen()).with_tables(
            root=np.insert(self.root, n, 0, 1),
            child=np.insert(np.insert(self.child, n, 0, 0), n, 0, 3),
            stop=np.insert(np.insert(self.stop, n, 0, 0), n, 0, 3),
        )
