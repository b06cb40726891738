"""Parsing any text with a trained parser."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Bools
from lateen.data.parser import Column, LabelledTrees, Parser, Pipeline, Sentences
from lateen.kernels.parallel.threads import in_threads
from lateen.kernels.parser.features import Arcs
from lateen.kernels.parser.labelling import label
from lateen.kernels.parser.tagging import tag
from lateen.kernels.pieces import groups_of, piece_starts
from lateen.kernels.trees import join_pieces

_PAIRS_AT_ONCE = 1_000_000


def parse(parser: Parser, text: Sentences) -> Sentences:
    """The text with the parser's trees as its draft. A sentence that is too long is parsed in pieces."""
    pieces = replace(
        text.blind(), offsets=np.union1d(text.offsets, np.flatnonzero(piece_starts(text.offsets))), draft=None
    )
    shards = groups_of(pieces.lengths, _PAIRS_AT_ONCE)
    trees = LabelledTrees.joined(in_threads(lambda shard: _trees(parser, pieces.take(shard)), shards))
    heads = join_pieces(trees.heads, pieces.offsets, text.offsets)
    labels = np.where((trees.heads == 0) & (heads > 0), len(trees.labels.names), trees.labels.numbers)
    return replace(text, draft=LabelledTrees(heads, Column([*trees.labels.names, "dep"], labels).map(str)))


def _trees(parser: Parser, text: Sentences) -> LabelledTrees:
    for scorer in parser.scorers:
        heads = Arcs(text, parser.knowledge).best_trees(scorer)
        text = replace(text, draft=LabelledTrees(heads, label(parser.labeller, text, heads, parser.knowledge)))
    return text.drafted


def annotate(pipeline: Pipeline, text: Sentences, given: Bools) -> Sentences:
    """Parse the sentences whose tags are `given`; and tag the others, keeping what they have, and parse those."""
    text = text.with_tags_among(pipeline.tagger.names) if pipeline.tagger else text
    tagged, untagged = np.flatnonzero(given), np.flatnonzero(~given)
    parts = [parse(pipeline.on_given_tags, text.take(tagged))] if len(tagged) else []
    if len(untagged) and pipeline.tagger and (parser := pipeline.on_predicted_tags):
        parts.append(parse(parser, tag(pipeline.tagger, text.take(untagged), parser.knowledge)))
    return Sentences.joined(parts).take(np.argsort(np.concatenate((tagged, untagged))))
