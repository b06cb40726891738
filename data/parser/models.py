"""The contents of `parser.npz`, from the smallest part to the whole."""

from dataclasses import field

from lateen.data.arrays import Floats
from lateen.data.categories import Categories
from lateen.data.grammar import Grammar
from lateen.data.parser.tag_columns import TagColumns
from lateen.data.parser.vectors import Vectors
from lateen.data.records import record

LEARNERS = ("mira", "perceptron")
DECODERS = ("projective", "spanning")


@record
class Settings:
    """How arc weights are learned."""

    learner: str = "mira"
    decoder: str = "auto"
    epochs: int = 6
    averaged: bool = True
    tune_vectors: bool = False
    """Whether the embeddings, if any are given, change with the parser."""


@record
class Knowledge:
    """What features draw on besides the treebank. All of it is learned from text without trees."""

    clusters: list[Categories] = field(default_factory=list)
    """Word clusters, each named by its bit string."""
    grammar: Grammar | None = None
    classes: Categories | None = None
    """Word classes that stand in for the tags of a treebank that has none."""


@record
class Classifier:
    """A tagger or a labeller."""

    names: list[str]
    weights: Floats


@record
class Product:
    """Scores an arc as head · matrix · modifier, with a constant appended to each embedding."""

    vectors: Vectors
    matrices: Floats
    """For arcs to the right, to the left, and from the root."""


@record
class Scorer:
    """One pass of a parser: hashed weights [feature] for arcs, and the decoder that they were learned with."""

    weights: Floats
    decoder: str
    products: list[Product] = field(default_factory=list)


@record
class Parser:
    """Finds heads, and then labels."""

    knowledge: Knowledge
    scorers: list[Scorer]
    """One for each pass. A second pass revises the trees of the first."""
    labeller: Classifier


@record
class Pipeline:
    """All that is needed to parse new text, with tags or without."""

    columns: TagColumns
    marks: str | None
    """The only punctuation marks, if the user has named them."""
    on_given_tags: Parser
    on_predicted_tags: Parser | None
    tagger: Classifier | None
    """None, as is the parser for its tags, if the treebank had no tags."""
    vocabulary: list[str] = field(default_factory=list)
    """The words that it learned from, the commonest first."""
    language: str | None = None

    def __repr__(self) -> str:
        return f"<Pipeline: {len(self.on_given_tags.scorers)} passes over {self.columns.coarse} tags>"
