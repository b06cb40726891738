"""The operators of supervised parsing. Each takes stages and gives a stage."""

import numpy as np

from lateen.data.arrays import Bools
from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.data.grammar import Grammar
from lateen.data.parser import Classifier, Knowledge, Parser, Pipeline, Scorer, Sentences, Settings, Vectors
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.reading import Reading
from lateen.kernels import parser as kernels
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import inline, join, optimizer, transform


@transform
def brown_tree(classes: Categories, corpus: Corpus) -> Categories:
    """Word classes, named by their paths in a tree of merges."""
    return kernels.bit_strings(classes, corpus)


@optimizer
def embeddings(corpus: Corpus, *, seed: int) -> Vectors:
    return kernels.embed(corpus, seed)


@optimizer
def embedding_clusters(vectors: Vectors, size: int) -> Categories:
    return kernels.cluster_vectors(vectors, size)


@inline
def knowledge_of(clusters: list[Categories], grammar: Grammar | None, classes: Categories | None) -> Knowledge:
    return Knowledge(clusters, grammar, classes)


@inline
def fold(text: Sentences, number: int, folds: int, inside: bool) -> Sentences:
    """One of several runs of sentences, or all the others. Runs, like new text, have words of their own."""
    return text.take(np.flatnonzero((np.arange(len(text)) * folds // len(text) == number) == inside))


@inline
def some_trees(text: Sentences, size: int, draw: int) -> Sentences:
    """A random sample, which holds the smaller samples of the same draw."""
    return text.take(np.sort(np.random.default_rng(draw).permutation(len(text))[:size]))


@join
def rejoin(folds: list[Sentences]) -> Sentences:
    return Sentences.joined(folds)


@optimizer
def tagger(text: Sentences, knowledge: Knowledge, *, seed: int, monitor: Monitor) -> Classifier:
    return kernels.learn_tagger(text, knowledge, seed, monitor)


@transform
def retag(model: Classifier, text: Sentences, knowledge: Knowledge) -> Sentences:
    """The text with predicted tags in place of its own."""
    return kernels.tag(model, text.untagged(), knowledge)


@optimizer
def perceptron(
    text: Sentences, dev: Sentences | None, knowledge: Knowledge, settings: Settings, vectors: Vectors | None,
    *, seed: int, monitor: Monitor,
) -> Scorer:  # fmt: skip
    """Arc weights, by the perceptron or MIRA. Wrap the text in `seeded` for another shuffle."""
    return kernels.learn_arcs(text, dev, knowledge, settings, vectors, seed, monitor)


@join
def second_layer(
    members: list[Scorer], held_out: Sentences, knowledge: Knowledge, *, seed: int, monitor: Monitor
) -> Scorer:
    return kernels.stack(members, held_out, knowledge, seed, monitor)


@optimizer
def labeller(text: Sentences, knowledge: Knowledge, *, seed: int, monitor: Monitor) -> Classifier:
    return kernels.learn_labeller(text, knowledge, seed, monitor)


@inline
def parser_of(knowledge: Knowledge, scorers: list[Scorer], labels: Classifier) -> Parser:
    return Parser(knowledge, scorers, labels)


@transform
def draft(parser: Parser, text: Sentences) -> Sentences:
    """The text with the parser's trees as its draft."""
    return kernels.parse(parser, text)


@inline
def pipeline_of(
    columns: TagColumns, reading: Reading, on_given: Parser, on_predicted: Parser | None, tags: Classifier | None,
    vocabulary: list[str],
) -> Pipeline:  # fmt: skip
    return Pipeline(columns, reading.marks, on_given, on_predicted, tags, vocabulary, reading.language)


@transform
def annotate(pipeline: Pipeline, text: Sentences, given: Bools) -> Sentences:
    """The text with trees, and with tags in the sentences where they are not `given`."""
    return kernels.annotate(pipeline, text, given)
