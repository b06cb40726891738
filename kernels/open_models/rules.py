"""An open model's tables as the chart's rules."""

from dataclasses import dataclass
from math import prod

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.data.corpus import Corpus
from lateen.data.grammar.open_counts import Grid
from lateen.data.grammar.open_model import AXES
from lateen.kernels.chart import FIRST_RULE, Codes, Factor, SiblingFactor, Weights


@dataclass(frozen=True)
class OpenRules:
    """The tables lie end to end. A rule has the two columns of its table's last axis; a root has just the first."""

    grid: Grid

    def __len__(self) -> int:
        return self._first_rules[-1]

    def __call__(self, corpus: Corpus) -> Factor | SiblingFactor:
        """A code is the sum over the axes of an entry times that axis's stride."""
        words, tags = len(corpus.tags), corpus.tags.astype(np.int64)
        entries = self.grid.word_entries(corpus) if self.grid.forms else tags
        values = {"side": np.arange(2)[:, None], "complete": np.repeat(corpus.complete, corpus.lengths), "valence": 1}
        distances = self.grid.model.distances
        bands = np.searchsorted(distances, np.maximum(np.arange(distances[-1] + 1), 1), "right") - 1
        values |= {"across": 1, "distance": bands}

        def part(kind: str, *roles: str) -> Ints:
            shape, total = self._rows(kind), np.zeros(1, np.int64)
            for place in map(AXES[kind].index, roles):
                value = (
                    entries if self.grid.axes(kind)[place].endswith("_word") else values.get(AXES[kind][place], tags)
                )
                total = total + (prod(shape[place + 1 :]) if shape[place] > 1 else 0) * np.asarray(value, np.int64)
            return total

        def codes(kind: str, head: Ints, other: Ints, own: Ints) -> Codes:
            return Codes.of(words, head, other, own, part(kind, "distance"), int(part(kind, "across")[0]))

        root, child, stop, _ = self._first_rules
        heads = {kind: part(kind, "head", "side", "complete") for kind in ("child", "stop")}
        arcs = codes("child", child + heads["child"], part("child", "child"), root + part("root", "complete", "child"))
        childless, outermost = stop + heads["stop"], part("stop", "edge", "sibling")
        factor = Factor(arcs, codes("stop", childless + part("stop", "valence"), outermost, childless + outermost))
        return SiblingFactor(factor, part("child", "sibling")) if self.grid.model.has_siblings else factor

    def weights(self, tables: dict[str, Floats]) -> Weights:
        """From arrays that broadcast with the grid's tables."""
        weights = Weights.blank(len(self))
        for kind, part in self._parts(weights.plain).items():
            part[...] = tables[kind]
        return weights

    def tables(self, counts: Floats) -> dict[str, Floats]:
        """From the chart's counts [rule, 2], arrays of the grid's shapes."""
        parts = self._parts(counts)
        if self.grid.shape("child")[-1] == 1:
            parts["child"] = parts["child"][..., :1] + parts["child"][..., 1:]
        return parts

    def _rows(self, kind: str) -> tuple[int, ...]:
        return self.grid.shape(kind) if kind == "root" else self.grid.shape(kind)[:-1]

    @property
    def _first_rules(self) -> list[int]:
        """Of the roots, the children and the stops, and then the number of all."""
        return np.cumsum([FIRST_RULE, *(prod(self._rows(kind)) for kind in AXES)]).tolist()

    def _parts(self, rules: Floats) -> dict[str, Floats]:
        _, root, child, stop = np.split(rules, self._first_rules[:-1])
        return {
            "root": root[:, 0].reshape(self._rows("root")),
            "child": child.reshape(*self._rows("child"), 2),
            "stop": stop.reshape(*self._rows("stop"), 2),
        }
