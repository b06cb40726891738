"""The labeller, which names the arcs of a finished tree."""

import numpy as np

from lateen.data.arrays import Ints, positions
from lateen.data.heads import NO_HEAD, head_indices
from lateen.data.parser import Classifier, Column, Knowledge, Sentences
from lateen.data.tags import tagsets
from lateen.data.treebank import EMPTY
from lateen.kernels.features.hashing import word_keys
from lateen.kernels.monitor import Monitor
from lateen.kernels.parser.classifier import classify, learn_classifier
from lateen.kernels.parser.columns import for_each_clustering, tagged_columns
from lateen.kernels.parser.second_pass import at, family
from lateen.kernels.trees import plain_labels

# fmt: off
_TEMPLATES = (
    "m.side m.tag m.head_tag", "m.side m.fine m.head_fine", "m.length m.tag m.head_tag", "m.side m.fine",
    "m.side m.word", "m.side m.word m.head_tag", "m.side m.head_word m.tag", "m.word m.head_word",
    "m.side m.stem", "m.side m.ending m.head_tag", "m.side m.head_ending m.fine", "m.side m.head_stem m.fine",
    "m.side m.tag-1 m.tag m.tag+1", "m.side m.word-1 m.tag", "m.side m.tag m.word+1",
    "m.side m.first_word m.tag m.head_tag", "m.side m.last_word m.tag m.head_tag", "m.first_word m.head_stem",
    "m.side m.children m.tag", "m.side m.children m.tag m.head_tag", "m.side m.tag m.head_children",
    "m.side m.first_tag m.second_tag m.fine", "m.side m.tag m.head_tag m.grand_tag",
    "m.side m.tag m.head_tag m.previous_tag m.next_tag", "m.side m.tag m.head_fine m.next_word",
    "m.side m.tag m.head_tag m.previous_word",
)
_CLUSTER_TEMPLATES = ("m.side m.bits_# m.head_tag", "m.side m.bits4_# m.tag m.head_tag")
# fmt: on


def _keys(text: Sentences, heads: Ints, knowledge: Knowledge) -> Ints:
    columns, above = tagged_columns(text, knowledge), head_indices(heads, text.offsets)
    columns |= family(heads, text.offsets, columns)
    columns |= {
        f"head_{name}": at(columns[name], above) for name in ("tag", "fine", "word", "stem", "ending", "children")
    }
    lengths = np.where(heads > 0, heads - 1 - positions(text.offsets), 0)
    columns |= {"side": np.sign(lengths), "length": lengths.clip(-5, 5), "grand_tag": at(columns["head_tag"], above)}
    return word_keys([*_TEMPLATES, *for_each_clustering(_CLUSTER_TEMPLATES, knowledge)], columns, text.offsets)


def learn_labeller(text: Sentences, knowledge: Knowledge, seed: int = 0, monitor: Monitor | None = None) -> Classifier:
    """From the labels of the text's gold arcs."""
    heads, labels = text.gold.heads, text.gold.labels
    known = Column([*labels.names, EMPTY], np.where(heads == NO_HEAD, len(labels.names), labels.numbers))
    return learn_classifier(_keys(text, heads, knowledge), text.offsets, known, EMPTY, seed, monitor or Monitor())


def label(labeller: Classifier, text: Sentences, heads: Ints, knowledge: Knowledge) -> Column:
    """If the treebank had the label `root`, the root and only the root gets it."""
    if labeller.names == [EMPTY]:
        return plain_labels(heads, tagsets.punctuation(text.treebank()))
    is_root = np.array([name.lower() == "root" for name in labeller.names])
    allowed = np.array([~is_root, is_root]) | (not is_root.any())
    return classify(labeller, _keys(text, heads, knowledge), text.offsets, allowed, heads == 0)
