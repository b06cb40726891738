"""What passes between the stages of alignment: for each token, the few tokens that it may translate."""

from lateen.data.arrays import Floats, Ints
from lateen.data.records import record

NULL, UNUSED = 0, -1


@record
class Senses:
    """For one direction, tables [target token, sense]. Each token's first sense is NULL."""

    positions: Ints
    """From 1 within the source sentence; UNUSED where the sentence has too few tokens."""
    posteriors: Floats
    """The expected count of each link."""
    ratios: Floats
    """p(token | sense) / p(token)."""
