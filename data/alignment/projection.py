"""What a grammar is projected from, and the counts that pass between its stages."""

from lateen.data.arrays import Floats, Ints
from lateen.data.grammar import Counts
from lateen.data.records import record


@record
class Guide:
    """Source trees, and senses for the words of a target corpus, with a source sentence for each of its inputs."""

    source_heads: Ints
    source_offsets: Ints
    senses: Ints
    sense_offsets: Ints
    """Of each word's senses."""
    weights: Floats
    """How much the word aligner believes each sense."""


@record
class ProjectionCounts:
    grammar: Counts
    configurations: Floats
    """[whether the head is NULL, configuration]"""
