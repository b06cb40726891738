"""Predicted tags for the grammar networks: a category for each word of an untagged text, from `Draft`'s first pass."""

from lateen.data import records
from lateen.data.categories import Categories
from lateen.data.draft.models import Guesses, Statistics
from lateen.data.draft.tokens import Tokens
from lateen.data.draft.weights import SHIPPED_WEIGHTS, DonorWeights
from lateen.data.tags.lexicon import Lexicon
from lateen.data.treebank import Treebank
from lateen.kernels import draft
from lateen.workflows.draft.network import FirstPass, sentences_to_learn
from lateen.workflows.stages import Stage, transform


@transform
def tag_categories(statistics: Statistics, guesses: Guesses) -> Categories:
    """Each word's likeliest tag, and a rule by spelling for other words."""
    return draft.tag_categories(statistics.vocabulary, guesses)


def predicted_tags(treebank: Treebank, marks: str | None, lexicon: Lexicon) -> Stage:
    """Categories that are universal tags. The text's own tags are not read."""
    tokens = Tokens.of(treebank, tagged=False, marks=marks)
    weights = records.load(SHIPPED_WEIGHTS, DonorWeights)
    first = FirstPass.of(weights, tokens.take(sentences_to_learn(tokens)), lexicon)
    return tag_categories(first.statistics, first.guesses)
