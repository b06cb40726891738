"""The tagger, which predicts all parts of a tag at once."""

from dataclasses import replace

import numpy as np

from lateen.data.arrays import Ints
from lateen.data.parser import Classifier, Knowledge, Sentences
from lateen.data.parser.sentences import NO_TAG
from lateen.data.treebank import EMPTY
from lateen.kernels.features.hashing import word_keys
from lateen.kernels.monitor import Monitor
from lateen.kernels.parser.classifier import classify, learn_classifier
from lateen.kernels.parser.columns import for_each_clustering, numbers_of, shape, word_columns

# fmt: off
_TEMPLATES = (
    "m.word", "m.form", "m.stem", "m.ending", "m.last1", "m.last2", "m.last4", "m.first1", "m.first3",
    "m.shape", "m.shape-1 m.shape", "m.shape m.shape+1", "m.shape m.last2",
    "m.word-1", "m.word+1", "m.word-2", "m.word+2", "m.ending-1", "m.ending+1", "m.last2 m.last2+1",
    "m.word-1 m.word", "m.word m.word+1", "m.word m.last2+1",
)
_CLUSTER_TEMPLATES = (
    "m.bits_#", "m.bits4_#", "m.bits_#-1", "m.bits_#+1", "m.bits6_#+2", "m.word m.bits6_#+1", "m.bits6_# m.bits6_#+1",
)
_SLICES = {
    "last1": slice(-1, None), "last2": slice(-2, None), "last4": slice(-4, None), "first1": slice(1), "first3": slice(3)
}
# fmt: on


def _keys(text: Sentences, knowledge: Knowledge) -> Ints:
    columns = word_columns(text, knowledge) | {"form": numbers_of(text.words), "shape": numbers_of(text.words, shape)}
    for name, part in _SLICES.items():
        columns[name] = numbers_of(text.words, lambda word: word.lower()[part])  # noqa: B023 (it is called at once)
    return word_keys([*_TEMPLATES, *for_each_clustering(_CLUSTER_TEMPLATES, knowledge)], columns, text.offsets)


def learn_tagger(text: Sentences, knowledge: Knowledge, seed: int = 0, monitor: Monitor | None = None) -> Classifier:
    """A token with no coarse tag teaches nothing, so that the tagger never leaves one out."""
    tags = text.tags.map(lambda tag: NO_TAG if tag.startswith(f"{EMPTY}\t") else tag)
    return learn_classifier(_keys(text, knowledge), text.offsets, tags, NO_TAG, seed, monitor or Monitor())


def tag(tagger: Classifier, text: Sentences, knowledge: Knowledge) -> Sentences:
    """The text with predicted tags, each among those that agree best with the parts that the token already has."""
    given, known = (np.array([tag.split("\t") for tag in tags])[:, None] for tags in (text.tags.names, tagger.names))
    agreement = ((given == known[:, 0]) & (given != EMPTY)) @ [4, 2, 1]
    allowed = agreement == agreement.max(axis=1, keepdims=True)
    return replace(text, tags=classify(tagger, _keys(text, knowledge), text.offsets, allowed, text.tags.numbers))
