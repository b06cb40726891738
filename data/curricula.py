"""What curricula store: the guard against over-fitting a stage, and trees over tags."""

import numpy as np

from lateen.data.arrays import Ints, owners
from lateen.data.column import Column
from lateen.data.corpus import Corpus
from lateen.data.heads import NO_HEAD, heads_among_words
from lateen.data.ragged import Ragged
from lateen.data.reading import Reading, corpus_of
from lateen.data.records import record
from lateen.data.treebank import Treebank


@record
class Guard:
    """What keeps a learner from over-fitting the partial grammar of an early stage."""

    first_smoothing: float = 1.0
    """Added to every count when no sentence has come in. It fades to `last_smoothing` as the words come in."""
    last_smoothing: float = 0.1
    steps: int = 20
    """The most steps of EM in any stage but the last."""


@record
class Trees(Ragged):
    """Sentences as tags, each with one tree."""

    names: list[str]
    tags: Ints
    heads: Ints
    """From 1 within the sentence; 0 is the root."""
    offsets: Ints

    by_token = ("tags", "heads")

    @classmethod
    def of(cls, treebank: Treebank, reading: Reading, max_length: int) -> "Trees":
        """The sentences of up to `max_length` words that have one whole tree once punctuation is left out."""
        if reading.tags == "induced":
            raise treebank.error(0, "a grammar is read off a treebank's own tags, and here there are none to read")
        corpus = reading.corpus(treebank)
        heads = heads_among_words(treebank.heads, treebank.offsets, reading.punctuation(treebank))
        roots, gaps = (np.bincount(owners(corpus.offsets), heads == head, len(corpus)) for head in (0, NO_HEAD))
        usable = np.flatnonzero((roots == 1) & (gaps == 0) & (corpus.lengths <= max_length))
        if not len(usable):
            raise treebank.error(0, f"this needs gold trees, and no sentence of up to {max_length} words has one")
        return cls(corpus.categories.names, corpus.tags, heads, corpus.offsets).take(usable)

    def corpus(self) -> Corpus:
        """The sentences without their trees. Each word is spelt as its tag."""
        tags = Column(self.names, self.tags)
        return corpus_of(tags, tags, self.offsets, np.zeros(len(self.tags), bool), all_complete=True)
