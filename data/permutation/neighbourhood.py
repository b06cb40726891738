"""The orders that lie one step from a given one."""

from dataclasses import replace

from lateen.data.errors import InputError
from lateen.data.permutation.costs import MAX_ITEMS
from lateen.data.records import record

KINDS = ("move", "dynasearch", "trees")


@record
class Neighbourhood:
    """A move exchanges two adjacent blocks. A step makes one move, any that do not overlap, or any that nest."""

    kind: str = "trees"
    narrow: int = MAX_ITEMS
    """The most items in the narrower block."""
    span: int = MAX_ITEMS
    """The most items in both blocks together."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS or self.narrow < 1 or self.span < 2:
            raise InputError(f"a neighbourhood is one of {', '.join(KINDS)}, with narrow from 1 and span from 2")

    def as_kind(self, kind: str) -> "Neighbourhood":
        return replace(self, kind=kind)

    def moves(self, size: int) -> int:
        """How many single moves an order of `size` items has."""
        widths = range(2, min(self.span, size) + 1)
        return sum((size - width + 1) * min(width - 1, 2 * self.narrow) for width in widths)


SWAP = Neighbourhood("move", narrow=1, span=2)
INSERT = Neighbourhood("move", narrow=1)
BLOCK = Neighbourhood("move")
TREES = Neighbourhood("trees")
