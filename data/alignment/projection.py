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

    def part(self, inputs: slice, words: slice) -> "Guide":
        """For a run of inputs, and their words."""
        sources = self.source_offsets[inputs.start : inputs.stop + 1]
        senses = self.sense_offsets[words.start : words.stop + 1]
        heads, kept = self.source_heads[sources[0] : sources[-1]], slice(senses[0], senses[-1])
        return Guide(heads, sources - sources[0], self.senses[kept], senses - senses[0], self.weights[kept])


@record
class ProjectionCounts:
    """What `Project` learns: the target's grammar, and how its arcs lie against the source's."""

    grammar: Counts
    configurations: Floats
    """[whether the head is NULL, configuration]"""
