"""Loading the clustering kernel, by using it on a tiny text."""

from lateen.data.formats.text import tiny_text
from lateen.data.reading import Reading
from lateen.kernels.classes.induction import induce_classes


def load_kernels() -> None:
    """Those of exchange clustering."""
    induce_classes(Reading("induced").corpus(tiny_text()), 2)
