"""Adding expected counts up into a table."""

from math import prod

import numpy as np

from lateen.data.arrays import Floats, Ints


def tally(cells: Ints, counts: Floats, *shape: int) -> Floats:
    """A table of this shape, with each count added to the cell that has its flat index."""
    return np.asarray(np.bincount(cells.ravel(), counts.ravel(), prod(shape)), np.float64).reshape(shape)
