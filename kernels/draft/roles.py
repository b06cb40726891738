"""What soft trees say of each token, and of a language's word order."""

import numpy as np

from lateen.data.arrays import Floats, Ints
from lateen.kernels.jit import kernel

_PLACES, _SIDES = 5, 2


@kernel
def roles_in(arcs: Floats, offsets: Ints, tags: Floats) -> Floats:
    """[token, column], as expectations over matrices [child, head] with the root on the diagonal.

    The columns are: its head is far left, next left, the root, next right or far right; its children on the left and
    on the right; and its head's tag.
    """
    roles, pair = np.zeros((len(tags), _PLACES + _SIDES + tags.shape[1]), np.float32), 0
    for sentence in range(len(offsets) - 1):
        for child in range(offsets[sentence], offsets[sentence + 1]):
            for head in range(offsets[sentence], offsets[sentence + 1]):
                share, pair = arcs[pair], pair + 1
                roles[child, min(max(head - child, -2), 2) + 2] += share
                if head != child and share > 0.003:
                    roles[head, _PLACES + (child > head)] += share / 2
                    for tag in range(tags.shape[1]):
                        roles[child, _PLACES + _SIDES + tag] += share * tags[head, tag]
    return roles


def word_order(roles: Floats, tags: Floats) -> Floats:
    """For each tag, how common it is, and how much its heads lie to the right; and that for each tag of the head."""
    rightward, above = roles[:, 3:5].sum(1) - roles[:, :2].sum(1), roles[:, _PLACES + _SIDES :]
    by_head = (tags * rightward[:, None]).T @ above / (tags.T @ above + 20)
    return np.column_stack([np.sqrt(tags.mean(0)), tags.T @ rightward / (tags.sum(0) + 20), by_head])
