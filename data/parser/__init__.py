"""What the supervised parser reads and stores."""

from lateen.data.parser.models import (
    DECODERS,
    LEARNERS,
    Classifier,
    Knowledge,
    Parser,
    Pipeline,
    Product,
    Scorer,
    Settings,
)
from lateen.data.parser.sentences import Column, LabelledTrees, Sentences
from lateen.data.parser.vectors import Vectors

__all__ = [
    "DECODERS",
    "LEARNERS",
    "Classifier",
    "Column",
    "Knowledge",
    "LabelledTrees",
    "Parser",
    "Pipeline",
    "Product",
    "Scorer",
    "Sentences",
    "Settings",
    "Vectors",
]
