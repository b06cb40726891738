"""Running nets over a text."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.draft.inputs import Inputs
from lateen.data.draft.tokens import TAGS
from lateen.data.draft.weights import Net
from lateen.kernels.draft.batches import Batch, Batches
from lateen.kernels.draft.net import Scores, scores
from lateen.kernels.parallel.threads import in_threads

T = TypeVar("T")
_TOKENS_AT_ONCE = 1000


def for_each_batch(function: Callable[[Batch], T], inputs: Inputs) -> list[T]:
    batches = Batches(inputs)
    return in_threads(lambda sentences: function(batches.of(sentences)), batches.groups(_TOKENS_AT_ONCE))


def mean_probabilities(nets: Sequence[Net], batch: Batch) -> tuple[Floats, Floats, list[Scores]]:
    """Of tags, as [sentence, place, tag], and of arcs; and each net's own scores."""
    found = [scores(net.layers, net.weights, batch) for net in nets]
    tags = np.mean([np.exp(one.tags) for one in found], axis=0).reshape(*batch.tokens.shape, len(TAGS))
    return tags, np.mean([np.exp(one.arcs[-1]) for one in found], axis=0), found
