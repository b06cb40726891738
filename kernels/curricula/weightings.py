"""How much each sentence counts at a stage. A weighting is any function from a Lesson to such weights."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lateen.data.arrays import Floats
from lateen.data.corpus import Corpus
from lateen.data.grammar import Counts, View
from lateen.kernels import grammar


@dataclass(frozen=True)
class Lesson:
    """What a weighting may look at."""

    corpus: Corpus
    """The sentences to weigh: the training text, and in a second call the held-out text."""
    length: int
    """How far the curriculum has come, as the length of the longest sentence that is due."""
    decay: float
    """How fast a continuous weight falls, for each word past what is due."""
    counts: Counts
    """The grammar that the stage starts from."""

    @cached_property
    def costs(self) -> Floats:
        """-log P(sentence) under that grammar."""
        return -grammar.CategoryChart(View(self.corpus)).log_likelihoods(self.counts)


Weighting = Callable[[Lesson], Floats]


def length_binary(lesson: Lesson) -> Floats:
    """[sentence]: 1 up to the lesson's length, and 0 beyond."""
    return (lesson.corpus.lengths <= lesson.length).astype(float)


def length_continuous(lesson: Lesson) -> Floats:
    """[sentence]: falls by exp(-decay) for each word past the lesson's length."""
    return np.exp(-lesson.decay * np.maximum(lesson.corpus.lengths - lesson.length, 0))


def likelihood_binary(lesson: Lesson) -> Floats:
    """[sentence]: 1 for the likeliest, of which there are as many as the lesson's length would let in."""
    return (_excess_cost(lesson) <= 0).astype(float)


def likelihood_continuous(lesson: Lesson) -> Floats:
    """[sentence]: falls by exp(-decay) for each mean word's cost past that of those likeliest."""
    word_cost = lesson.costs.sum() / len(lesson.corpus.words)
    return np.exp(-lesson.decay * np.maximum(_excess_cost(lesson), 0) / word_cost)


def _excess_cost(lesson: Lesson) -> Floats:
    """Past the threshold that lets in as many sentences as are due by length."""
    due = np.count_nonzero(lesson.corpus.lengths <= lesson.length)
    return lesson.costs - (np.sort(lesson.costs)[due - 1] if due else 0.0)


WEIGHTINGS: dict[str, Weighting] = {
    "length, 0/1": length_binary,
    "length, continuous": length_continuous,
    "likelihood, 0/1": likelihood_binary,
    "likelihood, continuous": likelihood_continuous,
}
