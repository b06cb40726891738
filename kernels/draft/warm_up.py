"""Loading the drafting kernels, by using each on a tiny text."""

import numpy as np

from lateen.data.draft.tokens import Tokens
from lateen.data.formats.text import tiny_text
from lateen.kernels import alignment
from lateen.kernels.chart import warm_up as chart
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.drafting import learn_text
from lateen.kernels.draft.evidence import first_inputs
from lateen.kernels.draft.mending import mending_inputs
from lateen.kernels.draft.net import new_net
from lateen.kernels.draft.statistics import statistics_of


def load_kernels() -> None:
    """Those that every draft uses. Training compiles one more."""
    chart.load_kernels()
    tokens, rng = Tokens.of(tiny_text()), np.random.default_rng(0)
    statistics = statistics_of(tokens)
    guesser = new_net(first_inputs(tokens, statistics, {}).width, 4, ["line"], rng)
    inputs = mending_inputs(learn_text([guesser], tokens, statistics, {}), tokens)
    analyse([new_net(inputs.width, 4, ["line"], rng)], inputs, tokens)


def load_translation_kernels() -> None:
    """Those, and the aligners'."""
    load_kernels()
    alignment.load_tree_kernels()
