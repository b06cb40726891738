"""Parallel text, links between its words, and what alignment stores."""

from lateen.data.alignment.bitext import MAX_ALIGNED, Bitext, Side
from lateen.data.alignment.links import Links, read_links
from lateen.data.alignment.senses import NULL, UNUSED, Senses
from lateen.data.alignment.sides import read_bitext

__all__ = ["MAX_ALIGNED", "NULL", "UNUSED", "Bitext", "Links", "Senses", "Side", "read_bitext", "read_links"]
