"""Parallel text, links between its words, and what alignment stores."""

from lateen.data.alignment.bitext import MAX_ALIGNED, Bitext, Side, alignable, sound_heads
from lateen.data.alignment.configurations import CONFIGURATIONS, SYNCHRONOUS
from lateen.data.alignment.links import Links, read_links
from lateen.data.alignment.senses import NULL, UNUSED, Beliefs, Senses
from lateen.data.alignment.sides import read_bitext, read_side

__all__ = [
    "CONFIGURATIONS",
    "MAX_ALIGNED",
    "NULL",
    "SYNCHRONOUS",
    "UNUSED",
    "Beliefs",
    "Bitext",
    "Links",
    "Senses",
    "Side",
    "alignable",
    "read_bitext",
    "read_links",
    "read_side",
    "sound_heads",
]
