"""Loading the parser's kernels, by using each on a tiny text."""

from dataclasses import replace

import numpy as np

from lateen.data.parser import DECODERS, Column, Knowledge, LabelledTrees, Parser, Sentences, Settings
from lateen.kernels.parser.labelling import learn_labeller
from lateen.kernels.parser.learning import learn_arcs
from lateen.kernels.parser.parsing import parse


def load_kernels() -> None:
    """Those of learning and of parsing."""
    words, knowledge = Column.of(["a", "b"]), Knowledge()
    trees = LabelledTrees(np.array([2, 0], np.int32), words)
    text = Sentences(words, words.map("{0}\t{0}\t_".format), np.array([0, 2]), trees)
    for decoder in DECODERS:
        scorer = learn_arcs(replace(text, draft=trees), None, knowledge, Settings(decoder=decoder, epochs=1))
    parse(Parser(knowledge, [scorer], learn_labeller(text, knowledge)), text)
