"""Loading the grammar kernels, by using each on a tiny text."""

from lateen.data.formats.text import tiny_text
from lateen.data.grammar import DBM3, Counts, Grammar, View
from lateen.data.reading import Reading
from lateen.kernels.grammar.lexicalised import LexicalisedParsing
from lateen.kernels.grammar.optimizers import run_em
from lateen.kernels.grammar.parsing import parse
from lateen.kernels.monitor import Monitor


def load_kernels() -> None:
    reading = Reading("induced")
    view = View(reading.corpus(tiny_text()))
    counts = LexicalisedParsing(view).optimize(Counts.empty(view.corpus.categories), 0, Monitor())
    parse(Grammar([run_em(counts, view, DBM3, max_steps=1)], reading), view.corpus)
