"""The operators of alignment. A stage for both directions holds a list, which begins with the one for the target."""

from lateen.data.alignment import Bitext, Links, Senses
from lateen.kernels import alignment
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import inline, join, optimizer


@inline
def swapped(bitext: Bitext) -> Bitext:
    return bitext.swapped()


@optimizer
def model_1(bitext: Bitext, *, monitor: Monitor) -> Senses:
    """IBM Model 1, generating the target."""
    return alignment.model_1(bitext, monitor=monitor)


@optimizer
def word_aligner(bitext: Bitext, start: list[Senses], *, monitor: Monitor) -> list[Senses]:
    """An HMM for each direction, trained together."""
    return alignment.align_words(bitext, start, monitor=monitor)


@join
def symmetrise_links(bitext: Bitext, directions: list[Senses]) -> Links:
    """The links that are likely enough, on the mean of both directions."""
    return alignment.symmetrised(bitext, directions[0], directions[1])
