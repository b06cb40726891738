"""Loading the alignment kernels, by using each on a tiny text."""

from pathlib import Path

import numpy as np

from lateen.data.alignment import Bitext, Senses
from lateen.data.alignment.questions import ParsedSentences, Questions
from lateen.data.formats.text import read_tokenized
from lateen.data.grammar import DMV, View
from lateen.data.reading import Reading
from lateen.data.treebank import Treebank
from lateen.kernels import alignment

_TEXT = Treebank.of(read_tokenized(Path(), [(1, "a b")]))
_BITEXT, _HEADS = Bitext.of(_TEXT, _TEXT), np.array([2, 0], np.int32)


def load_kernels() -> list[Senses]:
    """Those of the word aligners."""
    return alignment.align_words(_BITEXT, [alignment.model_1(_BITEXT, 1)] * 2, 1)


def load_tree_kernels() -> None:
    """Those of `Align` with trees."""
    forward, backward = load_kernels()
    alignment.align_trees(_BITEXT, _HEADS, _HEADS, forward, backward, steps=1)


def load_projection_kernels() -> None:
    """Those of `Project`."""
    corpus = Reading("induced").corpus(_TEXT)
    guide = alignment.guide_of(_BITEXT, _HEADS, load_kernels()[0], _HEADS >= 0)
    alignment.project(alignment.synchronous_start(corpus), View(corpus), guide, DMV, steps=1)


def load_ranking_kernels() -> None:
    """Those of `RankAnswers`."""
    sentences = ParsedSentences.of([{"words": ["a", "b"], "heads": _HEADS.tolist()}])
    alignment.train_ranker(Questions(["1"], sentences, sentences, np.array([0, 1])), np.ones(1, bool), steps=0)
