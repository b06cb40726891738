"""Loading the grammar kernels, by using each on a tiny text."""

from lateen.data.formats.text import tiny_text
from lateen.data.grammar import DBM3, Counts, Grammar, OpenModel, View
from lateen.data.reading import Reading
from lateen.kernels.chart import warm_up as chart
from lateen.kernels.grammar.lexicalised import LexicalisedParsing
from lateen.kernels.grammar.optimizers import fit_model
from lateen.kernels.grammar.parsing import parse
from lateen.kernels.monitor import Monitor


def load_soft_kernels(words: int = 0) -> View:
    """Those of soft EM and parsing, for a text of so many words."""
    chart.load_kernels(words)
    reading = Reading("induced")
    view = View(reading.corpus(tiny_text()))
    parse(Grammar([fit_model(Counts.empty(view.corpus.categories), view, DBM3, max_steps=1)], reading), view.corpus)
    return view


def load_kernels(words: int = 0) -> None:
    """Those of the networks."""
    view = load_soft_kernels(words)
    LexicalisedParsing(view).optimize(Counts.empty(view.corpus.categories), 0, Monitor())


def load_sibling_kernels() -> None:
    """Those of the second-order chart."""
    view, distributions = load_soft_kernels(), {"root": ["child"], "child": ["child | sibling"], "stop": ["decision"]}
    model = OpenModel("siblings", distributions, 1.0, 1.0, 0, [1], {})
    fit_model(Counts.empty(view.corpus.categories), view, model, ["hard", "soft"], max_steps=1)
