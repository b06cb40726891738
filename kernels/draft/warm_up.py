"""Loading the drafting kernels, by using each on a tiny text."""

import numpy as np

from lateen.data.draft.tokens import Tokens
from lateen.data.formats.text import tiny_text
from lateen.kernels import alignment
from lateen.kernels.draft.decoding import analyse
from lateen.kernels.draft.drafting import learn_text
from lateen.kernels.draft.evidence import first_inputs
from lateen.kernels.draft.guessing import guess
from lateen.kernels.draft.net import new_net
from lateen.kernels.draft.statistics import statistics_of
from lateen.kernels.jit import side_by_side


def load_kernels() -> None:
    """Those that every draft uses. Training compiles one more."""
    tokens, rng = Tokens.of(tiny_text()), np.random.default_rng(0)
    statistics = statistics_of(tokens)
    inputs = first_inputs(tokens, statistics, {})
    nets = [new_net(inputs.width, 4, ["line"], rng)]
    guess(nets, tokens, statistics, {})
    side_by_side(lambda: analyse(nets, inputs, tokens), lambda: learn_text(nets, tokens, statistics, {}))


def load_translation_kernels() -> None:
    """Those, and the aligners'."""
    load_kernels()
    alignment.load_tree_kernels()
