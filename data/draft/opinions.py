"""What a fork of `Draft`'s network, such as an encoder or a translation, adds to the menders' view of a text."""

from collections.abc import Sequence

import numpy as np

from lateen.data.arrays import Floats, Ints, items_of, offsets_of
from lateen.data.draft.donors import LABELS
from lateen.data.draft.tokens import TAGS
from lateen.data.records import record


@record
class Opinion:
    """Logs of factors, by which the menders' probabilities are multiplied. Zeros say nothing."""

    offsets: Ints
    """Of the text's sentences, in pieces."""
    tags: Floats
    """[token, tag]"""
    labels: Floats
    """[token, universal label]"""
    arcs: Floats
    """Each sentence's matrix [child, head], with the root on the diagonal, end to end."""
    power: float = 1.0
    """To which the menders' probabilities are raised first."""

    @classmethod
    def blank(cls, offsets: Ints, power: float = 1.0) -> "Opinion":
        shapes = (offsets[-1], len(TAGS)), (offsets[-1], len(LABELS)), (np.diff(offsets) ** 2).sum()
        tags, labels, arcs = (np.zeros(shape, np.float16) for shape in shapes)
        return cls(offsets, tags, labels, arcs, power)

    @classmethod
    def joined(cls, parts: Sequence["Opinion"]) -> "Opinion":
        """Of several forks, on one text."""
        tags, labels, arcs = (np.sum([getattr(one, name) for one in parts], 0) for name in ("tags", "labels", "arcs"))
        return cls(parts[0].offsets, tags, labels, arcs, min(part.power for part in parts))

    def take(self, sentences: Ints) -> "Opinion":
        lengths, tokens = np.diff(self.offsets), items_of(self.offsets, sentences)
        arcs = self.arcs[items_of(offsets_of(lengths**2), sentences)]
        return Opinion(offsets_of(lengths[sentences]), self.tags[tokens], self.labels[tokens], arcs, self.power)

    def swayed(self, odds: Floats, factors: Floats) -> Floats:
        """The menders' probabilities, along the last axis, once these of its factors have had their say."""
        logs = self.power * np.log(odds + np.float32(1e-30)) + factors
        odds = np.exp(logs - logs.max(-1, keepdims=True)) * (odds > 0)
        return odds / (odds.sum(-1, keepdims=True) + np.float32(1e-30))
