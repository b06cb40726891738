"""What nets make of a text, in the form in which forks are joined."""

from collections.abc import Sequence

import numpy as np

from lateen.data.draft.inputs import Inputs
from lateen.data.draft.opinions import Opinion
from lateen.data.draft.weights import Net
from lateen.kernels.draft.batches import Batch
from lateen.kernels.draft.net import label_scores
from lateen.kernels.draft.prediction import for_each_batch, mean_probabilities
from lateen.kernels.draft.serial import one_blas_thread

_DOUBT = np.float32(1e-5)


@one_blas_thread
def opinion_of(nets: Sequence[Net], inputs: Inputs, share: float = 1.0) -> Opinion:
    """Their `share` of a geometric mean with the menders. A token's labels are those under its likeliest head."""
    opinion = Opinion.blank(inputs.offsets, 1 - share)

    def fill(batch: Batch) -> None:
        tags, arcs, members = mean_probabilities(nets, batch)
        each = [label_scores(net.weights, one.states, arcs.argmax(2)) for net, one in zip(nets, members, strict=True)]
        labels, tokens = np.exp(each).mean(0).reshape(*batch.tokens.shape, -1), batch.tokens[batch.is_token]
        opinion.tags[tokens] = share * np.log(tags[batch.is_token] + _DOUBT)
        opinion.labels[tokens] = share * np.log(labels[batch.is_token] + _DOUBT)
        opinion.arcs[batch.pairs[batch.is_pair]] = share * np.log(arcs[batch.is_pair] + _DOUBT)

    for_each_batch(fill, inputs)
    return opinion
