"""Word classes as stages."""

from lateen.data.categories import Categories
from lateen.data.corpus import Corpus
from lateen.kernels import classes
from lateen.kernels.monitor import Monitor
from lateen.workflows.stages import optimizer, transform


@optimizer
def word_classes(corpus: Corpus, size: int, *, seed: int, monitor: Monitor) -> Categories:
    """Exchange clustering. Wrap the corpus in `seeded` for another draw."""
    return classes.induce_classes(corpus, size, seed, monitor)


@transform
def name_classes(corpus: Corpus, induced: Categories, lexicon: dict[str, str]) -> Categories:
    """Give each class the tag of the lexicon's words that it is most like."""
    return classes.name_classes(corpus, induced, lexicon)


@transform
def recategorise(corpus: Corpus, categories: Categories) -> Corpus:
    """The same words under other categories."""
    return corpus.under(categories)
