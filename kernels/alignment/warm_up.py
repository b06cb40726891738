"""Loading the alignment kernels, by using each on a tiny text."""

from pathlib import Path

from lateen.data.alignment import Bitext
from lateen.data.formats.text import read_tokenized
from lateen.data.treebank import Treebank
from lateen.kernels.alignment.model1 import model_1
from lateen.kernels.alignment.word_aligner import align_words


def load_kernels() -> None:
    text = Treebank(list(read_tokenized(Path(), [(1, "a b")])))
    bitext = Bitext.of(text, text)
    align_words(bitext, [model_1(bitext, 1)] * 2, 1)
