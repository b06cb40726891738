"""format-1.npz was made from the bundled sample by the release that began format version 1."""

from pathlib import Path

import numpy as np
import pytest

from lateen.data import records
from lateen.data.grammar import View
from lateen.kernels import grammar
from lateen.kernels.monitor import Monitor
from support import corpus_of

STORED = records.load(Path(__file__).with_name("format-1.npz"), dict)


def test_a_grammar_gives_the_trees_that_it_gave():
    assert np.array_equal(grammar.parse(STORED["grammar"], corpus_of()).heads, STORED["heads"])


def test_lexicalised_em_ends_where_it_did():
    problem, monitor = grammar.LexicalisedParsing(View(corpus_of().split(8))), Monitor()
    solution = problem.optimize(STORED["start"], 1, monitor)
    assert np.array_equal(solution.trees, STORED["solution"].trees)
    assert problem.score(solution) == pytest.approx(problem.score(STORED["solution"]), rel=1e-12)
